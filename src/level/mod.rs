//! The way from a game to its running level.

mod flags;
mod history;

use std::sync::Arc;

use anyhow::Result;
use glam::Vec2;
use rayon::ThreadPool;
use talweg_world::{Save, Store, StreamSettings, World, store::LevelError};
use talweg_worldgen::{Board, LevelSpec, Progress, Skeleton};

use crate::{folders, output};
pub use flags::{HeightmapArgs, LevelArgs, ShapeArgs};
use history::History;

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
        Save {
            history: self.save.history.iter().copied().chain(self.history.on(board)).collect(),
            ..self.save.clone()
        }
    }

    pub fn make(&self, store: &Store, progress: &Progress) -> Result<Skeleton> {
        let level = match &self.land {
            Land::Given(level, _) => return Ok(Skeleton::clone(level)),
            Land::Own => store.level(&self.save, progress)?,
            Land::Afresh | Land::Carried => store.new_level(&self.save, progress)?,
            Land::Greybox => return Ok(Skeleton::greybox()),
        };
        let level = self.history.applied_to(level)?;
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
