//! Ground that plants must leave open.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{
    Rect, Viewpoint,
    curve::Stroke,
    math::{mix, smoothstep},
    vista,
};

/// How far the view from a bench or the spawn is kept open, and half its width there.
const VIEW_M: [f32; 2] = [vista::OPEN_M, 60.0];

/// A strip of land in which nothing may rise above a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearing {
    /// The line's ends. For a disc they are one, far underground, and for a glade far overhead.
    pub line: [Vec3; 2],
    /// Half the strip's width at each.
    pub half_width_m: [f32; 2],
}

impl Clearing {
    /// Crowns count up to this radius.
    pub(crate) const WIDEST_CROWN_M: f32 = 16.0;
    const UNDERGROUND_M: f32 = -1e4;

    const OVERHEAD_M: f32 = 1e4;

    /// Where the wood thins to a meadow, with room for single trees.
    pub(crate) fn glade(centre: Vec3, radius_m: f32) -> Self {
        Self { line: [centre.with_y(Self::OVERHEAD_M); 2], half_width_m: [radius_m; 2] }
    }

    fn is_glade(&self) -> bool {
        self.line[0].y == Self::OVERHEAD_M
    }

    /// Whether there is meadow in it rather than forest floor.
    pub(crate) fn opens_the_wood(&self) -> bool {
        self.is_view() || self.is_glade()
    }

    /// Whether a building of this radius would stand in it. Unlike a crown, none may hang over a disc.
    pub(super) fn is_crossed_by(&self, at: Vec2, top_m: f32, radius_m: f32) -> bool {
        Self { half_width_m: self.half_width_m.map(|it| it + radius_m), ..*self }
            .is_blocked_by(at, top_m, 0.0)
    }

    pub(crate) fn disc(centre: Vec3, radius_m: f32) -> Self {
        Self { line: [centre.with_y(Self::UNDERGROUND_M); 2], half_width_m: [radius_m; 2] }
    }

    pub(super) fn view(eye: Vec3, heading: f32) -> Self {
        let ahead = Vec2::from_angle(heading) * VIEW_M[0];
        Self {
            line: [eye, eye + Vec3::new(ahead.y, 2.0, -ahead.x)],
            half_width_m: [5.0, VIEW_M[1]],
        }
    }

    /// The way along it, in radians clockwise from north.
    pub(crate) fn heading(&self) -> f32 {
        Viewpoint::towards(self.line[0], self.line[1]).yaw
    }

    /// Crowns may hang over a disc, but not into a view.
    fn reach_m(&self, half_width_m: f32, crown_m: f32) -> f32 {
        half_width_m + if self.line[0].y == Self::UNDERGROUND_M { 0.0 } else { crown_m }
    }

    fn stroke(&self) -> Stroke {
        let reach_m =
            self.reach_m(self.half_width_m[0].max(self.half_width_m[1]), Self::WIDEST_CROWN_M);
        Stroke { from: self.line[0].xz(), to: self.line[1].xz(), reach_m }
    }

    /// No plant outside this is in its way.
    pub(crate) fn bounds(&self) -> Rect {
        self.stroke().bounds()
    }

    /// Whether it is a wide view, rather than a sight line or a disc.
    pub(crate) fn is_view(&self) -> bool {
        self.half_width_m == [5.0, VIEW_M[1]]
    }

    /// How surely a tree on ground of this height would be in its way, from 0 to 1.
    pub(crate) fn openness(&self, at: Vec2, ground_m: f32) -> f32 {
        let ((share, distance_m), [from, to]) = (self.stroke().nearest(at), self.line);
        let inside_m = mix(self.half_width_m[0], self.half_width_m[1], share) - distance_m;
        if self.is_glade() {
            return smoothstep(-16.0, 8.0, inside_m);
        }
        smoothstep(-6.0, 2.0, inside_m)
            * smoothstep(-17.0, -9.0, ground_m - mix(from.y, to.y, share))
    }

    /// Whether a plant is in its way, given the height of its top and the radius of its crown.
    pub(crate) fn is_blocked_by(&self, at: Vec2, top_m: f32, crown_m: f32) -> bool {
        let ((share, distance_m), [from, to]) = (self.stroke().nearest(at), self.line);
        // A sloping line passes lower at one side of a crown.
        let lowest_m = mix(from.y, to.y, share)
            - crown_m * (to.y - from.y).abs() / from.xz().distance(to.xz()).max(1.0);
        distance_m < self.reach_m(mix(self.half_width_m[0], self.half_width_m[1], share), crown_m)
            && top_m > lowest_m - 1.0
    }
}
