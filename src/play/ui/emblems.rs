//! The signs on maps and on the compass.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use talweg_worldgen::layout::NodeKind;

use super::theme::{EMBER, GOLD, NIGHT, PAPER};

/// What a sign stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emblem {
    Node(NodeKind),
    Town,
    Car,
    Chest,
    WayOut,
}

/// Lines through points, which are measured from the sign's middle.
type Strokes = &'static [&'static [(i8, i8)]];

fn design(emblem: Emblem) -> (&'static str, Color32, Strokes) {
    match emblem {
        Emblem::Node(kind) => design_of_node(kind),
        Emblem::Town => (
            "The town",
            PAPER,
            &[
                &[(0, 5), (-6, 5), (-6, 0), (-3, -3), (0, 0)],
                &[(0, 5), (0, -3), (3, -7), (6, -3), (6, 5), (0, 5)],
            ],
        ),
        Emblem::Car => (
            "The car",
            PAPER,
            &[
                &[
                    (0, 2),
                    (-7, 2),
                    (-6, -1),
                    (-4, -1),
                    (-2, -4),
                    (2, -4),
                    (4, -1),
                    (7, 0),
                    (7, 2),
                    (0, 2),
                ],
                &[(-5, 4), (-2, 4)],
                &[(2, 4), (5, 4)],
            ],
        ),
        Emblem::Chest => (
            "The chest",
            GOLD,
            &[
                &[(-5, -1), (-5, 4), (5, 4), (5, -1), (3, -4), (-3, -4), (-5, -1), (5, -1)],
                &[(0, -1), (0, 2)],
            ],
        ),
        Emblem::WayOut => {
            ("The way out", PAPER, &[&[(-6, 4), (-2, 4), (-2, 0), (2, 0), (2, -4), (6, -4)]])
        }
    }
}

fn design_of_node(kind: NodeKind) -> (&'static str, Color32, Strokes) {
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

pub fn name(emblem: Emblem) -> &'static str {
    design(emblem).0
}

pub fn paint(painter: &Painter, at: Pos2, emblem: Emblem) {
    let (_, colour, strokes) = design(emblem);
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
