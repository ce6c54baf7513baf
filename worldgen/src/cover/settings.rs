//! The part of a preset that sets the shares of cover.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CELL_M;
use crate::{
    Seed,
    math::{mix, saturate},
};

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
    pub(super) fn least_cells(&self) -> usize {
        (self.least_patch_ha * 1e4 / (CELL_M * CELL_M)).ceil() as usize
    }

    /// Water, rock and forest. The ends of each band are left free for what smoothing moves.
    pub(super) fn draw_shares(&self, seed: Seed) -> [f32; 3] {
        let bands = [self.water, self.rock, self.forest];
        let at =
            |kind: usize, place: f32| mix(bands[kind][0], bands[kind][1], mix(0.1, 0.9, place));
        let (drawn, tops) = (
            [0, 1, 2].map(|kind| at(kind, seed.nth(kind as i64).unit())),
            [0, 1, 2].map(|kind| at(kind, 1.0)),
        );
        let [drawn_sum, top_sum] = [drawn, tops].map(|shares| shares.iter().sum::<f32>());
        let raise = saturate((1.0 - self.most_plain - drawn_sum) / (top_sum - drawn_sum + 1e-6));
        [0, 1, 2].map(|kind| mix(drawn[kind], tops[kind], raise))
    }
}
