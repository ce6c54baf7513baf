//! Where the settings come from, and where changes to them go.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use talweg_world::store::write_file;
use talweg_worldgen::{
    Document,
    config::{self, ConfigError, MAX_FILE_BYTES},
};

use super::Settings;

/// A field's dotted path, and its value in RON.
pub type Change = (String, String);

/// A settings file, and changes on top of it that last for one run.
pub struct Source {
    file: PathBuf,
    /// Whether the user named the file, so that it must exist.
    is_named: bool,
    overrides: Vec<Change>,
    read_as_of: Option<SystemTime>,
}

impl Source {
    /// Without a `file`, it is the one in the configuration folder if there is one.
    pub fn new(file: Option<PathBuf>, overrides: Vec<Change>) -> Self {
        let usual = || crate::folders::config().join("settings.ron");
        Self {
            is_named: file.is_some(),
            file: file.unwrap_or_else(usual),
            overrides,
            read_as_of: None,
        }
    }

    /// The file, if it is the usual one.
    pub fn usual_file(&self) -> Option<&Path> {
        (!self.is_named).then_some(&self.file)
    }

    pub fn add_override(&mut self, change: Change) {
        self.overrides.push(change);
    }

    pub fn read(&mut self) -> Result<Settings, ConfigError> {
        self.read_as_of = self.modified();
        self.overridden(&self.parse(&self.text()?)?)
    }

    /// Reads the settings again if the file has been saved since the last time.
    pub fn reread(&mut self) -> Option<Result<Settings, ConfigError>> {
        (self.modified() != self.read_as_of).then(|| self.read())
    }

    pub fn overridden(&self, settings: &Settings) -> Result<Settings, ConfigError> {
        settings.with("--set", &self.overrides)
    }

    /// Writes changes into the file, whose other fields and comments stay as they were typed.
    ///
    /// If any is refused, none is made.
    pub fn change(&mut self, changes: &[Change]) -> Result<Settings, ConfigError> {
        let mut text = self.text()?;
        self.parse(&text)?;
        for (path, value) in changes {
            text = config::edited(&text, path, value);
        }
        let mut overrides = self.overrides.clone();
        overrides.retain(|(path, _)| changes.iter().all(|(changed, _)| changed != path));
        let settings = Settings::parse("", &text)?.with("", &overrides)?;
        write_file(&self.file, text.as_bytes())?;
        (self.overrides, self.read_as_of) = (overrides, self.modified());
        Ok(settings)
    }

    /// Goes back to the defaults. What the file held is kept beside it.
    pub fn reset(&mut self) -> Result<Settings, ConfigError> {
        if let Ok(old) = std::fs::read(&self.file) {
            write_file(&self.file.with_added_extension("previous"), &old)?;
        }
        write_file(&self.file, b"")?;
        self.overrides.clear();
        self.read()
    }

    fn text(&self) -> Result<String, ConfigError> {
        let is_there = self.is_named || self.file.exists();
        if is_there { config::read_text(&self.file, MAX_FILE_BYTES) } else { Ok(String::new()) }
    }

    fn parse(&self, text: &str) -> Result<Settings, ConfigError> {
        Settings::parse(&self.file.display().to_string(), text)
    }

    fn modified(&self) -> Option<SystemTime> {
        self.file.metadata().ok()?.modified().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(path: &str, value: &str) -> Change {
        (path.into(), value.into())
    }

    #[test]
    fn a_change_is_written_beside_the_comments_and_an_override_is_not() {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        std::fs::write(&file, "(\r\n  frame_cap: 30, // quiet fans\r\n)").unwrap();
        let overrides = vec![change("workers", "3"), change("frame_cap", "20")];
        let mut source = Source::new(Some(file.to_path_buf()), overrides);

        let settings = source.change(&[change("frame_cap", "90"), change("mouse.invert", "true")]);
        let Settings { frame_cap, workers, mouse, .. } = settings.unwrap();
        assert_eq!((frame_cap, workers, mouse.invert), (90, 3, true));
        let written = "(\n  frame_cap: 90, // quiet fans\n    mouse: (invert: true),\n)";
        assert_eq!(std::fs::read_to_string(&file).unwrap(), written);
        assert!(source.reread().is_none());

        let refusal = source.change(&[change("keys.jump", "[\"Spacebar\"]")]).unwrap_err();
        assert!(
            refusal.cause.starts_with("keys.jump[0] is \"Spacebar\"; it must be a key such as")
        );
        assert_eq!(std::fs::read_to_string(&file).unwrap(), written);

        assert_eq!(source.reset(), Ok(Settings::default()));
        let previous = file.with_added_extension("previous");
        assert_eq!(std::fs::read_to_string(&previous).unwrap(), written);
        std::fs::remove_file(previous).unwrap();
    }
}
