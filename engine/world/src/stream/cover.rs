//! Which of the chunks that have arrived to draw, and how far each has morphed.
//!
//! A chunk that is missing leaves its quarter of its parent on show, so there is never a hole.
//! There is never a crack either, whatever arrives when, because of two rules:
//!
//! - A chunk grows out of its parent's shape only once all the coarser chunks that touch it are
//!   fully grown. So neighbours differ by one LOD at most, and the coarser has its own shape there.
//! - Where a chunk meets a square that is missing, it is held back to its parent's shape.

use glam::Vec2;
use rustc_hash::FxHashMap;
use talweg_worldgen::{ChunkKey, Patch, math::saturate};

use super::settings::{Rings, supports};

/// How long a chunk takes to grow out of its parent. One that comes in time does this unseen.
const GROWTH_SECONDS: f32 = 0.25;

/// The chunks that have arrived, each with how far it has grown, from 0 to 1.
#[derive(Default)]
pub(super) struct Cover {
    grown: FxHashMap<ChunkKey, f32>,
    /// Those not yet fully grown.
    growing: Vec<ChunkKey>,
}

impl Cover {
    pub fn insert(&mut self, key: ChunkKey) {
        self.grown.insert(key, 0.0);
        self.growing.push(key);
    }

    pub fn contains(&self, key: ChunkKey) -> bool {
        self.grown.contains_key(&key)
    }

    pub fn keys(&self) -> impl Iterator<Item = ChunkKey> {
        self.grown.keys().copied()
    }

    pub fn len(&self) -> usize {
        self.grown.len()
    }

    /// Drops the chunks that `keep` denies, and returns them in sorted order.
    pub fn evict(&mut self, keep: impl Fn(ChunkKey) -> bool) -> Vec<ChunkKey> {
        let mut left: Vec<_> =
            self.grown.extract_if(|&key, _| !keep(key)).map(|(key, _)| key).collect();
        self.growing.retain(|key| self.grown.contains_key(key));
        left.sort_unstable();
        left
    }

    /// Lets time pass. With infinite `seconds`, all that can grow is fully grown.
    pub fn grow(&mut self, rings: &Rings, seconds: f32) {
        self.growing.sort_unstable_by(|a, b| b.cmp(a));
        self.growing.retain(|&key| {
            let is_grown = |key| !rings.holds(key) || self.grown.get(&key) == Some(&1.0);
            let share = match rings.ring(key.lod) {
                None => 1.0,
                Some(_) if supports(key).into_iter().all(is_grown) => seconds / GROWTH_SECONDS,
                Some(_) => 0.0,
            };
            let grown = self.grown.entry(key).or_default();
            *grown = saturate(*grown + share);
            *grown < 1.0
        });
    }

    /// Replaces `patches` by those that cover the land once, as seen from `viewer`.
    pub fn patches(&self, rings: &Rings, viewer: Vec2, patches: &mut Vec<Patch>) {
        patches.clear();
        let view = View { cover: self, rings, viewer };
        let roots = rings.roots().into_iter().filter(|&root| view.is_drawn(root));
        roots.for_each(|root| view.descend(root, patches));
    }

    /// Whether a chunk has grown at all.
    pub fn shows(&self, key: ChunkKey) -> bool {
        self.grown.get(&key).is_some_and(|&grown| grown > 0.0)
    }
}

struct View<'a> {
    cover: &'a Cover,
    rings: &'a Rings,
    viewer: Vec2,
}

/// What a chunk needs to know of the square beside it.
#[derive(Clone, Copy)]
struct Neighbour {
    /// How much of its own shape the LOD may have at this square's corners.
    presence: f32,
    is_coarser: bool,
}

impl View<'_> {
    fn is_drawn(&self, key: ChunkKey) -> bool {
        !self.neighbour(key).is_coarser
    }

    fn neighbour(&self, key: ChunkKey) -> Neighbour {
        if !self.rings.holds(key) {
            return Neighbour { presence: 1.0, is_coarser: false };
        }
        let grown = self.cover.grown.get(&key).copied().unwrap_or(0.0);
        // A square beyond its ring holds nothing back, since distance has morphed its edges anyway.
        let beyond = self.rings.ring(key.lod).map_or(-1.0, |ring| {
            (self.rings.bounds(key).distance(self.viewer) - ring.end_m) / ring.margin_m
        });
        Neighbour {
            presence: grown.max(saturate(beyond)),
            is_coarser: grown == 0.0 || beyond >= 0.0,
        }
    }

    fn descend(&self, chunk: ChunkKey, patches: &mut Vec<Patch>) {
        let mut around = None;
        for quarter in 0..4 {
            let (east, south) = (usize::from(quarter & 1), usize::from(quarter >> 1));
            if let Some(lod) = chunk.lod.checked_sub(1) {
                let child =
                    ChunkKey { lod, x: 2 * chunk.x + east as i32, z: 2 * chunk.z + south as i32 };
                if self.is_drawn(child) {
                    self.descend(child, patches);
                    continue;
                }
            }
            let around: &[[Neighbour; 3]; 3] = around.get_or_insert_with(|| {
                [-1, 0, 1]
                    .map(|south| [-1, 0, 1].map(|east| self.neighbour(chunk.shifted(east, south))))
            });
            // Corners are counted in half chunks, and each touches the middle square and its own.
            let held_back = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| {
                let (x, z) = (east + x, south + z);
                let touching = [around[1][1], around[1][x], around[z][1], around[z][x]];
                1.0 - touching.iter().fold(1.0, |least, square| square.presence.min(least))
            });
            let beside =
                [around[1][east], around[1][east + 1], around[south][1], around[south + 1][1]];
            let morph_m = self.rings.ring(chunk.lod).map(|ring| (ring.morph_from_m, ring.end_m));
            patches.push(Patch {
                chunk,
                quarter,
                morph_m,
                held_back,
                coarser_beside: beside.map(|square| square.is_coarser),
            });
        }
    }
}
