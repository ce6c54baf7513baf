//! Connected patches of a raster, and distances from their edges.

use crate::Grid;

/// The cells beside one that lie in a grid, by index.
pub(crate) fn beside<T>(grid: &Grid<T>, cell: usize) -> impl Iterator<Item = usize> + use<T> {
    let (width, count) = (grid.width(), grid.cells().len());
    let column = cell % width;
    let sides = [
        (column > 0, cell.wrapping_sub(1)),
        (column + 1 < width, cell + 1),
        (cell >= width, cell.wrapping_sub(width)),
        (cell + width < count, cell + width),
    ];
    sides.into_iter().filter_map(|(exists, other)| exists.then_some(other))
}

/// The cells of each patch of equal values, joined by their sides.
pub(crate) fn patches<T: PartialEq>(grid: &Grid<T>) -> Vec<Vec<usize>> {
    let (mut seen, mut found) = (vec![false; grid.cells().len()], Vec::new());
    for first in 0..seen.len() {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        let (mut patch, mut next) = (vec![first], 0);
        while let Some(&cell) = patch.get(next) {
            let alike = |&other: &usize| {
                grid.cells()[other] == grid.cells()[first]
                    && !std::mem::replace(&mut seen[other], true)
            };
            patch.extend(beside(grid, cell).filter(alike));
            next += 1;
        }
        found.push(patch);
    }
    found
}

/// The distance in cells from the edge of a shape: negative inside it. By two chamfer sweeps.
pub(crate) fn signed_distance(inside: &Grid<bool>) -> Grid<f32> {
    let to = |wanted: bool| {
        let mut distance = inside.map(|&is| if is == wanted { 0.0 } else { 1e4f32 });
        for _ in 0..2 {
            for (column, row) in (1..inside.height())
                .flat_map(|row| (1..inside.width() - 1).map(move |column| (column, row)))
            {
                let straight = distance[(column - 1, row)].min(distance[(column, row - 1)]) + 1.0;
                let diagonal =
                    distance[(column - 1, row - 1)].min(distance[(column + 1, row - 1)]) + 1.4;
                distance[(column, row)] = distance[(column, row)].min(straight.min(diagonal));
            }
            distance.cells_mut().reverse();
        }
        distance
    };
    let (outwards, inwards) = (to(true), to(false));
    Grid::from_fn(inside.width(), inside.height(), |column, row| {
        let cell = (column, row);
        if inside[cell] { 0.5 - inwards[cell] } else { outwards[cell].min(40.0) - 0.5 }
    })
}

/// Blurs a grid by about `cells`, with its border fixed.
pub(crate) fn blurred(mut grid: Grid<f32>, cells: f32) -> Grid<f32> {
    let mut scratch = grid.clone();
    (0..4).for_each(|_| crate::erosion::creep(&mut grid, &mut scratch, cells * cells / 8.0));
    grid
}

/// The value that `share` of some values lie above. They are reordered.
pub(crate) fn threshold(values: &mut [f32], share: f32) -> f32 {
    let above = (share * values.len() as f32).round() as usize;
    if above == 0 {
        return f32::INFINITY;
    }
    *values.select_nth_unstable_by(values.len().saturating_sub(above + 1), f32::total_cmp).1
}
