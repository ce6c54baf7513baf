//! The user's settings file.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use talweg_render::RenderSettings;
use talweg_world::StreamSettings;
use talweg_worldgen::{
    Document,
    config::{ConfigError, Refusal},
};

/// How Talweg runs on this machine. None of it changes a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How the ground streams.
    pub stream: StreamSettings,
    /// How the level is drawn.
    pub render: RenderSettings,
    /// How the mouse turns the camera.
    pub mouse: MouseSettings,
}

/// How the mouse turns the camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MouseSettings {
    /// How far the camera turns as the mouse moves.
    #[schemars(range(min = 0.005, max = 2.0), extend("unit" = "degrees a count"))]
    pub sensitivity: f32,
    /// Whether moving the mouse away looks down.
    pub invert: bool,
}

impl Default for MouseSettings {
    fn default() -> Self {
        Self { sensitivity: 0.12, invert: false }
    }
}

impl Document for Settings {
    fn check_together(&self) -> Result<(), Refusal> {
        let inside = |part| {
            move |refusal: Refusal| Refusal {
                field: format!("{part}.{}", refusal.field),
                ..refusal
            }
        };
        self.stream.check_together().map_err(inside("stream"))?;
        self.render.check_together().map_err(inside("render"))
    }
}

impl Settings {
    /// Reads `file`, or else the one in the configuration folder if there is one.
    pub fn load(file: Option<&Path>) -> Result<Self, ConfigError> {
        let usual = directories::ProjectDirs::from("", "", "talweg")
            .map(|folders| folders.config_dir().join("settings.ron"));
        file.or(usual.as_deref().filter(|path| path.exists()))
            .map_or_else(|| Ok(Self::default()), Self::read)
    }
}
