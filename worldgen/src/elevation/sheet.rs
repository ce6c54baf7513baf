//! A rectangle of heights cut from a heightmap, and its packed form.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{DVec2, USizeVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Heightmap, fitting::Valid, mend};
use crate::{Grid, Lattice, Rect, flow::MAX_SIDE, resample::Probe};

/// Packed heights are whole numbers of this.
const UNIT_M: f32 = 1.0 / 1024.0;
/// A cut keeps this many cells beyond its layer, for the spline to lean on.
const MARGIN: f64 = 3.0;

/// Which cells of a heightmap one of the region's layers needs.
pub(super) struct Cut {
    first: USizeVec2,
    /// How many columns and rows make one of its cells.
    pub stride: USizeVec2,
    size: USizeVec2,
}

impl Cut {
    /// `origin` is the heightmap's cell at the level's origin.
    pub fn new(map: &Heightmap, valid: &Valid, origin: DVec2, layer: &Lattice) -> Self {
        let stride = (f64::from(layer.spacing_m) / map.cell_size_m).floor();
        let stride = stride.min(((valid.last - valid.first) / 2.0).floor()).max(DVec2::ONE);
        let reach = (-layer.origin.as_dvec2() / map.cell_size_m).ceil() + MARGIN * stride;
        let (first, last) = ((origin - reach).max(valid.first), (origin + reach).min(valid.last));
        let size = ((last - first + 1.0) / stride).floor();
        Self {
            first: first.as_usizevec2(),
            stride: stride.as_usizevec2(),
            size: size.as_usizevec2(),
        }
    }

    /// Its heights, with no gaps or terraces.
    pub fn mended(&self, map: &Heightmap, origin: DVec2) -> Heights {
        let heights = Grid::par_from_fn(self.size.x, self.size.y, |column, row| {
            let first = self.first + USizeVec2::new(column, row) * self.stride;
            let end = first + self.stride;
            mend::mean(&map.heights_m, first.x..end.x, first.y..end.y)
        });
        let heights = mend::filled(&heights);
        let corner = self.first.as_dvec2() + (self.stride.as_dvec2() - 1.0) / 2.0;
        Heights {
            corner: ((corner - origin) * map.cell_size_m).as_vec2(),
            cell_m: (self.stride.as_dvec2() * map.cell_size_m).as_vec2(),
            grid: match map.terrace_m {
                Some(step_m) => mend::unterraced(&heights, step_m),
                None => heights,
            },
        }
    }
}

/// Heights in their place in the level, on cells that need not be square.
pub(super) struct Heights {
    corner: Vec2,
    pub cell_m: Vec2,
    grid: Grid<f32>,
}

impl Heights {
    fn cells(&self) -> Lattice {
        let (columns, rows) = (self.grid.width(), self.grid.height());
        Lattice { origin: Vec2::ZERO, spacing_m: 1.0, columns, rows }
    }

    /// The ground that it has heights for, and two cells round that.
    pub fn reach(&self) -> Rect {
        let last = self.corner + self.cells().bounds().max * self.cell_m;
        Rect { min: self.corner - 2.0 * self.cell_m, max: last + 2.0 * self.cell_m }
    }

    /// The height at a point, read cubically.
    pub fn at(&self, point: Vec2) -> f32 {
        Probe::new(&self.cells(), (point - self.corner) / self.cell_m).read(&self.grid)
    }

    /// The heights of its cells in an area.
    pub fn within(&self, area: &Rect) -> Vec<f32> {
        let [min, max] = [area.min, area.max].map(|at| (at - self.corner) / self.cell_m);
        let (columns, rows) = self.cells().span(&Rect { min, max }.grown(1.0));
        rows.flat_map(|row| &self.grid.row(row)[columns.clone()]).copied().collect()
    }
}

/// [`Heights`] as a save holds them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sheet {
    corner: Vec2,
    pub cell_m: Vec2,
    size: [u16; 2],
    /// Base64 of zlib of each height's difference from the plane through its western and northern
    /// neighbours, zigzagged to 32 bits, with all the lowest bytes first.
    packed: String,
}

impl std::fmt::Debug for Sheet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} cells of {} m from {}", self.size, self.cell_m, self.corner)
    }
}

impl Sheet {
    pub fn of(&Heights { corner, cell_m, ref grid }: &Heights) -> Self {
        let units = grid.map(|height| (height / UNIT_M).round() as i32);
        let misses = Grid::from_fn(grid.width(), grid.height(), |column, row| {
            let miss = units[(column, row)].wrapping_sub(predicted(&units, column, row));
            (miss << 1 ^ miss >> 31).to_le_bytes()
        });
        let planes: Vec<_> =
            (0..4).flat_map(|byte| misses.cells().iter().map(move |miss| miss[byte])).collect();
        let packed = STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&planes, 2));
        Self { corner, cell_m, size: [grid.width() as u16, grid.height() as u16], packed }
    }

    pub fn is_sound(&self) -> bool {
        self.corner.is_finite()
            && self.cell_m.is_finite()
            && self.cell_m.min_element() > 0.0
            && self.size.iter().all(|&side| (1..=MAX_SIDE).contains(&side.into()))
    }

    /// Returns nothing if it is damaged.
    pub fn unpacked(&self) -> Option<Heights> {
        let [width, height] = self.size.map(usize::from);
        let (count, zipped) = (width * height, STANDARD.decode(&self.packed).ok()?);
        let planes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&zipped, 4 * count);
        let planes = planes.ok().filter(|planes| planes.len() == 4 * count)?;
        let mut units = Grid::filled(width, height, 0);
        for (cell, (column, row)) in
            (0..height).flat_map(|row| (0..width).map(move |column| (column, row))).enumerate()
        {
            let zigzag = u32::from_le_bytes([0, 1, 2, 3].map(|byte| planes[byte * count + cell]));
            let miss = (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32);
            units[(column, row)] = predicted(&units, column, row).wrapping_add(miss);
        }
        let grid = units.map(|&units| units as f32 * UNIT_M);
        Some(Heights { corner: self.corner, cell_m: self.cell_m, grid })
    }
}

fn predicted(units: &Grid<i32>, column: usize, row: usize) -> i32 {
    let back = |west: usize, north: usize| {
        column.checked_sub(west).zip(row.checked_sub(north)).map_or(0, |cell| units[cell])
    };
    back(1, 0).wrapping_add(back(0, 1)).wrapping_sub(back(1, 1))
}
