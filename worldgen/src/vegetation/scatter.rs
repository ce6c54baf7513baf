//! Poisson-disk points with no state (Matérn's second process).
//!
//! Each square as wide as the spacing has one candidate, which survives unless a neighbour within
//! the spacing outranks it. So any area can be made alone, and fits its neighbours.

use glam::Vec2;

use crate::{
    Grid, Rect,
    seed::{hash, unit},
    simd::vectorised,
};

#[inline(always)]
pub(super) fn cell_bits(key: u32, column: i32, row: i32) -> u32 {
    hash(hash(key ^ row as u32).wrapping_add((column as u32).wrapping_mul(0x9e37_79b1)))
}

/// Calls `visit` with each point from an area's north-western edges up to its others, row by row,
/// and with random bits of its own.
pub(super) fn for_each_point(
    key: u32,
    spacing_m: f32,
    area: &Rect,
    mut visit: impl FnMut(Vec2, u32),
) {
    // One ring of squares decides the outermost, and one more covers any rounding.
    let first = (area.min / spacing_m).floor().as_ivec2() - 2;
    let count = ((area.max / spacing_m).floor().as_ivec2() + 3 - first).max(glam::IVec2::splat(3));
    let (columns, rows) = (count.x as usize, count.y as usize);
    let mut ranks = Grid::filled(columns, rows, 0);
    let [mut easts, mut souths] = [0.0; 2].map(|zero| Grid::filled(columns, rows, zero));
    vectorised!(for (row, ((ranks, easts), souths)) in
        (first.y..).zip(ranks.rows_mut().zip(easts.rows_mut()).zip(souths.rows_mut()))
    {
        for (i, ((rank, east), south)) in ranks.iter_mut().zip(easts).zip(souths).enumerate() {
            let bits = cell_bits(key, first.x + i as i32, row);
            (*rank, *east, *south) = (hash(bits), unit(bits & 0xffff_0000), unit(bits << 16));
        }
    });
    const AROUND: [(f32, f32); 8] = [
        (1.0, 0.0),
        (1.0, 1.0),
        (0.0, 1.0),
        (-1.0, 1.0),
        (-1.0, 0.0),
        (-1.0, -1.0),
        (0.0, -1.0),
        (1.0, -1.0),
    ];
    let mut survives = vec![0u8; columns - 2];
    for row in 1..rows - 1 {
        let (rank, east, south) = (ranks.stencil(row), easts.stencil(row), souths.stencil(row));
        vectorised!(for (i, survives) in survives[..rank.centre.len()].iter_mut().enumerate() {
            let mut is_beaten = false;
            for (side, (x, z)) in AROUND.into_iter().enumerate() {
                let x = x + (east.around[side][i] - east.centre[i]);
                let z = z + (south.around[side][i] - south.centre[i]);
                is_beaten |= (x * x + z * z < 1.0) & (rank.around[side][i] >= rank.centre[i]);
            }
            *survives = u8::from(!is_beaten);
        });
        crate::simd::for_each_nonzero(&survives, |i| {
            let cell = (first + glam::IVec2::new(i as i32 + 1, row as i32)).as_vec2();
            let at = (cell + Vec2::new(east.centre[i], south.centre[i])) * spacing_m;
            if at.cmpge(area.min).all() && at.cmplt(area.max).all() {
                visit(at, hash(rank.centre[i]));
            }
        });
    }
}
