//! Fits the sun's shadow maps round the view.

use glam::{DVec3, Mat4, Vec3, camera::rh};
use talweg_worldgen::Viewpoint;

pub(crate) const CASCADES: usize = 3;

/// Where the first cascade ends. The others divide the rest of the reach evenly by ratio.
const NEAREST_END_M: f32 = 16.0;

/// Things this far towards the light still cast. Land further off does so by its horizon map.
const FURTHEST_CASTER_M: f32 = 120.0;

pub(crate) struct Cascade {
    pub clip_from_relative: Mat4,
    /// The distance from the eye up to which it is used.
    pub end_m: f32,
    pub texel_m: f32,
}

/// `spread` is the tangent of the angle from the middle of the picture to its corner.
///
/// Each cascade is a sphere, whose size does not change as the camera turns, and it moves only by
/// whole texels. So the edges of shadows stay put.
pub(crate) fn fit(
    view: &Viewpoint,
    spread: f32,
    towards_sun: Vec3,
    texels: u32,
    reach_m: f32,
) -> [Cascade; CASCADES] {
    let sun_from_world = rh::view::look_to_mat4(Vec3::ZERO, -towards_sun, Vec3::Y);
    let cosine = 1.0 / (1.0 + spread * spread).sqrt();
    std::array::from_fn(|index| {
        let end_m =
            NEAREST_END_M * (reach_m / NEAREST_END_M).powf(index as f32 / (CASCADES - 1) as f32);
        // The smallest sphere round the eye and all that is in view within `end_m`.
        let ahead_m = (0.5 * end_m / cosine).min(end_m * cosine);
        let radius_m = 1.02 * (end_m * end_m + ahead_m * (ahead_m - 2.0 * end_m * cosine)).sqrt();
        let texel_m = 2.0 * radius_m / texels as f32;

        let to_sun = |point: Vec3| -> DVec3 {
            sun_from_world.as_dmat4().transform_vector3(point.as_dvec3())
        };
        let centre = to_sun(view.eye) + to_sun(view.forward() * ahead_m);
        let snapped = (centre / f64::from(texel_m)).round() * f64::from(texel_m);
        let Vec3 { x, y, z } = (snapped - to_sun(view.eye)).as_vec3();
        let sunward = -z - radius_m - FURTHEST_CASTER_M;
        let shadeward = -z + radius_m;
        let projection = rh::proj::directx::orthographic(
            x - radius_m,
            x + radius_m,
            y - radius_m,
            y + radius_m,
            shadeward,
            sunward,
        );
        Cascade { clip_from_relative: projection * sun_from_world, end_m, texel_m }
    })
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;

    #[test]
    fn a_point_keeps_its_place_within_a_texel_as_the_camera_moves_and_turns() {
        let (sun, point) = (Vec3::new(0.6, 0.64, 0.48), Vec3::new(7003.0, 210.0, -7000.0));
        let within_texel = |eye: Vec3, yaw: f32| {
            fit(&Viewpoint { eye, yaw, pitch: -0.2 }, 1.1, sun, 2048, 420.0).map(|cascade| {
                cascade.clip_from_relative.transform_point3(point - eye).xy() * 1024.0
            })
        };
        let first = within_texel(point + 2.0, 0.0);
        for step in 1..40 {
            let moved = within_texel(
                point + Vec3::new(0.13, 0.02, -0.21) * step as f32,
                0.37 * step as f32,
            );
            for (a, b) in first.iter().zip(moved) {
                assert!(((*a - b) - (*a - b).round()).length() < 0.01, "{a} became {b}");
            }
        }
    }
}
