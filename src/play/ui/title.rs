//! The main menu.

use egui::{Align2, Ui, vec2};
use talweg_world::store::Slot;

use super::{
    Command, Page, View, describe,
    new_game::NewGame,
    slots::Slots,
    theme::{self, entry},
};
use crate::play::{game::Game, session::Role};

pub struct Title {
    latest: Option<Box<Slot>>,
    was_covered: bool,
}

impl Title {
    pub fn new(game: &Game) -> Self {
        Self { latest: game.slots().into_iter().next().map(Box::new), was_covered: false }
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>) -> Option<Command> {
        let game = &*view.game;
        if game.session.as_ref().is_some_and(|it| matches!(it.role, Role::Backdrop(Some(_)))) {
            let at = ui.max_rect().center_bottom() - vec2(0.0, 28.0);
            theme::tag(ui, at, Align2::CENTER_BOTTOM, "Talweg  ·  press any key", 1.0);
            return None;
        }
        // The latest save may have been deleted on another page.
        if self.was_covered {
            *self = Self::new(game);
        }
        let command = theme::column(ui, "Talweg", |ui| self.entries(ui, game));
        self.was_covered = command.is_some();
        command
    }

    fn entries(&self, ui: &mut Ui, game: &Game) -> Option<Command> {
        let latest = self.latest.as_ref().map(|slot| &slot.save);
        let last_played = latest.and_then(|save| save.as_ref().ok());
        ui.label(theme::faded(
            last_played.map_or("The line that a valley's water follows".into(), |save| {
                format!("Last played: {}", describe(save))
            }),
        ));
        ui.add_space(34.0);
        let load = || Command::Open(Page::Slots(Slots::to_load(game).into()));
        let chosen = [
            // A save that does not open says why on the page of saves.
            (latest.is_some() && entry(ui, "Continue"))
                .then(|| last_played.cloned().map_or_else(load, Command::play)),
            entry(ui, "New game").then(|| {
                let page = NewGame::new(&game.host, last_played.map(|save| &save.playthrough));
                Command::Open(Page::NewGame(Box::new(page)))
            }),
            (latest.is_some() && entry(ui, "Load")).then(load),
            entry(ui, "Settings").then(|| Command::Open(Page::Settings(Box::default()))),
            entry(ui, "Editor").then_some(Command::Edit),
            entry(ui, "Quit").then_some(Command::Quit),
        ];
        chosen.into_iter().flatten().next()
    }
}
