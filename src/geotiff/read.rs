//! Reads the one band of a TIFF, its strips or tiles in parallel.

use std::{fs::File, io::BufReader, path::Path};

use anyhow::{Result, anyhow, bail, ensure};
use rayon::prelude::*;
use talweg_worldgen::{Grid, flow::MAX_SIDE};
use tiff::{
    ColorType, TiffError,
    decoder::{ChunkType, Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::Placement;
use crate::heightmap::{CUT_OFF, FOOT_M, US_FOOT_M, check_size};

const GDAL_METADATA: Tag = Tag::Unknown(42_112);
/// One task decodes at least this many rows.
const TASK_ROWS: usize = 128;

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
        Some(error) => anyhow!("it cannot be read as a TIFF: {error}"),
        None => error,
    })
}

fn open(path: &Path) -> Result<Decoder<BufReader<File>>> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) =
        (8 * MAX_SIDE * MAX_SIDE, 8 * MAX_SIDE * MAX_SIDE);
    Ok(Decoder::new(BufReader::new(File::open(path)?))?.with_limits(limits))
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

    let [offsets, counts] = match file.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let (offsets, counts) = (file.get_tag_u64_vec(offsets)?, file.get_tag_u64_vec(counts)?);
    let end =
        offsets.iter().zip(&counts).map(|(offset, &count)| offset.saturating_add(count)).max();
    let (end, length) = (end.unwrap_or(0), path.metadata()?.len());
    ensure!(end <= length, "{CUT_OFF}: it has {length} of {end} bytes");

    let metadata = file.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
    let number = |role, or| item(&metadata, role).and_then(|it| it.parse().ok()).unwrap_or(or);
    let (scale, offset) = (number("scale", 1f32), number("offset", 0.0));
    let no_data = file.get_tag_ascii_string(Tag::GdalNodata).unwrap_or_default();
    let no_data = no_data.trim().parse::<f64>().map_or(f32::NAN, |value| value as f32);
    let value = |raw: f32| if raw == no_data { f32::NAN } else { raw * scale + offset };
    let values = cells(path, &file, [width, height], &counts, value)?;

    let placement = Placement {
        pixel_scale: file.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap_or_default(),
        tie_points: file.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap_or_default(),
        transformation: file.get_tag_f64_vec(Tag::ModelTransformationTag).unwrap_or_default(),
        keys: file.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        key_numbers: file.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default(),
        key_text: file.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    };
    let is_unsigned = file.find_tag_unsigned(Tag::SampleFormat)?.is_none_or(|kind: u16| kind == 1);
    let unit_m = match item(&metadata, "unittype").map(str::to_lowercase).as_deref() {
        Some("m" | "metre" | "meter" | "metres" | "meters") => Some(1.0),
        Some("ft" | "foot" | "feet") => Some(FOOT_M),
        Some("us survey foot" | "ftus" | "us-ft") => Some(US_FOOT_M),
        Some("cm" | "centimetre" | "centimeter") => Some(0.01),
        _ => placement.height_unit_m(),
    };
    let levels = (is_unsigned && bits <= 16 && (scale, offset) == (1.0, 0.0)).then_some(bits);
    Ok(Band { values, levels, unit_m, placement })
}

/// The text of the item that has this role in GDAL's metadata.
fn item<'a>(metadata: &'a str, role: &str) -> Option<&'a str> {
    let (_, rest) = metadata.split_once(&format!("role=\"{role}\""))?;
    Some(rest.split_once('>')?.1.split_once('<')?.0.trim())
}

/// `counts` are the bytes of each strip or tile. One that has none was left out as having no data.
fn cells(
    path: &Path,
    file: &Decoder<BufReader<File>>,
    [width, height]: [usize; 2],
    counts: &[u64],
    value: impl Fn(f32) -> f32 + Sync + Copy,
) -> Result<Grid<f32>> {
    let (columns, rows) = file.chunk_dimensions();
    let (columns, rows) = (columns.max(1) as usize, (rows as usize).clamp(1, height));
    let across = width.div_ceil(columns);
    ensure!(counts.len() >= across * height.div_ceil(rows), "it lists too few strips or tiles");

    let (mut cells, per_task) = (vec![0.0; width * height], TASK_ROWS.div_ceil(rows));
    let task = |(task, cells): (usize, &mut [f32])| {
        let mut file = open(path)?;
        for (band, cells) in (task * per_task..).zip(cells.chunks_mut(rows * width)) {
            for (index, first) in (band * across..).zip((0..width).step_by(columns)) {
                let count = columns.min(width - first);
                let lines = cells.chunks_mut(width).map(|line| &mut line[first..first + count]);
                if counts[index] == 0 {
                    lines.for_each(|line| line.fill(f32::NAN));
                    continue;
                }
                macro_rules! copy {
                    ($($kind:ident: $float:expr),*) => {
                        match file.read_chunk(index as u32)? {
                            $(DecodingResult::$kind(read) => {
                                for (line, read) in lines.zip(read.chunks(count)) {
                                    let pairs = line.iter_mut().zip(read);
                                    pairs.for_each(|(cell, &raw)| *cell = value($float(raw)));
                                }
                            })*
                        }
                    };
                }
                copy!(
                    U8: f32::from, I8: f32::from, U16: f32::from, I16: f32::from, F16: f32::from,
                    F32: f32::from, U32: |raw| raw as f32, I32: |raw| raw as f32,
                    U64: |raw| raw as f32, I64: |raw| raw as f32, F64: |raw| raw as f32
                );
            }
        }
        anyhow::Ok(())
    };
    cells.par_chunks_mut(per_task * rows * width).enumerate().try_for_each(task)?;
    Ok(Grid::from_cells(width, height, cells))
}
