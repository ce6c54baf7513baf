//! Fits a level to its data: where the origin lies, how large the window is, and how fine the region.

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use super::{Elevation, ElevationError, Heightmap};
use crate::{DetailSettings, Grid, Lattice, Preset, RegionSettings, math::saturate};

/// The most cells a side of a region that is made finer for its data.
const MOST_FINE_CELLS: u32 = 2048;
/// The cells a side of each layer round the region.
const OUTER_CELLS: usize = 512;
/// How far the window may lie from a centre that was asked for.
const PINNED_M: f32 = 200.0;
/// Data with cells this wide gets all of the preset's fine relief.
const FULL_DETAIL_CELL_M: f32 = 30.0;

/// The cells that have data. Places are a column and a row.
pub(super) struct Valid {
    pub first: DVec2,
    pub last: DVec2,
    centroid: DVec2,
    /// Whether much of the rectangle round them has none.
    pub is_patchy: bool,
}

impl Valid {
    pub fn of(heights: &Grid<f32>) -> Option<Self> {
        let of_row = |row: usize| {
            let cells = heights.row(row);
            let first = cells.iter().position(|height| height.is_finite())?;
            let last = cells.iter().rposition(|height| height.is_finite())?;
            let valid = (first..=last).filter(|&column| cells[column].is_finite());
            let (count, sum) = valid.fold((0, 0), |(count, sum), column| (count + 1, sum + column));
            Some([row, first, last, count, sum].map(|number| number as f64))
        };
        let rows: Vec<_> = (0..heights.height()).into_par_iter().filter_map(of_row).collect();
        let (mut first, mut last, mut sums, mut cells) = (DVec2::MAX, DVec2::MIN, DVec2::ZERO, 0.0);
        for &[row, west, east, count, sum] in &rows {
            (first, last) = (first.min(DVec2::new(west, row)), last.max(DVec2::new(east, row)));
            (sums, cells) = (sums + DVec2::new(sum, row * count), cells + count);
        }
        let is_patchy = cells < 0.9 * (last - first + 1.0).element_product();
        (cells > 0.0).then(|| Self { first, last, centroid: sums / cells, is_patchy })
    }

    /// The cell at the level's origin, which leaves room for a window of this size.
    pub fn origin(
        &self,
        map: &Heightmap,
        asked: Option<[usize; 2]>,
        window_m: Vec2,
    ) -> Result<DVec2, ElevationError> {
        let heights = &map.heights_m;
        let has_data = |&[column, row]: &[usize; 2]| {
            column < heights.width() && row < heights.height() && heights[(column, row)].is_finite()
        };
        let place = |[column, row]: [usize; 2]| DVec2::new(column as f64, row as f64);
        let middle = self.centroid.round().as_usizevec2().to_array();
        let centre = match asked {
            Some(cell) if !has_data(&cell) => {
                return Err(ElevationError::NoCentre(cell[0], cell[1]));
            }
            Some(cell) => cell,
            None if has_data(&middle) => middle,
            None => {
                let cells = (0..heights.height())
                    .flat_map(|row| (0..heights.width()).map(move |column| [column, row]));
                let nearest = cells
                    .filter(has_data)
                    .min_by_key(|&cell| place(cell).distance_squared(self.centroid) as u64);
                nearest.ok_or(ElevationError::Empty)?
            }
        };
        let room = (window_m.as_dvec2() / 2.0 / map.cell_size_m).ceil();
        let halfway = ((self.first + self.last) / 2.0).round();
        Ok(place(centre).clamp((self.first + room).min(halfway), (self.last - room).max(halfway)))
    }
}

/// The preset's window, cut to data of this size. Half of each side is a whole number.
pub(super) fn window_size_m(preset: &Preset, data_m: Vec2) -> Vec2 {
    let size_m = Vec2::new(preset.window.width_m, preset.window.depth_m).min(data_m);
    ((size_m / 2.0).floor() * 2.0).max(Vec2::splat(Elevation::LEAST_M))
}

