//! Sites teases across the barriers that the land already has.
//!
//! Measuring every pair of sites would take too long. But the walk between two is at least the
//! difference of their walks from any third point, so a few such landmarks rank all the pairs.

use std::borrow::Cow;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Land, Node, NodeKind, Tease, placing::Placing, plugs, sites::Site};
use crate::{
    Passability, Rect, Seed,
    passability::{Distances, WalkGraph},
};

/// A pair is planned with this much more detour than is asked for, as trails may shorten it.
const SPARE: f32 = 1.02;
/// The most pairs that are measured for one draw.
const MOST_MEASURES: usize = 8;
/// A pair with less than this share of the detour is not worth boulders.
const WORTH_PLUGGING: f32 = 0.4;
/// Longer than any walk that matters.
pub(super) const FAR_M: f32 = 1e4;

/// The walk between two points that stays in a district is the true one, up to this length.
///
/// A longer way could lead through a neighbour, whose trails the district cannot know.
pub(super) fn certain_up_to_m(land: &Land<'_>, area: &Rect, ends: [Vec2; 2]) -> f32 {
    let to_neighbour_m = |at: Vec2| {
        let gaps = [
            (at - area.min, area.min.cmpgt(land.window.min)),
            (area.max - at, area.max.cmplt(land.window.max)),
        ];
        gaps.map(|(gap, is_shared)| {
            Vec2::select(is_shared, gap - 10.0, Vec2::splat(FAR_M)).min_element()
        })
        .into_iter()
        .fold(FAR_M, f32::min)
    };
    ends.map(to_neighbour_m).iter().sum()
}

pub(super) fn sight_line(from: Vec3, to: Vec3) -> [Vec3; 2] {
    [from + Vec3::Y * Node::EYE_M, to + Vec3::Y * Node::MARK_M]
}

/// The ground that teases are sited on, and the walks from some landmarks to each site.
#[derive(Clone)]
pub(super) struct Scout<'a> {
    mask: Cow<'a, Passability>,
    graph: Cow<'a, WalkGraph>,
    /// The sites, and then the nodes that were there before.
    stands: Vec<Site>,
    pairs: Vec<Pair>,
    from_entry: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Pair {
    /// The one that is reached first, then the other.
    stands: [u32; 2],
    straight_m: f32,
    /// No more than the walk between them.
    walk_m: f32,
}

impl<'a> Scout<'a> {
    /// `walks` are from the district's entry.
    pub fn new(
        placing: &Placing<'_>,
        sites: &[Site],
        mask: &'a Passability,
        graph: &'a WalkGraph,
        walks: &Distances,
    ) -> Self {
        let (land, district) = (placing.land, &placing.district);
        let stand = |node: &Node| Site {
            position: node.position,
            tile: land.board().tile(node.position.xz()),
            slope: 0.0,
            suitability: 1.0,
            prominence: 0.0,
            room_m: 0.0,
        };
        let on_trails = district
            .nodes
            .iter()
            .filter(|node| !matches!(node.kind, NodeKind::Ruin | NodeKind::Crossing));
        let stands: Vec<_> = sites
            .iter()
            .copied()
            .filter(|site| placing.is_free(site))
            .chain(on_trails.map(stand))
            .collect();
        let from_entry: Vec<_> = stands.iter().map(|stand| walks.to(stand.position.xz())).collect();

        // Longer pairs all but never have the detour.
        let settings = &land.settings.teases;
        let longest_m = settings.sight_m.min(5.5 * land.board().edge_m);
        let mut pairs = Vec::new();
        for (i, a) in stands.iter().enumerate().filter(|&(i, _)| from_entry[i].is_finite()) {
            for (j, b) in stands[..i].iter().enumerate().filter(|(_, b)| {
                a.position.xz().distance_squared(b.position.xz()) < longest_m * longest_m
            }) {
                let (ends, difference_m) =
                    ([a.position.xz(), b.position.xz()], from_entry[i] - from_entry[j]);
                let straight_m = ends[0].distance(ends[1]);
                if a.tile.distance(b.tile) >= land.settings.nodes.apart_tiles
                    && (20.0..FAR_M).contains(&difference_m.abs())
                    && certain_up_to_m(land, &district.area, ends) >= settings.detour * straight_m
                {
                    let stands =
                        if difference_m < 0.0 { [i, j] } else { [j, i] }.map(|stand| stand as u32);
                    pairs.push(Pair { stands, straight_m, walk_m: difference_m.abs() });
                }
            }
        }
        Self { mask: Cow::Borrowed(mask), graph: Cow::Borrowed(graph), stands, pairs, from_entry }
    }

