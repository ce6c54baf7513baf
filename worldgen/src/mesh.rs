//! Triangle meshes built by code.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec3};

use crate::Seed;

/// One corner of a triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// Metres from the mesh's origin.
    pub position: [f32; 3],
    /// A unit vector.
    pub normal: [f32; 3],
    /// Linear RGB.
    pub albedo: [f32; 3],
}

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
    pub fn add_box(&mut self, placement: Affine3A, albedo: Vec3) {
        self.add_sides(placement, albedo, 1, |point, side| (point, side));
    }

    /// Adds a rounded shape within that same box. `roundness` runs from 0, a box, to 1, an ellipsoid.
    pub fn add_rounded(&mut self, placement: Affine3A, roundness: f32, albedo: Vec3) {
        self.add_sides(placement, albedo, 6, |point, _| {
            let core = point.clamp(Vec3::splat(roundness - 1.0), Vec3::splat(1.0 - roundness));
            let outwards = (point - core).normalize();
            (core + outwards * roundness, outwards)
        });
    }

    /// A weathered block within the unit ball: a ball with faces sliced off it.
    pub fn rock(seed: Seed, albedo: Vec3) -> Self {
        let cut = |i: i64| {
            let draw = |axis: i64| 2.0 * seed.nth(i).nth(axis).unit() - 1.0;
            (Vec3::new(draw(0), draw(1), draw(2)).normalize_or(Vec3::Y), 0.8 + 0.12 * draw(3))
        };
        let cuts: Vec<_> = (0..26).map(cut).collect();
        let mut mesh = Self::default();
        mesh.add_sides(Affine3A::IDENTITY, albedo, 7, |point, _| {
            let outwards = point.normalize();
            let faces = cuts
                .iter()
                .map(|&(normal, depth)| (depth / normal.dot(outwards).max(1e-3), normal));
            let (radius, normal) =
                faces.fold(
                    (1.0, outwards),
                    |nearest, face| if face.0 < nearest.0 { face } else { nearest },
                );
            (outwards * radius, normal + 0.4 * outwards)
        });
        mesh
    }

    /// Adds a cube's six sides, each as a grid whose points `shape` turns into position and normal.
    fn add_sides(
        &mut self,
        placement: Affine3A,
        albedo: Vec3,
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
                self.vertices.push(Vertex {
                    position: placement.transform_point3(position).into(),
                    normal: (for_normals * normal).normalize().into(),
                    albedo: albedo.into(),
                });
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
    /// Linear RGB.
    pub albedo: Vec3,
}

impl FromIterator<Solid> for Mesh {
    fn from_iter<I: IntoIterator<Item = Solid>>(solids: I) -> Self {
        let mut mesh = Self::default();
        for Solid { centre, half_size, rotation, albedo } in solids {
            mesh.add_box(
                Affine3A::from_scale_rotation_translation(half_size, rotation, centre),
                albedo,
            );
        }
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn volume(mesh: &Mesh) -> f32 {
        let corner = |index: u32| Vec3::from(mesh.vertices[index as usize].position);
        mesh.indices
            .chunks(3)
            .map(|t| corner(t[0]).dot(corner(t[1]).cross(corner(t[2]))) / 6.0)
            .sum()
    }

    #[test]
    fn shapes_face_outwards_and_have_their_size() {
        let placement = Affine3A::from_scale(Vec3::new(1.0, 2.0, 3.0));
        let (mut block, mut egg) = (Mesh::default(), Mesh::default());
        block.add_box(placement, Vec3::ONE);
        egg.add_rounded(placement, 1.0, Vec3::ONE);
        assert!((volume(&block) - 48.0).abs() < 1e-3);
        assert!((volume(&egg) / (8.0 * std::f32::consts::PI) - 1.0).abs() < 0.04);
    }
}
