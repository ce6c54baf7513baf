//! What stands about outdoors.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::{Made, Maker, boards, iron, shade, timber};
use crate::{
    Glow, Paint,
    carpentry::{cloth, stone, wood},
    kit::Lamp,
    texture::Pattern,
};

pub(super) const ALL: &[(&str, Maker)] = &[
    ("street_lamp", street_lamp),
    ("well", well),
    ("stall", stall),
    ("cart", cart),
    ("woodpile", woodpile),
    ("garden", garden),
];

fn street_lamp(made: &mut Made) {
    made.boxes.post([0.0; 2], [-0.5, 0.35], 0.34, stone(0.2));
    made.solid([-0.07, 0.0, -0.07], [0.07, 3.3, 0.07], timber());
    made.block([-0.04, 3.1, -0.8], [0.04, 3.2, 0.12], timber());
    made.beam([0.0, 2.6, 0.0], [0.0, 3.12, -0.5], [0.06; 2], timber());
    made.lantern([0.0, 2.78, -0.68], Glow::ByNight);
    made.lamps.push(Lamp::flame(vec3(0.0, 2.7, -1.3), 40.0));
}

fn well(made: &mut Made) {
    for (course, block) in (0..3u8)
        .flat_map(|course| (0..10u8).map(move |block| (f32::from(course), f32::from(block))))
    {
        let angle = (block + 0.5 * course) * TAU / 10.0;
        let (at, paint) = (
            Vec2::from_angle(angle) * 0.82,
            Paint::new(vec3(0.26, 0.24, 0.2) * shade(block + 3.0 * course), Pattern::Trail),
        );
        made.boxes.add(
            [at.x, 0.13 + 0.28 * course, at.y],
            [0.28, 0.27, 0.58],
            [-angle.to_degrees(), 0.0, 0.0],
            paint,
        );
    }
    made.turned([0.0; 3], &[[-0.8, 1.25], [0.05, 1.25], [0.06, 1.2], [0.06, 0.7]], stone(0.17));
    made.turned(
        [0.0; 3],
        &[[0.0, 0.8], [0.4, 0.75], [0.4, 0.0]],
        Paint::plain(vec3(0.006, 0.012, 0.014)),
    );
    made.obstacle([-0.9, 0.0, -0.9], [0.9, 2.0, 0.9]);
    for side in [-1.0, 1.0] {
        made.boxes.post([0.84 * side, 0.0], [0.8, 2.6], 0.14, timber());
        made.beam(
            [0.0, 2.05, 0.95 * side],
            [0.0, 2.75, 0.0],
            [2.3 + 0.01 * side, 0.07],
            Paint::new(vec3(0.22, 0.09, 0.05), Pattern::Masonry),
        );
    }
    made.beam([-1.05, 1.55, 0.0], [1.05, 1.55, 0.0], [0.12; 2], wood());
    made.boxes.post([0.0; 2], [1.2, 1.55], 0.02, iron());
    made.turned([0.0, 0.98, 0.0], &[[0.0, 0.0], [0.0, 0.11], [0.24, 0.14], [0.2, 0.0]], wood());
}

fn stall(made: &mut Made) {
    for (x, z) in [(-1.3, -0.8), (1.3, -0.8), (-1.3, 0.8), (1.3, 0.8)] {
        made.boxes.post([x, z], [-0.2, 2.35 + 0.25 * z], 0.08, wood());
    }
    for stripe in (0..8u8).map(f32::from) {
        let (x, albedo) = (
            0.36 * (stripe - 3.5),
            if stripe % 2.0 == 0.0 { vec3(0.38, 0.06, 0.04) } else { vec3(0.55, 0.5, 0.4) },
        );
        made.beam([x, 2.1, -1.15], [x, 2.62, 0.95], [0.36, 0.02], cloth(albedo));
        made.block([x - 0.17, 1.92, -1.16], [x + 0.17, 2.1, -1.14], cloth(albedo));
    }
    made.solid([-1.3, 0.0, -0.8], [1.3, 0.82, -0.05], boards(vec3(0.16, 0.11, 0.065)));
    for (x, albedo) in [
        (-0.85, vec3(0.4, 0.07, 0.03)),
        (0.0, vec3(0.14, 0.22, 0.04)),
        (0.85, vec3(0.5, 0.27, 0.04)),
    ] {
        made.block([x - 0.36, 0.82, -0.74], [x + 0.36, 0.94, -0.12], wood());
        made.greenery([x, 0.95, -0.43], [0.32, 0.1, 0.27], albedo);
    }
    made.barrel([0.8, 0.0, 0.45]);
    made.crate_of([-0.7, 0.0, 0.45], 0.6);
}

