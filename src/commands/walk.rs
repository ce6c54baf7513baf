//! `talweg walk`.

use std::sync::Arc;

use anyhow::Result;
use serde_json::json;
use talweg_world::{TICK_SECONDS, World, bot};

use crate::{cli, output, settings::Settings};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: cli::LevelArgs,
    /// Where the bot goes.
    #[arg(long, default_value = "random")]
    route: Route,
    /// How long it plays, in simulated time.
    #[arg(long, value_name = "N", default_value = "5", value_parser = cli::within(0.0..=6000.0))]
    minutes: f64,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Route {
    /// Towards random goals, sprinting and jumping.
    Random,
}

pub fn run(args: &Args, settings: &Settings) -> Result<()> {
    let spec = args.level.spec()?;
    let mut world = World::new(Arc::new(cli::generate(&spec)?), &settings.stream, None)?;
    let ticks = (args.minutes * 60.0 / f64::from(TICK_SECONDS)).round() as u64;
    let bar = output::bar("walking", ticks);
    let mishaps = match args.route {
        Route::Random => bot::wander(&mut world, spec.seed, ticks, |tick| bar.set_position(tick)),
    };
    drop(bar);
    let results = json!({
        "position": world.player().feet.to_array(),
        "distance_m": world.player().walked_m,
        "falls": mishaps.falls,
        "stuck": mishaps.stuck,
        "breaches": mishaps.breaches,
        "state_hash": format!("{:016x}", world.state_hash()),
    });
    output::report(&results, args.json)
}
