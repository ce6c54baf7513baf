//! Which fords a trail can take, and which of those become crossings.

use glam::Vec2;

use super::{Boulder, Land, boulders, router::Router};
use crate::{Passability, Rect, Seed, water::Ford};

/// Where the way over a ford begins and ends.
pub(super) fn ford_ends(ford: &Ford) -> [Vec2; 2] {
    [-1.0, 1.0].map(|side| {
        ford.middle.at + ford.downstream.perp() * side * (ford.middle.half_width_m + 11.0)
    })
}

/// Whether the way over a ford is gentle as it lies, since no earthworks may touch the water.
pub(super) fn is_gentle(land: &Land<'_>, ford: &Ford) -> bool {
    let (middle, reach_m) = (ford.middle.at, ford.middle.half_width_m + 3.0);
    let lattice =
        Rect::around(middle.round(), Vec2::splat(2.0 * reach_m.ceil() + 6.0)).lattice(1.0);
    let heights = land.ground.heights(&lattice);
    let steepest = libm::tanf((land.settings.trails.steepest_deg - 4.0).to_radians());
    let across = (-reach_m as i32..=reach_m as i32)
        .map(|m| lattice.nearest(middle + ford.downstream.perp() * m as f32));
    across
        .map(|(column, row)| heights.gradient(column, row))
        .all(|rise| rise.dot(ford.downstream.perp()).abs() < steepest && rise.length() < 0.6)
}

/// The usable fords of the main creek: the widest one that has enough of them, or else the most.
pub(super) fn main_fords(
    land: &Land<'_>,
    area: &Rect,
    router: &Router,
    is_reached: impl Fn(Vec2) -> bool,
) -> Vec<Ford> {
    let is_usable = |ford: &Ford| {
        land.is_roomy(area)
            && land.room_for_nodes(area).contains(ford.middle.at)
            && is_reached(ford.middle.at)
            && ford_ends(ford).iter().all(|&end| {
                router.is_open(end)
                    && router.can_reach(end + (end - ford.middle.at).normalize() * 4.0)
            })
    };
    let fords: Vec<_> = router.fords.iter().copied().filter(is_usable).collect();
    let merit =
        |fords: &&[Ford]| (choose(land, fords, &[]).len(), fords[0].middle.half_width_m.to_bits());
    fords.chunk_by(|a, b| a.creek == b.creek).max_by_key(merit).unwrap_or_default().to_vec()
}

/// Fords that are apart from `nodes`. Each next one is that which lies farthest from those already chosen.
pub(super) fn choose(land: &Land<'_>, fords: &[Ford], nodes: &[Vec2]) -> Vec<Ford> {
    let mut chosen: Vec<Ford> = Vec::new();
    for _ in 0..land.settings.nodes.crossings {
        let free = fords.iter().filter(|ford| {
            let mut taken = chosen.iter().map(|other| &other.middle.at).chain(nodes);
            taken.all(|&other| land.is_apart(ford.middle.at, other))
        });
        let room_m = |ford: &Ford| {
            chosen
                .iter()
                .map(|other| other.middle.at.distance(ford.middle.at))
                .fold(600.0, f32::min)
        };
        chosen.extend(free.max_by(|a, b| room_m(a).total_cmp(&room_m(b))).copied());
    }
    chosen
}

/// Rockfalls at the other fords near a crossing, so that it is the only way over.
pub(super) fn block_rivals(
    land: &Land<'_>,
    mask: &Passability,
    fords: &[Ford],
    crossings: &[Ford],
    seed: Seed,
) -> Vec<Boulder> {
    let is_rival = |ford: &&Ford| {
        let is_near = |crossing: &Ford| {
            crossing.middle.at.distance(ford.middle.at) < land.settings.nodes.crossing_alone_m
        };
        !crossings.contains(ford) && crossings.iter().any(is_near)
    };
    let rockfall = |(i, ford): (i64, &Ford)| {
        let bank = ford.middle.at + ford.downstream.perp() * (ford.middle.half_width_m + 1.5);
        let ends = [-16.0, 16.0].map(|m| bank + ford.downstream * m);
        boulders::rockfall(mask, ends, seed.stream("rivals").nth(i), true)
    };
    (0..).zip(fords.iter().filter(is_rival)).flat_map(rockfall).collect()
}
