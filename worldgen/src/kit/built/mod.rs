//! The built-in models of tiles, in timber and stone. Each that has a front faces north.

mod crypt;
mod furniture;
mod houses;
mod streets;
mod walls;
mod yards;

use glam::{Affine3A, Vec2, Vec3, vec3};

use super::{Lamp, STEPS};
use crate::{
    Anchor, Glow, Mesh, Paint, Solid, Vertex,
    carpentry::{Parts, cloth},
    model::Bounds,
    texture::Pattern,
};

/// The cells that streets and houses are made for, and those of rooms and dungeons.
const TOWN_CELL_M: f32 = 8.0;
pub(crate) const INDOOR_CELL_M: f32 = 2.0;
pub(super) const ROOM_HEIGHT_M: f32 = 3.1;

type Maker = fn(&mut Made);

/// Each model's name, the cell that it is scaled with if any, and how it is made.
fn all() -> impl Iterator<Item = (&'static str, Option<f32>, Maker)> {
    let groups = [
        (houses::ALL, Some(TOWN_CELL_M)),
        (streets::ALL, Some(TOWN_CELL_M)),
        (walls::ALL, Some(INDOOR_CELL_M)),
        (yards::ALL, None),
        (furniture::ALL, None),
        (crypt::ALL, None),
    ];
    groups
        .into_iter()
        .flat_map(|(group, cell_m)| group.iter().map(move |&(name, maker)| (name, cell_m, maker)))
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|(name, ..)| name)
}

pub(crate) fn make(name: &str) -> Option<Made> {
    let (_, cell_m, maker) = all().find(|it| it.0 == name)?;
    Some(Made { cell_m, ..Made::by(maker) })
}

/// A model while it is made.
#[derive(Default)]
pub(crate) struct Made {
    pub mesh: Mesh,
    pub colliders: Vec<Solid>,
    pub lamps: Vec<Lamp>,
    pub cell_m: Option<f32>,
    /// Boxes that are not in the mesh yet.
    boxes: Parts,
}

impl Made {
    fn by(maker: impl FnOnce(&mut Self)) -> Self {
        let mut made = Self::default();
        maker(&mut made);
        made.mesh.append(&made.boxes.0.drain(..).collect());
        made
    }

    /// Makes something in an anchor's own space.
    fn at(&mut self, anchor: Anchor, maker: impl FnOnce(&mut Self)) {
        let own = Self::by(maker);
        self.mesh.add(&own.mesh, anchor.placement());
        self.colliders.extend(own.colliders.iter().map(|it| anchor.solid(it)));
        self.lamps
            .extend(own.lamps.iter().map(|it| Lamp { position: anchor.point(it.position), ..*it }));
    }

    /// The same at a point, facing a side.
    fn facing(&mut self, position: [f32; 3], side: usize, maker: impl FnOnce(&mut Self)) {
        self.at(Anchor { position: position.into(), facing: STEPS[side].as_vec2() }, maker);
    }

    fn block(&mut self, a: [f32; 3], b: [f32; 3], paint: Paint) {
        self.boxes.block(a, b, paint);
    }

    /// A collider that is not drawn.
    fn obstacle(&mut self, a: [f32; 3], b: [f32; 3]) {
        self.colliders.push(Bounds::holding([a.into(), b.into()]).solid());
    }

    /// A block that is also a collider.
    fn solid(&mut self, a: [f32; 3], b: [f32; 3], paint: Paint) {
        self.block(a, b, paint);
        self.obstacle(a, b);
    }

    fn beam(&mut self, from: [f32; 3], to: [f32; 3], size: [f32; 2], paint: Paint) {
        self.boxes.beam(from.into(), to.into(), size, paint);
    }

    /// A round, upright thing, from the heights and radii of its rings.
    fn turned(&mut self, foot: [f32; 3], rings: &[[f32; 2]], paint: Paint) {
        let rings: Vec<_> =
            rings.iter().map(|&[y, radius_m]| [y, radius_m, radius_m, 0.0]).collect();
        self.mesh.add_turned(Affine3A::from_translation(foot.into()), paint, &rings);
    }

    /// A rounded thing by its middle and half its size.
    fn lump(&mut self, centre: [f32; 3], half: [f32; 3], roundness: f32, paint: Paint) {
        let placement =
            Affine3A::from_translation(centre.into()) * Affine3A::from_scale(half.into());
        self.mesh.add_rounded(placement, roundness, paint);
    }

    /// A level face between two corners of the plan, seen from above.
    fn paving(&mut self, a: Vec2, b: Vec2, y: f32, paint: Paint) {
        let (min, max) = (a.min(b), a.max(b));
        let corners = [min, min.with_y(max.y), max, max.with_y(min.y)];
        self.mesh.add_face(&corners.map(|it| vec3(it.x, y, it.y)), paint);
    }

    /// Makes something that shines. What shines always also takes its object's dye, if `is_dyed`.
    fn glowing(&mut self, glow: Glow, is_dyed: bool, maker: impl FnOnce(&mut Self)) {
        let mut own = Self::by(maker).mesh;
        own.vertices.iter_mut().for_each(|it| *it = it.finished(glow, f32::from(is_dyed)));
        self.mesh.append(&own);
    }

    /// A fire of this height: a tongue that sways, and three smaller ones that lean out of it.
    fn flame(&mut self, foot: [f32; 3], height_m: f32) {
        let whim = 40.0 * (foot[0] + height_m);
        self.tongue(foot.into(), height_m, Vec2::from_angle(whim) * 0.08);
        for number in (1..4u8).map(f32::from) {
            let out = Vec2::from_angle(whim + 2.1 * number);
            let at = Vec3::from(foot) + vec3(out.x, 0.0, out.y) * 0.1 * height_m;
            self.tongue(at, height_m * (0.4 + 0.1 * number), out * 0.22);
        }
    }

