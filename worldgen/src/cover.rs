//! What covers the window: lakes, rock, forest or open plain.
//!
//! Each kind has a score from height, slope and moisture, and takes the cells above the quantile
//! that gives it its share. Lakes go first, then rock, then forest.

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Grid, Lattice, Rect, Region, Seed,
    math::{mix, smoothstep},
    noise::Fbm,
    patches::{beside, blurred, patches, threshold},
    shaping::{CellKind, Mould},
};

const CELL_M: f32 = 8.0;

/// What covers the window. Each seed draws its own shares from these bands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CoverSettings {
    /// The share of lakes.
    #[schemars(inner(range(min = 0.0, max = 0.4)))]
    pub water: [f32; 2],
    /// The share of stony ground.
    #[schemars(inner(range(min = 0.0, max = 0.6)))]
    pub rock: [f32; 2],
    /// The share of forest.
    #[schemars(inner(range(min = 0.0, max = 0.9)))]
    pub forest: [f32; 2],
    /// Shares that leave more plain than this are raised within their bands, so seeds differ.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub most_plain: f32,
    /// The smallest patch of any kind.
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "hectares"))]
    pub least_patch_ha: f32,
    /// There is always a lake this large, dug in the deepest hollow if need be. 0 for none.
    #[schemars(range(min = 0.0, max = 100.0), extend("unit" = "hectares"))]
    pub least_lake_ha: f32,
}

impl Default for CoverSettings {
    fn default() -> Self {
        Self {
            water: [0.0, 0.03],
            rock: [0.05, 0.13],
            forest: [0.3, 0.5],
            most_plain: 0.52,
            least_patch_ha: 0.15,
            least_lake_ha: 0.0,
        }
    }
}

impl CoverSettings {
    fn least_cells(&self) -> usize {
        (self.least_patch_ha * 1e4 / (CELL_M * CELL_M)).ceil() as usize
    }
}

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
        let (mut scores, wanted) = (scores(region, &lattice, seed), draw_shares(settings, seed));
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
        let ([_, rock, forest], least_cells) =
            (draw_shares(settings, seed), settings.least_cells());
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
    pub fn at(&self, point: Vec2) -> CoverKind {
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

fn shares(kinds: &Grid<CoverKind>) -> [f32; 4] {
    let mut counts = [0; 4];
    kinds.cells().iter().for_each(|&kind| counts[kind as usize] += 1);
    counts.map(|count| count as f32 / kinds.cells().len() as f32)
}

fn largest_lake_ha(kinds: &Grid<CoverKind>) -> f32 {
    let lakes =
        patches(kinds).into_iter().filter(|patch| kinds.cells()[patch[0]] == CoverKind::Water);
    hectares(lakes.map(|patch| patch.len()).max().unwrap_or(0))
}

/// Water, rock and forest. The ends of each band are left free for what smoothing moves.
fn draw_shares(settings: &CoverSettings, seed: Seed) -> [f32; 3] {
    let bands = [settings.water, settings.rock, settings.forest];
    let at = |kind: usize, place: f32| mix(bands[kind][0], bands[kind][1], mix(0.1, 0.9, place));
    let (drawn, tops) = (
        [0, 1, 2].map(|kind| at(kind, seed.nth(kind as i64).unit())),
        [0, 1, 2].map(|kind| at(kind, 1.0)),
    );
    let [drawn_sum, top_sum] = [drawn, tops].map(|shares| shares.iter().sum::<f32>());
    let raise = crate::math::saturate(
        (1.0 - settings.most_plain - drawn_sum) / (top_sum - drawn_sum + 1e-6),
    );
    [0, 1, 2].map(|kind| mix(drawn[kind], tops[kind], raise))
}

/// How well each cell suits water, rock and forest.
fn scores(region: &Region, lattice: &Lattice, seed: Seed) -> [Grid<f32>; 3] {
    let sampler = region.sampler(lattice);
    let (heights, moisture) =
        (sampler.read(|layer| &layer.heights), sampler.read(|layer| &layer.moisture));
    let ((low, high), surroundings) = (heights.range(), blurred(heights.clone(), 14.0));
    let noises = [0, 1, 2].map(|kind| {
        Fbm::new(
            seed.stream("patches").nth(kind),
            [220.0, 110.0, 190.0][kind as usize],
            1.0,
            3,
            0.65,
        )
        .on(lattice)
    });
    let inland = lattice.bounds().grown(-(0.3 * lattice.bounds().size().min_element()).min(260.0));
    [0, 1, 2].map(|kind| {
        let score = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            let cell = (column, row);
            let (slope, wet) =
                (heights.gradient(column, row).length() / CELL_M, moisture[cell] / 255.0);
            let (height, hollow_m) =
                ((heights[cell] - low) / (high - low + 1.0), surroundings[cell] - heights[cell]);
            noises[kind][cell]
                + match kind {
                    0 => {
                        0.1 * hollow_m.min(4.0) - 7.0 * slope - 1.5 * height + wet
                            - 4.0
                                * smoothstep(
                                    0.0,
                                    230.0,
                                    inland.distance(lattice.point(column, row)),
                                )
                    }
                    1 => 4.0 * slope.min(1.0) + height - wet,
                    _ => {
                        1.2 * smoothstep(0.03, 0.2, slope) * (1.0 - smoothstep(0.5, 0.8, slope))
                            + 0.8 * wet
                            - 0.6 * height
                    }
                }
        });
        blurred(score, [2.5, 1.5, 1.5][kind])
    })
}

