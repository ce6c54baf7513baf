//! `talweg check`.

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::json;
use talweg_worldgen::{Catalogued, LevelSpec, Preset, Progress, Seed, Skeleton};

use crate::{
    cli,
    level::{HeightmapArgs, ShapeArgs},
    output,
};

const MOST_SEEDS: i128 = 1_000_000;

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

#[derive(clap::Args)]
pub struct SeedArgs {
    /// A..B leaves B out and A..=B takes it in. Single seeds and ranges can be joined by commas.
    #[arg(long, value_name = "A..B", allow_hyphen_values = true, value_delimiter = ',', required = true, value_parser = seeds)]
    seeds: Vec<RangeInclusive<i128>>,
}

impl SeedArgs {
    pub fn list(&self) -> Vec<Seed> {
        self.seeds.iter().cloned().flatten().map(|seed| Seed(seed as i64)).collect()
    }
}

fn seeds(text: &str) -> Result<RangeInclusive<i128>, String> {
    let number = |text: &str| {
        text.parse::<Seed>()
            .map(|_| text.trim().parse::<i128>().unwrap_or_default())
            .map_err(|error| error.to_string())
    };
    let range =
        match text.split_once("..").map(|(first, rest)| (first, rest, rest.strip_prefix('='))) {
            Some((first, _, Some(last))) => number(first)?..=number(last)?,
            Some((first, end, None)) => number(first)?..=number(end)? - 1,
            None => number(text)?..=number(text)?,
        };
    let holds_some = (0..MOST_SEEDS).contains(&(range.end() - range.start()));
    if holds_some {
        Ok(range)
    } else {
        Err(format!("a range must hold from 1 to {MOST_SEEDS} seeds, and A..B leaves B out"))
    }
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
