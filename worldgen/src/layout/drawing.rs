//! Draws a district's movable parts, again and again until a draw keeps every guarantee.

use std::ops::RangeInclusive;

use glam::Vec3Swizzles;
use rayon::prelude::*;

use super::{
    District, Earthworks, Land, Node, NodeKind, Tease, audit, founding, placing::Placing, ravine,
    regenerate::Pin, router::Router, sites, teases::Scout, trails,
};
use crate::{Cancelled, Progress, Seed, Tile, passability::WalkGraph};

/// The draws with each concession, before the next is made.
const DRAWS_EACH: i64 = 3;

/// What a regeneration leaves as it was, besides the pinned ground, in order to keep the guarantees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Concession {
    Nothing,
    OneTease,
    AllTeases,
    /// Those, the key, the exit, and the trails to all that stays.
    Trails,
    /// Every trail, boulder and node but one, counted from the last.
    AllBut(usize),
}

impl Concession {
    /// Those to try, in order.
    fn ladder(land: &Land<'_>, brief: &Brief) -> Vec<Self> {
        if brief.pin.is_none() {
            // A ravine is the better use of a second try.
            return vec![Self::Nothing; if land.settings.teases.ravines { 1 } else { 2 }];
        }
        let mild = [Self::Nothing, Self::OneTease, Self::AllTeases, Self::Trails];
        mild.into_iter().chain((0..4).map(Self::AllBut)).collect()
    }
}

/// Ravines that a district may try. A wide window has no other land to turn to, so it gets one more
/// for each of these areas in m².
const RAVINE_ATTEMPTS: (i64, f32) = (4, 2e7);

/// What a draw starts from.
pub(super) struct Brief {
    /// The district with all that stays.
    pub district: District,
    pub movers: Vec<Mover>,
    /// The district's router, if one has been made already.
    pub router: Option<Router>,
    pub pin: Option<Pin>,
    /// The key and the exit, if they are in other districts and already known.
    pub elsewhere: Vec<Node>,
    /// The teases before a regeneration, with their nodes where they were.
    pub earlier_teases: Vec<Tease>,
    pub earlier_trails: Vec<super::Trail>,
}

/// A node that is to be placed.
#[derive(Clone)]
pub(super) struct Mover {
    pub node: Node,
    /// Its tile before a regeneration, and how many tiles from there it may go.
    pub was_on: Option<(Tile, RangeInclusive<u32>)>,
}

/// A district's first layout, with a ravine if it can have its teases in no other way.
pub(super) fn first(
    land: &Land<'_>,
    mut brief: Brief,
    seed: Seed,
    progress: &Progress,
) -> Result<District, Cancelled> {
    progress.check()?;
    let (mut found, settings) = (best(land, &brief, seed), &land.settings.teases);
    brief
        .district
        .relaxations
        .push(format!("a ravine was cut in the district at {}", brief.district.area.centre()));
    let attempts =
        RAVINE_ATTEMPTS.0 + (land.window.size().element_product() / RAVINE_ATTEMPTS.1) as i64;
    for attempt in 0..if settings.ravines { attempts } else { 0 } {
        let seed = seed.stream("ravine").nth(attempt);
        if found.faults.is_empty() || is_hopeless(land, &found) {
            break;
        }
        progress.check()?;
        let is_clear =
            |&at: &glam::Vec2| land.ground.estate().is_none_or(|it| it.distance_m(at) > 20.0);
        brief.district.ravine =
            ravine::trace(land, &brief.district, seed).filter(|it| it.iter().all(is_clear));
        brief.district.earthworks = Earthworks::of(&brief.district);
        let cut = brief.district.ravine.is_some().then(|| best(land, &brief, seed));
        found = cut.filter(|cut| cut.faults.len() < found.faults.len()).unwrap_or(found);
    }
    Ok(found)
}

