//! The part of a preset that the layout reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::props::PropSettings;

/// Where there is to go, and the ways there. Counts are for each district.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LayoutSettings {
    /// The side of a hexagonal tile.
    #[schemars(range(min = 20.0, max = 100.0), extend("unit" = "metres"))]
    pub tile_edge_m: f32,
    /// About how wide a district is. Each is planned, and regenerated, on its own.
    #[schemars(range(min = 500.0, max = 2000.0), extend("unit" = "metres"))]
    pub district_m: f32,
    /// The share of the window's dry land that must be reachable.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub least_reach: f32,
    /// The places to go to.
    pub nodes: NodeSettings,
    /// The one ruin, which no trail leads to.
    pub ruin: RuinSettings,
    /// The ways between the nodes.
    pub trails: TrailSettings,
    /// Points of interest that can be seen long before they can be reached.
    pub teases: TeaseSettings,
    /// The prop at each kind of node.
    pub props: PropSettings,
    /// How the layout is drawn again in play.
    pub regeneration: RegenerationSettings,
}

/// The places to go to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NodeSettings {
    /// Points of interest. One of the level's is the key; the rest are dealt from the deck.
    #[schemars(range(min = 1, max = 16))]
    pub points_of_interest: u32,
    /// NPC cards in the deck.
    #[schemars(range(min = 1, max = 32))]
    pub npc_cards: u32,
    /// Fear cards in the deck.
    #[schemars(range(min = 0, max = 32))]
    pub fear_cards: u32,
    /// Benches: overlooks and quiet spots in turn.
    #[schemars(range(min = 0, max = 8))]
    pub benches: u32,
    /// Fords over the main creek that trails must use.
    #[schemars(range(min = 0, max = 4))]
    pub crossings: u32,
    /// Other shallows on that creek this near to a crossing are plugged with boulders.
    #[schemars(range(min = 0.0, max = 1000.0), extend("unit" = "metres"))]
    pub crossing_alone_m: f32,
    /// The least distance between two nodes.
    #[schemars(range(min = 1, max = 8), extend("unit" = "tiles"))]
    pub apart_tiles: u32,
    /// The least distance from the key to the exit, as a share of the window's shorter side.
    #[schemars(range(min = 0.0, max = 0.6))]
    pub exit_apart: f32,
    /// The levelled ground at a node.
    #[schemars(range(min = 2.0, max = 8.0), extend("unit" = "metres"))]
    pub pad_radius_m: f32,
    /// The steepest ground that a pad is cut into.
    #[schemars(range(min = 2.0, max = 35.0), extend("unit" = "degrees"))]
    pub steepest_deg: f32,
    /// Whether a district with no room or no creek may have fewer nodes than asked for.
    pub may_be_fewer: bool,
}

/// The one ruin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RuinSettings {
    /// The least distance from the spawn. If no site fits, this and the slope relax in tiers.
    #[schemars(range(min = 0.0, max = 2000.0), extend("unit" = "metres"))]
    pub from_spawn_m: f32,
    /// The steepest ground that it stands on.
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "degrees"))]
    pub steepest_deg: f32,
    /// No trail comes nearer than this.
    #[schemars(range(min = 24.0, max = 80.0), extend("unit" = "metres"))]
    pub from_trails_m: f32,
    /// Whether a level with no site for it may go without.
    pub may_be_missing: bool,
}

/// The ways between the nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TrailSettings {
    /// A metre of trail costs exp(this x its rise over its run).
    #[schemars(range(min = 0.0, max = 10.0))]
    pub slope_cost: f32,
    /// What that is multiplied by along a trail that is already there.
    #[schemars(range(min = 0.1, max = 1.0))]
    pub reuse_cost: f32,
    /// What it is multiplied by beside one.
    #[schemars(range(min = 1.0, max = 10.0))]
    pub beside_cost: f32,
    /// A link is added between nodes whose trail is more than this many times the straight line.
    #[schemars(range(min = 1.1, max = 10.0))]
    pub most_detour: f32,
    /// 95 % of the trails' length is gentler than this.
    #[schemars(range(min = 8.0, max = 25.0), extend("unit" = "degrees"))]
    pub usual_deg: f32,
    /// None of it is steeper than this.
    #[schemars(range(min = 12.0, max = 35.0), extend("unit" = "degrees"))]
    pub steepest_deg: f32,
}

/// Points of interest that can be seen long before they can be reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TeaseSettings {
    /// How many to make.
    #[schemars(range(min = 0, max = 4))]
    pub wanted: u32,
    /// How many there must be.
    #[schemars(range(min = 0, max = 4))]
    pub least: u32,
    /// The longest sight line.
    #[schemars(range(min = 50.0, max = 600.0), extend("unit" = "metres"))]
    pub sight_m: f32,
    /// The least walk over the straight distance.
    #[schemars(range(min = 1.0, max = 6.0))]
    pub detour: f32,
    /// The widest gap that boulders plug.
    #[schemars(range(min = 0.0, max = 120.0), extend("unit" = "metres"))]
    pub longest_plug_m: f32,
    /// Whether a district with no long barrier gets a dry gully, rather than the window being given up.
    pub ravines: bool,
}

/// How the layout is drawn again in play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RegenerationSettings {
    /// "Regenerate here" keeps everything this near to the player.
    #[schemars(range(min = 0, max = 20), extend("unit" = "tiles"))]
    pub pinned_tiles: u32,
    /// The least and the most that a node beyond that moves.
    #[schemars(inner(range(min = 1, max = 20)), extend("unit" = "tiles"))]
    pub move_tiles: [u32; 2],
}

impl Default for LayoutSettings {
    fn default() -> Self {
        Self {
            tile_edge_m: 33.0,
            district_m: 1100.0,
            least_reach: 0.7,
            nodes: NodeSettings::default(),
            ruin: RuinSettings::default(),
            trails: TrailSettings::default(),
            teases: TeaseSettings::default(),
            props: PropSettings::default(),
            regeneration: RegenerationSettings::default(),
        }
    }
}

impl Default for NodeSettings {
    fn default() -> Self {
        Self {
            points_of_interest: 6,
            npc_cards: 4,
            fear_cards: 3,
            benches: 3,
            crossings: 2,
            crossing_alone_m: 340.0,
            apart_tiles: 3,
            exit_apart: 0.4,
            pad_radius_m: 5.0,
            steepest_deg: 18.0,
            may_be_fewer: false,
        }
    }
}

impl Default for RuinSettings {
    fn default() -> Self {
        Self { from_spawn_m: 250.0, steepest_deg: 7.0, from_trails_m: 35.0, may_be_missing: false }
    }
}

impl Default for TrailSettings {
    fn default() -> Self {
        Self {
            slope_cost: 3.5,
            reuse_cost: 0.6,
            beside_cost: 2.5,
            most_detour: 2.0,
            usual_deg: 15.0,
            steepest_deg: 25.0,
        }
    }
}

impl Default for TeaseSettings {
    fn default() -> Self {
        Self {
            wanted: 2,
            least: 2,
            sight_m: 340.0,
            detour: 3.0,
            longest_plug_m: 60.0,
            ravines: false,
        }
    }
}

impl Default for RegenerationSettings {
    fn default() -> Self {
        Self { pinned_tiles: 4, move_tiles: [2, 4] }
    }
}
