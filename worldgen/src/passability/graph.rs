//! Walking distances over all passable ground, on blocks of 2 x 2 lattice points.

use glam::Vec2;

use super::{Barrier, Passability};
use crate::{Grid, Lattice, Rect, flow::Receiver, search::Frontier};

/// The cost of a step along a row and along a diagonal. 7/5 is close to the square root of 2.
const STEP_COSTS: [u32; 2] = [5, 7];
/// Steps in eight directions make a path up to 8 % longer than a straight one. This scale takes
/// that off, so a distance is never more than the true one.
const METRES_PER_COST: f32 = 2.0 / 5.0 / 1.083;

/// Which neighbouring blocks one can walk between.
#[derive(Clone, Debug)]
pub struct WalkGraph {
    lattice: Lattice,
    /// A bit for each direction, clockwise from the east.
    links: Grid<u8>,
}

/// How far each block is from one point.
pub(crate) struct Distances {
    lattice: Lattice,
    costs: Grid<u32>,
}

impl WalkGraph {
    /// The graph of an area.
    pub fn new(mask: &Passability) -> Self {
        let Lattice { origin, columns, rows, .. } = mask.lattice;
        let lattice =
            Lattice { origin: origin + 0.5, spacing_m: 2.0, columns: columns / 2, rows: rows / 2 };
        let mut graph = Self { lattice, links: lattice.grid(0) };
        graph.update(mask, &lattice.bounds());
        graph
    }

    /// Looks again at a part of the mask that has changed.
    pub(crate) fn update(&mut self, mask: &Passability, area: &Rect) {
        let (columns, rows) = self.lattice.span(&area.grown(8.0));
        let (width, height) = (self.lattice.columns, self.lattice.rows);
        let open = |barrier: Barrier| barrier == Barrier::None;
        // Whether each block joins the one to its east (bit 0) and to its south (bit 1).
        let (first_column, first_row) =
            (columns.start.saturating_sub(1), rows.start.saturating_sub(1));
        let mut sides = Grid::filled(columns.len() + 2, rows.len() + 2, 0u8);
        for row in first_row..(rows.end + 1).min(height) {
            let (north, south) = (mask.barriers.row(2 * row), mask.barriers.row(2 * row + 1));
            let next = (row + 1 < height).then(|| mask.barriers.row(2 * row + 2));
            for column in first_column..(columns.end + 1).min(width) {
                let x = 2 * column;
                let east = column + 1 < width
                    && (open(north[x + 1]) & open(north[x + 2])
                        | open(south[x + 1]) & open(south[x + 2]));
                let down = next.is_some_and(|next| {
                    open(south[x]) & open(next[x]) | open(south[x + 1]) & open(next[x + 1])
                });
                sides[(column + 1 - columns.start, row + 1 - rows.start)] =
                    u8::from(east) | u8::from(down) << 1;
            }
        }
        for (i, row) in rows.enumerate() {
            let around = sides.stencil(i + 1);
            let links =
                &mut self.links.cells_mut()[row * width..][columns.clone()][..around.centre.len()];
            for (j, links) in links.iter_mut().enumerate() {
                let at = |direction: usize| around.around[direction][j];
                let (east, south, west, north) =
                    (around.centre[j] & 1, around.centre[j] >> 1, at(4) & 1, at(6) >> 1);
                // A diagonal is open if either way round its corner is.
                let south_east = east & at(0) >> 1 | south & at(2);
                let south_west = west & at(4) >> 1 | south & at(3);
                let north_west = west & at(5) >> 1 | north & at(5);
                let north_east = east & at(7) >> 1 | north & at(6);
                *links = east
                    | south_east << 1
                    | south << 2
                    | south_west << 3
                    | west << 4
                    | north_west << 5
                    | north << 6
                    | north_east << 7;
            }
        }
    }

    fn offsets(&self) -> [isize; 8] {
        std::array::from_fn(|way| Receiver(way as u8).step()).map(|(east, south)| {
            isize::from(south) * self.lattice.columns as isize + isize::from(east)
        })
    }

    fn block(&self, point: Vec2) -> usize {
        let (column, row) = self.lattice.nearest(point);
        row * self.lattice.columns + column
    }

    fn centre(&self, block: usize) -> Vec2 {
        self.lattice.point_of(block)
    }

