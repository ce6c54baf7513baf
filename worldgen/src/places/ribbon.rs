//! What a track is made of: a ribbon of road with kerbs and verges, rails round its bends, and a gantry.

use glam::{Vec3, Vec3Swizzles, vec3};

use super::{Frame, Track};
use crate::{
    Mesh, Paint, Solid,
    carpentry::{Parts, cloth, wood},
    texture::Pattern,
};

/// Past the road's edge: where the kerb ends, and where the verge has sunk into the ground.
const KERB_M: f32 = 0.9;
pub(super) const VERGE_M: f32 = 2.2;
/// The ground lies this far under the road.
pub(super) const BEDDED_M: f32 = 0.12;
/// Bends tighter than these radii have kerbs, and rails on their outsides.
const BENDS_M: [f32; 2] = [110.0, 75.0];

const WHITE: Vec3 = vec3(0.55, 0.54, 0.5);
const RED: Vec3 = vec3(0.4, 0.045, 0.03);

impl Track {
    /// The faces that are driven on between two frames, from left to right, each with its paint.
    pub fn faces(
        &self,
        [near, far]: [Frame; 2],
    ) -> impl Iterator<Item = ([Vec3; 4], Paint)> + use<> {
        let (half_m, number) = (
            self.width_m / 2.0,
            (near.lap_m / self.length_m * self.frames.len() as f32 + 0.5) as u32,
        );
        let [asphalt, line] =
            [vec3(0.062, 0.062, 0.064), WHITE].map(|it| Paint::new(it, Pattern::Soil));
        let verge = Paint::new(vec3(0.17, 0.15, 0.115), Pattern::Gravel);
        let stripe = Paint::new(if number % 2 == 0 { WHITE } else { RED }, Pattern::Snow);
        let kerb = if near.curvature.abs() * BENDS_M[0] > 1.0 { stripe } else { verge };
        // Each as how far it reaches from the centreline, and how far it has dropped there.
        let bands = [
            (half_m - 0.4, 0.0, asphalt),
            (half_m - 0.25, 0.0, line),
            (half_m, 0.0, asphalt),
            (half_m + KERB_M, -0.02, kerb),
            (half_m + VERGE_M, -2.0 * BEDDED_M, verge),
        ];
        (0..bands.len()).flat_map(move |band| {
            let (outer, inner) =
                (bands[band], band.checked_sub(1).map_or((0.0, 0.0, asphalt), |it| bands[it]));
            [([inner, outer], 1.0), ([outer, inner], -1.0)].map(|([left, right], side)| {
                let corners = [(near, left), (near, right), (far, right), (far, left)];
                (
                    corners
                        .map(|(frame, (aside_m, above_m, _))| frame.point(side * aside_m, above_m)),
                    outer.2,
                )
            })
        })
    }

    /// Rails, and the gantry and the grandstand at the start line, which are both drawn and collided with.
    pub fn fittings(&self) -> Vec<Solid> {
        let (mut parts, out_m) = (Parts::default(), self.width_m / 2.0 + VERGE_M + 0.3);
        let steel = Paint::new(vec3(0.3, 0.31, 0.32), Pattern::Snow);
        for [near, far] in self.spans().filter(|[near, _]| near.curvature.abs() * BENDS_M[1] > 1.0)
        {
            let at = |frame: Frame, y: f32| {
                frame.point(-out_m * near.curvature.signum(), 0.0) + Vec3::Y * y
            };
            [0.3, 0.62]
                .into_iter()
                .for_each(|y| parts.beam(at(near, y), at(far, y), [0.07, 0.24], steel));
            parts.post(
                [at(near, 0.0).x, at(near, 0.0).z],
                [-1.5, 0.8].map(|y| at(near, y).y),
                0.14,
                wood(),
            );
        }
        let mut gantry = Parts::default();
        for x in [-out_m, out_m] {
            gantry.post([x, 0.0], [-1.0, 7.0], 0.4, wood());
            gantry.beam(vec3(x, 3.8, 0.0), vec3(0.8 * x, 5.3, 0.0), [0.2; 2], wood());
        }
        [5.3, 6.7]
            .into_iter()
            .for_each(|y| gantry.block([-out_m, y - 0.1, -0.12], [out_m, y + 0.1, 0.12], wood()));
        for (column, row) in (0..26u8).flat_map(|column| (0..2u8).map(move |row| (column, row))) {
            let (x, y) = (out_m * (f32::from(column) / 13.0 - 1.0), 5.4 + 0.6 * f32::from(row));
            gantry.block([x, y, -0.03], [x + out_m / 13.0, y + 0.6, 0.03], chequer(column + row));
        }
        grandstand(&mut gantry, out_m + 1.5);
        let start = self.frames[0].anchor(0.0);
        parts.0.into_iter().chain(gantry.0.iter().map(|solid| start.solid(solid))).collect()
    }

