//! Creeks and lakes: where they lie, and what they do to the ground.

mod carve;
mod course;
mod lakes;
mod levels;
mod surface;

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Cancelled, Grid, Ground, Lattice, Progress, RegionSettings, Seed, config::Refusal,
    curve::Index, noise::Fbm,
};
pub(crate) use carve::Wet;
pub use lakes::Lake;
pub use surface::WaterVertex;

/// About the greatest length of all a region's creeks.
const MOST_CREEKS_KM: f32 = 25_000.0;

/// Creeks and lakes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WaterSettings {
    /// A creek starts where this much land drains. Regions over 85 km wide need more than 5.
    #[schemars(range(min = 5.0, max = 100_000.0), extend("unit" = "hectares"))]
    pub source_ha: f32,
    /// A river that drains more than this is too large to cross, and windows avoid it.
    #[schemars(range(min = 1.0, max = 1e6), extend("unit" = "hectares"))]
    pub river_ha: f32,
    /// The width of a creek that drains 1 km². It grows with the cube root of that area.
    #[schemars(range(min = 2.5, max = 12.0), extend("unit" = "metres"))]
    pub width_m: f32,
    /// How far a creek swings to each side on level ground.
    #[schemars(range(min = 0.0, max = 30.0), extend("unit" = "metres"))]
    pub meander_m: f32,
    /// The height of a creek's banks above its water.
    #[schemars(range(min = 0.0, max = 6.0), extend("unit" = "metres"))]
    pub bank_m: f32,
    /// The band of distances between shallow sections, where the banks can be climbed.
    #[schemars(inner(range(min = 60.0, max = 5000.0)), extend("unit" = "metres"))]
    pub shallows_apart_m: [f32; 2],
    /// Leaves the beds of creeks and lakes dry.
    pub dry: bool,
}

impl Default for WaterSettings {
    fn default() -> Self {
        Self {
            source_ha: 40.0,
            river_ha: 2500.0,
            width_m: 3.6,
            meander_m: 11.0,
            bank_m: 1.6,
            shallows_apart_m: [300.0, 520.0],
            dry: false,
        }
    }
}

impl WaterSettings {
    /// Refuses sources so small that the region's creeks would fill the memory.
    ///
    /// A network is about as long as its area over the square root of what drains to each source.
    pub(crate) fn check(&self, region: &RegionSettings) -> Result<(), Refusal> {
        let width_km = region.core_width_m() / 1e3;
        let apart_km = width_km * width_km / MOST_CREEKS_KM;
        let least_ha = (100.0 * apart_km * apart_km).ceil();
        let RegionSettings { cells, cell_size_m } = region;
        let accepted =
            format_args!("at least {least_ha} in a region of {cells} cells of {cell_size_m} m");
        Refusal::unless(self.source_ha >= least_ha, "water.source_ha", self.source_ha, accepted)
    }
}

/// A point on a creek's centreline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CreekPoint {
    /// Where it is on the plan.
    pub at: Vec2,
    /// The height of the water, which never rises downstream.
    pub level_m: f32,
    /// Half the water's width, which never shrinks downstream.
    pub half_width_m: f32,
    /// 1 in a shallow section, and 0 between steep banks.
    pub shallowness: f32,
}

impl CreekPoint {
    /// The point on the water's surface.
    pub fn surface(&self) -> Vec3 {
        Vec3::new(self.at.x, self.level_m, self.at.y)
    }
}

/// One stream, from its source to a larger one or to the region's edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Creek {
    /// In downstream order, about 3 m apart.
    pub points: Vec<CreekPoint>,
    /// The creek that it joins, which comes earlier in the list, and the point there.
    pub joins: Option<(usize, usize)>,
    /// The middle point of each shallow section.
    pub shallows: Vec<usize>,
}

/// A place where a creek can be crossed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ford {
    /// The creek's index.
    pub creek: usize,
    /// The middle of the shallow section.
    pub middle: CreekPoint,
    /// The unit direction of the flow.
    pub downstream: Vec2,
}

/// All of a level's water.
#[derive(Clone, Debug, Default)]
pub struct Water {
    /// The creeks of the whole region.
    pub creeks: Vec<Creek>,
    /// The lakes of the window.
    pub lakes: Vec<Lake>,
    /// Whether their beds are dry.
    pub dry: bool,
    /// The creek and the first point of each segment in `index`.
    segments: Vec<(u32, u32)>,
    index: Index,
    /// Where the land juts into the water.
    juts: Fbm,
}

impl Water {
    /// `ground` has no water yet, and `is_lake` says where on a lattice its lakes lie.
    pub(crate) fn new(
        ground: &Ground,
        is_lake: (&Lattice, &Grid<bool>),
        settings: &WaterSettings,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let seed = seed.stream("water");
        let mut lakes = lakes::fill(ground, is_lake, seed);
        let mut creeks = course::trace(ground.region().finest(), settings, seed, progress)?;
        levels::settle(&mut creeks, &mut lakes, ground, settings, seed, progress)?;
        Ok(Self::of(creeks, lakes, settings.dry))
    }

    /// Indexes creeks and lakes that are settled.
    pub(crate) fn of(creeks: Vec<Creek>, lakes: Vec<Lake>, dry: bool) -> Self {
        let of_creek = |(number, creek): (u32, &Creek)| {
            (0..creek.points.len() as u32 - 1).map(move |point| (number, point))
        };
        let segments: Vec<_> = (0..).zip(&creeks).flat_map(of_creek).collect();
        let bounds = |&(creek, point): &(u32, u32)| {
            carve::stroke(&creeks[creek as usize].points[point as usize..]).bounds()
        };
        let juts = Fbm::new(Seed(0).stream("juts"), 10.0, 1.0, 3, 0.55);
        Self { index: Index::new(segments.iter().map(bounds)), segments, creeks, lakes, dry, juts }
    }

    /// Every shallow section.
    pub(crate) fn fords(&self) -> impl Iterator<Item = Ford> {
        self.creeks.iter().enumerate().flat_map(|(number, creek)| {
            creek.shallows.iter().map(move |&i| Ford {
                creek: number,
                middle: creek.points[i],
                downstream: (creek.points[i + 2].at - creek.points[i - 2].at).normalize_or(Vec2::X),
            })
        })
    }
}
