//! All that a game is at one moment. A new game, a later level and a replay each start from one.

use std::path::Path;

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};
use talweg_worldgen::{
    GENERATOR_VERSION, LevelSpec, Palette, Seed, Skeleton,
    config::ConfigError,
    discovery::{Discovery, Memory},
    layout::{Node, Regeneration},
    shaping::{PASSES, Pass},
};

use crate::{
    Player, Quest, World, camera::Orbit, car::Car, quest::CHEST, store::file, villagers::Villager,
};

/// Levels in sequence, from one seed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Playthrough {
    /// Tells it from other playthroughs of the same seed.
    pub id: u32,
    /// What its preset was called.
    pub title: String,
    /// The first level's seed, from which those of the others follow.
    pub seed: Seed,
    /// The passes that shaped the first level, if any did.
    pub shape: Option<[Pass; PASSES]>,
    /// How many levels are finished.
    pub level_index: u32,
    /// How many palettes those have unlocked.
    pub unlocks: u32,
}

/// The simulation's state, but for the quest, the villagers and the layout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// The ticks that have run in this level.
    pub ticks: u64,
    /// The player.
    pub player: Player,
    /// A regeneration under way, and the ticks until it commits.
    pub regeneration: Option<(Regeneration, u8)>,
    /// The car, if the level has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub car: Option<Car>,
}

/// All that a game is at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// [`Save::FORMAT_VERSION`] when it was written.
    pub format_version: u32,
    /// The generator that made its land.
    pub generator_version: u32,
    /// What the player called it. An autosave has no name.
    pub name: Option<String>,
    /// The game that it is a moment of.
    pub playthrough: Playthrough,
    /// What the player has done.
    pub quest: Quest,
    /// With none, the level is yet to begin.
    pub motion: Option<Motion>,
    /// The villagers of the places near the player.
    #[serde(default)]
    pub villagers: Vec<Villager>,
    /// Where the camera was.
    pub camera: Option<Orbit>,
    /// The time of day, in hours after midnight.
    pub hours: Option<f32>,
    /// The regenerations so far.
    pub history: Vec<Regeneration>,
    /// The name under which a [`Store`](crate::Store) keeps its land and layout.
    pub skeleton: Option<String>,
    /// All that the level is made from.
    pub spec: LevelSpec,
    /// What the player has seen.
    pub discovery: Memory,
}

impl Save {
    /// Rises whenever an earlier release could not read what this one writes.
    pub const FORMAT_VERSION: u32 = 1;

    /// The start of a playthrough, whose first level is `spec`.
    pub fn new_game(id: u32, title: &str, spec: LevelSpec) -> Self {
        let (title, seed, shape) = (title.into(), spec.seed, spec.shape);
        Self::before(Playthrough { id, title, seed, shape, level_index: 0, unlocks: 0 }, spec)
    }

    /// The start of another playthrough, with the same first level.
    #[must_use]
    pub fn started_over(&self, id: u32) -> Self {
        let Playthrough { ref title, seed, shape, .. } = self.playthrough;
        Self::new_game(id, title, LevelSpec { seed, shape, ..self.spec.with_unlocks(0) })
    }

    fn before(playthrough: Playthrough, spec: LevelSpec) -> Self {
        Self {
            format_version: Self::FORMAT_VERSION,
            generator_version: GENERATOR_VERSION,
            name: None,
            playthrough,
            quest: Quest::default(),
            motion: None,
            villagers: Vec::new(),
            camera: None,
            hours: None,
            history: Vec::new(),
            skeleton: None,
            spec,
            discovery: Memory::default(),
        }
    }

    /// The start of the next level, with one more palette unlocked. Only a first level is shaped.
    #[must_use]
    pub fn next_level(&self) -> Self {
        let mut playthrough = self.playthrough.clone();
        playthrough.level_index = playthrough.level_index.saturating_add(1);
        playthrough.unlocks = playthrough.level_index.min(Palette::VARIANTS.len() as u32);
        let mut spec = self.spec.with_unlocks(playthrough.unlocks);
        spec.seed = playthrough.seed.stream("level").nth(playthrough.level_index.into());
        spec.shape = None;
        Self {
            quest: Quest { inventory: self.quest.inventory.clone(), ..Quest::default() },
            hours: self.hours,
            ..Self::before(playthrough, spec)
        }
    }

    /// The same game as a world has it now.
    #[must_use]
    pub fn updated(&self, world: &World) -> Self {
        let level = world.skeleton();
        Self {
            format_version: Self::FORMAT_VERSION,
            generator_version: level.generator_version,
            name: None,
            quest: world.quest().clone(),
            motion: Some(world.motion()),
            villagers: world.villagers().to_vec(),
            history: level.layout.history.clone(),
            skeleton: None,
            discovery: world.discovery().map_or_else(|| self.discovery.clone(), Memory::from),
            ..self.clone()
        }
    }

    /// The same game on what today's generator makes of its spec, which is `level`.
    ///
    /// Nodes there have other ids, so those count as spent whose items the player carries.
    #[must_use]
    pub fn carried_onto(&self, level: &Skeleton) -> Self {
        let is_taken = |node: &&Node| {
            !node.items.is_empty() && node.items.iter().all(|it| self.quest.inventory.contains(it))
        };
        let chest = self.quest.spent.get(&CHEST).copied();
        let spent =
            level.layout.nodes().filter(is_taken).map(|node| node.id).chain(chest).collect();
        let motion = self.motion.map(|motion| Motion {
            player: motion.player.set_down(level),
            regeneration: None,
            car: None,
            ..motion
        });
        Self {
            generator_version: level.generator_version,
            quest: Quest { spent, ..self.quest.clone() },
            motion,
            villagers: Vec::new(),
            history: level.layout.history.clone(),
            skeleton: None,
            discovery: Memory::from(&Discovery::from(&self.discovery).without_nodes()),
            ..self.clone()
        }
    }

    /// Reads and checks a file.
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        file::read_versioned(path)
    }
}

impl file::Versioned for Save {
    const KIND: &str = "save";
    const NEWEST: u32 = Self::FORMAT_VERSION;
    const MOST_BYTES: u64 = 64 << 20;

    fn version(&self) -> u32 {
        self.format_version
    }

    fn check(&self) -> Result<(), String> {
        self.spec.check().map_err(|refusal| refusal.to_string())?;
        let is_sound = |Motion { ticks, player, car, .. }| {
            let numbers = [player.feet.to_array(), player.velocity.to_array(), [player.heading; 3]];
            numbers.as_flattened().iter().all(|number| number.abs() < 1e7)
                && player.velocity.xz().length() < 100.0
                && player.walked_m.is_finite()
                && car.is_none_or(|car| {
                    car.numbers().all(|it| it.abs() < 1e7)
                        && car.velocity.length() < 200.0
                        && car.rotation.is_normalized()
                })
                && ticks < 1 << 48
        };
        let holds = self.motion.is_none_or(is_sound)
            && self.villagers.iter().flat_map(Villager::numbers).all(|it| it.abs() < 1e10)
            && self.villagers.is_sorted_by_key(|it| (it.place, it.number))
            && self.camera.is_none_or(Orbit::is_sound)
            && self.hours.is_none_or(|hours| (0.0..=24.0).contains(&hours));
        holds.then_some(()).ok_or(
            "the player, the car, a villager, the camera or the clock has an impossible value"
                .into(),
        )
    }
}
