//! The level editor: a preset's fields beside the level that they make.

mod camera;
mod contact;
mod curve;
mod derived;
mod draft;
mod files;
mod inspector;
mod markers;
mod panel;
pub mod plates;
mod preview;
mod toolbar;

use std::{path::Path, time::SystemTime};

use egui::{Align, Align2, Key, Layout, Rect, Sense, Ui, UiBuilder, vec2};
use glam::{Vec2, Vec3Swizzles};
use talweg_render::ShaderFiles;
use talweg_world::Save;
use talweg_worldgen::{LevelSpec, Seed, layout::RegenerationKind, map::MapLayer};

use super::{
    host::Host,
    ui::{Command, projection::Projection, theme},
};
use crate::level::{Land, Order};
use camera::Camera;
use contact::ContactSheet;
pub use draft::Draft;
use files::Dialog;
pub use files::Exit;
use markers::{Markers, Pen};
use panel::Panel;
use preview::{Mode, Preview, Recipe};

/// Shaders are read from here when they change, if the program was started in a checkout.
const SHADER_FOLDER: &str = "shaders/wgsl";
const TOOLBAR_HEIGHT: f32 = 44.0;
const PANEL_WIDTHS: [f32; 2] = [340.0, 280.0];

pub struct Editor {
    draft: Draft,
    recipe: Recipe,
    preview: Preview,
    mode: Mode,
    camera: Camera,
    /// The window that the camera was last set on. It is set again for each seed and file.
    framed: Option<talweg_worldgen::Rect>,
    markers: Markers,
    panel: Panel,
    typed_seed: String,
    seed_fault: Option<String>,
    /// The point whose tile was clicked.
    picked: Option<Vec2>,
    dialog: Option<Dialog>,
    contact_sheet: Option<ContactSheet>,
    shaders_as_of: Option<SystemTime>,
    shader_fault: Option<String>,
}

fn shaders_changed_at() -> Option<SystemTime> {
    let files = std::fs::read_dir(SHADER_FOLDER).ok()?.flatten();
    files.filter_map(|file| draft::changed_at(&file.path())).max()
}

impl Editor {
    /// `start` gives the seed, the shape and the regenerations to look at first.
    pub fn new(host: &Host, draft: Draft, start: &Save) -> Self {
        let LevelSpec { seed, shape, heightmap, .. } = start.spec.clone();
        Self {
            recipe: Recipe {
                spec: LevelSpec { seed, shape, heightmap, ..draft.reading.spec.clone() },
                history: start.history.clone(),
            },
            draft,
            preview: Preview::new(host),
            mode: Mode::Map(MapLayer::Cover),
            camera: Camera::default(),
            framed: None,
            markers: Markers { nodes: true, trails: true, boundary: true, teases: true },
            panel: Panel::default(),
            typed_seed: seed.to_string(),
            seed_fault: None,
            picked: None,
            dialog: None,
            contact_sheet: None,
            shaders_as_of: shaders_changed_at(),
            shader_fault: None,
        }
    }

    pub fn on_valley(host: &Host) -> Self {
        let draft = Draft::open(Path::new("valley")).expect("it is built in");
        let start =
            Save::new_game(0, "", LevelSpec { seed: Seed(1), ..draft.reading.spec.clone() });
        Self::new(host, draft, &start)
    }

    pub fn title(&self) -> String {
        let state = match (self.faults().next(), self.preview.is_working()) {
            (Some(_), _) => ", with an error",
            (None, true) => ", working",
            (None, false) => "",
        };
        format!(
            "editor, {}{}{state}",
            self.draft.name(),
            if self.draft.is_dirty() { "*" } else { "" }
        )
    }

    pub fn is_working(&self) -> bool {
        self.preview.is_working()
            || self.contact_sheet.as_ref().is_some_and(ContactSheet::is_working)
    }

    /// Whether the picture moves by itself.
    pub fn is_animated(&self) -> bool {
        self.mode == Mode::Rendered
    }

    /// Takes in files that have changed on disk, and returns whether any had.
    pub fn watch(&mut self, host: &mut Host) -> bool {
        let changed_at = shaders_changed_at();
        let has_new_shaders = std::mem::replace(&mut self.shaders_as_of, changed_at) != changed_at;
        if has_new_shaders {
            let read = ShaderFiles::read(Path::new(SHADER_FOLDER));
            self.shader_fault =
                read.map(|files| host.gpu.shaders = files).err().map(|error| error.to_string());
        }
        self.draft.watch() | has_new_shaders
    }

