//! How long a level takes on foot, by Tobler's hiking function (Tobler 1993).

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{Network, NodeKind};
use crate::{Rect, Skeleton, passability::WalkGraph};

/// Tobler's top speed, in metres a second: 6 km/h, on a slight descent.
const TOP_SPEED: f32 = 6.0 / 3.6;
/// A way over open ground is looked for within this of its trail, in pieces of this many points.
const OPEN_MARGIN_M: f32 = 250.0;
const OPEN_PIECE_POINTS: usize = 1000;
/// In a longer tour, an even sample of this many legs says how much open ground saves.
const OPEN_LEGS: usize = 64;

/// How long a level takes a real hiker. The player is about three times as fast.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pace {
    /// The length of all trails.
    pub trail_length_m: f32,
    /// Keeping to the trails.
    pub on_trails: Times,
    /// Taking the quickest way over all passable ground.
    pub over_open_ground: Times,
}

/// Minutes from the spawn. The ruin, which is on no trail, does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Times {
    /// To visit every node, always going on to the nearest.
    pub tour_minutes: f32,
    /// To the node that is farthest by trail.
    pub farthest_minutes: f32,
}

fn seconds(from: Vec3, to: Vec3) -> f32 {
    let run_m = from.xz().distance(to.xz()).max(1e-3);
    run_m / TOP_SPEED * libm::expf(3.5 * ((to.y - from.y) / run_m + 0.05).abs())
}

fn along(way: &[Vec3]) -> f32 {
    way.windows(2).map(|pair| seconds(pair[0], pair[1])).sum()
}

impl Pace {
    /// Measures a level.
    pub fn of(level: &Skeleton) -> Self {
        let network: Network = level.layout.trails().collect();
        let Some(spawn) = network.find(level.spawn.xz()) else { return Self::default() };
        let on_trails = level.layout.nodes().filter(|node| node.kind != NodeKind::Ruin);
        let stops: Vec<_> = on_trails.filter_map(|node| network.find(node.position.xz())).collect();
        let (tour, from_spawn) = (network.tour(spawn, &stops), network.search(spawn, seconds));
        let cost = |&stop: &usize| {
            Some(from_spawn.costs()[stop]).filter(|cost| cost.is_finite()).unwrap_or(0.0)
        };
        let farthest =
            stops.iter().copied().max_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(spawn);
        let to_farthest: Vec<_> =
            from_spawn.path(farthest).into_iter().map(|point| network.points[point]).collect();

        let in_pieces = |way: &[Vec3]| {
            let starts = (0..way.len()).step_by(OPEN_PIECE_POINTS);
            starts
                .map(|first| {
                    across_country(
                        level,
                        &way[first..(first + OPEN_PIECE_POINTS + 1).min(way.len())],
                    )
                })
                .sum::<f32>()
        };
        let tour_seconds: f32 = tour.iter().map(|(_, way)| along(way)).sum();
        let sample = tour.par_iter().step_by(tour.len().div_ceil(OPEN_LEGS).max(1));
        let (trail, open): (Vec<f32>, Vec<f32>) =
            sample.map(|(_, way)| (along(way), in_pieces(way))).unzip();
        let open_share = open.iter().sum::<f32>() / trail.iter().sum::<f32>().max(1e-3);
        let times = |tour: f32, farthest: f32| Times {
            tour_minutes: tour / 60.0,
            farthest_minutes: farthest / 60.0,
        };
        let pieces = level.layout.trails().flat_map(|trail| trail.windows(2));
        Self {
            trail_length_m: pieces.map(|pair| pair[0].xz().distance(pair[1].xz())).sum(),
            on_trails: times(tour_seconds, along(&to_farthest)),
            over_open_ground: times(open_share * tour_seconds, in_pieces(&to_farthest)),
        }
    }
}

/// The seconds between the ends of a way along trails, with leave to stray from them.
fn across_country(level: &Skeleton, way: &[Vec3]) -> f32 {
    let mask = level.passability(
        &Rect::holding(way.iter().map(|point| point.xz()))
            .grown(OPEN_MARGIN_M)
            .within(&level.window),
    );
    let on_ground = |at: Vec2| Vec3::new(at.x, mask.height_at(at), at.y);
    let quickest = WalkGraph::new(&mask).cheapest(
        way[0].xz(),
        way[way.len() - 1].xz(),
        1.0 / TOP_SPEED,
        |from, to| seconds(on_ground(from), on_ground(to)),
    );
    quickest.map_or(f32::INFINITY, |(seconds, _)| seconds).min(along(way))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_kilometre_takes_twelve_minutes_and_a_slight_descent_ten() {
        assert!((seconds(Vec3::ZERO, Vec3::X * 1000.0) - 714.7).abs() < 0.1);
        assert!((seconds(Vec3::ZERO, Vec3::new(1000.0, -50.0, 0.0)) - 600.0).abs() < 0.1);
    }
}
