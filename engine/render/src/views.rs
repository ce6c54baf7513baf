//! The first bind group of every pass: the frame as one view sees it, the daylight and the materials.

use talweg_worldgen::Skeleton;
use wgpu::{BindingResource, BufferUsages};

use crate::{
    Detail, Gpu,
    cascades::CASCADES,
    daylight::Daylight,
    frame::Frame,
    gpu::texture_bytes,
    materials::{self, Palette},
    pipeline::{Binding, Group, linear_sampler},
};

/// The camera's, then each cascade's.
pub(crate) const VIEWS: usize = 1 + CASCADES;
pub(crate) const CAMERA: usize = 0;

pub(crate) struct Views {
    pub layout: Group,
    pub daylight: wgpu::Buffer,
    pub groups: Vec<wgpu::BindGroup>,
    frames: [wgpu::Buffer; VIEWS],
    patterns: Option<wgpu::TextureView>,
}

impl Views {
    /// It has no groups until it is dressed.
    pub fn new(gpu: &Gpu) -> Self {
        use Binding::{Layers, Sampler, Uniform};
        Self {
            layout: Group::new(gpu, "view", &[Uniform, Uniform, Sampler, Sampler, Layers, Uniform]),
            daylight: gpu.buffer("daylight", size_of::<Daylight>(), BufferUsages::UNIFORM),
            groups: Vec::new(),
            frames: std::array::from_fn(|_| {
                gpu.buffer("frame", size_of::<Frame>(), BufferUsages::UNIFORM)
            }),
            patterns: None,
        }
    }

    pub fn dress(&mut self, gpu: &Gpu, level: &Skeleton, detail: &Detail) {
        self.patterns.take_if(|patterns| patterns.texture().width() != detail.texture_texels);
        let patterns = self
            .patterns
            .get_or_insert_with(|| materials::patterns(gpu, &level.look, detail.texture_texels));
        let palette = gpu.buffer_with("palette", &[Palette::new(level)], BufferUsages::UNIFORM);
        let clamped = linear_sampler(gpu, "clamped", |_| {});
        let repeating = linear_sampler(gpu, "repeating", |sampler| {
            [sampler.address_mode_u, sampler.address_mode_v, sampler.address_mode_w] =
                [wgpu::AddressMode::Repeat; 3];
            sampler.mipmap_filter = wgpu::MipmapFilterMode::Linear;
            sampler.anisotropy_clamp = detail.anisotropy as u16;
        });
        let group = |frame: &wgpu::Buffer| {
            let [frame, daylight, palette] =
                [frame, &self.daylight, &palette].map(wgpu::Buffer::as_entire_binding);
            let [clamped, repeating] = [&clamped, &repeating].map(BindingResource::Sampler);
            self.layout.bind(
                gpu,
                &[
                    frame,
                    daylight,
                    clamped,
                    repeating,
                    BindingResource::TextureView(patterns),
                    palette,
                ],
            )
        };
        self.groups = self.frames.iter().map(group).collect();
    }

    pub fn camera(&self) -> &wgpu::BindGroup {
        &self.groups[CAMERA]
    }

    pub fn write(&self, gpu: &Gpu, frame: &Frame) {
        for (buffer, clip_from_relative) in self.frames.iter().zip(frame.projections()) {
            gpu.queue.write_buffer(
                buffer,
                0,
                bytemuck::bytes_of(&Frame { clip_from_relative, ..*frame }),
            );
        }
    }

    pub fn bytes(&self) -> u64 {
        self.patterns.iter().map(|patterns| texture_bytes(patterns.texture())).sum()
    }
}
