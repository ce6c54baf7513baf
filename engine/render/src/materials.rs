//! A level's look on the GPU: the patterns, and the palette that colours them.

use glam::Vec3;
use rayon::prelude::*;
use talweg_worldgen::{Albedo, Look, texture::Pattern};

use crate::{Gpu, shader_struct};

shader_struct! {
    struct Material {
        albedo: Vec3,
        period_m: f32,
        spread: Vec3,
        roughness: f32,
    }
}

shader_struct! {
    struct Palette {
        materials: [Material; 9],
        heath: Vec3,
        aridity: f32,
        grass_line_m: f32,
        snow_line_m: f32,
        _padding: [f32; 2],
    }
}

impl Palette {
    pub fn new(colours: &talweg_worldgen::Palette) -> Self {
        let material = |Albedo(albedo), period_m, spread: [f32; 3], roughness| Material {
            albedo: albedo.into(),
            period_m,
            spread: spread.into(),
            roughness,
        };
        Self {
            // In the order of the patterns.
            materials: [
                material(colours.meadow, 2.3, [0.75, 0.2, 0.35], 0.9),
                material(colours.forest_floor, 2.7, [0.55, -0.1, 0.15], 0.88),
                material(colours.soil, 2.1, [0.1, 0.17, 0.3], 0.92),
                material(colours.trail, 2.5, [0.02, 0.08, 0.2], 0.88),
                material(colours.gravel, 2.2, [0.2, 0.06, -0.12], 0.72),
                material(colours.sand, 3.3, [0.08, 0.04, -0.04], 0.85),
                material(colours.scree, 4.7, [0.13, 0.04, -0.08], 0.8),
                material(colours.snow, 6.1, [-0.02, -0.01, 0.0], 0.6),
                material(colours.rock, 7.3, [0.22, 0.1, -0.06], 0.78),
            ],
            heath: colours.heath.0.into(),
            aridity: colours.aridity,
            grass_line_m: colours.grass_line_m,
            snow_line_m: colours.snow_line_m,
            _padding: [0.0; 2],
        }
    }
}

/// A layer for each pattern.
pub(crate) fn patterns(gpu: &Gpu, look: &Look, side: u32) -> wgpu::TextureView {
    let texture = |pattern: &Pattern| pattern.texture(look.texture_seed, side as usize);
    let layers: Vec<_> = Pattern::ALL.par_iter().with_max_len(1).map(texture).collect();
    gpu.layers("patterns", wgpu::TextureFormat::Rgba8Unorm, &layers)
}
