//! The shells of rooms, in timber and plaster, and of dungeons, in stone.

use glam::{Vec2, Vec3, vec3};

use super::{INDOOR_CELL_M, Made, Maker, ROOM_HEIGHT_M, boards, shade, timber};
use crate::{
    Glow, Paint,
    carpentry::stone,
    kit::{Lamp, Mask},
    texture::Pattern,
};

const HALF_M: f32 = INDOOR_CELL_M / 2.0;
const VAULT_M: f32 = 4.4;
const STRAIGHT: Mask = Mask(0b1010);
const OAK: Vec3 = vec3(0.2, 0.125, 0.065);

pub(super) const ALL: &[(&str, Maker)] = &[
    ("floorboards", floorboards),
    ("joists", |made| {
        ceiling(made, ROOM_HEIGHT_M, boards(0.8 * OAK));
        for z in [-0.67, 0.0, 0.67] {
            made.block(
                [-HALF_M, ROOM_HEIGHT_M - 0.17, z - 0.07],
                [HALF_M, ROOM_HEIGHT_M, z + 0.07],
                timber(),
            );
        }
    }),
    ("timber_wall", |made| timber_wall(made, STRAIGHT)),
    ("timber_corner", |made| timber_wall(made, Mask(0b0011))),
    ("timber_window", |made| {
        timber_wall(made, STRAIGHT);
        both_faces(made, 0.13, window);
        let intensity = vec3(0.8, 0.9, 1.0) * 6.0;
        made.lamps.push(Lamp { position: Vec3::Y * 1.9, reach_m: 9.0, intensity, is_window: true });
    }),
    ("timber_exit", |made| {
        timber_wall(made, STRAIGHT);
        both_faces(made, 0.17, |made| made.door(0.0, 0.7 * OAK, timber()));
    }),
    ("flagstones", flagstones),
    ("vault", |made| {
        ceiling(made, VAULT_M, stone(0.1));
        for side in [0, 1] {
            let low = VAULT_M - 0.24 - 0.02 * side as f32;
            made.facing([0.0; 3], side, |made| {
                made.block([-0.14, low, -HALF_M], [0.14, VAULT_M, HALF_M], dressed(5.0))
            });
        }
    }),
    ("pillar", |made| {
        let rings = [
            [0.3, 0.46],
            [0.42, 0.36],
            [2.7, 0.31],
            [2.76, 0.38],
            [2.84, 0.31],
            [3.6, 0.42],
            [4.1, 0.8],
            [VAULT_M, 1.25],
        ];
        made.turned([0.0; 3], &rings, stone(0.27));
        made.boxes.post([0.0; 2], [0.0, 0.3], 0.98, dressed(0.0));
        made.obstacle([-0.4, 0.0, -0.4], [0.4, VAULT_M, 0.4]);
    }),
    ("stone_wall", |made| stone_wall(made, STRAIGHT)),
    ("stone_end", |made| stone_wall(made, Mask(0b0001))),
    ("stone_corner", |made| stone_wall(made, Mask(0b0011))),
    ("stone_split", |made| stone_wall(made, Mask(0b0111))),
    ("stone_cross", |made| stone_wall(made, Mask(0b1111))),
    ("stone_pier", |made| {
        stone_wall(made, STRAIGHT);
        pier(made);
    }),
    ("stone_arch", arch),
    ("stone_exit", |made| {
        stone_wall(made, STRAIGHT);
        both_faces(made, 0.33, |made| made.door(0.0, 0.6 * OAK, dressed(1.0)));
    }),
];

/// Cut stone, with no joints.
pub(super) fn dressed(number: f32) -> Paint {
    Paint::new(vec3(0.29, 0.275, 0.24) * shade(number), Pattern::Trail)
}

fn both_faces(made: &mut Made, face_m: f32, maker: impl Fn(&mut Made)) {
    made.facing([0.0, 0.0, -face_m], 0, &maker);
    made.facing([0.0, 0.0, face_m], 2, &maker);
}

fn ceiling(made: &mut Made, y: f32, paint: Paint) {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    made.mesh.add_face(&corners.map(|[x, z]| vec3(x * HALF_M, y, z * HALF_M)), paint);
}

fn floorboards(made: &mut Made) {
    for plank in (0..8u8).map(f32::from) {
        let x = 0.25 * plank - HALF_M;
        made.block(
            [x + 0.004, -0.05, -HALF_M],
            [x + 0.246, 0.0, HALF_M],
            boards(OAK * shade(plank)),
        );
    }
    made.paving(Vec2::splat(-HALF_M), Vec2::splat(HALF_M), -0.02, timber());
}

fn flagstones(made: &mut Made) {
    let flags = [
        [0.0, 0.0, 0.8, 0.7],
        [0.8, 0.0, 2.0, 0.7],
        [0.0, 0.7, 1.15, 1.3],
        [1.15, 0.7, 2.0, 2.0],
        [0.0, 1.3, 0.5, 2.0],
        [0.5, 1.3, 1.15, 2.0],
    ];
    for (number, [west, north, east, south]) in
        (0u8..).map(f32::from).zip(flags.map(|it| it.map(|it| it - HALF_M)))
    {
        let paint = Paint::new(vec3(0.2, 0.19, 0.17) * shade(number), Pattern::Trail);
        made.block(
            [west + 0.015, -0.1, north + 0.015],
            [east - 0.015, 0.03 * (shade(2.0 * number) - 1.18), south - 0.015],
            paint,
        );
    }
    made.paving(Vec2::splat(-HALF_M), Vec2::splat(HALF_M), -0.03, Paint::plain(Vec3::splat(0.03)));
}

