//! The settings, each with what its last change was measured to cost.

use std::collections::BTreeMap;

use egui::{Align, Layout, Ui, vec2};
use serde_json::Value;
use talweg_world::StreamSettings;
use talweg_worldgen::config::{Field, Kind, at, value_of};
use winit::{event::MouseButton, keyboard::KeyCode};

use super::{Command, View, fields, theme};
use crate::{
    play::meter::Cost,
    settings::{Action, Change, Control, Keys, MOST_CONTROLS, Settings},
};

/// Each tab, with the paths of its fields and groups of fields.
const TABS: [(&str, &[&str]); 5] = [
    ("Picture", &["render.quality", "render.view_distance_m", "render.detail"]),
    ("Streaming", &["stream", "workers", "cache_limit_mb"]),
    ("Window", &["window", "frame_cap"]),
    ("Camera", &["render.field_of_view_deg", "camera", "mouse", "stick"]),
    ("Keys", &["keys"]),
];

/// The settings that change what a frame takes.
const COSTLY: [&str; 4] = ["render", "stream", "workers", "window.mode"];

const LABEL_WIDTH: f32 = 170.0;

pub struct SettingsPage {
    root: Field,
    defaults: Value,
    tab: usize,
    /// The last change while its cost is being measured, and what frames cost before it.
    changed: Option<(Change, Cost)>,
    /// What each change came to, by its path and the value that it gave.
    costs: BTreeMap<(String, String), String>,
    refusal: Option<String>,
    /// The action, and the place in its list, that the next key is for.
    listening: Option<(Action, usize)>,
    help: String,
    asks_to_reset: bool,
    command: Option<Command>,
}

impl Default for SettingsPage {
    fn default() -> Self {
        Self {
            root: Field::of::<Settings>(),
            defaults: value_of(&Settings::default()),
            tab: 0,
            changed: None,
            costs: BTreeMap::new(),
            refusal: None,
            listening: None,
            help: String::new(),
            asks_to_reset: false,
            command: None,
        }
    }
}

/// Every field under a path that is not itself a group, with its own path.
fn leaves(field: &Field, path: &str) -> Vec<(String, Field)> {
    match &field.kind {
        Kind::Struct(fields) => {
            fields.iter().flat_map(|it| leaves(it, &it.path_in(path))).collect()
        }
        _ => vec![(path.into(), field.clone())],
    }
}

/// Moves outer rings out of the way of a change to the stream, which would else be refused.
fn room_for_rings(settings: &Value, path: &str, value: Value) -> Option<Change> {
    let mut stream = settings["stream"].clone();
    stream[path.strip_prefix("stream.")?] = value;
    let asked: StreamSettings = serde_json::from_value(stream).ok()?;
    let roomy = asked.roomy_lod_distances_m();
    (roomy != asked.lod_distances_m)
        .then(|| ("stream.lod_distances_m".into(), format!("{roomy:?}")))
}

impl SettingsPage {
    pub fn refuse(&mut self, words: String) {
        (self.refusal, self.changed) = (Some(words), None);
    }

    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    /// Gives a key to the action that waits for one, and takes it from any other.
    ///
    /// Esc or a left click leaves things as they are, and Delete empties the place.
    pub fn hear(&mut self, control: Control, keys: &Keys) -> Command {
        let ways_out = [Control::Key(KeyCode::Escape), Control::Mouse(MouseButton::Left)];
        let listening = self.listening.take().filter(|_| !ways_out.contains(&control));
        let mut losers = Action::ALL.iter().filter(|&&(_, action)| {
            listening.is_some_and(|(wanted, _)| wanted != action)
                && keys.of(action).any(|it| it == control)
        });
        self.refusal = losers.next().map(|(name, _)| {
            format!("{} no longer does “{}”.", control.label(), fields::label(name))
        });
        let change = |&(name, action): &(&str, Action)| -> Option<Change> {
            let (wanted, place) = listening?;
            let (before, mut after): (Vec<_>, Vec<_>) = keys.of(action).map(|it| (it, it)).unzip();
            if action == wanted && place < after.len() {
                after.remove(place);
            }
            after.retain(|&other| other != control);
            if action == wanted && control != Control::Key(KeyCode::Delete) {
                after.insert(place.min(after.len()), control);
            }
            let names: Vec<_> = after.iter().map(ToString::to_string).collect();
            (after != before).then(|| (format!("keys.{name}"), format!("{names:?}")))
        };
        Command::Change(Action::ALL.iter().filter_map(change).collect())
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>) -> Option<Command> {
        let cost = view.meter.cost;
        if let Some((change, before)) = &self.changed {
            let (time, memory) =
                (cost.frame_ms - before.frame_ms, cost.memory_mb() - before.memory_mb());
            self.costs.insert(change.clone(), format!("{time:+.1} ms, {memory:+.0} MB"));
        }
        self.changed.take_if(|_| view.meter.is_settled());
        let foot = |ui: &mut Ui, page: &mut Self| {
            page.asks_to_reset |= ui.button("Reset all").clicked();
            let Cost { frame_ms, gpu_mb, process_mb } = cost;
            ui.label(theme::faded(format!("A frame takes {frame_ms:.1} ms  ·  {gpu_mb:.0} MB on the GPU  ·  {process_mb:.0} MB of memory")));
        };
        let goes_back =
            theme::sheet(ui, ("Settings", vec2(864.0, 640.0)), self, foot, |ui, page| {
                page.body(ui, view)
            });
        let question = "Put every setting and key back to its default?";
        if let Some(answer) =
            self.asks_to_reset.then(|| theme::ask(ui, question, &["Reset", "Keep mine"])).flatten()
        {
            (self.asks_to_reset, self.changed, self.refusal) = (false, None, None);
            self.costs.clear();
            return (answer == 0).then_some(Command::ResetSettings);
        }
        self.command.take().or(goes_back.then_some(Command::Back))
    }

