//! Reads a raster between its samples, by Catmull-Rom splines. Beyond its border it is level.

use glam::Vec2;

use crate::{
    Grid, Lattice,
    math::{at_least, at_most, split},
    simd::vectorised,
};

/// The four samples round a coordinate, and their weights.
#[derive(Clone, Copy)]
struct Taps {
    indices: [usize; 4],
    weights: [f32; 4],
}

impl Taps {
    #[inline(always)]
    fn new(coordinate: f32, count: usize) -> Self {
        let (cell, t) = split(coordinate.clamp(0.0, (count - 1) as f32));
        let (cell, last) = (cell as usize, count - 1);
        Self {
            indices: [cell.saturating_sub(1), cell, (cell + 1).min(last), (cell + 2).min(last)],
            weights: [
                t * (t * (1.0 - 0.5 * t) - 0.5),
                1.0 + t * t * (1.5 * t - 2.5),
                t * (0.5 + t * (2.0 - 1.5 * t)),
                t * t * (0.5 * t - 0.5),
            ],
        }
    }

    #[inline(always)]
    fn blend(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        (a * self.weights[0] + b * self.weights[1]) + (c * self.weights[2] + d * self.weights[3])
    }

    #[inline(always)]
    fn along<T: Copy + Into<f32>>(&self, row: &[T]) -> f32 {
        let [a, b, c, d] = self.indices;
        self.blend([row[a].into(), row[b].into(), row[c].into(), row[d].into()])
    }
}

/// Reads rasters that lie on one lattice at the points of another.
pub(crate) struct Resampler {
    columns: Vec<Taps>,
    rows: Vec<Taps>,
    /// Whether every column falls on a sample, as those of coarse chunks do.
    on_samples: bool,
}

impl Resampler {
    pub fn new(from: &Lattice, to: &Lattice) -> Self {
        let column = |i| Taps::new((to.x(i) - from.origin.x) / from.spacing_m, from.columns);
        let row = |i| Taps::new((to.z(i) - from.origin.y) / from.spacing_m, from.rows);
        let columns: Vec<_> = (0..to.columns).map(column).collect();
        let on_samples =
            columns.iter().all(|taps| taps.weights[1] == 1.0 && taps.weights[2] == 0.0);
        Self { columns, rows: (0..to.rows).map(row).collect(), on_samples }
    }

    pub fn read<T: Copy + Into<f32>>(&self, source: &Grid<T>) -> Grid<f32> {
        let width = self.columns.len();
        let mut out = Grid::filled(width, self.rows.len(), 0.0);
        // The last four source rows, already resampled from west to east, by row number modulo 4.
        let mut lines = Grid::filled(width, 4, 0.0);
        let mut held = [usize::MAX; 4];
        for (taps, out) in self.rows.iter().zip(out.rows_mut()) {
            for (&row, &weight) in taps.indices.iter().zip(&taps.weights) {
                if weight != 0.0 && std::mem::replace(&mut held[row % 4], row) != row {
                    self.read_line(
                        source.row(row),
                        &mut lines.cells_mut()[row % 4 * width..][..width],
                    );
                }
            }
            vectorised!({
                let [a, b, c, d] = taps.indices;
                let (a, b, c, d) =
                    (lines.row(a % 4), lines.row(b % 4), lines.row(c % 4), lines.row(d % 4));
                for ((((out, &a), &b), &c), &d) in out.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                    // Adding zero makes the sign of a zero independent of lines that had no weight.
                    *out = taps.blend([a, b, c, d]) + 0.0;
                }
            });
        }
        out
    }

    fn read_line<T: Copy + Into<f32>>(&self, source: &[T], line: &mut [f32]) {
        let columns = line.iter_mut().zip(&self.columns);
        if self.on_samples {
            columns.for_each(|(value, taps)| *value = source[taps.indices[1]].into());
        } else {
            columns.for_each(|(value, taps)| *value = taps.along(source));
        }
    }
}

/// Reads rasters that lie on one lattice at a free point.
pub(crate) struct Probe {
    column: Taps,
    row: Taps,
}

impl Probe {
    #[inline(always)]
    pub fn new(from: &Lattice, point: Vec2) -> Self {
        let cell = (point - from.origin) / from.spacing_m;
        Self { column: Taps::new(cell.x, from.columns), row: Taps::new(cell.y, from.rows) }
    }

    #[inline(always)]
    pub fn read<T: Copy + Into<f32>>(&self, source: &Grid<T>) -> f32 {
        let [a, b, c, d] = self.row.indices;
        let line = |row| self.column.along(source.row(row));
        self.row.blend([line(a), line(b), line(c), line(d)])
    }

    /// As `read`, but never below the four nearest samples: a spline digs pits beside steep ground.
    #[inline(always)]
    pub fn read_bounded(&self, source: &Grid<f32>) -> f32 {
        let ([_, west, east, _], [_, north, south, _]) = (self.column.indices, self.row.indices);
        let lower = |row| at_most(source[(west, row)], source[(east, row)]);
        at_least(self.read(source), at_most(lower(north), lower(south)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parabola_is_reproduced_between_the_samples() {
        let height = |p: Vec2| 0.01 * p.x * p.x - 0.5 * p.y + 3.0;
        let from = Lattice::centred(16, 8.0);
        let source = Grid::from_fn(16, 16, |column, row| height(from.point(column, row)));
        for to in [Lattice::square(Vec2::splat(-21.0), 30, 1.5), Lattice::centred(4, 16.0)] {
            let read = Resampler::new(&from, &to).read(&source);
            for (column, row) in
                (0..to.rows).flat_map(|row| (0..to.columns).map(move |column| (column, row)))
            {
                let point = to.point(column, row);
                assert!((read[(column, row)] - height(point)).abs() < 1e-4);
                assert_eq!(read[(column, row)], Probe::new(&from, point).read(&source));
            }
        }
    }
}
