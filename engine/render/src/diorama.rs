//! A level as a model on a table: maps laid over its relief, and a billboard for each plant.
//!
//! It has no light, no textures to bake and no rings to fill, so a new level shows at once.

use glam::{UVec2, Vec2, Vec3, Vec4, camera::rh};
use talweg_worldgen::{Grid, Rect, Viewpoint, map::Colour};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use crate::{
    Gpu,
    gpu::array_view,
    passes::{Output, Recorder},
    pipeline::{Binding, Group, Program, linear_sampler},
    shader_struct, targets,
};

const NEAR_M: f32 = 0.5;
/// How bright the land round the innermost sheet is.
const SURROUNDINGS: f32 = 0.62;

shader_struct! {
    struct Table {
        clip_from_world: glam::Mat4,
        rightwards: Vec3,
        target_encodes: u32,
    }
}

shader_struct! {
    struct Slab {
        area: Vec4,
        hole: Vec4,
        brightness: f32,
        _padding: [f32; 3],
    }
}

/// A map and the relief under it. Each grid has its first and last cells on the area's corners.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// What it covers.
    pub area: Rect,
    /// Metres.
    pub heights: Grid<f32>,
    /// The map.
    pub pixels: Grid<Colour>,
}

/// Something that stands on the land, drawn as an oval.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Billboard {
    /// Where it stands.
    pub foot: Vec3,
    /// Its radius and its height.
    pub size_m: Vec2,
    /// sRGB. The last byte is not used.
    pub colour: [u8; 4],
}

const BILLBOARDS: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Billboard>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Unorm8x4],
};

/// Draws maps over relief, into any wgpu texture.
pub struct Diorama {
    gpu: Gpu,
    table: wgpu::Buffer,
    table_group: wgpu::BindGroup,
    slab_layout: Group,
    slab_pipeline: wgpu::RenderPipeline,
    billboard_pipeline: wgpu::RenderPipeline,
    depth: wgpu::TextureView,
    slabs: Vec<UploadedSheet>,
    billboards: wgpu::Buffer,
    billboard_count: u32,
    quad: wgpu::Buffer,
}

struct UploadedSheet {
    group: wgpu::BindGroup,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl Diorama {
    /// An empty one, for textures of `format`.
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        use Binding::{ExactLayers, Sampler, Texture, Uniform};
        let table_layout = Group::new(gpu, "table", &[Uniform]);
        let slab_layout = Group::new(gpu, "slab", &[Uniform, ExactLayers, Texture, Sampler]);
        let pipeline = |name: &str, groups: &[&Group], buffers: &[_]| {
            let entries = [&*format!("{name}_vertex"), &format!("{name}_fragment")];
            Program::new(gpu, talweg_shaders::DIORAMA, buffers).two_sided(
                groups,
                entries,
                &[format],
                targets::DEPTH,
            )
        };
        let table = gpu.buffer("table", size_of::<Table>(), BufferUsages::UNIFORM);
        Self {
            gpu: gpu.clone(),
            slab_pipeline: pipeline("slab", &[&table_layout, &slab_layout], &[]),
            billboard_pipeline: pipeline("billboard", &[&table_layout], &[Some(BILLBOARDS)]),
            table_group: table_layout.bind_buffers(gpu, &[&table]),
            table,
            slab_layout,
            depth: targets::target(gpu, "diorama depth", UVec2::ONE, targets::DEPTH),
            slabs: Vec::new(),
            billboards: gpu.buffer("billboards", 64, BufferUsages::VERTEX),
            billboard_count: 0,
            quad: gpu.buffer_with("quad", &grid_indices(2, 2), BufferUsages::INDEX),
        }
    }

