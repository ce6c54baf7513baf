//! Blades of grass near the eye.

use wgpu::BufferUsages;

use crate::{
    Gpu,
    passes::Pass,
    pipeline::{Binding, Group, Program},
    targets,
};

/// As in `tuft.wgsl` and `sow_grass.wgsl`.
const MOST_TUFTS: usize = 65_536;
const TUFT_BYTES: usize = 32;
pub(super) const TUFTS_PER_M: u32 = 5;
const BLADES: u32 = 9;
const BLADE: [u32; 9] = [0, 1, 2, 2, 1, 3, 2, 3, 4];

pub(super) struct Grass {
    pub sown_layout: Group,
    pub sown: wgpu::BindGroup,
    pub draw: wgpu::Buffer,
    tufts: wgpu::BindGroup,
    indices: wgpu::Buffer,
    pipeline: wgpu::RenderPipeline,
}

impl Grass {
    pub fn new(gpu: &Gpu, frame: &Group) -> Self {
        let sown_layout = Group::new(gpu, "sown grass", &[Binding::Writable; 2]);
        let layout = Group::new(gpu, "tufts", &[Binding::Storage]);
        let tufts = gpu.buffer("tufts", MOST_TUFTS * TUFT_BYTES, BufferUsages::STORAGE);
        let draw = gpu.buffer(
            "grass draw",
            20,
            BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC,
        );
        let indices: Vec<_> =
            (0..BLADES).flat_map(|blade| BLADE.map(|corner| 5 * blade + corner)).collect();
        let entries = ["blade_surface_vertex", "blade_surface_fragment"];
        Self {
            sown: sown_layout.bind_buffers(gpu, &[&tufts, &draw]),
            tufts: layout.bind_buffers(gpu, &[&tufts]),
            indices: gpu.buffer_with("blades", &indices, BufferUsages::INDEX),
            pipeline: Program::new(gpu, talweg_shaders::GRASS, &[]).two_sided(
                &[frame, &layout],
                entries,
                &targets::SURFACE,
                targets::DEPTH,
            ),
            sown_layout,
            draw,
        }
    }

    pub fn clear(&self, gpu: &Gpu) {
        gpu.queue.write_buffer(
            &self.draw,
            0,
            bytemuck::cast_slice(&[BLADES * BLADE.len() as u32, 0, 0, 0, 0]),
        );
    }

    pub fn draw(&self, pass: &mut Pass<'_>) {
        pass.commands.set_pipeline(&self.pipeline);
        pass.commands.set_bind_group(1, &self.tufts, &[]);
        pass.commands.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_listed(&self.draw, 0, 1);
    }

    pub fn bytes(&self) -> u64 {
        (MOST_TUFTS * TUFT_BYTES) as u64
    }
}
