//! How every page looks, and the pieces that pages are made of.

use egui::{
    Align, Align2, Color32, Context, CornerRadius, FontId, Layout, Pos2, Rect, Response, RichText,
    Sense, Stroke, StrokeKind, TextStyle, TextureHandle, Ui, UiBuilder, Vec2, pos2, vec2,
};

pub const NIGHT: Color32 = Color32::from_rgb(16, 22, 25);
pub const PAPER: Color32 = Color32::from_rgb(238, 233, 220);
pub const FADED: Color32 = Color32::from_rgb(160, 170, 168);
pub const GOLD: Color32 = Color32::from_rgb(232, 190, 110);
pub const EMBER: Color32 = Color32::from_rgb(240, 140, 110);
const SLATE: Color32 = Color32::from_rgb(48, 60, 64);

/// All of a texture.
pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// Every page fits in this many points.
const LEAST_ROOM: Vec2 = vec2(880.0, 500.0);
/// In a taller window than this, everything grows with it.
const USUAL_HEIGHT: f32 = 900.0;

pub fn context() -> Context {
    let context = Context::default();
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A click is one however slowly frames come.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.global_style_mut(|style| {
        let sizes = [
            (TextStyle::Small, 13.0),
            (TextStyle::Body, 16.0),
            (TextStyle::Button, 16.0),
            (TextStyle::Heading, 28.0),
        ];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.interaction.selectable_labels = false;
        let (spacing, visuals) = (&mut style.spacing, &mut style.visuals);
        (spacing.item_spacing, spacing.button_padding) = (vec2(10.0, 8.0), vec2(12.0, 5.0));
        (spacing.interact_size, spacing.slider_width) = (vec2(64.0, 28.0), 170.0);
        (spacing.icon_width, spacing.icon_width_inner, spacing.slider_rail_height) =
            (20.0, 12.0, 4.0);
        spacing.scroll = egui::style::ScrollStyle::solid();
        (visuals.window_fill, visuals.extreme_bg_color) = (NIGHT, Color32::from_rgb(8, 12, 14));
        (visuals.weak_text_color, visuals.slider_trailing_fill) = (Some(FADED), true);
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (Color32::from_rgb(112, 88, 44), Stroke::new(1.0, PAPER));
        visuals.text_cursor.blink = false;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = PAPER;
        for (widget, edge) in [
            (&mut widgets.inactive, Color32::TRANSPARENT),
            (&mut widgets.open, FADED),
            (&mut widgets.hovered, FADED),
            (&mut widgets.active, GOLD),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.expansion) = (SLATE, SLATE, 0.0);
            (widget.fg_stroke.color, widget.bg_stroke) = (PAPER, Stroke::new(1.0, edge));
            widget.corner_radius = CornerRadius::same(4);
        }
    });
    context
}

/// What the UI is magnified by in a window of this many points.
pub fn zoom(window: Vec2, ui_scale: f32) -> f32 {
    let wanted = ui_scale * (window.y / USUAL_HEIGHT).max(1.0);
    wanted.min((window / LEAST_ROOM).min_elem()).max(0.25)
}

/// The same words with a capital letter.
pub fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn faded(words: impl Into<String>) -> RichText {
    RichText::new(words).color(FADED).size(14.0)
}

pub fn warning(words: &str) -> RichText {
    RichText::new(sentence(words)).color(EMBER).size(14.0)
}

/// The button that a page is for.
pub fn primary(words: &str) -> egui::Button<'_> {
    egui::Button::new(RichText::new(words).color(NIGHT)).fill(GOLD).min_size(vec2(120.0, 0.0))
}

/// A panel in the middle of the screen, with a heading. `foot` is laid out from the right.
///
/// Both parts are handed `state`. Returns whether Back was chosen.
pub fn sheet<T>(
    ui: &mut Ui,
    (heading, size): (&str, Vec2),
    state: &mut T,
    foot: impl FnOnce(&mut Ui, &mut T),
    body: impl FnOnce(&mut Ui, &mut T),
) -> bool {
    let screen = ui.max_rect();
    let panel =
        Rect::from_center_size(screen.center(), size.min(screen.size() - Vec2::splat(16.0)));
    ui.painter().rect_filled(screen, 0.0, NIGHT.gamma_multiply(0.3));
    ui.painter().rect_filled(panel, 10.0, NIGHT.gamma_multiply(0.94));
    let inside = panel.shrink2(vec2(26.0, 18.0));
    ui.painter().text(inside.min, Align2::LEFT_TOP, heading, FontId::proportional(28.0), PAPER);
    let (above, below) = inside.split_top_bottom_at_y(inside.bottom() - 30.0);
    let above = Rect::from_min_max(above.min + vec2(0.0, 46.0), above.max - vec2(0.0, 12.0));
    ui.scope_builder(UiBuilder::new().id_salt(heading).max_rect(above), |ui| body(ui, state));
    let row = UiBuilder::new().max_rect(below).layout(Layout::left_to_right(Align::Center));
    let row = ui.scope_builder(row.id_salt((heading, "foot")), |ui| {
        let goes_back = ui.button("Back").clicked();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| foot(ui, state));
        goes_back
    });
    row.inner
}

