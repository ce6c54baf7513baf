//! The `talweg` program: its commands, its window and its benchmarks.

mod bench;
mod cli;
mod commands;
mod geotiff;
mod level;
mod output;
mod play;
mod scenery;
mod settings;

use std::{ffi::OsString, process::ExitCode};

use clap::Parser;

use cli::{Cli, Command};

/// Runs a command line, whose first word is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    match dispatch(Cli::parse_from(arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<()> {
    let mut source = cli.common.start()?;
    let settings = source.read()?;
    match cli.command.unwrap_or_else(|| Command::Play(play::Args::parse_from(["play"]))) {
        Command::Play(args) => play::run(&args, settings, source),
        Command::Shot(args) => commands::shot::run(&args, settings),
        Command::Gallery(args) => commands::gallery::run(&args, settings),
        Command::Map(args) => commands::map::run(&args),
        Command::Preset(args) => commands::print::preset(&args),
        Command::Palette(args) => commands::print::palette(&args),
        Command::Species(args) => commands::print::species(&args),
        Command::Settings => commands::print::settings(&settings),
        Command::Info(args) => commands::info::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Walk(args) => commands::walk::run(&args, &settings),
        Command::Erode(args) => commands::erode::run(&args),
        Command::Export(args) => commands::export::run(&args),
        Command::Bench(args) => bench::run(&args, &settings),
    }
}
