//! Tells another thread how far generation has come, and lets that thread call it off.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// Shared between the thread that generates and the one that waits for it.
#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    share: AtomicU32,
    /// Each stage begun so far, with its time once it has ended. Results never read this.
    stages: Mutex<Vec<(&'static str, Duration)>>,
}

/// Generation was called off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("generation was cancelled")]
pub struct Cancelled;

impl Progress {
    /// Makes generation stop at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Relaxed))
    }

    /// Each stage begun so far, in order, with how long it took. One still running has zero.
    pub fn stages(&self) -> Vec<(&'static str, Duration)> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn advance(&self, share: f32) -> Result<(), Cancelled> {
        self.share.fetch_max(share.to_bits(), Relaxed);
        self.check()
    }

    /// Fails once it has been called off.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Does some work as a named stage.
    pub fn stage<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let stages = || self.stages.lock().unwrap_or_else(PoisonError::into_inner);
        stages().push((name, Duration::ZERO));
        let start = Instant::now();
        let result = tracing::info_span!("stage", name).in_scope(work);
        if let Some((_, time)) = stages().last_mut() {
            *time = start.elapsed();
        }
        result
    }
}
