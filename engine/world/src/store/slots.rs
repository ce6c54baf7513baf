//! The folder of saves, and the skeletons that they keep.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use talweg_worldgen::{Seed, Skeleton, config::ConfigError};

use super::{Store, cache::newest_first, file};
use crate::Save;

/// One save in the folder.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Its file.
    pub path: PathBuf,
    /// When that was written.
    pub time: SystemTime,
    /// What it holds, or why it does not open.
    pub save: Result<Save, ConfigError>,
}

impl Slot {
    /// The good save that this one replaced.
    pub fn previous(&self) -> Option<Save> {
        Save::read(&previous_of(&self.path)).ok()
    }
}

/// The sole right to a playthrough's autosave.
#[derive(Debug)]
pub struct Claim {
    /// That playthrough's id.
    pub playthrough: u32,
    _lock: Option<fs::File>,
}

/// Where the picture of a save is kept.
pub fn thumbnail_of(save: &Path) -> PathBuf {
    save.with_extension("png")
}

fn previous_of(save: &Path) -> PathBuf {
    save.with_added_extension("previous")
}

impl Store {
    /// Every save in the folder, the newest first.
    pub fn slots(&self) -> Vec<Slot> {
        let files = newest_first(&self.saves_folder()).into_iter();
        files
            .filter(|(path, ..)| path.extension().is_some_and(|ending| ending == "ron"))
            .map(|(path, _, time)| Slot { save: Save::read(&path), path, time })
            .collect()
    }

    /// The file of the slot with this name, which may be any text.
    pub(crate) fn named_slot(&self, name: &str) -> PathBuf {
        let plain = name.chars().filter(char::is_ascii_alphanumeric).take(24);
        let hash = Seed(0).stream(name).0 as u32;
        self.saves_folder().join(format!("slot-{}-{hash:08x}.ron", String::from_iter(plain)))
    }

    /// The file that a save belongs in: its name's, or else its playthrough's autosave.
    ///
    /// An autosave that does not open is left as it is, and another is begun beside it.
    pub fn slot_for(&self, save: &Save) -> PathBuf {
        if let Some(name) = &save.name {
            return self.named_slot(name);
        }
        let (folder, id) = (self.saves_folder(), save.playthrough.id);
        let autosave = |number: usize| folder.join(format!("auto-{id:08x}-{number}.ron"));
        let files = newest_first(&folder).into_iter().map(|(path, ..)| path);
        let is_ours = |path: &PathBuf| (0..16).any(|number| *path == autosave(number));
        let good = files.filter(is_ours).find(|path| Save::read(path).is_ok());
        good.unwrap_or_else(|| autosave((0..).take_while(|&n| autosave(n).exists()).count()))
    }

    /// Whether its playthrough's autosave is further on, so that playing on from it would undo that.
    pub fn is_behind(&self, save: &Save) -> bool {
        let reached = |save: &Save| (save.playthrough.level_index, save.motion.map(|it| it.ticks));
        let autosave = Save::read(&self.slot_for(&Save { name: None, ..save.clone() }));
        autosave.is_ok_and(|autosave| reached(&autosave) > reached(save))
    }

    /// The save that is at a path, if any. A file that does not open as one may not be overwritten.
    pub fn replaced_by_writing(&self, path: &Path) -> Result<Option<Save>, ConfigError> {
        let is_there = path.metadata().is_ok_and(|file| file.len() > 0);
        is_there.then(|| Save::read(path)).transpose().map_err(|error| ConfigError {
            cause: format!("{}; it is left as it is, so save under another name", error.cause),
            ..error
        })
    }

    /// Writes a save of `level` to any path, and keeps both the level and the save that was there.
    pub fn write(&self, path: &Path, save: &Save, level: &Skeleton) -> Result<(), ConfigError> {
        let (_span, _lock) = (tracing::info_span!("save").entered(), self.locked());
        let replaced = self.replaced_by_writing(path)?;
        let name = replaced
            .as_ref()
            .filter(|old| old.playthrough == save.playthrough)
            .and_then(|old| self.kept_name(old, level))
            .unwrap_or_else(|| format!("{:.16}-{:.16}", level.spec.key(), level.signature()));
        let skeleton = self.skeleton_file(&name);
        // The save matters more than its skeleton, so it is tried even if that finds no room.
        let kept =
            if skeleton.exists() { Ok(()) } else { file::write(&skeleton, &level.to_bytes()) };

        let dropped = Save::read(&previous_of(path)).ok();
        if let Some(replaced) = &replaced {
            file::write(&previous_of(path), file::to_ron(replaced, 3).as_bytes())?;
        }
        let save = Save { skeleton: Some(name), ..save.clone() };
        file::write(path, file::to_ron(&save, 3).as_bytes())?;
        let still_used = [Some(&save), replaced.as_ref()].map(|save| save?.skeleton.as_ref());
        let dropped = dropped.and_then(|save| save.skeleton);
        self.release(dropped.filter(|name| !still_used.contains(&Some(name))));
        kept
    }

