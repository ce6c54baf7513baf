//! What a streamer tells a renderer: the chunks that come and go, and the patches to draw.

use glam::Vec2;

use crate::{Chunk, ChunkKey, Rect};

/// A quarter of a chunk as it is drawn in one frame.
///
/// Its vertices move towards the surface of the chunk's parent by the greater of two shares: one
/// that rises with distance from the viewer, and one blended between its corners, which hides
/// ground that arrived late.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    /// The chunk that it is part of.
    pub chunk: ChunkKey,
    /// North-west, north-east, south-west or south-east, from 0 to 3.
    pub quarter: u8,
    /// The distances from the viewer at which its morph begins and ends; none at the coarsest LOD.
    pub morph_m: Option<(f32, f32)>,
    /// The least morph at each corner, in the order of the quarters.
    pub held_back: [f32; 4],
    /// Whether coarser ground lies to its west, east, north and south.
    pub coarser_beside: [bool; 4],
}

impl Patch {
    /// The ground that it covers.
    pub fn bounds(&self, cells: u32) -> Rect {
        let whole = self.chunk.bounds(cells);
        let half = whole.size() / 2.0;
        let min =
            whole.min + half * Vec2::new((self.quarter & 1).into(), (self.quarter >> 1).into());
        Rect { min, max: min + half }
    }
}

/// Ground that came or went. A patch is drawn only while its chunk and that one's parent are here.
#[derive(Clone, Debug, PartialEq)]
pub enum ChunkEvent {
    /// This chunk may be drawn from now on.
    Arrived(Chunk),
    /// This chunk was made from a new layout. It is not drawn before the next `Swapped`.
    Staged(Chunk),
    /// All staged chunks now replace those of their keys, so neighbours change together.
    Swapped,
    /// This chunk will not be drawn again, nor will one that is staged for it.
    Left(ChunkKey),
}

/// How large the chunks of a stream are, and how many it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChunkPool {
    /// Cells along the side of a chunk.
    pub cells: u32,
    /// The most chunks that one viewer keeps.
    pub capacity: usize,
}
