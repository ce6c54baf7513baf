//! The part of a preset that erosion reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How rivers, rock and time shape the relief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ErosionSettings {
    /// Steps on the coarsest grid, where the large valleys form. 0 turns all erosion off.
    #[schemars(range(min = 0, max = 10_000))]
    pub steps: u32,
    /// Steps on the finest grid, where gullies form. Grids between get a number between.
    #[schemars(range(min = 0, max = 200))]
    pub fine_steps: u32,
    /// The length of a step on cells of 256 m. Finer grids take shorter ones.
    #[schemars(range(min = 1.0, max = 1e6), extend("unit" = "years"))]
    pub step_years: f32,
    /// How fast the relief's highest point rises. Lower land rises more slowly.
    #[schemars(range(min = 0.0, max = 0.01), extend("unit" = "metres a year"))]
    pub uplift_m_per_year: f32,
    /// K in the stream power law, dh/dt = -K A^m S. Mountains end lower as it grows.
    #[schemars(range(min = 0.0, max = 0.01), extend("unit" = "m^(1 - 2m) a year"))]
    pub erodibility: f32,
    /// m in the stream power law. Higher values give flatter rivers below steeper heads.
    #[schemars(range(min = 0.1, max = 0.8))]
    pub area_exponent: f32,
    /// How fast soil creeps downhill, which rounds gentle hills.
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "square metres a year"))]
    pub creep_m2_per_year: f32,
    /// Layers of hard and soft rock.
    pub rock: RockSettings,
    /// Where rivers drop their load.
    pub deposition: Deposition,
}

/// Layers of hard and soft rock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RockSettings {
    /// How much of the rivers' power the hardest rock withstands.
    #[schemars(range(min = 0.0, max = 0.95))]
    pub contrast: f32,
    /// The usual thickness of a layer.
    #[schemars(range(min = 5.0, max = 1000.0), extend("unit" = "metres"))]
    pub layer_m: f32,
    /// The steepest slope that rubble and soft rock keep.
    #[schemars(range(min = 15.0, max = 60.0), extend("unit" = "degrees"))]
    pub talus_deg: f32,
    /// The steepest slope that the hardest rock keeps.
    #[schemars(range(min = 15.0, max = 85.0), extend("unit" = "degrees"))]
    pub cliff_deg: f32,
    /// How often slopes slide in each step. With few, mountains that rise fast stay steeper than their rock.
    #[schemars(range(min = 0, max = 64))]
    pub slides: u32,
    /// Beyond this distance from the centre, along either axis, slopes may be twice as steep.
    /// That leaves jagged scenery round a window that can be walked.
    #[schemars(range(min = 0.0, max = 1e6), extend("unit" = "metres"))]
    pub jagged_beyond_m: f32,
    /// The depth over the width of the chutes between spurs, which break up high slopes that slid smooth.
    #[schemars(range(min = 0.0, max = 0.4))]
    pub spurs: f32,
    /// The height of the cliff where a hard layer crops out on a hillside: at most half a layer.
    #[schemars(range(min = 0.0, max = 50.0), extend("unit" = "metres"))]
    pub escarpment_m: f32,
    /// About the share of the land in which those cliffs form.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub escarpment_share: f32,
}

/// Where rivers drop their load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Deposition {
    /// The slope that a river needs to carry its load, over the slope at which it cut that load.
    /// Higher values build steeper fans.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub fan_grade: f32,
    /// The depth of the fill in a valley that drains 1 km². Deeper fill gives wider floors.
    #[schemars(range(min = 0.0, max = 40.0), extend("unit" = "metres"))]
    pub floor_depth_m: f32,
}

impl Default for ErosionSettings {
    fn default() -> Self {
        Self {
            steps: 120,
            fine_steps: 8,
            step_years: 20_000.0,
            uplift_m_per_year: 0.002,
            erodibility: 3.6e-5,
            area_exponent: 0.4,
            creep_m2_per_year: 0.0012,
            rock: RockSettings::default(),
            deposition: Deposition::default(),
        }
    }
}

impl Default for RockSettings {
    fn default() -> Self {
        Self {
            contrast: 0.6,
            layer_m: 40.0,
            talus_deg: 33.0,
            cliff_deg: 62.0,
            slides: 2,
            jagged_beyond_m: 1e6,
            spurs: 0.0,
            escarpment_m: 9.0,
            escarpment_share: 0.5,
        }
    }
}

impl Default for Deposition {
    fn default() -> Self {
        Self { fan_grade: 0.14, floor_depth_m: 2.0 }
    }
}
