//! What stands in a dungeon, and over the way down to it.

use glam::{Vec2, vec3};

use super::{Made, Maker, boards, furniture::jug, iron, shade, timber, walls::dressed};
use crate::{
    Paint,
    carpentry::{cloth, stone},
    kit::Lamp,
    texture::Pattern,
};

pub(super) const ALL: &[(&str, Maker)] = &[
    ("crypt_door", crypt_door),
    ("torch", |made| {
        made.block([-0.06, 1.75, -0.04], [0.06, 2.0, 0.0], iron());
        made.beam([0.0, 1.7, -0.04], [0.0, 2.2, -0.26], [0.05; 2], timber());
        made.turned([0.0, 2.14, -0.26], &[[0.0, 0.03], [0.14, 0.085], [0.12, 0.0]], iron());
        made.flame([0.0, 2.24, -0.26], 0.34);
        made.lamps.push(Lamp::flame(vec3(0.0, 2.4, -0.85), 8.0));
    }),
    ("brazier", brazier),
    ("tomb", tomb),
    ("urns", |made| {
        for (x, z, size) in [(-0.5, 0.0, 3.6), (0.1, 0.05, 2.6), (0.55, -0.08, 1.9)] {
            jug(made, [x, 0.0, z], 0, size);
        }
        made.obstacle([-0.8, 0.0, -0.3], [0.7, 0.8, 0.3]);
    }),
    ("rubble", |made| {
        for i in (0..12u8).map(f32::from) {
            let (at, size_m) = (
                Vec2::from_angle(2.4 * i) * (0.75 - 0.06 * i),
                0.24 + 0.16 * (shade(i) - 0.8) / 0.36,
            );
            made.boxes.add(
                [at.x, 0.07 + 0.022 * i, 0.4 * at.y],
                [1.3 * size_m, 0.7 * size_m, size_m],
                [67.0 * i, 3.0 * i - 14.0, 9.0],
                dressed(i),
            );
        }
    }),
    ("banner", |made| {
        made.beam([-0.6, 3.15, -0.08], [0.6, 3.15, -0.08], [0.04; 2], iron());
        for (fold, low) in (0u8..).map(f32::from).zip([1.5, 1.3, 1.1, 1.3, 1.5]) {
            let (x, albedo) = (
                0.19 * (fold - 2.5),
                if fold == 2.0 { vec3(0.4, 0.27, 0.06) } else { vec3(0.2, 0.025, 0.025) },
            );
            made.block(
                [x, low, -0.09 - 0.015 * (fold % 2.0)],
                [x + 0.19, 3.15, -0.07],
                cloth(albedo),
            );
        }
    }),
    ("chest", chest),
];

fn crypt_door(made: &mut Made) {
    made.block([-1.25, -1.0, -0.9], [1.25, 2.55, 0.9], stone(0.17));
    for side in [-1.0, 1.0] {
        made.obstacle([0.55 * side, -1.0, -0.9], [1.25 * side, 3.0, 0.9]);
        made.beam(
            [1.5 * side, 2.45, 0.0],
            [0.0, 3.3, 0.0],
            [2.2 + 0.01 * side, 0.18],
            Paint::new(vec3(0.1, 0.11, 0.085), Pattern::Masonry),
        );
    }
    made.obstacle([-1.25, -1.0, 0.0], [1.25, 3.0, 0.9]);
    for side in [0, 2] {
        made.facing([0.0; 3], side, |made| {
            made.mesh.add_face(
                &[vec3(1.25, 2.55, -0.9), vec3(-1.25, 2.55, -0.9), vec3(0.0, 3.26, -0.9)],
                stone(0.17),
            )
        });
    }
    made.facing([0.0, 0.0, -0.9], 0, |made| made.door(0.0, vec3(0.07, 0.05, 0.035), dressed(0.0)));
    made.flame([1.0, 1.9, -1.1], 0.3);
    made.beam([1.0, 1.5, -0.9], [1.0, 1.95, -1.1], [0.05; 2], iron());
}

fn brazier(made: &mut Made) {
    made.boxes.post([0.0; 2], [0.0, 0.14], 1.5, dressed(0.0));
    made.turned(
        [0.0; 3],
        &[[0.14, 0.42], [0.3, 0.38], [0.36, 0.24], [0.8, 0.22], [0.86, 0.34], [0.86, 0.0]],
        dressed(1.0),
    );
    made.turned(
        [0.0; 3],
        &[[0.86, 0.2], [0.98, 0.45], [1.16, 0.58], [1.16, 0.52], [1.08, 0.0]],
        iron(),
    );
    for i in (0..6u8).map(f32::from) {
        let at = Vec2::from_angle(2.4 * i) * 0.12 * i.sqrt();
        made.flame([at.x, 1.08, at.y], 0.75 - 0.08 * i);
    }
    made.lamps.push(Lamp::flame(vec3(0.0, 2.1, 0.0), 14.0));
    made.obstacle([-0.55, 0.0, -0.55], [0.55, 1.5, 0.55]);
}

fn tomb(made: &mut Made) {
    made.block([-0.8, 0.0, -1.3], [0.8, 0.16, 1.3], dressed(0.0));
    made.solid([-0.55, 0.0, -1.05], [0.55, 0.85, 1.05], stone(0.27));
    made.block([-0.63, 0.85, -1.13], [0.63, 0.98, 1.13], dressed(1.0));
    made.lump([0.0, 1.06, 0.15], [0.25, 0.13, 0.75], 0.7, dressed(3.0));
    made.lump([0.0, 1.1, -0.76], [0.13; 3], 1.0, dressed(3.0));
    for [x, z] in [[-0.7, -1.2], [0.7, -1.2], [-0.7, 1.2], [0.7, 1.2]] {
        made.turned(
            [x, 0.16, z],
            &[[0.0, 0.04], [0.3, 0.04], [0.3, 0.0]],
            cloth(vec3(0.55, 0.5, 0.38)),
        );
        made.flame([x, 0.46, z], 0.1);
    }
    made.lamps
        .push(Lamp { intensity: vec3(1.6, 2.6, 4.0), ..Lamp::flame(vec3(0.0, 2.9, 0.0), 6.0) });
}

fn chest(made: &mut Made) {
    let (oak, gold) = (boards(vec3(0.17, 0.08, 0.035)), Paint::plain(vec3(0.7, 0.45, 0.08)));
    made.block([-0.95, 0.0, -0.7], [0.95, 0.15, 0.7], dressed(0.0));
    made.solid([-0.55, 0.15, -0.33], [0.55, 0.65, 0.33], oak);
    made.lump([0.0, 0.66, 0.0], [0.55, 0.2, 0.33], 0.6, oak);
    for x in [-0.38, 0.38] {
        made.lump([x, 0.5, 0.0], [0.04, 0.375, 0.35], 0.35, gold);
    }
    made.block([-0.07, 0.52, -0.36], [0.07, 0.7, -0.3], gold);
    made.lamps.push(Lamp::flame(vec3(0.0, 2.2, -0.6), 7.0));
}
