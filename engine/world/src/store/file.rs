//! Reads and writes the files that carry a format version.

use std::{io::Write, path::Path};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use talweg_worldgen::config::{ConfigError, read_text};

pub(crate) trait Versioned: DeserializeOwned {
    /// What messages call one.
    const KIND: &str;
    const NEWEST: u32;
    const MOST_BYTES: u64;

    fn version(&self) -> u32;

    /// Says what is impossible in it.
    fn check(&self) -> Result<(), String>;
}

/// The one field that every version has.
#[derive(Deserialize)]
struct Header {
    format_version: u32,
}

pub(crate) fn read_versioned<T: Versioned>(path: &Path) -> Result<T, ConfigError> {
    let (text, kind) = (read_text(path, T::MOST_BYTES)?, T::KIND);
    let fault = |cause| ConfigError::new(&path.display().to_string(), cause);
    let parsed = ron::from_str::<T>(&text);
    let version = match &parsed {
        Ok(read) => read.version(),
        Err(_) => ron::from_str::<Header>(&text).map_or(0, |header| header.format_version),
    };
    if version > T::NEWEST {
        return Err(fault(format!(
            "this {kind} is from a newer Talweg: its format is {version}, and this one reads up to {}",
            T::NEWEST
        )));
    }
    let read = parsed.map_err(|error| ConfigError {
        place: Some((error.span.start.line, error.span.start.col)),
        ..fault(format!("this is a damaged {kind}, or no {kind} at all: {}", error.code))
    })?;
    read.check().map_err(|cause| fault(format!("this {kind} is damaged: {cause}")))?;
    Ok(read)
}

/// With a line for each field or item down to `depth`.
pub(crate) fn to_ron(value: &impl Serialize, depth: usize) -> String {
    let layout = ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n").indentor("  ");
    ron::ser::to_string_pretty(value, layout).expect("it holds only plain data") + "\n"
}

/// Writes a file and its folder. It is replaced whole or not at all, and is on the disk afterwards.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), ConfigError> {
    let attempt = || {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    attempt().map_err(|error| {
        ConfigError::new(&path.display().to_string(), format!("cannot be written: {error}"))
    })
}