    fn body(&mut self, ui: &mut Ui, view: &View<'_>) {
        ui.horizontal(|ui| {
            for (number, (name, _)) in TABS.into_iter().enumerate() {
                if ui.selectable_value(&mut self.tab, number, name).clicked() {
                    (self.refusal, self.help) = (None, String::new());
                }
            }
        });
        ui.add_space(4.0);
        let settings = &view.game.host.settings;
        let (values, mut in_force) = (value_of(settings), value_of(settings));
        let adapter = view.game.host.gpu.adapter.get_info().device_type;
        in_force["render"]["detail"] = value_of(&settings.render.detail(adapter));
        let groups = TABS[self.tab]
            .1
            .iter()
            .filter_map(|path| Some(leaves(self.root.find(path).ok()?, path)));
        let rows: Vec<_> = groups.flatten().collect();
        let scroll = egui::ScrollArea::vertical().id_salt(self.tab).auto_shrink(false);
        scroll.max_height(ui.available_height() - 48.0).show(ui, |ui| {
            for (path, field) in &rows {
                let cells = |ui: &mut Ui| self.row(ui, (path, field), [&values, &in_force], view);
                let row =
                    theme::reachable(ui, |ui| ui.push_id(path, |ui| ui.horizontal_top(cells)));
                if ui.rect_contains_pointer(row.response.rect) {
                    self.help = fields::help(field);
                }
            }
        });
        ui.label(match &self.refusal {
            _ if self.is_listening() => {
                theme::faded("Press a key or a button. Delete takes it away, and Esc leaves it.")
            }
            Some(refusal) => theme::warning(refusal),
            None => theme::faded(&self.help),
        });
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        (path, field): (&str, &Field),
        [values, in_force]: [&Value; 2],
        view: &View<'_>,
    ) {
        let is_ambiguous = path.starts_with("mouse.") || path.starts_with("stick.");
        let name =
            fields::label(&if is_ambiguous { path.replace('.', "_") } else { field.name.clone() });
        let line = Layout::left_to_right(Align::Center);
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 28.0), line, |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.label(name)
        });
        let action = Action::ALL.iter().find(|(name, _)| path.strip_prefix("keys.") == Some(name));
        let widget = ui.horizontal(|ui| match action {
            Some(&(_, action)) => self.bindings(ui, action, &view.game.host.settings.keys),
            None => fields::edit(ui, field, at(in_force, path)),
        });
        let default = at(&self.defaults, path);
        let right = Layout::right_to_left(Align::Center);
        let reset =
            ui.allocate_ui_with_layout(vec2(ui.available_width() - 8.0, 28.0), right, |ui| {
                let is_changed = at(values, path) != default;
                let button = ui.add_visible(
                    is_changed,
                    egui::Button::new(theme::faded("Reset")).frame_when_inactive(false),
                );
                ui.label(
                    theme::faded(
                        self.costs
                            .get(&(path.into(), field.ron(at(values, path))))
                            .map_or("", String::as_str),
                    )
                    .color(theme::GOLD),
                );
                button.clicked().then(|| default.clone())
            });
        if let Some(value) = widget.inner.or(reset.inner) {
            let change = (path.to_owned(), field.ron(&value));
            let has_cost = COSTLY.iter().any(|group| path.starts_with(group));
            (self.changed, self.refusal) =
                (has_cost.then(|| (change.clone(), view.meter.cost)), None);
            let room = room_for_rings(values, path, value);
            self.command = Some(Command::Change([change].into_iter().chain(room).collect()));
        }
    }

    fn bindings(&mut self, ui: &mut Ui, action: Action, keys: &Keys) -> Option<Value> {
        let labels = keys.of(action).map(Control::label).chain(["+".into()]).take(MOST_CONTROLS);
        for (place, label) in labels.enumerate() {
            let is_waiting = self.listening == Some((action, place));
            if ui
                .add(
                    egui::Button::new(if is_waiting { "Press a key" } else { &label })
                        .selected(is_waiting),
                )
                .clicked()
            {
                self.listening = Some((action, place));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_is_on_one_tab() {
        let root = Field::of::<Settings>();
        let paths = |field, path| leaves(field, path).into_iter().map(|(path, _)| path);
        let groups = TABS.iter().flat_map(|(_, groups)| *groups);
        let mut shown: Vec<_> =
            groups.flat_map(|path| paths(root.find(path).unwrap(), path)).collect();
        let mut all: Vec<_> = paths(&root, "").collect();
        shown.sort();
        all.sort();
        assert_eq!(shown, all);
    }

    #[test]
    fn a_key_that_is_bound_leaves_the_action_that_had_it() {
        let heard = |key| {
            let mut page =
                SettingsPage { listening: Some((Action::Forward, 1)), ..Default::default() };
            let Command::Change(changes) = page.hear(Control::Key(key), &Keys::default()) else {
                panic!()
            };
            changes.iter().map(|(path, value)| format!("{path} = {value}")).collect::<Vec<_>>()
        };
        assert_eq!(
            heard(KeyCode::KeyQ),
            [r#"keys.forward = ["KeyW", "KeyQ"]"#, "keys.turn_left = []"]
        );
        assert_eq!(heard(KeyCode::Delete), [r#"keys.forward = ["KeyW"]"#]);
        assert!(heard(KeyCode::Escape).is_empty());
    }
}
