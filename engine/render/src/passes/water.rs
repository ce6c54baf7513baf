//! Creeks and lakes, blended over the finished ground.

use talweg_worldgen::{Mesh, Vertex};
use wgpu::BufferUsages;

use super::Pass;
use crate::{
    Gpu,
    pipeline::{Binding, Group, Program},
    targets::Targets,
};

const VERTICES: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3],
};

pub(crate) struct Water {
    layout: Group,
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl Water {
    pub fn new(gpu: &Gpu, frame: &Group, surface: &Mesh) -> Self {
        let layout = Group::new(gpu, "water", &[Binding::Depth]);
        Self {
            pipeline: Program::new(gpu, talweg_shaders::WATER, &[Some(VERTICES)])
                .blended(&[frame, &layout]),
            layout,
            vertices: gpu.buffer_with("water vertices", &surface.vertices, BufferUsages::VERTEX),
            indices: gpu.buffer_with("water indices", &surface.indices, BufferUsages::INDEX),
            index_count: surface.indices.len() as u32,
        }
    }

    /// The pass must only test the depth, since this also reads it.
    pub fn draw(&self, gpu: &Gpu, pass: &mut Pass<'_>, targets: &Targets) {
        pass.commands.set_pipeline(&self.pipeline);
        pass.commands.set_bind_group(
            1,
            &self.layout.bind(gpu, &[wgpu::BindingResource::TextureView(&targets.depth)]),
            &[],
        );
        pass.commands.set_vertex_buffer(0, self.vertices.slice(..));
        pass.commands.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(self.index_count, 0..1);
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size()
    }
}
