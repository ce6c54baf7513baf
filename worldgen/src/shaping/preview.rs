//! A picture of the land that a field would give.

use super::{CellKind, Field};
use crate::{Grid, Seed};

/// The field from above, in sRGB, `size[0]` pixels wide and `size[1]` high.
pub fn preview(field: &Field, _seed: Seed, size: [usize; 2]) -> Grid<[u8; 3]> {
    Grid::from_fn(size[0], size[1], |x, y| {
        match field.kind(x * Field::COLUMNS / size[0], y * Field::ROWS / size[1]) {
            CellKind::Void => [38, 78, 112],
            CellKind::Ground => [140, 152, 92],
            CellKind::Energy => [52, 104, 56],
        }
    })
}
