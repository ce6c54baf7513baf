//! All that planning a layout reads, and the questions that it asks of that.

use std::sync::Arc;

use glam::Vec2;

use super::{District, Earthworks, LayoutSettings, NodeKind};
use crate::{
    Board, Boundary, Cover, Grid, Ground, Passability, Rect, passability::Terrain,
    places::PlaceSettings,
};

/// The land that a layout is planned on. Its ground has water, and no earthworks.
#[derive(Clone, Copy)]
pub(crate) struct Land<'a> {
    pub ground: &'a Ground,
    pub window: Rect,
    pub boundary: &'a Boundary,
    pub cover: &'a Cover,
    pub settings: &'a LayoutSettings,
    pub places: &'a PlaceSettings,
    /// The other districts' earthworks, once they are known. They reach in a little at gates.
    pub neighbours: &'a [Arc<Earthworks>],
    /// On shaped land, the areas that the key and the exit must lie in.
    pub ends: Option<[Rect; 2]>,
}

impl Land<'_> {
    pub(super) fn board(&self) -> Board {
        Board { edge_m: self.settings.tile_edge_m }
    }

    /// Whether no regeneration moves a kind of node on this land.
    pub fn holds(&self, kind: NodeKind) -> bool {
        kind.is_fixed() || self.ends.is_some() && matches!(kind, NodeKind::Key | NodeKind::Exit)
    }

    /// Whether the level's rounded corner leaves a district room for nodes and trails. If not, it
    /// stays wild.
    pub(super) fn is_roomy(&self, area: &Rect) -> bool {
        let quarters = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
            .map(|way| area.centre() + Vec2::from(way) * area.size() / 4.0);
        *area == self.window
            || quarters.iter().filter(|&&it| self.boundary.inside_m(it) > 0.0).count() >= 3
    }

    /// The teases that a district must have.
    pub(super) fn least_teases(&self, area: &Rect) -> usize {
        if self.is_roomy(area) { self.settings.teases.least as usize } else { 0 }
    }

    /// Where the part of the land that is played must reach: anywhere, or on shaped land to the key.
    pub(super) fn heart(&self) -> Rect {
        self.ends.map_or(Rect { min: Vec2::MIN, max: Vec2::MAX }, |[key, _]| {
            Rect::around(key.centre(), Vec2::splat(64.0))
        })
    }

    /// The part of a district in which nodes are sure to be far enough from those of its neighbours.
    pub(super) fn room_for_nodes(&self, area: &Rect) -> Rect {
        let margin_m =
            (0.87 * (self.settings.nodes.apart_tiles - 1) as f32 + 1.0) * self.settings.tile_edge_m;
        let inset = |is_shared| Vec2::select(is_shared, Vec2::splat(margin_m), Vec2::ZERO);
        Rect {
            min: area.min + inset(area.min.cmpgt(self.window.min)),
            max: area.max - inset(area.max.cmplt(self.window.max)),
        }
    }

    /// What can be passed in a district, with its own earthworks and obstacles.
    pub(super) fn survey(&self, district: &District) -> Passability {
        self.survey_part(district, &district.area)
    }

    pub(super) fn survey_part(&self, district: &District, area: &Rect) -> Passability {
        let ground = self.ground.with_earthworks(
            self.neighbours.iter().chain([&district.earthworks]).cloned().collect(),
        );
        let terrain = Terrain {
            ground: &ground,
            boundary: Some(self.boundary),
            boulders: &district.boulders,
            walls: &district.walls,
        };
        Passability::new(&terrain, area)
    }

    /// The largest part of an area within which one can walk from anywhere to anywhere, and a point of it.
    pub(super) fn largest_part(&self, mask: &Passability) -> (Vec2, Grid<bool>) {
        let (mut seen, lattice) = (mask.lattice.grid(false), mask.lattice);
        let starts = (4..lattice.rows)
            .step_by(24)
            .flat_map(|row| (4..lattice.columns).step_by(24).map(move |column| (column, row)));
        let (column, row) = starts
            .filter(|&(column, row)| self.heart().contains(lattice.point(column, row)))
            .map(|cell| (mask.flood(cell, &mut seen), cell))
            .max()
            .map_or((0, 0), |(_, cell)| cell);
        (lattice.point(column, row), mask.reach(lattice.point(column, row)))
    }

    /// Whether two nodes at these points would have enough tiles between them.
    pub(super) fn is_apart(&self, a: Vec2, b: Vec2) -> bool {
        self.board().tile(a).distance(self.board().tile(b)) >= self.settings.nodes.apart_tiles
    }
}
