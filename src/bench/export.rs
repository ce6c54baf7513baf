//! How fast a level is exported, in the ground of complete LOD 0 chunks a second.

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;
use serde_json::{Value, json};
use talweg_worldgen::{ChunkKey, Rect, glam::Vec2};

use super::{chunks::make_complete, timed};
use crate::{
    export::{self, Plan, Plants, Target},
    level::Order,
};

const RUNS: usize = 3;
const CELLS: u32 = 64;
/// Unity's and Unreal's sizes are both near this.
const SIDE_M: f32 = 1008.0;

pub fn measure(order: &Order) -> Result<Value> {
    let level = order.generate()?;
    let area = Rect::around(level.window.centre().round(), Vec2::splat(SIDE_M));
    let keys = ChunkKey::within(area.centre(), SIDE_M, 0, CELLS);
    let keys: Vec<_> = keys.filter(|key| area.contains(key.bounds(CELLS).centre())).collect();
    let least_seconds = |work: &dyn Fn() -> Result<()>| {
        (0..RUNS)
            .map(|_| timed(work))
            .try_fold(f64::MAX, |least, (done, it)| done.map(|()| least.min(it)))
    };
    let generate = || {
        keys.par_iter().for_each(|&key| make_complete(&level, key, CELLS));
        Ok(())
    };
    let generated = keys.len() as f64 / least_seconds(&generate)?;

    let mut results = json!({ "generated_chunks_per_second": generated });
    for &target in Target::value_variants() {
        let mut rates = json!({});
        let name = format!("{target:?}").to_lowercase();
        for (label, plants) in [("canopy", Plants::Canopy), ("all_plants", Plants::All)] {
            let plan = Plan::new(target, area, 1.0, plants, &level.spec.preset)?;
            let folder = tempfile::tempdir()?;
            let seconds = least_seconds(&|| export::write(&level, &plan, folder.path()).map(drop))?;
            rates[label] =
                json!(plan.samples_in_tiles() as f64 / f64::from(CELLS * CELLS) / seconds);
        }
        results["exported_chunks_per_second"][name] = rates;
    }
    Ok(results)
}
