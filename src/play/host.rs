//! The GPU, the threads and the settings that a level runs on. A clone lets a worker load one.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec2;
use rayon::ThreadPool;
use talweg_render::{Gpu, TimeOfDay};
use talweg_world::{Save, Store, Streamer, Viewer, World};
use talweg_worldgen::{Progress, Skeleton};

use crate::{folders, level::Order, scenery::Scenery, settings::Settings};

#[derive(Clone)]
pub struct Host {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub settings: Settings,
    /// With none, rayon's global pool, which has the number of workers that the program began with.
    pub pool: Option<Arc<ThreadPool>>,
}

impl Host {
    pub fn store(&self) -> Store {
        folders::cached_store(&self.settings)
    }

    /// Does work whose parallel parts run on the chosen number of threads.
    pub fn on_workers<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn make(&self, order: &Order, progress: &Progress) -> Result<Skeleton> {
        self.on_workers(|| order.make(&self.store(), progress))
    }

    /// A game as it stands at its start, with all its rings on the GPU.
    pub fn load(&self, order: &Order, progress: &Progress) -> Result<(Save, World, Scenery)> {
        let level = self.make(order, progress)?;
        let (save, mut world) = order.begin(level, &self.settings.stream, self.pool.clone())?;
        let time = save.hours.map_or_else(TimeOfDay::default, |hours| TimeOfDay { hours });
        let here = world.viewer().position;
        let scenery = progress.stage("scenery", || self.dress(world.streamer_mut(), here, time));
        Ok((save, world, scenery))
    }

    /// A new streamer of a level, with all its rings on the GPU.
    pub fn restream(
        &self,
        level: Arc<Skeleton>,
        here: Vec2,
        time: TimeOfDay,
    ) -> Result<(Streamer, Scenery)> {
        let mut streamer = Streamer::new(level, &self.settings.stream, self.pool.clone())?;
        let scenery = self.dress(&mut streamer, here, time);
        Ok((streamer, scenery))
    }

    pub fn dress(&self, streamer: &mut Streamer, here: Vec2, time: TimeOfDay) -> Scenery {
        let (level, pool) = (streamer.level(), streamer.pool());
        // The rings fill in less time than the shaders take to compile.
        let mut scenery = std::thread::scope(|scope| {
            scope.spawn(|| {
                streamer.wait(&[Viewer { position: here, ..Viewer::default() }], |_| false)
            });
            Scenery::new(&self.gpu, self.format, &self.settings.render, time, &level, pool)
        });
        streamer.drain_events().for_each(|event| scenery.renderer.apply(&event));
        scenery
    }
}