    /// Yellow at its foot and red at its tip, which stands aside by `lean` of its height.
    fn tongue(&mut self, foot: Vec3, height_m: f32, lean: Vec2) {
        let rings = [[0.0, 0.0], [0.1, 0.13], [0.28, 0.17], [0.5, 0.11], [0.75, 0.045], [1.0, 0.0]];
        self.glowing(Glow::Always, false, |made| {
            made.turned([0.0; 3], &rings, iron());
            for vertex in &mut made.mesh.vertices {
                let up = vertex.position.y;
                let aside = lean * up + lean.perp() * 2.0 * up * (1.0 - up) * (1.0 - 2.0 * up);
                let position = foot + (vertex.position + vec3(aside.x, 0.0, aside.y)) * height_m;
                let albedo =
                    vec3(1.0, 0.5, 0.08).lerp(vec3(0.5, 0.025, 0.002), (1.5 * up).min(1.0));
                *vertex = Vertex::new(position, vertex.normal(), Vec2::ZERO, Paint::plain(albedo));
            }
        });
    }

    /// An iron lantern round this point.
    fn lantern(&mut self, [x, y, z]: [f32; 3], glow: Glow) {
        self.glowing(glow, false, |made| {
            made.block([x - 0.09, y - 0.13, z - 0.09], [x + 0.09, y + 0.13, z + 0.09], lamplight())
        });
        self.boxes.post([x, z], [y - 0.17, y - 0.13], 0.22, iron());
        self.turned([x, y + 0.13, z], &[[0.0, 0.0], [0.0, 0.19], [0.13, 0.03], [0.2, 0.0]], iron());
        for corner in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            self.boxes.post(
                [x + 0.09 * corner[0], z + 0.09 * corner[1]],
                [y - 0.13, y + 0.13],
                0.025,
                iron(),
            );
        }
    }

    /// A plank door in a wall whose face is at z = 0.
    fn door(&mut self, x: f32, albedo: Vec3, surround: Paint) {
        for plank in (0..5u8).map(f32::from) {
            let (left, paint) = (x - 0.55 + 0.22 * plank, boards(albedo * shade(plank)));
            self.block([left + 0.005, 0.0, -0.04], [left + 0.215, 2.1, 0.02], paint);
        }
        for y in [0.45, 1.65] {
            self.block([x - 0.55, y, -0.055], [x + 0.3, y + 0.06, 0.0], iron());
        }
        self.lump([x + 0.4, 1.05, -0.07], [0.04; 3], 1.0, iron());
        for side in [-1.0, 1.0] {
            self.block([x + 0.55 * side, 0.0, -0.12], [x + 0.75 * side, 2.1, 0.0], surround);
        }
        self.block([x - 0.85, 2.1, -0.15], [x + 0.85, 2.36, 0.0], surround);
    }

    fn barrel(&mut self, foot: [f32; 3]) {
        let staves = [
            [0.0, 0.0],
            [0.0, 0.27],
            [0.25, 0.335],
            [0.45, 0.35],
            [0.65, 0.335],
            [0.9, 0.27],
            [0.9, 0.24],
            [0.86, 0.24],
            [0.86, 0.0],
        ];
        self.turned(foot, &staves, boards(vec3(0.17, 0.105, 0.055)));
        for (y, radius_m) in [(0.08, 0.305), (0.27, 0.348), (0.59, 0.348), (0.78, 0.305)] {
            self.turned(foot, &[[y, radius_m], [y + 0.045, radius_m]], iron());
        }
        let [x, y, z] = foot;
        self.obstacle([x - 0.3, y, z - 0.3], [x + 0.3, y + 0.9, z + 0.3]);
    }

    fn crate_of(&mut self, [x, y, z]: [f32; 3], side_m: f32) {
        let half = side_m / 2.0;
        self.solid(
            [x - half, y, z - half],
            [x + half, y + side_m, z + half],
            boards(vec3(0.21, 0.145, 0.08)),
        );
        for side in 0..4 {
            self.facing([x, y, z], side, |made| {
                let (z, batten) = (-half - 0.012, boards(vec3(0.13, 0.085, 0.048)));
                made.beam([-half, 0.08, z], [half, side_m - 0.08, z], [0.025, 0.08], batten);
                for y in [0.0, side_m - 0.08] {
                    made.block([-half, y, z - 0.015], [half + 0.025, y + 0.085, -half], batten);
                }
            });
        }
    }

    /// Leaves in a ball of this radius, flattened by `squash`.
    fn greenery(&mut self, centre: [f32; 3], half: [f32; 3], albedo: Vec3) {
        self.lump(centre, half, 0.85, Paint::new(albedo, Pattern::Gravel));
    }
}

/// A brightness near 1 that differs from each number to the next.
fn shade(number: f32) -> f32 {
    0.82 + 0.36 * (number * 0.618).rem_euclid(1.0)
}

fn boards(albedo: Vec3) -> Paint {
    Paint::new(albedo, Pattern::Boards)
}

fn timber() -> Paint {
    boards(vec3(0.062, 0.04, 0.026))
}

fn iron() -> Paint {
    Paint::plain(Vec3::splat(0.025))
}

fn plaster(albedo: Vec3) -> Paint {
    cloth(albedo)
}

fn lamplight() -> Paint {
    Paint::plain(vec3(0.9, 0.48, 0.16))
}
