//! Bakes the sky when the sun has moved, and draws it behind all else.

use glam::Vec3;

use super::{Depth, Pass, Recorder};
use crate::{
    Gpu,
    pipeline::{Group, Program},
    targets::HDR,
    views::Views,
};

pub(crate) struct Sky {
    bake: wgpu::RenderPipeline,
    background: wgpu::RenderPipeline,
    baked_for: Option<Vec3>,
}

impl Sky {
    pub fn new(gpu: &Gpu, frame: &Group) -> Self {
        let where_empty = Some((wgpu::CompareFunction::Equal, false));
        Self {
            bake: Program::new(gpu, talweg_shaders::SKY_BAKE, &[]).fullscreen(
                &[frame],
                "bake",
                HDR,
            ),
            background: Program::new(gpu, talweg_shaders::SKY, &[]).pipeline(
                &[frame],
                "fullscreen_vertex",
                Some(("sky_fragment", HDR)),
                where_empty,
            ),
            baked_for: None,
        }
    }

    pub fn bake(&mut self, recorder: &mut Recorder<'_>, views: &Views, towards_sun: Vec3) {
        if self.baked_for.replace(towards_sun) != Some(towards_sun) {
            // The camera's view reads the sky, and any other will do.
            recorder.pass("sky bake", views.group(1), Some(&views.sky), Depth::None, |pass| {
                pass.draw_fullscreen(&self.bake)
            });
        }
    }

    pub fn draw(&self, pass: &mut Pass<'_>) {
        pass.draw_fullscreen(&self.background);
    }
}