    /// Keeps the level in step with the draft, and draws it.
    pub fn draw(&mut self, host: &Host, seconds: f32, target: &wgpu::TextureView) {
        let LevelSpec { seed, shape, .. } = self.recipe.spec;
        let heightmap = self.recipe.spec.heightmap.clone();
        let spec = LevelSpec { seed, shape, heightmap, ..self.draft.reading.spec.clone() };
        if spec != self.recipe.spec {
            self.recipe = Recipe { spec, history: Vec::new() };
        }
        self.preview.follow(host, &self.recipe, self.mode, self.camera.focus);
        if let Some(window) = self.preview.made.current(&self.recipe).map(|made| made.level.window)
        {
            let has_left_the_view = |old| old != window && !window.contains(self.camera.focus);
            if self.framed.replace(window).is_none_or(has_left_the_view) {
                self.camera.frame(&window);
            }
        }
        let view = self.camera.view(self.preview.shown());
        self.preview.draw(view, host.settings.render.field_of_view_deg, seconds, target);
    }

    pub fn show(&mut self, ui: &mut Ui, host: &Host) -> Option<Command> {
        let is_escaped = ui.input(|input| input.key_pressed(Key::Escape));
        if let Some(dialog) = self.dialog.take().filter(|_| !is_escaped) {
            return self.show_dialog(ui, dialog);
        }
        if let Some(mut sheet) = self.contact_sheet.take().filter(|_| !is_escaped) {
            match sheet.show(ui) {
                Some(seed) => self.set_seed(seed),
                None => self.contact_sheet = Some(sheet),
            }
            return None;
        }
        self.picked.take_if(|_| is_escaped);
        // What is being typed is settled before it is saved.
        if ui.input(|input| input.events.iter().any(|it| matches!(it, egui::Event::Key { key: Key::S, modifiers, pressed: true, .. } if modifiers.command))) {
            ui.memory_mut(|memory| memory.stop_text_input());
        }

        let (bar, below) = ui.max_rect().split_top_bottom_at_y(TOOLBAR_HEIGHT);
        let (left, rest) = below.split_left_right_at_x(PANEL_WIDTHS[0]);
        let (stage, right) = rest.split_left_right_at_x(below.right() - PANEL_WIDTHS[1]);
        let on_stage = self.stage(ui, stage, host.settings.render.field_of_view_deg);
        pane(ui, "fields", left, Layout::default(), |ui| self.panel.show(ui, &mut self.draft));
        pane(ui, "inspector", right, Layout::default(), |ui| self.inspector(ui));
        pane(ui, "toolbar", bar, Layout::left_to_right(Align::Center), |ui| self.toolbar(ui, host))
            .or(on_stage)
    }

