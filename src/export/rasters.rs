//! Streams each tile's heights, water and splat weights to their files.
//!
//! The workers make one band of rows while a thread for each file encodes the band before.

use std::path::Path;

use anyhow::Result;
use indicatif::ProgressBar;
use talweg_worldgen::{Grid, Skeleton};
use tiff::encoder::colortype::{Gray8, Gray32Float};

use super::{
    Plan, Target, encode,
    overlap::{Feed, feed},
    plan::Tile,
    sampling::{self, Block, Span},
};
use crate::{
    geotiff::{self, Placement},
    raster::NO_DATA,
};

#[derive(Clone, Copy)]
struct Texel {
    height_m: f32,
    /// [`NO_DATA`] where it is dry.
    water_m: f32,
    splat: [u8; 8],
}

/// Whole rows.
type Band = Vec<Texel>;

/// What one of a tile's files holds.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Heights,
    Water,
    /// The material, or the set of four, with this number.
    Splat(usize),
}

/// Returns the range of the heights.
pub fn write(level: &Skeleton, plan: &Plan, folder: &Path, bar: &ProgressBar) -> Result<[f64; 2]> {
    // All tiles share one scale, so it must be known before the first is written.
    let scale = plan.target.has_levels().then(|| survey(level, plan, bar));
    let mut span = Span::NONE;
    for tile in &plan.tiles {
        let splats = tile.splat.iter().enumerate().map(|(i, name)| (name, Content::Splat(i)));
        let water = tile.water.iter().map(|name| (name, Content::Water));
        let files = [(&tile.heights, Content::Heights)].into_iter().chain(water).chain(splats);
        let writers = files.map(|(name, content)| {
            let file = File { plan, tile, content, scale_m: scale.unwrap_or_default() };
            move |bands| file.write(&folder.join(name), bands)
        });
        let bands = sampling::bands(plan, &tile.columns, &tile.rows, |it| texels(level, it));
        let bands = bands.inspect(|band| {
            span = span.with(band.iter().map(|texel| texel.height_m));
            bar.inc(band.len() as u64);
        });
        feed(bands.map(Ok), writers)?;
    }
    Ok(scale.unwrap_or(span.rounded()))
}

/// The range of the ground and the water.
fn survey(level: &Skeleton, plan: &Plan, bar: &ProgressBar) -> [f64; 2] {
    let [columns, rows] = plan.samples.map(|count| 0..count);
    let ends = |block: &Block| {
        block.ground(level).map(|it| [it.height_m, it.water_m.unwrap_or(it.height_m)])
    };
    let mut span = Span::NONE;
    for columns in sampling::runs(&columns, 8192) {
        for band in sampling::bands(plan, &columns, &rows, ends) {
            bar.inc(band.len() as u64);
            span = span.with(band.into_flattened());
        }
    }
    span.rounded()
}

fn texels(level: &Skeleton, block: &Block) -> Grid<Texel> {
    let (ground, splat) = (block.ground(level), block.splat(level));
    Grid::from_fn(ground.width(), ground.height(), |column, row| Texel {
        height_m: ground[(column, row)].height_m,
        water_m: ground[(column, row)].water_m.unwrap_or(NO_DATA),
        splat: splat[(column, row)].bytes(),
    })
}

struct File<'a> {
    plan: &'a Plan,
    tile: &'a Tile,
    content: Content,
    /// The heights of the lowest and the highest 16-bit value.
    scale_m: [f64; 2],
}

impl File<'_> {
    fn write(&self, path: &Path, bands: Feed<Band>) -> Result<()> {
        fn each<T>(bands: Feed<Band>, value: impl Fn(&Texel) -> T) -> impl Iterator<Item = Vec<T>> {
            bands.map(move |band| band.iter().map(&value).collect())
        }
        let (size, is_water) = (self.tile.size(), self.content == Content::Water);
        let [first, _] = self.plan.corners(&self.tile.columns, &self.tile.rows);
        let placement = Placement::at(first, self.plan.resolution_m);
        let metres = |texel: &Texel| if is_water { texel.water_m } else { texel.height_m };
        let [low_m, high_m] = self.scale_m;
        let level = |texel: &Texel| {
            let level =
                ((f64::from(metres(texel)) - low_m) / (high_m - low_m) * 65_535.0 + 0.5) as u16;
            // 0 is kept for where it is dry.
            level.max((is_water && texel.water_m != NO_DATA).into())
        };
        match (self.plan.target, self.content) {
            (Target::Geotiff, Content::Splat(i)) => {
                let strips = each(bands, |texel| texel.splat[i]);
                geotiff::write_strips::<Gray8>(path, size, &placement, None, strips)
            }
            (Target::Unreal, Content::Splat(i)) => {
                encode::png(path, size, each(bands, |texel| [texel.splat[i]]))
            }
            (_, Content::Splat(i)) => {
                encode::png(path, size, each(bands, |texel| texel.splat.as_chunks::<4>().0[i]))
            }
            (Target::Unity, _) => {
                encode::raw(path, size, each(bands, |it| level(it).to_le_bytes()))
            }
            (Target::Unreal, _) => {
                encode::png(path, size, each(bands, |it| level(it).to_be_bytes()))
            }
            (Target::Godot, _) => encode::exr(path, size, each(bands, metres)),
            (Target::Geotiff | Target::Gltf, _) => {
                let (no_data, strips) = (is_water.then_some(NO_DATA), each(bands, metres));
                geotiff::write_strips::<Gray32Float>(path, size, &placement, no_data, strips)
            }
        }
    }
}
