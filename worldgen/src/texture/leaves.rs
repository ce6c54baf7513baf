//! Sprigs of leaves for cards. Each grows from the middle of the first row towards the last.

use glam::Vec2;

use super::{
    MipChain, Texel,
    canvas::{Canvas, Spot},
};
use crate::{
    Grid, Seed,
    math::{mix, quantise, turn},
    seed::Dice,
};

/// Tints beyond a leaf's range stand for other things.
const TWIG: f32 = -2.0;
const PETAL: f32 = 2.0;
const EMPTY: f32 = -9.0;

const FOOT: Vec2 = Vec2::new(0.5, 0.0);

pub(super) struct Sprig {
    canvas: Canvas,
    dice: Dice,
}

impl Sprig {
    pub fn new(seed: Seed, side: usize) -> Self {
        Self {
            canvas: Canvas::new(side, |_, _| Spot { height: EMPTY, brightness: 1.0, tint: 0.0 }),
            dice: Dice::new(seed),
        }
    }

    /// Returns its other end. What would cross the card's edge is left out.
    fn mark(
        &mut self,
        from: Vec2,
        along: Vec2,
        half_width: f32,
        outline: impl Fn(f32) -> f32,
        tint: f32,
    ) -> Vec2 {
        let to = from + along;
        let height = if tint == TWIG { 0.1 } else { self.dice.unit() + tint.floor().max(0.0) };
        if (to - 0.5).abs().max_element() < 0.5 - half_width
            && (from.x - 0.5).abs() < 0.5 - half_width
        {
            // Leaves at the back lie in the shade of those in front.
            let brightness = mix(0.62, 1.2, height.min(1.0)) * self.dice.between(0.85, 1.15);
            self.canvas.stroke(
                [from.extend(height), to.extend(height)],
                half_width,
                outline,
                (brightness, tint),
            );
        }
        to
    }

    fn twig(&mut self, from: Vec2, along: Vec2, half_width: f32) -> Vec2 {
        self.mark(from, along, half_width, |t| 1.0 - 0.4 * t, TWIG)
    }

    fn leaf(&mut self, from: Vec2, along: Vec2, slimness: f32) {
        let tint = 0.9 * self.dice.signed();
        self.mark(
            from,
            along,
            along.length() / slimness,
            |t| (4.0 * t * (1.0 - t)).sqrt() * (1.25 - 0.6 * t),
            tint,
        );
    }

    fn needle(&mut self, from: Vec2, along: Vec2, half_width: f32, tint: f32) {
        let tint = tint + 0.3 * self.dice.signed();
        self.mark(from, along, half_width, |t| 1.0 - t * t * t, tint.clamp(-0.95, 0.95));
    }

    /// Calls `shoot` with the foot and reach of each of a fan of twigs.
    fn fan(&mut self, twigs: u8, mut shoot: impl FnMut(&mut Self, Vec2, Vec2)) {
        let top = self.twig(FOOT, Vec2::Y * 0.84, 0.007);
        shoot(self, FOOT.lerp(top, 0.45), Vec2::Y * 0.46);
        for i in 0..twigs {
            let share = f32::from(i) / f32::from(twigs);
            let side = f32::from(i % 2) * 2.0 - 1.0;
            let along = turn(side * mix(1.0, 0.55, share)).rotate(Vec2::Y)
                * mix(0.46, 0.27, share)
                * self.dice.between(0.8, 1.05);
            let from = FOOT.lerp(top, 0.06 + 0.72 * share);
            self.twig(from, along, 0.004);
            shoot(self, from, along);
        }
    }

    pub fn broadleaf(mut self, length: f32, each: u8) -> Self {
        self.fan(10, |sprig, from, along| {
            for _ in 0..each {
                let way = turn(1.5 * sprig.dice.signed()).rotate(along.normalize());
                let foot =
                    from + along * sprig.dice.between(0.25, 1.0) + way * 0.04 * sprig.dice.unit();
                let size = sprig.dice.between(0.65, 1.1);
                sprig.leaf(foot, way * length * size, 3.1);
            }
        });
        self
    }

    pub fn needles(mut self) -> Self {
        self.fan(8, |sprig, from, along| {
            for _ in 0..90 {
                let share = sprig.dice.between(0.35, 1.0);
                let way = turn(1.15 * sprig.dice.signed()).rotate(along.normalize());
                let length = sprig.dice.between(0.06, 0.115);
                sprig.needle(from + along * share, way * length, 0.0026, 1.4 * share - 1.0);
            }
        });
        self
    }

