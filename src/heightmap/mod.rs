//! Reads a file of heights in any of the usual formats, as metres on the ground.

mod ascii;
mod format;
mod hints;
mod pictures;
mod raw;
mod scale;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use glam::DVec2;
use talweg_worldgen::{Grid, Heightmap};

use crate::{
    geotiff::{self, Band},
    raster::Footprint,
};
pub use format::Format;
pub use hints::Hints;
use scale::Scale;
pub use scale::{mark_gaps, range};

/// What a file itself says.
struct Raster {
    /// With row 0 in the north. No-data is NaN.
    values: Grid<f32>,
    scale: Scale,
    footprint: Option<Footprint>,
}

/// Errors name the file.
pub fn read(path: &Path, hints: &Hints) -> Result<Heightmap> {
    interpret(path, hints).with_context(|| path.display().to_string())
}

fn interpret(path: &Path, hints: &Hints) -> Result<Heightmap> {
    let format = Format::of(path)?;
    let hints = hints.with_export_beside(path, format)?;
    let Raster { mut values, scale, footprint } = match format {
        Format::Tiff => tiff(path)?,
        Format::Ascii => ascii::read(path)?,
        Format::Hgt => raw::hgt(path)?,
        Format::Raw => raw::read(path, &hints)?,
        Format::Png => pictures::png(path)?,
        Format::Exr => pictures::exr(path)?,
    };
    if hints.south_first {
        mirror(&mut values, [false, true]);
    }
    let cell_size_m = hints.cell_size.map_or_else(|| cell_size_m(footprint.as_ref()), Ok);
    let units = footprint.map(|footprint| footprint.units);
    match (cell_size_m, scale.apply(&mut values, units, &hints)) {
        (Ok(cell_size_m), Ok(terrace_m)) => {
            Ok(Heightmap { heights_m: values, cell_size_m, terrace_m })
        }
        (Err(first), Err(second)) => bail!("{first}. Also, {second}"),
        (Err(error), _) | (_, Err(error)) => Err(error),
    }
}

/// The metres on the ground between columns and between rows, or else what to do about it.
pub fn cell_size_m(footprint: Option<&Footprint>) -> Result<DVec2> {
    let found = footprint.map_or(Err("it does not say how large its cells are"), Footprint::cell_m);
    found.map_err(|cause| anyhow!("{cause}; give --cell-size in metres"))
}

fn tiff(path: &Path) -> Result<Raster> {
    let Band { mut values, levels, unit_m, placement } = geotiff::read(path)?;
    mirror(&mut values, placement.mirrored());
    let footprint = placement.footprint(values.width(), values.height());
    let scale = match (levels, footprint) {
        (Some(bits), None) => Scale::Levels(bits),
        _ => Scale::Heights { unit_m, levels },
    };
    Ok(Raster { values, scale, footprint })
}

/// Swaps east and west, north and south, or both.
fn mirror(values: &mut Grid<f32>, [across, down]: [bool; 2]) {
    if down {
        values.cells_mut().reverse();
    }
    if across != down {
        values.rows_mut().for_each(<[f32]>::reverse);
    }
}

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod tests;
