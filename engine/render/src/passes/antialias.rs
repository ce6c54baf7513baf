//! Temporal anti-aliasing.

use super::{Depth, Recorder};
use crate::{
    Gpu,
    pipeline::{Binding, Group, Program},
    targets::{HDR, Targets},
};

pub(crate) struct Antialias {
    layout: Group,
    pipeline: wgpu::RenderPipeline,
}

impl Antialias {
    pub fn new(gpu: &Gpu, frame: &Group) -> Self {
        let layout = Group::new(
            gpu,
            "antialias",
            &[Binding::Texture, Binding::Texture, Binding::Texture, Binding::Depth],
        );
        let program = Program::new(gpu, talweg_shaders::ANTIALIAS, &[]);
        Self { pipeline: program.fullscreen(&[frame, &layout], "resolve", HDR), layout }
    }

    /// Blends the scene and the history into the resolved picture.
    pub fn record(
        &self,
        gpu: &Gpu,
        recorder: &mut Recorder<'_>,
        view: &wgpu::BindGroup,
        targets: &Targets,
    ) {
        let inputs = [&targets.scene, &targets.history, &targets.motion, &targets.depth];
        let group = self.layout.bind(gpu, &inputs.map(wgpu::BindingResource::TextureView));
        recorder.pass("antialias", view, Some(&targets.resolved), Depth::None, |pass| {
            pass.commands.set_bind_group(1, &group, &[]);
            pass.draw_fullscreen(&self.pipeline);
        });
    }
}
