//! Writes PNG, RAW and EXR files from bands of whole rows, which come from the north.

use std::{
    io::{Seek, SeekFrom, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use exr::{
    block::{UncompressedBlock, writer::ChunksWriter},
    meta::{BlockDescription, header::Header},
    prelude::{ChannelDescription, Compression, Error, LineOrder, SampleType},
};

use crate::output;

/// A pixel of 1 byte is grey, one of 2 is 16-bit grey with its high byte first, and one of 4 is RGBA.
pub fn png<const N: usize>(
    path: &Path,
    [width, height]: [usize; 2],
    bands: impl Iterator<Item = Vec<[u8; N]>>,
) -> Result<()> {
    output::write_file(path, |file| {
        let mut encoder = png::Encoder::new(file, width as u32, height as u32);
        encoder.set_color(if N == 4 { png::ColorType::Rgba } else { png::ColorType::Grayscale });
        encoder.set_depth(if N == 2 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
        encoder.set_compression(png::Compression::Fast);
        let mut header = encoder.write_header()?;
        let mut rows = header.stream_writer_with_size(1 << 16)?;
        for band in bands {
            rows.write_all(band.as_flattened())?;
        }
        rows.finish()?;
        Ok(header.finish()?)
    })
}

/// The file has the southern row first.
pub fn raw(
    path: &Path,
    [width, height]: [usize; 2],
    bands: impl Iterator<Item = Vec<[u8; 2]>>,
) -> Result<()> {
    output::write_file(path, |file| {
        let mut rows_left = height;
        for band in bands {
            rows_left -= band.len() / width;
            file.seek(SeekFrom::Start((2 * rows_left * width) as u64))?;
            band.rchunks(width).try_for_each(|row| file.write_all(row.as_flattened()))?;
        }
        ensure!(rows_left == 0, "its rows ended early");
        Ok(())
    })
}

/// Red, green and blue all hold the value, since Terrain3D asks for RGB.
pub fn exr(
    path: &Path,
    [width, height]: [usize; 2],
    bands: impl Iterator<Item = Vec<f32>>,
) -> Result<()> {
    let channels = ["B", "G", "R"].map(|name| ChannelDescription::new(name, SampleType::F32, true));
    let mut header = Header::new("height".into(), (width, height), channels.into_iter().collect())
        .with_encoding(
            Compression::Uncompressed,
            BlockDescription::ScanLines,
            LineOrder::Increasing,
        );
    // A named layer would make some readers look for the channels inside it.
    header.own_attributes.layer_name = None;
    let mut rows = bands.flat_map(|band| {
        let thrice = |row: &[f32]| bytemuck::cast_slice::<f32, u8>(row).repeat(3);
        band.chunks(width).map(thrice).collect::<Vec<_>>()
    });
    output::write_file(path, |file| {
        Ok(exr::block::write(file, [header].into_iter().collect(), true, |meta, chunks| {
            meta.enumerate_ordered_header_block_indices().try_for_each(|(number, index)| {
                let data = rows.next().ok_or(Error::Aborted)?;
                let block = UncompressedBlock { index, data };
                chunks.write_chunk(number, block.compress_to_chunk(&meta.headers)?)
            })
        })?)
    })
}
