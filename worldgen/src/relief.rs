//! The land before erosion: domain-warped fBm, scaled down towards the centre.

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Grid, Lattice, Seed,
    math::{at_least, mix, smoothstep},
    noise::{Fbm, Warp},
    simd::vectorised,
};

/// The land before erosion. Uplift follows it, so it also says where mountains will stand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReliefSettings {
    /// The highest point minus the lowest.
    #[schemars(range(min = 0.0, max = 6000.0), extend("unit" = "metres"))]
    pub amplitude_m: f32,
    /// The size of the largest forms.
    #[schemars(range(min = 100.0, max = 50_000.0), extend("unit" = "metres"))]
    pub wavelength_m: f32,
    /// Layers of noise, each about half the size of the last.
    #[schemars(range(min = 1, max = 14))]
    pub octaves: u32,
    /// Each octave's strength over that of the last.
    #[schemars(range(min = 0.0, max = 0.9))]
    pub gain: f32,
    /// How far the noise is pushed about, which bends ridges.
    #[schemars(range(min = 0.0, max = 10_000.0), extend("unit" = "metres"))]
    pub warp_m: f32,
    /// Level steps from the lowest point to the highest; 0 for none.
    #[schemars(range(min = 0, max = 64))]
    pub terraces: u32,
    /// Scales the noise outwards, for a calm basin in a ring of mountains.
    pub rim: Rim,
}

/// Scales the noise outwards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rim {
    /// The share of the noise's strength that is left in the basin; 1 for no rim.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub basin_share: f32,
    /// Where the basin ends.
    #[schemars(range(min = 0.0, max = 50_000.0), extend("unit" = "metres"))]
    pub radius_m: f32,
    /// The distance from there to the noise's full strength.
    #[schemars(range(min = 10.0, max = 50_000.0), extend("unit" = "metres"))]
    pub width_m: f32,
}

impl Default for ReliefSettings {
    fn default() -> Self {
        Self {
            amplitude_m: 900.0,
            wavelength_m: 3600.0,
            octaves: 9,
            gain: 0.5,
            warp_m: 1100.0,
            terraces: 0,
            rim: Rim::default(),
        }
    }
}

impl Default for Rim {
    fn default() -> Self {
        Self { basin_share: 0.33, radius_m: 850.0, width_m: 1900.0 }
    }
}

/// The relief as a function of world position.
pub(crate) struct Relief {
    settings: ReliefSettings,
    noise: Fbm,
    warp: Warp,
    /// The lowest and highest raw noise on the reference lattice.
    noise_range: (f32, f32),
    /// What takes the highest shaped noise there to the amplitude.
    scale_m: f32,
}

impl Relief {
    /// A relief that runs from exactly 0 to the amplitude on the points of `reference`.
    pub fn new(settings: &ReliefSettings, seed: Seed, reference: &Lattice) -> Self {
        let &ReliefSettings { wavelength_m, octaves, gain, warp_m, .. } = settings;
        let mut relief = Self {
            settings: settings.clone(),
            noise: Fbm::new(seed.stream("relief"), wavelength_m, 1.0, octaves, gain),
            warp: Warp::new(seed.stream("relief warp"), wavelength_m, warp_m, 2),
            noise_range: (0.0, 1.0),
            scale_m: 1.0,
        };
        relief.noise_range = reference.par_bands(|band| relief.raw(band)).range();
        let highest = relief.on(reference).range().1;
        relief.scale_m = if highest > 0.0 { settings.amplitude_m / highest } else { 0.0 };
        relief
    }

    /// Heights on any lattice, with the octaves that it can hold.
    pub fn on(&self, lattice: &Lattice) -> Grid<f32> {
        lattice.par_bands(|band| {
            let mut heights = self.raw(band);
            heights
                .rows_mut()
                .enumerate()
                .for_each(|(row, heights)| self.shape(band, row, heights));
            heights
        })
    }

    /// The highest point minus the lowest, on the reference lattice.
    pub fn amplitude_m(&self) -> f32 {
        self.settings.amplitude_m
    }

