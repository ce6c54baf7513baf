//! Several runs of one workload: their medians, their noise, and how they compare with earlier ones.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use talweg_worldgen::config::{MAX_FILE_BYTES, read_text};

use crate::output;

/// Each figure that is no whole number, by its path, with its value in each run.
#[derive(Default, Serialize, Deserialize)]
pub struct Runs {
    figures: BTreeMap<String, Vec<f64>>,
}

/// Calls `found` with the path of each figure. A job goes by its name.
fn visit(path: &str, value: &mut Value, found: &mut impl FnMut(&str, &mut Value)) {
    let mut inner = |name: &str, value: &mut Value| {
        visit(format!("{path}.{name}").trim_start_matches('.'), value, found)
    };
    match value {
        Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| inner(name, value)),
        Value::Array(items) => {
            for (number, item) in items.iter_mut().enumerate() {
                inner(&item["name"].as_str().map_or(number.to_string(), String::from), item);
            }
        }
        _ if value.is_f64() => found(path, value),
        _ => {}
    }
}

/// The median, and half the range over that in per cent.
fn median_and_noise(values: &[f64]) -> Option<(f64, f64)> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let (median, range) = (*sorted.get(sorted.len() / 2)?, sorted[sorted.len() - 1] - sorted[0]);
    Some((median, if range == 0.0 { 0.0 } else { 50.0 * range / median.abs() }))
}

impl Runs {
    pub fn read(path: &Path) -> Result<Self> {
        let parsed = serde_json::from_str(&read_text(path, MAX_FILE_BYTES)?);
        parsed.with_context(|| format!("{}: is no file that bench --save wrote", path.display()))
    }

    /// Writes them with the results that say what was run.
    pub fn write(&self, path: &Path, results: &Value) -> Result<()> {
        let whole = json!({ "results": results, "figures": self.figures });
        output::write_file(path, |file| Ok(serde_json::to_writer_pretty(file, &whole)?))
    }

    /// Adds a run, and replaces its figures by the medians so far.
    pub fn add(&mut self, results: &mut Value) {
        visit("", results, &mut |path, value| {
            let values = self.figures.entry(path.into()).or_default();
            values.extend(value.as_f64());
            *value = median_and_noise(values).map(|it| it.0).into();
        });
    }

    /// Each figure that varied, with its noise in per cent.
    pub fn noise(&self) -> Value {
        let noises = self
            .figures
            .iter()
            .filter_map(|(path, values)| Some((path, median_and_noise(values)?.1)));
        noises.filter(|it| it.1 > 0.0).collect()
    }

    /// Each figure that both have. A change counts only if it is larger than both their noises together.
    pub fn against(&self, earlier: &Self) -> Value {
        let row = |(path, values): (&String, &Vec<f64>)| {
            let (now, ours) = median_and_noise(values)?;
            let (before, theirs) = median_and_noise(earlier.figures.get(path)?)?;
            let change = if now == before { 0.0 } else { 100.0 * (now / before - 1.0) };
            let verdict = if change.abs() <= ours + theirs {
                "within noise"
            } else if change > 0.0 {
                "higher"
            } else {
                "lower"
            };
            Some(
                json!({ "name": path, "before": before, "now": now, "change_percent": change, "noise_percent": ours + theirs, "verdict": verdict }),
            )
        };
        self.figures.iter().filter_map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_counts_only_beyond_the_noise_of_both_runs() {
        let runs = |times: [[f64; 2]; 3]| {
            let mut runs = Runs::default();
            for [load, town] in times {
                runs.add(&mut json!({ "seconds": load, "frames": 7, "jobs": [{ "name": "town", "us": town }] }));
            }
            runs
        };
        let before = runs([[1.0, 10.0], [0.9, 10.0], [1.1, 10.0]]);
        let rows = runs([[1.05, 8.0], [1.05, 8.0], [1.05, 8.0]]).against(&before);
        let shown = |row: usize| {
            ["name", "before", "now", "verdict"].map(|key| rows[row][key].to_string()).join(" ")
        };
        assert_eq!(
            [0, 1].map(shown),
            [r#""jobs.town.us" 10.0 8.0 "lower""#, r#""seconds" 1.0 1.05 "within noise""#]
        );
        assert!(
            (before.noise()["seconds"].as_f64().unwrap() - 10.0).abs() < 1e-9 && rows[2].is_null()
        );
    }
}
