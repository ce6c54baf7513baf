//! How well the land suits each kind of cover.

use super::CELL_M;
use crate::{Grid, Lattice, Region, Seed, math::smoothstep, noise::Fbm, patches::blurred};

/// For water, rock and forest: the size of the noise in their scores, and the cells that blur those.
const PATCHES_M: [f32; 3] = [220.0, 110.0, 190.0];
const BLUR_CELLS: [f32; 3] = [2.5, 1.5, 1.5];

/// What is scored of one cell.
struct Spot {
    slope: f32,
    /// From 0 to 1, as is the height within the window.
    wetness: f32,
    height: f32,
    /// How far it lies below its surroundings.
    hollow_m: f32,
    /// How far it lies outside the window's inner part.
    outside_m: f32,
}

impl Spot {
    fn water(&self) -> f32 {
        0.1 * self.hollow_m.min(4.0) - 7.0 * self.slope - 1.5 * self.height + self.wetness
            - 4.0 * smoothstep(0.0, 230.0, self.outside_m)
    }

    fn rock(&self) -> f32 {
        4.0 * self.slope.min(1.0) + self.height - self.wetness
    }

    fn forest(&self) -> f32 {
        1.2 * smoothstep(0.03, 0.2, self.slope) * (1.0 - smoothstep(0.5, 0.8, self.slope))
            + 0.8 * self.wetness
            - 0.6 * self.height
    }
}

/// How well each cell suits water, rock and forest.
pub(super) fn scores(region: &Region, lattice: &Lattice, seed: Seed) -> [Grid<f32>; 3] {
    let sampler = region.sampler(lattice);
    let (heights, moisture) =
        (sampler.read(|layer| &layer.heights), sampler.read(|layer| &layer.moisture));
    let ((low, high), surroundings) = (heights.range(), blurred(heights.clone(), 14.0));
    let inland = lattice.bounds().grown(-(0.3 * lattice.bounds().size().min_element()).min(260.0));
    let mut scores = [0, 1, 2].map(|kind| {
        Fbm::new(seed.stream("patches").nth(kind as i64), PATCHES_M[kind], 1.0, 3, 0.65).on(lattice)
    });
    for row in 0..lattice.rows {
        for column in 0..lattice.columns {
            let cell = (column, row);
            let spot = Spot {
                slope: heights.gradient(column, row).length() / CELL_M,
                wetness: moisture[cell] / 255.0,
                height: (heights[cell] - low) / (high - low + 1.0),
                hollow_m: surroundings[cell] - heights[cell],
                outside_m: inland.distance(lattice.point(column, row)),
            };
            scores[0][cell] += spot.water();
            scores[1][cell] += spot.rock();
            scores[2][cell] += spot.forest();
        }
    }
    [0, 1, 2].map(|kind| blurred(std::mem::take(&mut scores[kind]), BLUR_CELLS[kind]))
}

/// Raises the score for water round its best cell, until a lake of this size must form there.
pub(super) fn dig(score: &mut Grid<f32>, lattice: &Lattice, area_ha: f32) {
    let deepest = (0..score.cells().len())
        .max_by(|&a, &b| score.cells()[a].total_cmp(&score.cells()[b]))
        .unwrap_or(0);
    let (centre, radius_m) = (lattice.point_of(deepest), (area_ha * 1e4 / 3.0).sqrt());
    for (cell, score) in score.cells_mut().iter_mut().enumerate() {
        let distance_m = lattice.point_of(cell).distance(centre);
        *score += 6.0 * (1.0 - smoothstep(radius_m, 2.0 * radius_m, distance_m));
    }
}
