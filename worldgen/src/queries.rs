//! Questions about the ground at any point. They need no chunk, so they hold however far off it is.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{CoverKind, Grid, Ground, Lattice, Rect, Surface, on_triangles};

/// Samples further apart than this each get their own square of ground, and share none.
const SHARED_M: f32 = 12.0;
/// A ray looks at the ground in stretches of this length.
const STRETCH_M: f32 = 32.0;

/// The true ground at one point of the plan.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// The height of the ground, or of the bed under water.
    pub height_m: f32,
    /// The height of the water's surface, if any lies above the ground.
    pub water_m: Option<f32>,
}

/// Where a ray meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point.
    pub point: Vec3,
    /// The unit normal of the triangle there.
    pub normal: Vec3,
    /// How far it is from the ray's start.
    pub distance_m: f32,
}

impl Ground {
    /// The unit normal of the true ground's triangle at a point.
    pub fn normal_at(&self, point: Vec2) -> Vec3 {
        let corners = self.heights(&Lattice::square(point.floor(), 2, 1.0));
        let [nw, ne, sw, se] = [0, 1, 2, 3].map(|corner| corners.cells()[corner]);
        let is_first = (point - point.floor()).element_sum() <= 1.0;
        let (east, south) = if is_first { (ne - nw, sw - nw) } else { (se - sw, se - ne) };
        Vec3::new(-east, 1.0, -south).normalize()
    }

    /// The height of the surface of the creek or lake that covers a point, if one does.
    pub fn water_at(&self, point: Vec2) -> Option<f32> {
        self.samples(&[point.x], &[point.y])[(0, 0)].water_m
    }

    /// What covers a point, in the window or beyond it. Creeks count as water.
    pub fn cover_at(&self, point: Vec2) -> CoverKind {
        if self.water_at(point).is_some() {
            return CoverKind::Water;
        }
        if self.cover().lattice.bounds().contains(point) {
            // A lake's true shore is finer than the cells of cover.
            let kind = self.cover().at(point);
            return if kind == CoverKind::Water { CoverKind::Plain } else { kind };
        }
        let here = Lattice::square(point, 1, 1.0);
        match crate::chunk::cover(self, &here)[(0, 0)] {
            [_, _, stony, _] if stony > 127 => CoverKind::Rock,
            _ if self.flora().wooded(self, &here)[(0, 0)] > 0.4 => CoverKind::Forest,
            _ => CoverKind::Plain,
        }
    }

    /// The true ground at each pair of an x and a z, both in rising order. For many points this is
    /// far quicker than asking for each.
    pub fn samples(&self, xs: &[f32], zs: &[f32]) -> Grid<Sample> {
        let ([west, .., east] | [west @ east], [north, .., south] | [north @ south]) = (xs, zs)
        else {
            return Grid::from_cells(xs.len(), zs.len(), Vec::new());
        };
        let area = Rect { min: Vec2::new(*west, *north), max: Vec2::new(*east, *south) };
        if area.size().element_product() > SHARED_M * SHARED_M * (xs.len() * zs.len()) as f32 {
            return Grid::from_fn(xs.len(), zs.len(), |column, row| {
                self.samples(&xs[column..=column], &zs[row..=row])[(0, 0)]
            });
        }
        let lattice = Lattice::under(&area);
        let Surface { heights, wet, .. } = self.surface(&lattice);
        let wet = wet.filter(|_| !self.water().dry);
        Grid::from_fn(xs.len(), zs.len(), |column, row| {
            let point = Vec2::new(xs[column], zs[row]);
            let height_m = on_triangles(&heights, point - lattice.origin);
            let water_m = wet.as_ref().and_then(|wet| {
                let cell = lattice.nearest(point);
                Some(wet.level_m[cell]).filter(|&level| wet.shore_m[cell] < 0.5 && level > height_m)
            });
            Sample { height_m, water_m }
        })
    }

