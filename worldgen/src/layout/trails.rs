//! Connects a district's nodes and gates with trails, and closes loops.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    District, Land, Network, NodeKind, Tease, Trail,
    crossings::ford_ends,
    earthworks::GATE_M,
    profile,
    router::{Router, Stop},
    winding::{self, STEP_M},
};
use crate::{Barrier, Passability, curve::resampled, search::shortest};

/// Loops are closed only between nodes that are this near.
const LONGEST_LINK_M: f32 = 520.0;
/// The most links that are tried for one district.
const MOST_LINKS: usize = 5;

struct Builder<'a> {
    land: &'a Land<'a>,
    mask: &'a Passability,
    router: Router,
    network: Network,
    /// Each trail's points, and whether it is built. A ford is built once a way uses it.
    trails: Vec<(Vec<usize>, bool)>,
    /// The points whose heights must stay, beyond those on pads.
    fixed: Vec<usize>,
}

/// The way along the trails between two stops.
struct Detour {
    from: usize,
    to: usize,
    length_m: f32,
    /// Its length over the straight distance.
    ratio: f32,
}

/// The trails of a district: those that it already has, which stay as they are, and new ones.
///
/// With `guards_cliffs`, none is cut through steep ground near a tease.
pub(super) fn connect(
    land: &Land<'_>,
    district: &District,
    mask: &Passability,
    router: &Router,
    guards_cliffs: bool,
) -> Vec<Trail> {
    let mut builder = Builder {
        land,
        mask,
        router: router.clone(),
        network: Network::default(),
        trails: Vec::new(),
        fixed: Vec::new(),
    };
    builder.router.close_boulders(&district.boulders);
    if guards_cliffs {
        district.teases.iter().for_each(|tease| builder.guard_cliffs(tease));
    }
    let nodes: Vec<_> = district.nodes.iter().filter(|node| node.kind != NodeKind::Ruin).collect();
    let pads = nodes
        .iter()
        .filter(|node| node.kind != NodeKind::Crossing)
        .map(|node| (node.position, node.pad_radius_m));
    let pads: Vec<_> = pads.chain(district.gates.iter().map(|&gate| (gate, GATE_M))).collect();

    let mut loose_ends = builder.add_kept(&district.trails);
    loose_ends.extend(builder.add_fords(district));
    for &(centre, radius_m) in &pads {
        let point = builder.network.add_point(centre);
        builder.router.level(centre, radius_m);
        builder.router.add_door(point, centre.xz(), 6.0);
    }
    let places = nodes.iter().map(|node| node.position).chain(district.gates.iter().copied());
    let stops: Vec<_> = places.filter_map(|place| builder.network.find(place.xz())).collect();
    let Some(root) = builder.network.find(district.entry()).or(stops.first().copied()) else {
        return Vec::new();
    };

    builder.join_all(root, &stops);
    for end in loose_ends {
        if builder.network.links[end].len() == 1 && !stops.contains(&end) {
            builder.build(end, &stops, true);
        }
    }
    let ends = |tease: &Tease| tease.sight_line.map(|end| builder.network.find(end.xz()));
    let teases: Vec<_> = district.teases.iter().map(ends).collect();
    builder.close_loops(&stops, |a, b| {
        teases.contains(&[Some(a), Some(b)]) || teases.contains(&[Some(b), Some(a)])
    });
    builder.finish(&pads)
}

