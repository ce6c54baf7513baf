//! Turns a preset and a seed into an eroded landscape, as plain data.
//!
//! A [`Skeleton`] is made once a level. Any [`Chunk`] can then be made from it alone, in any order
//! and on any thread, with the same bytes on every machine. Space is in metres, with Y up, +X east
//! and -Z north, and the origin at the region's centre.
//!
//! ```
//! use talweg_worldgen::{Catalogued, Chunk, ChunkKey, LevelSpec, Preset, Progress, Seed, Skeleton};
//!
//! let spec = LevelSpec::new(Preset::find("valley")?, Seed(7))?;
//! let level = Skeleton::generate(&spec, &Progress::default())?;
//! let chunk = Chunk::generate(&level.ground, ChunkKey { lod: 0, x: 0, z: 0 }, 64);
//! assert_eq!(chunk.heights[(0, 0)], level.ground.height_at(glam::Vec2::ZERO));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anchor;
mod board;
mod boundary;
mod carpentry;
mod catalogue;
pub mod chart;
mod check;
pub mod chunk;
pub mod config;
mod cover;
mod curve;
pub mod discovery;
mod elevation;
pub mod erosion;
mod fault;
pub mod figure;
pub mod flow;
pub mod greybox;
mod grid;
mod ground;
mod gullies;
mod inherit;
pub mod kit;
pub mod layout;
mod look;
pub mod map;
pub mod math;
mod mesh;
pub mod model;
pub mod noise;
pub mod panorama;
pub mod passability;
mod patches;
pub mod places;
mod plan;
mod preset;
mod progress;
pub mod props;
mod queries;
mod region;
mod relief;
mod resample;
mod search;
mod seed;
pub mod shaping;
mod signature;
pub mod simd;
mod skeleton;
mod spec;
pub mod species;
mod splat;
mod streamed;
pub mod texture;
pub mod vegetation;
mod vertex;
mod viewpoint;
pub mod vista;
pub mod water;
mod whereabouts;
mod window;

pub use anchor::Anchor;
pub use board::{Board, Tile};
pub use boundary::{Boundary, BoundarySettings};
pub use catalogue::Catalogued;
pub use chunk::{Chunk, ChunkKey};
pub use config::Document;
pub use cover::{Cover, CoverKind, CoverSettings};
pub use elevation::{Elevation, ElevationError, Heightmap};
pub use fault::{Fault, Relaxation, Subject};
pub use glam;
pub use grid::Grid;
pub(crate) use ground::Surface;
pub use ground::{DetailSettings, Ground, on_triangles};
pub use inherit::Composed;
pub use look::{Albedo, Look, Palette, Weather};
pub use mesh::{Mesh, Solid};
pub use passability::{Barrier, Passability};
pub use plan::{Lattice, Rect};
pub use preset::Preset;
pub use progress::{Cancelled, Progress};
pub use queries::{Hit, Sample};
pub use region::{Layer, Region, RegionSettings};
pub use relief::{ReliefSettings, Rim};
pub use seed::{Seed, SeedError};
pub use skeleton::{GENERATOR_VERSION, GenerateError, Skeleton, SkeletonFileError, Workshop};
pub use spec::LevelSpec;
pub use splat::Splat;
pub use streamed::{ChunkEvent, ChunkPool, Patch};
pub use vertex::{Glow, Paint, Vertex};
pub use viewpoint::Viewpoint;
pub use window::{WindowSettings, WindowWeights};

#[cfg(test)]
mod extremes;
#[cfg(test)]
mod tests;
