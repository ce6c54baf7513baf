//! Gullies too narrow for the erosion grid, which run down its slopes.
//!
//! Every few cells of the finest layer hold a patch of parallel furrows along the fall line there.
//! Patches overlap, and where two are out of step their furrows fork or merge.

use glam::Vec2;

use crate::{
    Grid, Lattice, Layer, Rect, Seed,
    math::{mix, saturate, smoothstep, split},
    seed::{hash, unit},
    simd::vectorised,
};

/// For each size of gully: the cells between its patches, and between its furrows.
const SIZES: [(usize, f32); 2] = [(5, 4.3), (2, 1.7)];

/// A patch's rows are too short for a vectorised loop of any length, so they are cut this many at a time.
const BLOCK: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Gullies {
    key: u32,
    /// Depth over width, on slopes that can be walked and on cliffs.
    depths: [f32; 2],
}

/// A patch of parallel furrows.
pub(crate) struct Furrows {
    pub centre: Vec2,
    /// Furrows for each metre east and south.
    pub across: Vec2,
    pub phase: f32,
    pub depth_m: f32,
    /// From 0 for the rounded shoulders of soil to 1 for the sharp ribs of rock.
    pub sharpness: f32,
}

impl Gullies {
    pub fn new(seed: Seed, depths: [f32; 2]) -> Self {
        Self { key: seed.stream("gullies").bits(), depths }
    }

    /// Cuts those that the lattice can hold. `noise` is of about unit size, and makes them wind.
    pub fn cut(&self, land: &Layer, lattice: &Lattice, noise: &Grid<f32>, heights: &mut Grid<f32>) {
        for (stride, cells_apart) in SIZES {
            let reach_m = stride as f32 * land.lattice.spacing_m;
            let width_m = cells_apart * land.lattice.spacing_m;
            if width_m < 3.0 * lattice.spacing_m.max(1.0) {
                continue;
            }
            let (columns, rows) = land.lattice.span(&lattice.bounds().grown(reach_m));
            let patches = |cells: std::ops::Range<usize>, count: usize| {
                (cells.start.max(1).next_multiple_of(stride)..cells.end.min(count - stride))
                    .step_by(stride)
            };
            for row in patches(rows, land.lattice.rows) {
                for column in patches(columns.clone(), land.lattice.columns) {
                    if let Some(furrows) = self.furrows(land, (column, row), stride, width_m) {
                        furrows.cut(reach_m, lattice, noise, heights);
                    }
                }
            }
        }
    }

    fn furrows(
        &self,
        land: &Layer,
        cell @ (column, row): (usize, usize),
        stride: usize,
        width_m: f32,
    ) -> Option<Furrows> {
        let rise = Furrows::rise(&land.heights, cell, stride / 2, land.lattice.spacing_m);
        let bits = hash(hash(self.key ^ (row * 8 + stride) as u32).wrapping_add(column as u32));
        let centre = land.lattice.point(column, row);
        let cragginess = smoothstep(0.72, 1.0, rise.length());
        // Streams have beds of their own, and fans and floors are smooth.
        let strength = smoothstep(0.1, 0.4, rise.length())
            * (1.0 - smoothstep(1e4, 6e4, land.drainage_m2[cell]))
            * (1.0 - 0.7 * saturate(land.sediment_m[cell] / 3.0))
            * saturate(1.0 - land.core().distance(centre) / (20.0 * land.lattice.spacing_m))
            * mix(0.35, 1.3, unit(hash(bits)));
        (strength > 0.02).then(|| Furrows {
            centre,
            across: rise.perp().normalize() * mix(0.8, 1.25, unit(hash(!bits))) / width_m,
            phase: unit(bits),
            depth_m: strength * width_m * mix(self.depths[0], self.depths[1], cragginess),
            sharpness: smoothstep(0.3, 0.8, rise.length()),
        })
    }
}

