//! Does what the pages ask for.

use std::sync::Arc;

use talweg_worldgen::config::ConfigError;

use super::App;
use crate::{
    play::{
        editor::{Editor, Exit},
        game::{Game, Want},
        session::Role,
        ui::{Command, Page},
    },
    settings::{Settings, Trial},
};

impl App {
    pub fn obey(&mut self, command: Command) {
        self.pacing.refresh();
        match command {
            Command::Tell(words) => self.menus.hud.tell(words),
            Command::Open(page) => {
                if !self.menus.is_open() && matches!(page, Page::Pause) {
                    self.game.autosave_soon();
                }
                self.menus.open(page);
            }
            Command::Back => match self.game.loading.take_if(|loading| !loading.is_backdrop) {
                Some(_) => self.is_commanded = false,
                None => self.menus.back(),
            },
            Command::Play(order) => self.game.play(*order),
            Command::Save(name) => {
                self.game.wants.push(Want::Save(Some(name)));
                self.menus.back();
            }
            Command::Playtest(order) => self.game.load(*order, Role::Playtest),
            Command::Edit => self.show_editor(),
            Command::MainMenu => {
                self.game.end_session();
                self.menus.editor = None;
                self.menus.close_all();
            }
            Command::Quit => {
                match self.menus.editor.as_mut().map(|editor| editor.leave(Exit::Quit)) {
                    Some(None) => self.show_editor(),
                    _ => self.is_leaving = true,
                }
            }
            Command::Change(changes) if changes.is_empty() => {}
            Command::Change(changes) => {
                let changed = self.preferences.change(&changes);
                self.settle(changed);
            }
            Command::ResetSettings => {
                let reset = self.preferences.reset();
                self.settle(reset);
            }
        }
    }

    fn show_editor(&mut self) {
        self.game.end_session();
        self.game.loading = None;
        self.menus.editor.get_or_insert_with(|| Box::new(Editor::on_valley(&self.game.host)));
        self.menus.close_all();
        self.menus.open(Page::Editor);
    }

    fn settle(&mut self, changed: Result<Settings, ConfigError>) {
        match changed {
            Ok(settings) => self.apply(settings),
            Err(error) => self.menus.refuse_setting(&error),
        }
    }

    pub(super) fn apply(&mut self, settings: Settings) {
        self.preferences.with_trial(Trial::begin);
        self.meter.restart();
        self.screen.configure(&settings.window);
        let Game { host, session, .. } = &mut self.game;
        let apply = || {
            if settings.workers != std::mem::replace(&mut host.settings, settings.clone()).workers {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.workers as usize);
                host.pool = Some(Arc::new(pool.build()?));
            }
            session.iter_mut().try_for_each(|session| session.configure(host))
        };
        self.menus.messages.extend({ apply }().err().map(|error| format!("{error:#}")));
    }
}
