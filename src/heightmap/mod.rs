//! Reads a file of heights in any of the usual formats, as metres on the ground.

mod ascii;
mod format;
mod hints;
mod pictures;
mod raw;
mod scale;
mod units;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::DVec2;
use talweg_worldgen::{Grid, Heightmap, flow::MAX_SIDE};

use crate::geotiff::{self, Band};
pub use format::Format;
pub use hints::Hints;
use scale::Scale;
pub use scale::{NO_DATA, mark_gaps, range};
pub use units::{FOOT_M, Footprint, US_FOOT_M, Units};

pub const CUT_OFF: &str = "the file is cut off";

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

/// Refuses the size that a header claims, before any memory is taken for it.
pub fn check_size([width, height]: [u64; 2]) -> Result<[usize; 2]> {
    let fits = [width, height].iter().all(|side| (2..=MAX_SIDE as u64).contains(side));
    ensure!(fits, "it has {width} x {height} cells; each side must be from 2 to {MAX_SIDE}");
    Ok([width as usize, height as usize])
}

#[cfg(test)]
mod tests;
