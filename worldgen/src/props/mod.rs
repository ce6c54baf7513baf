//! What stands at nodes. Each is built of boxes, which are both drawn and collided with.

mod parts;

use glam::{Affine3A, Quat, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Anchor, Mesh, Solid, carpentry::Parts, config::Refusal, layout::NodeKind};

/// A kind of prop. Those for points of interest stand 30 m or more, above the tallest trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PropKind {
    /// Nothing.
    None,
    /// A signpost on a cairn.
    Signpost,
    /// A wooden bench.
    Bench,
    /// A tower with a golden lantern.
    Shrine,
    /// A tent under a timber lookout with a flag.
    Camp,
    /// A cluster of basalt columns.
    Monolith,
    /// An arch between two pale towers.
    Gate,
    /// Planks from bank to bank. Only a crossing can have one.
    Bridge,
}

impl PropKind {
    /// About how far it reaches from its middle on the plan.
    pub fn radius_m(self) -> f32 {
        match self {
            Self::Gate => 4.4,
            Self::Shrine | Self::Camp | Self::Monolith => 3.8,
            _ => 1.0,
        }
    }

    /// Every kind that shows.
    pub const ALL: [Self; 7] = [
        Self::Signpost,
        Self::Bench,
        Self::Shrine,
        Self::Camp,
        Self::Monolith,
        Self::Gate,
        Self::Bridge,
    ];
}

/// The prop at each kind of node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PropSettings {
    /// At the spawn.
    pub spawn: PropKind,
    /// At the key.
    pub key: PropKind,
    /// Where someone lives.
    pub npc: PropKind,
    /// At a place of Fear.
    pub fear: PropKind,
    /// At an overlook or a quiet spot.
    pub bench: PropKind,
    /// At a crossing. With none, it is a bare ford.
    pub crossing: PropKind,
    /// At the exit.
    pub exit: PropKind,
}

impl Default for PropSettings {
    fn default() -> Self {
        use PropKind::*;
        Self {
            spawn: Signpost,
            key: Shrine,
            npc: Camp,
            fear: Monolith,
            bench: Bench,
            crossing: Bridge,
            exit: Gate,
        }
    }
}

impl PropSettings {
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        use NodeKind::*;
        [Spawn, Key, Npc, Fear, Bench, Exit].into_iter().try_for_each(|kind| {
            let field = format!("layout.props.{}", kind.name());
            Refusal::unless(
                self.of(kind) != PropKind::Bridge,
                &field,
                "bridge",
                "another prop, as only a crossing has banks",
            )
        })
    }

    pub(crate) fn of(&self, kind: NodeKind) -> PropKind {
        [
            self.spawn,
            self.key,
            self.npc,
            self.fear,
            self.bench,
            self.crossing,
            self.exit,
            PropKind::None,
        ][kind as usize]
    }
}

/// One prop in a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    /// What it is.
    pub kind: PropKind,
    /// The middle of its foot.
    pub position: Vec3,
    /// The way it faces, in radians clockwise from north.
    pub heading: f32,
    /// A bridge's length.
    pub span_m: f32,
    /// How much higher a bridge's far end is.
    pub rise_m: f32,
}

impl Prop {
    /// Where it stands.
    pub fn anchor(&self) -> Anchor {
        Anchor { position: self.position, facing: -Vec2::from_angle(self.heading).perp() }
    }

    /// From its mesh to the world.
    pub fn placement(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(-self.heading), self.position)
    }

    /// Its mesh, which faces north from the origin.
    pub fn mesh(&self) -> Mesh {
        self.parts().0.into_iter().collect()
    }

    /// Those of its boxes that the player can meet, in the world.
    pub(crate) fn solids(&self) -> impl Iterator<Item = Solid> + use<> {
        let turn = Quat::from_rotation_y(-self.heading);
        let position = self.position;
        let is_met = |solid: &Solid| solid.centre.y - solid.half_size.max_element() < 3.0;
        self.parts().0.into_iter().filter(is_met).map(move |solid| Solid {
            centre: position + turn * solid.centre,
            rotation: turn * solid.rotation,
            ..solid
        })
    }

    fn parts(&self) -> Parts {
        let mut parts = Parts(Vec::new());
        match self.kind {
            PropKind::None => {}
            PropKind::Signpost => parts.signpost(),
            PropKind::Bench => parts.bench(),
            PropKind::Shrine => parts.shrine(),
            PropKind::Camp => parts.camp(),
            PropKind::Monolith => parts.monolith(),
            PropKind::Gate => parts.gate(),
            PropKind::Bridge => parts.bridge(self.span_m, self.rise_m),
        }
        parts
    }
}
