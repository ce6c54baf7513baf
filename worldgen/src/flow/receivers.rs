//! Each cell's steepest way down, among its eight neighbours.
//!
//! Cells are compared by height and then by index, so that no two are equal and flats drain.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use crate::{Grid, Seed, seed::hash};

/// The neighbour that a cell drains to: 0 to 7, clockwise from the east.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Receiver(pub u8);

impl Receiver {
    /// A pit, or an outlet on the border.
    pub const NONE: Self = Self(8);

    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 4)
    }

    /// The distance to the receiver, in cells.
    #[inline(always)]
    pub fn distance(self) -> f32 {
        if self.0 & 1 == 1 { SQRT_2 } else { 1.0 }
    }

    /// The columns and rows from a cell to its receiver.
    #[inline(always)]
    pub fn step(self) -> (i8, i8) {
        let d = self.0;
        let east = i8::from((d < 2) | (d == 7)) - i8::from(d.wrapping_sub(3) < 3);
        let south = i8::from(d.wrapping_sub(1) < 3) - i8::from(d.wrapping_sub(5) < 3);
        (east, south)
    }
}

/// What to add to a cell's index to reach its receiver. Any byte indexes it, without a check.
pub(crate) struct Offsets([i32; 256]);

impl Offsets {
    pub fn new(width: usize) -> Self {
        Self(std::array::from_fn(|byte| {
            let (east, south) = Receiver(byte as u8).step();
            i32::from(south) * width as i32 + i32::from(east)
        }))
    }

    /// The receiver's index. One before the start of a slice wraps round to far past its end.
    #[inline(always)]
    pub fn follow(&self, cell: usize, receiver: u8) -> usize {
        cell.wrapping_add_signed(self.0[usize::from(receiver)] as isize)
    }
}

/// Weights each cell's eight slopes at random, so that valleys do not line up with the grid.
#[derive(Clone, Copy, Debug)]
pub struct Wander(pub Seed);

/// The least weight that wandering gives a slope; the greatest is this plus 15.
const LEAST_WEIGHT: f32 = 2.0;

/// Fills in one inner row's receivers, and for each cell a bit for each neighbour below it.
#[inline(always)]
pub(super) fn descend_row<const WANDERS: bool>(
    heights: &Grid<f32>,
    row: usize,
    key: u32,
    receivers: &mut [u8],
    lower: &mut [u8],
) {
    let cells = heights.stencil(row);
    let count = cells.centre.len();
    let (receivers, lower) = (&mut receivers[1..][..count], &mut lower[1..][..count]);
    let first_key = key.wrapping_add((row * heights.width()) as u32);
    for i in 0..count {
        let weights = hash(first_key.wrapping_add(i as u32));
        let (mut steepest, mut receiver, mut below) = (0.0, u32::from(Receiver::NONE.0), 0u32);
        for direction in 0..8 {
            let drop = cells.centre[i] - cells.around[direction as usize][i];
            let mut slope = if direction & 1 == 1 { drop * FRAC_1_SQRT_2 } else { drop };
            if WANDERS {
                slope *= LEAST_WEIGHT + ((weights >> (4 * direction)) & 15) as i32 as f32;
            }
            // The last four neighbours have lower indices, and so win a tie.
            let beats = |a: f32, b: f32| if direction < 4 { a > b } else { a >= b };
            below |= u32::from(beats(drop, 0.0)) << direction;
            if beats(slope, steepest) {
                (steepest, receiver) = (slope, direction);
            }
        }
        (receivers[i], lower[i]) = (receiver as u8, below as u8);
    }
}
