//! The saves: to load one, or to write a named one.

use std::path::PathBuf;

use egui::{Align, Layout, TextureHandle, Ui, vec2};
use talweg_world::{
    Save, TICK_SECONDS,
    store::{Slot, thumbnail_of},
};

use super::{Command, describe, theme};
use crate::{
    level::{Land, Order},
    play::game::Game,
};

const PICTURE: egui::Vec2 = vec2(160.0, 90.0);

struct Row {
    slot: Slot,
    /// Read when the row is first on show.
    picture: Option<Option<TextureHandle>>,
    /// The good save before one that does not open.
    previous: Option<Save>,
}

enum Question {
    Delete(PathBuf, String),
    Replace(String),
}

pub struct Slots {
    rows: Vec<Row>,
    /// The name being typed, if this is for saving.
    name: Option<String>,
    is_new: bool,
    question: Option<Question>,
    command: Option<Command>,
}

impl Slots {
    pub fn to_load(game: &Game) -> Self {
        let row = |slot: Slot| Row {
            previous: slot.save.is_err().then(|| slot.previous()).flatten(),
            picture: None,
            slot,
        };
        Self {
            rows: game.slots().into_iter().map(row).collect(),
            name: None,
            is_new: true,
            question: None,
            command: None,
        }
    }

    pub fn to_save(game: &Game, save: &Save) -> Self {
        let mut page = Self::to_load(game);
        page.rows.retain(|row| row.name().is_some());
        let names =
            (1..).map(|number| format!("{} {number}", theme::sentence(&save.playthrough.title)));
        page.name = { names }.find(|name| !page.has(name));
        page
    }

    fn has(&self, name: &str) -> bool {
        self.rows.iter().any(|row| row.name() == Some(name))
    }

    pub fn show(&mut self, ui: &mut Ui, game: &Game) -> Option<Command> {
        let heading = (if self.name.is_some() { "Save" } else { "Load" }, vec2(820.0, 600.0));
        let goes_back = theme::sheet(ui, heading, self, Self::foot, Self::body);
        let answer = self.question.as_ref().and_then(|question| match question {
            Question::Delete(_, name) => {
                theme::ask(ui, &format!("Delete “{name}” for good?"), &["Delete", "Keep it"])
            }
            Question::Replace(name) => {
                theme::ask(ui, &format!("Replace the save “{name}”?"), &["Replace", "Keep it"])
            }
        });
        match (answer.and_then(|_| self.question.take()), answer) {
            (Some(Question::Replace(name)), Some(0)) => Some(Command::Save(name)),
            (Some(Question::Delete(path, _)), Some(0)) => {
                let deleted = game.host.store().delete(&path);
                self.rows.retain(|row| row.slot.path != path || deleted.is_err());
                deleted.err().map(|error| Command::Tell(error.to_string()))
            }
            _ => self.command.take().or(goes_back.then_some(Command::Back)),
        }
    }

    fn foot(ui: &mut Ui, page: &mut Self) {
        let Some(name) = &mut page.name else { return };
        let is_clicked = ui.add_enabled(!name.trim().is_empty(), theme::primary("Save")).clicked();
        let field = ui.add(
            egui::TextEdit::singleline(name)
                .desired_width(360.0)
                .margin(vec2(8.0, 5.0))
                .char_limit(80),
        );
        if std::mem::take(&mut page.is_new) {
            field.request_focus();
        }
        ui.label("Name");
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let name = name.trim().to_owned();
        match (is_clicked || is_entered) && !name.is_empty() {
            true if page.has(&name) => page.question = Some(Question::Replace(name)),
            true => page.command = Some(Command::Save(name)),
            false => {}
        }
    }

    fn body(ui: &mut Ui, page: &mut Self) {
        if page.rows.is_empty() {
            ui.label(theme::faded("There are none yet."));
        }
        let scroll = egui::ScrollArea::vertical().auto_shrink(false);
        scroll.show_rows(ui, PICTURE.y, page.rows.len(), |ui, shown| {
            for number in shown {
                let (size, line) = (
                    vec2(ui.available_width() - 8.0, PICTURE.y),
                    Layout::left_to_right(Align::Center),
                );
                theme::reachable(ui, |ui| {
                    ui.allocate_ui_with_layout(size, line, |ui| page.row(ui, number))
                });
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, number: usize) {
        let row = &mut self.rows[number];
        let read = || {
            Some(theme::texture(
                ui.ctx(),
                &image::open(thumbnail_of(&row.slot.path)).ok()?.into_rgb8(),
            ))
        };
        let picture = row.picture.get_or_insert_with(read).as_ref();
        let mut is_chosen = theme::card(ui, picture, PICTURE, false).clicked();
        let (title, save) = (row.title(), row.slot.save.as_ref().ok().or(row.previous.as_ref()));
        ui.vertical(|ui| {
            ui.set_width(ui.available_width() - 230.0);
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.add_space(6.0);
            ui.add(egui::Label::new(egui::RichText::new(&title).size(19.0)).truncate());
            ui.label(row.slot.save.as_ref().map_or_else(
                |error| theme::warning(&error.cause),
                |save| theme::faded(progress(save)),
            ));
            let time = jiff::ZonedDateTime::try_from(row.slot.time)
                .map(|time| time.strftime("%-d %B %Y, %H:%M").to_string());
            ui.label(theme::faded(time.unwrap_or_default()));
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Delete").clicked() {
                self.question = Some(Question::Delete(row.slot.path.clone(), title.clone()));
            }
            let words = match (&self.name, &row.slot.save) {
                (Some(_), _) => "Replace",
                (None, Ok(_)) => "Load",
                (None, Err(_)) => "Load the one before",
            };
            is_chosen |= save.is_some() && ui.button(words).clicked();
        });
        match self.name {
            Some(_) if is_chosen => self.question = Some(Question::Replace(title)),
            None if is_chosen => self.command = save.cloned().map(Command::play),
            _ => {}
        }
    }
}

impl Row {
    fn name(&self) -> Option<&str> {
        self.slot.save.as_ref().ok()?.name.as_deref()
    }

    fn title(&self) -> String {
        match &self.slot.save {
            Ok(_) => self.name().unwrap_or("Autosave").into(),
            Err(_) => self.slot.path.file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }
}

fn progress(save: &Save) -> String {
    let minutes = save.motion.map_or(0.0, |motion| motion.ticks as f32 * TICK_SECONDS / 60.0);
    let key = if save.quest.has_key() { ", with the key" } else { "" };
    format!("{}  ·  {minutes:.0} min in{key}", theme::sentence(&describe(save)))
}

pub fn offer_new_land(ui: &Ui, save: &Save, words: &str) -> Option<Command> {
    let question = format!(
        "{}.\n\nYour level, unlocks, items and map can be carried onto the new land, in a new slot. \
         This save stays as it is.",
        theme::sentence(words)
    );
    theme::ask(ui, &question, &["Carry it all over", "Go back"]).map(|answer| match answer {
        0 => Command::Play(Box::new(Order::new(save.clone(), Land::Carried))),
        _ => Command::Back,
    })
}
