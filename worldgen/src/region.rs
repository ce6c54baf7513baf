//! The eroded land: a fine heightfield inside coarser, wider ones.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Grid, Lattice, Rect,
    math::{mix, smoothstep},
    resample::Resampler,
};

/// The share of a layer's width, along each edge, over which it gives way to the next one out.
const BLEND_SHARE: f32 = 1.0 / 16.0;

/// The size of the eroded heightfield. Coarser land carries on to four times its width.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RegionSettings {
    /// Cells a side.
    #[schemars(range(min = 128, max = 8192), extend("every" = 128))]
    pub cells: u32,
    /// The distance between cells, which chunks must line up with.
    #[schemars(range(min = 1.0, max = 64.0), extend("unit" = "metres", "doubling" = true))]
    pub cell_size_m: f32,
}

impl Default for RegionSettings {
    fn default() -> Self {
        Self { cells: 1024, cell_size_m: 8.0 }
    }
}

impl RegionSettings {
    /// The width of the part in which no coarser land is blended in.
    pub(crate) fn core_width_m(&self) -> f32 {
        (self.cells - 2) as f32 * self.cell_size_m * (1.0 - 2.0 * BLEND_SHARE)
    }
}

/// One heightfield, with what erosion found out about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Where its cells lie.
    pub lattice: Lattice,
    /// Metres.
    pub heights: Grid<f32>,
    /// The area that drains through each cell.
    pub drainage_m2: Grid<f32>,
    /// The neighbour that each cell drains to.
    pub(crate) receivers: Grid<u8>,
    /// The depth of loose material over the rock.
    pub sediment_m: Grid<f32>,
    /// From 0 on a dry crest to 255 beside a river.
    pub moisture: Grid<u8>,
    /// From 0 under soil to 255 on naked rock.
    pub bareness: Grid<u8>,
    /// The place in the pile of rock layers. An escarpment runs wherever it is a whole number.
    pub strata: Grid<f32>,
    /// The height of that escarpment.
    pub escarpment_m: Grid<f32>,
}

/// The whole eroded land, out to the horizon.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Coarsest and widest first.
    layers: Vec<Layer>,
}

impl Region {
    /// Heights are counted from the lowest point of the finest layer, away from its blended edge.
    pub(crate) fn new(mut layers: Vec<Layer>) -> Self {
        let finest = &layers[layers.len() - 1].heights;
        let edge = (finest.width() as f32 * BLEND_SHARE) as usize;
        let core = edge..finest.width() - edge;
        let (lowest_m, _) =
            crate::grid::range(core.clone().flat_map(|row| &finest.row(row)[core.clone()]));
        for layer in &mut layers {
            crate::grid::combine(&mut layer.heights, [], |height, []| height - lowest_m);
        }
        Self { layers }
    }

    /// Layers as they are. There must be at least one.
    pub(crate) fn of(layers: Vec<Layer>) -> Self {
        Self { layers }
    }

    /// The same land with every height multiplied. If that lowers it, peaks well outside `window`
    /// keep their height, as they are only scenery.
    pub(crate) fn stretched(&self, factor: f32, window: &Rect) -> Self {
        let mut stretched = self.clone();
        for layer in &mut stretched.layers {
            let lattice = layer.lattice;
            layer.heights.par_rows_mut().for_each(|(row, heights)| {
                for (column, height) in heights.iter_mut().enumerate() {
                    let outside =
                        smoothstep(150.0, 1400.0, window.distance(lattice.point(column, row)));
                    *height *=
                        mix(factor, factor.max(1.0), outside * smoothstep(300.0, 1800.0, *height));
                }
            });
        }
        stretched
    }

    /// Level land at height 0.
    pub(crate) fn flat(lattice: Lattice) -> Self {
        let [heights, drainage_m2, sediment_m, strata, escarpment_m] =
            [0.0; 5].map(|zero| lattice.grid(zero));
        let (moisture, bareness) = (lattice.grid(100), lattice.grid(0));
        Self::new(vec![Layer {
            lattice,
            heights,
            drainage_m2,
            sediment_m,
            moisture,
            bareness,
            strata,
            escarpment_m,
            receivers: lattice.grid(crate::flow::Receiver::NONE.0),
        }])
    }

    /// The finest heightfield, which holds the window.
    pub fn finest(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    /// Every heightfield, coarsest and widest first.
    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// All the land there is: a square round the origin.
    pub fn bounds(&self) -> Rect {
        let corner = self.layers[0].lattice.origin;
        Rect { min: corner, max: -corner }
    }

    /// Prepares to read the layers' fields at the points of `lattice`.
    pub(crate) fn sampler(&self, lattice: &Lattice) -> Sampler<'_> {
        let area = lattice.bounds();
        let covers = |layer: &Layer| {
            let core = layer.core();
            core.contains(area.min) && core.contains(area.max)
        };
        let first = self.layers.iter().rposition(covers).unwrap_or(0);
        let needed =
            |&(i, layer): &(usize, &Layer)| i == 0 || layer.lattice.bounds().touches(&area);
        let layers = self.layers[first..].iter().enumerate().filter(needed);
        let layers =
            layers.map(|(i, layer)| (first + i, layer, Resampler::new(&layer.lattice, lattice)));
        Sampler { lattice: *lattice, layers: layers.collect() }
    }
}

impl Layer {
    /// The part in which no coarser layer is blended in.
    pub(crate) fn core(&self) -> Rect {
        self.lattice.bounds().grown(-self.blend_m())
    }

    fn blend_m(&self) -> f32 {
        self.lattice.bounds().size().x * BLEND_SHARE
    }
}

/// Reads fields of the region on one lattice. A point's value does not depend on that lattice.
pub(crate) struct Sampler<'a> {
    lattice: Lattice,
    /// Each with its place among the region's.
    layers: Vec<(usize, &'a Layer, Resampler)>,
}

impl Sampler<'_> {
    /// One field, read cubically from the finest layer at each point.
    pub(crate) fn read<T: Copy + Into<f32>>(
        &self,
        field: impl Fn(&Layer) -> &Grid<T>,
    ) -> Grid<f32> {
        self.blend(|_, layer| field(layer))
    }

    /// The same for a field that is kept elsewhere, with a grid for each of the region's layers.
    pub(crate) fn read_of<T: Copy + Into<f32>>(&self, grids: &[Grid<T>]) -> Grid<f32> {
        self.blend(|place, _| &grids[place])
    }

    fn blend<'a, T: Copy + Into<f32> + 'a>(
        &'a self,
        field: impl Fn(usize, &'a Layer) -> &'a Grid<T>,
    ) -> Grid<f32> {
        let (place, outermost, resampler) = &self.layers[0];
        let mut values = resampler.read(field(*place, outermost));
        for (place, layer, resampler) in &self.layers[1..] {
            let finer = resampler.read(field(*place, layer));
            let bounds = layer.lattice.bounds();
            let weight = |at: f32, from: f32, to: f32| {
                smoothstep(0.0, layer.blend_m(), (at - from).min(to - at))
            };
            let column_weight = |column| weight(self.lattice.x(column), bounds.min.x, bounds.max.x);
            let columns: Vec<_> = (0..self.lattice.columns).map(column_weight).collect();
            for (row, values) in values.rows_mut().enumerate() {
                let row_weight = weight(self.lattice.z(row), bounds.min.y, bounds.max.y);
                for ((value, &finer), column_weight) in
                    values.iter_mut().zip(finer.row(row)).zip(&columns)
                {
                    *value = mix(*value, finer, row_weight * column_weight);
                }
            }
        }
        values
    }
}
