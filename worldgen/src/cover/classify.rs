//! From scores to patches that have the shares that were asked for.

use super::CoverKind;
use crate::{
    Grid,
    patches::{beside, patches, threshold},
};

pub(super) fn shares(kinds: &Grid<CoverKind>) -> [f32; 4] {
    let mut counts = [0; 4];
    kinds.cells().iter().for_each(|&kind| counts[kind as usize] += 1);
    counts.map(|count| count as f32 / kinds.cells().len() as f32)
}

/// Thresholds the scores and clears small patches, again with corrected shares if that moved them.
pub(super) fn classify(
    scores: &[Grid<f32>; 3],
    wanted: [f32; 3],
    least_cells: usize,
) -> Grid<CoverKind> {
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
pub(super) fn clear_small_patches(kinds: &mut Grid<CoverKind>, least_cells: usize) {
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
