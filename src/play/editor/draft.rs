//! The preset being edited. Its text is the truth, so comments and layout stay as they were typed.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde_json::Value;
use talweg_world::store::write_file;
use talweg_worldgen::{
    Catalogued, Composed, LevelSpec, Preset, Seed,
    config::{self, ConfigError, Field, MAX_FILE_BYTES},
};

/// What a text comes to, with every file that it names.
pub struct Reading {
    /// Its seed is not the one on show.
    pub spec: LevelSpec,
    /// The preset's fields, and what each would be if it were left out.
    pub values: Value,
    pub inherited: Value,
    text: String,
    files: Vec<PathBuf>,
}

pub struct Draft {
    pub root: Field,
    /// Where it is saved. One that started from a built-in preset has no file yet.
    pub path: Option<PathBuf>,
    /// The last good one.
    pub reading: Reading,
    /// What is wrong with the text as it is now, or with a file that it names.
    pub fault: Option<ConfigError>,
    /// Why the last edit was not made, until the next.
    pub refusal: Option<ConfigError>,
    text: String,
    saved: String,
    undone: Vec<String>,
    earlier: Vec<String>,
    /// When each file was last changed, as of the last look.
    times: BTreeMap<PathBuf, Option<SystemTime>>,
}

fn read(text: &str, path: Option<&Path>) -> Result<Reading, ConfigError> {
    let name = path.map(|path| path.display().to_string()).unwrap_or_default();
    let Composed { preset, base, mut base_files } = Preset::compose(&name, text, folder_of(path))?;
    base_files.extend(preset.files().map(PathBuf::from));
    let inherited = config::value_of(&Preset { base: Preset::default().base, ..base });
    Ok(Reading {
        values: config::value_of(&preset),
        inherited,
        text: text.into(),
        files: base_files,
        spec: LevelSpec::new(preset, Seed(0))?,
    })
}

fn folder_of(path: Option<&Path>) -> &Path {
    path.and_then(Path::parent).unwrap_or(Path::new(""))
}

