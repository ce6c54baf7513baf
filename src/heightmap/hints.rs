//! What a heightmap's own file may not say: from flags, or else from an `export.json` beside it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use glam::DVec2;
use talweg_worldgen::config::read_text;

use super::Format;
use crate::{
    cli::{self, named, within},
    export::{MANIFEST, Scales},
    raster::{FOOT_M, US_FOOT_M},
};

const CELL_SIZES_M: std::ops::RangeInclusive<f64> = 0.001..=1e6;

/// What a heightmap's own file may not say.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct Hints {
    /// The metres between a heightmap's cells, or between its columns and between its rows.
    #[arg(long, value_name = "M[,M]", value_parser = cell_size)]
    pub cell_size: Option<DVec2>,
    /// The metres that black and white stand for. Other heights are stretched to this range.
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true, value_parser = height_range)]
    pub height_range: Option<[f32; 2]>,
    /// The unit of a heightmap's values.
    #[arg(long, value_name = "UNIT", conflicts_with = "height_range", value_parser = named(&UNITS))]
    pub height_unit: Option<f64>,
    /// The columns and rows of a RAW file that is not square.
    #[arg(long, value_name = "WxH", value_parser = raw_size)]
    pub raw_size: Option<[u64; 2]>,
    /// The byte order of a RAW file [default: little].
    #[arg(long)]
    pub byte_order: Option<ByteOrder>,
    /// The heightmap's first row is its southern one, as Unity writes it.
    #[arg(long)]
    pub south_first: bool,
}

const UNITS: [(&str, f64); 4] = [("m", 1.0), ("cm", 0.01), ("ft", FOOT_M), ("us-ft", US_FOOT_M)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ByteOrder {
    Little,
    Big,
}

fn cell_size(text: &str) -> Result<DVec2, String> {
    let (x, z) = text.split_once(',').unwrap_or((text, text));
    Ok(DVec2::new(within(CELL_SIZES_M)(x)?, within(CELL_SIZES_M)(z)?))
}

fn height_range(text: &str) -> Result<[f32; 2], String> {
    let range = cli::numbers(text).ok().filter(is_range);
    range.ok_or("it must be LO,HI in metres, with LO below HI and both within ±30,000".into())
}

fn is_range(&[low, high]: &[f32; 2]) -> bool {
    -30_000.0 <= low && low < high && high <= 30_000.0
}

fn raw_size(text: &str) -> Result<[u64; 2], &'static str> {
    let sides = text.split_once(['x', 'X', ',']);
    let sides = sides.and_then(|(x, z)| Some([x.trim().parse().ok()?, z.trim().parse().ok()?]));
    sides.ok_or("it must be WIDTHxHEIGHT")
}

impl Hints {
    /// Takes what no flag gives from the export that this file is part of, if it is part of one.
    pub(super) fn with_export_beside(&self, path: &Path, format: Format) -> Result<Self> {
        let (beside, mut hints) = (path.with_file_name(MANIFEST), self.clone());
        if !matches!(format, Format::Raw | Format::Png | Format::Exr) || !beside.is_file() {
            return Ok(hints);
        }
        let (text, fault) = (read_text(&beside, 16 << 20)?, || format!("the {MANIFEST} beside it"));
        let manifest: serde_json::Value = serde_json::from_str(&text).with_context(fault)?;
        if manifest.get("tiles").is_none() {
            return Ok(hints);
        }
        let scales: Scales = serde_json::from_value(manifest).with_context(fault)?;
        let name = path.file_name().unwrap_or_default();
        let Some(tile) = scales.tiles.iter().find(|tile| name.eq_ignore_ascii_case(&tile.heights))
        else {
            return Ok(hints);
        };
        let range = scales.height_range_m.map(|height| height as f32);
        ensure!(
            CELL_SIZES_M.contains(&scales.resolution_m) && is_range(&range),
            "{} has an impossible resolution_m or height_range_m",
            fault()
        );
        hints.cell_size.get_or_insert(DVec2::splat(scales.resolution_m));
        if format == Format::Exr {
            hints.height_unit.get_or_insert(1.0);
        } else {
            hints.height_range.get_or_insert(range);
        }
        hints.raw_size.get_or_insert(tile.samples.map(|side| side as u64));
        hints.byte_order.get_or_insert(ByteOrder::Little);
        hints.south_first |= scales.first_row == "south";
        Ok(hints)
    }
}
