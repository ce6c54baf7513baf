//! How fast chunks are made.

use std::hint::black_box;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use talweg_world::StreamSettings;
use talweg_worldgen::{Chunk, ChunkKey, Lattice, chunk, vegetation::Layer};

use super::baseline::Baseline;
use crate::level::Order;

/// Each rate is measured over at least this long.
const LEAST_SECONDS: f64 = 0.25;

pub fn measure(order: &Order, settings: &StreamSettings) -> Result<Value> {
    let (level, cells) = (order.generate()?, settings.chunk_size_m);
    let ground = &level.ground;
    let mut wooded: Vec<_> = ChunkKey::within(level.window.centre(), 600.0, 0, cells).collect();
    wooded.sort_by_cached_key(|key| {
        std::cmp::Reverse(ground.plants(&[Layer::Canopy], &key.bounds(cells)).len())
    });
    // At LOD 0, those with the most trees. Else a square of them round the window's centre.
    let rate = |lod: u8, work: &(dyn Fn(ChunkKey) + Sync)| {
        let centre = ChunkKey::containing(level.window.centre(), lod, cells);
        let keys: Vec<_> =
            (0..64)
                .map(|i| {
                    if lod == 0 { wooded[i as usize] } else { centre.shifted(i % 8 - 4, i / 8 - 4) }
                })
                .collect();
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
    let (detail, plain) = (
        order.save.spec.preset.detail.noise(order.save.spec.seed),
        Baseline::new(&order.save.spec.preset),
    );
    let colliders = |lattice: &Lattice| {
        black_box(talweg_world::build_colliders(&level, &lattice.bounds()));
    };
    let complete = |key: ChunkKey| {
        black_box(Chunk::generate(ground, key, cells));
        colliders(&key.lattice(cells));
    };
    Ok(json!({
        "chunks_per_second": rate(0, &complete),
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
