//! Draws a district's movable parts, again and again until a draw keeps every guarantee.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::{
    Boulder, District, Earthworks, Land, Node, NodeKind, Tease, Trail, audit,
    concession::Concession,
    pin::Pin,
    placing::Placing,
    ravine,
    router::Router,
    sites::{self, Site},
    teases::{FAR_M, Scout},
    trails,
};
use crate::{
    Cancelled, Fault, Grid, Passability, Progress, Relaxation, Seed, Tile,
    passability::{Distances, WalkGraph},
};

/// The draws with each concession, before the next is made.
const DRAWS_EACH: i64 = 3;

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
    pub earlier_trails: Vec<Trail>,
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
    brief.district.relaxations.push(Relaxation::Ravine(brief.district.area.centre()));
    let attempts =
        RAVINE_ATTEMPTS.0 + (land.window.size().element_product() / RAVINE_ATTEMPTS.1) as i64;
    for attempt in 0..if settings.ravines { attempts } else { 0 } {
        let seed = seed.stream("ravine").nth(attempt);
        if found.faults.is_empty() || is_hopeless(land, &found) {
            break;
        }
        progress.check()?;
        let is_clear = |&at: &Vec2| land.ground.estate().is_none_or(|it| it.distance_m(at) > 20.0);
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
    let mut groundwork = Groundwork::new(land, brief, seed);
    let ladder = Concession::ladder(land, brief);
    let last_draw = ladder.len() as i64 * DRAWS_EACH - 1;
    let mut best: Option<District> = None;
    for (rung, concession) in (0..).zip(ladder) {
        let start = concession.starting_point(land, brief);
        if concession >= Concession::Trails {
            groundwork.keep_sites_off(&start.district.trails);
        }
        let scout = groundwork.scout(&start);
        for draw in rung * DRAWS_EACH..(rung + 1) * DRAWS_EACH {
            let (mut placing, mut scout, seed) =
                (start.clone(), scout.clone(), seed.stream("draw").nth(draw));
            // Later draws look from elsewhere too, in case the entry sees every barrier end on.
            if draw > 0
                && let Some(walks) = groundwork.walks_from_any_site(seed)
            {
                scout.add_landmark(&walks, FAR_M);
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
            placing.place_the_rest(&groundwork.sites, seed);
            let drawn = groundwork.finish(placing, draw % DRAWS_EACH != 1);
            if best.as_ref().is_none_or(|best| shortfall(land, &drawn) < shortfall(land, best)) {
                best = Some(drawn);
            }
            if let Some(best) = best.take_if(|best| ends_the_search(land, brief, best, draw)) {
                return best;
            }
        }
    }
    best.unwrap_or_else(|| brief.district.clone())
}

/// Orders draws, from the best to the worst.
fn shortfall(land: &Land<'_>, district: &District) -> (bool, usize, usize) {
    (district.is_cut_off(), district.faults.len(), missing_teases(land, district))
}

fn missing_teases(land: &Land<'_>, district: &District) -> usize {
    (land.settings.teases.wanted as usize).saturating_sub(district.teases.len())
}

/// Teases that are wanted but not guaranteed are worth one more draw.
fn ends_the_search(land: &Land<'_>, brief: &Brief, best: &District, draw: i64) -> bool {
    let has_enough =
        missing_teases(land, best) == 0 || draw > 0 || land.settings.nodes.may_be_fewer;
    brief.pin.is_none() && is_hopeless(land, best) || best.faults.is_empty() && has_enough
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

/// What all the draws from one brief share.
struct Groundwork {
    /// What can be passed before there are new trails.
    mask: Passability,
    graph: WalkGraph,
    /// The largest part of that.
    is_reached: Grid<bool>,
    router: Router,
    sites: Vec<Site>,
    /// The walks from each landmark. The first is the entry.
    walks: Vec<Distances>,
}

impl Groundwork {
    fn new(land: &Land<'_>, brief: &Brief, seed: Seed) -> Self {
        let (mask, router) = rayon::join(|| land.survey(&brief.district), || fenced(land, brief));
        let (graph, (anywhere, is_reached)) =
            rayon::join(|| WalkGraph::new(&mask), || land.largest_part(&mask));
        let mut sites = sites::find(land, &mask, &is_reached, &router, seed);
        sites.retain(|site| {
            brief.pin.is_none_or(|pin| !pin.is_near(site.position.xz(), Pin::PAD_MARGIN_M))
        });
        let site_nearest = |to: Vec2| {
            let places = sites.iter().map(|site| site.position.xz());
            places.min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)))
        };
        // Before there are trails, a gate may lie in a pocket of its own.
        let entry = match brief.district.entry() {
            entry if is_reached[mask.lattice.nearest(entry)] => entry,
            entry => site_nearest(entry).unwrap_or(anywhere),
        };
        let beside_ravine =
            brief.district.ravine.as_ref().and_then(|line| site_nearest(line[line.len() / 2]));
        // Where teases were, there are long barriers.
        let at_teases = brief.earlier_teases.iter().map(|tease| tease.sight_line[0].xz());
        let landmarks: Vec<_> = [entry].into_iter().chain(beside_ravine).chain(at_teases).collect();
        let walks = landmarks.par_iter().map(|&from| graph.distances(from, FAR_M)).collect();
        Self { mask, graph, is_reached, router, sites, walks }
    }

    fn keep_sites_off(&mut self, trails: &[Trail]) {
        let points: Vec<_> = trails.iter().flatten().step_by(3).map(|point| point.xz()).collect();
        self.sites.retain(|site| {
            points.iter().all(|point| point.distance_squared(site.position.xz()) > 15.0 * 15.0)
        });
    }

    fn scout(&self, start: &Placing<'_>) -> Scout<'_> {
        let mut scout = Scout::new(start, &self.sites, &self.mask, &self.graph, &self.walks[0]);
        self.walks[1..].iter().for_each(|walks| scout.add_landmark(walks, FAR_M));
        scout
    }

    fn walks_from_any_site(&self, seed: Seed) -> Option<Distances> {
        let site = self.sites.get((seed.unit() * self.sites.len() as f32) as usize)?;
        Some(self.graph.distances(site.position.xz(), FAR_M))
    }

    /// Gives a draw its trails and earthworks, and audits it.
    fn finish(&self, placing: Placing<'_>, guards_cliffs: bool) -> District {
        let Placing { land, brief, mut district, movers, is_cautious } = placing;
        // In a regeneration a node with nowhere to go stays where it was.
        for mover in movers.into_iter().filter(|_| brief.pin.is_some()) {
            district.relaxations.push(Relaxation::StayedForWantOfSite(mover.node.id));
            district.nodes.push(mover.node);
        }
        district.nodes.sort_by_key(|node| node.id);
        if !is_cautious {
            district.boulders.retain(|boulder| stays(boulder, &district.teases, brief.pin));
        }
        district.trails = trails::connect(land, &district, &self.mask, &self.router, guards_cliffs);
        district.earthworks = Earthworks::of(&district);

        let after = land.survey(&district);
        let findings = audit(land, &district, &after);
        (district.faults, district.teases, district.reach_m2) =
            (findings.faults, findings.teases, findings.reach_m2);
        let nodes = district.nodes.iter().chain(&brief.elsewhere);
        district.faults.extend(audit::exit_fault(nodes, &land.window, land.settings));
        // The player may stand anywhere on their tile. New boulders must not cut any of it off.
        if let Some(pin) = brief.pin.filter(|_| !is_cautious) {
            let tile = after.lattice.disc(pin.centre(), land.settings.tile_edge_m);
            let lost_m2 =
                tile.filter(|&at| self.is_reached[at] && !findings.is_reached[at]).count();
            district.faults.extend((lost_m2 > 200).then_some(Fault::PlayerCutOff));
        }
        district
    }
}

