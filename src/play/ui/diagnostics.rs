//! Frame times, queues and memory, and views of what the picture is made of.

use egui::{Align2, Color32, FontId, Key, Rect, Shape, Stroke, Ui, pos2, vec2};
use talweg_worldgen::{Viewpoint, layout::NodeKind};

use super::{
    View,
    projection::Projection,
    theme::{self, EMBER, FADED, GOLD, NIGHT, PAPER},
};
use crate::play::{meter::Meter, session::Session};

const COLLIDER_REACH_M: f32 = 30.0;
/// The views, and the keys that turn them on and off.
const VIEWS: [(&str, Key); 5] = [
    ("chunk borders", Key::Num1),
    ("LOD colours", Key::Num2),
    ("wireframe", Key::Num3),
    ("colliders", Key::Num4),
    ("the ruin", Key::Num5),
];

#[derive(Default)]
pub struct Diagnostics {
    pub is_open: bool,
    views: [bool; VIEWS.len()],
}

impl Diagnostics {
    pub fn show(&mut self, ui: &Ui, view: &mut View<'_>) {
        let field_of_view_deg = view.game.host.settings.render.field_of_view_deg;
        let Some(session) = &mut view.game.session else { return };
        for (is_on, (_, wanted)) in self.views.iter_mut().zip(VIEWS) {
            let is_it = |event: &&egui::Event| matches!(event, egui::Event::Key { physical_key, pressed: true, repeat: false, .. } if *physical_key == Some(wanted));
            *is_on ^= self.is_open
                && ui.input(|input| input.events.iter().filter(is_it).count() % 2 == 1);
        }
        let [chunk_borders, lod_colours, wireframe, colliders, ruin] =
            self.views.map(|is_on| is_on && self.is_open);
        let inspect = talweg_render::Inspect { chunk_borders, lod_colours, wireframe };
        if std::mem::replace(&mut session.scenery.inspect, inspect) != inspect {
            session.scenery.renderer.cut();
        }

        let sight = Projection { view: session.view, screen: ui.max_rect(), field_of_view_deg };
        if colliders {
            let lines = session.world.collider_lines(COLLIDER_REACH_M).into_iter();
            let lines = lines.filter_map(|[from, to]| Some([sight.of(from)?, sight.of(to)?]));
            ui.painter().extend(
                lines.map(|ends| Shape::line_segment(ends, (1.0, Color32::from_rgb(90, 230, 255)))),
            );
        }
        let node = session.world.skeleton().layout.first(NodeKind::Ruin).filter(|_| ruin);
        if let Some(at) = node.and_then(|node| sight.of(node.position)) {
            ui.painter().circle_stroke(at, 9.0, Stroke::new(2.0, EMBER));
            theme::tag(ui, at - vec2(0.0, 14.0), Align2::CENTER_BOTTOM, "ruin", 1.0);
        }
        if self.is_open {
            let mut lines = figures(session, view.meter);
            lines.extend((1..).zip(VIEWS).zip(self.views).map(|((key, (name, _)), is_on)| {
                format!("{key} [{}] {name}", if is_on { 'x' } else { ' ' })
            }));
            lines.extend(node.map(|node| {
                let (feet, at) = (session.world.player().feet, node.position);
                let bearing = Viewpoint::towards(feet, at).yaw.to_degrees().rem_euclid(360.0);
                format!(
                    "      {:.0}, {:.0}: {:.0} m off at {bearing:.0}°",
                    at.x,
                    at.z,
                    at.distance(feet)
                )
            }));
            panel(ui, &lines.join("\n"), view.meter);
        }
    }
}

fn figures(session: &Session, meter: &Meter) -> Vec<String> {
    let (streamer, last) =
        (session.world.streamer(), meter.samples.back().copied().unwrap_or_default());
    let (feet, stats, cost) = (session.world.player().feet, streamer.stats(), meter.cost);
    let worst_ms = meter.samples.iter().map(|sample| sample.wall_ms).fold(0.0, f32::max);
    let gpu = last.gpu_ms.map_or("unknown".into(), |ms| format!("{ms:.1} ms"));
    let passes = meter
        .passes
        .passes_ms
        .chunks(2)
        .map(|pair| pair.iter().map(|(name, ms)| format!("  {name:<10}{ms:>7.2}")).collect());
    let times = [
        format!("frame {:.1} ms, at worst {worst_ms:.1}", last.wall_ms),
        format!("CPU {:.1} ms, GPU {gpu}", last.cpu_ms),
    ];
    let rest = [
        format!(
            "{} draws, render scale {} %",
            session.drawn.draws,
            session.scenery.renderer.detail().render_scale
        ),
        format!("chunks: {} held, {} in the queue", streamer.resident(), streamer.waiting()),
        format!("        {} made, {} cancelled", stats.chunks, stats.cancelled),
        format!("memory {:.0} MB, on the GPU {:.0} MB", cost.process_mb, cost.gpu_mb),
        format!("at {:.1}, {:.1}, {:.1}", feet.x, feet.y, feet.z),
        format!("level seed {}", session.start.spec.seed),
        String::new(),
    ];
    times.into_iter().chain(passes).chain(rest).collect()
}

/// The words, under a bar for each recent frame. The line across is at 60 frames a second.
fn panel(ui: &Ui, words: &str, meter: &Meter) {
    let painter = ui.painter();
    let words = painter.layout_no_wrap(words.into(), FontId::monospace(12.0), PAPER);
    let graph = Rect::from_min_size(pos2(20.0, 20.0), vec2(300.0, 44.0));
    let whole = graph.with_max_y(graph.bottom() + 8.0 + words.size().y);
    painter.rect_filled(whole.expand(10.0), 6.0, NIGHT.gamma_multiply(0.8));
    let top_ms = meter.samples.iter().map(|sample| sample.wall_ms).fold(33.3, f32::max);
    let height = |ms: f32| graph.bottom() - graph.height() * ms / top_ms;
    for (number, sample) in (0u8..).zip(&meter.samples) {
        let colour = if sample.wall_ms > 20.0 { GOLD } else { FADED };
        painter.vline(
            graph.left() + 2.5 * f32::from(number),
            height(sample.wall_ms)..=graph.bottom(),
            (1.5, colour),
        );
    }
    painter.hline(graph.x_range(), height(16.7), (1.0, PAPER.gamma_multiply(0.5)));
    painter.galley(graph.left_bottom() + vec2(0.0, 8.0), words, PAPER);
}
