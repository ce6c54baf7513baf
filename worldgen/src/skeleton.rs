//! Everything about a level that cannot be made piece by piece.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{
    Board, Boundary, Cancelled, Cover, Ground, Lattice, Look, Passability, Preset, Progress, Rect,
    Region, Seed, Solid,
    config::{ConfigError, Document, Refusal},
    erosion,
    layout::{
        Clearing, Land, Layout, LayoutError, NodeKind, RegenerateError, Regeneration,
        RegenerationKind,
    },
    passability::Terrain,
    relief::Relief,
    vegetation::{Flora, Kind},
    water::Water,
    window::{self, Candidate},
};

/// Rises whenever the same preset and seed give another level.
pub const GENERATOR_VERSION: u32 = 3;

/// The search for a level that keeps every guarantee tries at most this many lands, windows on
/// each, and layouts in all. Large windows get fewer: this many km² on each land, and in all.
const MOST_LANDS: usize = 16;
const MOST_WINDOWS: usize = 6;
const MOST_LAYOUTS: f32 = 30.0;
const MOST_KM2: [f32; 2] = [8.0, 400.0];

/// The share of the progress bar that erosion takes.
pub(crate) const EROSION_SHARE: f32 = 0.7;

/// All that a level is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelSpec {
    /// Every input but the seed.
    pub preset: Preset,
    /// The seed.
    pub seed: Seed,
}

/// Why a level was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// A field of the preset is not accepted.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Something that the preset names cannot be read.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// No window can have a layout.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// [`Progress::cancel`] was called.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A level, shared read-only by all that streams it. Clones share their large parts.
#[derive(Clone, Debug)]
pub struct Skeleton {
    /// What it was made from.
    pub spec: Arc<LevelSpec>,
    /// The height of the land anywhere, with its water and earthworks.
    pub ground: Ground,
    /// The playable part.
    pub window: Rect,
    /// What covers the window.
    pub cover: Arc<Cover>,
    /// The hidden wall. Without one, only the window's edge stops the player.
    pub boundary: Option<Boundary>,
    /// Nodes, trails and barriers.
    pub layout: Layout,
    /// Where the player's feet start.
    pub spawn: Vec3,
    /// Where the player first looks, in radians clockwise from north.
    pub spawn_heading: f32,
    /// Fixed boxes that stand on the ground.
    pub solids: Vec<Solid>,
    /// Colours and textures.
    pub look: Look,
}

impl Skeleton {
    /// Makes a level, on the current rayon pool.
    ///
    /// If no window keeps every guarantee, other lands are drawn from the seed. If none of those
    /// does either, the level is the one that breaks the fewest, and [`Skeleton::shortfalls`]
    /// lists them.
    pub fn generate(spec: &LevelSpec, progress: &Progress) -> Result<Self, GenerateError> {
        let &LevelSpec { ref preset, seed } = spec;
        preset.check()?;
        let look = Look::draw(&preset.palette, seed)?;
        let kinds = progress.stage("species", || Kind::all(&preset.vegetation))?;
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
                let level = Self::in_window(spec, &region, &candidate, look.clone(), progress);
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
        let mut level = best?;
        if let Some(boundary) = &level.boundary {
            let flora = || {
                Flora::new(
                    &level.ground,
                    (boundary, &level.window),
                    &preset.vegetation,
                    kinds,
                    seed,
                )
            };
            level.ground = level.ground.with_flora(progress.stage("woodland", flora));
        }
        progress.advance(1.0)?;
        Ok(level)
    }

    fn in_window(
        spec: &LevelSpec,
        region: &Arc<Region>,
        candidate: &Candidate,
        look: Look,
        progress: &Progress,
    ) -> Result<Self, LayoutError> {
        let (&LevelSpec { ref preset, seed }, window) = (spec, candidate.window);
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
        Ok(Self {
            spec: Arc::new(spec.clone()),
            spawn_heading: layout.heading_at(spawn),
            ground: ground.with_layout(&layout),
            solids: layout.districts.iter().flat_map(|district| district.walls.clone()).collect(),
            boundary: Some(boundary),
            window,
            cover,
            layout,
            spawn,
            look,
        })
    }

