//! Textures made by code, with their mip chains.
//!
//! A texture holds no colour. Each texel has a brightness and a tint, which a palette or a species
//! turns into one, so the same pattern serves every season.

mod canvas;
mod fields;
mod land;
mod leaves;
mod pattern;
mod sky;
mod timber;

use crate::Grid;
pub use pattern::Pattern;
pub use sky::puffs;

/// Brightness with its mean at a half, tint, and then the surface's slope along both axes, each
/// with zero at a half.
///
/// A sprig has other things in the place of the slopes: whether it is twig (0), leaf (a half) or
/// petal (1), and how much of it is covered.
pub type Texel = [u8; 4];

/// A square texture, and each half of the one before down to one texel.
#[derive(Clone, Debug, PartialEq)]
pub struct MipChain<T>(pub Vec<Grid<T>>);

impl<T: Copy> MipChain<T> {
    /// `mean` makes one texel of four. The side must be a power of two.
    pub fn new(finest: Grid<T>, mean: impl Fn([T; 4]) -> T) -> Self {
        let halved = |level: &Grid<T>| {
            (level.width() > 1).then(|| {
                let pairs = |row| level.row(row).as_chunks::<2>().0;
                let mut cells = Vec::with_capacity(level.cells().len() / 4);
                for row in (0..level.height()).step_by(2) {
                    let fours = pairs(row).iter().zip(pairs(row + 1));
                    cells.extend(fours.map(|(&[a, b], &[c, d])| mean([a, b, c, d])));
                }
                Grid::from_cells(level.width() / 2, level.height() / 2, cells)
            })
        };
        Self(std::iter::successors(Some(finest), halved).collect())
    }
}

pub(crate) fn mean_texel(four: [Texel; 4]) -> Texel {
    // Halves round to even, or each level would be a little brighter than the last.
    std::array::from_fn(|channel| {
        let sum: u16 = four.iter().map(|texel| u16::from(texel[channel])).sum();
        ((sum + 1 + (sum >> 2 & 1)) / 4) as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    #[test]
    fn every_pattern_tiles_and_averages_to_its_palette_colour_on_level_ground() {
        for pattern in Pattern::ALL.into_iter().filter(|pattern| !pattern.is_foliage()) {
            let MipChain(levels) = pattern.texture(Seed(4), 128);
            let mean = levels[7][(0, 0)];
            assert!(mean.iter().all(|value| value.abs_diff(128) <= 6), "{pattern:?}: {mean:?}");
            let step = |west: usize, east: usize| -> u32 {
                let change = |row| levels[0][(west, row)][0].abs_diff(levels[0][(east, row)][0]);
                (0..128).map(|row| u32::from(change(row))).sum()
            };
            let largest = (0..127).map(|column| step(column, column + 1)).max().unwrap();
            assert!(largest > 128 && step(127, 0) <= largest * 5 / 4, "{pattern:?} has a seam");
        }
    }

    #[test]
    fn a_sprig_covers_as_much_of_its_card_from_far_off() {
        for pattern in Pattern::ALL.into_iter().filter(|pattern| pattern.is_foliage()) {
            let covered = |level: &Grid<Texel>| {
                level.cells().iter().filter(|texel| texel[3] > 127).count() as f32
                    / level.cells().len() as f32
            };
            let shares: Vec<_> = pattern.texture(Seed(4), 256).0[..6].iter().map(covered).collect();
            assert!((0.04..0.7).contains(&shares[0]), "{pattern:?}: {shares:?}");
            assert!(
                shares[2..].iter().all(|share| (share - shares[0]).abs() < 0.05),
                "{pattern:?}: {shares:?}"
            );
        }
    }

    #[test]
    fn a_seed_gives_its_own_texture_every_time() {
        let grass = |seed| Pattern::Grass.texture(Seed(seed), 64);
        assert!(grass(1) == grass(1) && grass(1) != grass(2));
    }
}
