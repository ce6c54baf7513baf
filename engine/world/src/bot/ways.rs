//! Finds ways for a bot to follow.

use glam::{Vec2, Vec3, Vec3Swizzles};
use talweg_worldgen::{Skeleton, layout::Network, passability::WalkGraph};

/// The ways along the trails from near a point to each of `stops` that they lead to, nearest first.
pub(super) fn by_trail(level: &Skeleton, from: Vec2, stops: &[Vec2]) -> Vec<Vec<Vec2>> {
    let network: Network = level.layout.trails().collect();
    let stops: Vec<_> = stops.iter().filter_map(|&stop| network.find(stop)).collect();
    let legs = network.nearest(from).map(|start| network.tour(start, &stops)).unwrap_or_default();
    legs.into_iter().map(|(_, way)| way.into_iter().map(Vec3::xz).collect()).collect()
}

/// The way over open ground between two points of one district.
pub(super) fn across_country(level: &Skeleton, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
    let mask = level.passability(
        &level.layout.districts.iter().find(|district| district.area.contains(to))?.area,
    );
    let mut way = WalkGraph::new(&mask).comfortable_way(&mask, from, to)?;
    way.retain(|&point| mask.allows(point));
    Some(way)
}

/// The way from anywhere to a node: across country to the trails and along them, if they lead there.
pub(super) fn to_node(level: &Skeleton, from: Vec2, node: Vec2) -> Option<Vec<Vec2>> {
    let Some(trail) = by_trail(level, from, &[node]).pop() else {
        return across_country(level, from, node);
    };
    let first = *trail.first()?;
    let lead =
        if first.distance(from) < 3.0 { Vec::new() } else { across_country(level, from, first)? };
    Some([lead, trail].concat())
}

/// The ways along the trails from near a point to every node that they lead to.
pub fn round_the_nodes(level: &Skeleton, from: Vec2) -> Vec<Vec<Vec2>> {
    let stops: Vec<_> = level.layout.nodes().map(|node| node.position.xz()).collect();
    by_trail(level, from, &stops)
}
