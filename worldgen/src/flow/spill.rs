//! Leads each closed basin out over the pass that its lake would spill across.
//!
//! Those passes are the minimum spanning tree of the basins (Cordonnier, Bovy and Braun 2019).
//! Only receivers change: the land is neither filled nor cut.

use super::{
    basins::OUTSIDE,
    receivers::{Offsets, Receiver},
};
use crate::Grid;

/// A step from a cell to a neighbour that is no higher, and in another basin.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// The basin of `cell`, then that of its neighbour.
    pub basins: [u32; 2],
    pub height: f32,
    pub cell: u32,
    pub over: Receiver,
}

/// The pass by which a basin overflows.
pub(super) struct Outflow {
    pass: Pass,
    /// Whether the water crosses from the neighbour to the pass's cell.
    backwards: bool,
}

/// A pass between two groups of basins.
#[derive(Clone, Copy)]
struct Edge {
    groups: [u32; 2],
    /// The height in an order-keeping form. Ties go to the earlier edge.
    rank: u32,
    pass: u32,
}

/// The outflow of each basin but [`OUTSIDE`].
pub(super) fn outflows(basins: usize, passes: &[Pass]) -> Vec<Outflow> {
    // A leaf of the tree can only overflow by its one pass, which the XOR of its passes names.
    // Taking leaves off until only the outside is left directs the whole tree.
    let mut remaining = vec![(0u32, 0u32); basins];
    for pass in spanning_tree(basins, passes) {
        for basin in passes[pass as usize].basins {
            let (count, xor) = &mut remaining[basin as usize];
            (*count, *xor) = (*count + 1, *xor ^ pass);
        }
    }
    remaining[OUTSIDE as usize].0 = u32::MAX;

    let mut leaves = vec![0; basins];
    let mut found = 0;
    for (basin, &(count, _)) in remaining.iter().enumerate() {
        leaves[found] = basin as u32;
        found += usize::from(count == 1);
    }
    let mut outflows = Vec::with_capacity(basins - 1);
    while outflows.len() < found {
        let leaf = leaves[outflows.len()];
        let index = remaining[leaf as usize].1;
        let pass = passes[index as usize];
        let below = pass.basins[0] ^ pass.basins[1] ^ leaf;
        let (count, xor) = &mut remaining[below as usize];
        (*count, *xor) = (*count - 1, *xor ^ index);
        leaves[found] = below;
        found += usize::from(*count == 1);
        outflows.push(Outflow { pass, backwards: pass.basins[1] == leaf });
    }
    outflows
}

/// Borůvka's algorithm: in each round every group of basins joins across its lowest pass.
fn spanning_tree(basins: usize, passes: &[Pass]) -> Vec<u32> {
    let edge = |(pass, &Pass { basins, height, .. }): (usize, &Pass)| {
        let bits = crate::math::key_bits(height);
        let rank = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        Edge { groups: basins, rank, pass: pass as u32 }
    };
    let mut edges: Vec<_> = passes.iter().enumerate().map(edge).collect();
    let mut tree = Vec::with_capacity(basins);
    let mut groups = basins;
    while !edges.is_empty() {
        let mut lowest = vec![u64::MAX; groups];
        for (index, edge) in edges.iter().enumerate() {
            let key = u64::from(edge.rank) << 32 | index as u64;
            for group in edge.groups {
                lowest[group as usize] = lowest[group as usize].min(key);
            }
        }

        // Where two groups chose each other, the lower-numbered one stays as the root.
        let mut joined = Vec::with_capacity(groups);
        let mut numbers = vec![0; groups];
        let mut roots = 0;
        for (group, &key) in (0..).zip(&lowest) {
            let edge = edges[key as u32 as usize];
            let other = edge.groups[0] ^ edge.groups[1] ^ group;
            let is_root = (lowest[other as usize] == key) & (group < other);
            joined.push(if is_root { group } else { other });
            numbers[group as usize] = roots;
            roots += u32::from(is_root);
            tree.push(edge.pass);
            tree.truncate(tree.len() - usize::from(is_root));
        }
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for group in 0..groups {
                let further = joined[joined[group] as usize];
                moved |= further != joined[group];
                joined[group] = further;
            }
        }
        joined.iter_mut().for_each(|root| *root = numbers[*root as usize]);

        let mut kept = 0;
        for index in 0..edges.len() {
            let groups = edges[index].groups.map(|group| joined[group as usize]);
            edges[kept] = Edge { groups, ..edges[index] };
            kept += usize::from(groups[0] != groups[1]);
        }
        edges.truncate(kept);
        groups = roots as usize;
    }
    tree
}

/// Turns round the path from each outflow down to its basin's pit.
pub(super) fn carve(outflows: &[Outflow], receivers: &mut Grid<u8>, offsets: &Offsets) {
    let receivers = receivers.cells_mut();
    let start = |&Outflow { pass, backwards }: &Outflow| {
        let neighbour = offsets.follow(pass.cell as usize, pass.over.0) as u32;
        if backwards { (neighbour, pass.over.opposite()) } else { (pass.cell, pass.over) }
    };
    // All paths advance together, so that no branch hangs on the length of one.
    let mut fronts: Vec<_> = outflows.iter().map(start).collect();
    while !fronts.is_empty() {
        let mut kept = 0;
        for front in 0..fronts.len() {
            let (cell, out) = (fronts[front].0 as usize, fronts[front].1);
            let down = Receiver(receivers[cell]);
            receivers[cell] = out.0;
            fronts[kept] = (offsets.follow(cell, down.0) as u32, down.opposite());
            kept += usize::from(down != Receiver::NONE);
        }
        fronts.truncate(kept);
    }
}
