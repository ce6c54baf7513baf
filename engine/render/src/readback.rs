//! Brings pictures back from the GPU.

use glam::UVec2;
use talweg_worldgen::Grid;

use crate::{Gpu, GpuError};

/// A texture to draw into in place of a window.
pub struct Picture(wgpu::TextureView);

impl Picture {
    /// The format to make a [`Renderer`](crate::Renderer) for.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

    /// A picture of this many pixels.
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self(crate::targets::target(gpu, "picture", size, Self::FORMAT))
    }

    /// What to draw into.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.0
    }

    /// Waits for drawing to end, and returns the pixels as sRGB with alpha.
    pub fn read(&self, gpu: &Gpu) -> Result<Grid<[u8; 4]>, GpuError> {
        gpu.read(self.0.texture())
    }
}

impl Gpu {
    /// Waits for drawing to end, and returns the texels of a texture that has four bytes for each.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Grid<[u8; 4]>, GpuError> {
        let (width, height) = (texture.width() as usize, texture.height() as usize);
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(stride as u32),
            rows_per_image: None,
        };
        let bytes = self.fetch(stride * height, |encoder, buffer| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            )
        })?;
        let texels = bytes.chunks_exact(stride).flat_map(|row| &row.as_chunks().0[..width]);
        Ok(Grid::from_cells(width, height, texels.copied().collect()))
    }

    pub(crate) fn read_words(
        &self,
        source: &wgpu::Buffer,
        count: usize,
    ) -> Result<Vec<u32>, GpuError> {
        let bytes = self.fetch(4 * count.max(1), |encoder, buffer| {
            encoder.copy_buffer_to_buffer(source, 0, buffer, 0, buffer.size())
        })?;
        Ok(bytes.as_chunks().0.iter().take(count).map(|&word| u32::from_ne_bytes(word)).collect())
    }

    /// Waits for drawing to end, and returns what `copy` put in a buffer of this many bytes.
    fn fetch(
        &self,
        bytes: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, GpuError> {
        let buffer = self.buffer("readback", bytes, wgpu::BufferUsages::MAP_READ);
        let mut encoder = self.encoder("readback");
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.finish()?;
        let mapped =
            buffer.get_mapped_range(..).map_err(|error| GpuError::Lost(error.to_string()))?;
        Ok(mapped.to_vec())
    }
}
