//! The platform's usual folders. For a user with no home, each is `talweg` in the current one.

use std::path::PathBuf;

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};
use talweg_world::{Store, store::Cache};

use crate::settings::Settings;

fn usual(pick: fn(&dyn BaseStrategy) -> PathBuf) -> PathBuf {
    choose_native_strategy().map(|folders| pick(&folders)).unwrap_or_default().join("talweg")
}

pub fn config() -> PathBuf {
    usual(|it| it.config_dir())
}

/// The user's own presets, which New game lists.
pub fn presets() -> PathBuf {
    config().join("presets")
}

/// The RON files in that folder, by name.
pub fn own_presets() -> Vec<PathBuf> {
    let files =
        std::fs::read_dir(presets()).into_iter().flatten().flatten().map(|file| file.path());
    let is_ron = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"));
    let mut paths: Vec<_> = files.filter(is_ron).collect();
    paths.sort();
    paths
}

pub fn screenshots() -> PathBuf {
    let pictures =
        etcetera::home_dir().ok().map(|home| home.join("Pictures")).filter(|it| it.is_dir());
    pictures.map_or_else(|| store().folder.join("screenshots"), |it| it.join("Talweg"))
}

/// Saves, and no cache: commands make their levels afresh.
pub fn store() -> Store {
    Store { folder: usual(|it| it.data_dir()), cache: None }
}

pub fn cached_store(settings: &Settings) -> Store {
    let folder = usual(|it| it.cache_dir()).join("levels");
    let limit_bytes = u64::from(settings.cache_limit_mb) << 20;
    Store { cache: Some(Cache { folder, limit_bytes }), ..store() }
}
