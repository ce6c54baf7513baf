//! Which cells can be seen from a point.
//!
//! One ray goes to each cell on the rim of the square of sight, and keeps the steepest slope that it
//! has passed (Franklin and Ray's R2). Walls are thinner than cells, so rays meet them as boxes.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Mark;
use crate::{Grid, Lattice, Skeleton, Solid};

/// A cell is seen if something this tall on it would be. Less would let every bump cast a shadow.
const TARGET_M: f32 = 0.8;

/// The truth about one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// Of the ground, or of the water over it.
    height_m: f32,
    is_trail: bool,
}

pub(super) fn survey(level: &Skeleton, lattice: &Lattice) -> Grid<Spot> {
    let surface = level.ground.surface(lattice);
    let wet = surface.wet.filter(|_| !level.ground.water().dry);
    // The ruin's pad would give it away.
    let ruin = level.layout.first(crate::layout::NodeKind::Ruin);
    let is_by_ruin = |point: Vec2| {
        ruin.is_some_and(|ruin| ruin.position.xz().distance(point) < ruin.pad_radius_m + 3.0)
    };
    Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
        let cell = (column, row);
        let water_m =
            wet.as_ref().filter(|wet| wet.shore_m[cell] < 0.0).map(|wet| wet.level_m[cell]);
        Spot {
            height_m: surface.heights[cell].max(water_m.unwrap_or(f32::MIN)),
            is_trail: surface.trail_m.as_ref().is_some_and(|away_m| {
                away_m[cell] < 0.3 * lattice.spacing_m && !is_by_ruin(lattice.point(column, row))
            }),
        }
    })
}

/// What is in sight, in the square of cells round an eye.
pub(super) struct View {
    first: IVec2,
    marks: Grid<Option<Mark>>,
}

impl View {
    /// `spot` must know every cell within `reach` cells of the eye's.
    pub fn new(eye: Vec3, reach: i32, level: &Skeleton, spot: impl Fn(IVec2) -> Spot) -> Self {
        let settings = &level.spec.preset.discovery;
        let here = settings.cell(eye.xz());
        let side = 2 * reach as usize + 1;
        let mut view = Self { first: here - reach, marks: Grid::filled(side, side, None) };
        let mark_of = |spot: Spot| if spot.is_trail { Mark::Trail } else { Mark::Land };
        view.see(here, mark_of(spot(here)));

        let rim = (-reach..reach)
            .flat_map(|i| [(i, -reach), (reach, i), (-i, reach), (-reach, -i)].map(IVec2::from));
        for end in rim {
            let step = end.as_vec2() / reach as f32;
            let step_m = step.length() * settings.cell_size_m;
            let ahead = step.normalize();
            let mut walls = walls_along(&level.solids, eye, ahead);
            let mut horizon = f32::MIN;
            for count in (1..=reach.min((settings.radius_m / step_m) as i32)).map(|i| i as f32) {
                let away_m = count * step_m;
                while let Some((wall_m, slope)) = walls.pop_if(|wall| wall.0 <= away_m) {
                    if slope >= horizon {
                        view.see(settings.cell(eye.xz() + ahead * wall_m), Mark::Wall);
                    }
                    horizon = horizon.max(slope);
                }
                let cell = here + (step * count + 0.5).floor().as_ivec2();
                let spot = spot(cell);
                let rise_m = spot.height_m - eye.y;
                if rise_m + TARGET_M >= horizon * away_m {
                    view.see(cell, mark_of(spot));
                    horizon = horizon.max(rise_m / away_m);
                }
            }
        }
        view
    }

    /// What is seen in a cell, if it is in sight.
    pub fn mark(&self, cell: IVec2) -> Option<Mark> {
        self.place(cell).and_then(|place| self.marks[place])
    }

    /// A wall shows over whatever else is in its cell.
    fn see(&mut self, cell: IVec2, mark: Mark) {
        if let Some(place) = self.place(cell).filter(|&place| self.marks[place] != Some(Mark::Wall))
        {
            self.marks[place] = Some(mark);
        }
    }

    fn place(&self, cell: IVec2) -> Option<(usize, usize)> {
        let place = (cell - self.first).as_uvec2();
        ((place.max_element() as usize) < self.marks.width())
            .then_some((place.x as usize, place.y as usize))
    }
}

/// The distance to each upright box that a ray crosses on the plan, and the slope from the eye to
/// its top. The nearest is last.
fn walls_along(solids: &[Solid], eye: Vec3, ahead: Vec2) -> Vec<(f32, f32)> {
    let crossing = |solid: &Solid| {
        let offset = eye - solid.centre;
        if offset.xz().perp_dot(ahead).abs() > solid.half_size.x + solid.half_size.z {
            return None;
        }
        let local = |vector: Vec3| (solid.rotation.inverse() * vector).xz();
        let from = local(offset);
        let along = local(Vec3::new(ahead.x, 0.0, ahead.y));
        let [a, b] = [-1.0, 1.0].map(|side| (side * solid.half_size.xz() - from) / along);
        let (enter_m, leave_m) = (a.min(b).max_element(), a.max(b).min_element());
        (0.0 < enter_m && enter_m <= leave_m)
            .then(|| (enter_m, (solid.half_size.y - offset.y) / enter_m))
    };
    let mut walls: Vec<_> = solids.iter().filter_map(crossing).collect();
    walls.sort_by(|a, b| b.0.total_cmp(&a.0));
    walls
}
