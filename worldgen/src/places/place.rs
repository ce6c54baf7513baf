//! One place outdoors, its doors, and what lies behind them.

use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{DoorId, Floorplan, Interior, dungeon, room};
use crate::{
    Anchor, Rect, Seed, Skeleton, Solid,
    kit::{Batch, Placed, Role, Tileset},
};

/// Villagers roam this far beyond a place's tiles.
const ROAMING_M: f32 = 14.0;

/// What a place is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    /// A few houses round an NPC point.
    Hamlet,
    /// The town, with its road.
    Town,
    /// The way down from the ruin.
    Ruin,
    /// A track that is laid from a kit.
    Track,
}

impl PlaceKind {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["hamlet", "town", "ruin", "track"][self as usize]
    }
}

/// Tiles that stand together.
#[derive(Debug)]
pub struct Place {
    /// Its node's id, if it has a node. It stays the same when the place moves.
    pub id: u32,
    /// What it is.
    pub kind: PlaceKind,
    /// Its middle.
    pub centre: Vec3,
    /// Round its tiles and the ground that its villagers roam.
    pub bounds: Rect,
    /// Its tiles, in the world.
    pub tiles: Batch,
    /// Their colliders.
    pub solids: Vec<Solid>,
    /// Its buildings' doors.
    pub doors: Vec<Door>,
    /// What its villagers go to look at.
    pub sights: Vec<Vec2>,
    /// How many people live there.
    pub villagers: u32,
    /// What they are like follows from this.
    pub seed: Seed,
    floorplan: OnceLock<Floorplan>,
}

/// What a place's doors lead to.
#[derive(Clone, Debug)]
pub(super) enum Behind {
    /// With the share of doors that open.
    Rooms(Arc<Tileset>, f32),
    Dungeon(Arc<Tileset>, UVec2),
}

/// A door outdoors.
#[derive(Debug)]
pub struct Door {
    /// Which it is.
    pub id: DoorId,
    /// Its threshold, facing out.
    pub anchor: Anchor,
    /// Its interior's recipe, unless it is only for show: the kind, the building's cells, and a seed.
    recipe: Option<(Behind, [u8; 2], Seed)>,
    interior: OnceLock<Interior>,
}

impl Door {
    /// Whether it leads anywhere.
    pub fn opens(&self) -> bool {
        self.recipe.is_some()
    }

    /// What it leads to, which is made when it is first asked for.
    pub fn interior(&self) -> Option<&Interior> {
        let (behind, cells, seed) = self.recipe.as_ref()?;
        Some(self.interior.get_or_init(|| match behind {
            Behind::Rooms(tileset, _) => {
                let more = UVec2::X * u32::from(seed.unit() < 0.4);
                room(tileset, UVec2::from(cells.map(|it| 1 + 2 * u32::from(it))) + more, *seed)
            }
            Behind::Dungeon(tileset, cells) => dungeon(tileset, *cells, *seed),
        }))
    }
}

impl Place {
    pub(super) fn new(
        (id, kind): (u32, PlaceKind),
        centre: Vec3,
        tiles: Batch,
        (behind, villagers): (&Behind, u32),
        seed: Seed,
    ) -> Self {
        let with_doors = tiles.iter().filter_map(|tile| Some((tile, tile.piece.door?)));
        let door = |(number, (tile, own)): (u16, (Placed<'_>, Anchor))| {
            let seed = seed.stream("doors").nth(number.into());
            let opens =
                number == 0 || !matches!(behind, Behind::Rooms(_, share) if seed.unit() >= *share);
            Door {
                id: DoorId { place: id, door: number },
                anchor: tile.anchor.of(own),
                recipe: opens.then(|| (behind.clone(), tile.piece.cells, seed.nth(0))),
                interior: OnceLock::new(),
            }
        };
        let is_sight =
            |tile: &Placed<'_>| matches!(tile.piece.role, Role::Feature | Role::Furniture);
        let sights = tiles.iter().filter(is_sight).map(|tile| tile.anchor.position.xz());
        let positions = tiles.iter().map(|tile| tile.anchor.position.xz());
        Self {
            id,
            kind,
            centre,
            bounds: Rect::holding(positions.chain([centre.xz()])).grown(ROAMING_M),
            solids: tiles.solids().collect(),
            doors: (0..).zip(with_doors).map(door).collect(),
            sights: sights.chain([centre.xz()]).collect(),
            tiles,
            villagers,
            seed,
            floorplan: OnceLock::new(),
        }
    }

    /// Where one can walk in it. It must be a place of `level`.
    pub fn floorplan(&self, level: &Skeleton) -> &Floorplan {
        // Surveying uses the pool, which may hand this thread a job that asks for the same.
        self.floorplan.get().unwrap_or_else(|| {
            let surveyed = Floorplan::outdoors(level, &self.bounds, self.centre.xz());
            self.floorplan.get_or_init(|| surveyed)
        })
    }
}
