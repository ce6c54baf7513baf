//! The routes to every node, and to the key and the exit.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::layout::NodeKind;

use super::{Bot, Guide, ways};
use crate::{Input, World};

impl Bot<'_> {
    /// Follows the trails to every node, and then goes across country into the ruin.
    pub fn tour(&mut self) {
        let (level, here) = (Arc::clone(self.world.skeleton()), self.world.player().feet.xz());
        let mut legs = ways::round_the_nodes(&level, here);

        // The way to the ruin sets out from the spawn, which is in its district.
        let (last, spawn) =
            (legs.iter().flatten().last().map_or(here, |&end| end), level.spawn.xz());
        legs.extend(ways::by_trail(&level, last, &[spawn]));
        let ruin = level.layout.first(NodeKind::Ruin);
        legs.extend(ruin.and_then(|ruin| ways::across_country(&level, spawn, ruin.position.xz())));
        let count = legs.len() as f32;
        for (leg, way) in (1u16..).zip(legs) {
            self.follow(way, |_| false);
            (self.show_progress)(f32::from(leg) / count);
        }
        (0..12).for_each(|_| self.tick(Input::default()));
    }

    /// Fetches the key and brings it to the exit, finding a new way whenever Fear moves them.
    ///
    /// The world must have its triggers on.
    pub fn quest(&mut self) {
        while self.has_time() && !self.world.quest().is_finished {
            while self.has_time() && self.world.motion().regeneration.is_some() {
                self.tick(Input::default());
            }
            let (level, has_key) = (self.world.skeleton(), self.world.quest().has_key());
            let key = level.layout.first(NodeKind::Key).filter(|_| !has_key);
            let Some(way) = key.or(level.layout.first(NodeKind::Exit)).and_then(|goal| {
                ways::to_node(level, self.world.player().feet.xz(), goal.position.xz())
            }) else {
                break;
            };
            let before = self.world.quest().clone();
            self.follow(way, |world| *world.quest() != before);
            if *self.world.quest() == before {
                break;
            }
            (self.show_progress)(0.5 * f32::from(self.world.quest().has_key()));
        }
    }

    pub(super) fn follow(&mut self, way: Vec<Vec2>, is_enough: impl Fn(&World) -> bool) {
        let mut guide = Guide::new(way);
        while self.has_time()
            && !is_enough(self.world)
            && let Some(input) = guide.steer(self.world, true)
        {
            self.tick(input);
        }
        self.report.stuck += guide.stuck;
    }
}
