//! Draws Talweg's landscapes into any wgpu texture.
//!
//! Hand a [`Renderer`] the chunks that come and go, and then a [`Scene`] for each frame.

mod atlas;
mod atmosphere;
mod cascades;
mod daylight;
mod diorama;
mod frame;
mod frustum;
mod governor;
mod gpu;
mod lighting;
mod materials;
mod passes;
mod pipeline;
mod readback;
mod renderer;
mod scene;
mod settings;
mod shader_files;
mod targets;
mod time;
mod timing;
mod views;

pub use diorama::{Billboard, Diorama, Sheet};
pub use glam;
pub use gpu::{Gpu, GpuError};
pub use lighting::MAX_LIGHTS;
pub use passes::plants::PlantStats;
pub use readback::Picture;
pub use renderer::{FrameStats, Renderer};
pub use scene::{Inspect, LocalLight, MeshId, Object, Scene};
pub use settings::{Detail, DetailChoices, Quality, RenderSettings};
pub use shader_files::ShaderFiles;
pub use time::TimeOfDay;
pub use timing::FrameTimes;
pub use wgpu;

/// Declares a struct that a shader declares too. Tests compare the two by its `LAYOUT`.
macro_rules! shader_struct {
    (struct $name:ident { $($field:ident: $kind:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name {
            $(pub $field: $kind,)*
        }

        #[cfg(test)]
        impl $name {
            pub const LAYOUT: crate::tests::Layout = crate::tests::Layout {
                name: stringify!($name),
                size: size_of::<Self>(),
                fields: &[$((stringify!($field), std::mem::offset_of!(Self, $field))),*],
            };
        }
    };
}
use shader_struct;

#[cfg(test)]
mod tests;
