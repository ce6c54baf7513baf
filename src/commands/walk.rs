//! `talweg walk`.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;
use talweg_world::{TICK_SECONDS, World, bot::Bot};

use crate::{cli, level::LevelArgs, output, settings::Settings};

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
}

pub fn run(args: &Args, settings: &Settings) -> Result<()> {
    let order = args.level.order()?;
    let mut world = World::new(Arc::new(order.generate()?), &settings.stream, None)?;
    let minutes = args.minutes.unwrap_or(if matches!(args.route, Route::Random) {
        5.0
    } else {
        LONGEST_MINUTES
    });
    let ticks = (minutes * 60.0 / f64::from(TICK_SECONDS)).round() as u64;
    let bar = output::bar("walking", 1000);
    let mut show = |share: f32| bar.set_position((1000.0 * share) as u64);
    let mut bot = Bot::new(&mut world, ticks, &mut show);
    match args.route {
        Route::Random => bot.wander(order.spec.seed),
        Route::Tour => bot.tour(),
        Route::Barriers => bot.charge_barriers(),
    }
    let report = bot.report;
    drop(bar);
    let results = json!({
        "position": world.player().feet.to_array(),
        "distance_m": world.player().walked_m,
        "nodes_reached": report.nodes_reached.len(),
        "nodes_total": world.skeleton().layout.nodes().count(),
        "barriers_tried": report.barriers_tried,
        "falls": report.falls,
        "stuck": report.stuck,
        "breaches": report.breaches,
        "state_hash": format!("{:016x}", world.state_hash()),
    });
    output::report(&results, args.json)
}
