//! The plants of a GLB. Each shape is stored once.
//!
//! Trees are nodes that share their meshes, which every importer reads. Plants that are
//! too many for that are instances of `EXT_mesh_gpu_instancing`.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Quat, Vec3};
use rayon::prelude::*;
use serde_json::json;
use talweg_worldgen::{
    Preset, Skeleton,
    vegetation::{Flora, Layer},
};

use super::{
    document::{Document, INSTANCING},
    meshes::Meshes,
};
use crate::export::{Plan, plants::Standing};

/// An instance's place, turn and size.
pub const PLANT_BYTES: f64 = 40.0;
/// Trees are nodes where no more than this many could stand.
const MOST_NODES: f64 = 200_000.0;

/// A layer has at most one plant in each square of its spacing.
pub fn most_plants(plan: &Plan, preset: &Preset, layer: Layer) -> f64 {
    let spacing_m = preset.vegetation.layers()[layer as usize].spacing_m;
    (plan.area().size() / spacing_m).as_dvec2().element_product()
}

pub struct Plants<'a> {
    flora: &'a Flora,
    trees_are_nodes: bool,
    /// The mesh of each model.
    shapes: BTreeMap<u8, Option<usize>>,
    /// For each layer.
    nodes: [Vec<usize>; 3],
}

impl<'a> Plants<'a> {
    pub fn new(level: &'a Skeleton, plan: &Plan) -> Self {
        let trees_are_nodes = most_plants(plan, &level.spec.preset, Layer::Canopy) <= MOST_NODES;
        let (shapes, nodes) = Default::default();
        Self { flora: level.ground.flora(), trees_are_nodes, shapes, nodes }
    }

    /// The instances of one batch stay together, so that an engine can cull them.
    pub fn add(
        &mut self,
        document: &mut Document,
        meshes: &mut Meshes<'_>,
        batch: &[Vec<Standing>],
    ) -> Result<()> {
        let mut by_model = vec![Vec::new(); 256];
        batch.iter().flatten().for_each(|it| by_model[usize::from(it.plant.model)].push(it));
        for alike in by_model.iter().filter(|alike| !alike.is_empty()) {
            let first = &alike[0].plant;
            let (kind, near) = (self.flora.kind(first), &self.flora.model(first).lods[0]);
            let shape = match self.shapes.get(&first.model) {
                Some(&known) => known,
                None => meshes.add(document, &kind.name, near)?,
            };
            let Some(mesh) = *self.shapes.entry(first.model).or_insert(shape) else { continue };
            let feet: Vec<_> = alike.iter().map(|it| it.foot.to_array()).collect();
            let turns: Vec<_> = alike.par_iter().map(|it| turn(it, kind.species.tilt)).collect();
            let sizes: Vec<_> = alike.iter().map(|it| [it.plant.height_m(); 3]).collect();
            let (nodes, name) = (&mut self.nodes[kind.layer as usize], &kind.name);
            if kind.layer == Layer::Canopy && self.trees_are_nodes {
                for ((foot, turn), size) in feet.iter().zip(turns).zip(sizes) {
                    let node = json!({ "name": name, "mesh": mesh, "translation": foot, "rotation": turn, "scale": size });
                    nodes.push(document.add("nodes", &node)?);
                }
                continue;
            }
            let attributes = json!({
                "TRANSLATION": document.per_instance(&feet)?,
                "ROTATION": document.per_instance(&turns)?,
                "SCALE": document.per_instance(&sizes)?,
            });
            let node = json!({ "name": name, "mesh": mesh, "extensions": { INSTANCING: { "attributes": attributes } } });
            nodes.push(document.add("nodes", &node)?);
            document.has_instancing = true;
        }
        Ok(())
    }

    pub fn finish(self, document: &mut Document) -> Result<()> {
        Layer::ALL
            .iter()
            .zip(self.nodes)
            .try_for_each(|(layer, nodes)| document.group(layer.name(), &nodes))
    }
}

/// Its yaw, and then its lean with the ground, as a quaternion.
fn turn(plant: &Standing, tilt: f32) -> [f32; 4] {
    let up = Vec3::new(-tilt * plant.rise.x, 1.0, -tilt * plant.rise.y).normalize();
    let yaw = Quat::from_rotation_y(-plant.yaw_deg().to_radians());
    (Quat::from_rotation_arc(Vec3::Y, up) * yaw).normalize().to_array()
}
