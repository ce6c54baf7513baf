//! The fixed flight of the benchmarks: a circle round the window's centre, 30 m above the ground.

use glam::{Vec2, Vec3};
use talweg_world::Viewer;
use talweg_worldgen::{Skeleton, Viewpoint};

pub const FRAME_SECONDS: f32 = 1.0 / 60.0;
const HEIGHT_M: f32 = 30.0;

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
    let eye = level.ground.point_at(viewer.position) + Vec3::Y * HEIGHT_M;
    Viewpoint::towards(eye, eye + Vec3::new(viewer.facing.x, -0.12, viewer.facing.y))
}
