//! The meshes of the hiker and the villagers. Each has its joint at the origin, and faces north.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::{Glow, Mesh, Paint, Seed, texture::Pattern};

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

/// The hiker's own colours of what villagers wear in others.
const JACKET: Vec3 = vec3(0.36, 0.075, 0.035);
const TROUSERS: Vec3 = vec3(0.06, 0.068, 0.078);
const HAIR: Vec3 = vec3(0.045, 0.026, 0.015);

fn cloth(red: f32, green: f32, blue: f32) -> Paint {
    Paint::new(vec3(red, green, blue), Pattern::Snow)
}

#[derive(Default)]
struct Builder(Mesh);

impl Builder {
    fn turned(self, paint: Paint, rings: &[[f32; 4]]) -> Self {
        self.placed(Affine3A::IDENTITY, paint, rings)
    }

    fn placed(mut self, placement: Affine3A, paint: Paint, rings: &[[f32; 4]]) -> Self {
        self.0.add_turned(placement, paint, rings);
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

    fn finish(mut self) -> Mesh {
        for vertex in self.0.vertices.iter_mut().filter(|vertex| dyed().contains(&vertex.paint)) {
            *vertex = vertex.finished(Glow::Never, 1.0);
        }
        self.0
    }

    fn both_sides(self, add: impl Fn(Self, f32) -> Self) -> Self {
        add(add(self, -1.0), 1.0)
    }
}

/// The paints of the jacket, the trousers and the hair, which take a dye.
fn dyed() -> [Paint; 3] {
    [JACKET, TROUSERS, HAIR].map(|albedo| Paint::new(albedo, Pattern::Snow))
}

fn skin() -> Paint {
    Paint::plain(vec3(0.46, 0.28, 0.19))
}

fn leather() -> Paint {
    cloth(0.075, 0.043, 0.024)
}

fn felt() -> Paint {
    cloth(0.1, 0.085, 0.05)
}

fn torso() -> Builder {
    let [jacket, ..] = dyed();
    Builder::default().turned(
        jacket,
        &[
            [-0.08, 0.14, 0.1, 0.0],
            [-0.07, 0.182, 0.13, 0.0],
            [0.08, 0.165, 0.118, 0.0],
            [0.26, 0.185, 0.13, -0.008],
            [0.355, 0.215, 0.116, -0.002],
            [0.405, 0.222, 0.1, 0.0],
            [0.44, 0.175, 0.088, 0.005],
            [0.485, 0.088, 0.076, 0.01],
            [0.51, 0.074, 0.074, 0.01],
            [0.555, 0.078, 0.08, 0.016],
            [0.53, 0.0, 0.0, 0.0],
        ],
    )
}

fn head() -> Builder {
    let [.., hair] = dyed();
    let skin = skin();
    Builder::default()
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
        .lump(hair, [0.0, 0.152, 0.024], [0.082, 0.09, 0.082], 0.9, 0.0)
        .lump(
            Paint::plain(vec3(0.24, 0.1, 0.075)),
            [0.0, 0.11, -0.096],
            [0.022, 0.004, 0.007],
            1.0,
            0.0,
        )
        .both_sides(|head, side| {
            head.lump(hair, [0.032 * side, 0.178, -0.09], [0.011, 0.007, 0.007], 1.0, 0.0).lump(
                skin,
                [0.082 * side, 0.16, 0.0],
                [0.009, 0.024, 0.015],
                1.0,
                0.0,
            )
        })
}

/// The parts in which a villager differs from the hiker: a belted smock, and no hat.
pub fn villager_parts() -> [(Part, Mesh); 2] {
    let [smock, _, hair] = dyed();
    let skirt = [
        [-0.3, 0.17, 0.13, 0.0],
        [-0.31, 0.225, 0.185, 0.0],
        [-0.07, 0.195, 0.14, 0.005],
        [0.07, 0.166, 0.119, 0.0],
    ];
    let belt = [[0.04, 0.176, 0.129, 0.0], [0.095, 0.171, 0.124, 0.0]];
    let chest = torso().turned(smock, &skirt).turned(cloth(0.06, 0.036, 0.02), &belt);
    let head = head().lump(hair, [0.0, 0.235, 0.004], [0.086, 0.048, 0.1], 0.9, -0.15);
    [(Part::Chest, chest.finish()), (Part::Head, head.finish())]
}

/// For each [`Part`], the dye that gives it the colours of the villager with this seed.
pub fn dyes(seed: Seed) -> [Vec3; 8] {
    let pick = |what: &str, from: &[[f32; 3]]| {
        Vec3::from(from[(seed.stream(what).unit() * from.len() as f32) as usize])
    };
    let smocks = [
        [0.06, 0.12, 0.22],
        [0.1, 0.17, 0.06],
        [0.4, 0.27, 0.06],
        [0.42, 0.38, 0.29],
        [0.17, 0.05, 0.1],
        [0.05, 0.15, 0.14],
    ];
    let top = pick("smock", &smocks) / JACKET;
    let legs =
        pick("trousers", &[[0.09, 0.06, 0.035], [0.04, 0.04, 0.05], [0.15, 0.13, 0.09]]) / TROUSERS;
    let hair = pick(
        "hair",
        &[
            [0.045, 0.026, 0.015],
            [0.015, 0.013, 0.012],
            [0.3, 0.19, 0.07],
            [0.18, 0.05, 0.02],
            [0.3, 0.3, 0.29],
        ],
    ) / HAIR;
    [legs, top, hair, legs, legs, Vec3::ONE, top, top]
}

/// The hiker's mesh of each [`Part`], in order.
pub fn parts() -> [Mesh; 8] {
    [hips(), laden_chest(), hatted_head(), thigh(), shin(), boot(), arm(), forearm()]
        .map(Builder::finish)
}

fn hips() -> Builder {
    let [_, trousers, _] = dyed();
    Builder::default().turned(
        trousers,
        &[
            [-0.13, 0.0, 0.0, 0.0],
            [-0.09, 0.15, 0.1, 0.01],
            [-0.01, 0.175, 0.12, 0.012],
            [0.12, 0.15, 0.1, 0.0],
        ],
    )
}

fn laden_chest() -> Builder {
    let [jacket, ..] = dyed();
    let canvas = cloth(0.25, 0.185, 0.07);
    let lying = Affine3A::from_rotation_translation(
        Quat::from_rotation_z(TAU / 4.0),
        vec3(0.0, -0.055, 0.215),
    );
    torso()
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
        .lump(jacket, [0.0, 0.485, 0.075], [0.105, 0.042, 0.065], 0.9, 0.35)
        .lump(felt(), [0.0, 0.425, 0.215], [0.15, 0.055, 0.115], 0.7, -0.2)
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
                .lump(leather(), [0.07 * side, 0.31, 0.317], [0.012, 0.11, 0.006], 0.2, 0.1)
                .lump(leather(), [0.12 * side, -0.055, 0.215], [0.012, 0.077, 0.077], 0.9, 0.0)
                .lump(leather(), [0.115 * side, 0.3, 0.0], [0.026, 0.184, 0.138], 0.75, 0.0)
                .lump(canvas, [0.165 * side, 0.15, 0.215], [0.035, 0.085, 0.055], 0.7, 0.0)
        })
}

