//! The bookkeeping of Dijkstra's algorithm and A*, for graphs whose nodes are numbered.

use std::{cmp::Reverse, collections::BinaryHeap};

const NOWHERE: u32 = u32::MAX;

pub(crate) struct Frontier {
    costs: Vec<f32>,
    came_from: Vec<u32>,
    is_done: Vec<bool>,
    /// The estimate's bits above the node's number. Estimates must not be negative.
    heap: BinaryHeap<Reverse<u64>>,
}

impl Frontier {
    pub fn new(nodes: usize) -> Self {
        Self {
            costs: vec![f32::INFINITY; nodes],
            came_from: vec![NOWHERE; nodes],
            is_done: vec![false; nodes],
            heap: BinaryHeap::new(),
        }
    }

    pub fn start(&mut self, node: usize, cost: f32) {
        self.offer(NOWHERE as usize, node, cost, || 0.0);
    }

    /// Notes a way to `node`, if it is the cheapest so far. `still_to_go` is A*'s estimate.
    #[inline(always)]
    pub fn offer(
        &mut self,
        from: usize,
        node: usize,
        cost: f32,
        still_to_go: impl FnOnce() -> f32,
    ) {
        if cost < self.costs[node] && !self.is_done[node] {
            (self.costs[node], self.came_from[node]) = (cost, from as u32);
            self.heap
                .push(Reverse(u64::from((cost + still_to_go()).to_bits()) << 32 | node as u64));
        }
    }

    /// The most promising node that is not done yet, with its cost.
    pub fn next(&mut self) -> Option<(usize, f32)> {
        loop {
            let node = self.heap.pop()?.0 as u32 as usize;
            if !std::mem::replace(&mut self.is_done[node], true) {
                return Some((node, self.costs[node]));
            }
        }
    }

    #[inline(always)]
    pub fn is_done(&self, node: usize) -> bool {
        self.is_done[node]
    }

    pub fn came_from(&self, node: usize) -> Option<usize> {
        Some(self.came_from[node]).filter(|&from| from != NOWHERE).map(|from| from as usize)
    }

    /// The cheapest cost found for each node.
    pub fn costs(&self) -> &[f32] {
        &self.costs
    }

    /// The nodes from a start to `node`.
    pub fn path(&self, node: usize) -> Vec<usize> {
        let mut path: Vec<_> =
            std::iter::successors(Some(node), |&node| self.came_from(node)).collect();
        path.reverse();
        path
    }
}

/// The least cost of each node from any start, where a node's ways are neighbours with lengths.
pub(crate) fn shortest(
    ways: &[Vec<(usize, f32)>],
    starts: impl IntoIterator<Item = (usize, f32)>,
    per_length: f32,
) -> Vec<f32> {
    let mut frontier = Frontier::new(ways.len());
    starts.into_iter().for_each(|(node, cost)| frontier.start(node, cost));
    while let Some((node, so_far)) = frontier.next() {
        ways[node].iter().for_each(|&(next, length)| {
            frontier.offer(node, next, so_far + per_length * length, || 0.0)
        });
    }
    frontier.costs
}
