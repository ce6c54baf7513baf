//! Which pit each cell drains to, and the passes between those basins.
//!
//! Two lower neighbours of a cell that touch each other are already joined below that cell. So the
//! lowest way out of a basin always crosses a saddle: a cell whose lower neighbours form two or
//! more separate groups. Only saddles are looked at, which are a small share of the cells that lie
//! on a basin's rim.
//!
//! The work is done in strips of rows, small enough for 16-bit indices and for the cache.

use std::{ops::Range, sync::LazyLock};

use rayon::prelude::*;

use super::{
    receivers::{Offsets, Receiver, Wander, descend_row},
    spill::Pass,
};
use crate::{
    Grid,
    simd::{for_each_nonzero, vectorised},
};

/// The most cells in a strip. Links from this number up stand for the strip's ends.
const STRIP_CELLS: usize = 1 << 15;

/// The basin of all cells that drain to the border.
pub(super) const OUTSIDE: u32 = 0;

pub(super) struct Basins {
    strips: Vec<Strip>,
    strip_rows: usize,
    width: usize,
}

struct Strip {
    rows: Range<usize>,
    /// For each cell, a bit for each neighbour that is lower.
    lower: Vec<u8>,
    /// For each cell, a cell further down its path or `STRIP_CELLS` plus the number of its end.
    /// An end links to itself. Any `u16` indexes this without a check.
    links: Box<[u16; 1 << 16]>,
    /// Cells where a path stops or leaves the strip.
    ends: Vec<u16>,
    /// The number of this strip's first end among those of all strips.
    first_end: usize,
    flags: Vec<u8>,
}

/// What lies beyond the end of a path through a strip.
#[derive(Clone, Copy)]
enum Beyond {
    Basin(u32),
    Pit,
    End(u32),
}

impl Basins {
    pub fn new(width: usize, height: usize) -> Self {
        let strip_rows = STRIP_CELLS / width;
        let strip = |first: usize| {
            let rows = first..(first + strip_rows).min(height);
            Strip {
                lower: vec![0; rows.len() * width],
                links: Box::new(std::array::from_fn(|link| link as u16)),
                ends: Vec::new(),
                first_end: 0,
                flags: vec![0; rows.len() * width],
                rows,
            }
        };
        Self { strips: (0..height).step_by(strip_rows).map(strip).collect(), strip_rows, width }
    }

    /// Sets each inner cell's steepest receiver, and follows the paths within each strip.
    pub fn descend(
        &mut self,
        heights: &Grid<f32>,
        wander: Option<Wander>,
        receivers: &mut Grid<u8>,
    ) {
        let receivers = receivers.cells_mut().par_chunks_mut(self.strip_rows * self.width);
        self.strips.par_iter_mut().zip(receivers).for_each(|(strip, receivers)| {
            strip.descend(heights, wander, receivers);
            strip.link(receivers, self.width);
        });
    }

    /// The number of basins and the passes between them, unless all cells drain to the border.
    pub fn passes(
        &mut self,
        heights: &Grid<f32>,
        receivers: &Grid<u8>,
        offsets: &Offsets,
    ) -> Option<(usize, Vec<Pass>)> {
        let (count, basin_of_end) = self.number(receivers, offsets);
        if count == 1 {
            return None;
        }
        let basin_of = |cell: usize| basin_of_end[self.end_of(cell)];
        let pass = |cell: usize, over: Receiver, basins: [u32; 2]| Pass {
            basins,
            height: heights.cells()[cell],
            cell: cell as u32,
            over,
        };
        let mut found: Vec<_> = Vec::new();
        let strips = self.strips.par_iter().map(|strip| {
            let mut passes = Vec::new();
            let first_cell = strip.rows.start * self.width;
            let basins = &basin_of_end[strip.first_end..];
            let other_groups = &*OTHER_GROUPS;
            for_each_nonzero(&strip.flags, |local| {
                let cell = first_cell + local;
                let own = basins[strip.end_of(local)];
                let receiver = receivers.cells()[cell] & 7;
                let mut others =
                    other_groups[usize::from(strip.lower[local])][usize::from(receiver)];
                while others != 0 {
                    let over = Receiver(others.trailing_zeros() as u8);
                    others &= others - 1;
                    let beyond = offsets.follow(local, over.0);
                    let other = if beyond < strip.lower.len() {
                        basins[strip.end_of(beyond)]
                    } else {
                        basin_of(offsets.follow(cell, over.0))
                    };
                    if other != own {
                        passes.push(pass(cell, over, [own, other]));
                    }
                }
            });
            passes
        });
        strips.collect_into_vec(&mut found);
        let mut passes = found.concat();

        // An outlet is a pass for each inner neighbour that lies no higher.
        for (column, row) in heights.border() {
            for over in (0..8).map(Receiver) {
                let (east, south) = over.step();
                let inner = (
                    column.wrapping_add_signed(east.into()),
                    row.wrapping_add_signed(south.into()),
                );
                if heights.is_inner(inner.0, inner.1) && heights[inner] <= heights[(column, row)] {
                    let basin = basin_of(inner.1 * self.width + inner.0);
                    if basin != OUTSIDE {
                        passes.push(pass(row * self.width + column, over, [OUTSIDE, basin]));
                    }
                }
            }
        }
        Some((count, passes))
    }

