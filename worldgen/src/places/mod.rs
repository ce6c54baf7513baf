//! Hamlets, a town, rooms, a dungeon and a race track.
//!
//! Each generator is a function of a tileset, some parameters and a seed: [`roads::from_polylines`],
//! [`roads::from_spline`], [`town()`], [`room`], [`dungeon()`] and [`Track::from_spline`]. A level's
//! [`Places`] are what they make at its nodes and on its [`Estate`].

mod built_car;
mod car;
mod dungeon;
mod estate;
mod floorplan;
mod interior;
mod place;
mod ribbon;
pub mod roads;
mod settings;
mod siting;
mod town;
mod track;

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::{
    Anchor, LevelSpec, Rect, Seed, Solid,
    kit::{Batch, GOLDEN, Role, Tileset},
    layout::{District, Layout, Node, NodeKind},
};
pub use built_car::built_car;
pub use car::{CarShape, Wheel};
pub use dungeon::dungeon;
pub use estate::Estate;
pub use floorplan::Floorplan;
pub use interior::{Interior, room};
use place::Behind;
pub use place::{Door, Place, PlaceKind};
pub use settings::*;
pub use town::town;
pub use track::{Frame, Track};

/// The ids of the town and the track. Any other place has its node's.
const TOWN: u32 = u32::MAX - 1;
const TRACK: u32 = u32::MAX - 2;

/// One door of one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DoorId {
    /// The place's id.
    pub place: u32,
    /// The door's number there.
    pub door: u16,
}

/// What a position is in. Each space has its own origin and light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    /// The land.
    #[default]
    Outdoors,
    /// The room or dungeon behind a door.
    Behind(DoorId),
}

/// All that is built in a level.
#[derive(Debug, Default)]
pub struct Places {
    /// In the order of their ids.
    pub all: Vec<Place>,
    /// The car, if there is a track.
    pub car: Option<CarShape>,
    /// For the town, rooms, the dungeon and the track. None in a level with no layout.
    tilesets: Option<[Arc<Tileset>; 4]>,
}

impl Places {
    pub(crate) fn new(spec: &LevelSpec, layout: &Layout, estate: Option<&Estate>) -> Self {
        let tilesets = spec.preset.places.kits().map(|(purpose, name, cell_m)| {
            Tileset::new(&spec.kit(name), purpose, cell_m, |source| spec.measures(source))
        });
        let measures = || {
            let own = spec.preset.models.car().and_then(|source| spec.measures(&source).cloned());
            own.unwrap_or_else(|| built_car().measures())
        };
        let car = estate.is_some_and(|it| it.track.is_some()).then(|| CarShape::new(&measures()));
        Self { all: Vec::new(), car, tilesets: Some(tilesets) }.on(spec, layout, estate)
    }

    /// The same kits and car on another layout.
    pub(crate) fn on(&self, spec: &LevelSpec, layout: &Layout, estate: Option<&Estate>) -> Self {
        let Some([town, rooms, dungeon, track]) = &self.tilesets else { return Self::default() };
        let (settings, seed) = (&spec.preset.places, spec.seed.stream("places"));
        let homes = Behind::Rooms(Arc::clone(rooms), settings.rooms.open_share);
        let below = Behind::Dungeon(Arc::clone(dungeon), UVec2::from(settings.dungeon.cells));
        let at_node = |(district, node): (&Arc<District>, &Node)| {
            let seed = seed.nth(node.id.into());
            let (kind, tiles, within) = match node.kind {
                NodeKind::Npc => {
                    let tiles = hamlet(town, district, node, seed);
                    (PlaceKind::Hamlet, tiles, (&homes, settings.hamlets.villagers))
                }
                NodeKind::Ruin if settings.dungeon.build => {
                    (PlaceKind::Ruin, way_down(dungeon, district, node, seed), (&below, 0))
                }
                _ => return None,
            };
            Some(Place::new((node.id, kind), node.position, tiles, within, seed))
        };
        let nodes = layout
            .districts
            .iter()
            .flat_map(|district| district.nodes.iter().map(move |node| (district, node)));
        let mut all: Vec<_> = nodes.filter_map(at_node).collect();
        for estate in estate.iter() {
            all.extend(estate.tiled.as_ref().map(|(cells, start)| {
                let tiles = roads::along(track, cells, seed).anchored(start);
                Place::new((TRACK, PlaceKind::Track), start.position, tiles, (&homes, 0), seed)
            }));
            all.extend(estate.streets.as_ref().map(|plan| {
                let (tiles, seed) =
                    (town::build(plan, town, seed).anchored(&estate.anchor), seed.stream("town"));
                Place::new(
                    (TOWN, PlaceKind::Town),
                    estate.anchor.position,
                    tiles,
                    (&homes, settings.town.villagers),
                    seed,
                )
            }));
        }
        Self { all, car: self.car.clone(), tilesets: self.tilesets.clone() }
    }

