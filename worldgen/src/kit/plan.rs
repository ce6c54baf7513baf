//! Cells marked with what they are for.

use std::sync::Arc;

use glam::IVec2;

use super::{Batch, Mask, Role, STEPS, Tileset};
use crate::{Seed, seed::hash};

/// A rectangle of cells. Cell (0, 0) is centred on the origin, and rows run south.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The corner and the size of the cells that are kept, which have an empty one all round.
    corner: IVec2,
    size: IVec2,
    roles: Vec<Option<Role>>,
}

impl Plan {
    /// An empty one from one corner cell to the other.
    pub fn new(min: IVec2, max: IVec2) -> Self {
        let size = (max - min + 3).max(IVec2::splat(2));
        Self { corner: min - 1, size, roles: vec![None; size.element_product() as usize] }
    }

    /// An empty one that holds some cells.
    pub fn holding(cells: impl IntoIterator<Item = IVec2>) -> Self {
        let mut cells = cells.into_iter().peekable();
        let first = cells.peek().copied().unwrap_or_default();
        let (min, max) = cells.fold((first, first), |(min, max), it| (min.min(it), max.max(it)));
        Self::new(min, max)
    }

    #[inline]
    fn index(&self, cell: IVec2) -> Option<usize> {
        let at = cell - self.corner;
        (at.x > 0 && at.y > 0 && at.x < self.size.x - 1 && at.y < self.size.y - 1)
            .then_some((at.y * self.size.x + at.x) as usize)
    }

    /// What a cell is for.
    #[inline]
    pub fn at(&self, cell: IVec2) -> Option<Role> {
        self.roles[self.index(cell)?]
    }

    /// Marks a cell, if it lies in the plan.
    #[inline]
    pub fn mark(&mut self, cell: IVec2, role: Role) {
        self.index(cell).into_iter().for_each(|index| self.roles[index] = Some(role));
    }

    /// Marks the cells from one corner to the other, both of which must lie in the plan.
    pub fn fill(&mut self, min: IVec2, max: IVec2, role: Role) {
        for row in min.y..=max.y {
            if let Some((first, last)) =
                self.index(min.with_y(row)).zip(self.index(max.with_y(row)))
            {
                self.roles[first..=last].fill(Some(role));
            }
        }
    }

    /// Its first and its last cell.
    pub fn corners(&self) -> [IVec2; 2] {
        [self.corner + 1, self.corner + self.size - 2]
    }

    /// One with a road on just these cells.
    pub(crate) fn of_road(cells: &[IVec2]) -> Self {
        let mut plan = Self::holding(cells.iter().copied());
        cells.iter().for_each(|&cell| plan.mark(cell, Role::Road));
        plan
    }

    /// Marks as road the cells along a polyline, each beside the last.
    pub(crate) fn add_road(&mut self, corners: &[IVec2]) {
        Self::trace(corners).for_each(|cell| self.mark(cell, Role::Road));
    }

    /// The cells along a polyline, each sharing a side with the last.
    pub(crate) fn trace(corners: &[IVec2]) -> impl Iterator<Item = IVec2> {
        let leg = |pair: &[IVec2]| {
            let (from, span, mut done) = (pair[0], pair[1] - pair[0], IVec2::ZERO);
            let (whole, sign) = (span.abs(), span.signum());
            (0..whole.element_sum()).map(move |_| {
                let is_across = (2 * done.x + 1) * whole.y < (2 * done.y + 1) * whole.x;
                done += if is_across { IVec2::X } else { IVec2::Y };
                from + done * sign
            })
        };
        corners.first().copied().into_iter().chain(corners.windows(2).flat_map(leg))
    }

    /// The marked cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, Role)> {
        (self.corner.y..).zip(self.roles.chunks_exact(self.size.x as usize)).flat_map(
            |(row, roles)| {
                (self.corner.x..)
                    .zip(roles)
                    .filter_map(move |(column, role)| Some((IVec2::new(column, row), (*role)?)))
            },
        )
    }

    /// The sides of a cell on which its neighbour is for something that `counts`.
    #[inline]
    pub fn mask(&self, cell: IVec2, counts: impl Fn(Role) -> bool) -> Mask {
        let Some(index) = self.index(cell) else { return Mask(0) };
        let bit = |side: usize| {
            let beside =
                index.wrapping_add_signed((STEPS[side].y * self.size.x + STEPS[side].x) as isize);
            u8::from(self.roles[beside].is_some_and(&counts)) << side
        };
        Mask(bit(0) | bit(1) | bit(2) | bit(3))
    }

    /// Gives each road, wall and floor its tile. Walls stand on floors, and floors have ceilings if
    /// the tileset does.
    pub fn lay(&self, tileset: &Arc<Tileset>, seed: Seed) -> Batch {
        let marked = self.roles.iter().filter(|role| role.is_some()).count();
        self.lay_into(Batch::with_capacity(tileset, 3 * marked), self.cells(), seed)
    }

    /// The same for some of its cells of road, which saves looking at the empty ones.
    pub(crate) fn lay_cells(
        &self,
        tileset: &Arc<Tileset>,
        roads: impl ExactSizeIterator<Item = IVec2>,
        seed: Seed,
    ) -> Batch {
        self.lay_into(
            Batch::with_capacity(tileset, roads.len()),
            roads.map(|it| (it, Role::Road)),
            seed,
        )
    }

    fn lay_into(
        &self,
        mut batch: Batch,
        cells: impl Iterator<Item = (IVec2, Role)>,
        seed: Seed,
    ) -> Batch {
        let (cell_m, salt) = (batch.tileset().cell_m(), seed.bits());
        cells.for_each(|(cell, role)| {
            let (at, bits) = (cell.as_vec2() * cell_m, Self::bits(cell, salt));
            if role == Role::Road {
                return batch.fit(Some(role), self.mask(cell, |it| it == role), at, bits);
            } else if role.is_wall() {
                batch.fit(Some(role), self.mask(cell, Role::is_wall), at, bits);
            } else if role != Role::Floor {
                return;
            }
            batch.fit(Some(Role::Floor), Mask(0), at, bits);
            batch.fit(Some(Role::Ceiling), Mask(0), at, bits);
        });
        batch
    }

    /// A cell's own random bits.
    #[inline]
    pub(crate) fn bits(cell: IVec2, salt: u32) -> u32 {
        hash(salt ^ (cell.x as u32).wrapping_add((cell.y as u32) << 16))
    }
}
