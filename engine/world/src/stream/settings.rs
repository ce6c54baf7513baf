//! The settings of streaming, and the rings that follow from them.

use std::f32::consts::{PI, SQRT_2};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use talweg_worldgen::{Chunk, ChunkKey, Document, Rect, config::Refusal};

use crate::physics;

/// The most memory that the rings of any accepted settings hold.
const MEMORY_LIMIT_MB: usize = 2048;

/// The width of the widest land that a preset can ask for.
const WIDEST_LAND_M: f32 = 4.0 * 8192.0 * 64.0;

/// Rings that begin beyond this show little through the haze, and are as narrow as they can be.
const HAZY_M: f32 = 16_000.0;

/// How the ground streams. None of it changes where one can stand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StreamSettings {
    /// The width of a chunk at LOD 0, whose vertices are 1 m apart.
    #[schemars(range(min = 32, max = 128), extend("unit" = "metres", "doubling" = true))]
    pub chunk_size_m: u32,
    /// How far LOD 0 reaches, then LOD 1, and so on. Each must leave room for a chunk of the one
    /// before. Rings that are not listed carry on to the horizon, each up to about twice as far.
    #[schemars(length(min = 1, max = 12), inner(range(min = 96.0, max = 100_000.0)), extend("unit" = "metres"))]
    pub lod_distances_m: Vec<f32>,
    /// How far before its ring a chunk is made, as a share of its width. It stays for twice that.
    #[schemars(range(min = 0.1, max = 2.0))]
    pub hysteresis: f32,
    /// The ground that one frame takes in. A frame always takes at least one chunk.
    #[schemars(range(min = 1, max = 65_536), extend("unit" = "KiB"))]
    pub frame_budget_kb: u32,
}

impl Default for StreamSettings {
    fn default() -> Self {
        Self {
            chunk_size_m: 64,
            lod_distances_m: vec![160.0],
            hysteresis: 0.4,
            frame_budget_kb: 512,
        }
    }
}

impl StreamSettings {
    /// `lod_distances_m`, with each ring moved out as far as it must be to leave room for the last.
    pub fn roomy_lod_distances_m(&self) -> Vec<f32> {
        let mut distances_m = self.lod_distances_m.clone();
        for lod in 1..distances_m.len() {
            let chunk_m = (self.chunk_size_m << (lod - 1)) as f32;
            distances_m[lod] =
                distances_m[lod].max(least_next_distance(distances_m[lod - 1], chunk_m));
        }
        distances_m
    }
}

impl Document for StreamSettings {
    fn check_together(&self) -> Result<(), Refusal> {
        let cells = self.chunk_size_m;
        for (lod, pair) in self.lod_distances_m.windows(2).enumerate() {
            let least_m = least_next_distance(pair[0], (cells << lod) as f32);
            let accepted = format_args!(
                "at least {least_m}, to leave room for a chunk beyond the ring at {} m",
                pair[0]
            );
            Refusal::unless(
                pair[1] >= least_m,
                &format!("lod_distances_m[{}]", lod + 1),
                pair[1],
                accepted,
            )?;
        }
        let needed_mb = (Rings::new(self, WIDEST_LAND_M).capacity() * Chunk::bytes(cells)) >> 20;
        let accepted = format_args!(
            "nearer: these rings could hold {needed_mb} MB, and the limit is {MEMORY_LIMIT_MB}"
        );
        Refusal::unless(
            needed_mb <= MEMORY_LIMIT_MB,
            "lod_distances_m",
            format_args!("{:?}", self.lod_distances_m),
            accepted,
        )
    }
}

/// A chunk that touches a ring's edge reaches a diagonal past it, and the next LOD needs some room
/// beyond that in which to morph.
fn least_next_distance(distance_m: f32, chunk_m: f32) -> f32 {
    (distance_m + (SQRT_2 + 0.25) * chunk_m).ceil()
}

/// The reach of one LOD.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ring {
    /// Nearer than this the LOD has its own shape. No finer chunk reaches further.
    pub morph_from_m: f32,
    /// Chunks nearer than this are drawn. From here on the LOD has the shape of the next.
    pub end_m: f32,
    /// Chunks are made this far before `end_m`.
    pub margin_m: f32,
}

impl Ring {
    pub fn wanted_m(&self) -> f32 {
        self.end_m + self.margin_m
    }

    pub fn kept_m(&self) -> f32 {
        self.end_m + 2.0 * self.margin_m
    }
}

/// The quadtree of chunks: four roots that meet at the origin, and a ring for each LOD below them.
#[derive(Clone, Debug)]
pub(super) struct Rings {
    pub cells: u32,
    rings: Vec<Ring>,
}

impl Rings {
    pub fn new(settings: &StreamSettings, land_width_m: f32) -> Self {
        let cells = settings.chunk_size_m;
        let mut rings: Vec<Ring> = Vec::new();
        // There is always a LOD 0 ring, so that roots are never walked on.
        while rings.is_empty() || ((cells << rings.len()) as f32) < land_width_m / 2.0 {
            let chunk_m = (cells << rings.len()) as f32;
            let finer_m = rings.last().map(|ring| ring.end_m);
            let carried_on = finer_m.map_or(0.0, |end_m| {
                let least_m = least_next_distance(end_m, chunk_m / 2.0);
                if end_m < HAZY_M { least_m.max(2.0 * end_m) } else { least_m }
            });
            let end_m = settings.lod_distances_m.get(rings.len()).copied().unwrap_or(carried_on);
            let finer_reach_m =
                finer_m.map_or(physics::REACH_M, |end_m| end_m + SQRT_2 * chunk_m / 2.0);
            let morph_from_m = finer_reach_m.max(0.7 * end_m);
            rings.push(Ring { morph_from_m, end_m, margin_m: settings.hysteresis * chunk_m });
        }
        Self { cells, rings }
    }

    /// The ring of a LOD. The roots have none: they are always there.
    pub fn ring(&self, lod: u8) -> Option<&Ring> {
        self.rings.get(usize::from(lod))
    }

    pub fn root_lod(&self) -> u8 {
        self.rings.len() as u8
    }

    pub fn roots(&self) -> [ChunkKey; 4] {
        [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|(x, z)| ChunkKey { lod: self.root_lod(), x, z })
    }

    /// Whether a chunk lies under one of the roots.
    pub fn holds(&self, key: ChunkKey) -> bool {
        let half = 1 << (self.root_lod() - key.lod);
        (-half..half).contains(&key.x) && (-half..half).contains(&key.z)
    }

    pub fn bounds(&self, key: ChunkKey) -> Rect {
        key.bounds(self.cells)
    }

    /// The most chunks that one viewer keeps.
    pub fn capacity(&self) -> usize {
        let kept = |(lod, ring): (usize, &Ring)| {
            let radius = ring.kept_m() / (self.cells << lod) as f32;
            let in_tree = 1usize << (2 * (self.rings.len() - lod + 1)).min(40);
            ((PI * radius * radius + 8.0 * radius + 4.0) as usize).min(in_tree)
        };
        4 + self.rings.iter().enumerate().map(kept).sum::<usize>()
    }
}

/// The chunks of the next coarser LOD that touch a chunk: its parent and three more.
pub(super) fn supports(key: ChunkKey) -> [ChunkKey; 4] {
    [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|(east, south)| key.shifted(east, south).parent())
}
