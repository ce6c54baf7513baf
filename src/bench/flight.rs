//! The fixed flight of the benchmarks: a circle round the window's centre, through the thick
//! forest at its edge. It goes by turns at eye level and high over the trees.

use glam::{Vec2, Vec3};
use talweg_world::Viewer;
use talweg_worldgen::{
    Skeleton, Viewpoint,
    math::{mix, smoothstep},
};

pub const FRAME_SECONDS: f32 = 1.0 / 60.0;
const HEIGHTS_M: [f32; 2] = [1.8, 55.0];
/// About how far it flies from one rise to the next.
const WAVE_M: f32 = 480.0;

fn radius_m(level: &Skeleton) -> f32 {
    0.45 * level.window.size().min_element()
}

/// Where the flight is in a frame.
pub fn viewer(level: &Skeleton, speed: f32, frame: u32) -> Viewer {
    let radius_m = radius_m(level);
    let outwards = Vec2::from_angle(speed * frame as f32 * FRAME_SECONDS / radius_m);
    let facing = outwards.perp();
    Viewer {
        position: level.window.centre() + outwards * radius_m,
        velocity: facing * speed,
        facing,
    }
}

pub fn viewpoint(level: &Skeleton, viewer: &Viewer) -> Viewpoint {
    let waves = (std::f32::consts::TAU * radius_m(level) / WAVE_M).round();
    let lift =
        smoothstep(0.3, -0.9, (waves * (viewer.position - level.window.centre()).to_angle()).cos());
    let eye =
        level.ground.point_at(viewer.position) + Vec3::Y * mix(HEIGHTS_M[0], HEIGHTS_M[1], lift);
    Viewpoint::towards(eye, eye + Vec3::new(viewer.facing.x, -0.12 * lift, viewer.facing.y))
}
