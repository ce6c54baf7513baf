//! The built-in car: a small coupé, which faces +Z as a glTF file's would.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use crate::{
    Glow, Mesh, Paint, Vertex,
    math::{mix, smoothstep},
    model::{Model, Part},
};

const LACQUER: Vec3 = vec3(0.015, 0.085, 0.1);
const CREAM: Vec3 = vec3(0.5, 0.46, 0.36);
const GLASS: Vec3 = vec3(0.03, 0.042, 0.055);
const STEEL: Vec3 = Vec3::splat(0.36);
const RUBBER: Vec3 = Vec3::splat(0.018);

/// The front left wheel's middle. Its height is the tyre's radius.
const HUB: Vec3 = vec3(0.78, 0.34, 1.25);
const ARCH_M: f32 = 0.41;
/// The body reaches this far ahead and behind, and to each side.
const END_M: f32 = 2.03;
const SIDE_M: f32 = 0.88;

/// The car of a level whose preset names no model of its own.
pub fn built_car() -> Model {
    let mut body = Mesh::default();
    coachwork(&mut body);
    cabin(&mut body);
    nose_and_tail(&mut body);
    [-1.0, 1.0].into_iter().for_each(|side| flank(&mut body, side));
    let hubs = [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];
    let wheels = hubs.into_iter().enumerate().map(|(number, [x, z])| {
        Part::from(wheel(HUB * vec3(x, 1.0, z))).named(&format!("wheel {number}"))
    });
    wheels.chain([body.into()]).collect::<Vec<_>>().into()
}

fn lump(mesh: &mut Mesh, centre: [f32; 3], half: [f32; 3], roundness: f32, albedo: Vec3) {
    let placement = Affine3A::from_translation(centre.into()) * Affine3A::from_scale(half.into());
    mesh.add_rounded(placement, roundness, Paint::plain(albedo));
}

/// The body's outline at a point along it: from the left sill, over the top, to the right one.
fn section(z: f32) -> Vec<Vec3> {
    let (along, tip) = (z.abs() / END_M, smoothstep(END_M - 0.22, END_M + 0.1, z.abs()));
    let width = SIDE_M - 0.07 * smoothstep(0.7, 1.0, along) - 0.06 * tip;
    let belt = 0.95 - smoothstep(0.45, 1.3, along) * if z > 0.0 { 0.15 } else { 0.07 } - 0.07 * tip;
    let from_axle = z.abs() - HUB.z;
    let sill = match ARCH_M * ARCH_M - from_axle * from_axle {
        squared if squared > 0.0 => HUB.y + squared.sqrt(),
        _ => 0.25 + 0.1 * smoothstep(0.8, 1.0, along),
    };
    let left = [
        (width - 0.06 * smoothstep(0.5, 0.25, sill), sill),
        (width, (sill + 0.01).max(0.5)),
        (width, (sill + 0.02).max(belt - 0.17)),
        (width - 0.025, belt - 0.06),
        (width - 0.09, belt - 0.005),
        (0.45 * width, belt + 0.03),
    ]
    .map(|(x, y)| vec3(x, y, z));
    left.into_iter().chain(left.into_iter().rev().map(|it| it.with_x(-it.x))).collect()
}

/// One skin through the sections, closed at both ends, over a dark chassis that fills the arches.
fn coachwork(mesh: &mut Mesh) {
    const SPANS: u8 = 100;
    let sections: Vec<_> = (0..=SPANS)
        .map(|step| section(mix(-END_M, END_M, f32::from(step) / f32::from(SPANS))))
        .collect();
    let (last, across, paint) = (sections.len() - 1, sections[0].len(), Paint::plain(LACQUER));
    for (i, j) in (0..=last).flat_map(|i| (0..across).map(move |j| (i, j))) {
        let point = |i: usize, j: usize| sections[i.min(last)][j.min(across - 1)];
        let round = point(i, j + 1) - point(i, j.saturating_sub(1));
        // The arches are cut out of the flanks, and must not bend their shading.
        let upper = j.clamp(3, across - 4);
        let onwards = point(i + 1, upper) - point(i.saturating_sub(1), upper);
        let (here, next) = (mesh.vertices.len() as u32, (mesh.vertices.len() + across) as u32);
        mesh.vertices.push(Vertex::new(point(i, j), round.cross(onwards), Vec2::ZERO, paint));
        if i < last && j + 1 < across {
            mesh.indices.extend([here, here + 1, next + 1, here, next + 1, next]);
        }
    }
    mesh.add_face(&sections[last], paint);
    mesh.add_face(&Vec::from_iter(sections[0].iter().rev().copied()), paint);
    lump(mesh, [0.0, 0.5, 0.0], [0.65, 0.27, 1.75], 0.1, RUBBER);
    for z in [-0.83, 0.83, -1.68, 1.68] {
        lump(mesh, [0.0, 0.53, z], [0.8, 0.22, 0.02], 0.1, RUBBER);
    }
}