impl Furrows {
    /// Rise over run to the east and to the south, between the cells `step` to each side of one.
    pub fn rise(
        heights: &Grid<f32>,
        (column, row): (usize, usize),
        step: usize,
        cell_m: f32,
    ) -> Vec2 {
        Vec2::new(
            heights[(column + step, row)] - heights[(column - step, row)],
            heights[(column, row + step)] - heights[(column, row - step)],
        ) / (2.0 * step as f32 * cell_m)
    }

    /// Cuts them, fading out to `reach_m` from their centre.
    pub fn cut(&self, reach_m: f32, lattice: &Lattice, noise: &Grid<f32>, heights: &mut Grid<f32>) {
        let (columns, rows) = lattice.span(&Rect::around(self.centre, Vec2::splat(2.0 * reach_m)));
        // Whole blocks vectorise. The points that are added lie out of reach, where nothing is cut.
        let columns = columns.start
            ..lattice.columns.min(columns.start + columns.len().next_multiple_of(BLOCK));
        let (per_reach, per_column) = (1.0 / reach_m, lattice.spacing_m);
        let weight = |offset_m: f32| {
            let nearness = saturate(1.0 - offset_m.abs() * per_reach);
            nearness * nearness * (3.0 - 2.0 * nearness)
        };
        let west_m = lattice.x(columns.start) - self.centre.x;
        let roundness = 1.0 - self.sharpness;
        vectorised!(for row in rows {
            let south_m = lattice.z(row) - self.centre.y;
            let depth_m = self.depth_m * weight(south_m);
            let phase = self.phase + south_m * self.across.y;
            let cut = |i: usize, noise: f32| {
                let east_m = west_m + i as i32 as f32 * per_column;
                let up = (2.0 * split(phase + east_m * self.across.x + 0.7 * noise).1 - 1.0).abs();
                depth_m * weight(east_m) * (up + roundness * (up * (1.0 - up) - 1.0 / 6.0) - 0.5)
            };
            let heights = &mut heights.cells_mut()[row * lattice.columns..][columns.clone()];
            let (blocks, rest) = heights.as_chunks_mut::<BLOCK>();
            let (noises, other) = noise.row(row)[columns.clone()].as_chunks::<BLOCK>();
            for (block, (heights, noise)) in blocks.iter_mut().zip(noises).enumerate() {
                let (before, noise) = (*heights, *noise);
                let mut after = [0.0; BLOCK];
                for i in 0..BLOCK {
                    after[i] = before[i] + cut(BLOCK * block + i, noise[i]);
                }
                *heights = after;
            }
            for (i, (height, &noise)) in (BLOCK * blocks.len()..).zip(rest.iter_mut().zip(other)) {
                *height += cut(i, noise);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Region;

    #[test]
    fn furrows_run_down_the_slope_whichever_way_it_faces_and_leave_flats_alone() {
        let lattice = Lattice::centred(256, 1.0);
        let cut = |rise: Vec2| {
            let mut land = Region::flat(Lattice::centred(128, 8.0)).finest().clone();
            land.heights = Grid::from_fn(128, 128, |i, j| land.lattice.point(i, j).dot(rise));
            let mut heights = lattice.grid(0.0);
            Gullies::new(Seed(5), [0.05; 2]).cut(&land, &lattice, &lattice.grid(0.0), &mut heights);
            heights
        };
        assert_eq!(cut(Vec2::ZERO).range(), (0.0, 0.0));
        for uphill in [0.0, 0.4, 1.1, 2.5].map(Vec2::from_angle) {
            let heights = cut(0.5 * uphill);
            let roughness = |way: Vec2| -> f32 {
                let rises = Grid::from_fn(256, 256, |i, j| heights.gradient(i, j).dot(way).abs());
                rises.cells().iter().sum()
            };
            assert!(roughness(uphill.perp()) > 3.0 * roughness(uphill), "{uphill}");
            assert!((0.7..2.5).contains(&-heights.range().0), "{:?}", heights.range());
        }
    }
}
