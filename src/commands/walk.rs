//! `talweg walk`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use talweg_world::{
    Replay, Save, TICK_SECONDS, World,
    bot::{Bot, Report},
    replay::Leg,
};
use talweg_worldgen::places::Space;

use crate::{
    cli, folders,
    level::{Land, LevelArgs, Order},
    output,
    settings::Settings,
};

const LONGEST_MINUTES: f64 = 6000.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Where the bot goes.
    #[arg(long, default_value = "random")]
    route: Route,
    /// The longest that it plays, in simulated time [default: 5 at random, else until it is done].
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = cli::within(0.0..=LONGEST_MINUTES))]
    minutes: Option<f64>,
    /// How many levels in a row the route `quest` finishes.
    #[arg(long, value_name = "N", default_value = "1", value_parser = cli::within(1..=1000u32))]
    levels: u32,
    /// Write the walk as a replay.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write the game at the walk's end as a save.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Route {
    /// Towards random goals, sprinting and jumping.
    Random,
    /// Along the trails to every node, and across country into the ruin.
    Tour,
    /// Sprinting and jumping at every barrier and at the hidden wall, set down before each.
    Barriers,
    /// To the key and then to the exit, and on into the next level.
    Quest,
    /// Into a house and out, through the dungeon, and round the track in the car.
    Places,
}

pub fn run(args: &Args, settings: &Settings) -> Result<()> {
    ensure!(
        args.levels == 1 || matches!(args.route, Route::Quest),
        "--levels needs --route quest, as no other route goes on to the next level"
    );
    args.record.iter().chain(&args.save).try_for_each(|path| output::check_target(path))?;
    let store = folders::store();
    args.save.iter().try_for_each(|path| store.replaced_by_writing(path).map(drop))?;
    let unlimited = if matches!(args.route, Route::Random) { 5.0 } else { LONGEST_MINUTES };
    let minutes = args.minutes.unwrap_or(unlimited);
    let mut ticks_left = (minutes * 60.0 / f64::from(TICK_SECONDS)).round() as u64;

    let (mut order, mut legs, mut report) =
        (args.level.order()?.onwards(), Vec::new(), Report::default());
    let (world, end) = loop {
        let (start, mut world) = order.begin(order.generate()?, &settings.stream, None)?;
        world.has_triggers = matches!(args.route, Route::Random | Route::Quest);
        world.recording = args.record.as_ref().map(|_| Vec::new());
        if args.save.is_some() {
            world.discover((&start.discovery).into());
        }
        ticks_left -= walk(args.route, &mut world, ticks_left, &mut report);
        let end = start.updated(&world);
        legs.push(Leg::of(start, &world));
        if !end.quest.is_finished || legs.len() as u32 == args.levels {
            break (world, end);
        }
        order = Order::new(end, Land::Own).onwards();
    };

    args.record.iter().try_for_each(|path| Replay::new(std::mem::take(&mut legs)).write(path))?;
    args.save.iter().try_for_each(|path| store.write(path, &end, world.skeleton()))?;
    output::report(&results(&world, &end, &report), args.json)
}

/// Adds to the report's counts, and returns the ticks that it took.
fn walk(route: Route, world: &mut World, most_ticks: u64, report: &mut Report) -> u64 {
    let (bar, seed) = (output::bar("walking", 1000), world.skeleton().spec.seed);
    let mut show = |share: f32| bar.set_position((1000.0 * share) as u64);
    let mut bot = Bot::new(world, most_ticks, &mut show);
    bot.report = Report { nodes_reached: Default::default(), ..*report };
    match route {
        Route::Random => bot.wander(seed),
        Route::Tour => bot.tour(),
        Route::Barriers => bot.charge_barriers(),
        Route::Quest => bot.quest(),
        Route::Places => bot.errands(),
    }
    let ticks = bot.ticks().min(most_ticks);
    *report = bot.report;
    ticks
}

fn results(world: &World, end: &Save, report: &Report) -> serde_json::Value {
    json!({
        "position": world.player().feet.to_array(),
        "distance_m": world.player().walked_m,
        "nodes_reached": report.nodes_reached.len(),
        "nodes_total": world.skeleton().layout.nodes().count(),
        "levels_finished": end.playthrough.level_index + u32::from(end.quest.is_finished),
        "regenerations": end.history.len(),
        "inventory": end.quest.inventory,
        "barriers_tried": report.barriers_tried,
        "interiors": report.interiors,
        "is_indoors": world.player().space != Space::Outdoors,
        "laps": world.car().map_or(0, |car| car.laps.done),
        "best_lap_seconds": world.car().and_then(|car| car.laps.best).map(|it| it as f32 * TICK_SECONDS),
        "falls": report.falls,
        "holes": report.holes,
        "stuck": report.stuck,
        "breaches": report.breaches,
        "state_hash": format!("{:016x}", world.state_hash()),
    })
}
