//! Rasters.

use std::ops::{Index, IndexMut};

use glam::Vec2;
use rayon::prelude::*;

use crate::{
    math::{at_least, at_most},
    simd::vectorised,
};

/// About this many cells make one parallel task: enough to pay for it, few enough to stay in cache.
pub(crate) const CELLS_PER_TASK: usize = 1 << 15;

/// A raster in rows, with row 0 in the north and column 0 in the west.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid<T> {
    width: usize,
    height: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Wraps rows that lie one after the other. Panics unless there are `width` x `height` cells.
    pub fn from_cells(width: usize, height: usize, cells: Vec<T>) -> Self {
        assert_eq!(cells.len(), width * height, "a grid needs width x height cells");
        Self { width, height, cells }
    }

    /// Makes each cell from its column and row.
    pub fn from_fn(width: usize, height: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let mut cells = Vec::with_capacity(width * height);
        for row in 0..height {
            cells.extend((0..width).map(|column| cell(column, row)));
        }
        Self { width, height, cells }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Every cell, row after row.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// Every cell, row after row.
    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    /// One row, west to east.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[row * self.width..][..self.width]
    }

    /// Every row, north to south.
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, T> {
        self.cells.chunks_exact_mut(self.width)
    }

    /// A grid of the same shape, with `f` of each cell.
    pub fn map<U>(&self, f: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::from_cells(self.width, self.height, self.cells.iter().map(f).collect())
    }

    /// The column and row of each cell of the outermost ring.
    pub(crate) fn border(&self) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let (east, south) = (self.width - 1, self.height - 1);
        let rows = (0..=east).flat_map(move |column| [(column, 0), (column, south)]);
        rows.chain((1..south).flat_map(move |row| [(0, row), (east, row)]))
    }

    /// Whether a column and row are inside the outermost ring.
    #[inline(always)]
    pub(crate) fn is_inner(&self, column: usize, row: usize) -> bool {
        (1..self.width - 1).contains(&column) && self.is_inner_row(row)
    }

    /// Whether a row has another on both sides.
    #[inline(always)]
    pub(crate) fn is_inner_row(&self, row: usize) -> bool {
        (1..self.height - 1).contains(&row)
    }

    /// The cells of an inner row but its first and last, each with its eight neighbours.
    #[inline(always)]
    pub(crate) fn stencil(&self, row: usize) -> Stencil<'_, T> {
        let inner = |row, first| &self.row(row)[first..][..self.width - 2];
        let (north, south) = (row - 1, row + 1);
        Stencil {
            centre: inner(row, 1),
            around: [
                inner(row, 2),
                inner(south, 2),
                inner(south, 1),
                inner(south, 0),
                inner(row, 0),
                inner(north, 0),
                inner(north, 1),
                inner(north, 2),
            ],
        }
    }
}

impl<T: Clone> Grid<T> {
    /// A grid with one value everywhere.
    pub fn filled(width: usize, height: usize, value: T) -> Self {
        Self { width, height, cells: vec![value; width * height] }
    }
}

impl<T: Send> Grid<T> {
    /// Makes each cell from its column and row, in parallel.
    pub fn par_from_fn(width: usize, height: usize, cell: impl Fn(usize, usize) -> T + Sync) -> Self
    where
        T: Clone + Default,
    {
        let mut grid = Self::filled(width, height, T::default());
        grid.par_rows_mut().for_each(|(row, cells)| {
            cells.iter_mut().enumerate().for_each(|(column, value)| *value = cell(column, row))
        });
        grid
    }

    /// Every row with its number, in parallel.
    pub(crate) fn par_rows_mut(
        &mut self,
    ) -> impl IndexedParallelIterator<Item = (usize, &mut [T])> {
        let rows_per_task = CELLS_PER_TASK.div_ceil(self.width);
        self.cells.par_chunks_exact_mut(self.width).enumerate().with_min_len(rows_per_task)
    }

    /// The cells of each of [`Lattice::bands`](crate::Lattice::bands), in parallel.
    pub(crate) fn par_bands_mut(&mut self, rows: usize) -> rayon::slice::ChunksMut<'_, T> {
        self.cells.par_chunks_mut(rows * self.width)
    }

    /// Every row but the first and last, without its own first and last cell, in parallel.
    pub(crate) fn par_inner_rows_mut(
        &mut self,
    ) -> impl IndexedParallelIterator<Item = (usize, &mut [T])> {
        let (width, height) = (self.width, self.height);
        let rows = self.par_rows_mut().skip(1).take(height - 2);
        rows.map(move |(row, cells)| (row, &mut cells[1..width - 1]))
    }
}

impl Grid<f32> {
    /// The lowest and the highest value.
    pub fn range(&self) -> (f32, f32) {
        range(&self.cells)
    }

    /// The rise per cell towards the east and the south, one-sided on the border.
    pub fn gradient(&self, column: usize, row: usize) -> Vec2 {
        let west = column.saturating_sub(1);
        let east = (column + 1).min(self.width - 1);
        let north = row.saturating_sub(1);
        let south = (row + 1).min(self.height - 1);
        Vec2::new(
            (self[(east, row)] - self[(west, row)]) / (east - west) as f32,
            (self[(column, south)] - self[(column, north)]) / (south - north) as f32,
        )
    }
}

/// Replaces each cell of `out` by `f` of itself and the same cell of each input.
pub(crate) fn combine<const N: usize>(
    out: &mut Grid<f32>,
    inputs: [&Grid<f32>; N],
    f: impl Fn(f32, [f32; N]) -> f32 + Sync + Copy,
) {
    out.par_rows_mut().for_each(|(row, out)| {
        vectorised!({
            let (f, mut rows) = (f, [&[][..]; N]);
            for k in 0..N {
                rows[k] = &inputs[k].row(row)[..out.len()];
            }
            for (i, out) in out.iter_mut().enumerate() {
                *out = f(
                    *out,
                    std::array::from_fn(
                        #[inline(always)]
                        |k| rows[k][i],
                    ),
                );
            }
        });
    });
}

/// The lowest and the highest of some values, ignoring NaN.
pub(crate) fn range<'a>(values: impl IntoIterator<Item = &'a f32>) -> (f32, f32) {
    let widen = |(low, high), &x| (at_most(x, low), at_least(x, high));
    values.into_iter().fold((f32::INFINITY, f32::NEG_INFINITY), widen)
}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (column, row): (usize, usize)) -> &T {
        &self.row(row)[column]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, (column, row): (usize, usize)) -> &mut T {
        &mut self.cells[row * self.width..][..self.width][column]
    }
}

/// Equally long slices, so that a loop over them has no bounds checks and vectorises.
pub(crate) struct Stencil<'a, T> {
    pub centre: &'a [T],
    /// Clockwise from the east: even entries share a side with the centre, odd ones a corner.
    pub around: [&'a [T]; 8],
}

impl<T: Copy> Stencil<'_, T> {
    /// The neighbours of cell `i` to the east, south, west and north.
    #[inline(always)]
    pub fn sides(&self, i: usize) -> [T; 4] {
        [self.around[0][i], self.around[2][i], self.around[4][i], self.around[6][i]]
    }
}