    /// The name of a save's skeleton, if that is `level` and is still there. It spares hashing the land.
    fn kept_name(&self, save: &Save, level: &Skeleton) -> Option<String> {
        let is_same = save.generator_version == level.generator_version
            && save.history == level.layout.history
            && save.spec == *level.spec;
        save.skeleton.clone().filter(|name| is_same && self.skeleton_file(name).exists())
    }

    /// Removes a save, with its picture, its previous one and the skeletons that only they kept.
    pub fn delete(&self, path: &Path) -> Result<(), ConfigError> {
        let (saves, _lock) = ([path.to_owned(), previous_of(path)], self.locked());
        let skeletons = saves.each_ref().map(|path| Save::read(path).ok()?.skeleton);
        fs::remove_file(path).map_err(|error| {
            ConfigError::new(&path.display().to_string(), format!("cannot be deleted: {error}"))
        })?;
        for beside in [previous_of(path), thumbnail_of(path)] {
            let _ = fs::remove_file(beside);
        }
        skeletons.into_iter().for_each(|name| self.release(name));
        Ok(())
    }

    /// The land and layout that a save keeps. A damaged file is removed, so that it is written again.
    pub(super) fn kept_level(&self, save: &Save) -> Option<Skeleton> {
        let path = self.skeleton_file(save.skeleton.as_ref()?);
        let level = Skeleton::from_bytes(&fs::read(&path).ok()?, &save.spec);
        if level.is_err() && save.generator_version == talweg_worldgen::GENERATOR_VERSION {
            let _ = fs::remove_file(path);
        }
        level.ok().filter(|level| level.layout.history == save.history)
    }

    /// Removes a skeleton unless some file in the folder names it, even one that does not open.
    fn release(&self, skeleton: Option<String>) {
        let Some(name) = skeleton else { return };
        let names_it = |path: &Path| {
            fs::read(path).ok().is_none_or(|bytes| String::from_utf8_lossy(&bytes).contains(&name))
        };
        let mut saves = newest_first(&self.saves_folder());
        saves.retain(|(path, ..)| *path != thumbnail_of(path));
        if !saves.iter().any(|(path, ..)| names_it(path)) {
            let _ = fs::remove_file(self.skeleton_file(&name));
        }
    }

    /// Marks a playthrough as being played, until the claim is dropped. None if another program has.
    pub fn claim(&self, playthrough: u32) -> Option<Claim> {
        let file = self.lock_file(&format!("{playthrough:08x}"));
        let is_taken = file
            .as_ref()
            .is_some_and(|it| matches!(it.try_lock(), Err(fs::TryLockError::WouldBlock)));
        (!is_taken).then_some(Claim { playthrough, _lock: file })
    }

    /// Keeps other programs from changing saves, so that none removes a skeleton that another is about to name.
    fn locked(&self) -> Option<fs::File> {
        self.lock_file("saves").filter(|file| file.lock().is_ok())
    }

    /// None on a disk that cannot be written, where there is nothing to guard.
    fn lock_file(&self, name: &str) -> Option<fs::File> {
        let folder = self.folder.join("locks");
        fs::create_dir_all(&folder).and_then(|()| fs::File::create(folder.join(name))).ok()
    }

    fn saves_folder(&self) -> PathBuf {
        self.folder.join("saves")
    }

    /// The name comes from a save, so nothing in it may lead out of the folder.
    fn skeleton_file(&self, name: &str) -> PathBuf {
        let name = name.replace(|letter: char| !letter.is_ascii_hexdigit(), "-");
        self.folder.join("skeletons").join(name + ".skeleton")
    }
}
