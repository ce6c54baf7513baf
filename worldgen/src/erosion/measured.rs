//! Surveys land that was measured rather than eroded, and erodes it further if that is asked for.

use glam::Vec2;

use super::{Solver, Step, ladder::step_years, rock::Strata, survey};
use crate::{
    Cancelled, Grid, Lattice, Layer, Preset, Progress, Seed,
    flow::{Flow, Receiver},
    math::smoothstep,
};

/// A creek cuts through a bar up to this high. Behind a higher one it sinks into the ground.
const DEEPEST_CUT_M: f32 = 8.0;
/// The depth of loose material that level ground is taken to have.
const FLOOR_SEDIMENT_M: f32 = 3.0;

/// `coarser` is the layer round this one, whose rivers flow into it.
pub(crate) fn measured(
    (lattice, heights): (Lattice, Grid<f32>),
    coarser: Option<&Layer>,
    preset: &Preset,
    steps: u32,
    seed: Seed,
    progress: &Progress,
) -> Result<Layer, Cancelled> {
    let (settings, cell_m) = (&preset.erosion, lattice.spacing_m);
    let mut solver = Solver::new(heights, cell_m);
    let step = Step::wearing(settings, step_years(settings, &lattice), seed.stream("erosion"));
    for _ in 0..steps {
        progress.check()?;
        solver.step(&step);
    }
    progress.check()?;
    let Solver { heights, flow, .. } = &mut solver;
    flow.route(heights, step.wander);
    let sediment_m = Grid::par_from_fn(lattice.columns, lattice.rows, |column, row| {
        FLOOR_SEDIMENT_M * smoothstep(0.1, 0.02, heights.gradient(column, row).length() / cell_m)
    });
    let strata = Strata::new(&settings.rock, seed, &lattice);
    let mut hardness = lattice.grid(0.0);
    strata.expose(heights, &mut hardness);
    let layer = survey::layer(lattice, heights.clone(), flow, sediment_m, &hardness, &strata);
    let source_cells = (preset.water.source_ha * 1e4 / (cell_m * cell_m)) as u32;
    let mut sources = lattice.grid(1);
    if let Some(coarser) = coarser {
        add_inflow(&mut sources, &layer, coarser);
    }
    let drained = drained_cells(heights, &sources, flow, source_cells);
    Ok(Layer { drainage_m2: drained.map(|&cells| cells as f32 * cell_m * cell_m), ..layer })
}

/// Adds what each of the coarser layer's streams carries, to the lowest cell near where it comes in.
fn add_inflow(sources: &mut Grid<u32>, fine: &Layer, coarser: &Layer) {
    let (wide_m, cell_m) = (coarser.lattice.spacing_m, fine.lattice.spacing_m);
    let inside = fine.lattice.bounds().grown(-3.0 * wide_m);
    for cell in coarser.lattice.cells_in(&inside.grown(wide_m)) {
        let (east, south) = Receiver(coarser.receivers[cell]).step();
        let from = coarser.lattice.point(cell.0, cell.1);
        let to = from + Vec2::new(east.into(), south.into()) * wide_m;
        if inside.contains(to) && !inside.contains(from) {
            let near = fine.lattice.disc(to, wide_m);
            let lowest = near.min_by(|&a, &b| fine.heights[a].total_cmp(&fine.heights[b]));
            let cells = (coarser.drainage_m2[cell] / (cell_m * cell_m)) as u32;
            if let Some(at) = lowest {
                sources[at] = sources[at].saturating_add(cells);
            }
        }
    }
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
fn drained_cells(
    heights: &Grid<f32>,
    sources: &Grid<u32>,
    flow: &Flow,
    source_cells: u32,
) -> Grid<u32> {
    let mut streams =
        heights.map(|&height_m| Stream { cells: 1, height_m, lowest_m: height_m, is_sunk: false });
    let given = streams.cells_mut().iter_mut().zip(sources.cells());
    given.for_each(|(stream, &cells)| stream.cells = cells);
    flow.downstream(&mut streams, |own, donor| match donor {
        Stream { is_sunk: true, .. } => own,
        Stream { cells, .. } if cells < source_cells => {
            Stream { cells: own.cells.saturating_add(cells), ..own }
        }
        Stream { cells, lowest_m, .. } => Stream {
            cells: own.cells.saturating_add(cells),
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
