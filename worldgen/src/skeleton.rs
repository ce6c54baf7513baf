//! Everything about a level that cannot be made piece by piece.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use sha2::{Digest, Sha256};

use crate::{
    Cancelled, Ground, Lattice, Look, Preset, Progress, Rect, Region, Seed, Solid,
    config::{ConfigError, Document, Refusal},
    erosion,
    relief::Relief,
    vista, window,
};

/// Rises whenever the same preset and seed give another level.
pub const GENERATOR_VERSION: u32 = 1;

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
    /// [`Progress::cancel`] was called.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A level's land, shared read-only by all that streams it.
#[derive(Clone, Debug)]
pub struct Skeleton {
    /// The height of the land anywhere.
    pub ground: Ground,
    /// The playable part.
    pub window: Rect,
    /// Where the player's feet start.
    pub spawn: Vec3,
    /// Where the player first looks, in radians clockwise from north.
    pub spawn_heading: f32,
    /// Fixed shapes that stand on the ground.
    pub solids: Vec<Solid>,
    /// Colours and textures.
    pub look: Look,
}

impl Skeleton {
    /// Makes a level, on the current rayon pool.
    pub fn generate(spec: &LevelSpec, progress: &Progress) -> Result<Self, GenerateError> {
        let &LevelSpec { ref preset, seed } = spec;
        preset.check()?;
        let look = Look::draw(&preset.palette, seed)?;
        let whole = erosion::coarsest_lattice(&preset.region);
        let relief = progress.stage("relief", || Relief::new(&preset.relief, seed, &whole));
        let mut region = progress.stage("erosion", || {
            erosion::evolve(&relief, &preset.region, &preset.erosion, seed, progress)
        })?;
        let window = progress
            .stage("window", || window::choose(&mut region, &preset.region, &preset.window));
        let site = progress.stage("spawn", || window::spawn_site(&region, &window));
        let ground = Ground::new(Arc::new(region), &preset.detail, seed);
        let spawn = ground.point_at(site);
        Ok(Self {
            spawn,
            spawn_heading: vista::best_heading(&ground, spawn),
            ground,
            window,
            solids: Vec::new(),
            look,
        })
    }

    /// Level ground with ramps, steps and gaps, for tuning the controller.
    pub fn greybox() -> Self {
        let Preset { palette, mut detail, .. } = Preset::default();
        detail.octaves = 0;
        Self {
            ground: Ground::new(
                Arc::new(Region::flat(Lattice::centred(32, 256.0))),
                &detail,
                Seed(0),
            ),
            window: Rect::around(Vec2::ZERO, Vec2::splat(160.0)),
            spawn: Vec3::ZERO,
            spawn_heading: 0.0,
            solids: crate::greybox::solids(),
            look: Look::draw(&palette, Seed(0)).expect("the default palette is built in"),
        }
    }

    /// The SHA-256, in hex, of every layer, the window, the spawn and the ground round it.
    pub fn signature(&self) -> String {
        let mut hasher = Sha256::new();
        let mut floats = |values: &[f32]| {
            hasher.update(values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>());
        };
        let layers = self.ground.region().layers();
        for layer in layers {
            [
                &layer.heights,
                &layer.drainage_m2,
                &layer.sediment_m,
                &layer.strata,
                &layer.escarpment_m,
            ]
            .iter()
            .for_each(|grid| floats(grid.cells()));
        }
        floats(&[self.window.min.to_array(), self.window.max.to_array()].concat());
        floats(&self.spawn.to_array());
        floats(
            self.ground.heights(&Lattice::square(self.window.centre().floor(), 64, 1.0)).cells(),
        );
        for layer in layers {
            hasher.update(layer.moisture.cells());
            hasher.update(layer.bareness.cells());
        }
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