    /// All of it, about the start line's position.
    pub fn mesh(&self) -> Mesh {
        let (mut mesh, origin) = (Mesh::default(), self.frames[0].position);
        let mut add =
            |corners: [Vec3; 4], paint| mesh.add_face(&corners.map(|it| it - origin), paint);
        self.spans()
            .flat_map(|span| self.faces(span))
            .for_each(|(corners, paint)| add(corners, paint));
        let mut mark = |lap_m: [f32; 2], [left, right]: [f32; 2], paint| {
            let [near, far] = lap_m.map(|it| self.frame_at(it));
            add(
                [(near, left), (near, right), (far, right), (far, left)]
                    .map(|(it, aside_m)| it.point(aside_m, 0.004)),
                paint,
            );
        };
        let square_m = (self.width_m - 0.8) / 16.0;
        for (column, row) in (0..16u8).flat_map(|column| (0..2u8).map(move |row| (column, row))) {
            let [x, z] = [f32::from(column) - 8.0, f32::from(row) - 1.0]
                .map(|it| [it * square_m, (it + 1.0) * square_m]);
            mark(z, x, chequer(column + row));
        }
        for place in 0..6 {
            let frame = self.nearest(self.grid(place).position.xz());
            let aside_m = (self.grid(place).position - frame.position).dot(frame.right);
            mark(
                [2.6, 2.75].map(|it| frame.lap_m + it),
                [aside_m - 1.2, aside_m + 1.2],
                chequer(0),
            );
        }
        let fittings =
            self.fittings().into_iter().map(|it| Solid { centre: it.centre - origin, ..it });
        mesh.append(&fittings.collect());
        mesh
    }
}

/// Tiers of benches under an awning, with a row of flags, from this far to the right of the start line.
fn grandstand(parts: &mut Parts, x: f32) {
    const HALF_M: f32 = 10.0;
    let boards = Paint::new(vec3(0.2, 0.14, 0.08), Pattern::Boards);
    for tier in (0..6u8).map(f32::from) {
        let (near, y) = (x + 0.8 * tier, 0.38 * (tier + 1.0));
        parts.block([near, -0.5, -HALF_M], [near + 0.8, y - 0.06, HALF_M], wood());
        parts.block([near - 0.05, y - 0.06, -HALF_M - 0.1], [near + 0.8, y, HALF_M + 0.1], boards);
    }
    for stripe in (0..21u8).map(f32::from) {
        let (z, paint) = (stripe - HALF_M, cloth(if stripe % 2.0 == 0.0 { RED } else { WHITE }));
        parts.beam(vec3(x - 0.4, 4.3, z), vec3(x + 5.2, 5.2, z), [1.0, 0.04], paint);
        parts.block([x - 0.44, 3.95, z - 0.48], [x - 0.4, 4.3, z + 0.48], paint);
    }
    let colours = [RED, vec3(0.5, 0.36, 0.05), vec3(0.04, 0.12, 0.3), WHITE, vec3(0.05, 0.2, 0.08)];
    for (z, albedo) in
        [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| share * HALF_M).into_iter().zip(colours)
    {
        parts.post([x - 0.15, z], [-0.5, 4.3], 0.14, wood());
        parts.post([x + 4.9, z], [-0.5, 8.0], 0.14, wood());
        let flag =
            |i: f32| vec3(x + 4.9 + 0.12 * libm::sinf(1.6 * i + z), 7.4 - 0.04 * i, z - 0.4 * i);
        (0..5u8).map(f32::from).for_each(|i| {
            parts.beam(flag(i), flag(i + 1.0), [0.03, 1.0 - 0.18 * i], cloth(albedo))
        });
    }
}

fn chequer(number: u8) -> Paint {
    cloth(if number.is_multiple_of(2) { WHITE } else { Vec3::splat(0.02) })
}
