//! How erosion and the making of chunks gain from more threads.

use anyhow::Result;
use serde_json::{Value, json};
use talweg_world::StreamSettings;

use super::{chunks, erosion, plot::Plot};
use crate::level::Order;

pub fn measure(order: &Order, settings: &StreamSettings) -> Result<Value> {
    let level = order.generate()?;
    let most = rayon::current_num_threads();
    let counts = (0..).map(|power| 1 << power).take_while(|&count| count < most).chain([most]);
    let rates = |count: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build()?;
        let steps =
            || 1e3 / erosion::measure(level.spec.seed)["ms_per_step"].as_f64().unwrap_or(f64::NAN);
        Ok(pool.install(|| {
            [count as f64, chunks::complete_per_second(&level, settings.chunk_size_m), steps()]
        }))
    };
    let rows: Vec<[f64; 3]> = counts.map(rates).collect::<Result<_>>()?;
    let gains = |column: usize| {
        rows.iter().map(|row| [row[0], row[column] / rows[0][column]]).collect::<Vec<_>>()
    };
    let row = |&[count, chunks, steps]: &[f64; 3]| json!({ "threads": count as u32, "chunks_per_second": chunks, "erosion_steps_per_second": steps });
    Ok(json!({
        "by_threads": rows.iter().map(row).collect::<Vec<_>>(),
        "chunks_gain": gains(1)[rows.len() - 1][1],
        "erosion_gain": gains(2)[rows.len() - 1][1],
        "plot": Plot::new(["threads", "times as fast as one"], [("chunks", gains(1)), ("erosion", gains(2)), ("ideal", gains(0))]),
    }))
}
