//! Streaming along a flight in real time, with no GPU.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::{Value, json};
use talweg_world::{StreamSettings, Streamer};

use super::{
    flight::{self, FRAME_SECONDS},
    plot::Plot,
    spread, timed,
};
use crate::{level::Order, output};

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
        holes += u32::from(!streamer.is_whole(&patches));
        stalls += u32::from(!streamer.is_solid(viewer.position));
        coarse += u32::from(!streamer.is_ready(viewer.position));
        most_chunks = most_chunks.max(streamer.resident());
    }
    Ok(json!({
        "plot": Plot::new(["metres flown", "ms"], [("main thread", Plot::along(&work_ms, speed * FRAME_SECONDS))]),
        "main_thread_ms": spread(work_ms),
        "request_to_ready_ms": spread(waits_ms),
        "chunks": streamer.stats().chunks,
        "most_chunks_held": most_chunks,
        "cancelled": streamer.stats().cancelled,
        "holes": holes,
        "stalls": stalls,
        "frames_without_lod_0": coarse,
        "peak_rss_mb": super::memory_mb("VmHWM"),
    }))
}
