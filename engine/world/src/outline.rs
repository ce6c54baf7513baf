//! The colliders as lines, to be looked at.

use glam::{Vec3, Vec3Swizzles};
use rapier3d::prelude::*;

use crate::World;

/// The ground has two triangles to the square metre, so only this much of it is shown.
const GROUND_M: f32 = 9.0;

impl World {
    /// The edges of what the player can meet within `reach_m`.
    pub fn collider_lines(&self, reach_m: f32) -> Vec<[Vec3; 2]> {
        let (feet, mut lines) = (self.player().feet, Vec::new());
        for collider in self.physics.colliders() {
            let (shape, pose) = (collider.shape().as_typed_shape(), collider.position());
            let (points, edges) = match shape {
                TypedShape::HeightField(ground) => {
                    let triangles = ground.triangles().map(|it| it.vertices().map(|at| *pose * at));
                    let near = triangles.filter(|[a, ..]| a.xz().distance(feet.xz()) < GROUND_M);
                    lines.extend(near.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]));
                    continue;
                }
                _ if pose.translation.xz().distance(feet.xz()) > reach_m => continue,
                TypedShape::Cuboid(cuboid) => cuboid.to_outline(),
                TypedShape::Capsule(capsule) => capsule.to_outline(4),
                TypedShape::ConvexPolyhedron(hull) => {
                    (hull.points().to_vec(), hull.edges().iter().map(|it| it.vertices).collect())
                }
                _ => continue,
            };
            lines.extend(edges.iter().map(|ends| ends.map(|end| *pose * points[end as usize])));
        }
        lines
    }
}
