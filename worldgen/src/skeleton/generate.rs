//! The search for a land and a window that keep every guarantee.

use std::sync::Arc;

use crate::{
    Boundary, Cancelled, Cover, Ground, LevelSpec, Preset, Progress, Region, Seed, Skeleton,
    config::Refusal,
    erosion,
    layout::{Land, Layout, LayoutError, NodeKind},
    relief::Relief,
    vegetation::Kind,
    water::Water,
    window::{self, Candidate},
};

/// The search for a level that keeps every guarantee tries at most this many lands, windows on
/// each, and layouts in all. Large windows get fewer: this many km² on each land, and in all.
const MOST_LANDS: usize = 16;
const MOST_WINDOWS: usize = 6;
const MOST_LAYOUTS: f32 = 30.0;
const MOST_KM2: [f32; 2] = [8.0, 400.0];

/// The share of the progress bar that erosion takes.
pub(crate) const EROSION_SHARE: f32 = 0.7;

/// Why a level was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// A field of the preset is not accepted.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// No window can have a layout.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// [`Progress::cancel`] was called.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Skeleton {
    /// Makes a level, on the current rayon pool.
    ///
    /// If no window keeps every guarantee, other lands are drawn from the seed. If none of those
    /// does either, the level is the one that breaks the fewest, and [`Skeleton::shortfalls`]
    /// lists them.
    pub fn generate(spec: &LevelSpec, progress: &Progress) -> Result<Self, GenerateError> {
        let &LevelSpec { ref preset, seed, .. } = spec;
        spec.check()?;
        let kinds = progress.stage("species", || Kind::all(spec))?;
        let area_km2 = preset.window.width_m * preset.window.depth_m / 1e6;
        let windows = ((MOST_KM2[0] / area_km2) as usize).clamp(1, MOST_WINDOWS);
        let lands = ((MOST_KM2[1] / area_km2) as usize / windows).clamp(1, MOST_LANDS);

        let (mut tried, mut fewest, mut best) = (0.0, usize::MAX, Err(LayoutError::NoSpawn));
        'search: for land in 0..lands as i64 {
            let seed = if land == 0 { seed } else { seed.stream("land").nth(land) };
            let region = Arc::new(erode(preset, seed, progress)?);
            let candidates = progress.stage("window", || {
                window::candidates(region.finest(), &preset.window, &preset.water)
            });
            // A preset that fails twice may be too steep, so later lands are also tried lower.
            let flattened = candidates
                .first()
                .filter(|_| land > 0 && !preset.window.stretch)
                .map(Candidate::flattened);
            // A district of cliffs has no room for a tease, and another land costs less than a layout.
            let is_last = land + 1 == lands as i64;
            let hopeful = candidates
                .iter()
                .copied()
                .take(windows)
                .filter(|it| is_last || it.steepest_block < 0.72);
            for candidate in hopeful.chain(flattened) {
                tried += 1.0;
                progress.advance(1.0 - (1.0 - EROSION_SHARE) / tried)?;
                let level = Self::in_window(spec, &region, &candidate, progress);
                let shortfalls =
                    level.as_ref().map_or(usize::MAX, |level| level.shortfalls().len());
                if tried == 1.0 || shortfalls < fewest {
                    (fewest, best) = (shortfalls, level);
                }
                if fewest == 0 || tried == MOST_LAYOUTS {
                    break 'search;
                }
            }
        }
        let level = best?;
        let level = progress.stage("woodland", || level.planted(kinds));
        progress.advance(1.0)?;
        Ok(level)
    }

    fn in_window(
        spec: &LevelSpec,
        region: &Arc<Region>,
        candidate: &Candidate,
        progress: &Progress,
    ) -> Result<Self, LayoutError> {
        let (&LevelSpec { ref preset, seed, .. }, window) = (spec, candidate.window);
        let region = if candidate.stretch != 1.0 {
            Arc::new(region.stretched(candidate.stretch, &window))
        } else {
            Arc::clone(region)
        };
        let cover =
            progress.stage("cover", || Arc::new(Cover::new(&region, &window, &preset.cover, seed)));
        let ground = Ground::new(region, Arc::clone(&cover), &preset.detail, seed);
        let ground = progress
            .stage("water", || ground.with_water(Water::new(&ground, &cover, &preset.water, seed)));
        let boundary = Boundary::new(&preset.boundary, window, seed);
        let land = Land {
            ground: &ground,
            window,
            boundary: &boundary,
            cover: &cover,
            settings: &preset.layout,
            neighbours: &[],
        };
        let layout = progress.stage("layout", || Layout::plan(&land, seed))?;
        let spawn = layout.first(NodeKind::Spawn).ok_or(LayoutError::NoSpawn)?.position;
        let heading = layout.heading_at(spawn);
        Ok(Self::assemble(spec, &ground, window, layout, (spawn, heading)))
    }
}

fn erode(preset: &Preset, seed: Seed, progress: &Progress) -> Result<Region, Cancelled> {
    let relief = progress.stage("relief", || {
        Relief::new(&preset.relief, seed, &erosion::coarsest_lattice(&preset.region))
    });
    progress.stage("erosion", || {
        erosion::evolve(&relief, &preset.region, &preset.erosion, seed, progress)
    })
}
