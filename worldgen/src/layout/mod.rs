//! Nodes, trails and barriers: the only part of a level that changes while it is played.
//!
//! The window is cut into districts that meet at fixed gates. Each is founded once, with what never
//! moves (`founding`), and then drawn (`drawing`): teases, other nodes, trails, earthworks. Every
//! draw is audited on the finished ground, and drawn again if it breaks a guarantee.

mod audit;
mod boulders;
mod drawing;
mod earthworks;
mod founding;
mod furnishing;
mod gates;
mod hamlets;
mod network;
mod pace;
mod placing;
mod profile;
mod ravine;
mod regenerate;
mod router;
mod ruin;
mod settings;
mod sites;
mod teases;
mod trails;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Board, Boundary, Cover, GenerateError, Ground, Progress, Rect, Seed, Solid,
    passability::Terrain, places::PlaceSettings, props::Prop,
};
pub(crate) use audit::{CUT_OFF, NO_ENDS, audit, of_shaped};
pub use boulders::Boulder;
pub(crate) use earthworks::{Bench, Earthworks};
pub use furnishing::Clearing;
pub use hamlets::Plot;
pub use network::Network;
pub use pace::{Pace, Times};
pub use ravine::Ravine;
pub use regenerate::{RegenerateError, Regeneration, RegenerationKind};
pub use settings::*;
pub use sites::suitability;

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
    pub fn is_of_interest(self) -> bool {
        matches!(self, Self::Key | Self::Npc | Self::Fear)
    }

    /// Whether no regeneration moves it.
    pub fn is_fixed(self) -> bool {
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
    pub const EYE_M: f32 = 1.7;
    /// The height of what marks a point of interest.
    pub const MARK_M: f32 = 3.0;

    /// Whether it is a bench that is hidden away, rather than an overlook.
    pub fn is_quiet_spot(&self) -> bool {
        self.kind == NodeKind::Bench && self.id.is_multiple_of(3)
    }
}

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
    /// The bounds that had to be relaxed, in words.
    pub relaxations: Vec<String>,
    /// The guarantees that its best draw still breaks, in words.
    pub faults: Vec<String>,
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

    fn is_cut_off(&self) -> bool {
        self.faults.iter().any(|fault| fault == CUT_OFF)
    }

    fn node(&self, id: u32) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == id)
    }
}

/// Why a window cannot have a layout.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LayoutError {
    /// Nowhere to start.
    #[error(
        "the window's central third has no dry, open ground gentle enough for the spawn; widen the window or raise layout.nodes.steepest_deg"
    )]
    NoSpawn,
    /// Nowhere for the ruin.
    #[error(
        "no site fits the ruin, even {0} m from the spawn; widen the window, or lower layout.ruin.from_spawn_m or raise layout.ruin.steepest_deg"
    )]
    NoRuin(u32),
    /// Shaped land on which spawn, key and gate cannot be joined.
    #[error(
        "the shaped land has no room for a trail from the spawn to the key and the gate; shape it again, or widen the window"
    )]
    NoWay,
}

/// The land that a layout is planned on. Its ground has water, and no earthworks.
#[derive(Clone, Copy)]
pub(crate) struct Land<'a> {
    pub ground: &'a Ground,
    pub window: Rect,
    pub boundary: &'a Boundary,
    pub cover: &'a Cover,
    pub settings: &'a LayoutSettings,
    pub places: &'a PlaceSettings,
    /// The other districts' earthworks, once they are known. They reach in a little at gates.
    pub neighbours: &'a [Arc<Earthworks>],
    /// On shaped land, the areas that the key and the exit must lie in.
    pub ends: Option<[Rect; 2]>,
}

