//! Rivers drop the load that their slope cannot carry, which builds valley floors and fans.
//!
//! In a land near balance a river's load is the uplift of its catchment. It takes a slope in
//! proportion to that load per unit of water to carry it, and where the bed is flatter, sediment
//! builds it up to that slope (the graded profile of a transport-limited river). A mountain stream
//! that reaches a calm basin thus raises a fan, and every hollow fills.

use rayon::prelude::*;

use super::ErosionSettings;
use crate::{
    Grid,
    flow::{Flow, Receiver},
    math::{at_least, at_most, pow},
    simd::vectorised,
};

/// No fan is steeper than this.
const STEEPEST_FAN: f32 = 0.14;

/// A river that drains much more than this carries its load away at any slope.
const RIVER_M2: f32 = 3e6;

/// Sets `surface` to the top of the sediment that the rivers of `flow` would lay on `heights`.
///
/// `fill_m` is added in a valley that drains 1 km², and spreads sideways to the valley's walls.
pub(super) fn graded_surface(
    heights: &Grid<f32>,
    flow: &Flow,
    uplift: &Grid<f32>,
    settings: &ErosionSettings,
    cell_m: f32,
    fill_m: f32,
    [rise, surface]: [&mut Grid<f32>; 2],
) {
    rise.cells_mut().copy_from_slice(uplift.cells());
    flow.downstream(rise, |own, donor| own + donor);
    let per_uplift = settings.deposition.fan_grade / at_least(settings.erodibility, 1e-9);
    let rows = rise.par_rows_mut().zip(surface.par_rows_mut());
    rows.for_each(|((row, rise), (_, surface))| {
        vectorised!({
            let count = rise.len();
            let (drained, receivers) =
                (&flow.drained_cells().row(row)[..count], &flow.receivers().row(row)[..count]);
            let heights = &heights.row(row)[..count];
            let surface = &mut surface[..count];
            for i in 0..count {
                let cells = drained[i] as i32 as f32;
                let area_m2 = cells * cell_m * cell_m;
                let slope = per_uplift * rise[i] / cells * pow(area_m2, -settings.area_exponent);
                let slope = slope / (1.0 + area_m2 * area_m2 / (RIVER_M2 * RIVER_M2));
                rise[i] = at_most(slope, STEEPEST_FAN) * cell_m * Receiver(receivers[i]).distance();
                let size = at_most(at_least((area_m2 * 1e-6).sqrt().sqrt() - 0.4, 0.0), 1.2);
                surface[i] = heights[i] + fill_m * size / 0.6;
            }
        });
    });
    let rise = rise.cells();
    flow.upstream(surface, |cell, own, below| at_least(own, below + rise[cell]));
}
