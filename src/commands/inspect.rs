//! `talweg inspect`.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use talweg_worldgen::{
    Heightmap,
    model::{Measures, Model, Source},
};

use crate::{
    heightmap::{self, Format, Hints},
    output,
};

#[derive(clap::Args)]
pub struct Args {
    /// A heightmap: GeoTIFF, ESRI ASCII, SRTM .hgt, PNG, RAW or EXR. Or a model: glTF or GLB.
    file: PathBuf,
    #[command(flatten)]
    hints: Hints,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let file = args.file.to_string_lossy();
    if Source::is_file(&file) {
        return output::report(&model_facts(&Model::read(&Source::whole(&file))?), args.json);
    }
    let mut facts = heightmap_facts(&heightmap::read(&args.file, &args.hints)?);
    facts["format"] = Format::of(&args.file)?.name().into();
    output::report(&facts, args.json)
}

fn model_facts(model: &Model) -> Value {
    let Measures { bounds, floor_y, wheels } = model.measures();
    json!({
        "bounds": [bounds.min, bounds.max],
        "triangles": model.triangles(),
        "resting_point": bounds.foot(),
        "floor_y": floor_y,
        "wheels": wheels.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        "clips": model.clips().collect::<Vec<_>>(),
    })
}

/// Heights are those of the cells that have data. One that has none is null.
fn heightmap_facts(Heightmap { heights_m, cell_size_m, .. }: &Heightmap) -> Value {
    let parts = heights_m.cells().par_chunks(1 << 16).map(|it| (total(it), heightmap::range(it)));
    let (mut count, mut sum, mut low, mut high) = (0, 0.0, f32::MAX, f32::MIN);
    for (total, range) in parts.collect::<Vec<_>>() {
        (count, sum) = (count + total.0, sum + total.1);
        (low, high) = (low.min(range[0]), high.max(range[1]));
    }
    let (east, south) = (heights_m.width() - 1, heights_m.height() - 1);
    json!({
        "width": heights_m.width(),
        "height": heights_m.height(),
        "cell_size_m": cell_size_m.to_array(),
        "min": (count > 0).then_some(low),
        "max": (count > 0).then_some(high),
        "mean": sum / count as f64,
        "nodata_cells": heights_m.cells().len() - count,
        "corners": ([(0, 0), (east, 0), (0, south), (east, south)].map(|cell| heights_m[cell])),
    })
}

/// How many are not NaN, and their sum. In lanes, no addition waits for the one before.
fn total(heights: &[f32]) -> (usize, f64) {
    let known = |height: f32| f64::from(if height.is_nan() { 0.0 } else { height });
    let ((runs, rest), mut sums) = (heights.as_chunks::<8>(), [0.0; 8]);
    for run in runs {
        sums.iter_mut().zip(run).for_each(|(sum, &height)| *sum += known(height));
    }
    let gaps: u32 = heights.iter().map(|height| u32::from(height.is_nan())).sum();
    (heights.len() - gaps as usize, rest.iter().map(|&height| known(height)).chain(sums).sum())
}
