//! Makes pieces on a rayon pool, most urgent first.
//!
//! The queue lives here rather than in rayon, so that it can be reordered and cut each frame. A few
//! pool tasks pull from it until it is empty or too many results are waiting, and never block.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Arc,
};

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use rayon::ThreadPool;
use rustc_hash::FxHashSet;
use talweg_worldgen::{Chunk, ChunkKey, Skeleton};

use super::schedule::Piece;
use crate::physics::Slab;

/// The most pieces that are being made or waiting to be taken in, which bounds their memory.
pub(super) const BACKLOG: usize = 48;

pub(super) enum Made {
    Collider(ChunkKey, Arc<Slab>),
    Ground(Box<Chunk>),
}

impl Made {
    pub fn piece(&self) -> Piece {
        match self {
            Self::Collider(key, _) => Piece::Collider(*key),
            Self::Ground(chunk) => Piece::Ground(chunk.key),
        }
    }
}

/// A piece or the panic that making it ended in, and the level that it was made from.
type Delivery = (std::thread::Result<Made>, Arc<Skeleton>);

pub(super) struct Workers {
    shared: Arc<Shared>,
    pub pool: Option<Arc<ThreadPool>>,
    colliders: Receiver<Delivery>,
    ground: Receiver<Delivery>,
}

struct Shared {
    cells: u32,
    queue: Mutex<Queue>,
    /// Colliders have their own channel, so that no tick waits behind a frame's budget for ground.
    colliders: Sender<Delivery>,
    ground: Sender<Delivery>,
}

struct Queue {
    level: Arc<Skeleton>,
    /// The most urgent is last.
    waiting: Vec<Piece>,
    /// Begun, and not yet taken in.
    begun: FxHashSet<Piece>,
    tasks: usize,
}

impl Workers {
    pub fn new(skeleton: Arc<Skeleton>, cells: u32, pool: Option<Arc<ThreadPool>>) -> Self {
        let (to_colliders, colliders) = crossbeam_channel::unbounded();
        let (to_ground, ground) = crossbeam_channel::unbounded();
        let shared = Shared {
            cells,
            queue: Mutex::new(Queue {
                level: skeleton,
                waiting: Vec::new(),
                begun: FxHashSet::default(),
                tasks: 0,
            }),
            colliders: to_colliders,
            ground: to_ground,
        };
        Self { shared: Arc::new(shared), pool, colliders, ground }
    }

    /// Makes all pieces from now on from another level, and none that were begun before count.
    pub fn set_level(&self, level: Arc<Skeleton>) {
        self.shared.queue.lock().level = level;
    }

    pub fn level(&self) -> Arc<Skeleton> {
        Arc::clone(&self.shared.queue.lock().level)
    }

    pub fn threads(&self) -> usize {
        self.pool
            .as_ref()
            .map_or_else(rayon::current_num_threads, |pool| pool.current_num_threads())
    }

    /// Replaces all work not yet begun by `pieces`, most urgent first, for up to `threads` threads.
    pub fn request(&self, pieces: &[Piece], threads: usize) {
        let mut queue = self.shared.queue.lock();
        let Queue { waiting, begun, tasks, .. } = &mut *queue;
        waiting.clear();
        waiting.extend(pieces.iter().rev().filter(|piece| !begun.contains(piece)));
        let more = threads.min(waiting.len()).saturating_sub(*tasks);
        *tasks += more;
        drop(queue);
        for _ in 0..more {
            let shared = Arc::clone(&self.shared);
            match &self.pool {
                Some(pool) => pool.spawn(move || shared.work()),
                None => rayon::spawn(move || shared.work()),
            }
        }
    }

    /// A finished collider, or else finished ground if `with_ground`.
    pub fn take(&self, with_ground: bool) -> Option<Made> {
        loop {
            let (made, level) = self
                .colliders
                .try_recv()
                .ok()
                .or_else(|| with_ground.then(|| self.ground.try_recv().ok())?)?;
            // Whoever drives the streamer can end cleanly, where a worker could only hang or abort.
            let made = made.unwrap_or_else(|panic| resume_unwind(panic));
            let mut queue = self.shared.queue.lock();
            queue.begun.remove(&made.piece());
            if Arc::ptr_eq(&level, &queue.level) {
                return Some(made);
            }
        }
    }

    /// Sleeps until there is something to take. Something must have been requested.
    pub fn wait(&self) {
        let mut either = crossbeam_channel::Select::new();
        either.recv(&self.colliders);
        either.recv(&self.ground);
        either.ready();
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.queue.lock().waiting.clear();
    }
}

impl Shared {
    fn work(&self) {
        while let Some((piece, level)) = self.next() {
            // A piece that panics is tried once more, in case the cause was a passing one.
            let attempt = || catch_unwind(AssertUnwindSafe(|| self.make(piece, &level)));
            let made = attempt().or_else(|_| attempt());
            let channel =
                if matches!(piece, Piece::Collider(_)) { &self.colliders } else { &self.ground };
            // A send fails only when the streamer is gone, and then nobody wants the piece.
            let _ = channel.send((made, level));
        }
    }

    fn make(&self, piece: Piece, level: &Skeleton) -> Made {
        match piece {
            Piece::Collider(key) => Made::Collider(key, Slab::new(level, key)),
            Piece::Ground(key) => {
                // Places come with their chunks, well before their villagers wake.
                if key.lod <= 1 {
                    level.survey_places(key.bounds(self.cells));
                }
                Made::Ground(Box::new(Chunk::generate(&level.ground, key, self.cells)))
            }
        }
    }

    fn next(&self) -> Option<(Piece, Arc<Skeleton>)> {
        let mut queue = self.queue.lock();
        let has_room = queue.begun.len() < BACKLOG;
        let next = queue.waiting.pop_if(|piece| has_room || matches!(piece, Piece::Collider(_)));
        match next {
            Some(piece) => drop(queue.begun.insert(piece)),
            None => queue.tasks -= 1,
        }
        next.map(|piece| (piece, Arc::clone(&queue.level)))
    }
}
