//! The part of a preset that places read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Catalogued,
    config::Refusal,
    kit::{Kit, Use},
};

/// Hamlets, a town, rooms, a dungeon and a race track. A kit is the name of a built-in one, or the
/// path from this file to a kit's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlaceSettings {
    /// The houses at each NPC point. They are of the town's kit.
    pub hamlets: HamletSettings,
    /// The level's one town, on ground that is levelled for it.
    pub town: TownSettings,
    /// The insides of houses.
    pub rooms: RoomSettings,
    /// What lies under the ruin.
    pub dungeon: DungeonSettings,
    /// A race track with a car on its grid, at the end of a road from the town.
    pub track: TrackSettings,
}

/// The houses at each NPC point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HamletSettings {
    /// How many, where the ground has room.
    #[schemars(range(min = 0, max = 8))]
    pub houses: u32,
    /// How many people live there.
    #[schemars(range(min = 0, max = 16))]
    pub villagers: u32,
}

/// The level's one town.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TownSettings {
    /// Whether there is one. It needs dry land that is nearly level.
    pub build: bool,
    /// Its streets and houses, and those of hamlets.
    pub kit: String,
    /// The side of a cell, which holds a street or a small house.
    #[schemars(range(min = 5.0, max = 12.0), extend("unit" = "metres"))]
    pub cell_m: f32,
    /// Its width and its depth.
    #[schemars(inner(range(min = 7, max = 32)), extend("unit" = "cells"))]
    pub cells: [u32; 2],
    /// How many people live there.
    #[schemars(range(min = 0, max = 64))]
    pub villagers: u32,
}

/// The insides of houses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RoomSettings {
    /// Their walls and furniture.
    pub kit: String,
    /// The side of a cell.
    #[schemars(range(min = 2.0, max = 5.0), extend("unit" = "metres"))]
    pub cell_m: f32,
    /// The share of doors that lead to a room. Each place has at least one.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub open_share: f32,
}

/// What lies under the ruin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DungeonSettings {
    /// Whether there is one.
    pub build: bool,
    /// Its walls and furniture.
    pub kit: String,
    /// The side of a cell. A corridor is two cells from wall to wall.
    #[schemars(range(min = 2.0, max = 5.0), extend("unit" = "metres"))]
    pub cell_m: f32,
    /// Its width and its depth.
    #[schemars(inner(range(min = 9, max = 96)), extend("unit" = "cells"))]
    pub cells: [u32; 2],
}

/// A race track.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TrackSettings {
    /// Whether there is one. It needs dry land that is nearly level.
    pub build: bool,
    /// A kit whose roads it is laid from, level and along a grid. With "", it is a banked ribbon.
    pub kit: String,
    /// About how long a lap is.
    #[schemars(range(min = 500.0, max = 2000.0), extend("unit" = "metres"))]
    pub length_m: f32,
    /// From kerb to kerb.
    #[schemars(range(min = 7.0, max = 16.0), extend("unit" = "metres"))]
    pub width_m: f32,
    /// How far its tightest bends lean.
    #[schemars(range(min = 0.0, max = 12.0), extend("unit" = "degrees"))]
    pub banking_deg: f32,
}

impl Default for HamletSettings {
    fn default() -> Self {
        Self { houses: 4, villagers: 4 }
    }
}

impl Default for TownSettings {
    fn default() -> Self {
        Self { build: false, kit: "town".into(), cell_m: 8.0, cells: [17, 13], villagers: 24 }
    }
}

impl Default for RoomSettings {
    fn default() -> Self {
        Self { kit: "rooms".into(), cell_m: 2.0, open_share: 0.7 }
    }
}

impl Default for DungeonSettings {
    fn default() -> Self {
        Self { build: true, kit: "dungeon".into(), cell_m: 2.0, cells: [33, 33] }
    }
}

impl Default for TrackSettings {
    fn default() -> Self {
        Self { build: false, kit: String::new(), length_m: 850.0, width_m: 11.0, banking_deg: 7.0 }
    }
}

impl TrackSettings {
    /// The side of a kit's cell, which has room for verges.
    pub(crate) fn cell_m(&self) -> f32 {
        1.45 * self.width_m
    }
}

impl PlaceSettings {
    /// Each kit's use, name and cell.
    pub(crate) fn kits(&self) -> [(Use, &str, f32); 4] {
        let track = if self.track.kit.is_empty() { "town" } else { &self.track.kit };
        [
            (Use::Town, &self.town.kit, self.town.cell_m),
            (Use::Rooms, &self.rooms.kit, self.rooms.cell_m),
            (Use::Dungeon, &self.dungeon.kit, self.dungeon.cell_m),
            (Use::Track, track, self.track.cell_m()),
        ]
    }

    pub(crate) fn kits_mut(&mut self) -> [&mut String; 4] {
        [&mut self.town.kit, &mut self.rooms.kit, &mut self.dungeon.kit, &mut self.track.kit]
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let mut kits = ["town", "rooms", "dungeon", "track"].into_iter().zip(self.kits());
        kits.try_for_each(|(part, (_, name, _))| {
            Kit::refuse_unknown(&format!("places.{part}.kit"), name)
        })
    }
}
