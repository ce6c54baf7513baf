//! A level with a player in it, advanced in fixed ticks.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::ThreadPool;
use rustc_hash::FxHashSet;
use talweg_worldgen::{
    GENERATOR_VERSION, Seed, Skeleton,
    config::Refusal,
    discovery::Discovery,
    figure::Gait,
    layout::{NodeKind, RegenerateError, Regeneration, RegenerationKind},
};

use crate::{
    COMMIT_TICKS, Input, Motion, Player, Quest, Save, StreamSettings, Streamer, Viewer,
    physics::Physics, player::turned, quest, regeneration::Pending, replay::Step,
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
    skeleton: Arc<Skeleton>,
    streamer: Streamer,
    pub(crate) physics: Physics,
    player: Player,
    previous: Player,
    ticks: u64,
    /// Time that frames have brought and no tick has used yet.
    spare_seconds: f32,
    /// A jump or regeneration asked for in a frame too short to hold a tick.
    waiting: Input,
    regeneration: Option<Pending>,
    quest: Quest,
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
}

impl World {
    /// Puts the player at the spawn. Ground is made on `pool`, or else on rayon's global pool.
    pub fn new(
        skeleton: Arc<Skeleton>,
        settings: &StreamSettings,
        pool: Option<Arc<ThreadPool>>,
    ) -> Result<Self, Refusal> {
        let player = Player { heading: skeleton.spawn_heading, ..Player::at(skeleton.spawn) };
        Ok(Self {
            has_triggers: false,
            recording: None,
            onlooker: None,
            streamer: Streamer::new(Arc::clone(&skeleton), settings, pool)?,
            physics: Physics::new(&skeleton.solids),
            skeleton,
            player,
            previous: player,
            ticks: 0,
            spare_seconds: 0.0,
            waiting: Input::default(),
            regeneration: None,
            quest: Quest::default(),
            discovery: None,
            revealed: FxHashSet::default(),
            events: Vec::new(),
        })
    }

    /// Takes up a save of this level, with triggers on.
    ///
    /// On land from another generator the ground may differ a little, so the player is set back on it.
    #[must_use]
    pub fn resumed(mut self, save: &Save) -> Self {
        (self.has_triggers, self.quest) = (true, save.quest.clone());
        if let Some(Motion { ticks, player, regeneration }) = save.motion {
            let is_exact = save.generator_version == GENERATOR_VERSION
                && self.skeleton.window.contains(player.feet.xz());
            self.player = if is_exact { player } else { player.set_down(&self.skeleton) };
            (self.previous, self.ticks) = (self.player, ticks);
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
            regenerate: input.regenerate.or(self.waiting.regenerate),
            ..input
        };
        self.frame_by(seconds, facing, |world| {
            let ran = world.tick(world.waiting);
            if ran {
                world.waiting = Input { regenerate: None, ..input };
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
        if !self.commit_regeneration()
            || !self.physics.hold_ground(self.player.feet.xz(), |key| self.streamer.collider(key))
        {
            return false;
        }
        input.regenerate.into_iter().for_each(|kind| self.start_regeneration(kind));
        if self.has_triggers {
            self.touch_nodes();
        }
        self.previous = self.player;
        self.player = self.player.after(input, &self.physics, &self.skeleton.window);
        self.ticks += 1;
        self.look_round();
        self.record(Step::Ticks(1, input));
        true
    }

    /// Runs one tick, first blocking for any ground that it needs.
    pub fn tick_when_ready(&mut self, input: Input) {
        while !self.tick(input) {
            self.regeneration
                .iter()
                .filter(|pending| pending.due == self.ticks)
                .for_each(Pending::wait);
            let here = self.player.feet.xz();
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

    /// Sets the player on the ground at the nearest point of the window.
    pub fn teleport(&mut self, to: Vec2) {
        self.record(Step::Teleport(to));
        let to = self.skeleton.window.grown(-crate::player::RADIUS_M).nearest(to);
        self.player = Player {
            walked_m: self.player.walked_m,
            ..Player::at(self.skeleton.ground.point_at(to))
        };
        self.previous = self.player;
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
        let Some(discovery) = &mut self.discovery else { return };
        self.revealed.extend(discovery.look(&self.skeleton, self.player.feet));
    }

    /// One that is asked for while another is under way is ignored.
    fn start_regeneration(&mut self, kind: RegenerationKind) {
        match self.skeleton.regeneration_at(self.player.feet.xz(), kind) {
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
        self.events.push(match outcome {
            Ok((level, changes)) => {
                self.streamer.change_level(&level, changes, self.player.feet.xz());
                self.skeleton = level;
                WorldEvent::Regenerated
            }
            Err(error) => WorldEvent::NotRegenerated(error),
        });
        true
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
        Motion { ticks: self.ticks, player: self.player, regeneration }
    }

    /// The player after the last tick.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The player as this frame should draw them, between the last two ticks.
    pub fn gait(&self) -> Gait {
        let (from, to, share) = (&self.previous, &self.player, self.spare_seconds / TICK_SECONDS);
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
        const STEP_M: f32 = 0.9;
        let hit = self.physics.ray(point + Vec3::Y * STEP_M, Vec3::NEG_Y, 2.0 * STEP_M);
        hit.filter(|&(drop_m, _)| drop_m > 0.0)
            .map_or(point.y, |(drop_m, _)| point.y + STEP_M - drop_m)
    }

    /// The player, as something that ground streams round.
    pub fn viewer(&self) -> Viewer {
        Viewer {
            position: self.gait().feet.xz(),
            velocity: self.player.velocity.xz(),
            facing: Vec2::ZERO,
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
        let Player { feet, velocity, heading, standing, walked_m } = self.player;
        let floats =
            [feet.to_array(), velocity.to_array(), [heading, f32::from(standing), 0.0]].concat();
        let words = floats
            .iter()
            .map(|value| i64::from(value.to_bits()))
            .chain([walked_m.to_bits() as i64]);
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
