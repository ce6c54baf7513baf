//! The sequence of grids that erosion climbs, each with cells half the size of the last.
//!
//! The first ones span four times the region's width. Later ones keep their cell count and close
//! in on the centre, and the grids that they leave behind become the land beyond the region.

use super::ErosionSettings;
use crate::{Lattice, RegionSettings};

/// The first grid has no more cells a side than this.
const COARSEST_CELLS: usize = 192;

/// The cell size at which a step lasts `step_years`.
const REFERENCE_CELL_M: f32 = 256.0;

pub(super) struct Rung {
    pub lattice: Lattice,
    pub steps: u32,
    pub step_years: f32,
    /// Whether it becomes a layer of the region, as the finest grid of its extent.
    pub kept: bool,
    /// Whether it is one of the last three, whose cells are fine enough to hold a valley floor.
    pub is_refining: bool,
    pub is_last: bool,
}

impl Rung {
    pub fn step_cost(&self) -> f32 {
        (self.lattice.columns * self.lattice.rows) as f32
    }
}

/// Coarsest first, each with whether it is kept.
fn lattices(shape: &RegionSettings) -> Vec<(Lattice, bool)> {
    let (cells, cell_m) = (shape.cells as usize, shape.cell_size_m);
    let mut grids = vec![
        (cells, 1.0, true),
        (cells / 2, 2.0, false),
        (cells / 2, 4.0, true),
        (cells / 2, 8.0, true),
    ];
    while let Some(&(cells, scale, _)) = grids.last().filter(|grid| grid.0 > COARSEST_CELLS) {
        grids.push((cells / 2, scale * 2.0, false));
    }
    grids
        .iter()
        .rev()
        .map(|&(cells, scale, kept)| (Lattice::centred(cells, cell_m * scale), kept))
        .collect()
}

/// The first grid, which spans all the land there is.
pub(crate) fn coarsest_lattice(shape: &RegionSettings) -> Lattice {
    lattices(shape)[0].0
}

/// The grids that become the region's layers, coarsest first.
pub(crate) fn kept_lattices(shape: &RegionSettings) -> Vec<Lattice> {
    lattices(shape).into_iter().filter_map(|(lattice, kept)| kept.then_some(lattice)).collect()
}

pub(super) fn step_years(settings: &ErosionSettings, lattice: &Lattice) -> f32 {
    settings.step_years * (lattice.spacing_m / REFERENCE_CELL_M).sqrt()
}

pub(super) fn rungs(shape: &RegionSettings, settings: &ErosionSettings) -> Vec<Rung> {
    let lattices = lattices(shape);
    let last = lattices.len() - 1;
    let rung = |(index, (lattice, kept)): (usize, (Lattice, bool))| {
        let steps = match index {
            _ if settings.steps == 0 => 0,
            0 => settings.steps,
            _ => settings.fine_steps * (4 + (last - index) as u32 * 2) / 4,
        };
        let step_years = step_years(settings, &lattice);
        Rung {
            lattice,
            steps,
            step_years,
            kept,
            is_refining: index + 3 > last,
            is_last: index == last,
        }
    };
    lattices.into_iter().enumerate().map(rung).collect()
}
