//! The pages that stand over the picture. They only show and ask; the app acts.

pub mod chart;
mod diagnostics;
pub mod emblems;
pub mod fields;
pub mod hud;
mod loading;
mod map;
mod new_game;
mod pause;
pub mod projection;
mod settings;
mod shaping;
mod slots;
pub mod theme;
mod thumbnails;
mod title;

use egui::Ui;
use talweg_world::{Replay, Save};
use talweg_worldgen::{config::ConfigError, shaping::PASSES};

use super::{
    editor::Editor,
    game::Game,
    meter::Meter,
    session::{Role, Session},
};
use crate::{
    level::{Land, Order},
    settings::Change,
};

/// What pages show.
pub struct View<'a> {
    pub game: &'a mut Game,
    pub meter: &'a Meter,
}

/// What a page asks for.
pub enum Command {
    Open(Page),
    Back,
    Play(Box<Order>),
    /// Plays a level of the editor's, which is not saved.
    Playtest(Box<Order>),
    /// Opens the editor, or goes back to it.
    Edit,
    /// Into the slot of this name.
    Save(String),
    /// A notice for the player.
    Tell(String),
    MainMenu,
    Quit,
    Change(Vec<Change>),
    ResetSettings,
}

impl Command {
    fn play(save: Save) -> Self {
        Self::Play(Box::new(Order::new(save, Land::Own)))
    }
}

pub enum Page {
    Title(title::Title),
    NewGame(Box<new_game::NewGame>),
    Shaping(Box<shaping::Shaping>),
    Slots(Box<slots::Slots>),
    Settings(Box<settings::SettingsPage>),
    Pause,
    Editor,
    Map(map::Map),
    /// A save whose land cannot be made again, and the words that say so.
    LandGone(Box<Save>, String),
}

#[derive(Default)]
pub struct Menus {
    pub hud: hud::Hud,
    /// It stays as it is while its level is played.
    pub editor: Option<Box<Editor>>,
    /// Words that wait, over any page, until they have been read.
    pub messages: Vec<String>,
    /// The last is on show. With none, the game is being played.
    pages: Vec<Page>,
    last_warning: String,
}

impl Menus {
    /// The page on show, unless a message hides it.
    pub fn top(&mut self) -> Option<&mut Page> {
        self.pages.last_mut().filter(|_| self.messages.is_empty())
    }

    pub fn is_open(&self) -> bool {
        !self.pages.is_empty() || !self.messages.is_empty()
    }

    pub fn is_on_title(&self) -> bool {
        matches!(self.pages[..], [Page::Title(_)]) && self.messages.is_empty()
    }

    pub fn is_on_settings(&self) -> bool {
        matches!(self.pages.last(), Some(Page::Settings(_)))
    }

    /// Whether what frames cost is on show.
    pub fn is_metered(&self) -> bool {
        self.hud.diagnostics.is_open || self.is_on_settings()
    }

    /// Whether the page on show changes by itself.
    pub fn is_animated(&self) -> bool {
        match self.pages.last() {
            Some(Page::Editor) => self.editor.as_ref().is_some_and(|editor| editor.is_animated()),
            page => matches!(page, Some(Page::NewGame(_) | Page::Shaping(_))),
        }
    }

    /// Whether something on show will change by itself before long, even in an idle window.
    pub fn is_working(&mut self) -> bool {
        self.hud.has_notices() || self.editor_on_show().is_some_and(|editor| editor.is_working())
    }

    /// The editor, if it is on show.
    pub fn editor_on_show(&mut self) -> Option<&mut Editor> {
        self.editor.as_deref_mut().filter(|_| matches!(self.pages.last(), Some(Page::Editor)))
    }

    pub fn open(&mut self, page: Page) {
        self.pages.push(page);
    }

    pub fn back(&mut self) {
        if self.messages.is_empty() {
            self.pages.pop_if(|page| !matches!(page, Page::Title(_) | Page::Editor));
        } else {
            self.messages.remove(0);
        }
    }

