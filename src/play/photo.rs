//! A frame that is kept on the GPU, to be shown again or read back off the main thread.

use anyhow::Result;
use talweg_render::Gpu;
use wgpu::{TextureFormat, TextureUsages, TextureView, util::TextureBlitter};

pub struct Photo {
    gpu: Gpu,
    view: TextureView,
    blitter: TextureBlitter,
}

impl Photo {
    /// Has `draw` draw into a new photo that fits `target`.
    pub fn take(gpu: &Gpu, target: &TextureView, draw: impl FnOnce(&TextureView)) -> Self {
        let photo = Self::like(gpu, target, target.texture().format());
        draw(&photo.view);
        photo
    }

    pub fn fits(&self, target: &TextureView) -> bool {
        self.view.texture().size() == target.texture().size()
    }

    /// Copies it to a target of the format that it was taken for.
    pub fn show(&self, target: &TextureView) {
        self.copy(&self.view, target);
    }

    /// Waits for the GPU.
    pub fn develop(&self) -> Result<image::RgbImage> {
        let is_srgb = self.view.texture().format().is_srgb();
        let format =
            if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let print = Self::like(&self.gpu, &self.view, format);
        print.copy(&self.view, &print.view);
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
        let (view, blitter) =
            (texture.create_view(&Default::default()), TextureBlitter::new(&gpu.device, format));
        Self { gpu: gpu.clone(), view, blitter }
    }

    fn copy(&self, source: &TextureView, target: &TextureView) {
        let Gpu { device, queue, .. } = &self.gpu;
        let mut encoder =
            device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("photo") });
        self.blitter.copy(device, &mut encoder, source, target);
        queue.submit([encoder.finish()]);
    }
}