/// The preset's region, or one with finer cells if the data has them and the window still fits.
pub(super) fn region(preset: &Preset, cell_m: f32, data_m: Vec2) -> RegionSettings {
    let needed_m = window_size_m(preset, data_m).max_element() + 64.0;
    let sizes = (0..6).map(|doublings| f32::from(1u8 << doublings));
    let finer = sizes.filter(|&size| 2.0 * size > cell_m && size < preset.region.cell_size_m);
    let mut regions = finer.flat_map(|cell_size_m| {
        let counts = (preset.region.cells.min(1024)..=MOST_FINE_CELLS).step_by(128);
        counts.map(move |cells| RegionSettings { cells, cell_size_m })
    });
    regions.find(|region| region.core_width_m() >= needed_m).unwrap_or(preset.region.clone())
}

/// The region's layers, coarsest first. They reach as far as the preset's own land would.
pub(super) fn lattices(preset: &Preset, region: &RegionSettings) -> Vec<Lattice> {
    let mut lattices = crate::erosion::kept_lattices(&preset.region);
    if *region != preset.region {
        let width_m = |lattice: &Lattice| lattice.bounds().size().x;
        let finest = Lattice::centred(region.cells as usize, region.cell_size_m);
        let own = lattices.pop().filter(|own| width_m(own) > 1.5 * width_m(&finest));
        lattices.retain(|outer| width_m(outer) > 1.2 * width_m(&finest));
        lattices.extend(own.into_iter().chain([finest]));
    }
    if lattices.len() == 1 {
        lattices.insert(0, Lattice::centred(OUTER_CELLS, 16.0 * region.cell_size_m));
    }
    lattices
}

impl Elevation {
    /// The preset as a level on this land uses it: nothing is invented that the data could have
    /// shown, and the layout asks only for what any land can give.
    pub(crate) fn adapted(&self, preset: &Preset) -> Preset {
        let covered = self.covered();
        let room_m = 2.0 * covered.max.min(-covered.min);
        let cell_m = self.sheets.last().map_or(1.0, |sheet| sheet.cell_m.min_element());
        let (size_m, mut fitted) = (window_size_m(preset, room_m), preset.clone());
        fitted.region = region(preset, cell_m, covered.size());

        let Preset { window, detail, cover, boundary, erosion, layout, .. } = &mut fitted;
        (window.width_m, window.depth_m, window.stretch) = (size_m.x, size_m.y, false);
        let spare_m = ((room_m - size_m).min_element() / 2.0).max(0.0);
        window.search_radius_m = if self.is_pinned { spare_m.min(PINNED_M) } else { spare_m };

        let share = saturate((cell_m - 1.0) / (FULL_DETAIL_CELL_M - 1.0));
        *detail = DetailSettings {
            soil_amplitude_m: share * detail.soil_amplitude_m,
            rock_amplitude_m: share * detail.rock_amplitude_m,
            wavelength_m: (share * detail.wavelength_m).max(2.0),
            gullies: detail.gullies.map(|depth| share * share * depth),
            ledges_m: share * detail.ledges_m,
            ..*detail
        };
        erosion.rock.escarpment_m = 0.0;
        if cover.least_lake_ha == 0.0 {
            cover.water = [0.0; 2];
        }

        // A small window has no room for a wide, wavering edge, nor for nodes far apart.
        let scale = (size_m.min_element() / 800.0).min(1.0);
        boundary.waver_m *= scale;
        boundary.thickening_m *= scale;
        boundary.wall_depth_m *= scale;
        layout.nodes.apart_tiles = (layout.nodes.apart_tiles as f32 * scale).ceil() as u32;
        layout.ruin.may_be_missing = true;
        (layout.least_reach, layout.nodes.may_be_fewer) = (0.0, true);
        (layout.teases.least, layout.teases.ravines) = (0, false);
        fitted
    }
}
