//! The flags that name a level.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use talweg_world::Save;
use talweg_worldgen::{
    Catalogued, Elevation, GenerateError, LevelSpec, Preset, Seed,
    shaping::{PASSES, Pass},
};

use super::{History, Land, Order, draw_number};
use crate::{
    cli::{numbers, within},
    heightmap::{self, Hints},
};

/// The flags that name a level.
#[derive(clap::Args)]
pub struct LevelArgs {
    #[arg(long, value_name = "NAME|FILE", default_value = "valley", help = preset_help())]
    pub preset: PathBuf,
    /// Any 64-bit integer. Left out, one is drawn and shown.
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub seed: Option<String>,
    /// The level of a save. Playing or walking it goes on from where that was made.
    #[arg(long, value_name = "SAVE", conflicts_with_all = ["preset", "seed", "passes", "heightmap"])]
    pub load: Option<PathBuf>,
    /// With --load, carry the game onto the land that today's generator makes.
    #[arg(long, requires = "load")]
    new_land: bool,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    history: History,
    #[command(flatten)]
    real: HeightmapArgs,
}

fn preset_help() -> String {
    let names = Preset::names().join(", ");
    format!("{names}, or a RON file. Fields that a file leaves out are as in its base, or valley")
}

impl LevelArgs {
    pub fn order(&self) -> Result<Order> {
        let save = match &self.load {
            Some(path) => self.real.refuse_hints().and_then(|()| Ok(Save::read(path)?))?,
            None => {
                let named = self.real.heightmap.as_ref().unwrap_or(&self.preset);
                let title = named.file_stem().unwrap_or_default().to_string_lossy();
                Save::new_game(draw_number(), &title, self.spec()?)
            }
        };
        let land = if self.new_land { Land::Carried } else { Land::Own };
        Ok(Order { save, land, history: self.history.clone() })
    }

    fn spec(&self) -> Result<LevelSpec> {
        let preset = Preset::find(&self.preset)?;
        let seed = match &self.seed {
            Some(text) => text.parse().context("--seed")?,
            None => Seed(draw_number().into()),
        };
        let heightmap = self.real.elevation(&preset)?;
        if self.seed.is_none() {
            eprintln!("seed {seed}");
        }
        let spec =
            LevelSpec { shape: self.shape.passes, heightmap, ..LevelSpec::new(preset, seed)? };
        if spec.field().is_some_and(|field| field.way().is_none()) {
            return Err(GenerateError::NoWayOut).context("--shape");
        }
        Ok(spec)
    }
}

/// The flags that give a level real land.
#[derive(clap::Args)]
pub struct HeightmapArgs {
    /// Use real elevation as the relief: GeoTIFF, ESRI ASCII, SRTM .hgt, PNG, RAW or EXR.
    #[arg(long, value_name = "FILE", conflicts_with = "passes")]
    heightmap: Option<PathBuf>,
    /// Play round this cell of the heightmap, counted from its north-western corner.
    #[arg(long, value_name = "COLUMN,ROW", alias = "center", requires = "heightmap", value_parser = cell)]
    centre: Option<[usize; 2]>,
    /// Erode the heightmap by this many steps.
    #[arg(long, value_name = "STEPS", requires = "heightmap", value_parser = within(0..=Elevation::MOST_EROSION_STEPS))]
    erode: Option<u32>,
    #[command(flatten)]
    hints: Hints,
}

fn cell(text: &str) -> Result<[usize; 2], String> {
    let cell = numbers(text).ok().filter(|cell| cell.iter().all(|&it| it >= 0.0));
    cell.map(|cell| cell.map(|it| it as usize)).ok_or("it must be COLUMN,ROW, each from 0".into())
}

impl HeightmapArgs {
    pub fn elevation(&self, preset: &Preset) -> Result<Option<Elevation>> {
        let Some(path) = &self.heightmap else { return self.refuse_hints().map(|()| None) };
        let map = heightmap::read(path, &self.hints)?;
        let mut elevation = Elevation::new(&map, self.centre, preset)
            .with_context(|| format!("{}: cannot be played", path.display()))?;
        elevation.erosion_steps = self.erode.unwrap_or(0);
        Ok(Some(elevation))
    }

    fn refuse_hints(&self) -> Result<()> {
        let has_none = self.hints == Hints::default();
        ensure!(has_none, "--cell-size and the flags like it describe a file; give --heightmap");
        Ok(())
    }
}

/// The flag that shapes a level.
#[derive(clap::Args)]
pub struct ShapeArgs {
    /// Shape the land with five passes, each life, void or order, joined by commas.
    #[arg(long = "shape", value_name = "PASSES", value_parser = passes)]
    pub passes: Option<[Pass; PASSES]>,
}

fn passes(text: &str) -> Result<[Pass; PASSES], String> {
    let passes: Result<Vec<Pass>, _> = text.split(',').map(str::parse).collect();
    passes.map_err(|error| error.to_string())?.try_into().map_err(|passes: Vec<_>| {
        let count = passes.len();
        format!("it takes {PASSES} passes and not {count}, as in order,life,void,order,life")
    })
}
