//! `talweg inspect`.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use talweg_worldgen::Heightmap;

use crate::{
    heightmap::{self, Format, Hints},
    output,
};

#[derive(clap::Args)]
pub struct Args {
    /// A heightmap: GeoTIFF, ESRI ASCII, SRTM .hgt, PNG, RAW or EXR.
    file: PathBuf,
    #[command(flatten)]
    hints: Hints,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut facts = heightmap_facts(&heightmap::read(&args.file, &args.hints)?);
    facts["format"] = Format::of(&args.file)?.name().into();
    output::report(&facts, args.json)
}

/// Heights are those of the cells that have data. One that has none is null.
fn heightmap_facts(Heightmap { heights_m, cell_size_m, .. }: &Heightmap) -> Value {
    let parts: Vec<_> = heights_m.cells().par_chunks(1 << 16).map(Tally::of).collect();
    let Tally { count, sum, low, high } = parts.into_iter().fold(Tally::NONE, Tally::and);
    let (east, south) = (heights_m.width() - 1, heights_m.height() - 1);
    json!({
        "width": heights_m.width(),
        "height": heights_m.height(),
        "cell_size_m": cell_size_m.to_array(),
        "min": low,
        "max": high,
        "mean": sum / count as f64,
        "nodata_cells": heights_m.cells().len() - count,
        "corners": ([(0, 0), (east, 0), (0, south), (east, south)].map(|cell| heights_m[cell])),
    })
}

#[derive(Clone, Copy)]
struct Tally {
    count: usize,
    sum: f64,
    low: f32,
    high: f32,
}

impl Tally {
    const NONE: Self = Self { count: 0, sum: 0.0, low: f32::INFINITY, high: f32::NEG_INFINITY };

    /// Keeps several tallies side by side, so that no addition waits for the one before.
    fn of(heights: &[f32]) -> Self {
        let one = |height: f32| match height.is_nan() {
            true => Self::NONE,
            false => Self { count: 1, sum: height.into(), low: height, high: height },
        };
        let ((runs, rest), mut lanes) = (heights.as_chunks::<4>(), [Self::NONE; 4]);
        for run in runs {
            lanes = std::array::from_fn(|lane| lanes[lane].and(one(run[lane])));
        }
        rest.iter().map(|&height| one(height)).chain(lanes).fold(Self::NONE, Self::and)
    }

    fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            low: if other.low < self.low { other.low } else { self.low },
            high: if other.high > self.high { other.high } else { self.high },
        }
    }
}
