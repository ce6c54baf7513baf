//! Heightfields as single-band TIFF files, with their place on a map.

use std::{fs::File, io::BufReader, path::Path};

use anyhow::{Context, Result, anyhow, bail, ensure};
use talweg_worldgen::{Grid, Lattice, flow::MAX_SIDE};
use tiff::{
    ColorType, TiffError,
    decoder::{Decoder, DecodingResult, Limits},
    encoder::{TiffEncoder, colortype::Gray32Float},
    tags::Tag,
};

use crate::output;

/// GeoTIFF keys, and the values of them that matter here.
const MODEL_TYPE: u16 = 1024;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_AREA: u16 = 1;
const LINEAR_UNITS: u16 = 3076;
const METRE: u16 = 9001;
const PROJECTION: u16 = 3072;
/// The EPSG codes of the UTM zones on ETRS89, NAD83 and WGS 84, which are all in metres.
const UTM: [std::ops::RangeInclusive<u16>; 4] =
    [25_828..=25_838, 26_901..=26_923, 32_601..=32_660, 32_701..=32_760];

/// A value beyond this marks a cell with no data, whether or not the file says so.
const HIGHEST_M: f32 = 30_000.0;

/// The tags that put a raster on a map. Each is empty if the file has none.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    transformation: Vec<f64>,
    keys: Vec<u16>,
    key_numbers: Vec<f64>,
    key_text: String,
}

impl Placement {
    /// Pixel centres on the points of a lattice, with easting = x and northing = -z.
    pub fn of(lattice: &Lattice) -> Self {
        let (origin, spacing) = (lattice.origin.as_dvec2(), f64::from(lattice.spacing_m));
        Self {
            pixel_scale: vec![spacing, spacing, 0.0],
            tie_points: vec![
                0.0,
                0.0,
                0.0,
                origin.x - spacing / 2.0,
                spacing / 2.0 - origin.y,
                0.0,
            ],
            keys: [
                [1, 1, 0, 3],
                [MODEL_TYPE, 0, 1, PROJECTED],
                [RASTER_TYPE, 0, 1, PIXEL_IS_AREA],
                [LINEAR_UNITS, 0, 1, METRE],
            ]
            .concat(),
            ..Self::default()
        }
    }

    /// The size of the cells, if they are square and in metres.
    pub fn cell_size_m(&self) -> Result<f32> {
        let key = |id| self.keys.chunks_exact(4).find(|entry| entry[0] == id).map(|entry| entry[3]);
        let [width, depth, ..] = self.pixel_scale[..] else {
            bail!("it does not say how large its cells are")
        };
        ensure!(key(MODEL_TYPE) != Some(GEOGRAPHIC), "its cells are measured in degrees");
        ensure!(
            key(LINEAR_UNITS).is_none_or(|unit| unit == METRE),
            "its cells are not measured in metres"
        );
        if let Some(code) =
            key(PROJECTION).filter(|code| !UTM.iter().any(|zones| zones.contains(code)))
        {
            ensure!(
                key(LINEAR_UNITS).is_some() && code != 3857,
                "the cells of EPSG:{code} may not be metres on the ground"
            );
        }
        ensure!(
            width > 0.0 && (width / depth - 1.0).abs() < 1e-3,
            "its cells of {width} x {depth} are not square"
        );
        Ok(width as f32)
    }
}

