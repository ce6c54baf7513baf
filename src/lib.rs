//! The `talweg` program: its commands, its window and its benchmarks.

mod bench;
mod cli;
mod commands;
mod export;
mod folders;
mod geotiff;
mod heightmap;
mod help;
mod legend;
mod level;
mod output;
mod play;
mod raster;
mod scenery;
mod settings;
mod trace;

use std::{ffi::OsString, process::ExitCode};

use clap::FromArgMatches;

use cli::{Cli, Command};

/// Runs a command line, whose first word is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = Cli::from_arg_matches(&help::command().get_matches_from(arguments));
    match traced(cli.unwrap_or_else(|error| error.exit())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// The timeline is written even if the command fails.
fn traced(cli: Cli) -> anyhow::Result<()> {
    let Some(path) = cli.common.trace.clone() else { return dispatch(cli) };
    output::check_target(&path)?;
    let trace = trace::Trace::start()?;
    let outcome = dispatch(cli);
    outcome.and(trace.write(&path))
}

fn dispatch(cli: Cli) -> anyhow::Result<()> {
    let mut source = cli.common.start();
    // A window reads its own settings, as it may have to roll them back first.
    let mut settings = || {
        let settings = source.read()?;
        cli::start_workers(&settings).map(|()| settings)
    };
    let Some(command) = cli.command else { return play::menu(source) };
    match command {
        Command::Play(args) => play::level(&args, source),
        Command::Edit(args) => play::edit(&args, source),
        Command::Replay(args) if !args.json => play::replay(&args, source),
        Command::Replay(args) => commands::replay::run_unseen(&args, &settings()?),
        Command::Shot(args) => commands::shot::run(&args, settings()?),
        Command::Gallery(args) => commands::gallery::run(&args, settings()?),
        Command::Map(args) => settings().and_then(|_| commands::map::run(&args)),
        Command::Preset(args) => commands::print::preset(&args),
        Command::Palette(args) => commands::print::palette(&args),
        Command::Species(args) => commands::print::species(&args),
        Command::Kit(args) => commands::print::kit(&args),
        Command::Settings => commands::print::settings(&settings()?),
        Command::Info(args) => settings().and_then(|_| commands::info::run(&args)),
        Command::Check(args) => settings().and_then(|_| commands::check::run(&args)),
        Command::Walk(args) => commands::walk::run(&args, &settings()?),
        Command::Soak(args) => settings().and_then(|_| commands::soak::run(&args)),
        Command::Erode(args) => settings().and_then(|_| commands::erode::run(&args)),
        Command::Inspect(args) => settings().and_then(|_| commands::inspect::run(&args)),
        Command::Export(args) => settings().and_then(|_| commands::export::run(&args)),
        Command::Bench(args) => bench::run(&args, &settings()?),
        Command::Completions { shell } => help::print_completions(shell),
    }
}