/// A plug that no tease is near any more has no reason to stay.
fn stays(boulder: &Boulder, teases: &[Tease], pin: Option<Pin>) -> bool {
    let at = boulder.centre.xz();
    let needs_it =
        |tease: &Tease| tease.sight_line[0].xz().distance(at) < 2.0 * tease.walked_m.min(250.0);
    boulder.is_fixed || teases.iter().any(needs_it) || pin.is_some_and(|pin| pin.is_near(at, 9.0))
}

/// The router, with the gates opened and the ruin, boulders, houses, any ravine and the pinned ground closed.
fn fenced(land: &Land<'_>, brief: &Brief) -> Router {
    let district = &brief.district;
    let mut router = brief.router.clone().unwrap_or_else(|| Router::new(land, &district.area));
    district.gates.iter().for_each(|gate| router.open_gate(gate.xz(), &district.area));
    for ruin in district.nodes.iter().filter(|node| node.kind == NodeKind::Ruin) {
        router.close(ruin.position.xz(), land.settings.ruin.from_trails_m + 4.0);
    }
    if let Some(pin) = brief.pin {
        brief.earlier_trails.iter().for_each(|trail| router.remember(trail));
        router.close_where(pin.centre(), pin.radius_m() + Pin::MARGIN_M, |at| {
            pin.is_near(at, Pin::MARGIN_M)
        });
    }
    router.close_boulders(&district.boulders);
    for plot in &district.plots {
        router.close(plot.anchor.position.xz(), plot.radius_m + 3.0);
    }
    for &at in district.ravine.iter().flatten() {
        router.close(at, ravine::HALF_WIDTH_M + 7.0);
    }
    router.find_main_part(&district.trails);
    router
}
