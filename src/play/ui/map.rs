//! The map, over the whole window.

use egui::{Align2, FontId, Key, Sense, Stroke, Ui, vec2};
use glam::Vec2;
use talweg_worldgen::{Rect, layout::NodeKind};

use super::{
    Command,
    chart::{self, Lens},
    describe, emblems, theme,
};
use crate::play::game::Game;

/// At first it shows all that was seen, within these heights.
const FIRST_SPAN_M: (f32, f32) = (600.0, 1600.0);
const MOST_POINTS_PER_M: f32 = 6.0;

#[derive(Default)]
pub struct Map {
    /// The middle of the view and its scale, once it has been shown.
    view: Option<(Vec2, f32)>,
    seen_share: Option<f32>,
}

impl Map {
    pub fn show(&mut self, ui: &mut Ui, game: &Game) -> Option<Command> {
        let session = game.session.as_ref()?;
        let (world, place) = (&session.world, ui.max_rect());
        let (window, here) = (world.skeleton().window, world.viewer().position);
        let whole = (place.height() - 60.0) / window.size().y;
        let (centre, scale) = self.view.get_or_insert_with(|| {
            let cell_m = world.skeleton().spec.preset.discovery.cell_size_m;
            let cells = world.discovery().into_iter().flat_map(|known| known.seen());
            let seen = Rect::holding(cells.map(|cell| cell.as_vec2() * cell_m).chain([here]));
            let span_m = (1.15 * seen.size().max_element()).clamp(FIRST_SPAN_M.0, FIRST_SPAN_M.1);
            let centre = if span_m < FIRST_SPAN_M.1 { seen.centre() } else { here };
            (centre, place.height() / span_m)
        });

        let dragged = ui.interact(place, egui::Id::unique("map"), Sense::DRAG).drag_delta();
        ui.input(|input| {
            let axis = |more, less| input.num_presses(more) as f32 - input.num_presses(less) as f32;
            let closer = input.smooth_scroll_delta.y / 200.0
                + 0.4
                    * (axis(Key::Plus, Key::Minus)
                        + axis(Key::Equals, Key::Tab)
                        + input.num_presses(Key::Enter) as f32);
            let zoomed = (*scale * closer.exp()).clamp((0.7 * whole).min(0.5), MOST_POINTS_PER_M);
            // The point under the pointer stays there.
            let held = input.pointer.hover_pos().map_or(egui::Vec2::ZERO, |at| at - place.center());
            let stepped = 80.0
                * vec2(axis(Key::ArrowRight, Key::ArrowLeft), axis(Key::ArrowDown, Key::ArrowUp));
            let moved = (held - dragged + stepped) / *scale - held / zoomed;
            (*centre, *scale) = (window.nearest(*centre + Vec2::new(moved.x, moved.y)), zoomed);
        });

        let lens = Lens { place, centre: *centre, points_per_m: *scale };
        ui.painter().rect_filled(place, 0.0, theme::NIGHT);
        session.chart.paint(ui.painter(), lens, world);
        let share = *self.seen_share.get_or_insert_with(|| {
            let settings = &world.skeleton().spec.preset.discovery;
            world.discovery().map_or(0.0, |known| known.share_of(&window, settings))
        });
        let inside = place.shrink(20.0);
        let words = format!(
            "{}  ·  {:.0} % seen",
            theme::sentence(&describe(&session.start)),
            100.0 * share
        );
        theme::tag(ui, inside.left_top(), Align2::LEFT_TOP, &words, 1.0);
        theme::tag(
            ui,
            inside.right_bottom(),
            Align2::RIGHT_BOTTOM,
            "Drag to move  ·  wheel to zoom  ·  Esc closes",
            0.8,
        );
        let mut kinds: Vec<NodeKind> = chart::known_nodes(world).map(|(kind, _)| kind).collect();
        kinds.sort_by_key(|&kind| kind as u8);
        kinds.dedup();
        for (line, kind) in (0u8..).zip(kinds) {
            let at = inside.left_top() + vec2(20.0, 56.0 + 28.0 * f32::from(line));
            emblems::paint(ui.painter(), at, kind);
            let name = emblems::name(kind);
            ui.painter().text(
                at + vec2(20.0, 0.0),
                Align2::LEFT_CENTER,
                name,
                FontId::proportional(15.0),
                theme::PAPER,
            );
        }
        paint_scale(ui, inside.left_bottom(), *scale);
        None
    }
}

fn paint_scale(ui: &Ui, at: egui::Pos2, points_per_m: f32) {
    let lengths_m = [20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0];
    let length_m = lengths_m.into_iter().find(|m| m * points_per_m > 80.0).unwrap_or(5000.0);
    ui.painter().line_segment(
        [at, at + vec2(length_m * points_per_m, 0.0)],
        Stroke::new(2.0, theme::PAPER),
    );
    ui.painter().text(
        at - vec2(0.0, 6.0),
        Align2::LEFT_BOTTOM,
        format!("{length_m} m"),
        FontId::proportional(14.0),
        theme::PAPER,
    );
}
