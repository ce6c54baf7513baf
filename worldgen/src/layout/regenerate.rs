//! Draws one district's layout again on the same land, round a part that is pinned.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{
    District, Earthworks, Land, Layout, Node, NodeKind, Plot,
    drawing::{self, Brief, Mover},
    furnishing::furnish,
    pin::Pin,
};
use crate::{Seed, Tile};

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

impl Layout {
    /// Whether a point is on the way over a crossing.
    pub(crate) fn is_on_crossing(&self, point: Vec2) -> bool {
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

        let brief = self.brief(land, old, pin, step.kind);

        let mut layout = self.clone();
        let mut neighbours = self.earthworks();
        neighbours.remove(number);
        let ground = &land.ground.remembering(&old.area);
        let land = &Land { ground, neighbours: &neighbours, ..*land };
        layout.districts[number] =
            Arc::new(furnish(land, drawing::best(land, &brief, seed), Some(pin)));
        layout.history.push(step);
        // A level that fell short to begin with may stay so, and may not get worse.
        let (before, after) =
            (self.faults(&land.window, land.settings), layout.faults(&land.window, land.settings));
        if after.len() > before.len() || layout.districts[number].is_cut_off() {
            Err(RegenerateError::NoneFits(after[0].to_string()))
        } else {
            Ok(layout)
        }
    }

    /// Parts a district into what stays and what is drawn again.
    fn brief(
        &self,
        land: &Land<'_>,
        old: &Arc<District>,
        pin: Pin,
        kind: RegenerationKind,
    ) -> Brief {
        let [least, most] = land.settings.regeneration.move_tiles;
        let steps = if kind == RegenerationKind::Here { least..=most } else { least..=u32::MAX };
        let stays = |node: &Node| {
            land.holds(node.kind)
                || pin.is_near(node.position.xz(), Pin::PAD_MARGIN_M)
                || old.plots.iter().any(|plot| plot.node == node.id && plot.is_held_by(&pin))
        };
        let (nodes, moving): (Vec<_>, Vec<_>) = old.nodes.iter().cloned().partition(stays);
        let is_kept = |plot: &Plot| nodes.iter().any(|node| node.id == plot.node);
        let mut district = District {
            plots: old.plots.iter().copied().filter(is_kept).collect(),
            nodes,
            trails: pin.pieces(land, old),
            teases: Vec::new(),
            relaxations: old
                .relaxations
                .iter()
                .filter(|note| !note.is_of_regeneration())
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
        let matters = |node: &&Node| matches!(node.kind, NodeKind::Key | NodeKind::Exit);
        Brief {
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
        }
    }
}
