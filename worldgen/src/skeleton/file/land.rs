//! The stored form of all that is fixed for a level: region, cover and water.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Result, ensure,
    raster::{LatticeRecord, Raster},
};
use crate::{
    Cover, CoverKind, Lattice, Layer, Region, RegionSettings,
    water::{Creek, CreekPoint, Lake, Water},
};

/// A stored cell of cover is a place in this list.
const COVER_KINDS: [CoverKind; 4] =
    [CoverKind::Water, CoverKind::Rock, CoverKind::Forest, CoverKind::Plain];

#[derive(Serialize, Deserialize)]
pub(super) struct RegionRecord(Vec<LayerRecord>);

#[derive(Serialize, Deserialize)]
struct LayerRecord {
    lattice: LatticeRecord,
    /// Heights, drainage, sediment, strata and escarpments.
    floats: Vec<Raster>,
    /// Receivers, moisture and bareness.
    bytes: Vec<Raster>,
}

impl RegionRecord {
    pub fn of(region: &Region) -> Self {
        Self(region.layers().par_iter().map(LayerRecord::of).collect())
    }

    pub fn is_of(&self, settings: &RegionSettings) -> bool {
        let finest = Lattice::centred(settings.cells as usize, settings.cell_size_m);
        self.0.last().is_some_and(|layer| layer.lattice == LatticeRecord::of(&finest))
    }

    pub fn restore(&self) -> Result<Region> {
        Ok(Region::of(self.0.par_iter().map(LayerRecord::restore).collect::<Result<_>>()?))
    }
}

impl LayerRecord {
    fn of(layer: &Layer) -> Self {
        let Layer { heights, drainage_m2, sediment_m, strata, escarpment_m, .. } = layer;
        let floats = [heights, drainage_m2, sediment_m, strata, escarpment_m];
        let bytes = [&layer.receivers, &layer.moisture, &layer.bareness];
        Self {
            lattice: LatticeRecord::of(&layer.lattice),
            floats: floats.into_par_iter().map(Raster::of).collect(),
            bytes: bytes.into_par_iter().map(Raster::of).collect(),
        }
    }

    fn restore(&self) -> Result<Layer> {
        let lattice = self.lattice.restore()?;
        let [heights, drainage_m2, sediment_m, strata, escarpment_m] =
            Raster::restore_all(&self.floats, &lattice)?;
        let [receivers, moisture, bareness] = Raster::restore_all(&self.bytes, &lattice)?;
        Ok(Layer {
            lattice,
            heights,
            drainage_m2,
            receivers,
            sediment_m,
            moisture,
            bareness,
            strata,
            escarpment_m,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct CoverRecord {
    lattice: LatticeRecord,
    /// Kinds, and the blends of rock and forest.
    bytes: Vec<Raster>,
    dug_lake: bool,
}

impl CoverRecord {
    pub fn of(cover: &Cover) -> Self {
        let place =
            |kind: &CoverKind| COVER_KINDS.iter().take_while(|&it| it != kind).count() as u8;
        let (kinds, [rock, forest]) = (cover.kinds.map(place), &cover.blends);
        Self {
            lattice: LatticeRecord::of(&cover.lattice),
            bytes: [&kinds, rock, forest].map(Raster::of).into(),
            dug_lake: cover.dug_lake,
        }
    }

    pub fn restore(&self) -> Result<Cover> {
        let lattice = self.lattice.restore()?;
        let [kinds, rock, forest] = Raster::restore_all::<u8, 3>(&self.bytes, &lattice)?;
        let is_known = |&kind: &u8| usize::from(kind) < COVER_KINDS.len();
        ensure(kinds.cells().iter().all(is_known), "a kind of cover is unknown")?;
        let kinds = kinds.map(|&kind| COVER_KINDS[usize::from(kind)]);
        Ok(Cover { lattice, kinds, blends: [rock, forest], dug_lake: self.dug_lake })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct WaterRecord {
    creeks: Vec<CreekRecord>,
    lakes: Vec<LakeRecord>,
    dry: bool,
}

#[derive(Serialize, Deserialize)]
struct CreekRecord {
    /// X, z, level, half width and shallowness.
    points: Vec<[f32; 5]>,
    joins: Option<(usize, usize)>,
    shallows: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct LakeRecord {
    level_m: f32,
    area_ha: f32,
    lattice: LatticeRecord,
    shore: Raster,
}

impl WaterRecord {
    pub fn of(water: &Water) -> Self {
        let point =
            |it: &CreekPoint| [it.at.x, it.at.y, it.level_m, it.half_width_m, it.shallowness];
        let creek = |creek: &Creek| CreekRecord {
            points: creek.points.iter().map(point).collect(),
            joins: creek.joins,
            shallows: creek.shallows.clone(),
        };
        let lake = |lake: &Lake| LakeRecord {
            level_m: lake.level_m,
            area_ha: lake.area_ha,
            lattice: LatticeRecord::of(&lake.lattice),
            shore: Raster::of(&lake.shore),
        };
        Self {
            creeks: water.creeks.iter().map(creek).collect(),
            lakes: water.lakes.iter().map(lake).collect(),
            dry: water.dry,
        }
    }

    pub fn restore(&self) -> Result<Water> {
        let creek = |CreekRecord { points, joins, shallows }: &CreekRecord| {
            let has_mouth = joins.is_none_or(|(parent, at)| {
                self.creeks.get(parent).is_some_and(|parent| at < parent.points.len())
            });
            let is_inner = |middle: &usize| (2..points.len().saturating_sub(2)).contains(middle);
            let is_finite = points.as_flattened().iter().all(|value| value.is_finite());
            let is_sound = points.len() > 1 && has_mouth && shallows.iter().all(is_inner);
            ensure(is_sound && is_finite, "a creek is broken")?;
            let point = |&[x, z, level_m, half_width_m, shallowness]: &[f32; 5]| CreekPoint {
                at: [x, z].into(),
                level_m,
                half_width_m,
                shallowness,
            };
            let points = points.iter().map(point).collect();
            Ok(Creek { points, joins: *joins, shallows: shallows.clone() })
        };
        let lake = |&LakeRecord { level_m, area_ha, lattice, ref shore }| {
            let lattice = lattice.restore()?;
            Ok(Lake { level_m, area_ha, shore: shore.restore(&lattice)?, lattice })
        };
        Ok(Water::of(
            self.creeks.iter().map(creek).collect::<Result<_>>()?,
            self.lakes.iter().map(lake).collect::<Result<_>>()?,
            self.dry,
        ))
    }
}
