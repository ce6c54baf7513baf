//! Generation that keeps what its stages made, so that a change reruns only those after it.
//!
//! A stage's key is a hash of its own part of the preset and of the key of the stage before.

use std::{
    any::Any,
    cell::RefCell,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde::Serialize;

use super::lands::{erode, land_key};
use crate::{
    Cover, GenerateError, Ground, LevelSpec, Progress, Rect, RegionSettings, Seed, Skeleton,
    layout::Layout,
};

/// A sketch is eroded on about this many cells a side.
const SKETCH_CELLS: u32 = 256;

/// Names all that a stage's result follows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key(i64);

impl Key {
    pub fn of(inputs: &impl Serialize) -> Self {
        Self(0).and(inputs)
    }

    pub fn and(self, inputs: &impl Serialize) -> Self {
        let text = ron::to_string(inputs).expect("a spec holds only plain data");
        Self(Seed(self.0).stream(&text).0)
    }
}

/// What a stage made.
#[derive(Clone)]
struct Kept {
    key: Key,
    result: Arc<dyn Any + Send + Sync>,
    /// How many of those before it in its list are stages inside it.
    parts: usize,
}

/// The stages that a level used, each listed as it ended.
#[derive(Default)]
struct Shelf {
    last: Vec<Kept>,
    before_last: Vec<Kept>,
    /// Drafts that were called off must not pile up, nor push out the levels before them.
    last_draft: Vec<Kept>,
}

impl Shelf {
    /// A stage, after those inside it.
    fn find(&self, key: Key) -> Option<&[Kept]> {
        [&self.last, &self.before_last, &self.last_draft].into_iter().find_map(|list| {
            let place = list.iter().position(|kept| kept.key == key)?;
            Some(&list[place - list[place].parts..=place])
        })
    }
}

/// The making of one level in a workshop.
pub(super) struct Job<'a> {
    workshop: &'a Workshop,
    used: RefCell<Vec<Kept>>,
}

/// Makes levels with the same bytes as [`Skeleton::generate`], and reuses what they share.
///
/// It keeps the stages of the last two levels, so that undoing a change is quick too.
#[derive(Default)]
pub struct Workshop(Mutex<Shelf>);

impl Workshop {
    /// Makes a level. [`Progress::stages`] lists only the stages that had to run.
    pub fn generate(
        &self,
        spec: &LevelSpec,
        progress: &Progress,
    ) -> Result<Skeleton, GenerateError> {
        let job = Job { workshop: self, used: RefCell::default() };
        let level = Skeleton::staged(spec, Stages { job: Some(&job), progress });
        let (mut shelf, used) = (self.shelf(), job.used.into_inner());
        match level {
            Err(GenerateError::Refused(_)) => {}
            Err(GenerateError::Cancelled(_)) => shelf.last_draft = used,
            _ => shelf.before_last = std::mem::replace(&mut shelf.last, used),
        }
        level
    }

