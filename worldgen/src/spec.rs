//! All that a level is made from, as one value that refers to nothing outside itself.

use std::{borrow::Cow, collections::BTreeMap};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    Catalogued, Document, Elevation, GENERATOR_VERSION, Palette, Preset, Seed,
    config::{ConfigError, Refusal},
    kit::{Kit, KitTile},
    model::{Measures, Model, Puppet, Source},
    shaping::{self, Field, PASSES, Pass},
    species::Species,
};

/// All that a level is made from: the key of its cached skeleton, and the head of its saves.
///
/// It holds copies of the palettes, species and kits that its preset names, and the measures of its
/// models, so no later edit of their files changes it. Only a model's triangles stay in its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LevelSpec {
    /// The seed.
    pub seed: Seed,
    /// The passes that shape the window's land, if the player chose any.
    #[serde(default)]
    pub shape: Option<[Pass; PASSES]>,
    /// Every other input.
    pub preset: Preset,
    /// The palette that the preset names, or the one that a rolled level has when no roll wins.
    pub palette: Palette,
    /// The unlocked palettes with their names, in the order in which they are rolled.
    #[serde(default)]
    pub variants: Vec<(String, Palette)>,
    /// The species, by the names that the preset gives them.
    pub species: BTreeMap<String, Species>,
    /// The kits that the preset names by their files.
    #[serde(default)]
    pub kits: BTreeMap<String, Kit>,
    /// The measures of each glTF file that the preset, its kits and its species name.
    #[serde(default)]
    pub models: Vec<(Source, Measures)>,
    /// Real elevation to use as the relief. A level that has it is not shaped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heightmap: Option<Elevation>,
}

impl LevelSpec {
    /// An unshaped level with nothing unlocked. Reads the files that the preset names.
    pub fn new(preset: Preset, seed: Seed) -> Result<Self, ConfigError> {
        let palette = Palette::find(preset.base_palette())?;
        let names = preset.vegetation.species();
        let species = names.map(|(_, name)| Ok((name.to_owned(), Species::find(name)?)));
        let species: BTreeMap<_, _> = species.collect::<Result<_, ConfigError>>()?;
        let files = preset.places.kits().into_iter().filter(|(_, name, _)| Preset::is_path(name));
        let kits = files.map(|(_, name, _)| Ok((name.to_owned(), Kit::find(name)?)));
        let kits: BTreeMap<_, _> = kits.collect::<Result<_, ConfigError>>()?;

        let tiles = kits.values().flat_map(|kit| &kit.tiles).filter_map(KitTile::source);
        let plants = species.values().filter_map(Species::source);
        let mut models: Vec<(Source, Measures)> = Vec::new();
        for source in preset.models.sources().chain(tiles).chain(plants) {
            if models.iter().all(|(known, _)| *known != source) {
                let (model, player) = (Model::read(&source)?, &preset.models.player);
                let measures = model.measures();
                if player.source().as_ref() == Some(&source) {
                    Puppet::new(model, player)?;
                }
                models.push((source, measures));
            }
        }
        Ok(Self {
            seed,
            shape: None,
            preset,
            palette,
            variants: Vec::new(),
            species,
            kits,
            models,
            heightmap: None,
        })
    }

    /// The same with the first `count` of [`Palette::VARIANTS`] unlocked, or all if there are fewer.
    #[must_use]
    pub fn with_unlocks(&self, count: u32) -> Self {
        let mut variants = self.variants.clone();
        let missing = Palette::VARIANTS.into_iter().skip(variants.len());
        variants.extend(missing.map(|name| {
            (name.to_owned(), Palette::find(name).expect("the variants are built in"))
        }));
        variants.truncate(count as usize);
        Self { variants, ..self.clone() }
    }

    /// Checks the preset, palettes and species, as reading their own files would have.
    pub fn check(&self) -> Result<(), Refusal> {
        let inside = |part: String| move |refusal: Refusal| refusal.inside(&part);
        self.preset.check()?;
        if let Some(elevation) = &self.heightmap {
            elevation.check()?;
            Refusal::unless(self.shape.is_none(), "shape", "given", "left out beside a heightmap")?;
        }
        self.palette.check().map_err(inside("palette".into()))?;
        for (name, palette) in &self.variants {
            palette.check().map_err(inside(format!("variants[{name:?}]")))?;
        }
        for (name, species) in &self.species {
            species.check().map_err(inside(format!("species[{name:?}]")))?;
        }
        for (name, kit) in &self.kits {
            kit.check().map_err(inside(format!("kits[{name:?}]")))?;
        }
        for (i, (_, Measures { bounds, floor_y, wheels })) in self.models.iter().enumerate() {
            let is_sound =
                bounds.is_sound() && floor_y.is_finite() && wheels.iter().all(|it| it.1.is_sound());
            Refusal::unless(is_sound, &format!("models[{i}]"), "of no size", "a model's measures")?;
        }
        self.preset.vegetation.species().try_for_each(|(_, name)| self.species(name).map(drop))
    }

    /// The SHA-256, in hex, of [`GENERATOR_VERSION`] and all of it.
    pub fn key(&self) -> String {
        let text = ron::to_string(self).expect("a spec holds only plain data");
        format!("{:x}", Sha256::digest(format!("{GENERATOR_VERSION}\n{text}")))
    }

