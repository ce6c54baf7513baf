//! The playable part of the region, and where in it the player starts.

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Grid, Lattice, Layer, Rect, Region, RegionSettings};

/// The playable part of the region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WindowSettings {
    /// From west to east.
    #[schemars(range(min = 64.0, max = 32_768.0), extend("unit" = "metres"))]
    pub width_m: f32,
    /// From north to south.
    #[schemars(range(min = 64.0, max = 32_768.0), extend("unit" = "metres"))]
    pub depth_m: f32,
    /// How far from the region's centre the window's centre may lie.
    #[schemars(range(min = 0.0, max = 50_000.0), extend("unit" = "metres"))]
    pub search_radius_m: f32,
    /// The band that its highest point minus its lowest should lie in.
    #[schemars(inner(range(min = 0.0, max = 10_000.0)), extend("unit" = "metres"))]
    pub relief_m: [f32; 2],
    /// If the best window has less relief than this, all the land is stretched until it has.
    #[schemars(range(min = 0.0, max = 10_000.0), extend("unit" = "metres"))]
    pub least_relief_m: f32,
    /// The band that its median slope should lie in.
    #[schemars(inner(range(min = 0.0, max = 60.0)), extend("unit" = "degrees"))]
    pub median_slope_deg: [f32; 2],
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            width_m: 1024.0,
            depth_m: 1152.0,
            search_radius_m: 900.0,
            relief_m: [70.0, 160.0],
            least_relief_m: 0.0,
            median_slope_deg: [8.0, 12.0],
        }
    }
}

/// Candidates lie on a square grid of this many steps from its centre, cut to a disc.
const SEARCH_STEPS: i32 = 5;

/// The best of 81 windows round the region's centre. Its corners lie on the 1 m lattice.
pub(crate) fn choose(
    region: &mut Region,
    shape: &RegionSettings,
    settings: &WindowSettings,
) -> Rect {
    let size = Vec2::new(settings.width_m, settings.depth_m).round();
    let reach = ((shape.core_width_m() - size) / 2.0)
        .clamp(Vec2::ZERO, Vec2::splat(settings.search_radius_m));
    let steps = || -SEARCH_STEPS..=SEARCH_STEPS;
    let offsets = steps()
        .flat_map(|z| steps().map(move |x| IVec2::new(x, z).as_vec2() / SEARCH_STEPS as f32));
    let candidates: Vec<_> = offsets.filter(|offset| offset.length_squared() < 1.001).collect();
    let land = region.finest();
    let scored = candidates.par_iter().map(|&offset| {
        let min = (offset * reach - size / 2.0).floor();
        let window = Rect { min, max: min + size };
        (fit(land, &window, settings) - 0.1 * offset.length(), window)
    });
    let best = scored.collect::<Vec<_>>().into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    let (_, window) = best.expect("the centre is always a candidate");
    let (low, high) = cells_under(land, &window).map(|&cell| land.heights[cell]).range();
    if high - low < settings.least_relief_m && high - low > 1.0 {
        region.stretch(settings.least_relief_m / (high - low));
    }
    window
}

/// An even sample of the region's cells in a window.
fn cells_under(land: &Layer, window: &Rect) -> Grid<(usize, usize)> {
    let samples = window.lattice(window.size().max_element() / 48.0);
    Grid::from_fn(samples.columns, samples.rows, |column, row| {
        let cell =
            ((samples.point(column, row) - land.lattice.origin) / land.lattice.spacing_m).round();
        (cell.x as usize, cell.y as usize)
    })
}

/// 0 for a window whose relief and slope lie in their bands, and less for any other.
fn fit(land: &Layer, window: &Rect, settings: &WindowSettings) -> f32 {
    let (cell_m, cells) = (land.lattice.spacing_m, cells_under(land, window));
    let (low, high) = cells.map(|&cell| land.heights[cell]).range();
    let mut slopes =
        cells.map(|&(column, row)| land.heights.gradient(column, row).length() / cell_m);
    let middle = slopes.cells().len() / 2;
    let median = *slopes.cells_mut().select_nth_unstable_by(middle, f32::total_cmp).1;
    let miss = |value: f32, [from, to]: [f32; 2]| {
        (from - value).max(value - to).max(0.0) / (from + to).max(1.0)
    };
    -10.0
        * (miss(high - low, settings.relief_m)
            + miss(libm::atanf(median).to_degrees(), settings.median_slope_deg))
}

/// A gentle spot in the window's central third that stands above the land round it.
pub(crate) fn spawn_site(region: &Region, window: &Rect) -> Vec2 {
    const REACH: usize = 6;
    let third = Rect::around(window.centre(), window.size() / 3.0);
    let spacing_m = (third.size().max_element() / 64.0).ceil().max(4.0);
    let area = third.grown(REACH as f32 * spacing_m);
    let lattice: Lattice = Rect { min: area.min.ceil(), ..area }.lattice(spacing_m);
    let heights: Grid<f32> = region.sampler(&lattice).read(|layer| &layer.heights);
    let merit = |&(column, row): &(usize, usize)| {
        let around = |reach: usize| {
            [
                (column - reach, row),
                (column + reach, row),
                (column, row - reach),
                (column, row + reach),
            ]
        };
        let slope = |(column, row)| heights.gradient(column, row).length() / spacing_m;
        let steepest = around(1).map(slope).into_iter().fold(slope((column, row)), f32::max);
        let above = heights[(column, row)]
            - around(REACH).map(|cell| heights[cell]).iter().sum::<f32>() / 4.0;
        (above / (REACH as f32 * spacing_m)).min(0.15) - 2.0 * (steepest - 0.12).max(0.0)
    };
    let inner = |count: usize| REACH..count - REACH;
    let cells =
        inner(lattice.rows).flat_map(|row| inner(lattice.columns).map(move |column| (column, row)));
    let best = cells.map(|cell| (merit(&cell), cell)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(window.centre(), |(_, (column, row))| lattice.point(column, row))
}
