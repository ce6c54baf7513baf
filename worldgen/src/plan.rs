//! Points and rectangles on the ground plan.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;

use crate::{Grid, grid::CELLS_PER_TASK};

/// Evenly spaced points on the ground plan. `Vec2`s on the plan hold x (east) and z (south).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// The north-western point, in metres.
    pub origin: Vec2,
    /// Metres between neighbouring points.
    pub spacing_m: f32,
    /// Points from west to east.
    pub columns: usize,
    /// Points from north to south.
    pub rows: usize,
}

impl Lattice {
    /// A square of `points` a side from its north-western point.
    pub fn square(origin: Vec2, points: usize, spacing_m: f32) -> Self {
        Self { origin, spacing_m, columns: points, rows: points }
    }

    /// A square whose point `points / 2`, on both axes, is the world's origin.
    pub fn centred(points: usize, spacing_m: f32) -> Self {
        Self::square(Vec2::splat(-((points / 2) as f32) * spacing_m), points, spacing_m)
    }

    /// The part of the true ground's 1 m lattice whose squares hold all of an area.
    pub fn under(area: &Rect) -> Self {
        Rect { min: area.min.floor(), max: area.max.floor() + 1.0 }.lattice(1.0)
    }

    /// The x of a column.
    #[inline(always)]
    pub(crate) fn x(&self, column: usize) -> f32 {
        self.origin.x + column as i32 as f32 * self.spacing_m
    }

    /// The z of a row.
    #[inline(always)]
    pub(crate) fn z(&self, row: usize) -> f32 {
        self.origin.y + row as i32 as f32 * self.spacing_m
    }

    /// The position of a point.
    #[inline(always)]
    pub fn point(&self, column: usize, row: usize) -> Vec2 {
        Vec2::new(self.x(column), self.z(row))
    }

    /// The same by its place among a grid's cells.
    #[inline(always)]
    pub(crate) fn point_of(&self, cell: usize) -> Vec2 {
        self.point(cell % self.columns, cell / self.columns)
    }

    /// The rectangle from the first point to the last.
    pub fn bounds(&self) -> Rect {
        Rect { min: self.origin, max: self.point(self.columns - 1, self.rows - 1) }
    }

    /// The same with one more point on every side.
    #[must_use]
    pub(crate) fn with_apron(&self) -> Self {
        Self {
            origin: self.origin - self.spacing_m,
            columns: self.columns + 2,
            rows: self.rows + 2,
            ..*self
        }
    }

    /// The column and row of the point nearest to a position.
    #[inline(always)]
    pub fn nearest(&self, position: Vec2) -> (usize, usize) {
        let cell = (position - self.origin) / self.spacing_m + 0.5;
        ((cell.x as usize).min(self.columns - 1), (cell.y as usize).min(self.rows - 1))
    }

    /// The columns and rows of the points in an area.
    pub(crate) fn span(&self, area: &Rect) -> (Range<usize>, Range<usize>) {
        let (first, end) = (
            ((area.min - self.origin) / self.spacing_m).ceil(),
            (area.max - self.origin) / self.spacing_m + 1.0,
        );
        let within = |first: f32, end: f32, count: usize| {
            (first as usize).min(end as usize).min(count)..(end as usize).min(count)
        };
        (within(first.x, end.x, self.columns), within(first.y, end.y, self.rows))
    }

    /// The column and row of each point in an area, row by row.
    pub(crate) fn cells_in(&self, area: &Rect) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (columns, rows) = self.span(area);
        rows.flat_map(move |row| columns.clone().map(move |column| (column, row)))
    }

    /// The column and row of each point within `radius_m` of a position.
    pub fn disc(self, centre: Vec2, radius_m: f32) -> impl Iterator<Item = (usize, usize)> {
        let (columns, rows) = self.span(&Rect::around(centre, Vec2::splat(2.0 * radius_m)));
        let cells = rows.flat_map(move |row| columns.clone().map(move |column| (column, row)));
        cells.filter(move |&(column, row)| {
            self.point(column, row).distance_squared(centre) <= radius_m * radius_m
        })
    }

    /// A grid with `value` at each point.
    pub(crate) fn grid<T: Clone>(&self, value: T) -> Grid<T> {
        Grid::filled(self.columns, self.rows, value)
    }

    /// Calls `fill` in parallel on bands of rows, each with its own lattice, and joins the results.
    pub fn par_bands<T: Clone + Default + Send>(
        &self,
        fill: impl Fn(&Lattice) -> Grid<T> + Sync,
    ) -> Grid<T> {
        self.par_bands_of(CELLS_PER_TASK.div_ceil(self.columns).max(16), fill)
    }

    /// The same with this many rows in each band.
    pub(crate) fn par_bands_of<T: Clone + Default + Send>(
        &self,
        rows: usize,
        fill: impl Fn(&Lattice) -> Grid<T> + Sync,
    ) -> Grid<T> {
        let mut grid = self.grid(T::default());
        let bands = self.bands(rows).zip(grid.par_bands_mut(rows));
        bands.for_each(|(band, cells)| cells.clone_from_slice(fill(&band).cells()));
        grid
    }

    /// Its parts of this many rows, from the north. The last may have fewer.
    pub(crate) fn bands(self, rows: usize) -> impl IndexedParallelIterator<Item = Self> {
        let band = move |first| Self {
            origin: self.point(0, first),
            rows: rows.min(self.rows - first),
            ..self
        };
        (0..self.rows).into_par_iter().step_by(rows).map(band)
    }
}

/// A rectangle on the ground plan, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The north-western corner.
    pub min: Vec2,
    /// The south-eastern corner.
    pub max: Vec2,
}

impl Rect {
    /// The smallest one round it whose corners are points of the true ground's lattice.
    pub(crate) fn in_whole_metres(&self) -> Self {
        Self { min: self.min.floor(), max: self.max.ceil() }
    }

    /// The rectangle of this size round a centre.
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// The smallest rectangle that holds some points.
    pub fn holding(points: impl IntoIterator<Item = Vec2>) -> Self {
        let none = Self { min: Vec2::MAX, max: Vec2::MIN };
        points
            .into_iter()
            .fold(none, |rect, point| Self { min: rect.min.min(point), max: rect.max.max(point) })
    }

    /// The part that it shares with another.
    #[must_use]
    pub fn within(&self, other: &Self) -> Self {
        Self { min: other.nearest(self.min), max: other.nearest(self.max) }
    }

    /// Its width and depth.
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// Its middle.
    pub fn centre(&self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// The rectangle with each side moved outwards.
    #[must_use]
    pub fn grown(&self, margin_m: f32) -> Self {
        Self { min: self.min - margin_m, max: self.max + margin_m }
    }

    /// Its point that is nearest to `point`.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    /// How far `point` lies outside it.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.nearest(point).distance(point)
    }

    /// Whether `point` lies in it or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        self.nearest(point) == point
    }

    /// Whether the two have a point in common.
    pub fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The points from its north-western corner on that lie in it, `spacing_m` apart.
    pub fn lattice(&self, spacing_m: f32) -> Lattice {
        // A side that is a whole number of steps but for rounding keeps its last point.
        let points = |length: f32| (length / spacing_m * (1.0 + 1e-6)) as usize + 1;
        let size = self.size();
        Lattice { origin: self.min, spacing_m, columns: points(size.x), rows: points(size.y) }
    }
}
