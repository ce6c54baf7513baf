//! Generation as the first move of play: a small field that the player settles in five passes, and
//! that then becomes the window's land.

mod field;
mod mould;
mod pass;
mod preview;

use glam::Vec2;

use crate::Preset;
pub use field::{CellKind, Field, Way};
pub(crate) use mould::{Mould, REACH_M};
pub use pass::{PASSES, Pass, PassError};
pub use preview::preview;

/// The largest window that a field is laid over.
const WINDOW_M: Vec2 = Vec2::new(1024.0, 1152.0);

/// The preset as a shaped level uses it: the layout asks only for what any field can give.
pub(crate) fn adapted(preset: &Preset) -> Preset {
    let mut preset = preset.clone();
    let Preset { window, boundary, water, layout, .. } = &mut preset;
    // One district, since a gate between two might lie in the void.
    window.width_m = window.width_m.min(WINDOW_M.x);
    window.depth_m = window.depth_m.min(WINDOW_M.y);
    layout.district_m = WINDOW_M.max_element();
    // The core and the exit are often in a corner, which must lie inside the wall.
    boundary.squareness = 16.0;
    boundary.waver_m = boundary.waver_m.min(8.0);
    boundary.thickening_m = boundary.thickening_m.min(30.0);
    boundary.wall_depth_m = boundary.wall_depth_m.min(5.0);
    // Void is water, and a creek across a narrow strip of land needs a ford there.
    water.dry = false;
    water.shallows_apart_m = [60.0, 140.0];
    (layout.least_reach, layout.nodes.exit_apart, layout.nodes.may_be_fewer) = (0.0, 0.0, true);
    (layout.teases.least, layout.teases.ravines) = (0, false);
    preset
}

#[cfg(test)]
mod tests;
