//! The user's settings file.

use std::{path::PathBuf, time::SystemTime};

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
    /// The most frames that are drawn in a second. With 0, as many as the display shows.
    #[schemars(range(min = 0, max = 1000))]
    pub frame_cap: u32,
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

/// Where the settings come from: a file, and changes on top of it.
pub struct Source {
    file: Option<PathBuf>,
    /// Whether the user named the file, so that it must exist.
    is_named: bool,
    changes: Vec<(String, String)>,
    read_as_of: Option<SystemTime>,
}

impl Source {
    /// Without a `file`, it is the one in the configuration folder if there is one.
    pub fn new(file: Option<PathBuf>, changes: Vec<(String, String)>) -> Self {
        let usual = directories::ProjectDirs::from("", "", "talweg")
            .map(|folders| folders.config_dir().join("settings.ron"));
        Self { is_named: file.is_some(), file: file.or(usual), changes, read_as_of: None }
    }

    pub fn read(&mut self) -> Result<Settings, ConfigError> {
        self.read_as_of = self.modified();
        let file = self.file.as_deref().filter(|file| self.is_named || file.exists());
        file.map_or_else(|| Ok(Settings::default()), Settings::read)?.with("--set", &self.changes)
    }

    /// Reads the settings again if the file has been saved since the last time.
    pub fn reread(&mut self) -> Option<Result<Settings, ConfigError>> {
        self.modified().is_some_and(|time| Some(time) != self.read_as_of).then(|| self.read())
    }

    fn modified(&self) -> Option<SystemTime> {
        self.file.as_ref()?.metadata().ok()?.modified().ok()
    }
}
