//! Everything that stands on the ground, as a recipe for its mesh.
//!
//! A plant is an L-system (`grammar`) that a turtle draws (`turtle`) and that is then meshed
//! (`skin`). A rock or a mushroom is a distance field (`lumps`), meshed by surface nets (`nets`).

mod cache;
mod grammar;
mod lumps;
mod nets;
mod skin;
mod turtle;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Albedo, Mesh, Seed,
    catalogue::Catalogued,
    config::{Document, Refusal, anchor_path},
    model::{self, Source},
    texture::Pattern,
};
pub(crate) use cache::ModelCache;
use grammar::Grammar;

/// How many shapes each species has.
pub const VARIANTS: u8 = 3;

/// One kind of thing that stands on the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Species {
    /// How its shape is made.
    pub form: Form,
    /// The path from this file to a .gltf or .glb file that is its shape instead. Each vertex takes the
    /// colour that its texture has there.
    pub model: String,
    /// From the youngest to the oldest.
    #[schemars(inner(range(min = 0.02, max = 60.0)), extend("unit" = "metres"))]
    pub height_m: [f32; 2],
    /// How far it tilts with the ground: 0 stands upright, and 1 lies flush.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub tilt: f32,
    /// How far its top bends in a gust, as a share of its height.
    #[schemars(range(min = 0.0, max = 0.5))]
    pub sway: f32,
    /// The L-system of a plant.
    pub growth: Growth,
    /// Its trunk and branches, or the body of a lump.
    pub wood: Wood,
    /// The cards that carry its leaves.
    pub foliage: Foliage,
}

/// How a shape is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Grown by its L-system.
    Plant,
    /// A weathered block, in the palette's rock.
    Rock,
    /// A stack of beds, in the palette's rock.
    Slab,
    /// A cap in the foliage's colour on a stalk in the wood's.
    Mushroom,
    /// A low cushion.
    Blob,
    /// A heap of puffs with a flat base.
    Cloud,
}

/// The L-system of a plant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Growth {
    /// The string that it starts from. A turtle draws it: `F` grows wood, `>` moves, `L` sets a
    /// card of leaves, `&` and `^` pitch down and up, `+` and `-` turn, `/` rolls, `$` rolls level,
    /// `~` bends at random, `*` scales the step, `T` sets how wood sags, and `[ ]` hold a branch.
    /// A number or a range may follow in brackets, as in `F(2)` or `&(30..60)`. Angles are degrees.
    pub axiom: String,
    /// Each is "A -> string". Of several for one letter, each use draws one. A capital is replaced
    /// once a generation, and a small letter at once.
    #[schemars(length(min = 0, max = 32))]
    pub rules: Vec<String>,
    /// How often capitals are replaced.
    #[schemars(range(min = 0, max = 64))]
    pub generations: u32,
    /// The string that each capital left at the end becomes.
    pub bud: String,
}

/// A trunk and its branches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wood {
    /// Its texture.
    pub pattern: Pattern,
    /// Its colour.
    pub albedo: Albedo,
    /// The trunk's radius, as a share of the height.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub radius: f32,
    /// A branch's radius goes as what it carries to this power: 0.5 for a tree, and less for a cactus.
    #[schemars(range(min = 0.01, max = 1.0))]
    pub taper: f32,
}

/// The cards that carry leaves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Foliage {
    /// Their texture.
    pub pattern: Pattern,
    /// The leaves' colour.
    pub albedo: Albedo,
    /// A card's width over its length.
    #[schemars(range(min = 0.05, max = 4.0))]
    pub width: f32,
    /// The pieces that a card bends in.
    #[schemars(range(min = 1, max = 8))]
    pub pieces: u32,
    /// How far its tip hangs, as a share of its length.
    #[schemars(range(min = -1.0, max = 2.0))]
    pub droop: f32,
    /// How far its edges hang below its middle, as a share of half its width.
    #[schemars(range(min = -2.0, max = 2.0))]
    pub fold: f32,
}

impl Default for Species {
    fn default() -> Self {
        Self {
            form: Form::Plant,
            model: String::new(),
            height_m: [1.0, 1.0],
            tilt: 0.0,
            sway: 0.0,
            growth: Growth { axiom: "F".into(), ..Growth::default() },
            wood: Wood::default(),
            foliage: Foliage::default(),
        }
    }
}

