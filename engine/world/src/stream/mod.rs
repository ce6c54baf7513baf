//! Keeps ground and colliders round the viewers.
//!
//! `schedule` says what is wanted, `workers` make it, and `cover` says what to draw of it. The
//! calling thread only hands things over.

mod cover;
mod schedule;
mod settings;
mod swap;
mod workers;

use std::{num::NonZero, sync::Arc};

use glam::Vec2;
use rayon::ThreadPool;
use rustc_hash::FxHashMap;
use talweg_worldgen::{
    Chunk, ChunkEvent, ChunkKey, ChunkPool, Document, Patch, Skeleton, config::Refusal,
};

use crate::physics::{self, Slab};
use cover::Cover;
use schedule::Piece;
pub use schedule::Viewer;
use settings::Rings;
pub use settings::StreamSettings;
pub(crate) use swap::Changes;
use swap::Swap;
use workers::{Made, Workers};

/// Counts of what a [`Streamer`] has done.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StreamStats {
    /// Chunks taken in.
    pub chunks: u64,
    /// Pieces that were asked for and then no longer wanted.
    pub cancelled: u64,
    /// For each chunk that the last update took in, the seconds since it was asked for.
    pub waits_seconds: Vec<f32>,
}

/// Streams a level's ground and colliders round any number of viewers.
///
/// If making a piece panics twice, that panic goes on in the thread that drives this.
pub struct Streamer {
    rings: Rings,
    frame_budget_kb: u32,
    cores: usize,
    workers: Workers,
    cover: Cover,
    colliders: FxHashMap<ChunkKey, Arc<Slab>>,
    swap: Option<Swap>,
    /// Each piece that is wanted and not here, with the time at which it was first asked for.
    asked: FxHashMap<Piece, f64>,
    clock_seconds: f64,
    events: Vec<ChunkEvent>,
    stats: StreamStats,
}

impl Streamer {
    /// Streams on `pool`, or else on rayon's global pool. Do not drive it from that pool's threads.
    pub fn new(
        skeleton: Arc<Skeleton>,
        settings: &StreamSettings,
        pool: Option<Arc<ThreadPool>>,
    ) -> Result<Self, Refusal> {
        settings.check()?;
        let rings = Rings::new(settings, skeleton.ground.region().bounds().size().x);
        Ok(Self {
            frame_budget_kb: settings.frame_budget_kb,
            cores: std::thread::available_parallelism().map_or(1, NonZero::get),
            workers: Workers::new(skeleton, rings.cells, pool),
            rings,
            cover: Cover::default(),
            colliders: FxHashMap::default(),
            swap: None,
            asked: FxHashMap::default(),
            clock_seconds: 0.0,
            events: Vec::new(),
            stats: StreamStats::default(),
        })
    }

    /// Goes over to other rings, another budget and another pool, and keeps what it holds.
    ///
    /// Chunks of another size need another streamer, so that one setting stays as it was.
    pub fn configure(
        &mut self,
        settings: &StreamSettings,
        pool: Option<Arc<ThreadPool>>,
    ) -> Result<(), Refusal> {
        let settings = StreamSettings { chunk_size_m: self.rings.cells, ..settings.clone() };
        settings.check()?;
        self.rings = Rings::new(&settings, self.level().ground.region().bounds().size().x);
        (self.frame_budget_kb, self.workers.pool) = (settings.frame_budget_kb, pool);
        Ok(())
    }

    /// The level that it makes pieces of.
    pub fn level(&self) -> Arc<Skeleton> {
        self.workers.level()
    }

    pub(crate) fn thread_pool(&self) -> Option<&ThreadPool> {
        self.workers.pool.as_deref()
    }

    fn chunks_per_frame(&self) -> usize {
        (self.frame_budget_kb as usize * 1024 / Chunk::bytes(self.rings.cells)).max(1)
    }

    /// One frame's work: takes in what the budget allows, lets go, and asks for more. Never blocks.
    pub fn update(&mut self, viewers: &[Viewer], seconds: f32) {
        let _span = tracing::info_span!("streaming").entered();
        self.clock_seconds += f64::from(seconds);
        self.stats.waits_seconds.clear();
        // One core is left to the frame itself.
        let threads = self.workers.threads().min(self.cores - 1).max(1);
        self.exchange(viewers, self.chunks_per_frame(), threads);
        self.cover.grow(&self.rings, seconds);
    }

    /// Blocks, with no budget, until `is_enough` or until all that the viewers want is here.
    pub fn wait(&mut self, viewers: &[Viewer], is_enough: impl Fn(&Self) -> bool) {
        loop {
            self.exchange(viewers, usize::MAX, self.workers.threads());
            self.cover.grow(&self.rings, f32::INFINITY);
            if self.asked.is_empty() || is_enough(self) {
                return;
            }
            self.workers.wait();
        }
    }

    /// Whether the colliders round a point are here.
    pub fn is_solid(&self, point: Vec2) -> bool {
        physics::cells_round(point).all(|key| self.colliders.contains_key(&key))
    }

    /// Whether one can stand at a point, with LOD 0 drawn underfoot.
    pub fn is_ready(&self, point: Vec2) -> bool {
        self.is_solid(point) && self.cover.shows(ChunkKey::containing(point, 0, self.rings.cells))
    }

    /// Takes the chunks that came and went since the last call.
    ///
    /// A chunk that comes and goes between two calls is left out, so memory stays bounded even if
    /// this is never called.
    pub fn drain_events(&mut self) -> impl Iterator<Item = ChunkEvent> {
        self.events.drain(..)
    }

    /// Replaces `patches` by those that cover all the land once, as seen from one of the viewers.
    pub fn patches(&self, viewer: Vec2, patches: &mut Vec<Patch>) {
        self.cover.patches(&self.rings, viewer, patches);
    }

