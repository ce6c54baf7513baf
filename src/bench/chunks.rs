//! How fast chunks are made.

use std::{cmp::Reverse, hint::black_box};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use talweg_world::StreamSettings;
use talweg_worldgen::{Chunk, ChunkKey, Lattice, Skeleton, chunk, vegetation::Layer};

use super::baseline::Baseline;
use crate::level::Order;

/// Each rate is measured over at least this long.
const LEAST_SECONDS: f64 = 0.25;

/// 64 chunks round the window's centre: at LOD 0 those with the most trees, and else a square of them.
fn sample(level: &Skeleton, lod: u8, cells: u32) -> Vec<ChunkKey> {
    let centre = level.window.centre();
    if lod > 0 {
        return (0..64)
            .map(|i| ChunkKey::containing(centre, lod, cells).shifted(i % 8 - 4, i / 8 - 4))
            .collect();
    }
    let mut wooded: Vec<_> = ChunkKey::within(centre, 600.0, 0, cells).collect();
    wooded.sort_by_cached_key(|key| {
        Reverse(level.ground.plants(&[Layer::Canopy], &key.bounds(cells)).len())
    });
    wooded.into_iter().take(64).collect()
}

/// Each thread has the whole sample to do, so that none waits for the others.
fn per_second(keys: &[ChunkKey], work: &(dyn Fn(ChunkKey) + Sync)) -> f64 {
    let keys = keys.repeat(rayon::current_num_threads());
    let mut made = 0;
    let mut seconds = 0.0;
    while seconds < LEAST_SECONDS {
        seconds += super::timed(|| keys.par_iter().copied().for_each(work)).1;
        made += keys.len();
    }
    made as f64 / seconds
}

/// LOD 0 chunks with their colliders.
pub fn complete_per_second(level: &Skeleton, cells: u32) -> f64 {
    per_second(&sample(level, 0, cells), &|key| make_complete(level, key, cells))
}

/// Makes a chunk and its colliders, and throws them away.
pub fn make_complete(level: &Skeleton, key: ChunkKey, cells: u32) {
    black_box(Chunk::generate(&level.ground, key, cells));
    black_box(talweg_world::build_colliders(level, &key.bounds(cells)));
}

pub fn measure(order: &Order, settings: &StreamSettings) -> Result<Value> {
    let (level, cells) = (order.generate()?, settings.chunk_size_m);
    let ground = &level.ground;
    let samples = [0, 1, 2, 3, 4, 5, 6, 7].map(|lod| sample(&level, lod, cells));
    let rate = |lod: usize, work: &(dyn Fn(ChunkKey) + Sync)| per_second(&samples[lod], work);
    let threads = rayon::current_num_threads() as f64;
    let microseconds = |work: &(dyn Fn(&Lattice) + Sync)| {
        1e6 * threads / rate(0, &|key| work(&key.lattice(cells)))
    };

    let by_lod: Vec<_> = (0..8)
        .map(|lod| rate(lod, &|key| drop(black_box(Chunk::generate(ground, key, cells)))))
        .collect();
    let detail = order.save.spec.preset.detail.noise(order.save.spec.seed);
    let plain = Baseline::new(&order.save.spec.preset);
    let colliders = |lattice: &Lattice| {
        black_box(talweg_world::build_colliders(&level, &lattice.bounds()));
    };
    Ok(json!({
        "chunks_per_second": complete_per_second(&level, cells),
        "baseline_chunks_per_second": rate(0, &|key| drop(black_box(plain.chunk(&key.lattice(cells))))),
        "baseline_noise_microseconds": microseconds(&|lattice| drop(black_box(plain.heights(lattice)))),
        "chunks_per_second_by_lod": by_lod,
        "stage_microseconds": {
            "heights": microseconds(&|lattice| drop(black_box(ground.heights(lattice)))),
            "detail_noise_in_heights": microseconds(&|lattice| drop(black_box(detail.on(lattice)))),
            "shading": microseconds(&|lattice| drop(black_box(chunk::shading(ground, lattice)))),
            "cover": microseconds(&|lattice| drop(black_box(chunk::cover(ground, lattice)))),
            "plants": microseconds(&|lattice| drop(black_box(ground.plants(&Layer::ALL, &lattice.bounds())))),
            "colliders": microseconds(&colliders),
        },
    }))
}