    /// The field after its passes, if it is shaped.
    pub fn field(&self) -> Option<Field> {
        self.shape.map(|passes| Field::draw(self.seed).after(&passes))
    }

    /// The width and depth that its window will have.
    pub fn window_size_m(&self) -> Vec2 {
        let window = &self.working_preset().window;
        let size_m = Vec2::new(window.width_m, window.depth_m);
        if self.shape.is_some() { (size_m / 2.0).floor() * 2.0 } else { size_m.round() }
    }

    /// Whether its land is given by a field or a heightmap, and so cannot be drawn again to fit.
    pub(crate) fn is_given(&self) -> bool {
        self.shape.is_some() || self.heightmap.is_some()
    }

    /// The preset that generation follows, which shaping and a heightmap adapt.
    pub(crate) fn working_preset(&self) -> Cow<'_, Preset> {
        match (self.shape, &self.heightmap) {
            (Some(_), _) => Cow::Owned(shaping::adapted(&self.preset)),
            (None, Some(elevation)) => Cow::Owned(elevation.adapted(&self.preset)),
            (None, None) => Cow::Borrowed(&self.preset),
        }
    }

    /// Its measures of a model.
    pub(crate) fn measures(&self, source: &Source) -> Option<&Measures> {
        self.models.iter().find(|(known, _)| known == source).map(|(_, measures)| measures)
    }

    /// A built-in kit, or its copy of a file's.
    pub(crate) fn kit(&self, name: &str) -> Kit {
        let built_in = || Kit::names().contains(&name).then(|| Kit::find(name).ok())?;
        self.kits.get(name).cloned().or_else(built_in).unwrap_or_default()
    }

    /// Its copy of a species that the preset names.
    pub(crate) fn species(&self, name: &str) -> Result<&Species, Refusal> {
        self.species.get(name).ok_or_else(|| Refusal {
            field: format!("species[{name:?}]"),
            value: "missing".into(),
            accepted: "given, since the preset names it".into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::spec;

    #[test]
    fn a_spec_comes_back_from_ron_exactly() {
        for preset in Preset::names() {
            let shape = Some([Pass::Order, Pass::Life, Pass::Void, Pass::Order, Pass::Life]);
            let spec = LevelSpec { shape, ..spec(preset, i64::MIN).with_unlocks(2) };
            let back: LevelSpec = ron::from_str(&ron::to_string(&spec).unwrap()).unwrap();
            assert_eq!((back.check(), back.key()), (Ok(()), spec.key()));
            assert_eq!(back, spec);
        }
    }

    #[test]
    fn every_part_of_a_spec_is_in_its_key() {
        let edits: [fn(&mut LevelSpec); 8] = [
            |_| {},
            |spec| spec.seed = Seed(2),
            |spec| spec.shape = Some([Pass::Life; PASSES]),
            |spec| spec.shape = Some([Pass::Order; PASSES]),
            |spec| spec.preset.erosion.steps += 1,
            |spec| spec.palette.aridity = 0.5,
            |spec| *spec = spec.with_unlocks(1),
            |spec| spec.species.get_mut("oak").unwrap().tilt = 0.5,
        ];
        let keys = edits.map(|edit| {
            let mut spec = spec("valley", 1);
            edit(&mut spec);
            spec.key()
        });
        assert!(keys.iter().all(|key| key.len() == 64));
        assert_eq!(std::collections::BTreeSet::from(keys).len(), 8);
    }

    #[test]
    fn a_spec_outlives_the_files_that_it_was_read_from() {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            (
                "hills.ron",
                r#"(palette: "dry.ron", vegetation: (canopy: (mix: [(species: "post.ron")])))"#,
            ),
            ("dry.ron", "(aridity: 0.75)"),
            ("post.ron", "(height_m: (12, 12))"),
        ];
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let preset = Preset::find(folder.path().join("hills.ron")).unwrap();
        let spec = LevelSpec::new(preset.clone(), Seed(1)).unwrap();
        folder.close().unwrap();

        assert!(LevelSpec::new(preset, Seed(1)).unwrap_err().cause.contains("cannot be read"));
        let level = crate::Skeleton::generate(&spec, &crate::Progress::default()).unwrap();
        assert_eq!(level.look.palette.aridity, 0.75);
        assert_eq!(level.ground.flora().kinds[0].species.height_m, [12.0; 2]);
    }

    #[test]
    fn a_spec_that_was_edited_badly_is_refused_with_the_field() {
        let message = |edit: fn(&mut LevelSpec)| {
            let mut spec = spec("valley", 1).with_unlocks(9);
            edit(&mut spec);
            spec.check().unwrap_err().to_string()
        };
        assert_eq!(
            message(|spec| spec.variants[2].1.aridity = 2.0),
            "variants[\"desert\"].aridity is 2.0; it must be from 0 to 1"
        );
        assert!(message(|spec| spec.palette.autumn = -1.0).starts_with("palette.autumn is -1"));
        assert!(message(|spec| drop(spec.species.remove("oak"))).contains("\"oak\"] is missing"));
        assert!(
            message(|spec| spec.species.get_mut("oak").unwrap().sway = 9.0)
                .starts_with("species[\"oak\"].sway is 9")
        );
    }
}
