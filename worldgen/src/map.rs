//! Top-down pictures of a level.

use glam::Vec3;

use crate::{Grid, Lattice, Skeleton, math::saturate};

/// An sRGB colour.
pub type Colour = [u8; 3];

/// What a map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapLayer {
    /// Height.
    Relief,
    /// Steepness.
    Slope,
    /// The area that drains through each point.
    Flow,
}

/// A picture, and how to read it.
pub struct Map {
    /// What the legend measures, with its unit.
    pub title: &'static str,
    /// Labels with their colours, in rising order. Values between take colours between.
    pub legend: Vec<(String, Colour)>,
    /// For each pixel, where it lies in the legend, from 0 to its last index.
    pub levels: Grid<f32>,
    /// The legend's colours under light from the north-west.
    pub pixels: Grid<Colour>,
}

impl MapLayer {
    /// Each layer with its name.
    pub const ALL: [(&str, Self); 3] =
        [("relief", Self::Relief), ("slope", Self::Slope), ("flow", Self::Flow)];

    /// Draws the layer with a pixel for each point of `lattice`.
    pub fn draw(self, level: &Skeleton, lattice: &Lattice) -> Map {
        let heights = lattice.par_bands(|band| level.ground.heights(band));
        let rises = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            heights.gradient(column, row) / lattice.spacing_m
        });
        let (title, stops, values) = match self {
            Self::Relief => ("height, m", height_stops(heights.range()), heights),
            Self::Slope => (
                "slope, degrees",
                SLOPE_STOPS.to_vec(),
                rises.map(|rise| libm::atanf(rise.length()).to_degrees()),
            ),
            Self::Flow => {
                let drained =
                    level.ground.region().sampler(lattice).read(|layer| &layer.drainage_m2);
                ("drained area, ha", FLOW_STOPS.to_vec(), drained.map(|area_m2| area_m2 / 1e4))
            }
        };
        let levels = values.map(|&value| {
            stops
                .windows(2)
                .map(|pair| saturate((value - pair[0].0) / (pair[1].0 - pair[0].0)))
                .sum()
        });
        let legend: Vec<_> =
            stops.iter().map(|&(value, colour)| (value.to_string(), colour)).collect();
        let pixels = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            let rise = rises[(column, row)];
            let lit =
                Vec3::new(-rise.x, 1.0, -rise.y).normalize().dot(Vec3::new(-0.55, 0.63, -0.55));
            let light = 0.4 + 0.85 * lit.max(0.0);
            colour_at(&legend, levels[(column, row)])
                .map(|channel| (f32::from(channel) * light) as u8)
        });
        Map { title, legend, levels, pixels }
    }
}

/// The colour at a place in a legend.
pub fn colour_at(legend: &[(String, Colour)], level: f32) -> Colour {
    let (below, above) =
        (legend[level as usize].1, legend[(level as usize + 1).min(legend.len() - 1)].1);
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
