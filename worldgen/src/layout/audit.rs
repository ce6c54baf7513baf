//! Measures a layout against its guarantees, on the ground that the player will walk.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::{District, Land, Layout, LayoutSettings, Network, Node, NodeKind, Tease, ruin, teases};
use crate::{Board, Fault, Grid, Passability, Rect, passability::WalkGraph};

pub(crate) struct Findings {
    pub faults: Vec<Fault>,
    /// The teases that hold, with their walks measured.
    pub teases: Vec<Tease>,
    pub reach_m2: [u32; 2],
    pub is_reached: Grid<bool>,
}

/// `mask` covers the district, with its earthworks and obstacles.
pub(crate) fn audit(land: &Land<'_>, district: &District, mask: &Passability) -> Findings {
    let (teases, is_reached) =
        rayon::join(|| measure_teases(land, district, mask), || mask.reach(district.entry()));
    let dry_reached = is_reached
        .cells()
        .iter()
        .zip(mask.is_dry.cells())
        .filter(|&(&reached, &dry)| reached & dry)
        .count();
    let reach_m2 = [dry_reached, mask.is_dry.cells().iter().filter(|&&dry| dry).count()]
        .map(|count| count as u32);

    let (mut faults, joined) = trail_faults(land.settings, district, mask);
    faults.extend(count_faults(land.settings, district));
    // A field decides how near its key and exit are, and may leave the spawn no choice.
    let is_chosen = |node: &&Node| land.ends.is_none() || !land.holds(node.kind);
    faults.extend(crowding(land.settings, district.nodes.iter().filter(is_chosen)));
    let reaches = |point: Vec2| is_reached[mask.lattice.nearest(point)];
    let connects = |kind| {
        let mut nodes = district.nodes.iter().filter(|node| node.kind == kind);
        nodes.any(|node| reaches(node.position.xz()) && joined.contains(&node.id))
    };
    if land.ends.is_some() && !(connects(NodeKind::Key) && connects(NodeKind::Exit)) {
        faults.insert(0, Fault::QuestCutOff);
    }
    for node in &district.nodes {
        faults.extend(node_faults(land.settings, district, node, mask, reaches));
    }
    let (found, wanted) = (teases.len(), land.least_teases(&district.area));
    let at = district.area.centre();
    faults.extend((found < wanted).then_some(Fault::FewTeases { at, found, wanted }));
    // A district that is the whole window answers for its reach alone.
    let share = reach_m2[0] as f32 / reach_m2[1].max(1) as f32;
    faults.extend(reach_fault(share, land.settings).filter(|_| district.area == land.window));
    Findings { faults, teases, reach_m2, is_reached }
}

fn node_faults(
    settings: &LayoutSettings,
    district: &District,
    &Node { id, kind, position, pad_radius_m, .. }: &Node,
    mask: &Passability,
    reaches: impl Fn(Vec2) -> bool,
) -> Vec<Fault> {
    let at = position.xz();
    let circle = |radius_m: f32| {
        (0..48u8).map(move |step| at + Vec2::from_angle(f32::from(step) * TAU / 48.0) * radius_m)
    };
    let mut faults = Vec::from_iter((!reaches(at)).then_some(Fault::Unreachable { kind, id }));
    let is_level =
        circle(pad_radius_m - 1.5).all(|point| (mask.height_at(point) - position.y).abs() < 0.3);
    if !is_level && kind != NodeKind::Crossing {
        faults.push(Fault::UnevenPad { kind, id });
    }
    if kind == NodeKind::Ruin {
        faults.extend((!circle(ruin::WALK_ROUND_M).all(reaches)).then_some(Fault::RuinHemmedIn));
        let mut points = district.trails.iter().flatten();
        let is_on_trail = points.any(|point| point.xz().distance(at) < settings.ruin.from_trails_m);
        faults.extend(is_on_trail.then_some(Fault::TrailByRuin));
    }
    faults
}

fn reach_fault(share: f32, settings: &LayoutSettings) -> Option<Fault> {
    (share < settings.least_reach).then_some(Fault::LittleReach { percent: 100.0 * share })
}

