//! Decides an export's samples, tiles and files, and refuses one that its format cannot hold.

use std::ops::Range;

use anyhow::{Result, ensure};
use glam::{DVec2, Vec2};
use talweg_worldgen::{Preset, Rect, Splat, flow::MAX_SIDE, vegetation::Layer};

use super::{MANIFEST, features, gltf, plants};

/// The most samples of one export, which is 65,536 a side.
const MOST_SAMPLES: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// Float32 heights in metres, with easting = x and northing = -z.
    Geotiff,
    /// 16-bit RAW heights, 2^n + 1 a side, with the southern row first.
    Unity,
    /// 16-bit PNG heights at a landscape's size.
    Unreal,
    /// Float EXR heights for Terrain3D.
    Godot,
    /// One GLB with the ground, water, plants and props.
    Gltf,
}

impl Target {
    /// Whether its heights are 16-bit steps between the lowest and the highest.
    pub fn has_levels(self) -> bool {
        matches!(self, Self::Unity | Self::Unreal)
    }

    /// Whether it has a grey picture for each material, rather than four materials to a picture.
    pub fn has_grey_splats(self) -> bool {
        matches!(self, Self::Geotiff | Self::Unreal)
    }

    /// The size of each tile, for an area of this many samples.
    fn tile(self, samples: [usize; 2]) -> [usize; 2] {
        let (longer, free) = (samples[0].max(samples[1]), |side| samples.map(|it| it.min(side)));
        let sides: &[usize] = match self {
            Self::Unity => &[33, 65, 129, 257, 513, 1025, 2049, 4097],
            Self::Unreal => &[505, 1009, 2017, 4033, 8129],
            Self::Geotiff | Self::Godot if longer > MAX_SIDE => return free(MAX_SIDE / 2 + 1),
            Self::Geotiff | Self::Godot | Self::Gltf => return samples,
        };
        // Of the three largest sizes, tiles have the one that reaches least beyond the area.
        let in_all = |&&side: &&usize| {
            samples.map(|it| tile_count(it, side) * (side - 1)).iter().product::<usize>()
        };
        let whole = sides.iter().find(|&&side| side >= longer);
        [*whole.or(sides.iter().rev().take(3).min_by_key(in_all)).unwrap_or(&longer); 2]
    }
}

