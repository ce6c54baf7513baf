//! Rolls back settings that the program did not survive.
//!
//! While settings are on trial, a marker stands beside their file, locked by this process. Once
//! they have drawn for a while, they are copied as the last good ones. A marker that nobody holds
//! was left by a crash.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use talweg_world::store::write_file;
use talweg_worldgen::Document;

use super::Settings;

/// Frames of a level that settings must draw.
const FRAMES: u32 = 10;

/// None of its own faults are reported, since a folder that cannot be written has no new settings.
pub struct Trial {
    file: PathBuf,
    /// The marker, and the frames still to be drawn.
    running: Option<(File, u32)>,
}

impl Trial {
    pub fn of(file: &Path) -> Self {
        Self { file: file.into(), running: None }
    }

    /// If the last run died on trial, puts the last good settings back and says so.
    pub fn roll_back(&self) -> Option<String> {
        File::open(self.beside("trial")).ok()?.try_lock().ok()?;
        let _ = fs::remove_file(self.beside("trial"));
        let good = fs::read(self.beside("good")).unwrap_or_default();
        fs::read(&self.file).ok().filter(|failed| *failed != good)?;
        fs::copy(&self.file, self.beside("failed")).ok()?;
        write_file(&self.file, &good).ok()?;
        Some(format!(
            "Talweg did not get started last time, so its settings were put back to the last that \
             worked. The others are in {}.",
            self.beside("failed").display()
        ))
    }

    pub fn last_good(&self) -> Settings {
        Settings::read(&self.beside("good")).unwrap_or_default()
    }

    /// Call before the file's settings are used.
    pub fn begin(&mut self) {
        let held = self.running.take().map(|(marker, _)| marker);
        let new = || File::create(self.beside("trial")).ok().filter(|it| it.try_lock().is_ok());
        self.running = held.or_else(new).map(|marker| (marker, FRAMES));
    }

    pub fn count_frame(&mut self) {
        let Some((_, left)) = &mut self.running else { return };
        *left -= 1;
        if *left == 0 {
            if let Some(good) =
                fs::read(&self.file).ok().filter(|_| Settings::read(&self.file).is_ok())
            {
                let _ = write_file(&self.beside("good"), &good);
            }
            self.call_off();
        }
    }

    /// Ends it with no verdict, as when the player leaves.
    pub fn call_off(&mut self) {
        if self.running.take().is_some() {
            let _ = fs::remove_file(self.beside("trial"));
        }
    }

    fn beside(&self, ending: &str) -> PathBuf {
        self.file.with_added_extension(ending)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_settings_that_a_run_died_under_are_rolled_back() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("settings.ron");
        let start = |text: &str| {
            fs::write(&file, text).unwrap();
            let mut trial = Trial::of(&file);
            trial.begin();
            trial
        };
        let mut survivor = start("(workers: 1)");
        (0..FRAMES).for_each(|_| survivor.count_frame());
        start("(workers: 2)").call_off();
        let running = start("(workers: 3)");
        assert_eq!(Trial::of(&file).roll_back(), None);

        drop(running);
        assert!(Trial::of(&file).roll_back().unwrap().contains("settings.ron.failed"));
        assert_eq!(fs::read_to_string(&file).unwrap(), "(workers: 1)");
        assert_eq!(fs::read_to_string(survivor.beside("failed")).unwrap(), "(workers: 3)");
        assert_eq!(Trial::of(&file).roll_back(), None);
    }
}
