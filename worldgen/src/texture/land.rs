//! The patterns of the ground.

use glam::{Vec2, Vec3};

use super::{
    Texel,
    canvas::{Canvas, Spot},
    fields::{fracture, noise, warp},
};
use crate::{
    Grid, Seed,
    math::{mix, smoothstep},
    seed::Dice,
};

/// Bare, uneven ground, whose brightness varies by `contrast`.
pub(super) fn bed(
    seed: Seed,
    side: usize,
    cells: [usize; 2],
    relief: f32,
    contrast: f32,
) -> Canvas {
    let lumps = noise(seed.nth(0), side, cells, 0.56);
    let grit = noise(seed.nth(1), side, [9, 9], 0.93);
    let tint = noise(seed.nth(2), side, [5, 5], 0.75);
    Canvas::new(side, |i, j| Spot {
        height: relief * lumps[(i, j)],
        brightness: 1.0 + contrast * grit[(i, j)],
        tint: tint[(i, j)],
    })
}

pub(super) fn grass(seed: Seed, side: usize) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [9, 9], 0.002, 0.3);
    let mut dice = Dice::new(seed);
    canvas
        .spots
        .cells_mut()
        .iter_mut()
        .for_each(|spot| (spot.brightness, spot.tint) = (0.5 * spot.brightness, 0.6));
    for _ in 0..2200 {
        let root = dice.point();
        let lean = dice.heading() * 0.5;
        let size = dice.unit();
        let dryness = dice.signed();
        let length = mix(0.018, 0.05, size * size);
        for _ in 0..14 {
            let from = root + dice.heading() * 0.008 * dice.unit();
            let to = from + (dice.heading() + lean) * length * dice.between(0.4, 1.0);
            let look = if dice.unit() < 0.06 {
                (1.5, 1.0)
            } else {
                (dice.between(0.75, 1.25), 0.35 * (dryness + dice.signed()))
            };
            canvas.stroke(
                [from.extend(0.002), to.extend(0.002 + length * dice.between(0.1, 0.5))],
                0.0016,
                |t| 1.0 - t * t,
                look,
            );
        }
    }
    canvas.finish(0.22, 0.008)
}

pub(super) fn forest_floor(seed: Seed, side: usize) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [6, 6], 0.004, 0.5);
    let mut dice = Dice::new(seed);
    canvas
        .spots
        .cells_mut()
        .iter_mut()
        .for_each(|spot| (spot.brightness, spot.tint) = (0.75 * spot.brightness, spot.tint - 0.6));
    // Count, length and half the width of needles, leaves and twigs.
    for (count, length, half_width) in
        [(9000, 0.022, 0.0008), (4200, 0.026, 0.0075), (70, 0.14, 0.0025)]
    {
        for _ in 0..count {
            let from = dice.point().extend(dice.between(-0.001, 0.004));
            let size = dice.between(0.6, 1.2);
            let to = from + (dice.heading() * length * size).extend(0.003 * dice.signed());
            let outline = |t: f32| {
                if length > 0.1 {
                    1.0 - 0.5 * t
                } else {
                    (4.0 * t * (1.0 - t)).sqrt() * (1.2 - 0.5 * t)
                }
            };
            canvas.stroke(
                [from, to],
                half_width * size,
                outline,
                (dice.between(0.6, 1.5), dice.between(-0.1, 0.9)),
            );
        }
    }
    canvas.finish(0.6, 0.005)
}

pub(super) fn earth(seed: Seed, side: usize, relief: f32, stones: u32) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [7, 7], relief, 0.32);
    let mut dice = Dice::new(seed);
    for _ in 0..3 * stones {
        let (size, at) = (dice.unit() * dice.unit(), dice.point());
        let radius = mix(0.002, 0.03, size * size * size);
        canvas.stone(&mut dice, at.extend(-0.15 * radius - 0.0004), radius, 0.5);
    }
    canvas.finish(1.0, 0.004)
}

pub(super) fn stones(seed: Seed, side: usize, largest: f32, roundness: f32) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [9, 9], 0.002, 0.6);
    let mut dice = Dice::new(seed);
    for (share, cover) in [(0.14, 0.8), (0.3, 0.9), (0.55, 0.5), (1.0, 0.2)] {
        let radius = largest * share;
        for _ in 0..(cover / (radius * radius)) as u32 {
            let centre = dice.point().extend(0.15 * radius * dice.unit());
            let size = dice.between(0.55, 1.0);
            canvas.stone(&mut dice, centre, radius * size, roundness);
        }
    }
    canvas.finish(0.8, 0.11 * largest)
}

