//! The part of a preset that names the user's own models.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Source;
use crate::{config::Refusal, props::PropKind};

/// glTF or GLB files in place of what is built in. Each path leads from this file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// The player.
    pub player: Character,
    /// The car, which is scaled to 4.2 m. Four nodes with "wheel" in their names turn and steer.
    pub car: String,
    /// Props at nodes.
    #[schemars(length(max = 8))]
    pub props: Vec<PropModel>,
}

/// A skinned model, which is scaled to 1.8 m. A clip that is not named here is the first whose name
/// begins as its field's does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Character {
    /// Its file. With none, the player is the hiker.
    pub file: String,
    /// The names of nodes to leave out, such as spare weapons.
    #[schemars(length(max = 64))]
    pub hide: Vec<String>,
    /// The clip for standing.
    pub idle: String,
    /// The clip for walking.
    pub walk: String,
    /// The clip for running.
    pub run: String,
    /// The clip for rising through the air.
    pub jump: String,
    /// The clip for falling.
    pub fall: String,
}

/// A model for one kind of prop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PropModel {
    /// The prop that it replaces.
    pub kind: PropKind,
    /// Its file.
    pub file: String,
    /// What it is scaled to.
    #[schemars(range(min = 0.1, max = 60.0), extend("unit" = "metres"))]
    pub height_m: f32,
}

impl Default for PropModel {
    fn default() -> Self {
        Self { kind: PropKind::Bench, file: String::new(), height_m: 1.0 }
    }
}

impl Character {
    /// Its model, if it has one.
    pub fn source(&self) -> Option<Source> {
        (!self.file.is_empty()).then(|| Source { file: self.file.clone(), hide: self.hide.clone() })
    }
}

impl ModelSettings {
    /// The car's model, if it has one.
    pub fn car(&self) -> Option<Source> {
        (!self.car.is_empty()).then(|| Source::whole(&self.car))
    }

    /// The model for a kind of prop, if it has one.
    pub fn prop(&self, kind: PropKind) -> Option<&PropModel> {
        self.props.iter().rfind(|prop| prop.kind == kind)
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = Source> {
        let props = self.props.iter().map(|prop| Source::whole(&prop.file));
        props.chain(self.car()).chain(self.player.source())
    }

    pub(crate) fn files_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.props
            .iter_mut()
            .map(|prop| &mut prop.file)
            .chain([&mut self.car, &mut self.player.file])
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let accepted = "a .gltf or .glb file";
        for (field, file) in [("models.player.file", &self.player.file), ("models.car", &self.car)]
        {
            Refusal::unless(file.is_empty() || Source::is_file(file), field, file, accepted)?;
        }
        self.props.iter().enumerate().try_for_each(|(i, PropModel { kind, file, .. })| {
            let field = |name: &str| format!("models.props[{i}].{name}");
            Refusal::unless(Source::is_file(file), &field("file"), format!("{file:?}"), accepted)?;
            let stands = !matches!(kind, PropKind::Bridge | PropKind::None);
            Refusal::unless(stands, &field("kind"), "that", "a prop that stands at a node")
        })
    }
}