    /// Tightens every pair's bound with the walks from one more point.
    pub fn add_landmark(&mut self, walks: &Distances, limit_m: f32) {
        let walks: Vec<_> =
            self.stands.iter().map(|stand| walks.to(stand.position.xz()).min(limit_m)).collect();
        for pair in &mut self.pairs {
            pair.walk_m = pair
                .walk_m
                .max((walks[pair.stands[0] as usize] - walks[pair.stands[1] as usize]).abs());
        }
    }

    /// Adds teases to the district until it has those that are wanted, or the search gives up.
    pub fn site_teases(&mut self, placing: &mut Placing<'_>, seed: Seed) {
        let settings = &placing.land.settings.teases;
        let (mut measures, mut spent) = (0, Vec::new());
        while placing.district.teases.len() < settings.wanted as usize && measures < MOST_MEASURES {
            let Some((pair, cast)) = self.best_pair(placing, &spent, seed) else { return };
            let (ends, needed_m) = (
                pair.stands.map(|stand| self.stands[stand as usize]),
                SPARE * settings.detour * pair.straight_m,
            );
            if pair.walk_m < needed_m {
                measures += 1;
                let walks = self.graph.distances(ends[0].position.xz(), 1.15 * needed_m);
                self.add_landmark(&walks, 1.15 * needed_m);
                let walk_m = walks.to(ends[1].position.xz());
                let is_hopeful = walk_m > WORTH_PLUGGING * needed_m && measures > 2;
                let (places, seed) = (ends.map(|end| end.position.xz()), seed.nth(measures as i64));
                if walk_m < needed_m && !(is_hopeful && self.plug(placing, places, needed_m, seed))
                {
                    spent.push(ends[0].position.xz());
                    continue;
                }
            }
            // The later of two movers is taken out first, so that the other's index holds.
            let mut ids = [0; 2];
            for end in if cast[0] > cast[1] { [0, 1] } else { [1, 0] } {
                ids[end] = match cast[end] {
                    Part::Placed(id) => id,
                    Part::Mover(mover) => placing.place(mover, &ends[end]),
                };
            }
            let sight_line = sight_line(ends[0].position, ends[1].position);
            placing.district.teases.push(Tease {
                from: ids[0],
                to: ids[1],
                sight_line,
                straight_m: pair.straight_m,
                walked_m: needed_m,
            });
        }
    }

