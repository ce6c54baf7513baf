//! Lakes: patches of water, each with a level and a shore of bays and capes.

use glam::Vec2;

use crate::{
    Grid, Ground, Lattice, Rect, Seed,
    math::smoothstep,
    noise::Fbm,
    patches::{blurred, patches, signed_distance},
    resample::Probe,
};

/// A lake shapes the ground this far from its shore.
pub(super) const SHORE_REACH_M: f32 = 56.0;
const LONGEST_CAPE_M: f32 = 16.0;

/// Standing water.
#[derive(Clone, Debug, PartialEq)]
pub struct Lake {
    /// The height at which it spills: over its lowest shore, or into the creek that leaves it.
    pub level_m: f32,
    /// The area within its shore.
    pub area_ha: f32,
    pub(crate) lattice: Lattice,
    /// Metres from the shore, negative in the water.
    pub(crate) shore: Grid<f32>,
}

impl Lake {
    /// How far a point is from the shore: negative in the water, and infinite when far away.
    /// The ground's own shore is more ragged, and lies up to 2.2 m further in.
    pub fn shore_m(&self, point: Vec2) -> f32 {
        if self.bounds().contains(point) {
            Probe::new(&self.lattice, point).read(&self.shore)
        } else {
            f32::INFINITY
        }
    }

    /// A rectangle round it and all the ground that it shapes.
    pub fn bounds(&self) -> Rect {
        self.lattice.bounds()
    }
}

pub(super) fn fill(
    ground: &Ground,
    (cells, is_lake): (&Lattice, &Grid<bool>),
    seed: Seed,
) -> Vec<Lake> {
    let cell_m = cells.spacing_m;
    let capes = Fbm::new(seed.stream("capes"), 42.0, 1.0, 2, 0.6);
    let lake = |patch: Vec<usize>| {
        let points = || patch.iter().map(|&cell| cells.point_of(cell));
        let lattice = Rect::holding(points()).grown(SHORE_REACH_M + 3.0 * cell_m).lattice(cell_m);
        let mut inside = lattice.grid(false);
        points().for_each(|point| inside[lattice.nearest(point)] = true);
        let mut shore = blurred(signed_distance(&inside), 0.9).map(|cells| cells * cell_m);
        // Capes only take from a lake, so no two come nearer, and they reach half way to its middle.
        let cape_m = (-0.5 * shore.range().0).clamp(0.0, LONGEST_CAPE_M);
        for (shore_m, &noise) in shore.cells_mut().iter_mut().zip(capes.on(&lattice).cells()) {
            *shore_m += cape_m * smoothstep(-0.1, 0.55, noise);
        }
        let heights = ground.heights(&lattice);
        let rim = shore
            .cells()
            .iter()
            .zip(heights.cells())
            .filter(|(shore_m, _)| (0.0..1.5 * cell_m).contains(*shore_m));
        let level_m = crate::grid::range(rim.map(|(_, height)| height)).0;
        let area_ha =
            shore.cells().iter().filter(|&&shore_m| shore_m < 0.0).count() as f32 * cell_m * cell_m
                / 1e4;
        Lake { level_m, area_ha, lattice, shore }
    };
    let wet = patches(is_lake).into_iter().filter(|patch| is_lake.cells()[patch[0]]);
    wet.map(lake).filter(|lake| lake.area_ha > 0.0).collect()
}
