//! Temporal anti-aliasing, upscaling and the tone curve.

use super::{Output, Recorder};
use crate::{
    Gpu,
    pipeline::{Binding, Group, Program},
    targets::{HDR, Targets},
};

pub(crate) struct Resolve {
    layout: Group,
    pipeline: wgpu::RenderPipeline,
}

impl Resolve {
    pub fn new(gpu: &Gpu, frame: &Group, format: wgpu::TextureFormat) -> Self {
        let layout = Group::new(gpu, "resolve", &[Binding::Texture; 3]);
        let program = Program::new(gpu, talweg_shaders::RESOLVE, &[]);
        Self { pipeline: program.fullscreen(&[frame, &layout], "resolve", &[HDR, format]), layout }
    }

    /// Blends the scene and the history into the resolved picture, and shows that in `shown`.
    pub fn record(
        &self,
        gpu: &Gpu,
        recorder: &mut Recorder<'_>,
        view: &wgpu::BindGroup,
        targets: &Targets,
        shown: &wgpu::TextureView,
    ) {
        let group =
            self.layout.bind_textures(gpu, &[&targets.scene, &targets.history, &targets.motion]);
        recorder.pass("resolve", view, Output::Fresh(&[&targets.resolved, shown], None), |pass| {
            pass.commands.set_bind_group(1, &group, &[]);
            pass.draw_fullscreen(&self.pipeline);
        });
    }
}
