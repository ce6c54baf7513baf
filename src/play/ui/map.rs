//! The map, over the whole window.

use egui::{Align2, FontId, InputState, Key, Pos2, Sense, Stroke, Ui, vec2};
use glam::Vec2;
use talweg_world::World;
use talweg_worldgen::Rect;

use super::{
    Command,
    chart::{self, Lens},
    describe,
    emblems::{self, Emblem},
    theme,
};
use crate::play::game::Game;

/// At first it shows all that was seen, within these heights.
const FIRST_SPAN_M: (f32, f32) = (600.0, 1600.0);
/// How close it goes on the land, and in the dungeon.
const MOST_POINTS_PER_M: [f32; 2] = [6.0, 24.0];

#[derive(Default)]
pub struct Map {
    /// None until it has been shown.
    lens: Option<Lens>,
    seen_share: Option<f32>,
}

impl Map {
    pub fn show(&mut self, ui: &mut Ui, game: &Game) -> Option<Command> {
        let session = game.session.as_ref()?;
        let (world, place) = (&session.world, ui.max_rect());
        let dungeon = chart::dungeon_round(world);
        let area = dungeon.map_or(world.skeleton().window, |it| it.bounds);
        let lens = self.lens.get_or_insert_with(|| first_lens(world, place));
        lens.place = place;
        let dragged = ui.interact(place, egui::Id::unique("map"), Sense::DRAG).drag_delta();
        let whole = (place.height() - 60.0) / area.size().y;
        let scales = [(0.7 * whole).min(0.5), MOST_POINTS_PER_M[usize::from(dungeon.is_some())]];
        ui.input(|input| steer(lens, input, dragged, scales));
        lens.centre = area.nearest(lens.centre);

        ui.painter().rect_filled(place, 0.0, theme::NIGHT);
        session.chart.paint(ui.painter(), *lens, world);
        let share = *self.seen_share.get_or_insert_with(|| {
            let level = world.skeleton();
            world
                .discovery()
                .map_or(0.0, |it| it.share_of(&level.window, &level.spec.preset.discovery))
        });
        let title = match dungeon {
            Some(_) => "Under the ruin".into(),
            None => format!("{}  ·  {:.0} % seen", describe(&session.start), 100.0 * share),
        };
        let inside = place.shrink(20.0);
        let title =
            theme::tag(ui, inside.left_top(), Align2::LEFT_TOP, &theme::sentence(&title), 1.0);
        let hint = "Drag to move  ·  wheel to zoom  ·  Esc closes";
        theme::tag(ui, inside.right_bottom(), Align2::RIGHT_BOTTOM, hint, 1.0);
        let shown = session.chart.emblems(world).into_iter().map(|(emblem, _)| emblem);
        paint_legend(ui, title.left_bottom() + vec2(0.0, 6.0), shown.collect());
        paint_scale(ui, inside.left_bottom(), lens.points_per_m);
        None
    }
}

fn first_lens(world: &World, place: egui::Rect) -> Lens {
    let here = chart::player_at(world);
    if let Some(dungeon) = chart::dungeon_round(world) {
        let points_per_m = (place.height() - 60.0) / dungeon.bounds.size().max_element();
        return Lens { place, centre: dungeon.bounds.centre(), points_per_m };
    }
    let cell_m = world.skeleton().spec.preset.discovery.cell_size_m;
    let cells = world.discovery().into_iter().flat_map(|known| known.seen());
    let seen = Rect::holding(cells.map(|cell| cell.as_vec2() * cell_m).chain([here]));
    let span_m = (1.15 * seen.size().max_element()).clamp(FIRST_SPAN_M.0, FIRST_SPAN_M.1);
    let centre = if span_m < FIRST_SPAN_M.1 { seen.centre() } else { here };
    Lens { place, centre, points_per_m: place.height() / span_m }
}

/// The wheel zooms about the pointer, and keys about the middle. Tab and Enter are a gamepad's.
fn steer(lens: &mut Lens, input: &InputState, dragged: egui::Vec2, [least, most]: [f32; 2]) {
    let presses = |keys: &[Key]| keys.iter().map(|&key| input.num_presses(key) as f32).sum::<f32>();
    let axis = |more, less| presses(&[more]) - presses(&[less]);
    let steps = presses(&[Key::Plus, Key::Equals, Key::Enter]) - presses(&[Key::Minus, Key::Tab]);
    let closer = input.smooth_scroll_delta.y / 200.0 + 0.4 * steps;
    let zoomed = (lens.points_per_m * closer.exp()).min(most).max(least);
    let pointer = input.pointer.hover_pos().filter(|_| steps == 0.0);
    let held = pointer.map_or(egui::Vec2::ZERO, |at| at - lens.place.center());
    let stepped =
        80.0 * vec2(axis(Key::ArrowRight, Key::ArrowLeft), axis(Key::ArrowDown, Key::ArrowUp));
    let moved = (held - dragged + stepped) / lens.points_per_m - held / zoomed;
    (lens.centre, lens.points_per_m) = (lens.centre + Vec2::new(moved.x, moved.y), zoomed);
}

fn paint_legend(ui: &Ui, corner: Pos2, mut shown: Vec<Emblem>) {
    const LINE: f32 = 26.0;
    shown.sort_by_key(|&emblem| emblems::name(emblem));
    shown.dedup();
    if shown.is_empty() {
        return;
    }
    let size = vec2(136.0, LINE * shown.len() as f32 + 10.0);
    theme::backing(ui.painter(), egui::Rect::from_min_size(corner, size));
    for (line, emblem) in (0u8..).zip(shown) {
        let at = corner + vec2(20.0, 18.0 + LINE * f32::from(line));
        emblems::paint(ui.painter(), at, emblem);
        let (name, font) = (emblems::name(emblem), FontId::proportional(15.0));
        ui.painter().text(at + vec2(18.0, 0.0), Align2::LEFT_CENTER, name, font, theme::PAPER);
    }
}

fn paint_scale(ui: &Ui, corner: Pos2, points_per_m: f32) {
    let lengths_m = [5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0];
    let length_m = lengths_m.into_iter().find(|m| m * points_per_m > 80.0).unwrap_or(5000.0);
    let (painter, length, at) = (ui.painter(), length_m * points_per_m, corner + vec2(10.0, -9.0));
    theme::backing(painter, Align2::LEFT_BOTTOM.anchor_size(corner, vec2(length + 20.0, 36.0)));
    painter.line_segment([at, at + vec2(length, 0.0)], Stroke::new(2.0, theme::PAPER));
    let (words, font) = (format!("{length_m} m"), FontId::proportional(14.0));
    painter.text(at - vec2(0.0, 5.0), Align2::LEFT_BOTTOM, words, font, theme::PAPER);
}