fn cart(made: &mut Made) {
    made.block([-0.65, 0.6, -1.0], [0.65, 0.68, 1.1], wood());
    made.obstacle([-0.85, 0.0, -1.0], [0.85, 1.3, 1.1]);
    made.lump(
        [0.0, 1.0, 0.05],
        [0.66, 0.5, 1.0],
        0.8,
        Paint::new(vec3(0.36, 0.27, 0.09), Pattern::Grass),
    );
    for side in [-1.0, 1.0] {
        made.beam([0.5 * side, 0.62, -0.9], [0.42 * side, 0.02, -2.4], [0.07; 2], wood());
        for y in [0.76, 0.98] {
            made.block([0.65 * side, y, -1.0], [0.69 * side, y + 0.14, 1.1], wood());
        }
        let hub = vec3(0.8 * side, 0.55, 0.2);
        let rim = [[-0.04, 0.46], [-0.04, 0.55], [0.04, 0.55], [0.04, 0.46], [-0.04, 0.46]];
        let lying = Affine3A::from_rotation_translation(Quat::from_rotation_z(FRAC_PI_2), hub);
        made.mesh.add_turned(lying, timber(), &rim.map(|[y, r]| [y, r, r, 0.0]));
        for spoke in (0..4u8).map(f32::from) {
            made.boxes.add(hub.into(), [0.045, 0.045, 0.96], [0.0, 45.0 * spoke, 0.0], wood());
        }
    }
}

fn woodpile(made: &mut Made) {
    for (row, log) in
        (0..5u8).flat_map(|row| (0..9 - row % 2).map(move |log| (f32::from(row), f32::from(log))))
    {
        let at = [
            0.25 * (log + 0.5 * (row % 2.0) - 4.0),
            0.11 + 0.215 * row,
            0.1 * shade(log + 4.0 * row),
        ];
        made.boxes.add(
            at,
            [0.2, 0.2, 0.85],
            [0.0, 0.0, 37.0 * (log + 3.0 * row)],
            boards(vec3(0.25, 0.17, 0.09) * shade(log + 2.0 * row)),
        );
    }
    for (x, z) in [(-1.25, -0.4), (1.25, -0.4), (-1.25, 0.6), (1.25, 0.6)] {
        made.boxes.post([x, z], [-0.5, 1.6 - 0.25 * z], 0.1, timber());
    }
    made.beam(
        [0.0, 1.78, -0.7],
        [0.0, 1.42, 0.85],
        [2.9, 0.06],
        Paint::new(vec3(0.13, 0.095, 0.065), Pattern::Masonry),
    );
    made.obstacle([-1.3, 0.0, -0.45], [1.3, 1.6, 0.65]);
    made.barrel([1.8, 0.0, 0.1]);
}

/// Beds of cabbages in a fence.
fn garden(made: &mut Made) {
    const HALF_M: f32 = 2.3;
    for side in 0..4 {
        made.facing([0.0; 3], side, |made| {
            for picket in (0..12u8).map(f32::from) {
                let x = HALF_M * (picket / 6.0 - 1.0);
                made.block(
                    [x - 0.05, -0.3, -HALF_M - 0.02],
                    [x + 0.05, 0.9 * shade(picket), -HALF_M + 0.02],
                    boards(Vec3::splat(0.17) * vec3(1.0, 0.85, 0.65)),
                );
            }
            [0.25, 0.6].into_iter().for_each(|y| {
                made.block([-HALF_M, y, -HALF_M], [HALF_M, y + 0.06, -HALF_M + 0.05], wood())
            });
        });
    }
    for bed in [-1.3, 0.0, 1.3] {
        made.block(
            [-1.9, -0.2, bed - 0.4],
            [1.9, 0.2, bed + 0.4],
            Paint::new(vec3(0.07, 0.048, 0.03), Pattern::Soil),
        );
        for head in (0..6u8).map(f32::from) {
            let albedo = vec3(0.08 + 0.02 * bed, 0.15, 0.06 - 0.02 * bed) * shade(head + bed);
            made.turned(
                [0.62 * (head - 2.5), 0.18, bed],
                &[[0.0, 0.1], [0.12, 0.25], [0.26, 0.16], [0.3, 0.0]],
                Paint::new(albedo, Pattern::Gravel),
            );
        }
    }
    made.obstacle([-HALF_M, 0.0, -HALF_M], [HALF_M, 1.2, HALF_M]);
}
