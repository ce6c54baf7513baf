//! What is kept on disk between runs: saves, their skeletons, and a cache of levels.

mod cache;
pub(crate) mod file;
mod slots;

use std::path::PathBuf;

use talweg_worldgen::{
    GENERATOR_VERSION, GenerateError, Progress, Skeleton, layout::RegenerateError,
};

use crate::{Save, retrace};
pub use cache::Cache;
pub use file::write as write_file;
pub use slots::{Claim, Slot, thumbnail_of};

/// Finds the level of any [`Save`], and keeps saves.
#[derive(Clone, Debug)]
pub struct Store {
    /// Holds `saves` and `skeletons`. It must be out of a cache cleaner's reach.
    pub folder: PathBuf,
    /// With none, every level that no save keeps is generated.
    pub cache: Option<Cache>,
}

/// Why a save has no level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LevelError {
    /// Its spec gives none.
    #[error(transparent)]
    Generate(#[from] GenerateError),
    /// Its history does not fit its land.
    #[error("the save's regenerations cannot be repeated: {0}")]
    History(#[from] RegenerateError),
    /// Only another generator makes its land. [`Save::carried_onto`] is the way on.
    #[error(
        "this save's land was made by generator version {0}, and the copy that was kept of it is \
         gone; version {GENERATOR_VERSION} makes another land from the same seed"
    )]
    LandGone(u32),
}

impl Store {
    /// The very land and layout of a save: the one that it keeps, or else one made again.
    pub fn level(&self, save: &Save, progress: &Progress) -> Result<Skeleton, LevelError> {
        if let Some(level) = self.kept_level(save) {
            return Ok(level);
        }
        if save.generator_version != GENERATOR_VERSION {
            return Err(LevelError::LandGone(save.generator_version));
        }
        let (level, refusal) = self.made_again(save, progress)?;
        refusal.map_or(Ok(level), |refusal| Err(refusal.into()))
    }

    /// What today's generator makes of a save, with those of its regenerations that still fit.
    pub fn new_level(&self, save: &Save, progress: &Progress) -> Result<Skeleton, LevelError> {
        Ok(self.made_again(save, progress)?.0)
    }

    fn made_again(
        &self,
        save: &Save,
        progress: &Progress,
    ) -> Result<(Skeleton, Option<RegenerateError>), GenerateError> {
        Ok(retrace(self.first_layout(save, progress)?, &save.history, progress)?)
    }

    /// A level that had to be generated goes into the cache on a thread of its own.
    fn first_layout(&self, save: &Save, progress: &Progress) -> Result<Skeleton, GenerateError> {
        if let Some(level) = self.cache.as_ref().and_then(|cache| cache.level(&save.spec)) {
            return Ok(level);
        }
        let level = Skeleton::generate(&save.spec, progress)?;
        if let Some((cache, level)) = self.cache.clone().zip(Some(level.clone())) {
            std::thread::spawn(move || cache.keep_level(&level));
        }
        Ok(level)
    }
}

#[cfg(test)]
mod tests;
