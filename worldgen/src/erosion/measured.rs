//! Surveys land that was measured rather than eroded, and erodes it further if that is asked for.

use super::{Rate, Solver, Step, ladder::step_years, rock::Strata, survey};
use crate::{
    Cancelled, Grid, Lattice, Layer, Preset, Progress, Seed,
    flow::{Flow, Wander},
    math::smoothstep,
};

/// A creek cuts through a bar up to this high. Behind a higher one it sinks into the ground.
const DEEPEST_CUT_M: f32 = 8.0;
/// The depth of loose material that level ground is taken to have.
const FLOOR_SEDIMENT_M: f32 = 3.0;

pub(crate) fn measured(
    lattice: Lattice,
    heights: Grid<f32>,
    preset: &Preset,
    steps: u32,
    seed: Seed,
    progress: &Progress,
) -> Result<Layer, Cancelled> {
    let (settings, cell_m) = (&preset.erosion, lattice.spacing_m);
    let (mut solver, wander) = (Solver::new(heights, cell_m), Some(Wander(seed.stream("erosion"))));
    for _ in 0..steps {
        progress.check()?;
        solver.step(&Step {
            years: step_years(settings, &lattice),
            uplift: Rate::Uniform(0.0),
            erodibility: Rate::Uniform(settings.erodibility),
            area_exponent: settings.area_exponent,
            diffusion: settings.creep_m2_per_year,
            wander,
        });
    }
    progress.check()?;
    let (heights, flow, _) = solver.parts();
    flow.route(heights, wander);
    let sediment_m = Grid::par_from_fn(lattice.columns, lattice.rows, |column, row| {
        FLOOR_SEDIMENT_M * smoothstep(0.1, 0.02, heights.gradient(column, row).length() / cell_m)
    });
    let (strata, mut hardness) = (Strata::new(&settings.rock, seed, &lattice), lattice.grid(0.0));
    strata.expose(heights, &mut hardness);
    let layer = survey::layer(lattice, heights.clone(), flow, sediment_m, &hardness, &strata);
    let source_cells = (preset.water.source_ha * 1e4 / (cell_m * cell_m)) as u32;
    let drained = drained_cells(heights, flow, source_cells);
    Ok(Layer { drainage_m2: drained.map(|&cells| cells as f32 * cell_m * cell_m), ..layer })
}

/// What passes through a cell.
#[derive(Clone, Copy, Default)]
struct Stream {
    cells: u32,
    height_m: f32,
    /// The lowest ground that a creek has crossed on its way here.
    lowest_m: f32,
    is_sunk: bool,
}

/// The cells that drain through each cell, where a creek ends in any hollow that it cannot cut its
/// way out of. Routing leads all water over the lowest pass, however high that is.
fn drained_cells(heights: &Grid<f32>, flow: &Flow, source_cells: u32) -> Grid<u32> {
    let mut streams =
        heights.map(|&height_m| Stream { cells: 1, height_m, lowest_m: height_m, is_sunk: false });
    flow.downstream(&mut streams, |own, donor| match donor {
        Stream { is_sunk: true, .. } => own,
        Stream { cells, .. } if cells < source_cells => Stream { cells: own.cells + cells, ..own },
        Stream { cells, lowest_m, .. } => Stream {
            cells: own.cells + cells,
            lowest_m: own.lowest_m.min(lowest_m),
            is_sunk: own.is_sunk || own.height_m - lowest_m > DEEPEST_CUT_M,
            ..own
        },
    });
    // It ends at the hollow's bottom, and not part of the way up the far side.
    flow.upstream(&mut streams, |_, own, below| Stream {
        is_sunk: own.is_sunk || below.is_sunk && own.height_m - own.lowest_m > 1.0,
        ..own
    });
    streams.map(|stream| if stream.is_sunk { 1 } else { stream.cells })
}
