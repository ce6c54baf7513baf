//! The textures that a frame is built in.

use glam::UVec2;
use wgpu::{TextureFormat, TextureView};

use crate::{Gpu, gpu::texture_bytes};

pub(crate) const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const SHADOW: TextureFormat = TextureFormat::Depth16Unorm;
/// As `surface.wgsl` packs them: albedo, normal and motion.
pub(crate) const SURFACE: [TextureFormat; 3] =
    [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgb10a2Unorm, TextureFormat::Rg16Float];

pub(crate) struct Targets {
    pub depth: TextureView,
    pub albedo: TextureView,
    pub normal: TextureView,
    pub motion: TextureView,
    pub scene: TextureView,
    /// The anti-aliased picture of this frame and of the last, at the size that is shown.
    pub resolved: TextureView,
    pub history: TextureView,
}

impl Targets {
    pub fn new(gpu: &Gpu) -> Self {
        let least = |format| target(gpu, "frame", UVec2::ONE, format);
        let [albedo, normal, motion] = SURFACE.map(least);
        Self {
            depth: least(DEPTH),
            albedo,
            normal,
            motion,
            scene: least(HDR),
            resolved: least(HDR),
            history: least(HDR),
        }
    }

    /// Begins a frame. Returns whether the last picture is still there.
    pub fn next(&mut self, gpu: &Gpu, shaded: UVec2, shown: UVec2) -> bool {
        std::mem::swap(&mut self.resolved, &mut self.history);
        let for_shading = [
            ("depth", &mut self.depth),
            ("albedo", &mut self.albedo),
            ("normal", &mut self.normal),
            ("motion", &mut self.motion),
            ("scene", &mut self.scene),
        ];
        for (label, view) in for_shading {
            resize(gpu, label, view, shaded);
        }
        !(resize(gpu, "resolved", &mut self.resolved, shown)
            | resize(gpu, "resolved", &mut self.history, shown))
    }

    /// In the order of [`SURFACE`].
    pub fn surfaces(&self) -> [&TextureView; 3] {
        [&self.albedo, &self.normal, &self.motion]
    }

    pub fn bytes(&self) -> u64 {
        let all = [&self.depth, &self.scene, &self.resolved, &self.history]
            .into_iter()
            .chain(self.surfaces());
        all.map(|view| texture_bytes(view.texture())).sum()
    }
}

/// A texture to draw into and then read.
pub(crate) fn target(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat) -> TextureView {
    let texture =
        gpu.texture(label, [size.x, size.y, 1], format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    texture.create_view(&Default::default())
}

pub(crate) fn size_of(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// Returns whether the target had another size, and so was replaced.
pub(crate) fn resize(gpu: &Gpu, label: &str, view: &mut TextureView, size: UVec2) -> bool {
    let differs = size_of(view) != size;
    if differs {
        *view = target(gpu, label, size, view.texture().format());
    }
    differs
}
