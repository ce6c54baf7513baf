//! The land as the player's map draws it: shaded relief with contours, woods and water.

use glam::Vec3;

use crate::{Grid, Lattice, Skeleton, map::Colour, math::saturate, resample::Probe};

const CONTOUR_M: f32 = 10.0;
const MEADOW: Vec3 = Vec3::new(214.0, 214.0, 168.0);
const FOREST: Vec3 = Vec3::new(128.0, 164.0, 116.0);
const ROCK: Vec3 = Vec3::new(196.0, 188.0, 178.0);
const PAVED: Vec3 = Vec3::new(150.0, 140.0, 130.0);
const WATER: [Vec3; 2] = [Vec3::new(140.0, 190.0, 212.0), Vec3::new(82.0, 138.0, 184.0)];

/// A pixel for each point of `lattice`. It shows no trail or pad, as a regeneration moves those.
pub fn draw(level: &Skeleton, lattice: &Lattice) -> Grid<Colour> {
    let surface = level.ground.with_earthworks(Vec::new()).surface(&lattice.with_apron());
    let wet = surface.wet.filter(|_| !level.ground.water().dry);
    Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
        let (point, cell) = (lattice.point(column, row), (column + 1, row + 1));
        let probe = Probe::new(&level.cover.lattice, point);
        let [rock, forest] = level.cover.blends.each_ref().map(|blend| probe.read(blend) / 255.0);
        let thickening = level.boundary.as_ref().map_or(0.0, |edge| edge.thickening(point));
        let tint = MEADOW.lerp(ROCK, rock).lerp(FOREST, saturate(forest + thickening));

        let (height_m, rise) = (surface.heights[cell], surface.heights.gradient(cell.0, cell.1));
        let normal = Vec3::new(-rise.x, lattice.spacing_m, -rise.y).normalize();
        let light = 0.55 + 0.65 * normal.dot(Vec3::new(-0.55, 0.63, -0.55)).max(0.0);
        let off_contour_m = ((height_m / CONTOUR_M + 0.5).rem_euclid(1.0) - 0.5).abs() * CONTOUR_M;
        let ink = 0.16 * saturate(1.0 - off_contour_m / rise.length().max(1e-3));
        // A regeneration leaves streets and the track where they are.
        let paved =
            surface.trail_m.as_ref().map_or(0.0, |it| saturate(0.5 - it[cell] / lattice.spacing_m));
        let land = (tint * light * (1.0 - ink)).lerp(PAVED, paved);

        let colour = wet.as_ref().map_or(land, |wet| {
            let water = WATER[0].lerp(WATER[1], saturate((wet.level_m[cell] - height_m) / 4.0));
            land.lerp(water, saturate(0.8 - wet.shore_m[cell] / lattice.spacing_m))
        });
        colour.to_array().map(|channel| channel as u8)
    })
}