    /// Distances from a point, up to `limit_m`. Dijkstra's algorithm with Dial's ring of buckets.
    pub(crate) fn distances(&self, from: Vec2, limit_m: f32) -> Distances {
        let (mut grid, offsets, links) =
            (self.lattice.grid(u32::MAX), self.offsets(), self.links.cells());
        let (costs, mut buckets) = (grid.cells_mut(), [const { Vec::new() }; 8]);
        costs[self.block(from)] = 0;
        buckets[0].push(self.block(from) as u32);
        for cost in 0..=(limit_m / METRES_PER_COST) as u32 {
            let mut bucket = std::mem::take(&mut buckets[cost as usize % 8]);
            for block in bucket.drain(..).map(|block| block as usize) {
                let mut ways = if costs[block] == cost { links[block] } else { continue };
                // Each way is tested without a branch, since few of them lead anywhere new.
                if ways == u8::MAX {
                    ways = (0..8).fold(0, |new, way| {
                        new | u8::from(
                            cost + STEP_COSTS[way % 2]
                                < costs[block.wrapping_add_signed(offsets[way])],
                        ) << way
                    });
                }
                while ways != 0 {
                    let way = ways.trailing_zeros() as usize;
                    let (next, further) =
                        (block.wrapping_add_signed(offsets[way]), cost + STEP_COSTS[way % 2]);
                    if further < costs[next] {
                        costs[next] = further;
                        buckets[further as usize % 8].push(next as u32);
                    }
                    ways &= ways - 1;
                }
            }
            buckets[cost as usize % 8] = bucket;
            if buckets.iter().all(Vec::is_empty) {
                break;
            }
        }
        Distances { lattice: self.lattice, costs: grid }
    }

    /// The shortest way from a point back to where `distances` were measured from.
    pub(crate) fn way_back(&self, distances: &Distances, from: Vec2) -> Vec<Vec2> {
        let (costs, offsets) = (distances.costs.cells(), self.offsets());
        let nearer = |&block: &usize| {
            let ways = (0..8).filter(|way| self.links.cells()[block] >> way & 1 == 1);
            ways.map(|way| (block.wrapping_add_signed(offsets[way]), STEP_COSTS[way % 2]))
                .find(|&(next, step)| costs[next].checked_add(step) == Some(costs[block]))
                .map(|(next, _)| next)
        };
        std::iter::successors(Some(self.block(from)), nearer)
            .map(|block| self.centre(block))
            .collect()
    }

    /// The way between two points with the least sum of `cost(from, to)` over its steps, and that sum.
    ///
    /// No step may cost less than `least_per_m` for each metre.
    pub(crate) fn cheapest(
        &self,
        from: Vec2,
        to: Vec2,
        least_per_m: f32,
        cost: impl Fn(Vec2, Vec2) -> f32,
    ) -> Option<(f32, Vec<Vec2>)> {
        let (goal, offsets) = (self.block(to), self.offsets());
        let mut frontier = Frontier::new(self.links.cells().len());
        frontier.start(self.block(from), 0.0);
        while let Some((block, so_far)) = frontier.next() {
            if block == goal {
                return Some((
                    so_far,
                    frontier.path(goal).into_iter().map(|block| self.centre(block)).collect(),
                ));
            }
            let here = self.centre(block);
            for way in (0..8).filter(|way| self.links.cells()[block] >> way & 1 == 1) {
                let (east, south) = Receiver(way as u8).step();
                let there = here + Vec2::new(east.into(), south.into()) * 2.0;
                frontier.offer(
                    block,
                    block.wrapping_add_signed(offsets[way]),
                    so_far + cost(here, there),
                    || there.distance(to) * least_per_m,
                );
            }
        }
        None
    }

    /// A short way between two points that keeps clear of barriers and steep faces where it can.
    pub fn comfortable_way(&self, mask: &Passability, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let cost = |here: Vec2, there: Vec2| {
            let (length_m, is_clear) = (
                here.distance(there),
                self.links.cells()[self.block(there)] == u8::MAX && mask.allows(there),
            );
            let rise = (mask.height_at(there) - mask.height_at(here)) / length_m;
            length_m
                * (1.0
                    + 8.0 * rise * rise
                    + if is_clear { 0.0 } else { 20.0 }
                    + if mask.allows(here.midpoint(there)) { 0.0 } else { 200.0 })
        };
        Some(self.cheapest(from, to, 1.0, cost)?.1)
    }
}

impl Distances {
    /// At most the shortest walk to a point. Infinite if there is none within the limit.
    pub(crate) fn to(&self, point: Vec2) -> f32 {
        let cost = self.costs[self.lattice.nearest(point)];
        if cost == u32::MAX { f32::INFINITY } else { cost as f32 * METRES_PER_COST }
    }
}
