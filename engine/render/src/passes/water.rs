//! Creeks and lakes, laid over the lit ground.

use talweg_worldgen::water::WaterVertex;
use wgpu::BufferUsages;

use super::{Output, Recorder};
use crate::{
    Gpu,
    pipeline::{Binding, Group, Program},
    targets::Targets,
};

const VERTICES: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<WaterVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
};

pub(crate) struct Water {
    layout: Group,
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl Water {
    pub fn new(
        gpu: &Gpu,
        [frame, lighting]: [&Group; 2],
        water: &talweg_worldgen::water::Water,
    ) -> Self {
        let layout =
            Group::new(gpu, "water", &[Binding::Texture, Binding::Texture, Binding::Depth]);
        let (vertices, indices) = water.surface();
        Self {
            pipeline: Program::new(gpu, talweg_shaders::WATER, &[Some(VERTICES)])
                .blended(&[frame, lighting, &layout], "water"),
            layout,
            vertices: gpu.buffer_with("water vertices", &vertices, BufferUsages::VERTEX),
            indices: gpu.buffer_with("water indices", &indices, BufferUsages::INDEX),
            index_count: indices.len() as u32,
        }
    }

    pub fn record(
        &self,
        gpu: &Gpu,
        recorder: &mut Recorder<'_>,
        [view, lighting]: [&wgpu::BindGroup; 2],
        targets: &Targets,
    ) {
        let group =
            self.layout.bind_textures(gpu, &[&targets.albedo, &targets.history, &targets.depth]);
        recorder.pass("water", view, Output::Over(&targets.scene, Some(&targets.depth)), |pass| {
            pass.commands.set_pipeline(&self.pipeline);
            pass.commands.set_bind_group(1, lighting, &[]);
            pass.commands.set_bind_group(2, &group, &[]);
            pass.commands.set_vertex_buffer(0, self.vertices.slice(..));
            pass.commands.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(self.index_count, 0..1);
        });
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size()
    }
}
