//! The layout, drawn over the picture.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Shape, Stroke, vec2};
use glam::{Vec2, Vec3};
use talweg_worldgen::{Skeleton, Tile};

use super::plates::{Facts, Plate};
use crate::play::ui::{
    emblems::{self, Emblem},
    projection::Projection,
    theme,
};

pub const TRAIL: Color32 = Color32::from_rgb(120, 60, 15);
const SIGHT_LINE: Color32 = Color32::from_rgb(230, 30, 130);
const DETOUR: Color32 = Color32::from_rgb(255, 130, 200);

const NAMED_WITHIN_M: f32 = 1000.0;

/// Which are drawn.
pub struct Markers {
    pub nodes: bool,
    pub trails: bool,
    pub boundary: bool,
    pub teases: bool,
}

/// Draws on the land.
pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub sight: Projection,
    pub relief: &'a Plate,
}

impl Pen<'_> {
    /// Parts behind the eye are left out.
    fn line(&self, points: impl IntoIterator<Item = Vec3>, stroke: impl Into<Stroke>) {
        let (points, stroke): (Vec<_>, _) =
            (points.into_iter().map(|point| self.sight.of(point)).collect(), stroke.into());
        for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
            self.painter.add(Shape::line(run.iter().flatten().copied().collect(), stroke));
        }
    }

    fn on_the_ground(&self, points: impl IntoIterator<Item = Vec2>, stroke: impl Into<Stroke>) {
        self.line(points.into_iter().map(|point| self.relief.point_at(point)), stroke);
    }

    pub fn tile(&self, level: &Skeleton, tile: Tile) {
        let board = level.board();
        let corner = |step: u8| {
            board.centre(tile)
                + Vec2::from_angle((f32::from(step) + 0.5) * TAU / 6.0) * board.edge_m
        };
        let points = (0..=24u8)
            .map(|step| corner(step / 4).lerp(corner(step / 4 + 1), f32::from(step % 4) / 4.0));
        self.on_the_ground(points.clone(), (4.5, theme::NIGHT));
        self.on_the_ground(points, (2.0, theme::GOLD));
    }
}

impl Markers {
    pub fn paint(&self, pen: &Pen<'_>, level: &Skeleton, facts: Option<&Facts>) {
        for boundary in level.boundary.iter().filter(|_| self.boundary) {
            pen.on_the_ground(boundary.outline(240), (1.5, Color32::WHITE));
        }
        for trail in level.layout.trails().filter(|_| self.trails) {
            // Larger windows are seen from further off, and have many more points.
            let step = 2 + level.layout.districts.len().isqrt();
            pen.line(trail.iter().step_by(step).chain(trail.last()).copied(), (2.0, TRAIL));
        }
        for (sight_line, [straight_m, walked_m], way) in
            facts.iter().flat_map(|it| &it.detours).filter(|_| self.teases)
        {
            pen.on_the_ground(way.iter().step_by(3).copied(), (1.5, DETOUR));
            pen.line(*sight_line, (2.5, SIGHT_LINE));
            let ends = pen.sight.of(sight_line[0]).zip(pen.sight.of(sight_line[1]));
            if let Some((from, to)) = ends.filter(|(from, to)| from.distance(*to) > 170.0) {
                let words = format!("{straight_m:.0} m seen, {walked_m:.0} walked");
                label(pen.painter, from.lerp(to, 0.5) - vec2(0.0, 10.0), &words);
            }
        }
        for node in level.layout.nodes().filter(|_| self.nodes) {
            let Some(at) = pen.sight.of(node.position) else { continue };
            emblems::paint(pen.painter, at, Emblem::Node(node.kind));
            if pen.sight.view.eye.distance(node.position) < NAMED_WITHIN_M {
                label(
                    pen.painter,
                    at + vec2(0.0, 20.0),
                    &format!("{} {}", node.kind.name(), node.id),
                );
            }
        }
    }
}

fn label(painter: &Painter, at: egui::Pos2, words: &str) {
    let words = painter.layout_no_wrap(words.into(), FontId::proportional(12.0), theme::PAPER);
    let place = Align2::CENTER_CENTER.anchor_size(at, words.size());
    painter.rect_filled(place.expand2(vec2(4.0, 1.0)), 3.0, theme::NIGHT.gamma_multiply(0.75));
    painter.galley(place.min, words, theme::PAPER);
}