    /// Whether some patches add up to all the land: the sixteen quarters of the four coarsest chunks.
    pub fn is_whole(&self, patches: &[Patch]) -> bool {
        let area = |lod: u8| 4u64.pow(lod.into());
        patches.iter().map(|patch| area(patch.chunk.lod)).sum::<u64>()
            == 16 * area(self.coarsest_lod())
    }

    /// How large its chunks are, and how many it holds.
    pub fn pool(&self) -> ChunkPool {
        ChunkPool { cells: self.rings.cells, capacity: self.rings.capacity() }
    }

    /// The LOD of the four chunks that hold all others.
    pub fn coarsest_lod(&self) -> u8 {
        self.rings.root_lod()
    }

    /// The chunks that are here now.
    pub fn resident(&self) -> usize {
        self.cover.len()
    }

    /// The chunks and colliders that are wanted and not here yet.
    pub fn waiting(&self) -> usize {
        self.asked.len()
    }

    /// What it has done.
    pub fn stats(&self) -> &StreamStats {
        &self.stats
    }

    pub(crate) fn collider(&self, key: ChunkKey) -> Option<&Arc<Slab>> {
        self.colliders.get(&key)
    }

    /// Goes over to a new layout. The colliders round `player` are remade at once, so no tick waits.
    pub(crate) fn change_level(&mut self, level: &Arc<Skeleton>, changes: Changes, player: Vec2) {
        self.workers.set_level(Arc::clone(level));
        self.colliders.retain(|&key, _| !changes.touch(key, physics::CELLS));
        for key in physics::cells_round(player) {
            self.colliders.entry(key).or_insert_with(|| Slab::new(level, key));
        }
        for key in
            self.swap.get_or_insert_default().add(changes, self.cover.keys(), self.rings.cells)
        {
            self.announce_left(key);
        }
    }

    fn exchange(&mut self, viewers: &[Viewer], budget: usize, threads: usize) {
        self.let_go(viewers);
        self.take_in(viewers, budget);
        self.finish_swap();
        let (stale, staged) = self.swap.as_ref().map(|swap| (&swap.stale, &swap.staged)).unzip();
        let mut missing = schedule::missing(&self.rings, viewers, |piece| match piece {
            Piece::Collider(key) => self.colliders.contains_key(&key),
            Piece::Ground(key) => {
                self.cover.contains(key) || staged.is_some_and(|staged| staged.contains(&key))
            }
        });
        let after_colliders =
            missing.iter().take_while(|piece| matches!(piece, Piece::Collider(_))).count();
        missing.splice(
            after_colliders..after_colliders,
            stale.into_iter().flatten().copied().map(Piece::Ground),
        );
        let mut before = std::mem::take(&mut self.asked);
        let since = |&piece: &Piece| (piece, before.remove(&piece).unwrap_or(self.clock_seconds));
        self.asked = missing.iter().map(since).collect();
        self.stats.cancelled += before.len() as u64;
        self.workers.request(&missing, threads);
    }

    fn let_go(&mut self, viewers: &[Viewer]) {
        self.colliders
            .retain(|&key, _| schedule::keeps(&self.rings, viewers, Piece::Collider(key)));
        let keeps = |key| schedule::keeps(&self.rings, viewers, Piece::Ground(key));
        let mut left = self.cover.evict(keeps);
        if let Some(swap) = &mut self.swap {
            swap.stale.retain(|&key| keeps(key));
            left.extend(swap.staged.extract_if(|&key| !keeps(key)));
        }
        left.into_iter().for_each(|key| self.announce_left(key));
    }

    fn announce_left(&mut self, key: ChunkKey) {
        let is_unheard = |event: &mut ChunkEvent| matches!(event, ChunkEvent::Arrived(chunk) | ChunkEvent::Staged(chunk) if chunk.key == key);
        let arrivals = self
            .events
            .extract_if(.., is_unheard)
            .filter(|event| matches!(event, ChunkEvent::Arrived(_)))
            .count();
        if arrivals == 0 {
            self.events.push(ChunkEvent::Left(key));
        }
    }

    fn finish_swap(&mut self) {
        if let Some(swap) = self.swap.take_if(|swap| swap.stale.is_empty()) {
            let new: Vec<_> =
                swap.staged.into_iter().filter(|&key| !self.cover.contains(key)).collect();
            new.into_iter().for_each(|key| self.cover.insert(key));
            self.events.push(ChunkEvent::Swapped);
        }
    }

    fn take_in(&mut self, viewers: &[Viewer], mut budget: usize) {
        while let Some(made) = self.workers.take(budget > 0) {
            if !schedule::keeps(&self.rings, viewers, made.piece()) {
                continue;
            }
            let asked_at = self.asked.remove(&made.piece());
            match made {
                Made::Collider(key, shape) => drop(self.colliders.insert(key, shape)),
                Made::Ground(chunk) => {
                    // A chunk with many plants counts for several.
                    budget = budget
                        .saturating_sub(1 + chunk.plant_bytes() / Chunk::bytes(self.rings.cells));
                    self.stats.chunks += 1;
                    if budget < self.chunks_per_frame() {
                        self.stats
                            .waits_seconds
                            .extend(asked_at.map(|at| (self.clock_seconds - at) as f32));
                    }
                    if let Some(swap) = self
                        .swap
                        .as_mut()
                        .filter(|swap| swap.changes.touch(chunk.key, self.rings.cells))
                    {
                        swap.stale.remove(&chunk.key);
                        swap.staged.insert(chunk.key);
                        self.events.push(ChunkEvent::Staged(*chunk));
                    } else {
                        self.cover.insert(chunk.key);
                        self.events.push(ChunkEvent::Arrived(*chunk));
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
