//! The user's settings.

mod keys;
mod source;
mod trial;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use talweg_render::{Quality, RenderSettings};
use talweg_world::StreamSettings;
use talweg_worldgen::{Document, config::Refusal};

pub use keys::{Action, Control, Keys, MOST_CONTROLS};
pub use source::{Change, Source};
pub use trial::Trial;

/// Each with its name in the file.
pub const QUALITIES: [(&str, Quality); 5] = [
    ("auto", Quality::Auto),
    ("low", Quality::Low),
    ("medium", Quality::Medium),
    ("high", Quality::High),
    ("ultra", Quality::Ultra),
];

/// The change that picks one of those.
pub fn quality_change(&(name, _): &(&str, Quality)) -> Change {
    ("render.quality".into(), name.into())
}

/// How Talweg runs on this machine. None of it changes a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How the ground streams.
    pub stream: StreamSettings,
    /// How the level is drawn.
    pub render: RenderSettings,
    /// The window, and what is written over the picture.
    pub window: WindowSettings,
    /// How the camera follows the player.
    pub camera: CameraSettings,
    /// How the mouse turns the camera.
    pub mouse: MouseSettings,
    /// How a gamepad's right stick turns the camera.
    pub stick: StickSettings,
    /// The keys and buttons for each action. A key is named after its place on a US keyboard.
    pub keys: Keys,
    /// The most frames that are drawn in a second. With 0, as many as the display shows.
    #[schemars(range(min = 0, max = 1000))]
    pub frame_cap: u32,
    /// The threads that make levels and chunks. With 0, one for each core.
    #[schemars(range(min = 0, max = 1024))]
    pub workers: u32,
    /// The disk space for levels that were made before, so that they load faster.
    #[schemars(range(min = 0, max = 100_000), extend("unit" = "MiB"))]
    pub cache_limit_mb: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            stream: StreamSettings::default(),
            render: RenderSettings::default(),
            window: WindowSettings::default(),
            camera: CameraSettings::default(),
            mouse: MouseSettings::default(),
            stick: StickSettings::default(),
            keys: Keys::default(),
            frame_cap: 0,
            workers: 0,
            cache_limit_mb: 512,
        }
    }
}

/// The window, and what is written over the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WindowSettings {
    /// Whether it fills the screen.
    pub mode: WindowMode,
    /// Whether frames wait for the display, which keeps them from tearing.
    pub vsync: bool,
    /// The size of menus and of the HUD. They never grow past what the window has room for.
    #[schemars(range(min = 0.5, max = 3.0))]
    pub ui_scale: f32,
    /// Whether a corner of the HUD shows the map.
    pub minimap: bool,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self { mode: WindowMode::Windowed, vsync: true, ui_scale: 1.0, minimap: true }
    }
}

/// Whether the window fills the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WindowMode {
    /// A window among others.
    Windowed,
    /// The whole screen, at the desktop's resolution.
    Fullscreen,
}

/// How the camera follows the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CameraSettings {
    /// How softly it follows steps and jumps. With 0 it is rigid.
    #[schemars(range(min = 0.0, max = 0.5), extend("unit" = "seconds"))]
    pub smoothing_s: f32,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self { smoothing_s: 0.1 }
    }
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

/// How a gamepad's right stick turns the camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StickSettings {
    /// How fast the camera turns with the stick right over.
    #[schemars(range(min = 20.0, max = 720.0), extend("unit" = "degrees a second"))]
    pub sensitivity: f32,
    /// Whether pushing the stick away looks down.
    pub invert: bool,
}

impl Default for StickSettings {
    fn default() -> Self {
        Self { sensitivity: 160.0, invert: false }
    }
}

impl Document for Settings {
    fn check_together(&self) -> Result<(), Refusal> {
        self.stream.check_together().map_err(|refusal| refusal.inside("stream"))?;
        self.keys.check()
    }
}
