//! What the player has seen of a level, as data apart from any drawing of it.
//!
//! Cells are numbered east and south from the world's origin. They are kept in square sheets that
//! are made as the player comes near, so memory follows the ground walked and not the window.

mod memory;
mod sight;

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Grid, Lattice, Rect, Skeleton, config::Refusal, layout::Node};
pub use memory::Memory;

/// Cells along the side of a sheet.
pub const SHEET_CELLS: i32 = 64;

/// Each look costs the square of this.
const MOST_CELLS_OF_SIGHT: f32 = 256.0;

/// How the map is uncovered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DiscoverySettings {
    /// The side of one cell of the map.
    #[schemars(range(min = 1.0, max = 32.0), extend("unit" = "metres"))]
    pub cell_size_m: f32,
    /// How far the player sees, where no ridge or wall is in the way. At most 256 cells.
    #[schemars(range(min = 8.0, max = 4000.0), extend("unit" = "metres"))]
    pub radius_m: f32,
}

impl Default for DiscoverySettings {
    fn default() -> Self {
        Self { cell_size_m: 2.0, radius_m: 150.0 }
    }
}

impl DiscoverySettings {
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let most_m = MOST_CELLS_OF_SIGHT * self.cell_size_m;
        let accepted = format_args!("at most {most_m} with cells of {} m", self.cell_size_m);
        Refusal::unless(self.radius_m <= most_m, "discovery.radius_m", self.radius_m, accepted)
    }

    /// The cell that holds a point.
    pub fn cell(&self, point: Vec2) -> IVec2 {
        (point / self.cell_size_m + 0.5).floor().as_ivec2()
    }

    /// The middles of a square of cells, from its north-western one.
    pub fn lattice(&self, first: IVec2, cells: i32) -> Lattice {
        Lattice::square(first.as_vec2() * self.cell_size_m, cells as usize, self.cell_size_m)
    }
}

/// What was in a cell when it was last seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Only land or water.
    Land,
    /// A trail or a pad.
    Trail,
    /// A wall.
    Wall,
}

/// What the player knows of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// It was never seen.
    Unknown,
    /// It was seen, and is out of sight now.
    Discovered(Mark),
    /// It is in sight.
    Visible(Mark),
}

impl Sight {
    /// What it was last seen to hold, if it was seen.
    pub fn mark(self) -> Option<Mark> {
        match self {
            Self::Unknown => None,
            Self::Discovered(mark) | Self::Visible(mark) => Some(mark),
        }
    }

    fn out_of_view(self) -> Self {
        self.mark().map_or(Self::Unknown, Self::Discovered)
    }
}

/// A sheet's column and row.
type SheetKey = [i32; 2];

/// The player's knowledge of a level.
#[derive(Clone, Debug, Default)]
pub struct Discovery {
    sheets: BTreeMap<SheetKey, Grid<Sight>>,
    /// Where each node was last seen, by its id.
    nodes: BTreeMap<u32, Vec2>,
    /// The true state of the sheets in reach of the last look.
    surveys: BTreeMap<SheetKey, Grid<sight::Spot>>,
    /// The cell of the last look, and the length of the layout's history then.
    looked: Option<(IVec2, usize)>,
}

