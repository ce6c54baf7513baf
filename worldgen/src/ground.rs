//! The one ground that colliders, queries, exports and drawing all share.
//!
//! The true ground is the triangles of the 1 m lattice. Each square splits along the diagonal from
//! its north-eastern to its south-western corner, as rapier's heightfields do.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Cover, Grid, Lattice, Rect, Region, Seed,
    gullies::Gullies,
    layout::{Clearing, Earthworks, Layout},
    math::{at_least, mix, saturate, smoothstep, split},
    noise::Fbm,
    places::Estate,
    seed::{hash, unit},
    simd::vectorised,
    vegetation::Flora,
    water::{Water, Wet},
};

const LEDGES_PER_LAYER: f32 = 4.0;
/// The bareness, of 255, from which rock has ledges.
const NAKED: f32 = 230.0;

/// Relief finer than the region's cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DetailSettings {
    /// The height of the first octave on soil.
    #[schemars(range(min = 0.0, max = 5.0), extend("unit" = "metres"))]
    pub soil_amplitude_m: f32,
    /// The height of the first octave on naked rock.
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "metres"))]
    pub rock_amplitude_m: f32,
    /// The size of the first octave.
    #[schemars(range(min = 2.0, max = 200.0), extend("unit" = "metres"))]
    pub wavelength_m: f32,
    /// Layers of noise, each about half the size of the last. Any under 2 m are left out.
    #[schemars(range(min = 0, max = 8))]
    pub octaves: u32,
    /// Each octave's strength over that of the last.
    #[schemars(range(min = 0.0, max = 0.9))]
    pub gain: f32,
    /// The depth of gullies over their width, on slopes that can be walked and on cliffs.
    #[schemars(inner(range(min = 0.0, max = 0.5)))]
    pub gullies: [f32; 2],
    /// How far the ledges of strata stand out from naked rock.
    #[schemars(range(min = 0.0, max = 10.0), extend("unit" = "metres"))]
    pub ledges_m: f32,
}

impl Default for DetailSettings {
    fn default() -> Self {
        Self {
            soil_amplitude_m: 0.9,
            rock_amplitude_m: 6.0,
            wavelength_m: 36.0,
            octaves: 5,
            gain: 0.46,
            gullies: [0.05, 0.2],
            ledges_m: 3.0,
        }
    }
}

impl DetailSettings {
    /// The noise itself, before it is scaled for soil or rock.
    pub fn noise(&self, seed: Seed) -> Fbm {
        Fbm::new(seed.stream("detail"), self.wavelength_m, 1.0, self.octaves, self.gain)
            .held_by(1.0)
    }
}

/// The height of the land anywhere: the region, read cubically, plus escarpments, gullies and fine
/// noise, and then the level ground of a town, the beds of lakes and creeks, and pads and trails.
#[derive(Clone, Debug)]
pub struct Ground {
    region: Arc<Region>,
    detail: DetailSettings,
    noise: Fbm,
    gullies: Gullies,
    cover: Arc<Cover>,
    water: Arc<Water>,
    estate: Option<Arc<Estate>>,
    earthworks: Vec<Arc<Earthworks>>,
    /// What each district keeps clear of plants, with the rectangle round that.
    clearings: Vec<(Rect, Arc<[Clearing]>)>,
    flora: Arc<Flora>,
    /// Heights before any edit on a part of the 1 m lattice, kept by [`Ground::remembering`].
    known: Option<Arc<(Lattice, Grid<f32>)>>,
}

/// The ground on a lattice, with what was done to it.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
    /// Metres.
    pub heights: Grid<f32>,
    /// Creeks and lakes, if any are near.
    pub wet: Option<Wet>,
    /// The distance to the edge of a trail or pad, negative on it, if any are near.
    pub trail_m: Option<Grid<f32>>,
}

/// How much of a creek's bed or a trail's bench a lattice shows. A coarse one would show only pits.
pub(crate) fn edit_strength(lattice: &Lattice) -> f32 {
    saturate((8.0 - lattice.spacing_m) / 6.0)
}

