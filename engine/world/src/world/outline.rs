//! The colliders as lines, to be looked at.

use glam::{Vec3, Vec3Swizzles};
use rapier3d::{parry::bounding_volume::Aabb, prelude::*};

use crate::World;

/// The ground has two triangles to the square metre, so only this much of it is shown.
const GROUND_M: f32 = 9.0;

impl World {
    /// The edges of what the player can meet within `reach_m`.
    pub fn collider_lines(&self, reach_m: f32) -> Vec<[Vec3; 2]> {
        let (feet, mut lines) = (self.player().feet, Vec::new());
        for collider in self.physics().colliders() {
            let (shape, pose) = (collider.shape().as_typed_shape(), collider.position());
            let (points, edges) = match shape {
                TypedShape::HeightField(ground) => {
                    let near =
                        Aabb::from_half_extents(feet - pose.translation, Vec3::splat(GROUND_M));
                    ground.map_elements_in_local_aabb(&near, &mut |_, triangle| {
                        let [a, b, c] = triangle.vertices().map(|corner| *pose * corner);
                        lines.extend([[a, b], [b, c], [c, a]]);
                    });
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
