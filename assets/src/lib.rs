//! The presets and palettes built into Talweg, each as its name and its RON text.

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name, ".ron")))),*]
    };
}

/// The presets.
pub const PRESETS: &[(&str, &str)] = embedded!("presets": "valley", "alpine", "lakes");

/// The palettes.
pub const PALETTES: &[(&str, &str)] =
    embedded!("palettes": "temperate", "alpine", "autumn", "desert");
