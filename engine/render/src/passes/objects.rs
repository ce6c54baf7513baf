//! Meshes that the caller places. Neighbours in a scene's list that share a mesh are drawn together.

use std::{
    ops::Range,
    sync::{Arc, Weak},
};

use glam::{Affine3A, Mat4, Vec3};
use talweg_worldgen::{
    Mesh, Vertex,
    model::{Bounds, Picture},
    texture::{MipChain, Pattern},
};
use wgpu::BufferUsages;

use super::Pass;
use crate::{
    Gpu, MeshId, Object,
    frame::Frame,
    frustum::Frustum,
    gpu::texture_bytes,
    pipeline::{Binding, Group, Phase, Program},
};

/// What has a smaller radius than this, over its distance, covers under a pixel and is left out.
const SMALLEST: f32 = 4e-4;

/// Three rows of the placement, three of the previous one, and the dye with the scale of a picture.
type Instance = [[f32; 4]; 7];

const BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 3] = [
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
            8 => Float32x4,
        ],
    }),
    // The vertices as they were a frame ago.
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![9 => Float32x3],
    }),
];

pub(crate) struct Objects {
    meshes: Vec<Uploaded>,
    /// For closed meshes, those with leaves and those with pictures, by phase.
    pipelines: [[wgpu::RenderPipeline; 2]; 3],
    picture_layout: Group,
    /// Each picture once, however many meshes share it.
    pictures: Vec<(Weak<MipChain<[u8; 4]>>, wgpu::TextureView)>,
    instances: wgpu::Buffer,
    /// For each view, its runs of instances with one mesh.
    visible: Vec<Vec<(MeshId, Range<u32>)>>,
}

struct Uploaded {
    /// Now, and a frame ago. They are one buffer until the mesh is bent.
    vertices: [wgpu::Buffer; 2],
    indices: wgpu::Buffer,
    index_count: u32,
    /// The middle of its bounds, and the distance from there to their corners.
    sphere: (Vec3, f32),
    has_leaves: bool,
    /// With the scale of its texture coordinates.
    picture: Option<(wgpu::BindGroup, f32)>,
}

fn sphere(mesh: &Mesh) -> (Vec3, f32) {
    let bounds = Bounds::of([mesh]);
    if mesh.vertices.is_empty() {
        Default::default()
    } else {
        (bounds.centre(), bounds.size().length() / 2.0)
    }
}

impl Objects {
    pub fn new(gpu: &Gpu, frame: &Group) -> Self {
        let program = Program::new(gpu, talweg_shaders::OBJECTS, &BUFFERS);
        let picture_layout = Group::new(gpu, "picture", &[Binding::Layers]);
        Self {
            meshes: Vec::new(),
            pipelines: [
                program.phases(&[frame]),
                program.cut_out(&[frame], "", "leafy_"),
                program.cut_out(&[frame, &picture_layout], "", "pictured_"),
            ],
            picture_layout,
            pictures: Vec::new(),
            instances: gpu.buffer("objects", 1 << 13, BufferUsages::VERTEX),
            visible: Vec::new(),
        }
    }

    pub fn add(&mut self, gpu: &Gpu, mesh: &Mesh, picture: Option<&Picture>) -> MeshId {
        let vertices = gpu.buffer_with("mesh vertices", &mesh.vertices, BufferUsages::VERTEX);
        let picture = picture.map(|it| (self.bind(gpu, &it.texels), it.uv_scale));
        let mut patterns = mesh.vertices.iter().filter_map(|vertex| vertex.paint.pattern());
        self.meshes.push(Uploaded {
            vertices: [vertices.clone(), vertices],
            indices: gpu.buffer_with("mesh indices", &mesh.indices, BufferUsages::INDEX),
            index_count: mesh.indices.len() as u32,
            sphere: sphere(mesh),
            has_leaves: patterns.any(Pattern::is_foliage),
            picture,
        });
        MeshId(self.meshes.len() - 1)
    }

