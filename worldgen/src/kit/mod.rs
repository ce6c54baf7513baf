//! Tile kits. Code decides where things go, and a kit decides how they look.
//!
//! A generator marks the cells of a [`Plan`] with roles. Each cell reads its [`Mask`] from its
//! neighbours, and a [`Tileset`] gives it a tile that matches at some rotation. The result is a
//! [`Batch`], which carries its tileset with it.
//!
//! ```
//! use talweg_worldgen::{Seed, glam::ivec2, kit::{Plan, Role, Tileset, Use}};
//!
//! let mut plan = Plan::new(ivec2(0, 0), ivec2(4, 2));
//! plan.fill(ivec2(0, 0), ivec2(4, 0), Role::Road);
//! plan.fill(ivec2(2, 0), ivec2(2, 2), Role::Road);
//! let roads = plan.lay(&Tileset::load("town", Use::Town, 8.0)?, Seed(1));
//! assert_eq!(roads.iter().filter(|tile| tile.piece.model == "road_split").count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
pub(crate) mod built;
mod piece;
mod plan;
mod tileset;

use std::path::Path;

use glam::IVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Catalogued, Document,
    config::{Refusal, anchor_path},
    model::Source,
};
pub use batch::{Batch, Placed};
pub use piece::{Lamp, Piece};
pub use plan::Plan;
pub use tileset::{Tileset, Use};

/// The step to the next cell north, east, south and west.
pub const STEPS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// Added again and again to some random bits, this goes through a role's pieces with few repeats.
pub(crate) const GOLDEN: u32 = 0x9e37_79b9;

/// The sides on which a tile joins its neighbours: north, east, south and west, from the lowest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mask(pub u8);

impl Mask {
    /// From letters such as "NS", in any order and case.
    pub fn parse(letters: &str) -> Option<Self> {
        let bit = |letter: char| Some(1 << "NESW".find(letter.to_ascii_uppercase())?);
        letters.trim().chars().try_fold(0, |bits, letter| Some(bits | bit(letter)?)).map(Self)
    }

    /// Whether it has a side, counted as in [`STEPS`].
    pub fn has(self, side: usize) -> bool {
        self.0 >> side & 1 == 1
    }

    /// The same after up to three quarter turns clockwise.
    #[must_use]
    pub fn turned(self, turns: u8) -> Self {
        Self((self.0 << turns | self.0 >> (4 - turns)) & 15)
    }
}

/// What a tile is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A street or a piece of track. It joins other roads.
    Road,
    /// A floor, or the paving of a square.
    Floor,
    /// Over a floor. It is drawn only from below.
    Ceiling,
    /// A wall through the middle of its cell. It joins walls, doors and exits.
    Wall,
    /// A wall with an open doorway.
    Door,
    /// A wall with the door that leads outdoors.
    Exit,
    /// A house, of one or more cells.
    Building,
    /// What stands over the way down to a dungeon.
    Entrance,
    /// What stands where streets meet, or in fours in a dungeon's halls.
    Prop,
    /// What stands in the middle of a square or a room.
    Feature,
    /// What stands against a wall, or in a yard.
    Furniture,
    /// What hangs on a wall and gives light.
    Light,
    /// What holds a dungeon's treasure.
    Chest,
}

impl Role {
    const COUNT: usize = Self::Chest as usize + 1;

    /// Whether its mask says where it joins others. That of any other tile names its front.
    pub fn joins(self) -> bool {
        self == Self::Road || self.is_wall()
    }

    /// Whether it is a wall, with a door or without.
    pub fn is_wall(self) -> bool {
        matches!(self, Self::Wall | Self::Door | Self::Exit)
    }
}

/// A list of tiles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kit {
    /// Its tiles.
    #[schemars(length(max = 256))]
    pub tiles: Vec<KitTile>,
}

/// One tile of a kit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct KitTile {
    /// The name of a built-in model, or the path from this file to a .gltf or .glb file.
    pub model: String,
    /// What it is for.
    pub role: Role,
    /// Letters of "NESW", where north is the model's -Z and east its +X: the sides on which a road or
    /// a wall goes on, or else the one side that is its front. With none, the front is "S", and a floor
    /// or a ceiling is turned at random.
    pub mask: String,
    /// How many cells a building takes along its front, and back from it.
    #[schemars(inner(range(min = 1, max = 4)))]
    pub cells: [u8; 2],
    /// How often it is chosen, against the others that fit.
    #[schemars(range(min = 1, max = 16))]
    pub weight: u8,
    /// The names of nodes in its file to leave out.
    #[schemars(length(max = 64))]
    pub hide: Vec<String>,
    /// Boxes in the file's own space, each as its least x, y and z and its greatest. With none, they
    /// follow from its role and its bounds.
    #[schemars(length(max = 64))]
    pub colliders: Vec<Corners>,
}

/// The least x, y and z of a box, and then the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Corners(#[schemars(inner(range(min = -10_000.0, max = 10_000.0)))] pub [f32; 6]);

impl Default for KitTile {
    fn default() -> Self {
        Self {
            model: String::new(),
            role: Role::Furniture,
            mask: String::new(),
            cells: [1, 1],
            weight: 1,
            hide: Vec::new(),
            colliders: Vec::new(),
        }
    }
}

impl KitTile {
    /// Its file, unless its model is built in.
    pub fn source(&self) -> Option<Source> {
        Source::is_file(&self.model)
            .then(|| Source { file: self.model.clone(), hide: self.hide.clone() })
    }
}

impl Catalogued for Kit {
    const KIND: &str = "kit";
    const BUILT_IN: &[(&str, &str)] = talweg_assets::KITS;
}

impl Document for Kit {
    fn anchor(&mut self, folder: &Path) {
        self.tiles.iter_mut().for_each(|tile| anchor_path(&mut tile.model, folder));
    }

    fn check_together(&self) -> Result<(), Refusal> {
        Refusal::unless(!self.tiles.is_empty(), "tiles", "empty", "a list of at least one tile")?;
        let models: Vec<_> = built::names().collect();
        self.tiles.iter().enumerate().try_for_each(|(i, tile)| {
            let refuse = |holds, field: &str, value: &str, accepted: &str| {
                Refusal::unless(
                    holds,
                    &format!("tiles[{i}].{field}"),
                    format!("{value:?}"),
                    accepted,
                )
            };
            let is_known = Source::is_file(&tile.model) || models.contains(&&*tile.model);
            let known = match crate::config::meant(&tile.model, &models) {
                Some(name) => format!("a .gltf or .glb file, or a built-in model such as {name:?}"),
                None => format!("a .gltf or .glb file, or one of {}", models.join(", ")),
            };
            refuse(is_known, "model", &tile.model, &known)?;
            let is_mistyped = tile.model.contains(char::is_control);
            refuse(!is_mistyped, "model", &tile.model, "a path with / between its folders")?;
            let sides = Mask::parse(&tile.mask).map(|mask| mask.0.count_ones());
            refuse(sides.is_some(), "mask", &tile.mask, "letters of \"NESW\"")?;
            match tile.role.joins() {
                true => refuse(
                    sides > Some(0),
                    "mask",
                    &tile.mask,
                    "the sides on which it goes on, such as \"NS\"",
                ),
                false => {
                    refuse(sides < Some(2), "mask", &tile.mask, "the one side that is its front")
                }
            }
        })
    }
}

#[cfg(test)]
mod tests;