impl Land<'_> {
    fn board(&self) -> Board {
        Board { edge_m: self.settings.tile_edge_m }
    }

    /// Whether no regeneration moves a kind of node on this land.
    pub fn holds(&self, kind: NodeKind) -> bool {
        kind.is_fixed() || self.ends.is_some() && matches!(kind, NodeKind::Key | NodeKind::Exit)
    }

    /// Whether the level's rounded corner leaves a district room for nodes and trails. If not, it
    /// stays wild.
    fn is_roomy(&self, area: &Rect) -> bool {
        let quarters = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
            .map(|way| area.centre() + Vec2::from(way) * area.size() / 4.0);
        *area == self.window
            || quarters.iter().filter(|&&it| self.boundary.inside_m(it) > 0.0).count() >= 3
    }

    /// The teases that a district must have.
    fn least_teases(&self, area: &Rect) -> usize {
        if self.is_roomy(area) { self.settings.teases.least as usize } else { 0 }
    }

    /// Where the part of the land that is played must reach: anywhere, or on shaped land to the key.
    fn heart(&self) -> Rect {
        self.ends.map_or(Rect { min: Vec2::MIN, max: Vec2::MAX }, |[key, _]| {
            Rect::around(key.centre(), Vec2::splat(64.0))
        })
    }

    /// The part of a district in which nodes are sure to be far enough from those of its neighbours.
    fn room_for_nodes(&self, area: &Rect) -> Rect {
        let margin_m =
            (0.87 * (self.settings.nodes.apart_tiles - 1) as f32 + 1.0) * self.settings.tile_edge_m;
        let inset = |is_shared| Vec2::select(is_shared, Vec2::splat(margin_m), Vec2::ZERO);
        Rect {
            min: area.min + inset(area.min.cmpgt(self.window.min)),
            max: area.max - inset(area.max.cmplt(self.window.max)),
        }
    }

    /// What can be passed in a district, with its own earthworks and obstacles.
    fn survey(&self, district: &District) -> crate::Passability {
        self.survey_part(district, &district.area)
    }

    fn survey_part(&self, district: &District, area: &Rect) -> crate::Passability {
        let ground = self.ground.with_earthworks(
            self.neighbours.iter().chain([&district.earthworks]).cloned().collect(),
        );
        let terrain = Terrain {
            ground: &ground,
            boundary: Some(self.boundary),
            boulders: &district.boulders,
            walls: &district.walls,
        };
        crate::Passability::new(&terrain, area)
    }
}

/// Nodes, trails and barriers.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Row by row from the north-west. A regeneration replaces one, and shares the rest.
    pub districts: Vec<Arc<District>>,
    /// The regenerations that led to it, in order.
    pub history: Vec<Regeneration>,
}

impl Layout {
    pub(crate) fn plan(
        land: &Land<'_>,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Self, GenerateError> {
        let seed = seed.stream("layout");
        let mut plots = gates::divide(land, progress)?;
        for gate in land.ground.estate().map(|estate| estate.gate).into_iter() {
            let district = plots.iter_mut().find(|district| district.area.contains(gate.xz()));
            district.into_iter().for_each(|district| district.gates.push(gate));
        }
        let roles = founding::Roles::deal(&plots, land, seed);
        let district = |(number, plot): (usize, District)| {
            let (seed, _span) =
                (seed.nth(number as i64), tracing::info_span!("district", number).entered());
            progress.check()?;
            let land = &Land { ground: &land.ground.remembering(&plot.area), ..*land };
            let brief = founding::found(land, plot, number, &roles, seed)?;
            let drawn = drawing::first(land, brief, seed, progress)?;
            Ok(Arc::new(furnishing::furnish(land, drawn, None)))
        };
        let districts: Vec<_> = plots.into_par_iter().enumerate().map(district).collect();
        Ok(Self {
            districts: districts.into_iter().collect::<Result<_, GenerateError>>()?,
            history: Vec::new(),
        })
    }

    /// Every node, in the order of their ids.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.districts.iter().flat_map(|district| &district.nodes)
    }

    /// Every trail.
    pub fn trails(&self) -> impl Iterator<Item = &Trail> {
        self.districts.iter().flat_map(|district| &district.trails)
    }

    /// Every tease.
    pub fn teases(&self) -> impl Iterator<Item = &Tease> {
        self.districts.iter().flat_map(|district| &district.teases)
    }

    /// Every prop.
    pub fn props(&self) -> impl Iterator<Item = &Prop> {
        self.districts.iter().flat_map(|district| &district.props)
    }

    /// Every boulder.
    pub fn boulders(&self) -> impl Iterator<Item = &Boulder> {
        self.districts.iter().flat_map(|district| &district.boulders)
    }

    /// The first node of a kind.
    pub fn first(&self, kind: NodeKind) -> Option<&Node> {
        self.nodes().find(|node| node.kind == kind)
    }

    /// The share of the window's dry land that can be reached without leaving each district.
    pub fn reach(&self) -> f32 {
        let [reached, dry] = [0, 1].map(|i| {
            self.districts.iter().map(|district| f64::from(district.reach_m2[i])).sum::<f64>()
        });
        (reached / dry.max(1.0)) as f32
    }

    pub(crate) fn earthworks(&self) -> Vec<Arc<Earthworks>> {
        self.districts.iter().map(|district| Arc::clone(&district.earthworks)).collect()
    }

    /// The guarantees that it breaks, by its districts' last audits and as a whole.
    pub(crate) fn faults(&self, window: &Rect, settings: &LayoutSettings) -> Vec<String> {
        let mut faults: Vec<_> =
            self.districts.iter().flat_map(|district| district.faults.clone()).collect();
        faults.extend(audit::whole(self, window, settings));
        faults
    }
}

#[cfg(test)]
mod tests;
