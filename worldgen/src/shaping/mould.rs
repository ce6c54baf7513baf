//! The land that a field asks for, before erosion.

use glam::{Vec2, Vec3};

use super::{CellKind, Field};
use crate::{
    Grid, Lattice, Layer, Rect, Seed,
    math::{mix, quantise, smoothstep},
    noise::{Fbm, Warp},
    patches::{blurred, signed_distance},
    resample::Probe,
};

const CELL_M: f32 = 8.0;
/// How far outside the window a mould still has a hold on the land.
pub(crate) const REACH_M: f32 = 768.0;
/// A field's rough heights above the water, over its cells' depth: for ground and for energy, each
/// at the least and the greatest sum of channels that it can have.
const GROUND_RISE: [f32; 2] = [0.02, 0.08];
const ENERGY_RISE: [f32; 2] = [0.3, 0.42];
/// No land rises from the shore more steeply than this, so that any strip of it can be walked.
const COAST_SLOPE: f32 = 0.34;

/// A field laid over a window, with its cells' corners rounded and their edges bent.
pub(crate) struct Mould {
    pub window: Rect,
    pub lattice: Lattice,
    /// Above the water.
    pub heights_m: Grid<f32>,
    /// From the shore: negative in the water.
    pub shore_m: Grid<f32>,
    /// From 0 on ground to 1 on energy.
    pub energy: Grid<f32>,
}

impl Mould {
    /// It covers the window and `margin_m` round it. Void on the field's edge runs out into that.
    pub fn new(field: &Field, window: Rect, margin_m: f32, seed: Seed) -> Self {
        let lattice = window.grown(margin_m).lattice(CELL_M);
        let seed = seed.stream("mould");
        let size_m = cell_size(&window);
        let scale_m = size_m.min_element();
        let [east, south] = Warp::new(seed, 1.1 * scale_m, 0.3 * scale_m, 3).on(&lattice);
        let hills = Fbm::new(seed.stream("hills"), 1.2 * scale_m, 1.0, 4, 0.5).on(&lattice);
        let swells = Fbm::new(seed.stream("swells"), 2.6 * scale_m, 1.0, 2, 0.5).on(&lattice);
        let cells = Grid::from_fn(Field::COLUMNS, Field::ROWS, |column, row| {
            let kind = field.kind(column, row);
            let is = |other| f32::from(kind == other);
            Vec3::new(is(CellKind::Void), is(CellKind::Energy), rise(field, column, row))
        });
        let spread = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            let (cell, at) = ((column, row), lattice.point(column, row));
            let bent = at + Vec2::new(east[cell], south[cell]);
            let outside = window.distance(bent) / scale_m
                * (1.1 + 2.0 * swells[cell] + 0.8 * hills[cell]).max(0.55);
            let within = 1.0 - smoothstep(0.0, 1.5, outside);
            between(&cells, (bent - window.min) / size_m - 0.5) * within
                + Vec3::Z * GROUND_RISE[1] * (1.0 - within)
        });
        // Cells of land that only share a corner stay apart.
        let is_void = spread.map(|it| it.x > 0.47);
        let shore_m = blurred(signed_distance(&is_void), 1.0).map(|cells| cells * CELL_M);
        let energy = spread.map(|it| smoothstep(0.3, 0.7, it.y / (1.0 - it.x).max(0.1)));
        let massif = blurred(energy.clone(), 0.9 * scale_m / CELL_M);
        let heights_m = Grid::from_fn(lattice.columns, lattice.rows, |column, row| {
            let cell = (column, row);
            let (hill, swell) = (hills[cell], swells[cell]);
            // Wide stretches of energy rise into ranges, so that they are no mere plateau.
            let range = smoothstep(0.5, 1.0, massif[cell]) * (0.2 + 0.42 * swell + 0.12 * hill);
            let rolling = (0.06 + 0.07 * hill + 0.07 * swell).max(0.0);
            let wanted_m = scale_m * (spread[cell].z + rolling + range);
            let most_m = COAST_SLOPE * shore_m[cell].max(0.0);
            // The lower of the two, with the shoulder between them rounded.
            wanted_m * most_m / (wanted_m * wanted_m + most_m * most_m).sqrt().max(1e-3)
        });
        Self { window, lattice, heights_m, shore_m, energy }
    }

    /// The ground that a `[column, row]` of the field covers.
    pub fn cell(&self, [column, row]: [usize; 2]) -> Rect {
        let size_m = cell_size(&self.window);
        let min = self.window.min + Vec2::new(column as f32, row as f32) * size_m;
        Rect { min, max: min + size_m }
    }

    /// What a point is to become.
    pub fn kind_at(&self, point: Vec2) -> CellKind {
        let read = |grid| Probe::new(&self.lattice, point).read::<f32>(grid);
        match (read(&self.shore_m) < 0.0, read(&self.energy) > 0.5) {
            (true, _) => CellKind::Void,
            (false, true) => CellKind::Energy,
            (false, false) => CellKind::Ground,
        }
    }

    /// How much it has to say about a point: all in the window and near it, and nothing at its reach.
    pub fn hold(&self, point: Vec2) -> f32 {
        let share = 1.0 - smoothstep(0.25 * REACH_M, REACH_M, self.window.distance(point));
        share * share * share
    }

    /// Makes energy lush, and takes the escarpments off the field so that it can be crossed.
    pub fn dress(&self, layer: &mut Layer) {
        for cell in layer.lattice.cells_in(&self.lattice.bounds()) {
            let at = layer.lattice.point(cell.0, cell.1);
            let lushness = Probe::new(&self.lattice, at).read(&self.energy);
            let towards = |byte: u8, share: f32| {
                quantise(mix(f32::from(byte) / 255.0, share, 0.7 * lushness).clamp(0.0, 1.0), 255.0)
            };
            layer.escarpment_m[cell] *= smoothstep(0.0, 120.0, self.window.distance(at));
            layer.moisture[cell] = towards(layer.moisture[cell], 0.85) as u8;
            layer.bareness[cell] = towards(layer.bareness[cell], 0.0) as u8;
        }
    }
}

fn cell_size(window: &Rect) -> Vec2 {
    window.size() / Vec2::new(Field::COLUMNS as f32, Field::ROWS as f32)
}

fn rise(field: &Field, column: usize, row: usize) -> f32 {
    let between = |[low, high]: [f32; 2], least: u32| {
        mix(low, high, (field.sum(column, row) - least) as f32 / 340.0)
    };
    match field.kind(column, row) {
        CellKind::Void => GROUND_RISE[0],
        CellKind::Ground => between(GROUND_RISE, 340),
        CellKind::Energy => between(ENERGY_RISE, 680),
    }
}

/// Blends the four cells round a position, which is counted in cells. Beyond the edge they repeat.
fn between(cells: &Grid<Vec3>, position: Vec2) -> Vec3 {
    let last = Vec2::new(cells.width() as f32, cells.height() as f32) - 1.0;
    let position = position.clamp(Vec2::ZERO, last);
    let corner = position.floor().min(last - 1.0);
    let share = (position - corner).map(|share| mix(share, smoothstep(0.0, 1.0, share), 0.5));
    let (column, row) = (corner.x as usize, corner.y as usize);
    let along = |row| cells[(column, row)].lerp(cells[(column + 1, row)], share.x);
    along(row).lerp(along(row + 1), share.y)
}
