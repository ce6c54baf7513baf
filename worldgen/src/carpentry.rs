//! Boxes, and the paints that props and buildings share.

use glam::{EulerRot, Quat, Vec3, vec3};

use crate::{Paint, Solid, model::Bounds, texture::Pattern};

#[derive(Default)]
pub(crate) struct Parts(pub Vec<Solid>);

pub(crate) fn wood() -> Paint {
    Paint::new(vec3(0.115, 0.082, 0.054), Pattern::Boards)
}

pub(crate) fn stone(lightness: f32) -> Paint {
    Paint::new(vec3(1.0, 0.94, 0.83) * lightness, Pattern::Masonry)
}

pub(crate) fn cloth(albedo: Vec3) -> Paint {
    Paint::new(albedo, Pattern::Snow)
}

impl Parts {
    /// A box by its middle, its whole size, and its yaw, pitch and roll in degrees.
    pub fn add(&mut self, centre: [f32; 3], size: [f32; 3], turn: [f32; 3], paint: Paint) {
        let [yaw, pitch, roll] = turn.map(f32::to_radians);
        self.0.push(Solid {
            centre: centre.into(),
            half_size: Vec3::from(size) / 2.0,
            rotation: Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
            paint,
        });
    }

    /// An upright box between two heights.
    pub fn post(&mut self, [x, z]: [f32; 2], [low, high]: [f32; 2], width_m: f32, paint: Paint) {
        self.add([x, 0.5 * (low + high), z], [width_m, high - low, width_m], [0.0; 3], paint);
    }

    pub fn beam(&mut self, from: Vec3, to: Vec3, [width_m, depth_m]: [f32; 2], paint: Paint) {
        let along = to - from;
        let turn = [libm::atan2f(along.x, along.z), -libm::asinf(along.normalize().y), 0.0]
            .map(f32::to_degrees);
        self.add(from.midpoint(to).into(), [width_m, depth_m, along.length()], turn, paint);
    }

    /// A box between two opposite corners.
    pub fn block(&mut self, a: [f32; 3], b: [f32; 3], paint: Paint) {
        let bounds = Bounds::holding([a.into(), b.into()]);
        self.0.push(Solid { half_size: bounds.size() / 2.0, paint, ..bounds.solid() });
    }
}
