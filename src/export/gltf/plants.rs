//! The plants of a GLB. Each shape is stored once.
//!
//! Trees are nodes that share their meshes, which every importer reads. Plants that are
//! too many for that are instances of `EXT_mesh_gpu_instancing`.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Quat, Vec3};
use rayon::prelude::*;
use serde_json::json;
use talweg_worldgen::{Preset, Skeleton, vegetation::Layer};

use super::{
    document::{Document, INSTANCING},
    meshes::Meshes,
};
use crate::export::{
    Plan,
    plants::{Standing, squares, standing},
};

/// An instance's place, turn and size.
pub const PLANT_BYTES: f64 = 40.0;
/// Trees are nodes where no more than this many could stand.
const MOST_NODES: f64 = 200_000.0;
/// Instances are gathered by squares of this width, so that an engine can cull them.
const BATCH_M: f32 = 512.0;

/// A layer has at most one plant in each square of its spacing.
pub fn most_plants(plan: &Plan, preset: &Preset, layer: Layer) -> f64 {
    let spacing_m = preset.vegetation.layers()[layer as usize].spacing_m;
    (plan.area().size() / spacing_m).as_dvec2().element_product()
}

pub fn add(
    document: &mut Document,
    meshes: &mut Meshes<'_>,
    level: &Skeleton,
    plan: &Plan,
) -> Result<()> {
    let (flora, mut shapes) = (level.ground.flora(), BTreeMap::new());
    let turn = |it: &Standing| {
        let lean = -flora.kind(&it.plant).species.tilt * it.rise;
        let up = Vec3::new(lean.x, 1.0, lean.y).normalize();
        let turn = Quat::from_rotation_arc(Vec3::Y, up)
            * Quat::from_rotation_y(-it.yaw_deg().to_radians());
        turn.normalize().to_array()
    };
    for &layer in plan.layers {
        let are_nodes =
            layer == Layer::Canopy && most_plants(plan, &level.spec.preset, layer) <= MOST_NODES;
        let mut nodes = Vec::new();
        for batch in squares(plan.area(), BATCH_M) {
            let parts = squares(batch, 128.0).into_par_iter();
            let mut plants: Vec<_> =
                parts.flat_map_iter(|it| standing(&level.ground, &[layer], &it)).collect();
            plants.par_sort_by_key(|it| it.plant.model);
            for alike in plants.chunk_by(|a, b| a.plant.model == b.plant.model) {
                let (first, name) = (&alike[0].plant, &flora.kind(&alike[0].plant).name);
                let shape = match shapes.get(&first.model) {
                    Some(&known) => known,
                    None => meshes.add(document, name, &flora.model(first).lods[0])?,
                };
                let Some(mesh) = *shapes.entry(first.model).or_insert(shape) else { continue };
                let size = |it: &Standing| [it.plant.height_m(); 3];
                if are_nodes {
                    for it in alike {
                        let node = json!({ "name": name, "mesh": mesh, "translation": it.foot, "rotation": turn(it), "scale": size(it) });
                        nodes.push(document.add("nodes", &node)?);
                    }
                    continue;
                }
                let attributes = json!({
                    "TRANSLATION": document.per_instance(&Vec::from_iter(alike.iter().map(|it| it.foot.to_array())))?,
                    "ROTATION": document.per_instance(&Vec::from_iter(alike.iter().map(turn)))?,
                    "SCALE": document.per_instance(&Vec::from_iter(alike.iter().map(size)))?,
                });
                let node = json!({ "name": name, "mesh": mesh, "extensions": { INSTANCING: { "attributes": attributes } } });
                nodes.push(document.add("nodes", &node)?);
                document.has_instancing = true;
            }
        }
        document.group(layer.name(), &nodes)?;
    }
    Ok(())
}
