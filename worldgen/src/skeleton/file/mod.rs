//! A skeleton as a checksummed file. `docs/formats.md` describes the format.

mod land;
mod layout;
mod raster;

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{
    Ground, LevelSpec, Rect, Seed, Skeleton, config::Refusal, layout::NodeKind, places::Estate,
    vegetation::Kind,
};
use land::{CoverRecord, RegionRecord, WaterRecord};
use layout::{LayoutRecord, PlotRecord};

const MAGIC: &[u8; 8] = b"TALWEGSK";
/// Rises whenever a record changes. Every earlier format must still be read.
const FORMAT_VERSION: u32 = 1;

/// Why some bytes do not give a skeleton.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SkeletonFileError {
    /// They do not begin as a skeleton file does.
    #[error("this is not a skeleton file")]
    NotASkeleton,
    /// A later release wrote them, in this format.
    #[error(
        "the skeleton file has format {0}, and this release reads up to {FORMAT_VERSION}; open it with a newer Talweg"
    )]
    Newer(u32),
    /// They are not the bytes that were written.
    #[error("the skeleton file is damaged: {0}")]
    Damaged(&'static str),
    /// They are of a level that differs from the spec in this.
    #[error("the skeleton file belongs to a level with another {0}")]
    OtherLevel(&'static str),
    /// A field of the spec is not accepted.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

type Result<T, E = SkeletonFileError> = std::result::Result<T, E>;

/// Calls the file damaged unless `holds`.
fn ensure(holds: bool, flaw: &'static str) -> Result<()> {
    holds.then_some(()).ok_or(SkeletonFileError::Damaged(flaw))
}

/// All that is stored. Indexes, earthworks, woodland and meshes are derived from it and the spec.
#[derive(Serialize, Deserialize)]
struct Body {
    generator_version: u32,
    seed: Seed,
    passes: Vec<String>,
    window: [[f32; 2]; 2],
    spawn_heading: f32,
    region: RegionRecord,
    cover: CoverRecord,
    water: WaterRecord,
    layout: LayoutRecord,
    /// The position and the facing of the town and the track.
    estate: Option<([f32; 3], [f32; 2])>,
    /// For each district.
    plots: Vec<Vec<PlotRecord>>,
}

impl Skeleton {
    /// Its land, water, cover and current layout as a file. The spec is not in it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = Body {
            generator_version: self.generator_version,
            seed: self.spec.seed,
            passes: passes(&self.spec),
            window: corners(&self.window),
            spawn_heading: self.spawn_heading,
            region: RegionRecord::of(self.ground.region()),
            cover: CoverRecord::of(&self.cover),
            water: WaterRecord::of(self.ground.water()),
            layout: LayoutRecord::of(&self.layout),
            estate: self
                .ground
                .estate()
                .map(|it| (it.anchor.position.into(), it.anchor.facing.into())),
            plots: self
                .layout
                .districts
                .iter()
                .map(|district| layout::plots_of(district))
                .collect(),
        };
        let head = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat();
        sealed(postcard::to_extend(&body, head).expect("records hold only plain data"))
    }

    /// The level that [`Skeleton::to_bytes`] wrote, in this release or any earlier one.
    pub fn from_bytes(bytes: &[u8], spec: &LevelSpec) -> Result<Self> {
        let body: Body = postcard::from_bytes(unsealed(bytes)?)
            .map_err(|_| SkeletonFileError::Damaged("its records cannot be read"))?;
        let differences = [
            ("seed", body.seed != spec.seed),
            ("shape", body.passes != passes(spec)),
            ("region", !body.region.is_of(&spec.working_preset().region)),
        ];
        if let Some((what, _)) = differences.into_iter().find(|&(_, differs)| differs) {
            return Err(SkeletonFileError::OtherLevel(what));
        }
        spec.check()?;

        let (region, kinds) = rayon::join(|| body.region.restore(), || Kind::all(spec));
        let (region, window) = (region?, rect(body.window));
        let room = region.finest().lattice.bounds();
        let fits = room.contains(window.min) && room.contains(window.max);
        ensure(fits && window.size().min_element() > 0.0, "its window is not in its region")?;
        let cover = Arc::new(body.cover.restore()?);
        let ground = Ground::new(Arc::new(region), cover, &spec.working_preset().detail, spec.seed)
            .with_water(body.water.restore()?);
        let anchor = body
            .estate
            .map(|(position, facing)| layout::anchor(position, facing, &window))
            .transpose()?;
        let ground = ground
            .with_estate(anchor.and_then(|it| Estate::new(&spec.preset.places, it, spec.seed)));
        let layout = body.layout.restore(&window, &body.plots)?;
        let spawn = layout.first(NodeKind::Spawn);
        let spawn = spawn.ok_or(SkeletonFileError::Damaged("it has no spawn"))?.position;
        let level = Self::assemble(spec, &ground, window, layout, (spawn, body.spawn_heading));
        Ok(Self { generator_version: body.generator_version, ..level.planted(kinds?) })
    }
}

/// The same bytes with their CRC-32 after them.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// What lies between a file's head and its checksum, if both are right.
fn unsealed(bytes: &[u8]) -> Result<&[u8]> {
    if !bytes.iter().zip(MAGIC).all(|(found, magic)| found == magic) {
        return Err(SkeletonFileError::NotASkeleton);
    }
    let parts = || {
        let (sealed, checksum) = bytes.split_last_chunk()?;
        let (version, body) = sealed.strip_prefix(MAGIC)?.split_first_chunk()?;
        (crc32fast::hash(sealed) == u32::from_le_bytes(*checksum))
            .then_some((u32::from_le_bytes(*version), body))
    };
    match parts() {
        Some((version, _)) if version > FORMAT_VERSION => Err(SkeletonFileError::Newer(version)),
        Some((_, body)) => Ok(body),
        None => Err(SkeletonFileError::Damaged("it is cut off, or its checksum does not match")),
    }
}

fn passes(spec: &LevelSpec) -> Vec<String> {
    spec.shape.iter().flatten().map(ToString::to_string).collect()
}

fn corners(rect: &Rect) -> [[f32; 2]; 2] {
    [rect.min, rect.max].map(Into::into)
}

fn rect(corners: [[f32; 2]; 2]) -> Rect {
    let [min, max] = corners.map(Vec2::from);
    Rect { min, max }
}

#[cfg(test)]
mod tests;
