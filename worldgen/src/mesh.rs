//! Triangle meshes built by code.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, vec3};

use crate::{Paint, Vertex, model::Bounds, texture::Pattern};

/// The length after which the pattern on a box repeats.
const PERIOD_M: f32 = 1.8;

/// Indexed triangles, anticlockwise from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// Adds a box: the cube from -1 to 1, moved by `placement`.
    pub(crate) fn add_box(&mut self, placement: Affine3A, paint: Paint) {
        self.add_sides(placement, paint, 1, |point, side| (point, side));
    }

    /// Adds a rounded shape within that same box. `roundness` runs from 0, a box, to 1, an ellipsoid.
    pub fn add_rounded(&mut self, placement: Affine3A, roundness: f32, paint: Paint) {
        self.add_sides(placement, paint, 6, |point, _| {
            let core = point.clamp(Vec3::splat(roundness - 1.0), Vec3::splat(1.0 - roundness));
            let outwards = (point - core).normalize();
            (core + outwards * roundness, outwards)
        });
    }

    /// Adds a tube through rings from the bottom up, each as its height, half width, half depth and z.
    pub(crate) fn add_turned(&mut self, placement: Affine3A, paint: Paint, rings: &[[f32; 4]]) {
        const SIDES: u32 = 14;
        let point = |ring: usize, side: f32| {
            let [y, width, depth, z] = rings[ring.min(rings.len() - 1)];
            let way = Vec2::from_angle(side * TAU / SIDES as f32);
            placement.transform_point3(vec3(width * way.x, y, z - depth * way.y))
        };
        for (ring, side) in
            (0..rings.len()).flat_map(|ring| (0..=SIDES).map(move |side| (ring, side)))
        {
            let (here, at) = (self.vertices.len() as u32, side as f32);
            let round = |ring: usize| point(ring, at + 0.5) - point(ring, at - 0.5);
            let normal = (round(ring) + round(ring + 1) + round(ring.saturating_sub(1)))
                .cross(point(ring + 1, at) - point(ring.saturating_sub(1), at));
            self.vertices.push(Vertex::new(
                point(ring, at),
                normal,
                Vec2::new(at / SIDES as f32, 1.5 * rings[ring][0]),
                paint,
            ));
            if ring + 1 < rings.len() && side < SIDES {
                let above = here + SIDES + 1;
                self.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
            }
        }
    }

    /// Adds a flat, convex face. Its corners run anticlockwise, and its pattern's courses lie level.
    pub(crate) fn add_face(&mut self, corners: &[Vec3], paint: Paint) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        let axes = if normal.y.abs() > 0.95 {
            [Vec3::X, Vec3::Z]
        } else {
            let right = Vec3::Y.cross(normal).normalize();
            [right, normal.cross(right)]
        };
        let uv = |corner: Vec3| Vec2::from(axes.map(|axis| corner.dot(axis))) / PERIOD_M;
        let first = self.vertices.len() as u32;
        let whole = uv(corners[0]).floor();
        self.vertices
            .extend(corners.iter().map(|&it| Vertex::new(it, normal, uv(it) - whole, paint)));
        self.indices
            .extend((2..corners.len() as u32).flat_map(|i| [first, first + i - 1, first + i]));
    }

    /// The space that it holds, if it is closed.
    #[cfg(test)]
    pub(crate) fn volume(&self) -> f32 {
        let corner = |index: u32| self.vertices[index as usize].position;
        self.indices
            .chunks(3)
            .map(|t| corner(t[0]).dot(corner(t[1]).cross(corner(t[2]))) / 6.0)
            .sum()
    }

    /// Adds another mesh where it is.
    pub(crate) fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.vertices.extend(&other.vertices);
    }

    /// Adds another mesh, moved by `placement`, which must scale evenly.
    pub fn add(&mut self, other: &Self, placement: Affine3A) {
        let first = self.vertices.len();
        self.append(other);
        for vertex in &mut self.vertices[first..] {
            let normal = placement.transform_vector3(vertex.normal());
            *vertex = vertex.turned(placement.transform_point3(vertex.position), normal);
        }
    }

    /// Adds a cube's six sides, each as a grid whose points `shape` turns into position and normal.
    fn add_sides(
        &mut self,
        placement: Affine3A,
        paint: Paint,
        cells: u32,
        shape: impl Fn(Vec3, Vec3) -> (Vec3, Vec3),
    ) {
        let for_normals = placement.matrix3.inverse().transpose();
        for side in [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z] {
            let right = Vec3::new(side.y, side.z, side.x);
            let up = side.cross(right);
            let first = self.vertices.len() as u32;
            for (i, j) in (0..=cells).flat_map(|j| (0..=cells).map(move |i| (i, j))) {
                let along = |step: u32| step as f32 * 2.0 / cells as f32 - 1.0;
                let (position, normal) = shape(side + right * along(i) + up * along(j), side);
                let position = placement.transform_point3(position);
                let across = [right, up].map(|axis| placement.transform_vector3(axis));
                // Grain runs along a board, and courses of stone lie level.
                let is_turned = match paint.pattern() {
                    Some(Pattern::Masonry) => {
                        across[0].normalize().y.abs() > across[1].normalize().y.abs()
                    }
                    _ => across[0].length() > across[1].length(),
                };
                let axes = if is_turned { [across[1], across[0]] } else { across };
                let [u, v] = axes.map(|axis| {
                    let axis = axis.normalize_or_zero();
                    let centre = Vec3::from(placement.translation);
                    ((position - centre).dot(axis) + centre.dot(axis) % (4.0 * PERIOD_M)) / PERIOD_M
                });
                self.vertices.push(Vertex::new(
                    position,
                    for_normals * normal,
                    Vec2::new(u, v),
                    paint,
                ));
                if i < cells && j < cells {
                    let (here, above) =
                        (first + j * (cells + 1) + i, first + (j + 1) * (cells + 1) + i);
                    self.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
                }
            }
        }
    }
}

/// A fixed box that is both drawn and collided with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    /// Its middle.
    pub centre: Vec3,
    /// Half its size along its own axes.
    pub half_size: Vec3,
    /// Its turn about its middle.
    pub rotation: Quat,
    /// What it is covered with.
    pub paint: Paint,
}

impl Solid {
    /// The box along the axes that holds it.
    pub(crate) fn bounds(&self) -> Bounds {
        let reach = Mat3::from_quat(self.rotation).abs() * self.half_size;
        Bounds { min: self.centre - reach, max: self.centre + reach }
    }
}

impl FromIterator<Solid> for Mesh {
    fn from_iter<I: IntoIterator<Item = Solid>>(solids: I) -> Self {
        let mut mesh = Self::default();
        for Solid { centre, half_size, rotation, paint } in solids {
            mesh.add_box(
                Affine3A::from_scale_rotation_translation(half_size, rotation, centre),
                paint,
            );
        }
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_face_outwards_and_have_their_size() {
        let placement = Affine3A::from_scale(Vec3::new(1.0, 2.0, 3.0));
        let (mut block, mut egg) = (Mesh::default(), Mesh::default());
        block.add_box(placement, Paint::STONE);
        egg.add_rounded(placement, 1.0, Paint::STONE);
        assert!((block.volume() - 48.0).abs() < 1e-3);
        assert!((egg.volume() / (8.0 * std::f32::consts::PI) - 1.0).abs() < 0.04);
    }
}
