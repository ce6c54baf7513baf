//! The terrain: one shared grid, drawn once for each patch that a view can see.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};
use talweg_worldgen::{ChunkEvent, Patch, panorama::Panorama};
use wgpu::BufferUsages;

use super::Pass;
use crate::{
    Gpu,
    atlas::Atlas,
    frame::Frame,
    frustum::Frustum,
    gpu::{array_view, texture_bytes},
    pipeline::{Binding, Group, Phase, Program},
    shader_struct,
};

shader_struct! {
    struct PatchInstance {
        corner_and_spacing: [f32; 3],
        _after_spacing: f32,
        held_back: [f32; 4],
        quarters_and_sides: [u32; 3],
        _after_sides: u32,
        morph_m: [f32; 2],
        slots: [u32; 2],
    }
}

const INSTANCES: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<PatchInstance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Uint32x4, 3 => Float32x2, 4 => Uint32x2],
};

/// A patch, with the box from the eye that holds it at any morph.
pub(crate) struct Boxed {
    pub patch: Patch,
    pub distance_m: f32,
    pub min: Vec3,
    pub max: Vec3,
    pub instance: PatchInstance,
}

pub(crate) struct Ground {
    atlas: Atlas,
    land_normals: wgpu::TextureView,
    pub layout: Group,
    group: wgpu::BindGroup,
    pipelines: [wgpu::RenderPipeline; 2],
    indices: wgpu::Buffer,
    instances: wgpu::Buffer,
    /// The instances of each view.
    visible: Vec<Range<u32>>,
}

impl Ground {
    pub fn new(gpu: &Gpu, frame: &Group, atlas: Atlas) -> Self {
        use Binding::{ExactLayers, Layers};
        let layout = Group::new(gpu, "ground", &[ExactLayers, Layers, Layers, Layers, Layers]);
        let land_normals = array_view(&atlas.textures[1]);
        Self {
            group: bind(gpu, &layout, &atlas, &land_normals),
            pipelines: Program::new(gpu, talweg_shaders::GROUND, &[Some(INSTANCES)])
                .phases(&[frame, &layout]),
            indices: gpu.buffer_with(
                "patch indices",
                &grid_indices(atlas.cells as u16 / 2),
                BufferUsages::INDEX,
            ),
            instances: gpu.buffer("patches", 1 << 17, BufferUsages::VERTEX),
            visible: Vec::new(),
            atlas,
            land_normals,
            layout,
        }
    }

    /// Makes the maps that shade far land, unless it has them at this size. It must before it draws.
    pub fn survey(&mut self, gpu: &Gpu, land: &talweg_worldgen::Ground, texels: u32) {
        if self.land_normals.texture().width() != texels {
            let normals = Panorama::normals(land, texels as usize);
            self.land_normals =
                gpu.layers("land normals", wgpu::TextureFormat::Rgb10a2Unorm, &normals);
            self.group = bind(gpu, &self.layout, &self.atlas, &self.land_normals);
        }
    }

    pub fn apply(&mut self, gpu: &Gpu, event: &ChunkEvent) {
        match event {
            ChunkEvent::Left(key) => self.atlas.remove(*key),
            ChunkEvent::Swapped => self.atlas.swap(),
            ChunkEvent::Arrived(chunk) | ChunkEvent::Staged(chunk) => {
                if self.atlas.insert(gpu, chunk, matches!(event, ChunkEvent::Staged(_))) {
                    self.group = bind(gpu, &self.layout, &self.atlas, &self.land_normals);
                }
            }
        }
    }

