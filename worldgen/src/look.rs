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

/// The colours of the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Palette {
    /// Grass where it is moist.
    pub meadow: Albedo,
    /// Grass where it is dry.
    pub heath: Albedo,
    /// Bare earth.
    pub soil: Albedo,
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
