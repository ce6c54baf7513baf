//! Lights every pixel's surface, and shows the sky where there is none.

use super::{Output, Recorder};
use crate::{
    Gpu,
    pipeline::{Binding, Group, Program},
    targets::{HDR, Targets},
};

pub(crate) struct Light {
    layout: Group,
    /// Outdoors, and indoors.
    pipelines: [wgpu::RenderPipeline; 2],
}

impl Light {
    pub fn new(gpu: &Gpu, [frame, lighting]: [&Group; 2]) -> Self {
        let layout =
            Group::new(gpu, "surfaces", &[Binding::Texture, Binding::Texture, Binding::Depth]);
        let program = Program::new(gpu, talweg_shaders::LIGHT, &[]);
        let pipeline = |entry| program.fullscreen(&[frame, lighting, &layout], entry, &[HDR]);
        Self { pipelines: ["light", "light_indoors"].map(pipeline), layout }
    }

    pub fn record(
        &self,
        gpu: &Gpu,
        recorder: &mut Recorder<'_>,
        [view, lighting]: [&wgpu::BindGroup; 2],
        targets: &Targets,
        is_indoors: bool,
    ) {
        let surfaces =
            self.layout.bind_textures(gpu, &[&targets.albedo, &targets.normal, &targets.depth]);
        recorder.pass("light", view, Output::Fresh(&[&targets.scene], None), |pass| {
            pass.commands.set_bind_group(1, lighting, &[]);
            pass.commands.set_bind_group(2, &surfaces, &[]);
            pass.draw_fullscreen(&self.pipelines[usize::from(is_indoors)]);
        });
    }
}
