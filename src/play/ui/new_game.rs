//! Choosing a preset and a seed.

use std::path::{Path, PathBuf};

use egui::{TextureHandle, Ui, vec2};
use talweg_world::{Playthrough, Save};
use talweg_worldgen::{
    Catalogued, LevelSpec, Preset, Seed,
    config::{self, ConfigError},
};

use super::{Command, Page, shaping::Shaping, theme, thumbnails::Thumbnails};
use crate::{folders, level::draw_number, play::host::Host};

const CARD: egui::Vec2 = vec2(192.0, 108.0);

struct Choice {
    name: String,
    about: String,
    /// With the seed of its picture.
    spec: Result<LevelSpec, ConfigError>,
    picture: Option<TextureHandle>,
}

pub struct NewGame {
    choices: Vec<Choice>,
    chosen: usize,
    pub seed: String,
    last_seed: Option<Seed>,
    thumbnails: Option<Thumbnails>,
    command: Option<Command>,
}

/// The comment on a preset's first line, if it has one.
fn about(name_or_path: &Path) -> String {
    let text = match Preset::BUILT_IN.iter().find(|(name, _)| Path::new(name) == name_or_path) {
        Some(&(_, text)) => text.into(),
        None => config::read_text(name_or_path, config::MAX_FILE_BYTES).unwrap_or_default(),
    };
    text.lines().next().and_then(|line| line.strip_prefix("//")).unwrap_or_default().trim().into()
}

impl NewGame {
    pub fn new(host: &Host, last: Option<&Playthrough>) -> Self {
        let choice = |path: PathBuf| Choice {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            about: about(&path),
            spec: Preset::find(&path).and_then(|preset| LevelSpec::new(preset, Seed(1))),
            picture: None,
        };
        let paths = Preset::names().into_iter().map(PathBuf::from).chain(folders::own_presets());
        let choices: Vec<_> = paths.map(choice).collect();
        let specs =
            choices.iter().enumerate().filter_map(|(i, it)| Some((i, it.spec.clone().ok()?)));
        Self {
            thumbnails: Some(Thumbnails::start(host, specs.collect())),
            chosen: choices
                .iter()
                .position(|it| last.is_some_and(|last| last.title == it.name))
                .unwrap_or(0),
            choices,
            seed: draw_number().to_string(),
            last_seed: last.map(|last| last.seed),
            command: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Command> {
        for (number, picture) in self.thumbnails.iter().flat_map(Thumbnails::finished) {
            self.choices[number].picture = Some(theme::texture(ui.ctx(), &picture));
        }
        let goes_back = theme::sheet(
            ui,
            ("New game", vec2(864.0, 196.0 + 146.0 * self.choices.len().div_ceil(4) as f32)),
            self,
            Self::foot,
            Self::body,
        );
        // The level that was asked for needs the processor more.
        self.thumbnails.take_if(|_| matches!(self.command, Some(Command::Play(_))));
        self.command.take().or(goes_back.then_some(Command::Back))
    }

    /// The game as it is chosen, or what is wrong with that.
    fn game(&self) -> Result<Save, String> {
        let Choice { name, spec, .. } = &self.choices[self.chosen];
        let spec = spec.as_ref().map_err(ToString::to_string)?;
        let seed = self.seed.parse::<Seed>().map_err(|error| error.to_string())?;
        Ok(Save::new_game(draw_number(), name, LevelSpec { seed, ..spec.clone() }))
    }

    fn body(ui: &mut Ui, page: &mut Self) {
        ui.horizontal(|ui| page.seed_row(ui));
        let about = egui::Label::new(theme::faded(&page.choices[page.chosen].about)).truncate();
        ui.add(
            page.game().map_or_else(|fault| egui::Label::new(theme::warning(&fault)), |_| about),
        );
        ui.add_space(6.0);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (row, choices) in page.choices.chunks(4).enumerate() {
                let cards = |ui: &mut Ui| {
                    for (number, choice) in (4 * row..).zip(choices) {
                        ui.vertical(|ui| {
                            ui.set_width(CARD.x);
                            let card = theme::card(
                                ui,
                                choice.picture.as_ref(),
                                CARD,
                                number == page.chosen,
                            );
                            if card.clicked() {
                                page.chosen = number;
                            }
                            if choice.picture.is_none() && choice.spec.is_ok() {
                                theme::tag(
                                    ui,
                                    card.rect.center(),
                                    egui::Align2::CENTER_CENTER,
                                    "Drawing…",
                                    0.5,
                                );
                            }
                            let colour =
                                if choice.spec.is_ok() { theme::PAPER } else { theme::EMBER };
                            ui.add(
                                egui::Label::new(
                                    egui::RichText::new(theme::sentence(&choice.name))
                                        .color(colour),
                                )
                                .truncate(),
                            );
                        });
                    }
                };
                theme::reachable(ui, |ui| ui.horizontal_top(cards));
            }
        });
    }

    fn seed_row(&mut self, ui: &mut Ui) {
        ui.label("Seed");
        ui.add(
            egui::TextEdit::singleline(&mut self.seed)
                .desired_width(220.0)
                .margin(vec2(8.0, 5.0))
                .char_limit(64),
        );
        if ui.button("Draw anew").clicked() {
            self.seed = draw_number().to_string();
        }
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(self.seed.trim().into());
            self.command = Some(Command::Tell(format!("Copied {}", self.seed.trim())));
        }
        if let Some(last) = self.last_seed.filter(|_| ui.button("Last played").clicked()) {
            self.seed = last.to_string();
        }
    }

    fn foot(ui: &mut Ui, page: &mut Self) {
        let game = page.game().ok();
        if ui.add_enabled(game.is_some(), theme::primary("Start")).clicked() {
            page.command = game.map(Command::play);
        } else if ui
            .add_enabled(game.is_some(), egui::Button::new("Shape the land first"))
            .clicked()
        {
            page.command =
                game.map(|game| Command::Open(Page::Shaping(Box::new(Shaping::new(game)))));
        }
        let own = format!("Your own presets go in {}", folders::presets().display());
        ui.add(egui::Label::new(theme::faded(own)).truncate());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_preset_is_described_by_a_whole_sentence() {
        assert_eq!(about(Path::new("lakes")), "Low, wooded hills round lakes.");
        assert!(Preset::names().into_iter().all(|name| about(Path::new(name)).ends_with('.')));
    }
}
