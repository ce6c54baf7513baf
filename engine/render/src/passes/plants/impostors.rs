//! Pictures of each tree from 36 directions, for cards that stand in for it far off.

use glam::UVec2;
use wgpu::{BindingResource, TextureFormat, TextureView};

use super::{LIST_SHIFT, models::Models};
use crate::{
    Gpu,
    gpu::{array_view, mip_view, texture_bytes},
    passes::{Output, Recorder},
    pipeline::{Binding, Group, Program, linear_sampler},
    targets,
};

/// As in `stands.wgsl`.
pub(crate) const FRAMES_A_SIDE: u32 = 6;
const FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm];
/// Smaller frames would run into each other.
const SMALLEST_FRAME: u32 = 4;

pub(super) struct Impostors {
    pub layout: Group,
    bake: wgpu::RenderPipeline,
    finer: Group,
    halve: [wgpu::RenderPipeline; 2],
    /// Albedos and normals, with coverage multiplied in, and their group.
    baked: Option<([wgpu::Texture; 2], wgpu::BindGroup)>,
}

impl Impostors {
    pub fn new(gpu: &Gpu, plants: &Program<'_>, [frame, tables]: [&Group; 2]) -> Self {
        let finer = Group::new(gpu, "finer", &[Binding::Texture]);
        let halve = Program::new(gpu, talweg_shaders::HALVE, &[]);
        Self {
            layout: Group::new(
                gpu,
                "impostors",
                &[Binding::Layers, Binding::Layers, Binding::Sampler],
            ),
            bake: plants.two_sided(
                &[frame, tables],
                ["bake_vertex", "bake_fragment"],
                &FORMATS,
                targets::DEPTH,
            ),
            halve: FORMATS.map(|format| halve.fullscreen(&[frame, &finer], "halve", &[format])),
            finer,
            baked: None,
        }
    }

    /// Bakes them with frames of `texels` a side, unless that has been done.
    pub fn bake(
        &mut self,
        gpu: &Gpu,
        recorder: &mut Recorder<'_>,
        [view, tables]: [&wgpu::BindGroup; 2],
        models: &Models,
        texels: u32,
    ) {
        let side = FRAMES_A_SIDE * texels;
        if self.baked.as_ref().is_some_and(|([albedos, _], _)| albedos.width() == side) {
            return;
        }
        let size = [side, side, models.trees.len().max(1) as u32];
        let mips = (texels / SMALLEST_FRAME).ilog2() + 1;
        let textures = FORMATS.map(|format| {
            gpu.texture_with_mips(
                "impostors",
                size,
                format,
                wgpu::TextureUsages::RENDER_ATTACHMENT,
                mips,
            )
        });
        let depth = targets::target(gpu, "impostor depth", UVec2::splat(side), targets::DEPTH);
        for (layer, (number, indices)) in (0..).zip(&models.trees) {
            let level = |mip| -> [TextureView; 2] {
                textures.each_ref().map(|texture| mip_view(texture, layer, mip))
            };
            recorder.pass(
                "impostors",
                view,
                Output::Fresh(&level(0).each_ref(), Some(&depth)),
                |pass| {
                    pass.commands.set_pipeline(&self.bake);
                    pass.commands.set_bind_group(1, tables, &[]);
                    pass.commands
                        .set_index_buffer(models.indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.commands.draw_indexed(
                        indices.clone(),
                        (number << LIST_SHIFT) as i32,
                        0..FRAMES_A_SIDE.pow(2),
                    );
                },
            );
            for ((finer, coarser), pipeline) in (1..mips)
                .flat_map(|mip| level(mip - 1).into_iter().zip(level(mip)).zip(&self.halve))
            {
                recorder.pass("impostors", view, Output::Fresh(&[&coarser], None), |pass| {
                    pass.commands.set_bind_group(1, &self.finer.bind_textures(gpu, &[&finer]), &[]);
                    pass.draw_fullscreen(pipeline);
                });
            }
        }
        let [albedos, normals] = textures.each_ref().map(array_view);
        let trilinear = linear_sampler(gpu, "trilinear", |sampler| {
            sampler.mipmap_filter = wgpu::MipmapFilterMode::Linear
        });
        let resources = [
            BindingResource::TextureView(&albedos),
            BindingResource::TextureView(&normals),
            BindingResource::Sampler(&trilinear),
        ];
        self.baked = Some((textures, self.layout.bind(gpu, &resources)));
    }

    pub fn group(&self) -> Option<&wgpu::BindGroup> {
        self.baked.as_ref().map(|(_, group)| group)
    }

    pub fn bytes(&self) -> u64 {
        self.baked.iter().flat_map(|(textures, _)| textures).map(texture_bytes).sum()
    }
}
