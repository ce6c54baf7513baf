//! The dungeon's plan, as far as the player has seen it. It is not saved.

use std::collections::BTreeSet;

use egui::{Color32, Painter, Rect, Stroke};
use glam::{IVec2, Vec2, Vec3Swizzles, ivec2};
use talweg_world::{Quest, World, quest::CHEST};
use talweg_worldgen::{
    kit::{Plan, Role},
    places::{Interior, PlaceKind, Space},
};

use super::Lens;
use crate::play::ui::emblems::Emblem;

const SIGHT_CELLS: i32 = 8;
const FLOOR: Color32 = Color32::from_rgb(92, 86, 76);
const WALL: Color32 = Color32::from_rgb(206, 196, 172);

/// The dungeon, if the player is in it.
pub fn dungeon_round(world: &World) -> Option<&Interior> {
    let (places, space) = (&world.skeleton().places, world.player().space);
    let Space::Behind(door) = space else { return None };
    places.get(door.place).filter(|it| it.kind == PlaceKind::Ruin)?;
    places.interior(space)
}

#[derive(Default)]
pub struct Explored {
    /// The floors and doorways that were seen, and the walls round those floors.
    cells: BTreeSet<[i32; 2]>,
    looked_from: Option<IVec2>,
}

fn cell_at(dungeon: &Interior, point: Vec2) -> IVec2 {
    (point / dungeon.shell.tileset().cell_m()).round().as_ivec2()
}

fn square(middle: IVec2, reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| middle + ivec2(x, y)))
}

impl Explored {
    pub fn update(&mut self, world: &World) {
        let Some(dungeon) = dungeon_round(world) else { return };
        let here = cell_at(dungeon, world.player().feet.xz());
        if self.looked_from.replace(here) != Some(here) {
            self.look(&dungeon.plan, here);
        }
    }

    fn look(&mut self, plan: &Plan, from: IVec2) {
        let is_open =
            |cell| cell == from || matches!(plan.at(cell), Some(Role::Floor | Role::Door));
        for cell in square(from, SIGHT_CELLS).filter(|&it| plan.at(it) == Some(Role::Floor)) {
            let steps = 2 * (cell - from).abs().max_element();
            let on_the_way = |step| from.as_vec2().lerp(cell.as_vec2(), step as f32 / steps as f32);
            if (1..steps).all(|step| is_open(on_the_way(step).round().as_ivec2())) {
                self.cells.extend(square(cell, 1).map(|it| it.to_array()));
            }
        }
    }

    fn has(&self, cell: IVec2) -> bool {
        self.cells.contains(&cell.to_array())
    }

    pub fn emblems(
        &self,
        dungeon: &Interior,
        quest: &Quest,
    ) -> impl Iterator<Item = (Emblem, Vec2)> {
        let chest = dungeon.chest().filter(|_| !quest.spent.contains(&CHEST));
        let chest = chest.map(|it| it.position.xz()).filter(|&at| self.has(cell_at(dungeon, at)));
        let exit = (Emblem::WayOut, dungeon.exit.position.xz());
        [exit].into_iter().chain(chest.map(|at| (Emblem::Chest, at)))
    }

    /// Walls run through the middles of their cells, so floor lies between the middles of any four.
    pub fn paint(&self, painter: &Painter, lens: Lens, dungeon: &Interior) {
        let (plan, cell_m) = (&dungeon.plan, dungeon.shell.tileset().cell_m());
        let middle = |cell: IVec2| lens.on_screen(cell.as_vec2() * cell_m);
        let cells = || self.cells.iter().map(|&cell| IVec2::from(cell));
        let mut floors = egui::Mesh::default();
        for cell in cells() {
            let four = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|it| cell + it);
            let is_floor = |&it: &IVec2| plan.at(it) == Some(Role::Floor);
            if four.iter().all(|&it| self.has(it)) && four.iter().any(is_floor) {
                floors.add_colored_rect(Rect::from_min_max(middle(cell), middle(cell + 1)), FLOOR);
            }
        }
        painter.add(floors);
        let is_solid =
            |cell| self.has(cell) && matches!(plan.at(cell), Some(Role::Wall | Role::Exit));
        let stroke = Stroke::new((0.25 * cell_m * lens.points_per_m).max(1.5), WALL);
        for cell in cells().filter(|&cell| is_solid(cell)) {
            for next in [cell + IVec2::X, cell + IVec2::Y].into_iter().filter(|&it| is_solid(it)) {
                let overlap = 0.5 * stroke.width * (middle(next) - middle(cell)).normalized();
                painter.line_segment([middle(cell) - overlap, middle(next) + overlap], stroke);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_is_seen_with_its_walls_and_the_next_only_through_a_doorway() {
        let mut plan = Plan::new(IVec2::ZERO, ivec2(8, 4));
        plan.fill(IVec2::ZERO, ivec2(8, 4), Role::Wall);
        plan.fill(ivec2(1, 1), ivec2(3, 3), Role::Floor);
        plan.fill(ivec2(5, 1), ivec2(7, 3), Role::Floor);
        let mut explored = Explored::default();
        explored.look(&plan, ivec2(2, 2));
        assert_eq!(explored.cells.len(), 25);
        plan.mark(ivec2(4, 2), Role::Door);
        explored.look(&plan, ivec2(2, 2));
        assert!(explored.has(ivec2(8, 2)));
    }
}
