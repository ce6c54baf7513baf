//! A space of its own behind a door: a shell, and the furniture in it.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, UVec2, Vec2, Vec3Swizzles, ivec2, vec3};

use super::Floorplan;
use crate::{
    Anchor, Rect, Seed, Solid,
    kit::{Batch, GOLDEN, Lamp, Plan, Role, STEPS, Tileset, built::INDOOR_CELL_M},
    model::Bounds,
};

/// The height of what may stand under a window.
const SILL_M: f32 = 1.15;

/// A room or a dungeon. Its floor is at height 0.
#[derive(Debug)]
pub struct Interior {
    /// Floors, walls, doors and ceilings.
    pub shell: Batch,
    /// What stands and hangs in it.
    pub furniture: Batch,
    /// The threshold of the way out, facing in.
    pub exit: Anchor,
    /// Round all of it.
    pub bounds: Rect,
    /// What each cell is for.
    pub plan: Plan,
    floorplan: OnceLock<Floorplan>,
}

/// A room with this many cells of floor within its walls.
pub fn room(tileset: &Arc<Tileset>, cells: UVec2, seed: Seed) -> Interior {
    let last = cells.as_ivec2().max(IVec2::ONE);
    let (mut plan, exit) = (Plan::new(IVec2::ZERO, last + 1), ivec2((last.x + 1) / 2, last.y + 1));
    plan.fill(IVec2::ZERO, last + 1, Role::Wall);
    plan.fill(IVec2::ONE, last, Role::Floor);
    let mut room = Interior::new(plan, tileset, (exit, IVec2::NEG_Y), seed);
    room.line_walls(245, seed);
    let counts = last / 3;
    for number in 0..counts.element_product() {
        let share =
            (ivec2(number % counts.x, number / counts.x) + 1).as_vec2() / (counts + 1).as_vec2();
        let anchor = Anchor::on_plan(share * (last + 1).as_vec2() * tileset.cell_m(), Vec2::Y);
        room.furniture.place(Role::Feature, anchor, seed.nth(number.into()));
    }
    room
}

impl Interior {
    /// A shell whose way out is in a cell of wall, with the step from there to the floor.
    pub(super) fn new(
        mut plan: Plan,
        tileset: &Arc<Tileset>,
        (exit, inwards): (IVec2, IVec2),
        seed: Seed,
    ) -> Self {
        plan.mark(exit, Role::Exit);
        let (cell_m, facing, [min, max]) = (tileset.cell_m(), inwards.as_vec2(), plan.corners());
        Self {
            shell: plan.lay(tileset, seed),
            furniture: Batch::new(tileset),
            exit: Anchor::on_plan(exit.as_vec2() * cell_m + facing * tileset.wall_face_m(), facing),
            bounds: Rect { min: min.as_vec2() * cell_m, max: max.as_vec2() * cell_m },
            plan,
            floorplan: OnceLock::new(),
        }
    }

    /// Hangs lights on straight walls, and stands furniture against this many in 256 of the others.
    /// Corridors are left clear, and only what is low stands under a window or a light. Of furniture
    /// that gives light, such as a hearth, there is only one piece.
    pub(super) fn line_walls(&mut self, furnished: u32, seed: Seed) {
        let Self { shell, furniture, plan, .. } = self;
        let (cell_m, face_m, salt) = (
            shell.tileset().cell_m(),
            shell.tileset().wall_face_m(),
            seed.stream("furniture").bits(),
        );
        let (mut turn, mut last, mut has_fire) = (salt, IVec2::MIN, false);
        for wall in shell.iter().filter(|it| it.piece.role == Role::Wall) {
            let at = wall.anchor.position.xz();
            let cell = (at / cell_m + 0.5).as_ivec2();
            let sides = match plan.mask(cell, Role::is_wall).0 {
                _ if std::mem::replace(&mut last, cell) == cell => continue,
                0b1010 => [0, 2],
                0b0101 => [1, 3],
                _ => continue,
            };
            let is_floor = |cell| plan.at(cell) == Some(Role::Floor);
            for step in
                sides.map(|side| STEPS[side]).into_iter().filter(|&step| is_floor(cell + step))
            {
                let step_m = step.as_vec2();
                let mut hang = |role, bits, most_m: f32| {
                    furniture.place_by(role, bits, |piece| {
                        let is_fire = role == Role::Furniture && !piece.lamps.is_empty();
                        let fits = piece.bounds.size().x <= 1.05 * cell_m
                            && piece.bounds.max.y <= most_m
                            && !(is_fire && has_fire);
                        has_fire |= fits && is_fire;
                        fits.then(|| {
                            Anchor::on_plan(at + step_m * (face_m + piece.bounds.max.z), step_m)
                        })
                    })
                };
                let is_lit = !wall.piece.lamps.is_empty()
                    || (cell.x + cell.y + 2 * (step.x + step.y)) % 5 == 0
                        && hang(Role::Light, salt, f32::MAX);
                let (most_m, chance) =
                    if is_lit { (SILL_M, furnished / 3) } else { (f32::MAX, furnished) };
                if is_floor(cell + 2 * step) && Plan::bits(cell, salt) & 255 < chance {
                    turn = turn.wrapping_add(GOLDEN);
                    hang(Role::Furniture, turn, most_m);
                }
            }
        }
    }

    /// Where its chest stands, if it has one.
    pub fn chest(&self) -> Option<Anchor> {
        self.furniture.iter().find(|tile| tile.piece.role == Role::Chest).map(|tile| tile.anchor)
    }

    /// All that can be met in it, and last its floor.
    pub fn solids(&self) -> impl Iterator<Item = Solid> {
        let Rect { min, max } = self.bounds;
        let floor = Bounds { min: vec3(min.x, -1.0, min.y), max: vec3(max.x, 0.0, max.y) };
        self.shell.solids().chain(self.furniture.solids()).chain([floor.solid()])
    }

    /// Its lights. Furniture keeps its size among larger cells, but its light grows with them.
    pub fn lamps(&self) -> impl Iterator<Item = Lamp> {
        let scale = self.shell.tileset().cell_m() / INDOOR_CELL_M;
        let grown = self.furniture.iter().flat_map(move |tile| {
            tile.piece.lamps.iter().map(move |lamp| {
                // It stands further out from its wall, but not much higher than its flame.
                let own = lamp.position * vec3(scale, scale.sqrt(), scale);
                Lamp { position: tile.anchor.point(own), ..lamp.scaled(scale) }
            })
        });
        self.shell.lamps().chain(grown)
    }

    /// Where one can walk in it.
    pub fn floorplan(&self) -> &Floorplan {
        self.floorplan.get_or_init(|| {
            Floorplan::level(&self.bounds, self.solids(), self.exit.ahead(1.0).xz())
        })
    }
}
