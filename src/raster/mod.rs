//! What all the readers and writers of rasters share.

mod units;

use anyhow::{Result, ensure};
use talweg_worldgen::flow::MAX_SIDE;

pub use units::{FOOT_M, Footprint, US_FOOT_M, Units};

pub const CUT_OFF: &str = "the file is cut off";
/// The usual mark of a cell with no data.
pub const NO_DATA: f32 = -9999.0;
/// Deflate makes no more than this many bytes of one.
pub const MOST_INFLATION: u64 = 1032;

/// Refuses the size that a header claims, before any memory is taken for it.
pub fn check_size([width, height]: [u64; 2]) -> Result<[usize; 2]> {
    let fits = [width, height].iter().all(|side| (2..=MAX_SIDE as u64).contains(side));
    ensure!(fits, "it has {width} x {height} cells; each side must be from 2 to {MAX_SIDE}");
    // An allocation that fails ends the program, so this one is tried first. It touches no page.
    let mut trial = Vec::<f32>::new();
    let has_room = trial.try_reserve_exact((width * height) as usize).is_ok();
    std::hint::black_box(trial);
    ensure!(has_room, "it has {width} x {height} cells, and there is not the memory for them");
    Ok([width as usize, height as usize])
}