pub fn changed_at(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

impl Draft {
    /// A file, or a new preset that stands on a built-in one.
    pub fn open(name_or_path: &Path) -> Result<Self, ConfigError> {
        Preset::find(name_or_path)?;
        match Preset::names().into_iter().find(|name| Path::new(name) == name_or_path) {
            Some(name) => Self::of(format!("(\n    base: {name:?},\n)\n"), None),
            None => {
                let path = std::path::absolute(name_or_path).unwrap_or(name_or_path.into());
                Self::of(config::read_text(&path, MAX_FILE_BYTES)?, Some(path))
            }
        }
    }

    pub fn of(text: String, path: Option<PathBuf>) -> Result<Self, ConfigError> {
        let reading = read(&text, path.as_deref())?;
        let (saved, root) = (text.clone(), Field::of::<Preset>());
        let (undone, earlier, times) = Default::default();
        let mut draft = Self {
            root,
            path,
            reading,
            fault: None,
            refusal: None,
            text,
            saved,
            undone,
            earlier,
            times,
        };
        draft.note_times();
        Ok(draft)
    }

    pub fn name(&self) -> String {
        let stem = self.path.as_deref().and_then(Path::file_stem);
        stem.map_or_else(
            || self.reading.spec.preset.base.clone(),
            |stem| stem.to_string_lossy().into(),
        )
    }

    pub fn is_dirty(&self) -> bool {
        self.text != self.saved
    }

    /// Counts it as saved, though it is not.
    pub fn let_go(&mut self) {
        self.saved.clone_from(&self.text);
    }

    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        [!self.earlier.is_empty(), !self.undone.is_empty()]
    }

    /// A path as the file would have it: from its own folder, if it lies under that.
    pub fn relative(&self, name: &str) -> String {
        let inside = Path::new(name).strip_prefix(folder_of(self.path.as_deref())).ok();
        inside.map_or(name.into(), |path| path.to_string_lossy().into())
    }

    /// Changes one field. If the preset would then be refused, nothing changes.
    pub fn set(&mut self, path: &str, value: &Value) -> Result<(), ConfigError> {
        if self.reading.text != self.text {
            return Err(ConfigError::new(
                "",
                "the error that is shown must be mended or undone first",
            ));
        }
        let mut text = self.text.clone();
        // An item can be changed only in a list that the text has.
        if let Some((list, _)) = path.split_once('[').filter(|(list, _)| !config::has(&text, list))
        {
            text = self.written(&text, list, config::at(&self.reading.values, list));
        }
        let text = self.written(&text, path, value);
        read(&text, self.path.as_deref()).map_err(|error| match self.path.as_deref() {
            Some(own) if Path::new(&error.name) != own => error,
            None if !error.name.is_empty() => error,
            _ => ConfigError::new("", error.cause),
        })?;
        self.take(text);
        Ok(())
    }

    /// Gives a field its base's value: by leaving it out, or else, as within a list, by writing it.
    pub fn reset(&mut self, path: &str) -> Result<(), ConfigError> {
        let inherited = config::at(&self.reading.inherited, path).clone();
        let gives_it = |text: &String| {
            let reading = read(text, self.path.as_deref());
            reading.is_ok_and(|it| *config::at(&it.values, path) == inherited)
        };
        let is_sound = self.reading.text == self.text;
        match is_sound.then(|| config::omitted(&self.text, path)).flatten().filter(gives_it) {
            Some(text) => self.take(text),
            None => self.set(path, &inherited)?,
        }
        Ok(())
    }

    fn written(&self, text: &str, path: &str, value: &Value) -> String {
        let mut value = value.clone();
        for_each_file(&mut value, "", &mut |_, name| *name = self.relative(name));
        let ron = self.root.find(path).map(|field| field.brief_ron(&value)).unwrap_or_default();
        config::edited(text, path, &ron)
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.earlier.pop() {
            self.undone.push(std::mem::replace(&mut self.text, text));
            self.reread();
        }
    }

    pub fn redo(&mut self) {
        if let Some(text) = self.undone.pop() {
            self.earlier.push(std::mem::replace(&mut self.text, text));
            self.reread();
        }
    }

    /// Writes it to a file, which is its own from then on. Paths in it still lead to the same files.
    pub fn save(&mut self, path: &Path) -> Result<(), ConfigError> {
        let path = std::path::absolute(path).unwrap_or(path.into());
        let old_path = self.path.replace(path.clone());
        let moved = |text: &String| {
            let Ok(Composed { preset, .. }) =
                Preset::compose("", text, folder_of(old_path.as_deref()))
            else {
                return text.clone();
            };
            let mut text = text.clone();
            for_each_file(&mut config::value_of(&preset), "", &mut |field, name| {
                if config::has(&text, field)
                    && folder_of(old_path.as_deref()) != folder_of(Some(&path))
                {
                    let whole = std::path::absolute(&*name).unwrap_or(PathBuf::from(&*name));
                    text = self.written(&text, field, &whole.to_string_lossy().into());
                }
            });
            text
        };
        let (text, [earlier, undone]) = (
            moved(&self.text),
            [&self.earlier, &self.undone].map(|all| all.iter().map(moved).collect()),
        );
        let is_own_base = self.reading.files.contains(&path);
        let refusal = || {
            ConfigError::new(
                &path.display().to_string(),
                "this preset reads that file, so it cannot take its place",
            )
        };
        if let Err(error) =
            if is_own_base { Err(refusal()) } else { write_file(&path, text.as_bytes()) }
        {
            self.path = old_path;
            return Err(error);
        }
        (self.saved, self.text, self.earlier, self.undone) = (text.clone(), text, earlier, undone);
        self.reread();
        Ok(())
    }

    /// Takes in files that have changed on disk, and returns whether any had.
    ///
    /// The preset's own file comes in as one more edit, so Undo brings back any that were not saved.
    pub fn watch(&mut self) -> bool {
        let is_changed = |path: &PathBuf| self.times.get(path) != Some(&changed_at(path));
        if !self.times.keys().any(is_changed) {
            return false;
        }
        let own = self.path.as_ref().filter(|path| is_changed(path));
        match own.map(|path| config::read_text(path, MAX_FILE_BYTES)) {
            Some(Ok(text)) if text != self.saved => {
                self.saved = text.clone();
                self.take(text);
            }
            // Its file is gone, so what is here is all there is of it.
            Some(Err(_)) => {
                self.saved.clear();
                self.reread();
            }
            _ => self.reread(),
        }
        true
    }

    fn take(&mut self, text: String) {
        if text != self.text {
            self.earlier.push(std::mem::replace(&mut self.text, text));
            self.undone.clear();
        }
        self.reread();
    }

    fn reread(&mut self) {
        self.refusal = None;
        self.fault = read(&self.text, self.path.as_deref()).map(|good| self.reading = good).err();
        self.note_times();
    }

    fn note_times(&mut self) {
        let at_fault = self.fault.as_ref().map(|fault| PathBuf::from(&fault.name));
        let files = self.reading.files.iter().chain(&self.path).chain(&at_fault);
        self.times = files.map(|path| (path.clone(), changed_at(path))).collect();
    }
}

