//! The regenerations that a command line asks for.

use anyhow::{Context, Result};
use glam::Vec2;
use talweg_worldgen::{
    Board, Skeleton,
    layout::{Regeneration, RegenerationKind},
};

use crate::cli::numbers;

/// `--regenerate` and `--fear`, in the order given, which clap's derive would lose.
#[derive(Clone, Default)]
pub struct History(Vec<(RegenerationKind, Vec2)>);

const FLAGS: [(&str, RegenerationKind, &str); 2] = [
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

impl History {
    /// Its steps, each on its point's tile.
    pub fn on(&self, board: Board) -> impl Iterator<Item = Regeneration> {
        self.0.iter().map(move |&(kind, at)| Regeneration { tile: board.tile(at), kind })
    }

    /// A step that is refused is an error that names its flag.
    pub fn applied_to(&self, level: Skeleton) -> Result<Skeleton> {
        self.0.iter().try_fold(level, |level, &(kind, at)| {
            let flag = FLAGS.iter().find(|flag| flag.1 == kind).map_or("", |flag| flag.0);
            let next = level.regeneration_at(at, kind).and_then(|step| level.regenerated(step));
            next.with_context(|| format!("--{flag} {},{}", at.x, at.y))
        })
    }
}

impl clap::Args for History {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(FLAGS.map(|(name, _, help)| {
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
        for (name, kind, _) in FLAGS {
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