impl Discovery {
    /// Looks round from a player's feet. Returns the cells whose [`Sight`] that changes.
    ///
    /// It does nothing while the player is in the same cell of the same layout.
    pub fn look(&mut self, level: &Skeleton, feet: Vec3) -> Vec<IVec2> {
        let settings = &level.spec.preset.discovery;
        let here = settings.cell(feet.xz());
        let layout = level.layout.history.len();
        let before = self.looked.replace((here, layout));
        if before == self.looked {
            return Vec::new();
        }
        let reach = (settings.radius_m / settings.cell_size_m) as i32;
        let in_reach: Vec<_> = sheets_round(here, reach).collect();
        let is_same_layout = before.is_some_and(|(_, earlier)| earlier == layout);
        self.surveys.retain(|key, _| is_same_layout && in_reach.contains(key));
        for &key in &in_reach {
            let lattice = settings.lattice(IVec2::from(key) * SHEET_CELLS, SHEET_CELLS);
            self.surveys.entry(key).or_insert_with(|| sight::survey(level, &lattice));
        }

        let first = IVec2::from(in_reach[0]);
        let across = (IVec2::from(in_reach[in_reach.len() - 1]) - first).x + 1;
        let surveys: Vec<_> = in_reach.iter().map(|key| &self.surveys[key]).collect();
        let spot = |cell: IVec2| {
            let (key, place) = locate(cell);
            let sheet = IVec2::from(key) - first;
            surveys[(sheet.y * across + sheet.x) as usize][place]
        };
        let view = sight::View::new(feet + Vec3::Y * Node::EYE_M, reach, level, spot);

        let mut touched = in_reach;
        touched.extend(before.into_iter().flat_map(|(there, _)| sheets_round(there, reach)));
        touched.sort_unstable();
        touched.dedup();
        let mut changed = Vec::new();
        for key in touched {
            let sheet = self.sheets.entry(key).or_insert_with(blank_sheet);
            for (cell, sight) in cells_of(key).zip(sheet.cells_mut()) {
                let now = view.mark(cell).map_or(sight.out_of_view(), Sight::Visible);
                if std::mem::replace(sight, now) != now {
                    changed.push(cell);
                }
            }
        }
        self.note_nodes(level, |point| view.mark(settings.cell(point)).is_some());
        changed
    }

    /// A node that has moved stays where it was seen, until that place or its new one is in sight.
    fn note_nodes(&mut self, level: &Skeleton, is_visible: impl Fn(Vec2) -> bool) {
        self.nodes.retain(|_, at| !is_visible(*at));
        let marked = level.layout.nodes().filter(|node| node.kind != crate::layout::NodeKind::Ruin);
        self.nodes.extend(
            marked.map(|node| (node.id, node.position.xz())).filter(|&(_, at)| is_visible(at)),
        );
    }

    /// What is known of a cell.
    pub fn sight(&self, cell: IVec2) -> Sight {
        let (key, place) = locate(cell);
        self.sheets.get(&key).map_or(Sight::Unknown, |sheet| sheet[place])
    }

    /// Every cell that was ever seen.
    pub fn seen(&self) -> impl Iterator<Item = IVec2> {
        let cells = self.sheets.iter().flat_map(|(&key, sheet)| cells_of(key).zip(sheet.cells()));
        cells.filter(|(_, sight)| **sight != Sight::Unknown).map(|(cell, _)| cell)
    }

    /// The id of each node that was seen, and where. The ruin is never among them.
    pub fn nodes(&self) -> impl Iterator<Item = (u32, Vec2)> {
        self.nodes.iter().map(|(&id, &at)| (id, at))
    }

    /// The same with every node forgotten.
    #[must_use]
    pub fn without_nodes(self) -> Self {
        Self { nodes: BTreeMap::new(), ..self }
    }

    /// The share of an area's cells that were seen.
    pub fn share_of(&self, area: &Rect, settings: &DiscoverySettings) -> f32 {
        let is_inside = |cell: &IVec2| area.contains(cell.as_vec2() * settings.cell_size_m);
        let cells = (area.size() / settings.cell_size_m).element_product();
        (self.seen().filter(is_inside).count() as f32 / cells).min(1.0)
    }
}

fn blank_sheet() -> Grid<Sight> {
    Grid::filled(SHEET_CELLS as usize, SHEET_CELLS as usize, Sight::Unknown)
}

/// A cell's sheet, and its column and row there.
fn locate(cell: IVec2) -> (SheetKey, (usize, usize)) {
    let (sheet, place) = (cell >> SHEET_CELLS.ilog2(), cell & (SHEET_CELLS - 1));
    (sheet.to_array(), (place.x as usize, place.y as usize))
}

fn cells_of(key: SheetKey) -> impl Iterator<Item = IVec2> {
    let first = IVec2::from(key) * SHEET_CELLS;
    (0..SHEET_CELLS * SHEET_CELLS)
        .map(move |i| first + IVec2::new(i % SHEET_CELLS, i / SHEET_CELLS))
}

/// The sheets that hold the square of cells round one, row by row.
fn sheets_round(cell: IVec2, reach: i32) -> impl Iterator<Item = SheetKey> {
    let ([west, north], [east, south]) = (locate(cell - reach).0, locate(cell + reach).0);
    (north..=south).flat_map(move |row| (west..=east).map(move |column| [column, row]))
}

#[cfg(test)]
mod tests;
