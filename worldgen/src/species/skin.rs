//! Meshes a turtle's drawing: tubes round its wood, and cards for its sprigs.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Species,
    turtle::{Drawing, Joint, Sprig},
};
use crate::{
    Mesh, Paint, Vertex,
    math::{mix, pow, saturate, turn},
    seed::unit,
};

/// For each LOD: the thinnest branch that is kept, as a share of the height; the most sides of a
/// tube; and the most triangles of leaves.
const THINNEST: [f32; 2] = [0.0007, 0.0026];
const MOST_SIDES: [f32; 2] = [10.0, 5.0];
const MOST_LEAF_TRIANGLES: [usize; 2] = [5000, 700];

/// How far the root goes down, as a share of the height: under any slope that a tree stands on.
const ROOT: f32 = 0.06;
const BANDS: usize = 8;

/// The outline of the leaves, which says how deep in the crown a point lies.
struct Crown {
    height: f32,
    base: f32,
    radii: [f32; BANDS + 1],
    longest: f32,
}

impl Crown {
    fn of(drawing: &Drawing) -> Self {
        let tips = || {
            drawing.sprigs.iter().map(|sprig| sprig.position + sprig.heading * 0.7 * sprig.length)
        };
        let height = tips()
            .chain(drawing.joints.iter().map(|joint| joint.position))
            .map(|at| at.y)
            .fold(1e-3, f32::max);
        let longest = drawing.joints.iter().map(|joint| joint.along).fold(1e-3, f32::max);
        let mut crown = Self {
            height,
            base: tips().map(|at| at.y).fold(0.99 * height, f32::min),
            radii: [0.03 * height; BANDS + 1],
            longest,
        };
        for tip in tips() {
            let band = (crown.share(tip) * BANDS as f32 + 0.5) as usize;
            crown.radii[band] = crown.radii[band].max(tip.xz().length());
        }
        crown
    }

    fn share(&self, point: Vec3) -> f32 {
        saturate((point.y - self.base) / (self.height - self.base))
    }

    /// The way out of the crown at a point, and the share of the sky that reaches there.
    fn light(&self, point: Vec3) -> (Vec3, f32) {
        let up = self.share(point);
        let plan = point.xz() / self.radii[(up * BANDS as f32 + 0.5) as usize];
        let exposure = saturate(plan.length_squared() + up * up * up);
        (Vec3::new(plan.x, 0.1 + 0.8 * up, plan.y), mix(0.3, 1.0, exposure) * mix(0.7, 1.0, up))
    }
}

/// The last ring of a branch so far.
#[derive(Clone, Copy, Default)]
struct Ring {
    first: u32,
    sides: u32,
    /// How often the bark goes round, and its repeats for each unit of length.
    wraps: f32,
    per_length: f32,
    /// Where along the wood the branch began.
    start: f32,
    left: Vec3,
}

pub(super) fn mesh(drawing: &Drawing, species: &Species, lod: usize) -> Mesh {
    let crown = Crown::of(drawing);
    let cards = drawing.sprigs.len() * species.foliage.pieces as usize;
    let count = 3 * drawing.joints.len() + 2 * cards;
    let mut mesh = Mesh {
        vertices: Vec::with_capacity(2 * count + 256),
        indices: Vec::with_capacity(6 * count + 1024),
    };
    add_wood(&mut mesh, drawing, species, &crown, lod);
    add_leaves(&mut mesh, drawing, species, &crown, lod);
    mesh
}

