//! The places that trails lead to.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What a node is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NodeKind {
    /// Where the player starts.
    Spawn,
    /// The point of interest that holds the key.
    Key,
    /// A point of interest where someone lives.
    Npc,
    /// A point of interest that stands for Fear.
    Fear,
    /// An overlook or a quiet spot.
    Bench,
    /// A ford over the main creek.
    Crossing,
    /// The way out.
    Exit,
    /// The ruin, which no trail leads to.
    Ruin,
}

impl NodeKind {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["spawn", "key", "npc", "fear", "bench", "crossing", "exit", "ruin"][self as usize]
    }

    /// Whether it is a point of interest.
    pub(crate) fn is_of_interest(self) -> bool {
        matches!(self, Self::Key | Self::Npc | Self::Fear)
    }

    /// Whether no regeneration moves it.
    pub(crate) fn is_fixed(self) -> bool {
        matches!(self, Self::Spawn | Self::Crossing | Self::Ruin)
    }
}

/// A place to go to.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Stays the same when the node moves.
    pub id: u32,
    /// What it is for.
    pub kind: NodeKind,
    /// The middle of its pad.
    pub position: Vec3,
    /// How far the level ground reaches. A crossing's is the bed of its ford.
    pub pad_radius_m: f32,
    /// What lies there. It moves with the node.
    pub items: Vec<String>,
}

impl Node {
    /// The height of the eye that looks from a node.
    pub(crate) const EYE_M: f32 = 1.7;
    /// The height of what marks a point of interest.
    pub(crate) const MARK_M: f32 = 3.0;

    /// Whether it is a bench that is hidden away, rather than an overlook.
    pub(crate) fn is_quiet_spot(&self) -> bool {
        self.kind == NodeKind::Bench && self.id.is_multiple_of(3)
    }
}
