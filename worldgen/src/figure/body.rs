//! The hiker's meshes. Each has its joint at the origin, and faces north.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, vec3};

use crate::{Mesh, Paint, Vertex, texture::Pattern};

/// One mesh of the figure. Left and right limbs share theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Part {
    Hips,
    Chest,
    Head,
    Thigh,
    Shin,
    Boot,
    Arm,
    Forearm,
}

fn cloth(red: f32, green: f32, blue: f32) -> Paint {
    Paint::new(vec3(red, green, blue), Pattern::Snow)
}

#[derive(Default)]
struct Builder(Mesh);

impl Builder {
    /// A tube through rings from the bottom up, each as its height, half width, half depth and z.
    fn turned(self, paint: Paint, rings: &[[f32; 4]]) -> Self {
        self.placed(Affine3A::IDENTITY, paint, rings)
    }

    fn placed(mut self, placement: Affine3A, paint: Paint, rings: &[[f32; 4]]) -> Self {
        const SIDES: u32 = 14;
        let point = |ring: usize, side: f32| {
            let ([y, width, depth, z], way) =
                (rings[ring.min(rings.len() - 1)], Vec2::from_angle(side * TAU / SIDES as f32));
            placement.transform_point3(vec3(width * way.x, y, z - depth * way.y))
        };
        for (ring, side) in
            (0..rings.len()).flat_map(|ring| (0..=SIDES).map(move |side| (ring, side)))
        {
            let (here, at) = (self.0.vertices.len() as u32, side as f32);
            let round = |ring: usize| point(ring, at + 0.5) - point(ring, at - 0.5);
            let normal = (round(ring) + round(ring + 1) + round(ring.saturating_sub(1)))
                .cross(point(ring + 1, at) - point(ring.saturating_sub(1), at));
            self.0.vertices.push(Vertex::new(
                point(ring, at),
                normal,
                Vec2::new(at / SIDES as f32, 1.5 * rings[ring][0]),
                paint,
            ));
            if ring + 1 < rings.len() && side < SIDES {
                let above = here + SIDES + 1;
                self.0.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
            }
        }
        self
    }

    /// A rounded box by its middle, half its size, and how far it is tipped forwards.
    fn lump(
        mut self,
        paint: Paint,
        centre: [f32; 3],
        half: [f32; 3],
        roundness: f32,
        tip: f32,
    ) -> Self {
        let placement = Affine3A::from_scale_rotation_translation(
            half.into(),
            Quat::from_rotation_x(-tip),
            centre.into(),
        );
        self.0.add_rounded(placement, roundness, paint);
        self
    }

    fn both_sides(self, add: impl Fn(Self, f32) -> Self) -> Self {
        add(add(self, -1.0), 1.0)
    }
}

