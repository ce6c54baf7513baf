//! Files that hold nothing but their values: RAW heights, and SRTM tiles.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use glam::DVec2;
use talweg_worldgen::{Grid, flow::MAX_SIDE};

use super::{Hints, Raster, Scale, format, hints::ByteOrder};
use crate::raster::{CUT_OFF, Footprint, Units, check_size};

/// A reading is taken to be wrong if another is this much smoother.
const SMOOTHER: f64 = 0.6;
/// No step between two cells counts for more than this.
const ROUGHEST: f32 = 1e5;

pub(super) fn hgt(path: &Path) -> Result<Raster> {
    let length = path.metadata()?.len();
    // North of 50 degrees, some tiles have half the columns.
    let sizes = [[1201, 1201], [3601, 3601], [1801, 3601], square(length, 2).unwrap_or_default()];
    let Some(size) = sizes.into_iter().find(|[width, height]| 2 * width * height == length) else {
        bail!(
            "{CUT_OFF}, or is no SRTM tile: it has {length} bytes, and a tile has 2884802 or 25934402"
        )
    };
    let ([width, height], bytes) = (check_size(size)?, std::fs::read(path)?);
    let cells = bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_be_bytes(pair)));
    let cell = 1.0 / DVec2::new((width - 1) as f64, (height - 1) as f64);
    let footprint = tile_corner(&path.file_name().unwrap_or_default().to_string_lossy())
        .map(|corner| Footprint { cell, corners: [corner, corner + 1.0], units: Units::Degrees });
    let scale = Scale::Heights { unit_m: Some(1.0), levels: None };
    Ok(Raster { values: Grid::from_cells(width, height, cells.collect()), scale, footprint })
}

/// The longitude and latitude in a name such as N44W072.
fn tile_corner(name: &str) -> Option<DVec2> {
    name.to_ascii_uppercase().as_bytes().windows(7).find_map(|code| {
        let degrees = |part: &[u8], [plus, minus]: [u8; 2]| {
            let size = f64::from(str::from_utf8(&part[1..]).ok()?.parse::<u8>().ok()?);
            (part[0] == plus).then_some(size).or((part[0] == minus).then_some(-size))
        };
        Some(DVec2::new(degrees(&code[3..], *b"EW")?, degrees(&code[..3], *b"NS")?))
    })
}

fn square(length: u64, bytes: u64) -> Option<[u64; 2]> {
    let side = (length / bytes).isqrt();
    (side * side * bytes == length).then_some([side; 2])
}

pub(super) fn read(path: &Path, hints: &Hints) -> Result<Raster> {
    let length = path.metadata()?.len();
    let bytes: u64 = match &*format::ending(path) {
        "r8" => 1,
        "r32" => 4,
        _ => 2,
    };
    let size = hints.raw_size.or(square(length, bytes));
    let Some([width, height]) = size.map(check_size).transpose()? else {
        bail!(
            "its {length} bytes are no square of {}-bit values. Either {CUT_OFF}, or it needs \
             --raw-size WxH. A file of 8-bit values must end in .r8, and one of floats in .r32",
            8 * bytes
        )
    };
    let needed = (width * height) as u64 * bytes;
    let claim = format!("{width} x {height} values of {} bits", 8 * bytes);
    ensure!(length >= needed, "{CUT_OFF}: it has {length} bytes, and {claim} take {needed}");
    ensure!(length == needed, "it has {length} bytes, but {claim} take only {needed}");

    let file = Values { file: std::fs::read(path)?, bytes: bytes as usize };
    let order = hints.byte_order.unwrap_or(ByteOrder::Little);
    ensure!(
        hints.byte_order.is_some() || !file.looks_big_endian(),
        "it looks big-endian; give --byte-order big, or --byte-order little if it is not"
    );
    if hints.raw_size.is_none()
        && let Some(other) = file.likelier_width(width, order)
    {
        bail!(
            "it could be {width} x {height}, but looks more like {other} x {}; give --raw-size WxH",
            width * height / other
        );
    }
    Ok(Raster {
        values: Grid::par_from_fn(width, height, |column, row| {
            file.at(row * width + column, order)
        }),
        scale: if bytes == 4 { Scale::FLOATS } else { Scale::Levels(8 * bytes as u8) },
        footprint: None,
    })
}

/// A RAW file, whose shape and byte order can only be guessed from how smooth it is.
struct Values {
    file: Vec<u8>,
    /// Of each value.
    bytes: usize,
}

impl Values {
    fn count(&self) -> usize {
        self.file.len() / self.bytes
    }

    #[inline]
    fn at(&self, cell: usize, order: ByteOrder) -> f32 {
        match (&self.file[cell * self.bytes..][..self.bytes], order) {
            (&[a, b], ByteOrder::Little) | (&[b, a], ByteOrder::Big) => {
                u16::from_le_bytes([a, b]).into()
            }
            (&[a, b, c, d], ByteOrder::Little) | (&[d, c, b, a], ByteOrder::Big) => {
                f32::from_le_bytes([a, b, c, d])
            }
            (shade, _) => f32::from(shade[0]),
        }
    }

    /// The summed difference between cells that lie `apart`, at a few thousand places.
    fn roughness(&self, apart: usize, order: ByteOrder) -> f64 {
        let firsts = (0..4096).map(|i| i * 1_000_003 % (self.count() - apart));
        // Round floats in the wrong byte order are all but zero, which must not pass for smooth.
        let is_misread = |value: f32| value != 0.0 && value.abs() < 1e-30;
        let step = |first| match [first, first + apart].map(|cell| self.at(cell, order)) {
            [a, b] if is_misread(a) || is_misread(b) => ROUGHEST,
            [a, b] => (b - a).abs().min(ROUGHEST),
        };
        firsts.map(|first| f64::from(step(first))).sum()
    }

    /// Eight bits that were widened with a low byte of 0 are smoother that way too, and do not count.
    fn looks_big_endian(&self) -> bool {
        self.roughness(1, ByteOrder::Big) < 0.1 * self.roughness(1, ByteOrder::Little)
            && self.file.iter().step_by(2).any(|&low| low != 0)
    }

    fn likelier_width(&self, width: usize, order: ByteOrder) -> Option<usize> {
        let count = self.count();
        let others = (count.div_ceil(MAX_SIDE).max(width / 8).max(2)..=MAX_SIDE.min(count / 2))
            .filter(|&other| count.is_multiple_of(other))
            .map(|other| (self.roughness(other, order), other));
        let (least, other) = others.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (least < SMOOTHER * self.roughness(width, order)).then_some(other)
    }
}