    fn raw(&self, lattice: &Lattice) -> Grid<f32> {
        let [mut xs, mut zs] = self.warp.on(lattice);
        for (row, (xs, zs)) in xs.rows_mut().zip(zs.rows_mut()).enumerate() {
            xs.iter_mut().enumerate().for_each(|(column, x)| *x += lattice.x(column));
            zs.iter_mut().for_each(|z| *z += lattice.z(row));
        }
        let mut noise = lattice.grid(0.0);
        self.noise.add_at_points(xs.cells(), zs.cells(), lattice.spacing_m, noise.cells_mut());
        noise
    }

    fn shape(&self, lattice: &Lattice, row: usize, heights: &mut [f32]) {
        let (low, high) = self.noise_range;
        let per_noise = if high > low { 1.0 / (high - low) } else { 0.0 };
        let Rim { basin_share, radius_m, width_m } = self.settings.rim;
        let terraces = self.settings.terraces as f32;
        vectorised!(for (column, height) in heights.iter_mut().enumerate() {
            let mut share = at_least((*height - low) * per_noise, 0.0);
            if terraces > 0.0 {
                let step = (share * terraces).floor();
                share = (step + smoothstep(0.7, 1.0, share * terraces - step)) / terraces;
            }
            let Vec2 { x, y: z } = lattice.point(column, row);
            let outwards = smoothstep(radius_m, radius_m + width_m, (x * x + z * z).sqrt());
            *height = share * mix(basin_share, 1.0, outwards) * self.scale_m;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lattice() -> Lattice {
        Lattice::centred(256, 32.0)
    }

    fn heights(settings: &ReliefSettings) -> Grid<f32> {
        Relief::new(settings, Seed(5), &lattice()).on(&lattice())
    }

    fn rimless() -> ReliefSettings {
        ReliefSettings {
            amplitude_m: 800.0,
            rim: Rim { basin_share: 1.0, ..Rim::default() },
            ..Default::default()
        }
    }

    #[test]
    fn highest_minus_lowest_is_the_amplitude_for_any_octaves() {
        for (octaves, terraces) in [(1, 0), (3, 0), (6, 5), (14, 0)] {
            let settings =
                ReliefSettings { amplitude_m: 750.0, octaves, terraces, ..Default::default() };
            let (low, high) = heights(&settings).range();
            assert!(
                low == 0.0 && (high - 750.0).abs() < 1e-3,
                "{octaves} octaves: {low} to {high}"
            );
        }
    }

    #[test]
    fn each_octave_adds_curvature() {
        let curvature = |octaves| {
            let heights = heights(&ReliefSettings { octaves, ..rimless() });
            heights
                .cells()
                .windows(3)
                .map(|h| (h[0] - 2.0 * h[1] + h[2]).abs().min(20.0))
                .sum::<f32>()
        };
        for octaves in 2..6 {
            assert!(curvature(octaves + 1) > 1.3 * curvature(octaves), "octave {}", octaves + 1);
        }
    }

    #[test]
    fn a_finer_grid_adds_detail_to_the_same_land() {
        let relief = Relief::new(&rimless(), Seed(5), &lattice());
        let (coarse, fine) = (relief.on(&lattice()), relief.on(&Lattice::centred(1024, 8.0)));
        let added = Grid::from_fn(256, 256, |column, row| {
            fine[(column * 4, row * 4)] - coarse[(column, row)]
        });
        let (low, high) = added.range();
        assert!((-20.0..-2.0).contains(&low) && (2.0..20.0).contains(&high), "{low} to {high}");
    }

    #[test]
    fn there_are_terraces_only_when_asked_for() {
        let level_share = |terraces| {
            let heights = heights(&ReliefSettings { terraces, ..rimless() });
            heights.cells().windows(2).filter(|h| h[0] == h[1]).count() as f32 / 65_536.0
        };
        assert!(level_share(0) < 0.001);
        assert!(level_share(6) > 0.5);
    }

    #[test]
    fn the_rim_scales_the_noise_and_adds_no_ramp() {
        let rim = Rim { basin_share: 0.1, radius_m: 1000.0, width_m: 2000.0 };
        let (plain, rimmed) = (heights(&rimless()), heights(&ReliefSettings { rim, ..rimless() }));
        let ratio = |column, row| rimmed[(column, row)] / plain[(column, row)];
        let full = ratio(0, 0);
        for (column, row, share) in
            [(128, 128, 0.1), (110, 140, 0.1), (128, 20, 1.0), (250, 200, 1.0)]
        {
            assert!((ratio(column, row) / full - share).abs() < 1e-4);
        }
    }
}
