//! A hiker, 1.8 m tall, of rigid parts on a rig whose feet stay where they are set down.

mod body;
mod rig;

pub use body::{Part, dyes, parts, villager_parts};
pub use rig::{Gait, Pose, Rig};
