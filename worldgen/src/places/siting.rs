//! Finds dry, level land for the town and the track.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::{Estate, PlaceSettings, estate::BLEND_M};
use crate::{Anchor, Boundary, Grid, Ground, Rect, Seed};

/// The spacing at which the land is looked at, and that of the places which are tried.
const SURVEY_M: f32 = 8.0;
const TRIED_M: f32 = 32.0;
/// The deepest cut or highest fill.
const MOST_MOVED_M: f32 = 9.0;

impl Estate {
    /// Where the least earth is moved, with the gate near the window's middle. None if there is no
    /// room, or nothing to build.
    pub(crate) fn sited(
        ground: &Ground,
        (window, boundary): (&Rect, &Boundary),
        settings: &PlaceSettings,
        seed: Seed,
    ) -> Option<Self> {
        let own = Self::new(settings, Anchor::default(), seed)?;
        let footing = own.bounds.lattice(1.5 * SURVEY_M);
        let distances = own.distances_m(&footing)?;
        let cells =
            (0..footing.rows).flat_map(|row| (0..footing.columns).map(move |column| (column, row)));
        let points: Vec<_> = cells
            .filter(|&cell| distances[cell] < 4.0)
            .map(|(column, row)| footing.point(column, row))
            .collect();

        let lattice = window.lattice(SURVEY_M);
        let (heights, water) = (ground.heights(&lattice), ground.water());
        let mut is_free = Grid::par_from_fn(lattice.columns, lattice.rows, |column, row| {
            let at = lattice.point(column, row);
            boundary.inside_m(at) > 2.0 * BLEND_M
                && water.lakes.iter().all(|lake| lake.shore_m(at) > BLEND_M + 12.0)
        });
        for point in water.creeks.iter().flat_map(|creek| creek.points.iter().step_by(2)) {
            lattice
                .disc(point.at, point.half_width_m + BLEND_M + 12.0)
                .for_each(|cell| is_free[cell] = false);
        }

        let tried = window.lattice(TRIED_M.max(window.size().max_element() / 64.0));
        let judge = |number: usize| {
            let (cell, turn) = (number / 12, (number % 12) as f32);
            let at = tried.point(cell % tried.columns, cell / tried.columns);
            let anchor = Anchor::on_plan(at, Vec2::from_angle(turn * TAU / 12.0));
            let height = |&own: &Vec2| {
                let cell = lattice.nearest(at + anchor.way(own));
                is_free[cell].then(|| heights[cell])
            };
            let under = points.iter().map(height).collect::<Option<Vec<_>>>()?;
            let level_m = under.iter().sum::<f32>() / under.len() as f32;
            let moved = under.iter().map(|it| (it - level_m).abs());
            let aside_m = (at + anchor.way(own.gate.xz())).distance(window.centre());
            let cost = moved.clone().sum::<f32>() / under.len() as f32 + 0.008 * aside_m;
            let anchor = Anchor { position: anchor.position.with_y(level_m), ..anchor };
            (moved.fold(0.0, f32::max) < MOST_MOVED_M).then_some((cost, number, anchor))
        };
        let judged = (0..12 * tried.columns * tried.rows).into_par_iter().filter_map(judge);
        let (.., anchor) = judged.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        Self::new(settings, anchor, seed)
    }
}
