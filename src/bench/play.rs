//! What play costs the main thread apart from streaming and drawing, a tick at a time.

use anyhow::Result;
use serde_json::{Value, json};
use talweg_world::{
    StreamSettings,
    bot::{self, Guide},
};

use super::{spread, timed};
use crate::{level::Order, play::ui::chart::Chart};

/// Two minutes.
const TICKS: usize = 7200;

pub fn measure(order: &Order, settings: &StreamSettings) -> Result<Value> {
    let (start, mut world) = order.begin(order.generate()?, settings, None)?;
    world.has_triggers = false;
    world.discover((&start.discovery).into());
    let (mut chart, context) = (Chart::new(&world), egui::Context::default());
    let mut guide =
        Guide::new(bot::round_the_nodes(world.skeleton(), world.viewer().position).concat());

    let (mut ticks_ms, mut maps_ms) = (Vec::new(), Vec::new());
    while let Some(input) = guide.steer(&mut world, true).filter(|_| ticks_ms.len() < TICKS) {
        let viewer = world.viewer();
        world.streamer_mut().wait(&[viewer], |_| false);
        ticks_ms.push(1e3 * timed(|| world.tick_when_ready(input)).1);
        maps_ms.push(1e3 * timed(|| chart.update(&context, &mut world)).1);
        context.tex_manager().write().take_delta().clear();
    }
    Ok(json!({ "tick_ms": spread(ticks_ms), "map_ms": spread(maps_ms) }))
}
