//! What stands in a room.

use glam::{Vec2, Vec3, vec3};

use super::{Made, Maker, ROOM_HEIGHT_M, boards, iron, plaster, shade, timber};
use crate::{
    Glow, Paint,
    carpentry::{cloth, stone},
    kit::Lamp,
};

const PINE: Vec3 = vec3(0.27, 0.17, 0.085);
const GLAZES: [Vec3; 4] =
    [vec3(0.36, 0.15, 0.07), vec3(0.1, 0.16, 0.24), vec3(0.5, 0.46, 0.36), vec3(0.12, 0.19, 0.1)];

pub(super) const ALL: &[(&str, Maker)] = &[
    ("table", table),
    ("round_table", round_table),
    ("workbench", workbench),
    ("bed", bed),
    ("dresser", dresser),
    ("bookcase", bookcase),
    ("hearth", hearth),
    ("settle", settle),
    ("stores", |made| {
        made.barrel([-0.45, 0.0, 0.0]);
        made.crate_of([0.35, 0.0, 0.02], 0.62);
        jug(made, [0.35, 0.62, 0.0], 0, 1.2);
    }),
    ("sconce", |made| {
        made.block([-0.05, 2.15, 0.0], [0.05, 2.5, -0.03], iron());
        made.beam([0.0, 2.45, 0.0], [0.0, 2.45, -0.3], [0.025; 2], iron());
        made.lantern([0.0, 2.13, -0.26], Glow::Always);
        made.lamps.push(Lamp::flame(vec3(0.0, 2.1, -0.8), 4.0));
    }),
];

pub(super) fn jug(made: &mut Made, foot: [f32; 3], glaze: usize, size: f32) {
    let rings =
        [[0.0, 0.05], [0.06, 0.09], [0.13, 0.095], [0.21, 0.045], [0.26, 0.06], [0.22, 0.0]];
    made.turned(foot, &rings.map(|it| it.map(|it| it * size)), plaster(GLAZES[glaze % 4]));
}

/// Four legs under a top, by its half width and depth and its height.
fn trestle(made: &mut Made, [x, z]: [f32; 2], [half_x, half_z]: [f32; 2], height_m: f32) {
    made.block(
        [x - half_x, height_m - 0.06, z - half_z],
        [x + half_x, height_m, z + half_z],
        boards(PINE),
    );
    for [east, south] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        made.boxes.post(
            [x + east * (half_x - 0.1), z + south * (half_z - 0.07)],
            [0.0, height_m - 0.06],
            0.075,
            boards(0.6 * PINE),
        );
    }
}

/// Its colours run from the edge inwards.
fn rug(made: &mut Made, half: [f32; 2], colours: &[Vec3]) {
    for (ring, &albedo) in (0u8..).map(f32::from).zip(colours) {
        let [x, z] = half.map(|half| half - 0.11 * ring);
        made.block([-x, 0.0, -z], [x, 0.01 + 0.001 * ring, z], cloth(albedo));
    }
}

/// A candle on a table's top, which lights the middle of its room.
fn candle(made: &mut Made, [x, y, z]: [f32; 3]) {
    let rings = [[0.0, 0.05], [0.02, 0.018], [0.2, 0.018], [0.2, 0.0]];
    made.turned([x, y, z], &rings, plaster(GLAZES[2]));
    made.flame([x, y + 0.2, z], 0.07);
    made.lamps.push(Lamp::flame(vec3(x, 1.7, z), 3.0));
}

fn stool(made: &mut Made, at: Vec2) {
    let seat = [[0.4, 0.0], [0.4, 0.19], [0.4, 0.19], [0.45, 0.19], [0.45, 0.19], [0.45, 0.0]];
    made.turned([at.x, 0.0, at.y], &seat, boards(PINE));
    for out in [0.0, 2.1, 4.2].map(Vec2::from_angle) {
        let (foot, top) = (at + 0.19 * out, at + 0.1 * out);
        made.beam([foot.x, 0.0, foot.y], [top.x, 0.41, top.y], [0.045; 2], boards(0.6 * PINE));
    }
}

fn table(made: &mut Made) {
    let red = vec3(0.21, 0.045, 0.033);
    rug(made, [1.7, 1.4], &[red, vec3(0.4, 0.3, 0.16), vec3(0.06, 0.08, 0.13), red]);
    trestle(made, [0.0; 2], [0.95, 0.48], 0.78);
    for side in [-1.0, 1.0] {
        trestle(made, [0.0, 0.75 * side], [0.8, 0.15], 0.45);
        for x in [-0.5, 0.45] {
            made.turned(
                [x, 0.78, 0.26 * side],
                &[[0.0, 0.07], [0.04, 0.13], [0.015, 0.0]],
                plaster(GLAZES[2]),
            );
        }
    }
    jug(made, [-0.25, 0.78, 0.03], 1, 1.0);
    made.lump([0.65, 0.83, -0.02], [0.15, 0.06, 0.08], 0.9, plaster(vec3(0.42, 0.22, 0.07)));
    candle(made, [0.1, 0.78, 0.0]);
    made.obstacle([-0.95, 0.0, -0.9], [0.95, 0.78, 0.9]);
}