/// How many tiles of `side` samples, which share their edges, span some samples.
fn tile_count(samples: usize, side: usize) -> usize {
    (samples - 1).div_ceil(side - 1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Plants {
    None,
    /// Trees.
    Canopy,
    /// Trees, the understorey and the ground cover.
    All,
}

pub struct Plan {
    pub target: Target,
    /// The first sample, in the north-west.
    origin: DVec2,
    pub resolution_m: f64,
    /// From west to east and from north to south, with shared edges counted once.
    pub samples: [usize; 2],
    pub tiles: Vec<Tile>,
    pub layers: &'static [Layer],
}

/// The samples that one file of heights holds.
pub struct Tile {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    pub heights: String,
    /// These two are empty for a GLB, which holds its own.
    pub water: Option<String>,
    pub splat: Vec<String>,
}

impl Tile {
    pub fn size(&self) -> [usize; 2] {
        [self.columns.len(), self.rows.len()]
    }

    fn new(target: Target, [columns, rows]: [Range<usize>; 2], suffix: &str) -> Self {
        let ending = ["tif", "raw", "png", "exr", "glb"][target as usize];
        let picture = if target == Target::Geotiff { "tif" } else { "png" };
        if target == Target::Gltf {
            return Self {
                columns,
                rows,
                heights: "level.glb".into(),
                water: None,
                splat: Vec::new(),
            };
        }
        let splats = if target.has_grey_splats() { &Splat::MATERIALS[..] } else { &["0", "1"] };
        Self {
            columns,
            rows,
            heights: format!("height{suffix}.{ending}"),
            water: Some(format!("water{suffix}.{ending}")),
            splat: splats.iter().map(|name| format!("splat_{name}{suffix}.{picture}")).collect(),
        }
    }
}

impl Plan {
    /// A format with fixed sizes keeps the resolution, and takes in more land to the east and south.
    pub fn new(
        target: Target,
        area: Rect,
        resolution_m: f64,
        plants: Plants,
        preset: &Preset,
    ) -> Result<Self> {
        let size = area.max.as_dvec2() - area.min.as_dvec2();
        // A side that is a whole number of steps but for rounding keeps its last sample.
        let asked = (size / resolution_m + 1e-3).floor().as_usizevec2().to_array().map(|it| it + 1);
        let [columns, rows] = asked;
        let given = format!("--resolution {resolution_m} gives {columns} x {rows} samples");
        ensure!(columns.min(rows) >= 2, "{given}; there must be 2 or more each way");
        ensure!(
            (columns as u64).saturating_mul(rows as u64) <= MOST_SAMPLES,
            "{given}; the limit is {MOST_SAMPLES} in all"
        );

        let side = target.tile(asked);
        let counts = [0, 1].map(|axis| tile_count(asked[axis], side[axis]));
        let padded = [0, 1].map(|axis| counts[axis] * (side[axis] - 1) + 1);
        let samples = if target.has_levels() { padded } else { asked };
        let tile = |place: [usize; 2]| {
            let firsts = [0, 1].map(|axis| place[axis] * (side[axis] - 1));
            let spans = [0, 1].map(|i| firsts[i]..(firsts[i] + side[i]).min(samples[i]));
            let suffix = format!("_x{}_y{}", place[0], place[1]);
            Tile::new(target, spans, if counts == [1, 1] { "" } else { &suffix })
        };
        let places = (0..counts[1]).flat_map(|y| (0..counts[0]).map(move |x| [x, y]));
        let plan = Self {
            target,
            origin: area.min.as_dvec2(),
            resolution_m,
            samples,
            tiles: places.map(tile).collect(),
            layers: &Layer::ALL[..[0, 1, 3][plants as usize]],
        };
        if target == Target::Gltf {
            let gigabytes = gltf::most_bytes(&plan, preset) / 1e9;
            ensure!(
                gigabytes * 1e9 < f64::from(u32::MAX),
                "{given}, and a GLB of up to {gigabytes:.1} GB with its plants; the format ends at \
                 4.3 GB. Raise --resolution, narrow --area or write fewer --plants"
            );
        }
        Ok(plan)
    }

    /// Where a sample lies. It may be beyond the edge.
    pub fn point(&self, column: isize, row: isize) -> DVec2 {
        self.origin + DVec2::new(column as f64, row as f64) * self.resolution_m
    }

    /// The first and the last of some samples.
    pub fn corners(&self, columns: &Range<usize>, rows: &Range<usize>) -> [DVec2; 2] {
        let ends = [(columns.start, rows.start), (columns.end - 1, rows.end - 1)];
        ends.map(|(column, row)| self.point(column as isize, row as isize))
    }

    /// From its first sample to its last.
    pub fn area(&self) -> Rect {
        let [min, max]: [Vec2; 2] =
            self.corners(&(0..self.samples[0]), &(0..self.samples[1])).map(|it| it.as_vec2());
        Rect { min, max }
    }

    pub fn samples_in_tiles(&self) -> u64 {
        self.tiles.iter().map(|tile| (tile.columns.len() * tile.rows.len()) as u64).sum()
    }

    /// Every file, with the manifest last.
    pub fn files(&self) -> Vec<String> {
        let of_tiles = self
            .tiles
            .iter()
            .flat_map(|tile| [&tile.heights].into_iter().chain(&tile.water).chain(&tile.splat));
        let others = [plants::FILE].into_iter().chain(features::FILES).chain([MANIFEST]);
        of_tiles.cloned().chain(others.map(Into::into)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(target: Target, width_m: f32, depth_m: f32) -> Result<Plan> {
        let area = Rect { min: Vec2::ZERO, max: Vec2::new(width_m, depth_m) };
        Plan::new(target, area, 1.0, Plants::Canopy, &Preset::default())
    }

    #[test]
    fn each_target_gets_a_size_that_it_takes_and_tiles_beyond_its_largest() {
        for (target, size, tiles, first, in_all) in [
            (Target::Unity, [20.0, 9.0], 1, [33, 33], [33, 33]),
            (Target::Unity, [1024.0, 1152.0], 1, [2049, 2049], [2049, 2049]),
            (Target::Unity, [4096.0, 4096.0], 1, [4097, 4097], [4097, 4097]),
            (Target::Unity, [8192.0, 4096.0], 2, [4097, 4097], [8193, 4097]),
            (Target::Unity, [4100.0, 900.0], 5, [1025, 1025], [5121, 1025]),
            (Target::Unreal, [1008.0, 300.0], 1, [1009, 1009], [1009, 1009]),
            (Target::Unreal, [16_256.0, 8128.0], 2, [8129, 8129], [16_257, 8129]),
            (Target::Godot, [700.0, 300.0], 1, [701, 301], [701, 301]),
            (Target::Geotiff, [17_000.0, 10.0], 3, [8193, 11], [17_001, 11]),
        ] {
            let plan = plan(target, size[0], size[1]).unwrap();
            assert_eq!(
                (plan.tiles.len(), plan.tiles[0].size(), plan.samples),
                (tiles, first, in_all)
            );
            assert!(
                plan.tiles.windows(2).all(|two| two[0].columns.end - 1 == two[1].columns.start)
            );
        }
    }

    #[test]
    fn a_glb_beyond_its_format_is_refused() {
        let message = plan(Target::Gltf, 16_000.0, 16_000.0).err().unwrap().to_string();
        assert!(message.contains("the format ends at 4.3 GB"), "{message}");
    }
}
