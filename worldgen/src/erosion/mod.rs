//! Turns a relief into a landscape.
//!
//! [`Solver`] is the textbook model: uplift, stream power and creep. `evolve` runs it on ever
//! finer grids, and between its steps adds what that model lacks: layered rock, talus and rivers
//! that drop their load.

mod alluvium;
mod creep;
mod ladder;
mod land;
mod measured;
mod press;
mod refine;
mod rock;
mod settings;
mod solver;
mod spurs;
mod survey;
mod talus;

pub(crate) use creep::creep;
pub(crate) use ladder::{coarsest_lattice, kept_lattices};
pub(crate) use measured::measured;
pub use settings::{Deposition, ErosionSettings, RockSettings};
pub use solver::{Rate, Solver, Step};

use crate::{
    Cancelled, Layer, Progress, Region, RegionSettings, Seed, relief::Relief, shaping::Mould,
    skeleton::EROSION_SHARE,
};
use land::Land;
use press::Press;

/// Erodes `relief` into the region and the coarser land round it.
///
/// `review` sees the coarsest layer, after about a third of the work, and may call the rest off.
pub(crate) fn evolve<E: From<Cancelled>>(
    relief: &Relief,
    mould: Option<&Mould>,
    shape: &RegionSettings,
    settings: &ErosionSettings,
    seed: Seed,
    progress: &Progress,
    review: impl Fn(&Layer) -> Result<(), E>,
) -> Result<Region, E> {
    let rungs = ladder::rungs(shape, settings);
    let total: f32 = rungs.iter().map(|rung| rung.step_cost() * rung.steps as f32).sum();
    let mut done = 0.0;
    let mut layers = Vec::new();
    let mut coarser: Option<refine::Surface> = None;
    let mut level_m = None;
    for rung in &rungs {
        let _span = tracing::info_span!("grid", cells = rung.lattice.columns).entered();
        let mut land = Land::new(coarser.take(), rung, relief, settings, seed);
        if let Some((mould, level_m)) = mould.zip(level_m) {
            land.hold(Press::new(mould, level_m, &rung.lattice));
        }
        for step in 0..rung.steps {
            progress.advance(EROSION_SHARE * done / total)?;
            land.step(step);
            done += rung.step_cost();
        }
        coarser = (!rung.is_last).then(|| land.surface());
        if rung.kept {
            let mut layer = land.into_layer();
            if let Some(mould) = mould {
                mould.dress(&mut layer);
            }
            if layers.is_empty() {
                review(&layer)?;
            }
            layers.push(layer);
        }
        // The first rung erodes freely, and so says how high the land round a mould stands.
        level_m = level_m
            .or_else(|| Some(Press::level_m(mould?, &rung.lattice, &coarser.as_ref()?.heights)));
    }
    progress.advance(EROSION_SHARE)?;
    Ok(Region::new(layers))
}

#[cfg(test)]
mod tests;
