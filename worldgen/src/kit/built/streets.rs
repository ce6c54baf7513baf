//! Cobbled streets, and the paving of a square.

use glam::{Vec2, vec2, vec3};

use super::{Made, Maker, TOWN_CELL_M, shade};
use crate::{
    Paint,
    kit::{Mask, piece::PAVED_M},
    texture::Pattern,
};

const HALF_CELL_M: f32 = TOWN_CELL_M / 2.0;
/// Half the width of the cobbles.
const HALF_M: f32 = 2.9;

pub(super) const ALL: &[(&str, Maker)] = &[
    ("road_end", |made| road(made, Mask(0b0001))),
    ("road_straight", |made| road(made, Mask(0b0101))),
    ("road_corner", |made| road(made, Mask(0b0011))),
    ("road_split", |made| road(made, Mask(0b0111))),
    ("road_cross", |made| road(made, Mask(0b1111))),
    ("paving", |made| {
        let reach = Vec2::splat(HALF_CELL_M);
        made.paving(-reach, reach, PAVED_M, Paint::new(vec3(0.165, 0.14, 0.11), Pattern::Masonry));
    }),
];

fn road(made: &mut Made, mask: Mask) {
    let cobbles = Paint::new(vec3(0.135, 0.118, 0.096), Pattern::Gravel);
    made.paving(Vec2::splat(-HALF_M), Vec2::splat(HALF_M), PAVED_M, cobbles);
    for side in 0..4 {
        made.facing([0.0; 3], side, |made| {
            if !mask.has(side) {
                return kerb(made, vec2(-HALF_M, -HALF_M), vec2(HALF_M, -HALF_M));
            }
            made.paving(vec2(-HALF_M, -HALF_CELL_M), vec2(HALF_M, -HALF_M), PAVED_M, cobbles);
            for x in [-HALF_M, HALF_M] {
                kerb(made, vec2(x, -HALF_M), vec2(x, -HALF_CELL_M));
            }
        });
    }
}

/// A row of flat stones along the grid, low enough to drive over.
fn kerb(made: &mut Made, from: Vec2, to: Vec2) {
    let count = (from.distance(to) / 0.95).round();
    let (step, aside) = ((to - from) / count, (to - from).normalize().perp() * 0.17);
    for stone in (0..count as u8).map(f32::from) {
        let (a, b) = (from + step * (stone + 0.02) - aside, from + step * (stone + 0.98) + aside);
        let paint = Paint::new(vec3(0.19, 0.175, 0.145) * shade(stone + from.x), Pattern::Trail);
        made.block([a.x, -0.1, a.y], [b.x, 0.03 * shade(2.0 * stone), b.y], paint);
    }
}
