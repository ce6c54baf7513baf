//! Tests of the whole program, in one binary so that it links once.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod commands;
#[cfg(target_os = "linux")]
mod display;
mod exchange;
mod likeness;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod models;
mod pictures;
mod reference;
mod saves;
mod shaping;
mod support;
#[cfg(target_os = "linux")]
mod window;
