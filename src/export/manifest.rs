//! `export.json`: all that the files of an export do not say themselves.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use talweg_worldgen::{Seed, Skeleton, Splat};

use super::{Plan, Target, dialog};
use crate::raster::NO_DATA;

pub const MANIFEST: &str = "export.json";

#[derive(Serialize)]
pub struct Manifest {
    format: Target,
    seed: Seed,
    samples: [usize; 2],
    area: [f64; 4],
    window: [f32; 4],
    spawn: [f32; 3],
    /// The height of a heightmap's land at the level's height 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    datum_m: Option<f32>,
    #[serde(flatten)]
    scales: Scales,
    /// What the water's raster holds where there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    dry: Option<f32>,
    materials: Vec<Material>,
    plants: usize,
    pub files: Vec<String>,
}

/// The part that reading the heights again needs.
#[derive(Serialize, Deserialize)]
pub struct Scales {
    pub resolution_m: f64,
    pub height_range_m: [f64; 2],
    pub first_row: String,
    pub tiles: Vec<TileFacts>,
}

#[derive(Serialize, Deserialize)]
pub struct TileFacts {
    pub heights: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    water: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    splat: Vec<String>,
    pub samples: [usize; 2],
    #[serde(default)]
    area: [f64; 4],
    /// The fields of the target's import dialog.
    #[serde(default)]
    import: Map<String, Value>,
}

#[derive(Serialize)]
struct Material {
    name: &'static str,
    /// Linear RGB.
    albedo: [f64; 3],
}

impl Manifest {
    pub fn new(level: &Skeleton, plan: &Plan, height_range_m: [f64; 2], plants: usize) -> Self {
        let tile = |tile: &super::plan::Tile| {
            let [min, max] = plan.corners(&tile.columns, &tile.rows);
            TileFacts {
                heights: tile.heights.clone(),
                water: tile.water.clone(),
                splat: tile.splat.clone(),
                samples: tile.size(),
                area: [min.x, min.y, max.x, max.y].map(dialog::tidy),
                import: dialog::fields(plan, tile, height_range_m),
            }
        };
        let material = |(name, albedo): (_, glam::Vec3)| Material {
            name,
            albedo: albedo.as_dvec3().to_array().map(dialog::tidy),
        };
        let [min, max] = plan.corners(&(0..plan.samples[0]), &(0..plan.samples[1]));
        let (window, albedos) = (level.window, Splat::albedos(&level.look.palette));
        let dry = if plan.target.has_levels() { 0.0 } else { NO_DATA };
        Self {
            format: plan.target,
            seed: level.spec.seed,
            samples: plan.samples,
            area: [min.x, min.y, max.x, max.y].map(dialog::tidy),
            window: [window.min.x, window.min.y, window.max.x, window.max.y],
            spawn: level.spawn.to_array(),
            datum_m: level.spec.heightmap.as_ref().map(|elevation| elevation.datum_m()),
            scales: Scales {
                resolution_m: plan.resolution_m,
                height_range_m,
                first_row: if plan.target == Target::Unity { "south" } else { "north" }.into(),
                tiles: plan.tiles.iter().map(tile).collect(),
            },
            dry: (plan.target != Target::Gltf).then_some(dry),
            materials: Splat::MATERIALS.into_iter().zip(albedos).map(material).collect(),
            plants,
            files: plan.files(),
        }
    }

    /// What was written, and then what to type into the target's dialog.
    pub fn summary(&self, folder: &Path) -> String {
        let ([columns, rows], Scales { resolution_m, tiles, .. }) = (self.samples, &self.scales);
        let mut text = format!(
            "{}: {} files, {columns} x {rows} samples {resolution_m} m apart, {} plants\n",
            folder.display(),
            self.files.len(),
            self.plants
        );
        let mut shown: Option<&Map<_, _>> = None;
        for tile in tiles {
            text += &format!("\n{}, {}\n", tile.heights, dialog::title(self.format));
            // Later tiles list only what differs from the first.
            let is_new =
                |&(name, value): &(&String, &Value)| shown.is_none_or(|it| it[name] != *value);
            for (name, value) in tile.import.iter().filter(is_new) {
                text += &format!("  {:24}{}\n", name.replace('_', " "), dialog::typed(value));
            }
            shown.get_or_insert(&tile.import);
        }
        text
    }
}
