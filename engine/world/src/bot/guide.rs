//! Steers the player along a way, one tick at a time.

use std::collections::VecDeque;

use glam::{Vec2, Vec3Swizzles};

use crate::{Input, World};

/// A point of a way counts as passed from this near.
const PASSED_M: f32 = 0.9;
/// It jumps after this many ticks without passing one, and is stuck after ten times that.
const PATIENCE_TICKS: u32 = 45;
/// Ways ignore props and trunks. Points this near may lie in one, and are given up after a step aside.
const OBSTACLE_M: f32 = 4.0;

/// Steers the player along a way.
#[derive(Clone, Debug)]
pub struct Guide {
    way: VecDeque<Vec2>,
    waited: u32,
    /// Times that it could not get on, and set the player down at the next point.
    pub stuck: u32,
}

impl Guide {
    /// Along these points, which should be a few metres apart.
    pub fn new(way: impl IntoIterator<Item = Vec2>) -> Self {
        Self { way: way.into_iter().collect(), waited: 0, stuck: 0 }
    }

    /// The input for the next tick, until the way's end.
    pub fn steer(&mut self, world: &mut World, sprint: bool) -> Option<Input> {
        let here = world.player().feet.xz();
        let has_stepped_aside = [4, 8].map(|it| it * PATIENCE_TICKS).contains(&self.waited);
        let passed_m =
            |left: usize| if has_stepped_aside && left > 1 { OBSTACLE_M } else { PASSED_M };
        while self.way.front().is_some_and(|point| point.distance(here) <= passed_m(self.way.len()))
        {
            self.way.pop_front();
            self.waited = 0;
        }
        let point = *self.way.front()?;
        if self.waited > 10 * PATIENCE_TICKS {
            self.stuck += 1;
            world.teleport(point);
        }
        let jump = self.waited > PATIENCE_TICKS * if sprint { 1 } else { 2 };
        let ahead = (point - here).normalize_or_zero();
        // What a jump does not clear, it tries to get round: to one side, and then further to the other.
        let (direction, sprint) = match self.waited / PATIENCE_TICKS {
            3 => (ahead.perp(), false),
            6 | 7 => (-ahead.perp(), false),
            _ => (ahead, sprint),
        };
        self.waited += 1;
        Some(Input { direction, sprint, jump, ..Input::default() })
    }
}
