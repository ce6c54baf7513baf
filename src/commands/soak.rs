//! `talweg soak`.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use talweg_world::{
    Save, Store, StreamSettings, TICK_SECONDS, World,
    bot::{Bot, Report},
};
use talweg_worldgen::{Catalogued, LevelSpec, Preset, Progress, Seed};

use super::seeds::SeedArgs;
use crate::{bench::memory_mb, cli, output};

/// A little longer than a bot takes to call itself stuck.
const SPELL_TICKS: u64 = 3700;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in presets or RON files, which the seeds take in turn.
    #[arg(long, value_name = "NAME|FILE", value_delimiter = ',', default_value = "valley,basin")]
    preset: Vec<PathBuf>,
    #[command(flatten)]
    seeds: SeedArgs,
    /// The simulated time on each seed.
    #[arg(long, value_name = "N", default_value = "12", value_parser = cli::within(0.0..=6000f32))]
    minutes: f32,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

/// What has been done, over all seeds.
#[derive(Default, serde::Serialize)]
struct Tally {
    hours: f32,
    regenerations: usize,
    spells_indoors: u32,
    spells_driving: u32,
    saves_and_loads: u32,
    changes_of_settings: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let specs = args.preset.iter().map(|name| Ok(LevelSpec::new(Preset::find(name)?, Seed(0))?));
    let (specs, seeds) = (specs.collect::<Result<Vec<_>>>()?, args.seeds.list());
    let (mut tally, mut failures, mut held_mb) = (Tally::default(), Vec::new(), Vec::new());
    for (&seed, spec) in
        output::bar("soaking", seeds.len() as u64).wrap_iter(seeds.iter().zip(specs.iter().cycle()))
    {
        let outcome = soak(LevelSpec { seed, ..spec.clone() }, args.minutes, &mut tally);
        failures.extend(
            outcome.err().map(|error| json!({ "seed": seed, "reason": format!("{error:#}") })),
        );
        held_mb.extend(memory_mb("VmRSS"));
    }
    // The allocator takes some levels to reach its stride, so the second quarter is the measure.
    let most = |quarter: usize| {
        held_mb[quarter * held_mb.len() / 4..(quarter + 1) * held_mb.len() / 4]
            .iter()
            .copied()
            .reduce(f64::max)
    };
    let results = json!({ "seeds": seeds.len(), "done": tally, "memory_mb": { "second_quarter": most(1), "last_quarter": most(3) }, "failures": failures });
    output::report(&results, args.json)?;
    ensure!(failures.is_empty(), "{} seeds went wrong", failures.len());
    Ok(())
}

fn soak(spec: LevelSpec, minutes: f32, tally: &mut Tally) -> Result<()> {
    let (seed, folder) =
        (spec.seed.stream("soak"), tempfile::tempdir().context("a folder for saves")?);
    let (store, path) =
        (Store { folder: folder.path().into(), cache: None }, folder.path().join("soak.ron"));
    let open = |save: &Save, whim: Seed| {
        let mut world =
            World::new(Arc::new(store.level(save, &Progress::default())?), &settings(whim), None)?
                .resumed(save);
        world.discover((&save.discovery).into());
        anyhow::Ok(world)
    };
    let start = Save::new_game(0, "soak", spec);
    let mut world = open(&start, seed)?;
    for spell in 0..(60.0 * minutes / TICK_SECONDS / SPELL_TICKS as f32).ceil() as i64 {
        let (whim, mut ignore) = (seed.nth(spell), |_| {});
        let mut bot = Bot::new(&mut world, SPELL_TICKS, &mut ignore);
        bot.make_mischief(whim);
        tally.hours += bot.ticks() as f32 * TICK_SECONDS / 3600.0;
        let (Report { falls, stuck, breaches, holes, interiors, .. }, feet) =
            (bot.report, world.player().feet);
        ensure!(
            falls + stuck + breaches + holes == 0,
            "in spell {spell}, which ended at {feet}: {falls} falls, {stuck} times stuck, {breaches} breaches, {holes} holes"
        );
        tally.spells_indoors += interiors + u32::from(world.on_the_land() != feet);
        tally.spells_driving += u32::from(world.car().is_some_and(|car| car.is_driven));
        match (4.0 * whim.stream("break").unit()) as u8 {
            0 => {
                store.write(&path, &start.updated(&world), world.skeleton())?;
                let before = world.state_hash();
                world = open(&Save::read(&path)?, whim)?;
                ensure!(
                    world.state_hash() == before,
                    "the save after spell {spell} opened in another state"
                );
                tally.saves_and_loads += 1;
            }
            1 => {
                world.streamer_mut().configure(&settings(whim), None)?;
                tally.changes_of_settings += 1;
            }
            _ => {}
        }
    }
    tally.regenerations += world.skeleton().layout.history.len();
    Ok(())
}

fn settings(whim: Seed) -> StreamSettings {
    let pick = |what: &str| (3.0 * whim.stream(what).unit()) as usize;
    StreamSettings {
        chunk_size_m: [32, 64, 64][pick("size")],
        lod_distances_m: vec![[160.0, 200.0, 240.0][pick("rings")]],
        frame_budget_kb: [256, 512, 2048][pick("budget")],
        ..StreamSettings::default()
    }
}
