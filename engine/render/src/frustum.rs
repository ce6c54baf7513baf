//! Leaves out what a view cannot see.

use glam::{Mat4, Vec3, Vec4};

/// The planes round what a projection shows, facing inwards.
pub(crate) struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn new(clip_from_relative: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    /// Whether any of a box might show.
    pub fn shows(&self, min: Vec3, max: Vec3) -> bool {
        self.0.iter().all(|plane| {
            let innermost = Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), max, min);
            plane.dot(innermost.extend(1.0)) >= 0.0
        })
    }
}
