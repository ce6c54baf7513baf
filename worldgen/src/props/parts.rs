//! The boxes of each kind of prop.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::{
    Paint,
    carpentry::{Parts, cloth, stone, wood},
    math::mix,
    texture::Pattern,
};

const CORNERS: [Vec2; 4] = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0), vec2(-1.0, 1.0)];

impl Parts {
    /// Storeys that narrow upwards, with slits for windows and a ledge over each.
    fn tower(&mut self, x: f32, height_m: f32, [foot_m, top_m]: [f32; 2], paint: Paint) {
        self.post([x, 0.0], [-6.0, 0.15], foot_m + 0.4, paint);
        for storey in (0..6u8).map(f32::from) {
            let low = height_m * storey / 6.0;
            let high = height_m * (storey + 1.0) / 6.0;
            let width_m = mix(foot_m, top_m, storey / 5.0);
            self.post([x, 0.0], [low, high], width_m, paint);
            for size in
                [[0.09 * width_m, 1.3, width_m + 0.04], [width_m + 0.04, 1.3, 0.09 * width_m]]
                    .into_iter()
                    .filter(|_| storey > 0.0)
            {
                self.add(
                    [x, 0.5 * (low + high), 0.0],
                    size,
                    [0.0; 3],
                    Paint::plain(Vec3::splat(0.012)),
                );
            }
            self.post([x, 0.0], [high - 0.2, high + 0.05], width_m + 0.22, paint);
        }
    }

    pub fn signpost(&mut self) {
        let ochre = Paint::new(vec3(0.34, 0.21, 0.05), Pattern::Boards);
        self.post([0.0; 2], [-0.5, 2.2], 0.11, wood());
        self.post([0.0; 2], [2.2, 2.23], 0.16, wood());
        // Each arm ends in a square that stands on its corner, which makes a point.
        for (y, yaw, length_m) in [(2.04, 12.0, 0.62), (1.83, 155.0, 0.56), (1.62, -35.0, 0.5)] {
            let way = Quat::from_rotation_y(f32::to_radians(yaw)) * Vec3::X;
            let along = |m: f32| (way * m).with_y(y).into();
            self.add(along(0.5 * length_m), [length_m, 0.15, 0.03], [yaw, 0.0, 0.0], ochre);
            self.add(along(length_m), [0.106, 0.106, 0.028], [yaw, 0.0, 45.0], ochre);
        }
        for i in (0..11u8).map(f32::from) {
            let way = Vec2::from_angle(2.4 * i) * (0.36 - 0.022 * i);
            let size_m = 0.34 - 0.012 * i;
            self.add(
                [way.x, 0.035 * i, way.y],
                [size_m, 0.6 * size_m, 0.8 * size_m],
                [71.0 * i, 9.0 - 2.0 * i, 14.0],
                Paint::STONE,
            );
        }
    }

    pub fn bench(&mut self) {
        for z in [-0.15, 0.0, 0.15] {
            self.add([0.0, 0.46, z], [1.8, 0.045, 0.135], [0.0; 3], wood());
        }
        for (y, z) in [(0.66, 0.245), (0.84, 0.28)] {
            self.add([0.0, y, z], [1.8, 0.135, 0.04], [0.0, 11.0, 0.0], wood());
        }
        for x in [-0.72, 0.72] {
            self.post([x, -0.16], [-0.5, 0.44], 0.08, wood());
            self.beam(vec3(x, -0.5, 0.08), vec3(x, 0.92, 0.35), [0.08; 2], wood());
            self.add([x, 0.4, 0.03], [0.07, 0.08, 0.46], [0.0; 3], wood());
        }
    }

    /// A pointed roof of shingles.
    fn roof(&mut self, foot_m: f32, width_m: f32, height_m: f32) {
        let slate = Paint::new(vec3(0.085, 0.075, 0.07), Pattern::Boards);
        for tier in (0..14u8).map(|tier| f32::from(tier) / 14.0) {
            self.post(
                [0.0; 2],
                [foot_m + height_m * tier, foot_m + height_m * (tier + 0.08)],
                width_m * (1.0 - tier),
                slate,
            );
        }
    }

    pub fn shrine(&mut self) {
        let gold = Paint::plain(vec3(0.85, 0.55, 0.08));
        let wall = stone(0.24);
        self.tower(0.0, 25.0, [5.0, 4.0], wall);
        for x in [-0.85, 0.85] {
            self.post([x, -2.75], [0.0, 2.6], 0.45, stone(0.4));
        }
        self.add([0.0, 2.75, -2.7], [2.5, 0.4, 0.7], [0.0; 3], stone(0.4));
        self.add([0.0, 1.4, -2.5], [1.3, 2.4, 0.1], [0.0; 3], wood());
        for (centre, size) in [
            ([0.0, 1.45], [0.05, 0.5]),
            ([0.07, 1.25], [0.14, 0.05]),
            ([0.06, 1.35], [0.12, 0.05]),
            ([0.0, 1.76], [0.2, 0.2]),
        ] {
            self.add([centre[0], centre[1], -2.58], [size[0], size[1], 0.05], [0.0; 3], gold);
        }
        self.post([0.0; 2], [25.0, 25.7], 5.0, wall);
        for corner in CORNERS {
            self.post((1.8 * corner).into(), [25.7, 29.5], 0.8, wall);
        }
        self.add([0.0, 27.6, 0.0], [1.6; 3], [45.0, 35.0, 0.0], gold);
        self.roof(29.5, 5.8, 6.0);
    }