    /// Where a ray first meets the true ground, within `reach_m` and the land. It meets nothing that
    /// stands on the ground, nor water. One that starts under the ground meets it at once.
    pub fn cast_ray(&self, from: Vec3, direction: Vec3, reach_m: f32) -> Option<Hit> {
        let (direction, land) = (direction.try_normalize()?, self.region().bounds());
        let at = |distance_m: f32| from + direction * distance_m;
        // No ground is further off than this, so an endless ray ends too.
        let reach_m = reach_m.min(from.length() + land.size().length() + 1e5);
        let starts = (0u32..1 << 20).map(|stretch| stretch as f32 * STRETCH_M);
        let distance_m = starts.take_while(|&start_m| start_m <= reach_m).find_map(|start_m| {
            let end_m = (start_m + STRETCH_M).min(reach_m);
            let area = Rect::holding([at(start_m).xz(), at(end_m).xz()]);
            let lattice = Lattice::under(&area.grown(0.01));
            let heights = land.touches(&area).then(|| self.heights(&lattice))?;
            let above_m = |m: f32| at(m).y - on_triangles(&heights, at(m).xz() - lattice.origin);
            // Between the triangles' edges, the ray's height over the ground changes evenly.
            let mut edges = vec![start_m, end_m];
            for axis in [Vec2::X, Vec2::Y, Vec2::ONE] {
                let [first, last] = [start_m, end_m].map(|m| at(m).xz().dot(axis));
                let lines = first.min(last).floor() as i32 + 1..first.max(last).ceil() as i32;
                let share = |line: i32| (line as f32 - first) / (last - first);
                edges.extend(lines.map(|line| start_m + share(line) * (end_m - start_m)));
            }
            edges.sort_by(f32::total_cmp);
            let under = edges.iter().position(|&m| above_m(m) <= 0.0)?;
            let (before_m, after_m) = (edges[under.saturating_sub(1)], edges[under]);
            let (high_m, low_m) = (above_m(before_m), above_m(after_m));
            let share = if under == 0 { 0.0 } else { high_m / (high_m - low_m) };
            Some(before_m + share * (after_m - before_m))
        })?;
        let point = at(distance_m);
        Some(Hit { point, normal: self.normal_at(point.xz()), distance_m })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{layout::NodeKind, tests::VALLEY};

    #[test]
    fn a_ray_meets_the_ground_where_it_first_passes_under_it() {
        let (ground, eye) = (&VALLEY.ground, VALLEY.spawn + Vec3::Y * 30.0);
        let down = ground.cast_ray(eye, Vec3::NEG_Y, f32::INFINITY).unwrap();
        assert!((down.distance_m - 30.0).abs() < 0.05 && down.normal.y > 0.999, "{down:?}");
        assert_eq!(ground.cast_ray(eye, Vec3::NEG_Y, 29.0), None);
        assert_eq!(ground.cast_ray(eye, Vec3::Y, f32::INFINITY), None);
        assert_eq!(ground.cast_ray(eye, Vec3::ZERO, 10.0), None);
        assert_eq!(ground.cast_ray(eye - Vec3::Y * 40.0, Vec3::X, 9.0).unwrap().distance_m, 0.0);
        for turn in (0..12u8).map(|step| Vec2::from_angle(f32::from(step) * 0.53)) {
            let hit = ground.cast_ray(eye, Vec3::new(turn.x, -0.2, turn.y), 5000.0).unwrap();
            assert!((hit.point.y - ground.height_at(hit.point.xz())).abs() < 2e-3, "{hit:?}");
            let mut before = (0..99u8).map(|step| eye.lerp(hit.point, f32::from(step) / 99.0));
            assert!(before.all(|point| point.y > ground.height_at(point.xz())));
        }
    }

    #[test]
    fn a_normal_is_square_to_its_own_triangle() {
        let corner = VALLEY.window.min + 200.0;
        for within in [Vec2::new(0.2, 0.3), Vec2::new(0.7, 0.6)] {
            let [here, east, south] = [Vec2::ZERO, Vec2::X, Vec2::Y]
                .map(|step| VALLEY.ground.point_at(corner + within + 0.25 * step));
            let expected = (south - here).cross(east - here).normalize();
            assert!(VALLEY.ground.normal_at(corner + within).distance(expected) < 1e-3);
        }
    }

    #[test]
    fn a_ford_is_under_water_and_the_spawn_is_open_ground() {
        let (ground, ford) = (&VALLEY.ground, VALLEY.layout.first(NodeKind::Crossing).unwrap());
        let depth_m = ground.water_at(ford.position.xz()).unwrap() - ford.position.y;
        assert!((0.1..0.3).contains(&depth_m), "{depth_m}");
        assert_eq!(ground.cover_at(ford.position.xz()), CoverKind::Water);
        assert_eq!(ground.water_at(VALLEY.spawn.xz()), None);
        assert_eq!(ground.cover_at(VALLEY.spawn.xz()), CoverKind::Plain);
        let far = (0..200u8).map(|step| ground.cover_at(Vec2::new(f32::from(step) * 20.0, 2000.0)));
        let far: Vec<_> = far.collect();
        assert!(far.contains(&CoverKind::Forest) && far.contains(&CoverKind::Plain));
    }
}
