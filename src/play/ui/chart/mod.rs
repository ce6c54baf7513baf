//! The picture of what the player has seen, which the map and the minimap share.

mod dungeon;

use std::collections::BTreeMap;

use egui::{Color32, ColorImage, Context, Painter, Pos2, Rect, Shape, Stroke, TextureHandle, vec2};
use glam::{IVec2, Vec2, Vec3Swizzles};
use talweg_world::World;
use talweg_worldgen::{
    Grid, chart,
    discovery::{Mark, SHEET_CELLS, Sight},
    layout::NodeKind,
    map::Colour,
    places::PlaceKind,
};

use super::{
    emblems::{self, Emblem},
    theme,
};
use dungeon::Explored;
pub use dungeon::dungeon_round;

/// How much darker a cell is when it is out of sight.
const DIMMING: f32 = 0.55;
const TRAIL: Colour = [150, 92, 52];
/// A barrier has this share of its land's colour, so that a creek's banks stay blue.
const WALL: f32 = 0.42;
/// A sheet's picture has a rim of its neighbours' cells, so that filtering shows no seam.
const SIDE: i32 = SHEET_CELLS + 2;

struct Sheet {
    land: Grid<Colour>,
    picture: ColorImage,
    texture: Option<TextureHandle>,
    is_stale: bool,
}

#[derive(Default)]
pub struct Chart {
    sheets: BTreeMap<[i32; 2], Sheet>,
    explored: Explored,
}

/// How the plan lies on the screen. North is up.
#[derive(Clone, Copy)]
pub struct Lens {
    pub place: Rect,
    pub centre: Vec2,
    pub points_per_m: f32,
}

impl Lens {
    pub fn on_screen(&self, point: Vec2) -> Pos2 {
        self.place.center() + egui::Vec2::from((point - self.centre).to_array()) * self.points_per_m
    }
}

fn colour(land: Colour, sight: Sight) -> Color32 {
    let [red, green, blue] = match sight.mark() {
        None => return Color32::TRANSPARENT,
        Some(Mark::Land) => land,
        Some(Mark::Trail) => TRAIL,
        Some(Mark::Wall) => land.map(|channel| (f32::from(channel) * WALL) as u8),
    }
    .map(|channel| match sight {
        Sight::Visible(_) => channel,
        _ => (f32::from(channel) * (1.0 - DIMMING)).round() as u8,
    });
    Color32::from_rgb(red, green, blue)
}

impl Chart {
    pub fn new(world: &World) -> Self {
        let mut chart = Self::default();
        chart.redraw(world, world.discovery().into_iter().flat_map(|known| known.seen()));
        chart
    }

    /// Brings it up to date with the cells that have changed.
    pub fn update(&mut self, context: &Context, world: &mut World) {
        let changed = world.take_revealed();
        self.redraw(world, changed);
        self.explored.update(world);
        for sheet in self.sheets.values_mut().filter(|sheet| sheet.is_stale) {
            let (picture, linear) = (sheet.picture.clone(), egui::TextureOptions::LINEAR);
            match &mut sheet.texture {
                Some(texture) => texture.set(picture, linear),
                None => sheet.texture = Some(context.load_texture("chart", picture, linear)),
            }
            sheet.is_stale = false;
        }
    }

    fn redraw(&mut self, world: &World, cells: impl Iterator<Item = IVec2>) {
        let (Some(known), level) = (world.discovery(), world.skeleton()) else { return };
        for cell in cells {
            let [first, last] =
                [cell - 1, cell + 1].map(|it| it.div_euclid(IVec2::splat(SHEET_CELLS)));
            for key in (first.y..=last.y)
                .flat_map(|row| (first.x..=last.x).map(move |column| [column, row]))
            {
                let corner = IVec2::from(key) * SHEET_CELLS - 1;
                let sheet = self.sheets.entry(key).or_insert_with(|| Sheet {
                    land: chart::draw(level, &level.spec.preset.discovery.lattice(corner, SIDE)),
                    picture: ColorImage::filled([SIDE as usize; 2], Color32::TRANSPARENT),
                    texture: None,
                    is_stale: true,
                });
                let place = ((cell - corner).x as usize, (cell - corner).y as usize);
                (sheet.picture[place], sheet.is_stale) =
                    (colour(sheet.land[place], known.sight(cell)), true);
            }
        }
    }

