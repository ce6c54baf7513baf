//! Where forest belongs, and how far water is, over the whole region.

use glam::Vec2;

use super::{Curves, VegetationSettings};
use crate::{
    Boundary, Cover, Grid, Ground, Lattice, Layer, Rect, Seed,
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
const TONGUES_M: f32 = 240.0;

/// Says where forest stands: by the cover inside the level, by noise and the land beyond it, and
/// thickest along the hidden wall between them.
pub(super) struct Woodland<'a> {
    cover: &'a Cover,
    boundary: &'a Boundary,
    window: &'a Rect,
    density: &'a Curves,
    stands: Fbm,
    glades: Fbm,
    tongues: Fbm,
    /// Land beyond the level is forest where its score is over about this.
    least_score: f32,
}

impl<'a> Woodland<'a> {
    pub fn new(
        cover: &'a Cover,
        (boundary, window): (&'a Boundary, &'a Rect),
        settings: &'a VegetationSettings,
        seed: Seed,
    ) -> Self {
        let odds = (1.0001 - settings.forest_beyond) / (0.0001 + settings.forest_beyond);
        Self {
            cover,
            boundary,
            window,
            density: &settings.canopy.density,
            stands: Fbm::new(seed.stream("stands"), 620.0, 1.0, 5, 0.62),
            glades: Fbm::new(seed.stream("glades"), 55.0, 1.0, 2, 0.5),
            tongues: Fbm::new(seed.stream("tongues"), 210.0, 1.0, 2, 0.5),
            // The score is about normal, and this is near the inverse of its distribution.
            least_score: 0.42 + 0.2 * libm::logf(odds),
        }
    }

    /// How wooded each cell of one of the region's layers is, from 0 to 255.
    pub fn on(&self, land: &Layer) -> Grid<u8> {
        land.lattice.par_bands(|band| self.on_band(land, band))
    }

    fn on_band(&self, land: &Layer, band: &Lattice) -> Grid<u8> {
        let first_row = land.lattice.nearest(band.origin).1;
        let (stands, glades) = (self.stands.on(band), self.glades.on(band));
        let near = self.window.grown(THICKET_M);
        let in_window = near
            .touches(&band.bounds())
            .then(|| Resampler::new(&self.cover.lattice, band).read(&self.cover.blends[1]));
        Grid::from_fn(band.columns, band.rows, |column, row| {
            let cell = (column, first_row + row);
            let at = band.point(column, row);
            let stand = stands[(column, row)];
            let slope = land.heights.gradient(cell.0, cell.1).length() / band.spacing_m;
            let mut forest = self.forest_beyond(stand, slope, land.moisture[cell]);
            let mut thicket = 0.0;
            if let Some(in_window) = in_window.as_ref().filter(|_| near.contains(at)) {
                let inside_m = self.boundary.inside_m(at);
                thicket = self.thicket(at, inside_m, stand);
                if inside_m > 0.0 {
                    forest = in_window[(column, row)] / 255.0;
                }
            }
            let forest = FOREST * forest * smoothstep(-0.42, -0.2, glades[(column, row)]);
            let wooded = at_least(forest, thicket);
            let by_height = self.density.height_m.at(land.heights[cell] - 200.0 * stand);
            if wooded * by_height == 0.0 {
                return 0;
            }
            let by_slope = self.density.slope_deg.at(slope_deg(slope.max(flanks(land, cell))));
            quantise(wooded * (by_slope * by_height).min(1.0), 255.0) as u8
        })
    }

    /// From 0 to 1. Beyond the level, forest keeps to stands, slopes and damp ground.
    #[inline]
    fn forest_beyond(&self, stand: f32, slope: f32, moisture: u8) -> f32 {
        let score =
            stand + 0.45 * smoothstep(0.02, 0.25, slope) + 0.3 * f32::from(moisture) / 255.0;
        smoothstep(-0.09, 0.09, score - self.least_score)
    }

    /// The thick forest of the wall, from 0 to 1, at a point that lies `inside_m` within it.
    #[inline]
    fn thicket(&self, at: Vec2, inside_m: f32, stand: f32) -> f32 {
        if inside_m >= self.boundary.deepest_thickening_m() + TONGUES_M {
            return 0.0;
        }
        // It reaches inwards in tongues, so that the window's outline does not show in it.
        let inwards_m = TONGUES_M * smoothstep(-0.08, 0.5, self.tongues.at(at));
        let outwards = (at - self.window.centre()).normalize_or_zero();
        let outside_m = -inside_m * (1.0 - 1.5 * stand).max(0.7);
        self.boundary.thickening(at + outwards * inwards_m)
            * smoothstep(THICKET_M - 100.0, 40.0, outside_m)
    }
}

/// The slope of a crest's two sides, since trees along its level top would stand like a comb.
fn flanks(land: &Layer, (column, row): (usize, usize)) -> f32 {
    const STEP: usize = 5;
    let heights = &land.heights;
    let run_m = 2.0 * STEP as f32 * land.lattice.spacing_m;
    let sides = |at: usize, count: usize| [at.saturating_sub(STEP), (at + STEP).min(count - 1)];
    let drop = |[a, b]: [f32; 2]| at_least(2.0 * heights[(column, row)] - a - b, 0.0) / run_m;
    let across = drop(sides(column, heights.width()).map(|column| heights[(column, row)]));
    let down = drop(sides(row, heights.height()).map(|row| heights[(column, row)]));
    1.6 * Vec2::new(across, down).length()
}

/// The metres from each point of a lattice to a creek or a lake.
pub(super) fn water_m(ground: &Ground, lattice: &Lattice) -> Grid<u8> {
    let mut distances = lattice.grid(FURTHEST_WATER_M as u8);
    let water = ground.water();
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