/// Reads finite heights, with 3 to [`MAX_SIDE`] cells a side.
pub fn read(path: &Path) -> Result<(Grid<f32>, Placement)> {
    let plainly = |error: anyhow::Error| match error.downcast_ref() {
        Some(TiffError::IoError(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            anyhow!("the file is cut short")
        }
        Some(TiffError::UnsupportedError(error)) => {
            anyhow!("{error}; it may be uncompressed, LZW, deflate or PackBits")
        }
        _ => anyhow!("{error}"),
    };
    decode(path)
        .map_err(plainly)
        .with_context(|| format!("{}: cannot be read as a TIFF of heights", path.display()))
}

fn decode(path: &Path) -> Result<(Grid<f32>, Placement)> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) =
        (8 * MAX_SIDE * MAX_SIDE, 8 * MAX_SIDE * MAX_SIDE);
    let mut file = Decoder::new(BufReader::new(File::open(path)?))?.with_limits(limits);
    let (width, height) =
        file.dimensions().map(|(width, height)| (width as usize, height as usize))?;
    let fits = [width, height].iter().all(|side| (3..=MAX_SIDE).contains(side));
    ensure!(fits, "it has {width} x {height} cells; each side must be from 3 to {MAX_SIDE}");
    ensure!(
        matches!(file.colortype()?, ColorType::Gray(8..)),
        "it must have one band, of 8 bits or more"
    );

    ensure!(
        file.get_tag_u32(Tag::PhotometricInterpretation)? != 0,
        "it is a picture with white as zero, so its heights would be upside down"
    );

    macro_rules! as_floats {
        ($($kind:ident),*) => {
            match file.read_image()? {
                DecodingResult::F32(cells) => cells,
                DecodingResult::F16(cells) => cells.into_iter().map(f32::from).collect(),
                $(DecodingResult::$kind(cells) => cells.into_iter().map(|cell| cell as f32).collect(),)*
            }
        };
    }
    let cells: Vec<f32> = as_floats!(U8, U16, U32, U64, I8, I16, I32, I64, F64);
    let no_data =
        file.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
    if let Some(cell) = cells
        .iter()
        .position(|&height| !(-HIGHEST_M..=HIGHEST_M).contains(&height) || Some(height) == no_data)
    {
        bail!(
            "column {}, row {} has no height; every cell needs one, within {HIGHEST_M} m of 0",
            cell % width,
            cell / width
        );
    }
    let placement = Placement {
        pixel_scale: file.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap_or_default(),
        tie_points: file.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap_or_default(),
        transformation: file.get_tag_f64_vec(Tag::ModelTransformationTag).unwrap_or_default(),
        keys: file.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        key_numbers: file.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default(),
        key_text: file.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    };
    Ok((Grid::from_cells(width, height, cells), placement))
}

/// Writes a whole grid as float32.
pub fn write(path: &Path, grid: &Grid<f32>, placement: &Placement) -> Result<()> {
    let width = grid.width();
    write_strips(path, [width, grid.height()], placement, |first, rows| {
        grid.cells()[first * width..][..rows * width].to_vec()
    })
}

/// Writes float32 cells a strip at a time, asking `strip` for them by first row and count of rows.
pub fn write_strips(
    path: &Path,
    [width, height]: [usize; 2],
    placement: &Placement,
    mut strip: impl FnMut(usize, usize) -> Vec<f32>,
) -> Result<()> {
    let strip_rows = (1usize << 21).div_ceil(width).min(height);
    output::write_file(path, |file| {
        let mut encoder = TiffEncoder::new(file)?;
        let mut image = encoder.new_image::<Gray32Float>(width as u32, height as u32)?;
        let tags = image.encoder();
        let numbers = [
            (Tag::ModelPixelScaleTag, &placement.pixel_scale),
            (Tag::ModelTiepointTag, &placement.tie_points),
            (Tag::ModelTransformationTag, &placement.transformation),
            (Tag::GeoDoubleParamsTag, &placement.key_numbers),
        ];
        for (tag, values) in numbers.into_iter().filter(|(_, values)| !values.is_empty()) {
            tags.write_tag(tag, &values[..])?;
        }
        if !placement.keys.is_empty() {
            tags.write_tag(Tag::GeoKeyDirectoryTag, &placement.keys[..])?;
        }
        if !placement.key_text.is_empty() {
            tags.write_tag(Tag::GeoAsciiParamsTag, &*placement.key_text)?;
        }
        image.rows_per_strip(strip_rows as u32)?;
        for first in (0..height).step_by(strip_rows) {
            image.write_strip(&strip(first, strip_rows.min(height - first)))?;
        }
        Ok(image.finish()?)
    })
}
