//! What can be passed, at each point of the 1 m lattice.
//!
//! This one mask serves the maps, the checks and the planning of a layout, and the player's
//! controller keeps to it too. So a barrier stops the player from above as from below, and there
//! is nowhere to slide into and not leave.

mod graph;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::{
    Boundary, Grid, Ground, Lattice, Rect, Solid, layout::Boulder, math::mix, on_triangles,
    simd::vectorised,
};
pub(crate) use graph::Distances;
pub use graph::WalkGraph;

/// The steepest face that the player can climb or stand on.
pub const SLOPE_LIMIT_DEG: f32 = 40.0;
/// The deepest water that the player wades in: to the waist.
pub(crate) const WADING_DEPTH_M: f32 = 0.95;

/// The tangent of 38°. Slope is measured over 2 m, in which single faces are a little steeper.
const STEEPEST_RISE: f32 = 0.781;
/// The room that the player needs beside a boulder or a wall.
const CLEARANCE_M: f32 = 0.55;
/// The rows that one task surveys.
const BAND_ROWS: usize = 48;

/// What stops the player at a point, if anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Barrier {
    /// Nothing.
    #[default]
    None,
    /// A slope past the limit.
    Slope,
    /// A creek's bank.
    Bank,
    /// Water above the waist.
    DeepWater,
    /// A boulder.
    Boulder,
    /// A wall of the ruin, or a house.
    Wall,
    /// Beyond the level's hidden wall.
    Boundary,
}

/// All that passability follows from.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub ground: &'a Ground,
    pub boundary: Option<&'a Boundary>,
    pub boulders: &'a [Boulder],
    pub walls: &'a [Solid],
}

/// The true ground of an area, and what can be passed there.
#[derive(Clone, Debug)]
pub struct Passability {
    /// The points, 1 m apart.
    pub lattice: Lattice,
    /// The height of each.
    pub heights: Grid<f32>,
    /// What stops the player at each.
    pub barriers: Grid<Barrier>,
    /// Whether each lies above any water.
    pub is_dry: Grid<bool>,
}

impl Passability {
    pub(crate) fn new(terrain: &Terrain<'_>, area: &Rect) -> Self {
        let lattice = area.in_whole_metres().lattice(1.0);
        let (mut heights, mut barriers, mut is_dry) =
            (lattice.grid(0.0), lattice.grid(Barrier::None), lattice.grid(true));
        let bands = (
            lattice.bands(BAND_ROWS),
            heights.par_bands_mut(BAND_ROWS),
            barriers.par_bands_mut(BAND_ROWS),
            is_dry.par_bands_mut(BAND_ROWS),
        );
        bands.into_par_iter().for_each(|(band, heights, barriers, is_dry)| {
            survey_band(terrain, &band, heights, barriers, is_dry)
        });
        let mut passability = Self { lattice, heights, barriers, is_dry };
        terrain.boulders.iter().for_each(|boulder| passability.add_boulder(boulder));
        for wall in terrain.walls {
            let is_in = |point: Vec2| {
                let local = wall.rotation.inverse()
                    * Vec3::new(point.x - wall.centre.x, 0.0, point.y - wall.centre.z);
                local.xz().abs().cmplt(wall.half_size.xz() + CLEARANCE_M).all()
            };
            passability.mark(wall.centre.xz(), wall.half_size.xz().length(), Barrier::Wall, is_in);
        }
        passability
    }

    pub(crate) fn add_boulder(&mut self, boulder: &Boulder) {
        let is_in =
            |point: Vec2| point.distance(boulder.centre.xz()) < boulder.radius_m + CLEARANCE_M;
        self.mark(boulder.centre.xz(), boulder.radius_m, Barrier::Boulder, is_in);
    }

    fn mark(
        &mut self,
        centre: Vec2,
        radius_m: f32,
        barrier: Barrier,
        is_in: impl Fn(Vec2) -> bool,
    ) {
        for (column, row) in self.lattice.disc(centre, radius_m + 2.0 * CLEARANCE_M) {
            if is_in(self.lattice.point(column, row)) {
                self.barriers[(column, row)] = barrier;
            }
        }
    }

    /// The barrier at the lattice point nearest to a point.
    pub fn at(&self, point: Vec2) -> Barrier {
        self.barriers[self.lattice.nearest(point)]
    }

