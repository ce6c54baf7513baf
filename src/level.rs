//! The flags that name a level, and the making of it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::Vec2;
use talweg_worldgen::{
    Catalogued, GenerateError, LevelSpec, Preset, Progress, Seed, Skeleton,
    layout::RegenerationKind,
    shaping::{PASSES, Pass},
};

use crate::{cli::numbers, output};

/// The flags that name a level.
#[derive(clap::Args)]
pub struct LevelArgs {
    /// valley, alpine, lakes, desert, or a RON file. Fields that a file leaves out are as in valley.
    #[arg(long, value_name = "NAME|FILE", default_value = "valley")]
    pub preset: PathBuf,
    /// Any 64-bit integer. Left out, one is drawn and shown.
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub seed: Option<String>,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    history: History,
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

/// A level as the command line names it.
#[derive(Clone)]
pub struct Order {
    pub spec: LevelSpec,
    history: History,
}

impl LevelArgs {
    pub fn order(&self) -> Result<Order> {
        let preset = Preset::find(&self.preset)?;
        let seed = match &self.seed {
            Some(text) => text.parse().context("--seed")?,
            None => {
                // Few enough digits to read out and type again.
                let seed = Seed(
                    getrandom::u32()
                        .map_err(anyhow::Error::msg)
                        .context("no seed could be drawn")?
                        .into(),
                );
                eprintln!("seed {seed}");
                seed
            }
        };
        let spec = LevelSpec { shape: self.shape.passes, ..LevelSpec::new(preset, seed)? };
        if spec.field().is_some_and(|field| field.way().is_none()) {
            return Err(GenerateError::NoWayOut).context("--shape");
        }
        Ok(Order { spec, history: self.history.clone() })
    }
}

impl Order {
    pub fn make(&self, progress: &Progress) -> Result<Skeleton> {
        let mut level = Skeleton::generate(&self.spec, progress)?;
        for &(kind, at) in &self.history.0 {
            let flag = HISTORY_FLAGS.iter().find(|flag| flag.1 == kind).map_or("", |flag| flag.0);
            let next = level.regeneration_at(at, kind).and_then(|step| level.regenerated(step));
            level = next.with_context(|| format!("--{flag} {},{}", at.x, at.y))?;
        }
        level
            .shortfalls()
            .iter()
            .for_each(|shortfall| eprintln!("this level falls short: {shortfall}"));
        Ok(level)
    }

    /// Makes it behind a progress bar.
    pub fn generate(&self) -> Result<Skeleton> {
        let progress = Progress::default();
        output::watch("generating", || progress.share(), || self.make(&progress))
    }
}
