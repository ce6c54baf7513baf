//! The panel of views, times, pace and guarantees.

use std::time::Duration;

use egui::{Color32, Ui, vec2};
use glam::Vec3Swizzles;
use talweg_worldgen::map::{Map, MapLayer};

use super::{Editor, preview::Mode};
use crate::play::ui::{fields, theme};

/// In the order in which they run.
const STAGES: [&str; 8] =
    ["species", "relief", "erosion", "window", "cover", "water", "layout", "woodland"];

const LISTED_TEASES: u32 = 6;

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
            ui.spacing_mut().interact_size.y = 20.0;
            ui.spacing_mut().button_padding = vec2(7.0, 2.0);
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(14.0));
            self.views(ui);
            // Figures that may be those of an earlier level are faint.
            if self.preview.is_working() {
                ui.multiply_opacity(0.3);
            }
            self.guarantees(ui);
            self.pace(ui);
            self.times(ui);
        });
    }

    fn views(&mut self, ui: &mut Ui) {
        let maps = MapLayer::ALL.map(|(name, layer)| (fields::label(name), Mode::Map(layer)));
        let others =
            [("Billboards".into(), Mode::Billboards), ("Full render".into(), Mode::Rendered)];
        ui.horizontal_wrapped(|ui| {
            for (name, mode) in maps.into_iter().chain(others) {
                ui.selectable_value(&mut self.mode, mode, name);
            }
        });
        match (self.mode, self.preview.shown()) {
            (Mode::Rendered, _) => {
                let clock = self.preview.time.to_string();
                ui.add(egui::Slider::new(&mut self.preview.time.hours, 0.0..=23.99).show_value(false).text(clock));
            }
            (Mode::Map(_), Some(plate)) => legend(ui, &plate.map),
            _ => drop(ui.label(theme::faded("Green is canopy, orange understorey, and pale green ground cover, which is shown near the middle of the view."))),
        }
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            let markers = &mut self.markers;
            ui.checkbox(&mut markers.nodes, "Nodes");
            ui.checkbox(&mut markers.trails, "Trails");
            ui.checkbox(&mut markers.teases, "Teases");
            ui.checkbox(&mut markers.boundary, "Boundary");
            ui.checkbox(&mut self.camera.is_top_down, "From above");
        });
    }

    fn guarantees(&mut self, ui: &mut Ui) {
        let Some((level, facts)) = self.preview.level().zip(self.preview.facts.value.as_ref())
        else {
            return;
        };
        heading(ui, "Guarantees");
        if facts.faults.is_empty() {
            ui.label("All of them hold.");
        }
        let relaxed = level.layout.districts.iter().flat_map(|district| &district.relaxations);
        let faults = facts.faults.iter().map(|it| (it.to_string(), it.subject(), theme::EMBER));
        let relaxed = relaxed.map(|it| (it.to_string(), it.subject(), theme::FADED));
        for (words, subject, colour) in faults.chain(relaxed) {
            let words_shown = egui::RichText::new(theme::sentence(&words)).color(colour);
            if ui.add(egui::Button::new(words_shown).wrap().frame_when_inactive(false)).clicked() {
                self.camera.visit(level.place_of(subject));
                self.mode = Mode::Map(MapLayer::Passability);
            }
        }
        figure(ui, "Dry land in reach", format!("{:.0} %", 100.0 * level.layout.reach()));
        for (number, tease) in (1..=LISTED_TEASES).zip(level.layout.teases()) {
            let words = format!(
                "Tease {number}: {:.0} m seen, {:.0} m walked",
                tease.straight_m, tease.walked_m
            );
            if ui.add(egui::Button::new(words).frame_when_inactive(false)).clicked() {
                self.camera.visit(tease.sight_line[0].midpoint(tease.sight_line[1]).xz());
            }
        }
    }

    fn pace(&self, ui: &mut Ui) {
        let Some(pace) = self.preview.facts.value.as_ref().map(|facts| facts.pace) else { return };
        heading(ui, "Pace, by trail and overland");
        figure(ui, "Trails", format!("{:.1} km", pace.trail_length_m / 1000.0));
        let (trail, open) = (pace.on_trails, pace.over_open_ground);
        figure(
            ui,
            "The tour",
            format!("{:.0} and {:.0} min", trail.tour_minutes, open.tour_minutes),
        );
        figure(
            ui,
            "The farthest node",
            format!("{:.0} and {:.0} min", trail.farthest_minutes, open.farthest_minutes),
        );
    }

    fn times(&self, ui: &mut Ui) {
        let Some(made) = &self.preview.made.value else { return };
        heading(ui, "The last change");
        let in_ms = |time: Duration| format!("{} ms", time.as_millis());
        let others =
            made.stages.iter().map(|&(name, _)| name).filter(|name| !STAGES.contains(name));
        let mut names: Vec<_> = STAGES.into_iter().chain(others).collect();
        names.dedup();
        for name in names {
            let runs: Vec<_> =
                made.stages.iter().filter(|stage| stage.0 == name).map(|stage| stage.1).collect();
            let time = in_ms(runs.iter().sum());
            figure(
                ui,
                &theme::sentence(name),
                match runs.len() {
                    0 => "kept".into(),
                    1 => time,
                    count => format!("{count} tries, {time}"),
                },
            );
        }
        figure(ui, "The map", in_ms(self.preview.plate.took));
        if self.preview.rendering.value.is_some() {
            figure(ui, "The full render", in_ms(self.preview.rendering.took));
        }
    }
}

fn heading(ui: &mut Ui, words: &str) {
    ui.add_space(10.0);
    ui.colored_label(theme::GOLD, words);
}

fn figure(ui: &mut Ui, name: &str, value: String) {
    egui::Sides::new().height(17.0).show(
        ui,
        |ui| ui.colored_label(theme::FADED, name),
        |ui| ui.label(value),
    );
}

fn legend(ui: &mut Ui, map: &Map) {
    heading(ui, &theme::sentence(map.title));
    for row in map.legend.chunks(2) {
        ui.horizontal(|ui| {
            for (words, [red, green, blue]) in row {
                let swatch = ui.allocate_space(vec2(122.0, 16.0)).1;
                let (colour, edge) = (Color32::from_rgb(*red, *green, *blue), (0.5, theme::FADED));
                ui.painter().circle(swatch.left_center() + vec2(7.0, 0.0), 6.0, colour, edge);
                let font = egui::FontId::proportional(13.0);
                ui.painter().text(
                    swatch.left_center() + vec2(19.0, 0.0),
                    egui::Align2::LEFT_CENTER,
                    words,
                    font,
                    theme::PAPER,
                );
            }
        });
    }
}
