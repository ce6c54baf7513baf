//! Gradient noise by world position, at free points and, much faster, on a lattice.
//!
//! Between two rows of noise cells the value is a blend of two functions that are linear in z.
//! On a lattice those are found once for each column and reused down all the rows between, which
//! leaves a few multiplications a sample and no hashing. Both ways give the same bits.

use glam::Vec2;

use crate::{Grid, Lattice, Seed, math::split, seed::hash, simd::vectorised};

/// Each octave's frequency over the last. Not a whole number, so their cells never line up.
pub const LACUNARITY: f32 = 2.03;

/// Columns that are worked on together.
const LANES: usize = 16;

/// Octaves of gradient noise, summed (fractional Brownian motion).
#[derive(Clone, Debug, Default)]
pub struct Fbm {
    octaves: Vec<Octave>,
}

#[derive(Clone, Copy, Debug)]
struct Octave {
    frequency: f32,
    amplitude: f32,
    shift: Vec2,
    key: u32,
}

/// A coordinate within its noise cell.
#[derive(Clone, Copy, Default)]
struct Axis {
    cell: u32,
    fraction: f32,
    /// The fraction, eased so that the second derivative is continuous too.
    weight: f32,
}

impl Fbm {
    /// Noise whose first octave has cells of `wavelength_m` and lies within ±`amplitude`. Each
    /// further octave is `gain` times as strong as the last.
    pub fn new(seed: Seed, wavelength_m: f32, amplitude: f32, octaves: u32, gain: f32) -> Self {
        let (mut frequency, mut amplitude) = (1.0 / wavelength_m, amplitude);
        let octave = |index: u32| {
            let seed = seed.nth(index.into());
            let shift = Vec2::new(seed.nth(0).unit(), seed.nth(1).unit());
            let octave = Octave { frequency, amplitude, shift, key: seed.bits() };
            (frequency, amplitude) = (frequency * LACUNARITY, amplitude * gain);
            octave
        };
        Self { octaves: (0..octaves).map(octave).collect() }
    }

    /// The same noise without the octaves that samples `spacing_m` apart cannot hold.
    #[must_use]
    pub(crate) fn held_by(&self, spacing_m: f32) -> Self {
        Self { octaves: self.coarser_than(spacing_m).copied().collect() }
    }

    /// The octaves that samples `spacing_m` apart can hold.
    fn coarser_than(&self, spacing_m: f32) -> impl Iterator<Item = &Octave> {
        self.octaves.iter().take_while(move |octave| octave.frequency * spacing_m <= 0.5)
    }

    /// The noise at one point, with every octave.
    #[inline(always)]
    pub(crate) fn at(&self, point: Vec2) -> f32 {
        let mut sum = 0.0;
        for octave in &self.octaves {
            sum += octave.at(point.x, point.y);
        }
        sum
    }

    /// Adds the noise at each (x, z) to `out`, without octaves too fine for `spacing_m`.
    pub fn add_at_points(&self, xs: &[f32], zs: &[f32], spacing_m: f32, out: &mut [f32]) {
        for octave in self.coarser_than(spacing_m) {
            vectorised!(for ((out, &x), &z) in out.iter_mut().zip(xs).zip(zs) {
                *out += octave.at(x, z);
            });
        }
    }

    /// The noise on a lattice, without octaves too fine for it.
    pub fn on(&self, lattice: &Lattice) -> Grid<f32> {
        let mut cells = Vec::with_capacity(lattice.columns * lattice.rows + LANES);
        let blocks = lattice.columns.div_ceil(LANES);
        let mut sums = vec![[0.0; LANES]; blocks * lattice.rows];
        let mut rows = vec![Axis::default(); lattice.rows];
        for octave in self.coarser_than(lattice.spacing_m) {
            vectorised!({
                for (row, axis) in rows.iter_mut().enumerate() {
                    *axis = Axis::new(lattice.z(row) * octave.frequency + octave.shift.y);
                }
                for (block, sums) in sums.chunks_exact_mut(lattice.rows).enumerate() {
                    octave.add_to_block(lattice, block * LANES, &rows, sums);
                }
            });
        }
        for row in 0..lattice.rows {
            (0..blocks)
                .for_each(|block| cells.extend_from_slice(&sums[block * lattice.rows + row]));
            cells.truncate((row + 1) * lattice.columns);
        }
        Grid::from_cells(lattice.columns, lattice.rows, cells)
    }
}

impl Axis {
    #[inline(always)]
    fn new(coordinate: f32) -> Self {
        let (cell, t) = split(coordinate);
        Self { cell, fraction: t, weight: t * t * t * (t * (t * 6.0 - 15.0) + 10.0) }
    }
}

impl Octave {
    #[inline(always)]
    fn at(&self, x: f32, z: f32) -> f32 {
        let x = Axis::new(x * self.frequency + self.shift.x);
        let z = Axis::new(z * self.frequency + self.shift.y);
        between(self.edge(x, z.cell), self.edge(x, z.cell.wrapping_add(1)), z)
    }

