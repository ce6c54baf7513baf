//! A camera that orbits a point of the land, or looks straight down on it.

use egui::{PointerButton, Response};
use glam::{Vec2, Vec3, Vec3Swizzles};
use talweg_worldgen::{Rect, Viewpoint};

use super::plates::Plate;

const RADIANS_PER_POINT: f32 = 0.006;
const PITCH: (f32, f32) = (-1.5, -0.02);
const DISTANCE_M: (f32, f32) = (8.0, 60_000.0);

#[derive(Clone, Copy)]
pub struct Camera {
    pub focus: Vec2,
    pub distance_m: f32,
    pub is_top_down: bool,
    yaw: f32,
    pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { focus: Vec2::ZERO, distance_m: 1800.0, is_top_down: false, yaw: 0.0, pitch: -0.8 }
    }
}

impl Camera {
    pub fn frame(&mut self, area: &Rect) {
        (self.focus, self.distance_m) = (area.centre(), 1.35 * area.size().max_element());
    }

    pub fn visit(&mut self, point: Vec2) {
        (self.focus, self.distance_m) = (point, 260.0);
    }

    pub fn view(&self, relief: Option<&Plate>) -> Viewpoint {
        let ground = |point: Vec2| relief.map_or(point.extend(0.0).xzy(), |it| it.point_at(point));
        let (yaw, pitch) = if self.is_top_down {
            (0.0, -std::f32::consts::FRAC_PI_2)
        } else {
            (self.yaw, self.pitch)
        };
        let view = Viewpoint { eye: Vec3::ZERO, yaw, pitch };
        let eye = ground(self.focus) + Vec3::Y * 2.0 - view.forward() * self.distance_m;
        Viewpoint { eye: eye.with_y(eye.y.max(ground(eye.xz()).y + 3.0)), ..view }
    }

    /// The left button turns it, the others and Shift slide it, and the wheel brings it closer.
    pub fn steer(&mut self, stage: &Response, lens_deg: f32, within: &Rect) {
        let (dragged, (scrolled, is_shifted)) = (
            stage.drag_delta(),
            stage.ctx.input(|input| (input.smooth_scroll_delta.y, input.modifiers.shift)),
        );
        if stage.dragged_by(PointerButton::Primary) && !is_shifted && !self.is_top_down {
            self.yaw += dragged.x * RADIANS_PER_POINT;
            self.pitch = (self.pitch - dragged.y * RADIANS_PER_POINT).clamp(PITCH.0, PITCH.1);
        } else {
            let m_per_point = 2.0 * self.distance_m * (lens_deg.to_radians() / 2.0).tan()
                / stage.ctx.content_rect().height();
            let turn = Vec2::from_angle(if self.is_top_down { 0.0 } else { self.yaw });
            self.focus = within
                .nearest(self.focus - turn.rotate(Vec2::new(dragged.x, dragged.y)) * m_per_point);
        }
        if stage.hovered() {
            self.distance_m =
                (self.distance_m * (-scrolled / 250.0).exp()).clamp(DISTANCE_M.0, DISTANCE_M.1);
        }
    }
}
