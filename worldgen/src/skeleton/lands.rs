//! The lands that a seed can give, each eroded when it is asked for.

use std::sync::Arc;

use super::workshop::{Key, Stages};
use crate::{
    Cancelled, Layer, LevelSpec, Preset, Region, erosion, relief::Relief, shaping::Mould, window,
};

/// The share of steep ground that leaves a district no room for a tease, as the coarsest layer shows it.
const STEEPEST_COARSE_BLOCK: f32 = 0.45;

pub(super) fn land_key(spec: &LevelSpec, land: i64, mould: Option<&Mould>) -> Key {
    let Preset { region, relief, erosion, window, .. } = &spec.preset;
    Key::of(&(spec.seed, land, region, relief, erosion, mould.map(|_| (spec.shape, window))))
}

/// One of the lands that a seed can give, counted from 0.
pub(super) fn erode(
    spec: &LevelSpec,
    land: i64,
    mould: Option<&Mould>,
    stages: Stages<'_>,
) -> Result<(Key, Arc<Region>), Cancelled> {
    erode_under_review(spec, land, mould, stages, |_| Ok(()))
}

/// The same, unless its coarsest layer already shows that even the best window is too steep.
pub(super) fn erode_unless_too_steep(
    spec: &LevelSpec,
    land: i64,
    stages: Stages<'_>,
) -> Result<Option<(Key, Arc<Region>)>, Cancelled> {
    #[derive(thiserror::Error, Debug)]
    #[error("erosion was called off")]
    enum Halt {
        Cancelled(#[from] Cancelled),
        TooSteep,
    }
    let Preset { window, water, .. } = &spec.preset;
    let review = |coarsest: &Layer| match window::candidates(coarsest, window, water).first() {
        Some(best) if best.steepest_block > STEEPEST_COARSE_BLOCK => Err(Halt::TooSteep),
        _ => Ok(()),
    };
    stages.keep(land_key(spec, land, None).and(&("vetted", window, water)), || {
        match erode_under_review(spec, land, None, stages, review) {
            Ok(eroded) => Ok(Some(eroded)),
            Err(Halt::TooSteep) => Ok(None),
            Err(Halt::Cancelled(cancelled)) => Err(cancelled),
        }
    })
}

fn erode_under_review<E: From<Cancelled>>(
    spec: &LevelSpec,
    land: i64,
    mould: Option<&Mould>,
    stages: Stages<'_>,
    review: impl Fn(&Layer) -> Result<(), E>,
) -> Result<(Key, Arc<Region>), E> {
    let (preset, progress, key) =
        (spec.working_preset(), stages.progress, land_key(spec, land, mould));
    let seed = if land == 0 { spec.seed } else { spec.seed.stream("land").nth(land) };
    let region = stages.keep(key, || {
        let relief = progress.stage("relief", || {
            Relief::new(&preset.relief, seed, &erosion::coarsest_lattice(&preset.region))
        });
        let evolve = || {
            erosion::evolve(&relief, mould, &preset.region, &preset.erosion, seed, progress, review)
        };
        progress.stage("erosion", evolve).map(Arc::new)
    });
    Ok((key, region?))
}
