//! The window: `talweg` alone, `talweg play`, `talweg edit` and `talweg replay`.

mod app;
mod controls;
pub mod editor;
mod events;
mod game;
mod gamepad;
mod host;
mod job;
mod keeper;
mod meter;
mod pacing;
mod photo;
mod preferences;
mod screen;
mod session;
pub mod ui;

use std::path::PathBuf;

use anyhow::Result;
use talweg_render::TimeOfDay;
use talweg_world::{Replay, Save};
use talweg_worldgen::{Document, Preset};

use crate::{
    cli::GraphicsArgs,
    commands,
    level::{LevelArgs, Order},
    output,
    settings::Source,
};
use editor::Draft;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Play a scene of ramps, steps and gaps instead of a level.
    #[arg(long, conflicts_with_all = ["preset", "seed", "passes", "load", "regenerate", "fear", "record"])]
    greybox: bool,
    /// The time of day. The sun is up from about 05:00 to 19:00 [default: 16:00, or a save's own].
    #[arg(long, value_name = "HH:MM")]
    time: Option<TimeOfDay>,
    /// Write all that is played as a replay.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    graphics: GraphicsArgs,
}

#[derive(clap::Args)]
pub struct EditArgs {
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    graphics: GraphicsArgs,
}

/// What the window opens on.
enum Opening {
    Menu,
    /// A game, and the file to record it in.
    Play(Box<Order>, Option<PathBuf>),
    Greybox(Option<TimeOfDay>),
    Replay(Replay),
    /// A preset, and the seed and regenerations to look at first.
    Edit(Box<(Draft, Save)>),
}

pub fn menu(source: Source) -> Result<()> {
    events::run(None, &GraphicsArgs::default(), source)
}

pub fn level(args: &Args, source: Source) -> Result<()> {
    let prepare = || {
        if args.greybox {
            return Ok(Opening::Greybox(args.time));
        }
        args.record.iter().try_for_each(|path| output::check_target(path))?;
        let mut order = args.level.order()?;
        order.save.hours = args.time.map(|time| time.hours).or(order.save.hours);
        Ok(Opening::Play(Box::new(order), args.record.clone()))
    };
    events::run(Some(&prepare), &args.graphics, source)
}

pub fn edit(args: &EditArgs, source: Source) -> Result<()> {
    let prepare = || {
        let start = args.level.order()?.with_all_history();
        let draft = match args.level.load {
            Some(_) => Draft::of(
                Preset { base: Preset::default().base, ..start.spec.preset.clone() }.annotated(),
                None,
            )?,
            None => Draft::open(&args.level.preset)?,
        };
        Ok(Opening::Edit(Box::new((draft, start))))
    };
    events::run(Some(&prepare), &args.graphics, source)
}

pub fn replay(args: &commands::replay::Args, source: Source) -> Result<()> {
    events::run(Some(&|| Ok(Opening::Replay(Replay::read(&args.file)?))), &args.graphics, source)
}
