//! Finds what is worth looking at.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Ground, Lattice, Rect, Skeleton, Viewpoint, resample::Probe, vegetation::Layer};

const BEARINGS: usize = 48;
/// Ground nearer than this is in the way of a view; further ground is the view.
const FOREGROUND_M: f32 = 500.0;

/// The heading from a point, clockwise from north, with the most mountain over the least foreground.
pub fn best_heading(ground: &Ground, from: Vec3) -> f32 {
    let land = ground.region().finest();
    let heading = |index: usize| index as f32 * TAU / BEARINGS as f32;
    let merit = |index: usize| {
        let direction = Vec2::new(libm::sinf(heading(index)), -libm::cosf(heading(index)));
        let (mut near, mut far) = (-0.15f32, 0f32);
        for distance_m in
            std::iter::successors(Some(12.0), |m| Some(m * 1.15)).take_while(|&m| m < 4000.0)
        {
            let height =
                Probe::new(&land.lattice, from.xz() + direction * distance_m).read(&land.heights);
            let skyline = if distance_m < FOREGROUND_M { &mut near } else { &mut far };
            *skyline = skyline.max((height - from.y - 2.0) / distance_m);
        }
        far.min(0.3) - 1.5 * near
    };
    let merits: Vec<_> = (0..BEARINGS).map(merit).collect();
    let across_view =
        |index: usize| (0..7).map(|i| merits[(index + BEARINGS + i - 3) % BEARINGS]).sum::<f32>();
    heading((0..BEARINGS).max_by(|&a, &b| across_view(a).total_cmp(&across_view(b))).unwrap_or(0))
}

/// The point of a trail near the spawn with the most timber round it, and one some way further on.
pub fn deepest_wood(level: &Skeleton) -> (Vec3, Vec3) {
    let stretches = level.layout.trails().flat_map(|trail| trail.windows(12).step_by(8));
    let trees = |stretch: &&[Vec3]| {
        level
            .ground
            .plants(&[Layer::Canopy], &Rect::around(stretch[9].xz(), Vec2::splat(70.0)))
            .iter()
            .map(|tree| u32::from(tree.height_mm))
            .sum::<u32>()
    };
    let best =
        stretches.filter(|stretch| stretch[0].distance(level.spawn) < 700.0).max_by_key(trees);
    best.map_or((level.spawn, level.spawn - 20.0 * Vec3::Z), |stretch| (stretch[0], stretch[11]))
}

/// A view from the air over an area: from its lowest side, towards its highest.
pub fn from_the_air(ground: &Ground, area: &Rect) -> Viewpoint {
    let (size_m, land) = (area.size().max_element(), ground.region().finest());
    let ahead = |yaw: f32| Vec2::new(libm::sinf(yaw), -libm::cosf(yaw));
    let mean_m = |yaw: f32, distances_m: [f32; 3]| {
        let points = [-0.35, 0.0, 0.35]
            .into_iter()
            .flat_map(|aside| distances_m.map(|m| area.centre() + ahead(yaw + aside) * m));
        points.map(|point| Probe::new(&land.lattice, point).read(&land.heights)).sum::<f32>() / 9.0
    };
    let merit = |yaw: &f32| {
        mean_m(*yaw, [2000.0, 2800.0, 3600.0])
            - 2.0 * mean_m(*yaw, [-0.4, -0.55, -0.7].map(|share| share * size_m))
    };
    let yaw = (0..BEARINGS)
        .map(|i| i as f32 * TAU / BEARINGS as f32)
        .max_by(|a, b| merit(a).total_cmp(&merit(b)))
        .unwrap_or(0.0);
    let from = area.centre() - ahead(yaw) * (0.45 * size_m + 460.0);
    let height_m =
        ground.height_at(from).max(ground.height_at(area.centre())) + 240.0 + 0.14 * size_m;
    Viewpoint { eye: Vec3::new(from.x, height_m, from.y), yaw, pitch: -0.25 }
}

/// The highest ground in an area, to within a 128th of its size.
pub fn summit(ground: &Ground, area: &Rect) -> Vec3 {
    let lattice: Lattice = area.lattice(area.size().max_element() / 128.0);
    let heights = ground.heights(&lattice);
    let highest = heights
        .cells()
        .iter()
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(b.1))
        .map_or(0, |(cell, _)| cell);
    ground.point_at(lattice.point(highest % lattice.columns, highest / lattice.columns))
}

/// A point raised by `least_m`, or further if that is needed to clear the trees round it.
pub fn over_the_trees(ground: &Ground, point: Vec3, least_m: f32) -> Vec3 {
    let trees = ground.plants(&[Layer::Canopy], &Rect::around(point.xz(), Vec2::splat(80.0)));
    let tops = trees.iter().map(|tree| ground.height_at(tree.at) + tree.height_m() + 12.0);
    point.with_y(tops.fold(point.y + least_m, f32::max))
}

/// The spawn's view, from above its trees.
pub fn over_the_spawn(level: &Skeleton) -> Viewpoint {
    let eye = over_the_trees(&level.ground, level.spawn, 45.0);
    Viewpoint { eye, yaw: level.spawn_heading, pitch: -0.06 }
}
