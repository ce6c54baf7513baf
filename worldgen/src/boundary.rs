//! The edge of the level: a superellipse in the window, whose radius wavers slowly.

use std::ops::Range;

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Lattice, Rect, Seed,
    math::{at_least, pow, saturate, smoothstep},
    noise::Fbm,
    simd::vectorised,
};

/// The edge of the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BoundarySettings {
    /// The superellipse's exponent: 2 for an ellipse, and more for squarer corners.
    #[schemars(range(min = 2.0, max = 16.0))]
    pub squareness: f32,
    /// How far it strays inwards from the window's sides.
    #[schemars(range(min = 0.0, max = 200.0), extend("unit" = "metres"))]
    pub waver_m: f32,
    /// The distance over which the forest thickens towards it.
    #[schemars(range(min = 1.0, max = 1000.0), extend("unit" = "metres"))]
    pub thickening_m: f32,
    /// How far the hidden wall stands inside the thickest forest.
    #[schemars(range(min = 0.0, max = 200.0), extend("unit" = "metres"))]
    pub wall_depth_m: f32,
}

impl Default for BoundarySettings {
    fn default() -> Self {
        Self { squareness: 5.0, waver_m: 30.0, thickening_m: 110.0, wall_depth_m: 15.0 }
    }
}

/// The edge of a level.
#[derive(Clone, Debug)]
pub struct Boundary {
    settings: BoundarySettings,
    window: Rect,
    waver: Fbm,
}

impl Boundary {
    pub(crate) fn new(settings: &BoundarySettings, window: Rect, seed: Seed) -> Self {
        Self {
            settings: settings.clone(),
            window,
            waver: Fbm::new(seed.stream("boundary"), 260.0, 1.3, 1, 0.5),
        }
    }

    /// About how far a point lies inside the hidden wall. Beyond the wall it is negative.
    #[inline(always)]
    pub fn inside_m(&self, point: Vec2) -> f32 {
        let (half, offset, n) =
            (self.window.size() / 2.0, point - self.window.centre(), self.settings.squareness);
        let power = |share: f32| pow(at_least(share.abs(), 0.01), n);
        let radius = pow(power(offset.x / half.x) + power(offset.y / half.y), 1.0 / n);
        let waver = saturate(0.5 + self.waver.at(self.window.centre() + offset / radius));
        (1.0 - radius) * half.min_element()
            - 2.0
            - waver * self.settings.waver_m.min(half.min_element() / 4.0)
    }

    /// A closed line of this many steps along the hidden wall.
    pub fn outline(&self, steps: u16) -> impl Iterator<Item = Vec2> {
        (0..=steps).map(move |step| {
            let outwards =
                Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / f32::from(steps));
            let ends = [self.window.centre(), self.window.centre() + outwards * self.window.size()];
            let halved = |[inside, outside]: [Vec2; 2], _| match inside.midpoint(outside) {
                middle if self.inside_m(middle) > 0.0 => [middle, outside],
                middle => [inside, middle],
            };
            (0..16).fold(ends, halved)[0]
        })
    }

    /// Calls `beyond` with each run of a row's columns that lies under `margin_m` inside the wall.
    pub(crate) fn for_runs_beyond(
        &self,
        lattice: &Lattice,
        row: usize,
        margin_m: f32,
        mut beyond: impl FnMut(Range<usize>),
    ) {
        let mut column = 0;
        vectorised!(while column < lattice.columns {
            // Far from the wall, a stretch of the row lies on one side of it.
            let inside_m = self.inside_m(lattice.point(column, row)) - margin_m;
            let end = (column + 1 + (inside_m.abs() / 2.0 / lattice.spacing_m) as usize)
                .min(lattice.columns);
            if inside_m < 0.0 {
                beyond(column..end);
            }
            column = end;
        });
    }

    /// No point further inside than this is near any that has thickened.
    pub(crate) fn deepest_thickening_m(&self) -> f32 {
        self.settings.wall_depth_m + self.settings.thickening_m + self.settings.waver_m
    }

    /// How much the forest has thickened at a point: 0 far inside, and 1 from just before the wall on.
    pub(crate) fn thickening(&self, point: Vec2) -> f32 {
        1.0 - smoothstep(
            0.0,
            self.settings.thickening_m,
            self.inside_m(point) - self.settings.wall_depth_m,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wall_wavers_inside_the_window_among_the_thickest_trees() {
        let window = Rect::around(Vec2::new(100.0, -50.0), Vec2::new(1024.0, 1152.0));
        let boundary = Boundary::new(&BoundarySettings::default(), window, Seed(3));
        let wall = |step: u8| {
            let along =
                |m: u16| window.centre() + Vec2::from_angle(f32::from(step) * 0.1) * f32::from(m);
            (0..900).map(along).find(|&point| boundary.inside_m(point) < 0.0).unwrap()
        };
        for point in (0..63).map(wall) {
            assert!(window.contains(point) && !window.grown(-130.0).contains(point), "{point}");
            assert_eq!(boundary.thickening(point.move_towards(window.centre(), 10.0)), 1.0);
        }
        assert_eq!(boundary.thickening(window.centre()), 0.0);
    }
}
