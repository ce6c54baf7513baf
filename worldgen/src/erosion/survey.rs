//! What later stages need to know of eroded land, besides its heights.

use super::{
    creep::creep,
    rock::{Strata, covered},
};
use crate::{
    Grid, Lattice,
    flow::Flow,
    grid::combine,
    math::{log2, saturate, smoothstep},
    region::Layer,
    simd::vectorised,
};
use rayon::prelude::*;

pub(super) fn layer(
    lattice: Lattice,
    heights: Grid<f32>,
    flow: &Flow,
    sediment_m: Grid<f32>,
    hardness: &Grid<f32>,
    strata: &Strata,
) -> Layer {
    let cell_m = lattice.spacing_m;
    let drainage_m2 = flow.drained_cells().map(|&cells| cells as i32 as f32 * cell_m * cell_m);
    let slope = slopes(&heights, cell_m);

    // The topographic wetness index, ln(area per width / slope) (Beven and Kirkby 1979).
    let mut moisture = lattice.grid(0.0);
    combine(
        &mut moisture,
        [&drainage_m2, &slope],
        #[inline(always)]
        |_, [area, slope]| saturate((log2(area / (cell_m * (slope + 0.01))) - 4.0) / 11.0),
    );
    let mut scratch = lattice.grid(0.0);
    (0..3).for_each(|_| creep(&mut moisture, &mut scratch, 0.2));

    // Escarpments stand on bare hillsides, and streams have cut gaps in them.
    let mut escarpment_m = lattice.grid(0.0);
    combine(
        &mut escarpment_m,
        [&slope, &sediment_m, &drainage_m2],
        #[inline(always)]
        |_, [slope, sediment, area]| {
            smoothstep(0.1, 0.22, slope)
                * (1.0 - covered(sediment))
                * (1.0 - smoothstep(4e3, 2e4, area))
        },
    );
    (0..6).for_each(|_| creep(&mut escarpment_m, &mut scratch, 0.2));
    combine(&mut escarpment_m, [], |share, []| smoothstep(0.3, 0.9, share));
    strata.scale_escarpments(&mut escarpment_m);

    let mut bareness = scratch;
    combine(
        &mut bareness,
        [&slope, &sediment_m, hardness],
        #[inline(always)]
        |_, [slope, sediment, hardness]| {
            smoothstep(0.25, 0.95, slope + 0.25 * (hardness - 0.5))
                * (1.0 - 0.7 * covered(sediment))
        },
    );
    Layer {
        lattice,
        strata: strata.position(&heights),
        escarpment_m,
        receivers: flow.receivers().clone(),
        heights,
        drainage_m2,
        sediment_m,
        moisture: bytes(&moisture),
        bareness: bytes(&bareness),
    }
}

/// Rise over run at each inner cell.
fn slopes(heights: &Grid<f32>, cell_m: f32) -> Grid<f32> {
    let mut slopes = Grid::filled(heights.width(), heights.height(), 0.0);
    slopes.par_inner_rows_mut().for_each(|(row, out)| {
        vectorised!({
            let cells = heights.stencil(row);
            for (i, out) in out[..cells.centre.len()].iter_mut().enumerate() {
                let [east, south, west, north] = cells.sides(i);
                *out = ((east - west) * (east - west) + (south - north) * (south - north)).sqrt()
                    / (2.0 * cell_m);
            }
        });
    });
    slopes
}

fn bytes(shares: &Grid<f32>) -> Grid<u8> {
    shares.map(|&share| crate::math::quantise(share, 255.0) as u8)
}
