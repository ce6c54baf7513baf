//! The signs of nodes on maps and on the compass.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use talweg_worldgen::layout::NodeKind;

use super::theme::{EMBER, GOLD, NIGHT, PAPER};

/// Lines through points, which are measured from the sign's middle.
type Strokes = &'static [&'static [(i8, i8)]];

fn design(kind: NodeKind) -> (&'static str, Color32, Strokes) {
    match kind {
        NodeKind::Key => (
            "The key",
            GOLD,
            &[
                &[(-1, 0), (-3, -3), (-6, -2), (-6, 2), (-3, 3), (-1, 0)],
                &[(-1, 0), (6, 0), (6, 3)],
                &[(3, 0), (3, 3)],
            ],
        ),
        NodeKind::Exit => {
            ("The gate", GOLD, &[&[(-4, 5), (-4, -2), (-2, -5), (2, -5), (4, -2), (4, 5)]])
        }
        NodeKind::Fear => ("Fear", EMBER, &[&[(2, -6), (-3, 0), (3, 0), (-2, 6)]]),
        NodeKind::Npc => {
            ("A hamlet", PAPER, &[&[(0, 4), (-5, 4), (0, -5), (5, 4), (0, 4), (0, 0)]])
        }
        NodeKind::Bench => (
            "A bench",
            PAPER,
            &[&[(-5, -3), (5, -3)], &[(-6, 1), (6, 1)], &[(-4, -3), (-4, 5)], &[(4, -3), (4, 5)]],
        ),
        NodeKind::Crossing => (
            "A crossing",
            PAPER,
            &[&[(-6, -4), (-4, -2), (4, -2), (6, -4)], &[(-6, 4), (-4, 2), (4, 2), (6, 4)]],
        ),
        NodeKind::Spawn => ("The start", PAPER, &[&[(-3, 6), (-3, -5), (5, -2), (-3, 1)]]),
        NodeKind::Ruin => {
            ("The ruin", PAPER, &[&[(-2, 4), (-4, 4), (-4, -4), (4, -4), (4, 4), (2, 4)]])
        }
    }
}

pub fn name(kind: NodeKind) -> &'static str {
    design(kind).0
}

pub fn paint(painter: &Painter, at: Pos2, kind: NodeKind) {
    let (_, colour, strokes) = design(kind);
    painter.circle(
        at,
        10.0,
        NIGHT.gamma_multiply(0.9),
        Stroke::new(1.0, colour.gamma_multiply(0.5)),
    );
    for stroke in strokes {
        let points = stroke.iter().map(|&(x, y)| at + vec2(x.into(), y.into()));
        painter.add(Shape::line(points.collect(), Stroke::new(1.4, colour)));
    }
}
