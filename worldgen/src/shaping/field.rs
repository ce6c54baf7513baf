//! The field of cells that is shaped, and the way through it.

use std::{array, cmp::Reverse};

use rand_chacha::rand_core::Rng;

use super::Pass;
use crate::Seed;

/// Cells of four channels. Row 0 is in the north, and column 0 in the west.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(pub(super) [[[u8; 4]; Field::COLUMNS]; Field::ROWS]);

/// What a cell becomes, by the sum of its channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// Deep water: up to 340.
    Void,
    /// Low land.
    Ground,
    /// High, lush land: from 680.
    Energy,
}

/// The two ends of a field's way out, each as `[column, row]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way {
    /// Where the key lies.
    pub core: [usize; 2],
    /// Where the gate stands.
    pub exit: [usize; 2],
}

impl Field {
    /// The cells from west to east.
    pub const COLUMNS: usize = 7;
    /// The cells from north to south.
    pub const ROWS: usize = 9;

    /// The field that a seed starts with.
    pub fn draw(seed: Seed) -> Self {
        let mut rng = seed.stream("field").rng();
        Self::from_fn(|_| rng.next_u32().to_le_bytes())
    }

    /// The field after one pass.
    #[must_use]
    pub fn apply(&self, pass: Pass) -> Self {
        Self::from_fn(|cell| {
            array::from_fn(|channel| {
                let value = move |[column, row]: [usize; 2]| self.cell(column, row)[channel];
                pass.next(value(cell), neighbours(cell).map(value))
            })
        })
    }

    /// The field after several passes in turn.
    #[must_use]
    pub fn after(&self, passes: &[Pass]) -> Self {
        passes.iter().fold(*self, |field, &pass| field.apply(pass))
    }

    /// A cell's channels.
    pub fn cell(&self, column: usize, row: usize) -> [u8; 4] {
        self.0[row][column]
    }

    /// Every cell's channels, row by row.
    pub fn rows(&self) -> &[[[u8; 4]; Self::COLUMNS]; Self::ROWS] {
        &self.0
    }

    /// What a cell becomes.
    pub fn kind(&self, column: usize, row: usize) -> CellKind {
        match self.sum(column, row) {
            ..=340 => CellKind::Void,
            680.. => CellKind::Energy,
            _ => CellKind::Ground,
        }
    }

    /// The core and the exit, or `None` if there is no way out.
    pub fn way(&self) -> Option<Way> {
        let strength = |&[column, row]: &[usize; 2]| {
            let [a, b, c, _] = self.cell(column, row).map(u32::from);
            (a + b + 2 * c, Reverse([row, column]))
        };
        let core = Self::cells().filter(|&cell| self.is_land(cell)).max_by_key(strength)?;
        let distance = |&[column, row]: &[usize; 2]| {
            (column.abs_diff(core[0]) + row.abs_diff(core[1]), row, column)
        };
        let is_ground = |&[column, row]: &[usize; 2]| self.kind(column, row) == CellKind::Ground;
        let exit = self.reach(core).into_iter().skip(1).filter(is_ground).max_by_key(distance)?;
        Some(Way { core, exit })
    }

    /// Whether some sequence of this many more passes ends with a way out.
    pub fn can_end_well(&self, passes_left: usize) -> bool {
        match passes_left.checked_sub(1) {
            None => self.way().is_some(),
            Some(left) => Pass::ALL.into_iter().any(|pass| self.apply(pass).can_end_well(left)),
        }
    }

    /// The cells that steps over land lead to from one, which comes first.
    pub(super) fn reach(&self, from: [usize; 2]) -> Vec<[usize; 2]> {
        let (mut reached, mut next) = (vec![from], 0);
        while let Some(&cell) = reached.get(next) {
            for other in neighbours(cell) {
                if self.is_land(other) && !reached.contains(&other) {
                    reached.push(other);
                }
            }
            next += 1;
        }
        reached
    }

    /// Every `[column, row]`, row by row.
    pub(super) fn cells() -> impl Iterator<Item = [usize; 2]> {
        (0..Self::ROWS).flat_map(|row| (0..Self::COLUMNS).map(move |column| [column, row]))
    }

    pub(super) fn sum(&self, column: usize, row: usize) -> u32 {
        self.cell(column, row).into_iter().map(u32::from).sum()
    }

    fn is_land(&self, [column, row]: [usize; 2]) -> bool {
        self.kind(column, row) != CellKind::Void
    }

    pub(super) fn from_fn(mut cell: impl FnMut([usize; 2]) -> [u8; 4]) -> Self {
        Self(array::from_fn(|row| array::from_fn(|column| cell([column, row]))))
    }
}

/// The orthogonal neighbours that lie inside the field.
fn neighbours([column, row]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> + Clone {
    let (west, north) = (column.wrapping_sub(1), row.wrapping_sub(1));
    [[column, north], [west, row], [column + 1, row], [column, row + 1]]
        .into_iter()
        .filter(|&[column, row]| column < Field::COLUMNS && row < Field::ROWS)
}
