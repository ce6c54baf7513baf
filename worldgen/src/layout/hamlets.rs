//! Finds plots for the houses round each NPC point, on gentle ground beside the finished trails.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles};

use super::{Clearing, District, Land, Node, pin::Pin};
use crate::{Anchor, Barrier, Rect, Seed, kit::Role};

/// How far from its node a hamlet reaches.
const REACH_M: f32 = 46.0;
/// The steepest ground that a plot is cut into, as rise over run.
const STEEPEST: f32 = 0.3;

/// Level ground for one tile of a hamlet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plot {
    /// The id of its hamlet's node.
    pub node: u32,
    /// What stands there.
    pub role: Role,
    /// Its middle, and the way its front faces.
    pub anchor: Anchor,
    /// How far the level ground reaches.
    pub radius_m: f32,
}

impl Plot {
    /// Whether a regeneration must leave it, and so its hamlet, alone.
    pub(super) fn is_held_by(&self, pin: &Pin) -> bool {
        pin.is_near(self.anchor.position.xz(), Pin::MARGIN_M + self.radius_m)
    }
}

/// The plots round a node, as many as fit. They leave its district's props and views alone.
pub(super) fn plots(
    land: &Land<'_>,
    district: &District,
    node: &Node,
    pin: Option<Pin>,
) -> Vec<Plot> {
    let (centre, settings) = (node.position.xz(), land.places);
    let area = Rect::around(centre, Vec2::splat(2.0 * REACH_M + 30.0)).within(&district.area);
    let mask = land.survey_part(district, &area);
    let is_reached = mask.reach(centre);
    let trails: Vec<_> = district
        .trails
        .iter()
        .flatten()
        .map(|it| it.xz())
        .filter(|&it| area.contains(it))
        .collect();
    let kept_open: Vec<_> =
        district.clearings.iter().filter(|it| it.bounds().touches(&area)).collect();
    let compass: [Vec2; 12] = std::array::from_fn(|i| Vec2::from_angle(i as f32 * TAU / 12.0));

    let radius_m = 0.56 * settings.town.cell_m;
    let judge = |(ring, step): (u8, u8)| {
        let (out_m, whim) =
            (16.0 + 3.0 * f32::from(ring), Seed(node.id.into()).nth(ring.into()).nth(step.into()));
        let at = centre + Vec2::from_angle((f32::from(step) + whim.unit()) * TAU / 28.0) * out_m;
        let trail = trails
            .iter()
            .copied()
            .min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)))?;
        let is_free = |point: Vec2| {
            let cell = mask.lattice.nearest(point);
            is_reached[cell] && mask.is_dry[cell] && mask.barriers[cell] == Barrier::None
        };
        let has_room = area.grown(-radius_m - 8.0).contains(at)
            && trail.distance(at) > radius_m + 3.4
            && land.ground.estate().is_none_or(|estate| estate.distance_m(at) > radius_m + 8.0)
            && [0.5, 1.0, 1.6, 2.2]
                .iter()
                .all(|share| compass.iter().all(|&way| is_free(at + way * share * radius_m)));
        let height_m = has_room.then(|| mask.height_at(at))?;
        let rise = |&way: &Vec2| {
            (mask.height_at(at + way * (radius_m + 2.0)) - height_m).abs() / (radius_m + 2.0)
        };
        let slope = compass.iter().map(rise).fold(0.0, f32::max);
        let facing =
            ((trail - at).normalize() + 0.6 * (centre - at).normalize()).normalize_or(Vec2::Y);
        let plot = Plot {
            node: node.id,
            role: Role::Building,
            anchor: Anchor { position: at.extend(height_m).xzy(), facing },
            radius_m,
        };
        let is_clear = |clearing: &&Clearing| !clearing.is_crossed_by(at, height_m + 9.0, radius_m);
        (slope < STEEPEST
            && kept_open.iter().all(is_clear)
            && pin.is_none_or(|pin| !plot.is_held_by(&pin)))
        .then(|| {
            (40.0 * slope + 0.5 * out_m + 0.4 * trail.distance(at) + 2.0 * whim.nth(1).unit(), plot)
        })
    };
    let rings = (0..11).flat_map(|ring| (0..28).map(move |step| (ring, step)));
    let mut candidates: Vec<_> = rings.filter_map(judge).collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

    let houses = settings.hamlets.houses as usize;
    let mut roles = vec![Role::Building; houses];
    // A well comes early, and so stands among the houses.
    roles.splice(houses.min(2)..houses.min(2), [Role::Feature].into_iter().take(houses / 2));
    roles.extend(vec![Role::Furniture; houses / 2]);
    let mut plots: Vec<Plot> = Vec::new();
    for role in roles {
        let radius_m = if role == Role::Building { radius_m } else { 3.0 };
        let is_apart = |it: &&(f32, Plot)| {
            plots.iter().all(|other| {
                let offset = other.anchor.position - it.1.anchor.position;
                // Plots at different heights need room for the slope between them.
                offset.xz().length() > other.radius_m + radius_m + 1.5 + 2.5 * offset.y.abs()
            })
        };
        plots.extend(candidates.iter().find(is_apart).map(|it| Plot { role, radius_m, ..it.1 }));
    }
    plots
}
