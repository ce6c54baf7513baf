//! The board of hexagonal tiles that lies over the window.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Rect;

const SQRT_3: f32 = 1.732_050_8;

/// One hexagon, in axial coordinates. Tile (0, 0) is centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tile {
    /// Steps to the east.
    pub q: i32,
    /// Steps to the south-east.
    pub r: i32,
}

impl Tile {
    /// The number of steps to another tile.
    pub(crate) fn distance(self, other: Self) -> u32 {
        let (q, r) = (self.q - other.q, self.r - other.r);
        (q.unsigned_abs() + r.unsigned_abs() + (q + r).unsigned_abs()) / 2
    }
}

/// Hexagons with a corner to the north.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Board {
    /// The length of a hexagon's side.
    pub edge_m: f32,
}

impl Board {
    /// The tile that holds a point.
    pub fn tile(self, point: Vec2) -> Tile {
        let r = point.y / (1.5 * self.edge_m);
        let q = point.x / (SQRT_3 * self.edge_m) - r / 2.0;
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(i, j)| Tile { q: q.floor() as i32 + i, r: r.floor() as i32 + j });
        let nearer = |a: Tile, b: Tile| {
            if self.centre(b).distance_squared(point) < self.centre(a).distance_squared(point) {
                b
            } else {
                a
            }
        };
        corners.into_iter().fold(corners[0], nearer)
    }

    /// A tile's middle.
    pub fn centre(self, tile: Tile) -> Vec2 {
        Vec2::new(SQRT_3 * (tile.q as f32 + tile.r as f32 / 2.0), 1.5 * tile.r as f32) * self.edge_m
    }

    /// The tiles whose middles lie in an area.
    pub(crate) fn tiles_in(self, area: Rect) -> impl Iterator<Item = Tile> {
        let (first, last) = (self.tile(area.min), self.tile(area.max));
        let across = (area.size().x / (SQRT_3 * self.edge_m)) as i32 + 2;
        let row = move |r: i32| {
            (-2..=across).map(move |i| Tile { q: first.q - (r - first.r) / 2 + i, r })
        };
        (first.r..=last.r).flat_map(row).filter(move |&tile| area.contains(self.centre(tile)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_of_33_m_are_57_m_apart_and_cover_an_area_once() {
        let board = Board { edge_m: 33.0 };
        let (here, beside) = (board.tile(Vec2::new(28.0, 0.0)), board.tile(Vec2::new(29.0, 0.0)));
        assert_eq!((here, here.distance(beside)), (Tile { q: 0, r: 0 }, 1));
        assert!((board.centre(beside).x - 57.158).abs() < 1e-3);
        let tiles =
            board.tiles_in(Rect::around(Vec2::new(300.0, -70.0), Vec2::splat(4000.0))).count();
        assert!((tiles as f32 * 2829.3 / 16e6 - 1.0).abs() < 0.01, "{tiles}");
    }
}
