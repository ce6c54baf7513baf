//! The flags that name a level, and the making of it.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use glam::Vec2;
use rayon::ThreadPool;
use talweg_world::{Save, Store, StreamSettings, World, store::LevelError};
use talweg_worldgen::{
    Board, Catalogued, Elevation, GenerateError, LevelSpec, Preset, Progress, Seed, Skeleton,
    layout::{Regeneration, RegenerationKind},
    shaping::{PASSES, Pass},
};

use crate::{
    cli::{numbers, within},
    folders,
    heightmap::{self, Hints},
    output,
};

/// The flags that name a level.
#[derive(clap::Args)]
pub struct LevelArgs {
    /// valley, alpine, lakes, desert, or a RON file. Fields that a file leaves out are as in valley.
    #[arg(long, value_name = "NAME|FILE", default_value = "valley")]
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

/// `--regenerate` and `--fear`, in the order given, which clap's derive would lose.
#[derive(Clone, Default)]
struct History(Vec<(RegenerationKind, Vec2)>);

const HISTORY_FLAGS: [(&str, RegenerationKind, &str); 2] = [
    (
        "regenerate",
        RegenerationKind::Here,
        "Draw the layout again, keeping all near this point. Repeatable",
    ),
    (
        "fear",
        RegenerationKind::Fear,
        "Draw the layout again, keeping only this point's tile. Repeatable",
    ),
];

impl clap::Args for History {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(HISTORY_FLAGS.map(|(name, _, help)| {
            let flag = clap::Arg::new(name)
                .long(name)
                .help(help)
                .value_name("X,Z")
                .action(clap::ArgAction::Append);
            flag.allow_hyphen_values(true).value_parser(numbers::<2>)
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for History {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let mut steps = Vec::new();
        for (name, kind, _) in HISTORY_FLAGS {
            let given = matches
                .indices_of(name)
                .into_iter()
                .flatten()
                .zip(matches.get_many::<[f32; 2]>(name).into_iter().flatten());
            steps.extend(given.map(|(index, &point)| (index, (kind, Vec2::from(point)))));
        }
        steps.sort_by_key(|&(index, _)| index);
        Ok(Self(steps.into_iter().map(|(_, step)| step).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|history| *self = history)
    }
}

/// A game to start, and the way to its level. The menus, the demo and every command go through one.
#[derive(Clone)]
pub struct Order {
    pub save: Save,
    land: Land,
    history: History,
}

/// Which land a save is taken up on.
#[derive(Clone)]
pub enum Land {
    /// The very one that it was made on.
    Own,
    /// What today's generator makes of it.
    Afresh,
    /// The same, with the game fitted to that land as a new playthrough.
    Carried,
    /// The scene of ramps, steps and gaps.
    Greybox,
    /// One that is made already, and where the player starts if not at its spawn.
    Given(Arc<Skeleton>, Option<Vec2>),
}

/// 32 random bits. As a seed, that is few enough digits to read out and type again.
pub fn draw_number() -> u32 {
    getrandom::u32().expect("the system has random numbers")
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

impl Order {
    pub fn new(save: Save, land: Land) -> Self {
        Self { save, land, history: History::default() }
    }

    pub fn greybox() -> Self {
        let spec = LevelSpec::clone(&Skeleton::greybox().spec);
        Self::new(Save::new_game(0, "greybox", spec), Land::Greybox)
    }

    /// The next level's, if this level is finished.
    pub fn onwards(self) -> Self {
        if self.save.quest.is_finished {
            Self { save: self.save.next_level(), ..self }
        } else {
            self
        }
    }

    /// Its save, with the regenerations of the command line after its own.
    pub fn with_all_history(&self) -> Save {
        let board = Board { edge_m: self.save.spec.preset.layout.tile_edge_m };
        let asked =
            self.history.0.iter().map(|&(kind, at)| Regeneration { tile: board.tile(at), kind });
        Save {
            history: self.save.history.iter().copied().chain(asked).collect(),
            ..self.save.clone()
        }
    }

    pub fn make(&self, store: &Store, progress: &Progress) -> Result<Skeleton> {
        let mut level = match &self.land {
            Land::Given(level, _) => return Ok(Skeleton::clone(level)),
            Land::Own => store.level(&self.save, progress)?,
            Land::Afresh | Land::Carried => store.new_level(&self.save, progress)?,
            Land::Greybox => return Ok(Skeleton::greybox()),
        };
        for &(kind, at) in &self.history.0 {
            let flag = HISTORY_FLAGS.iter().find(|flag| flag.1 == kind).map_or("", |flag| flag.0);
            let next = level.regeneration_at(at, kind).and_then(|step| level.regenerated(step));
            level = next.with_context(|| format!("--{flag} {},{}", at.x, at.y))?;
        }
        level
            .shortfalls()
            .iter()
            .for_each(|shortfall| eprintln!("this level falls short: {shortfall}"));
        if level.spec.heightmap.is_some() {
            level.waived().iter().for_each(|lack| eprintln!("on this land, {lack}"));
        }
        Ok(level)
    }

    /// Makes it behind a progress bar.
    pub fn generate(&self) -> Result<Skeleton> {
        let progress = Progress::default();
        let make = || self.make(&folders::store(), &progress);
        output::watch("generating", || progress.share(), make).map_err(|error| {
            match is_land_gone(&error) {
                true => anyhow::anyhow!("{error}; --new-land carries the game onto that one"),
                false => error,
            }
        })
    }

    /// Sets the game going on its level. Returns it as it then stands, and its world.
    pub fn begin(
        &self,
        level: Skeleton,
        settings: &StreamSettings,
        pool: Option<Arc<ThreadPool>>,
    ) -> Result<(Save, World)> {
        let mut save = self.save.clone();
        if matches!(self.land, Land::Carried) {
            save = save.carried_onto(&level);
            save.playthrough.id = draw_number();
        }
        let mut world = World::new(Arc::new(level), settings, pool)?.resumed(&save);
        if let Land::Given(_, Some(start)) = self.land {
            world.skeleton().reachable_near(start).into_iter().for_each(|it| world.teleport(it));
        }
        Ok((save.updated(&world), world))
    }
}

pub fn is_land_gone(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(LevelError::LandGone(_)))
}
