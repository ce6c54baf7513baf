//! One step of landscape evolution: dh/dt = U - K A^m S + D ∇²h.

use rayon::prelude::*;

use super::{ErosionSettings, creep::creep};
use crate::{
    Grid, Seed,
    flow::{Flow, Receiver, Wander},
    math::{at_least, pow},
    simd::vectorised,
};

/// The forces of one step. Rates are per year.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// How long the step lasts.
    pub years: f32,
    /// U, in metres.
    pub uplift: Rate<'a>,
    /// K, in m^(1 - 2m).
    pub erodibility: Rate<'a>,
    /// m, the exponent of the drainage area A.
    pub area_exponent: f32,
    /// D, in square metres.
    pub diffusion: f32,
    /// Lets water stray from the steepest way down.
    pub wander: Option<Wander>,
}

impl Step<'_> {
    /// Rivers and creep on land that does not rise, and whose rock is all alike.
    pub(crate) fn wearing(settings: &ErosionSettings, years: f32, seed: Seed) -> Self {
        Self {
            years,
            uplift: Rate::Uniform(0.0),
            erodibility: Rate::Uniform(settings.erodibility),
            area_exponent: settings.area_exponent,
            diffusion: settings.creep_m2_per_year,
            wander: Some(Wander(seed)),
        }
    }
}

/// A rate that may differ from cell to cell.
#[derive(Clone, Copy, Debug)]
pub enum Rate<'a> {
    /// The same everywhere.
    Uniform(f32),
    /// One for each cell.
    Varying(&'a Grid<f32>),
}

/// Evolves a heightfield whose outermost ring is fixed.
pub struct Solver {
    pub(super) heights: Grid<f32>,
    cell_size_m: f32,
    /// The network that the last step cut along.
    pub(super) flow: Flow,
    /// Holds nothing between steps.
    pub(super) scratch: Grid<f32>,
}

impl Solver {
    /// Starts from finite `heights`, with 3 to [`MAX_SIDE`](crate::flow::MAX_SIDE) cells a side.
    pub fn new(heights: Grid<f32>, cell_size_m: f32) -> Self {
        let (width, height) = (heights.width(), heights.height());
        let (flow, scratch) = (Flow::new(width, height), Grid::filled(width, height, 0.0));
        Self { heights, cell_size_m, flow, scratch }
    }

    /// Lifts the land, routes its water, cuts its rivers and lets its slopes creep.
    pub fn step(&mut self, step: &Step<'_>) {
        self.lift(step);
        self.flow.route(&self.heights, step.wander);
        self.incise(step);
        let amount = step.diffusion * step.years / (self.cell_size_m * self.cell_size_m);
        creep(&mut self.heights, &mut self.scratch, amount);
    }

    /// The land as it is now, in metres.
    pub fn heights(&self) -> &Grid<f32> {
        &self.heights
    }

    /// Gives up the land, and the network that was last routed on it.
    pub(super) fn into_drained(self) -> (Grid<f32>, Flow) {
        (self.heights, self.flow)
    }

    /// Gives up the land.
    pub fn into_heights(self) -> Grid<f32> {
        self.heights
    }

    fn lift(&mut self, step: &Step<'_>) {
        let years = step.years;
        self.heights.par_inner_rows_mut().for_each(|(row, heights)| {
            vectorised!(match step.uplift {
                Rate::Uniform(rate) => heights.iter_mut().for_each(|h| *h += rate * years),
                Rate::Varying(rates) => {
                    heights
                        .iter_mut()
                        .zip(&rates.row(row)[1..])
                        .for_each(|(h, rate)| *h += rate * years);
                }
            });
        });
    }

    /// Lowers each cell towards its receiver by the stream power law, dh/dt = -K A^m S.
    ///
    /// Implicit in time (Braun and Willett 2013), so any step is stable: with F = K dt A^m / L, a
    /// cell loses the share F / (1 + F) of its height above its receiver's new height. A cell that
    /// is no higher than that lies under a lake, and is left as it is.
    fn incise(&mut self, step: &Step<'_>) {
        let (cell_m, m) = (self.cell_size_m, step.area_exponent);
        let scale = step.years * libm::powf(cell_m, 2.0 * m - 1.0);
        let (drained, receivers) = (self.flow.drained_cells(), self.flow.receivers());
        self.scratch.par_rows_mut().for_each(|(row, shares)| {
            let (drained, receivers) = (drained.row(row), receivers.row(row));
            vectorised!({
                match step.erodibility {
                    Rate::Uniform(k) => shares.fill(k),
                    Rate::Varying(k) => shares.copy_from_slice(k.row(row)),
                }
                if m == 0.5 {
                    to_shares(shares, drained, receivers, |cells| scale * cells.sqrt());
                } else {
                    to_shares(
                        shares,
                        drained,
                        receivers,
                        #[inline(always)]
                        |cells| scale * pow(cells, m),
                    );
                }
            });
        });
        let shares = self.scratch.cells();
        self.flow.upstream(&mut self.heights, |cell, own, below| {
            own - shares[cell] * at_least(own - below, 0.0)
        });
    }
}

/// Turns a row of erodibilities into the share of its drop that each cell loses.
#[inline(always)]
fn to_shares(row: &mut [f32], drained: &[u32], receivers: &[u8], power: impl Fn(f32) -> f32) {
    for ((value, &cells), &receiver) in row.iter_mut().zip(drained).zip(receivers) {
        let cutting = *value * power(cells as i32 as f32);
        *value = cutting / (cutting + Receiver(receiver).distance());
    }
}
