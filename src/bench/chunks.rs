//! How fast chunks are made.

use std::hint::black_box;

use anyhow::Result;
use glam::Vec3;
use noise::{MultiFractal, NoiseFn};
use rayon::prelude::*;
use serde_json::{Value, json};
use talweg_world::StreamSettings;
use talweg_worldgen::{Chunk, ChunkKey, DetailSettings, Grid, Lattice, chunk};

use crate::level::Order;

/// Each rate is measured over at least this long.
const LEAST_SECONDS: f64 = 0.25;

pub fn measure(order: &Order, settings: &StreamSettings) -> Result<Value> {
    let (level, cells) = (order.generate()?, settings.chunk_size_m);
    let ground = &level.ground;
    let rate = |lod: u8, work: &(dyn Fn(ChunkKey) + Sync)| {
        let centre = ChunkKey::containing(level.window.centre(), lod, cells);
        let keys: Vec<_> = (0..64).map(|i| centre.shifted(i % 8 - 4, i / 8 - 4)).collect();
        let (mut made, mut seconds) = (0, 0.0);
        while seconds < LEAST_SECONDS {
            seconds += super::timed(|| keys.par_iter().copied().for_each(work)).1;
            made += keys.len();
        }
        made as f64 / seconds
    };
    let threads = rayon::current_num_threads() as f64;
    let microseconds = |work: &(dyn Fn(&Lattice) + Sync)| {
        1e6 * threads / rate(0, &|key| work(&key.lattice(cells)))
    };

    let by_lod: Vec<_> = (0..8)
        .map(|lod| rate(lod, &|key| drop(black_box(Chunk::generate(ground, key, cells)))))
        .collect();
    let (detail, plain) =
        (order.spec.preset.detail.noise(order.spec.seed), plain_noise(&order.spec.preset.detail));
    Ok(json!({
        "chunks_per_second": by_lod[0],
        "baseline_chunks_per_second": rate(0, &|key| drop(black_box(baseline(&plain, &key.lattice(cells))))),
        "chunks_per_second_by_lod": by_lod,
        "stage_microseconds": {
            "heights": microseconds(&|lattice| drop(black_box(ground.heights(lattice)))),
            "detail_noise_in_heights": microseconds(&|lattice| drop(black_box(detail.on(lattice)))),
            "shading": microseconds(&|lattice| drop(black_box(chunk::shading(ground, lattice)))),
            "cover": microseconds(&|lattice| drop(black_box(chunk::cover(ground, lattice)))),
        },
    }))
}

fn plain_noise(detail: &DetailSettings) -> noise::Fbm<noise::Perlin> {
    let noise =
        noise::Fbm::new(1).set_octaves(detail.octaves as usize).set_persistence(detail.gain.into());
    noise.set_frequency((1.0 / detail.wavelength_m).into())
}

/// Heights and normals of the same sizes from the `noise` crate, a point at a time. It reads no
/// region and makes no cover, so it does less than a chunk takes.
fn baseline(noise: &impl NoiseFn<f64, 2>, vertices: &Lattice) -> (Grid<f32>, Grid<Vec3>) {
    let step = chunk::TEXELS_PER_CELL;
    let fine = Lattice::square(
        vertices.origin,
        (vertices.columns - 1) * step + 1,
        vertices.spacing_m / step as f32,
    );
    let heights = Grid::from_fn(fine.columns, fine.rows, |column, row| {
        noise.get(fine.point(column, row).as_dvec2().into()) as f32
    });
    let normals = Grid::from_fn(fine.columns, fine.rows, |column, row| {
        let rise = heights.gradient(column, row) / fine.spacing_m;
        Vec3::new(-rise.x, 1.0, -rise.y).normalize()
    });
    (
        Grid::from_fn(vertices.columns, vertices.rows, |column, row| {
            heights[(column * step, row * step)]
        }),
        normals,
    )
}
