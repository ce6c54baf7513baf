//! A hash of all that a level is.

use sha2::{Digest, Sha256};

use crate::{Lattice, Skeleton};

impl Skeleton {
    /// The SHA-256, in hex, of its land, water, cover and layout.
    pub fn signature(&self) -> String {
        let mut hasher = Sha256::new();
        let mut floats = |values: &[f32]| {
            hasher.update(values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
        };
        let (layers, water) = (self.ground.region().layers(), self.ground.water());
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
        floats(
            self.ground.heights(&Lattice::square(self.window.centre().floor(), 64, 1.0)).cells(),
        );
        for point in water.creeks.iter().flat_map(|creek| &creek.points) {
            floats(&[point.at.x, point.at.y, point.level_m, point.half_width_m, point.shallowness]);
        }
        water.lakes.iter().for_each(|lake| floats(&[lake.level_m, lake.area_ha]));
        self.layout.nodes().for_each(|node| {
            floats(&[
                node.position.x,
                node.position.y,
                node.position.z,
                node.id as f32,
                f32::from(node.kind as u8),
            ])
        });
        self.layout.trails().for_each(|trail| floats(bytemuck::cast_slice(trail)));
        self.layout.teases().for_each(|tease| floats(bytemuck::cast_slice(&tease.sight_line)));
        self.layout
            .boulders()
            .for_each(|boulder| floats(&boulder.centre.extend(boulder.radius_m).to_array()));
        for layer in layers {
            hasher.update(layer.moisture.cells());
            hasher.update(layer.bareness.cells());
        }
        hasher.update(self.cover.kinds.map(|&kind| kind as u8).cells());
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
