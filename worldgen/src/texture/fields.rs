//! Smooth and fractured fields that wrap round at their edges.

use glam::Vec2;

use crate::{
    Grid, Seed,
    math::{mix, smoothstep},
    seed::Dice,
};

/// Value noise with a spread of about ±0.5, from `cells` across and down to as fine as `side` holds.
pub(super) fn noise(seed: Seed, side: usize, cells: [usize; 2], gain: f32) -> Grid<f32> {
    let mut sum = Grid::filled(side, side, 0.0);
    let mut amplitude = (1.0 - gain * gain).sqrt();
    let octaves =
        std::iter::successors(Some(cells), |cells| Some(cells.map(|count| 2 * count + 1)));
    for (octave, [across, down]) in
        (0..).zip(octaves.take_while(|cells| cells[0].max(cells[1]) <= side))
    {
        let mut dice = Dice::new(seed.nth(octave));
        let taps = |count: usize, shift: f32| {
            (0..side).map(move |texel| {
                let place = texel as f32 * count as f32 / side as f32 + shift;
                (
                    place as usize % count,
                    (place as usize + 1) % count,
                    smoothstep(0.0, 1.0, place.fract()),
                )
            })
        };
        let (columns, rows): (Vec<_>, _) =
            (taps(across, dice.unit()).collect(), taps(down, dice.unit()));
        let values = Grid::from_fn(across, down, |_, _| amplitude * dice.signed());
        let lines = Grid::from_fn(side, down, |column, row| {
            let (west, east, share) = columns[column];
            mix(values[(west, row)], values[(east, row)], share)
        });
        for (sum, (north, south, share)) in sum.rows_mut().zip(rows) {
            for ((sum, &north), &south) in
                sum.iter_mut().zip(lines.row(north)).zip(lines.row(south))
            {
                *sum += mix(north, south, share);
            }
        }
        amplitude *= gain;
    }
    sum
}

/// A point of broken rock.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    /// On its block's own tilted face, from about -1 to 1.
    pub height: f32,
    /// The distance to the next block, in blocks.
    pub from_crack: f32,
    /// The same all over one block, from -1 to 1.
    pub whim: f32,
}

/// Rock broken into `cells` blocks across and down. `warp` pushes it about, in widths of the square.
pub(super) fn fracture(seed: Seed, [across, down]: [usize; 2], warp: &Grid<Vec2>) -> Grid<Facet> {
    let (mut dice, side) = (Dice::new(seed), warp.width());
    let blocks = Grid::from_fn(across, down, |_, _| {
        (dice.point(), dice.heading() * 1.4 * dice.unit(), dice.signed(), dice.signed())
    });
    // One ring more on each side spares the inner loop from wrapping.
    let blocks = Grid::from_fn(across + 2, down + 2, |i, j| {
        blocks[((i + across - 1) % across, (j + down - 1) % down)]
    });
    let counts = Vec2::new(across as f32, down as f32);
    Grid::from_fn(side, side, |column, row| {
        let share = Vec2::new(column as f32, row as f32) / side as f32 + warp[(column, row)] + 1.0;
        let place = (share - share.as_ivec2().as_vec2()) * counts;
        let (i, j) = ((place.x as usize).min(across - 1), (place.y as usize).min(down - 1));
        let (mut nearest, mut next, mut found) = (f32::MAX, f32::MAX, (Vec2::ZERO, (i, j)));
        for j in j..j + 3 {
            for (i, block) in (i..).zip(&blocks.row(j)[i..i + 3]) {
                let offset = place + 1.0 - Vec2::new(i as i32 as f32, j as i32 as f32) - block.0;
                let square = offset.length_squared();
                next = next.min(square.max(nearest));
                if square < nearest {
                    (nearest, found) = (square, (offset, (i, j)));
                }
            }
        }
        let (_, tilt, lift, whim) = blocks[found.1];
        Facet {
            height: 0.5 * lift + tilt.dot(found.0),
            from_crack: next.sqrt() - nearest.sqrt(),
            whim,
        }
    })
}

/// Two noises that push points by up to about `reach`.
pub(super) fn warp(seed: Seed, side: usize, cells: [usize; 2], reach: Vec2) -> Grid<Vec2> {
    let [x, y] = [0, 1].map(|axis| noise(seed.nth(axis), side, cells, 0.5));
    Grid::from_fn(side, side, |column, row| Vec2::new(x[(column, row)], y[(column, row)]) * reach)
}

/// The mean of the square within `radius` texels of each. The side must be a power of two.
pub(super) fn blurred(field: &Grid<f32>, radius: usize) -> Grid<f32> {
    let (side, per_texel) = (field.width(), 1.0 / (2 * radius + 1) as f32);
    let down_and_turned = |field: &Grid<f32>| {
        let row = |row: usize| field.row((row + side - radius) & (side - 1));
        let mut sums: Vec<f32> =
            (0..side).map(|column| (0..=2 * radius).map(|i| row(i)[column]).sum()).collect();
        let mut turned = field.clone();
        for first in 0..side {
            for (column, sum) in sums.iter_mut().enumerate() {
                turned[(first, column)] = *sum * per_texel;
                *sum += row(first + 2 * radius + 1)[column] - row(first)[column];
            }
        }
        turned
    };
    down_and_turned(&down_and_turned(field))
}
