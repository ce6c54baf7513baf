//! A game as its start and its inputs.

use std::path::Path;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use talweg_worldgen::{GENERATOR_VERSION, config::ConfigError, discovery::Memory};

use crate::{Input, Save, World, store::file};

/// Rises whenever the same inputs on the same level give another state.
pub const SIMULATION_VERSION: u32 = 1;

/// A thousand hours.
const MOST_TICKS: u64 = 1000 * 3600 * 60;

/// Something that was done to a world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// This many ticks with one input.
    Ticks(u32, Input),
    /// [`World::teleport`].
    Teleport(Vec2),
}

/// The part of a recording that is in one level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leg {
    /// The game before the first step.
    pub start: Save,
    /// Whether touching a node did anything.
    pub has_triggers: bool,
    /// What was done.
    pub steps: Vec<Step>,
    /// [`World::state_hash`] after the last step.
    pub state_hash: u64,
}

impl Leg {
    /// All that a world has recorded since it was at `start`.
    pub fn of(start: Save, world: &World) -> Self {
        Self {
            start: Save { discovery: Memory::default(), ..start },
            has_triggers: world.has_triggers,
            steps: world.recording.clone().unwrap_or_default(),
            state_hash: world.state_hash(),
        }
    }
}

/// A recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    /// [`Replay::FORMAT_VERSION`] when it was written.
    pub format_version: u32,
    /// [`SIMULATION_VERSION`] when it was recorded.
    pub simulation_version: u32,
    /// One for each level, in order. There is at least one.
    pub legs: Vec<Leg>,
}

impl Replay {
    /// Rises whenever an earlier release could not read what this one writes.
    pub const FORMAT_VERSION: u32 = 1;

    /// A recording by this version.
    pub fn new(legs: Vec<Leg>) -> Self {
        Self { format_version: Self::FORMAT_VERSION, simulation_version: SIMULATION_VERSION, legs }
    }

    /// Reads and checks a file.
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        file::read_versioned(path)
    }

    /// Writes it whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), ConfigError> {
        file::write(path, file::to_ron(self, 4).as_bytes())
    }

    /// Why its state hashes say nothing here, if they do not.
    pub fn caveat(&self) -> Option<String> {
        let generators = self.legs.iter().map(|leg| leg.start.generator_version);
        let (part, made_by, ours) = generators
            .map(|version| ("generator", version, GENERATOR_VERSION))
            .chain([("simulation", self.simulation_version, SIMULATION_VERSION)])
            .rfind(|(_, made_by, ours)| made_by != ours)?;
        Some(format!(
            "this replay was recorded with {part} version {made_by}, and this is version {ours}: \
             it may diverge, and cannot be verified"
        ))
    }
}

impl file::Versioned for Replay {
    const KIND: &str = "replay";
    const NEWEST: u32 = Self::FORMAT_VERSION;
    const MOST_BYTES: u64 = 512 << 20;

    fn version(&self) -> u32 {
        self.format_version
    }

    fn check(&self) -> Result<(), String> {
        let ticks: u64 = self.legs.iter().map(|leg| Playback::new(leg).ticks_left()).sum();
        match () {
            () if self.legs.is_empty() => Err("it has no level".into()),
            () if ticks > MOST_TICKS => Err("it is longer than the limit of 1,000 hours".into()),
            () => self.legs.iter().try_for_each(|leg| leg.start.check()),
        }
    }
}

/// Feeds a leg's steps to a world.
pub struct Playback {
    /// The next is last.
    steps: Vec<Step>,
}

impl Playback {
    /// From the start of a leg.
    pub fn new(leg: &Leg) -> Self {
        Self { steps: leg.steps.iter().rev().copied().collect() }
    }

    /// How many ticks are still to come.
    pub fn ticks_left(&self) -> u64 {
        let ticks = |step: &Step| if let Step::Ticks(count, _) = step { *count } else { 0 };
        self.steps.iter().map(ticks).map(u64::from).sum()
    }

    /// Whether every step has been taken.
    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// Hands the next input to `tick`, such as [`World::tick`], and is true if that ran it.
    pub fn advance(
        &mut self,
        world: &mut World,
        tick: impl FnOnce(&mut World, Input) -> bool,
    ) -> bool {
        loop {
            match self.steps.last_mut() {
                None => return false,
                Some(Step::Teleport(to)) => world.teleport(*to),
                Some(Step::Ticks(0, _)) => {}
                Some(Step::Ticks(left, input)) => {
                    let ran = tick(world, *input);
                    *left -= u32::from(ran);
                    return ran;
                }
            }
            self.steps.pop();
        }
    }

    /// Takes the next step, blocking for the ground that it needs. Is false once none is left.
    pub fn advance_when_ready(&mut self, world: &mut World) -> bool {
        self.advance(world, |world, input| {
            world.tick_when_ready(input);
            true
        })
    }
}
