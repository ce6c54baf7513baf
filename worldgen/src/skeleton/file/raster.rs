//! The stored form of a grid.

use bytemuck::Pod;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Result, SkeletonFileError, ensure};
use crate::{Grid, Lattice};

/// No block of LZ4 grows by more than this when it is unpacked.
const MOST_EXPANSION: usize = 255;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct LatticeRecord {
    origin: [f32; 2],
    spacing_m: f32,
    columns: u16,
    rows: u16,
}

impl LatticeRecord {
    pub fn of(&Lattice { origin, spacing_m, columns, rows }: &Lattice) -> Self {
        Self { origin: origin.into(), spacing_m, columns: columns as u16, rows: rows as u16 }
    }

    pub fn restore(self) -> Result<Lattice> {
        let Self { origin, spacing_m, columns, rows } = self;
        let (origin, columns, rows) = (glam::Vec2::from(origin), columns.into(), rows.into());
        let is_sound = origin.is_finite() && spacing_m >= 1.0 && columns > 1 && rows > 1;
        ensure(is_sound, "a grid has no size")?;
        Ok(Lattice { origin, spacing_m, columns, rows })
    }
}

/// A block of LZ4 for each byte of a cell, the lowest first. High bytes change slowly, and pack well.
#[derive(Serialize, Deserialize)]
pub(super) struct Raster(Vec<ByteBuf>);

impl Raster {
    pub fn of<T: Pod>(grid: &Grid<T>) -> Self {
        let cells = bytemuck::cast_slice::<T, u8>(grid.cells());
        let plane = |place: usize| {
            let bytes: Vec<_> =
                cells.chunks_exact(size_of::<T>()).map(|cell| cell[place]).collect();
            lz4_flex::block::compress(&bytes).into()
        };
        Self(places::<T>().map(plane).collect())
    }

    pub fn restore<T: Pod>(&self, lattice: &Lattice) -> Result<Grid<T>> {
        const FLAW: &str = "a grid does not have the size that it states";
        let count = lattice.columns * lattice.rows;
        let can_fill = |block: &ByteBuf| count / MOST_EXPANSION <= block.len();
        ensure(self.0.len() == size_of::<T>() && self.0.iter().all(can_fill), FLAW)?;
        let (mut grid, mut plane) = (lattice.grid(T::zeroed()), vec![0; count]);
        let cells = bytemuck::cast_slice_mut::<T, u8>(grid.cells_mut());
        for (place, block) in places::<T>().zip(&self.0) {
            ensure(lz4_flex::block::decompress_into(block, &mut plane).ok() == Some(count), FLAW)?;
            for (cell, &byte) in cells.chunks_exact_mut(size_of::<T>()).zip(&plane) {
                cell[place] = byte;
            }
        }
        Ok(grid)
    }

    /// Exactly `N` grids on one lattice.
    pub fn restore_all<T: Pod + Send, const N: usize>(
        rasters: &[Self],
        lattice: &Lattice,
    ) -> Result<[Grid<T>; N]> {
        let grids: Result<Vec<_>> = rasters.par_iter().map(|it| it.restore(lattice)).collect();
        grids?
            .try_into()
            .map_err(|_| SkeletonFileError::Damaged("it has too few or too many grids"))
    }
}

/// Where a value's bytes lie in memory, from the lowest to the highest.
fn places<T>() -> impl Iterator<Item = usize> {
    (0..size_of::<T>())
        .map(|i| if cfg!(target_endian = "big") { size_of::<T>() - 1 - i } else { i })
}
