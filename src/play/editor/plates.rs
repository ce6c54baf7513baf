//! What the editor shows of a level, as plain data that is made in the background.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use talweg_render::{Billboard, Sheet};
use talweg_worldgen::{
    Rect, Skeleton,
    layout::Pace,
    map::{self, Map, MapLayer},
    on_triangles,
    vegetation::Layer,
};

/// Along the longer side of a sheet: of the window's relief, and of the surroundings' relief and map.
const RELIEF_POINTS: f32 = 288.0;
const SURROUNDING_POINTS: [f32; 2] = [128.0, 256.0];
/// The side of the square round the camera's focus in which each layer has billboards.
const BILLBOARDS_M: [f32; 3] = [2400.0, 1200.0, 400.0];

/// One layer's map over the window's relief, and the land round it.
pub struct Plate {
    pub sheets: Vec<Sheet>,
    pub map: Map,
}

impl Plate {
    /// A sketch has no cover, water or plants, and no more detail than its surroundings.
    pub fn new(level: &Skeleton, layer: MapLayer, is_sketch: bool) -> Self {
        let sheet = |layer: MapLayer, area: Rect, [points, pixels]: [f32; 2]| {
            let lattice = area.lattice(area.size().max_element() / pixels);
            let relief = area.lattice(area.size().max_element() / points);
            let map = layer.draw(level, &lattice);
            let heights = relief.par_bands(|band| level.ground.heights(band));
            (Sheet { area: lattice.bounds(), heights, pixels: map.pixels.clone() }, map)
        };
        let has_land_only = matches!(layer, MapLayer::Relief | MapLayer::Slope | MapLayer::Flow);
        let of_land = if has_land_only { layer } else { MapLayer::Relief };
        let side_m = 5.0 * level.window.size().max_element();
        let round = Rect::around(level.window.centre(), Vec2::splat(side_m))
            .within(&level.ground.region().bounds());
        let ((window, map), (outer, _)) = rayon::join(
            || match is_sketch {
                true => sheet(of_land, level.window, SURROUNDING_POINTS),
                false => sheet(layer, level.window, [RELIEF_POINTS, map::PIXELS]),
            },
            || sheet(of_land, round, SURROUNDING_POINTS),
        );
        Self { sheets: vec![window, outer], map }
    }

    /// The point of its relief over a point of the plan.
    pub fn point_at(&self, point: Vec2) -> Vec3 {
        let holds = self.sheets.iter().find(|sheet| sheet.area.contains(point));
        let Sheet { area, heights, .. } = holds.unwrap_or(&self.sheets[self.sheets.len() - 1]);
        let last = Vec2::new(heights.width() as f32, heights.height() as f32) - 1.001;
        let cell = (area.nearest(point) - area.min) / area.size() * last;
        point.extend(on_triangles(heights, cell)).xzy()
    }

    /// Where a ray first meets its relief.
    pub fn hit(&self, from: Vec3, direction: Vec3) -> Option<Vec3> {
        let distances_m = std::iter::successors(Some(1.0f32), |away_m| Some(away_m * 1.004 + 0.2));
        let mut points =
            distances_m.take_while(|&away_m| away_m < 1e5).map(|away_m| from + direction * away_m);
        points
            .find(|point| point.y < self.point_at(point.xz()).y)
            .map(|point| self.point_at(point.xz()))
    }
}

/// One for each plant near a point, in its layer's colour on the map.
pub fn billboards(level: &Skeleton, round: Vec2) -> Vec<Billboard> {
    let of_layer = |(layer, side_m)| {
        let (area, [r, g, b]) = (Rect::around(round, Vec2::splat(side_m)), map::colour_of(layer));
        level.ground.plants_by_tile(layer, area.within(&level.window)).flat_map_iter(
            move |(tile, plants)| {
                let lattice = tile.grown(4.0).lattice(2.0);
                let heights = level.ground.heights(&lattice);
                plants.into_iter().map(move |plant| Billboard {
                    foot: plant
                        .at
                        .extend(on_triangles(&heights, (plant.at - lattice.origin) / 2.0))
                        .xzy(),
                    size_m: Vec2::new(
                        0.7 * level.ground.flora().radius_m(&plant),
                        plant.height_m(),
                    ),
                    colour: [r, g, b, 0],
                })
            },
        )
    };
    Layer::ALL.into_par_iter().zip(BILLBOARDS_M).flat_map(of_layer).collect()
}

/// What is measured of a level.
pub struct Facts {
    pub pace: Pace,
    /// The guarantees that it breaks.
    pub faults: Vec<talweg_worldgen::Fault>,
    /// Each tease's sight line, its length and that of its walk, and that walk.
    pub detours: Vec<([Vec3; 2], [f32; 2], Vec<Vec2>)>,
}

impl Facts {
    pub fn of(level: &Skeleton) -> Self {
        let detours = level.detours().into_iter();
        Self {
            pace: Pace::of(level),
            faults: level.check(),
            detours: detours
                .map(|(it, way)| (it.sight_line, [it.straight_m, it.walked_m], way))
                .collect(),
        }
    }
}
