//! The one vertex that every mesh uses, in 24 bytes.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use crate::{math::quantise, texture::Pattern};

/// A colour, and the pattern that it is laid on.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Paint {
    /// The square root of each channel of the albedo.
    roots: [u8; 3],
    pattern: u8,
}

impl Paint {
    const PLAIN: u8 = 255;

    /// The palette's own rock, which needs no texture coordinates.
    pub const STONE: Self = Self { roots: [255; 3], pattern: Pattern::Rock as u8 };

    /// A linear albedo on a pattern.
    #[inline]
    pub fn new(albedo: Vec3, pattern: Pattern) -> Self {
        Self { pattern: pattern as u8, ..Self::plain(albedo) }
    }

    /// A linear albedo with no pattern.
    #[inline]
    pub fn plain(albedo: Vec3) -> Self {
        let root = |channel: f32| quantise(channel.sqrt(), 255.0) as u8;
        Self { roots: [root(albedo.x), root(albedo.y), root(albedo.z)], pattern: Self::PLAIN }
    }

    /// The inverse of [`Paint::roots`] and [`Paint::pattern`].
    pub(crate) fn from_roots(roots: [u8; 3], pattern: Option<Pattern>) -> Self {
        Self { roots, pattern: pattern.map_or(Self::PLAIN, |pattern| pattern as u8) }
    }

    /// The square root of each channel of its albedo.
    pub(crate) fn roots(self) -> [u8; 3] {
        self.roots
    }

    /// Its linear albedo.
    pub fn albedo(self) -> Vec3 {
        let roots = Vec3::from(self.roots.map(f32::from)) / 255.0;
        roots * roots
    }

    /// Its pattern, if it has one.
    pub fn pattern(self) -> Option<Pattern> {
        Pattern::ALL.get(usize::from(self.pattern)).copied()
    }
}

/// When a surface shines in its own colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glow {
    /// Never.
    Never,
    /// After dusk. By day it is dark glass.
    ByNight,
    /// Always.
    Always,
}

/// One corner of a triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// Metres from the mesh's origin.
    pub position: Vec3,
    /// On an octahedron, as `surface.wgsl` unfolds it.
    normal: [u8; 2],
    /// The share of the sky's light that reaches it.
    openness: u8,
    /// How late it grows, in the high four bits, and how freely it flutters, in the low four.
    weights: u8,
    /// From `-MOST_UV` to `MOST_UV`.
    uv: [u16; 2],
    /// What it is covered with.
    pub paint: Paint,
}

const _: () = assert!(size_of::<Vertex>() == 24);

impl Vertex {
    /// The furthest from zero that a texture coordinate can lie.
    pub(crate) const MOST_UV: f32 = 32.0;

    /// A rigid one in the open. The normal may have any length.
    #[inline]
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2, paint: Paint) -> Self {
        Self { paint, openness: 255, ..Self::zeroed() }.at(position, normal, uv)
    }

    /// The same paint and weights at another point.
    #[inline]
    #[must_use]
    pub(crate) fn at(self, position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        self.turned(position, normal).moved(position, uv)
    }

    /// The same paint, weights and texture coordinates at another point.
    #[inline]
    #[must_use]
    pub(crate) fn turned(self, position: Vec3, normal: Vec3) -> Self {
        let plan = normal.xz() * (1.0 / (normal.abs().element_sum() + 1e-20));
        let folded = if normal.y < 0.0 { (1.0 - plan.yx().abs()).copysign(plan) } else { plan };
        let share = 0.5 + 0.5 * folded;
        let normal = [quantise(share.x, 255.0) as u8, quantise(share.y, 255.0) as u8];
        Self { position, normal, ..self }
    }

    /// The same paint, weights and normal at another point.
    #[inline]
    #[must_use]
    pub(crate) fn moved(self, position: Vec3, uv: Vec2) -> Self {
        let uv = 0.5 + uv * (0.5 / Self::MOST_UV);
        Self {
            position,
            uv: [quantise(uv.x, 65535.0) as u16, quantise(uv.y, 65535.0) as u16],
            ..self
        }
    }

    /// The same with a share of the sky, a place in the order of growth, and a freedom to flutter,
    /// each from 0 to 1.
    #[inline]
    #[must_use]
    pub(crate) fn swaying(self, openness: f32, growth: f32, flex: f32) -> Self {
        let weights = (quantise(growth, 15.0) << 4 | quantise(flex, 15.0)) as u8;
        Self { openness: quantise(openness, 255.0) as u8, weights, ..self }
    }

    /// The same as part of an object, which has no use for those weights: with how it glows, and
    /// with the share of its object's dye that it takes.
    #[must_use]
    pub(crate) fn finished(self, glow: Glow, dye: f32) -> Self {
        self.swaying(f32::from(self.openness) / 255.0, f32::from(glow as u8) / 2.0, dye)
    }

    /// Its texture coordinates.
    pub fn uv(&self) -> Vec2 {
        (Vec2::from(self.uv.map(f32::from)) / 32767.5 - 1.0) * Self::MOST_UV
    }

    /// Its unit normal.
    pub fn normal(&self) -> Vec3 {
        let point = Vec2::from(self.normal.map(|byte| f32::from(byte) / 127.5 - 1.0));
        let up = 1.0 - point.abs().element_sum();
        let plan = if up < 0.0 { (1.0 - point.yx().abs()).copysign(point) } else { point };
        Vec3::new(plan.x, up, plan.y).normalize()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Seed, seed::Dice};

    #[test]
    fn a_normal_comes_back_within_a_degree() {
        let mut dice = Dice::new(Seed(1));
        for normal in (0..999).map(|_| Vec3::new(dice.signed(), dice.signed(), dice.signed())) {
            let back = Vertex::new(Vec3::ZERO, normal, Vec2::ZERO, Paint::STONE).normal();
            assert!(back.angle_between(normal).to_degrees() < 1.0, "{normal}");
        }
    }
}
