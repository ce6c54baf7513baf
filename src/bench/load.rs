//! From nothing to a spawn that can be stood on.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Map, Value, json};
use talweg_world::{Input, StreamSettings, World};
use talweg_worldgen::Progress;

use super::timed;
use crate::level::Order;

pub fn measure(order: &Order, settings: &StreamSettings) -> Result<Value> {
    let progress = Progress::default();
    let (level, generating) = timed(|| order.make(&crate::folders::store(), &progress));
    let (world, streaming) = timed(|| {
        let mut world = World::new(Arc::new(level?), settings, None)?;
        world.wait_until_ready();
        world.tick_when_ready(Input::default());
        anyhow::Ok(world)
    });
    world?;
    let stages = progress.stages().into_iter().map(|(name, time)| (name, time.as_secs_f64()));
    // A stage runs again for each window that is tried.
    let mut totals = Map::new();
    for (name, seconds) in stages.chain([("first ground", streaming)]) {
        let total = totals.entry(name).or_insert(0.0.into());
        *total = (total.as_f64().unwrap_or(0.0) + seconds).into();
    }
    Ok(
        json!({ "seconds": generating + streaming, "stages": totals, "peak_rss_mb": super::memory_mb("VmHWM") }),
    )
}
