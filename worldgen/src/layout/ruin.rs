//! The ruin: broken walls round a square, with one door.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{District, Land, LayoutError, sites::Site};
use crate::{CoverKind, Paint, Relaxation, Seed, Solid, math::mix, texture::Pattern, water::Lake};

/// The shares of the distance from the spawn, and the multiples of the slope, that the ruin may have.
const TIERS: [(f32, f32); 4] = [(1.0, 1.0), (1.0, 2.0), (0.6, 2.0), (0.3, 3.0)];

/// The level ground that it stands on, which leaves room to walk right round it.
pub(super) const PAD_RADIUS_M: f32 = 12.0;
/// A circle that passes clear of its corners, on that pad.
pub(super) const WALK_ROUND_M: f32 = 10.0;

const BLOCK_M: f32 = 1.6;
const BLOCKS_A_SIDE: u8 = 6;
const STONE: Vec3 = Vec3::new(0.15, 0.14, 0.12);

/// Its walls, with the door towards a point. The lowest is still too high to jump onto.
pub(super) fn walls(centre: Vec3, facing: Vec2, seed: Seed) -> Vec<Solid> {
    let towards = facing - centre.xz();
    let front = Quat::from_rotation_y(libm::atan2f(towards.x, towards.y));
    let half_m = BLOCK_M * f32::from(BLOCKS_A_SIDE) / 2.0;
    let block = |(side, place): (u8, u8)| {
        let draw = |what: &str| seed.stream(what).nth((side * BLOCKS_A_SIDE + place).into()).unit();
        let rotation = front * Quat::from_rotation_y(f32::from(side) * std::f32::consts::FRAC_PI_2);
        let is_corner = place == 0 || place == BLOCKS_A_SIDE - 1;
        let height_m =
            mix(1.7, 3.0, draw("height")) + if is_corner { 1.6 * draw("corner") } else { 0.0 };
        let offset = Vec3::new(
            (f32::from(place) + 0.5) * BLOCK_M - half_m,
            height_m / 2.0 - 0.2,
            half_m - 0.3,
        );
        let half_size =
            Vec3::new(BLOCK_M / 2.0, height_m / 2.0 + 0.2, mix(0.38, 0.46, draw("thickness")));
        Solid {
            centre: centre + rotation * offset,
            half_size,
            rotation,
            paint: Paint::new(STONE * mix(0.9, 1.1, draw("shade")), Pattern::Masonry),
        }
    };
    let is_door = |&(side, place): &(u8, u8)| side == 0 && (place == 2 || place == 3);
    (0..4)
        .flat_map(|side| (0..BLOCKS_A_SIDE).map(move |place| (side, place)))
        .filter(|place| !is_door(place))
        .map(block)
        .collect()
}

/// A hidden spot with room round it. Notes in the district which tier it took, if not the first.
pub(super) fn choose(
    land: &Land<'_>,
    sites: &[Site],
    district: &mut District,
    seed: Seed,
) -> Result<Site, LayoutError> {
    let (settings, spawn) = (&land.settings.ruin, district.entry());
    let is_clear = |site: &&Site| {
        let at = site.position.xz();
        // Trails keep away from the ruin, and on a strip of shaped land they must get by.
        let leaves_room = |lake: &Lake| lake.shore_m(at) > settings.from_trails_m + 25.0;
        site.room_m >= PAD_RADIUS_M + 2.0
            && land
                .ground
                .estate()
                .is_none_or(|it| it.distance_m(at) > settings.from_trails_m + 30.0)
            && (land.ends.is_none() || land.ground.water().lakes.iter().all(leaves_room))
            && district.nodes.iter().all(|node| land.is_apart(node.position.xz(), at))
            && district.area.grown(-settings.from_trails_m - 30.0).contains(at)
            && district.boulders.iter().all(|boulder| boulder.centre.xz().distance(at) > 25.0)
            && land
                .ground
                .water()
                .fords()
                .all(|ford| ford.middle.at.distance(at) > settings.from_trails_m + 30.0)
    };
    let sites: Vec<_> = sites.iter().filter(is_clear).collect();
    let merit = |site: &Site| {
        f32::from(land.cover.at(site.position.xz()) == CoverKind::Forest) - site.prominence
            + seed.nth(site.position.z as i64).unit()
    };
    for (tier, (distance, slope)) in TIERS.into_iter().enumerate() {
        let (least_m, steepest_deg) =
            (distance * settings.from_spawn_m, slope * settings.steepest_deg);
        let fits = |site: &&&Site| {
            site.position.xz().distance(spawn) >= least_m
                && libm::atanf(site.slope).to_degrees() <= steepest_deg
        };
        if let Some(&&site) = sites.iter().filter(fits).max_by(|a, b| merit(a).total_cmp(&merit(b)))
        {
            let relaxation = Relaxation::Ruin { tier, least_m, steepest_deg };
            district.relaxations.extend((tier > 0).then_some(relaxation));
            return Ok(site);
        }
    }
    Err(LayoutError::NoRuin((TIERS[TIERS.len() - 1].0 * settings.from_spawn_m) as u32))
}
