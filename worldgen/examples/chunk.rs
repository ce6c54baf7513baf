//! A level and one of its chunks, with no GPU, window or physics.

use talweg_worldgen::glam::Vec3Swizzles;
use talweg_worldgen::{Catalogued, Chunk, ChunkKey, LevelSpec, Preset, Progress, Seed, Skeleton};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let spec = LevelSpec::new(Preset::find("valley")?, Seed(7))?;
    let level = Skeleton::generate(&spec, &Progress::default())?;
    let (ground, spawn) = (&level.ground, level.spawn.xz());
    println!("the spawn is {:.1} m up, on {:?}", ground.height_at(spawn), ground.cover_at(spawn));

    let chunk = Chunk::generate(ground, ChunkKey::containing(spawn, 0, 64), 64);
    let (low_m, high_m) = chunk.heights.range();
    let plants: usize = chunk.plants.iter().map(Vec::len).sum();
    println!("its chunk runs from {low_m:.1} to {high_m:.1} m, and has {plants} plants");
    assert!((low_m - 0.1..high_m + 0.1).contains(&level.spawn.y) && plants > 0);
    Ok(())
}
