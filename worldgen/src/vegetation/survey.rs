//! Measures the ground for placing plants, on a lattice that no LOD or setting changes.

use glam::Vec2;

use super::settings::Measures;
use crate::{
    Grid, Ground, Lattice, Rect, chunk, layout,
    math::{mix, slope_deg},
    resample::Resampler,
};

/// Distances to trails and shores are exact up to this.
const EXACT_M: f32 = 7.0;

pub(super) struct Survey<'a> {
    pub ground: &'a Ground,
    lattice: Lattice,
    heights: Grid<f32>,
    trail_m: Option<Grid<f32>>,
    shore_m: Option<Grid<f32>>,
    /// The slow measures, on a lattice of twice the spacing.
    broad: Lattice,
    cover: Grid<[u8; 4]>,
    wooded: Grid<f32>,
    water_m: Grid<f32>,
}

/// A cell of the survey, and a place within it.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub at: Vec2,
    cell: (usize, usize),
    within: Vec2,
}

impl Spot {
    fn corners(&self, grid: &Grid<f32>) -> [f32; 4] {
        let north = &grid.row(self.cell.1)[self.cell.0..][..2];
        let south = &grid.row(self.cell.1 + 1)[self.cell.0..][..2];
        [north[0], north[1], south[0], south[1]]
    }

    fn blend(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        mix(mix(a, b, self.within.x), mix(c, d, self.within.x), self.within.y)
    }

    fn distance_m(&self, field: &Option<Grid<f32>>) -> f32 {
        field.as_ref().map_or(EXACT_M, |field| {
            self.blend(self.corners(field).map(|corner| corner.min(EXACT_M)))
        })
    }
}

impl<'a> Survey<'a> {
    /// `spacing_m` must be a power of two, so that a point falls in the same place in any survey.
    pub fn new(ground: &'a Ground, area: &Rect, spacing_m: f32) -> Self {
        let [lattice, broad] = [spacing_m, 2.0 * spacing_m].map(|step_m| {
            Rect {
                min: (area.min / step_m).floor() * step_m,
                max: (area.max / step_m).ceil() * step_m,
            }
            .lattice(step_m)
        });
        let (surface, flora) = (ground.surface(&lattice), ground.flora());
        Self {
            ground,
            lattice,
            heights: surface.heights,
            trail_m: surface.trail_m,
            shore_m: surface.wet.map(|wet| wet.shore_m),
            broad,
            cover: chunk::cover(ground, &broad),
            wooded: flora.wooded(ground, &broad),
            water_m: Resampler::new(&ground.region().finest().lattice, &broad).read(&flora.water_m),
        }
    }

    fn cell(lattice: &Lattice, place: Vec2) -> (usize, usize) {
        let cell = place.as_ivec2() - (lattice.origin / lattice.spacing_m).as_ivec2();
        (cell.x as usize, cell.y as usize)
    }

    pub fn spot(&self, at: Vec2) -> Spot {
        let place = at / self.lattice.spacing_m;
        let corner = place.floor();
        Spot { at, cell: Self::cell(&self.lattice, corner), within: place - corner }
    }

    pub fn height_m(&self, spot: &Spot) -> f32 {
        spot.blend(spot.corners(&self.heights))
    }

    /// The metres to the edge of a trail, and to water.
    pub fn clearances_m(&self, spot: &Spot) -> [f32; 2] {
        [spot.distance_m(&self.trail_m), spot.distance_m(&self.shore_m)]
    }

    fn broad_cell(&self, at: Vec2) -> (usize, usize) {
        Self::cell(&self.broad, (at / self.broad.spacing_m + 0.5).floor())
    }

    pub fn wooded(&self, at: Vec2) -> f32 {
        self.wooded[self.broad_cell(at)]
    }

    pub fn measures(&self, spot: &Spot, shore_m: f32) -> Measures {
        let heights @ [a, b, c, d] = spot.corners(&self.heights);
        let cell = self.broad_cell(spot.at);
        let slope = Vec2::new(b - a + d - c, c - a + d - b).length() * 0.5 / self.lattice.spacing_m;
        let [moisture, _, stony, _] = self.cover[cell].map(|byte| f32::from(byte) / 255.0);
        Measures {
            cover: self.wooded[cell],
            slope_deg: slope_deg(slope),
            height_m: spot.blend(heights),
            moisture,
            stony,
            water_m: if shore_m < EXACT_M - 0.1 {
                shore_m
            } else {
                self.water_m[cell].max(EXACT_M)
            },
            suitability: layout::suitability(self.ground.cover(), spot.at, slope),
        }
    }
}
