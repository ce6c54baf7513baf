//! What a level falls short in, and what was given up to make it.

use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::layout::NodeKind;

/// A guarantee that is broken. Nodes are given by their ids, and points on the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum Fault {
    #[error("the spawn, the key and the gate do not connect")]
    QuestCutOff,
    #[error("there is no site for the key or the exit")]
    NoKeyOrExit,
    #[error("the exit is too near the key")]
    ExitNearKey,
    #[error("the spawn is not on open ground in the central third")]
    SpawnMisplaced,
    #[error("{} {id} cannot be reached", kind.name())]
    Unreachable { kind: NodeKind, id: u32 },
    #[error("the pad of {} {id} is not level", kind.name())]
    UnevenPad { kind: NodeKind, id: u32 },
    #[error("nodes {} and {} are under {tiles} tiles apart", ids[0], ids[1])]
    Crowded { ids: [u32; 2], tiles: u32 },
    #[error("there are sites for {found} of {wanted} points of interest")]
    FewPointsOfInterest { found: u32, wanted: u32 },
    #[error("there are sites for {found} of {wanted} benches")]
    FewBenches { found: u32, wanted: u32 },
    #[error("there are sites for {found} of {wanted} crossings")]
    FewCrossings { found: u32, wanted: u32 },
    #[error("the district at {at} has {found} of {wanted} teases")]
    FewTeases { at: Vec2, found: usize, wanted: usize },
    #[error("crossing {id} is at no ford")]
    NoFord { id: u32 },
    #[error("only {percent:.1} % of the dry land can be reached")]
    LittleReach { percent: f32 },

    #[error("no site fits the ruin")]
    NoRuin,
    #[error("one cannot walk round the ruin")]
    RuinHemmedIn,
    #[error("a trail leads by the ruin")]
    TrailByRuin,

    #[error("no trail leads to {at}")]
    NoTrail { at: Vec2 },
    #[error("the trails have no loop")]
    NoLoop,
    #[error("the districts' trails are not all joined")]
    DistrictsApart,
    #[error("a trail is blocked at {at}")]
    TrailBlocked { at: Vec2 },
    #[error("a trail rises at {degrees:.1} degrees at {at}")]
    TrailTooSteep { at: Vec2, degrees: f32 },
    #[error("{percent:.1} % of the trails are steep")]
    ManySteepTrails { percent: f32 },

    #[error("{cover} covers {percent:.1} %, outside its band")]
    CoverOutOfBand { cover: String, percent: f32 },
    #[error("a patch of cover is too small")]
    SmallPatch,
    #[error("no lake is large enough")]
    NoLake,
    #[error("no creek runs through the window")]
    NoCreek,
    #[error("a creek runs uphill at {at}")]
    CreekUphill { at: Vec2 },
    #[error("a creek is buried at {at}")]
    CreekBuried { at: Vec2 },
    #[error("no dry land is level enough for the town or the track")]
    NoTownSite,

    #[error("a regeneration cuts the player off")]
    PlayerCutOff,
    #[error("the ground under the player moved")]
    GroundMoved,
    #[error("a node was lost, changed, or moved though it is fixed")]
    NodeChanged,

    /// One from a skeleton file that this release does not know.
    #[error("{0}")]
    Other(String),
}

impl Fault {
    /// Whether it keeps the player from finishing the level.
    pub(crate) fn bars_the_quest(&self) -> bool {
        matches!(
            self,
            Self::QuestCutOff
                | Self::NoKeyOrExit
                | Self::Unreachable { kind: NodeKind::Key | NodeKind::Exit, .. }
        )
    }

    /// What it speaks of.
    pub fn subject(&self) -> Subject {
        match *self {
            Self::FewTeases { at, .. }
            | Self::NoTrail { at }
            | Self::TrailBlocked { at }
            | Self::TrailTooSteep { at, .. }
            | Self::CreekUphill { at }
            | Self::CreekBuried { at } => Subject::Point(at),
            Self::Unreachable { id, .. }
            | Self::UnevenPad { id, .. }
            | Self::Crowded { ids: [id, _], .. }
            | Self::NoFord { id } => Subject::Node(id),
            Self::QuestCutOff | Self::SpawnMisplaced => Subject::The(NodeKind::Spawn),
            Self::ExitNearKey => Subject::The(NodeKind::Exit),
            Self::RuinHemmedIn | Self::TrailByRuin => Subject::The(NodeKind::Ruin),
            Self::LittleReach { .. } => Subject::LandOutOfReach,
            _ => Subject::Level,
        }
    }
}

/// A bound that was relaxed, so that the guarantees could hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Relaxation {
    /// The district with this centre had no barrier for a tease.
    Ravine(Vec2),
    /// The ruin has wider bounds than the preset's.
    Ruin {
        /// How many times they were widened.
        tier: usize,
        /// Its least distance from the spawn.
        least_m: f32,
        /// Its steepest ground.
        steepest_deg: f32,
    },
    /// Moving the node with this id would have broken a guarantee.
    StayedForGuarantee(u32),
    /// The node with this id had nowhere to go.
    StayedForWantOfSite(u32),
    /// The trails to the nodes that stayed were not drawn again.
    TrailsStayed,
    /// One from a skeleton file that this release does not know.
    Other(String),
}

impl Relaxation {
    /// Whether a regeneration made it, so that it holds only until the next.
    pub fn is_of_regeneration(&self) -> bool {
        matches!(
            self,
            Self::StayedForGuarantee(_) | Self::StayedForWantOfSite(_) | Self::TrailsStayed
        )
    }

    /// What it speaks of.
    pub fn subject(&self) -> Subject {
        match *self {
            Self::Ravine(at) => Subject::Point(at),
            Self::Ruin { .. } => Subject::The(NodeKind::Ruin),
            Self::StayedForGuarantee(id) | Self::StayedForWantOfSite(id) => Subject::Node(id),
            Self::TrailsStayed | Self::Other(_) => Subject::Level,
        }
    }
}

impl fmt::Display for Relaxation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ravine(at) => write!(f, "a ravine was cut in the district at {at}"),
            Self::Ruin { tier, least_m, steepest_deg } => write!(
                f,
                "ruin tier {tier}: {least_m:.0} m from the spawn, on slopes up to {steepest_deg:.0} degrees"
            ),
            Self::StayedForGuarantee(id) => write!(f, "node {id} stayed, to keep a guarantee"),
            Self::StayedForWantOfSite(id) => write!(f, "node {id} stayed, for want of a site"),
            Self::TrailsStayed => f.write_str("nodes that stayed kept their trails"),
            Self::Other(words) => f.write_str(words),
        }
    }
}

/// What a fault or a relaxation speaks of. [`Skeleton::place_of`](crate::Skeleton::place_of) finds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// A point on the plan.
    Point(Vec2),
    /// The node with this id.
    Node(u32),
    /// The one node of this kind.
    The(NodeKind),
    /// Dry land that cannot be walked to.
    LandOutOfReach,
    /// No place in particular.
    Level,
}
