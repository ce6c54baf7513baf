//! The obstacles of the greybox scene. Each stands in its own lane, which runs north.

use glam::{Quat, Vec3};

use crate::{Paint, Solid};

/// The z at which every lane's obstacle begins.
pub(crate) const START_Z: f32 = -8.0;
/// The x of each ramp, and its slope in degrees. Each rises by `RAMP_HEIGHT_M`.
pub const RAMPS: [(f32, f32); 7] = [
    (-32.0, 10.0),
    (-28.0, 20.0),
    (-24.0, 30.0),
    (-20.0, 38.0),
    (-16.0, 42.0),
    (-12.0, 50.0),
    (-8.0, 60.0),
];
/// The height of each ramp's landing.
pub(crate) const RAMP_HEIGHT_M: f32 = 3.0;
/// The x of each flight of four steps, and the height of a step in metres.
pub const STEPS: [(f32, f32); 5] = [(-2.0, 0.1), (2.0, 0.2), (6.0, 0.35), (10.0, 0.5), (14.0, 0.8)];
/// The x of each gap between two decks, and its width in metres.
pub const GAPS: [(f32, f32); 5] = [(20.0, 1.0), (24.0, 2.0), (28.0, 3.0), (32.0, 4.5), (36.0, 6.5)];
/// The height of those decks.
pub(crate) const DECK_HEIGHT_M: f32 = 1.5;
/// The z at which each gap begins.
pub const GAP_Z: f32 = -22.0;

const HALF_WIDTH_M: f32 = 1.5;

pub(crate) fn solids() -> Vec<Solid> {
    let mut solids = Vec::new();
    // Lanes turn from grey to orange as they get harder.
    let tint = |lane: usize, lanes: usize| {
        Vec3::splat(0.35).lerp(Vec3::new(0.55, 0.17, 0.04), lane as f32 / (lanes - 1) as f32)
    };
    for (lane, (x, degrees)) in RAMPS.into_iter().enumerate() {
        let albedo = tint(lane, RAMPS.len());
        let (ramp, top_z) = ramp(x, degrees, RAMP_HEIGHT_M, albedo);
        solids.extend([ramp, block(x, top_z, 6.0, RAMP_HEIGHT_M, albedo)]);
    }
    for (lane, (x, rise_m)) in STEPS.into_iter().enumerate() {
        let step = |i: u8| {
            let length_m = if i == 3 { 6.0 } else { 1.0 };
            block(
                x,
                START_Z - f32::from(i),
                length_m,
                rise_m * f32::from(i + 1),
                tint(lane, STEPS.len()),
            )
        };
        solids.extend((0..4).map(step));
    }
    for (lane, (x, width_m)) in GAPS.into_iter().enumerate() {
        let albedo = tint(lane, GAPS.len());
        let (ramp, top_z) = ramp(x, 20.0, DECK_HEIGHT_M, albedo);
        let near = block(x, top_z, top_z - GAP_Z, DECK_HEIGHT_M, albedo);
        solids.extend([ramp, near, block(x, GAP_Z - width_m, 8.0, DECK_HEIGHT_M, albedo)]);
    }
    solids
}

/// A box on the ground, from `z` northwards.
fn block(x: f32, z: f32, length_m: f32, height_m: f32, albedo: Vec3) -> Solid {
    let half_size = Vec3::new(HALF_WIDTH_M, height_m / 2.0, length_m / 2.0);
    Solid {
        centre: Vec3::new(x, half_size.y, z - half_size.z),
        half_size,
        rotation: Quat::IDENTITY,
        paint: Paint::plain(albedo),
    }
}

/// A tilted box whose top rises from the ground at [`START_Z`], and the z at which it ends.
fn ramp(x: f32, degrees: f32, height_m: f32, albedo: Vec3) -> (Solid, f32) {
    let rotation = Quat::from_rotation_x(degrees.to_radians());
    let (along, up) = (rotation * Vec3::NEG_Z, rotation * Vec3::Y);
    let half_size = Vec3::new(HALF_WIDTH_M - 0.01, height_m / 2.0, height_m / along.y / 2.0);
    let centre = Vec3::new(x, 0.0, START_Z) + along * half_size.z - up * half_size.y;
    (
        Solid { centre, half_size, rotation, paint: Paint::plain(albedo) },
        START_Z + along.z * 2.0 * half_size.z,
    )
}
