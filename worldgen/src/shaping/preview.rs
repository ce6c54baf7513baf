//! A picture of the land that a field would give.

use glam::{Vec2, Vec3};

use super::{Field, WINDOW_M, mould::Mould};
use crate::{
    Grid, Rect, Seed,
    erosion::{ErosionSettings, Solver, Step},
    map::hillshade,
    math::{mix, smoothstep},
    noise::Fbm,
    resample::Probe,
};

/// Enough land round the window for its shores to lie where they will.
const MARGIN_M: f32 = 192.0;
/// Slopes are drawn this much steeper than they are.
const EXAGGERATION: f32 = 2.0;

const SHALLOWS: Vec3 = Vec3::new(96.0, 160.0, 168.0);
const DEEP: Vec3 = Vec3::new(26.0, 62.0, 98.0);
const SAND: Vec3 = Vec3::new(206.0, 192.0, 146.0);
const MEADOW: Vec3 = Vec3::new(128.0, 152.0, 84.0);
const HEATH: Vec3 = Vec3::new(170.0, 166.0, 104.0);
const FOREST: Vec3 = Vec3::new(44.0, 98.0, 56.0);
const SUMMIT: Vec3 = Vec3::new(98.0, 146.0, 72.0);

/// A shaded relief of the land from above, in sRGB, `size[0]` pixels wide and `size[1]` high.
///
/// The field's cells divide the picture evenly. Shores and hills are those that the level with this
/// seed will have; its gullies come from a brief erosion, and will differ.
pub fn preview(field: &Field, seed: Seed, size: [usize; 2]) -> Grid<[u8; 3]> {
    let mould = Mould::new(field, Rect::around(Vec2::ZERO, WINDOW_M), MARGIN_M, seed);
    let (lattice, heights) = (mould.lattice, weathered(&mould, seed));
    let crowns = Fbm::new(seed.stream("crowns"), 17.0, 1.0, 1, 0.5).on(&lattice);
    let light = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
        let rise = EXAGGERATION * heights.gradient(column, row) / lattice.spacing_m;
        0.5 + 0.8 * hillshade(rise)
            + crowns[(column, row)] * mix(0.02, 0.13, mould.energy[(column, row)])
    });
    let pixel_m = WINDOW_M / Vec2::new(size[0] as f32, size[1] as f32);
    Grid::from_fn(size[0], size[1], |x, y| {
        let at = mould.window.min + (Vec2::new(x as f32, y as f32) + 0.5) * pixel_m;
        let probe = Probe::new(&lattice, at);
        let [shore_m, height_m, energy, light] =
            [&mould.shore_m, &heights, &mould.energy, &light].map(|grid| probe.read(grid));
        let open = MEADOW.lerp(HEATH, smoothstep(6.0, 30.0, height_m));
        let wooded = FOREST.lerp(SUMMIT, smoothstep(30.0, 100.0, height_m));
        let grown = open.lerp(wooded, smoothstep(0.25, 0.75, energy));
        let land = SAND.lerp(grown, smoothstep(2.0, 13.0, shore_m)) * light;
        let water = SHALLOWS.lerp(DEEP, smoothstep(0.0, 60.0, -shore_m).sqrt());
        let colour = water.lerp(land, smoothstep(-0.7, 0.7, shore_m / pixel_m.x));
        colour.to_array().map(|channel| channel as u8)
    })
}

/// The mould's heights after a few steps of the usual erosion.
fn weathered(mould: &Mould, seed: Seed) -> Grid<f32> {
    let step = Step::wearing(&ErosionSettings::default(), 4000.0, seed);
    let mut solver = Solver::new(mould.heights_m.clone(), mould.lattice.spacing_m);
    for _ in 0..3 {
        solver.step(&step);
    }
    solver.into_heights()
}
