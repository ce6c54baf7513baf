//! Top-down pictures of a level.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::{
    Barrier, CoverKind, Grid, Lattice, Skeleton,
    layout::suitability,
    math::saturate,
    resample::Probe,
    vegetation::{Layer, Plant},
};

/// An sRGB colour.
pub type Colour = [u8; 3];

/// The pixels along the longer side of a map that is to be looked at closely.
pub const PIXELS: f32 = 1152.0;

/// What a map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapLayer {
    /// Height.
    Relief,
    /// Steepness.
    Slope,
    /// The area that drains through each point.
    Flow,
    /// How well the ground suits a node.
    Suitability,
    /// Water, rock, forest and plain, and the forest's thickening at the boundary.
    Cover,
    /// The highest layer of plants over each point.
    Vegetation,
    /// What stops the player, and what can be reached from the spawn.
    Passability,
}

/// A picture, and how to read it.
pub struct Map {
    /// What the legend measures, with its unit.
    pub title: &'static str,
    /// Labels with their colours, in rising order. Values between take colours between.
    pub legend: Vec<(String, Colour)>,
    /// Whether the legend lists kinds, with nothing between them.
    pub is_categorical: bool,
    /// For each pixel, where it lies in the legend, from 0 to its last index.
    pub levels: Grid<f32>,
    /// The legend's colours under light from the north-west.
    pub pixels: Grid<Colour>,
}

impl MapLayer {
    /// Each layer with its name.
    pub const ALL: [(&str, Self); 7] = [
        ("relief", Self::Relief),
        ("slope", Self::Slope),
        ("flow", Self::Flow),
        ("suitability", Self::Suitability),
        ("cover", Self::Cover),
        ("vegetation", Self::Vegetation),
        ("passability", Self::Passability),
    ];

    /// Draws the layer with a pixel for each point of `lattice`.
    pub fn draw(self, level: &Skeleton, lattice: &Lattice) -> Map {
        let (heights, is_wet) = ground_and_water(level, lattice);
        let each = |value: &(dyn Fn(Vec2, Vec2) -> f32 + Sync)| {
            Grid::par_from_fn(lattice.columns, lattice.rows, |column, row| {
                value(lattice.point(column, row), heights.gradient(column, row) / lattice.spacing_m)
            })
        };
        let (title, (legend, levels)) = match self {
            Self::Relief => ("height, m", graded(&height_stops(heights.range()), &heights)),
            Self::Slope => {
                let degrees = each(&|_, rise| libm::atanf(rise.length()).to_degrees());
                ("slope, degrees", graded(&SLOPE_STOPS, &degrees))
            }
            Self::Flow => {
                let drained =
                    level.ground.region().sampler(lattice).read(|layer| &layer.drainage_m2);
                ("drained area, ha", graded(&FLOW_STOPS, &drained.map(|area_m2| area_m2 / 1e4)))
            }
            Self::Suitability => {
                let scores = each(&|at, rise| suitability(&level.cover, at, rise.length()));
                ("suitability", graded(&SUITABILITY_STOPS, &scores))
            }
            Self::Cover => ("cover", (named(&COVER_KINDS), each(&|at, _| cover_kind(level, at)))),
            Self::Vegetation => {
                ("vegetation", (named(&VEGETATION_KINDS), vegetation(level, lattice)))
            }
            Self::Passability => {
                ("passability", (named(&PASSABILITY_KINDS), passability(level, lattice)))
            }
        };
        let shows_water = !matches!(self, Self::Flow | Self::Passability);
        let pixels = Grid::par_from_fn(lattice.columns, lattice.rows, |column, row| {
            let rise = heights.gradient(column, row) / lattice.spacing_m;
            let light = 0.4 + 0.85 * hillshade(rise);
            if shows_water && is_wet[(column, row)] {
                WATER
            } else {
                colour_at(&legend, levels[(column, row)])
                    .map(|channel| (f32::from(channel) * light) as u8)
            }
        });
        Map {
            title,
            legend,
            is_categorical: matches!(self, Self::Cover | Self::Vegetation | Self::Passability),
            levels,
            pixels,
        }
    }
}

/// How squarely light from the north-west falls on a slope, from 0 to 1.
#[inline]
pub(crate) fn hillshade(rise: Vec2) -> f32 {
    Vec3::new(-rise.x, 1.0, -rise.y).normalize().dot(Vec3::new(-0.55, 0.63, -0.55)).max(0.0)
}

fn named(stops: &[(impl ToString, Colour)]) -> Vec<(String, Colour)> {
    stops.iter().map(|(label, colour)| (label.to_string(), *colour)).collect()
}

/// The legend of some rising stops, and where each value lies in it.
fn graded(stops: &[(f32, Colour)], values: &Grid<f32>) -> (Vec<(String, Colour)>, Grid<f32>) {
    let levels = Grid::par_from_fn(values.width(), values.height(), |column, row| {
        let value = values[(column, row)];
        stops.windows(2).map(|pair| saturate((value - pair[0].0) / (pair[1].0 - pair[0].0))).sum()
    });
    (named(stops), levels)
}

fn ground_and_water(level: &Skeleton, lattice: &Lattice) -> (Grid<f32>, Grid<bool>) {
    let both = lattice.par_bands(|band| {
        let surface = level.ground.surface(band);
        let wet = surface.wet.filter(|_| !level.ground.water().dry);
        let is_wet =
            |cell| wet.as_ref().is_some_and(|wet| wet.shore_m[cell] < 0.3 * band.spacing_m);
        Grid::from_fn(band.columns, band.rows, |column, row| {
            (surface.heights[(column, row)], is_wet((column, row)))
        })
    });
    (both.map(|cell| cell.0), both.map(|cell| cell.1))
}

