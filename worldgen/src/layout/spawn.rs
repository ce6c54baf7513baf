//! Sites the spawn, and on shaped land the key and the exit.

use glam::{Vec2, Vec3Swizzles};

use super::{Land, sites::Site};
use crate::{CoverKind, Rect, Seed, curve::Stroke, water::Ford};

/// On shaped land, how far the spawn should be from the key and the exit.
const FROM_ENDS_M: f32 = 250.0;

/// The spawn. It keeps away from the `ends` of shaped land, and from the crossings if it can.
pub(super) fn choose(
    land: &Land<'_>,
    sites: &[Site],
    crossings: &[Ford],
    ends: &[Vec2],
    seed: Seed,
) -> Option<Site> {
    central(land, sites, crossings, ends, seed)
        .or_else(|| central(land, sites, &[], ends, seed))
        .or_else(|| farthest_from(land, sites, ends))
}

/// The gentle site nearest to the middle of a shaped field's cell.
pub(super) fn choose_end(sites: &[Site], cell: &Rect) -> Option<Site> {
    let cost = |site: &Site| site.position.xz().distance(cell.centre()) + 100.0 * site.slope;
    let inside = sites.iter().filter(|site| cell.grown(-5.0).contains(site.position.xz()));
    inside.min_by(|a, b| cost(a).total_cmp(&cost(b))).copied()
}

/// The spawn of shaped land whose central third has none: far from key and exit, and in the open.
fn farthest_from(land: &Land<'_>, sites: &[Site], ends: &[Vec2]) -> Option<Site> {
    let merit = |site: &Site| {
        let at = site.position.xz();
        let room_m = ends.iter().map(|end| end.distance(at)).fold(FROM_ENDS_M * 1.5, f32::min);
        room_m * (1.0 + 0.4 * site.suitability) * (1.0 - 0.3 * land.boundary.thickening(at))
    };
    sites.iter().filter(|_| !ends.is_empty()).max_by(|a, b| merit(a).total_cmp(&merit(b))).copied()
}

/// Open ground in the window's central third, on a rise if there is one, and near any town.
fn central(
    land: &Land<'_>,
    sites: &[Site],
    crossings: &[Ford],
    ends: &[Vec2],
    seed: Seed,
) -> Option<Site> {
    let third = Rect::around(land.window.centre(), land.window.size() / 3.0);
    let fits = |site: &&Site| {
        third.contains(site.position.xz())
            && ends.iter().all(|end| end.distance(site.position.xz()) >= FROM_ENDS_M)
            && crossings.iter().all(|ford| land.is_apart(ford.middle.at, site.position.xz()))
    };
    let merit = |site: &Site| {
        let is_open = land.cover.at(site.position.xz()) == CoverKind::Plain;
        4.0 * f32::from(is_open) - 0.02 * from_town_m(land, site.position.xz())
            + 1.5 * site.suitability
            + site.prominence
            + 0.2 * seed.nth(site.position.x as i64).unit()
    };
    sites.iter().filter(fits).max_by(|a, b| merit(a).total_cmp(&merit(b))).copied()
}

/// How much further than a short stroll a point is from any town's gate. A creek between counts for much.
fn from_town_m(land: &Land<'_>, point: Vec2) -> f32 {
    land.ground.estate().map_or(0.0, |estate| {
        let way = Stroke { from: point, to: estate.gate.xz(), reach_m: 0.0 };
        let mut creeks =
            land.ground.water().creeks.iter().flat_map(|it| it.points.iter().step_by(3));
        let is_cut = creeks.any(|it| way.nearest(it.at).1 < 8.0);
        (point.distance(way.to) - 70.0).abs() + if is_cut { 250.0 } else { 0.0 }
    })
}
