//! Finds presets, palettes and species by name.

use std::path::Path;

use crate::config::{ConfigError, Document, Refusal, unknown};

/// A kind of document of which some are built in.
pub trait Catalogued: Document {
    /// What messages call one.
    const KIND: &str;
    /// The name and the RON text of each that is built in.
    const BUILT_IN: &[(&str, &str)];

    /// The names of those that are built in.
    fn names() -> Vec<&'static str> {
        Self::BUILT_IN.iter().map(|&(name, _)| name).collect()
    }

    /// Refuses a field that names one unless it is built in, or looks like a file.
    fn refuse_unknown(field: &str, name: &str) -> Result<(), Refusal> {
        let is_known = Self::names().contains(&name) || name.to_lowercase().ends_with(".ron");
        Refusal::unless(
            is_known,
            field,
            name,
            format_args!("one of {:?}, or a .ron file", Self::names()),
        )
    }

    /// The built-in one of this name, or else the file at this path.
    fn find(name_or_path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = name_or_path.as_ref();
        if let Some((name, text)) = Self::BUILT_IN.iter().find(|(name, _)| path == Path::new(name))
        {
            return Self::parse(name, text);
        }
        if path.exists() || path.extension().is_some() || path.components().count() > 1 {
            return Self::read(path);
        }
        let name = path.to_string_lossy();
        Err(ConfigError::new(
            Self::KIND,
            unknown(&format!("file or built-in {}", Self::KIND), &name, &Self::names()),
        ))
    }
}
