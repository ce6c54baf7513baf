//! The menu over a paused game.

use egui::Ui;

use super::{
    Command, Page, describe,
    slots::Slots,
    theme::{self, entry},
};
use crate::{
    level::draw_number,
    play::{game::Game, session::Role},
};

pub fn show(ui: &mut Ui, game: &Game) -> Option<Command> {
    let session = game.session.as_ref()?;
    let (save, is_played) = (&session.start, matches!(session.role, Role::Play));
    let is_tried = matches!(session.role, Role::Playtest);
    theme::column(ui, "Paused", |ui| {
        ui.label(theme::faded(theme::sentence(&describe(save))));
        ui.add_space(20.0);
        let chosen = [
            entry(ui, "Resume").then_some(Command::Back),
            (is_played && entry(ui, "Save"))
                .then(|| Command::Open(Page::Slots(Slots::to_save(game, save).into()))),
            (is_tried && entry(ui, "Back to the editor")).then_some(Command::Edit),
            (!is_tried && entry(ui, "Load"))
                .then(|| Command::Open(Page::Slots(Slots::to_load(game).into()))),
            entry(ui, "Settings").then(|| Command::Open(Page::Settings(Box::default()))),
            (is_played && entry(ui, "Play this seed again"))
                .then(|| Command::play(save.started_over(draw_number()))),
            (is_played && entry(ui, "Copy the seed")).then(|| {
                ui.ctx().copy_text(save.playthrough.seed.to_string());
                Command::Tell(format!("Copied {}", save.playthrough.seed))
            }),
            (!is_tried && entry(ui, "Main menu")).then_some(Command::MainMenu),
            entry(ui, if is_played { "Save and quit" } else { "Quit" }).then_some(Command::Quit),
        ];
        chosen.into_iter().flatten().next()
    })
}
