//! Reads the one band of a TIFF, and what its tags say of it.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use talweg_worldgen::Grid;
use tiff::{ColorType, TiffError, tags::Tag};

use super::{
    Placement,
    chunks::{Chunks, UNSIGNED, open},
};
use crate::raster::{CUT_OFF, FOOT_M, US_FOOT_M, check_size};

const GDAL_METADATA: Tag = Tag::Unknown(42_112);

/// A TIFF's values, in the order of the file.
pub struct Band {
    /// With the file's scale and offset applied. Its no-data is NaN.
    pub values: Grid<f32>,
    /// The bits of a value, if they are a picture's: 8 or 16, with no sign or scale.
    pub levels: Option<u8>,
    /// The metres in one unit of a value, if the file says.
    pub unit_m: Option<f64>,
    pub placement: Placement,
}

pub fn read(path: &Path) -> Result<Band> {
    decode(path).map_err(|error| match error.downcast_ref() {
        Some(TiffError::IoError(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            anyhow!(CUT_OFF)
        }
        Some(TiffError::UnsupportedError(error)) => {
            anyhow!("{error}; a TIFF may be uncompressed, LZW, deflate or PackBits")
        }
        Some(TiffError::LimitsExceeded) => {
            anyhow!("a tag, strip or tile claims more than the file can hold")
        }
        Some(error) => anyhow!("it cannot be read as a TIFF: {error}"),
        None => error,
    })
}

fn decode(path: &Path) -> Result<Band> {
    let mut file = open(path)?;
    let (width, height) = file.dimensions()?;
    let [width, height] = check_size([width, height].map(u64::from))?;
    let ColorType::Gray(bits @ 8..) = file.colortype()? else {
        bail!("it is a picture or has several bands; heights are one band of 8 bits or more")
    };
    ensure!(
        file.get_tag_u32(Tag::PhotometricInterpretation)? != 0,
        "it is a picture with white as zero, so its heights would be upside down"
    );

    let chunks = Chunks::of(&mut file, [width, height], bits, path.metadata()?.len())?;

    let metadata = file.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
    let number = |role, or| item(&metadata, role).and_then(|it| it.parse().ok()).unwrap_or(or);
    let (scale, offset) = (number("scale", 1f32), number("offset", 0.0));
    let no_data = file.get_tag_ascii_string(Tag::GdalNodata).unwrap_or_default();
    let no_data = no_data.trim().parse::<f64>().map_or(f32::NAN, |value| value as f32);
    let value = |raw: f32| if raw == no_data { f32::NAN } else { raw * scale + offset };
    let values = chunks.read(path, value)?;

    let placement = Placement {
        pixel_scale: file.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap_or_default(),
        tie_points: file.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap_or_default(),
        transformation: file.get_tag_f64_vec(Tag::ModelTransformationTag).unwrap_or_default(),
        keys: file.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        key_numbers: file.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default(),
        key_text: file.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    };
    let unit_m = match item(&metadata, "unittype").map(str::to_lowercase).as_deref() {
        Some("m" | "metre" | "meter" | "metres" | "meters") => Some(1.0),
        Some("ft" | "foot" | "feet") => Some(FOOT_M),
        Some("us survey foot" | "ftus" | "us-ft") => Some(US_FOOT_M),
        Some("cm" | "centimetre" | "centimeter") => Some(0.01),
        _ => placement.height_unit_m(),
    };
    let is_plain = chunks.format == UNSIGNED && (scale, offset) == (1.0, 0.0);
    let levels = (is_plain && bits <= 16).then_some(bits);
    Ok(Band { values, levels, unit_m, placement })
}

/// The text of the item that has this role in GDAL's metadata.
fn item<'a>(metadata: &'a str, role: &str) -> Option<&'a str> {
    let (_, rest) = metadata.split_once(&format!("role=\"{role}\""))?;
    Some(rest.split_once('>')?.1.split_once('<')?.0.trim())
}
