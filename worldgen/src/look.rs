//! What a level looks like, apart from its shape.

use rand_chacha::rand_core::Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Seed,
    catalogue::Catalogued,
    config::{ConfigError, Document},
};

/// A linear RGB albedo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Albedo(#[schemars(inner(range(min = 0.0, max = 1.0)))] pub [f32; 3]);

/// The colours of the ground, and the climate over it. Fields left out are `temperate`'s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Palette {
    /// Grass where it is moist.
    pub meadow: Albedo,
    /// Grass where it is dry.
    pub heath: Albedo,
    /// Dead leaves under trees.
    pub forest_floor: Albedo,
    /// Bare earth.
    pub soil: Albedo,
    /// Trodden earth.
    pub trail: Albedo,
    /// The beds of creeks.
    pub gravel: Albedo,
    /// Beaches, and dry land where nothing grows.
    pub sand: Albedo,
    /// Cliffs.
    pub rock: Albedo,
    /// Rubble below cliffs.
    pub scree: Albedo,
    /// Snow.
    pub snow: Albedo,
    /// The height at which grass gives out.
    #[schemars(range(min = 0.0, max = 20_000.0), extend("unit" = "metres"))]
    pub grass_line_m: f32,
    /// The height from which snow lies.
    #[schemars(range(min = 0.0, max = 20_000.0), extend("unit" = "metres"))]
    pub snow_line_m: f32,
    /// From 0, where grass covers all gentle ground, to 1, where it keeps to the water's edge.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub aridity: f32,
    /// How far leaves have turned, from 0 in summer to 1 in autumn.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub autumn: f32,
    /// What hangs in the air.
    pub weather: Weather,
}

/// What hangs in the air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {
    /// About the share of the land that is under cloud.
    #[schemars(range(min = 0.0, max = 0.8))]
    pub clouds: f32,
    /// The mist in the valleys, which is thickest at dawn.
    #[schemars(range(min = 0.0, max = 4.0))]
    pub mist: f32,
    /// The dust and damp that pale the distance.
    #[schemars(range(min = 0.0, max = 4.0))]
    pub haze: f32,
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            meadow: Albedo([0.064, 0.102, 0.032]),
            heath: Albedo([0.135, 0.138, 0.054]),
            forest_floor: Albedo([0.068, 0.058, 0.032]),
            soil: Albedo([0.125, 0.090, 0.058]),
            trail: Albedo([0.180, 0.136, 0.088]),
            gravel: Albedo([0.150, 0.138, 0.115]),
            sand: Albedo([0.250, 0.208, 0.142]),
            rock: Albedo([0.150, 0.142, 0.128]),
            scree: Albedo([0.200, 0.188, 0.168]),
            snow: Albedo([0.800, 0.820, 0.850]),
            grass_line_m: 750.0,
            snow_line_m: 1000.0,
            aridity: 0.0,
            autumn: 0.0,
            weather: Weather::default(),
        }
    }
}

impl Default for Weather {
    fn default() -> Self {
        Self { clouds: 0.28, mist: 1.0, haze: 1.0 }
    }
}

impl Palette {
    /// The colour of each of the ground's patterns, in their order.
    pub fn materials(&self) -> [Albedo; 9] {
        [
            self.meadow,
            self.forest_floor,
            self.soil,
            self.trail,
            self.gravel,
            self.sand,
            self.scree,
            self.snow,
            self.rock,
        ]
    }
}

impl Document for Palette {}

impl Catalogued for Palette {
    const KIND: &str = "palette";
    const BUILT_IN: &[(&str, &str)] = talweg_assets::PALETTES;
}

/// All that a renderer needs to dress a level. None of it affects the land.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The colours.
    pub palette: Palette,
    /// The seed of the textures.
    pub texture_seed: Seed,
}

impl Look {
    /// Draws from the level's startup stream, whose order of draws is fixed.
    pub(crate) fn draw(palette: &str, seed: Seed) -> Result<Self, ConfigError> {
        let mut startup = seed.rng();
        Ok(Self { palette: Palette::find(palette)?, texture_seed: Seed(startup.next_u64() as i64) })
    }
}