    pub fn close_all(&mut self) {
        self.pages.clear();
    }

    /// Puts the main menu under whatever is open.
    pub fn stand_on_title(&mut self, game: &Game) {
        if !matches!(self.pages.first(), Some(Page::Title(_))) {
            self.pages.insert(0, Page::Title(title::Title::new(game)));
        }
    }

    pub fn begin_level(&mut self, session: &Session, replay: Option<&Replay>) {
        self.close_all();
        self.hud.begin_level(session);
        let caveat =
            replay.filter(|_| matches!(session.role, Role::Replay(_, 0))).and_then(Replay::caveat);
        self.messages.extend(caveat.as_deref().map(theme::sentence));
    }

    /// Stops the game for a fault the first time. One that repeats, as a full disk does, is a notice.
    pub fn warn(&mut self, words: String) {
        if std::mem::replace(&mut self.last_warning, words.clone()) == words {
            self.hud.tell(words);
        } else {
            self.messages.push(words);
        }
    }

    pub fn refuse_setting(&mut self, error: &ConfigError) {
        let words = error.to_string();
        match self.pages.last_mut() {
            Some(Page::Settings(page)) => page.refuse(words),
            _ => self.hud.tell(words),
        }
    }

    pub fn window_title(&self, game: &Game) -> String {
        let loading = game.loading.as_ref().filter(|loading| !loading.is_backdrop);
        let words = match (loading, self.pages.last(), &game.session) {
            (Some(loading), ..) => format!("loading {}", describe(&loading.order.save)),
            (_, Some(Page::Title(_)), _) => "main menu".into(),
            (_, Some(Page::NewGame(page)), _) => format!("new game, seed {}", page.seed),
            (_, Some(Page::Shaping(page)), _) => {
                format!("shaping, {} of {PASSES}", page.passes.len())
            }
            (_, Some(Page::Slots(_) | Page::LandGone(..)), _) => "saves".into(),
            (_, Some(Page::Settings(_)), _) => "settings".into(),
            (_, Some(Page::Editor), _) => self.editor.iter().map(|editor| editor.title()).collect(),
            (_, Some(Page::Pause), _) => "paused".into(),
            (_, Some(Page::Map(_)), _) => "map".into(),
            (_, None, session) => {
                session.as_ref().map(|it| describe(&it.start)).unwrap_or_default()
            }
        };
        format!("Talweg: {words}")
    }

    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) -> Option<Command> {
        if let Some(loading) = &view.game.loading {
            if !loading.is_backdrop {
                return loading::show(ui, loading);
            }
            loading::backdrop(ui, loading);
        }
        let command = match self.pages.last_mut() {
            None => self.hud.show(ui, view),
            Some(Page::Title(page)) => page.show(ui, view),
            Some(Page::NewGame(page)) => page.show(ui),
            Some(Page::Shaping(page)) => page.show(ui),
            Some(Page::Slots(page)) => page.show(ui, view.game),
            Some(Page::Settings(page)) => page.show(ui, view),
            Some(Page::Editor) => self.editor.as_mut().and_then(|it| it.show(ui, &view.game.host)),
            Some(Page::Pause) => pause::show(ui, view.game),
            Some(Page::Map(page)) => page.show(ui, view.game),
            Some(Page::LandGone(save, words)) => slots::offer_new_land(ui, save, words),
        };
        self.hud.show_notices(ui, !self.pages.is_empty());
        let is_read = self.messages.first().and_then(|words| theme::ask(ui, words, &["OK"]));
        command.or(is_read.map(|_| Command::Back))
    }
}

/// "valley, seed 7", with the level's number from the second on.
fn describe(save: &Save) -> String {
    let (title, seed) = (&save.playthrough.title, save.playthrough.seed);
    match save.playthrough.level_index {
        0 => format!("{title}, seed {seed}"),
        index => format!("{title}, seed {seed}, level {}", u64::from(index) + 1),
    }
}
