//! A frame that is kept on the GPU, to be read back off the main thread.

use anyhow::Result;
use talweg_render::Gpu;
use wgpu::{TextureFormat, TextureUsages, TextureView, util::TextureBlitter};

pub struct Photo {
    gpu: Gpu,
    view: TextureView,
}

impl Photo {
    /// Has `draw` draw into a new photo, and copies that to `target`.
    pub fn take(gpu: &Gpu, target: &TextureView, draw: impl FnOnce(&TextureView)) -> Self {
        let photo = Self::like(gpu, target, target.texture().format());
        draw(&photo.view);
        photo.copy_to(target);
        photo
    }

    /// Waits for the GPU.
    pub fn develop(&self) -> Result<image::RgbImage> {
        let is_srgb = self.view.texture().format().is_srgb();
        let format =
            if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let print = Self::like(&self.gpu, &self.view, format);
        self.copy_to(&print.view);
        Ok(crate::output::picture_of(&self.gpu.read(print.view.texture())?))
    }

    fn like(gpu: &Gpu, model: &TextureView, format: TextureFormat) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("photo"),
            size: model.texture().size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self { gpu: gpu.clone(), view: texture.create_view(&Default::default()) }
    }

    fn copy_to(&self, target: &TextureView) {
        let Gpu { device, queue, .. } = &self.gpu;
        let mut encoder =
            device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("photo") });
        let blitter = TextureBlitter::new(device, target.texture().format());
        blitter.copy(device, &mut encoder, &self.view, target);
        queue.submit([encoder.finish()]);
    }
}
