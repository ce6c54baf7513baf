//! Opening and saving, and asking before work is lost.

use std::path::PathBuf;

use egui::{Ui, vec2};
use talweg_worldgen::{Catalogued, Preset};

use super::{Editor, draft::Draft};
use crate::{
    folders,
    play::ui::{Command, theme},
};

/// A step that would lose unsaved work.
#[derive(Clone, Copy)]
pub enum Exit {
    Open,
    MainMenu,
    Quit,
}

pub enum Dialog {
    /// Whether to save first.
    Unsaved(Exit),
    Open(Chooser),
    /// And what to do afterwards.
    SaveAs(Chooser, Option<Exit>),
    Replace(PathBuf, Option<Exit>),
}

/// A name or a path being typed, or picked from a list.
pub struct Chooser {
    listed: Vec<PathBuf>,
    typed: String,
    fault: Option<String>,
    is_chosen: bool,
    is_new: bool,
}

impl Chooser {
    fn new(listed: Vec<PathBuf>, typed: String) -> Self {
        Self { listed, typed, fault: None, is_chosen: false, is_new: true }
    }

    /// A bare name is that of a file in the folder that New game lists.
    fn file(&self) -> PathBuf {
        let path = PathBuf::from(self.typed.trim());
        let has_ending = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"));
        let path = if has_ending { path } else { path.with_added_extension("ron") };
        if path.components().count() > 1 { path } else { folders::presets().join(path) }
    }

    /// Returns whether it is still open, and whether a name was just chosen.
    fn show(&mut self, ui: &mut Ui, verb: &str) -> [bool; 2] {
        let foot = |ui: &mut Ui, page: &mut Self| {
            let is_clicked = ui.add(theme::primary(verb)).clicked();
            let field = ui.add(
                egui::TextEdit::singleline(&mut page.typed)
                    .hint_text("A name, or a path")
                    .desired_width(380.0)
                    .margin(vec2(8.0, 5.0)),
            );
            if std::mem::take(&mut page.is_new) {
                field.request_focus();
            }
            let is_entered =
                field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            page.is_chosen = (is_clicked || is_entered) && !page.typed.trim().is_empty();
        };
        let body = |ui: &mut Ui, page: &mut Self| {
            let usual = || {
                theme::faded(format!(
                    "A name alone stands for a file in {}, which New game lists.",
                    folders::presets().display()
                ))
            };
            ui.label(page.fault.as_deref().map_or_else(usual, theme::warning));
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                for path in &page.listed {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let entry = ui.selectable_label(page.typed == name, &*name);
                    if entry.clicked() {
                        page.typed = name.into();
                    }
                    page.is_new |= entry.clicked();
                }
            });
        };
        let goes_back = theme::sheet(ui, (verb, vec2(700.0, 440.0)), self, foot, body);
        [!goes_back, self.is_chosen]
    }
}

impl Editor {
    /// Asks first if work would be lost.
    pub fn leave(&mut self, exit: Exit) -> Option<Command> {
        self.dialog = self.draft.is_dirty().then_some(Dialog::Unsaved(exit));
        self.dialog.is_none().then(|| self.go(exit)).flatten()
    }

    fn go(&mut self, exit: Exit) -> Option<Command> {
        match exit {
            Exit::Open => {
                let listed =
                    Preset::names().into_iter().map(PathBuf::from).chain(folders::own_presets());
                self.dialog = Some(Dialog::Open(Chooser::new(listed.collect(), String::new())));
                None
            }
            Exit::MainMenu => Some(Command::MainMenu),
            Exit::Quit => {
                self.draft.let_go();
                Some(Command::Quit)
            }
        }
    }

    pub(super) fn save(&mut self, then: Option<Exit>) -> Option<Command> {
        match self.draft.path.clone() {
            Some(path) => self.save_to(path, then),
            None => self.save_as(then, None),
        }
    }

    pub(super) fn save_as(&mut self, then: Option<Exit>, fault: Option<String>) -> Option<Command> {
        self.dialog = Some(Dialog::SaveAs(
            Chooser { fault, ..Chooser::new(folders::own_presets(), String::new()) },
            then,
        ));
        None
    }

    fn save_to(&mut self, path: PathBuf, then: Option<Exit>) -> Option<Command> {
        match (self.draft.save(&path), then) {
            (Err(error), _) => self.save_as(then, Some(error.to_string())),
            (Ok(()), Some(exit)) => self.go(exit),
            (Ok(()), None) => Some(Command::Tell(format!("Saved {}", path.display()))),
        }
    }

    pub(super) fn show_dialog(&mut self, ui: &mut Ui, mut dialog: Dialog) -> Option<Command> {
        match &mut dialog {
            &mut Dialog::Unsaved(exit) => {
                let question = format!("Your changes to “{}” are not saved.", self.draft.name());
                match theme::ask(ui, &question, &["Save them", "Let them go", "Keep editing"]) {
                    Some(0) => return self.save(Some(exit)),
                    Some(1) => return self.go(exit),
                    Some(_) => return None,
                    None => {}
                }
            }
            Dialog::Open(chooser) => match chooser.show(ui, "Open") {
                [false, _] => return None,
                [_, true] => {
                    let name = chooser.typed.trim();
                    match Draft::open(&if Preset::names().contains(&name) {
                        name.into()
                    } else {
                        chooser.file()
                    }) {
                        Ok(draft) => {
                            (self.draft, self.framed) = (draft, None);
                            return None;
                        }
                        Err(error) => chooser.fault = Some(error.to_string()),
                    }
                }
                _ => {}
            },
            Dialog::SaveAs(chooser, then) => match (chooser.show(ui, "Save as"), chooser.file()) {
                ([false, _], _) => return None,
                ([_, true], path) if path.exists() => dialog = Dialog::Replace(path, *then),
                ([_, true], path) => return self.save_to(path, *then),
                _ => {}
            },
            Dialog::Replace(path, then) => {
                match theme::ask(
                    ui,
                    &format!("Replace {}?", path.display()),
                    &["Replace", "Keep it"],
                ) {
                    Some(0) => return self.save_to(path.clone(), *then),
                    Some(_) => return self.save_as(*then, None),
                    None => {}
                }
            }
        }
        self.dialog = Some(dialog);
        None
    }
}