    /// The signs of what was seen, on the land or else in the dungeon that the player is in.
    pub fn emblems(&self, world: &World) -> Vec<(Emblem, Vec2)> {
        if let Some(dungeon) = dungeon_round(world) {
            return self.explored.emblems(dungeon, world.quest()).collect();
        }
        let (Some(known), level) = (world.discovery(), world.skeleton()) else { return Vec::new() };
        let is_seen = |at: Vec2| known.sight(level.spec.preset.discovery.cell(at)).mark().is_some();
        let town = level.places.first(PlaceKind::Town);
        let town =
            town.filter(|town| town.doors.iter().any(|it| is_seen(it.anchor.ahead(2.0).xz())));
        let car = world.car().filter(|car| !car.is_driven && is_seen(car.position.xz()));
        known_nodes(world)
            .map(|(kind, at)| (Emblem::Node(kind), at))
            .chain(town.map(|town| (Emblem::Town, town.centre.xz())))
            .chain(car.map(|car| (Emblem::Car, car.position.xz())))
            .collect()
    }

    /// What was seen, its signs, and the player.
    pub fn paint(&self, painter: &Painter, lens: Lens, world: &World) {
        let painter = painter.with_clip_rect(lens.place);
        match dungeon_round(world) {
            Some(dungeon) => self.explored.paint(&painter, lens, dungeon),
            None => self.paint_land(&painter, lens, world),
        }
        for (emblem, at) in self.emblems(world) {
            emblems::paint(&painter, lens.on_screen(at), emblem);
        }
        let (at, turn) =
            (lens.on_screen(player_at(world)), egui::emath::Rot2::from_angle(world.gait().heading));
        let arrow =
            [vec2(0.0, -9.0), vec2(6.0, 7.0), vec2(-6.0, 7.0)].map(|corner| at + turn * corner);
        painter.add(Shape::convex_polygon(
            arrow.into(),
            Color32::WHITE,
            Stroke::new(1.5, theme::NIGHT),
        ));
    }

    fn paint_land(&self, painter: &Painter, lens: Lens, world: &World) {
        let cell_m = world.skeleton().spec.preset.discovery.cell_size_m;
        for (&key, sheet) in &self.sheets {
            let corner =
                |sheets: IVec2| lens.on_screen(((sheets * SHEET_CELLS).as_vec2() - 0.5) * cell_m);
            let place = Rect::from_min_max(corner(key.into()), corner(IVec2::from(key) + 1));
            if let Some(texture) = sheet.texture.as_ref().filter(|_| place.intersects(lens.place)) {
                painter.image(
                    texture.id(),
                    place,
                    theme::WHOLE.shrink(1.0 / SIDE as f32),
                    Color32::WHITE,
                );
            }
        }
    }
}

/// Where the player is on the chart. In a house, that is at its door.
pub fn player_at(world: &World) -> Vec2 {
    dungeon_round(world).map_or(world.viewer().position, |_| world.gait().feet.xz())
}

/// The nodes that were seen and still matter, each where it was seen.
pub fn known_nodes(world: &World) -> impl Iterator<Item = (NodeKind, Vec2)> {
    let seen = world.discovery().into_iter().flat_map(|known| known.nodes());
    seen.filter(|(id, _)| !world.quest().spent.contains(id)).filter_map(|(id, at)| {
        Some((world.skeleton().layout.nodes().find(|node| node.id == id)?.kind, at))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_out_of_sight_is_dimmed_by_55_percent_and_what_was_never_seen_is_not_drawn() {
        let drawn = |sight| colour([200, 100, 40], sight).to_array();
        assert_eq!(drawn(Sight::Visible(Mark::Land)), [200, 100, 40, 255]);
        assert_eq!(drawn(Sight::Discovered(Mark::Land)), [90, 45, 18, 255]);
        assert_eq!(drawn(Sight::Unknown), [0; 4]);
    }
}
