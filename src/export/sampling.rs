//! Reads the level at an export's samples. A sample's values depend on its place alone, so tiles
//! agree along their edges to the bit.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;
use talweg_worldgen::{Grid, Rect, Sample, Skeleton, Splat, math::mix};

use super::Plan;

/// About the width of the ground that one task works on.
const BLOCK_M: f64 = 128.0;
/// About the samples that are held at once.
const BAND_SAMPLES: usize = 1 << 20;

/// Some columns and rows of samples.
pub struct Block {
    xs: Vec<f32>,
    zs: Vec<f32>,
    resolution_m: f64,
}

impl Block {
    /// With `apron` more samples on every side.
    pub fn new(plan: &Plan, columns: &Range<usize>, rows: &Range<usize>, apron: isize) -> Self {
        // On this grain, a sample's offset from any whole metre nearby is exact.
        let snapped = |m: f64| ((m * 1024.0).round() / 1024.0) as f32;
        let span = |of: &Range<usize>| of.start as isize - apron..of.end as isize + apron;
        Self {
            xs: span(columns).map(|column| snapped(plan.point(column, 0).x)).collect(),
            zs: span(rows).map(|row| snapped(plan.point(0, row).y)).collect(),
            resolution_m: plan.resolution_m,
        }
    }

    pub fn point(&self, column: usize, row: usize) -> Vec2 {
        Vec2::new(self.xs[column], self.zs[row])
    }

    pub fn ground(&self, level: &Skeleton) -> Grid<Sample> {
        level.ground.samples(&self.xs, &self.zs)
    }

    /// Blended from the finest lattice, of 1 m doubled some times, that the samples can hold.
    pub fn splat(&self, level: &Skeleton) -> Grid<Splat> {
        let spacing_m = (1u32 << (self.resolution_m as u32).max(1).ilog2()) as f32;
        let corner = |at: Vec2| (at / spacing_m).floor() * spacing_m;
        let last = self.point(self.xs.len() - 1, self.zs.len() - 1);
        let lattice = Rect { min: corner(self.point(0, 0)), max: corner(last) + spacing_m }
            .lattice(spacing_m);
        let splat = level.splat(&lattice);
        let blend = |a: Splat, b: Splat, t: f32| Splat {
            weights: std::array::from_fn(|i| mix(a.weights[i], b.weights[i], t)),
            lushness: mix(a.lushness, b.lushness, t),
        };
        Grid::from_fn(self.xs.len(), self.zs.len(), |column, row| {
            let point = self.point(column, row);
            let ((i, j), t) = (lattice.nearest(corner(point)), (point - corner(point)) / spacing_m);
            if t == Vec2::ZERO {
                return splat[(i, j)];
            }
            let [north, south] = [j, j + 1].map(|j| blend(splat[(i, j)], splat[(i + 1, j)], t.x));
            blend(north, south, t.y)
        })
    }
}

/// Cuts a range into runs of `length`, of which the last may be shorter.
pub fn runs(whole: &Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let end = whole.end;
    whole.clone().step_by(length).map(move |first| first..(first + length).min(end))
}

/// Bands of whole rows from the north, each made in parallel when it is asked for.
pub fn bands<'a, T: Copy + Send>(
    plan: &'a Plan,
    columns: &'a Range<usize>,
    rows: &Range<usize>,
    read: impl Fn(&Block) -> Grid<T> + Sync + 'a,
) -> impl Iterator<Item = Vec<T>> + 'a {
    let side = ((BLOCK_M / plan.resolution_m) as usize).clamp(16, 128);
    let band_rows = (BAND_SAMPLES / columns.len() / side).max(1) * side;
    runs(rows, band_rows).map(move |rows| {
        let across = columns.len().div_ceil(side);
        let spans = runs(&rows, side)
            .flat_map(|rows| runs(columns, side).map(move |columns| (columns, rows.clone())));
        let blocks: Vec<_> = Vec::from_iter(spans)
            .par_iter()
            .map(|(columns, rows)| read(&Block::new(plan, columns, rows, 0)))
            .collect();
        let mut band = Vec::with_capacity(columns.len() * rows.len());
        for blocks in blocks.chunks(across) {
            for row in 0..blocks[0].height() {
                blocks.iter().for_each(|block| band.extend_from_slice(block.row(row)));
            }
        }
        band
    })
}

/// The lowest and highest of some heights.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub [f32; 2]);

impl Span {
    pub const NONE: Self = Self([f32::MAX, f32::MIN]);

    #[must_use]
    pub fn with(self, heights: impl IntoIterator<Item = f32>) -> Self {
        Self(heights.into_iter().fold(self.0, |[low, high], it| [low.min(it), high.max(it)]))
    }

    /// Widened to whole centimetres, so that it can be typed exactly. It is never empty.
    pub fn rounded(self) -> [f64; 2] {
        let [low, high] = self.0.map(|m| f64::from(m) * 100.0);
        [low.floor() / 100.0, high.ceil().max(low.floor() + 1.0) / 100.0]
    }
}