    /// The part of the window in which the level shows.
    fn stage(&mut self, ui: &mut Ui, place: Rect, field_of_view_deg: f32) -> Option<Command> {
        let stage = ui.interact(place, egui::Id::unique("stage"), Sense::CLICK | Sense::DRAG);
        self.status(ui, place);
        let (level, relief) = (self.preview.level()?.clone(), self.preview.shown()?);
        let sight = Projection {
            view: self.camera.view(Some(relief)),
            screen: ui.max_rect(),
            field_of_view_deg,
        };
        self.camera.steer(&stage, field_of_view_deg, &level.ground.region().bounds());
        let under_pointer =
            || Some(relief.hit(sight.view.eye, sight.ray(stage.hover_pos()?))?.xz());
        if stage.clicked() {
            self.picked = under_pointer().filter(|&point| level.window.contains(point));
        }
        if ui.input(|input| input.key_pressed(Key::F5)) {
            return self.play(under_pointer().filter(|&point| level.window.contains(point)));
        }

        let pen = Pen { painter: &ui.painter_at(place), sight, relief };
        if self.preview.sketch.is_none() && self.preview.plate.progress().is_none() {
            let facts = self
                .preview
                .facts
                .value
                .as_ref()
                .filter(|_| self.preview.facts.progress().is_none());
            self.markers.paint(&pen, &level, facts);
        }
        let point = self.picked?;
        pen.tile(&level, level.board().tile(point));
        let at = sight.of(relief.point_at(point)).filter(|&at| place.contains(at))?;
        let menu = egui::Area::new(egui::Id::unique("tile"))
            .fixed_pos(at + vec2(24.0, 12.0))
            .constrain_to(place);
        menu.show(ui.ctx(), |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| self.tile_menu(ui, point)).inner
        })
        .inner
    }

    fn tile_menu(&mut self, ui: &mut Ui, point: Vec2) -> Option<Command> {
        let level = self.preview.level()?.clone();
        for (words, kind) in
            [("Regenerate here", RegenerationKind::Here), ("Fear", RegenerationKind::Fear)]
        {
            let step = level.regeneration_at(point, kind);
            let why_not = step.as_ref().err().map(ToString::to_string).unwrap_or_default();
            if ui
                .add_enabled(step.is_ok(), egui::Button::new(words))
                .on_disabled_hover_text(why_not)
                .clicked()
            {
                self.recipe.history = level.layout.history.iter().copied().chain(step).collect();
            }
        }
        if !level.layout.history.is_empty() && ui.button("Back to the first layout").clicked() {
            self.recipe.history.clear();
        }
        ui.button("Play from here").clicked().then(|| self.play(Some(point))).flatten()
    }

    /// What is being worked on, and all that is wrong.
    fn status(&self, ui: &Ui, place: Rect) {
        if let Some(progress) = self.preview.made.progress() {
            let track = place.with_max_y(place.top() + 3.0);
            ui.painter().rect_filled(
                track.with_max_x(track.left() + track.width() * progress.share()),
                0.0,
                theme::GOLD,
            );
        }
        let stage = self
            .preview
            .made
            .progress()
            .map(|it| it.stages().last().map_or("sketching", |stage| stage.0));
        let words = stage
            .or(self.preview.is_working().then_some("drawing"))
            .map(|stage| format!("{}…", theme::sentence(stage)));
        let hint = "Drag to turn  ·  right-drag to move  ·  click a tile";
        let painter = ui
            .ctx()
            .layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("status")));
        theme::tag_within(
            &painter,
            (place.center_bottom() - vec2(0.0, 10.0), Align2::CENTER_BOTTOM),
            words.as_deref().unwrap_or(hint),
            theme::PAPER,
            place.width() - 40.0,
        );
        let mut at = place.center_top() + vec2(0.0, 12.0);
        for fault in self.faults() {
            at.y = theme::tag_within(
                &painter,
                (at, Align2::CENTER_TOP),
                &fault,
                theme::EMBER,
                place.width() - 40.0,
            )
            .bottom()
                + 4.0;
        }
    }

    fn faults(&self) -> impl Iterator<Item = String> {
        let Preview { made, rendering, .. } = &self.preview;
        let refusal = made.value.as_ref().and_then(|made| made.refusal.clone());
        let others =
            [&made.fault, &refusal, &self.seed_fault, &self.shader_fault, &rendering.fault]
                .map(Clone::clone);
        self.draft
            .fault
            .iter()
            .chain(&self.draft.refusal)
            .map(ToString::to_string)
            .chain(others.into_iter().flatten())
    }

    fn set_seed(&mut self, seed: Seed) {
        (self.typed_seed, self.seed_fault, self.draft.refusal) = (seed.to_string(), None, None);
        if std::mem::replace(&mut self.recipe.spec.seed, seed) != seed {
            (self.recipe.history, self.framed, self.picked) = (Vec::new(), None, None);
        }
    }

    /// The very level that is on show, from a point or else from its spawn.
    fn play(&self, from: Option<Vec2>) -> Option<Command> {
        let level = self.preview.level()?;
        let start = Save::new_game(0, &self.draft.name(), LevelSpec::clone(&level.spec));
        let start = Save { hours: Some(self.preview.time.hours), ..start };
        Some(Command::Playtest(Box::new(Order::new(start, Land::Given(level.clone(), from)))))
    }
}

/// A dark panel that fills a part of the window.
fn pane<R>(
    ui: &mut Ui,
    name: &str,
    place: Rect,
    layout: Layout,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    ui.painter().rect_filled(place, 0.0, theme::NIGHT);
    let inside =
        UiBuilder::new().id_salt(name).max_rect(place.shrink2(vec2(10.0, 6.0))).layout(layout);
    let pane = ui.scope_builder(inside, |ui| {
        ui.shrink_clip_rect(place);
        contents(ui)
    });
    pane.inner
}
