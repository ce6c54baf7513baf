//! Hillslope creep: linear diffusion, dh/dt = D ∇²h, on the five-point stencil with a fixed border.
//!
//! Integrated by first-order Runge-Kutta-Legendre super-steps (Meyer, Balsara and Aslam 2014):
//! `s` explicit stages are stable over s(s + 1)/2 explicit steps, and one stage is plain Euler.

use rayon::prelude::*;

use crate::{Grid, simd::vectorised};

/// The D dt / dx² that one explicit step takes. At the limit of 1/4 a chequerboard never fades.
const EXPLICIT_STEP: f32 = 0.2;

/// Diffuses `heights` by `amount` = D dt / dx². `scratch` has the same shape, and is overwritten.
pub(crate) fn creep(heights: &mut Grid<f32>, scratch: &mut Grid<f32>, amount: f32) {
    if amount <= 0.0 {
        return;
    }
    let stages = (((8.0 * amount / EXPLICIT_STEP + 1.0).sqrt() - 1.0) / 2.0).ceil().max(1.0);
    let per_stage = amount * 2.0 / (stages * stages + stages);
    for cell in heights.border() {
        scratch[cell] = heights[cell];
    }
    for stage in 1..=stages as u32 {
        let momentum = (stage - 1) as f32 / stage as f32;
        let rate = per_stage * (1.0 + momentum);
        // `scratch` holds the stage before the last, and becomes the next.
        scratch.par_inner_rows_mut().for_each(|(row, out)| {
            vectorised!({
                let cells = heights.stencil(row);
                let out = &mut out[..cells.centre.len()];
                for (i, out) in out.iter_mut().enumerate() {
                    let (h, [east, south, west, north]) = (cells.centre[i], cells.sides(i));
                    let curvature = ((east - h) + (west - h)) + ((south - h) + (north - h));
                    let carried = if stage > 1 { momentum * (h - *out) } else { 0.0 };
                    *out = h + (rate * curvature + carried);
                }
            });
        });
        std::mem::swap(heights, scratch);
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn a_sine_hill_decays_at_the_analytic_rate_at_any_step() {
        for (amount, steps) in [(0.05, 400), (1.0, 20), (4.0, 5)] {
            let wave = |i: usize| libm::sinf(PI * i as f32 / 64.0);
            let mut heights = Grid::from_fn(65, 65, |column, row| 100.0 * wave(column) * wave(row));
            let mut scratch = Grid::filled(65, 65, f32::NAN);
            (0..steps).for_each(|_| creep(&mut heights, &mut scratch, amount));
            let expected = 100.0 * libm::expf(-2.0 * (PI / 64.0) * (PI / 64.0) * 20.0);
            assert!((heights[(32, 32)] - expected).abs() < 0.06, "{}", heights[(32, 32)]);
        }
    }

    #[test]
    fn a_huge_step_is_stable() {
        let mut heights = Grid::from_fn(33, 33, |column, row| ((column + row) % 2) as f32);
        creep(&mut heights, &mut Grid::filled(33, 33, 0.0), 5000.0);
        let (low, high) = heights.range();
        assert!(low > -0.1 && high < 1.1, "{low} to {high}");
    }
}
