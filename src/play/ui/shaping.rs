//! Shaping the land by five passes over a field.

use egui::{Color32, Rect, Stroke, TextureHandle, Ui, Vec2, vec2};
use talweg_world::{Playthrough, Save};
use talweg_worldgen::{
    LevelSpec,
    layout::NodeKind,
    math::smoothstep,
    shaping::{self, CellKind, Field, PASSES, Pass},
};

use super::{Command, emblems, theme};
use crate::output;

const PREVIEW_PIXELS: [usize; 2] = [210, 270];
/// How long the field takes to settle after a pass.
const SETTLING_SECONDS: f64 = 0.7;

pub struct Shaping {
    game: Save,
    start: Field,
    pub passes: Vec<Pass>,
    /// The land as it is, and after each choice. They are drawn when first shown.
    previews: Vec<TextureHandle>,
    /// The field that is settling into the present one, and since when.
    before: Option<(Field, f64)>,
    command: Option<Command>,
}

impl Shaping {
    pub fn new(game: Save) -> Self {
        let start = Field::draw(game.spec.seed);
        Self { game, start, passes: Vec::new(), previews: Vec::new(), before: None, command: None }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Command> {
        let heading = ("Shape the land", vec2(1100.0, 480.0));
        let goes_back = theme::sheet(ui, heading, self, Self::foot, Self::body);
        self.command.take().or(goes_back.then_some(Command::Back))
    }

    fn field(&self) -> Field {
        self.start.after(&self.passes)
    }

    fn change(&mut self, ui: &Ui, edit: impl FnOnce(&mut Vec<Pass>)) {
        self.before = Some((self.field(), ui.input(|input| input.time)));
        edit(&mut self.passes);
        self.previews.clear();
    }

    fn body(ui: &mut Ui, page: &mut Self) {
        let (field, left) = (page.field(), PASSES - page.passes.len());
        let choices = Pass::ALL.map(|pass| (pass, field.apply(pass)));
        if page.previews.is_empty() {
            let preview = |field| shaping::preview(&field, page.game.spec.seed, PREVIEW_PIXELS);
            let fields = [field].into_iter().chain(choices.map(|(_, after)| after));
            page.previews = fields
                .map(|it| theme::texture(ui.ctx(), &output::picture_of(&preview(it))))
                .collect();
        }
        let done: Vec<_> =
            page.passes.iter().map(|pass| theme::sentence(&pass.to_string())).collect();
        ui.label(match (left, field.way()) {
            (0, Some(_)) => theme::faded(format!("{}. This is your land.", done.join(", "))),
            (0, None) => theme::warning("There is no way out of this land. Undo a pass, or start over."),
            (PASSES, _) => theme::faded(format!("Choose one of three passes, {PASSES} times. Void becomes deep water, and energy high, lush land.")),
            _ => theme::faded(format!("{}. {left} to go.", done.join(", "))),
        });
        ui.add_space(4.0);

        let width =
            ((ui.available_width() - 76.0) / 5.0).min((ui.available_height() - 64.0) * 7.0 / 9.0);
        let size = vec2(width, width * 9.0 / 7.0);
        let mut chosen = None;
        ui.horizontal_top(|ui| {
            captioned(ui, width, ["The field", "Dark is void, and bright is energy."], |ui| {
                page.paint_field(ui, size)
            });
            captioned(ui, width, ["The land", "The key lies at the core."], |ui| {
                let place =
                    ui.add(egui::Image::new((page.previews[0].id(), size)).corner_radius(5.0)).rect;
                paint_way(ui, place, &field);
            });
            ui.add_space(26.0);
            for ((pass, after), preview) in
                choices.into_iter().zip(&page.previews[1..]).filter(|_| left > 0)
            {
                captioned(ui, width, [&theme::sentence(&pass.to_string()), meaning(pass)], |ui| {
                    let card = theme::card(ui, Some(preview), size, false);
                    paint_way(ui, card.rect, &after);
                    paint_outlook(ui, card.rect, &after, left - 1);
                    chosen = chosen.or(card.clicked().then_some(pass));
                });
            }
        });
        chosen.into_iter().for_each(|pass| page.change(ui, |passes| passes.push(pass)));
    }

    /// Cells settle in a wave from the top.
    fn paint_field(&self, ui: &mut Ui, size: Vec2) {
        let (place, field) = (ui.allocate_space(size).1, self.field());
        let (before, since) = self.before.unwrap_or((field, 0.0));
        let settled = ((ui.input(|input| input.time) - since) / SETTLING_SECONDS) as f32;
        for (column, row) in
            (0..Field::ROWS).flat_map(|row| (0..Field::COLUMNS).map(move |column| (column, row)))
        {
            let share = smoothstep(0.0, 0.5, settled - 0.5 * row as f32 / Field::ROWS as f32);
            let [from, to] = [before, field].map(|field| cell_colour(&field, column, row));
            let cell = cell_in(place, [column, row])
                .shrink(1.0 + 8.0 * share * (1.0 - share) * f32::from(from != to));
            ui.painter().rect_filled(cell, 3.0, from.lerp_to_gamma(to, share));
        }
        paint_way(ui, place, &field);
    }

    fn foot(ui: &mut Ui, page: &mut Self) {
        let shape = page.passes[..].try_into().ok().filter(|_| page.field().way().is_some());
        if ui.add_enabled(shape.is_some(), theme::primary("Start")).clicked() {
            let (Playthrough { id, title, .. }, spec) =
                (&page.game.playthrough, page.game.spec.clone());
            page.command =
                Some(Command::play(Save::new_game(*id, title, LevelSpec { shape, ..spec })));
        }
        for (words, kept) in [("Start over", 0), ("Undo", page.passes.len().saturating_sub(1))] {
            if ui.add_enabled(!page.passes.is_empty(), egui::Button::new(words)).clicked() {
                page.change(ui, |passes| passes.truncate(kept));
            }
        }
    }
}

fn meaning(pass: Pass) -> &'static str {
    match pass {
        Pass::Life => "Raises the land, most where it is alike.",
        Pass::Void => "Sinks the land, most where it stands alone.",
        Pass::Order => "Makes each place like those round it.",
    }
}

