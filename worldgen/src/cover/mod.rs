//! What covers the window: lakes, rock, forest or open plain.
//!
//! Each kind has a score from height, slope and moisture, and takes the cells above the quantile
//! that gives it its share. Lakes go first, then rock, then forest.

mod classify;
mod scores;
mod settings;

use glam::Vec2;

use crate::{
    Grid, Lattice, Rect, Region, Seed,
    patches::{blurred, patches},
    shaping::{CellKind, Mould},
};
use classify::{classify, clear_small_patches, shares};
use scores::{dig, scores};
pub use settings::CoverSettings;

const CELL_M: f32 = 8.0;

/// A kind of cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverKind {
    /// A lake. Creeks are narrower than a cell, and do not count.
    Water,
    /// Stony ground.
    Rock,
    /// Where trees belong.
    Forest,
    /// Open ground.
    Plain,
}

/// The cover of a window, in cells of 8 m.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    /// Where its cells lie.
    pub lattice: Lattice,
    /// The kind of each.
    pub kinds: Grid<CoverKind>,
    /// How stony and how wooded each cell is, from 0 to 255, with soft edges.
    pub(crate) blends: [Grid<u8>; 2],
    /// Whether the lake that the preset asks for had to be dug.
    pub dug_lake: bool,
}

impl Cover {
    pub(crate) fn plain(window: &Rect) -> Self {
        let lattice = window.lattice(CELL_M);
        Self {
            lattice,
            kinds: lattice.grid(CoverKind::Plain),
            blends: [0, 0].map(|none| lattice.grid(none)),
            dug_lake: false,
        }
    }

    pub(crate) fn new(
        region: &Region,
        window: &Rect,
        settings: &CoverSettings,
        seed: Seed,
    ) -> Self {
        let (lattice, seed) = (window.lattice(CELL_M), seed.stream("cover"));
        let (mut scores, wanted) = (scores(region, &lattice, seed), settings.draw_shares(seed));
        let least_cells = settings.least_cells();
        let mut kinds = classify(&scores, wanted, least_cells);
        // The shore is rounded off later, so the patch is larger than the lake must be.
        let lake_ha = 1.25 * settings.least_lake_ha;
        let dug_lake = largest_lake_ha(&kinds) < lake_ha;
        if dug_lake {
            dig(&mut scores[0], &lattice, lake_ha);
            let least_share = 1.2 * lake_ha * 1e4 / window.size().element_product();
            kinds =
                classify(&scores, [wanted[0].max(least_share), wanted[1], wanted[2]], least_cells);
        }
        Self::blended(lattice, kinds, dug_lake)
    }

    /// Void is water and energy is forest. Ground is open, but for some rock and a few copses.
    pub(crate) fn shaped(
        region: &Region,
        mould: &Mould,
        settings: &CoverSettings,
        seed: Seed,
    ) -> Self {
        let (lattice, seed) = (mould.window.lattice(CELL_M), seed.stream("cover"));
        let ([_, rock, forest], least_cells) = (settings.draw_shares(seed), settings.least_cells());
        let usual =
            classify(&scores(region, &lattice, seed), [0.0, rock, forest / 3.0], least_cells);
        let mut kinds = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            match mould.kind_at(lattice.point(column, row)) {
                CellKind::Void => CoverKind::Water,
                CellKind::Ground => usual[(column, row)],
                CellKind::Energy => CoverKind::Forest,
            }
        });
        clear_small_patches(&mut kinds, least_cells);
        Self::blended(lattice, kinds, false)
    }

    fn blended(lattice: Lattice, kinds: Grid<CoverKind>, dug_lake: bool) -> Self {
        let blend = |kind| {
            let mut is_kind = kinds.map(|&found| f32::from(found == kind));
            is_kind.border().for_each(|cell| is_kind[cell] = 0.0);
            blurred(is_kind, 1.2).map(|&share| crate::math::quantise(share, 255.0) as u8)
        };
        Self { lattice, blends: [CoverKind::Rock, CoverKind::Forest].map(blend), kinds, dug_lake }
    }

    /// The kind at a point, or at the nearest one in the window.
    pub(crate) fn at(&self, point: Vec2) -> CoverKind {
        self.kinds[self.lattice.nearest(point)]
    }

    /// The shares of water, rock, forest and plain.
    pub fn shares(&self) -> [f32; 4] {
        shares(&self.kinds)
    }

    /// The area of the smallest patch.
    pub(crate) fn smallest_patch_ha(&self) -> f32 {
        hectares(patches(&self.kinds).iter().map(Vec::len).min().unwrap_or(0))
    }
}

fn hectares(cells: usize) -> f32 {
    cells as f32 * CELL_M * CELL_M / 1e4
}

fn largest_lake_ha(kinds: &Grid<CoverKind>) -> f32 {
    let lakes =
        patches(kinds).into_iter().filter(|patch| kinds.cells()[patch[0]] == CoverKind::Water);
    hectares(lakes.map(|patch| patch.len()).max().unwrap_or(0))
}
