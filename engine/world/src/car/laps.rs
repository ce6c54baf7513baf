//! Times laps, each of which must cross every checkpoint in order.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use talweg_worldgen::places::Track;

use crate::WorldEvent;

/// A checkpoint reaches this far beyond the kerbs.
const LEEWAY_M: f32 = 6.0;

/// A car's times, in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Laps {
    /// The lap under way: how long it has taken, and the checkpoint that it needs next.
    pub running: Option<(u32, u16)>,
    /// How many are done.
    pub done: u32,
    /// The last of those.
    pub last: Option<u32>,
    /// The quickest.
    pub best: Option<u32>,
}

impl Laps {
    /// Follows one tick's move. Reports a lap that it ends, or a checkpoint crossed out of turn.
    ///
    /// The start line always starts a lap, so one that missed a checkpoint is simply not counted.
    pub(crate) fn follow(&mut self, track: &Track, from: Vec3, to: Vec3) -> Option<WorldEvent> {
        let crosses = |checkpoint: u16| {
            let line = track.checkpoint(checkpoint);
            let [before, after] = [from, to].map(|at| (at - line.position).dot(line.forward));
            before < 0.0
                && after >= 0.0
                && to.distance(line.position) < track.width_m / 2.0 + LEEWAY_M
        };
        if let Some((ticks, next)) = &mut self.running {
            *ticks = ticks.saturating_add(1);
            *next += u16::from(*next < track.checkpoints() && crosses(*next));
            if (*next..track.checkpoints()).skip(1).any(crosses) {
                return Some(WorldEvent::MissedCheckpoint);
            }
        }
        let (ticks, next) = crosses(0).then(|| self.running.replace((0, 1)))??;
        if next != track.checkpoints() {
            // One who only backed over the line and set out again has missed nothing.
            return (next > 1).then_some(WorldEvent::MissedCheckpoint);
        }
        (self.done, self.last) = (self.done.saturating_add(1), Some(ticks));
        self.best = Some(self.best.map_or(ticks, |best| best.min(ticks)));
        Some(WorldEvent::Lapped(ticks))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn a_lap_counts_only_past_every_checkpoint_and_one_that_is_missed_is_reported_at_the_next() {
        let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|it| 45.0 * it);
        let (track, mut laps) = (Track::from_spline(&corners, 0.0, 10.0, 0.0), Laps::default());
        assert_eq!(track.checkpoints(), 4);
        let mut cross = |number| {
            let line = track.checkpoint(number);
            laps.follow(&track, line.position - line.forward, line.position + line.forward)
        };
        assert_eq!([0, 0, 1, 2, 3].map(&mut cross), [const { None }; 5]);
        assert_eq!(cross(0), Some(WorldEvent::Lapped(4)));
        assert_eq!([1, 3].map(&mut cross), [None, Some(WorldEvent::MissedCheckpoint)]);
        assert_eq!((cross(0), laps.done), (Some(WorldEvent::MissedCheckpoint), 1));
    }
}
