//! Where a camera is and where it looks.

use glam::{Mat4, Vec3, Vec3Swizzles};

/// Where a camera is and where it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewpoint {
    /// Its position.
    pub eye: Vec3,
    /// Radians clockwise from north.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
}

impl Viewpoint {
    /// Looks from one point at another.
    pub fn towards(eye: Vec3, target: Vec3) -> Self {
        let along = target - eye;
        Self {
            eye,
            yaw: libm::atan2f(along.x, -along.z),
            pitch: libm::atan2f(along.y, along.xz().length()),
        }
    }

    /// Turns an offset from the eye into the view's own space: right, up, and -Z ahead.
    pub fn view_from_relative(&self) -> Mat4 {
        Mat4::from_rotation_x(-self.pitch) * Mat4::from_rotation_y(self.yaw)
    }

    /// The unit direction in which it looks.
    pub fn forward(&self) -> Vec3 {
        let level = libm::cosf(self.pitch);
        Vec3::new(
            libm::sinf(self.yaw) * level,
            libm::sinf(self.pitch),
            -libm::cosf(self.yaw) * level,
        )
    }
}
