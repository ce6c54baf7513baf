//! A race track's centreline, as frames that carry their distance along the lap.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::roads::spline;
use crate::{
    Anchor,
    curve::{resampled, smooth},
    math::mix,
};

/// About how far apart frames lie, and checkpoints.
const STEP_M: f32 = 2.0;
const CHECKPOINT_M: f32 = 60.0;
/// Bends of this radius have the whole banking.
const TIGHT_M: f32 = 40.0;
/// The road lies this far above the ground that it is built on.
const RAISED_M: f32 = 0.05;

/// A place on the centreline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// On the road's surface.
    pub position: Vec3,
    /// The unit direction of travel.
    pub forward: Vec3,
    /// The unit direction across the surface, which leans in a banked bend.
    pub right: Vec3,
    /// From the start line.
    pub lap_m: f32,
    /// One over the radius of its bend, positive to the right.
    pub curvature: f32,
}

impl Frame {
    /// A point of the surface to the right of the centreline, and above it.
    pub fn point(&self, aside_m: f32, above_m: f32) -> Vec3 {
        self.position + self.right * aside_m + self.right.cross(self.forward) * above_m
    }

    /// That point of the surface, facing the way of travel.
    pub fn anchor(&self, aside_m: f32) -> Anchor {
        Anchor { position: self.point(aside_m, 0.0), facing: self.forward.xz().normalize() }
    }
}

/// A closed track.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// Evenly spaced, from the start line on.
    pub frames: Vec<Frame>,
    /// From kerb to kerb.
    pub width_m: f32,
    /// Of one lap.
    pub length_m: f32,
}

impl Track {
    /// Along a closed spline through three or more points, on level ground of this height. It starts
    /// at the first point.
    pub fn from_spline(points: &[Vec2], ground_m: f32, width_m: f32, banking_deg: f32) -> Self {
        let mut line = resampled(&spline(points, true, STEP_M), STEP_M);
        round_loop(&mut line, 120);
        Self::along(&line, ground_m + RAISED_M, width_m, banking_deg)
    }

    /// Along a line that ends where it began. A banked bend rises about its inner edge.
    pub(super) fn along(line: &[Vec2], height_m: f32, width_m: f32, banking_deg: f32) -> Self {
        let line = resampled(line, STEP_M);
        let count = line.len() - 1;
        let step_m = line.windows(2).map(|it| it[0].distance(it[1])).sum::<f32>() / count as f32;
        let [before, after] = [count - 1, 1].map(|offset| move |i: usize| (i + offset) % count);
        let turn =
            |i: usize| (line[i] - line[before(i)]).angle_to(line[after(i)] - line[i]) / step_m;
        let curvatures: Vec<_> = (0..=count).map(turn).collect();
        let mut leans: Vec<_> =
            curvatures.iter().map(|it| (it * TIGHT_M).clamp(-1.0, 1.0)).collect();
        round_loop(&mut leans, 60);
        let bank = |i: usize| Vec2::from_angle(-leans[i] * banking_deg.to_radians());
        let mut rises: Vec<_> = (0..=count).map(|i| 0.5 * width_m * bank(i).y.abs()).collect();
        round_loop(&mut rises, 20);
        let position = |i: usize| line[i].extend(height_m + rises[i]).xzy();
        let frame = |i: usize| {
            let forward = (position(after(i)) - position(before(i))).normalize();
            let level = forward.cross(Vec3::Y).normalize();
            let right = level * bank(i).x + level.cross(forward) * bank(i).y;
            Frame {
                position: position(i),
                forward,
                right,
                lap_m: step_m * i as f32,
                curvature: curvatures[i],
            }
        };
        Self { frames: (0..count).map(frame).collect(), width_m, length_m: step_m * count as f32 }
    }

    /// The frame at any distance from the start line.
    pub fn frame_at(&self, lap_m: f32) -> Frame {
        let (count, lap_m) = (self.frames.len(), lap_m.rem_euclid(self.length_m));
        let place = lap_m / self.length_m * count as f32;
        let ([a, b], share) =
            ([0, 1].map(|next| self.frames[(place as usize + next) % count]), place.fract());
        Frame {
            position: a.position.lerp(b.position, share),
            forward: a.forward.lerp(b.forward, share).normalize(),
            right: a.right.lerp(b.right, share).normalize(),
            lap_m,
            curvature: mix(a.curvature, b.curvature, share),
        }
    }

    /// The frame that is nearest to a point.
    pub fn nearest(&self, point: Vec2) -> Frame {
        let distance = |frame: &Frame| frame.position.xz().distance_squared(point);
        self.frames
            .iter()
            .copied()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(self.frames[0])
    }

    /// The height of the road's surface at a point on it.
    pub fn height_at(&self, point: Vec2) -> f32 {
        let near = self.nearest(point);
        let frame = self.frame_at(near.lap_m + (point - near.position.xz()).dot(near.forward.xz()));
        frame
            .point(
                (point - frame.position.xz()).dot(frame.right.xz())
                    / frame.right.xz().length_squared(),
                0.0,
            )
            .y
    }

    /// Each frame with the next.
    pub fn spans(&self) -> impl Iterator<Item = [Frame; 2]> {
        self.frames.iter().zip(self.frames.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
    }

    /// A place on the start grid, counted from 0 at the front. They are staggered behind the line.
    pub fn grid(&self, place: u8) -> Anchor {
        let side = if place.is_multiple_of(2) { -1.0 } else { 1.0 };
        self.frame_at(-7.0 - 4.0 * f32::from(place)).anchor(side * 0.22 * self.width_m)
    }

    /// How many checkpoints a lap has.
    pub fn checkpoints(&self) -> u16 {
        ((self.length_m / CHECKPOINT_M) as u16).max(3)
    }

    /// A line across the road that a lap must cross. Number 0 is the start line.
    pub fn checkpoint(&self, number: u16) -> Frame {
        self.frame_at(self.length_m * f32::from(number) / f32::from(self.checkpoints()))
    }
}

/// Smooths values whose last is the same as their first.
fn round_loop<T>(values: &mut [T], passes: usize)
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    let count = values.len() - 1;
    let mut thrice = values[..count].repeat(3);
    smooth(&mut thrice, passes);
    values.copy_from_slice(&thrice[count..=2 * count]);
}
