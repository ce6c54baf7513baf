//! A level with a player in it, advanced in fixed ticks.

mod interaction;
mod outline;
mod regenerating;
mod state;

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3Swizzles};
use rayon::ThreadPool;
use rustc_hash::FxHashSet;
use talweg_worldgen::{
    Anchor, GENERATOR_VERSION, Skeleton,
    config::Refusal,
    discovery::Discovery,
    layout::{NodeKind, RegenerateError, RegenerationKind},
    places::Space,
};

use crate::{
    Input, Motion, Player, Quest, Save, StreamSettings, Streamer, Viewer,
    car::Car,
    physics::Physics,
    quest,
    regeneration::Pending,
    replay::Step,
    villagers::{self, Presence, Villager},
};
pub use interaction::Interaction;

/// The length of one step of the simulation.
pub const TICK_SECONDS: f32 = 1.0 / 60.0;

/// A longer frame slows the simulation down, rather than making the next frame longer still.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

/// A running level. Its state follows from the inputs of its ticks alone.
pub struct World {
    /// Whether touching a node takes its items, sets off its Fear or ends the level.
    pub has_triggers: bool,
    /// Set it to an empty list, and all that is done to the world from then on is added.
    pub recording: Option<Vec<Step>>,
    /// A point that ground streams round as well as the player, such as a free camera.
    pub onlooker: Option<Viewer>,
    skeleton: Arc<Skeleton>,
    streamer: Streamer,
    /// The ground round the player, which is kept while they are indoors.
    pub(crate) outdoors: Physics,
    indoors: Option<Physics>,
    pub(crate) player: Player,
    pub(crate) car: Option<Car>,
    /// Those two a tick ago.
    pub(crate) previous: (Player, Option<Car>),
    villagers: Vec<Villager>,
    ticks: u64,
    /// Time that frames have brought and no tick has used yet.
    spare_seconds: f32,
    /// A jump, a use or a regeneration asked for in a frame too short to hold a tick.
    waiting: Input,
    regeneration: Option<Pending>,
    pub(crate) quest: Quest,
    discovery: Option<Discovery>,
    /// The cells whose sight has changed since they were last taken.
    revealed: FxHashSet<IVec2>,
    events: Vec<WorldEvent>,
}

/// Something that happened in a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorldEvent {
    /// The layout was drawn again, and [`World::skeleton`] is the new one.
    Regenerated,
    /// A regeneration that was asked for did not happen.
    NotRegenerated(RegenerateError),
    /// The player took these items from a node.
    Took(Vec<String>),
    /// The player touched a place of Fear, and the layout is about to change.
    Feared,
    /// The player brought the key to the exit.
    Finished,
    /// The player went through a door, into this space.
    Entered(Space),
    /// The car finished a lap in this many ticks.
    Lapped(u32),
    /// The car passed a checkpoint by, so its lap does not count.
    MissedCheckpoint,
    /// The driver tried to get out while the car was moving.
    TooFastToGetOut,
    /// The driver tried to get out with no free ground beside the car.
    NoRoomToGetOut,
}

impl World {
    /// Puts the player at the spawn. Ground is made on `pool`, or else on rayon's global pool.
    pub fn new(
        skeleton: Arc<Skeleton>,
        settings: &StreamSettings,
        pool: Option<Arc<ThreadPool>>,
    ) -> Result<Self, Refusal> {
        let player = Player { heading: skeleton.spawn_heading, ..Player::at(skeleton.spawn) };
        let car = Car::on_the_grid(&skeleton);
        let mut world = Self {
            has_triggers: false,
            recording: None,
            onlooker: None,
            streamer: Streamer::new(Arc::clone(&skeleton), settings, pool)?,
            outdoors: Physics::new(&skeleton.solids),
            indoors: None,
            skeleton,
            player,
            car,
            previous: (player, car),
            villagers: Vec::new(),
            ticks: 0,
            spare_seconds: 0.0,
            waiting: Input::default(),
            regeneration: None,
            quest: Quest::default(),
            discovery: None,
            revealed: FxHashSet::default(),
            events: Vec::new(),
        };
        world.furnish();
        Ok(world)
    }

