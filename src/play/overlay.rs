//! The loading screen, and the few words over the game.

use egui::{Align2, Color32, FontId, Rect, Ui, pos2, vec2};
use glam::Vec3;
use talweg_worldgen::Progress;

const NIGHT: Color32 = Color32::from_rgb(18, 24, 28);
const PAPER: Color32 = Color32::from_rgb(232, 228, 216);
const FADED: Color32 = Color32::from_rgb(140, 150, 150);

const KEYS: &str = "WASD or arrows move  ·  Shift sprints  ·  Space jumps  ·  click to look round  ·  wheel zooms  ·  R regenerates  ·  brackets wind the clock  ·  F4 quality  ·  P pauses  ·  Esc leaves";

pub fn loading(ui: &mut Ui, title: &str, progress: &Progress) {
    let (painter, screen) = (ui.painter(), ui.max_rect());
    let line = |down: f32, text: &str, size: f32, colour| {
        painter.text(
            screen.center() + vec2(0.0, down),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(size),
            colour,
        );
    };
    painter.rect_filled(screen, 0.0, NIGHT);
    line(-70.0, "Talweg", 56.0, PAPER);
    line(-20.0, title, 18.0, FADED);
    let track = Rect::from_center_size(screen.center() + vec2(0.0, 24.0), vec2(320.0, 3.0));
    painter.rect_filled(track, 1.5, FADED.gamma_multiply(0.3));
    painter.rect_filled(
        track.with_max_x(track.min.x + track.width() * progress.share()),
        1.5,
        PAPER,
    );
    let stage = progress.stages().last().map_or("starting", |&(name, _)| name);
    line(52.0, &format!("{stage}  ·  Esc cancels"), 15.0, FADED);
}

pub fn playing(ui: &mut Ui, title: &str, feet: Vec3, show_keys: bool, notice: Option<&str>) {
    let (painter, screen) = (ui.painter(), ui.max_rect().shrink(16.0));
    let label = |at, anchor: Align2, text: String| {
        let words = painter.layout(text, FontId::proportional(14.0), PAPER, screen.width());
        let place = anchor.anchor_size(at, words.size());
        painter.rect_filled(place.expand2(vec2(8.0, 4.0)), 5.0, NIGHT.gamma_multiply(0.5));
        painter.galley(place.min, words, PAPER);
    };
    if let Some(notice) = notice {
        label(screen.center_top() + vec2(0.0, 40.0), Align2::CENTER_TOP, notice.into());
    }
    if show_keys {
        label(
            screen.min,
            Align2::LEFT_TOP,
            format!("{title}  ·  {:.0}, {:.0}  ·  {:.0} m up", feet.x, feet.z, feet.y),
        );
        label(pos2(screen.center().x, screen.max.y), Align2::CENTER_BOTTOM, KEYS.into());
    }
}
