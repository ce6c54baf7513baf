//! `talweg check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::json;
use talweg_worldgen::{Catalogued, LevelSpec, Preset, Progress, Seed, Skeleton};

use super::seeds::SeedArgs;
use crate::{
    cli,
    level::{HeightmapArgs, ShapeArgs},
    output,
};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in preset, or a RON file.
    #[arg(long, value_name = "NAME|FILE", default_value = "valley")]
    preset: PathBuf,
    #[command(flatten)]
    seeds: SeedArgs,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    real: HeightmapArgs,
    /// How many regenerations to check after, "here" and Fear in turn.
    #[arg(long, value_name = "N", default_value = "5", value_parser = cli::within(0..=1000u32))]
    regenerations: u32,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let spec = LevelSpec::new(Preset::find(&args.preset)?, Seed::default())?;
    let spec = LevelSpec { heightmap: args.real.elevation(&spec.preset)?, ..spec };
    let seeds = args.seeds.list();
    let bar = output::bar("checking", seeds.len() as u64);
    let failures_of = |&seed: &Seed| {
        let level = Skeleton::generate(
            &LevelSpec { seed, shape: args.shape.passes, ..spec.clone() },
            &Progress::default(),
        );
        let reasons = level.map_or_else(
            |error| vec![error.to_string()],
            |level| level.check_with_regenerations(args.regenerations),
        );
        bar.inc(1);
        reasons.into_iter().map(move |reason| json!({ "seed": seed, "reason": reason }))
    };
    // A few levels at a time keep every thread busy, and bound the memory.
    let batches = seeds.chunks(
        rayon::current_num_threads()
            .min((8192 / spec.preset.region.cells as usize).pow(2).div_ceil(8)),
    );
    let failures: Vec<_> = batches
        .flat_map(|batch| batch.par_iter().flat_map_iter(failures_of).collect::<Vec<_>>())
        .collect();
    bar.finish_and_clear();
    output::report(&json!({ "seeds": seeds.len(), "failures": failures }), args.json)?;
    ensure!(failures.is_empty(), "{} guarantees are broken", failures.len());
    Ok(())
}
