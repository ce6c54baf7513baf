//! Work off the main thread.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use anyhow::{Result, anyhow};
use talweg_worldgen::Progress;

/// Something on its way. Dropping this calls it off.
pub struct Job<T> {
    progress: Arc<Progress>,
    worker: Option<JoinHandle<Result<T>>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::<Progress>::default();
        let watched = Arc::clone(&progress);
        Self { progress, worker: Some(thread::spawn(move || work(&watched))) }
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The outcome, once.
    pub fn finished(&mut self) -> Option<Result<T>> {
        let worker = self.worker.take_if(|worker| worker.is_finished())?;
        Some(worker.join().unwrap_or_else(|_| Err(anyhow!("a worker thread crashed"))))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
