//! Finds what is worth looking at.

use std::{f32::consts::TAU, ops::Range};

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{
    CoverKind, Ground, Lattice, Rect, Skeleton, Viewpoint,
    math::smoothstep,
    resample::Probe,
    vegetation::Layer,
    water::{CreekPoint, Ford},
};

const BEARINGS: usize = 48;
/// Ground nearer than this is in the way of a view; further ground is the view.
const FOREGROUND_M: f32 = 500.0;
/// How far the view from a bench or the spawn is kept open.
pub(crate) const OPEN_M: f32 = 130.0;
/// The rise over run of the highest skyline that leaves some sky in the player's picture.
const HIGHEST_SKYLINE: f32 = 0.33;
/// A landmark is worth as much as a skyline that stands 30° higher across the whole view.
const LANDMARK_MERIT: f32 = 4.0;
/// The height of the trees that may hide one.
const FOREST_M: f32 = 24.0;

/// One of the [`BEARINGS`], in radians clockwise from north.
fn heading(index: usize) -> f32 {
    index as f32 * TAU / BEARINGS as f32
}

/// The unit direction of a heading on the plan.
fn ahead(heading: f32) -> Vec2 {
    Vec2::new(libm::sinf(heading), -libm::cosf(heading))
}

/// The heading from a point, clockwise from north, with the most mountain over the least foreground.
///
/// It leans to a view that shows one of `landmarks`, which are given by their tops.
pub(crate) fn best_heading(ground: &Ground, from: Vec3, landmarks: &[Vec3]) -> f32 {
    let merits = skyline_merits(ground, from);
    let landmarks: Vec<_> = landmarks
        .iter()
        .map(|&top| (Viewpoint::towards(from, top).yaw, prominence(ground, from, top)))
        .collect();
    let across_view = |index: usize| {
        let most_prominent = |aside: Range<f32>| {
            let within = landmarks.iter().filter(|(yaw, _)| {
                let off = (yaw - heading(index)).rem_euclid(TAU);
                aside.contains(&off.min(TAU - off))
            });
            within.map(|&(_, prominence)| prominence).fold(0.0, f32::max)
        };
        // One that is straight ahead seems to grow out of the player's hat.
        0.7 * (0..11).map(|i| merits[(index + BEARINGS + i - 5) % BEARINGS]).sum::<f32>()
            + LANDMARK_MERIT * (most_prominent(0.1..0.4) - 0.5 * most_prominent(0.0..0.06))
    };
    heading((0..BEARINGS).max_by(|&a, &b| across_view(a).total_cmp(&across_view(b))).unwrap_or(0))
}

/// For each bearing, how much the far skyline is worth, less what the near one hides.
fn skyline_merits(ground: &Ground, from: Vec3) -> [f32; BEARINGS] {
    let land = ground.region().finest();
    // Escarpments are no part of the region. A lattice this coarse shows them, and no trail.
    let around = Lattice::square((from.xz() / 8.0).round() * 8.0 - 136.0, 35, 8.0);
    let nearby = ground.heights(&around);
    let distances_m =
        std::iter::successors(Some(12.0), |m| Some(m * 1.15)).take_while(|&m| m < 4000.0);
    std::array::from_fn(|index| {
        let direction = ahead(heading(index));
        let (mut near, mut far) = (-0.15f32, 0f32);
        for distance_m in distances_m.clone() {
            let (lattice, heights) = if distance_m < OPEN_M {
                (&around, &nearby)
            } else {
                (&land.lattice, &land.heights)
            };
            let height = Probe::new(lattice, from.xz() + direction * distance_m).read(heights);
            let skyline = if distance_m < FOREGROUND_M { &mut near } else { &mut far };
            *skyline = skyline.max((height - from.y - 2.0) / distance_m);
        }
        // A summit above the top of the picture is only a wall, and so is a near hill.
        far.min(0.3)
            - 7.0 * (far - HIGHEST_SKYLINE).max(0.0)
            - 1.5 * near
            - 3.0 * (near - 0.08).max(0.0)
    })
}

/// How much of a landmark shows over the land and its forest, from 0 to 1, if it is near enough to
/// be made out.
fn prominence(ground: &Ground, from: Vec3, top: Vec3) -> f32 {
    let land = ground.region().finest();
    let length_m = from.xz().distance(top.xz());
    let shown_m = |step: u8| {
        let share = f32::from(step) / 40.0;
        let point = (from + Vec3::Y * 2.0).lerp(top, share);
        let is_wooded =
            share * length_m > OPEN_M && ground.cover().at(point.xz()) == CoverKind::Forest;
        let land_m = Probe::new(&land.lattice, point.xz()).read(&land.heights);
        (point.y - land_m - FOREST_M * f32::from(is_wooded)) / share
    };
    smoothstep(2.0, 22.0, (1..40).map(shown_m).fold(f32::MAX, f32::min))
        * smoothstep(1000.0, 350.0, length_m)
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

/// A view from over a creek, down to the ford that is nearest a point. With no ford, it is of the point.
pub fn down_the_creek(ground: &Ground, near: Vec3) -> Viewpoint {
    let distance_m = |ford: &Ford| ford.middle.at.distance(near.xz());
    let Some(ford) = ground.water().fords().min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)))
    else {
        return Viewpoint::towards(
            ground.point_at(near.xz() + 16.0 * Vec2::Y) + 3.0 * Vec3::Y,
            near,
        );
    };
    let points = &ground.water().creeks[ford.creek].points;
    let middle = points.iter().position(|point| *point == ford.middle).unwrap_or_default();
    // From above a fall, the ford would be hidden.
    let is_low = |point: &&CreekPoint| point.level_m < ford.middle.level_m + 1.5;
    let above = points[middle.saturating_sub(8)..].iter().find(is_low).unwrap_or(&ford.middle);
    let aside = ford.downstream.perp() * 0.5 * above.half_width_m;
    let eye = above.surface() + Vec3::new(aside.x, 4.0, aside.y);
    Viewpoint::towards(eye, ford.middle.surface() + 1.3 * Vec3::Y)
}

/// A view from the air over an area: from its lowest side, towards its highest.
pub fn from_the_air(ground: &Ground, area: &Rect) -> Viewpoint {
    let size_m = area.size().max_element();
    let land = ground.region().finest();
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
    let yaw =
        (0..BEARINGS).map(heading).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(0.0);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::VALLEY;

    #[test]
    fn a_landmark_that_shows_draws_the_view_and_one_that_is_buried_does_not() {
        let heading = |landmarks: &[Vec3]| best_heading(&VALLEY.ground, VALLEY.spawn, landmarks);
        let plain = heading(&[]);
        let aside = Viewpoint { yaw: plain + 0.7, ..Viewpoint::default() }.forward();
        let foot = VALLEY.ground.point_at((VALLEY.spawn + 200.0 * aside).xz());
        let turn = (heading(&[foot + Vec3::Y * 90.0]) - plain).rem_euclid(TAU);
        assert!((0.3..1.1).contains(&turn), "{turn}");
        assert_eq!(heading(&[foot - Vec3::Y * 5.0]), plain);
    }

    #[test]
    fn the_spawn_keeps_its_view_through_a_regeneration() {
        let next = VALLEY.regenerated(VALLEY.trial_regeneration(1).unwrap().1).unwrap();
        assert!(next.layout.districts[0].view_from(next.spawn).is_some());
        assert_eq!(next.layout.heading_at(next.spawn), VALLEY.spawn_heading);
    }
}
