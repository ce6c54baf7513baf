//! The commands that need no window.

pub mod check;
pub mod erode;
pub mod export;
pub mod gallery;
pub mod info;
pub mod inspect;
pub mod map;
pub mod print;
pub mod replay;
mod seeds;
pub mod shot;
pub mod soak;
mod views;
pub mod walk;