pub(super) fn sand(seed: Seed, side: usize) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [4, 4], 0.004, 0.14);
    let bends = noise(seed, side, [4, 3], 0.4);
    for (cell, (spot, bend)) in canvas.spots.cells_mut().iter_mut().zip(bends.cells()).enumerate() {
        let phase = (19.0 * (cell / side) as f32 / side as f32 + 1.6 * bend + 8.0).fract();
        spot.height += 0.004 * smoothstep(0.0, 1.0, (phase / 0.7).min((1.0 - phase) / 0.3));
    }
    canvas.finish(1.0, 0.012)
}

/// Rock broken at several sizes, each given as its blocks across and down and its relief.
fn broken(seed: Seed, warp: &Grid<Vec2>, sizes: &[([usize; 2], f32)], relief: f32) -> Canvas {
    let side = warp.width();
    let (mut canvas, open) = (bed(seed, side, [7, 9], relief, 0.4), noise(seed, side, [6, 6], 0.6));
    for (i, &(cells, relief)) in (3..).zip(sizes) {
        let facets = fracture(seed.nth(i), cells, warp);
        for ((spot, facet), open) in
            canvas.spots.cells_mut().iter_mut().zip(facets.cells()).zip(open.cells())
        {
            // Most joints are closed, or the rock would be paving.
            let crack = smoothstep(0.0, 0.5, *open + 0.3 * facet.whim)
                * (1.0 - smoothstep(0.0, 0.07, facet.from_crack));
            spot.height +=
                relief * (facet.height * smoothstep(-0.08, 0.2, facet.from_crack) - 0.25 * crack);
            spot.brightness *= (1.0 + 0.09 * facet.whim) * (1.0 - 0.3 * crack);
            spot.tint += 0.2 * facet.whim;
        }
    }
    canvas
}

pub(super) fn rock(seed: Seed, side: usize) -> Grid<Texel> {
    let warp = warp(seed.stream("warp"), side, [3, 3], Vec2::splat(0.035));
    broken(seed, &warp, &[([3, 6], 0.04), ([7, 17], 0.014), ([21, 37], 0.004)], 0.009)
        .finish(1.0, 0.016)
}

pub(super) fn crag(seed: Seed, side: usize) -> Grid<Texel> {
    let warp = warp(seed.stream("warp"), side, [4, 3], Vec2::new(0.045, 0.03));
    let mut canvas =
        broken(seed, &warp, &[([7, 3], 0.04), ([17, 7], 0.018), ([41, 23], 0.007)], 0.01);
    let beds = noise(seed.stream("beds"), side, [2, 19], 0.7);
    let stains = noise(seed.stream("stains"), side, [23, 3], 0.7);
    for ((spot, bed), stain) in
        canvas.spots.cells_mut().iter_mut().zip(beds.cells()).zip(stains.cells())
    {
        spot.height += 0.0015 * bed;
        spot.brightness *= 1.0 + 0.1 * bed + 0.25 * stain;
        spot.tint += 0.5 * bed;
    }
    canvas.finish(1.0, 0.014)
}

pub(super) fn sward(seed: Seed, side: usize) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [9, 9], 0.004, 0.36);
    let mut dice = Dice::new(seed);
    let rough = noise(seed, side, [5, 5], 0.6);
    for _ in 0..9000 {
        let (at, size) = (dice.point(), dice.unit());
        let cell = ((at.x * side as f32) as usize, (at.y * side as f32) as usize);
        if rough[cell] + 0.5 * dice.signed() > 0.15 {
            let foot = Vec3::new(at.x, at.y, canvas.spots[cell].height - 0.0008);
            canvas.stone(&mut dice, foot, mix(0.002, 0.006, size * size), 1.0);
        }
    }
    canvas.finish(0.5, 0.014)
}

pub(super) fn mottle(seed: Seed, side: usize) -> Grid<Texel> {
    let (first, second) =
        (noise(seed.nth(0), side, [4, 4], 0.72), noise(seed.nth(1), side, [3, 3], 0.62));
    let lumps = noise(seed.nth(2), side, [11, 11], 0.55);
    Canvas::new(side, |i, j| Spot {
        height: 0.01 * lumps[(i, j)],
        brightness: 1.0 + 0.8 * first[(i, j)],
        tint: 0.8 * second[(i, j)],
    })
    .finish(1.0, 1.0)
}