    /// Numbers the pits from 1, and returns the count of basins with the basin of each end.
    fn number(&mut self, receivers: &Grid<u8>, offsets: &Offsets) -> (usize, Vec<u32>) {
        let mut total = 0;
        for strip in &mut self.strips {
            strip.first_end = total;
            total += strip.ends.len();
        }
        let beyond = |strip: &Strip, local: u16| {
            let cell = strip.rows.start * self.width + usize::from(local);
            let receiver = receivers.cells()[cell];
            if receiver != Receiver::NONE.0 {
                return Beyond::End(self.end_of(offsets.follow(cell, receiver)) as u32);
            }
            let (row, column) = (cell as u32 / self.width as u32, cell as u32 % self.width as u32);
            let inner = receivers.is_inner(column as usize, row as usize);
            if inner { Beyond::Pit } else { Beyond::Basin(OUTSIDE) }
        };
        let ends = |strip: &Strip| strip.ends.iter().map(|&end| beyond(strip, end)).collect();
        let mut ends = self.strips.par_iter().map(ends).collect::<Vec<Vec<_>>>().concat();

        let mut count = 1;
        let mut basins = Vec::with_capacity(total);
        let mut path = Vec::new();
        for mut end in 0..total {
            let basin = loop {
                path.push(end);
                match ends[end] {
                    Beyond::End(next) => end = next as usize,
                    Beyond::Basin(basin) => break basin,
                    Beyond::Pit => {
                        count += 1;
                        break count - 1;
                    }
                }
            };
            path.drain(..).for_each(|end| ends[end] = Beyond::Basin(basin));
            basins.push(basin);
        }
        (count as usize, basins)
    }

    /// The number, among all strips, of the end that a cell's path comes to in its own strip.
    fn end_of(&self, cell: usize) -> usize {
        let strip_cells = (self.strip_rows * self.width) as u32;
        let strip = &self.strips[(cell as u32 / strip_cells) as usize];
        strip.first_end + strip.end_of((cell as u32 % strip_cells) as usize)
    }
}

impl Strip {
    fn descend(&mut self, heights: &Grid<f32>, wander: Option<Wander>, receivers: &mut [u8]) {
        let width = heights.width();
        let buffers = receivers.chunks_exact_mut(width).zip(self.lower.chunks_exact_mut(width));
        for (row, (receivers, lower)) in self.rows.clone().zip(buffers) {
            if !heights.is_inner_row(row) {
                continue;
            }
            match wander {
                Some(Wander(seed)) => {
                    vectorised!(descend_row::<true>(heights, row, seed.bits(), receivers, lower));
                }
                None => vectorised!(descend_row::<false>(heights, row, 0, receivers, lower)),
            }
        }
    }

    /// Links each cell towards the end of its path, and leaves the saddles marked in `flags`.
    fn link(&mut self, receivers: &[u8], width: usize) {
        let count = receivers.len();
        let Self { links, flags, ends, lower, .. } = self;
        vectorised!({
            let (links, flags) = (&mut links[..count], &mut flags[..count]);
            for cell in 0..count {
                let (east, south) = Receiver(receivers[cell]).step();
                let offset = i16::from(south) * width as i16 + i16::from(east);
                links[cell] = (cell as u16).wrapping_add_signed(offset);
                flags[cell] = u8::from((offset == 0) | (links[cell] >= count as u16));
            }
        });
        ends.clear();
        for_each_nonzero(flags, |cell| {
            links[cell] = (STRIP_CELLS + ends.len()) as u16;
            ends.push(cell as u16);
        });

        // Pointer jumping in place. A sweep settles any stretch of path that runs against it.
        let mut jump =
            |cell: u16| links[usize::from(cell)] = links[usize::from(links[usize::from(cell)])];
        (0..count as u16).for_each(&mut jump);
        (0..count as u16).rev().for_each(&mut jump);

        vectorised!(for (flag, &lower) in flags.iter_mut().zip(lower.iter()) {
            // One bit for each group of lower neighbours, at the side where the group begins.
            let groups = !lower & (lower.rotate_right(1) | lower.rotate_right(2)) & 0b0101_0101;
            *flag = groups & groups.wrapping_sub(1);
        });
    }

    #[inline(always)]
    fn end_of(&self, cell: usize) -> usize {
        let next = |link: u16| self.links[usize::from(link)];
        let mut link = next(next(next(cell as u16)));
        while usize::from(link) < STRIP_CELLS {
            link = next(link);
        }
        usize::from(link) - STRIP_CELLS
    }
}

/// By the bits of a cell's lower neighbours and its receiver: one neighbour from each group of
/// them that the receiver is not in, and one that shares a side with the cell where there is any.
static OTHER_GROUPS: LazyLock<[[u8; 8]; 256]> = LazyLock::new(|| {
    const SIDES: u8 = 0b0101_0101;
    let group_of = |lower: u8, member: u8| {
        (0..8).fold(member, |group: u8, _| {
            let beside = group.rotate_left(1) | group.rotate_right(1);
            let round_a_corner = (group & SIDES).rotate_left(2) | (group & SIDES).rotate_right(2);
            group | ((beside | round_a_corner) & lower)
        })
    };
    std::array::from_fn(|lower| {
        std::array::from_fn(|receiver| {
            let lower = lower as u8;
            let (mut left, mut chosen) = (lower & !group_of(lower, 1 << receiver), 0);
            while left != 0 {
                let member =
                    1 << (if left & SIDES == 0 { left } else { left & SIDES }).trailing_zeros();
                chosen |= member;
                left &= !group_of(lower, member);
            }
            chosen
        })
    })
});