    pub fn camp(&mut self) {
        let (canvas, red) = (cloth(vec3(0.5, 0.43, 0.3)), cloth(vec3(0.5, 0.055, 0.025)));
        for side in [-1.0, 1.0] {
            self.add(
                [0.62 * side, 0.72, -0.6],
                [2.15, 0.03, 2.4],
                [0.0, 0.0, -53.0 * side],
                canvas,
            );
            self.post([0.0, 1.2 * side - 0.6], [-1.5, 1.75], 0.06, wood());
        }
        self.add([0.0, -0.05, 0.0], [4.2, 0.16, 4.6], [0.0; 3], wood());
        self.add([1.6, 0.3, -1.4], [0.55; 3], [20.0, 0.0, 0.0], wood());
        let leg = |corner: Vec2, y: f32| (corner * (2.5 - 0.042 * y)).extend(y).xzy();
        for (i, corner) in CORNERS.into_iter().enumerate() {
            let next = CORNERS[(i + 1) % 4];
            // In two lengths, so that only the lower is a collider.
            self.beam(leg(corner, -6.0), leg(corner, 6.0), [0.34; 2], wood());
            self.beam(leg(corner, 6.0), leg(corner, 30.0), [0.28; 2], wood());
            for y in (1..6u8).map(|storey| 4.5 * f32::from(storey)) {
                for (from, to) in [(y, y), (y, y + 4.5), (y + 4.5, y)] {
                    self.beam(leg(corner, from), leg(next, to), [0.13; 2], wood());
                }
            }
            self.beam(leg(corner, 27.5), leg(next, 27.5), [0.08, 1.1], wood());
        }
        self.post([0.0; 2], [26.8, 27.05], 3.8, wood());
        self.roof(29.6, 4.4, 1.9);
        self.post([0.0; 2], [31.0, 36.0], 0.1, wood());
        let flag = |i: f32| vec3(0.5 * i, 35.0 - 0.05 * i, 0.2 * i + 0.25 * libm::sinf(1.1 * i));
        (0..8u8)
            .map(f32::from)
            .for_each(|i| self.beam(flag(i), flag(i + 1.0), [0.04, 1.9 - 0.2 * i], red));
    }

    pub fn monolith(&mut self) {
        let basalt = |column: f32| {
            Paint::new(
                vec3(0.115, 0.11, 0.108) * (0.75 + 0.5 * (0.618 * column).fract()),
                Pattern::Crag,
            )
        };
        // Columns of rock, as basalt breaks, with the tallest in the middle.
        for i in (0..13u8).map(f32::from) {
            let way = Vec2::from_angle(2.4 * i) * 0.6 * i.sqrt();
            let height_m = 33.0 - 2.3 * i;
            for (low, high, width_m) in
                [(-6.0, 0.7 * height_m, 2.0), (0.6 * height_m, height_m, 1.4)]
            {
                self.add(
                    [way.x, 0.5 * (low + high), way.y],
                    [width_m, high - low, 0.8 * width_m],
                    [41.0 * i, libm::sinf(3.0 * i), libm::cosf(2.0 * i)],
                    basalt(i + width_m),
                );
            }
        }
        self.add(
            [0.0, 33.8, 0.0],
            [0.9; 3],
            [20.0, 35.0, 45.0],
            Paint::plain(vec3(0.5, 0.14, 0.85)),
        );
    }

    pub fn gate(&mut self) {
        let wall = stone(0.32);
        for x in [-2.7, 2.7] {
            self.tower(x, 29.0, [2.6, 2.1], wall);
            CORNERS.into_iter().for_each(|corner| {
                self.post([x + 0.9 * corner.x, 0.9 * corner.y], [29.0, 30.2], 0.6, wall)
            });
        }
        self.add([0.0, 16.0, 0.0], [3.6, 16.0, 1.5], [0.0; 3], wall);
        for stone in (0..9u8).map(|stone| 20.0 * f32::from(stone) + 10.0) {
            let way = Vec2::from_angle(stone.to_radians()) * 2.1;
            self.add([way.x, 6.2 + way.y, 0.0], [1.1, 0.9, 1.8], [0.0, 0.0, stone], wall);
        }
    }

    pub fn bridge(&mut self, span_m: f32, rise_m: f32) {
        // The ends reach a little into the banks, so that the deck begins under the ground.
        let (length_m, arch_m) = (span_m + 1.6, 0.25 + 0.035 * span_m);
        let deck = |x: f32, share: f32| {
            vec3(
                x,
                rise_m * (share - 0.5) - 0.22 + 4.0 * (arch_m + 0.22) * share * (1.0 - share),
                length_m * (0.5 - share),
            )
        };
        let planks = (length_m / 0.32).ceil();
        for plank in (0..planks as u16).map(f32::from) {
            let shade = Paint::new(
                vec3(0.14, 0.105, 0.072) * (0.8 + 0.4 * (plank * 0.618).fract()),
                Pattern::Boards,
            );
            self.beam(
                deck(0.0, plank / planks),
                deck(0.0, (plank + 0.94) / planks),
                [2.7, 0.06],
                shade,
            );
        }
        let bays = (span_m / 2.0).ceil();
        for (bay, x) in (0..=bays as u16).map(f32::from).flat_map(|bay| [(bay, -1.3), (bay, 1.3)]) {
            let [here, next] = [bay, bay + 1.0]
                .map(|bay| deck(x, mix(1.2, length_m - 1.2, bay / bays) / length_m));
            self.post([here.x, here.z], [-2.0, here.y + 1.05], 0.12, wood());
            for (lift_m, depth_m) in
                [(0.95, 0.09), (0.5, 0.07), (-0.13, 0.2)].into_iter().filter(|_| bay < bays)
            {
                self.beam(
                    here + Vec3::Y * lift_m,
                    next + Vec3::Y * lift_m,
                    [0.07, depth_m],
                    wood(),
                );
            }
        }
    }
}
