//! Reads a whole file, up to a limit.

use std::{fs::File, io::Read, path::Path};

use super::ConfigError;

/// The text of a file as an editor would show it, unless the file has more than `most_bytes`.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String, ConfigError> {
    let fault = |cause| ConfigError::new(&path.display().to_string(), cause);
    let bytes = read_bytes(path, most_bytes).map_err(fault)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    drop(bytes);
    // RON ends a comment only at a line feed.
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// A file's bytes, or else what is wrong with it.
pub(crate) fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("cannot be read: {error}");
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    let length = file.metadata().map_err(unreadable)?.len();
    if length <= most_bytes {
        bytes.try_reserve_exact(length as usize).map_err(|error| unreadable(error.into()))?;
        // A pipe has no length, so the limit holds while it is read too.
        file.take(most_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if length.max(bytes.len() as u64) > most_bytes {
        return Err(format!("is larger than the limit of {} MiB", most_bytes >> 20));
    }
    Ok(bytes)
}
