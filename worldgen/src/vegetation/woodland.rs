//! Where forest belongs, and how far water is, over the whole region.

use glam::Vec2;

use super::VegetationSettings;
use crate::{
    Boundary, Grid, Ground, Lattice, Layer, Rect, Seed,
    math::{at_least, quantise, slope_deg, smoothstep},
    noise::Fbm,
    resample::Resampler,
};

/// Distances to water are known up to this.
pub(super) const FURTHEST_WATER_M: f32 = 60.0;
/// How wooded a forest is, away from the level's edge.
const FOREST: f32 = 0.8;
/// How far past the hidden wall its thick forest may reach.
const THICKET_M: f32 = 330.0;
/// How much further into the level it may reach in places.
const TONGUES_M: f32 = 150.0;

/// How wooded each cell of one of the region's layers is, from 0 to 255.
pub(super) fn wooded(
    ground: &Ground,
    land: &Layer,
    (boundary, window): (&Boundary, &Rect),
    settings: &VegetationSettings,
    seed: Seed,
) -> Grid<u8> {
    let (stands, glades) = (
        Fbm::new(seed.stream("stands"), 620.0, 1.0, 5, 0.62),
        Fbm::new(seed.stream("glades"), 55.0, 1.0, 2, 0.5),
    );
    let tongues = Fbm::new(seed.stream("tongues"), 210.0, 1.0, 2, 0.5);
    let (near, curves, cover) = (window.grown(THICKET_M), &settings.canopy.density, ground.cover());
    // The score is about normal, and this is near the inverse of its distribution.
    let least = 0.42
        + 0.2 * libm::logf((1.0001 - settings.forest_beyond) / (0.0001 + settings.forest_beyond));
    land.lattice.par_bands(|band| {
        let (first_row, stands, glades) =
            (land.lattice.nearest(band.origin).1, stands.on(band), glades.on(band));
        let in_window = near
            .touches(&band.bounds())
            .then(|| Resampler::new(&cover.lattice, band).read(&cover.blends[1]));
        Grid::from_fn(band.columns, band.rows, |column, row| {
            let (cell, at, stand) =
                ((column, first_row + row), band.point(column, row), stands[(column, row)]);
            let slope = land.heights.gradient(cell.0, cell.1).length() / band.spacing_m;
            let score = stand
                + 0.45 * smoothstep(0.02, 0.25, slope)
                + 0.3 * f32::from(land.moisture[cell]) / 255.0;
            let (mut forest, mut thicket) = (smoothstep(-0.09, 0.09, score - least), 0.0);
            if let Some(in_window) = in_window.as_ref().filter(|_| near.contains(at)) {
                let outside_m = -boundary.inside_m(at);
                if -outside_m < boundary.deepest_thickening_m() + TONGUES_M {
                    // It reaches inwards in tongues, so that the window's outline does not show in it.
                    let inwards_m = TONGUES_M * smoothstep(-0.15, 0.6, tongues.at(at));
                    let outwards = (at - window.centre()).normalize_or_zero();
                    thicket = boundary.thickening(at + outwards * inwards_m)
                        * smoothstep(
                            THICKET_M - 100.0,
                            40.0,
                            outside_m * (1.0 - 1.5 * stand).max(0.7),
                        );
                }
                forest = if outside_m < 0.0 { in_window[(column, row)] / 255.0 } else { forest };
            }
            let forest = FOREST * forest * smoothstep(-0.42, -0.2, glades[(column, row)]);
            let (wooded, by_height) =
                (at_least(forest, thicket), curves.height_m.at(land.heights[cell] - 200.0 * stand));
            if wooded * by_height == 0.0 {
                return 0;
            }
            let can_grow =
                curves.slope_deg.at(slope_deg(slope.max(flanks(land, cell)))) * by_height;
            quantise(wooded * can_grow.min(1.0), 255.0) as u8
        })
    })
}

/// The slope of a crest's two sides, since trees along its level top would stand like a comb.
fn flanks(land: &Layer, (column, row): (usize, usize)) -> f32 {
    const STEP: usize = 5;
    let (heights, run_m) = (&land.heights, 2.0 * STEP as f32 * land.lattice.spacing_m);
    let sides = |at: usize, count: usize| [at.saturating_sub(STEP), (at + STEP).min(count - 1)];
    let drop = |[a, b]: [f32; 2]| at_least(2.0 * heights[(column, row)] - a - b, 0.0) / run_m;
    let across = drop(sides(column, heights.width()).map(|column| heights[(column, row)]));
    let down = drop(sides(row, heights.height()).map(|row| heights[(column, row)]));
    1.6 * Vec2::new(across, down).length()
}

/// The metres from each point of a lattice to a creek or a lake.
pub(super) fn water_m(ground: &Ground, lattice: &Lattice) -> Grid<u8> {
    let (mut distances, water) = (lattice.grid(FURTHEST_WATER_M as u8), ground.water());
    let mut stamp = |centre: Vec2, radius_m: f32| {
        for cell in lattice.disc(centre, radius_m + FURTHEST_WATER_M) {
            let distance_m = lattice.point(cell.0, cell.1).distance(centre) - radius_m;
            distances[cell] = distances[cell].min(distance_m as u8);
        }
    };
    for point in water.creeks.iter().flat_map(|creek| creek.points.iter().step_by(4)) {
        stamp(point.at, point.half_width_m);
    }
    for lake in &water.lakes {
        let cells = (0..lake.lattice.rows)
            .flat_map(|row| (0..lake.lattice.columns).map(move |column| (column, row)));
        for (column, row) in cells.filter(|&cell| (-8.0..0.0).contains(&lake.shore[cell])) {
            stamp(lake.lattice.point(column, row), -lake.shore[(column, row)]);
        }
    }
    distances
}
