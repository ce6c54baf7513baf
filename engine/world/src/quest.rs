//! What there is to do in a level: take the key, and bring it to the exit.

use std::collections::BTreeSet;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use talweg_worldgen::{
    Skeleton,
    layout::{Node, NodeKind},
};

use crate::WorldEvent;

/// The item that opens the exit.
pub const KEY: &str = "key";

/// Stands for the dungeon's chest among the ids of nodes.
pub const CHEST: u32 = u32::MAX;

/// A node is touched from this far beyond its pad, on whose rim its prop stands.
const REACH_M: f32 = 1.0;
/// The ruin's pad goes all round it, so it is touched only this near to its middle.
const INSIDE_RUIN_M: f32 = 3.0;

/// What the player has done.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quest {
    /// What they carry, in the order in which it was taken. It goes with them to the next level.
    pub inventory: Vec<String>,
    /// The ids of the nodes whose items are taken, or whose Fear is spent, and [`CHEST`] once that is empty.
    pub spent: BTreeSet<u32>,
    /// Whether the key has opened the exit.
    pub is_finished: bool,
}

impl Quest {
    /// Whether they carry the key.
    pub fn has_key(&self) -> bool {
        self.inventory.iter().any(|item| item == KEY)
    }

    pub(crate) fn open_chest(&mut self) -> WorldEvent {
        self.spent.insert(CHEST);
        self.inventory.push("treasure".into());
        WorldEvent::Took(vec!["treasure".into()])
    }

    /// Does what touching a node does. Fear is only reported; the world sets it off.
    pub(crate) fn touch(&mut self, node: &Node, level: &Skeleton) -> Option<WorldEvent> {
        match node.kind {
            _ if self.is_finished => None,
            NodeKind::Exit if self.has_key() || level.layout.first(NodeKind::Key).is_none() => {
                self.inventory.retain(|item| item != KEY);
                self.is_finished = true;
                Some(WorldEvent::Finished)
            }
            NodeKind::Fear => self.spent.insert(node.id).then_some(WorldEvent::Feared),
            _ => (!node.items.is_empty() && self.spent.insert(node.id)).then(|| {
                self.inventory.extend_from_slice(&node.items);
                WorldEvent::Took(node.items.clone())
            }),
        }
    }
}

/// The node that a player with their feet here touches.
pub fn touched(level: &Skeleton, feet: Vec3) -> Option<&Node> {
    let is_near = |node: &&Node| {
        let reach_m =
            if node.kind == NodeKind::Ruin { INSIDE_RUIN_M } else { node.pad_radius_m + REACH_M };
        node.position.distance_squared(feet) < reach_m * reach_m
    };
    level.layout.nodes().find(is_near)
}