pub(super) fn exit_fault<'a>(
    nodes: impl Iterator<Item = &'a Node>,
    window: &Rect,
    settings: &LayoutSettings,
) -> Option<Fault> {
    let ends: Vec<_> = nodes
        .filter(|node| matches!(node.kind, NodeKind::Key | NodeKind::Exit))
        .map(|node| node.position.xz())
        .collect();
    let least_m = settings.nodes.exit_apart * window.size().min_element();
    matches!(ends[..], [a, b] if a.distance(b) < least_m).then_some(Fault::ExitNearKey)
}

/// What no district can answer for alone.
pub(super) fn whole(layout: &Layout, window: &Rect, settings: &LayoutSettings) -> Vec<Fault> {
    let has_both = [NodeKind::Key, NodeKind::Exit].iter().all(|&kind| layout.first(kind).is_some());
    let mut faults = Vec::from_iter((!has_both).then_some(Fault::NoKeyOrExit));
    if layout.districts.len() > 1 {
        faults.extend(exit_fault(layout.nodes(), window, settings));
        faults.extend(reach_fault(layout.reach(), settings));
        faults.extend(crowding(settings, layout.nodes()));
        let network: Network = layout.trails().collect();
        let spawn =
            layout.first(NodeKind::Spawn).and_then(|spawn| network.find(spawn.position.xz()));
        let is_whole = spawn.is_some_and(|spawn| {
            network.distances(spawn).iter().all(|distance| distance.is_finite())
        });
        faults.extend((!is_whole).then_some(Fault::DistrictsApart));
    }
    faults
}

/// What shaped or real land is not asked for while it is planned, and no other audit looks at.
pub(crate) fn waivable(layout: &Layout, window: &Rect, settings: &LayoutSettings) -> Vec<Fault> {
    let no_ruin = layout.first(NodeKind::Ruin).is_none().then_some(Fault::NoRuin);
    let faults =
        [exit_fault(layout.nodes(), window, settings), crowding(settings, layout.nodes()), no_ruin];
    faults.into_iter().flatten().collect()
}

/// Nodes that are too near to each other.
fn crowding<'a>(settings: &LayoutSettings, nodes: impl Iterator<Item = &'a Node>) -> Option<Fault> {
    let board = Board { edge_m: settings.tile_edge_m };
    let mut tiles: Vec<_> = nodes.map(|node| (board.tile(node.position.xz()), node.id)).collect();
    tiles.sort_unstable();
    let apart = settings.nodes.apart_tiles;
    tiles.iter().enumerate().find_map(|(i, (tile, id))| {
        let mut nearby =
            tiles[i + 1..].iter().take_while(|(other, _)| other.q.abs_diff(tile.q) < apart);
        nearby
            .find(|(other, _)| other.distance(*tile) < apart)
            .map(|(_, other)| Fault::Crowded { ids: [*id, *other], tiles: apart })
    })
}

fn count_faults(settings: &LayoutSettings, district: &District) -> Vec<Fault> {
    let count = |counts: fn(NodeKind) -> bool| {
        district.nodes.iter().filter(|node| counts(node.kind)).count() as u32
    };
    let nodes = &settings.nodes;
    let short = |found, wanted| (found < wanted && !nodes.may_be_fewer).then_some((found, wanted));
    let faults = [
        short(count(NodeKind::is_of_interest), nodes.points_of_interest)
            .map(|(found, wanted)| Fault::FewPointsOfInterest { found, wanted }),
        short(count(|kind| kind == NodeKind::Bench), nodes.benches)
            .map(|(found, wanted)| Fault::FewBenches { found, wanted }),
        short(count(|kind| kind == NodeKind::Crossing), nodes.crossings)
            .map(|(found, wanted)| Fault::FewCrossings { found, wanted }),
    ];
    faults.into_iter().flatten().collect()
}

