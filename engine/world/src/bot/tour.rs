//! The route to every node.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::{
    Skeleton,
    layout::{Network, NodeKind},
    passability::WalkGraph,
};

use super::Bot;
use crate::Input;

/// A point of a way counts as passed from this near.
const PASSED_M: f32 = 0.9;
/// The bot jumps after this many ticks without passing one, and is stuck after ten times that.
const PATIENCE_TICKS: u64 = 45;

impl Bot<'_> {
    /// Follows the trails to every node, and then goes across country into the ruin.
    pub fn tour(&mut self) {
        let level = Arc::clone(self.world.skeleton());
        let network: Network = level.layout.trails().collect();
        let Some(start) = network.nearest(self.world.player().feet.xz()) else { return };
        let ruin = level.layout.first(NodeKind::Ruin).map(|ruin| ruin.position.xz());
        let stops: Vec<_> =
            level.layout.nodes().filter_map(|node| network.find(node.position.xz())).collect();
        let mut legs: Vec<Vec<_>> = network
            .tour(start, &stops)
            .into_iter()
            .map(|(_, way)| way.iter().map(|point| point.xz()).collect())
            .collect();

        // The way to the ruin sets out from the spawn, which is in its district.
        let last = legs.last().and_then(|way| network.find(*way.last()?)).unwrap_or(start);
        let back = network
            .find(level.spawn.xz())
            .map(|spawn| network.tour(last, &[spawn]))
            .unwrap_or_default();
        legs.extend(back.into_iter().map(|(_, way)| way.iter().map(|point| point.xz()).collect()));
        legs.extend(ruin.and_then(|ruin| across_country(&level, level.spawn.xz(), ruin)));
        for (leg, way) in legs.iter().enumerate() {
            self.follow(way);
            (self.show_progress)((leg + 1) as f32 / legs.len() as f32);
        }
        (0..12).for_each(|_| self.tick(Input::default()));
    }

    fn follow(&mut self, way: &[Vec2]) {
        for &point in way {
            let since = self.ticks;
            while self.has_time() && self.world.player().feet.xz().distance(point) > PASSED_M {
                let (towards, waited) = (point - self.world.player().feet.xz(), self.ticks - since);
                if waited > 10 * PATIENCE_TICKS {
                    self.report.stuck += 1;
                    self.world.teleport(point);
                }
                self.tick(Input {
                    direction: towards.normalize_or_zero(),
                    sprint: true,
                    jump: waited > PATIENCE_TICKS,
                    regenerate: None,
                });
            }
        }
    }
}

fn across_country(level: &Skeleton, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
    let mask = level.passability(
        &level.layout.districts.iter().find(|district| district.area.contains(to))?.area,
    );
    let mut way = WalkGraph::new(&mask).comfortable_way(&mask, from, to)?;
    way.retain(|&point| mask.allows(point));
    Some(way)
}
