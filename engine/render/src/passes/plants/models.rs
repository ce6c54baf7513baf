//! Every shape of a level's species, in one pair of buffers.

use std::ops::Range;

use talweg_worldgen::{
    species::Form,
    vegetation::{Flora, Layer},
};
use wgpu::BufferUsages;

use crate::{Gpu, shader_struct};

shader_struct! {
    struct Model {
        first_vertex: [u32; 2],
        draw: u32,
        impostor: i32,
        radius: f32,
        tilt: f32,
        sway: f32,
        coarsest_m: f32,
    }
}

pub(super) struct Models {
    pub table: wgpu::Buffer,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The indices of each mesh, in the order of a view's draws.
    pub meshes: Vec<Range<u32>>,
    /// How many of those, from the first, bend in the wind and grow.
    pub living: u32,
    /// The number and the far mesh of each model that has an impostor.
    pub trees: Vec<(u32, Range<u32>)>,
}

impl Models {
    pub fn new(gpu: &Gpu, flora: &Flora) -> Self {
        let all: Vec<_> = flora
            .kinds
            .iter()
            .flat_map(|kind| kind.models.iter().map(move |model| (kind, model)))
            .collect();
        let mut order: Vec<_> = (0..all.len()).collect();
        // Trees hide the most, so they are drawn first.
        order.sort_by_key(|&number| all[number].0.species.form != Form::Plant);
        let mut table = vec![bytemuck::Zeroable::zeroed(); all.len()];
        let (mut vertices, mut indices, mut meshes, mut trees) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for number in order {
            let ((kind, model), draw) = (all[number], meshes.len() as u32);
            let first_vertex = model.lods.each_ref().map(|mesh| {
                meshes.push(indices.len() as u32..(indices.len() + mesh.indices.len()) as u32);
                indices.extend_from_slice(&mesh.indices);
                vertices.extend_from_slice(&mesh.vertices);
                (vertices.len() - mesh.vertices.len()) as u32
            });
            let is_tree = kind.layer == Layer::Canopy;
            trees.extend(is_tree.then(|| (number as u32, meshes[meshes.len() - 1].clone())));
            table[number] = Model {
                first_vertex,
                draw,
                impostor: if is_tree { trees.len() as i32 - 1 } else { -1 },
                radius: model.radius_m.max(0.01),
                tilt: kind.species.tilt,
                sway: kind.species.sway,
                coarsest_m: f32::from(1u8 << kind.layer.coarsest_lod()),
            };
        }
        Self {
            table: gpu.buffer_with("models", &table, BufferUsages::STORAGE),
            vertices: gpu.buffer_with("plant vertices", &vertices, BufferUsages::STORAGE),
            indices: gpu.buffer_with("plant indices", &indices, BufferUsages::INDEX),
            living: 2 * all.iter().filter(|(kind, _)| kind.species.form == Form::Plant).count()
                as u32,
            meshes,
            trees,
        }
    }
}
