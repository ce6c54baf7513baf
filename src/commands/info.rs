//! `talweg info`.

use anyhow::Result;
use serde_json::json;
use talweg_worldgen::GENERATOR_VERSION;

use crate::{cli, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: cli::LevelArgs,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let spec = args.level.spec()?;
    let level = cli::generate(&spec)?;
    let (region, window) = (level.ground.region().finest().lattice, level.window);
    let under_window = window.lattice(region.spacing_m);
    let (lowest, highest) = under_window.par_bands(|band| level.ground.heights(band)).range();
    let facts = json!({
        "seed": spec.seed,
        "generator_version": GENERATOR_VERSION,
        "signature": level.signature(),
        "palette": spec.preset.palette,
        "region": { "cells": [region.columns, region.rows], "cell_size_m": region.spacing_m },
        "window": [window.min.x, window.min.y, window.max.x, window.max.y],
        "window_heights_m": [lowest, highest],
        "spawn": level.spawn.to_array(),
    });
    output::report(&facts, args.json)
}