/// A heading and a list of entries down the left of the screen, over a shade.
pub fn column<R>(ui: &mut Ui, heading: &str, entries: impl FnOnce(&mut Ui) -> R) -> R {
    let screen = ui.max_rect();
    let mut shade = egui::Mesh::default();
    for step in 0..=12u8 {
        let share = f32::from(step) / 12.0;
        let colour =
            NIGHT.gamma_multiply(0.82 * talweg_worldgen::math::smoothstep(1.0, 0.2, share));
        for y in [screen.top(), screen.bottom()] {
            shade.colored_vertex(pos2(720.0 * share, y), colour);
        }
    }
    (0..24).for_each(|corner| shade.add_triangle(corner, corner + 1, corner + 2));
    ui.painter().add(shade);
    let corner = pos2(72.0, screen.center().y - 220.0);
    let place =
        UiBuilder::new().id_salt(heading).max_rect(Rect::from_min_size(corner, vec2(380.0, 460.0)));
    let column = ui.scope_builder(place, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(RichText::new(heading).size(64.0).extra_letter_spacing(3.0));
        entries(ui)
    });
    column.inner
}

/// A part of what scrolls, which comes into view when the keys reach a widget in it.
pub fn reachable<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> egui::InnerResponse<R> {
    let focus = |ui: &Ui| ui.memory(|memory| memory.focused());
    let before = focus(ui);
    let part = ui.scope(contents);
    // Tab gives the focus while a widget is added, and Shift-Tab at the start of the next frame.
    let widget = focus(ui).and_then(|id| ui.ctx().read_response(id));
    let is_ours = |it: &Response| part.response.rect.contains_rect(it.rect) && it.gained_focus();
    if focus(ui) != before || widget.is_some_and(|it| is_ours(&it)) {
        ui.scroll_to_rect(part.response.rect.expand(8.0), None);
    }
    part
}

/// One entry of a column. Returns whether it was chosen.
pub fn entry(ui: &mut Ui, words: &str) -> bool {
    let (place, response) = ui.allocate_exact_size(vec2(300.0, 40.0), Sense::click());
    let is_lit = response.hovered() || response.has_focus();
    let colour = if is_lit { GOLD } else { PAPER };
    ui.painter().text(
        place.left_center(),
        Align2::LEFT_CENTER,
        words,
        FontId::proportional(23.0),
        colour,
    );
    if is_lit {
        ui.painter().circle_filled(place.left_center() - vec2(16.0, 0.0), 3.0, GOLD);
    }
    response.clicked()
}

/// A picture that can be chosen. Until there is one, it is blank.
pub fn card(ui: &mut Ui, picture: Option<&TextureHandle>, size: Vec2, is_chosen: bool) -> Response {
    let (place, response) = ui.allocate_exact_size(size, Sense::click());
    match picture {
        Some(picture) => egui::Image::new(picture).corner_radius(5.0).paint_at(ui, place),
        None => drop(ui.painter().rect_filled(place, 5.0, SLATE.gamma_multiply(0.6))),
    }
    if is_chosen || response.hovered() || response.has_focus() {
        let edge = Stroke::new(2.0, if is_chosen { GOLD } else { PAPER });
        ui.painter().rect_stroke(place, 5.0, edge, StrokeKind::Inside);
    }
    response
}

/// A dark tab, on which pale things can be read over any picture.
pub fn backing(painter: &egui::Painter, place: Rect) {
    painter.rect_filled(place, 6.0, NIGHT.gamma_multiply(0.85));
}

/// Words on a dark tab, over the picture.
pub fn tag(ui: &Ui, at: Pos2, anchor: Align2, words: &str, opacity: f32) -> Rect {
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(opacity);
    tag_within(&painter, (at, anchor), words, PAPER, 0.8 * ui.max_rect().width())
}

/// The same in any colour, and wrapped at a width.
pub fn tag_within(
    painter: &egui::Painter,
    (at, anchor): (Pos2, Align2),
    words: &str,
    colour: Color32,
    width: f32,
) -> Rect {
    let words = painter.layout(words.into(), FontId::proportional(15.0), colour, width);
    let place = anchor.anchor_size(at, words.size() + vec2(20.0, 10.0));
    backing(painter, place);
    painter.galley(place.min + vec2(10.0, 5.0), words, colour);
    place
}

/// Asks over everything else. Returns the index of the answer once there is one.
pub fn ask(ui: &Ui, question: &str, answers: &[&str]) -> Option<usize> {
    let frame =
        egui::Frame::new().fill(NIGHT).corner_radius(10).inner_margin(24).stroke((1.0, SLATE));
    let dialog = egui::Modal::new(egui::Id::unique("question")).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(520.0);
        ui.label(question);
        ui.add_space(12.0);
        let row =
            ui.horizontal(|ui| answers.iter().map(|answer| ui.button(*answer)).collect::<Vec<_>>());
        if ui.memory(|memory| memory.focused().is_none()) {
            row.inner.last().into_iter().for_each(Response::request_focus);
        }
        row.inner.iter().position(Response::clicked)
    });
    dialog.inner
}

pub fn texture(context: &Context, picture: &image::RgbImage) -> TextureHandle {
    let size = [picture.width(), picture.height()].map(|side| side as usize);
    context.load_texture("picture", egui::ColorImage::from_rgb(size, picture), Default::default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ui_is_as_large_as_asked_unless_a_page_would_not_fit() {
        assert_eq!(zoom(vec2(1280.0, 720.0), 1.25), 1.25);
        assert_eq!(zoom(vec2(3200.0, 1800.0), 1.0), 2.0);
        assert_eq!(zoom(vec2(1280.0, 750.0), 3.0), 1280.0 / 880.0);
        assert_eq!(zoom(Vec2::ZERO, 1.0), 0.25);
    }
}
