//! Places all that grows, or lies about, as a pure function of the level and an area.

mod placing;
mod scatter;
mod settings;
mod survey;
mod valley;
mod woodland;

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::{
    Boundary, Grid, Ground, Lattice, LevelSpec, Rect, Seed,
    config::Refusal,
    math::smoothstep,
    species::{Model, ModelCache, Recipe, Species, VARIANTS},
};
pub use settings::{
    Curve, Curves, GroundCoverSettings, Knot, LayerSettings, Share, UnderstoreySettings,
    VegetationSettings,
};
use survey::Survey;
use woodland::Woodland;

static MODELS: LazyLock<ModelCache> = LazyLock::new(|| ModelCache::new(32 << 20));

/// One of the three layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// Trees.
    Canopy,
    /// Bushes, saplings, logs and slabs.
    Understorey,
    /// All that is under a metre.
    GroundCover,
}

impl Layer {
    /// From the top down.
    pub const ALL: [Self; 3] = [Self::Canopy, Self::Understorey, Self::GroundCover];

    /// Its name in a preset.
    pub fn name(self) -> &'static str {
        ["canopy", "understorey", "ground_cover"][self as usize]
    }

    /// The coarsest LOD whose chunks carry it.
    pub fn coarsest_lod(self) -> u8 {
        [4, 1, 0][self as usize]
    }
}

/// One placed thing. It stands on whatever ground is under it, so it has no height of its own.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Plant {
    /// Where it stands.
    pub at: Vec2,
    /// Its kind's place in [`Flora::kinds`], times [`VARIANTS`], plus its variant. It is under 128.
    pub model: u8,
    /// Its turn about the vertical, in 256ths.
    pub yaw: u8,
    /// From the ground to its top.
    pub height_mm: u16,
}

impl Plant {
    /// From the ground to its top.
    pub fn height_m(&self) -> f32 {
        f32::from(self.height_mm) / 1000.0
    }
}

/// A species as one layer uses it.
#[derive(Clone, Debug)]
pub struct Kind {
    /// As the preset names it.
    pub name: String,
    /// The layer that it is in.
    pub layer: Layer,
    /// Its recipe.
    pub species: Species,
    /// Its shapes, each 1 m tall.
    pub models: [Arc<Model>; VARIANTS as usize],
}

/// All that placing plants needs besides the ground.
#[derive(Debug, Default)]
pub struct Flora {
    /// Each entry of each layer's mix, from the canopy down.
    pub kinds: Vec<Kind>,
    /// None in a level with no vegetation.
    layers: Vec<LayerSettings>,
    mixes: [Vec<usize>; 3],
    /// The greatest product of each layer's other density curves.
    most_besides_cover: [f32; 3],
    /// For each of the region's layers.
    wooded: Vec<Grid<u8>>,
    water_m: Grid<u8>,
    seed: Seed,
}

impl Kind {
    /// Those of each layer's mix, from the canopy down. Their shapes are grown, or come from the cache.
    pub(crate) fn all(spec: &LevelSpec) -> Result<Vec<Self>, Refusal> {
        let kind = |(layer, name): (Layer, &str)| {
            let species = spec.species(name)?.clone();
            let models = std::array::from_fn(|variant| {
                MODELS.get(&Recipe { species: &species, variant: variant as u8, height_m: 1.0 })
            });
            Ok(Self { name: name.into(), layer, species, models })
        };
        let entries: Vec<_> = spec.preset.vegetation.species().collect();
        entries.into_par_iter().map(kind).collect::<Vec<_>>().into_iter().collect()
    }
}

impl Flora {
    pub(crate) fn new(
        ground: &Ground,
        edge: (&Boundary, &Rect),
        settings: &VegetationSettings,
        kinds: Vec<Kind>,
        seed: Seed,
    ) -> Self {
        let seed = seed.stream("vegetation");
        let layers = settings.layers();
        let region = ground.region();
        let woodland = Woodland::new(ground.cover(), edge, settings, seed);
        Self {
            mixes: Layer::ALL
                .map(|layer| (0..kinds.len()).filter(|&kind| kinds[kind].layer == layer).collect()),
            most_besides_cover: layers.each_ref().map(|layer| layer.density.most_besides_cover()),
            wooded: region.layers().iter().map(|land| woodland.on(land)).collect(),
            water_m: woodland::water_m(ground, &region.finest().lattice),
            layers: layers.into(),
            kinds,
            seed,
        }
    }

