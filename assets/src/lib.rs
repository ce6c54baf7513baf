//! The presets, palettes, kits and species built into Talweg, each as its name and its RON text.

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name, ".ron")))),*]
    };
}

/// The presets.
pub const PRESETS: &[(&str, &str)] =
    embedded!("presets": "valley", "alpine", "lakes", "basin", "desert");

/// The palettes.
pub const PALETTES: &[(&str, &str)] =
    embedded!("palettes": "temperate", "alpine", "autumn", "desert");

/// The tile kits.
pub const KITS: &[(&str, &str)] = embedded!("kits": "town", "rooms", "dungeon");

/// The species.
pub const SPECIES: &[(&str, &str)] = embedded!("species":
    "spruce", "pine", "oak", "birch", "dead_tree", "palm", "cactus", "bush", "juniper", "sagebrush",
    "fern", "bilberry", "grass", "bunchgrass", "flowers", "log", "rock", "slab", "mushroom", "moss", "cloud"
);
