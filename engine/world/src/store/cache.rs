//! Levels that were made before. Losing any of it only costs time, so its faults are ignored.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::SystemTime,
};

use talweg_worldgen::{LevelSpec, Skeleton};

use super::file;

/// A folder of files that can be made again, of which the least recently used go first.
#[derive(Clone, Debug)]
pub struct Cache {
    /// Where they are.
    pub folder: PathBuf,
    /// The most that they take together.
    pub limit_bytes: u64,
}

impl Cache {
    /// The level of a spec as it was before any regeneration.
    pub fn level(&self, spec: &LevelSpec) -> Option<Skeleton> {
        Skeleton::from_bytes(&self.get(&level_name(spec))?, spec).ok()
    }

    /// Keeps a level that has had no regeneration.
    pub(crate) fn keep_level(&self, level: &Skeleton) {
        self.put(&level_name(&level.spec), &level.to_bytes());
    }

    /// The file of this name.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.folder.join(name);
        let _ = File::options().append(true).open(&path).ok()?.set_modified(SystemTime::now());
        fs::read(path).ok()
    }

    /// Adds a file, and drops others until all fit.
    pub fn put(&self, name: &str, bytes: &[u8]) {
        if bytes.len() as u64 <= self.limit_bytes {
            let _ = file::write(&self.folder.join(name), bytes);
        }
        let mut total = 0;
        for (path, bytes, _) in newest_first(&self.folder) {
            total += bytes;
            if total > self.limit_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn level_name(spec: &LevelSpec) -> String {
    format!("{}.skeleton", spec.key())
}

/// The path, size and time of each file in a folder.
pub(super) fn newest_first(folder: &Path) -> Vec<(PathBuf, u64, SystemTime)> {
    let facts = |entry: fs::DirEntry| {
        let facts = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((entry.path(), facts.len(), facts.modified().ok()?))
    };
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(facts).collect();
    files.sort_by_key(|&(_, _, time)| std::cmp::Reverse(time));
    files
}
