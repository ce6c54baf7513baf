//! Reads a glTF file, and the buffers and images that it names.

use std::path::{Path, PathBuf};

use gltf::{Document, Gltf, buffer};

use super::{accessors, limits::MOST_BYTES};
use crate::config::read_bytes;

/// A valid document, with its buffers.
pub(super) struct Files {
    pub document: Document,
    pub buffers: Vec<Vec<u8>>,
    folder: PathBuf,
}

impl Files {
    pub fn open(path: &Path) -> Result<Self, String> {
        let bytes = read_bytes(path, MOST_BYTES)?;
        let (document, mut blob) = parse(&bytes)?;
        let folder = path.parent().unwrap_or(Path::new("")).into();
        let (mut files, mut total) = (Self { document, buffers: Vec::new(), folder }, 0u64);
        for buffer in files.document.buffers() {
            total = total.saturating_add(buffer.length() as u64);
            if total > MOST_BYTES {
                return Err(format!(
                    "has buffers of more than the limit of {} MiB",
                    MOST_BYTES >> 20
                ));
            }
            let (uri, data) = match buffer.source() {
                buffer::Source::Uri(uri) => (Some(uri), files.fetch(uri)),
                buffer::Source::Bin => (None, blob.take().ok_or("is missing".into())),
            };
            let fault =
                |cause: &str| format!("its buffer {} {cause}", files.name(uri, buffer.index()));
            let mut data = data.map_err(|cause| fault(&cause))?;
            // Some writers count the padding to four bytes, and leave it out.
            if data.len().next_multiple_of(4) < buffer.length() {
                return Err(fault("is cut off"));
            }
            data.resize(buffer.length(), 0);
            data.shrink_to_fit();
            files.buffers.push(data);
        }
        Ok(files)
    }

    /// What a URI holds, or else what is wrong with it.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if uri.starts_with("data:") {
            let data = buffer::Data::from_source(buffer::Source::Uri(uri), None);
            return data.map(|data| data.0).map_err(|error| format!("cannot be read: {error}"));
        }
        // The crate would read a file of any size, and panics on some names.
        let name = uri.strip_prefix("file://").or(uri.strip_prefix("file:")).unwrap_or(uri);
        let path = self.folder.join(unescaped(name));
        if path.exists() && !path.is_file() {
            return Err("is not a file".into());
        }
        read_bytes(&path, MOST_BYTES)
    }

    /// What messages call a buffer or an image.
    pub fn name(&self, uri: Option<&str>, number: usize) -> String {
        match uri.filter(|uri| !uri.starts_with("data:")) {
            Some(uri) => self.folder.join(uri).display().to_string(),
            None => format!("number {number}"),
        }
    }
}

/// Also returns a GLB's own buffer.
fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>), String> {
    let foreign = |error| format!("is not a glTF file that can be read: {error}");
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // The crate takes the 12 bytes of a GLB's header from its stated length, unchecked.
    if let [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] = bytes {
        return Err("is a GLB that is shorter than its own header".into());
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(foreign)?;
    accessors::check_numbers(document.as_json())?;
    let document = Document::from_json(document.into_json()).map_err(foreign)?;
    accessors::check(&document)?;
    Ok((document, blob))
}

/// With each `%20` and the like as the byte that it stands for.
fn unescaped(uri: &str) -> String {
    let bytes = urlencoding::decode_binary(uri.as_bytes());
    String::from_utf8_lossy(&bytes).into()
}
