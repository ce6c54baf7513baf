//! The distance fields of rocks, mushrooms, blobs and clouds. The ground is at a height of `-SUNK`.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{Form, Species, nets};
use crate::{Mesh, Paint, Seed, Vertex, math::saturate, seed::Dice};

const SUNK: f32 = 0.3;

pub(super) fn mesh(species: &Species, seed: Seed, lod: usize) -> Mesh {
    let mut dice = Dice::new(seed);
    let is_large = species.height_m[1] > 1.0;
    let cells = if is_large { [15, 7][lod] } else { [9, 5][lod] };
    let mut stretch = Vec3::ONE;
    let mut paint = Paint::new(species.wood.albedo.0.into(), species.wood.pattern);
    let (points, indices) = match species.form {
        Form::Mushroom => nets::surface([12, 9][lod], mushroom(&mut dice)),
        Form::Blob => nets::surface(cells, heap(&mut dice, 7, 0.12)),
        Form::Cloud => nets::surface(2 * cells, heap(&mut dice, 16, 0.04)),
        _ => nets::surface(cells, block(&mut dice, species.form == Form::Slab)),
    };
    match species.form {
        Form::Rock => {
            (stretch, paint) = (Vec3::new(dice.between(1.0, 1.4), 1.0, 1.1), Paint::STONE)
        }
        Form::Slab => (stretch, paint) = (Vec3::new(2.3, 1.0, 1.5), Paint::STONE),
        Form::Blob | Form::Cloud => stretch = Vec3::new(1.6, 1.0, 1.3),
        _ => {}
    }
    let ground = if species.form == Form::Mushroom { -0.7 } else { -SUNK };
    let vertex = |(point, normal): (Vec3, Vec3)| {
        let is_cap = species.form == Form::Mushroom && point.y > 0.2 && normal.y > -0.2;
        let paint = if is_cap {
            Paint::new(species.foliage.albedo.0.into(), species.wood.pattern)
        } else {
            paint
        };
        let openness = saturate(0.6 + 0.9 * (point.y - ground));
        Vertex::new(
            (point - Vec3::Y * ground) * stretch,
            normal / stretch,
            0.2 * (point.xz() + Vec2::Y * point.y),
            paint,
        )
        .swaying(openness, 0.0, 0.0)
    };
    Mesh { vertices: points.into_iter().map(vertex).collect(), indices }
}

/// The greater of two, with the crease rounded over `radius`.
fn rounded_max(a: f32, b: f32, radius: f32) -> f32 {
    let overlap = (radius - (a - b).abs()).max(0.0);
    a.max(b) + 0.25 * overlap * overlap / radius
}

/// A ball with faces split off it. With `is_bedded`, its layers stand out and back.
fn block(dice: &mut Dice, is_bedded: bool) -> impl Fn(Vec3) -> f32 + use<> {
    let mut cut = |i: u8| {
        let plan = dice.heading();
        let up = if is_bedded && i < 10 { 0.2 * dice.signed() } else { 1.3 * dice.signed() };
        Vec3::new(plan.x, up, plan.y).normalize().extend(-dice.between(0.44, 0.76))
    };
    let cuts: Vec<Vec4> = (0..15)
        .map(&mut cut)
        .chain([Vec4::new(0.12, 0.99, 0.0, if is_bedded { -0.5 } else { -0.7 })])
        .collect();
    let shifts: [Vec2; 8] =
        std::array::from_fn(|_| dice.heading() * if is_bedded { 0.13 } else { 0.0 });
    move |point| {
        let shift = shifts[(((point.y + 1.0) * 3.4) as usize).min(7)];
        let point = (point + Vec3::new(shift.x, 0.0, shift.y)).extend(1.0);
        cuts.iter().fold(point.truncate().length() - 0.93, |field, cut| {
            rounded_max(field, cut.dot(point), 0.045)
        })
    }
}

/// Balls that run together over `blend`, on a flat base.
fn heap(dice: &mut Dice, count: u8, blend: f32) -> impl Fn(Vec3) -> f32 + use<> {
    let ball = |i: u8| {
        let out = f32::from(i) / f32::from(count);
        let plan = dice.heading() * 0.6 * out.sqrt();
        let radius = 0.5 - 0.26 * out;
        (Vec3::new(plan.x, 0.45 * (1.0 - out) * dice.unit() - 0.2, plan.y), radius)
    };
    let balls: Vec<_> = (0..count).map(ball).collect();
    move |point| {
        let inside = balls.iter().fold(-9.0, |inside, &(centre, radius)| {
            rounded_max(inside, radius - point.distance(centre), blend)
        });
        rounded_max(-inside, -SUNK - 0.1 - point.y, 0.1)
    }
}

fn mushroom(dice: &mut Dice) -> impl Fn(Vec3) -> f32 + use<> {
    let cap = dice.between(0.62, 0.84);
    let lean = dice.heading() * 0.12;
    move |point| {
        let across = (point.xz() - lean * point.y).length();
        let stalk = (across - 0.2 + 0.04 * point.y).max(point.y - 0.5).max(-0.9 - point.y);
        let dome = (Vec2::new(across / cap, (point.y - 0.2) / 0.62).length() - 1.0) * 0.6;
        stalk.min(rounded_max(dome, 0.25 - point.y, 0.1))
    }
}
