//! The shape that a car is driven by.

use glam::{Affine3A, Vec3, Vec3Swizzles, vec3};

use crate::model::{Bounds, Measures};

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
