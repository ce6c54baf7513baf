//! What one part of the window holds.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Boulder, Clearing, Earthworks, Node, NodeKind, Plot, Ravine};
use crate::{Fault, Rect, Relaxation, Solid, props::Prop};

/// A point of interest that can be seen from an earlier node, and takes a long walk to reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Tease {
    /// The node that it is seen from.
    pub from: u32,
    /// The point of interest.
    pub to: u32,
    /// From the eye to the mark. Nothing may grow across it.
    pub sight_line: [Vec3; 2],
    /// The straight distance on the plan.
    pub straight_m: f32,
    /// At most the shortest walk, over all passable ground.
    pub walked_m: f32,
}

/// A centreline with its heights, a point every 2 m or closer. Trails join where they share a point.
pub type Trail = Vec<Vec3>;

/// A part of the window that is planned on its own.
#[derive(Clone, Debug, Default)]
pub struct District {
    /// The ground that it covers.
    pub area: Rect,
    /// Where its trails meet those of its neighbours, the one nearest the spawn first, and last any
    /// town's road.
    pub gates: Vec<Vec3>,
    /// Its nodes, in the order of their ids.
    pub nodes: Vec<Node>,
    /// Its trails.
    pub trails: Vec<Trail>,
    /// Its teases.
    pub teases: Vec<Tease>,
    /// Its boulders.
    pub boulders: Vec<Boulder>,
    /// The walls of its ruin, if it has the ruin.
    pub walls: Vec<Solid>,
    /// What stands at its nodes.
    pub props: Vec<Prop>,
    /// Where the houses of its hamlets stand.
    pub plots: Vec<Plot>,
    /// What plants must leave open: sight lines, views, pads and the ground under boulders.
    pub clearings: Arc<[Clearing]>,
    /// A gully that was cut because the land had no barrier for a tease.
    pub ravine: Option<Ravine>,
    /// The bounds that had to be relaxed.
    pub relaxations: Vec<Relaxation>,
    /// The guarantees that its best draw still breaks.
    pub faults: Vec<Fault>,
    /// The square metres of its dry land that can be reached, and that there are.
    pub reach_m2: [u32; 2],
    pub(crate) earthworks: Arc<Earthworks>,
}

impl District {
    /// Where the player comes in: the spawn, or else the gate nearest to it.
    pub fn entry(&self) -> Vec2 {
        let spawn =
            self.nodes.iter().find(|node| node.kind == NodeKind::Spawn).map(|node| node.position);
        spawn.or(self.gates.first().copied()).map_or(self.area.centre(), Vec3Swizzles::xz)
    }

    pub(super) fn is_cut_off(&self) -> bool {
        self.faults.contains(&Fault::QuestCutOff)
    }

    pub(super) fn node(&self, id: u32) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == id)
    }
}
