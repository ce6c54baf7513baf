//! Draws the clouds into a dome, a band of it in each frame.

use glam::{UVec2, Vec2};
use talweg_worldgen::{Seed, texture};
use wgpu::TextureView;

use super::{Output, Recorder};
use crate::{
    Gpu,
    frame::Frame,
    gpu::texture_bytes,
    pipeline::{Binding, Group, Program},
    targets::{self, HDR},
};

const BANDS: u32 = 48;
const PUFF_TEXELS: u32 = 64;

pub(crate) struct Clouds {
    pub dome: TextureView,
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    /// The anchor and the drift in the last frame, unless all must be drawn again.
    drawn: Option<[Vec2; 2]>,
    bands_drawn: u32,
}

impl Clouds {
    pub fn new(gpu: &Gpu, frame: &Group, sky: &TextureView, seed: Seed) -> Self {
        let layout = Group::new(gpu, "clouds", &[Binding::Texture, Binding::Volume]);
        let puffs = gpu.volume("puffs", &texture::puffs(seed, PUFF_TEXELS as usize));
        Self {
            dome: targets::target(gpu, "clouds", UVec2::ONE, HDR),
            pipeline: Program::new(gpu, talweg_shaders::CLOUDS, &[]).fullscreen(
                &[frame, &layout],
                "march",
                &[HDR],
            ),
            group: layout.bind_textures(gpu, &[sky, &puffs]),
            drawn: None,
            bands_drawn: 0,
        }
    }

    /// `texels` is the dome's side for a picture of 1,080 rows.
    pub fn prepare(&mut self, gpu: &Gpu, frame: &Frame, texels: u32, has_new_light: bool) {
        let side = (texels as f32 * (frame.shown_size.y / 1080.0).clamp(0.25, 1.0)) as u32;
        let has_leapt = self.drawn.is_some_and(|[anchor, drift]| {
            anchor.distance(frame.cloud_anchor) + drift.distance(frame.cloud_drift) > 30.0
        });
        if targets::resize(gpu, "clouds", &mut self.dome, UVec2::splat(side))
            || has_new_light
            || has_leapt
        {
            self.drawn = None;
        }
    }

    pub fn record(&mut self, recorder: &mut Recorder<'_>, view: &wgpu::BindGroup, frame: &Frame) {
        let side = self.dome.texture().width();
        let now = [frame.cloud_anchor, frame.cloud_drift];
        let bands = match self.drawn.replace(now) {
            None => 0..BANDS,
            Some(before) if before == now => return,
            Some(_) => {
                self.bands_drawn = (self.bands_drawn + 1) % BANDS;
                self.bands_drawn..self.bands_drawn + 1
            }
        };
        let [top, bottom] = [bands.start, bands.end].map(|band| band * side / BANDS);
        recorder.pass("clouds", view, Output::Over(&self.dome, None), |pass| {
            pass.commands.set_scissor_rect(0, top, side, bottom - top);
            pass.commands.set_bind_group(1, &self.group, &[]);
            pass.draw_fullscreen(&self.pipeline);
        });
    }

    pub fn bytes(&self) -> u64 {
        texture_bytes(self.dome.texture()) + u64::from(PUFF_TEXELS.pow(3))
    }
}
