//! Times laps, each of which must cross every checkpoint in order.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use talweg_worldgen::places::Track;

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
    /// Follows one tick's move. Returns the time of a lap that it ends.
    ///
    /// The start line always starts a lap, so one that missed a checkpoint is simply not counted.
    pub(crate) fn follow(&mut self, track: &Track, from: Vec3, to: Vec3) -> Option<u32> {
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
        }
        let ended = crosses(0).then(|| self.running.replace((0, 1)))??;
        let ticks = (ended.1 == track.checkpoints()).then_some(ended.0)?;
        (self.done, self.last) = (self.done.saturating_add(1), Some(ticks));
        self.best = Some(self.best.map_or(ticks, |best| best.min(ticks)));
        Some(ticks)
    }
}
