//! The platform's usual folders. For a user with no home, each is `talweg` in the current one.

use std::path::{Path, PathBuf};

use directories::{ProjectDirs, UserDirs};
use talweg_world::{Store, store::Cache};

use crate::settings::Settings;

fn usual(pick: fn(&ProjectDirs) -> &Path) -> PathBuf {
    ProjectDirs::from("", "", "talweg").map_or("talweg".into(), |folders| pick(&folders).into())
}

pub fn config() -> PathBuf {
    usual(ProjectDirs::config_dir)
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
    let pictures = UserDirs::new().and_then(|folders| Some(folders.picture_dir()?.join("Talweg")));
    pictures.unwrap_or_else(|| usual(ProjectDirs::data_dir).join("screenshots"))
}

/// Saves, and no cache: commands make their levels afresh.
pub fn store() -> Store {
    Store { folder: usual(ProjectDirs::data_dir), cache: None }
}

pub fn cached_store(settings: &Settings) -> Store {
    let folder = usual(ProjectDirs::cache_dir).join("levels");
    let limit_bytes = u64::from(settings.cache_limit_mb) << 20;
    Store { cache: Some(Cache { folder, limit_bytes }), ..store() }
}
