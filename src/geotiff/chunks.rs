//! Decodes a TIFF's strips or tiles, in parallel.
//!
//! The `tiff` crate inflates as a stream, at under half the speed of one call on a whole strip. So
//! deflate, in which most elevation is published, takes a way of its own.

use std::{
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

use anyhow::{Result, bail, ensure};
use exr::prelude::f16;
use rayon::prelude::*;
use sirocco::inflate;
use talweg_worldgen::{Grid, flow::MAX_SIDE};
use tiff::{
    decoder::{ChunkType, Decoder, DecodingResult, Limits},
    tags::{ByteOrder, Tag},
};

use crate::raster::{CUT_OFF, MOST_INFLATION};

/// One task decodes at least this many rows.
const TASK_ROWS: usize = 128;
/// No compression that is read makes more than this many bytes of one.
const MOST_EXPANSION: u64 = 4096;
/// The codes of deflate, of the sample formats, and of the predictors.
const DEFLATE: [u16; 2] = [8, 32_946];
pub(super) const UNSIGNED: u16 = 1;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;
const HORIZONTAL: u16 = 2;
const FLOATING_POINT: u16 = 3;

pub(super) type Tiff = Decoder<BufReader<File>>;

pub(super) fn open(path: &Path) -> Result<Tiff> {
    let (file, mut limits) = (File::open(path)?, Limits::default());
    // The crate takes as much memory for a tag or a strip as the file claims, up to these.
    let most = file.metadata()?.len().saturating_mul(MOST_EXPANSION);
    let most = most.min((8 * MAX_SIDE * MAX_SIDE) as u64) as usize;
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (most, most);
    Ok(Decoder::new(BufReader::new(file))?.with_limits(limits))
}

/// How a band is stored.
pub(super) struct Chunks {
    size: [usize; 2],
    /// The columns and rows of one strip or tile.
    each: [usize; 2],
    /// The offset and length of each. One with no length was left out, as having no data.
    places: Vec<(u64, u64)>,
    pub format: u16,
    sample_bytes: usize,
    predictor: u16,
    is_deflate: bool,
    is_swapped: bool,
}

impl Chunks {
    pub fn of(
        file: &mut Tiff,
        size @ [width, height]: [usize; 2],
        bits: u8,
        length: u64,
    ) -> Result<Self> {
        let [offsets, counts] = match file.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let places = file.get_tag_u64_vec(offsets)?.into_iter().zip(file.get_tag_u64_vec(counts)?);
        let places: Vec<_> = places.collect();
        let end =
            places.iter().map(|&(offset, count)| offset.saturating_add(count)).max().unwrap_or(0);
        ensure!(end <= length, "{CUT_OFF}: it has {length} of {end} bytes");

        let (columns, rows) = file.chunk_dimensions();
        let each @ [columns, rows] = [columns as usize, (rows as usize).min(height)];
        let is_sound = (1..=MAX_SIDE).contains(&columns) && rows > 0;
        let is_whole = is_sound && places.len() >= width.div_ceil(columns) * height.div_ceil(rows);
        ensure!(is_whole, "its strips or tiles do not fit its size");
        ensure!(
            bits.is_power_of_two(),
            "its values have {bits} bits; they may have 8, 16, 32 or 64"
        );
        let mut code = |tag| file.find_tag_unsigned(tag).map(|code| code.unwrap_or(1));
        Ok(Self {
            size,
            each,
            places,
            format: code(Tag::SampleFormat)?,
            sample_bytes: usize::from(bits / 8),
            predictor: code(Tag::Predictor)?,
            is_deflate: DEFLATE.contains(&code(Tag::Compression)?),
            is_swapped: (file.byte_order() == ByteOrder::BigEndian) != cfg!(target_endian = "big"),
        })
    }

    /// `value` of each sample.
    pub fn read(&self, path: &Path, value: impl Fn(f32) -> f32 + Sync + Copy) -> Result<Grid<f32>> {
        let ([width, height], [columns, rows]) = (self.size, self.each);
        let (mut cells, per_task) = (vec![0.0; width * height], TASK_ROWS.div_ceil(rows));
        let (across, stride) = (width.div_ceil(columns), columns * self.sample_bytes);
        let task = |(task, cells): (usize, &mut [f32])| {
            let (mut file, mut buffer) = (open(path)?, DecodingResult::U8(Vec::new()));
            let mut inflater = Inflater::new();
            for (band, cells) in (task * per_task..).zip(cells.chunks_mut(rows * width)) {
                let needed = cells.len() / width * stride;
                for (index, first) in (band * across..).zip((0..width).step_by(columns)) {
                    let lines = cells
                        .chunks_mut(width)
                        .map(|it| &mut it[first..width.min(first + columns)]);
                    if self.places[index].1 == 0 {
                        lines.for_each(|line| line.fill(f32::NAN));
                    } else if self.is_deflate {
                        let (bytes, spare) = inflater.run(&mut file, self.places[index], needed)?;
                        for (line, bytes) in lines.zip(bytes.chunks_mut(stride)) {
                            self.restore(bytes, spare);
                            self.convert(bytes, line, value)?;
                        }
                    } else {
                        // With any narrower stride, the crate fails on some LZW tiles at the edge.
                        file.read_chunk_to_buffer(&mut buffer, index as u32, stride)?;
                        for (line, bytes) in
                            lines.zip(buffer.as_buffer(0).as_bytes().chunks(stride))
                        {
                            self.convert(bytes, line, value)?;
                        }
                    }
                }
            }
            anyhow::Ok(())
        };
        cells.par_chunks_mut(per_task * rows * width).enumerate().try_for_each(task)?;
        Ok(Grid::from_cells(width, height, cells))
    }

    /// Undoes the predictor and the byte order of one row.
    fn restore(&self, row: &mut [u8], spare: &mut Vec<u8>) {
        macro_rules! restore {
            ($word:ty) => {{
                const N: usize = size_of::<$word>();
                let (words, mut sum) = (row.as_chunks_mut::<N>().0, 0 as $word);
                if self.predictor == FLOATING_POINT {
                    // Differences of bytes, with all the highest bytes first (Adobe's technical note 3).
                    spare.clear();
                    spare.extend_from_slice(words.as_flattened());
                    let mut sum = 0u8;
                    for byte in spare.iter_mut() {
                        sum = sum.wrapping_add(*byte);
                        *byte = sum;
                    }
                    let count = words.len();
                    let planes: [&[u8]; N] = std::array::from_fn(|i| &spare[i * count..][..count]);
                    for (i, word) in words.iter_mut().enumerate() {
                        *word = <$word>::from_be_bytes(std::array::from_fn(|at| planes[at][i])).to_ne_bytes();
                    }
                    return;
                }
                if self.is_swapped {
                    words.iter_mut().for_each(|word| word.reverse());
                }
                if self.predictor == HORIZONTAL {
                    for word in words {
                        sum = sum.wrapping_add(<$word>::from_ne_bytes(*word));
                        *word = sum.to_ne_bytes();
                    }
                }
            }};
        }
        match self.sample_bytes {
            1 => restore!(u8),
            2 => restore!(u16),
            4 => restore!(u32),
            _ => restore!(u64),
        }
    }

    fn convert(&self, bytes: &[u8], line: &mut [f32], value: impl Fn(f32) -> f32) -> Result<()> {
        macro_rules! convert {
            ($word:ty) => {
                convert!(|bytes| <$word>::from_ne_bytes(bytes) as f32)
            };
            ($float:expr) => {
                for (cell, &bytes) in line.iter_mut().zip(bytes.as_chunks().0) {
                    *cell = value($float(bytes));
                }
            };
        }
        match (self.format, self.sample_bytes) {
            (UNSIGNED, 1) => convert!(u8),
            (UNSIGNED, 2) => convert!(u16),
            (UNSIGNED, 4) => convert!(u32),
            (UNSIGNED, 8) => convert!(u64),
            (SIGNED, 1) => convert!(i8),
            (SIGNED, 2) => convert!(i16),
            (SIGNED, 4) => convert!(i32),
            (SIGNED, 8) => convert!(i64),
            (FLOAT, 2) => convert!(|bytes| f16::from_ne_bytes(bytes).to_f32()),
            (FLOAT, 4) => convert!(f32),
            (FLOAT, 8) => convert!(f64),
            _ => bail!("its values are neither whole numbers nor floats"),
        }
        Ok(())
    }
}

struct Inflater {
    decoder: Box<inflate::Decoder>,
    packed: Vec<u8>,
    unpacked: Vec<u8>,
}

impl Inflater {
    fn new() -> Self {
        let decoder = Box::new(inflate::Decoder::new(sirocco::Format::Zlib));
        Self { decoder, packed: Vec::new(), unpacked: Vec::new() }
    }

    /// The first `needed` bytes of a chunk, and a buffer to spare.
    fn run(
        &mut self,
        file: &mut Tiff,
        (offset, count): (u64, u64),
        needed: usize,
    ) -> Result<(&mut [u8], &mut Vec<u8>)> {
        let can_fill = needed as u64 / MOST_INFLATION <= count;
        ensure!(
            can_fill,
            "a strip or tile of {count} bytes cannot hold the {needed} that it claims"
        );
        self.packed.resize(count as usize, 0);
        file.goto_offset_u64(offset)?;
        file.inner().read_exact(&mut self.packed)?;
        // The decoder stops short of a match that does not fit, which matters in a padded tile.
        self.unpacked.resize(needed + 512, 0);
        self.decoder.reset();
        match self
            .decoder
            .decompress(&self.packed, &mut self.unpacked, true)
            .map(|it| it.output.len())
        {
            Ok(found) => ensure!(found >= needed, "a strip or tile has {found} of {needed} bytes"),
            Err(error) => bail!("a strip or tile is damaged: {error}"),
        }
        Ok((&mut self.unpacked[..needed], &mut self.packed))
    }
}
