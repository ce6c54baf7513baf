//! Loose material slides until it lies at its angle of rest.
//!
//! This is diffusion with a mobility that is zero below a critical slope. It looks at the size of
//! the gradient rather than at each neighbour, so the faces that it leaves do not follow the grid.
//! What one cell loses another gains.

use rayon::prelude::*;

use crate::{Grid, math::at_least, simd::vectorised};

/// The share of a height difference that moves in one pass at full mobility, near the stable limit.
const RATE: f32 = 0.2;

/// Sets each inner cell's mobility from its slope and `critical(column, row)`, a rise per cell.
pub(super) fn mobilise(heights: &Grid<f32>, critical: &Grid<f32>, mobility: &mut Grid<f32>) {
    mobility.par_inner_rows_mut().for_each(|(row, out)| {
        vectorised!({
            let cells = heights.stencil(row);
            let count = cells.centre.len();
            let out = &mut out[..count];
            let critical = &critical.row(row)[1..][..count];
            for i in 0..count {
                let (h, [east, south, west, north]) = (cells.centre[i], cells.sides(i));
                // One-sided differences, so that a knife-edge or a spike does not count as level.
                let square = |other: f32| (h - other) * (h - other);
                let slope = (0.5
                    * ((square(east) + square(west)) + (square(south) + square(north))))
                .sqrt();
                out[i] = at_least(1.0 - critical[i] / (slope + 1e-6), 0.0);
            }
        });
    });
}

/// Moves material between neighbours by `shared` of their two mobilities, from 0 to 1.
pub(super) fn slide(
    heights: &mut Grid<f32>,
    mobility: &Grid<f32>,
    scratch: &mut Grid<f32>,
    shared: impl Fn(f32, f32) -> f32 + Sync,
) {
    for cell in heights.border() {
        scratch[cell] = heights[cell];
    }
    scratch.par_inner_rows_mut().for_each(|(row, out)| {
        vectorised!({
            let (cells, mobility) = (heights.stencil(row), mobility.stencil(row));
            let out = &mut out[..cells.centre.len()];
            for (i, out) in out.iter_mut().enumerate() {
                let (h, around, theirs) = (cells.centre[i], cells.sides(i), mobility.sides(i));
                let inflow =
                    |side: usize| (around[side] - h) * shared(theirs[side], mobility.centre[i]);
                *out = h + RATE * ((inflow(0) + inflow(2)) + (inflow(1) + inflow(3)));
            }
        });
    });
    std::mem::swap(heights, scratch);
}

/// Lets a steep cell shed onto one at rest.
#[inline(always)]
pub(super) fn mean(a: f32, b: f32) -> f32 {
    0.5 * (a + b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tower_falls_into_a_round_cone_of_the_same_volume() {
        let tower = |column: usize, row: usize| column.abs_diff(40) < 3 && row.abs_diff(40) < 3;
        let mut heights =
            Grid::from_fn(81, 81, |column, row| if tower(column, row) { 200.0 } else { 0.0 });
        let [critical, mut mobility, mut scratch] =
            [0.7, 0.0, 0.0].map(|value| Grid::filled(81, 81, value));
        for _ in 0..4000 {
            mobilise(&heights, &critical, &mut mobility);
            slide(&mut heights, &mobility, &mut scratch, mean);
        }
        assert!((heights.cells().iter().sum::<f32>() - 5000.0).abs() < 0.5);
        assert!((heights.gradient(50, 40).length() - 0.7).abs() < 0.05);
        assert!(
            (heights[(50, 40)] - heights[(46, 48)]).abs() < 0.2,
            "both are 10 cells from the top"
        );
    }
}