    /// Takes up a save of this level, with triggers on.
    ///
    /// On land from another generator the ground may differ a little, so the player is set back on it.
    #[must_use]
    pub fn resumed(mut self, save: &Save) -> Self {
        (self.has_triggers, self.quest) = (true, save.quest.clone());
        if let Some(Motion { ticks, player, regeneration, car }) = save.motion {
            let level = &self.skeleton;
            let is_exact = save.generator_version == GENERATOR_VERSION
                && level.window.contains(player.outdoors(level).xz())
                && (player.space == Space::Outdoors
                    || level.places.interior(player.space).is_some());
            self.player = if is_exact { player } else { player.set_down(level) };
            if is_exact {
                self.car = self.car.map(|new| {
                    car.filter(|it| level.window.contains(it.position.xz())).unwrap_or(new)
                });
                self.villagers.clone_from(&save.villagers);
            }
            (self.previous, self.ticks) = ((self.player, self.car), ticks);
            self.furnish();
            regeneration.into_iter().for_each(|(step, wait)| self.commit_after(step, wait.into()));
        }
        self
    }

    /// Has the player look round as they go, starting from what they know.
    pub fn discover(&mut self, known: Discovery) {
        self.discovery = Some(known);
        self.look_round();
    }

    /// One frame: runs the ticks that are due, and streams round the player. Never blocks.
    ///
    /// `facing` is where the camera looks on the plan. Returns false if a tick had to wait.
    pub fn frame(&mut self, seconds: f32, input: Input, facing: Vec2) -> bool {
        self.waiting = Input {
            jump: input.jump || self.waiting.jump,
            interact: input.interact || self.waiting.interact,
            regenerate: input.regenerate.or(self.waiting.regenerate),
            ..input
        };
        self.frame_by(seconds, facing, |world| {
            let ran = world.tick(world.waiting);
            if ran {
                world.waiting = Input { regenerate: None, interact: false, ..input };
            }
            ran
        })
    }

    /// The same with an input for each tick: `tick` runs one, and says whether it could.
    pub fn frame_by(
        &mut self,
        seconds: f32,
        facing: Vec2,
        mut tick: impl FnMut(&mut Self) -> bool,
    ) -> bool {
        self.spare_seconds += seconds.min(LONGEST_FRAME_SECONDS);
        let mut kept_up = true;
        while self.spare_seconds >= TICK_SECONDS && kept_up {
            kept_up = tick(self);
            self.spare_seconds =
                if kept_up { self.spare_seconds - TICK_SECONDS } else { TICK_SECONDS };
        }
        let viewers = [Viewer { facing, ..self.viewer() }].into_iter().chain(self.onlooker);
        self.streamer.update(&viewers.collect::<Vec<_>>(), seconds);
        kept_up
    }

    /// Runs one tick, unless ground or a layout that it needs is missing. Returns whether it ran.
    pub fn tick(&mut self, input: Input) -> bool {
        let (here, _span) = (self.on_the_land().xz(), tracing::info_span!("tick").entered());
        if !self.commit_regeneration()
            || !self.outdoors.hold_ground(here, |key| self.streamer.collider(key))
        {
            return false;
        }
        input.regenerate.into_iter().for_each(|kind| self.start_regeneration(kind));
        if self.has_triggers && self.player.space == Space::Outdoors {
            self.touch_nodes();
        }
        if input.interact {
            self.interact();
        }
        self.previous = (self.player, self.car);
        match self.car {
            Some(car) if car.is_driven => self.drive(car, input.drive),
            _ => {
                let room = self.skeleton.places.interior(self.player.space);
                let bounds = room.map_or(&self.skeleton.window, |room| &room.bounds);
                let next = self.player.after(input, self.physics(), bounds);
                self.player = if room.is_some() { next.under_a_ceiling(self.player) } else { next };
            }
        }
        let player =
            Presence { space: self.player.space, at: self.player.feet.xz(), radius_m: 0.9 };
        let car = self.car.map(|car| Presence {
            space: Space::Outdoors,
            at: car.position.xz(),
            radius_m: 4.0,
        });
        villagers::tick(
            &mut self.villagers,
            &self.skeleton,
            here,
            &[player, car.unwrap_or(player)],
        );
        self.ticks += 1;
        self.look_round();
        self.record(Step::Ticks(1, input));
        true
    }