/// Four sloping walls with windows in them, and the roof.
fn cabin(mesh: &mut Mesh) {
    let corners = |x: f32, y: f32, [back, front]: [f32; 2]| {
        [vec3(-x, y, front), vec3(x, y, front), vec3(x, y, back), vec3(-x, y, back)]
    };
    let (low, high) = (corners(0.79, 0.91, [-1.45, 0.9]), corners(0.61, 1.42, [-0.88, 0.3]));
    // The windscreen, the left side, the back and the right side: where their panes begin and end.
    let panes: [&[[f32; 2]]; 4] = [
        &[[0.05, 0.95]],
        &[[0.04, 0.52], [0.56, 0.86]],
        &[[0.1, 0.9]],
        &[[0.14, 0.44], [0.48, 0.96]],
    ];
    for (wall, panes) in panes.into_iter().enumerate() {
        let [a, b, c, d] = [low[wall], low[(wall + 1) % 4], high[(wall + 1) % 4], high[wall]];
        let out = (b - a).cross(c - a).normalize();
        mesh.add_face(&[a, b, c, d], Paint::plain(LACQUER));
        for &[from, to] in panes {
            for (rim, proud_m, albedo) in [(0.012, 0.003, STEEL), (0.0, 0.006, GLASS)] {
                let (from, to, foot, top) =
                    (from - rim, to + rim, 0.2 - 3.0 * rim, 0.86 + 3.0 * rim);
                let pane = [(from, foot), (to, foot), (to, top), (from, top)]
                    .map(|(along, up)| a.lerp(b, along).lerp(d.lerp(c, along), up) + out * proud_m);
                mesh.add_face(&pane, Paint::plain(albedo));
            }
        }
    }
    lump(mesh, [0.0, 1.425, -0.29], [0.645, 0.045, 0.635], 0.35, CREAM);
}

/// Bumpers, the grille, plates and lamps.
fn nose_and_tail(mesh: &mut Mesh) {
    for end in [-1.0, 1.0] {
        lump(mesh, [0.0, 0.42, 1.89 * end], [0.835, 0.05, 0.21], 0.3, STEEL);
        lump(mesh, [0.0, 0.33, 1.85 * end], [0.74, 0.06, 0.18], 0.3, RUBBER);
    }
    lump(mesh, [0.0, 0.63, END_M], [0.72, 0.115, 0.012], 0.2, RUBBER);
    for y in [0.57, 0.63, 0.69] {
        lump(mesh, [0.0, y, END_M], [0.42, 0.008, 0.02], 0.3, STEEL);
    }
    lump(mesh, [0.0, 0.66, -END_M], [0.72, 0.085, 0.008], 0.2, RUBBER);
    lump(mesh, [0.0, 0.66, -END_M], [0.22, 0.055, 0.016], 0.1, CREAM);
    lump(mesh, [-0.5, 0.28, -1.95], [0.035, 0.035, 0.13], 0.7, STEEL);
    let mut lamps = Mesh::default();
    for side in [-1.0, 1.0] {
        lump(mesh, [0.57 * side, 0.63, END_M], [0.105, 0.105, 0.025], 1.0, STEEL);
        lump(
            &mut lamps,
            [0.57 * side, 0.63, END_M],
            [0.085, 0.085, 0.045],
            1.0,
            vec3(0.9, 0.8, 0.55),
        );
        lump(mesh, [0.48 * side, 0.66, -END_M], [0.12, 0.05, 0.025], 0.3, vec3(0.45, 0.015, 0.01));
        lump(mesh, [0.655 * side, 0.66, -END_M], [0.045, 0.05, 0.025], 0.3, vec3(0.55, 0.18, 0.01));
    }
    lamps.vertices.iter_mut().for_each(|it| *it = it.finished(Glow::ByNight, 0.0));
    mesh.append(&lamps);
}

/// A door's seams and handle, a stripe and a mirror.
fn flank(mesh: &mut Mesh, side: f32) {
    let x = SIDE_M * side;
    for z in [-0.4, 0.72] {
        lump(mesh, [x, 0.64, z], [0.003, 0.16, 0.006], 0.1, RUBBER);
    }
    lump(mesh, [x, 0.52, 0.0], [0.005, 0.025, 0.84], 0.1, CREAM);
    lump(mesh, [x, 0.77, -0.26], [0.018, 0.012, 0.07], 0.5, STEEL);
    lump(mesh, [0.85 * side, 1.02, 0.58], [0.07, 0.045, 0.025], 0.6, STEEL);
    lump(mesh, [0.8 * side, 0.97, 0.58], [0.025, 0.05, 0.012], 0.5, RUBBER);
}

fn wheel(hub: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    // A quarter turn about the axle puts a corner of the tread at the very bottom.
    let lying = Affine3A::from_rotation_translation(Quat::from_rotation_z(FRAC_PI_2), hub);
    let tyre =
        [[-0.1, 0.2], [-0.12, 0.28], [-0.08, HUB.y], [0.08, HUB.y], [0.12, 0.28], [0.1, 0.2]];
    let dish =
        [[-0.125, 0.0], [-0.085, 0.08], [-0.11, 0.215], [0.11, 0.215], [0.085, 0.08], [0.125, 0.0]];
    for (rings, albedo) in [(tyre, RUBBER), (dish, STEEL)] {
        let rings = rings.map(|[y, radius_m]| [y, radius_m, radius_m, 0.0]);
        mesh.add_turned(lying, Paint::plain(albedo), &rings);
    }
    for hole in (0..5u8).map(|number| 0.135 * Vec2::from_angle(f32::from(number) * TAU / 5.0)) {
        let centre = hub + vec3(0.0, hole.y, hole.x);
        lump(&mut mesh, centre.into(), [0.108, 0.035, 0.035], 0.6, RUBBER);
    }
    mesh
}
