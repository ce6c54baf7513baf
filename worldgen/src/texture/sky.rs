//! The billows that clouds are carved with.

use glam::{IVec3, Vec3};

use crate::{Grid, Seed, math::quantise, seed::Dice};

/// A cube that tiles, of balls at three sizes: high in their middles and low between them.
///
/// Its layers lie one below the other. The side must be a power of two.
pub fn puffs(seed: Seed, side: usize) -> Grid<u8> {
    let mut dice = Dice::new(seed.stream("puffs"));
    let mut sum = Grid::filled(side, side * side, 0.0f32);
    for (across, weight) in [(4, 0.58), (8, 0.28), (16, 0.14)] {
        let radius = side as f32 / across as f32;
        let mut nearest = Grid::filled(side, side * side, 1.0f32);
        for ball in 0..across * across * across {
            let cell = IVec3::new(ball % across, ball / across % across, ball / across / across);
            let centre =
                (cell.as_vec3() + Vec3::new(dice.unit(), dice.unit(), dice.unit())) * radius;
            let [first, last] =
                [(centre - radius).ceil(), (centre + radius).floor()].map(|at| at.as_ivec3());
            for (y, z) in (first.z..=last.z).flat_map(|z| (first.y..=last.y).map(move |y| (y, z))) {
                let wrapped = |texel: i32| texel as usize & (side - 1);
                for x in first.x..=last.x {
                    let square =
                        IVec3::new(x, y, z).as_vec3().distance_squared(centre) / (radius * radius);
                    let nearest = &mut nearest[(wrapped(x), wrapped(z) * side + wrapped(y))];
                    *nearest = nearest.min(square);
                }
            }
        }
        sum.cells_mut()
            .iter_mut()
            .zip(nearest.cells())
            .for_each(|(sum, square)| *sum += weight * (1.0 - square));
    }
    sum.map(|&share| quantise(share, 255.0) as u8)
}
