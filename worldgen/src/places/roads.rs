//! Roads from polylines and from splines. Points are in metres, and cell (0, 0) is at the origin.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::{
    Seed,
    kit::{Batch, Plan, Tileset},
};

fn cell_of(point: Vec2, cell_m: f32) -> IVec2 {
    // Rounds without a call into libm.
    let cell = point * (1.0 / cell_m);
    (cell + Vec2::splat(0.5).copysign(cell)).as_ivec2()
}

/// Roads along some paths. Where they meet or cross, they join.
pub fn from_polylines(tileset: &Arc<Tileset>, paths: &[impl AsRef<[Vec2]>], seed: Seed) -> Batch {
    let cells = |path: &[Vec2]| path.iter().map(|&at| cell_of(at, tileset.cell_m())).collect();
    let paths: Vec<Vec<_>> = paths.iter().map(|path| cells(path.as_ref())).collect();
    let mut plan = Plan::holding(paths.iter().flatten().copied());
    paths.iter().for_each(|path| plan.add_road(path));
    plan.lay(tileset, seed)
}

/// One road along a smooth curve through some points, and back to the first if it `is_closed`.
pub fn from_spline(tileset: &Arc<Tileset>, points: &[Vec2], is_closed: bool, seed: Seed) -> Batch {
    along(tileset, &spline_cells(points, is_closed, tileset.cell_m()), seed)
}

pub(super) fn along(tileset: &Arc<Tileset>, cells: &[IVec2], seed: Seed) -> Batch {
    Plan::of_road(cells).lay_cells(tileset, cells.iter().copied(), seed)
}

/// The cells under a spline in order, each beside only the one before and the one after.
pub(super) fn spline_cells(points: &[Vec2], is_closed: bool, cell_m: f32) -> Vec<IVec2> {
    let corners: Vec<_> =
        spline(points, is_closed, 1.5 * cell_m).into_iter().map(|at| cell_of(at, cell_m)).collect();
    let mut cells = Vec::with_capacity(3 * corners.len());
    Plan::trace(&corners).for_each(|cell| go_on(&mut cells, cell));
    if is_closed && cells.len() > 8 {
        // The first few again, so that the seam is mended as all else is.
        let first: Vec<_> = cells.drain(..3).collect();
        first[1..].iter().for_each(|&cell| go_on(&mut cells, cell));
        let start = cells[0];
        go_on(&mut cells, start);
        cells.pop();
        cells.rotate_right(3);
    }
    cells
}

/// Adds a cell. A curve that grazes one would leave a stub or a square of four, and those are cut.
#[inline]
fn go_on(cells: &mut Vec<IVec2>, cell: IVec2) {
    match cells[..] {
        [.., before, _] if before == cell => return cells.truncate(cells.len() - 1),
        [.., before, _, _] if before.manhattan_distance(cell) == 1 => {
            cells.truncate(cells.len() - 2)
        }
        _ => {}
    }
    cells.push(cell);
}

/// A Catmull-Rom spline, as points about `step_m` apart. A closed one ends on its first point.
pub fn spline(points: &[Vec2], is_closed: bool, step_m: f32) -> Vec<Vec2> {
    let (count, mut line) = (points.len() as isize, Vec::with_capacity(8 * points.len()));
    let point = |i: isize| {
        points[if is_closed { i.rem_euclid(count) } else { i.clamp(0, count - 1) } as usize]
    };
    let spans = count - isize::from(!is_closed);
    for span in 0..spans {
        let [a, b, c, d] = [-1, 0, 1, 2].map(|offset| point(span + offset));
        let (out, into) = (0.5 * (c - a), 0.5 * (d - b));
        let (square, cube) = (3.0 * (c - b) - 2.0 * out - into, 2.0 * (b - c) + out + into);
        let steps = (b.distance(c) / step_m) as u32 + 1;
        let shares = (0..steps).map(|step| step as f32 / steps as f32);
        line.extend(shares.map(|t| b + t * (out + t * (square + t * cube))));
    }
    line.extend((count > 0).then(|| point(spans)));
    line
}
