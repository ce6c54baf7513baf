//! Where water goes on a heightfield: one receiver a cell, with every cell drained to the border.
//!
//! Routing has three parts. Each cell takes its steepest neighbour (`receivers`). Cells that end
//! in a pit are led out over the lowest pass (`basins`, `spill`). Then the cells are put in order,
//! which also sums the area that drains through each (`order`). All of it is exact in integers or
//! comparisons, so the result does not depend on the number of threads.

mod basins;
mod order;
mod receivers;
mod spill;

use crate::Grid;
use basins::Basins;
use order::Band;
use receivers::Offsets;
pub(crate) use receivers::Receiver;
pub use receivers::Wander;

/// The most cells that a routed grid may have on a side.
pub const MAX_SIDE: usize = 16_384;

/// The drainage network of a heightfield, and the buffers that routing it again will reuse.
pub struct Flow {
    receivers: Grid<u8>,
    offsets: Offsets,
    drained: Grid<u32>,
    basins: Basins,
    order: Band,
}

impl Flow {
    /// Prepares to route grids of this size. Panics unless each side is from 3 to [`MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Self {
        assert!([width, height].iter().all(|side| (3..=MAX_SIDE).contains(side)));
        Self {
            receivers: Grid::filled(width, height, Receiver::NONE.0),
            offsets: Offsets::new(width),
            drained: Grid::filled(width, height, 0),
            basins: Basins::new(width, height),
            order: Band::new(0..height, width),
        }
    }

    /// Finds the network of `heights`. Each cell of the border is an outlet.
    pub fn route(&mut self, heights: &Grid<f32>, wander: Option<Wander>) {
        self.basins.descend(heights, wander, &mut self.receivers);
        if let Some((basins, passes)) = self.basins.passes(heights, &self.receivers, &self.offsets)
        {
            let outflows = spill::outflows(basins, &passes);
            spill::carve(&outflows, &mut self.receivers, &self.offsets);
        }
        self.order.sort(&self.receivers, &self.offsets, &mut self.drained);
    }

    /// How many cells drain through each cell, itself included.
    pub fn drained_cells(&self) -> &Grid<u32> {
        &self.drained
    }

    /// Each cell's [`Receiver`].
    pub(crate) fn receivers(&self) -> &Grid<u8> {
        &self.receivers
    }

    /// Replaces each inner cell's value by `update(cell, own, receiver's)`, receivers first.
    pub(crate) fn upstream<T: Copy + Send>(
        &self,
        values: &mut Grid<T>,
        update: impl Fn(usize, T, T) -> T + Sync,
    ) {
        self.order.upstream(self.receivers.cells(), &self.offsets, values.cells_mut(), &update);
    }

    /// Replaces each cell's value by `gather(own, donor's)` for each of its donors, donors first.
    pub(crate) fn downstream<T: Copy + Send>(
        &self,
        values: &mut Grid<T>,
        gather: impl Fn(T, T) -> T + Sync,
    ) {
        self.order.downstream(self.receivers.cells(), &self.offsets, values.cells_mut(), &gather);
    }
}

#[cfg(test)]
mod tests;