/// The first draw that is all that was asked for, or else the one that falls least short.
pub(super) fn best(land: &Land<'_>, brief: &Brief, seed: Seed) -> District {
    let (mask, router) = rayon::join(|| land.survey(&brief.district), || fenced(land, brief));
    let (graph, (anywhere, is_reached)) =
        rayon::join(|| WalkGraph::new(&mask), || founding::largest_part(land, &mask));
    let mut sites = sites::find(land, &mask, &is_reached, &router, seed);
    sites.retain(|site| {
        brief.pin.is_none_or(|pin| !pin.is_near(site.position.xz(), Pin::PAD_MARGIN_M))
    });
    // Before there are trails, a gate may lie in a pocket of its own.
    let entry = brief.district.entry();
    let nearest = sites
        .iter()
        .map(|site| site.position.xz())
        .min_by(|a, b| a.distance(entry).total_cmp(&b.distance(entry)));
    let entry =
        if is_reached[mask.lattice.nearest(entry)] { entry } else { nearest.unwrap_or(anywhere) };

    let shortfall = |district: &District| {
        (
            (district.is_cut_off(), district.faults.len()),
            (land.settings.teases.wanted as usize).saturating_sub(district.teases.len()),
        )
    };
    let mut best: Option<District> = None;
    let beside_ravine = brief.district.ravine.iter().filter_map(|line| {
        let from_middle = |at: &glam::Vec2| at.distance(line[line.len() / 2]);
        sites
            .iter()
            .map(|site| site.position.xz())
            .min_by(|a, b| from_middle(a).total_cmp(&from_middle(b)))
    });
    // Where teases were, there are long barriers.
    let landmarks: Vec<_> = std::iter::once(entry)
        .chain(beside_ravine)
        .chain(brief.earlier_teases.iter().map(|tease| tease.sight_line[0].xz()))
        .collect();
    let walks: Vec<_> =
        landmarks.par_iter().map(|&landmark| graph.distances(landmark, 1e4)).collect();
    let ladder = Concession::ladder(land, brief);
    let last_draw = ladder.len() as i64 * DRAWS_EACH - 1;
    for (rung, concession) in (0..).zip(ladder) {
        let start = starting_point(land, brief, concession);
        if concession >= Concession::Trails {
            let points: Vec<_> =
                start.district.trails.iter().flatten().step_by(3).map(|point| point.xz()).collect();
            sites.retain(|site| {
                points.iter().all(|point| point.distance_squared(site.position.xz()) > 225.0)
            });
        }
        let mut scout = Scout::new(&start, &sites, &mask, &graph, &walks[0]);
        walks[1..].iter().for_each(|walks| scout.add_landmark(walks, 1e4));
        for draw in rung * DRAWS_EACH..(rung + 1) * DRAWS_EACH {
            let (mut placing, mut scout, seed) =
                (start.clone(), scout.clone(), seed.stream("draw").nth(draw));
            // Later draws look from elsewhere too, in case the entry sees every barrier end on.
            if let Some(site) =
                sites.get((seed.unit() * sites.len() as f32) as usize).filter(|_| draw > 0)
            {
                scout.add_landmark(&graph.distances(site.position.xz(), 1e4), 1e4);
            }
            scout.site_teases(&mut placing, seed);
            if placing.district.teases.len() < land.least_teases(&brief.district.area) {
                match brief.pin {
                    // Nodes can go so few places that another draw would fare no better.
                    Some(_) if concession < Concession::AllTeases => break,
                    None if draw < last_draw => continue,
                    _ => {}
                }
            }
            placing.place_the_rest(&sites, seed);
            let district = finish(placing, &mask, &is_reached, &router, draw % DRAWS_EACH != 1);
            if best.as_ref().is_none_or(|best| shortfall(&district) < shortfall(best)) {
                best = Some(district);
            }
            if let Some(best) = best.take_if(|best| {
                brief.pin.is_none() && is_hopeless(land, best)
                    || best.faults.is_empty()
                        && (shortfall(best).1 == 0 || draw > 0 || land.settings.nodes.may_be_fewer)
            }) {
                return best;
            }
        }
    }
    best.unwrap_or_else(|| brief.district.clone())
}

/// Whether the window lacks what no other draw can give it.
fn is_hopeless(land: &Land<'_>, district: &District) -> bool {
    let (settings, [reached, dry]) = (land.settings, district.reach_m2);
    let crossings =
        district.nodes.iter().filter(|node| node.kind == NodeKind::Crossing).count() as u32;
    crossings < settings.nodes.crossings && !settings.nodes.may_be_fewer
        || district.area == land.window
            && (reached as f32) < (settings.least_reach - 0.03) * dry as f32
}