impl Default for Wood {
    fn default() -> Self {
        Self {
            pattern: Pattern::Bark,
            albedo: Albedo([0.1, 0.075, 0.055]),
            radius: 0.016,
            taper: 0.5,
        }
    }
}

impl Default for Foliage {
    fn default() -> Self {
        Self {
            pattern: Pattern::Broadleaf,
            albedo: Albedo([0.06, 0.1, 0.025]),
            width: 1.0,
            pieces: 1,
            droop: 0.0,
            fold: 0.0,
        }
    }
}

impl Catalogued for Species {
    const KIND: &str = "species";
    const BUILT_IN: &[(&str, &str)] = talweg_assets::SPECIES;
}

impl Species {
    /// The file that is its shape, if one is.
    pub fn source(&self) -> Option<Source> {
        (!self.model.is_empty()).then(|| Source::whole(&self.model))
    }
}

impl Document for Species {
    fn anchor(&mut self, folder: &std::path::Path) {
        anchor_path(&mut self.model, folder);
    }

    fn check_together(&self) -> Result<(), Refusal> {
        let is_file = self.model.is_empty() || Source::is_file(&self.model);
        Refusal::unless(is_file, "model", &self.model, "a .gltf or .glb file")?;
        Refusal::unless_rising("height_m", self.height_m)?;
        let Foliage { pattern, .. } = self.foliage;
        let name = |pattern| serde_json::json!(pattern).to_string().replace('"', "");
        Refusal::unless(
            pattern.is_foliage(),
            "foliage.pattern",
            name(pattern),
            "a pattern of leaves, from broadleaf on",
        )?;
        Refusal::unless(
            !self.wood.pattern.is_foliage(),
            "wood.pattern",
            name(self.wood.pattern),
            "a pattern without holes, before broadleaf",
        )?;
        Grammar::new(&self.growth).map(drop)
    }
}

/// All that a mesh follows from.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Recipe<'a> {
    /// Its kind, which must have been checked.
    pub species: &'a Species,
    /// Which of its shapes.
    pub variant: u8,
    /// From the ground to its top.
    pub height_m: f32,
}

/// One shape of a species.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Near, then further off. The origin is where it meets the ground, and roots reach below.
    pub lods: [Mesh; 2],
    /// How far from its upright axis it reaches.
    pub radius_m: f32,
}

impl Recipe<'_> {
    fn seed(&self) -> Seed {
        Seed(self.variant.into()).stream(&self.species.growth.axiom).nth(self.species.form as i64)
    }

    /// The mesh at LOD 0 or 1. If its file has gone, it is grown as if it had none.
    pub fn mesh(&self, lod: usize) -> Mesh {
        let own = self.species.source().and_then(|source| model::Model::read(&source).ok());
        let mut mesh = match self.species.form {
            // Its foot is sunk a little, as roots are, so that it meets a slope all round.
            _ if let Some(own) = own => {
                own.baked(Affine3A::from_translation(Vec3::Y * -0.04) * own.bounds().stood(1.0))
            }
            Form::Plant => {
                let string =
                    Grammar::new(&self.species.growth).map(|grammar| grammar.derive(self.seed()));
                skin::mesh(&turtle::draw(&string.unwrap_or_default()), self.species, lod)
            }
            _ => lumps::mesh(self.species, self.seed(), lod),
        };
        let top = mesh
            .vertices
            .iter()
            .fold(1e-3, |top, vertex| crate::math::at_least(vertex.position.y, top));
        let scale = self.height_m / top;
        mesh.vertices.iter_mut().for_each(|vertex| vertex.position *= scale);
        mesh
    }

    /// Both meshes.
    pub fn model(&self) -> Model {
        let lods = [0, 1].map(|lod| self.mesh(lod));
        let reach = |position: Vec3| position.xz().length();
        let radius_m = lods
            .iter()
            .flat_map(|mesh| &mesh.vertices)
            .map(|vertex| reach(vertex.position))
            .fold(0.0, f32::max);
        Model { lods, radius_m }
    }
}

#[cfg(test)]
mod tests;
