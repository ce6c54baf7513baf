//! Houses: a storey of stone, maybe one of timber and plaster that juts over it, and a pitched roof.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Made, Maker, boards, iron, lamplight, plaster, shade, timber};
use crate::{Glow, Paint, carpentry::stone, kit::piece::PAVED_M, texture::Pattern};

const STOREY_M: f32 = 2.75;
const JETTY_M: f32 = 0.28;

const CREAM: Vec3 = vec3(0.5, 0.44, 0.33);
const OCHRE: Vec3 = vec3(0.46, 0.31, 0.14);
const ROSE: Vec3 = vec3(0.43, 0.27, 0.2);
const CHALK: Vec3 = vec3(0.52, 0.5, 0.44);
const TILES: Vec3 = vec3(0.24, 0.092, 0.05);
const SLATE: Vec3 = vec3(0.088, 0.092, 0.102);
const SHINGLE: Vec3 = vec3(0.14, 0.1, 0.068);
const GREEN: Vec3 = vec3(0.05, 0.11, 0.07);
const BLUE: Vec3 = vec3(0.055, 0.095, 0.15);
const RED: Vec3 = vec3(0.2, 0.04, 0.03);

pub(super) const ALL: &[(&str, Maker)] = &[
    ("cottage", |made| {
        House {
            half: vec2(3.0, 2.5),
            storeys: 1,
            gable_first: false,
            colours: [CHALK, SHINGLE, GREEN],
        }
        .make(made)
    }),
    ("croft", |made| {
        House { half: vec2(2.7, 2.8), storeys: 1, gable_first: true, colours: [CREAM, TILES, RED] }
            .make(made)
    }),
    ("house", |made| {
        House {
            half: vec2(3.0, 2.6),
            storeys: 2,
            gable_first: false,
            colours: [OCHRE, SLATE, BLUE],
        }
        .make(made)
    }),
    ("gabled_house", |made| {
        House {
            half: vec2(2.8, 2.8),
            storeys: 2,
            gable_first: true,
            colours: [CHALK, TILES, GREEN],
        }
        .make(made)
    }),
    ("inn", |made| {
        House { half: vec2(6.6, 2.9), storeys: 2, gable_first: false, colours: [CREAM, TILES, RED] }
            .make(made)
    }),
    ("hall", |made| {
        House { half: vec2(3.0, 6.6), storeys: 3, gable_first: true, colours: [ROSE, SLATE, BLUE] }
            .make(made)
    }),
];

struct House {
    half: Vec2,
    storeys: u8,
    /// Whether a gable faces the street.
    gable_first: bool,
    /// Of the plaster, the roof, and the shutters and door.
    colours: [Vec3; 3],
}

impl House {
    fn make(&self, made: &mut Made) {
        let Vec2 { x, y: z } = self.half;
        // Far ground is not levelled, so the footing goes deep.
        made.block([-x - 0.08, -3.0, -z - 0.03], [x + 0.08, 0.4, z + 0.08], stone(0.15));
        made.block(
            [-x, 0.4, -z],
            [x, STOREY_M, z],
            Paint::new(vec3(0.27, 0.225, 0.165), Pattern::Masonry),
        );
        let door_x = self.bays(x).find(|&at| at > -0.1).unwrap_or(0.0);
        for (from, to) in
            [([-x, -z], [door_x - 0.55, z]), ([door_x + 0.55, -z], [x, z]), ([-x, 0.0], [x, z])]
        {
            made.obstacle(
                [from[0], -1.0, from[1]],
                [to[0], STOREY_M * f32::from(self.storeys) + 1.0, to[1]],
            );
        }
        made.paving(
            vec2(door_x - 0.7, -z),
            vec2(door_x + 0.7, -z - 2.3),
            2.0 * PAVED_M,
            stone(0.22),
        );

        for storey in 0..self.storeys {
            let (y, half) = (STOREY_M * f32::from(storey), self.half + JETTY_M * f32::from(storey));
            if storey > 0 {
                made.block(
                    [-half.x, y, -half.y],
                    [half.x, y + STOREY_M, half.y],
                    plaster(self.colours[0]),
                );
            }
            for (side, (out, along)) in
                [(half.y, half.x), (half.x, half.y)].into_iter().cycle().take(4).enumerate()
            {
                made.facing([0.0, y, 0.0], side, |made| {
                    made.facing([0.0, 0.0, -out], 0, |made| match storey {
                        0 => self.ground_floor(made, along, (side == 0).then_some(door_x)),
                        _ => self.framed(made, along, side),
                    });
                });
            }
        }
        let half = self.half + JETTY_M * f32::from(self.storeys - 1);
        let (side, half) = if self.gable_first { (0, half) } else { (1, vec2(half.y, half.x)) };
        made.facing([0.0, STOREY_M * f32::from(self.storeys), 0.0], side, |made| {
            self.roof(made, half)
        });
    }

