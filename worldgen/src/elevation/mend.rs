//! Mends a grid of heights: fills its gaps, and takes out the terraces of coarse steps.

use rayon::prelude::*;

use crate::{Grid, math::mix, patches::blurred};

/// How often each level of a fill is relaxed towards the mean of its neighbours.
const RELAXATIONS: usize = 6;

/// Gives each NaN a height from its surroundings, and leaves all other cells as they are.
///
/// The fill is close to a membrane stretched over the gap. It is found on a grid of half the size
/// first, and then relaxed, so a gap of any size costs the same for each cell. With no height at
/// all to go by, it is 0.
pub(super) fn filled(heights: &Grid<f32>) -> Grid<f32> {
    let (width, height) = (heights.width(), heights.height());
    if !heights.cells().iter().any(|height| height.is_nan()) {
        return heights.clone();
    }
    if width * height == 1 {
        return Grid::filled(1, 1, 0.0);
    }
    let coarse = filled(&Grid::par_from_fn(width.div_ceil(2), height.div_ceil(2), |i, j| {
        mean(heights, 2 * i..(2 * i + 2).min(width), 2 * j..(2 * j + 2).min(height))
    }));
    let in_gaps = |guess: &(dyn Fn(usize, usize) -> f32 + Sync)| {
        Grid::par_from_fn(width, height, |column, row| match heights[(column, row)] {
            known if known.is_nan() => guess(column, row),
            known => known,
        })
    };
    // A cell lies a quarter of the way from its own coarse cell to the next.
    let pair = |i: usize, count: usize| {
        [i / 2, if i % 2 == 1 { (i / 2 + 1).min(count - 1) } else { (i / 2).saturating_sub(1) }]
    };
    let mut fill = in_gaps(&|column, row| {
        let [own, next] = pair(column, coarse.width());
        let [near, far] = pair(row, coarse.height())
            .map(|row| mix(coarse[(own, row)], coarse[(next, row)], 0.25));
        mix(near, far, 0.25)
    });
    for _ in 0..RELAXATIONS {
        fill = in_gaps(&|i, j| {
            let across = fill[(i.saturating_sub(1), j)] + fill[((i + 1).min(width - 1), j)];
            let down = fill[(i, j.saturating_sub(1))] + fill[(i, (j + 1).min(height - 1))];
            0.2 * (across + down + fill[(i, j)])
        });
    }
    fill
}

/// The mean of the cells of a block that have data, or NaN if none has.
pub(super) fn mean(
    heights: &Grid<f32>,
    columns: std::ops::Range<usize>,
    rows: std::ops::Range<usize>,
) -> f32 {
    let cells = rows.flat_map(|row| &heights.row(row)[columns.clone()]).filter(|it| it.is_finite());
    let (sum, count) =
        cells.fold((0.0, 0.0), |(sum, count), &it| (sum + f64::from(it), count + 1.0));
    (sum / count) as f32
}

/// A smooth surface that rounds to `stepped`, whose heights are `step_m` apart.
///
/// Blurs of falling width take the treads out, and after each the surface is put back within half
/// a step of the data. So a ridge keeps its height, which a plain blur would wear down.
pub(super) fn unterraced(stepped: &Grid<f32>, step_m: f32) -> Grid<f32> {
    const WIDTHS: [f32; 10] = [24.0, 12.0, 8.0, 6.0, 4.0, 3.0, 2.0, 1.5, 1.0, 1.0];
    // A blur leaves its border as it is, so that is moved out of the way.
    const APRON: usize = 32;
    let (width, height) = (stepped.width(), stepped.height());
    let padded = Grid::par_from_fn(width + 2 * APRON, height + 2 * APRON, |column, row| {
        let inside = |i: usize, count: usize| i.saturating_sub(APRON).min(count - 1);
        stepped[(inside(column, width), inside(row, height))]
    });
    let mut smooth = padded.clone();
    for cells in WIDTHS {
        smooth = blurred(smooth, cells);
        smooth.cells_mut().par_iter_mut().zip(padded.cells()).for_each(|(smooth, &given)| {
            *smooth = smooth.clamp(given - 0.5 * step_m, given + 0.5 * step_m);
        });
    }
    Grid::par_from_fn(width, height, |column, row| smooth[(column + APRON, row + APRON)])
}