impl Ground {
    pub(crate) fn new(
        region: Arc<Region>,
        cover: Arc<Cover>,
        detail: &DetailSettings,
        seed: Seed,
    ) -> Self {
        Self {
            region,
            cover,
            detail: detail.clone(),
            noise: detail.noise(seed),
            gullies: Gullies::new(seed, detail.gullies),
            water: Arc::default(),
            estate: None,
            earthworks: Vec::new(),
            clearings: Vec::new(),
            flora: Arc::default(),
            known: None,
        }
    }

    pub(crate) fn with_water(&self, water: Water) -> Self {
        Self { water: Arc::new(water), ..self.clone() }
    }

    pub(crate) fn with_estate(&self, estate: Option<Estate>) -> Self {
        Self { estate: estate.map(Arc::new), ..self.clone() }
    }

    /// The town and the track that it is levelled for.
    pub fn estate(&self) -> Option<&Estate> {
        self.estate.as_deref()
    }

    pub(crate) fn with_earthworks(&self, earthworks: Vec<Arc<Earthworks>>) -> Self {
        Self { earthworks, ..self.clone() }
    }

    pub(crate) fn with_layout(&self, layout: &Layout) -> Self {
        let reach = |clearings: &[Clearing]| {
            Rect::holding(
                clearings.iter().map(Clearing::bounds).flat_map(|bounds| [bounds.min, bounds.max]),
            )
        };
        let districts = layout.districts.iter().map(|district| &district.clearings);
        let all = districts.chain(self.estate().map(|estate| &estate.clearings));
        let clearings = all.map(|clearings| (reach(clearings), Arc::clone(clearings)));
        Self { clearings: clearings.collect(), ..self.with_earthworks(layout.earthworks()) }
    }

    pub(crate) fn with_flora(&self, flora: Flora) -> Self {
        Self { flora: Arc::new(flora), ..self.clone() }
    }

    /// The same ground, for work that samples one area again and again under different earthworks.
    pub(crate) fn remembering(&self, area: &Rect) -> Self {
        let lattice = area.in_whole_metres().lattice(1.0).with_apron();
        let heights = lattice.par_bands_of(96, |band| self.untouched(band));
        Self { known: Some(Arc::new((lattice, heights))), ..self.clone() }
    }

    fn recalled(&self, lattice: &Lattice) -> Option<Grid<f32>> {
        let (whole, heights) = self.known.as_deref()?;
        let (Rect { min, max }, known) = (lattice.bounds(), whole.bounds());
        let is_part = lattice.spacing_m == 1.0
            && min == min.floor()
            && (min.cmpge(known.min) & max.cmple(known.max)).all();
        is_part.then(|| {
            let (column, row) = whole.nearest(min);
            let rows =
                (row..row + lattice.rows).map(|row| &heights.row(row)[column..][..lattice.columns]);
            Grid::from_cells(lattice.columns, lattice.rows, rows.collect::<Vec<_>>().concat())
        })
    }

    pub(crate) fn clearings<'a>(&'a self, area: &'a Rect) -> impl Iterator<Item = &'a Clearing> {
        let near = self.clearings.iter().filter(|(reach, _)| reach.touches(area));
        near.flat_map(|(_, clearings)| &**clearings)
            .filter(|clearing| clearing.bounds().touches(area))
    }

    /// What grows on it.
    pub fn flora(&self) -> &Flora {
        &self.flora
    }

    pub(crate) fn cover(&self) -> &Arc<Cover> {
        &self.cover
    }

    /// Its creeks and lakes.
    pub fn water(&self) -> &Water {
        &self.water
    }

    /// The eroded land under the detail.
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// Smooth heights on a lattice, with no detail finer than it can hold.
    ///
    /// A point gets the same bits from every lattice of the same spacing. On the 1 m lattice these
    /// are the corners of the true ground's triangles.
    pub fn heights(&self, lattice: &Lattice) -> Grid<f32> {
        self.surface(lattice).heights
    }

    /// Those heights, with the distances to water and trails that shaped them.
    pub(crate) fn surface(&self, lattice: &Lattice) -> Surface {
        let mut heights = self.recalled(lattice).unwrap_or_else(|| self.untouched(lattice));
        if let Some(estate) = &self.estate {
            estate.level(lattice, &mut heights);
        }
        let wet = self.water.carve(lattice, &mut heights);
        let earthworks = self.earthworks.iter().chain(self.estate().map(|it| &it.earthworks));
        let trail_m = Earthworks::carve(earthworks, lattice, &mut heights, wet.as_ref());
        Surface { heights, wet, trail_m }
    }

