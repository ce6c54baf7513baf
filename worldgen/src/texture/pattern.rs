//! The list of textures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MipChain, Texel, land, leaves::Sprig, mean_texel, timber};
use crate::Seed;

/// A texture. Those before `broadleaf` tile, and the rest are sprigs for cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// Tufts of blades. A tint above zero is straw.
    Grass,
    /// Dead leaves and twigs. A tint below zero is moss.
    ForestFloor,
    /// Crumbly earth.
    Soil,
    /// Packed earth with stones trodden in.
    Trail,
    /// Pebbles.
    Gravel,
    /// Ripples.
    Sand,
    /// Shards of every size.
    Scree,
    /// Drifts.
    Snow,
    /// Bedded, jointed rock.
    Rock,
    /// The ribs, chutes and strata of a whole face.
    Crag,
    /// Tussocks and patches, between the size of a blade and that of a hill.
    Sward,
    /// Two plain noises.
    Mottle,
    /// Furrowed bark.
    Bark,
    /// A birch's bark.
    PaleBark,
    /// A cactus's skin.
    Ribs,
    /// Sawn wood.
    Boards,
    /// Courses of stone.
    Masonry,
    /// Large leaves, which turn in autumn.
    Broadleaf,
    /// Small leaves, which do too.
    SmallLeaf,
    /// A fern's frond, which does too.
    Frond,
    /// A pine's long needles.
    Needles,
    /// A spruce's flat bough.
    Spray,
    /// A palm's frond.
    Palm,
    /// Tall grass.
    Blades,
    /// Flowers.
    Blossom,
}

impl Pattern {
    /// Every pattern, in the order of their numbers.
    pub const ALL: [Self; 25] = {
        use Pattern::*;
        [
            Grass,
            ForestFloor,
            Soil,
            Trail,
            Gravel,
            Sand,
            Scree,
            Snow,
            Rock,
            Crag,
            Sward,
            Mottle,
            Bark,
            PaleBark,
            Ribs,
            Boards,
            Masonry,
            Broadleaf,
            SmallLeaf,
            Frond,
            Needles,
            Spray,
            Palm,
            Blades,
            Blossom,
        ]
    };

    /// Whether it is a sprig, with holes.
    pub fn is_foliage(self) -> bool {
        self as u8 >= Self::Broadleaf as u8
    }

    /// Its texture, of `side` texels, which must be a power of two.
    pub fn texture(self, seed: Seed, side: usize) -> MipChain<Texel> {
        let seed = seed.stream("patterns").nth(self as i64);
        let tiling = |texels| MipChain::new(texels, mean_texel);
        let sprig = || Sprig::new(seed, side);
        match self {
            Self::Grass => tiling(land::grass(seed, side)),
            Self::ForestFloor => tiling(land::forest_floor(seed, side)),
            Self::Soil => tiling(land::earth(seed, side, 0.006, 500)),
            Self::Trail => tiling(land::earth(seed, side, 0.003, 1500)),
            Self::Gravel => tiling(land::stones(seed, side, 0.04, 1.0)),
            Self::Sand => tiling(land::sand(seed, side)),
            Self::Scree => tiling(land::stones(seed, side, 0.075, 0.0)),
            Self::Snow => tiling(land::bed(seed, side, [4, 9], 0.014, 0.06).finish(1.0, 0.05)),
            Self::Rock => tiling(land::rock(seed, side)),
            Self::Crag => tiling(land::crag(seed, side)),
            Self::Sward => tiling(land::sward(seed, side)),
            Self::Mottle => tiling(land::mottle(seed, side)),
            Self::Bark => tiling(timber::bark(seed, side)),
            Self::PaleBark => tiling(timber::pale_bark(seed, side)),
            Self::Ribs => tiling(timber::ribs(seed, side)),
            Self::Boards => tiling(timber::boards(seed, side)),
            Self::Masonry => tiling(timber::masonry(seed, side)),
            Self::Broadleaf => sprig().broadleaf(0.092, 15).finish(),
            Self::SmallLeaf => sprig().broadleaf(0.058, 26).finish(),
            Self::Frond => sprig().frond(19, 1.35, true).finish(),
            Self::Needles => sprig().needles().finish(),
            Self::Spray => sprig().spray().finish(),
            Self::Palm => sprig().frond(34, 1.15, false).finish(),
            Self::Blades => sprig().stalks(9, false).finish(),
            Self::Blossom => sprig().stalks(8, true).finish(),
        }
    }
}
