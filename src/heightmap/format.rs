//! Tells a heightmap's format from its name, and holds that against its first bytes.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tiff,
    Ascii,
    Hgt,
    Png,
    Raw,
    Exr,
}

/// Each with its name and its endings.
const FORMATS: [(Format, &str, &[&str]); 6] = [
    (Format::Tiff, "a TIFF", &["tif", "tiff"]),
    (Format::Ascii, "an ESRI ASCII grid", &["asc"]),
    (Format::Hgt, "an SRTM tile", &["hgt"]),
    (Format::Png, "a PNG", &["png"]),
    (Format::Raw, "RAW heights", &["raw", "r16", "r8", "r32"]),
    (Format::Exr, "an EXR", &["exr"]),
];

const MAGIC: [(&[u8], Format); 6] = [
    (b"II*\0", Format::Tiff),
    (b"MM\0*", Format::Tiff),
    (b"II+\0", Format::Tiff),
    (b"MM\0+", Format::Tiff),
    (b"\x89PNG", Format::Png),
    (b"\x76\x2f\x31\x01", Format::Exr),
];

/// What a download often turns out to be, in lower case.
const STRANGERS: [(&[u8], &str); 6] = [
    (b"pk\x03\x04", "a zip archive; unpack it first"),
    (b"\x1f\x8b\x08\x08", "packed with gzip; unpack it first"),
    (b"\x1f\x8b\x08\x00", "packed with gzip; unpack it first"),
    (b"<!doctype", "a web page; download the file again"),
    (b"<html", "a web page; download the file again"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch the file itself"),
];

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let head = head(path)?;
        ensure!(!head.is_empty(), "the file is empty");
        let lower = head.to_ascii_lowercase();
        if let Some((_, what)) = STRANGERS.iter().find(|(magic, _)| lower.starts_with(magic)) {
            bail!("it is {what}");
        }
        let found = MAGIC.iter().find(|(magic, _)| head.starts_with(magic)).map(|&(_, it)| it);
        let found = found.or(super::ascii::begins(&head).then_some(Self::Ascii));
        let named = FORMATS.iter().find(|(.., endings)| endings.contains(&&*ending(path)));
        match (named, found) {
            (Some(&(named, ..)), Some(found)) if named != found => {
                let (_, name, endings) = FORMATS[found as usize];
                bail!("it is named .{} but is {name}; rename it to .{}", ending(path), endings[0])
            }
            (_, Some(format)) | (Some(&(format @ (Self::Hgt | Self::Raw), ..)), None) => Ok(format),
            (Some((_, name, _)), None) => {
                bail!("it is named .{} but does not begin as {name} does", ending(path))
            }
            (None, None) => {
                let endings = FORMATS.map(|(.., endings)| endings.join(", .")).join(", .");
                bail!("it is no heightmap that Talweg reads; those end in .{endings}")
            }
        }
    }

    pub fn name(self) -> &'static str {
        ["geotiff", "ascii", "hgt", "png", "raw", "exr"][self as usize]
    }
}

/// Enough of a file's first bytes to hold any header.
pub(super) fn head(path: &Path) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head));
    read.context("cannot be read")?;
    Ok(head)
}

/// In lower case.
pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
