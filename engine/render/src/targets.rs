//! The textures that a frame is built in, all of the picture's size.

use glam::UVec2;
use wgpu::{TextureFormat, TextureView};

use crate::{Gpu, gpu::texture_bytes};

pub(crate) const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const MOTION: TextureFormat = TextureFormat::Rg16Float;
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub(crate) struct Targets {
    pub size: UVec2,
    pub depth: TextureView,
    pub motion: TextureView,
    pub scene: TextureView,
    /// The anti-aliased picture of this frame and of the last. They swap each frame.
    pub resolved: TextureView,
    pub history: TextureView,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self {
            size,
            depth: target(gpu, "depth", size, DEPTH),
            motion: target(gpu, "motion", size, MOTION),
            scene: target(gpu, "scene", size, HDR),
            resolved: target(gpu, "resolved", size, HDR),
            history: target(gpu, "resolved", size, HDR),
        }
    }

    pub fn bytes(&self) -> u64 {
        let all = [&self.depth, &self.motion, &self.scene, &self.resolved, &self.history];
        all.iter().map(|view| texture_bytes(view.texture())).sum()
    }
}

/// A texture to draw into and then read.
pub(crate) fn target(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat) -> TextureView {
    let texture =
        gpu.texture(label, [size.x, size.y, 1], format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    texture.create_view(&Default::default())
}