    pub fn spray(mut self) -> Self {
        self.fan(13, |sprig, from, along| {
            for i in 0..7u8 {
                let (share, side) = (f32::from(i) / 8.0, f32::from(i % 2) * 2.0 - 1.0);
                let (foot, reach) = if i == 0 {
                    (from, along * 1.08)
                } else {
                    (from + along * share, turn(0.7 * side).rotate(along) * 0.42 * (1.1 - share))
                };
                for _ in 0..(300.0 * reach.length()) as u32 {
                    let out = sprig.dice.unit();
                    let way = turn(1.0 * sprig.dice.signed()).rotate(reach.normalize());
                    sprig.needle(foot + reach * out, way * 0.021, 0.0022, out - 0.5);
                }
            }
        });
        self
    }

    /// A rib with `pairs` of leaflets at this angle, each `lobed` or plain.
    pub fn frond(mut self, pairs: u8, angle: f32, lobed: bool) -> Self {
        self.twig(FOOT, Vec2::Y * 0.95, 0.008);
        for (i, side) in (0..pairs).flat_map(|i| [(i, -1.0), (i, 1.0)]) {
            let share = f32::from(i) / f32::from(pairs);
            let reach = (2.6 * share + 0.55).min(1.0)
                * (1.02 - share * share)
                * self.dice.between(0.42, 0.47);
            let from = FOOT + Vec2::Y * mix(0.12, 0.96, share);
            let along = turn(side * angle).rotate(Vec2::Y) * reach;
            let tint = 0.7 * self.dice.signed();
            let half_width = 0.42 / f32::from(pairs);
            let outline = |t: f32| {
                (1.0 - t * t)
                    * if lobed { 0.55 + 0.9 * ((11.0 * t).fract() - 0.5).abs() } else { 0.8 }
            };
            self.mark(from, along, half_width, outline, tint);
        }
        self
    }

    /// Stalks of grass. Each of the last `heads` carries a flower if `in_bloom`, and else seeds.
    pub fn stalks(mut self, heads: u8, in_bloom: bool) -> Self {
        for i in 0..if in_bloom { 16 } else { 44 } {
            let (lean, has_head) = (self.dice.signed(), i < heads);
            let length =
                if has_head { self.dice.between(0.55, 0.84) } else { self.dice.between(0.25, 0.7) };
            let mut at = FOOT + Vec2::X * 0.16 * (lean + 0.5 * self.dice.signed());
            let tint = 0.9 * self.dice.signed();
            for piece in (0..4u8).map(f32::from) {
                let along = turn(-lean * (0.08 + 0.12 * piece)).rotate(Vec2::Y) * length / 4.0;
                let half_width = if has_head { 0.004 } else { 0.009 - 0.002 * piece };
                at = self.mark(at, along * 1.05, half_width, |_| 1.0, tint) - along * 0.05;
            }
            for _ in 0..if has_head { 12 } else { 0 } {
                let way = self.dice.heading();
                if in_bloom {
                    self.mark(
                        at,
                        way * Vec2::new(0.055, 0.04),
                        0.013,
                        |t| (4.0 * t * (1.0 - t)).sqrt(),
                        PETAL,
                    );
                } else {
                    self.mark(
                        at + Vec2::Y * 0.045 * way.y,
                        (Vec2::Y + 0.5 * way) * 0.04,
                        0.005,
                        |t| 1.0 - t,
                        0.99,
                    );
                }
            }
        }
        self
    }

    /// Each level of the chain covers as much of the card as the first does.
    pub fn finish(self) -> MipChain<Texel> {
        let drawn = || self.canvas.spots.cells().iter().filter(|spot| spot.height > EMPTY);
        let count = drawn().count().max(1) as f32;
        let to_half = 0.5 * count / drawn().map(|spot| spot.brightness).sum::<f32>();
        let texels = self.canvas.spots.map(|spot| {
            let (kind, tint) = if spot.tint.abs() > 1.0 {
                (0.5 + 0.25 * spot.tint, 0.5)
            } else {
                (0.5, 0.5 + 0.5 * spot.tint)
            };
            if spot.height > EMPTY {
                [spot.brightness * to_half, tint, kind, 1.0]
            } else {
                [0.5, 0.5, 0.5, 0.0]
            }
        });
        let mean = |four: [[f32; 4]; 4]| {
            let cover: f32 = four.iter().map(|texel| texel[3] + 1e-6).sum();
            let channel = |i: usize| {
                four.iter().map(|texel| texel[i] * (texel[3] + 1e-6)).sum::<f32>() / cover
            };
            [channel(0), channel(1), channel(2), cover / 4.0]
        };
        let share = count / texels.cells().len() as f32;
        let packed = |level: &Grid<[f32; 4]>| {
            let least = crate::patches::threshold(
                level.map(|texel| texel[3]).cells_mut(),
                share.max(1.0 / level.cells().len() as f32),
            );
            let gain =
                if level.width() == texels.width() { 1.0 } else { 0.5 / least.clamp(0.02, 1.0) };
            level.map(|&[a, b, c, cover]| {
                [a, b, c, cover * gain].map(|share| quantise(share, 255.0) as u8)
            })
        };
        MipChain(MipChain::new(texels.clone(), mean).0.iter().map(packed).collect())
    }
}
