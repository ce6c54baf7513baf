//! Holds the land to a mould while it erodes, so that the hills round it grow to meet it.

use crate::{
    Grid, Lattice,
    math::{mix, smoothstep},
    patches::threshold,
    resample::{Probe, Resampler},
    shaping::Mould,
};

/// The share of the land in and near the window that stood above the mould's water. With so little
/// higher ground near, rivers from the mountains pass the field by.
const HIGHER_SHARE: f32 = 0.15;
const NEAR_M: f32 = 300.0;
/// The water is no higher than this above the lowest valley for far round, so that trees can grow.
const HIGHEST_M: f32 = 300.0;
const FAR_M: f32 = 3000.0;
/// How far each step draws dry land back to the mould. Erosion has the rest.
const LAND_GRIP: f32 = 0.09;

/// A mould on one rung's lattice. The default holds nothing.
#[derive(Default)]
pub(super) struct Press(Vec<Spot>);

struct Spot {
    cell: (usize, usize),
    height_m: f32,
    hold: f32,
    grip: f32,
}

impl Press {
    /// The height of the mould's water, from the land as it stands before any pressing.
    pub fn level_m(mould: &Mould, lattice: &Lattice, heights: &Grid<f32>) -> f32 {
        let within = |margin_m| {
            Resampler::new(lattice, &mould.window.grown(margin_m).lattice(64.0)).read(heights)
        };
        let floor_m = within(FAR_M).range().0;
        threshold(within(NEAR_M).cells_mut(), HIGHER_SHARE).min(floor_m + HIGHEST_M)
    }

    pub fn new(mould: &Mould, level_m: f32, lattice: &Lattice) -> Self {
        let spot = |cell: (usize, usize)| {
            let at = lattice.point(cell.0, cell.1);
            let probe = Probe::new(&mould.lattice, at);
            let hold = mould.hold(at);
            // Lakes and their shores are the base level that the field's streams cut down to.
            let grip = mix(1.0, LAND_GRIP, smoothstep(5.0, 40.0, probe.read(&mould.shore_m)));
            Spot { cell, height_m: level_m + probe.read(&mould.heights_m), hold, grip }
        };
        Self(lattice.cells_in(&mould.lattice.bounds()).map(spot).collect())
    }

    /// Stops the uplift under the mould, which takes its place.
    pub fn still(&self, uplift: &mut Grid<f32>) {
        self.0.iter().for_each(|spot| uplift[spot.cell] *= 1.0 - spot.hold);
    }

    /// Draws the surface towards the mould, and the bedrock with it. A `firm` press goes all the way.
    pub fn apply(&self, heights: &mut Grid<f32>, bedrock: &mut Grid<f32>, firm: bool) {
        for &Spot { cell, height_m, hold, grip } in &self.0 {
            let lift_m = (height_m - heights[cell]) * if firm { hold } else { hold * grip };
            heights[cell] += lift_m;
            bedrock[cell] += lift_m;
        }
    }
}
