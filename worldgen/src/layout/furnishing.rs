//! Stands props on a finished district's pads, and says what must stay clear of plants.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{District, Earthworks, Land, Layout, Node, NodeKind, hamlets, pin::Pin, ruin};
use crate::{
    Rect, Viewpoint,
    curve::Stroke,
    math::{mix, smoothstep},
    props::{Prop, PropKind},
    vista,
};

/// How far the view from a bench or the spawn is kept open, and half its width there.
const VIEW_M: [f32; 2] = [vista::OPEN_M, 60.0];
/// A view from this near to a town is of the town.
const TOWN_SEEN_M: f32 = 200.0;
/// The least height of the props at points of interest and at the exit.
const LANDMARK_M: f32 = 30.0;

/// A strip of land in which nothing may rise above a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearing {
    /// The line's ends. For a disc they are one, far underground, and for a glade far overhead.
    pub line: [Vec3; 2],
    /// Half the strip's width at each.
    pub half_width_m: [f32; 2],
}

impl Clearing {
    /// Crowns count up to this radius.
    pub(crate) const WIDEST_CROWN_M: f32 = 16.0;
    const UNDERGROUND_M: f32 = -1e4;

    const OVERHEAD_M: f32 = 1e4;

    /// Where the wood thins to a meadow, with room for single trees.
    pub(crate) fn glade(centre: Vec3, radius_m: f32) -> Self {
        Self { line: [centre.with_y(Self::OVERHEAD_M); 2], half_width_m: [radius_m; 2] }
    }

    fn is_glade(&self) -> bool {
        self.line[0].y == Self::OVERHEAD_M
    }

    /// Whether there is meadow in it rather than forest floor.
    pub(crate) fn opens_the_wood(&self) -> bool {
        self.is_view() || self.is_glade()
    }

    /// Whether a building of this radius would stand in it. Unlike a crown, none may hang over a disc.
    pub(super) fn is_crossed_by(&self, at: Vec2, top_m: f32, radius_m: f32) -> bool {
        Self { half_width_m: self.half_width_m.map(|it| it + radius_m), ..*self }
            .is_blocked_by(at, top_m, 0.0)
    }

    pub(crate) fn disc(centre: Vec3, radius_m: f32) -> Self {
        Self { line: [centre.with_y(Self::UNDERGROUND_M); 2], half_width_m: [radius_m; 2] }
    }

    fn view(eye: Vec3, heading: f32) -> Self {
        let ahead = Vec2::from_angle(heading) * VIEW_M[0];
        Self {
            line: [eye, eye + Vec3::new(ahead.y, 2.0, -ahead.x)],
            half_width_m: [5.0, VIEW_M[1]],
        }
    }

    /// The way along it, in radians clockwise from north.
    pub(crate) fn heading(&self) -> f32 {
        Viewpoint::towards(self.line[0], self.line[1]).yaw
    }

    /// Crowns may hang over a disc, but not into a view.
    fn reach_m(&self, half_width_m: f32, crown_m: f32) -> f32 {
        half_width_m + if self.line[0].y == Self::UNDERGROUND_M { 0.0 } else { crown_m }
    }

    fn stroke(&self) -> Stroke {
        let reach_m =
            self.reach_m(self.half_width_m[0].max(self.half_width_m[1]), Self::WIDEST_CROWN_M);
        Stroke { from: self.line[0].xz(), to: self.line[1].xz(), reach_m }
    }

    /// No plant outside this is in its way.
    pub fn bounds(&self) -> Rect {
        self.stroke().bounds()
    }

    /// Whether it is a wide view, rather than a sight line or a disc.
    pub(crate) fn is_view(&self) -> bool {
        self.half_width_m == [5.0, VIEW_M[1]]
    }

    /// How surely a tree on ground of this height would be in its way, from 0 to 1.
    pub(crate) fn openness(&self, at: Vec2, ground_m: f32) -> f32 {
        let ((share, distance_m), [from, to]) = (self.stroke().nearest(at), self.line);
        let inside_m = mix(self.half_width_m[0], self.half_width_m[1], share) - distance_m;
        if self.is_glade() {
            return smoothstep(-16.0, 8.0, inside_m);
        }
        smoothstep(-6.0, 2.0, inside_m)
            * smoothstep(-17.0, -9.0, ground_m - mix(from.y, to.y, share))
    }

    /// Whether a plant is in its way, given the height of its top and the radius of its crown.
    pub fn is_blocked_by(&self, at: Vec2, top_m: f32, crown_m: f32) -> bool {
        let ((share, distance_m), [from, to]) = (self.stroke().nearest(at), self.line);
        // A sloping line passes lower at one side of a crown.
        let lowest_m = mix(from.y, to.y, share)
            - crown_m * (to.y - from.y).abs() / from.xz().distance(to.xz()).max(1.0);
        distance_m < self.reach_m(mix(self.half_width_m[0], self.half_width_m[1], share), crown_m)
            && top_m > lowest_m - 1.0
    }
}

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
        // A quiet spot is a bench with no view.
        let has_view =
            node.kind == NodeKind::Spawn || node.kind == NodeKind::Bench && !node.is_quiet_spot();
        // A node that stays in a regeneration keeps its view.
        let view = has_view.then(|| {
            district.view_from(node.position).unwrap_or_else(|| {
                let town =
                    land.ground.estate().filter(|it| it.gate.distance(node.position) < TOWN_SEEN_M);
                let heading = match town {
                    Some(estate) => Viewpoint::towards(node.position, estate.anchor.position).yaw,
                    None => vista::best_heading(land.ground, node.position, &landmarks),
                };
                Clearing::view(node.position + Vec3::Y * Node::EYE_M, heading)
            })
        });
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