/// Visits each name of a file in a preset's values, with its field's path.
fn for_each_file(value: &mut Value, path: &str, visit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(name) if Preset::is_path(name) => visit(path.trim_start_matches('.'), name),
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(i, item)| for_each_file(item, &format!("{path}[{i}]"), visit)),
        Value::Object(fields) => fields
            .iter_mut()
            .for_each(|(name, field)| for_each_file(field, &format!("{path}.{name}"), visit)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    #[test]
    fn edits_keep_comments_undo_in_turn_and_are_refused_whole() {
        let typed = "// Mine.\n(\n    erosion: (steps: 50), // enough\n)\n";
        let mut draft = Draft::of(typed.into(), None).unwrap();
        draft.set("erosion.steps", &json!(60)).unwrap();
        draft.set("vegetation.canopy.mix[1].weight", &json!(2.5)).unwrap();
        let preset = &draft.reading.spec.preset;
        let mut expected = Preset::default();
        (expected.erosion.steps, expected.vegetation.canopy.mix[1].weight) = (60, 2.5);
        assert_eq!(*preset, expected);
        assert!(
            draft.text.starts_with("// Mine.\n") && draft.text.contains("(steps: 60), // enough\n")
        );

        let (before, refusal) =
            (draft.text.clone(), draft.set("window.width_m", &json!(16_000)).unwrap_err());
        assert!(refusal.cause.starts_with("window.width_m is 16000") && draft.text == before);
        draft.undo();
        draft.undo();
        assert_eq!((&*draft.text, draft.is_dirty()), (typed, false));
        draft.redo();
        assert_eq!((draft.reading.spec.preset.erosion.steps, draft.is_dirty()), (60, true));
    }

    #[test]
    fn a_field_that_is_reset_leaves_the_text_and_so_follows_a_new_base() {
        let typed = "(\n    base: \"valley\",\n)\n";
        let mut draft = Draft::of(typed.into(), None).unwrap();
        draft.set("water.source_ha", &json!(50.0)).unwrap();
        draft.reset("water.source_ha").unwrap();
        assert_eq!(draft.text, typed);
        draft.set("base", &json!("basin")).unwrap();
        assert_eq!(draft.reading.spec.preset.water.source_ha, 90.0);

        draft.set("vegetation.canopy.mix[1].weight", &json!(2.5)).unwrap();
        draft.reset("vegetation.canopy.mix[1].weight").unwrap();
        assert_eq!(draft.reading.spec.preset.vegetation, Preset::default().vegetation);
    }

    #[test]
    fn files_reload_a_broken_one_leaves_the_last_good_and_paths_survive_saving_elsewhere() {
        let folder = tempfile::tempdir().unwrap();
        let (path, palette) = (folder.path().join("a.ron"), folder.path().join("dry.ron"));
        let write = |path: &Path, text: &str, seconds| {
            fs::write(path, text).unwrap();
            let file = fs::File::options().append(true).open(path).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(seconds))
                .unwrap();
        };
        write(&palette, "(aridity: 0.5)", 1);
        write(&path, "(palette: \"dry.ron\")", 1);
        let mut draft = Draft::open(&path).unwrap();
        assert!(!draft.watch());

        write(&palette, "(\n aridity: 7)", 2);
        assert!(
            draft.watch() && draft.fault.as_ref().unwrap().to_string().contains("dry.ron:2:11")
        );
        assert_eq!(draft.reading.spec.palette.aridity, 0.5);
        write(&palette, "(aridity: 0.25)", 3);
        assert!(
            draft.watch() && draft.fault.is_none() && draft.reading.spec.palette.aridity == 0.25
        );

        draft.set("erosion.steps", &json!(9)).unwrap();
        write(&path, "(palette: \"dry.ron\",", 2);
        assert!(
            draft.watch()
                && draft.fault.is_some()
                && draft.set("erosion.steps", &json!(8)).is_err()
        );
        draft.undo();
        assert_eq!((draft.reading.spec.preset.erosion.steps, &draft.fault), (9, &None));

        assert!(draft.save(&palette).unwrap_err().cause.contains("cannot take its place"));
        let elsewhere = folder.path().join("other/b.ron");
        draft.save(&elsewhere).unwrap();
        assert_eq!(Draft::open(&elsewhere).unwrap().reading.spec, draft.reading.spec);
        assert_eq!((draft.reading.spec.palette.aridity, draft.is_dirty()), (0.25, false));
    }
}
