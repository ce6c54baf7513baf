//! Parsers for the values of flags.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use clap::builder::TypedValueParser;
use glam::UVec2;

/// Parses one of a table's names.
pub fn named<T: Copy + Send + Sync + 'static>(
    table: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let names = clap::builder::PossibleValuesParser::new(table.iter().map(|&(name, _)| name));
    names.try_map(|given| {
        table.iter().find(|(name, _)| *name == given).map(|&(_, value)| value).ok_or("unknown name")
    })
}

/// Parses a number within a range.
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value
            .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

/// Parses `N` numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let values: Vec<_> =
        text.split(',').map(within(-1e7..=1e7)).collect::<Result<_, _>>().unwrap_or_default();
    values
        .try_into()
        .map_err(|_| format!("it must be {N} numbers with commas between, each within ±10,000,000"))
}

/// Parses the size of a picture.
pub fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = within(1..=8192);
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some((side(width).ok()?, side(height).ok()?)));
    sides.map(UVec2::from).ok_or("it must be WIDTHxHEIGHT, each from 1 to 8192")
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) =
        text.split_once('=').ok_or("it must be KEY=VALUE; `talweg settings` lists the keys")?;
    Ok((key.trim().into(), value.trim().into()))
}