    /// Level ground with ramps, steps and gaps, for tuning the controller.
    pub fn greybox() -> Self {
        let mut spec = LevelSpec { preset: Preset::default(), seed: Seed(0) };
        spec.preset.detail.octaves = 0;
        let window = Rect::around(Vec2::ZERO, Vec2::splat(160.0));
        let (region, cover) =
            (Arc::new(Region::flat(Lattice::centred(32, 256.0))), Arc::new(Cover::plain(&window)));
        Self {
            ground: Ground::new(region, Arc::clone(&cover), &spec.preset.detail, spec.seed),
            window,
            cover,
            boundary: None,
            layout: Layout::default(),
            spawn: Vec3::ZERO,
            spawn_heading: 0.0,
            solids: crate::greybox::solids(),
            look: Look::draw(&spec.preset.palette, spec.seed)
                .expect("the default palette is built in"),
            spec: Arc::new(spec),
        }
    }

    /// The board of tiles.
    pub fn board(&self) -> Board {
        Board { edge_m: self.spec.preset.layout.tile_edge_m }
    }

    /// What can be passed in an area.
    pub fn passability(&self, area: &Rect) -> Passability {
        let near: Vec<_> =
            self.layout.districts.iter().filter(|district| district.area.touches(area)).collect();
        let boulders: Vec<_> =
            near.iter().flat_map(|district| &district.boulders).copied().collect();
        let walls: Vec<_> = near.iter().flat_map(|district| &district.walls).copied().collect();
        Passability::new(
            &Terrain {
                ground: &self.ground,
                boundary: self.boundary.as_ref(),
                boulders: &boulders,
                walls: &walls,
            },
            area,
        )
    }

    /// The step of history that a regeneration with the player at this point would be.
    pub fn regeneration_at(
        &self,
        point: Vec2,
        kind: RegenerationKind,
    ) -> Result<Regeneration, RegenerateError> {
        if self.layout.districts.is_empty() || !self.window.contains(point) {
            return Err(RegenerateError::Outside);
        }
        if self.layout.is_on_crossing(point) {
            return Err(RegenerateError::OnCrossing);
        }
        Ok(Regeneration { tile: self.board().tile(point), kind })
    }

    /// The same land with its layout drawn again.
    pub fn regenerated(&self, step: Regeneration) -> Result<Self, RegenerateError> {
        let bare = self.ground.with_earthworks(Vec::new());
        let layout = self.layout.regenerated(
            &self.land(&bare).ok_or(RegenerateError::Outside)?,
            step,
            self.spec.seed,
        )?;
        Ok(Self { ground: bare.with_layout(&layout), layout, ..self.clone() })
    }

    /// Rectangles that hold every trail, pad, boulder, prop and plant in which it differs from an earlier layout.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Rect> {
        let mut changes = Vec::new();
        for (new, old) in self
            .layout
            .districts
            .iter()
            .zip(&earlier.layout.districts)
            .filter(|(new, old)| !Arc::ptr_eq(new, old))
        {
            // Plants are placed from a coarser survey, which sees a change from a little further off.
            changes.extend(new.earthworks.difference(&old.earthworks).map(|area| area.grown(4.0)));
            for (ours, theirs) in [(new, old), (old, new)] {
                let clearings =
                    ours.clearings.iter().filter(|clearing| !theirs.clearings.contains(clearing));
                changes.extend(clearings.map(Clearing::bounds));
                let props = ours.props.iter().filter(|prop| !theirs.props.contains(prop));
                changes.extend(props.map(|prop| Rect::around(prop.position.xz(), Vec2::ONE)));
            }
        }
        changes
    }

    pub(crate) fn land<'a>(&'a self, ground: &'a Ground) -> Option<Land<'a>> {
        Some(Land {
            ground,
            window: self.window,
            boundary: self.boundary.as_ref()?,
            cover: &self.cover,
            settings: &self.spec.preset.layout,
            neighbours: &[],
        })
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