/// On a braided rug, with three stools and a bowl of apples.
fn round_table(made: &mut Made) {
    let braids = [vec3(0.05, 0.1, 0.06), vec3(0.33, 0.27, 0.15), vec3(0.1, 0.15, 0.08)];
    for (ring, albedo) in (0..7u8).map(f32::from).zip(braids.into_iter().cycle()) {
        let (y, radius_m) = (0.01 + 0.001 * ring, 1.55 - 0.13 * ring);
        made.turned([0.0; 3], &[[y, radius_m], [y, 0.0]], cloth(albedo));
    }
    let foot = [[0.0, 0.36], [0.08, 0.32], [0.16, 0.09], [0.45, 0.12], [0.72, 0.08]];
    made.turned([0.0; 3], &foot, boards(0.6 * PINE));
    let top = [[0.72, 0.0], [0.72, 0.66], [0.72, 0.66], [0.78, 0.66], [0.78, 0.66], [0.78, 0.0]];
    made.turned([0.0; 3], &top, boards(0.8 * PINE));
    made.turned([-0.2, 0.78, 0.1], &[[0.0, 0.09], [0.08, 0.2], [0.03, 0.0]], plaster(GLAZES[1]));
    for out in [0.5, 2.6, 4.7].map(Vec2::from_angle) {
        stool(made, 0.85 * out);
        let apple = [0.07 * out.x - 0.2, 0.87, 0.07 * out.y + 0.1];
        made.lump(apple, [0.05; 3], 1.0, Paint::plain(vec3(0.4, 0.05, 0.02)));
    }
    jug(made, [0.3, 0.78, 0.3], 0, 1.0);
    candle(made, [0.15, 0.78, -0.15]);
    made.obstacle([-0.85, 0.0, -0.85], [0.85, 0.78, 0.85]);
}

/// A potter's, on a mat of rushes.
fn workbench(made: &mut Made) {
    rug(made, [1.45, 1.15], &[vec3(0.16, 0.12, 0.05), vec3(0.3, 0.24, 0.11)]);
    trestle(made, [0.0, 0.1], [0.95, 0.42], 0.78);
    made.block([-0.85, 0.2, -0.25], [0.85, 0.24, 0.45], boards(0.6 * PINE));
    for (number, x) in [-0.7, -0.42, -0.15, 0.2, 0.6].into_iter().enumerate() {
        jug(made, [x, 0.24, 0.05], 0, 1.3 * shade(x));
        jug(made, [0.6 * x - 0.35, 0.78, 0.32], number, shade(number as f32));
    }
    let wheel = [[0.0, 0.05], [0.05, 0.05], [0.05, 0.22], [0.08, 0.22], [0.08, 0.0]];
    made.turned([0.4, 0.78, 0.0], &wheel, timber());
    jug(made, [0.4, 0.86, 0.0], 0, 1.4);
    made.lump([-0.45, 0.83, -0.1], [0.14, 0.07, 0.11], 0.8, plaster(0.7 * GLAZES[0]));
    stool(made, Vec2::new(0.4, -0.65));
    candle(made, [0.8, 0.78, 0.35]);
    made.obstacle([-0.95, 0.0, -0.8], [0.95, 0.78, 0.55]);
}

fn bed(made: &mut Made) {
    made.block([-0.92, 0.2, -0.5], [0.92, 0.36, 0.5], boards(0.7 * PINE));
    for (x, height_m) in [(-0.92, 1.05), (0.92, 0.72)] {
        made.block([x - 0.025, 0.2, -0.5], [x + 0.025, height_m - 0.1, 0.5], boards(PINE));
        [-0.5, 0.5]
            .into_iter()
            .for_each(|z| made.boxes.post([x, z], [0.0, height_m], 0.08, timber()));
    }
    made.lump([0.0, 0.44, 0.0], [0.89, 0.1, 0.47], 0.3, cloth(vec3(0.55, 0.52, 0.44)));
    made.lump([0.22, 0.45, 0.0], [0.68, 0.125, 0.52], 0.3, cloth(vec3(0.07, 0.12, 0.19)));
    made.lump([-0.68, 0.58, 0.0], [0.18, 0.07, 0.32], 0.8, cloth(vec3(0.6, 0.58, 0.52)));
    made.obstacle([-0.95, 0.0, -0.54], [0.95, 0.6, 0.54]);
}

