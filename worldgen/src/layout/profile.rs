//! Gives trails their heights: near the ground, and never steeper than their limit.
//!
//! The limit binds any two points that lie close together, not only neighbours on one trail, so it
//! also holds at hairpins and junctions. Of all heights within a slope limit, the highest under the
//! ground and the lowest over it are shortest-path problems. Their mean balances cut and fill.

use glam::{Vec2, Vec3Swizzles};

use super::{Network, TrailSettings, earthworks::BENCH_M};
use crate::{Rect, curve::Index, search::shortest};

/// Points nearer than this share ground.
const NEAR_M: f32 = 2.0 * BENCH_M + 1.0;

/// The height of each point. Those that `is_fixed` keep theirs.
pub(super) fn grade(network: &Network, is_fixed: &[bool], settings: &TrailSettings) -> Vec<f32> {
    let places: Vec<Vec2> = network.points.iter().map(|point| point.xz()).collect();
    let index = Index::new(places.iter().map(|&at| Rect::around(at, Vec2::splat(2.0 * NEAR_M))));
    let near = |&at: &Vec2| {
        index
            .touching(&Rect { min: at, max: at })
            .into_iter()
            .map(|other| (other, places[other].distance(at)))
            .collect()
    };
    let near: Vec<Vec<_>> = places.iter().map(near).collect();

    let mut heights: Vec<_> = network.points.iter().map(|point| point.y).collect();
    for _ in 0..6 {
        let mean = |point: usize| {
            network.links[point].iter().fold(heights[point], |sum, &next| sum + heights[next])
                / (1 + network.links[point].len()) as f32
        };
        heights = (0..heights.len())
            .map(|point| if is_fixed[point] { heights[point] } else { mean(point) })
            .collect();
    }

    // The lowest heights that rise from the chosen points at `slope`, then the highest that fall.
    let (low, high) = crate::grid::range(&heights);
    let envelopes = |slope: f32, only_fixed: bool| {
        [(1.0, low), (-1.0, high)].map(|(sign, datum)| {
            let starts = (0..heights.len())
                .filter(|&point| is_fixed[point] || !only_fixed)
                .map(|point| (point, (heights[point] - datum).abs()));
            shortest(&near, starts, slope)
                .into_iter()
                .map(|cost| datum + sign * cost)
                .collect::<Vec<_>>()
        })
    };
    // The margins leave room for the 1 m triangles that will stand for these heights.
    let [usual, steepest] = [settings.usual_deg - 1.5, settings.steepest_deg - 5.0]
        .map(|degrees| libm::tanf(degrees.to_radians()));
    let ([under, over], by_fixed) =
        (envelopes(usual, false), [envelopes(usual, true), envelopes(steepest.max(usual), true)]);
    let graded = |point: usize| {
        by_fixed.iter().fold(under[point].midpoint(over[point]), |height, [most, least]| {
            height.max(least[point]).min(most[point])
        })
    };
    (0..heights.len())
        .map(|point| if is_fixed[point] { heights[point] } else { graded(point) })
        .collect()
}