/// The mesh of each [`Part`], in order.
pub fn parts() -> [Mesh; 8] {
    let (jacket, trousers, canvas) =
        (cloth(0.36, 0.075, 0.035), cloth(0.06, 0.068, 0.078), cloth(0.25, 0.185, 0.07));
    let (leather, wool, skin) =
        (cloth(0.075, 0.043, 0.024), cloth(0.2, 0.21, 0.19), Paint::plain(vec3(0.46, 0.28, 0.19)));
    let (felt, hair, new) = (cloth(0.1, 0.085, 0.05), cloth(0.045, 0.026, 0.015), Builder::default);
    let lying = Affine3A::from_rotation_translation(
        Quat::from_rotation_z(TAU / 4.0),
        vec3(0.0, -0.055, 0.215),
    );
    [
        new().turned(
            trousers,
            &[
                [-0.13, 0.0, 0.0, 0.0],
                [-0.09, 0.15, 0.1, 0.01],
                [-0.01, 0.175, 0.12, 0.012],
                [0.12, 0.15, 0.1, 0.0],
            ],
        ),
        new()
            .turned(
                jacket,
                &[
                    [-0.08, 0.14, 0.1, 0.0],
                    [-0.07, 0.182, 0.13, 0.0],
                    [0.08, 0.165, 0.118, 0.0],
                    [0.27, 0.185, 0.13, -0.008],
                    [0.39, 0.2, 0.108, 0.0],
                    [0.445, 0.15, 0.085, 0.005],
                    [0.48, 0.075, 0.07, 0.01],
                    [0.53, 0.07, 0.068, 0.012],
                    [0.51, 0.0, 0.0, 0.0],
                ],
            )
            .turned(
                canvas,
                &[
                    [0.01, 0.0, 0.0, 0.22],
                    [0.02, 0.13, 0.085, 0.21],
                    [0.08, 0.165, 0.115, 0.215],
                    [0.3, 0.158, 0.11, 0.215],
                    [0.42, 0.135, 0.09, 0.2],
                    [0.45, 0.0, 0.0, 0.2],
                ],
            )
            .lump(felt, [0.0, 0.425, 0.215], [0.15, 0.055, 0.115], 0.7, -0.2)
            .lump(canvas, [0.0, 0.14, 0.325], [0.095, 0.08, 0.035], 0.6, 0.0)
            .placed(
                lying,
                cloth(0.06, 0.11, 0.12),
                &[
                    [-0.23, 0.0, 0.0, 0.0],
                    [-0.23, 0.06, 0.06, 0.0],
                    [-0.2, 0.072, 0.072, 0.0],
                    [0.2, 0.072, 0.072, 0.0],
                    [0.23, 0.06, 0.06, 0.0],
                    [0.23, 0.0, 0.0, 0.0],
                ],
            )
            .both_sides(|chest, side| {
                chest
                    .lump(leather, [0.07 * side, 0.31, 0.317], [0.012, 0.11, 0.006], 0.2, 0.1)
                    .lump(leather, [0.12 * side, -0.055, 0.215], [0.012, 0.077, 0.077], 0.9, 0.0)
                    .lump(leather, [0.105 * side, 0.3, 0.0], [0.024, 0.168, 0.137], 0.85, 0.0)
                    .lump(canvas, [0.165 * side, 0.15, 0.215], [0.035, 0.085, 0.055], 0.7, 0.0)
            }),
        new()
            .turned(
                skin,
                &[
                    [-0.02, 0.048, 0.05, 0.005],
                    [0.06, 0.046, 0.05, 0.0],
                    [0.075, 0.058, 0.078, -0.02],
                    [0.13, 0.076, 0.092, -0.012],
                    [0.2, 0.08, 0.096, -0.005],
                    [0.27, 0.0, 0.0, 0.0],
                ],
            )
            .lump(skin, [0.0, 0.15, -0.104], [0.013, 0.024, 0.016], 0.9, -0.3)
            .lump(hair, [0.0, 0.165, 0.022], [0.083, 0.078, 0.084], 0.9, 0.0)
            .both_sides(|head, side| {
                head.lump(hair, [0.032 * side, 0.178, -0.09], [0.011, 0.007, 0.007], 1.0, 0.0).lump(
                    skin,
                    [0.082 * side, 0.16, 0.0],
                    [0.009, 0.024, 0.015],
                    1.0,
                    0.0,
                )
            })
            .turned(
                felt,
                &[
                    [0.215, 0.0, 0.0, 0.0],
                    [0.198, 0.155, 0.172, -0.012],
                    [0.206, 0.158, 0.175, -0.012],
                    [0.228, 0.094, 0.108, 0.0],
                    [0.29, 0.078, 0.092, 0.0],
                    [0.305, 0.055, 0.07, 0.0],
                    [0.295, 0.0, 0.0, 0.0],
                ],
            ),
        new().turned(
            trousers,
            &[
                [-0.5, 0.0, 0.0, 0.0],
                [-0.46, 0.058, 0.062, 0.0],
                [-0.36, 0.068, 0.074, -0.004],
                [-0.14, 0.088, 0.097, 0.0],
                [0.02, 0.082, 0.1, 0.005],
                [0.08, 0.0, 0.0, 0.0],
            ],
        ),
        new()
            .turned(
                trousers,
                &[
                    [-0.27, 0.04, 0.04, 0.0],
                    [-0.25, 0.062, 0.066, 0.008],
                    [-0.13, 0.064, 0.074, 0.012],
                    [0.0, 0.06, 0.064, 0.0],
                    [0.055, 0.0, 0.0, 0.0],
                ],
            )
            .turned(
                wool,
                &[
                    [-0.42, 0.04, 0.044, 0.0],
                    [-0.3, 0.047, 0.052, 0.004],
                    [-0.24, 0.054, 0.058, 0.006],
                ],
            ),
        new()
            .turned(
                leather,
                &[
                    [-0.05, 0.05, 0.066, 0.0],
                    [0.02, 0.05, 0.058, 0.0],
                    [0.075, 0.054, 0.06, 0.0],
                    [0.07, 0.0, 0.0, 0.0],
                ],
            )
            .lump(leather, [0.0, -0.04, -0.055], [0.052, 0.042, 0.125], 0.75, 0.08)
            .lump(hair, [0.0, -0.076, -0.055], [0.056, 0.014, 0.135], 0.5, 0.0),
        new().turned(
            jacket,
            &[
                [-0.33, 0.0, 0.0, 0.0],
                [-0.29, 0.049, 0.052, 0.0],
                [-0.14, 0.056, 0.063, 0.0],
                [-0.01, 0.06, 0.07, 0.0],
                [0.035, 0.042, 0.05, 0.0],
                [0.05, 0.0, 0.0, 0.0],
            ],
        ),
        new()
            .turned(
                jacket,
                &[
                    [-0.225, 0.0, 0.0, 0.0],
                    [-0.23, 0.038, 0.04, 0.0],
                    [-0.08, 0.05, 0.053, 0.0],
                    [0.01, 0.047, 0.05, 0.0],
                    [0.045, 0.0, 0.0, 0.0],
                ],
            )
            .lump(skin, [0.0, -0.275, -0.004], [0.026, 0.058, 0.04], 0.85, 0.0),
    ]
    .map(|builder| builder.0)
}
