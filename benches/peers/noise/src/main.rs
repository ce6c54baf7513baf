//! Times a chunk's detail noise beside fastnoise2's Perlin fBm, on one thread and at equal octaves.

use std::{hint::black_box, time::Instant};

use fastnoise2::generator::prelude::*;
use talweg_worldgen::{ChunkKey, DetailSettings, Seed, noise::LACUNARITY};

const CHUNKS: i32 = 4000;
const ROUNDS: usize = 5;

/// Millions of samples a second, in the best of a few rounds.
fn rate(samples: usize, mut chunk: impl FnMut(i32)) -> f64 {
    let mut round = || {
        let start = Instant::now();
        (0..CHUNKS).for_each(&mut chunk);
        f64::from(CHUNKS) * samples as f64 / start.elapsed().as_secs_f64() / 1e6
    };
    (0..ROUNDS).map(|_| round()).fold(0.0, f64::max)
}

fn main() {
    let detail = DetailSettings::default();
    let ours = detail.noise(Seed(1));
    let theirs = perlin().fbm(detail.gain, 0.0, detail.octaves as i32, LACUNARITY).build();
    let mut out = vec![0.0; 65 * 65];
    let talweg =
        rate(out.len(), |x| drop(black_box(ours.on(&ChunkKey { lod: 0, x, z: 0 }.lattice(64)))));
    let peer = rate(out.len(), |x| {
        theirs.gen_uniform_grid_2d(
            black_box(&mut out),
            64 * x,
            0,
            65,
            65,
            1.0 / detail.wavelength_m,
            1,
        );
    });
    println!("{} octaves on 65 x 65 points, in million samples a second", detail.octaves);
    println!("talweg {talweg:.0}, fastnoise2 {peer:.0}, ratio {:.2}", talweg / peer);
}