    fn bind(&mut self, gpu: &Gpu, texels: &Arc<MipChain<[u8; 4]>>) -> wgpu::BindGroup {
        let known = self.pictures.iter().position(|(it, _)| it.as_ptr() == Arc::as_ptr(texels));
        let number = known.unwrap_or_else(|| {
            let view = gpu.layers(
                "picture",
                wgpu::TextureFormat::Rgba8UnormSrgb,
                std::slice::from_ref(texels),
            );
            self.pictures.push((Arc::downgrade(texels), view));
            self.pictures.len() - 1
        });
        self.picture_layout.bind_textures(gpu, &[&self.pictures[number].1])
    }

    pub fn bend(&mut self, gpu: &Gpu, id: MeshId, mesh: &Mesh) {
        let Uploaded { vertices: [now, before], sphere: own, .. } = &mut self.meshes[id.0];
        if now == before {
            *before = gpu.buffer("mesh vertices", now.size() as usize, BufferUsages::VERTEX);
        }
        std::mem::swap(now, before);
        gpu.refill(now, "mesh vertices", &mesh.vertices);
        *own = sphere(mesh);
    }

    /// Lists the objects that each of the first `views` shows.
    pub fn prepare(&mut self, gpu: &Gpu, frame: &Frame, objects: &[Object], views: usize) {
        let rows = |placement: Affine3A| {
            let relative = Mat4::from(Affine3A::from_translation(-frame.eye) * placement);
            [0, 1, 2].map(|row| relative.row(row).to_array())
        };
        let instance = |object: &Object| {
            let ([a, b, c], [d, e, f]) = (rows(object.placement), rows(object.previous_placement));
            let uv_scale = self.meshes[object.mesh.0].picture.as_ref().map_or(1.0, |it| it.1);
            [a, b, c, d, e, f, object.dye.extend(uv_scale).to_array()]
        };
        let sphere = |object: &Object| {
            let (centre, radius) = self.meshes[object.mesh.0].sphere;
            (
                object.placement.transform_point3(centre) - frame.eye,
                radius * object.placement.x_axis.length(),
            )
        };
        let placed: Vec<_> = objects.iter().map(|object| (object, sphere(object))).collect();
        let mut instances: Vec<Instance> = Vec::new();
        let runs_in = |frustum: Frustum| {
            let run = |run: &[(&Object, (Vec3, f32))]| {
                let first = instances.len() as u32;
                let shown = run.iter().filter(|&&(_, (centre, radius_m))| {
                    radius_m > SMALLEST * centre.length()
                        && frustum.shows(centre - radius_m, centre + radius_m)
                });
                instances.extend(shown.map(|(object, _)| instance(object)));
                Some((run[0].0.mesh, first..instances.len() as u32))
                    .filter(|(_, shown)| !shown.is_empty())
            };
            placed.chunk_by(|a, b| a.0.mesh == b.0.mesh).filter_map(run).collect()
        };
        self.visible = frame.projections().take(views).map(Frustum::new).map(runs_in).collect();
        gpu.refill(&mut self.instances, "objects", &instances);
    }

    pub fn draw(&self, pass: &mut Pass<'_>, phase: Phase, view: usize) {
        pass.commands.set_vertex_buffer(1, self.instances.slice(..));
        for (mesh, instances) in &self.visible[view] {
            let mesh = &self.meshes[mesh.0];
            let kind = if mesh.picture.is_some() { 2 } else { usize::from(mesh.has_leaves) };
            pass.commands.set_pipeline(&self.pipelines[kind][phase as usize]);
            if let Some((group, _)) = &mesh.picture {
                pass.commands.set_bind_group(1, group, &[]);
            }
            pass.commands.set_vertex_buffer(0, mesh.vertices[0].slice(..));
            pass.commands.set_vertex_buffer(2, mesh.vertices[1].slice(..));
            pass.commands.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(mesh.index_count, instances.clone());
        }
    }

    pub fn bytes(&self) -> u64 {
        self.instances.size()
            + self
                .meshes
                .iter()
                .map(|mesh| mesh.vertices[0].size() + mesh.indices.size())
                .sum::<u64>()
            + self.pictures.iter().map(|(_, view)| texture_bytes(view.texture())).sum::<u64>()
    }
}
