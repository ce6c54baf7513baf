//! Cuts the beds of lakes and creeks into a lattice of heights.

use super::{CreekPoint, Lake, Water, lakes::SHORE_REACH_M};
use crate::{
    Grid, Lattice,
    curve::Stroke,
    ground::edit_strength,
    math::{at_least, at_most, mix, smoothstep},
    resample::Resampler,
    simd::vectorised,
};

/// The run for each metre that a bank rises: between shallow sections, and in one.
const BANK_RUN: (f32, f32) = (0.95, 5.5);
/// How far from its water a creek shapes the ground, in those same two cases.
const BANK_REACH_M: (f32, f32) = (8.0, 22.0);
/// A bank that is lower than this stops nobody.
const LEAST_BARRIER_M: f32 = 0.9;
/// The width of the strip that counts as a bank. No step between 1 m lattice points can skip it.
const BARRIER_WIDTH_M: f32 = 1.6;
/// The height over which a bank's lip is rounded.
const LIP_M: f32 = 1.1;
/// The rise of a lake's bed and beach at its shore.
const BEACH_SLOPE: f32 = 0.12;
const DEEPEST_LAKE_M: f32 = 5.0;
/// The furthest that the land juts into water. In a creek it is at most a quarter of the width.
const JUT_M: f32 = 2.2;
/// Lattices coarser than this show no creeks.
const COARSEST_M: f32 = 16.0;

/// The water on and near a lattice.
#[derive(Clone, Debug)]
pub(crate) struct Wet {
    /// How far each point is from water: negative in it, and over 1,000 if more than 8 m away.
    pub shore_m: Grid<f32>,
    /// The level of that water.
    pub level_m: Grid<f32>,
    /// Whether each point lies on a creek's steep bank.
    pub is_bank: Grid<bool>,
}

impl Wet {
    fn new(lattice: &Lattice) -> Self {
        Self {
            shore_m: lattice.grid(1e4),
            level_m: lattice.grid(f32::MIN),
            is_bank: lattice.grid(false),
        }
    }

    #[inline(always)]
    fn offer(&mut self, cell: usize, shore_m: f32, level_m: f32) {
        if shore_m < self.shore_m.cells()[cell] {
            (self.shore_m.cells_mut()[cell], self.level_m.cells_mut()[cell]) = (shore_m, level_m);
        }
    }
}

/// The segment from the first of some points to the second.
pub(super) fn stroke(points: &[CreekPoint]) -> Stroke {
    let (from, to) = (&points[0], &points[1]);
    let reach_m =
        to.half_width_m + mix(BANK_REACH_M.0, BANK_REACH_M.1, from.shallowness.max(to.shallowness));
    Stroke { from: from.at, to: to.at, reach_m }
}

impl Water {
    /// Returns nothing if no water is near.
    pub(crate) fn carve(&self, lattice: &Lattice, heights: &mut Grid<f32>) -> Option<Wet> {
        let area = lattice.bounds();
        let segments =
            if lattice.spacing_m > COARSEST_M { Vec::new() } else { self.index.touching(&area) };
        let lakes: Vec<_> = self.lakes.iter().filter(|lake| lake.bounds().touches(&area)).collect();
        if segments.is_empty() && lakes.is_empty() {
            return None;
        }
        let mut wet = Wet::new(lattice);
        let juts = self.juts.on(lattice).map(|&noise| smoothstep(-0.4, 0.55, noise));
        carve_lakes(&lakes, lattice, &juts, heights, &mut wet);
        if !segments.is_empty() {
            self.carve_creeks(&segments, lattice, &juts, heights, &mut wet);
        }
        Some(wet)
    }

