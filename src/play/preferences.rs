//! The settings of a window, which change while it is open.

use anyhow::Result;
use talweg_worldgen::config::ConfigError;

use crate::settings::{Change, Settings, Source, Trial};

pub struct Preferences {
    source: Source,
    /// Only the usual file is rolled back. Whoever names another can mend it.
    trial: Option<Trial>,
}

impl Preferences {
    /// Returns the settings too, and words for the player if those are not the file's.
    ///
    /// A file that cannot be read is an error, unless there may be no terminal to show one.
    pub fn open(
        mut source: Source,
        has_terminal: bool,
    ) -> Result<(Self, Settings, Option<String>)> {
        let trial = source.usual_file().map(Trial::of);
        let mut words = trial.as_ref().and_then(Trial::roll_back);
        let settings = match (source.read(), &trial) {
            (Err(error), Some(trial)) if !has_terminal => {
                words = Some(format!(
                    "{error}\n\nThe last settings that worked are used until that is mended."
                ));
                source.overridden(&trial.last_good())?
            }
            (read, _) => read?,
        };
        Ok((Self { source, trial }, settings, words))
    }

    pub fn change(&mut self, changes: &[Change]) -> Result<Settings, ConfigError> {
        self.source.change(changes)
    }

    pub fn reset(&mut self) -> Result<Settings, ConfigError> {
        self.source.reset()
    }

    pub fn reread(&mut self) -> Option<Result<Settings, ConfigError>> {
        self.source.reread()
    }

    /// Does something to the trial of the settings, if they have one.
    pub fn with_trial(&mut self, step: fn(&mut Trial)) {
        self.trial.iter_mut().for_each(step);
    }
}