    /// Shows these sheets, from the innermost outwards. Each leaves a hole for the one before.
    pub fn set_sheets(&mut self, sheets: &[Sheet]) {
        let gpu = &self.gpu;
        let corners = |area: Rect| Vec4::from((area.min, area.max));
        let holes =
            [None].into_iter().chain(sheets.iter().map(|sheet| Some(sheet.area.grown(-6.0))));
        let slab = |(sheet, hole): (&Sheet, Option<Rect>)| {
            let uniform = Slab {
                area: corners(sheet.area),
                hole: corners(hole.unwrap_or_default()),
                brightness: hole.map_or(1.0, |_| SURROUNDINGS),
                _padding: [0.0; 3],
            };
            let heights = texture(gpu, TextureFormat::R32Float, &sheet.heights);
            let map = texture(
                gpu,
                TextureFormat::Rgba8Unorm,
                &sheet.pixels.map(|&[r, g, b]| [r, g, b, 255]),
            );
            let group = self.slab_layout.bind(
                gpu,
                &[
                    gpu.buffer_with("slab", &[uniform], BufferUsages::UNIFORM).as_entire_binding(),
                    BindingResource::TextureView(&array_view(&heights)),
                    BindingResource::TextureView(&map.create_view(&Default::default())),
                    BindingResource::Sampler(&linear_sampler(gpu, "map", |_| {})),
                ],
            );
            let indices = grid_indices(heights.width(), heights.height());
            UploadedSheet {
                group,
                indices: gpu.buffer_with("slab", &indices, BufferUsages::INDEX),
                index_count: indices.len() as u32,
            }
        };
        self.slabs = sheets.iter().zip(holes).map(slab).collect();
    }

    /// Shows these billboards, and no others.
    pub fn set_billboards(&mut self, billboards: &[Billboard]) {
        self.gpu.refill(&mut self.billboards, "billboards", billboards);
        self.billboard_count = billboards.len() as u32;
    }

    /// Draws over all of `target`. The field of view is from its top to its bottom.
    pub fn render(&mut self, view: Viewpoint, field_of_view_deg: f32, target: &wgpu::TextureView) {
        let (gpu, size) = (&self.gpu, targets::size_of(target));
        targets::resize(gpu, "diorama depth", &mut self.depth, size);
        let aspect = size.x as f32 / size.y as f32;
        let turn = view.view_from_relative();
        let lens = rh::proj::directx::perspective_infinite_reverse(
            field_of_view_deg.to_radians(),
            aspect,
            NEAR_M,
        );
        let table = Table {
            clip_from_world: lens * turn * glam::Mat4::from_translation(-view.eye),
            rightwards: turn.row(0).truncate(),
            target_encodes: target.texture().format().is_srgb().into(),
        };
        gpu.queue.write_buffer(&self.table, 0, bytemuck::bytes_of(&table));

        let mut recorder = Recorder::new(gpu, "diorama", None);
        recorder.pass(
            "diorama",
            &self.table_group,
            Output::Fresh(&[target], Some(&self.depth)),
            |pass| {
                pass.commands.set_pipeline(&self.billboard_pipeline);
                pass.commands.set_vertex_buffer(0, self.billboards.slice(..));
                pass.commands.set_index_buffer(self.quad.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(6, 0..self.billboard_count);
                pass.commands.set_pipeline(&self.slab_pipeline);
                for UploadedSheet { group, indices, index_count } in &self.slabs {
                    pass.commands.set_bind_group(1, group, &[]);
                    pass.commands.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(*index_count, 0..1);
                }
            },
        );
        gpu.queue.submit([recorder.encoder.finish()]);
    }
}

fn texture(gpu: &Gpu, format: TextureFormat, texels: &Grid<impl bytemuck::Pod>) -> wgpu::Texture {
    let size = [texels.width() as u32, texels.height() as u32, 1];
    let texture = gpu.texture("sheet", size, format, TextureUsages::COPY_DST);
    gpu.write_texels(&texture, 0, [0; 3], texels);
    texture
}

fn grid_indices(columns: u32, rows: u32) -> Vec<u32> {
    let corners =
        (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    corners
        .flat_map(|corner| [0, columns, 1, 1, columns, columns + 1].map(|step| corner + step))
        .collect()
}
