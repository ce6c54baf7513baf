//! Polylines on the ground plan, and the lattice points near their segments.

use std::ops::Range;

use glam::Vec2;
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};

use crate::{Lattice, Rect, math::saturate};

/// Points at equal steps of at most `step_m` along a polyline, with the same ends.
pub(crate) fn resampled(points: &[Vec2], step_m: f32) -> Vec<Vec2> {
    let length_m: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let steps = (length_m / step_m).ceil().max(1.0);
    let (mut out, mut passed_m) = (vec![points[0]], 0.0);
    for pair in points.windows(2) {
        let span_m = pair[0].distance(pair[1]);
        while (out.len() as f32) < steps && out.len() as f32 * length_m / steps < passed_m + span_m
        {
            out.push(
                pair[0].lerp(pair[1], (out.len() as f32 * length_m / steps - passed_m) / span_m),
            );
        }
        passed_m += span_m;
    }
    out.push(points[points.len() - 1]);
    out
}

/// Averages each value with its neighbours `passes` times. The ends stay.
pub(crate) fn smooth<T>(values: &mut [T], passes: usize)
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
{
    for _ in 0..passes {
        let mut before = values[0];
        for i in 1..values.len().saturating_sub(1) {
            let blended = (before + values[i + 1]) * 0.25 + values[i] * 0.5;
            before = std::mem::replace(&mut values[i], blended);
        }
    }
}

/// The unit direction of a polyline at one of its points.
pub(crate) fn tangent(points: &[Vec2], index: usize) -> Vec2 {
    (points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)])
        .normalize_or(Vec2::X)
}

/// A straight piece that affects the ground within `reach_m` of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub from: Vec2,
    pub to: Vec2,
    pub reach_m: f32,
}

impl Stroke {
    pub fn bounds(&self) -> Rect {
        Rect { min: self.from.min(self.to), max: self.from.max(self.to) }.grown(self.reach_m)
    }

    /// The share of the way along to the spot nearest a point, and the distance to that spot.
    #[inline(always)]
    pub fn nearest(&self, point: Vec2) -> (f32, f32) {
        let (along, offset) = (self.to - self.from, point - self.from);
        let share = saturate(offset.dot(along) * (1.0 / (along.length_squared() + 1e-9)));
        let across = offset - along * share;
        (share, across.length_squared().sqrt())
    }

    /// The columns and rows of a lattice that it can reach.
    pub fn span(&self, lattice: &Lattice) -> (Range<usize>, Range<usize>) {
        lattice.span(&self.bounds())
    }
}

/// Finds which of many rectangles touch an area.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index(RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>);

impl Index {
    pub fn new(bounds: impl IntoIterator<Item = Rect>) -> Self {
        let entry = |(i, rect): (usize, Rect)| {
            GeomWithData::new(Rectangle::from_corners(rect.min.into(), rect.max.into()), i)
        };
        Self(RTree::bulk_load(bounds.into_iter().enumerate().map(entry).collect()))
    }

    /// Their numbers, in order.
    pub fn touching(&self, area: &Rect) -> Vec<usize> {
        let area = AABB::from_corners(area.min.into(), area.max.into());
        let mut found: Vec<_> =
            self.0.locate_in_envelope_intersecting(area).map(|entry| entry.data).collect();
        found.sort_unstable();
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_keeps_the_ends_and_spaces_points_evenly() {
        let points = resampled(&[Vec2::ZERO, Vec2::new(3.0, 0.0), Vec2::new(3.0, 5.0)], 2.1);
        assert_eq!(
            points,
            [(0.0, 0.0), (2.0, 0.0), (3.0, 1.0), (3.0, 3.0), (3.0, 5.0)].map(Vec2::from)
        );
    }
}
