//! A dungeon by binary space partition: a room in each leaf, and a corridor across each split.
//!
//! Rooms and corridors keep to odd rows and columns, so walls keep to even ones and never lie side
//! by side.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, ivec2};

use super::Interior;
use crate::{
    Anchor, Seed,
    kit::{Plan, Role, STEPS, Tileset},
    seed::Dice,
};

/// The least side of a leaf, and the greatest that is not split, in pairs of cells.
const LEAF: [i32; 2] = [3, 6];

/// A rectangle of pairs of cells, with both its corners in it.
#[derive(Clone, Copy)]
struct Area {
    min: IVec2,
    max: IVec2,
}

impl Area {
    /// Its first and its last cell of floor.
    fn floor(self) -> [IVec2; 2] {
        [2 * self.min + 1, 2 * self.max + 1]
    }

    fn middle(self) -> IVec2 {
        (self.min + self.max) / 2 * 2 + 1
    }
}

/// A dungeon of this many cells, with a chest in the room that is furthest from its way out.
pub fn dungeon(tileset: &Arc<Tileset>, cells: UVec2, seed: Seed) -> Interior {
    let pairs = ((cells.as_ivec2() - 1) / 2).max(IVec2::splat(LEAF[0]));
    let (mut rooms, mut corridors) = (Vec::new(), Vec::new());
    let whole = Area { min: IVec2::ZERO, max: pairs - 1 };
    divide(whole, &mut Dice::new(seed.stream("dungeon")), &mut rooms, &mut corridors);

    let mut plan = Plan::new(IVec2::ZERO, 2 * pairs);
    let floors = rooms.iter().map(|room| room.floor()).chain(corridors);
    floors.clone().for_each(|[min, max]| plan.fill(min - 1, max + 1, Role::Wall));
    floors.for_each(|[min, max]| plan.fill(min, max, Role::Floor));
    for [min, max] in rooms.iter().map(|room| room.floor()) {
        let across =
            (min.x..=max.x).step_by(2).flat_map(|x| [ivec2(x, min.y - 1), ivec2(x, max.y + 1)]);
        let down =
            (min.y..=max.y).step_by(2).flat_map(|y| [ivec2(min.x - 1, y), ivec2(max.x + 1, y)]);
        for cell in across.chain(down) {
            if plan.at(cell) == Some(Role::Floor) {
                plan.mark(cell, Role::Door);
            }
        }
    }

    // No corridor runs north of the most northerly room.
    let first = rooms.iter().copied().min_by_key(|room| room.min.y).unwrap_or(whole);
    let exit = first.middle().with_y(2 * first.min.y);
    let mut dungeon = Interior::new(plan, tileset, (exit, IVec2::Y), seed);
    dungeon.line_walls(105, seed);
    let furthest = (0..rooms.len()).max_by_key(|&i| rooms[i].middle().distance_squared(exit));
    for (number, room) in rooms.iter().enumerate() {
        let role = if Some(number) == furthest { Role::Chest } else { Role::Feature };
        let anchor =
            Anchor::on_plan((room.min + room.max + 1).as_vec2() * tileset.cell_m(), Vec2::NEG_Y);
        dungeon.furniture.place(role, anchor, seed.nth(number as i64));
        let size = room.max - room.min + 1;
        for corner in
            STEPS.map(|step| step + step.perp()).into_iter().filter(|_| size.min_element() > 2)
        {
            let offset = (corner * size).as_vec2() * 0.5 * tileset.cell_m();
            dungeon.furniture.place(
                Role::Prop,
                anchor.of(Anchor::on_plan(offset, Vec2::NEG_Y)),
                seed,
            );
        }
    }
    dungeon
}

/// Adds an area's rooms, and the corridors that join them, each as its first and last cell.
fn divide(area: Area, dice: &mut Dice, rooms: &mut Vec<Area>, corridors: &mut Vec<[IVec2; 2]>) {
    let size = area.max - area.min + 1;
    let mut up_to = |most: i32| (dice.unit() * (most + 1) as f32) as i32;
    if size.max_element() <= LEAF[1] {
        let own = ivec2(2 + up_to(size.x.min(5) - 2), 2 + up_to(size.y.min(5) - 2));
        let min = area.min + ivec2(up_to(size.x - own.x), up_to(size.y - own.y));
        return rooms.push(Area { min, max: min + own - 1 });
    }
    let axis = usize::from(size.y > size.x);
    let (mut near, mut far, first) = (area, area, rooms.len());
    far.min[axis] += LEAF[0] + up_to(size[axis] - 2 * LEAF[0]);
    near.max[axis] = far.min[axis] - 1;
    divide(near, dice, rooms, corridors);
    let second = rooms.len();
    divide(far, dice, rooms, corridors);

    let nearest = |rooms: &[Area], to: IVec2| {
        rooms
            .iter()
            .map(|room| room.middle())
            .min_by_key(|it| it.distance_squared(to))
            .unwrap_or(to)
    };
    let to = nearest(&rooms[second..], near.middle());
    let from = nearest(&rooms[first..second], to);
    let bend = if dice.unit() < 0.5 { from.with_x(to.x) } else { from.with_y(to.y) };
    corridors.extend([from, to].map(|end| [end.min(bend), end.max(bend)]));
}
