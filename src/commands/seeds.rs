//! The flag `--seeds`.

use std::ops::RangeInclusive;

use talweg_worldgen::Seed;

const MOST_SEEDS: i128 = 1_000_000;

#[derive(clap::Args)]
pub struct SeedArgs {
    /// A..B leaves B out and A..=B takes it in. Single seeds and ranges can be joined by commas.
    #[arg(long, value_name = "A..B", allow_hyphen_values = true, value_delimiter = ',', required = true, value_parser = seeds)]
    seeds: Vec<RangeInclusive<i128>>,
}

impl SeedArgs {
    pub fn list(&self) -> Vec<Seed> {
        self.seeds.iter().cloned().flatten().map(|seed| Seed(seed as i64)).collect()
    }
}

fn seeds(text: &str) -> Result<RangeInclusive<i128>, String> {
    let number = |text: &str| {
        text.parse::<Seed>()
            .map(|_| text.trim().parse::<i128>().unwrap_or_default())
            .map_err(|error| error.to_string())
    };
    let range =
        match text.split_once("..").map(|(first, rest)| (first, rest, rest.strip_prefix('='))) {
            Some((first, _, Some(last))) => number(first)?..=number(last)?,
            Some((first, end, None)) => number(first)?..=number(end)? - 1,
            None => number(text)?..=number(text)?,
        };
    let holds_some = (0..MOST_SEEDS).contains(&(range.end() - range.start()));
    if holds_some {
        Ok(range)
    } else {
        Err(format!("a range must hold from 1 to {MOST_SEEDS} seeds, and A..B leaves B out"))
    }
}
