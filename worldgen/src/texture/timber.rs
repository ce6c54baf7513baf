//! Bark, boards and masonry. Their grain runs along the second axis.

use glam::Vec2;

use super::{
    Texel,
    fields::{fracture, noise, warp},
    land::bed,
};
use crate::{Grid, Seed, math::smoothstep};

pub(super) fn bark(seed: Seed, side: usize) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [19, 7], 0.006, 0.4);
    let warp = warp(seed, side, [5, 7], Vec2::new(0.025, 0.06));
    for (spot, plate) in
        canvas.spots.cells_mut().iter_mut().zip(fracture(seed, [13, 3], &warp).cells())
    {
        let raised = smoothstep(0.0, 0.4, plate.from_crack);
        spot.height += 0.016 * raised + 0.003 * plate.height;
        spot.brightness *= (0.55 + 0.45 * raised) * (1.0 + 0.15 * plate.whim);
    }
    canvas.finish(1.0, 0.02)
}

pub(super) fn pale_bark(seed: Seed, side: usize) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [4, 15], 0.002, 0.15);
    let (dashes, scars) =
        (noise(seed.nth(7), side, [7, 47], 0.6), noise(seed.nth(8), side, [4, 7], 0.7));
    for ((spot, dash), scar) in
        canvas.spots.cells_mut().iter_mut().zip(dashes.cells()).zip(scars.cells())
    {
        spot.brightness *= 1.0 - 0.88 * smoothstep(0.42, 0.58, dash.max(scar + 0.3 * dash));
    }
    canvas.finish(1.0, 1.0)
}

pub(super) fn ribs(seed: Seed, side: usize) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [8, 3], 0.002, 0.15);
    for (cell, spot) in canvas.spots.cells_mut().iter_mut().enumerate() {
        let place =
            Vec2::new((cell % side) as f32 * 8.0, (cell / side) as f32 * 24.0) / side as f32;
        let off = (place.fract() - 0.5).abs() * 2.0;
        spot.height += 0.04 * (1.0 - off.x * off.x);
        spot.brightness *= 1.0 - 0.4 * off.x + f32::from(off.x < 0.14 && off.y < 0.4);
    }
    canvas.finish(1.0, 0.05)
}

pub(super) fn boards(seed: Seed, side: usize) -> Grid<Texel> {
    let mut canvas = bed(seed, side, [5, 3], 0.002, 0.15);
    let grain = noise(seed.nth(7), side, [37, 2], 0.75);
    for (spot, grain) in canvas.spots.cells_mut().iter_mut().zip(grain.cells()) {
        spot.height += 0.0025 * grain;
        spot.brightness *= 1.0 + 0.5 * grain;
    }
    canvas.finish(1.0, 0.02)
}

pub(super) fn masonry(seed: Seed, side: usize) -> Grid<Texel> {
    const COURSES: f32 = 6.0;
    let mut canvas = bed(seed, side, [13, 13], 0.005, 0.4);
    let warp = warp(seed, side, [7, 7], Vec2::splat(0.012));
    for (cell, spot) in canvas.spots.cells_mut().iter_mut().enumerate() {
        let place = (Vec2::new((cell % side) as f32, (cell / side) as f32) / side as f32
            + warp.cells()[cell]
            + 1.0)
            .fract();
        let course = seed.nth((place.y * COURSES) as i64);
        let count = (3.0 + 2.5 * course.unit()).floor();
        let along = (place.x + course.nth(9).unit()).fract() * count;
        let from_joint = (0.5 - (Vec2::new(along, place.y * COURSES).fract() - 0.5).abs())
            / Vec2::new(count, COURSES);
        let stone = course.nth(along as i64);
        let raised = smoothstep(0.002, 0.02, from_joint.min_element());
        spot.height += raised * (0.012 + 0.006 * stone.unit());
        spot.brightness *= (0.5 + 0.5 * raised) * (0.75 + 0.5 * stone.nth(0).unit());
        spot.tint += stone.nth(1).unit() - 0.5;
    }
    canvas.finish(1.0, 0.02)
}
