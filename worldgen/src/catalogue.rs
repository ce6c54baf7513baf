//! Finds presets and palettes by name.

use std::path::Path;

use crate::config::{ConfigError, Document, unknown};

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