fn add_wood(mesh: &mut Mesh, drawing: &Drawing, species: &Species, crown: &Crown, lod: usize) {
    let (joints, wood) = (&drawing.joints, &species.wood);
    let trunk = wood.radius * crown.height;
    let paint = Paint::new(wood.albedo.0.into(), wood.pattern);
    let radius =
        |load: f32| if load > 0.0 { trunk * pow(load / joints[0].load, wood.taper) } else { 0.0 };
    let mut next = vec![0; joints.len()];
    (1..joints.len()).filter(|&i| !joints[i].forks).for_each(|i| next[joints[i].parent] = i);

    let mut add_ring = |before: Option<Ring>, ring: Ring, joint: &Joint, radius: f32| {
        let first = mesh.vertices.len() as u32;
        let up = joint.left.cross(joint.heading);
        let openness = if drawing.sprigs.is_empty() {
            1.0
        } else {
            crown.light(joint.position).1.max(0.8 - 2.0 * crown.share(joint.position))
        };
        let flex = saturate(1.0 - 12.0 * radius / trunk.max(1e-6))
            * saturate(joint.position.xz().length() / (0.2 * crown.height));
        let (step, mut way) = (turn(TAU / ring.sides as f32), Vec2::X);
        let blank = Vertex::new(Vec3::ZERO, Vec3::Y, Vec2::ZERO, paint).swaying(
            openness,
            joint.along / crown.longest,
            0.5 * flex,
        );
        mesh.vertices.extend((0..ring.sides + 1).map(|side| {
            let normal = joint.left * way.x + up * way.y;
            let uv = Vec2::new(
                ring.wraps * side as f32 / ring.sides as f32,
                (joint.along - ring.start) * ring.per_length,
            );
            way = step.rotate(way);
            blank.at(joint.position + normal * radius, normal, uv)
        }));
        for (below, above) in before
            .iter()
            .flat_map(|before| (0..ring.sides).map(|side| (before.first + side, first + side)))
        {
            mesh.indices.extend_from_slice(
                &[below, above, below + 1, below + 1, above, above + 1]
                    [..if radius > 0.0 { 6 } else { 3 }],
            );
        }
        Ring { first, left: joint.left, ..ring }
    };

    let mut rings: Vec<Option<Ring>> = vec![None; joints.len()];
    for (i, joint) in joints.iter().enumerate().skip(1) {
        let (parent, mut before) = (&joints[joint.parent], rings[joint.parent]);
        if joint.forks {
            let thickest = radius(joint.load + joint.along - parent.along);
            if thickest < (THINNEST[lod] * crown.height).max(0.19 * trunk * lod as f32) {
                continue;
            }
            let share = thickest / trunk;
            let wraps = if thickest > 0.4 * trunk { 2.0 } else { 1.0 };
            let sides = (MOST_SIDES[lod] * share.sqrt()).max(3.0) as u32;
            let per_length = (wraps / (TAU * 1.6 * thickest)).min(Vertex::MOST_UV / crown.longest);
            let ring =
                Ring { first: 0, sides, wraps, per_length, start: parent.along, left: joint.left };
            let foot = |lift: f32| Joint {
                position: parent.position + joint.heading * lift,
                along: parent.along + lift,
                ..*joint
            };
            before = None;
            if joint.parent == 0 && joint.heading.y > 0.7 {
                let flare = 1.0 + wood.taper;
                before = Some(add_ring(
                    None,
                    ring,
                    &foot(-ROOT * crown.height),
                    thickest * flare * flare,
                ));
                before = Some(add_ring(before, ring, &foot(0.0), thickest * flare));
                before = Some(add_ring(
                    before,
                    ring,
                    &foot((2.5 * thickest).min(0.5 * joint.along)),
                    thickest,
                ));
            }
            before = before.or_else(|| Some(add_ring(None, ring, &foot(0.0), thickest)));
        }
        let Some(ring) = before else { continue };
        // A joint at which the branch all but carries straight on needs no ring.
        let onwards = (next[i] > 0).then(|| joints[next[i]].heading);
        if onwards.is_some_and(|heading| heading.dot(joint.heading) > [0.998, 0.95][lod])
            && i % 4 != 0
            && wood.taper > 0.3
        {
            rings[i] = before;
            continue;
        }
        let heading =
            (joint.heading + onwards.unwrap_or(joint.heading)).normalize_or(joint.heading);
        // Each ring starts on the side that the last one did, or a roll would wring the tube.
        let left = ring.left.reject_from_normalized(heading).normalize_or(joint.left);
        rings[i] = Some(add_ring(
            before,
            ring,
            &Joint { heading, left, ..*joint },
            onwards.map_or(0.0, |_| radius(joint.load)),
        ));
    }
}

fn add_leaves(mesh: &mut Mesh, drawing: &Drawing, species: &Species, crown: &Crown, lod: usize) {
    let foliage = &species.foliage;
    let pieces = foliage.pieces.div_ceil(1 + lod as u32);
    let columns = if foliage.fold == 0.0 || lod > 0 { 1 } else { 2 };
    let kept = (MOST_LEAF_TRIANGLES[lod] as f32
        / (2 * pieces * columns) as f32
        / drawing.sprigs.len() as f32)
        .min(1.0);
    // Fewer cards are larger, so that the crown stays as full.
    let enlargement = pow(kept.max(1e-3), -0.38);
    let is_kept = |&(i, _): &(usize, &Sprig)| unit((i as u32).wrapping_mul(0x9e37_79b9)) < kept;
    for (_, sprig) in drawing.sprigs.iter().enumerate().filter(is_kept) {
        let length = sprig.length * enlargement;
        let first = mesh.vertices.len() as u32;
        let foot = sprig.position - sprig.heading * 0.6 * (length - sprig.length);
        let half = 0.5 * foliage.width * length;
        let face = sprig.left.cross(sprig.heading);
        let albedo =
            Vec3::from(foliage.albedo.0) * (1.0 + Vec3::new(0.5, 0.35, 0.1) * (sprig.whim - 0.5));
        let paint = Paint::new(albedo, foliage.pattern);
        let grown = drawing.joints[sprig.joint].along / crown.longest;
        for piece in 0..pieces + 1 {
            let along = piece as f32 / pieces as f32;
            let middle = foot + (sprig.heading - Vec3::Y * foliage.droop * along) * length * along;
            let (outwards, openness) = crown.light(middle);

            // Normals bend out of the crown, so that it is lit as one body and not as shards.
            let normal = outwards + face * 0.55f32.copysign(face.dot(outwards));
            let blank = Vertex::new(middle, normal, Vec2::ZERO, paint).swaying(
                openness,
                grown,
                mix(if sprig.joint == 0 { 0.0 } else { 0.5 }, 1.0, along),
            );
            mesh.vertices.extend((0..columns + 1).map(|column| {
                let across = 2.0 * column as f32 / columns as f32 - 1.0;
                let hang = if columns == 2 { foliage.fold * across.abs() } else { 0.0 };
                let aside = sprig.left * across - face * hang;
                blank.moved(middle + aside * half, Vec2::new(0.5 + 0.5 * across, along))
            }));
        }
        for below in (0..pieces).flat_map(|piece| {
            (0..columns).map(move |column| first + piece * (columns + 1) + column)
        }) {
            let above = below + columns + 1;
            mesh.indices.extend([below, below + 1, above, below + 1, above + 1, above]);
        }
    }
}
