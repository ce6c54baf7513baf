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
        &Kind::Number { steps, min, max } => {
            number(ui, value.as_f64()?, steps, [min, max], field.unit.as_deref())
        }
        Kind::List { item, min, max, .. } => {
            let item = Field { unit: field.unit.clone(), ..Field::clone(item) };
            ui.vertical(|ui| list(ui, &item, value.as_array()?, [*min, *max])).inner
        }
        Kind::Struct(_) | Kind::Text => None,
    }
}

fn number(
    ui: &mut Ui,
    value: f64,
    steps: Steps,
    [min, max]: [f64; 2],
    unit: Option<&str>,
) -> Option<Value> {
    let id = ui.next_auto_id();
    let held = ui.data(|data| data.get_temp(id)).unwrap_or(value);
    let mut place = if steps == Steps::Doubling { held.log2() } else { held };
    let slider = match steps {
        Steps::Any => Slider::new(&mut place, min..=max)
            .max_decimals(3)
            .logarithmic(max > 40.0 * min && min > 0.0),
        Steps::Whole => Slider::new(&mut place, min..=max).integer().logarithmic(max > 300.0),
        Steps::Doubling => Slider::new(&mut place, min.log2()..=max.log2())
            .integer()
            .custom_formatter(|power, _| power.exp2().to_string())
            .custom_parser(|text| Some(text.trim().parse::<f64>().ok()?.log2().round())),
    };
    let response = ui.add(slider.update_while_editing(false).clamping(egui::SliderClamping::Edits));
    ui.label(theme::faded(unit.unwrap_or_default()));
    let chosen = if steps == Steps::Doubling { place.exp2() } else { place };
    if response.dragged() || response.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, chosen));
        return None;
    }
    ui.data_mut(|data| data.remove::<f64>(id));
    (chosen as f32 != value as f32)
        .then(|| if steps == Steps::Any { json!(chosen) } else { json!(chosen as i64) })
}

/// A list of numbers. A new item is twice the last.
fn list(ui: &mut Ui, item: &Field, items: &[Value], [fewest, most]: [u64; 2]) -> Option<Value> {
    let mut edited = items.to_vec();
    for value in &mut edited {
        *value = ui.horizontal(|ui| edit(ui, item, value)).inner.unwrap_or_else(|| value.take());
    }
    ui.horizontal(|ui| {
        if ui.add_enabled((items.len() as u64) < most, egui::Button::new("Add one")).clicked() {
            edited.push(json!(2.0 * items.last().and_then(Value::as_f64).unwrap_or(1.0)));
        }
        if ui
            .add_enabled(items.len() as u64 > fewest, egui::Button::new("Remove the last"))
            .clicked()
        {
            edited.pop();
        }
    });
    (edited != items).then(|| edited.into())
}
