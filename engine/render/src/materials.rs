//! A level's look on the GPU: the patterns, and the palette that colours them.

use glam::Vec3;
use rayon::prelude::*;
use talweg_worldgen::{Look, Skeleton, texture::Pattern, vegetation::Kind};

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
        canopy: Vec3,
        autumn: f32,
        grass_line_m: f32,
        snow_line_m: f32,
        turning: f32,
        _padding: f32,
    }
}

/// The period, spread and roughness of each of the ground's patterns, in their order.
const FINISHES: [(f32, [f32; 3], f32); 9] = [
    (1.7, [0.5, 0.15, 0.25], 0.9),
    (2.7, [0.42, 0.05, 0.1], 0.88),
    (2.1, [0.1, 0.17, 0.3], 0.92),
    (2.5, [0.02, 0.08, 0.2], 0.88),
    (2.2, [0.2, 0.06, -0.12], 0.72),
    (3.3, [0.08, 0.04, -0.04], 0.85),
    (4.7, [0.13, 0.04, -0.08], 0.8),
    (6.1, [-0.02, -0.01, 0.0], 0.6),
    (7.3, [0.22, 0.1, -0.06], 0.78),
];

impl Palette {
    pub fn new(level: &Skeleton) -> Self {
        let colours = &level.look.palette;
        let trees =
            || level.spec.preset.vegetation.canopy.mix.iter().zip(&level.ground.flora().kinds);
        let mean = |measure: fn(&Kind) -> Vec3| {
            trees().map(|(share, kind)| share.weight * measure(kind)).sum::<Vec3>()
                / trees().map(|(share, _)| share.weight).sum::<f32>().max(1e-6)
        };
        let albedos = colours.materials();
        Self {
            materials: std::array::from_fn(|i| {
                let (period_m, spread, roughness) = FINISHES[i];
                Material { albedo: albedos[i].0.into(), period_m, spread: spread.into(), roughness }
            }),
            heath: colours.heath.0.into(),
            aridity: colours.aridity,
            // Half of a forest seen from afar is the shade between its crowns.
            canopy: 0.55 * mean(|kind| kind.species.foliage.albedo.0.into()),
            autumn: colours.autumn,
            grass_line_m: colours.grass_line_m,
            snow_line_m: colours.snow_line_m,
            turning: mean(|kind| Vec3::splat(turns(kind).into())).x,
            _padding: 0.0,
        }
    }
}

/// Whether its leaves turn in autumn, as `in_season` in `paint.wgsl` has it.
fn turns(kind: &Kind) -> bool {
    matches!(kind.species.foliage.pattern, Pattern::Broadleaf | Pattern::SmallLeaf | Pattern::Frond)
}

/// A layer for each pattern.
pub(crate) fn patterns(gpu: &Gpu, look: &Look, side: u32) -> wgpu::TextureView {
    let texture = |pattern: &Pattern| pattern.texture(look.texture_seed, side as usize);
    let layers: Vec<_> = Pattern::ALL.par_iter().with_max_len(1).map(texture).collect();
    gpu.layers("patterns", wgpu::TextureFormat::Rgba8Unorm, &layers)
}