    /// The middles of a wall's bays.
    fn bays(&self, half_m: f32) -> impl Iterator<Item = f32> + use<> {
        let count = (half_m / 0.98).round();
        (0..count as u8).map(move |bay| half_m * ((2.0 * f32::from(bay) + 1.0) / count - 1.0))
    }

    fn ground_floor(&self, made: &mut Made, half_m: f32, door_x: Option<f32>) {
        for course in (0..6u8).map(f32::from) {
            let (y, long_m) = (0.4 + 0.39 * course, 0.3 + 0.22 * (course % 2.0));
            made.block(
                [half_m - long_m, y, -0.03],
                [half_m + 0.03, y + 0.37, 0.82 - long_m],
                Paint::new(vec3(0.33, 0.29, 0.22) * shade(course), Pattern::Trail),
            );
        }
        for (bay, x) in self.bays(half_m).enumerate() {
            match door_x {
                Some(door_x) if door_x == x => {
                    made.facing([0.0, 0.0, -0.04], 0, |made| {
                        made.door(x, self.colours[2], timber())
                    });
                    made.beam([x + 0.98, 2.42, 0.0], [x + 0.98, 2.42, -0.34], [0.03; 2], iron());
                    made.lantern([x + 0.98, 2.1, -0.3], Glow::ByNight);
                }
                Some(_) => self.window(made, [x, 1.05], true, true),
                None if bay % 2 == 1 => self.window(made, [x, 1.05], true, false),
                None => {}
            }
        }
    }

    fn framed(&self, made: &mut Made, half_m: f32, side: usize) {
        let bay_m = 2.0 * half_m / self.bays(half_m).count() as f32;
        for (low, high) in [(-0.1, 0.16), (0.82, 0.95), (STOREY_M - 0.2, STOREY_M)] {
            made.block([-half_m, low, -0.045], [half_m + 0.045, high, 0.0], timber());
        }
        made.block([half_m - 0.17, 0.0, -0.06], [half_m + 0.06, STOREY_M, 0.17], timber());
        for (bay, x) in self.bays(half_m).enumerate() {
            let (left, right) = (x - bay_m / 2.0, x + bay_m / 2.0);
            made.block([left - 0.07, 0.0, -0.035], [left + 0.07, STOREY_M, 0.0], timber());
            for joist in [x - bay_m / 4.0, x + bay_m / 4.0] {
                made.block([joist - 0.07, -0.26, -0.02], [joist + 0.07, -0.1, JETTY_M], timber());
            }
            if side == 0 || bay % 2 == 1 {
                self.window(made, [x, 1.05], false, side == 0 && bay % 2 == 1);
                [left, right].into_iter().for_each(|end| {
                    made.beam([x, 0.12, 0.0], [end, 0.86, 0.0], [0.05, 0.11], timber())
                });
            } else {
                let (foot, head) = if x < 0.0 { (right, left) } else { (left, right) };
                made.beam([foot, 0.1, 0.0], [head, STOREY_M - 0.15, 0.0], [0.05, 0.14], timber());
            }
        }
    }

