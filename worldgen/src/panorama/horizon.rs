//! What the land hides of the sky and of a light.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::Sheet;
use crate::{
    Grid,
    math::{at_least, mix},
    simd::vectorised,
};

/// The top of the land's shadow over one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    /// All below this is in shadow. Where the ground is lit, it lies underground.
    pub height_m: f32,
    /// How far off the land that casts it is, on the plan.
    pub caster_m: f32,
}

impl Shadow {
    pub(super) const NONE: Self = Self { height_m: -1e4, caster_m: 0.0 };
}

/// Each texel's share of open sky, from its horizon in eight directions.
pub(super) fn openness(heights: &Grid<f32>, texel_m: f32) -> Grid<f32> {
    const WAYS: [(isize, isize); 4] = [(1, 0), (1, 1), (0, 1), (-1, 1)];
    let side = heights.width() as isize;
    let mut openness = heights.map(|_| 1.0);
    openness.par_rows_mut().for_each(|(row, out)| {
        let own = heights.row(row);
        for (east, south) in WAYS {
            let step_m = texel_m * Vec2::new(east as f32, south as f32).length();
            // The steepest rise ahead, and behind.
            let [ahead, behind] = [1, -1].map(|sign| {
                let mut rises = vec![-2.0f32; own.len()];
                for steps in [1, 2, 4, 7, 12, 20, 36, 64].into_iter().filter(|&steps| steps < side)
                {
                    let other = heights
                        .row((row as isize + sign * south * steps).clamp(0, side - 1) as usize);
                    let shift = sign * east * steps;
                    let per_run = 1.0 / (steps as f32 * step_m);
                    let [ours, theirs] = [-shift, shift].map(|first| first.max(0) as usize);
                    let cells = rises[ours..].iter_mut().zip(&own[ours..]).zip(&other[theirs..]);
                    vectorised!(for ((rise, own), other) in cells {
                        *rise = at_least(*rise, (other - own) * per_run);
                    });
                }
                rises
            });
            // What an even slope hides on one side it opens on the other, and its normal knows that.
            vectorised!(for ((out, ahead), behind) in out.iter_mut().zip(ahead).zip(behind) {
                let sine = |rise: f32| rise / (1.0 + rise * rise).sqrt();
                *out -= at_least(sine(ahead) + sine(behind), 0.0) / 8.0;
            });
        }
    });
    openness
}

/// Sweeps away from the light, a line at a time: the shadow over a texel is that over the line
/// before, or the ground there if that is higher, lowered by the light's slope.
///
/// `outside` gives the shadow that comes in over the sheet's edge.
pub(super) fn shadows(
    sheet: &Sheet,
    towards_light: Vec3,
    outside: impl Fn(Vec2) -> Shadow,
) -> Grid<Shadow> {
    let lattice = sheet.lattice;
    let plan = towards_light.xz().normalize_or(Vec2::X);
    let by_columns = plan.x.abs() > plan.y.abs();
    let (main, cross) = if by_columns { (plan.x, plan.y) } else { (plan.y, plan.x) };
    let side = lattice.columns;
    let aside = cross / main.abs();
    let run_m = lattice.spacing_m / main.abs();
    let drop_m = run_m * towards_light.y / towards_light.xz().length().max(1e-3);
    let cell = |line: usize, i: usize| {
        let line = if main > 0.0 { side - 1 - line } else { line };
        if by_columns { (line, i) } else { (i, line) }
    };
    let from_outside = |(column, row)| outside(lattice.point(column, row));

    let mut shadows = lattice.grid(Shadow::NONE);
    let mut tops = vec![Shadow::NONE; side];
    let mut before = tops.clone();
    for line in 0..side {
        for (i, top) in tops.iter_mut().enumerate() {
            let other = i.wrapping_add_signed(aside.signum() as isize);
            let shadow = match before.get(other).filter(|_| line > 0) {
                Some(beside) => Shadow {
                    height_m: mix(before[i].height_m, beside.height_m, aside.abs()) - drop_m,
                    caster_m: mix(before[i].caster_m, beside.caster_m, aside.abs()) + run_m,
                },
                None => from_outside(cell(line, i)),
            };
            let height_m = sheet.heights[cell(line, i)];
            shadows[cell(line, i)] = shadow;
            *top = if height_m > shadow.height_m {
                Shadow { height_m, caster_m: 0.0 }
            } else {
                shadow
            };
        }
        std::mem::swap(&mut tops, &mut before);
    }
    shadows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Lattice;

    fn sheet(height: impl Fn(Vec2) -> f32) -> Sheet {
        let lattice = Lattice::centred(256, 8.0);
        let heights = Grid::from_fn(256, 256, |column, row| height(lattice.point(column, row)));
        Sheet { openness: openness(&heights, 8.0), lattice, heights }
    }

    #[test]
    fn a_mesa_of_100_m_casts_500_m_of_shadow_under_a_sun_of_1_in_5_from_any_side() {
        let mesa = sheet(|at| if at.length() <= 200.0 { 100.0 } else { 0.0 });
        for way in (0..11).map(|i| Vec2::from_angle(i as f32 * 0.6)) {
            let shadows =
                shadows(&mesa, Vec3::new(way.x, 0.2, way.y).normalize(), |_| Shadow::NONE);
            let at = |metres: f32| shadows[mesa.lattice.nearest(way * metres)];
            assert!(at(-660.0).height_m > 0.0 && at(-730.0).height_m < 0.0, "{way}");
            assert!(at(300.0).height_m < 0.0 && at(0.0).height_m < 100.0, "{way}");
            assert!((at(-600.0).caster_m - 400.0).abs() < 25.0, "{way}");
        }
    }

    #[test]
    fn a_slope_is_open_and_the_floor_of_a_valley_is_not() {
        assert!(sheet(|at| 0.7 * at.x).openness[(128, 128)] > 0.999);
        let valley = sheet(|at| at.x.abs());
        assert!((valley.openness[(128, 128)] - 0.535).abs() < 0.01);
    }
}
