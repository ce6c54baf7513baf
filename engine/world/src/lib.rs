//! A running Talweg level with no screen: streaming, physics and the player.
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
mod physics;
pub mod player;
mod regeneration;
pub mod stream;
mod world;

pub use camera::OrbitCamera;
pub use physics::build_colliders;
pub use player::{Input, Player};
pub use regeneration::COMMIT_TICKS;
pub use stream::{StreamSettings, Streamer, Viewer};
pub use world::{TICK_SECONDS, World, WorldEvent};

#[cfg(test)]
mod tests;
