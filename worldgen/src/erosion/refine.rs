//! Carries the land from one rung of the ladder to the next.

use glam::Vec2;
use rayon::prelude::*;

use super::rock::covered;
use crate::{
    Grid, Lattice, Seed,
    math::{at_least, saturate},
    noise::Warp,
    resample::{Probe, Resampler},
    simd::vectorised,
};

/// What one rung hands to the next.
pub(super) struct Surface {
    pub lattice: Lattice,
    pub heights: Grid<f32>,
    pub sediment: Grid<f32>,
    pub relief: Grid<f32>,
}

impl Surface {
    /// Heights and bedrock on a finer lattice, with the octaves of `relief` that only it can hold.
    ///
    /// The land is also pushed about by a few cells, which takes valleys off the grid's directions.
    pub fn refined(&self, lattice: &Lattice, relief: &Grid<f32>, seed: Seed) -> [Grid<f32>; 2] {
        let cell_m = lattice.spacing_m;
        let warp = Warp::new(seed, 12.0 * cell_m, 4.0 * cell_m, 2);
        let inside = lattice.bounds().grown(-24.0 * cell_m);
        let pushed: Grid<Vec2> = lattice.par_bands(|band| {
            let [east, south] = warp.on(band);
            vectorised!(Grid::from_fn(
                band.columns,
                band.rows,
                #[inline(always)]
                |column, row| {
                    let point = band.point(column, row);
                    let freedom = 1.0 - saturate(inside.distance(point) / (20.0 * cell_m));
                    let probe = Probe::new(
                        &self.lattice,
                        point + Vec2::new(east[(column, row)], south[(column, row)]) * freedom,
                    );
                    Vec2::new(probe.read_bounded(&self.heights), probe.read(&self.sediment))
                }
            ))
        });
        let mut heights =
            lattice.par_bands(|band| Resampler::new(&self.lattice, band).read(&self.relief));
        let mut bedrock = lattice.grid(0.0);
        heights.par_rows_mut().zip(bedrock.par_rows_mut()).for_each(
            |((row, heights), (_, bedrock))| {
                let cells = pushed.row(row).iter().zip(relief.row(row));
                for ((height, bedrock), (pushed, relief)) in
                    heights.iter_mut().zip(bedrock).zip(cells)
                {
                    let sediment = at_least(pushed.y, 0.0);
                    *height = pushed.x + (relief - *height) * (1.0 - covered(sediment));
                    *bedrock = *height - sediment;
                }
            },
        );
        [heights, bedrock]
    }
}
