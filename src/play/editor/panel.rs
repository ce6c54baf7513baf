//! Every field of the preset, as its schema describes it.

use egui::{Align, CollapsingHeader, Layout, Ui, vec2};
use serde_json::Value;
use talweg_worldgen::{
    Catalogued, Palette, Preset,
    config::{Field, Kind},
    kit::Kit,
    species::Species,
};

use super::{curve, draft::Draft};
use crate::play::ui::{fields, theme};

#[derive(Default)]
pub struct Panel {
    search: String,
}

/// One pass over the fields.
struct Walk<'a> {
    draft: &'a Draft,
    words: Vec<String>,
    edit: Option<Edit>,
}

/// What the designer asked for, with the field's path.
enum Edit {
    Set(String, Value),
    Reset(String),
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, draft: &mut Draft) {
        let search = egui::TextEdit::singleline(&mut self.search).hint_text("Search the fields");
        let search = ui.add(search.desired_width(f32::INFINITY).margin(vec2(8.0, 5.0)));
        if ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::F)) {
            search.request_focus();
        }
        let words = self
            .search
            .to_lowercase()
            .replace('_', " ")
            .split_whitespace()
            .map(String::from)
            .collect();
        let mut walk = Walk { draft, words, edit: None };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_width(ui.available_width() - 6.0);
            ui.spacing_mut().indent = 16.0;
            walk.fields(ui, &draft.root, "", [&draft.reading.values, &draft.reading.inherited]);
        });
        match walk.edit {
            Some(Edit::Set(path, value)) => draft.refusal = draft.set(&path, &value).err(),
            Some(Edit::Reset(path)) => draft.refusal = draft.reset(&path).err(),
            None => {}
        }
    }
}

impl Walk<'_> {
    /// Whether each word of the search is in the path or the help of the field, or of one inside it.
    fn is_found(&self, field: &Field, path: &str) -> bool {
        match &field.kind {
            Kind::Struct(fields) => {
                fields.iter().any(|inner| self.is_found(inner, &inner.path_in(path)))
            }
            Kind::List { item, .. } if matches!(item.kind, Kind::Struct(_)) => {
                self.is_found(item, path)
            }
            _ => {
                let text = format!("{path} {}", field.help).replace('_', " ").to_lowercase();
                self.words.iter().all(|word| text.contains(word))
            }
        }
    }

    /// `values` are the struct's own, and those that a reset gives.
    fn fields(&mut self, ui: &mut Ui, holder: &Field, path: &str, values: [&Value; 2]) {
        let Kind::Struct(fields) = &holder.kind else { return };
        for field in fields {
            let (path, values) = (field.path_in(path), values.map(|value| &value[&field.name]));
            if self.is_found(field, &path) {
                ui.push_id(&path, |ui| self.field(ui, field, &path, values));
            }
        }
    }

    fn field(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        path: &str,
        values @ [value, inherited]: [&Value; 2],
    ) {
        let is_changed = value != inherited && !inherited.is_null();
        match &field.kind {
            Kind::Struct(_) => {
                self.group(ui, &fields::label(&field.name), is_changed, |walk, ui| {
                    ui.label(help(field));
                    walk.fields(ui, field, path, values);
                })
            }
            &Kind::List { ref item, max, .. } if matches!(item.kind, Kind::Struct(_)) => self
                .group(ui, &fields::label(&field.name), is_changed, |walk, ui| {
                    walk.heading(ui, field, path, values);
                    walk.items(ui, (item, max), path, values);
                }),
            _ => {
                self.heading(ui, field, path, values);
                let edited = match (&field.kind, field.curve_span) {
                    (&Kind::List { max, .. }, Some(span)) => {
                        curve::edit(ui, value, span as f32, max as usize)
                    }
                    (Kind::Text, _) => ui.horizontal(|ui| self.name(ui, field, value)).inner,
                    _ => ui.horizontal_wrapped(|ui| fields::edit(ui, field, value)).inner,
                };
                self.ask(path, edited);
                ui.add_space(6.0);
            }
        }
    }

    /// The name of something built in, which can be picked from a list, or of a file.
    fn name(&self, ui: &mut Ui, field: &Field, value: &Value) -> Option<Value> {
        ui.spacing_mut().text_edit_width = ui.available_width() - 80.0;
        let typed = fields::edit(ui, field, &self.draft.relative(value.as_str()?).into());
        let names = match &*field.name {
            "base" => Preset::names(),
            "palette" => [vec![Palette::ROLLED], Palette::names()].concat(),
            "kit" => Kit::names(),
            "species" => Species::names(),
            _ => return typed,
        };
        let list = |ui: &mut Ui| names.into_iter().filter(|name| ui.button(*name).clicked()).last();
        typed.or(ui.menu_button("Pick", list).inner.flatten().map(Value::from))
    }

    /// A group is open during a search, and gold if anything in it is changed.
    fn group(
        &mut self,
        ui: &mut Ui,
        name: &str,
        is_changed: bool,
        body: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let name =
            egui::RichText::new(name).color(if is_changed { theme::GOLD } else { theme::PAPER });
        let header = CollapsingHeader::new(name).id_salt(self.words.is_empty());
        header.default_open(!self.words.is_empty()).show(ui, |ui| body(self, ui));
    }

    /// Its name, its range, a reset, and its help.
    fn heading(&mut self, ui: &mut Ui, field: &Field, path: &str, [value, inherited]: [&Value; 2]) {
        let is_changed = value != inherited && !inherited.is_null();
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 20.0),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.colored_label(
                    if is_changed { theme::GOLD } else { theme::PAPER },
                    fields::label(&field.name),
                );
                ui.label(theme::faded(fields::range(field)).size(12.0));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let is_reset = is_changed
                        && ui.add(egui::Button::new(theme::faded("Reset")).small()).clicked();
                    if is_reset {
                        self.edit = Some(Edit::Reset(path.into()));
                    }
                });
            },
        );
        ui.label(help(field));
    }

    fn items(
        &mut self,
        ui: &mut Ui,
        (item, most): (&Field, u64),
        path: &str,
        [value, inherited]: [&Value; 2],
    ) {
        let items = value.as_array().cloned().unwrap_or_default();
        for (number, own) in items.iter().enumerate() {
            let name = own.as_object().and_then(|fields| fields.values().find_map(Value::as_str));
            let name = format!("{}. {}", number + 1, self.draft.relative(name.unwrap_or_default()));
            let mut body = |ui: &mut Ui| {
                self.group(ui, &name, *own != inherited[number], |walk, ui| {
                    walk.fields(ui, item, &format!("{path}[{number}]"), [own, &inherited[number]]);
                    let others = || [&items[..number], &items[number + 1..]].concat().into();
                    walk.ask(path, ui.button("Remove").clicked().then(others));
                })
            };
            ui.push_id(number, &mut body);
        }
        if ui.add_enabled((items.len() as u64) < most, egui::Button::new("Add one")).clicked() {
            self.ask(path, Some(items.into_iter().chain([item.default_value()]).collect()));
        }
    }

    fn ask(&mut self, path: &str, value: Option<Value>) {
        self.edit = value.map(|value| Edit::Set(path.into(), value)).or(self.edit.take());
    }
}

fn help(field: &Field) -> egui::RichText {
    theme::faded(fields::help(field)).size(12.5)
}
