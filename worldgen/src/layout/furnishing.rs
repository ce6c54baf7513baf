//! Gives a finished district its props, its hamlets and its clearings.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Clearing, District, Earthworks, Land, Layout, Node, NodeKind, hamlets, pin::Pin, ruin,
};
use crate::{
    Viewpoint,
    props::{Prop, PropKind},
    vista,
};

/// A view from this near to a town is of the town.
const TOWN_SEEN_M: f32 = 200.0;
/// The least height of the props at points of interest and at the exit.
const LANDMARK_M: f32 = 30.0;

impl Layout {
    /// The way that the view from a node's place lies, or north if it has none.
    pub(crate) fn heading_at(&self, place: Vec3) -> f32 {
        let view = self.districts.iter().find_map(|district| district.view_from(place));
        view.as_ref().map_or(0.0, Clearing::heading)
    }
}

impl District {
    /// The view that is kept open from a node at this place.
    pub(crate) fn view_from(&self, place: Vec3) -> Option<Clearing> {
        self.clearings
            .iter()
            .copied()
            .find(|view| view.is_view() && view.line[0].xz() == place.xz())
    }

    /// The tops of what stands above the trees.
    fn landmarks(&self) -> Vec<Vec3> {
        let is_tall = |node: &&Node| node.kind.is_of_interest() || node.kind == NodeKind::Exit;
        self.nodes.iter().filter(is_tall).map(|node| node.position + Vec3::Y * LANDMARK_M).collect()
    }
}

pub(super) fn furnish(land: &Land<'_>, mut district: District, pin: Option<Pin>) -> District {
    let sight_lines = district
        .teases
        .iter()
        .map(|tease| Clearing { line: tease.sight_line, half_width_m: [1.5; 2] });
    let boulders = district
        .boulders
        .iter()
        .map(|boulder| Clearing::disc(boulder.centre, boulder.radius_m + 0.8));
    let (mut clearings, mut props): (Vec<_>, _) =
        (sight_lines.chain(boulders).collect(), Vec::new());
    let landmarks = district.landmarks();
    for node in &district.nodes {
        let view = view(land, &district, node, &landmarks);
        clearings.extend(view);
        let view = view.as_ref().map(Clearing::heading);
        let margin_m = if node.kind == NodeKind::Ruin {
            ruin::WALK_ROUND_M + 1.5
        } else {
            node.pad_radius_m + 4.5
        };
        clearings.push(Clearing::disc(node.position, margin_m));
        props.extend(match land.settings.props.of(node.kind) {
            PropKind::None => None,
            PropKind::Bridge => bridge(land, node),
            kind => Some(beside_the_trails(land, kind, node, &district, view)),
        });
    }
    clearings.extend(
        props.iter().map(|prop: &Prop| Clearing::disc(prop.position, prop.kind.radius_m() + 0.1)),
    );
    (district.clearings, district.props) = (clearings.into(), props);
    settle(land, district, pin)
}

/// The view from the spawn or an overlook. A node that stays in a regeneration keeps its own.
fn view(land: &Land<'_>, district: &District, node: &Node, landmarks: &[Vec3]) -> Option<Clearing> {
    let is_overlook = node.kind == NodeKind::Bench && !node.is_quiet_spot();
    if node.kind != NodeKind::Spawn && !is_overlook {
        return None;
    }
    district.view_from(node.position).or_else(|| {
        let town = land.ground.estate().filter(|it| it.gate.distance(node.position) < TOWN_SEEN_M);
        let heading = match town {
            Some(estate) => Viewpoint::towards(node.position, estate.anchor.position).yaw,
            None => vista::best_heading(land.ground, node.position, landmarks),
        };
        Some(Clearing::view(node.position + Vec3::Y * Node::EYE_M, heading))
    })
}

/// Gives a hamlet to each NPC point that has none.
fn settle(land: &Land<'_>, mut district: District, pin: Option<Pin>) -> District {
    let homes = district.nodes.iter().filter(|node| node.kind == NodeKind::Npc);
    let new = homes.clone().filter(|node| district.plots.iter().all(|plot| plot.node != node.id));
    let plots: Vec<_> = new.flat_map(|node| hamlets::plots(land, &district, node, pin)).collect();
    district.plots.extend(plots);
    let glades = homes.filter_map(|node| {
        let own = district.plots.iter().filter(|plot| plot.node == node.id);
        let reach_m = own.map(|it| it.anchor.position.distance(node.position)).reduce(f32::max)?;
        Some(Clearing::glade(node.position, reach_m + 10.0))
    });
    // The smaller disc is for ground cover, which heeds no larger one.
    let discs = district.plots.iter().flat_map(|plot| {
        [0.0, 3.5]
            .map(|more_m| Clearing::disc(plot.anchor.position, plot.radius_m.min(4.9) + more_m))
    });
    district.clearings = district.clearings.iter().copied().chain(glades).chain(discs).collect();
    district.earthworks = Earthworks::of(&district);
    district
}

/// On the rim of a pad, as far from its trails as can be. It faces the view, or else the middle.
fn beside_the_trails(
    land: &Land<'_>,
    kind: PropKind,
    node: &Node,
    district: &District,
    view: Option<f32>,
) -> Prop {
    let (centre, out_m) = (node.position.xz(), node.pad_radius_m.max(4.5) - 1.8 + kind.radius_m());
    let near: Vec<_> = district
        .trails
        .iter()
        .flatten()
        .map(|point| point.xz())
        .filter(|at| at.distance(centre) < 18.0)
        .collect();
    let room = |way: &Vec2| {
        let at = centre + *way * out_m;
        let room_m =
            near.iter().map(|point| point.distance(at)).fold(kind.radius_m() + 2.4, f32::min);
        let uneven_m = (land.ground.height_at(at) - node.position.y).abs().min(3.0);
        // Beside the view, and so neither in its way nor behind the camera.
        room_m
            - 0.25 * uneven_m
            - view.map_or(0.0, |heading| {
                1.2 * (way.dot(Vec2::from_angle(heading - TAU / 4.0)) - 0.2).abs()
            })
    };
    let ways = (0..24u8).map(|step| Vec2::from_angle(f32::from(step) * TAU / 24.0));
    let way = ways
        .map(|way| (room(&way), way))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Vec2::X, |best| best.1);
    let position = node.position + Vec3::new(way.x, 0.0, way.y) * out_m;
    Prop {
        kind,
        position,
        heading: view.unwrap_or(libm::atan2f(-way.x, way.y)),
        span_m: 0.0,
        rise_m: 0.0,
    }
}

/// Over a crossing's ford, from where each bank first stands clear of the water.
fn bridge(land: &Land<'_>, node: &Node) -> Option<Prop> {
    let ford = land.ground.water().fords().find(|ford| ford.middle.at == node.position.xz())?;
    let (middle, across) = (ford.middle, ford.downstream.perp());
    let [behind, ahead] = [-1.0, 1.0].map(|side| {
        let bank = |step: u8| {
            land.ground
                .point_at(middle.at + across * side * (middle.half_width_m + 0.5 * f32::from(step)))
        };
        (1..4).map(bank).find(|point| point.y > middle.level_m + 0.2).unwrap_or(bank(4))
    });
    Some(Prop {
        kind: PropKind::Bridge,
        position: behind.midpoint(ahead),
        heading: libm::atan2f(across.x, -across.y),
        span_m: behind.xz().distance(ahead.xz()),
        rise_m: ahead.y - behind.y,
    })
}
