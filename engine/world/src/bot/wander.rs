//! The random route.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::Seed;

use super::Bot;
use crate::Input;

/// A goal is given up if it came no closer than [`PROGRESS_M`] in this many ticks.
const PATIENCE_TICKS: u64 = 120;
const PROGRESS_M: f32 = 2.0;
/// A bot that stays within [`STUCK_RADIUS_M`] for this many ticks, whatever it tries, is stuck.
const STUCK_TICKS: u64 = 3600;
const STUCK_RADIUS_M: f32 = 3.0;

impl Bot<'_> {
    /// Walks, sprints and jumps towards random goals, some of them outside the level or the room.
    pub fn wander(&mut self, seed: Seed) {
        let (seed, level) = (seed.stream("bot"), Arc::clone(self.world.skeleton()));
        let room = level.places.interior(self.world.player().space);
        let area = room.map_or(level.window.grown(40.0), |room| room.bounds);
        let (mut leg, mut closest, mut lingering) = (0, (f32::INFINITY, 0), (Vec2::MAX, 0));
        while self.has_time() {
            let (draw, here, now) = (
                |what: &str| seed.nth(leg).stream(what).unit(),
                self.world.player().feet.xz(),
                self.ticks,
            );
            // After a goal that was out of reach, the next may lie in any direction.
            let anywhere = area.min + area.size() * Vec2::new(draw("x"), draw("z"));
            let towards = if leg % 3 == 2 {
                area.centre() + Vec2::from_angle(7.0 * draw("x")) * area.size().x
            } else {
                anywhere
            } - here;
            let jump = seed.stream("jump").nth(now as i64).unit() < 0.004;
            self.tick(Input {
                direction: towards,
                sprint: draw("sprint") < 0.8,
                jump,
                ..Input::default()
            });
            if towards.length() < closest.0 - PROGRESS_M {
                closest = (towards.length(), now);
            } else if now - closest.1 > PATIENCE_TICKS {
                (leg, closest) = (leg + 1, (f32::INFINITY, now));
                (self.show_progress)(now as f32 / self.most_ticks as f32);
            }
            let is_stuck = now - lingering.1 >= STUCK_TICKS;
            match room.filter(|_| is_stuck) {
                // In a maze every goal may lie behind a wall. It is stuck only if it cannot walk out.
                Some(room) => self.follow_plan(room.floorplan(), room.exit.ahead(0.7).xz()),
                None => self.report.stuck += u32::from(is_stuck),
            }
            if is_stuck || here.distance(lingering.0) > STUCK_RADIUS_M {
                lingering = (here, now);
            }
        }
    }
}
