//! How fast places are laid out on one thread, beside another library's published figures.

use std::{f32::consts::TAU, hint::black_box};

use anyhow::Result;
use glam::{Vec2, uvec2, vec2};
use serde_json::{Value, json};
use talweg_worldgen::{
    Seed,
    kit::{Tileset, Use},
    places::{Interior, Track, dungeon, roads, room, town},
};

/// Each job is timed in this many batches, each of this many seeds in turn.
const BATCHES: usize = 51;
const SEEDS: i64 = 20;

/// The median batch's time for one run, and the mean of what the runs return.
fn job(name: &str, published: Option<(f64, f64)>, work: impl Fn(Seed) -> usize) -> Value {
    let batch = || (0..SEEDS).map(|seed| black_box(work(Seed(seed)))).sum::<usize>();
    let microseconds = super::median_microseconds(BATCHES, batch) / SEEDS as f64;
    let tiles = batch() / SEEDS as usize;
    let mut job = json!({ "name": name, "microseconds": microseconds, "tiles": tiles });
    if let Some((tiles, microseconds)) = published {
        job["published_tiles"] = tiles.into();
        job["published_microseconds"] = microseconds.into();
    }
    job
}

pub fn measure() -> Result<Value> {
    let streets = Tileset::load("town", Use::Town, 8.0)?;
    let rooms = Tileset::load("rooms", Use::Rooms, 2.0)?;
    let vaults = Tileset::load("dungeon", Use::Dungeon, 2.0)?;
    let corner =
        |i: u8| Vec2::from_angle(f32::from(i) * TAU / 10.0) * if i % 3 == 1 { 90.0 } else { 132.0 };
    let circuit: Vec<_> = (0..10).map(corner).collect();
    let across = (0..6u8)
        .map(f32::from)
        .map(|i| [vec2(0.0, 48.0 * i), vec2(130.0, 48.0 * i + 16.0), vec2(250.0, 48.0 * i)]);
    let down = (0..7u8)
        .map(f32::from)
        .map(|i| [vec2(40.0 * i, 0.0), vec2(40.0 * i, 120.0), vec2(40.0 * i + 8.0, 250.0)]);
    let network: Vec<_> = across.chain(down).collect();
    let tiles = |interior: Interior| interior.shell.len() + interior.furniture.len();
    Ok(json!({ "jobs": [
        job("track from a closed spline", Some((120.0, 13.0)), |seed| roads::from_spline(&streets, &circuit, true, seed).len()),
        job("road network of 13 paths", Some((397.0, 32.0)), |seed| roads::from_polylines(&streets, &network, seed).len()),
        job("town 24x24", Some((547.0, 71.0)), |seed| town(&streets, uvec2(24, 24), seed).len()),
        job("town 60x60", Some((2710.0, 822.0)), |seed| town(&streets, uvec2(60, 60), seed).len()),
        job("dungeon floor 48x48", Some((1180.0, 137.0)), |seed| tiles(dungeon(&vaults, uvec2(48, 48), seed))),
        job("dungeon floor 96x96", Some((3616.0, 932.0)), |seed| tiles(dungeon(&vaults, uvec2(96, 96), seed))),
        job("interior 4x4", Some((41.0, 20.0)), |seed| tiles(room(&rooms, uvec2(4, 4), seed))),
        job("interior 12x10", Some((186.0, 407.0)), |seed| tiles(room(&rooms, uvec2(12, 10), seed))),
        job("frames of a banked ribbon", None, |_| Track::from_spline(&circuit, 0.0, 11.0, 7.0).frames.len()),
    ]}))
}
