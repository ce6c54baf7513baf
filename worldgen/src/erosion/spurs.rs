//! Spurs and chutes on high slopes, which slides have left as smooth as heaps.
//!
//! Furrows with sharp crests are cut along the fall line, in sizes from large to small. Each size
//! follows the slopes that the last one left, so the small ones branch off the large.

use glam::Vec2;

use crate::{
    Grid, Lattice, Seed,
    gullies::Furrows,
    math::{mix, smoothstep},
    noise::Fbm,
};

/// The distances between crests.
const WIDTHS_M: [f32; 3] = [420.0, 190.0, 85.0];

/// `depth` is that of a furrow over its width. They deepen from a sixth of the land's height upwards.
pub(super) fn cut(heights: &mut Grid<f32>, lattice: &Lattice, depth: f32, seed: Seed) {
    let (lowest_m, highest_m) = heights.range();
    for (size, width_m) in (0..).zip(WIDTHS_M) {
        let seed = seed.nth(size);
        let stride = (width_m / lattice.spacing_m) as usize;
        if stride < 4 {
            return;
        }
        let patch = |(column, row): (usize, usize)| {
            let step = stride / 3;
            let seed = seed.nth((row * lattice.columns + column) as i64);
            let rise = Furrows::rise(heights, (column, row), step, lattice.spacing_m);
            let high = (heights[(column, row)] - lowest_m) / (highest_m - lowest_m).max(1.0);
            // Low flats are valley floors, but high ones are summits, where spurs must meet.
            let least_rise = mix(0.13, 0.02, smoothstep(0.28, 0.4, high));
            let strength = smoothstep(least_rise, 3.0 * least_rise, rise.length())
                * smoothstep(0.16, 0.36, high);
            (strength > 0.02).then(|| Furrows {
                centre: lattice.point(column, row),
                across: rise.perp().normalize_or(Vec2::X) * mix(0.8, 1.2, seed.unit()) / width_m,
                phase: seed.nth(0).unit(),
                depth_m: strength * depth * width_m,
                sharpness: 1.0,
            })
        };
        let inner = |count: usize| (stride..count.saturating_sub(stride)).step_by(stride);
        let patches: Vec<_> = inner(lattice.rows)
            .flat_map(|row| inner(lattice.columns).map(move |column| (column, row)))
            .filter_map(patch)
            .collect();
        let winding = Fbm::new(seed, 1.3 * width_m, 0.55, 3, 0.5);
        let winding = lattice.par_bands(|band| winding.on(band));
        for furrows in patches {
            furrows.cut(stride as f32 * lattice.spacing_m, lattice, &winding, heights);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cone_gains_spurs_high_up_and_keeps_its_foot() {
        let lattice = Lattice::centred(512, 8.0);
        let cone = Grid::from_fn(512, 512, |column, row| {
            (800.0 - 0.55 * lattice.point(column, row).length()).max(0.0)
        });
        let mut heights = cone.clone();
        cut(&mut heights, &lattice, 0.15, Seed(2));
        let relief_m = |radius_m: f32| {
            let round = (0..360u16).map(|degree| {
                let cell =
                    lattice.nearest(Vec2::from_angle(f32::from(degree).to_radians()) * radius_m);
                heights[cell] - cone[cell]
            });
            let (low, high) = crate::grid::range(&round.collect::<Vec<_>>());
            high - low
        };
        assert!((40.0..110.0).contains(&relief_m(600.0)), "{}", relief_m(600.0));
        assert_eq!(relief_m(1950.0), 0.0);
    }
}
