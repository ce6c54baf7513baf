//! Boulders, heaped like a rockfall across gaps between barriers.

use std::{
    f32::consts::{PI, TAU},
    sync::LazyLock,
};

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::{
    Barrier, Mesh, Passability, Seed, Vertex,
    math::mix,
    species::{Form, Model, Recipe, Species},
};

/// A rock too large to climb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boulder {
    /// The point of the ground that it lies on.
    pub centre: Vec3,
    /// Its radius on the plan.
    pub radius_m: f32,
    /// Radians about the vertical.
    pub turn: f32,
    /// Which of [`Boulder::shapes`] it has.
    pub shape: usize,
    /// Whether it guards a crossing, and so never moves.
    pub is_fixed: bool,
}

impl Boulder {
    /// What each shape's height is multiplied by, and how that changes across it.
    const BUILDS: [(f32, f32); 5] =
        [(1.0, 0.3), (1.7, 0.7), (1.15, -0.5), (1.45, -0.3), (1.25, 0.6)];
    pub(crate) const SHAPES: usize = Self::BUILDS.len();

    /// The meshes that boulders share, in the palette's rock. Each reaches 1 m from the vertical
    /// through its origin.
    pub fn shapes() -> &'static [Mesh] {
        static SHAPES: LazyLock<Vec<Mesh>> = LazyLock::new(|| {
            let species = Species { form: Form::Rock, height_m: [2.0; 2], ..Species::default() };
            let shape = |variant| {
                let Model { lods: [mut mesh, _], radius_m } =
                    Recipe { species: &species, variant, height_m: 1.0 }.model();
                // Some are squat and some tall, and their tops slope, as fallen blocks' do.
                let (height, slope) = Boulder::BUILDS[usize::from(variant)];
                for Vertex { position, .. } in &mut mesh.vertices {
                    *position /= radius_m;
                    position.y *= height + slope * position.x;
                }
                mesh
            };
            (0..Boulder::SHAPES as u8).map(shape).collect()
        });
        &SHAPES
    }

    /// From its shape to the world.
    pub fn placement(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.radius_m),
            Quat::from_rotation_y(self.turn),
            self.centre,
        )
    }
}

/// Heaps of boulders along a crooked line, with no way between them.
pub(super) fn rockfall(
    mask: &Passability,
    [from, to]: [Vec2; 2],
    seed: Seed,
    is_fixed: bool,
) -> Vec<Boulder> {
    let (length_m, along) = (from.distance(to), (to - from).normalize_or(Vec2::X));
    let boulder = |seed: Seed, at: Vec2, radius_m: f32| {
        let at = mask.lattice.bounds().nearest(at);
        let shape = (seed.stream("shape").unit() * Boulder::SHAPES as f32) as usize;
        Boulder {
            centre: Vec3::new(at.x, mask.height_at(at), at.y),
            radius_m,
            turn: seed.stream("turn").unit() * TAU,
            shape,
            is_fixed,
        }
    };
    let (mut boulders, mut passed_m) = (Vec::new(), 0.0f32);
    let bow_m = (seed.stream("bow").unit() - 0.5) * 0.3 * length_m;
    // The fall lies in heaps about this far apart, with blocks in the middle and rubble round them.
    let (heap_m, first_heap) = (mix(13.0, 22.0, seed.stream("heaps").unit()), seed.unit());
    let mut aside_m = 0.0f32;
    for seed in (0..).map(|i| seed.nth(i)) {
        let draw = |what: &str| seed.stream(what).unit();
        let share = passed_m.min(length_m) / length_m.max(0.1);
        let heaped = 0.5 + 0.5 * libm::sinf(TAU * (passed_m / heap_m + first_heap));
        let radius_m = mix(1.2, 3.7, heaped * heaped * mix(0.45, 1.0, draw("size")));
        aside_m = (aside_m + 2.2 * draw("aside") - 1.1).clamp(-3.0, 3.0);
        let at = from.lerp(to, share) + along.perp() * (bow_m + aside_m) * libm::sinf(PI * share);
        boulders.push(boulder(seed, at, radius_m));
        // Strays lie to both sides, and some are as large as those that close the way, or they would show as a wall.
        for stray in (0..(2.0 + 5.0 * heaped + 1.5 * draw("strays")) as i64).map(|i| seed.nth(i)) {
            let out = stray.nth(1).unit() * stray.nth(3).unit().sqrt();
            let side = if stray.nth(4).unit() < 0.5 { along.perp() } else { -along.perp() };
            let away = Vec2::from_angle(2.2 * stray.unit() - 1.1).rotate(side)
                * (0.9 * radius_m + mix(7.0, 13.0, heaped) * out);
            let size = stray.nth(2).unit() * (1.0 - 0.55 * out);
            boulders.push(boulder(stray, at + away, mix(0.45, 3.2, size * size)));
        }
        if passed_m >= length_m {
            return boulders;
        }
        passed_m += radius_m + 0.3;
    }
    boulders
}

/// The shortest line through a point, and across `way`, that ends on a barrier on both sides.
pub(super) fn gap_at(
    mask: &Passability,
    point: Vec2,
    way: Vec2,
    longest_m: f32,
) -> Option<[Vec2; 2]> {
    let end = |direction: Vec2| {
        (1..longest_m as u32)
            .map(|m| point + direction * m as f32)
            .find(|&at| mask.at(at) != Barrier::None)
    };
    let directions =
        (-4..=4i8).map(|turn| Vec2::from_angle(f32::from(turn) * PI / 14.0).rotate(way.perp()));
    let gaps = directions.filter_map(|direction| Some([end(direction)?, end(-direction)?]));
    gaps.filter(|[from, to]| from.distance(*to) <= longest_m - 6.0)
        .min_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))
}