/// In a regeneration, a tease whose nodes are pinned stays. So does all that is conceded.
fn starting_point<'a>(land: &'a Land<'a>, brief: &'a Brief, concession: Concession) -> Placing<'a> {
    let (keeps_trails, is_cautious) =
        (concession >= Concession::Trails, concession > Concession::Trails);
    let mut start = Placing {
        land,
        brief,
        district: brief.district.clone(),
        movers: brief.movers.clone(),
        is_cautious,
    };
    let moving_ends = |tease: &Tease| {
        brief.movers.iter().filter(|mover| [tease.from, tease.to].contains(&mover.node.id)).count()
    };
    let mut kept = brief.earlier_teases.clone();
    kept.sort_by_key(moving_ends);
    let pinned = kept.iter().filter(|tease| moving_ends(tease) == 0).count();
    kept.truncate(match concession {
        Concession::Nothing => pinned,
        Concession::OneTease => pinned + 1,
        _ => usize::MAX,
    });
    let chosen = match concession {
        Concession::AllBut(nth) => brief.movers.iter().rev().nth(nth).map(|mover| mover.node.id),
        _ => None,
    };
    let is_in_tease =
        |mover: &Mover| kept.iter().any(|tease| [tease.from, tease.to].contains(&mover.node.id));
    for mover in start.movers.extract_if(.., |mover| {
        is_in_tease(mover)
            || keeps_trails && matches!(mover.node.kind, NodeKind::Key | NodeKind::Exit)
            || is_cautious && Some(mover.node.id) != chosen
    }) {
        start
            .district
            .relaxations
            .push(format!("node {} stayed, to keep a guarantee", mover.node.id));
        start.district.nodes.push(mover.node);
    }
    start.district.teases = kept;
    if let Some(pin) = brief.pin.filter(|_| keeps_trails) {
        start.district.trails = if is_cautious {
            brief.earlier_trails.clone()
        } else {
            pin.whole_trails(&brief.earlier_trails, &start.district)
        };
        start.district.relaxations.push("nodes that stayed kept their trails".into());
    }
    start
}

/// The router, with the gates opened and the ruin, boulders, houses, any ravine and the pinned ground closed.
fn fenced(land: &Land<'_>, brief: &Brief) -> Router {
    let district = &brief.district;
    let mut router = brief.router.clone().unwrap_or_else(|| Router::new(land, &district.area));
    district.gates.iter().for_each(|gate| router.open_gate(gate.xz(), &district.area));
    for ruin in district.nodes.iter().filter(|node| node.kind == NodeKind::Ruin) {
        router.close(ruin.position.xz(), land.settings.ruin.from_trails_m + 4.0, |_| true);
    }
    if let Some(pin) = brief.pin {
        brief.earlier_trails.iter().for_each(|trail| router.remember(trail));
        router.close(pin.centre(), pin.radius_m() + Pin::MARGIN_M, |at| {
            pin.is_near(at, Pin::MARGIN_M)
        });
    }
    district
        .boulders
        .iter()
        .for_each(|boulder| router.close(boulder.centre.xz(), boulder.radius_m + 5.0, |_| true));
    for plot in &district.plots {
        router.close(plot.anchor.position.xz(), plot.radius_m + 3.0, |_| true);
    }
    district
        .ravine
        .iter()
        .flatten()
        .for_each(|&at| router.close(at, ravine::HALF_WIDTH_M + 7.0, |_| true));
    router.find_main_part(&district.trails);
    router
}

fn finish(
    placing: Placing<'_>,
    mask: &crate::Passability,
    was_reached: &crate::Grid<bool>,
    router: &Router,
    guards_cliffs: bool,
) -> District {
    let Placing { land, brief, mut district, movers, is_cautious } = placing;
    // In a regeneration a node with nowhere to go stays where it was.
    for mover in movers.into_iter().filter(|_| brief.pin.is_some()) {
        district.relaxations.push(format!("node {} stayed, for want of a site", mover.node.id));
        district.nodes.push(mover.node);
    }
    district.nodes.sort_by_key(|node| node.id);
    // Plugs that no tease is near any more have no reason to stay.
    let is_needed = |at| {
        district
            .teases
            .iter()
            .any(|tease| tease.sight_line[0].xz().distance(at) < 2.0 * tease.walked_m.min(250.0))
    };
    let stays = |boulder: &super::Boulder| {
        is_cautious
            || boulder.is_fixed
            || is_needed(boulder.centre.xz())
            || brief.pin.is_some_and(|pin| pin.is_near(boulder.centre.xz(), 9.0))
    };
    district.boulders = district.boulders.iter().copied().filter(stays).collect();
    district.trails = trails::connect(land, &district, mask, router, guards_cliffs);
    district.earthworks = Earthworks::of(&district);
    let after = land.survey(&district);
    let findings = audit(land, &district, &after);
    (district.faults, district.teases, district.reach_m2) =
        (findings.faults, findings.teases, findings.reach_m2);
    district.faults.extend(audit::exit_fault(
        district.nodes.iter().chain(&brief.elsewhere),
        &land.window,
        land.settings,
    ));
    // The player may stand anywhere on their tile. New boulders must not cut any of it off.
    let is_cut_off = |cell: (usize, usize)| was_reached[cell] && !findings.is_reached[cell];
    if brief.pin.filter(|_| !is_cautious).is_some_and(|pin| {
        after
            .lattice
            .disc(pin.centre(), land.settings.tile_edge_m)
            .filter(|&cell| is_cut_off(cell))
            .count()
            > 200
    }) {
        district.faults.push("the player would be cut off".into());
    }
    district
}