    /// Culls the patches for each view. Returns all that can be drawn, nearest first.
    pub fn prepare(&mut self, gpu: &Gpu, frame: &Frame, patches: &[Patch]) -> Vec<Boxed> {
        let mut boxed: Vec<_> =
            patches.iter().filter_map(|patch| self.boxed(patch, frame)).collect();
        boxed.sort_unstable_by_key(|boxed| boxed.distance_m.to_bits());
        let mut instances = Vec::with_capacity(2 * boxed.len());
        self.visible.clear();
        for frustum in frame.projections().map(Frustum::new) {
            let first = instances.len() as u32;
            instances.extend(
                boxed
                    .iter()
                    .filter(|boxed| frustum.shows(boxed.min, boxed.max))
                    .map(|boxed| boxed.instance),
            );
            self.visible.push(first..instances.len() as u32);
        }
        gpu.refill(&mut self.instances, "patches", &instances);
        boxed
    }

    pub fn group(&self) -> &wgpu::BindGroup {
        &self.group
    }

    pub fn cells(&self) -> u32 {
        self.atlas.cells
    }

    pub fn draw(&self, pass: &mut Pass<'_>, phase: Phase, view: usize) {
        let half = self.atlas.cells / 2;
        pass.commands.set_pipeline(&self.pipelines[phase as usize]);
        pass.commands.set_bind_group(1, &self.group, &[]);
        pass.commands.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.commands.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw_indexed(6 * half * half, self.visible[view].clone());
    }

    pub fn bytes(&self) -> u64 {
        self.atlas.bytes()
            + texture_bytes(self.land_normals.texture())
            + self.indices.size()
            + self.instances.size()
    }

    fn boxed(&self, patch: &Patch, frame: &Frame) -> Option<Boxed> {
        let (key, bounds) = (patch.chunk, patch.bounds(self.atlas.cells));
        let distance_m = bounds.distance(frame.eye.xz());
        if distance_m > frame.view_distance_m {
            return None;
        }
        let own = self.atlas.get(key)?;
        let parent = if patch.morph_m.is_some() { self.atlas.get(key.parent())? } else { own };
        let in_parent = (key.x & 1) as u32 | ((key.z & 1) as u32) << 1;
        let ours = own.quarter_ranges[usize::from(patch.quarter)];
        let theirs = parent.quarter_ranges[in_parent as usize];
        let min = Vec3::new(bounds.min.x, ours.0.min(theirs.0), bounds.min.y) - frame.eye;
        let max = Vec3::new(bounds.max.x, ours.1.max(theirs.1), bounds.max.y) - frame.eye;
        let lattice = key.lattice(self.atlas.cells);
        let sides =
            patch.coarser_beside.iter().rfold(0, |bits, &coarser| bits << 1 | u32::from(coarser));
        let instance = PatchInstance {
            corner_and_spacing: lattice.origin.extend(lattice.spacing_m).into(),
            morph_m: patch.morph_m.unwrap_or((1e30, 2e30)).into(),
            held_back: patch.held_back,
            slots: [own.slot, parent.slot],
            quarters_and_sides: [patch.quarter.into(), in_parent, sides],
            ..bytemuck::Zeroable::zeroed()
        };
        Some(Boxed { patch: *patch, distance_m, min, max, instance })
    }
}

fn bind(
    gpu: &Gpu,
    layout: &Group,
    atlas: &Atlas,
    land_normals: &wgpu::TextureView,
) -> wgpu::BindGroup {
    let [heights, normals, marks, cover] = atlas.textures.each_ref().map(array_view);
    layout.bind_textures(gpu, &[&heights, &normals, &marks, &cover, land_normals])
}

/// The triangles of a square grid, split as the true ground is, in bands that fit a vertex cache.
pub(crate) fn grid_indices(cells: u16) -> Vec<u16> {
    const BAND: u16 = 8;
    let band = |first: u16| {
        (0..cells).flat_map(move |row| {
            (first..first + BAND).map(move |column| row * (cells + 1) + column)
        })
    };
    let square = |north_west: u16| {
        let (north_east, south_west) = (north_west + 1, north_west + cells + 1);
        [north_west, south_west, north_east, north_east, south_west, south_west + 1]
    };
    (0..cells).step_by(BAND.into()).flat_map(band).flat_map(square).collect()
}
