//! The ground round the player, which a regeneration leaves alone with the trails on it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    District, Land, Network, Trail,
    crossings::ford_ends,
    earthworks::{BENCH_M, SHOULDER_M},
};
use crate::{Board, Tile};

/// A gap of this many points, about 80 m, is brief.
const BRIEF_POINTS: usize = 42;

/// The tiles that a regeneration leaves alone.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub board: Board,
    pub tile: Tile,
    /// How many rings round that tile.
    pub tiles: u32,
}

impl Pin {
    /// New trails keep this far from the pinned tiles. That is further than a bench reaches, by what
    /// a player can run before the regeneration commits.
    pub const MARGIN_M: f32 = BENCH_M + SHOULDER_M + 7.0;
    /// The same for pads.
    pub const PAD_MARGIN_M: f32 = Self::MARGIN_M + 5.0;

    pub fn centre(&self) -> Vec2 {
        self.board.centre(self.tile)
    }

    /// No pinned ground lies further from the centre.
    pub fn radius_m(&self) -> f32 {
        (1.74 * self.tiles as f32 + 1.0) * self.board.edge_m
    }

    /// Those of the earlier trails that touch pinned ground, or lead there or to a node or gate.
    pub fn whole_trails(&self, earlier: &[Trail], district: &District) -> Vec<Trail> {
        let network: Network = earlier.iter().collect();
        let Some(entry) = network.find(district.entry()) else { return district.trails.clone() };
        let (ways, mut is_used) =
            (network.search(entry, Vec3::distance), vec![false; network.points.len()]);
        let places = district
            .nodes
            .iter()
            .map(|node| &node.position)
            .chain(&district.gates)
            .chain(district.trails.iter().flatten());
        for place in places.filter_map(|place| network.find(place.xz())) {
            std::iter::successors(Some(place), |&point| ways.came_from(point))
                .take_while(|&point| !std::mem::replace(&mut is_used[point], true))
                .for_each(drop);
        }
        let is_used = |point: &Vec3| network.find(point.xz()).is_some_and(|point| is_used[point]);
        earlier
            .iter()
            .filter(|trail| trail.windows(2).any(|pair| pair.iter().all(is_used)))
            .cloned()
            .collect()
    }

    /// Whether a point lies on a pinned tile, or within about `margin_m` of one.
    pub fn is_near(&self, point: Vec2, margin_m: f32) -> bool {
        let from_centre_m = point.distance(self.centre());
        let is_pinned = |at: Vec2| self.board.tile(at).distance(self.tile) <= self.tiles;
        let around =
            (0..12u8).map(|step| point + Vec2::from_angle(f32::from(step) * TAU / 12.0) * margin_m);
        from_centre_m < 0.8 * self.radius_m()
            || from_centre_m < self.radius_m() + margin_m && around.chain([point]).any(is_pinned)
    }

    /// The stretches of trail on and near pinned ground, each with its first point beyond. Ways over
    /// fords stay whole, and those of crossings always stay.
    pub fn pieces(&self, land: &Land<'_>, district: &District) -> Vec<Trail> {
        let is_pinned = |point: &Vec3| self.is_near(point.xz(), Pin::MARGIN_M);
        let fords: Vec<_> = land
            .ground
            .water()
            .fords()
            .filter(|ford| district.area.contains(ford.middle.at))
            .collect();
        let mut pieces = Vec::new();
        for trail in &district.trails {
            let mut is_kept: Vec<_> = trail.iter().map(is_pinned).collect();
            if let Some(ford) = fords.iter().find(|ford| {
                ford_ends(ford)[0] == trail[0].xz()
                    && trail.iter().any(|point| point.xz() == ford.middle.at)
            }) {
                let is_crossing =
                    district.nodes.iter().any(|node| node.position.xz() == ford.middle.at);
                pieces.extend((is_crossing || is_kept.contains(&true)).then(|| trail.clone()));
                continue;
            }
            // A trail that leaves the pinned ground only briefly has no room for another way.
            let kept: Vec<_> = (0..trail.len()).filter(|&i| is_kept[i]).collect();
            kept.windows(2)
                .filter(|pair| pair[1] - pair[0] < BRIEF_POINTS)
                .for_each(|pair| is_kept[pair[0]..pair[1]].fill(true));
            let mut first = 0;
            for run in is_kept.chunk_by(|a, b| a == b) {
                pieces.extend(run[0].then(|| {
                    trail[first.max(1) - 1..(first + run.len() + 1).min(trail.len())].to_vec()
                }));
                first += run.len();
            }
        }
        pieces
    }
}
