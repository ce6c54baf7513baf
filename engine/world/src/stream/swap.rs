//! Replaces the chunks that a regeneration changed, all in one frame, so that no seam opens.

use rustc_hash::FxHashSet;
use talweg_worldgen::{ChunkKey, Rect};

use crate::physics::CELLS;

/// No coarser chunk shows trails or pads.
const COARSEST_CHANGED_LOD: u8 = 4;
/// The largest chunks are four of the smallest wide, so two more sizes of square are needed.
const SIZES: u8 = COARSEST_CHANGED_LOD + 3;

/// The squares of the world that differ between two layouts, at each size from 32 m up.
#[derive(Clone, Default)]
pub(crate) struct Changes(FxHashSet<ChunkKey>);

impl Changes {
    pub fn new(areas: &[Rect]) -> Self {
        let squares = |area: &Rect, lod: u8| {
            // A chunk's normals read one texel beyond its edge.
            let area = area.grown(1.0 + (1u32 << lod) as f32 / 2.0);
            let [first, last] =
                [area.min, area.max].map(|corner| ChunkKey::containing(corner, lod, CELLS));
            (first.x..=last.x)
                .flat_map(move |x| (first.z..=last.z).map(move |z| ChunkKey { lod, x, z }))
        };
        Self(
            areas
                .iter()
                .flat_map(|area| (0..SIZES).flat_map(move |lod| squares(area, lod)))
                .collect(),
        )
    }

    /// Whether they reach a chunk of `cells` a side.
    pub fn touch(&self, key: ChunkKey, cells: u32) -> bool {
        key.lod <= COARSEST_CHANGED_LOD
            && self.0.contains(&ChunkKey { lod: key.lod + (cells / CELLS).ilog2() as u8, ..key })
    }
}

/// A swap that is under way.
#[derive(Default)]
pub(super) struct Swap {
    /// All that differs between what is drawn and the newest layout.
    pub changes: Changes,
    /// Chunks that are drawn, and whose replacement has not arrived.
    pub stale: FxHashSet<ChunkKey>,
    /// Chunks of the newest layout that have arrived, and wait for the rest.
    pub staged: FxHashSet<ChunkKey>,
}

impl Swap {
    /// Adds another regeneration. Returns the staged chunks that it outdates and that replace nothing.
    pub fn add(
        &mut self,
        changes: Changes,
        drawn: impl Iterator<Item = ChunkKey>,
        cells: u32,
    ) -> Vec<ChunkKey> {
        self.stale.extend(drawn.filter(|&key| changes.touch(key, cells)));
        let outdated = self
            .staged
            .extract_if(|&key| changes.touch(key, cells))
            .filter(|key| !self.stale.contains(key))
            .collect();
        if self.changes.0.is_empty() {
            self.changes = changes
        } else {
            self.changes.0.extend(changes.0)
        }
        outdated
    }
}
