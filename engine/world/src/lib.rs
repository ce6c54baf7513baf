//! A running Talweg level with no screen: streaming, physics, the player, villagers, the car, saves
//! and replays.
//!
//! ```
//! use std::sync::Arc;
//! use talweg_world::{Input, StreamSettings, World};
//! use talweg_worldgen::{Skeleton, glam::Vec2};
//!
//! let mut world = World::new(Arc::new(Skeleton::greybox()), &StreamSettings::default(), None)?;
//! for _ in 0..60 {
//!     world.tick_when_ready(Input { direction: Vec2::X, ..Input::default() });
//! }
//! assert!(world.player().feet.x > 3.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bot;
mod camera;
pub mod car;
mod physics;
pub mod player;
pub mod quest;
mod regeneration;
pub mod replay;
mod save;
pub mod store;
pub mod stream;
pub mod villagers;
mod world;

pub use camera::{Orbit, OrbitCamera};
pub use glam;
pub use physics::{Arena, build_colliders};
pub use player::{Input, Player};
pub use quest::Quest;
pub use rapier3d;
pub use rayon;
pub use regeneration::{COMMIT_TICKS, retrace};
pub use replay::Replay;
pub use save::{Motion, Playthrough, Save};
pub use store::Store;
pub use stream::{StreamSettings, Streamer, Viewer};
pub use world::{Interaction, TICK_SECONDS, World, WorldEvent};

#[cfg(test)]
mod place_tests;
#[cfg(test)]
mod quest_tests;
#[cfg(test)]
mod tests;

/// The manual's first program is a test too.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
