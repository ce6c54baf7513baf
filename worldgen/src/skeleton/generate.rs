//! The search for a land and a window that keep every guarantee.

use std::sync::Arc;

use super::{
    lands::{erode, erode_unless_too_steep},
    workshop::{Key, Stages},
};
use crate::{
    Boundary, Cancelled, Cover, CoverKind, Ground, LevelSpec, Look, Preset, Progress, Rect, Region,
    Skeleton,
    config::Refusal,
    layout::{Land, Layout, LayoutError, NodeKind},
    places::Estate,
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

/// The share of steep ground that leaves a district no room for a tease.
const STEEPEST_BLOCK: f32 = 0.72;

/// The share of the progress bar that erosion takes.
pub(crate) const EROSION_SHARE: f32 = 0.7;

/// Why a level was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// A field of the preset is not accepted.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The shaped field has no core, or no ground that can be reached from it.
    #[error("these passes leave this seed's field with no way out; shape it again with others")]
    NoWayOut,
    /// No window of this many metres on a heightmap's land can be played.
    #[error(
        "this land has no window of {} x {} m with level ground for a spawn, a key and a gate, and a way between them",
        .0[0], .0[1]
    )]
    NoRoom([u32; 2]),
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
        Self::staged(spec, Stages { job: None, progress })
    }

    pub(super) fn staged(spec: &LevelSpec, stages: Stages<'_>) -> Result<Self, GenerateError> {
        spec.check()?;
        let Preset {
            region,
            window,
            relief,
            erosion,
            detail,
            water,
            cover,
            boundary,
            layout,
            places,
            ..
        } = &spec.preset;
        let land = Key::of(&(spec.seed, spec.shape, region, window, relief, erosion));
        let land = land.and(&(detail, water, cover, boundary, layout, places)).and(&spec.heightmap);
        let plants = (&spec.preset.vegetation, &spec.species);

        let kinds = stages.run("species", Key::of(&plants), || Ok(Kind::all(spec)?))?;
        let bare = stages.keep(land, || match (spec.field(), &spec.heightmap) {
            (Some(field), _) => Self::shaped(spec, &field, stages),
            (None, Some(elevation)) => Self::measured(spec, elevation, stages),
            (None, None) => Self::unshaped(spec, stages),
        })?;
        let with_spec =
            |level| Self { spec: Arc::new(spec.clone()), look: Look::draw(spec), ..level };
        let level = stages.run(
            "woodland",
            land.and(&(plants, &spec.kits, &spec.models, &spec.preset.models)),
            || Ok(with_spec(bare).planted(kinds)),
        )?;
        stages.progress.advance(1.0)?;
        Ok(with_spec(level))
    }

    fn unshaped(spec: &LevelSpec, stages: Stages<'_>) -> Result<Self, GenerateError> {
        let (preset, progress) = (&spec.preset, stages.progress);
        let area_km2 = preset.window.width_m * preset.window.depth_m / 1e6;
        let windows = ((MOST_KM2[0] / area_km2) as usize).clamp(1, MOST_WINDOWS);
        let lands = ((MOST_KM2[1] / area_km2) as usize / windows).clamp(1, MOST_LANDS);

        let (mut tried, mut fewest, mut best) = (0.0, usize::MAX, Err(LayoutError::NoSpawn.into()));
        'search: for land in 0..lands as i64 {
            let is_last = land + 1 == lands as i64;
            // Land that is stretched to fit is often too steep. Once one has failed, the next are vetted.
            let eroded = match land > 0 && !is_last && preset.window.stretch {
                true => erode_unless_too_steep(spec, land, stages)?,
                false => Some(erode(spec, land, None, stages)?),
            };
            let Some((key, region)) = eroded else { continue };
            let candidates =
                stages.run("window", key.and(&(&preset.window, &preset.water)), || {
                    Ok(window::candidates(region.finest(), &preset.window, &preset.water))
                })?;
            // A preset that fails twice may be too steep, so later lands are also tried lower.
            let flattened = candidates
                .first()
                .filter(|_| land > 0 && !preset.window.stretch)
                .map(Candidate::flattened);
            // A district of cliffs has no room for a tease, and another land costs less than a layout.
            let hopeful = candidates
                .iter()
                .copied()
                .take(windows)
                .filter(|it| is_last || it.steepest_block < STEEPEST_BLOCK);
            for candidate in hopeful.chain(flattened) {
                tried += 1.0;
                progress.advance(1.0 - (1.0 - EROSION_SHARE) / tried)?;
                let level = Self::in_window(spec, (key, &region), &candidate, stages);
                progress.check()?;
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
        best
    }

    pub(super) fn in_window(
        spec: &LevelSpec,
        (key, region): (Key, &Arc<Region>),
        &Candidate { window, stretch, .. }: &Candidate,
        stages: Stages<'_>,
    ) -> Result<Self, GenerateError> {
        let (preset, seed) = (spec.working_preset(), spec.seed);
        let key = key.and(&(window.min, window.max, stretch, &preset.cover));
        let (region, cover) = stages.run("cover", key, || {
            let stretched = (stretch != 1.0).then(|| Arc::new(region.stretched(stretch, &window)));
            let region = stretched.unwrap_or_else(|| Arc::clone(region));
            let cover = Arc::new(Cover::new(&region, &window, &preset.cover, seed));
            Ok((region, cover))
        })?;
        let ground = stages.run("water", key.and(&(&preset.detail, &preset.water)), || {
            let ground = Ground::new(region, Arc::clone(&cover), &preset.detail, seed);
            let is_lake = cover.kinds.map(|&kind| kind == CoverKind::Water);
            let lakes = (&cover.lattice, &is_lake);
            Ok(ground.with_water(Water::new(&ground, lakes, &preset.water, seed, stages.progress)?))
        })?;
        Self::laid_out(spec, &ground, window, None, stages.progress)
    }

    /// Plans a layout on ground that has its water. `ends` are as in [`Land`].
    pub(super) fn laid_out(
        spec: &LevelSpec,
        ground: &Ground,
        window: Rect,
        ends: Option<[Rect; 2]>,
        progress: &Progress,
    ) -> Result<Self, GenerateError> {
        let (preset, seed) = (spec.working_preset(), spec.seed);
        let boundary = &Boundary::new(&preset.boundary, window, seed);
        let ground =
            &ground.with_estate(Estate::sited(ground, (&window, boundary), &preset.places, seed));
        let land = Land {
            ground,
            window,
            boundary,
            places: &preset.places,
            cover: ground.cover(),
            settings: &preset.layout,
            neighbours: &[],
            ends,
        };
        let layout = progress.stage("layout", || Layout::plan(&land, seed, progress))?;
        let spawn = layout.first(NodeKind::Spawn).ok_or(LayoutError::NoSpawn)?.position;
        let heading = layout.heading_at(spawn);
        Ok(Self::assemble(spec, ground, window, layout, (spawn, heading)))
    }
}
