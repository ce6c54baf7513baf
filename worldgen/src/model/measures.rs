//! What is known of a model without its triangles.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Model;
use crate::{Mesh, Paint, Solid};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest that holds some points.
    pub(crate) fn holding(points: impl IntoIterator<Item = Vec3>) -> Self {
        let none = Self { min: Vec3::MAX, max: Vec3::MIN };
        points.into_iter().fold(none, |it, at| Self { min: it.min.min(at), max: it.max.max(at) })
    }

    /// The smallest that holds some meshes.
    pub fn of<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Self {
        Self::holding(meshes.into_iter().flat_map(|mesh| &mesh.vertices).map(|it| it.position))
    }

    /// Its width, height and depth.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The middle of its underside.
    pub fn foot(&self) -> Vec3 {
        self.centre().with_y(self.min.y)
    }

    /// The same after a move that turns by right angles only.
    #[must_use]
    pub(crate) fn moved(&self, placement: Affine3A) -> Self {
        Self::holding([self.min, self.max].map(|corner| placement.transform_point3(corner)))
    }

    /// The move that stands a model on the origin with this height, and turns its front, which in
    /// glTF is +Z, to the north.
    pub fn stood(&self, height_m: f32) -> Affine3A {
        let scale = height_m / self.size().y.max(1e-3 * self.size().max_element());
        Affine3A::from_scale(Vec3::new(-scale, scale, -scale))
            * Affine3A::from_translation(-self.foot())
    }

    /// A collider of the same shape.
    pub fn solid(&self) -> Solid {
        let half_size = (self.size() / 2.0).max(Vec3::splat(0.01));
        Solid { centre: self.centre(), half_size, rotation: Quat::IDENTITY, paint: Paint::STONE }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.min.cmple(self.max).all() && (1e-9..1e10).contains(&self.size().max_element())
    }
}

/// All that generation and the simulation need of a model, in its own space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measures {
    /// Round all of it.
    pub bounds: Bounds,
    /// The height of what would be walked on: its lowest broad level face, or else its underside.
    pub floor_y: f32,
    /// Round each of its wheels, with that one's name.
    pub wheels: Vec<(String, Bounds)>,
}

impl Model {
    /// The box round it at rest.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.parts.iter().map(|part| &part.mesh))
    }

    /// Measures it.
    pub fn measures(&self) -> Measures {
        let (bounds, mut wheels) = (self.bounds(), BTreeMap::<_, Vec<_>>::new());
        for part in &self.parts {
            part.wheel()
                .into_iter()
                .for_each(|name| wheels.entry(name).or_default().push(&part.mesh));
        }
        let wheels = wheels.into_iter().map(|(name, meshes)| (name.into(), Bounds::of(meshes)));
        Measures { bounds, floor_y: self.floor_y(&bounds), wheels: wheels.collect() }
    }

    fn floor_y(&self, bounds: &Bounds) -> f32 {
        let (step, mut areas) = (1e-3 * bounds.size().max_element(), BTreeMap::new());
        for Mesh { vertices, indices } in self.parts.iter().map(|part| &part.mesh) {
            for triangle in indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
                let normal = (b - a).cross(c - a);
                if normal.y > 0.999 * normal.length() {
                    areas.entry((a.y / step).round() as i64).or_insert((a.y, 0.0)).1 +=
                        0.5 * normal.y;
                }
            }
        }
        let broad = 0.15 * bounds.size().xz().element_product();
        areas.into_values().find(|&(_, area)| area >= broad).map_or(bounds.min.y, |(y, _)| y)
    }
}