    /// The pairs that could be teases, the most promising first.
    ///
    /// Those that begin near a `spent` point have been measured, and count only if they are sure.
    fn ranked(&self, placing: &Placing<'_>, spent: &[Vec2], seed: Seed) -> Vec<(f32, Pair)> {
        let needed = SPARE * placing.land.settings.teases.detour;
        let usable: Vec<_> = self
            .stands
            .iter()
            .zip(&self.from_entry)
            .map(|(stand, walk_m)| {
                walk_m.is_finite() && (node_on(placing, stand).is_some() || placing.is_free(stand))
            })
            .collect();
        let whims: Vec<_> = (0..)
            .zip(&self.stands)
            .map(|(i, stand)| 0.3 * stand.suitability + 0.5 * seed.nth(i).unit())
            .collect();
        let merit = |pair: &Pair| {
            let ([from, to], share) =
                (pair.stands.map(|stand| stand as usize), pair.walk_m / pair.straight_m / needed);
            let is_fresh = || {
                spent.iter().all(|at| at.distance_squared(self.stands[from].position.xz()) > 2500.0)
            };
            let merit = if share >= 1.0 { 20.0 } else { 8.0 * share } + whims[from] + whims[to];
            (usable[from] && usable[to] && (share >= 1.0 || share > 0.3 && is_fresh()))
                .then_some((merit, *pair))
        };
        let mut ranked: Vec<_> = self.pairs.iter().filter_map(merit).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.stands.cmp(&b.1.stands)));
        ranked
    }

    /// The first of those whose ends see each other, and that nodes can be found for.
    fn best_pair(
        &self,
        placing: &Placing<'_>,
        spent: &[Vec2],
        seed: Seed,
    ) -> Option<(Pair, [Part; 2])> {
        // A stand is asked once whether a point of interest could be there, not once for each pair.
        let mut targets = vec![None; self.stands.len()];
        let is_teased =
            |node: &Node| placing.district.teases.iter().any(|tease| tease.to == node.id);
        let as_target = |node: &Node| {
            (node.kind.is_of_interest() && !is_teased(node))
                .then_some(u8::from(node.kind == NodeKind::Key))
        };
        let as_viewpoint = |node: &Node| {
            (node.kind != NodeKind::Exit).then_some(
                u8::from(node.kind != NodeKind::Bench) + u8::from(node.kind == NodeKind::Key),
            )
        };
        self.ranked(placing, spent, seed).into_iter().find_map(|(_, pair)| {
            let [from, to] = pair.stands.map(|stand| &self.stands[stand as usize]);
            let target = (*targets[pair.stands[1] as usize]
                .get_or_insert_with(|| Part::cast(placing, to, as_target, None)))?;
            let viewpoint = Part::cast(placing, from, as_viewpoint, Some(target))?;
            let [eye, mark] =
                sight_line(from.position - Vec3::Y * 0.4, to.position - Vec3::Y * 0.6);
            self.mask.sees(eye, mark).then_some((pair, [viewpoint, target]))
        })
    }

    /// Lengthens the walk between two points with boulders. If it stays too short, nothing changes.
    fn plug(
        &mut self,
        placing: &mut Placing<'_>,
        ends: [Vec2; 2],
        needed_m: f32,
        seed: Seed,
    ) -> bool {
        let (mut mask, mut graph) =
            (self.mask.clone().into_owned(), self.graph.clone().into_owned());
        let Some(boulders) = plugs::heap(placing, &mut mask, &mut graph, ends, needed_m, seed)
        else {
            return false;
        };
        (self.mask, self.graph) = (Cow::Owned(mask), Cow::Owned(graph));
        placing.district.boulders.extend(boulders);
        true
    }
}

/// Who plays one end of a tease.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// A node by its id.
    Placed(u32),
    /// One still to be placed, by its index.
    Mover(usize),
}

impl Part {
    /// The node on a stand, or else the mover that suits it and that `rank` puts lowest. One with no
    /// rank cannot play the part.
    fn cast(
        placing: &Placing<'_>,
        stand: &Site,
        rank: impl Fn(&Node) -> Option<u8>,
        taken: Option<Self>,
    ) -> Option<Self> {
        if let Some(node) = node_on(placing, stand) {
            return rank(node).map(|_| Self::Placed(node.id));
        }
        let movers = placing.movers.iter().enumerate();
        let able = movers
            .filter(|&(i, mover)| Some(Self::Mover(i)) != taken && placing.suits(mover, stand));
        able.filter_map(|(i, mover)| Some((rank(&mover.node)?, i)))
            .min()
            .map(|(_, i)| Self::Mover(i))
    }
}

fn node_on<'a>(placing: &'a Placing<'_>, stand: &Site) -> Option<&'a Node> {
    placing.district.nodes.iter().find(|node| node.position == stand.position)
}
