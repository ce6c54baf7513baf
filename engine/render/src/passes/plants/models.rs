//! Every shape of a level's species, in one pair of buffers.

use std::{ops::Range, sync::Arc};

use talweg_worldgen::{
    species::{self, Form},
    vegetation::{Flora, Kind, Layer},
};
use wgpu::BufferUsages;

use crate::{Gpu, shader_struct};

shader_struct! {
    struct Model {
        first_vertex: [u32; 2],
        draws: [u32; 2],
        impostor: i32,
        radius: f32,
        tilt: f32,
        sway: f32,
        coarsest_m: f32,
        _padding: f32,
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
    /// The number and the near mesh of each model that has an impostor.
    pub trees: Vec<(u32, Range<u32>)>,
}

impl Models {
    pub fn new(gpu: &Gpu, flora: &Flora) -> Self {
        let all: Vec<_> = flora
            .kinds
            .iter()
            .flat_map(|kind| kind.models.iter().map(move |model| (kind, model)))
            .collect();
        // Within each pipeline, near meshes are drawn first, since they hide the most.
        let mut order: Vec<_> =
            (0..all.len()).flat_map(|number| [(0, number), (1, number)]).collect();
        order.sort_by_key(|&(lod, number)| (all[number].0.species.form != Form::Plant, lod));
        let describe = |(kind, model): &(&Kind, &Arc<species::Model>)| Model {
            impostor: -1,
            radius: model.radius_m.max(0.01),
            tilt: kind.species.tilt,
            sway: kind.species.sway,
            coarsest_m: f32::from(1u8 << kind.layer.coarsest_lod()),
            ..bytemuck::Zeroable::zeroed()
        };
        let mut table: Vec<_> = all.iter().map(describe).collect();
        let (mut vertices, mut indices, mut meshes, mut trees) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (lod, number) in order {
            let (mesh, model) = (&all[number].1.lods[lod], &mut table[number]);
            let span = indices.len() as u32..(indices.len() + mesh.indices.len()) as u32;
            (model.first_vertex[lod], model.draws[lod]) =
                (vertices.len() as u32, meshes.len() as u32);
            if lod == 0 && all[number].0.layer == Layer::Canopy {
                model.impostor = trees.len() as i32;
                trees.push((number as u32, span.clone()));
            }
            meshes.push(span);
            indices.extend_from_slice(&mesh.indices);
            vertices.extend_from_slice(&mesh.vertices);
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