/// Raises the score for water round its best cell, until a lake of this size must form there.
fn dig(score: &mut Grid<f32>, lattice: &Lattice, area_ha: f32) {
    let deepest = (0..score.cells().len())
        .max_by(|&a, &b| score.cells()[a].total_cmp(&score.cells()[b]))
        .unwrap_or(0);
    let (centre, radius_m) = (
        lattice.point(deepest % lattice.columns, deepest / lattice.columns),
        (area_ha * 1e4 / 3.0).sqrt(),
    );
    *score = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
        score[(column, row)]
            + 6.0
                * (1.0
                    - smoothstep(
                        radius_m,
                        2.0 * radius_m,
                        lattice.point(column, row).distance(centre),
                    ))
    });
}

/// Thresholds the scores and clears small patches, again with corrected shares if that moved them.
fn classify(scores: &[Grid<f32>; 3], wanted: [f32; 3], least_cells: usize) -> Grid<CoverKind> {
    let attempt = |asked: [f32; 3]| {
        let mut kinds = scores[0].map(|_| CoverKind::Plain);
        for ((kind, score), share) in [CoverKind::Water, CoverKind::Rock, CoverKind::Forest]
            .into_iter()
            .zip(scores)
            .zip(asked)
        {
            let free = |(&found, &score): (&CoverKind, &f32)| {
                if found == CoverKind::Plain { score } else { f32::MIN }
            };
            let mut open: Vec<_> = kinds.cells().iter().zip(score.cells()).map(free).collect();
            let least = threshold(&mut open, share.clamp(0.0, 1.0));
            let taken = kinds
                .cells_mut()
                .iter_mut()
                .zip(score.cells())
                .filter(|(found, score)| **found == CoverKind::Plain && **score > least);
            taken.for_each(|(found, _)| *found = kind);
        }
        clear_small_patches(&mut kinds, least_cells);
        kinds
    };
    let (mut asked, mut kinds) = (wanted, attempt(wanted));
    for _ in 0..3 {
        let found = shares(&kinds);
        if (0..3).all(|kind| (found[kind] - wanted[kind]).abs() < 0.004) {
            break;
        }
        asked = [0, 1, 2].map(|kind| asked[kind] + wanted[kind] - found[kind]);
        kinds = attempt(asked);
    }
    kinds
}

/// Gives each small patch to the kind that it borders most, the smallest first.
fn clear_small_patches(kinds: &mut Grid<CoverKind>, least_cells: usize) {
    loop {
        let mut small = patches(kinds);
        let is_one_patch = small.len() == 1;
        small.retain(|patch| patch.len() < least_cells);
        if small.is_empty() || is_one_patch {
            return;
        }
        small.sort_by_key(Vec::len);
        for patch in small {
            let (own, mut borders) = (kinds.cells()[patch[0]], [(0, CoverKind::Plain); 4]);
            for kind in
                patch.iter().flat_map(|&cell| beside(kinds, cell)).map(|cell| kinds.cells()[cell])
            {
                borders[kind as usize] =
                    (borders[kind as usize].0 + usize::from(kind != own), kind);
            }
            if let Some((_, kind)) = borders
                .into_iter()
                .filter(|&(length, _)| length > 0)
                .max_by_key(|&(length, _)| length)
            {
                patch.iter().for_each(|&cell| kinds.cells_mut()[cell] = kind);
            }
        }
    }
}
