//! A square that things are dropped onto, each hiding what lies lower. It wraps round at its edges.
//!
//! Places and heights are in widths of the square, so a texture is the same at any resolution.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Texel;
use crate::{
    Grid,
    math::{mix, quantise, saturate},
    seed::Dice,
};

/// What shows at one point.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub height: f32,
    pub brightness: f32,
    /// From -1 to 1.
    pub tint: f32,
}

pub(super) struct Canvas {
    pub spots: Grid<Spot>,
}

impl Canvas {
    pub fn new(side: usize, spot: impl FnMut(usize, usize) -> Spot) -> Self {
        Self { spots: Grid::from_fn(side, side, spot) }
    }

    /// Offers each texel within `reach` of a point, by its offset, a spot to take if that is higher.
    fn drop(&mut self, centre: Vec2, reach: Vec2, spot: impl Fn(Vec2) -> Option<Spot>) {
        let side = self.spots.width();
        let [first, last] = [centre - reach, centre + reach].map(|at| at * side as f32 - 0.5);
        let first = first.ceil().as_ivec2();
        let last = last.floor().as_ivec2();
        let per_texel = 1.0 / side as f32;
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                let offset = (Vec2::new(column as f32, row as f32) + 0.5) * per_texel - centre;
                if let Some(spot) = spot(offset) {
                    let under =
                        &mut self.spots[(column as usize & (side - 1), row as usize & (side - 1))];
                    if spot.height > under.height {
                        *under = spot;
                    }
                }
            }
        }
    }

    /// A blade, twig or leaf between two points with heights in z. `outline` gives the share of
    /// `half_width` that it has at each share of its length.
    pub fn stroke(
        &mut self,
        [from, to]: [Vec3; 2],
        half_width: f32,
        outline: impl Fn(f32) -> f32,
        (brightness, tint): (f32, f32),
    ) {
        let along = to.xy() - from.xy();
        let least = 0.5 / self.spots.width() as f32;
        let length = along.length().max(1e-6);
        let direction = along.normalize_or(Vec2::X);
        let reach = along.abs() / 2.0 + half_width.max(least);
        self.drop(from.xy() + along / 2.0, reach, |offset| {
            let share = 0.5 + offset.dot(direction) / length;
            let aside = offset.perp_dot(direction);
            if !(0.0..=1.0).contains(&share) || aside.abs() > half_width.max(least) {
                return None;
            }
            let aside = aside / (half_width * outline(share)).max(least);
            (aside.abs() <= 1.0).then(|| Spot {
                height: mix(from.z, to.z, share) + 0.5 * half_width * (1.0 - aside * aside),
                brightness: brightness * (1.0 + 0.08 * aside.signum()),
                tint,
            })
        });
    }

    /// A stone whose foot is at `centre`: from a pebble at a `roundness` of 1 to a shard at 0.
    pub fn stone(&mut self, dice: &mut Dice, centre: Vec3, radius: f32, roundness: f32) {
        const SIDES: usize = 6;
        let turn = dice.heading();
        let squeeze = Vec2::new(1.0, dice.between(1.0, 1.7));
        let sides: [Vec2; SIDES] = std::array::from_fn(|i| {
            Vec2::from_angle((i as f32 + 0.7 * dice.unit()) * TAU / SIDES as f32)
                * dice.between(1.1, 1.5)
        });
        let tilt = dice.heading() * 0.3 * dice.unit();
        let brightness = dice.between(0.7, 1.3);
        let tint = dice.signed();
        self.drop(centre.xy(), Vec2::splat(radius), |offset| {
            let local = turn.rotate(offset) * squeeze / radius;
            let edge = sides.iter().map(|side| side.dot(local)).fold(0.0, f32::max);
            let outwards = mix(edge, 1.1 * local.length(), 0.7 * roundness).max(local.length());
            (outwards < 1.0).then(|| {
                let dome = mix(
                    (2.2 * (1.0 - outwards)).min(0.8),
                    (1.0 - outwards * outwards).sqrt(),
                    roundness,
                );
                Spot {
                    height: centre.z + radius * (0.55 * dome + tilt.dot(local) * dome),
                    brightness,
                    tint,
                }
            })
        });
    }

    /// Its texels. Slopes are multiplied by `relief`, and hollows of `deep` are half as bright.
    pub fn finish(&self, relief: f32, deep: f32) -> Grid<Texel> {
        let side = self.spots.width();
        let heights = self.spots.map(|spot| spot.height);
        let around = super::fields::blurred(&heights, side / 48);
        let at = |column: usize, row: usize| heights[(column & (side - 1), row & (side - 1))];
        let lit = Grid::from_fn(side, side, |column, row| {
            let raised = (heights[(column, row)] - around[(column, row)]) / deep;
            self.spots[(column, row)].brightness * (1.0 + 0.5 * raised).clamp(0.25, 1.3)
        });
        let count = (side * side) as f32;
        let to_half = 0.5 * count / lit.cells().iter().sum::<f32>();
        let mean_tint = self.spots.cells().iter().map(|spot| spot.tint).sum::<f32>() / count;
        Grid::from_fn(side, side, |column, row| {
            let (west, north) = (column + side - 1, row + side - 1);
            let rise = Vec2::new(
                at(column + 1, row) - at(west, row),
                at(column, row + 1) - at(column, north),
            );
            let rise = rise * (0.5 * relief * side as f32);
            let slope = rise / (1.0 + rise.length_squared()).sqrt();
            let tint = self.spots[(column, row)].tint - mean_tint;
            [
                lit[(column, row)] * to_half,
                0.5 + 0.5 * tint,
                0.5 + 0.5 * slope.x,
                0.5 + 0.5 * slope.y,
            ]
            .map(|share| quantise(saturate(share), 255.0) as u8)
        })
    }
}
