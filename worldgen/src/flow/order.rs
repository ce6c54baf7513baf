//! Orders cells from donors to receivers, in a way that threads can share.
//!
//! The grid is halved into bands of rows, again and again. A band takes each cell whose donors are
//! all done (Kahn's algorithm), and hands water that leaves it to the band of which it is a half.
//! The smallest bands fit the cache and do nearly all the work; only rivers reach the large ones.

use std::ops::Range;

use super::receivers::{Offsets, Receiver};
use crate::{
    Grid,
    simd::{for_each_nonzero, vectorised},
};

/// A band with more cells than this is halved.
const LEAF_CELLS: usize = 1 << 16;

/// While sorting, the bits of a drained count from this one up hold the donors not yet done.
const WAITING: u32 = 1 << 28;

pub(super) struct Band {
    rows: Range<usize>,
    width: usize,
    halves: Option<Box<[Band; 2]>>,
    /// Cells by their index in the band, donors first. Only `len` of them count.
    queue: Vec<u32>,
    len: usize,
    /// Cells of the queue whose receiver is outside the band.
    leaving: Vec<u32>,
}

impl Band {
    pub fn new(rows: Range<usize>, width: usize) -> Self {
        let cells = rows.len() * width;
        let middle = rows.start.midpoint(rows.end);
        let halves = (cells > LEAF_CELLS).then(|| {
            Box::new([rows.start..middle, middle..rows.end].map(|rows| Self::new(rows, width)))
        });
        Self { rows, width, halves, queue: vec![0; cells + 1], len: 0, leaving: Vec::new() }
    }

    /// Orders the whole grid, and counts the cells that drain through each.
    pub fn sort(&mut self, receivers: &Grid<u8>, offsets: &Offsets, drained: &mut Grid<u32>) {
        self.sort_band(receivers, offsets, drained.cells_mut());
        for outlet in drained.border() {
            drained[outlet] %= WAITING;
        }
    }

    fn sort_band(&mut self, receivers: &Grid<u8>, offsets: &Offsets, drained: &mut [u32]) {
        if let Some([north, south]) = self.halves.as_deref_mut() {
            let split = north.cells().len();
            let (above, below) = drained.split_at_mut(split);
            rayon::join(
                || north.sort_band(receivers, offsets, above),
                || south.sort_band(receivers, offsets, below),
            );
            let from_south = south.leaving.iter().map(|cell| cell + split as u32);
            self.len = north.leaving.len() + south.leaving.len();
            for (slot, cell) in
                self.queue.iter_mut().zip(north.leaving.iter().copied().chain(from_south))
            {
                *slot = cell;
            }
        } else {
            self.queue_sources(receivers, drained);
        }

        let receivers = &receivers.cells()[self.cells()][..drained.len()];
        let queue = &mut self.queue[..];
        let (mut next, mut len) = (0, self.len);
        self.leaving.clear();
        while next < len {
            let cell = queue[next] as usize;
            next += 1;
            let receiver = offsets.follow(cell, receivers[cell]);
            let water = drained[cell];
            if let Some(total) = drained.get_mut(receiver) {
                *total = *total - WAITING + water;
                queue[len] = receiver as u32;
                len += usize::from(*total < WAITING);
            } else {
                self.leaving.push(cell as u32);
            }
        }
        self.len = len;
    }

    /// Counts each cell's donors, and queues the cells that have none.
    fn queue_sources(&mut self, receivers: &Grid<u8>, drained: &mut [u32]) {
        let width = self.width;
        let mut is_source = vec![0; width - 2];
        let (queue, mut len) = (&mut self.queue[..], 0);
        for (row, drained) in self.rows.clone().zip(drained.chunks_exact_mut(width)) {
            // An outlet waits for more donors than it can have, so it is never queued.
            drained.fill(9 * WAITING + 1);
            if !receivers.is_inner_row(row) {
                continue;
            }
            vectorised!({
                let cells = receivers.stencil(row);
                let count = cells.centre.len();
                let (drained, is_source) = (&mut drained[1..][..count], &mut is_source[..count]);
                for i in 0..count {
                    let mut donors = 0;
                    for direction in 0..8 {
                        let theirs = Receiver(cells.around[usize::from(direction)][i]);
                        donors += u8::from(theirs == Receiver(direction).opposite());
                    }
                    drained[i] = u32::from(donors) * WAITING + 1;
                    is_source[i] = u8::from(donors == 0);
                }
            });
            let first = (row - self.rows.start) * width + 1;
            for_each_nonzero(&is_source, |i| {
                queue[len] = (first + i) as u32;
                len += 1;
            });
        }
        self.len = len;
    }

    pub fn upstream<T: Copy + Send>(
        &self,
        receivers: &[u8],
        offsets: &Offsets,
        values: &mut [T],
        update: &(impl Fn(usize, T, T) -> T + Sync),
    ) {
        let first = self.cells().start;
        let own = &receivers[first..][..values.len()];
        for &cell in self.queue[..self.len].iter().rev() {
            let cell = cell as usize;
            if let Some(&below) = values.get(offsets.follow(cell, own[cell])) {
                values[cell] = update(first + cell, values[cell], below);
            }
        }
        self.in_halves(values, |half, values| half.upstream(receivers, offsets, values, update));
    }

    pub fn downstream<T: Copy + Send>(
        &self,
        receivers: &[u8],
        offsets: &Offsets,
        values: &mut [T],
        gather: &(impl Fn(T, T) -> T + Sync),
    ) {
        self.in_halves(values, |half, values| half.downstream(receivers, offsets, values, gather));
        let own = &receivers[self.cells()];
        for &cell in &self.queue[..self.len] {
            let value = values[cell as usize];
            if let Some(total) = values.get_mut(offsets.follow(cell as usize, own[cell as usize])) {
                *total = gather(*total, value);
            }
        }
    }

    fn in_halves<T: Send>(&self, values: &mut [T], work: impl Fn(&Self, &mut [T]) + Sync) {
        if let Some([north, south]) = self.halves.as_deref() {
            let (above, below) = values.split_at_mut(north.cells().len());
            rayon::join(|| work(north, above), || work(south, below));
        }
    }

    fn cells(&self) -> Range<usize> {
        self.rows.start * self.width..self.rows.end * self.width
    }
}
