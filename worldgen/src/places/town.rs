//! A town: a grid of streets cut to an oval, a square, houses that front the streets, and lamps.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, ivec2};

use crate::{
    Anchor, Seed,
    kit::{Batch, GOLDEN, Plan, Role, STEPS, Tileset},
    seed::Dice,
};

/// Of 256 cells beside a street, this many are yards at the town's edge, and a quarter in its middle.
const YARDS: f32 = 90.0;

/// A town of this many cells, with its main crossing at the origin.
pub fn town(tileset: &Arc<Tileset>, cells: UVec2, seed: Seed) -> Batch {
    build(&plan(cells, 0, seed), tileset, seed)
}

/// Streets, the square, lots and yards. The main street runs from west to east, and `beyond` cells on.
pub(super) fn plan(cells: UVec2, beyond: i32, seed: Seed) -> Plan {
    let (half, mut dice) =
        ((cells / 2).as_ivec2().max(IVec2::splat(3)), Dice::new(seed.stream("streets")));
    let mut plan = Plan::new(-half, half + ivec2(beyond, 0));
    // How far an oval with squarish corners reaches along one axis at a place on the other.
    let reach = |at: i32, of: i32, half: i32| {
        let share = at as f32 / of as f32;
        ((1.0 - share * share * share * share).sqrt().sqrt() * half as f32) as i32
    };
    for way in [-1, 1] {
        for row in (0..half.y).step_by(3).map(|row| way * row) {
            let end = reach(row, half.y, half.x - 1);
            plan.add_road(&[ivec2(-end, row), ivec2(end, row)]);
        }
        let mut column = 0;
        while column < half.x - 1 {
            let end = reach(column, half.x, half.y - 1);
            plan.add_road(&[ivec2(way * column, -end), ivec2(way * column, end)]);
            column += if column == 0 { 4 } else { dice.between(4.0, 6.5) as i32 };
        }
    }
    plan.add_road(&[ivec2(-half.x, 0), ivec2(half.x + beyond, 0)]);
    [(1, -1), (2, -1), (1, -2), (2, -2)]
        .into_iter()
        .for_each(|it| plan.mark(it.into(), Role::Floor));

    let (salt, per_cell) = (seed.stream("lots").bits(), 1.0 / half.as_vec2());
    for cell in
        (-half.y..=half.y).flat_map(|row| (-half.x..=half.x).map(move |column| ivec2(column, row)))
    {
        if plan.at(cell).is_none() && plan.mask(cell, is_paved).0 != 0 {
            let outwards = (cell.as_vec2() * per_cell).length_squared().max(0.25);
            let is_yard = ((Plan::bits(cell, salt) & 255) as f32) < YARDS * outwards;
            plan.mark(cell, if is_yard { Role::Furniture } else { Role::Building });
        }
    }
    plan
}

pub(super) fn is_paved(role: Role) -> bool {
    matches!(role, Role::Road | Role::Floor)
}

/// Gives a plan its tiles.
pub(super) fn build(plan: &Plan, tileset: &Arc<Tileset>, seed: Seed) -> Batch {
    let (mut batch, mut left) = (plan.lay(tileset, seed), plan.clone());
    let (cell_m, salt) = (tileset.cell_m(), seed.stream("houses").bits());
    let mut feature = 0u32.wrapping_sub(GOLDEN);
    plan.cells().for_each(|(cell, role)| {
        let (at, bits) = (cell.as_vec2() * cell_m, Plan::bits(cell, salt));
        match role {
            Role::Road if plan.mask(cell, |it| it == role).0.count_ones() > 2 => {
                let corner = Vec2::new(1.0, 1.0).rotate(STEPS[bits as usize & 3].as_vec2());
                let anchor = Anchor::on_plan(
                    at + corner * 0.43 * cell_m,
                    corner * -std::f32::consts::FRAC_1_SQRT_2,
                );
                batch.place_by(Role::Prop, bits, |_| Some(anchor));
            }
            Role::Floor => {
                feature = feature.wrapping_add(GOLDEN);
                let anchor = Anchor::on_plan(at, STEPS[2 + (bits as usize & 1)].as_vec2());
                batch.place_by(Role::Feature, feature, |_| Some(anchor));
            }
            Role::Building | Role::Furniture if left.at(cell) == Some(role) => {
                let streets = plan.mask(cell, is_paved);
                let side = [2, 0, 1, 3].into_iter().find(|&side| streets.has(side)).unwrap_or(0);
                batch.place_by(role, bits, |piece| {
                    let middle = claim(&mut left, cell, STEPS[side], piece.cells)?;
                    Some(Anchor::on_plan(middle * cell_m, STEPS[side].as_vec2()))
                });
            }
            _ => {}
        }
    });
    batch
}

/// Takes the cells of a building that fronts a street from one of them, and returns their middle.
fn claim(left: &mut Plan, cell: IVec2, front: IVec2, [width, depth]: [u8; 2]) -> Option<Vec2> {
    let (along, width, depth) = (front.perp().abs(), i32::from(width), i32::from(depth));
    let others = || (1..width * depth).map(|i| cell + along * (i % width) - front * (i / width));
    let has_street = (1..width).all(|i| left.at(cell + along * i + front).is_some_and(is_paved));
    if !has_street || !others().all(|it| left.at(it) == Some(Role::Building)) {
        return None;
    }
    others().chain([cell]).for_each(|it| left.mark(it, Role::Prop));
    Some(cell.as_vec2() + (along * (width - 1) - front * (depth - 1)).as_vec2() / 2.0)
}
