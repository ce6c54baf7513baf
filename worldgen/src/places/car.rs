//! The car's model, and the shape that it is driven by.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles, vec3};

use crate::{
    Glow, Mesh, Paint,
    model::{Bounds, Measures, Model, Part},
};

const LENGTH_M: f32 = 4.2;

/// A car as it is measured. In its own space it faces north, with the bottoms of its tyres at height
/// 0 when it is at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct CarShape {
    /// From its model to its own space.
    pub fit: Affine3A,
    /// The box round it.
    pub bounds: Bounds,
    /// Its wheels.
    pub wheels: [Wheel; 4],
}

/// One wheel of a car.
#[derive(Clone, Debug, PartialEq)]
pub struct Wheel {
    /// The name of its parts in the model. With none, it is part of the body.
    pub name: Option<String>,
    /// Its middle at rest.
    pub hub: Vec3,
    /// From there to its tread.
    pub radius_m: f32,
}

impl CarShape {
    /// A model without four wheels of its own rides on four under its corners.
    pub fn new(measures: &Measures) -> Self {
        let size = measures.bounds.size();
        let fit =
            measures.bounds.stood(size.y * LENGTH_M / size.xz().max_element().max(0.5 * size.y));
        let bounds = measures.bounds.moved(fit);
        let wheel = |number: usize| match &measures.wheels[..] {
            own @ [_, _, _, _] => {
                let (name, tyre) = (own[number].0.clone(), own[number].1.moved(fit));
                Wheel { name: Some(name), hub: tyre.centre(), radius_m: tyre.size().y / 2.0 }
            }
            _ => {
                let corner = vec3([-0.8, 0.8][number % 2], 0.0, [-0.6, 0.6][number / 2]);
                Wheel { name: None, hub: (bounds.max * corner).with_y(0.33), radius_m: 0.33 }
            }
        };
        Self { fit, bounds, wheels: std::array::from_fn(wheel) }
    }
}

/// The built-in car: a small coupé, which faces +Z as a glTF file's would.
pub fn built_car() -> Model {
    let [paint, cream, glass, steel, rubber] = [
        vec3(0.02, 0.13, 0.15),
        vec3(0.55, 0.5, 0.38),
        vec3(0.015, 0.025, 0.035),
        Vec3::splat(0.42),
        Vec3::splat(0.018),
    ]
    .map(Paint::plain);
    let (mut body, mut lamps) = (Mesh::default(), Mesh::default());
    let lump = |mesh: &mut Mesh, centre: [f32; 3], half: [f32; 3], roundness: f32, paint: Paint| {
        let placement =
            Affine3A::from_translation(centre.into()) * Affine3A::from_scale(half.into());
        mesh.add_rounded(placement, roundness, paint);
    };
    lump(&mut body, [0.0, 0.64, 0.0], [0.74, 0.36, 2.0], 0.55, paint);
    lump(&mut body, [0.0, 1.08, -0.3], [0.64, 0.35, 1.02], 0.6, glass);
    lump(&mut body, [0.0, 1.39, -0.34], [0.58, 0.08, 0.8], 0.9, cream);
    lump(&mut body, [0.0, 0.995, 1.1], [0.13, 0.012, 0.45], 0.3, cream);
    lump(&mut body, [0.0, 0.62, 1.93], [0.33, 0.15, 0.08], 0.7, rubber);
    for end in [-1.0, 1.0] {
        lump(&mut body, [0.0, 0.4, 2.02 * end], [0.8, 0.05, 0.08], 0.7, steel);
    }
    for side in [-1.0, 1.0] {
        lump(&mut body, [0.74 * side, 0.34, 0.0], [0.14, 0.03, 0.9], 0.4, rubber);
        lump(&mut body, [0.735 * side, 0.68, -0.05], [0.012, 0.17, 0.17], 1.0, cream);
        lump(&mut body, [0.76 * side, 1.04, 0.5], [0.07, 0.045, 0.02], 0.9, steel);
        for z in [0.4, -0.3, -0.95] {
            lump(
                &mut body,
                [0.6 * side - 0.04 * side * f32::abs(z + 0.3), 1.14, z],
                [0.05, 0.25, 0.05],
                0.6,
                paint,
            );
        }
        for z in [-1.25, 1.25] {
            lump(&mut body, [0.68 * side, 0.66, z], [0.24, 0.2, 0.66], 0.85, paint);
        }
        lump(&mut body, [0.62 * side, 0.72, 1.8], [0.125; 3], 1.0, steel);
        lump(
            &mut lamps,
            [0.62 * side, 0.72, 1.87],
            [0.1, 0.1, 0.07],
            1.0,
            Paint::plain(vec3(0.9, 0.8, 0.55)),
        );
        lump(
            &mut body,
            [0.66 * side, 0.68, -1.88],
            [0.07, 0.05, 0.05],
            0.9,
            Paint::plain(vec3(0.5, 0.02, 0.01)),
        );
    }
    lamps.vertices.iter_mut().for_each(|it| *it = it.finished(Glow::ByNight, 0.0));
    body.append(&lamps);

    let wheel = |(number, [x, z]): (usize, [f32; 2])| {
        let (mut mesh, hub) = (Mesh::default(), vec3(0.78 * x, 0.34, 1.25 * z));
        // A quarter turn about the axle puts a corner of the tread at the very bottom.
        let lying = Affine3A::from_rotation_translation(Quat::from_rotation_z(FRAC_PI_2), hub);
        let tyre =
            [[-0.1, 0.2], [-0.12, 0.28], [-0.08, 0.34], [0.08, 0.34], [0.12, 0.28], [0.1, 0.2]];
        let cap =
            [[-0.125, 0.0], [-0.1, 0.1], [-0.08, 0.21], [0.08, 0.21], [0.1, 0.1], [0.125, 0.0]];
        for (rings, paint) in [(tyre, rubber), (cap, cream)] {
            mesh.add_turned(lying, paint, &rings.map(|[y, radius_m]| [y, radius_m, radius_m, 0.0]));
        }
        lump(&mut mesh, hub.into(), [0.112, 0.02, 0.19], 0.3, steel);
        Part::from(mesh).named(&format!("wheel {number}"))
    };
    let wheels =
        [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].into_iter().enumerate().map(wheel);
    wheels.chain([body.into()]).collect::<Vec<_>>().into()
}
