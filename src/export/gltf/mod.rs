//! A level as one GLB: textured ground, water, and instanced plants and props.

mod document;
mod ground;
mod meshes;
mod plants;
mod props;

use std::path::Path;

use anyhow::Result;
use indicatif::ProgressBar;
use talweg_worldgen::{Preset, Skeleton};

use super::Plan;
use document::Document;
use meshes::Meshes;

/// More than the meshes and textures of all plants and props take.
const MODELS_BYTES: f64 = 128e6;

/// No GLB of this plan is larger.
pub fn most_bytes(plan: &Plan, preset: &Preset) -> f64 {
    let counts = plan.layers.iter().map(|&layer| plants::most_plants(plan, preset, layer));
    MODELS_BYTES
        + ground::SAMPLE_BYTES * plan.samples_in_tiles() as f64
        + plants::PLANT_BYTES * counts.sum::<f64>()
}

/// Also lists the plants as CSV. Returns the range of the heights, and how many plants there are.
pub fn write(
    level: &Skeleton,
    plan: &Plan,
    folder: &Path,
    bar: &ProgressBar,
) -> Result<([f64; 2], usize)> {
    let mut document = Document::new(folder)?;
    let kinds = level.ground.flora().kinds.iter().filter(|kind| plan.layers.contains(&kind.layer));
    let (heights_m, meshes) = rayon::join(
        || ground::add(&mut document, level, plan, bar),
        || Meshes::new(&level.look, kinds.map(|kind| &kind.models[0].lods[0])),
    );
    let (heights_m, mut meshes) = (heights_m?, meshes?);
    ground::add_water(&mut document, level, &plan.area())?;
    let mut plants = plants::Plants::new(level, plan);
    let count = super::plants::write(level, plan, folder, bar, |batch| {
        plants.add(&mut document, &mut meshes, batch)
    })?;
    plants.finish(&mut document)?;
    props::add(&mut document, &mut meshes, level, &plan.area())?;
    document.finish(&folder.join(&plan.tiles[0].heights))?;
    Ok((heights_m, count))
}
