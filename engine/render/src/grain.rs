//! A repeating noise texture that roughens the ground below the size of its texels.

use talweg_worldgen::{
    Grid, Seed,
    math::{mix, smoothstep},
};

use crate::Gpu;

const SIDE: usize = 256;

/// Two values of noise from -1 to 1, then the first one's slope, each stored as 0 to 255.
pub(crate) fn texture(gpu: &Gpu, seed: Seed) -> wgpu::Texture {
    let [first, second] = [0, 1].map(|channel| repeating_noise(seed.stream("grain").nth(channel)));
    let mut level = Grid::from_fn(SIDE, SIDE, |x, y| {
        let at = |east: usize, south: usize| first[((x + east) % SIDE, (y + south) % SIDE)];
        [at(0, 0), second[(x, y)], at(1, 0) - at(SIDE - 1, 0), at(0, 1) - at(0, SIDE - 1)]
    });
    let (size, mips) = ([SIDE as u32, SIDE as u32, 1], SIDE.ilog2() + 1);
    let texture = gpu.texture_with_mips(
        "grain",
        size,
        wgpu::TextureFormat::Rgba8Unorm,
        wgpu::TextureUsages::COPY_DST,
        mips,
    );
    for mip in 0..mips {
        gpu.write_texels(
            &texture,
            mip,
            [0; 3],
            &level.map(|texel| texel.map(|value| (127.5 * value + 128.0) as u8)),
        );
        level = Grid::from_fn(level.width() / 2, level.height() / 2, |x, y| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(east, south)| level[(2 * x + east, 2 * y + south)]);
            std::array::from_fn(|channel| {
                four.iter().map(|texel| texel[channel]).sum::<f32>() / 4.0
            })
        });
    }
    texture
}

/// Octaves of value noise, each on a lattice that wraps round.
fn repeating_noise(seed: Seed) -> Grid<f32> {
    let mut noise = Grid::filled(SIDE, SIDE, 0.0);
    for (cells, amplitude) in [(5, 0.3), (11, 0.32), (23, 0.3), (47, 0.27), (97, 0.24), (199, 0.2)]
    {
        let lattice = Grid::from_fn(cells, cells, |x, y| {
            2.0 * seed.nth(((cells << 16) + y * cells + x) as i64).unit() - 1.0
        });
        let taps: Vec<_> = (0..SIDE)
            .map(|texel| (texel * cells / SIDE, (texel * cells % SIDE) as f32 / SIDE as f32))
            .map(|(cell, share)| (cell, (cell + 1) % cells, smoothstep(0.0, 1.0, share)))
            .collect();
        for (row, &(north, south, down)) in noise.rows_mut().zip(&taps) {
            for (value, &(west, east, across)) in row.iter_mut().zip(&taps) {
                let along = |y| mix(lattice[(west, y)], lattice[(east, y)], across);
                *value += amplitude * mix(along(north), along(south), down);
            }
        }
    }
    noise
}
