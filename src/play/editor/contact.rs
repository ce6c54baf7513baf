//! A dozen seeds of one preset, side by side.

use std::sync::mpsc;

use egui::{Shape, TextureHandle, Ui, vec2};
use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::{
    Grid, LevelSpec, Progress, Seed, Skeleton,
    map::{Colour, MapLayer},
};

use crate::{
    output,
    play::{host::Host, job::Job, ui::theme},
};

const SEEDS: i64 = 12;
const PIXELS: f32 = 220.0;

/// One level in small.
struct Print {
    pixels: Grid<Colour>,
    /// As shares of the window.
    trails: Vec<Vec<Vec2>>,
    shortfalls: Vec<String>,
}

pub struct ContactSheet {
    first: Seed,
    arrivals: mpsc::Receiver<Result<Print, String>>,
    prints: Vec<Result<(TextureHandle, Print), String>>,
    chosen: Option<Seed>,
    _job: Job<()>,
}

fn nth(first: Seed, number: i64) -> Seed {
    Seed(first.0.wrapping_add(number))
}

fn print(level: &Skeleton, layer: MapLayer) -> Print {
    let window = level.window;
    let share = |point: &glam::Vec3| (point.xz() - window.min) / window.size();
    Print {
        pixels: layer.draw(level, &window.lattice(window.size().max_element() / PIXELS)).pixels,
        trails: level
            .layout
            .trails()
            .map(|trail| trail.iter().step_by(6).chain(trail.last()).map(share).collect())
            .collect(),
        shortfalls: level.shortfalls().iter().map(ToString::to_string).collect(),
    }
}

impl ContactSheet {
    /// The spec's own seed and those after it.
    pub fn start(host: &Host, spec: &LevelSpec, layer: MapLayer) -> Self {
        let (host, spec, first, (sender, arrivals)) =
            (host.clone(), spec.clone(), spec.seed, mpsc::channel());
        let work = move |progress: &Progress| {
            for number in 0..SEEDS {
                let spec = LevelSpec { seed: nth(first, number), ..spec.clone() };
                let made = host.on_workers(|| {
                    Skeleton::generate(&spec, progress).map(|level| print(&level, layer))
                });
                sender.send(made.map_err(|error| error.to_string()))?;
            }
            Ok(())
        };
        Self { first, arrivals, prints: Vec::new(), chosen: None, _job: Job::start(work) }
    }

    pub fn is_working(&self) -> bool {
        self.prints.len() < SEEDS as usize
    }

    /// Once it is closed, returns the seed to go on with.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Seed> {
        let with_texture =
            |print: Print| (theme::texture(ui.ctx(), &output::picture_of(&print.pixels)), print);
        self.prints.extend(self.arrivals.try_iter().map(|print| print.map(with_texture)));
        let foot =
            |ui: &mut Ui, _: &mut Self| drop(ui.label(theme::faded("Click one to look at it.")));
        let goes_back =
            theme::sheet(ui, ("A dozen seeds", vec2(1240.0, 640.0)), self, foot, Self::body);
        self.chosen.or(goes_back.then_some(self.first))
    }

    fn body(ui: &mut Ui, sheet: &mut Self) {
        let room = (ui.available_size() - vec2(50.0, 80.0)) / vec2(6.0, 2.0);
        for row in 0..2 {
            ui.horizontal_top(|ui| {
                for number in 6 * row..6 * row + 6 {
                    ui.vertical(|ui| sheet.cell(ui, number, room));
                }
            });
        }
    }

    fn cell(&mut self, ui: &mut Ui, number: i64, room: egui::Vec2) {
        ui.set_width(room.x);
        let (seed, made) = (nth(self.first, number), self.prints.get(number as usize));
        let good = made.and_then(|made| made.as_ref().ok());
        let shape = good.map_or(room, |(texture, _)| texture.resolution_vec2());
        let card = theme::card(
            ui,
            good.map(|(texture, _)| texture),
            shape * (room / shape).min_elem(),
            false,
        );
        for trail in good.iter().flat_map(|(_, print)| &print.trails) {
            let points = trail.iter().map(|share| card.rect.lerp_inside(vec2(share.x, share.y)));
            ui.painter().add(Shape::line(points.collect(), (1.0, super::markers::TRAIL)));
        }
        let faults = made.map(|made| {
            made.as_ref()
                .map_or_else(|error| error.clone(), |(_, print)| print.shortfalls.join("\n"))
        });
        match faults.filter(|faults| !faults.is_empty()) {
            Some(faults) => {
                ui.label(theme::warning(&format!("Seed {seed} falls short"))).on_hover_text(faults)
            }
            None => ui.label(theme::faded(format!("Seed {seed}"))),
        };
        self.chosen = self.chosen.or(card.clicked().then_some(seed));
    }
}
