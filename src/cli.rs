//! The command line, and the flags that several commands share.

use std::{fmt::Display, ops::RangeInclusive, path::PathBuf, str::FromStr};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand, ValueEnum, builder::TypedValueParser};
use glam::UVec2;
use talweg_render::{Gpu, GpuError, Quality};
use talweg_worldgen::simd;

use crate::{
    bench, commands, play,
    settings::{Change, Settings, Source},
};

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

/// The flags of commands that draw.
#[derive(Clone, Default, clap::Args)]
pub struct GraphicsArgs {
    /// Use the graphics adapter with this in its name.
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Use only this graphics API.
    #[arg(long)]
    backend: Option<Backend>,
    /// Overrides the setting render.quality.
    #[arg(long, value_parser = named(&QUALITIES))]
    quality: Option<Quality>,
}

pub const QUALITIES: [(&str, Quality); 5] = [
    ("auto", Quality::Auto),
    ("low", Quality::Low),
    ("medium", Quality::Medium),
    ("high", Quality::High),
    ("ultra", Quality::Ultra),
];

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Vulkan,
    Metal,
    Dx12,
}

impl GraphicsArgs {
    pub fn instance(&self) -> wgpu::Instance {
        let backends = match self.backend {
            Some(Backend::Vulkan) => wgpu::Backends::VULKAN,
            Some(Backend::Metal) => wgpu::Backends::METAL,
            Some(Backend::Dx12) => wgpu::Backends::DX12,
            None => wgpu::Backends::PRIMARY,
        };
        wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        })
    }

    /// Opens an adapter with no window.
    pub fn headless(&self) -> Result<Gpu> {
        self.explained(Gpu::open(&self.instance(), None, self.adapter.as_deref()))
    }

    /// Lays a missing adapter on `--backend`, if that was given.
    pub fn explained<T>(&self, result: Result<T, GpuError>) -> Result<T> {
        match result {
            Err(GpuError::NoAdapter) if self.backend.is_some() => anyhow::bail!(
                "--backend: no graphics adapter here has that API; leave it out to use any"
            ),
            other => Ok(other?),
        }
    }

    /// For a picture or a benchmark, which `auto` must not make differ between machines.
    pub fn apply_fixed(&self, mut settings: Settings) -> Settings {
        settings.render.quality = match self.quality.unwrap_or(settings.render.quality) {
            Quality::Auto => Quality::High,
            quality => quality,
        };
        settings
    }

    /// `--quality`, as a change to the settings.
    pub fn change(&self) -> Option<Change> {
        QUALITIES.iter().find(|(_, quality)| Some(*quality) == self.quality).map(quality_change)
    }
}

pub fn quality_change(&(name, _): &(&str, Quality)) -> Change {
    ("render.quality".into(), name.into())
}

/// Parses one of a table's names.
pub fn named<T: Copy + Send + Sync + 'static>(
    table: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let names = clap::builder::PossibleValuesParser::new(table.iter().map(|&(name, _)| name));
    names.try_map(|given| {
        table.iter().find(|(name, _)| *name == given).map(|&(_, value)| value).ok_or("unknown name")
    })
}

/// Parses a number within a range.
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value
            .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

/// Parses `N` numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let values: Vec<_> =
        text.split(',').map(within(-1e7..=1e7)).collect::<Result<_, _>>().unwrap_or_default();
    values
        .try_into()
        .map_err(|_| format!("it must be {N} numbers with commas between, each within ±10,000,000"))
}

/// Parses the size of a picture.
pub fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = within(1..=8192);
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some((side(width).ok()?, side(height).ok()?)));
    sides.map(UVec2::from).ok_or("it must be WIDTHxHEIGHT, each from 1 to 8192")
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) =
        text.split_once('=').ok_or("it must be KEY=VALUE; `talweg settings` lists the keys")?;
    Ok((key.trim().into(), value.trim().into()))
}
