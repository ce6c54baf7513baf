//! Between the world and the screen, for what is drawn over the picture.

use egui::{Pos2, Rect, vec2};
use glam::Vec3;
use talweg_worldgen::Viewpoint;

#[derive(Clone, Copy)]
pub struct Projection {
    pub view: Viewpoint,
    pub screen: Rect,
    pub field_of_view_deg: f32,
}

impl Projection {
    /// Where a point is on the screen, if it is in front of the eye.
    pub fn of(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.view.view_from_relative().transform_vector3(point - self.view.eye);
        (seen.z < -0.2)
            .then(|| self.screen.center() + vec2(seen.x, -seen.y) * self.focal_points() / -seen.z)
    }

    /// The unit direction from the eye through a point of the screen.
    pub fn ray(&self, at: Pos2) -> Vec3 {
        let offset = at - self.screen.center();
        let seen = Vec3::new(offset.x, -offset.y, -self.focal_points());
        self.view.view_from_relative().transpose().transform_vector3(seen).normalize()
    }

    fn focal_points(&self) -> f32 {
        self.screen.height() / 2.0 / (self.field_of_view_deg.to_radians() / 2.0).tan()
    }
}
