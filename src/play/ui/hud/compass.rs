//! A strip of bearings round the camera's, with the key or the gate once it has been seen.

use std::f32::consts::{PI, TAU};

use egui::{Align2, FontId, Rect, Stroke, Ui, vec2};
use glam::Vec3Swizzles;
use talweg_worldgen::{Viewpoint, layout::NodeKind, math::smoothstep};

use crate::play::{
    session::Session,
    ui::{
        chart,
        emblems::{self, Emblem},
        theme::{self, NIGHT, PAPER},
    },
};

/// It shows this many radians to each side, in this many points.
const HALF_ANGLE: f32 = 1.3;
const HALF_WIDTH: f32 = 210.0;

pub fn show(ui: &Ui, session: &Session) {
    let (painter, middle) = (ui.painter(), ui.max_rect().center_top() + vec2(0.0, 32.0));
    let place = |bearing: f32| {
        let share = ((bearing - session.view.yaw + PI).rem_euclid(TAU) - PI) / HALF_ANGLE;
        (share.abs() < 1.0)
            .then(|| (middle + vec2(share * HALF_WIDTH, 0.0), smoothstep(1.0, 0.7, share.abs())))
    };
    painter.rect_filled(
        Rect::from_center_size(middle, vec2(2.0 * HALF_WIDTH, 26.0)),
        13.0,
        NIGHT.gamma_multiply(0.45),
    );
    for step in 0..24u8 {
        let Some((at, opacity)) = place(f32::from(step) * TAU / 24.0) else { continue };
        let colour = if step == 0 { theme::GOLD } else { PAPER }.gamma_multiply(opacity);
        if step % 6 == 0 {
            let letter = ["N", "E", "S", "W"][usize::from(step / 6)];
            painter.text(at, Align2::CENTER_CENTER, letter, FontId::proportional(17.0), colour);
        } else {
            let half = if step % 3 == 0 { 5.0 } else { 2.5 };
            painter.vline(
                at.x,
                at.y - half..=at.y + half,
                Stroke::new(1.0, colour.gamma_multiply(0.7)),
            );
        }
    }
    let feet = session.world.player().feet;
    for (kind, at) in chart::known_nodes(&session.world)
        .filter(|(kind, _)| matches!(kind, NodeKind::Key | NodeKind::Exit))
    {
        let bearing = Viewpoint::towards(feet, at.extend(feet.y).xzy()).yaw;
        place(bearing)
            .into_iter()
            .for_each(|(at, _)| emblems::paint(painter, at, Emblem::Node(kind)));
    }
}
