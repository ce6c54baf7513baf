//! Nodes, trails and barriers: the only part of a level that changes while it is played.
//!
//! The window is cut into districts that meet at fixed gates. Each is founded once, with what never
//! moves (`founding`), and then drawn (`drawing`): teases, other nodes, trails, earthworks. Every
//! draw is audited on the finished ground, and drawn again if it breaks a guarantee.

mod audit;
mod boulders;
mod clearing;
mod concession;
mod crossings;
mod district;
mod drawing;
mod earthworks;
mod founding;
mod furnishing;
mod gates;
mod hamlets;
mod land;
mod network;
mod node;
mod pace;
mod pin;
mod placing;
mod plugs;
mod profile;
mod ravine;
mod regenerate;
mod roles;
mod router;
mod ruin;
mod settings;
mod sites;
mod spawn;
mod teases;
mod trails;
mod winding;

use std::sync::Arc;

use glam::Vec3Swizzles;
use rayon::prelude::*;

use crate::{Fault, GenerateError, Progress, Rect, Seed, props::Prop};
pub(crate) use audit::{audit, waivable};
pub use boulders::Boulder;
pub use clearing::Clearing;
pub use district::{District, Tease, Trail};
pub(crate) use earthworks::{Bench, Earthworks};
pub use hamlets::Plot;
pub(crate) use land::Land;
pub use network::Network;
pub use node::{Node, NodeKind};
pub use pace::{Pace, Times};
pub use ravine::Ravine;
pub use regenerate::{RegenerateError, Regeneration, RegenerationKind};
pub use settings::*;
pub use sites::suitability;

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
        let mut blanks = gates::divide(land, progress)?;
        if let Some(gate) = land.ground.estate().map(|estate| estate.gate)
            && let Some(district) = blanks.iter_mut().find(|it| it.area.contains(gate.xz()))
        {
            district.gates.push(gate);
        }
        let roles = roles::Roles::deal(&blanks, land, seed);
        let district = |(number, blank): (usize, District)| {
            let (seed, _span) =
                (seed.nth(number as i64), tracing::info_span!("district", number).entered());
            progress.check()?;
            let land = &Land { ground: &land.ground.remembering(&blank.area), ..*land };
            let brief = founding::found(land, blank, number, &roles, seed)?;
            let drawn = drawing::first(land, brief, seed, progress)?;
            Ok(Arc::new(furnishing::furnish(land, drawn, None)))
        };
        let districts: Vec<_> = blanks.into_par_iter().enumerate().map(district).collect();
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
    pub(crate) fn faults(&self, window: &Rect, settings: &LayoutSettings) -> Vec<Fault> {
        let mut faults: Vec<_> =
            self.districts.iter().flat_map(|district| district.faults.clone()).collect();
        faults.extend(audit::whole(self, window, settings));
        faults
    }
}

#[cfg(test)]
mod tests;