    /// By the middle of its sill.
    fn window(&self, made: &mut Made, [x, y]: [f32; 2], has_shutters: bool, has_flowers: bool) {
        let (half, top, frame) = (0.36, y + 1.0, boards(vec3(0.3, 0.27, 0.21)));
        made.block(
            [x - half - 0.07, y - 0.07, -0.03],
            [x + half + 0.07, top + 0.09, 0.0],
            timber(),
        );
        made.glowing(Glow::ByNight, false, |made| {
            let corners = [[half, y], [-half, y], [-half, top], [half, top]];
            made.mesh.add_face(&corners.map(|[aside, y]| vec3(x + aside, y, -0.035)), lamplight());
        });
        made.block([x - 0.02, y, -0.06], [x + 0.02, top, 0.0], frame);
        made.block([x - half, y + 0.6, -0.055], [x + half, y + 0.64, 0.0], frame);
        made.block([x - half - 0.12, y - 0.08, -0.13], [x + half + 0.12, y, 0.0], timber());
        for side in [-1.0, 1.0].into_iter().filter(|_| has_shutters) {
            made.block(
                [x + side * (half + 0.06), y, -0.07],
                [x + side * (half + 0.4), top + 0.02, 0.0],
                boards(self.colours[2]),
            );
        }
        if has_flowers {
            made.block([x - half, y - 0.27, -0.26], [x + half, y - 0.09, 0.0], boards(SHINGLE));
            for i in (0..7u8).map(f32::from) {
                let albedo =
                    if i % 2.0 == 0.0 { vec3(0.05, 0.11, 0.025) } else { vec3(0.45, 0.05, 0.05) };
                let at = [x + 0.1 * (i - 3.0), y - 0.14 + 0.1 * shade(i), -0.17];
                made.boxes.add(
                    at,
                    [0.13; 3],
                    [50.0 * i, 35.0, 20.0 * i],
                    Paint::new(albedo, Pattern::Gravel),
                );
            }
        }
    }

    /// With its ridge along z.
    fn roof(&self, made: &mut Made, half: Vec2) {
        let (rise_m, eaves_m, length_m) = (1.02 * half.x, half.x + 0.5, half.y + 0.45);
        let slope = |x: f32| rise_m * (1.0 - x / half.x) + 0.12;
        for side in [0, 2] {
            made.facing([0.0; 3], side, |made| {
                const ROWS: f32 = 9.0;
                for row in (0..ROWS as u8).map(f32::from) {
                    let [low, high] =
                        [row, row + 1.15].map(|it| eaves_m * (1.0 - it / ROWS).max(0.0));
                    let paint = Paint::new(
                        self.colours[1] * (0.5 + 0.5 * shade(row + side as f32)),
                        Pattern::Masonry,
                    );
                    made.beam(
                        [low, slope(low) + 0.07, 0.0],
                        [high, slope(high), 0.0],
                        [2.0 * length_m, 0.07],
                        paint,
                    );
                }
                let z = -half.y;
                made.mesh.add_face(
                    &[vec3(half.x, 0.0, z), vec3(-half.x, 0.0, z), vec3(0.0, rise_m, z)],
                    plaster(self.colours[0]),
                );
                made.block([-half.x, -0.1, z - 0.05], [half.x, 0.1, z], timber());
                made.block(
                    [-0.4 * half.x, 0.56 * rise_m, z - 0.045],
                    [0.4 * half.x, 0.56 * rise_m + 0.14, z],
                    timber(),
                );
                made.block([-0.07, 0.56 * rise_m, z - 0.04], [0.07, rise_m, z], timber());
                for way in [-1.0, 1.0] {
                    made.beam(
                        [way * eaves_m, slope(eaves_m) - 0.08, -length_m],
                        [0.0, slope(0.0) - 0.08, -length_m],
                        [0.08 + 0.004 * way, 0.26],
                        timber(),
                    );
                    made.block(
                        [way * 0.62, 0.0, z - 0.04],
                        [way * 0.76, 0.72 * rise_m, z],
                        timber(),
                    );
                    made.beam(
                        [way * 0.72 * half.x, 0.0, z],
                        [way * 0.7, 0.5 * rise_m, z],
                        [0.06, 0.12],
                        timber(),
                    );
                }
                made.facing([0.0, 0.0, z], 0, |made| self.window(made, [0.0, 0.38], false, false));
            });
        }
        made.boxes.add(
            [0.0, slope(0.0), 0.0],
            [0.22, 0.22, 2.0 * length_m + 0.1],
            [0.0, 0.0, 45.0],
            boards(0.7 * self.colours[1]),
        );
        let chimney = [0.35 * half.x, 0.5 * half.y];
        made.boxes.post(chimney, [0.3 * rise_m, rise_m + 0.8], 0.7, stone(0.2));
        made.boxes.post(chimney, [rise_m + 0.8, rise_m + 0.92], 0.86, stone(0.14));
        made.turned(
            [chimney[0], rise_m + 0.9, chimney[1]],
            &[[0.0, 0.17], [0.4, 0.13], [0.3, 0.0]],
            plaster(TILES),
        );
    }
}
