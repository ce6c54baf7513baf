//! A simple hiker of rigid parts, 1.8 m tall, who faces north with their feet at the origin.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::{Mesh, Paint, math::saturate};

const HIP: Vec3 = vec3(0.1, 0.94, 0.0);
const KNEE: Vec3 = vec3(0.0, -0.44, 0.0);
const SHOULDER: Vec3 = vec3(0.235, 1.43, 0.0);
const ELBOW: Vec3 = vec3(0.0, -0.29, 0.0);

/// The ground covered by two steps.
const STRIDE_M: f32 = 2.6;

const JACKET: Vec3 = vec3(0.52, 0.075, 0.03);
const TROUSERS: Vec3 = vec3(0.045, 0.06, 0.085);
const LEATHER: Vec3 = vec3(0.09, 0.05, 0.025);
const SKIN: Vec3 = vec3(0.5, 0.29, 0.19);
const CANVAS: Vec3 = vec3(0.42, 0.28, 0.06);

/// The trunk, a thigh, a shin, an upper arm and a forearm, each with its joint at the origin.
pub fn parts() -> [Mesh; 5] {
    let part = |shapes: &[([f32; 3], [f32; 3], f32, Vec3)]| {
        let mut mesh = Mesh::default();
        for &(centre, half_size, roundness, albedo) in shapes {
            let placement = Affine3A::from_scale_rotation_translation(
                half_size.into(),
                Quat::IDENTITY,
                centre.into(),
            );
            mesh.add_rounded(placement, roundness, Paint::plain(albedo));
        }
        mesh
    };
    [
        part(&[
            ([0.0, 0.96, 0.0], [0.18, 0.11, 0.115], 0.7, TROUSERS),
            ([0.0, 1.24, 0.0], [0.2, 0.28, 0.125], 0.6, JACKET),
            ([0.0, 1.63, -0.01], [0.095, 0.12, 0.105], 1.0, SKIN),
            ([0.0, 1.71, 0.0], [0.18, 0.018, 0.19], 1.0, LEATHER),
            ([0.0, 1.74, 0.0], [0.1, 0.06, 0.11], 0.8, LEATHER),
            ([0.0, 1.24, 0.21], [0.16, 0.22, 0.11], 0.55, CANVAS),
            ([0.0, 1.5, 0.2], [0.21, 0.06, 0.065], 0.8, TROUSERS),
        ]),
        part(&[([0.0, -0.21, 0.0], [0.085, 0.28, 0.095], 0.8, TROUSERS)]),
        part(&[
            ([0.0, -0.19, 0.0], [0.068, 0.24, 0.072], 0.8, TROUSERS),
            ([0.0, -0.44, -0.045], [0.062, 0.06, 0.135], 0.6, LEATHER),
        ]),
        part(&[([0.0, -0.13, 0.0], [0.058, 0.2, 0.064], 0.8, JACKET)]),
        part(&[
            ([0.0, -0.11, 0.0], [0.048, 0.15, 0.052], 0.8, JACKET),
            ([0.0, -0.29, 0.0], [0.036, 0.06, 0.046], 1.0, SKIN),
        ]),
    ]
}

/// What a pose follows from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gait {
    /// Where the feet are.
    pub feet: Vec3,
    /// Radians clockwise from north.
    pub heading: f32,
    /// Metres a second over the ground.
    pub speed: f32,
    /// Metres covered so far.
    pub walked_m: f64,
}

/// Each part to draw, by its index in [`parts`], and where it goes.
pub fn pose(gait: &Gait) -> [(usize, Affine3A); 9] {
    let effort = saturate(gait.speed / 3.0) * (0.6 + 0.4 * saturate(gait.speed / 7.0));
    let phase = (gait.walked_m / f64::from(STRIDE_M)).fract() as f32 * TAU;
    let joint = |at: Vec3, forwards: f32| {
        Affine3A::from_rotation_translation(Quat::from_rotation_x(forwards), at)
    };
    let dip = Vec3::Y * -0.03 * effort * (1.0 - libm::cosf(2.0 * phase));
    let root =
        Affine3A::from_rotation_translation(Quat::from_rotation_y(-gait.heading), gait.feet + dip);
    let trunk = root
        * joint(Vec3::Y * HIP.y, -0.18 * effort)
        * Affine3A::from_translation(Vec3::Y * -HIP.y);
    let limbs = |side: f32, phase: f32| {
        let (swing, mirror) = (libm::sinf(phase) * effort, vec3(side, 1.0, 1.0));
        let thigh = root * joint(HIP * mirror, 0.75 * swing + 0.15 * effort);
        let shin = thigh * joint(KNEE, -effort * (0.25 + 1.2 * libm::cosf(phase + 0.5).max(0.0)));
        let arm = trunk * joint(SHOULDER * mirror, -0.7 * swing);
        [(1, thigh), (2, shin), (3, arm), (4, arm * joint(ELBOW, 0.2 + 1.1 * effort))]
    };
    let ([a, b, c, d], [e, f, g, h]) = (limbs(1.0, phase), limbs(-1.0, phase + PI));
    [(0, trunk), a, b, c, d, e, f, g, h]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_rest_the_figure_stands_on_its_feet_and_is_1_8_m_tall() {
        let parts = parts();
        let heights: Vec<f32> = pose(&Gait::default())
            .iter()
            .flat_map(|&(part, at)| {
                parts[part].vertices.iter().map(move |v| at.transform_point3(v.position).y)
            })
            .collect();
        let (low, high) = crate::grid::range(&heights);
        assert!(low.abs() < 0.01 && (high - 1.8).abs() < 0.01, "{low} to {high}");
    }
}