fn hatted_head() -> Builder {
    head().turned(
        felt(),
        &[
            [0.215, 0.0, 0.0, 0.0],
            [0.198, 0.155, 0.172, -0.012],
            [0.206, 0.158, 0.175, -0.012],
            [0.228, 0.094, 0.108, 0.0],
            [0.29, 0.078, 0.092, 0.0],
            [0.305, 0.055, 0.07, 0.0],
            [0.295, 0.0, 0.0, 0.0],
        ],
    )
}

fn thigh() -> Builder {
    let [_, trousers, _] = dyed();
    Builder::default().turned(
        trousers,
        &[
            [-0.5, 0.0, 0.0, 0.0],
            [-0.46, 0.058, 0.062, 0.0],
            [-0.36, 0.068, 0.074, -0.004],
            [-0.14, 0.088, 0.097, 0.0],
            [0.02, 0.082, 0.1, 0.005],
            [0.08, 0.0, 0.0, 0.0],
        ],
    )
}

fn shin() -> Builder {
    let [_, trousers, _] = dyed();
    let wool = cloth(0.2, 0.21, 0.19);
    Builder::default()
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
            &[[-0.42, 0.04, 0.044, 0.0], [-0.3, 0.047, 0.052, 0.004], [-0.24, 0.054, 0.058, 0.006]],
        )
}

fn boot() -> Builder {
    Builder::default()
        .turned(
            leather(),
            &[
                [-0.05, 0.05, 0.066, 0.0],
                [0.02, 0.05, 0.058, 0.0],
                [0.075, 0.054, 0.06, 0.0],
                [0.07, 0.0, 0.0, 0.0],
            ],
        )
        .lump(leather(), [0.0, -0.04, -0.055], [0.052, 0.042, 0.125], 0.75, 0.08)
        .lump(cloth(0.04, 0.026, 0.015), [0.0, -0.076, -0.055], [0.056, 0.014, 0.135], 0.5, 0.0)
}

fn arm() -> Builder {
    let [jacket, ..] = dyed();
    Builder::default().turned(
        jacket,
        &[
            [-0.33, 0.0, 0.0, 0.0],
            [-0.29, 0.049, 0.052, 0.0],
            [-0.14, 0.056, 0.063, 0.0],
            [-0.04, 0.06, 0.07, 0.0],
            [0.015, 0.046, 0.06, 0.0],
            [0.04, 0.0, 0.0, 0.0],
        ],
    )
}

fn forearm() -> Builder {
    let [jacket, ..] = dyed();
    Builder::default()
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
        .lump(skin(), [0.0, -0.275, -0.004], [0.026, 0.058, 0.04], 0.85, 0.0)
}
