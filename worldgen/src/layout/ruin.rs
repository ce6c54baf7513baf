//! The ruin: broken walls round a square, with one door.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::{Paint, Seed, Solid, math::mix, texture::Pattern};

/// The level ground that it stands on, which leaves room to walk right round it.
pub(super) const PAD_RADIUS_M: f32 = 12.0;
/// A circle that passes clear of its corners, on that pad.
pub(super) const WALK_ROUND_M: f32 = 10.0;

const BLOCK_M: f32 = 1.6;
const BLOCKS_A_SIDE: u8 = 6;
const STONE: Vec3 = Vec3::new(0.15, 0.14, 0.12);

/// Its walls, with the door towards a point. The lowest is still too high to jump onto.
pub(super) fn walls(centre: Vec3, facing: Vec2, seed: Seed) -> Vec<Solid> {
    let towards = facing - centre.xz();
    let front = Quat::from_rotation_y(libm::atan2f(towards.x, towards.y));
    let half_m = BLOCK_M * f32::from(BLOCKS_A_SIDE) / 2.0;
    let block = |(side, place): (u8, u8)| {
        let draw = |what: &str| seed.stream(what).nth((side * BLOCKS_A_SIDE + place).into()).unit();
        let rotation = front * Quat::from_rotation_y(f32::from(side) * std::f32::consts::FRAC_PI_2);
        let is_corner = place == 0 || place == BLOCKS_A_SIDE - 1;
        let height_m =
            mix(1.7, 3.0, draw("height")) + if is_corner { 1.6 * draw("corner") } else { 0.0 };
        let offset = Vec3::new(
            (f32::from(place) + 0.5) * BLOCK_M - half_m,
            height_m / 2.0 - 0.2,
            half_m - 0.3,
        );
        let half_size =
            Vec3::new(BLOCK_M / 2.0, height_m / 2.0 + 0.2, mix(0.38, 0.46, draw("thickness")));
        Solid {
            centre: centre + rotation * offset,
            half_size,
            rotation,
            paint: Paint::new(STONE * mix(0.9, 1.1, draw("shade")), Pattern::Masonry),
        }
    };
    let is_door = |&(side, place): &(u8, u8)| side == 0 && (place == 2 || place == 3);
    (0..4)
        .flat_map(|side| (0..BLOCKS_A_SIDE).map(move |place| (side, place)))
        .filter(|place| !is_door(place))
        .map(block)
        .collect()
}