    /// Moves the car, and the player with it.
    fn drive(&mut self, car: Car, controls: Vec2) {
        let Some(shape) = &self.skeleton.places.car else { return };
        let mut next = car.after(controls, shape, &self.outdoors);
        let track = self.skeleton.ground.estate().and_then(|estate| estate.track.as_ref());
        let lap = track.and_then(|track| next.laps.follow(track, car.position, next.position));
        self.events.extend(lap);
        self.player = Player {
            feet: next.position,
            velocity: next.velocity,
            heading: next.anchor().heading(),
            ..self.player
        };
        self.car = Some(next);
    }

    /// What the player can meet in the space that they are in.
    pub(crate) fn physics(&self) -> &Physics {
        self.indoors.as_ref().unwrap_or(&self.outdoors)
    }

    /// Runs one tick, first blocking for any ground that it needs.
    pub fn tick_when_ready(&mut self, input: Input) {
        while !self.tick(input) {
            self.regeneration
                .iter()
                .filter(|pending| pending.due == self.ticks)
                .for_each(Pending::wait);
            let here = self.on_the_land().xz();
            self.streamer.wait(&[Viewer { position: here, ..self.viewer() }], |streamer| {
                streamer.is_solid(here)
            });
        }
    }

    /// Blocks until the player can stand where they are, with LOD 0 underfoot.
    pub fn wait_until_ready(&mut self) {
        let viewer = self.viewer();
        self.streamer.wait(&[viewer], |streamer| streamer.is_ready(viewer.position));
    }

    /// Sets the player on the ground at the nearest point of the window, outdoors and on foot.
    pub fn teleport(&mut self, to: Vec2) {
        self.record(Step::Teleport(to));
        let to = self.skeleton.window.grown(-crate::player::RADIUS_M).nearest(to);
        self.set_down(
            Space::Outdoors,
            Anchor { position: self.skeleton.ground.point_at(to), ..Anchor::default() },
        );
    }

    fn record(&mut self, step: Step) {
        let Some(steps) = &mut self.recording else { return };
        match (steps.last_mut(), step) {
            (Some(Step::Ticks(count, last)), Step::Ticks(_, input)) if *last == input => {
                *count += 1
            }
            _ => steps.push(step),
        }
    }

    /// Fear keeps until a regeneration under way is over.
    fn touch_nodes(&mut self) {
        let node = quest::touched(&self.skeleton, self.player.feet)
            .filter(|node| node.kind != NodeKind::Fear || self.regeneration.is_none());
        let Some(event) = node.and_then(|node| self.quest.touch(node, &self.skeleton)) else {
            return;
        };
        self.events.push(event.clone());
        if event == WorldEvent::Feared {
            self.start_regeneration(RegenerationKind::Fear);
        }
    }

    fn look_round(&mut self) {
        let here = self.on_the_land();
        let Some(discovery) = &mut self.discovery else { return };
        self.revealed.extend(discovery.look(&self.skeleton, here));
    }

    /// Takes what happened since the last call.
    pub fn drain_events(&mut self) -> impl Iterator<Item = WorldEvent> {
        self.events.drain(..)
    }

    /// Takes the cells whose sight has changed since the last call.
    pub fn take_revealed(&mut self) -> impl Iterator<Item = IVec2> + use<> {
        std::mem::take(&mut self.revealed).into_iter()
    }
}
