//! Real elevation as a level's relief.
//!
//! An [`Elevation`] keeps the part of a heightmap that a level can show, no finer than it is shown.
//! That is small enough to go into every save and replay, so none of them needs the file again.

mod fitting;
mod land;
mod mend;
mod sheet;

use std::sync::Arc;

use glam::{DVec2, Vec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Grid, Preset, Rect, config::Refusal, patches::threshold};
use sheet::Sheet;

/// The typical ground of a level lies no higher than this, so that trees grow on it.
const HIGHEST_MEDIAN_M: f32 = 300.0;
/// Data whose valley floor lies in this band keeps its own heights.
const AS_IT_IS_M: std::ops::Range<f32> = -50.0..250.0;

/// Heights on a regular grid, as a file gives them.
#[derive(Clone, Debug)]
pub struct Heightmap {
    /// Metres, with row 0 in the north. A cell with no data is NaN.
    pub heights_m: Grid<f32>,
    /// The metres on the ground between columns, and between rows.
    pub cell_size_m: DVec2,
    /// The step between heights, if it is so coarse that it would show as terraces.
    pub terrace_m: Option<f32>,
}

/// Why a heightmap cannot be a level's relief.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ElevationError {
    /// Every cell is no-data.
    #[error("no cell has a height")]
    Empty,
    /// The valid cells span only this many metres.
    #[error("its data covers only {:.0} x {:.0} m, and a level needs {} m each way", .0.x, .0.y, Elevation::LEAST_M)]
    TooSmall(Vec2),
    /// Its cells are this many metres wide.
    #[error(
        "its cells are {0:.0} m wide, so a whole level would lie inside one; they may be up to {most} m",
        most = Elevation::WIDEST_CELL_M
    )]
    TooCoarse(f64),
    /// The cell that was asked for as the centre lies outside the grid, or has no data.
    #[error("column {0}, row {1} has no height, so it cannot be the centre")]
    NoCentre(usize, usize),
}

/// The real land of a level. Clones share their heights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Elevation {
    /// Steps of further erosion, with no uplift. With 0 the land stays as it was measured.
    pub erosion_steps: u32,
    datum_m: f32,
    /// The first cell's and the last cell's centres.
    extent: [Vec2; 2],
    /// The same for the valid cells, as far as they are kept.
    covered: [Vec2; 2],
    /// Whether the window must stay near the origin.
    is_pinned: bool,
    /// Coarsest and widest first.
    #[serde(with = "shared")]
    sheets: Arc<Vec<Sheet>>,
}

impl Elevation {
    /// The narrowest data that a window fits into.
    pub(crate) const LEAST_M: f32 = 64.0;
    /// The widest cells that still say something about a window.
    pub(crate) const WIDEST_CELL_M: f64 = 1000.0;
    /// The most steps of further erosion.
    pub const MOST_EROSION_STEPS: u32 = 200;

    /// Lays a heightmap under a level of this preset, and fills its gaps.
    ///
    /// The window lies round the column and row of `centre`. With none, it is the best one within a
    /// few kilometres of the data's middle.
    pub fn new(
        map: &Heightmap,
        centre: Option<[usize; 2]>,
        preset: &Preset,
    ) -> Result<Self, ElevationError> {
        let cell_m = map.cell_size_m;
        if !(cell_m.is_finite() && cell_m.max_element() <= Self::WIDEST_CELL_M) {
            return Err(ElevationError::TooCoarse(cell_m.max_element()));
        }
        let valid = fitting::Valid::of(&map.heights_m).ok_or(ElevationError::Empty)?;
        let size_m = ((valid.last - valid.first) * cell_m).as_vec2();
        if size_m.min_element() < Self::LEAST_M {
            return Err(ElevationError::TooSmall(size_m));
        }
        let origin = valid.origin(map, centre, fitting::window_size_m(preset, size_m))?;
        let place = |cell: DVec2| ((cell - origin) * cell_m).as_vec2();
        let region = fitting::region(preset, cell_m.min_element() as f32, size_m);
        let lattices = fitting::lattices(preset, &region);

        let mut cuts: Vec<_> =
            lattices.iter().map(|lattice| sheet::Cut::new(map, &valid, origin, lattice)).collect();
        // A narrower cut with the same cells adds nothing.
        cuts.dedup_by_key(|cut| cut.stride);
        let cut: Vec<_> = cuts.par_iter().map(|cut| cut.mended(map, origin)).collect();

        let core = Rect::around(Vec2::ZERO, Vec2::splat(region.core_width_m()));
        let mut near = cut[cut.len() - 1].within(&core);
        let floor_m =
            crate::grid::range(&near).0.max(threshold(&mut near, 0.5) - HIGHEST_MEDIAN_M).floor();
        let last = DVec2::new(map.heights_m.width() as f64, map.heights_m.height() as f64) - 1.0;
        let covered = Rect { min: place(valid.first), max: place(valid.last) };
        let covered = covered.within(&lattices[0].bounds());
        Ok(Self {
            erosion_steps: 0,
            datum_m: if AS_IT_IS_M.contains(&floor_m) { 0.0 } else { floor_m },
            extent: [DVec2::ZERO, last].map(place),
            covered: [covered.min, covered.max],
            is_pinned: centre.is_some() || valid.is_patchy,
            sheets: Arc::new(cut.par_iter().map(Sheet::of).collect()),
        })
    }

    /// The heightmap's height at the level's height 0.
    pub fn datum_m(&self) -> f32 {
        self.datum_m
    }

    /// Where the heightmap lies in the level, from its first cell's centre to its last one's.
    pub fn extent(&self) -> Rect {
        Rect { min: self.extent[0], max: self.extent[1] }
    }

    fn covered(&self) -> Rect {
        Rect { min: self.covered[0], max: self.covered[1] }
    }

    /// Checks all but the packed heights, which are checked as they are unpacked.
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let (steps, most) = (self.erosion_steps, Self::MOST_EROSION_STEPS);
        let accepted = format_args!("from 0 to {most}");
        Refusal::unless(steps <= most, "heightmap.erosion_steps", steps, accepted)?;
        let is_sound = self.datum_m.abs() < 1e5
            && self.covered.iter().all(|corner| corner.abs().max_element() < 1e7)
            && self.covered().contains(Vec2::ZERO)
            && (1..=8).contains(&self.sheets.len())
            && self.sheets.iter().all(Sheet::is_sound);
        is_sound.then_some(()).ok_or_else(damaged)
    }
}

fn damaged() -> Refusal {
    Refusal {
        field: "heightmap".into(),
        value: "damaged".into(),
        accepted: "as Talweg wrote it".into(),
    }
}

mod shared {
    use super::{Arc, Deserialize, Serialize, Sheet};

    pub fn serialize<S: serde::Serializer>(sheets: &[Sheet], to: S) -> Result<S::Ok, S::Error> {
        sheets.serialize(to)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(
        from: D,
    ) -> Result<Arc<Vec<Sheet>>, D::Error> {
        Vec::deserialize(from).map(Arc::new)
    }
}

#[cfg(test)]
mod tests;
