//! The bar along the top, and the keys that do the same.

use egui::{Align, Key, KeyboardShortcut, Layout, Modifiers, Ui, vec2};
use talweg_worldgen::{Seed, map::MapLayer};

use super::{Editor, contact::ContactSheet, files::Exit, preview::Mode};
use crate::{
    level::draw_number,
    play::{
        host::Host,
        ui::{Command, theme},
    },
};

/// A button that a key presses too. A text field keeps its own undo.
fn tool(ui: &mut Ui, words: &str, is_enabled: bool, (modifiers, key): (Modifiers, Key)) -> bool {
    let shortcut = KeyboardShortcut::new(modifiers, key);
    let button = ui
        .add_enabled(is_enabled, egui::Button::new(words))
        .on_hover_text(ui.ctx().format_shortcut(&shortcut));
    let is_typing = ui.ctx().text_edit_focused() && [Key::Z, Key::Y].contains(&key);
    let is_pressed = |input: &mut egui::InputState| {
        let is_it = |event: &egui::Event| matches!(event, egui::Event::Key { key: down, modifiers: with, pressed: true, .. } if *down == key && with.matches_exact(modifiers));
        input.events.iter().any(is_it)
    };
    button.clicked() || is_enabled && !is_typing && ui.input_mut(is_pressed)
}

impl Editor {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, host: &Host) -> Option<Command> {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().interact_size.x = 30.0;
        let (command, [can_undo, can_redo]) = (Modifiers::COMMAND, self.draft.can_undo_and_redo());
        let asked = [
            ui.button("Main menu").clicked().then(|| self.leave(Exit::MainMenu)),
            tool(ui, "Open", true, (command, Key::O)).then(|| self.leave(Exit::Open)),
            tool(ui, "Save", true, (command, Key::S)).then(|| self.save(None)),
            tool(ui, "Save as", true, (command | Modifiers::SHIFT, Key::S))
                .then(|| self.save_as(None, None)),
        ];
        if tool(ui, "Undo", can_undo, (command, Key::Z)) {
            self.draft.undo();
        }
        if tool(ui, "Redo", can_redo, (command, Key::Y)) {
            self.draft.redo();
        }
        let right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let play =
                ui.add_enabled(self.preview.level().is_some(), theme::primary("Play this level"));
            let is_played =
                play.on_hover_text("From the spawn. F5 starts at the pointer.").clicked();
            self.seed_tools(ui, host);
            let unsaved = if self.draft.is_dirty() { " *" } else { "" };
            ui.centered_and_justified(|ui| {
                ui.add(egui::Label::new(self.draft.name() + unsaved).truncate())
            });
            is_played.then(|| self.play(None))
        });
        asked.into_iter().chain([right.inner]).flatten().flatten().next()
    }

    fn seed_tools(&mut self, ui: &mut Ui, host: &Host) {
        if ui.button("12 seeds").clicked() {
            let layer = if let Mode::Map(layer) = self.mode { layer } else { MapLayer::Cover };
            self.contact_sheet = Some(ContactSheet::start(host, &self.recipe.spec, layer));
        }
        if ui.button("Other").on_hover_text("Draw another seed").clicked() {
            self.set_seed(Seed(draw_number().into()));
        }
        let field = egui::TextEdit::singleline(&mut self.typed_seed)
            .desired_width(96.0)
            .margin(vec2(8.0, 5.0));
        if ui.add(field).on_hover_text("For looking only: a preset has no seed.").lost_focus() {
            self.seed_fault = self
                .typed_seed
                .parse()
                .map(|seed| self.set_seed(seed))
                .err()
                .map(|error| error.to_string());
        }
        ui.label("Seed");
    }
}
