//! The pool of GPU memory that chunks are kept in.
//!
//! Each chunk has a slot: the same tile of the same page in four texture arrays. A slot that is
//! given up is used again, so the pool only grows when more chunks are held at once than before.

use rustc_hash::FxHashMap;
use talweg_worldgen::{Chunk, ChunkKey, chunk::TEXELS_PER_CELL};
use wgpu::TextureFormat;

use crate::{Gpu, gpu::texture_bytes};

/// Tiles along the side of a page, as in `ground_shape.wgsl`.
pub(crate) const PAGE_SIDE: u32 = 8;
const PAGE_SLOTS: u32 = PAGE_SIDE * PAGE_SIDE;

pub(crate) struct Atlas {
    pub cells: u32,
    /// Heights, normals, marks and cover.
    pub textures: [wgpu::Texture; 4],
    /// Chunks that will replace those of their keys at the next swap.
    staged: FxHashMap<ChunkKey, Held>,
    held: FxHashMap<ChunkKey, Held>,
    free: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Held {
    pub slot: u32,
    pub quarter_ranges: [(f32, f32); 4],
}

impl Atlas {
    pub fn new(gpu: &Gpu, cells: u32, chunks: usize) -> Self {
        let pages = (chunks as u32).div_ceil(PAGE_SLOTS).max(1);
        let free = (0..pages * PAGE_SLOTS).rev().collect();
        Self {
            cells,
            textures: textures(gpu, cells, pages),
            held: FxHashMap::default(),
            staged: FxHashMap::default(),
            free,
        }
    }

    pub fn get(&self, key: ChunkKey) -> Option<&Held> {
        self.held.get(&key)
    }

    /// Uploads a chunk, for use now or after the next swap. Returns whether the textures were
    /// replaced by larger ones.
    pub fn insert(&mut self, gpu: &Gpu, chunk: &Chunk, is_staged: bool) -> bool {
        let is_full = self.free.is_empty();
        let slot = self.free.pop().unwrap_or_else(|| self.grow(gpu));
        let corner = |side: usize| {
            [
                slot % PAGE_SIDE * side as u32,
                slot / PAGE_SIDE % PAGE_SIDE * side as u32,
                slot / PAGE_SLOTS,
            ]
        };
        let [heights, normals, marks, cover] = &self.textures;
        gpu.write_texels(heights, 0, corner(chunk.heights.width()), &chunk.heights);
        gpu.write_texels(normals, 0, corner(chunk.normals.width()), &chunk.normals);
        gpu.write_texels(marks, 0, corner(chunk.marks.width()), &chunk.marks);
        gpu.write_texels(cover, 0, corner(chunk.cover.width()), &chunk.cover);
        let place = if is_staged { &mut self.staged } else { &mut self.held };
        let replaced = place.insert(chunk.key, Held { slot, quarter_ranges: chunk.quarter_ranges });
        self.free.extend(replaced.map(|old| old.slot));
        is_full
    }

    pub fn remove(&mut self, key: ChunkKey) {
        let removed = [self.held.remove(&key), self.staged.remove(&key)];
        self.free.extend(removed.into_iter().flatten().map(|held| held.slot));
    }

    pub fn swap(&mut self) {
        for (key, staged) in self.staged.drain() {
            self.free.extend(self.held.insert(key, staged).map(|old| old.slot));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.textures.iter().map(texture_bytes).sum()
    }

    /// Adds half as many pages again, and returns one of the new slots.
    fn grow(&mut self, gpu: &Gpu) -> u32 {
        let pages = self.textures[0].depth_or_array_layers();
        let more = pages + pages.div_ceil(2);
        let larger = textures(gpu, self.cells, more);
        let mut encoder = gpu.encoder("grow atlas");
        for (old, new) in self.textures.iter().zip(&larger) {
            encoder.copy_texture_to_texture(old.as_image_copy(), new.as_image_copy(), old.size());
        }
        gpu.queue.submit([encoder.finish()]);
        self.textures = larger;
        self.free.extend((pages * PAGE_SLOTS + 1..more * PAGE_SLOTS).rev());
        pages * PAGE_SLOTS
    }
}

fn textures(gpu: &Gpu, cells: u32, pages: u32) -> [wgpu::Texture; 4] {
    let (vertices, texels) = (cells + 1, cells * TEXELS_PER_CELL as u32 + 1);
    [
        ("chunk heights", vertices, TextureFormat::R32Float),
        ("chunk normals", texels, TextureFormat::Rgb10a2Unorm),
        ("chunk marks", texels, TextureFormat::Rg8Unorm),
        ("chunk cover", vertices, TextureFormat::Rgba8Unorm),
    ]
    .map(|(label, side, format)| {
        gpu.texture(
            label,
            [side * PAGE_SIDE, side * PAGE_SIDE, pages],
            format,
            wgpu::TextureUsages::COPY_DST,
        )
    })
}
