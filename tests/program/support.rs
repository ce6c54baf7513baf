//! Runs the program in a folder of its own.

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tiff::decoder::{Decoder, DecodingResult};

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// The program with these words, and with no display and none of the user's settings.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_talweg"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_RUNTIME_DIR", self.0.path());
        command.env("XDG_DATA_HOME", self.path("data")).env("XDG_CACHE_HOME", self.path("cache"));
        command.env("HOME", self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// What a run that succeeds prints.
    pub fn run(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert!(
            output.status.success(),
            "talweg {words}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{words} --json"))).unwrap()
    }

    /// Insists that a run fails with this code and this in its message, and prints nothing else.
    pub fn assert_refused(&self, words: &str, code: i32, message: &str) {
        let output = self.command(words).output().unwrap();
        let found = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code) && found.contains(message),
            "talweg {words}: {}: {found}",
            output.status
        );
        assert!(output.stdout.is_empty());
    }
}

/// The width and cells of a float32 TIFF.
pub fn read_tiff(path: &Path) -> (usize, Vec<f32>) {
    let mut decoder = Decoder::new(
        File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())),
    )
    .unwrap();
    let DecodingResult::F32(cells) = decoder.read_image().unwrap() else { panic!("not float32") };
    (decoder.dimensions().unwrap().0 as usize, cells)
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}
