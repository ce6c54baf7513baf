//! From scene light to the caller's texture.

use super::{Depth, Recorder};
use crate::{
    Gpu,
    pipeline::{Binding, Group, Program},
};

pub(crate) struct Tonemap {
    layout: Group,
    pipeline: wgpu::RenderPipeline,
}

impl Tonemap {
    pub fn new(gpu: &Gpu, frame: &Group, format: wgpu::TextureFormat) -> Self {
        let layout = Group::new(gpu, "tonemap", &[Binding::Texture]);
        let program = Program::new(gpu, talweg_shaders::TONEMAP, &[]);
        Self { pipeline: program.fullscreen(&[frame, &layout], "display", format), layout }
    }

    pub fn record(
        &self,
        gpu: &Gpu,
        recorder: &mut Recorder<'_>,
        view: &wgpu::BindGroup,
        [from, to]: [&wgpu::TextureView; 2],
    ) {
        let group = self.layout.bind(gpu, &[wgpu::BindingResource::TextureView(from)]);
        recorder.pass("tonemap", view, Some(to), Depth::None, |pass| {
            pass.commands.set_bind_group(1, &group, &[]);
            pass.draw_fullscreen(&self.pipeline);
        });
    }
}
