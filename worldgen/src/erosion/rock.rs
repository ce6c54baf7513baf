//! How hard the rock is: layers that dip and fold across the land.

use super::RockSettings;
use crate::{
    Grid, Lattice, Seed,
    grid::combine,
    math::{mix, saturate, smoothstep, split},
    noise::Fbm,
    seed::{hash, unit},
};

pub(super) struct Strata {
    key: u32,
    per_metre: f32,
    escarpment_m: f32,
    /// Escarpments form where the strength is over about this.
    least_strength: f32,
    /// How many layers the folding has lifted each cell by.
    fold: Grid<f32>,
    /// Hard layers come and go along their length, so that none rings a mountain.
    strength: Grid<f32>,
}

impl Strata {
    pub fn new(settings: &RockSettings, seed: Seed, lattice: &Lattice) -> Self {
        let fold = Fbm::new(seed.stream("folds"), 50.0 * settings.layer_m, 7.0, 5, 0.4);
        let strength = Fbm::new(seed.stream("rock"), 12.0 * settings.layer_m, 1.6, 5, 0.6);
        Self {
            key: seed.stream("strata").bits(),
            escarpment_m: settings.escarpment_m.min(settings.layer_m / 2.0),
            least_strength: mix(1.2, -1.2, settings.escarpment_share),
            per_metre: 1.0 / settings.layer_m,
            fold: lattice.par_bands(|band| fold.on(band)),
            strength: lattice.par_bands(|band| strength.on(band)),
        }
    }

    /// Where each cell lies in the pile of layers, counted in layers.
    pub fn position(&self, heights: &Grid<f32>) -> Grid<f32> {
        let mut position = self.fold.clone();
        combine(&mut position, [heights], |fold, [height]| height * self.per_metre + fold);
        position
    }

    /// Scales each cell from a share to the height of the escarpments there.
    pub fn scale_escarpments(&self, shares: &mut Grid<f32>) {
        combine(shares, [&self.strength], |share, [strength]| {
            share * self.escarpment_m * smoothstep(-0.25, 0.25, strength - self.least_strength)
        });
    }

    /// Sets each cell to the hardness, from 0 to 1, of the rock at its height.
    pub fn expose(&self, bedrock: &Grid<f32>, hardness: &mut Grid<f32>) {
        combine(
            hardness,
            [bedrock, &self.fold, &self.strength],
            #[inline(always)]
            |_, [height, fold, strength]| {
                let (layer, within) = split(height * self.per_metre + fold);
                let lower = hash(layer ^ self.key);
                let upper = hash(layer.wrapping_add(1) ^ self.key);
                let layered = smoothstep(0.4, 0.65, mix(unit(lower), unit(upper), within));
                saturate(0.55 + strength) * mix(0.25, 1.0, layered)
            },
        );
    }
}

/// How fully this much sediment hides the rock, from 0 to 1.
#[inline(always)]
pub(super) fn covered(sediment_m: f32) -> f32 {
    saturate(sediment_m / 3.0)
}
