//! Regenerations. One in play is made on the workers, and committed a fixed number of ticks later.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use crossbeam_channel::Receiver;
use glam::Vec2;
use rayon::ThreadPool;
use talweg_worldgen::{
    Cancelled, Progress, Rect, Skeleton,
    layout::{RegenerateError, Regeneration},
};

use crate::stream::Changes;

/// Half a second. A sprinting player cannot get off pinned ground in that time.
pub const COMMIT_TICKS: u64 = 30;

/// Takes a level through regenerations that were made before.
///
/// One that no longer fits is left out. The first such refusal is returned beside the level.
pub fn retrace(
    mut level: Skeleton,
    steps: &[Regeneration],
    progress: &Progress,
) -> Result<(Skeleton, Option<RegenerateError>), Cancelled> {
    let mut refusal = None;
    for &step in steps {
        progress.check()?;
        match progress.stage("regeneration", || level.regenerated(step)) {
            Ok(next) => level = next,
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    Ok((level, refusal))
}

type Outcome = Result<(Arc<Skeleton>, Changes), RegenerateError>;

pub(crate) struct Pending {
    /// The tick before which it commits. That tick waits for it if need be.
    pub due: u64,
    pub step: Regeneration,
    outcome: Receiver<Outcome>,
}

impl Pending {
    pub fn start(
        level: Arc<Skeleton>,
        step: Regeneration,
        due: u64,
        pool: Option<&ThreadPool>,
    ) -> Self {
        let (sender, outcome) = crossbeam_channel::bounded(1);
        let work = move || {
            let with_changes = |next: Skeleton| {
                next.survey_places(Rect::around(
                    next.board().centre(step.tile),
                    Vec2::splat(600.0),
                ));
                let changes = Changes::new(&next.changes_since(&level));
                (Arc::new(next), changes)
            };
            // A send fails only when the world is gone.
            let outcome =
                catch_unwind(AssertUnwindSafe(|| level.regenerated(step).map(with_changes)));
            let _ = sender.send(outcome.unwrap_or(Err(RegenerateError::Crashed)));
        };
        match pool {
            Some(pool) => pool.spawn(work),
            None => rayon::spawn(work),
        }
        Self { due, step, outcome }
    }

    pub fn take(&self) -> Option<Outcome> {
        self.outcome.try_recv().ok()
    }

    /// Sleeps until there is an outcome to take.
    pub fn wait(&self) {
        let mut select = crossbeam_channel::Select::new();
        select.recv(&self.outcome);
        select.ready();
    }
}
