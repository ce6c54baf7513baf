//! Chooses the playable part of the region.

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Grid, Layer, Rect, math::mix, water::WaterSettings};

/// The playable part of the region: the best of 81 candidates that can be given a layout.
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
    /// Whether all the land is stretched or squashed until the chosen window's relief is in that band.
    pub stretch: bool,
    /// The band that its median slope should lie in.
    #[schemars(inner(range(min = 0.0, max = 60.0)), extend("unit" = "degrees"))]
    pub median_slope_deg: [f32; 2],
    /// What else makes a candidate better or worse.
    pub weights: WindowWeights,
}

/// What makes a candidate better or worse. Each measure runs from 0 to about 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WindowWeights {
    /// For creeks, up to 2 km of them in a square kilometre.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub creeks: f32,
    /// For the share of those that has low banks to ford at.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub fords: f32,
    /// For escarpments, which show as drops.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub drops: f32,
    /// Against a river too large to cross.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub river: f32,
    /// Against slopes too steep to climb, for each tenth of the land.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub steep: f32,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            width_m: 1024.0,
            depth_m: 1152.0,
            search_radius_m: 1000.0,
            relief_m: [80.0, 170.0],
            stretch: false,
            median_slope_deg: [9.0, 12.5],
            weights: WindowWeights::default(),
        }
    }
}

impl Default for WindowWeights {
    fn default() -> Self {
        Self { creeks: 1.5, fords: 0.5, drops: 0.5, river: 1.0, steep: 1.0 }
    }
}

/// Candidates lie on a square grid of this many steps from its centre, cut to a disc.
const SEARCH_STEPS: i32 = 5;
/// The most cells along a window's side that are looked at.
const MOST_SAMPLES: usize = 160;

/// The rise over run from which ground counts as steep, and about the width of a district.
const STEEP: f32 = 0.7;
const BLOCK_M: f32 = 1100.0;

/// A window that could be played.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    /// Its corners lie on the 1 m lattice.
    pub window: Rect,
    /// What the land's heights must be multiplied by for its relief to be in the band.
    pub stretch: f32,
    /// The share of steep ground in the square kilometre that has most.
    pub steepest_block: f32,
    score: f32,
}

impl Candidate {
    /// The same window on lower land.
    pub fn flattened(&self) -> Self {
        Self { stretch: 0.8 * self.stretch, ..*self }
    }
}

/// The distinct windows round the region's centre, the best first.
pub(crate) fn candidates(
    land: &Layer,
    settings: &WindowSettings,
    water: &WaterSettings,
) -> Vec<Candidate> {
    let size = Vec2::new(settings.width_m, settings.depth_m).round();
    let reach = ((land.core().size() - size) / 2.0 - land.lattice.spacing_m)
        .clamp(Vec2::ZERO, Vec2::splat(settings.search_radius_m));
    let steps = || -SEARCH_STEPS..=SEARCH_STEPS;
    let offsets = steps()
        .flat_map(|z| steps().map(move |x| IVec2::new(x, z).as_vec2() / SEARCH_STEPS as f32));
    let offsets: Vec<_> = offsets.filter(|offset| offset.length_squared() < 1.001).collect();
    let scored = |&offset: &Vec2| {
        let min = (offset * reach - size / 2.0).floor();
        let candidate = judge(land, Rect { min, max: min + size }, settings, water);
        Candidate { score: candidate.score - 0.1 * offset.length(), ..candidate }
    };
    let mut candidates: Vec<_> = offsets.par_iter().map(scored).collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates.dedup_by_key(|candidate| candidate.window);
    candidates
}

fn judge(
    land: &Layer,
    window: Rect,
    settings: &WindowSettings,
    water: &WaterSettings,
) -> Candidate {
    let ((columns, rows), cell_m) = (land.lattice.span(&window), land.lattice.spacing_m);
    let stride = columns.len().max(rows.len()).div_ceil(MOST_SAMPLES).max(1);
    let cells =
        Grid::from_fn(columns.len().div_ceil(stride), rows.len().div_ceil(stride), |i, j| {
            (columns.start + i * stride, rows.start + j * stride)
        });
    let (low, high) = cells.map(|&cell| land.heights[cell]).range();
    let stretch = if settings.stretch && high - low > 1.0 {
        (high - low).clamp(settings.relief_m[0], settings.relief_m[1]) / (high - low)
    } else {
        1.0
    };
    let mut slopes =
        cells.map(|&(column, row)| stretch * land.heights.gradient(column, row).length() / cell_m);

    // Creeks count only away from the edge, where the level's boundary cuts them off.
    let (inland, count) =
        (window.grown(-0.1 * window.size().min_element()), cells.cells().len().max(1) as f32);
    let [mut creeks, mut fords, mut drops, mut river, mut steep] = [0f32; 5];
    for (&cell, &slope) in cells.cells().iter().zip(slopes.cells()) {
        let drained_ha = land.drainage_m2[cell] / 1e4;
        if drained_ha >= water.source_ha && inland.contains(land.lattice.point(cell.0, cell.1)) {
            creeks += 1.0;
            fords += f32::from(slope < 0.08);
            river = river.max(f32::from(drained_ha > water.river_ha));
        }
        drops += f32::from(
            land.escarpment_m[cell] > 3.0 && (land.strata[cell].rem_euclid(1.0) - 0.5).abs() > 0.45,
        );
        steep += f32::from(slope > STEEP);
    }
    let steepest_block = steepest_block(&slopes, &window);
    let middle = slopes.cells().len() / 2;
    let median_deg =
        libm::atanf(*slopes.cells_mut().select_nth_unstable_by(middle, f32::total_cmp).1)
            .to_degrees();

    let miss = |value: f32, [from, to]: [f32; 2]| {
        (from - value).max(value - to).max(0.0) / (from + to).max(1.0)
    };
    let (weights, creek_km_per_km2) = (&settings.weights, 1.2 * creeks / count / cell_m * 1e3);
    let score = weights.creeks * (creek_km_per_km2 / 2.0).min(1.0)
        + weights.fords * fords / creeks.max(1.0)
        + weights.drops * (drops / count / 0.02).min(1.0)
        - weights.river * river
        - weights.steep * 10.0 * (steep / count + (steepest_block - 0.55).max(0.0))
        - 10.0
            * (miss(mix(high - low, stretch * (high - low), 0.6), settings.relief_m)
                + miss(median_deg, settings.median_slope_deg));
    Candidate { window, stretch, score, steepest_block }
}

/// The share of steep ground where there is most. Each district needs ground to walk on, however
/// much the others have.
fn steepest_block(slopes: &Grid<f32>, window: &Rect) -> f32 {
    let blocks = (window.size() / BLOCK_M).round().max(Vec2::ONE).as_usizevec2();
    let mut by_block = vec![0.0; blocks.element_product()];
    for row in 0..slopes.height() {
        let first = row * blocks.y / slopes.height() * blocks.x;
        for (column, &slope) in slopes.row(row).iter().enumerate() {
            by_block[first + column * blocks.x / slopes.width()] += f32::from(slope > STEEP);
        }
    }
    let count = slopes.cells().len().max(1) as f32;
    by_block.iter().copied().fold(0.0, f32::max) * by_block.len() as f32 / count
}