    /// A rough look at the land, in a small share of the time, unless it is eroded already.
    ///
    /// It has the large forms of the finished land, and no water, layout or plants. Its window is
    /// only passed on, since the real one is not yet chosen.
    pub fn sketch(
        &self,
        spec: &LevelSpec,
        window: Rect,
        progress: &Progress,
    ) -> Result<Option<Skeleton>, GenerateError> {
        spec.check()?;
        let mut rough = spec.clone();
        let RegionSettings { cells, cell_size_m } = &mut rough.preset.region;
        while *cells > SKETCH_CELLS && cells.is_multiple_of(256) {
            (*cells, *cell_size_m) = (*cells / 2, *cell_size_m * 2.0);
        }
        let is_eroded = self.shelf().find(land_key(spec, 0, None)).is_some();
        if is_eroded || spec.is_given() || rough == *spec {
            return Ok(None);
        }
        let region = erode(&rough, 0, None, Stages { job: None, progress })?.1;
        let ground =
            Ground::new(region, Arc::new(Cover::plain(&window)), &spec.preset.detail, spec.seed);
        let spawn = (ground.point_at(window.centre()), 0.0);
        Ok(Some(Skeleton::assemble(spec, &ground, window, Layout::default(), spawn)))
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs stages, or finds their results in a workshop.
#[derive(Clone, Copy)]
pub(super) struct Stages<'a> {
    pub job: Option<&'a Job<'a>>,
    pub progress: &'a Progress,
}

impl Stages<'_> {
    /// The result of one timed stage, which does not begin once generation has been called off.
    pub fn run<T: Clone + Send + Sync + 'static>(
        self,
        name: &'static str,
        key: Key,
        work: impl FnOnce() -> Result<T, GenerateError>,
    ) -> Result<T, GenerateError> {
        self.progress.check()?;
        self.keep(key.and(&name), || self.progress.stage(name, work))
    }

    /// The result of work that may fail, and that times its own stages.
    pub fn keep<T: Clone + Send + Sync + 'static, E>(
        self,
        key: Key,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(Job { workshop, used }) = self.job else { return work() };
        if let Some(stages @ [.., kept]) = workshop.shelf().find(key)
            && let Some(result) = kept.result.downcast_ref::<T>()
        {
            // Those inside it stay too, for the next change that needs only some of them.
            used.borrow_mut().extend_from_slice(stages);
            return Ok(result.clone());
        }
        let first = used.borrow().len();
        let result = work()?;
        let parts = used.borrow().len() - first;
        used.borrow_mut().push(Kept { key, result: Arc::new(result.clone()), parts });
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Chunk, ChunkKey,
        tests::{VALLEY, spec},
    };

    #[test]
    fn a_change_reruns_only_the_stages_after_it_and_gives_what_play_would() {
        type Edit = fn(&mut LevelSpec);
        let cases: [(Edit, &str); 10] = [
            (|_| {}, "species relief erosion window cover water layout woodland"),
            (|spec| spec.palette.autumn = 1.0, ""),
            (|spec| spec.preset.discovery.radius_m = 90.0, ""),
            (|spec| spec.preset.vegetation.canopy.spacing_m = 7.0, "species woodland"),
            (|spec| spec.species.get_mut("oak").unwrap().tilt = 0.3, "species woodland"),
            (|spec| spec.preset.layout.nodes.benches = 2, "layout woodland"),
            (|spec| spec.preset.detail.gain = 0.45, "water layout woodland"),
            (|spec| spec.preset.cover.forest[1] -= 0.01, "cover water layout woodland"),
            (|spec| spec.preset.water.source_ha = 39.0, "window water layout woodland"),
            (
                |spec| spec.preset.erosion.steps += 1,
                "relief erosion window cover water layout woodland",
            ),
        ];
        let (workshop, mut spec) = (Workshop::default(), spec("valley", 1));
        for (number, (edit, expected)) in cases.into_iter().enumerate() {
            edit(&mut spec);
            let progress = Progress::default();
            let level = workshop.generate(&spec, &progress).unwrap();
            let ran: Vec<_> = progress.stages().into_iter().map(|(name, _)| name).collect();
            assert_eq!(ran.join(" "), expected, "case {number}");
            assert_eq!((&*level.spec, level.look.palette.autumn), (&spec, spec.palette.autumn));
            if [4, 5, 8].contains(&number) {
                let fresh = Skeleton::generate(&spec, &Progress::default()).unwrap();
                let key = ChunkKey::containing(level.window.min + 90.0, 0, 64);
                let plants = |level: &Skeleton| Chunk::generate(&level.ground, key, 64).plants;
                assert_eq!(
                    (level.signature(), plants(&level)),
                    (fresh.signature(), plants(&fresh))
                );
            }
        }
    }

    #[test]
    fn a_sketch_has_the_large_forms_of_the_land_and_is_made_only_when_erosion_must_run() {
        let (workshop, progress) = (Workshop::default(), Progress::default());
        let sketch = workshop.sketch(&VALLEY.spec, VALLEY.window, &progress).unwrap().unwrap();
        let lattice = crate::Lattice::centred(30, 256.0);
        let [rough, fine] = [&sketch, &*VALLEY].map(|level| level.ground.heights(&lattice));
        let apart_m: f32 = rough.cells().iter().zip(fine.cells()).map(|(a, b)| (a - b).abs()).sum();
        let (low_m, high_m) = fine.range();
        assert!(apart_m / 900.0 < 0.06 * (high_m - low_m), "{} m apart", apart_m / 900.0);

        workshop.generate(&VALLEY.spec, &progress).unwrap();
        assert!(workshop.sketch(&VALLEY.spec, VALLEY.window, &progress).unwrap().is_none());
    }
}