    /// Each creek shapes a point by its nearest segment, and the lowest of those shapes wins.
    fn carve_creeks(
        &self,
        segments: &[usize],
        lattice: &Lattice,
        juts: &Grid<f32>,
        heights: &mut Grid<f32>,
        wet: &mut Wet,
    ) {
        let (land, strength) = (heights.clone(), edit_strength(lattice));
        let (mut distances, mut places) = (lattice.grid(f32::MAX), lattice.grid(0.0));
        for run in segments.chunk_by(|&a, &b| self.segments[a].0 == self.segments[b].0) {
            let points = &self.creeks[self.segments[run[0]].0 as usize].points;
            let strokes = || {
                run.iter()
                    .map(|&segment| self.segments[segment].1)
                    .map(|first| (first, stroke(&points[first as usize..])))
            };
            for (first, stroke) in strokes() {
                let (columns, rows) = stroke.span(lattice);
                vectorised!(for row in rows {
                    let cells =
                        row * lattice.columns + columns.start..row * lattice.columns + columns.end;
                    let nearest = distances.cells_mut()[cells.clone()]
                        .iter_mut()
                        .zip(&mut places.cells_mut()[cells]);
                    for (i, (distance, place)) in nearest.enumerate() {
                        let (share, distance_m) =
                            stroke.nearest(lattice.point(columns.start + i, row));
                        let is_nearer = distance_m < at_most(*distance, stroke.reach_m);
                        (*distance, *place) = if is_nearer {
                            (distance_m, first as f32 + share)
                        } else {
                            (*distance, *place)
                        };
                    }
                });
            }
            let (columns, rows) = lattice.span(&crate::Rect::holding(
                strokes().flat_map(|(_, stroke)| [stroke.bounds().min, stroke.bounds().max]),
            ));
            for cell in rows.flat_map(|row| {
                row * lattice.columns + columns.start..row * lattice.columns + columns.end
            }) {
                let distance_m = std::mem::replace(&mut distances.cells_mut()[cell], f32::MAX);
                if distance_m < f32::MAX {
                    let creek = between(points, places.cells()[cell]);
                    let land_m = land.cells()[cell];
                    let jut_m = juts.cells()[cell] * at_most(0.5 * creek.half_width_m, JUT_M);
                    let shore_m = distance_m - creek.half_width_m + jut_m;
                    let height = &mut heights.cells_mut()[cell];
                    *height = at_most(*height, land_m - strength * cut_m(&creek, shore_m, land_m));
                    let is_steep =
                        creek.shallowness < 0.1 && land_m > creek.level_m + LEAST_BARRIER_M;
                    wet.is_bank.cells_mut()[cell] |=
                        is_steep && (0.0..BARRIER_WIDTH_M + jut_m).contains(&shore_m);
                    wet.offer(cell, shore_m, creek.level_m);
                }
            }
        }
        // Where creeks meet, the bank of one lies in the water of the other.
        wet.is_bank
            .cells_mut()
            .iter_mut()
            .zip(wet.shore_m.cells())
            .for_each(|(is_bank, &shore_m)| *is_bank &= shore_m >= 0.0);
    }
}

fn carve_lakes(
    lakes: &[&Lake],
    lattice: &Lattice,
    juts: &Grid<f32>,
    heights: &mut Grid<f32>,
    wet: &mut Wet,
) {
    let shore = |lake: &&Lake| {
        let mut shore = Resampler::new(&lake.lattice, lattice).read(&lake.shore);
        for (shore_m, jut) in shore.cells_mut().iter_mut().zip(juts.cells()) {
            *shore_m += JUT_M * jut;
        }
        (lake.level_m, shore)
    };
    let shores: Vec<_> = lakes.iter().map(shore).collect();
    // All beaches are cut before any rim is raised, so that no lake breaches its neighbour.
    for (level_m, shore) in &shores {
        vectorised!(for (height, &shore_m) in heights.cells_mut().iter_mut().zip(shore.cells()) {
            let beach = level_m + at_least(shore_m, 0.0) * (BEACH_SLOPE + 0.005 * shore_m);
            *height -=
                at_least(*height - beach, 0.0) * (1.0 - smoothstep(0.0, SHORE_REACH_M, shore_m));
        });
    }
    for (level_m, shore) in &shores {
        for (cell, (height, &shore_m)) in heights
            .cells_mut()
            .iter_mut()
            .zip(shore.cells())
            .enumerate()
            .filter(|(_, (_, shore_m))| **shore_m < 16.0)
        {
            let bed = level_m + (BEACH_SLOPE * shore_m).clamp(-DEEPEST_LAKE_M, 0.3);
            *height = if shore_m < 0.0 {
                bed
            } else {
                *height + at_least(bed - *height, 0.0) * (1.0 - smoothstep(4.0, 16.0, shore_m))
            };
            wet.offer(cell, shore_m, *level_m);
        }
    }
}

/// The creek at a place that is counted in points.
fn between(points: &[CreekPoint], place: f32) -> CreekPoint {
    let first = (place as usize).min(points.len() - 2);
    let from = &points[first];
    let to = &points[first + 1];
    let share = place - first as f32;
    CreekPoint {
        at: from.at.lerp(to.at, share),
        level_m: mix(from.level_m, to.level_m, share),
        half_width_m: mix(from.half_width_m, to.half_width_m, share),
        shallowness: mix(from.shallowness, to.shallowness, share),
    }
}

/// How far a creek lowers the land at a distance from its water's edge.
fn cut_m(creek: &CreekPoint, shore_m: f32, land_m: f32) -> f32 {
    let channel_m = if shore_m < 0.0 {
        let depth_m = mix(at_most(0.35 + 0.11 * creek.half_width_m, 1.3), 0.2, creek.shallowness);
        let across = 1.0 + shore_m / creek.half_width_m;
        depth_m * (across * across - 1.0)
    } else {
        shore_m / mix(BANK_RUN.0, BANK_RUN.1, creek.shallowness)
    };
    // The lip is rounded widely enough for 1 m triangles to follow it without teeth.
    let excess_m = land_m - creek.level_m - channel_m;
    let lip_m = (land_m - creek.level_m).clamp(0.05, LIP_M);
    let lip = at_least(lip_m - excess_m.abs(), 0.0);
    let reach_m = mix(BANK_REACH_M.0, BANK_REACH_M.1, creek.shallowness);
    (at_least(excess_m, 0.0) + lip * lip / (4.0 * lip_m))
        * (1.0 - smoothstep(0.4 * reach_m, reach_m, shore_m))
}
