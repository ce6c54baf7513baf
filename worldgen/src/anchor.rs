//! A place and a way to face, for things that stand upright.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::Solid;

/// Where something stands. In its own space it faces north from the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// Where its origin is.
    pub position: Vec3,
    /// The unit direction on the plan in which it faces.
    pub facing: Vec2,
}

impl Default for Anchor {
    fn default() -> Self {
        Self { position: Vec3::ZERO, facing: Vec2::NEG_Y }
    }
}

impl Anchor {
    /// At a point of the plan, at height 0.
    pub fn on_plan(at: Vec2, facing: Vec2) -> Self {
        Self { position: vec3(at.x, 0.0, at.y), facing }
    }

    /// The way it faces, in radians clockwise from north.
    pub fn heading(&self) -> f32 {
        libm::atan2f(self.facing.x, -self.facing.y)
    }

    /// One of its own directions on the plan, in the space round it.
    pub(crate) fn way(&self, own: Vec2) -> Vec2 {
        self.facing.perp().rotate(own)
    }

    /// One of its own points, in the space round it.
    pub fn point(&self, own: Vec3) -> Vec3 {
        self.position + self.way(own.xz()).extend(own.y).xzy()
    }

    /// The point this far in front of it.
    pub fn ahead(&self, distance_m: f32) -> Vec3 {
        self.point(Vec3::NEG_Z * distance_m)
    }

    /// An anchor of its own space, in the space round it.
    #[must_use]
    pub fn of(&self, own: Self) -> Self {
        Self { position: self.point(own.position), facing: self.way(own.facing) }
    }

    /// Its turn.
    pub(crate) fn rotation(&self) -> Quat {
        Quat::from_mat3a(&self.placement().matrix3)
    }

    /// One of its own boxes, in the space round it.
    pub(crate) fn solid(&self, own: &Solid) -> Solid {
        Solid { centre: self.point(own.centre), rotation: self.rotation() * own.rotation, ..*own }
    }

    /// From its own space to that round it.
    pub fn placement(&self) -> Affine3A {
        let Vec2 { x, y: z } = self.facing;
        let turn = Mat3::from_cols(vec3(-z, 0.0, x), Vec3::Y, vec3(-x, 0.0, -z));
        Affine3A::from_mat3_translation(turn, self.position)
    }
}
