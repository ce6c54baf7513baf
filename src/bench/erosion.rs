//! The job on which landscape solvers are compared: rivers cut into a rising plain of noise.

use serde_json::{Value, json};
use talweg_worldgen::{
    Grid, Seed,
    erosion::{Rate, Solver, Step},
};

const SIDE: usize = 1024;
const STEPS: u32 = 50;

pub fn measure(seed: Seed) -> Value {
    let start = Grid::from_fn(SIDE, SIDE, |column, row| {
        let is_inner = [column, row].iter().all(|index| (1..SIDE - 1).contains(index));
        if is_inner { seed.nth((row * SIDE + column) as i64).unit() } else { 0.0 }
    });
    let step = Step {
        years: 20_000.0,
        uplift: Rate::Uniform(0.001),
        erodibility: Rate::Uniform(2e-5),
        area_exponent: 0.5,
        diffusion: 0.01,
        wander: None,
    };
    let (heights, seconds) = super::timed(|| {
        let mut solver = Solver::new(start, 100.0);
        (0..STEPS).for_each(|_| solver.step(&step));
        solver.into_heights()
    });
    json!({
        "seconds": seconds,
        "ms_per_step": 1e3 * seconds / f64::from(STEPS),
        "mean_height_m": heights.cells().iter().map(|&height| f64::from(height)).sum::<f64>() / (SIDE * SIDE) as f64,
    })
}
