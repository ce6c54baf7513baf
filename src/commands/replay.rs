//! `talweg replay`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use talweg_world::{Replay, replay::Playback};

use crate::{
    cli,
    level::{Land, Order},
    output,
    settings::Settings,
};

#[derive(clap::Args)]
pub struct Args {
    /// A recording from `play --record` or `walk --record`.
    pub file: PathBuf,
    /// Run it unseen, as fast as can be, and print one JSON object.
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub graphics: cli::GraphicsArgs,
}

pub fn run_unseen(args: &Args, settings: &Settings) -> Result<()> {
    let replay = Replay::read(&args.file)?;
    let caveat = replay.caveat().inspect(|caveat| eprintln!("{caveat}"));
    let mut results = json!({});
    for (number, leg) in (1..).zip(&replay.legs) {
        let order = Order::new(leg.start.clone(), Land::Afresh);
        let (_, mut world) = order.begin(order.generate()?, &settings.stream, None)?;
        world.has_triggers = leg.has_triggers;
        let mut playback = Playback::new(leg);
        let bar = output::bar("replaying", playback.ticks_left());
        while playback.advance_when_ready(&mut world) {
            bar.inc(1);
        }
        let hash = world.state_hash();
        ensure!(
            caveat.is_some() || hash == leg.state_hash,
            "{}: its level {number} ends in state {hash:016x}, and was recorded ending in {:016x}; \
             the file has been changed",
            args.file.display(),
            leg.state_hash
        );
        results = json!({
            "position": world.player().feet.to_array(),
            "state_hash": format!("{hash:016x}"),
            "levels": number,
            "verified": caveat.is_none(),
        });
    }
    output::report(&results, true)
}
