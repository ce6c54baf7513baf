//! Drawing along a flight, with each pass timed by the GPU.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use talweg_render::{FrameTimes, Picture, TimeOfDay};
use talweg_world::World;

use super::{
    Args,
    flight::{self, FRAME_SECONDS},
    plot::Plot,
    spread, timed,
};
use crate::{level::Order, output, scenery::Scenery, settings::Settings};

/// Frames that are not counted, while shaders compile and the first chunks go up.
const WARM_UP: u32 = 2;

pub fn measure(order: &Order, settings: &Settings, args: &Args) -> Result<Value> {
    let gpu = args.graphics.headless()?;
    let adapter = gpu.adapter.get_info();
    let frames = args.frames.unwrap_or(if gpu.is_software() { 12 } else { 600 });
    let level = Arc::new(order.generate()?);
    let mut world = World::new(Arc::clone(&level), &settings.stream, None)?;
    world.streamer_mut().wait(&[flight::viewer(&level, args.speed, 0)], |_| false);
    let picture = Picture::new(&gpu, args.size);
    let mut scenery = Scenery::new(
        &gpu,
        Picture::FORMAT,
        &settings.render,
        TimeOfDay::default(),
        &level,
        world.streamer().pool(),
    );
    ensure!(
        scenery.renderer.start_timing(),
        "{} has no timestamps to time passes with",
        adapter.name
    );

    let (mut draws, mut triangles, mut in_range) = (0, 0, 0);
    let (mut cpu_ms, mut times) = (Vec::new(), Vec::new());
    // The same work by the thread's own clock, which stands still while others have its core.
    let mut busy_ms = Vec::new();
    for frame in output::bar("drawing", (WARM_UP + frames).into()).wrap_iter(0..WARM_UP + frames) {
        let viewer = flight::viewer(&level, args.speed, frame);
        let view = flight::viewpoint(&level, &viewer);
        scenery.seconds += FRAME_SECONDS;
        let busy = cpu_time::ThreadTime::try_now()?;
        let (stats, seconds) = timed(|| {
            world.streamer_mut().update(&[viewer], FRAME_SECONDS);
            scenery.draw(&mut world, view, viewer.position, picture.view())
        });
        let busy = busy.try_elapsed()?;
        gpu.finish()?;
        let on_gpu = scenery.renderer.take_times();
        if frame >= WARM_UP {
            cpu_ms.push(1e3 * seconds);
            busy_ms.push(1e3 * busy.as_secs_f64());
            times.extend(on_gpu);
            let plants = scenery.renderer.plant_stats()?;
            draws = draws.max(stats.draws);
            triangles = triangles.max(stats.triangles + plants.triangles);
            in_range = in_range.max(plants.in_range);
        }
    }
    let gpu_ms: Vec<_> = times.iter().map(|frame| frame.total_ms).collect();
    let along = |values: &[f64]| Plot::along(values, args.speed * FRAME_SECONDS);
    Ok(json!({
        "plot": Plot::new(["metres flown", "ms"], [("GPU", along(&gpu_ms)), ("CPU", along(&cpu_ms))]),
        "adapter": adapter.name,
        "size": args.size.to_array(),
        "frames": frames,
        "detail": scenery.renderer.detail(),
        "gpu_ms": spread(gpu_ms),
        "cpu_ms": spread(cpu_ms),
        "cpu_busy_ms": spread(busy_ms),
        "passes": median_passes(&times),
        "draws": draws,
        "triangles": triangles,
        "plants_in_range": in_range,
        "slowest_frame": times.iter().max_by(|a, b| a.total_ms.total_cmp(&b.total_ms)).map(|frame| median_passes(std::slice::from_ref(frame))),
        "peak_rss_mb": super::memory_mb("VmHWM"),
        "gpu_memory_mb": scenery.renderer.memory_bytes() as f64 / f64::from(1 << 20),
    }))
}

/// The median milliseconds of each pass of the first frame.
fn median_passes(frames: &[FrameTimes]) -> Map<String, Value> {
    let median = |name: &String| {
        let all = frames.iter().flat_map(|frame| &frame.passes_ms);
        spread(all.filter(|(other, _)| other == name).map(|&(_, ms)| ms).collect())["p50"].take()
    };
    frames
        .iter()
        .take(1)
        .flat_map(|frame| &frame.passes_ms)
        .map(|(name, _)| (name.clone(), median(name)))
        .collect()
}
