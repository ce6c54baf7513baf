//! The command line, and the flags that every command has.

mod graphics;
mod values;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand, ValueEnum};
use talweg_worldgen::simd;

use crate::{
    bench, commands, play,
    settings::{Settings, Source},
};
pub use graphics::GraphicsArgs;
pub use values::{key_and_value, named, numbers, size, within};

/// Walk an eroded landscape that streams around you. With no command, opens the main menu.
#[derive(Parser)]
#[command(name = "talweg", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Go straight into a level.
    Play(play::Args),
    /// Design a preset, beside the level that it makes.
    Edit(play::EditArgs),
    /// Show a recording, or check it unseen.
    Replay(commands::replay::Args),
    /// Draw one fully streamed frame to a PNG.
    Shot(commands::shot::Args),
    /// Draw a sheet of every species, prop and material, lit as in play.
    Gallery(commands::gallery::Args),
    /// Draw a level from above, with a legend and a scale.
    Map(commands::map::Args),
    /// Print a complete preset, with each field's meaning, unit and range.
    Preset(commands::print::PresetArgs),
    /// Print a complete palette, in the same way.
    Palette(commands::print::PaletteArgs),
    /// Print a complete species, in the same way.
    Species(commands::print::SpeciesArgs),
    /// Print a complete tile kit, in the same way.
    Kit(commands::print::KitArgs),
    /// Print the settings in force, with each field's meaning, unit and range.
    Settings,
    /// Print a level's facts.
    Info(commands::info::Args),
    /// Test every guarantee on a range of seeds.
    Check(commands::check::Args),
    /// Let a bot play with the real controller and streaming, as fast as it can.
    Walk(commands::walk::Args),
    /// Let a bot do all that a player can for hours, and report what goes wrong.
    Soak(commands::soak::Args),
    /// Run the erosion solver on a TIFF, with its border fixed.
    Erode(commands::erode::Args),
    /// Print what a heightmap or a glTF model holds.
    Inspect(commands::inspect::Args),
    /// Write a level for Unity, Unreal, Godot, a GIS program or a glTF viewer.
    Export(commands::export::Args),
    /// Time a workload.
    Bench(bench::Args),
    /// Print a script with which a shell completes these commands.
    Completions {
        /// The shell that will read it.
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// Overrides the setting workers, which by default is one thread for each core.
    #[arg(long, global = true, value_name = "N", value_parser = within(1..=1024usize))]
    threads: Option<usize>,
    /// A settings file to use instead of the one in the configuration folder.
    #[arg(long, global = true, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Change one setting, such as stream.chunk_size_m=32. Repeatable.
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    /// Write a timeline of stages, workers and GPU passes, for ui.perfetto.dev.
    #[arg(long, global = true, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Use no wider SIMD than this. Results are the same.
    #[arg(long, global = true, value_name = "LEVEL")]
    simd: Option<SimdLimit>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SimdLimit {
    Baseline,
    Avx2,
    Avx512,
}

impl Common {
    /// Sets up the process, and says where the settings come from.
    pub fn start(mut self) -> Source {
        match self.simd {
            Some(SimdLimit::Baseline) => drop(simd::limit(simd::Limit::Baseline)),
            Some(SimdLimit::Avx2) => drop(simd::limit(simd::Limit::Avx2)),
            Some(SimdLimit::Avx512) | None => {}
        }
        self.set.extend(self.threads.map(|threads| ("workers".into(), threads.to_string())));
        Source::new(self.settings, self.set)
    }
}

pub fn start_workers(settings: &Settings) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.workers as usize);
    // A panic has been printed by then, and without a handler rayon would abort.
    let pool = pool.panic_handler(drop);
    pool.build_global().context("the worker threads could not be started")
}
