use std::{cmp::Reverse, collections::BinaryHeap};

use super::*;
use crate::Seed;

/// Random heights. With few `levels` there are many ties and flats.
fn noise(seed: i64, width: usize, height: usize, levels: f32) -> Grid<f32> {
    Grid::from_fn(width, height, |column, row| {
        (Seed(seed).nth((row * width + column) as i64).unit() * levels).floor() - 2.0
    })
}

/// The level to which each cell would flood, by the plain priority flood of Barnes et al. 2014.
fn flood_levels(heights: &Grid<f32>) -> Grid<f32> {
    let mut levels = heights.map(|_| f32::NAN);
    let mut open: BinaryHeap<_> =
        heights.border().map(|cell| Reverse((heights[cell] as i64, cell))).collect();
    heights.border().for_each(|cell| levels[cell] = heights[cell]);
    while let Some(Reverse((level, (column, row)))) = open.pop() {
        for (east, south) in (0..8).map(|direction| Receiver(direction).step()) {
            let next =
                (column.wrapping_add_signed(east.into()), row.wrapping_add_signed(south.into()));
            if heights.is_inner(next.0, next.1) && levels[next].is_nan() {
                levels[next] = heights[next].max(level as f32);
                open.push(Reverse((levels[next] as i64, next)));
            }
        }
    }
    levels
}

#[test]
fn every_cell_reaches_the_border_over_its_lowest_pass() {
    let sizes = [(3, 3), (3, 40), (41, 3), (17, 23), (300, 260), (16_384, 7), (5, 9000)];
    for (seed, (width, height)) in (0..).zip(sizes) {
        for (levels, wander) in
            [(1.0, None), (4.0, None), (1e6, None), (1e6, Some(Wander(Seed(seed))))]
        {
            let heights = noise(seed, width, height, levels);
            let mut flow = Flow::new(width, height);
            flow.route(&heights, wander);

            let drained = flow.drained_cells();
            assert_eq!(
                drained.border().map(|cell| drained[cell] as usize).sum::<usize>(),
                width * height
            );
            let mut highest_on_the_way = heights.clone();
            flow.upstream(&mut highest_on_the_way, |_, own, below| own.max(below));
            assert!(
                highest_on_the_way == flood_levels(&heights),
                "{width} x {height} with {levels} levels"
            );
        }
    }
}

#[test]
fn a_tilted_plane_drains_straight_down_its_slope() {
    let mut flow = Flow::new(400, 400);
    flow.route(&Grid::from_fn(400, 400, |_, row| -(row as f32)), None);
    assert_eq!([1, 200, 398].map(|row| flow.drained_cells()[(77, row)]), [1, 200, 398]);
    let mut ones = Grid::filled(400, 400, 1);
    flow.downstream(&mut ones, |own, donor| own + donor);
    assert_eq!(&ones, flow.drained_cells());
}