/// Also returns the ids of the nodes that trails lead to from the entry, unless any trail is blocked.
fn trail_faults(
    settings: &LayoutSettings,
    district: &District,
    mask: &Passability,
) -> (Vec<Fault>, Vec<u32>) {
    let mut faults = Vec::new();
    let network: Network = district.trails.iter().collect();
    let distances =
        network.find(district.entry()).map(|entry| network.distances(entry)).unwrap_or_default();
    let stops = district
        .nodes
        .iter()
        .filter(|node| node.kind != NodeKind::Ruin)
        .map(|node| node.position)
        .chain(district.gates.iter().copied());
    let is_joined = |at: Vec2| {
        network
            .find(at)
            .and_then(|point| distances.get(point))
            .is_some_and(|distance| distance.is_finite())
    };
    let apart = stops
        .chain(network.points.iter().copied())
        .map(Vec3Swizzles::xz)
        .find(|&at| !is_joined(at));
    faults.extend(apart.map(|at| Fault::NoTrail { at }));
    faults.extend((network.loops() == 0 && !settings.nodes.may_be_fewer).then_some(Fault::NoLoop));

    let blocked = steps(district)
        .flat_map(|[from, to]| (0..=4u8).map(move |step| from.lerp(to, f32::from(step) / 4.0)))
        .find(|&at| !mask.allows(at));
    faults.extend(blocked.map(|at| Fault::TrailBlocked { at }));
    faults.extend(grade_faults(settings, district, mask));
    let joined =
        district.nodes.iter().filter(|node| blocked.is_none() && is_joined(node.position.xz()));
    (faults, joined.map(|node| node.id).collect())
}

/// Each two points that follow each other on a trail.
fn steps(district: &District) -> impl Iterator<Item = [Vec2; 2]> {
    let pairs = district.trails.iter().flat_map(|trail| trail.windows(2));
    pairs.map(|pair| [pair[0].xz(), pair[1].xz()])
}

fn grade_faults(settings: &LayoutSettings, district: &District, mask: &Passability) -> Vec<Fault> {
    let (mut length_m, mut steep_m, mut steepest) = (0.0, 0.0, (0.0, Vec2::ZERO));
    for [from, to] in steps(district) {
        let run_m = from.distance(to);
        let degrees =
            libm::atan2f((mask.height_at(to) - mask.height_at(from)).abs(), run_m).to_degrees();
        length_m += run_m;
        steep_m += if degrees >= settings.trails.usual_deg { run_m } else { 0.0 };
        steepest = if degrees > steepest.0 { (degrees, from) } else { steepest };
    }
    let ((degrees, at), percent) = (steepest, 100.0 * steep_m / length_m);
    let faults = [
        (degrees > settings.trails.steepest_deg).then_some(Fault::TrailTooSteep { at, degrees }),
        (steep_m > 0.05 * length_m).then_some(Fault::ManySteepTrails { percent }),
    ];
    faults.into_iter().flatten().collect()
}

fn measure_teases(land: &Land<'_>, district: &District, mask: &Passability) -> Vec<Tease> {
    if district.teases.is_empty() {
        return Vec::new();
    }
    let (graph, settings) = (WalkGraph::new(mask), &land.settings.teases);
    let starts: Vec<_> = std::iter::once(district.entry())
        .chain(district.teases.iter().map(|tease| tease.sight_line[0].xz()))
        .collect();
    let walks: Vec<_> =
        starts.par_iter().map(|&start| graph.distances(start, teases::FAR_M)).collect();
    let holds =
        |(tease, from_there): (&Tease, &crate::passability::Distances)| {
            let (from, to) = (district.node(tease.from)?, district.node(tease.to)?);
            let (ends, [eye, mark]) = (
                [from, to].map(|node| node.position.xz()),
                teases::sight_line(from.position, to.position),
            );
            let straight_m = ends[0].distance(ends[1]);
            let walked_m =
                from_there.to(ends[1]).min(teases::certain_up_to_m(land, &district.area, ends));
            let is_later = walks[0].to(ends[0]) < walks[0].to(ends[1]);
            let is_long =
                straight_m <= settings.sight_m && walked_m >= settings.detour * straight_m;
            (to.kind.is_of_interest() && is_later && is_long && mask.sees(eye, mark))
                .then(|| Tease { straight_m, walked_m, ..tease.clone() })
        };
    district.teases.iter().zip(&walks[1..]).filter_map(holds).collect()
}
