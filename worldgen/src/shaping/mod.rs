//! Generation as the first move of play: a small field that the player settles in five passes, and
//! that then becomes the window's land.

mod field;
mod pass;
mod preview;

pub use field::{CellKind, Field, Way};
pub use pass::{PASSES, Pass, PassError};
pub use preview::preview;

#[cfg(test)]
mod tests;
