//! How fast plants are grown, beside a published generator's figures for two jobs.

use anyhow::Result;
use glam::Vec2;
use serde_json::{Value, json};
use talweg_worldgen::{
    Catalogued, Rect,
    species::{Recipe, Species},
    vegetation::Layer,
};

use crate::level::Order;

/// The published pine's triangles and time, and the published forest's time.
const PUBLISHED_PINE: (f64, f64) = (2504.0, 68.0);
const PUBLISHED_FOREST_MICROSECONDS: f64 = 1700.0;

/// The median of many runs, and what the last one made.
fn microseconds<T>(work: impl Fn() -> T) -> (f64, T) {
    (super::median_microseconds(101, &work), work())
}

pub fn measure(order: &Order) -> Result<Value> {
    let mut jobs = Vec::new();
    for name in Species::names() {
        let species = Species::find(name)?;
        let (time, mesh) =
            microseconds(|| Recipe { species: &species, variant: 0, height_m: 12.0 }.mesh(0));
        let triangles = (mesh.indices.len() / 3) as f64;
        let mut job = json!({ "name": name, "microseconds": time, "triangles": triangles, "triangles_per_microsecond": triangles / time });
        if name == "pine" {
            // For as many triangles as ours has.
            job["published_microseconds"] =
                (PUBLISHED_PINE.1 * triangles / PUBLISHED_PINE.0).into();
        }
        jobs.push(job);
    }

    let level = order.generate()?;
    let kinds = [Species::find("pine")?, Species::find("spruce")?];
    let squares = (0..20u8).map(|step| {
        Rect::around(level.window.min + Vec2::X * 50.0 * f32::from(step), Vec2::splat(150.0))
    });
    let area = squares
        .max_by_key(|area| level.ground.plants(&[Layer::Canopy], area).len())
        .unwrap_or_default();
    let (time, (trees, meshes)) = microseconds(|| {
        let meshes = kinds.iter().flat_map(|species| {
            (0..3).map(move |variant| Recipe { species, variant, height_m: 1.0 }.mesh(0))
        });
        (level.ground.plants(&[Layer::Canopy], &area), meshes.collect::<Vec<_>>())
    });
    let bytes = size_of_val(&*trees)
        + meshes
            .iter()
            .map(|mesh| size_of_val(&*mesh.vertices) + size_of_val(&*mesh.indices))
            .sum::<usize>();
    jobs.push(json!({
        "name": "forest",
        "microseconds": time,
        "published_microseconds": PUBLISHED_FOREST_MICROSECONDS,
        "trees": trees.len(),
        "kilobytes": bytes / 1000,
    }));
    Ok(json!({ "jobs": jobs }))
}
