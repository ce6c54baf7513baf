//! What a level looks like, apart from its shape.

use rand_chacha::rand_core::Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{LevelSpec, Seed, catalogue::Catalogued, config::Document};

/// An unlocked variant wins one roll in this many.
const ODDS: u32 = 8;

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
            rock: Albedo([0.122, 0.116, 0.100]),
            scree: Albedo([0.178, 0.168, 0.145]),
            snow: Albedo([0.640, 0.665, 0.710]),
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
    /// What a preset says in place of a palette's name to have one rolled.
    pub const ROLLED: &str = "rolled";
    /// The palettes that a playthrough unlocks, in that order.
    pub const VARIANTS: [&str; 3] = ["autumn", "alpine", "desert"];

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
    /// The palette's name, or the path that it was read from.
    pub name: String,
    /// The colours.
    pub palette: Palette,
    /// The seed of the textures.
    pub texture_seed: Seed,
}

impl Look {
    /// Draws from the level's startup stream, in a fixed order: the texture seed, and then one roll
    /// for each unlocked variant until one wins.
    pub fn draw(spec: &LevelSpec) -> Self {
        let mut startup = spec.seed.rng();
        let texture_seed = Seed(startup.next_u64() as i64);
        let variants =
            if spec.preset.palette == Palette::ROLLED { &spec.variants[..] } else { &[] };
        let (name, palette) =
            match variants.iter().find(|_| startup.next_u32().is_multiple_of(ODDS)) {
                Some((name, palette)) => (name.as_str(), palette),
                None => (spec.preset.base_palette(), &spec.palette),
            };
        Self { name: name.into(), palette: palette.clone(), texture_seed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::spec;

    /// How many of 4096 seeds draw temperate and each variant.
    fn draws(preset: &str, unlocks: u32) -> [u32; 4] {
        let (mut spec, mut counts) = (spec(preset, 0).with_unlocks(unlocks), [0; 4]);
        for seed in 0..4096 {
            spec.seed = Seed(seed);
            let name = Look::draw(&spec).name;
            counts[Palette::VARIANTS.iter().position(|&it| it == name).map_or(0, |i| i + 1)] += 1;
        }
        counts
    }

    #[test]
    fn each_unlocked_variant_gets_a_one_in_eight_roll_in_turn() {
        assert_eq!(draws("valley", 0), [4096, 0, 0, 0]);
        let (one, all) = (draws("lakes", 1), draws("valley", u32::MAX));
        assert_eq!(one[1..], [all[1], 0, 0]);
        for (count, expected) in all.into_iter().zip([2744, 512, 448, 392]) {
            assert!(count.abs_diff(expected) < 60, "{all:?}");
        }
    }

    #[test]
    fn a_named_palette_is_never_rolled() {
        assert_eq!(draws("desert", 3), [0, 0, 0, 4096]);
    }

    #[test]
    fn unlocks_leave_the_texture_seed_alone() {
        let look = |unlocks| Look::draw(&spec("valley", 1).with_unlocks(unlocks));
        assert_eq!(look(0).name, "temperate");
        assert_eq!(
            [0, 3].map(|n| look(n).texture_seed),
            [Seed(Seed(1).rng().next_u64() as i64); 2]
        );
    }
}
