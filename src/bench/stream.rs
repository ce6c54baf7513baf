//! Streaming along a flight in real time, with no GPU.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::{Value, json};
use talweg_world::{StreamSettings, Streamer};
use talweg_worldgen::Patch;

use super::{
    flight::{self, FRAME_SECONDS},
    spread, timed,
};
use crate::level::Order;
use crate::output;

pub fn measure(
    order: &Order,
    settings: &StreamSettings,
    speed: f32,
    seconds: f32,
) -> Result<Value> {
    let level = Arc::new(order.generate()?);
    let mut streamer = Streamer::new(Arc::clone(&level), settings, None)?;
    let first = flight::viewer(&level, speed, 0);
    streamer.wait(&[first], |streamer| streamer.is_ready(first.position));
    streamer.drain_events().for_each(drop);

    let frames = (seconds / FRAME_SECONDS).round() as u32;
    let (mut work_ms, mut waits_ms, mut patches) = (Vec::new(), Vec::new(), Vec::new());
    let (mut holes, mut stalls, mut coarse, mut most_chunks) = (0, 0, 0, 0);
    let start = Instant::now();
    for frame in output::bar("flying", frames.into()).wrap_iter(0..frames) {
        let due = start + Duration::from_secs_f32(FRAME_SECONDS) * frame;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        let viewer = flight::viewer(&level, speed, frame);
        let ((), seconds) = timed(|| {
            streamer.update(&[viewer], FRAME_SECONDS);
            streamer.drain_events().for_each(drop);
            streamer.patches(viewer.position, &mut patches);
        });
        work_ms.push(1e3 * seconds);
        waits_ms
            .extend(streamer.stats().waits_seconds.iter().map(|&seconds| 1e3 * f64::from(seconds)));
        holes += u32::from(!covers_all(&patches, streamer.coarsest_lod()));
        stalls += u32::from(!streamer.is_solid(viewer.position));
        coarse += u32::from(!streamer.is_ready(viewer.position));
        most_chunks = most_chunks.max(streamer.resident());
    }
    Ok(json!({
        "main_thread_ms": spread(work_ms),
        "request_to_ready_ms": spread(waits_ms),
        "chunks": streamer.stats().chunks,
        "most_chunks_held": most_chunks,
        "cancelled": streamer.stats().cancelled,
        "holes": holes,
        "stalls": stalls,
        "frames_without_lod_0": coarse,
        "peak_rss_mb": peak_rss_mb(),
    }))
}

/// Whether the patches add up to the sixteen quarters of the four coarsest chunks.
fn covers_all(patches: &[Patch], coarsest_lod: u8) -> bool {
    patches.iter().map(|patch| 4u64.pow(patch.chunk.lod.into())).sum::<u64>()
        == 16 * 4u64.pow(coarsest_lod.into())
}

/// The most memory that this process has held. Only Linux says.
pub fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: f64 = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kilobytes / 1024.0)
}
