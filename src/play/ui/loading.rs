//! What is shown while a level is made.

use egui::{Align2, FontId, Rect, Ui, vec2};
use talweg_worldgen::Palette;

use super::{
    Command, describe,
    theme::{FADED, GOLD, NIGHT, PAPER},
};
use crate::play::game::Loading;

pub fn show(ui: &mut Ui, loading: &Loading) -> Option<Command> {
    let (screen, save, progress) = (ui.max_rect(), &loading.order.save, loading.job.progress());
    let below = |points: f32| screen.center() + vec2(0.0, points);
    let line = |down: f32, words: &str, size: f32, colour| {
        ui.painter().text(
            below(down),
            Align2::CENTER_CENTER,
            words,
            FontId::proportional(size),
            colour,
        )
    };
    ui.painter().rect_filled(screen, 0.0, NIGHT);
    line(-80.0, "Talweg", 56.0, PAPER);
    line(-28.0, &describe(save), 18.0, FADED);
    bar(ui, Rect::from_center_size(below(16.0), vec2(320.0, 3.0)), progress.share());
    line(42.0, progress.stages().last().map_or("reading", |&(name, _)| name), 15.0, FADED);

    let index = save.playthrough.level_index as usize;
    let unlocked = index.checked_sub(1).and_then(|finished| Palette::VARIANTS.get(finished));
    if let Some(palette) = unlocked.filter(|_| save.motion.is_none()) {
        line(
            -140.0,
            &format!("Level {index} is finished. The {palette} palette is unlocked."),
            18.0,
            GOLD,
        );
    }
    let cancel = Rect::from_center_size(below(96.0), vec2(100.0, 30.0));
    ui.put(cancel, egui::Button::new("Cancel")).clicked().then_some(Command::Back)
}

/// The main menu can be used before its landscape is there.
pub fn backdrop(ui: &Ui, loading: &Loading) {
    let screen = ui.max_rect();
    ui.painter().rect_filled(screen, 0.0, NIGHT);
    bar(ui, screen.with_min_y(screen.bottom() - 2.0), loading.job.progress().share());
}

fn bar(ui: &Ui, track: Rect, share: f32) {
    ui.painter().rect_filled(track, 1.5, FADED.gamma_multiply(0.3));
    ui.painter().rect_filled(track.with_max_x(track.min.x + track.width() * share), 1.5, GOLD);
}
