//! The three rules that a field can be put through.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// How many passes shape a level.
pub const PASSES: usize = 5;

/// A neighbour supports a cell if their values are this close.
const SUPPORT: u32 = 64;
/// What values are snapped to.
const LEVELS: [u8; 4] = [0, 85, 170, 255];

/// A rule that updates every channel of every cell at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pass {
    /// Raises a cell, and more so among its like.
    Life,
    /// Lowers a cell, and more so when it is alone.
    Void,
    /// Gives a cell the level of the majority round it.
    Order,
}

impl Pass {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Life, Self::Void, Self::Order];

    /// The next value of one channel of a cell, given that channel of its neighbours.
    pub(super) fn next(self, cell: u8, neighbours: impl Iterator<Item = u8> + Clone) -> u8 {
        let (cell, neighbours) = (i32::from(cell), neighbours.map(i32::from));
        let (count, sum) = (neighbours.clone().count() as i32, neighbours.clone().sum::<i32>());
        let support = neighbours.clone().filter(|other| other.abs_diff(cell) <= SUPPORT).count();
        let mean = |weight: i32| (cell + weight * sum) / (1 + weight * count);
        match self {
            Self::Life => snap(mean(1) + if support >= 2 { 48 } else { 16 }),
            Self::Void => snap(mean(1) - if support <= 1 { 120 } else { 64 }),
            Self::Order => {
                let levels = neighbours.chain([cell]).map(snap);
                let votes = |level: u8| levels.clone().filter(|&other| other == level).count();
                let majority = LEVELS.into_iter().find(|&it| 2 * votes(it) as i32 > count + 1);
                majority.unwrap_or(snap(mean(3)))
            }
        }
    }
}

/// The nearest of the four levels.
pub(super) fn snap(value: i32) -> u8 {
    LEVELS[((value + 42) / 85).clamp(0, 3) as usize]
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["life", "void", "order"][*self as usize])
    }
}

/// Why some text is not a pass.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no pass `{0}`; there are life, void and order")]
pub struct PassError(String);

impl FromStr for Pass {
    type Err = PassError;

    fn from_str(text: &str) -> Result<Self, PassError> {
        let named = |pass: &Self| pass.to_string().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(named).ok_or_else(|| PassError(text.into()))
    }
}