    /// What a plant is.
    pub fn kind(&self, plant: &Plant) -> &Kind {
        &self.kinds[usize::from(plant.model / VARIANTS)]
    }

    /// Its meshes, for a height of 1 m.
    pub fn model(&self, plant: &Plant) -> &Model {
        &self.kind(plant).models[usize::from(plant.model % VARIANTS)]
    }

    /// How far from its axis it reaches.
    pub fn radius_m(&self, plant: &Plant) -> f32 {
        self.model(plant).radius_m * plant.height_m()
    }

    /// The radius of a tree's trunk, as it is collided with.
    pub fn trunk_m(&self, tree: &Plant) -> f32 {
        (self.kind(tree).species.wood.radius.min(0.1) * tree.height_m()).max(0.05)
    }

    /// How wooded each point is: 0 in the open, 0.8 in forest and 1 at the level's edge.
    pub(crate) fn wooded(&self, ground: &Ground, lattice: &Lattice) -> Grid<f32> {
        if self.wooded.is_empty() {
            return lattice.grid(0.0);
        }
        let sampler = ground.region().sampler(lattice);
        let area = lattice.bounds();
        let mut wooded =
            sampler.read_of(&self.wooded).map(|&byte| crate::math::saturate(byte / 255.0));
        // Where a view leaves no room for trees, there is meadow rather than bare forest floor.
        let carries_trees = lattice.spacing_m <= f32::from(1u8 << Layer::Canopy.coarsest_lod());
        let mut heights = None;
        for view in
            ground.clearings(&area).filter(|clearing| carries_trees && clearing.opens_the_wood())
        {
            let heights = heights.get_or_insert_with(|| sampler.read(|layer| &layer.heights));
            for cell in lattice.cells_in(&view.bounds()) {
                wooded[cell] *= 1.0 - view.openness(lattice.point(cell.0, cell.1), heights[cell]);
            }
        }
        wooded
    }

    /// The share of the sky that the thickest forest hides.
    pub(crate) fn shade(&self) -> f32 {
        let Some(canopy) = self.layers.first().filter(|canopy| !canopy.mix.is_empty()) else {
            return 0.0;
        };
        (canopy.density.cover.at(1.0) * 20.0 / (canopy.spacing_m * canopy.spacing_m)).min(1.0)
    }
}

impl Ground {
    /// How deep in a wood a point is: 0 in the open or above the trees, and 1 under a closed canopy.
    pub fn shelter(&self, point: Vec3) -> f32 {
        let around = self.flora().wooded(self, &Lattice::square(point.xz() - 12.0, 3, 12.0));
        let hidden = self.flora().shade() * around.cells().iter().sum::<f32>() / 9.0;
        smoothstep(0.15, 0.75, hidden) * smoothstep(20.0, 4.0, point.y - self.height_at(point.xz()))
    }

    /// One layer's plants in a large area, made in parallel a tile at a time. Each comes with its tile.
    pub fn plants_by_tile(
        &self,
        layer: Layer,
        area: Rect,
    ) -> impl ParallelIterator<Item = (Rect, Vec<Plant>)> {
        const TILE_M: f32 = 128.0;
        let corners = area.lattice(TILE_M);
        (0..corners.columns * corners.rows).into_par_iter().map(move |number| {
            let min = corners.point(number % corners.columns, number / corners.columns);
            let tile = Rect { min, max: min + TILE_M }.within(&area);
            (tile, self.plants(&[layer], &tile))
        })
    }

    /// The plants of some layers, each from an area's north-western edges up to its others.
    ///
    /// A plant is the same whatever area it is asked for in.
    pub fn plants(&self, layers: &[Layer], area: &Rect) -> Vec<Plant> {
        let flora = self.flora();
        let (mut coarse, mut fine) = (None, None);
        let of_layer = |&layer: &Layer| {
            let survey = match layer {
                Layer::Canopy => coarse.get_or_insert_with(|| Survey::new(self, area, 4.0)),
                _ => fine.get_or_insert_with(|| Survey::new(self, area, 2.0)),
            };
            flora.place(layer, survey, area)
        };
        layers
            .iter()
            .filter(|&&layer| !flora.mixes[layer as usize].is_empty())
            .flat_map(of_layer)
            .collect()
    }
}

#[cfg(test)]
mod tests;
