//! Heights that are kept as pictures: PNG and EXR.

use std::{fs::File, io::BufReader, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use talweg_worldgen::Grid;

use super::{Raster, Scale};
use crate::raster::{CUT_OFF, MOST_INFLATION, check_size};

pub(super) fn png(path: &Path) -> Result<Raster> {
    let plainly = |error| match error {
        png::DecodingError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            anyhow!(CUT_OFF)
        }
        error => anyhow!("the PNG is damaged: {error}"),
    };
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(png::Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(plainly)?.size();
    let [width, height] = check_size([width, height].map(u64::from))?;
    let mut reader = decoder.read_info().map_err(plainly)?;
    let stored_bytes = (width * height * reader.info().bits_per_pixel() / 8) as u64;
    ensure!(stored_bytes / MOST_INFLATION <= path.metadata()?.len(), CUT_OFF);
    let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
    let png::OutputInfo { color_type, bit_depth, .. } =
        reader.next_frame(&mut bytes).map_err(plainly)?;

    let (channels, size) = (color_type.samples(), bit_depth as usize / 8);
    let pixels = || bytes.chunks_exact(channels * size);
    ensure!(
        channels < 3 || pixels().all(|pixel| pixel[..2 * size] == pixel[size..3 * size]),
        "it is a picture in colour; heights are shades of grey"
    );
    let shade = |bytes: &[u8]| bytes.iter().fold(0.0, |sum, &byte| 256.0 * sum + f32::from(byte));
    let is_clear =
        |pixel: &[u8]| channels % 2 == 0 && shade(&pixel[(channels - 1) * size..]) == 0.0;
    let cells =
        pixels().map(|pixel| if is_clear(pixel) { f32::NAN } else { shade(&pixel[..size]) });
    let values = Grid::from_cells(width, height, cells.collect());
    Ok(Raster { values, scale: Scale::Levels(bit_depth as u8), footprint: None })
}

pub(super) fn exr(path: &Path) -> Result<Raster> {
    use exr::prelude::{Error, MetaData, ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};

    let plainly = |error| match error {
        Error::Invalid(cause) if cause.contains("missing bytes") => anyhow!(CUT_OFF),
        error => anyhow!("the EXR cannot be read: {error}"),
    };
    let headers = MetaData::read_from_file(path, false).map_err(plainly)?.headers;
    for header in &headers {
        check_size([header.layer_size.0 as u64, header.layer_size.1 as u64])?;
    }
    let channels = headers.iter().take(1).flat_map(|header| &header.channels.list);
    let names: Vec<_> = channels.map(|channel| channel.name.to_string()).collect();
    let usual = ["Y", "R", "Z"].into_iter().find(|usual| names.iter().any(|name| name == usual));
    let name = usual.or(names.first().filter(|_| names.len() == 1).map(String::as_str));
    let name =
        name.with_context(|| format!("it has the channels {names:?}, and none is Y, R or Z"))?;

    let blank = |size: Vec2<usize>, _: &_| Grid::filled(size.0, size.1, 0.0);
    let set =
        |values: &mut Grid<f32>, at: Vec2<usize>, (value,): (f32,)| values[(at.0, at.1)] = value;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let reader = reader.required(name).collect_pixels(blank, set).first_valid_layer();
    let image = reader.all_attributes().non_parallel().from_file(path).map_err(plainly)?;
    Ok(Raster {
        values: image.layer_data.channel_data.pixels,
        scale: Scale::FLOATS,
        footprint: None,
    })
}
