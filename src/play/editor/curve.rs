//! A density curve, edited as a curve.

use egui::{
    Align2, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, emath::RectTransform, pos2, vec2,
};
use serde_json::Value;

use crate::play::ui::theme::{FADED, GOLD, NIGHT, PAPER};

const GRAB_POINTS: f32 = 10.0;

/// Drag a point, click to add one, and right-click to remove one. `span` is the measure's usual reach.
///
/// Returns the new curve once the button is let go.
pub fn edit(ui: &mut Ui, value: &Value, span: f32, most_knots: usize) -> Option<Value> {
    let given: Vec<[f32; 2]> = serde_json::from_value(value.clone()).ok()?;
    let (place, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::click_and_drag());
    let reach = given.iter().fold(vec2(span, 1.0), |reach, &[x, y]| reach.max(vec2(x, y)))
        * vec2(1.0, 1.25);
    let to_screen = RectTransform::from_to(
        Rect::from_min_max(pos2(0.0, reach.y), pos2(reach.x, 0.0)),
        place.shrink2(vec2(22.0, 14.0)),
    );
    let on_screen = |&[x, y]: &[f32; 2]| to_screen * pos2(x, y);
    let nearest =
        |at: Pos2| given.iter().position(|knot| on_screen(knot).distance(at) < GRAB_POINTS);
    // Hundredths of the span and of the factor keep the file tidy.
    let knot_at = |at: Pos2| {
        let Pos2 { x, y } = to_screen.inverse() * at;
        [
            (100.0 * x.clamp(0.0, reach.x) / span).round() * span / 100.0,
            (100.0 * y.max(0.0)).round() / 100.0,
        ]
    };

    if response.drag_started() {
        let held = ui.input(|input| input.pointer.press_origin()).and_then(nearest);
        ui.data_mut(|data| data.insert_temp(response.id, held));
    }
    let held = ui.data(|data| data.get_temp::<Option<usize>>(response.id)).flatten();
    let mut knots = given.clone();
    match response.interact_pointer_pos() {
        Some(at) if response.dragged() || response.drag_stopped() => held
            .and_then(|held| knots.get_mut(held))
            .into_iter()
            .for_each(|knot| *knot = knot_at(at)),
        Some(at) if response.secondary_clicked() => {
            knots.retain(|knot| on_screen(knot).distance(at) >= GRAB_POINTS)
        }
        Some(at) if response.clicked() && nearest(at).is_none() && knots.len() < most_knots => {
            knots.push(knot_at(at))
        }
        _ => {}
    }
    knots.sort_by(|a, b| a[0].total_cmp(&b[0]));
    knots.dedup_by_key(|knot| knot[0]);

    let painter = ui.painter_at(place);
    painter.rect_filled(place, 4.0, NIGHT.gamma_multiply(0.9).lerp_to_gamma(FADED, 0.06));
    let label = |at: Pos2, anchor, words: String| {
        painter.text(at, anchor, words, FontId::proportional(11.0), FADED)
    };
    for factor in [0.0, 1.0] {
        let [left, right] = [0.0, reach.x].map(|x| on_screen(&[x, factor]));
        painter.line_segment([left, right], Stroke::new(1.0, FADED.gamma_multiply(0.3)));
        label(left - vec2(8.0, 0.0), Align2::RIGHT_CENTER, factor.to_string());
    }
    label(place.right_bottom() - vec2(8.0, 1.0), Align2::RIGHT_BOTTOM, reach.x.to_string());
    let ends = [knots.first(), knots.last()].map(|knot| knot.map_or(1.0, |knot| knot[1]));
    let line =
        [[0.0, ends[0]]].iter().chain(&knots).chain(&[[reach.x, ends[1]]]).map(on_screen).collect();
    painter.add(Shape::line(line, Stroke::new(1.5, if knots.is_empty() { FADED } else { GOLD })));
    for knot in &knots {
        painter.circle_filled(on_screen(knot), 4.0, PAPER);
    }
    if let Some(at) = response.hover_pos() {
        let [x, y] =
            nearest(at).filter(|_| !response.dragged()).map_or(knot_at(at), |knot| given[knot]);
        label(place.right_top() + vec2(-8.0, 2.0), Align2::RIGHT_TOP, format!("{x}, {y}"));
    }
    (knots != given && !response.dragged()).then(|| serde_json::json!(knots))
}