fn captioned(ui: &mut Ui, width: f32, [name, more]: [&str; 2], picture: impl FnOnce(&mut Ui)) {
    ui.vertical(|ui| {
        ui.set_width(width);
        picture(ui);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(name);
        ui.label(theme::faded(more));
    });
}

fn cell_in(place: Rect, [column, row]: [usize; 2]) -> Rect {
    let size = place.size() / vec2(Field::COLUMNS as f32, Field::ROWS as f32);
    Rect::from_min_size(place.min + size * vec2(column as f32, row as f32), size)
}

/// Its kind's colour, tinged by its own channels.
fn cell_colour(field: &Field, column: usize, row: usize) -> Color32 {
    let kind = match field.kind(column, row) {
        CellKind::Void => Color32::from_rgb(22, 40, 70),
        CellKind::Ground => Color32::from_rgb(96, 128, 88),
        CellKind::Energy => Color32::from_rgb(226, 214, 130),
    };
    let [a, b, c, _] = field.cell(column, row);
    kind.lerp_to_gamma(Color32::from_rgb(a, b, c), 0.18)
}

fn paint_way(ui: &Ui, place: Rect, field: &Field) {
    for way in field.way().into_iter() {
        for (kind, cell) in [(NodeKind::Key, way.core), (NodeKind::Exit, way.exit)] {
            emblems::paint(
                ui.painter(),
                cell_in(place, cell).center(),
                emblems::Emblem::Node(kind),
            );
        }
    }
}

/// Warns of a choice after which there is no way out: for good, or so far.
fn paint_outlook(ui: &Ui, place: Rect, after: &Field, passes_left: usize) {
    let at = place.center_bottom() - vec2(0.0, 8.0);
    if !after.can_end_well(passes_left) {
        ui.painter().rect(
            place,
            5.0,
            theme::NIGHT.gamma_multiply(0.35),
            Stroke::new(2.0, theme::EMBER),
            egui::StrokeKind::Inside,
        );
        theme::tag(ui, at, egui::Align2::CENTER_BOTTOM, "No way out", 1.0);
    } else if after.way().is_none() {
        theme::tag(ui, at, egui::Align2::CENTER_BOTTOM, "No way out yet", 0.9);
    }
}
