//! A level with a player in it, advanced in fixed ticks.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::ThreadPool;
use rustc_hash::FxHashSet;
use talweg_worldgen::{
    Anchor, GENERATOR_VERSION, Rect, Seed, Skeleton,
    config::Refusal,
    discovery::Discovery,
    figure::Gait,
    layout::{NodeKind, RegenerateError, Regeneration, RegenerationKind},
    places::Space,
};

use crate::{
    COMMIT_TICKS, Input, Motion, Player, Quest, Save, StreamSettings, Streamer, Viewer,
    car::Car,
    physics::Physics,
    player::turned,
    quest,
    regeneration::Pending,
    replay::Step,
    villagers::{self, Presence, Villager},
};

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
    pub(crate) skeleton: Arc<Skeleton>,
    streamer: Streamer,
    /// The ground round the player, which is kept while they are indoors.
    pub(crate) outdoors: Physics,
    pub(crate) indoors: Option<Physics>,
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
    pub(crate) events: Vec<WorldEvent>,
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
        self.events.extend(lap.map(WorldEvent::Lapped));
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

    /// One that is asked for while another is under way is ignored.
    fn start_regeneration(&mut self, kind: RegenerationKind) {
        let step = match self.player.space {
            Space::Outdoors => self.skeleton.regeneration_at(self.player.feet.xz(), kind),
            Space::Behind(_) => Err(RegenerateError::Indoors),
        };
        match step {
            _ if self.regeneration.is_some() => {}
            Ok(step) => self.commit_after(step, COMMIT_TICKS),
            Err(error) => self.events.push(WorldEvent::NotRegenerated(error)),
        }
    }

    fn commit_after(&mut self, step: Regeneration, ticks: u64) {
        let (level, pool) = (Arc::clone(&self.skeleton), self.streamer.thread_pool());
        self.regeneration = Some(Pending::start(level, step, self.ticks + ticks, pool));
    }

    /// Returns false if one is due and not finished.
    fn commit_regeneration(&mut self) -> bool {
        let Some(pending) = self.regeneration.as_ref().filter(|pending| pending.due == self.ticks)
        else {
            return true;
        };
        let Some(outcome) = pending.take() else { return false };
        self.regeneration = None;
        let event = match outcome {
            Ok((level, changes)) => {
                self.streamer.change_level(&level, changes, self.on_the_land().xz());
                self.take_up(level);
                WorldEvent::Regenerated
            }
            Err(error) => WorldEvent::NotRegenerated(error),
        };
        self.events.push(event);
        true
    }

    /// Goes over to a new layout. The villagers of a hamlet that moved wake again where it is now.
    fn take_up(&mut self, level: Arc<Skeleton>) {
        let old = std::mem::replace(&mut self.skeleton, Arc::clone(&level));
        self.villagers.retain(|villager| {
            let [was, is] =
                [&old, &level].map(|it| it.places.get(villager.place).map(|place| &place.solids));
            was == is
        });
        let is_moved = |car: &Car| {
            old.ground.height_at(car.position.xz()) != level.ground.height_at(car.position.xz())
        };
        if let Some((car, shape)) = self.car.filter(is_moved).zip(level.places.car.as_ref()) {
            let is_built_on =
                level.places.solids(Rect::around(car.position.xz(), Vec2::ONE)).next().is_some();
            let home = Car::on_the_grid(&level).filter(|_| is_built_on && !car.is_driven);
            let seated = || car.seated(shape, car.anchor(), |at| level.ground.height_at(at));
            self.car = Some(Car { laps: car.laps, ..home.unwrap_or_else(seated) });
        }
        self.furnish();
    }

    /// Takes what happened since the last call.
    pub fn drain_events(&mut self) -> impl Iterator<Item = WorldEvent> {
        self.events.drain(..)
    }

    /// Takes the cells whose sight has changed since the last call.
    pub fn take_revealed(&mut self) -> impl Iterator<Item = IVec2> + use<> {
        std::mem::take(&mut self.revealed).into_iter()
    }

    /// What the player has seen, since [`World::discover`].
    pub fn discovery(&self) -> Option<&Discovery> {
        self.discovery.as_ref()
    }

    /// What the player has done.
    pub fn quest(&self) -> &Quest {
        &self.quest
    }

    /// The rest of the simulated state.
    pub fn motion(&self) -> Motion {
        let under_way = |pending: &Pending| (pending.step, (pending.due - self.ticks) as u8);
        let regeneration = self.regeneration.as_ref().map(under_way);
        Motion { ticks: self.ticks, player: self.player, regeneration, car: self.car }
    }

    /// The player after the last tick.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// Where the player is on the land. Indoors, that is the door that they went in by.
    pub fn on_the_land(&self) -> Vec3 {
        self.player.outdoors(&self.skeleton)
    }

    /// The car after the last tick.
    pub fn car(&self) -> Option<Car> {
        self.car
    }

    /// The car as this frame should draw it.
    pub fn drawn_car(&self) -> Option<Car> {
        Some(self.previous.1?.towards(&self.car?, self.spare_seconds / TICK_SECONDS))
    }

    /// The villagers of the places near the player.
    pub fn villagers(&self) -> &[Villager] {
        &self.villagers
    }

    /// A villager as this frame should draw them.
    pub fn gait_of(&self, villager: &Villager) -> Gait {
        villager.gait(TICK_SECONDS - self.spare_seconds)
    }

    /// The player as this frame should draw them, between the last two ticks.
    pub fn gait(&self) -> Gait {
        let (from, to, share) = (&self.previous.0, &self.player, self.spare_seconds / TICK_SECONDS);
        let stepped_m = to.walked_m - from.walked_m;
        Gait {
            feet: from.feet.lerp(to.feet, share),
            heading: turned(from.heading, to.heading, share),
            speed: from.velocity.xz().lerp(to.velocity.xz(), share).length(),
            walked_m: from.walked_m + stepped_m * f64::from(share),
            flight: (!to.standing).then_some(to.velocity.y),
        }
    }

    /// The height of what a foot would rest on near a point by the player, or else of that point.
    pub fn floor(&self, point: Vec3) -> f32 {
        self.physics().floor(point, 0.9)
    }

    /// The player, as something that ground streams round.
    pub fn viewer(&self) -> Viewer {
        match self.player.space {
            Space::Outdoors => Viewer {
                position: self.gait().feet.xz(),
                velocity: self.player.velocity.xz(),
                facing: Vec2::ZERO,
            },
            Space::Behind(_) => Viewer { position: self.on_the_land().xz(), ..Viewer::default() },
        }
    }

    /// The level.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// What has streamed in.
    pub fn streamer(&self) -> &Streamer {
        &self.streamer
    }

    /// What has streamed in, to take its events or to stream round other viewers.
    pub fn streamer_mut(&mut self) -> &mut Streamer {
        &mut self.streamer
    }

    /// Equal for two worlds whose simulated state is the same to the bit.
    pub fn state_hash(&self) -> u64 {
        let Player { space, feet, velocity, heading, standing, walked_m } = self.player;
        let floats =
            [feet.to_array(), velocity.to_array(), [heading, f32::from(standing), 0.0]].concat();
        let others = self
            .car
            .iter()
            .flat_map(Car::numbers)
            .chain(self.villagers.iter().flat_map(Villager::numbers));
        let spaces =
            self.villagers.iter().map(|it| it.space).chain([space]).filter_map(
                |space| match space {
                    Space::Behind(door) => Some(i64::from(door.place) << 16 | i64::from(door.door)),
                    Space::Outdoors => None,
                },
            );
        let laps =
            self.car.iter().flat_map(|car| [car.laps.last, car.laps.best]).flatten().map(i64::from);
        let words = floats.into_iter().chain(others).map(|value| i64::from(value.to_bits()));
        let words = words.chain([walked_m.to_bits() as i64]).chain(spaces).chain(laps);
        let under_way = self.regeneration.as_ref().map(|pending| &pending.step);
        let steps = self.skeleton.layout.history.iter().chain(under_way);
        let steps =
            steps.flat_map(|step| [step.tile.q.into(), step.tile.r.into(), step.kind as i64]);
        let Quest { inventory, spent, is_finished } = &self.quest;
        let done = inventory.iter().map(|item| Seed(0).stream(item).0);
        let done = done.chain(spent.iter().map(|&id| id.into())).chain(is_finished.then_some(-1));
        words.chain(steps).chain(done).fold(Seed(self.ticks as i64), Seed::nth).0 as u64
    }
}
