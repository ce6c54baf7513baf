//! Rasters as single-band TIFF files, with their place on a map.

mod chunks;
mod placement;
mod read;
mod write;

pub use placement::Placement;
pub use read::{Band, read};
pub use write::{write, write_strips};