    /// The tilesets that its places and their interiors are of.
    pub fn tilesets(&self) -> impl Iterator<Item = &Arc<Tileset>> {
        self.tilesets.iter().flatten()
    }

    /// The place with an id.
    pub fn get(&self, id: u32) -> Option<&Place> {
        Some(&self.all[self.all.binary_search_by_key(&id, |place| place.id).ok()?])
    }

    /// The first place of a kind.
    pub fn first(&self, kind: PlaceKind) -> Option<&Place> {
        self.all.iter().find(|place| place.kind == kind)
    }

    /// Those that reach into an area.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = &Place> {
        self.all.iter().filter(move |place| place.bounds.touches(&area))
    }

    /// The door with an id.
    pub fn door(&self, id: DoorId) -> Option<&Door> {
        self.get(id.place)?.doors.get(usize::from(id.door))
    }

    /// What a space is, unless it is outdoors or there is no such space.
    pub fn interior(&self, space: Space) -> Option<&Interior> {
        let Space::Behind(id) = space else { return None };
        self.door(id)?.interior()
    }

    /// The threshold at which one who leaves one space for another arrives, facing onwards.
    pub fn doorway(&self, from: Space, to: Space) -> Option<Anchor> {
        match from {
            Space::Behind(door) => Some(self.door(door)?.anchor),
            Space::Outdoors => Some(self.interior(to)?.exit),
        }
    }

    /// The colliders of the tiles in and near an area.
    pub fn solids(&self, area: Rect) -> impl Iterator<Item = Solid> {
        let is_near =
            move |solid: &Solid| area.distance(solid.centre.xz()) < solid.half_size.length() + 1.0;
        self.touching(area).flat_map(|place| place.solids.iter().copied()).filter(is_near)
    }
}

/// A tile on each of a node's plots.
fn hamlet(tileset: &Arc<Tileset>, district: &District, node: &Node, seed: Seed) -> Batch {
    let mut tiles = Batch::new(tileset);
    for (number, plot) in (0..).zip(district.plots.iter().filter(|it| it.node == node.id)) {
        // The kit's first feature is the one that a hamlet has.
        let turn = seed.bits().wrapping_add(GOLDEN.wrapping_mul(number));
        let bits = if plot.role == Role::Feature { 0 } else { turn };
        tiles.place_by(plot.role, bits, |it| (it.cells == [1, 1]).then_some(plot.anchor));
    }
    tiles
}

/// The dungeon's entrance: at the back of the ruin, facing its door.
fn way_down(tileset: &Arc<Tileset>, district: &District, ruin: &Node, seed: Seed) -> Batch {
    let facing = (district.entry() - ruin.position.xz()).normalize_or(Vec2::Y);
    let position = Anchor { position: ruin.position, facing }.ahead(-3.1);
    let mut tiles = Batch::new(tileset);
    tiles.place(Role::Entrance, Anchor { position, facing }, seed);
    tiles
}

#[cfg(test)]
mod tests;
