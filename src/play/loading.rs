//! Makes a level off the main thread.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use crate::level::Order;
use anyhow::{Result, anyhow};
use talweg_world::{StreamSettings, World};
use talweg_worldgen::{Progress, Skeleton};

/// A level on its way. Dropping this calls it off.
pub struct Loading {
    progress: Arc<Progress>,
    worker: Option<JoinHandle<Result<World>>>,
}

impl Loading {
    /// With no order, loads the greybox.
    pub fn start(order: Option<Order>, settings: &StreamSettings) -> Self {
        let (progress, settings) = (Arc::<Progress>::default(), settings.clone());
        let watched = Arc::clone(&progress);
        let worker = thread::spawn(move || {
            let level =
                order.map_or_else(|| Ok(Skeleton::greybox()), |order| order.make(&watched))?;
            let mut world = World::new(Arc::new(level), &settings, None)?;
            world.wait_until_ready();
            Ok(world)
        });
        Self { progress, worker: Some(worker) }
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The world, once the spawn can be stood on.
    pub fn finished(&mut self) -> Result<Option<World>> {
        let worker = self.worker.take_if(|worker| worker.is_finished());
        worker.map(|worker| worker.join().map_err(|_| anyhow!("generation crashed"))?).transpose()
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