    /// Whether the player may be at a point of the area.
    ///
    /// The mask is blended between its points, which rounds its corners. The threshold is over a
    /// half, so two open points that touch only by a corner are not joined.
    pub fn allows(&self, point: Vec2) -> bool {
        let last = Vec2::new(self.lattice.columns as f32, self.lattice.rows as f32) - 2.0;
        let corner = (point - self.lattice.origin).floor().clamp(Vec2::ZERO, last);
        let (share, column, row) =
            (point - self.lattice.origin - corner, corner.x as usize, corner.y as usize);
        let open = |column, row| f32::from(self.barriers[(column, row)] == Barrier::None);
        let along = |row| mix(open(column, row), open(column + 1, row), share.x);
        mix(along(row), along(row + 1), share.y) > 0.55
    }

    /// The height of the true ground at a point of the area.
    pub fn height_at(&self, point: Vec2) -> f32 {
        on_triangles(&self.heights, point - self.lattice.origin)
    }

    /// Whether the ground leaves the line between two points clear.
    pub(crate) fn sees(&self, from: Vec3, to: Vec3) -> bool {
        let steps = (from.distance(to) / 1.5).ceil();
        (1..steps as u32)
            .map(|step| from.lerp(to, step as f32 / steps))
            .all(|point| point.y > self.height_at(point.xz()) + 0.2)
    }

    /// Every lattice point that can be walked to from a point, without leaving the area.
    pub fn reach(&self, from: Vec2) -> Grid<bool> {
        let mut reached = self.lattice.grid(false);
        self.flood(self.lattice.nearest(from), &mut reached);
        reached
    }

    /// Marks what can be walked to from a cell and is not marked yet, a run of a row at a time.
    pub(crate) fn flood(&self, from: (usize, usize), reached: &mut Grid<bool>) -> usize {
        let (mut open, mut count) = (vec![from], 0);
        while let Some((column, row)) = open.pop() {
            let is_open = |barrier: &&Barrier| **barrier == Barrier::None;
            let barriers = self.barriers.row(row);
            if reached[(column, row)] || !is_open(&&barriers[column]) {
                continue;
            }
            let run = column - barriers[..column].iter().rev().take_while(is_open).count()
                ..column + barriers[column..].iter().take_while(is_open).count();
            reached.cells_mut()[row * self.lattice.columns..][run.clone()].fill(true);
            count += run.len();
            for other in [row.wrapping_sub(1), row + 1]
                .into_iter()
                .filter(|&other| other < self.lattice.rows)
            {
                let mut first = run.start;
                for stretch in self.barriers.row(other)[run.clone()].chunk_by(|a, b| a == b) {
                    open.extend(
                        (stretch[0] == Barrier::None && !reached[(first, other)])
                            .then_some((first, other)),
                    );
                    first += stretch.len();
                }
            }
        }
        count
    }
}

fn survey_band(
    terrain: &Terrain<'_>,
    band: &Lattice,
    heights: &mut [f32],
    barriers: &mut [Barrier],
    is_dry: &mut [bool],
) {
    let surface = terrain.ground.surface(&band.with_apron());
    let rows = heights
        .chunks_exact_mut(band.columns)
        .zip(barriers.chunks_exact_mut(band.columns))
        .zip(is_dry.chunks_exact_mut(band.columns));
    for (row, ((heights, barriers), is_dry)) in rows.enumerate() {
        vectorised!({
            let cells = surface.heights.stencil(row + 1);
            heights.copy_from_slice(cells.centre);
            for (i, barrier) in barriers[..cells.centre.len()].iter_mut().enumerate() {
                let [east, south, west, north] = cells.sides(i);
                let is_steep = (east - west) * (east - west) + (south - north) * (south - north)
                    > 4.0 * STEEPEST_RISE * STEEPEST_RISE;
                *barrier = if is_steep { Barrier::Slope } else { Barrier::None };
            }
        });
        if let Some(wet) = &surface.wet {
            for (i, &shore_m) in wet.shore_m.row(row + 1)[1..=band.columns]
                .iter()
                .enumerate()
                .filter(|(_, shore_m)| **shore_m < 2.0)
            {
                let depth_m = if shore_m < 0.0 && !terrain.ground.water().dry {
                    wet.level_m[(i + 1, row + 1)] - heights[i]
                } else {
                    0.0
                };
                is_dry[i] = depth_m <= 0.0;
                if depth_m > WADING_DEPTH_M {
                    barriers[i] = Barrier::DeepWater;
                } else if wet.is_bank[(i + 1, row + 1)] {
                    barriers[i] = Barrier::Bank;
                }
            }
        }
        if let Some(boundary) = terrain.boundary {
            boundary.for_runs_beyond(band, row, 0.0, |run| barriers[run].fill(Barrier::Boundary));
        }
    }
}
