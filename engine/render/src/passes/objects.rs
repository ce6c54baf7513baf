//! Meshes that the caller places. Neighbours in a scene's list that share a mesh are drawn together.

use std::ops::Range;

use glam::{Affine3A, Mat4, Vec3};
use talweg_worldgen::{Mesh, Vertex, texture::Pattern};
use wgpu::BufferUsages;

use super::Pass;
use crate::{
    Gpu, MeshId, Object,
    frame::Frame,
    frustum::Frustum,
    pipeline::{Group, Phase, Program},
};

/// Three rows of the placement, then three of the previous one.
type Instance = [[[f32; 4]; 3]; 2];

const BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32x3],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4,
        ],
    }),
];

pub(crate) struct Objects {
    meshes: Vec<Uploaded>,
    /// For closed meshes and for those with leaves, by phase.
    pipelines: [[wgpu::RenderPipeline; 2]; 2],
    instances: wgpu::Buffer,
    /// For each view, its runs of instances with one mesh.
    visible: Vec<Vec<(MeshId, Range<u32>)>>,
}

struct Uploaded {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
    /// The distance from its origin to its furthest vertex.
    radius_m: f32,
    has_leaves: bool,
}

impl Objects {
    pub fn new(gpu: &Gpu, frame: &Group) -> Self {
        let program = Program::new(gpu, talweg_shaders::OBJECTS, &BUFFERS);
        Self {
            meshes: Vec::new(),
            pipelines: [program.phases(&[frame]), program.cut_out(&[frame], "", "leafy_")],
            instances: gpu.buffer("objects", 1 << 13, BufferUsages::VERTEX),
            visible: Vec::new(),
        }
    }

    pub fn add(&mut self, gpu: &Gpu, mesh: &Mesh) -> MeshId {
        self.meshes.push(Uploaded {
            vertices: gpu.buffer_with("mesh vertices", &mesh.vertices, BufferUsages::VERTEX),
            indices: gpu.buffer_with("mesh indices", &mesh.indices, BufferUsages::INDEX),
            index_count: mesh.indices.len() as u32,
            has_leaves: mesh
                .vertices
                .iter()
                .filter_map(|vertex| vertex.paint.pattern())
                .any(Pattern::is_foliage),
            radius_m: mesh
                .vertices
                .iter()
                .map(|vertex| vertex.position.length())
                .fold(0.0, f32::max),
        });
        MeshId(self.meshes.len() - 1)
    }

    pub fn prepare(&mut self, gpu: &Gpu, frame: &Frame, objects: &[Object]) {
        let rows = |placement: Affine3A| {
            let relative = Mat4::from(Affine3A::from_translation(-frame.eye) * placement);
            [0, 1, 2].map(|row| relative.row(row).to_array())
        };
        let mut instances: Vec<Instance> = Vec::new();
        let runs_in = |frustum: Frustum| {
            let is_shown = |object: &&Object| {
                let centre = Vec3::from(object.placement.translation) - frame.eye;
                let radius_m =
                    self.meshes[object.mesh.0].radius_m * object.placement.x_axis.length();
                frustum.shows(centre - radius_m, centre + radius_m)
            };
            let run = |run: &[Object]| {
                let first = instances.len() as u32;
                instances.extend(
                    run.iter()
                        .filter(is_shown)
                        .map(|object| [object.placement, object.previous_placement].map(rows)),
                );
                Some((run[0].mesh, first..instances.len() as u32))
                    .filter(|(_, shown)| !shown.is_empty())
            };
            objects.chunk_by(|a, b| a.mesh == b.mesh).filter_map(run).collect()
        };
        self.visible = frame.projections().map(Frustum::new).map(runs_in).collect();
        gpu.refill(&mut self.instances, "objects", &instances);
    }

    pub fn draw(&self, pass: &mut Pass<'_>, phase: Phase, view: usize) {
        pass.commands.set_vertex_buffer(1, self.instances.slice(..));
        for (mesh, instances) in &self.visible[view] {
            let mesh = &self.meshes[mesh.0];
            pass.commands
                .set_pipeline(&self.pipelines[usize::from(mesh.has_leaves)][phase as usize]);
            pass.commands.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.commands.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(mesh.index_count, instances.clone());
        }
    }

    pub fn bytes(&self) -> u64 {
        self.instances.size()
            + self.meshes.iter().map(|mesh| mesh.vertices.size() + mesh.indices.size()).sum::<u64>()
    }
}
