//! Draws Talweg's landscapes into any wgpu texture.
//!
//! Hand a [`Renderer`] the chunks that come and go, and then a [`Scene`] for each frame.

mod atlas;
mod cascades;
mod frame;
mod frustum;
mod gpu;
mod grain;
mod passes;
mod pipeline;
mod readback;
mod renderer;
mod scene;
mod settings;
mod targets;
mod timing;
mod views;

pub use gpu::{Gpu, GpuError};
pub use readback::Picture;
pub use renderer::{FrameStats, Renderer};
pub use scene::{LocalLight, MeshId, Object, Scene};
pub use settings::{Quality, RenderSettings, TimeOfDay};
pub use timing::FrameTimes;
pub use wgpu;

#[cfg(test)]
mod tests;
