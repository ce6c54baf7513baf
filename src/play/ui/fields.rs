//! A widget for any field of a document, from its description alone.

use egui::{Slider, Ui};
use serde_json::{Value, json};
use talweg_worldgen::config::{Field, Kind, Steps};

use super::theme;

/// Endings of names that only repeat the unit.
const UNIT_ENDINGS: [&str; 5] = ["_m", "_deg", "_kb", "_mb", "_s"];
const ACRONYMS: [&str; 2] = ["lod", "ui"];

/// A field's name in words.
pub fn label(name: &str) -> String {
    let name = UNIT_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    let word =
        |word: &str| if ACRONYMS.contains(&word) { word.to_uppercase() } else { word.into() };
    theme::sentence(&name.split('_').map(word).collect::<Vec<_>>().join(" "))
}

/// Its help, on one line.
pub fn help(field: &Field) -> String {
    field.help.replace('\n', " ").replace('`', "")
}

/// What it may be, if that is a number or several.
pub fn range(field: &Field) -> String {
    match &field.kind {
        Kind::Number { min, max, .. } => format!("{} to {}", *min as f32, *max as f32),
        Kind::List { item, fixed: true, .. } => range(item),
        _ => String::new(),
    }
}

/// Shows a value. Returns another once the user has settled on it, which for a slider is on letting go.
pub fn edit(ui: &mut Ui, field: &Field, value: &Value) -> Option<Value> {
    match &field.kind {
        Kind::Switch => {
            let mut is_on = value == true;
            ui.checkbox(&mut is_on, "").changed().then(|| is_on.into())
        }
        Kind::Choice(names) => {
            let buttons = names.iter().map(|name| {
                ui.selectable_label(value == name, label(name)).clicked().then_some(name)
            });
            buttons.flatten().last().map(|name| json!(name))
        }
        &Kind::Number { whole, steps, min, max } => {
            let chosen = number(ui, value.as_f64()?, (whole, steps), [min, max]);
            ui.label(theme::faded(field.unit.as_deref().unwrap_or_default()));
            chosen
        }
        Kind::List { item, min, max, .. } => {
            let mut item = Field::clone(item);
            item.unit.clone_from(&field.unit);
            ui.vertical(|ui| list(ui, &item, value.as_array()?, [*min, *max])).inner
        }
        Kind::Text => text(ui, value.as_str()?).map(Value::from),
        Kind::Struct(_) => None,
    }
}

fn text(ui: &mut Ui, value: &str) -> Option<String> {
    let id = ui.next_auto_id();
    let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| value.to_owned());
    let field = ui.add(egui::TextEdit::singleline(&mut typed).margin(egui::vec2(8.0, 5.0)));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (field.lost_focus() && typed.trim() != value).then(|| typed.trim().into())
}

/// What is typed is passed on as it is, even if it is no number, to be refused with the reason.
fn number(
    ui: &mut Ui,
    value: f64,
    (whole, steps): (bool, Steps),
    [min, max]: [f64; 2],
) -> Option<Value> {
    let (id, typed) = (ui.next_auto_id(), std::cell::Cell::new(None));
    let held = ui.data(|data| data.get_temp(id)).unwrap_or(value);
    let mut place = if steps == Steps::Doubling { held.log2() } else { held };
    // A range that is wide beside its values would put them all at one end.
    let is_wide = min >= 0.0
        && (max >= if whole { 300.0 } else { 100.0 } || min > 0.0 && max > 40.0 * min || max < 0.1);
    let slider = match steps {
        Steps::Any if whole => Slider::new(&mut place, min..=max).integer().logarithmic(is_wide),
        Steps::Any => Slider::new(&mut place, min..=max)
            .logarithmic(is_wide)
            .smallest_positive(max / 1e4)
            .custom_formatter(|value, _| (value as f32).to_string()),
        Steps::Every(step) => Slider::new(&mut place, min..=max).integer().step_by(step as f64),
        Steps::Doubling => Slider::new(&mut place, min.log2()..=max.log2())
            .integer()
            .custom_formatter(|power, _| power.exp2().to_string()),
    };
    let note_typed = |text: &str| {
        typed.set(Some(text.trim().to_owned()));
        None
    };
    let slider = slider.custom_parser(note_typed).update_while_editing(false);
    let response = ui.add(slider.clamping(egui::SliderClamping::Edits));
    let chosen = if steps == Steps::Doubling { place.exp2() } else { place };
    if response.dragged() || response.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, chosen));
        return None;
    }
    ui.data_mut(|data| data.remove::<f64>(id));
    let read = |text: String| text.parse().ok().filter(|it: &f64| it.is_finite()).ok_or(text);
    match typed.take().map_or(Ok(chosen), read) {
        Ok(chosen) if chosen as f32 == value as f32 => None,
        Ok(chosen) if whole && chosen.fract() == 0.0 => Some(json!(chosen as i64)),
        Ok(chosen) => Some(json!(chosen)),
        Err(text) => Some(text.into()),
    }
}

/// A list of numbers or names. A new number is twice the last.
fn list(ui: &mut Ui, item: &Field, items: &[Value], [fewest, most]: [u64; 2]) -> Option<Value> {
    let mut edited = items.to_vec();
    for value in &mut edited {
        *value = ui.horizontal(|ui| edit(ui, item, value)).inner.unwrap_or_else(|| value.take());
    }
    let buttons = |ui: &mut Ui| {
        if ui.add_enabled((items.len() as u64) < most, egui::Button::new("Add one")).clicked() {
            edited.push(match item.kind {
                Kind::Text => json!(""),
                _ => json!(2.0 * items.last().and_then(Value::as_f64).unwrap_or(1.0)),
            });
        }
        if ui
            .add_enabled(items.len() as u64 > fewest, egui::Button::new("Remove the last"))
            .clicked()
        {
            edited.pop();
        }
    };
    if fewest < most {
        ui.horizontal(buttons);
    }
    (edited != items).then(|| edited.into())
}