/// A place in [`COVER_KINDS`]. Rock and forest are read from their soft edges, and forest darkens
/// as it thickens.
fn cover_kind(level: &Skeleton, point: Vec2) -> f32 {
    let [rock, forest] = level
        .cover
        .blends
        .each_ref()
        .map(|blend| Probe::new(&level.cover.lattice, point).read(blend) / 255.0);
    let thickening = level.boundary.as_ref().map_or(0.0, |boundary| boundary.thickening(point));
    if level.ground.water().lakes.iter().any(|lake| lake.shore_m(point) < 0.0) {
        f32::from(CoverKind::Water as u8)
    } else if forest + thickening > 0.5 {
        2.0 + thickening
    } else if rock > 0.5 {
        f32::from(CoverKind::Rock as u8)
    } else {
        4.0
    }
}

/// Each pixel shows the nearest point of the mask. Reach is found a district at a time.
fn passability(level: &Skeleton, lattice: &Lattice) -> Grid<f32> {
    let mut kinds = lattice.grid(f32::from(Barrier::Boundary as u8));
    for district in &level.layout.districts {
        let mask = level.passability(&district.area);
        let is_reached = mask.reach(district.entry());
        for (column, row) in lattice.cells_in(&district.area) {
            let cell = mask.lattice.nearest(lattice.point(column, row));
            kinds[(column, row)] = match mask.barriers[cell] {
                Barrier::None if !is_reached[cell] => 7.0,
                Barrier::None if !mask.is_dry[cell] => 8.0,
                barrier => f32::from(barrier as u8),
            };
        }
    }
    kinds
}

/// Each plant is a disc as wide as it is. A layer far finer than the pixels is left out.
fn vegetation(level: &Skeleton, lattice: &Lattice) -> Grid<f32> {
    let mut kinds = lattice.grid(Layer::ALL.len() as f32);
    let layers = Layer::ALL.into_iter().zip([16.0, 4.0, 1.0]);
    for (layer, margin_m) in
        layers.filter(|&(_, margin_m)| lattice.spacing_m < 8.0 * margin_m).rev()
    {
        let disc =
            |plant: Plant| lattice.disc(plant.at, 0.8 * level.ground.flora().radius_m(&plant));
        let tiles = level.ground.plants_by_tile(layer, lattice.bounds().grown(margin_m));
        let covered =
            tiles.map(|(_, plants)| plants.into_iter().flat_map(disc).collect::<Vec<_>>());
        for cell in covered.collect::<Vec<_>>().into_iter().flatten() {
            kinds[cell] = f32::from(layer as u8);
        }
    }
    kinds
}

/// The colour of a layer of plants on the map of vegetation.
pub fn colour_of(layer: Layer) -> Colour {
    VEGETATION_KINDS[layer as usize].1
}

const VEGETATION_KINDS: [(&str, Colour); 4] = [
    ("canopy", [50, 105, 65]),
    ("understorey", [205, 140, 60]),
    ("ground cover", [150, 190, 95]),
    ("open", [225, 222, 190]),
];

const WATER: Colour = [70, 130, 190];

const COVER_KINDS: [(&str, Colour); 5] = [
    ("water", WATER),
    ("rock", [165, 158, 150]),
    ("forest", [85, 140, 85]),
    ("thickest forest", [45, 90, 60]),
    ("plain", [205, 215, 150]),
];

/// The kinds of [`Barrier`] in order, and then two more.
const PASSABILITY_KINDS: [(&str, Colour); 9] = [
    ("reached", [215, 228, 195]),
    ("slope", [200, 70, 50]),
    ("creek bank", [150, 60, 170]),
    ("deep water", [40, 80, 170]),
    ("boulder", [20, 20, 20]),
    ("ruin or house", [0, 110, 110]),
    ("beyond the wall", [125, 130, 130]),
    ("cut off", [245, 195, 90]),
    ("wading", [140, 200, 230]),
];

const SUITABILITY_STOPS: [(f32, Colour); 3] =
    [(0.0, [150, 90, 110]), (0.5, [235, 225, 190]), (1.0, [80, 170, 110])];

/// The colour at a place in a legend.
pub fn colour_at(legend: &[(String, Colour)], level: f32) -> Colour {
    let below = legend[level as usize].1;
    let above = legend[(level as usize + 1).min(legend.len() - 1)].1;
    std::array::from_fn(|i| crate::math::mix(below[i].into(), above[i].into(), level.fract()) as u8)
}

const SLOPE_STOPS: [(f32, Colour); 6] = [
    (0.0, [240, 240, 220]),
    (8.0, [190, 220, 150]),
    (15.0, [240, 215, 100]),
    (25.0, [235, 150, 70]),
    (40.0, [190, 60, 60]),
    (60.0, [90, 30, 90]),
];

const FLOW_STOPS: [(f32, Colour); 5] = [
    (0.05, [232, 226, 205]),
    (0.5, [200, 218, 205]),
    (4.0, [120, 185, 215]),
    (40.0, [45, 115, 200]),
    (400.0, [15, 40, 130]),
];

fn height_stops((low, high): (f32, f32)) -> Vec<(f32, Colour)> {
    const TINTS: [Colour; 6] = [
        [105, 150, 100],
        [160, 185, 120],
        [215, 205, 145],
        [195, 160, 115],
        [170, 150, 140],
        [245, 245, 245],
    ];
    let step_m = ((high - low.floor()) / 5.0).ceil().max(1.0);
    (0u8..).zip(TINTS).map(|(i, colour)| (low.floor() + f32::from(i) * step_m, colour)).collect()
}
