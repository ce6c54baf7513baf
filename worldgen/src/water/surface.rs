//! The water's surface as triangles. It reaches a little into the banks, which hide its edge.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::Water;
use crate::{curve::tangent, math::smoothstep};

const OVERLAP_M: f32 = 0.5;

/// A corner of the water's surface.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct WaterVertex {
    /// Where it is.
    pub position: Vec3,
    /// Metres a second on the plan.
    pub flow: Vec2,
    /// From 0 in a pool to 1 in a fall.
    pub churn: f32,
}

impl Water {
    /// Every creek and lake as vertices and triangles, or nothing if their beds are dry.
    pub fn surface(&self) -> (Vec<WaterVertex>, Vec<u32>) {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        if self.dry {
            return (vertices, indices);
        }
        let mut quad = |corners: [WaterVertex; 4]| {
            indices.extend([0, 2, 1, 1, 2, 3].map(|corner| vertices.len() as u32 + corner));
            vertices.extend(corners);
        };
        let still = |at: Vec2, level_m: f32| WaterVertex {
            position: Vec3::new(at.x, level_m, at.y),
            ..WaterVertex::zeroed()
        };
        for creek in &self.creeks {
            let line: Vec<_> = creek.points.iter().map(|point| point.at).collect();
            let from_lake_m =
                |i: usize| self.lakes.iter().map(|lake| lake.shore_m(line[i])).fold(99.0, f32::min);
            let edges = |i: usize| {
                let (point, along) = (creek.points[i], tangent(&line, i));
                let [above, below] =
                    [i.saturating_sub(2), (i + 1).min(line.len() - 1)].map(|i| creek.points[i]);
                let grade = (above.level_m - below.level_m) / above.at.distance(below.at).max(1.0);
                let speed = (0.35 + 4.0 * grade.max(0.0).sqrt()).min(2.2)
                    * smoothstep(-1.0, 8.0, from_lake_m(i));
                [-1.0, 1.0].map(|side| WaterVertex {
                    flow: along * speed,
                    churn: smoothstep(0.04, 0.3, grade),
                    ..still(
                        point.at + along.perp() * side * (point.half_width_m + OVERLAP_M),
                        point.level_m,
                    )
                })
            };
            for i in (1..line.len()).filter(|&i| from_lake_m(i - 1).max(from_lake_m(i)) >= -1.0) {
                let [above, below] = [i - 1, i].map(edges);
                quad([above[0], below[0], above[1], below[1]]);
            }
        }
        for lake in &self.lakes {
            for (column, row) in (1..lake.lattice.rows)
                .flat_map(|row| (1..lake.lattice.columns).map(move |column| (column, row)))
            {
                let cells =
                    [(column - 1, row - 1), (column, row - 1), (column - 1, row), (column, row)];
                if cells.iter().any(|&cell| lake.shore[cell] < OVERLAP_M) {
                    quad(
                        cells.map(|(column, row)| {
                            still(lake.lattice.point(column, row), lake.level_m)
                        }),
                    );
                }
            }
        }
        (vertices, indices)
    }
}
