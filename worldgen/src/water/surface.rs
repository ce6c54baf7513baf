//! The water's surface as triangles. It reaches a little into the banks, which hide its edge.

use glam::{Vec2, Vec3};

use super::Water;
use crate::{Mesh, Vertex, curve::tangent};

const OVERLAP_M: f32 = 0.5;

impl Water {
    /// Every creek and lake, or nothing if their beds are dry.
    pub fn surface(&self) -> Mesh {
        let mut mesh = Mesh::default();
        let mut quad = |corners: [(Vec2, f32); 4]| {
            let first = mesh.vertices.len() as u32;
            let vertex = |(at, level_m): (Vec2, f32)| Vertex {
                position: [at.x, level_m, at.y],
                normal: Vec3::Y.into(),
                albedo: [0.0; 3],
            };
            mesh.vertices.extend(corners.map(vertex));
            mesh.indices.extend([0, 2, 1, 1, 2, 3].map(|corner| first + corner));
        };
        for creek in self.creeks.iter().filter(|_| !self.dry) {
            let line: Vec<_> = creek.points.iter().map(|point| point.at).collect();
            let edge = |i: usize, side: f32| {
                let point = creek.points[i];
                (
                    point.at + tangent(&line, i).perp() * side * (point.half_width_m + OVERLAP_M),
                    point.level_m,
                )
            };
            let in_lake = |i: usize| self.lakes.iter().any(|lake| lake.shore_m(line[i]) < -1.0);
            for i in (1..line.len()).filter(|&i| !(in_lake(i - 1) && in_lake(i))) {
                quad([edge(i - 1, -1.0), edge(i, -1.0), edge(i - 1, 1.0), edge(i, 1.0)]);
            }
        }
        for lake in self.lakes.iter().filter(|_| !self.dry) {
            for (column, row) in (1..lake.lattice.rows)
                .flat_map(|row| (1..lake.lattice.columns).map(move |column| (column, row)))
            {
                let cells =
                    [(column - 1, row - 1), (column, row - 1), (column - 1, row), (column, row)];
                if cells.iter().any(|&cell| lake.shore[cell] < OVERLAP_M) {
                    quad(
                        cells.map(|(column, row)| (lake.lattice.point(column, row), lake.level_m)),
                    );
                }
            }
        }
        mesh
    }
}