    /// The value on the northern edge of a row of noise cells, and its rise towards the south.
    #[inline(always)]
    fn edge(&self, x: Axis, row: u32) -> (f32, f32) {
        const COLUMN_STEP: u32 = 0x9e37_79b1;
        let key = hash(row ^ self.key).wrapping_add(x.cell.wrapping_mul(COLUMN_STEP));
        let (west, east) = (self.gradient(key), self.gradient(key.wrapping_add(COLUMN_STEP)));
        let (from_west, from_east) = (west.0 * x.fraction, east.0 * (x.fraction - 1.0));
        (from_west + (from_east - from_west) * x.weight, west.1 + (east.1 - west.1) * x.weight)
    }

    #[inline(always)]
    fn gradient(&self, key: u32) -> (f32, f32) {
        let (bits, scale) = (hash(key), self.amplitude / 2_147_483_648.0);
        (bits as i32 as f32 * scale, (bits << 16) as i32 as f32 * scale)
    }

    #[inline(always)]
    fn add_to_block(
        &self,
        lattice: &Lattice,
        first: usize,
        rows: &[Axis],
        sums: &mut [[f32; LANES]],
    ) {
        let mut columns = Columns::default();
        for lane in 0..LANES {
            let x = Axis::new(lattice.x(first + lane) * self.frequency + self.shift.x);
            (columns.cell[lane], columns.fraction[lane], columns.weight[lane]) =
                (x.cell, x.fraction, x.weight);
        }
        // Rows are at most half a cell apart, so none skips a cell.
        let mut cell = rows[0].cell;
        let mut north = self.edges(&columns, cell);
        let mut south = self.edges(&columns, cell.wrapping_add(1));
        for (&z, sums) in rows.iter().zip(sums) {
            if z.cell != cell {
                cell = z.cell;
                (north, south) = (south, self.edges(&columns, cell.wrapping_add(1)));
            }
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum +=
                    between((north[0][lane], north[1][lane]), (south[0][lane], south[1][lane]), z);
            }
        }
    }

    #[inline(always)]
    fn edges(&self, columns: &Columns, row: u32) -> [[f32; LANES]; 2] {
        let [mut values, mut rises] = [[0.0; LANES]; 2];
        for lane in 0..LANES {
            let x = Axis {
                cell: columns.cell[lane],
                fraction: columns.fraction[lane],
                weight: columns.weight[lane],
            };
            (values[lane], rises[lane]) = self.edge(x, row);
        }
        [values, rises]
    }
}

/// The [`Axis`] of each column of a block.
#[derive(Default)]
struct Columns {
    cell: [u32; LANES],
    fraction: [f32; LANES],
    weight: [f32; LANES],
}

#[inline(always)]
fn between(north: (f32, f32), south: (f32, f32), z: Axis) -> f32 {
    let from_north = north.0 + north.1 * z.fraction;
    let from_south = south.0 + south.1 * (z.fraction - 1.0);
    from_north + (from_south - from_north) * z.weight
}

/// Two noises that together push points about on the plan.
#[derive(Clone, Debug)]
pub(crate) struct Warp([Fbm; 2]);

impl Warp {
    pub fn new(seed: Seed, wavelength_m: f32, reach_m: f32, octaves: u32) -> Self {
        Self([0, 1].map(|axis| Fbm::new(seed.nth(axis), wavelength_m, reach_m, octaves, 0.5)))
    }

    /// How far each point of a lattice is pushed east, and south.
    pub fn on(&self, lattice: &Lattice) -> [Grid<f32>; 2] {
        [self.0[0].on(lattice), self.0[1].on(lattice)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lattice_holds_the_same_bits_as_free_points() {
        let noise = Fbm::new(Seed(3), 40.0, 2.0, 5, 0.5);
        let lattice =
            Lattice { origin: Vec2::new(-9000.0, -21.0), spacing_m: 1.0, columns: 37, rows: 50 };
        let expected = Grid::from_fn(37, 50, |column, row| noise.at(lattice.point(column, row)));
        assert_eq!(noise.on(&lattice), expected);
    }

    #[test]
    fn an_octave_is_centred_within_its_amplitude_and_alike_in_both_directions() {
        let grid = Fbm::new(Seed(8), 8.0, 3.0, 1, 0.5).on(&Lattice::centred(1024, 1.0));
        let (low, high) = grid.range();
        assert!((-3.0..-1.5).contains(&low) && (1.5..3.0).contains(&high), "{low} to {high}");
        assert!(grid.cells().iter().sum::<f32>().abs() < 0.01 * 1024.0 * 1024.0);
        let rises = Grid::from_fn(1024, 1024, |column, row| grid.gradient(column, row).abs());
        let total = rises.cells().iter().sum::<Vec2>();
        assert!((total.x / total.y - 1.0).abs() < 0.03, "{total}");
    }

    #[test]
    fn octaves_too_fine_for_a_lattice_are_left_out() {
        let on =
            |octaves| Fbm::new(Seed(1), 40.0, 1.0, octaves, 0.5).on(&Lattice::centred(16, 8.0));
        assert_eq!(on(6), on(2));
        assert_ne!(on(2), on(1));
    }
}
