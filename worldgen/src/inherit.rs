//! A preset as its text gives it, over the preset that it names as its base.

use std::path::{Path, PathBuf};

use crate::{
    Catalogued, Document, Preset,
    config::{self, ConfigError, MAX_FILE_BYTES},
};

/// The most presets that stand on one another.
const MOST_BASES: usize = 16;

/// A preset, and where its fields came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Composed {
    /// Every field. Paths lead from the current folder.
    pub preset: Preset,
    /// What the fields are that the text leaves out.
    pub base: Preset,
    /// The files of its bases, the nearest first.
    pub base_files: Vec<PathBuf>,
}

impl Preset {
    /// Parses and checks the text of a file in `folder`. Errors call it `name`.
    pub fn compose(name: &str, text: &str, folder: &Path) -> Result<Composed, ConfigError> {
        compose(name, text, folder, MOST_BASES)
    }

    /// The files of the palette, species and kits that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let names = self.vegetation.species().map(|(_, name)| name).chain([&*self.palette]);
        let names = names.chain(self.places.kits().map(|(_, name, _)| name));
        names.filter(|name| Self::is_path(name)).map(Path::new)
    }

    /// Whether a name in a preset is that of a file rather than of something built in.
    pub fn is_path(name: &str) -> bool {
        name.contains('.')
    }
}

fn compose(name: &str, text: &str, folder: &Path, room: usize) -> Result<Composed, ConfigError> {
    let mut own: Preset = config::parse_fields(name, text)?;
    let refused = |refusal| config::refused(name, text, &refusal);
    Preset::refuse_unknown("base", &own.base).map_err(refused)?;
    own.anchor(folder);

    let built_in = Preset::BUILT_IN.iter().find(|(name, _)| *name == own.base);
    let (base, base_files) = match built_in {
        _ if own.base == Preset::default().base => (Preset::default(), Vec::new()),
        _ if room == 0 => {
            let cause =
                format!("its bases go round in a circle, or are more than {MOST_BASES} deep");
            return Err(ConfigError::new(name, cause));
        }
        Some((name, text)) => (compose(name, text, Path::new(""), room - 1)?.preset, Vec::new()),
        None => {
            let path = PathBuf::from(&own.base);
            let text = config::read_text(&path, MAX_FILE_BYTES)?;
            let below = compose(&own.base, &text, path.parent().unwrap_or(folder), room - 1)?;
            (below.preset, [vec![path], below.base_files].concat())
        }
    };
    let preset = config::over(&own, text, &base);
    let preset = Preset { base: own.base, ..preset };
    preset.check_together().map_err(refused)?;
    Ok(Composed { preset, base, base_files })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_come_from_the_nearest_preset_that_has_them_and_paths_from_their_own_files() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("kit")).unwrap();
        let write =
            |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        write("kit/high.ron", r#"(base: "alpine", palette: "cold.ron", erosion: (steps: 7))"#);
        write(
            "mine.ron",
            r#"(window: (width_m: 2000), base: "kit/high.ron", erosion: (rock: (slides: 2)))"#,
        );

        let mine = Preset::find(folder.path().join("mine.ron")).unwrap();
        assert_eq!((mine.window.width_m, mine.window.depth_m), (2000.0, 4096.0));
        assert_eq!(
            (mine.erosion.steps, mine.erosion.rock.slides, mine.erosion.rock.layer_m),
            (7, 2, 80.0)
        );
        assert_eq!(mine.files().collect::<Vec<_>>(), [folder.path().join("kit/cold.ron")]);

        let message = |text| {
            write("mine.ron", text);
            Preset::find(folder.path().join("mine.ron")).unwrap_err().to_string()
        };
        assert!(message(r#"(base: "mine.ron")"#).contains("go round in a circle"));
        assert!(
            message(r#"(base: "alpin")"#)
                .contains("mine.ron:1:8: base is \"alpin\"; it must be one of")
        );
        assert!(message(r#"(base: "gone.ron")"#).contains("gone.ron: cannot be read"));
        assert!(
            message(r#"(base: "alpine", region: (cells: 512))"#).contains("window.width_m is 4096")
        );
    }
}
