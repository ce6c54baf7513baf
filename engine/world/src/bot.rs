//! Plays a level through the real controller and streaming, and counts what goes wrong.

use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::Seed;

use crate::{Input, TICK_SECONDS, World};

/// A bot streams once in this many ticks, like a player at 10 frames a second.
const TICKS_PER_FRAME: u64 = 6;
/// A goal is given up if it came no closer than [`PROGRESS_M`] in this many ticks.
const PATIENCE_TICKS: u64 = 120;
const PROGRESS_M: f32 = 2.0;
/// A bot that stays within [`STUCK_RADIUS_M`] for this many ticks, whatever it tries, is stuck.
const STUCK_TICKS: u64 = 3600;
const STUCK_RADIUS_M: f32 = 3.0;
/// Feet this far below the true ground have fallen through it.
const FALLEN_M: f32 = 0.25;

/// What went wrong on a walk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mishaps {
    /// Times that the player went through the ground.
    pub falls: u32,
    /// Minutes in which the player could not get away from one spot.
    pub stuck: u32,
    /// Ticks spent outside the level.
    pub breaches: u32,
}

/// Walks, sprints and jumps towards random goals, some of them outside the level.
pub fn wander(world: &mut World, seed: Seed, ticks: u64, mut on_frame: impl FnMut(u64)) -> Mishaps {
    let seed = seed.stream("bot");
    let area = world.skeleton().window.grown(40.0);
    let mut watch = Watch::default();
    let (mut leg, mut closest) = (0, (f32::INFINITY, 0));
    for tick in 0..ticks {
        let draw = |what: &str| seed.nth(leg).stream(what).unit();
        let towards =
            area.min + area.size() * Vec2::new(draw("x"), draw("z")) - world.player().feet.xz();
        let jump = seed.stream("jump").nth(tick as i64).unit() < 0.004;
        world.tick_when_ready(Input { direction: towards, sprint: draw("sprint") < 0.8, jump });
        if towards.length() < closest.0 - PROGRESS_M {
            closest = (towards.length(), tick);
        } else if tick - closest.1 > PATIENCE_TICKS {
            (leg, closest) = (leg + 1, (f32::INFINITY, tick));
        }
        if watch.after_tick(world, tick) {
            on_frame(tick);
        }
    }
    watch.mishaps
}

#[derive(Default)]
struct Watch {
    mishaps: Mishaps,
    /// A spot, and the tick since which the player has stayed near it.
    lingering: (Vec2, u64),
}

impl Watch {
    /// Returns whether the tick ended a frame.
    fn after_tick(&mut self, world: &mut World, tick: u64) -> bool {
        let feet = world.player().feet;
        self.mishaps.breaches += u32::from(!world.skeleton().window.contains(feet.xz()));
        if feet.xz().distance(self.lingering.0) > STUCK_RADIUS_M {
            self.lingering = (feet.xz(), tick);
        } else if tick - self.lingering.1 >= STUCK_TICKS {
            self.mishaps.stuck += 1;
            self.lingering.1 = tick;
        }
        if !tick.is_multiple_of(TICKS_PER_FRAME) {
            return false;
        }
        if feet.y < world.skeleton().ground.height_at(feet.xz()) - FALLEN_M {
            self.mishaps.falls += 1;
            world.teleport(feet.xz());
        }
        let viewer = world.viewer();
        world.streamer_mut().update(&[viewer], TICKS_PER_FRAME as f32 * TICK_SECONDS);
        world.streamer_mut().drain_events().for_each(drop);
        true
    }
}
