//! A value that is worked out in the background, again whenever what it follows from changes.

use std::time::{Duration, Instant};

use anyhow::Result;
use talweg_worldgen::Progress;

use crate::play::job::Job;

pub struct Derived<K, T> {
    /// The last that was finished, which may be for an earlier key.
    pub value: Option<T>,
    /// Why the last attempt gave none.
    pub fault: Option<String>,
    pub took: Duration,
    key: Option<K>,
    job: Option<Job<(T, Duration)>>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { value: None, fault: None, took: Duration::ZERO, key: None, job: None }
    }
}

impl<K: PartialEq + Clone, T: Send + 'static> Derived<K, T> {
    /// Starts the work for a new key, and calls off that for the old. Is true when a value has just come.
    pub fn follow<W>(&mut self, key: &K, work: impl FnOnce() -> W) -> bool
    where
        W: FnOnce(&Progress) -> Result<T> + Send + 'static,
    {
        if self.key.as_ref() != Some(key) {
            let (work, start) = (work(), Instant::now());
            self.job = Some(Job::start(move |progress| Ok((work(progress)?, start.elapsed()))));
            (self.key, self.fault) = (Some(key.clone()), None);
        }
        let Some(outcome) = self.job.as_mut().and_then(Job::finished) else { return false };
        self.job = None;
        let outcome = outcome.map(|(value, took)| (self.value, self.took) = (Some(value), took));
        self.fault = outcome.err().map(|error| format!("{error:#}"));
        self.fault.is_none()
    }

    /// How the work is going, if there is any.
    pub fn progress(&self) -> Option<&Progress> {
        self.job.as_ref().map(Job::progress)
    }

    /// The value, if it is for this key.
    pub fn current(&mut self, key: &K) -> Option<&mut T> {
        let is_current =
            self.key.as_ref() == Some(key) && self.job.is_none() && self.fault.is_none();
        self.value.as_mut().filter(|_| is_current)
    }
}
