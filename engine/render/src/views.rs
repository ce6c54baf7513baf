//! The first bind group of every pass: the frame, and what `lighting.wgsl` reads.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};
use wgpu::{BindingResource, BufferUsages, TextureView};

use crate::{
    Gpu, Quality,
    cascades::CASCADES,
    frame::Frame,
    gpu::{array_view, texture_bytes},
    pipeline::{Binding, Group, linear_sampler},
    targets,
};

pub(crate) const MAX_LIGHTS: usize = 16;

/// As in `sky_map.wgsl`.
const SKY_SIZE: UVec2 = UVec2::new(64, 65);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct LocalLight {
    pub relative: Vec3,
    pub reach_m: f32,
    pub intensity: Vec3,
    padding: f32,
}

pub(crate) struct Views {
    pub layout: Group,
    pub sky: TextureView,
    pub shadow_maps: [TextureView; CASCADES],
    lights: wgpu::Buffer,
    /// The camera's, then each cascade's.
    views: [(wgpu::Buffer, wgpu::BindGroup); 1 + CASCADES],
}

impl Views {
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        use Binding::{ComparingSampler, DepthLayers, Sampler, Texture, Uniform};
        let layout = Group::new(
            gpu,
            "view",
            &[Uniform, Sampler, Texture, DepthLayers, ComparingSampler, Uniform],
        );
        let (texels, _) = quality.shadows();
        let depths = |label, side| {
            gpu.texture(
                label,
                [side, side, CASCADES as u32],
                targets::DEPTH,
                wgpu::TextureUsages::RENDER_ATTACHMENT,
            )
        };
        let (sky, shadows) =
            (targets::target(gpu, "sky", SKY_SIZE, targets::HDR), depths("shadows", texels));
        // A pass cannot read what it draws into, so the cascades' views get stand-ins.
        let (no_sky, no_shadows) =
            (targets::target(gpu, "no sky", UVec2::ONE, targets::HDR), depths("no shadows", 1));
        let clamped = linear_sampler(gpu, "clamped", |_| {});
        let comparing = linear_sampler(gpu, "comparing", |sampler| {
            sampler.compare = Some(wgpu::CompareFunction::GreaterEqual)
        });
        let lights =
            gpu.buffer("lights", size_of::<[LocalLight; MAX_LIGHTS]>(), BufferUsages::UNIFORM);
        let views = std::array::from_fn(|view| {
            let frame = gpu.buffer("frame", size_of::<Frame>(), BufferUsages::UNIFORM);
            let (sky, shadows) = if view == 0 { (&sky, &shadows) } else { (&no_sky, &no_shadows) };
            let group = layout.bind(
                gpu,
                &[
                    frame.as_entire_binding(),
                    BindingResource::Sampler(&clamped),
                    BindingResource::TextureView(sky),
                    BindingResource::TextureView(&array_view(shadows)),
                    BindingResource::Sampler(&comparing),
                    lights.as_entire_binding(),
                ],
            );
            (frame, group)
        });
        let shadow_maps = std::array::from_fn(|layer| {
            shadows.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        });
        Self { layout, sky, shadow_maps, lights, views }
    }

    pub fn write(&self, gpu: &Gpu, frame: &Frame, lights: &[crate::LocalLight]) {
        let relative = |&crate::LocalLight { position, reach_m, intensity }| LocalLight {
            relative: position - frame.eye,
            reach_m,
            intensity,
            padding: 0.0,
        };
        let lights: Vec<_> = lights.iter().take(MAX_LIGHTS).map(relative).collect();
        gpu.queue.write_buffer(&self.lights, 0, bytemuck::cast_slice(&lights));
        for ((buffer, _), clip_from_relative) in self.views.iter().zip(frame.projections()) {
            let frame = Frame { clip_from_relative, light_count: lights.len() as u32, ..*frame };
            gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&frame));
        }
    }

    /// The camera's is 0, and cascade `i`'s is `1 + i`.
    pub fn group(&self, view: usize) -> &wgpu::BindGroup {
        &self.views[view].1
    }

    pub fn bytes(&self) -> u64 {
        texture_bytes(self.shadow_maps[0].texture()) + texture_bytes(self.sky.texture())
    }
}
