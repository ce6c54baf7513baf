//! Writes saves, screenshots and recordings in order, on a thread of its own.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result};
use talweg_world::{Replay, Save, Store, store::thumbnail_of};
use talweg_worldgen::Skeleton;

use super::photo::Photo;
use crate::{folders, output};

pub const THUMBNAIL: [u32; 2] = [384, 216];

/// Something to write, which may have words for the player afterwards.
type Chore = Box<dyn FnOnce() -> Result<Option<String>> + Send>;

pub struct Keeper {
    chores: mpsc::Sender<Chore>,
    reports: mpsc::Receiver<Result<String>>,
    thread: JoinHandle<()>,
}

impl Keeper {
    pub fn start() -> Self {
        let ((chores, to_do), (report, reports)) = (mpsc::channel::<Chore>(), mpsc::channel());
        let thread = thread::spawn(move || {
            let outcomes = to_do.into_iter().filter_map(|chore| chore().transpose());
            outcomes.for_each(|outcome| drop(report.send(outcome)));
        });
        Self { chores, reports, thread }
    }

    /// Into its named slot, or else its playthrough's autosave. With no photo, the old one stays.
    pub fn save(&self, store: Store, save: Save, level: Arc<Skeleton>, photo: Option<Arc<Photo>>) {
        self.add(move || {
            let path = store.slot_for(&save);
            store.write(&path, &save, &level).context("The game could not be saved")?;
            if let Some(photo) = photo {
                let [width, height] = THUMBNAIL;
                let filter = image::imageops::FilterType::Triangle;
                let small = image::DynamicImage::from(photo.develop()?)
                    .resize_to_fill(width, height, filter);
                output::write_png(&thumbnail_of(&path), &small.into_rgb8())?;
            }
            Ok(save.name.map(|name| format!("Saved as “{name}”")))
        });
    }

    pub fn screenshot(&self, photo: Arc<Photo>) {
        self.add(move || {
            let (folder, now) = (folders::screenshots(), jiff::ZonedDateTime::now());
            std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
            let path = folder.join(now.strftime("talweg-%Y-%m-%d-%H%M%S%.3f.png").to_string());
            output::write_png(&path, &photo.develop()?)?;
            Ok(Some(format!("Screenshot: {}", path.display())))
        });
    }

    pub fn record(&self, path: PathBuf, replay: Replay) {
        self.add(move || Ok(replay.write(&path).map(|()| None)?));
    }

    /// What has been done, or has failed, since the last call.
    pub fn reports(&self) -> impl Iterator<Item = Result<String>> {
        self.reports.try_iter()
    }

    /// Waits until all that was asked for so far is written.
    pub fn catch_up(&self) {
        let (done, is_done) = mpsc::channel();
        self.add(move || Ok(done.send(()).map(|()| None)?));
        let _ = is_done.recv();
    }

    /// Waits until all is written, and returns the first failure that nobody has heard of.
    pub fn finish(self) -> Result<()> {
        drop(self.chores);
        self.thread.join().map_err(|_| anyhow::anyhow!("the thread that saves crashed"))?;
        self.reports.into_iter().try_for_each(|report| report.map(drop))
    }

    fn add(&self, chore: impl FnOnce() -> Result<Option<String>> + Send + 'static) {
        // A send fails only if the thread has crashed, which `finish` reports.
        let _ = self.chores.send(Box::new(chore));
    }
}
