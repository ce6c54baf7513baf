//! `talweg preset`, `palette`, `species`, `kit` and `settings`.

use std::path::PathBuf;

use anyhow::Result;
use talweg_worldgen::{
    Catalogued, Document, LevelSpec, Palette, Preset, Seed,
    kit::{Kit, KitTile},
    model::Model,
    species::Species,
};

use crate::{output, settings::Settings};

#[derive(clap::Args)]
pub struct PresetArgs {
    /// A built-in preset, or a RON file to check and complete.
    #[arg(value_name = "NAME|FILE", default_value = "valley")]
    name: PathBuf,
}

#[derive(clap::Args)]
pub struct PaletteArgs {
    /// A built-in palette, or a RON file to check and complete.
    #[arg(value_name = "NAME|FILE", default_value = "temperate")]
    name: PathBuf,
}

#[derive(clap::Args)]
pub struct SpeciesArgs {
    /// A built-in species, or a RON file to check and complete.
    #[arg(value_name = "NAME|FILE")]
    name: PathBuf,
}

#[derive(clap::Args)]
pub struct KitArgs {
    /// A built-in kit, or a RON file to check and complete.
    #[arg(value_name = "NAME|FILE")]
    name: PathBuf,
}

pub fn kit(args: &KitArgs) -> Result<()> {
    let kit = Kit::find(&args.name)?;
    kit.tiles.iter().filter_map(KitTile::source).try_for_each(|it| Model::read(&it).map(drop))?;
    output::print(&kit.annotated())
}

pub fn species(args: &SpeciesArgs) -> Result<()> {
    output::print(&Species::find(&args.name)?.annotated())
}

pub fn palette(args: &PaletteArgs) -> Result<()> {
    output::print(&Palette::find(&args.name)?.annotated())
}

pub fn preset(args: &PresetArgs) -> Result<()> {
    let preset = Preset::find(&args.name)?;
    LevelSpec::new(preset.clone(), Seed::default())?;
    output::print(&preset.annotated())
}

pub fn settings(settings: &Settings) -> Result<()> {
    output::print(&settings.annotated())
}