    fn untouched(&self, lattice: &Lattice) -> Grid<f32> {
        let sampler = self.region.sampler(lattice);
        let mut heights = sampler.read(|layer| &layer.heights);
        let bareness = sampler.read(|layer| &layer.bareness);
        let noise = self.noise.on(lattice);
        let DetailSettings { soil_amplitude_m, rock_amplitude_m, ledges_m, .. } = self.detail;
        let (strata, escarpment_m) =
            (sampler.read(|layer| &layer.strata), sampler.read(|layer| &layer.escarpment_m));
        let softness = lattice.spacing_m.max(1.0);
        let fields = || bareness.cells().iter().zip(noise.cells()).zip(strata.cells());
        let cells = heights.cells_mut().iter_mut().zip(escarpment_m.cells());
        vectorised!(
            for ((height, escarpment_m), ((bareness, noise), strata)) in cells.zip(fields()) {
                let bareness = bareness * (1.0 / 255.0);
                let face = mix(0.011, 0.05, bareness) * softness;
                let layers = strata + 0.11 * noise;
                *height += noise * mix(soil_amplitude_m, rock_amplitude_m, bareness)
                    + escarpment_m
                        * saturate(0.75 + 1.5 * noise)
                        * escarpment(layers, face)
                        * mix(1.0, prominence(layers), saturate(8.0 * bareness - 0.8));
            }
        );
        // Most land has no naked rock, and is spared this.
        if vectorised!(bareness.cells().iter().fold(false, |any, &it| any | (it > NAKED))) {
            let cells = heights.cells_mut().iter_mut();
            vectorised!(for (height, ((bareness, noise), strata)) in cells.zip(fields()) {
                let beds = LEDGES_PER_LAYER * strata + 0.5 * noise;
                *height += ledges_m
                    * saturate((bareness - NAKED) * (1.0 / (255.0 - NAKED)))
                    * saturate(0.6 - 2.0 * noise)
                    * escarpment(beds, 0.13 * softness)
                    * prominence(beds);
            });
        }
        self.gullies.cut(self.region.finest(), lattice, &noise, &mut heights);
        heights
    }

    /// The height of the true ground at a point.
    pub fn height_at(&self, point: Vec2) -> f32 {
        let corner = point.floor();
        on_triangles(&self.heights(&Lattice::square(corner, 2, 1.0)), point - corner)
    }

    /// The point of the true ground above or below a point of the plan.
    pub fn point_at(&self, point: Vec2) -> Vec3 {
        Vec3::new(point.x, self.height_at(point), point.y)
    }
}

/// A sawtooth that leaps by 1 within `face` of each whole number, and sinks back evenly between.
///
/// Added to a slope, it makes a cliff with a shelf above and scree below. A wide face leaves nothing.
#[inline(always)]
fn escarpment(strata: f32, face: f32) -> f32 {
    let from_face = split(strata + 0.5).1 - 0.5;
    let scree = smoothstep(at_least(-9.0 * face, -0.5), face, from_face);
    (0.72 * smoothstep(-face, face, from_face) + 0.28 * scree - 0.5 - from_face)
        * saturate(2.0 - 4.0 * face)
}

/// How far the bed with the nearest face stands out. All alike, beds would be terraces.
#[inline(always)]
fn prominence(beds: f32) -> f32 {
    1.2 * smoothstep(0.35, 0.8, unit(hash(split(beds + 0.5).0)))
}

/// The height of a grid's triangles at a position in cells, short of its last column and row.
pub fn on_triangles(heights: &Grid<f32>, cell: Vec2) -> f32 {
    let (column, row) = (cell.x as usize, cell.y as usize);
    let (column, row) = (column.min(heights.width() - 2), row.min(heights.height() - 2));
    let (east, south) = (cell.x - column as f32, cell.y - row as f32);
    let (north_east, south_west) = (heights[(column + 1, row)], heights[(column, row + 1)]);
    if east + south <= 1.0 {
        let north_west = heights[(column, row)];
        north_west + (north_east - north_west) * east + (south_west - north_west) * south
    } else {
        let south_east = heights[(column + 1, row + 1)];
        south_east
            + (south_west - south_east) * (1.0 - east)
            + (north_east - south_east) * (1.0 - south)
    }
}
