//! Turns a file's values into metres.

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use talweg_worldgen::Grid;

use super::Hints;
use crate::raster::{NO_DATA, Units};

/// No land is further than this from sea level.
const HIGHEST_M: f32 = 30_000.0;

/// What a file's values stand for.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// Shades from black to white, of this many bits.
    Levels(u8),
    /// Heights, in a unit of this many metres if the file says. They may be stored as shades are.
    Heights { unit_m: Option<f64>, levels: Option<u8> },
}

impl Scale {
    pub const FLOATS: Self = Self::Heights { unit_m: None, levels: None };

    /// Returns the step between heights, if they have only 8 bits. `units` are those of the plan.
    pub fn apply(
        self,
        values: &mut Grid<f32>,
        units: Option<Units>,
        hints: &Hints,
    ) -> Result<Option<f32>> {
        let (Self::Levels(bits) | Self::Heights { levels: Some(bits), .. }) = self else {
            return self.in_metres(values, None, units, hints).map(|_| None);
        };
        let step_m = self.in_metres(values, Some(((1u32 << bits) - 1) as f32), units, hints)?;
        Ok((bits == 8).then_some(step_m))
    }

    /// Returns the metres in one unit of the values.
    fn in_metres(
        self,
        values: &mut Grid<f32>,
        white: Option<f32>,
        units: Option<Units>,
        hints: &Hints,
    ) -> Result<f32> {
        let is_shades = white.is_some() && hints.height_range.is_some();
        let [low, high] = if is_shades || matches!(self, Self::Levels(_)) {
            [0.0, white.unwrap_or(1.0)]
        } else {
            mark_gaps(values)
        };
        let is_share = low >= 0.0 && high <= 1.0;
        let (from, to_m, unit_m) = match (hints.height_range, hints.height_unit, self) {
            (Some([low_m, high_m]), ..) => {
                let [low, high] = if is_share { [0.0, 1.0] } else { [low, high] };
                let span = if high > low { f64::from(high - low) } else { 1.0 };
                (low, low_m, (f64::from(high_m) - f64::from(low_m)) / span)
            }
            (_, Some(unit_m), _) | (.., Self::Heights { unit_m: Some(unit_m), .. }) => {
                (0.0, 0.0, unit_m)
            }
            (.., Self::Levels(_)) => {
                bail!(
                    "it does not say what heights its shades stand for; give --height-range LO,HI"
                )
            }
            _ if units.is_none() && is_share && low < high => bail!(
                "its values lie between 0 and 1; give --height-range LO,HI, or --height-unit m if they are metres"
            ),
            _ => (0.0, 0.0, unit_of_plan_m(units)),
        };
        if !is_shades && hints.height_range.is_none() && !matches!(self, Self::Levels(_)) {
            ensure!(
                low > high || low.abs().max(high.abs()) * unit_m as f32 <= HIGHEST_M,
                "its values run from {low} to {high}, which are no heights in metres; give --height-range or --height-unit"
            );
        }
        if (from, to_m, unit_m) != (0.0, 0.0, 1.0) {
            let metres = |value: f32| (f64::from(to_m) + f64::from(value - from) * unit_m) as f32;
            values.cells_mut().par_iter_mut().for_each(|value| *value = metres(*value));
        }
        Ok(unit_m as f32)
    }
}

/// Where a map is in feet, so are its heights as a rule. That is said aloud, since it may be wrong.
fn unit_of_plan_m(units: Option<Units>) -> f64 {
    match units {
        Some(Units::Length(unit_m)) if (0.3..0.31).contains(&unit_m) => {
            eprintln!(
                "the map is in feet, so its heights are read as feet; if they are metres, give --height-unit m"
            );
            unit_m
        }
        _ => 1.0,
    }
}

/// Makes NaN of the marks that files use for no-data without saying so. Returns the range of the rest.
pub fn mark_gaps(values: &mut Grid<f32>) -> [f32; 2] {
    const NONE: [f32; 2] = [f32::MAX, f32::MIN];
    let widen = |[low, high]: [f32; 2], [a, b]: [f32; 2]| [low.min(a), high.max(b)];
    let of_part = |part: &mut [f32]| {
        let [low, high] = range(part);
        // Most parts have no value that is even near a mark.
        if low > NO_DATA && high < 32_767.0 {
            return [low, high];
        }
        for value in part.iter_mut() {
            let is_mark = [32_767.0, 32_768.0, 65_535.0, 99_999.0].contains(&value.abs());
            if is_mark || *value == NO_DATA || value.abs() > 1e9 {
                *value = f32::NAN;
            }
        }
        range(part)
    };
    values.cells_mut().par_chunks_mut(1 << 16).map(of_part).reduce(|| NONE, widen)
}

/// The lowest and highest of some values, but for NaN. Lanes side by side let it vectorise.
pub fn range(values: &[f32]) -> [f32; 2] {
    const LANES: usize = 256;
    let (mut lows, mut highs) = ([f32::MAX; LANES], [f32::MIN; LANES]);
    for run in values.chunks(LANES) {
        for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(run) {
            *low = if value < *low { value } else { *low };
            *high = if value > *high { value } else { *high };
        }
    }
    [lows.into_iter().fold(f32::MAX, f32::min), highs.into_iter().fold(f32::MIN, f32::max)]
}