/// A case with shelves at these heights.
fn case(made: &mut Made, shelves: &[f32]) {
    made.block([-0.7, 0.0, 0.17], [0.7, 2.0, 0.2], boards(0.5 * PINE));
    [-0.7, 0.7].into_iter().for_each(|x| {
        made.block([x - 0.025, 0.0, -0.12], [x + 0.025, 2.0, 0.2], boards(0.8 * PINE))
    });
    shelves.iter().for_each(|&y| made.block([-0.7, y - 0.035, -0.11], [0.7, y, 0.2], boards(PINE)));
    made.block([-0.77, 2.0, -0.17], [0.77, 2.07, 0.2], boards(0.8 * PINE));
    made.obstacle([-0.75, 0.0, -0.2], [0.75, 2.05, 0.2]);
}

fn dresser(made: &mut Made) {
    case(made, &[1.25, 1.62]);
    made.block([-0.73, 0.0, -0.28], [0.73, 0.82, 0.17], boards(vec3(0.06, 0.11, 0.1)));
    made.block([-0.77, 0.82, -0.32], [0.77, 0.87, 0.17], boards(PINE));
    for side in [-1.0, 1.0] {
        made.block(
            [0.05 * side, 0.1, -0.3],
            [0.65 * side, 0.74, -0.2],
            boards(vec3(0.08, 0.14, 0.125)),
        );
        made.lump([0.12 * side, 0.45, -0.31], [0.02; 3], 1.0, iron());
    }
    for (number, [x, y]) in [
        [-0.45, 0.87],
        [0.3, 0.87],
        [-0.5, 1.25],
        [-0.2, 1.25],
        [0.45, 1.25],
        [-0.35, 1.62],
        [0.1, 1.62],
        [0.4, 1.62],
    ]
    .into_iter()
    .enumerate()
    {
        jug(made, [x, y, 0.02], number, shade(number as f32));
    }
}

fn bookcase(made: &mut Made) {
    let shelves = [0.12, 0.58, 1.04, 1.5];
    case(made, &shelves);
    for (shelf, book) in
        (0..4usize).flat_map(|shelf| (0..13 - 2 * (shelf % 3)).map(move |book| (shelf, book)))
    {
        let (x, y, whim) = (0.095 * book as f32 - 0.64, shelves[shelf], (book + 5 * shelf) as f32);
        made.block(
            [x, y, -0.07 * shade(whim)],
            [x + 0.085, y + 0.3 * shade(1.7 * whim), 0.15],
            cloth(0.6 * GLAZES[(book * book / 3 + shelf) % 4]),
        );
    }
}

fn hearth(made: &mut Made) {
    made.block([-0.92, 0.0, -0.55], [0.92, 0.06, 0.35], stone(0.17));
    [-1.0, 1.0].into_iter().for_each(|side| {
        made.block([0.55 * side, 0.0, -0.25], [0.88 * side, 1.15, 0.35], stone(0.26))
    });
    made.block([-0.56, 0.0, 0.25], [0.56, 1.15, 0.35], stone(0.05));
    made.block([-0.96, 1.15, -0.34], [0.96, 1.33, 0.35], timber());
    made.block([-0.72, 1.33, -0.15], [0.72, ROOM_HEIGHT_M, 0.35], stone(0.26));
    for (x, yaw, height_m) in [(-0.17, 25.0, 0.38), (0.0, -30.0, 0.55), (0.18, 5.0, 0.32)] {
        made.boxes.add([0.5 * x, 0.13 + 0.1 * x, 0.0], [0.6, 0.1, 0.1], [yaw, 30.0, 0.0], timber());
        made.flame([x, 0.14, 0.0], height_m);
    }
    [-0.7, 0.62]
        .into_iter()
        .enumerate()
        .for_each(|(glaze, x)| jug(made, [x, 1.33, -0.25], glaze, 0.8));
    made.lamps
        .push(Lamp { intensity: vec3(5.0, 2.2, 0.7), ..Lamp::flame(vec3(0.0, 0.7, -0.75), 5.0) });
    made.obstacle([-0.9, 0.0, -0.3], [0.9, ROOM_HEIGHT_M, 0.35]);
}

fn settle(made: &mut Made) {
    trestle(made, [0.0; 2], [0.75, 0.24], 0.45);
    made.block([-0.75, 0.45, 0.2], [0.75, 1.05, 0.24], boards(0.8 * PINE));
    made.lump([0.0, 0.49, -0.02], [0.7, 0.045, 0.2], 0.5, cloth(vec3(0.25, 0.06, 0.04)));
    made.block([-0.42, 1.45, 0.21], [0.42, 2.05, 0.24], Paint::plain(vec3(0.3, 0.19, 0.05)));
    for (low, high, albedo) in
        [(1.5, 1.72, vec3(0.08, 0.13, 0.05)), (1.72, 2.0, vec3(0.25, 0.33, 0.42))]
    {
        made.block([-0.37, low, 0.2], [0.37, high, 0.24], cloth(albedo));
    }
    made.obstacle([-0.75, 0.0, -0.24], [0.75, 1.0, 0.24]);
}
