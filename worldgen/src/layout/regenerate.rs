//! Draws one district's layout again on the same land, round a part that is pinned.

use std::{f32::consts::TAU, sync::Arc};

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{
    District, Earthworks, Land, Layout, Network, NodeKind, Trail,
    drawing::{self, Brief, Mover},
    earthworks::{BENCH_M, SHOULDER_M},
    furnishing::furnish,
    trails::ford_ends,
};
use crate::{Board, Seed, Tile};

/// About 80 m of trail.
const BRIEF_POINTS: usize = 42;

/// How much a regeneration keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RegenerationKind {
    /// All within a few tiles of the player. Nodes beyond move a few tiles.
    Here,
    /// Only the player's own tile.
    Fear,
}

/// One step of a layout's history. The same steps always give the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Regeneration {
    /// The player's tile.
    pub tile: Tile,
    /// How much it keeps.
    pub kind: RegenerationKind,
}

/// Why the layout stays as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RegenerateError {
    /// The player is on a crossing.
    #[error("the layout cannot be regenerated from a crossing; leave the water first")]
    OnCrossing,
    /// The player is in a room or a dungeon.
    #[error("the layout cannot be regenerated indoors; step outside first")]
    Indoors,
    /// The place is not in the level.
    #[error("the layout can only be regenerated from inside the window")]
    Outside,
    /// Drawing it panicked.
    #[error("drawing the layout again crashed, so it stays as it is")]
    Crashed,
    /// No new layout keeps the guarantees.
    #[error("no other layout fits round this place: {0}")]
    NoneFits(String),
}

/// The tiles that a regeneration leaves alone.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    board: Board,
    tile: Tile,
    tiles: u32,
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
}

impl Layout {
    /// Whether a point is on the way over a crossing.
    pub fn is_on_crossing(&self, point: Vec2) -> bool {
        self.nodes().any(|node| {
            node.kind == NodeKind::Crossing
                && node.position.xz().distance(point) < node.pad_radius_m + 4.0
        })
    }

    pub(crate) fn regenerated(
        &self,
        land: &Land<'_>,
        step: Regeneration,
        seed: Seed,
    ) -> Result<Self, RegenerateError> {
        let tiles = if step.kind == RegenerationKind::Here {
            land.settings.regeneration.pinned_tiles
        } else {
            0
        };
        let pin = Pin { board: land.board(), tile: step.tile, tiles };
        let at = land.window.nearest(pin.centre());
        let number = self
            .districts
            .iter()
            .position(|district| district.area.contains(at))
            .ok_or(RegenerateError::Outside)?;
        let (old, seed) =
            (&self.districts[number], seed.stream("regeneration").nth(self.history.len() as i64));

        let [least, most] = land.settings.regeneration.move_tiles;
        let steps =
            if step.kind == RegenerationKind::Here { least..=most } else { least..=u32::MAX };
        let stays = |node: &super::Node| {
            land.holds(node.kind)
                || pin.is_near(node.position.xz(), Pin::PAD_MARGIN_M)
                || old.plots.iter().any(|plot| plot.node == node.id && plot.is_held_by(&pin))
        };
        let (nodes, moving): (Vec<_>, Vec<_>) = old.nodes.iter().cloned().partition(stays);
        let is_kept = |plot: &super::Plot| nodes.iter().any(|node| node.id == plot.node);
        let mut district = District {
            plots: old.plots.iter().copied().filter(is_kept).collect(),
            nodes,
            trails: pinned_pieces(land, old, &pin),
            teases: Vec::new(),
            relaxations: old
                .relaxations
                .iter()
                .filter(|note| !note.starts_with("node"))
                .cloned()
                .collect(),
            ..District::clone(old)
        };
        district.earthworks = Earthworks::of(&district);
        let others = self
            .districts
            .iter()
            .filter(|other| !Arc::ptr_eq(other, old))
            .flat_map(|other| &other.nodes);
        let matters = |node: &&super::Node| matches!(node.kind, NodeKind::Key | NodeKind::Exit);
        let brief = Brief {
            movers: moving
                .into_iter()
                .map(|node| Mover {
                    was_on: Some((land.board().tile(node.position.xz()), steps.clone())),
                    node,
                })
                .collect(),
            router: None,
            pin: Some(pin),
            elsewhere: others.filter(matters).cloned().collect(),
            earlier_teases: old.teases.clone(),
            earlier_trails: old.trails.clone(),
            district,
        };

        let mut layout = self.clone();
        let mut neighbours = self.earthworks();
        neighbours.remove(number);
        let ground = &land.ground.remembering(&old.area);
        let land = &Land { ground, neighbours: &neighbours, ..*land };
        layout.districts[number] =
            Arc::new(furnish(land, drawing::best(land, &brief, seed), Some(pin)));
        layout.history.push(step);
        // A level that fell short to begin with may stay so, and may not get worse.
        let (before, mut after) =
            (self.faults(&land.window, land.settings), layout.faults(&land.window, land.settings));
        if after.len() > before.len() || layout.districts[number].is_cut_off() {
            Err(RegenerateError::NoneFits(after.swap_remove(0)))
        } else {
            Ok(layout)
        }
    }
}

/// The stretches of trail on and near pinned ground, each with its first point beyond. Ways over
/// fords stay whole, and those of crossings always stay.
fn pinned_pieces(land: &Land<'_>, district: &District, pin: &Pin) -> Vec<Trail> {
    let is_pinned = |point: &Vec3| pin.is_near(point.xz(), Pin::MARGIN_M);
    let fords: Vec<_> =
        land.ground.water().fords().filter(|ford| district.area.contains(ford.middle.at)).collect();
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