/// Makes an arm that runs north from the middle for each side of a mask.
fn arms(made: &mut Made, mask: Mask, arm: impl Fn(&mut Made)) {
    (0..4).filter(|&side| mask.has(side)).for_each(|side| made.facing([0.0; 3], side, &arm));
}

fn timber_wall(made: &mut Made, mask: Mask) {
    arms(made, mask, |made| {
        made.block(
            [-0.12, 0.0, -HALF_M],
            [0.12, ROOM_HEIGHT_M, 0.0],
            Paint::plain(vec3(0.46, 0.4, 0.3)),
        );
        made.obstacle([-0.16, 0.0, -HALF_M], [0.16, ROOM_HEIGHT_M, 0.16]);
        for plank in (0..5u8).map(f32::from) {
            made.block(
                [-0.14, 0.0, -0.2 * plank - 0.196],
                [0.14, 0.9, -0.2 * plank - 0.004],
                boards(0.62 * OAK * shade(plank)),
            );
        }
        for (low, high) in [(0.0, 0.12), (0.88, 0.96), (ROOM_HEIGHT_M - 0.3, ROOM_HEIGHT_M + 0.02)]
        {
            made.block([-0.16, low, -HALF_M], [0.16, high, 0.0], timber());
        }
        made.block([-0.175, 0.0, -HALF_M], [0.175, ROOM_HEIGHT_M + 0.03, 0.08 - HALF_M], timber());
    });
    if mask != STRAIGHT {
        made.boxes.post([0.0; 2], [0.0, ROOM_HEIGHT_M + 0.03], 0.44, timber());
    }
}

fn window(made: &mut Made) {
    made.block([-0.56, 1.2, -0.03], [0.56, 2.46, 0.0], timber());
    made.glowing(Glow::Always, true, |made| {
        made.block([-0.47, 1.29, -0.04], [0.47, 2.37, 0.0], Paint::plain(vec3(0.42, 0.5, 0.56)))
    });
    for x in [-0.16, 0.16] {
        made.block([x - 0.017, 1.25, -0.06], [x + 0.017, 2.4, 0.0], timber());
    }
    for y in [1.64, 2.0] {
        made.block([-0.5, y, -0.055], [0.5, y + 0.034, 0.0], timber());
    }
    made.block([-0.64, 1.16, -0.16], [0.64, 1.22, 0.0], boards(OAK));
}

fn stone_wall(made: &mut Made, mask: Mask) {
    arms(made, mask, |made| {
        made.block([-0.25, 0.0, -HALF_M], [0.25, VAULT_M, 0.0], stone(0.22));
        made.obstacle([-0.3, 0.0, -HALF_M], [0.3, VAULT_M, 0.3]);
        made.block([-0.31, 0.0, -HALF_M], [0.31, 0.32, 0.0], dressed(0.0));
        made.block([-0.33, VAULT_M - 0.5, -HALF_M], [0.33, VAULT_M - 0.3, 0.0], dressed(2.0));
        made.block([-0.42, VAULT_M - 0.3, -HALF_M], [0.42, VAULT_M + 0.02, 0.0], dressed(0.0));
    });
    if mask != STRAIGHT {
        pier(made);
    }
}

fn pier(made: &mut Made) {
    for course in (0..7u8).map(f32::from) {
        let low = course * VAULT_M / 7.0;
        let width_m = if course == 0.0 || course == 6.0 { 0.95 } else { 0.76 };
        made.boxes.post(
            [0.0; 2],
            [low + 0.015, low + VAULT_M / 7.0 + if course == 6.0 { 0.04 } else { 0.0 }],
            width_m,
            dressed(course),
        );
    }
}

/// An open doorway.
fn arch(made: &mut Made) {
    const SPRING_M: f32 = 2.0;
    for side in [-1.0, 1.0] {
        made.obstacle([0.8 * side, 0.0, -0.36], [HALF_M * side, VAULT_M, 0.36]);
        for course in (0..4u8).map(f32::from) {
            made.block(
                [0.8 * side, 0.5 * course + 0.015, -0.36],
                [1.15 * side, 0.5 * (course + 1.0), 0.36],
                dressed(course + side),
            );
        }
        made.block([0.82 * side, SPRING_M, -0.25], [HALF_M * side, 2.85, 0.25], stone(0.22));
    }
    for stone in (0..9u8).map(f32::from) {
        let degrees = 20.0 * stone + 10.0;
        let at = Vec2::from_angle(degrees.to_radians()) * 0.99;
        made.boxes.add(
            [at.x, SPRING_M + at.y, 0.0],
            [0.38, 0.38, 0.7 + 0.02 * (stone % 2.0)],
            [0.0, 0.0, degrees],
            dressed(stone),
        );
    }
    made.solid([-HALF_M, 2.85, -0.25], [HALF_M, VAULT_M, 0.25], stone(0.22));
    made.block([-HALF_M, VAULT_M - 0.3, -0.42], [HALF_M, VAULT_M + 0.02, 0.42], dressed(0.0));
}
