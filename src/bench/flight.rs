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
/// How often it rises and sinks in a lap.
const WAVES: f32 = 6.0;

/// Where the flight is in a frame.
pub fn viewer(level: &Skeleton, speed: f32, frame: u32) -> Viewer {
    let radius_m = 0.45 * level.window.size().min_element();
    let outwards = Vec2::from_angle(speed * frame as f32 * FRAME_SECONDS / radius_m);
    let facing = outwards.perp();
    Viewer {
        position: level.window.centre() + outwards * radius_m,
        velocity: facing * speed,
        facing,
    }
}

pub fn viewpoint(level: &Skeleton, viewer: &Viewer) -> Viewpoint {
    let lift =
        smoothstep(0.3, -0.9, (WAVES * (viewer.position - level.window.centre()).to_angle()).cos());
    let eye =
        level.ground.point_at(viewer.position) + Vec3::Y * mix(HEIGHTS_M[0], HEIGHTS_M[1], lift);
    Viewpoint::towards(eye, eye + Vec3::new(viewer.facing.x, -0.12 * lift, viewer.facing.y))
}
