//! How long drawing the layout again takes.

use anyhow::Result;
use serde_json::{Value, json};

use super::{spread, timed};
use crate::level::Order;

const ROUNDS: u32 = 20;

pub fn measure(order: &Order) -> Result<Value> {
    let mut level = order.generate()?;
    let mut times_ms = Vec::new();
    let (mut refused, mut held) = (0, 0);
    for round in 0..ROUNDS {
        let Some((_, step)) = level.trial_regeneration(round) else { break };
        let (next, seconds) = timed(|| level.regenerated(step));
        times_ms.push(1e3 * seconds);
        refused += u32::from(next.is_err());
        let before = level.layout.clone();
        level = next.unwrap_or(level);
        let changed = level
            .layout
            .districts
            .iter()
            .zip(&before.districts)
            .filter(|(new, old)| !std::sync::Arc::ptr_eq(new, old));
        held += u32::from(
            changed.flat_map(|(new, _)| &new.relaxations).any(|note| note.is_of_regeneration()),
        );
    }
    Ok(
        json!({ "milliseconds": spread(times_ms), "regenerations": ROUNDS, "refused": refused, "with_nodes_that_stayed": held }),
    )
}