impl Builder<'_> {
    /// A bench through the cliff between a tease's two ends would spoil it.
    fn guard_cliffs(&mut self, tease: &Tease) {
        let ([from, to], mask) = (tease.sight_line.map(Vec3Swizzles::xz), self.mask);
        let longest_m = self.land.settings.teases.detour * tease.straight_m;
        let is_steep =
            |at: Vec2| mask.lattice.disc(at, 3.5).any(|cell| mask.barriers[cell] == Barrier::Slope);
        self.router.close_where(from.midpoint(to), longest_m / 2.0, |at| {
            at.distance(from) + at.distance(to) < longest_m && is_steep(at)
        });
    }

    /// Returns their ends, where new trails must meet them.
    fn add_kept(&mut self, kept: &[Trail]) -> Vec<usize> {
        let mut ends = Vec::new();
        for trail in kept {
            let points = self.network.add_trail(trail);
            ends.extend([points[0], points[points.len() - 1]]);
            self.fixed.extend(&points);
            self.trails.push((points, true));
        }
        ends.retain(|&end| self.network.links[end].len() == 1);
        ends.iter().for_each(|&end| self.router.add_door(end, self.network.points[end].xz(), 7.0));
        ends
    }

    /// Adds the way over each ford that is open at both ends. Returns the ends of the crossings.
    fn add_fords(&mut self, district: &District) -> Vec<usize> {
        let mut ends = Vec::new();
        for ford in self.router.fords.clone() {
            let (middle, [left, right]) = (ford.middle.at, ford_ends(&ford));
            let is_plugged = district.boulders.iter().any(|boulder| {
                boulder.centre.xz().distance(middle) < ford.middle.half_width_m + 14.0
            });
            if is_plugged
                || self.network.find(middle).is_some()
                || !self.router.is_open(left)
                || !self.router.is_open(right)
            {
                continue;
            }
            let line = [
                resampled(&[left, middle], STEP_M),
                resampled(&[middle, right], STEP_M)[1..].to_vec(),
            ]
            .concat();
            let points = self.network.add_trail(&self.on_ground(&line));
            let is_in_bed = |&point: &usize| {
                self.network.points[point].xz().distance(middle) < ford.middle.half_width_m + 2.0
            };
            self.fixed.extend(points.iter().copied().filter(is_in_bed));
            let own_ends = [points[0], points[points.len() - 1]];
            own_ends
                .iter()
                .for_each(|&end| self.router.add_door(end, self.network.points[end].xz(), 5.0));
            let is_crossing = district.nodes.iter().any(|node| node.position.xz() == middle);
            ends.extend(own_ends.into_iter().filter(|_| is_crossing));
            self.trails.push((points, is_crossing));
        }
        ends
    }

    /// Grows one network from the root, always adding the stop that is nearest to it.
    fn join_all(&mut self, root: usize, stops: &[usize]) {
        let mut tried = Vec::new();
        loop {
            let distances = self.network.distances(root);
            let (joined, apart): (Vec<_>, Vec<_>) =
                stops.iter().partition(|&&stop| distances[stop].is_finite());
            let gap = |&stop: &usize| {
                joined
                    .iter()
                    .map(|&other: &usize| {
                        self.network.points[other].distance(self.network.points[stop])
                    })
                    .fold(f32::MAX, f32::min)
            };
            let Some(next) = apart
                .into_iter()
                .filter(|stop| !tried.contains(stop))
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            else {
                return;
            };
            tried.push(next);
            self.build(next, &joined, false);
        }
    }

    /// Links the pairs of stops with the worst detours. If none is bad, one is linked for a loop's sake.
    fn close_loops(&mut self, stops: &[usize], is_tease: impl Fn(usize, usize) -> bool) {
        let mut tried = Vec::new();
        for round in 0..3 * MOST_LINKS {
            let is_new = |from, to| !is_tease(from, to) && !tried.contains(&(from, to));
            let Some(Detour { from, to, length_m, ratio }) = self.worst_detour(stops, is_new)
            else {
                return;
            };
            let (has_loop, is_late) = (self.network.loops() > 0, round >= MOST_LINKS);
            if has_loop && (ratio <= self.land.settings.trails.most_detour || is_late) {
                return;
            }
            tried.push((from, to));
            let longest_m = if is_late { 1.5 } else { 0.8 } * length_m;
            let way = self.router.route(&self.network, from, &[to], is_late);
            if let Some(way) = way.filter(|way| self.length_m(way) < longest_m) {
                self.lay(&way);
            }
        }
    }

    /// Among the pairs of stops that are near, are joined, and count.
    fn worst_detour(
        &self,
        stops: &[usize],
        counts: impl Fn(usize, usize) -> bool,
    ) -> Option<Detour> {
        let (mut detours, ways) = (Vec::new(), self.network.contracted(stops));
        for (i, &from) in stops.iter().enumerate() {
            let distances = shortest(&ways, [(from, 0.0)], 1.0);
            for &to in stops[..i].iter().filter(|&&to| counts(from, to)) {
                let [a, b] = [from, to].map(|stop| self.network.points[stop].xz());
                let (length_m, straight_m) = (distances[to], a.distance(b));
                if length_m.is_finite() && straight_m < LONGEST_LINK_M {
                    detours.push(Detour { from, to, length_m, ratio: length_m / straight_m });
                }
            }
        }
        detours.into_iter().max_by(|a, b| a.ratio.total_cmp(&b.ratio))
    }

    fn built(&self) -> Network {
        let points = |(points, _): &(Vec<usize>, bool)| {
            points.iter().map(|&point| self.network.points[point]).collect()
        };
        self.trails
            .iter()
            .filter(|(_, is_built)| *is_built)
            .map(points)
            .collect::<Vec<Trail>>()
            .iter()
            .collect()
    }

    fn place(&self, stop: &Stop) -> Vec2 {
        match *stop {
            Stop::Open(at) => at,
            Stop::Point(point) => self.network.points[point].xz(),
        }
    }

    fn length_m(&self, way: &[Stop]) -> f32 {
        way.windows(2).map(|pair| self.place(&pair[0]).distance(self.place(&pair[1]))).sum()
    }

    fn on_ground(&self, line: &[Vec2]) -> Trail {
        line.iter().map(|&at| Vec3::new(at.x, self.mask.height_at(at), at.y)).collect()
    }

    fn build(&mut self, from: usize, goals: &[usize], must_leave: bool) {
        if let Some(way) = self.router.route(&self.network, from, goals, must_leave) {
            self.lay(&way);
        }
    }

    /// A smooth line along a stretch. It runs on from any loose end.
    fn curve(&self, stretch: &[Stop]) -> Vec<Vec2> {
        let mut line: Vec<_> = stretch.iter().map(|stop| self.place(stop)).collect();
        for end in [stretch[0], stretch[stretch.len() - 1]] {
            if let Stop::Point(point) = end
                && let [before] = self.network.links[point][..]
            {
                let before = self.network.points[before].xz();
                winding::run_on(&mut line, before, |at| self.router.is_open(at));
            }
            line.reverse();
        }
        winding::wound(&line)
    }

    /// Makes a trail of each stretch of a way that runs over open ground.
    fn lay(&mut self, way: &[Stop]) {
        for (points, is_built) in &mut self.trails {
            *is_built |= [points[0], points[points.len() - 1]]
                .iter()
                .any(|&end| way.contains(&Stop::Point(end)));
        }
        let on_network: Vec<_> =
            (0..way.len()).filter(|&i| matches!(way[i], Stop::Point(_))).collect();
        for stretch in on_network
            .windows(2)
            .filter(|pair| pair[1] > pair[0] + 1)
            .map(|pair| &way[pair[0]..=pair[1]])
        {
            let line = self.curve(stretch);
            let points = self.network.add_trail(&self.on_ground(&line));
            for (i, (&point, &at)) in points.iter().zip(&line).enumerate() {
                if (4..points.len().saturating_sub(4)).contains(&i) {
                    self.router.add_door(point, at, 2.5);
                }
                if i % 3 == 0 {
                    self.router.add_trail_point(at);
                }
            }
            self.trails.push((points, true));
        }
    }

    fn finish(self, pads: &[(Vec3, f32)]) -> Vec<Trail> {
        let mut network = self.built();
        let mut is_fixed = vec![false; network.points.len()];
        self.fixed
            .iter()
            .filter_map(|&point| network.find(self.network.points[point].xz()))
            .for_each(|point| is_fixed[point] = true);
        for (point, is_fixed) in
            network.points.iter_mut().zip(&mut is_fixed).filter(|(_, is_fixed)| !**is_fixed)
        {
            if let Some((centre, _)) =
                pads.iter().find(|(centre, radius_m)| centre.xz().distance(point.xz()) <= *radius_m)
            {
                (point.y, *is_fixed) = (centre.y, true);
            }
        }
        let heights = profile::grade(&network, &is_fixed, &self.land.settings.trails);
        let graded = |&point: &usize| {
            let point = self.network.points[point];
            point.with_y(network.find(point.xz()).map_or(point.y, |found| heights[found]))
        };
        self.trails
            .iter()
            .filter(|(_, is_built)| *is_built)
            .map(|(points, _)| points.iter().map(graded).collect())
            .collect()
    }
}
