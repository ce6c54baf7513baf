//! A level with a player in it, advanced in fixed ticks.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::ThreadPool;
use talweg_worldgen::{
    Seed, Skeleton,
    config::Refusal,
    figure::Gait,
    layout::{RegenerateError, RegenerationKind},
};

use crate::{
    Input, Player, StreamSettings, Streamer, Viewer, physics::Physics, player::turned,
    regeneration::Pending,
};

/// The length of one step of the simulation.
pub const TICK_SECONDS: f32 = 1.0 / 60.0;

/// A longer frame slows the simulation down, rather than making the next frame longer still.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

/// A running level. Its state follows from the inputs of its ticks alone.
pub struct World {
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
    pool: Option<Arc<ThreadPool>>,
    regeneration: Option<Pending>,
    events: Vec<WorldEvent>,
}

/// Something that happened in a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorldEvent {
    /// The layout was drawn again, and [`World::skeleton`] is the new one.
    Regenerated,
    /// A regeneration that was asked for did not happen.
    NotRegenerated(RegenerateError),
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
            streamer: Streamer::new(Arc::clone(&skeleton), settings, pool.clone())?,
            physics: Physics::new(&skeleton.solids),
            skeleton,
            player,
            previous: player,
            ticks: 0,
            spare_seconds: 0.0,
            waiting: Input::default(),
            pool,
            regeneration: None,
            events: Vec::new(),
        })
    }

    /// One frame: runs the ticks that are due, and streams round the player. Never blocks.
    ///
    /// `facing` is where the camera looks on the plan. Returns false if a tick had to wait.
    pub fn frame(&mut self, seconds: f32, input: Input, facing: Vec2) -> bool {
        self.spare_seconds += seconds.min(LONGEST_FRAME_SECONDS);
        self.waiting = Input {
            jump: input.jump || self.waiting.jump,
            regenerate: input.regenerate.or(self.waiting.regenerate),
            ..input
        };
        let mut kept_up = true;
        while self.spare_seconds >= TICK_SECONDS && kept_up {
            kept_up = self.tick(self.waiting);
            self.spare_seconds =
                if kept_up { self.spare_seconds - TICK_SECONDS } else { TICK_SECONDS };
            if kept_up {
                self.waiting = Input { regenerate: None, ..input };
            }
        }
        self.streamer.update(&[Viewer { facing, ..self.viewer() }], seconds);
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
        self.previous = self.player;
        self.player = self.player.after(input, &self.physics, &self.skeleton.window);
        self.ticks += 1;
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
        let to = self.skeleton.window.grown(-crate::player::RADIUS_M).nearest(to);
        self.player = Player {
            walked_m: self.player.walked_m,
            ..Player::at(self.skeleton.ground.point_at(to))
        };
        self.previous = self.player;
    }

    /// One that is asked for while another is under way is ignored.
    fn start_regeneration(&mut self, kind: RegenerationKind) {
        match self.skeleton.regeneration_at(self.player.feet.xz(), kind) {
            _ if self.regeneration.is_some() => {}
            Ok(step) => {
                self.regeneration = Some(Pending::start(
                    Arc::clone(&self.skeleton),
                    step,
                    self.ticks,
                    self.pool.as_deref(),
                ))
            }
            Err(error) => self.events.push(WorldEvent::NotRegenerated(error)),
        }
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
        let steps = self
            .skeleton
            .layout
            .history
            .iter()
            .flat_map(|step| [step.tile.q.into(), step.tile.r.into(), step.kind as i64]);
        words.chain(steps).fold(Seed(self.ticks as i64), Seed::nth).0 as u64
    }
}
