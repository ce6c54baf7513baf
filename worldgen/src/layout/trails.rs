//! Connects a district's nodes and gates with trails, and closes loops.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    District, Land, Network, NodeKind, Tease, Trail,
    earthworks::GATE_M,
    profile,
    router::{Router, Stop},
};
use crate::{
    Barrier, Passability, Seed,
    curve::{resampled, smooth},
    math::smoothstep,
    noise::Fbm,
    search::shortest,
    water::Ford,
};

/// The distance between a trail's points, a little under the 2 m that is promised.
const STEP_M: f32 = 1.9;
/// Loops are closed only between nodes that are this near.
const LONGEST_LINK_M: f32 = 520.0;
/// The most links that are tried for one district.
const MOST_LINKS: usize = 5;

/// Where the way over a ford begins and ends.
pub(super) fn ford_ends(ford: &Ford) -> [Vec2; 2] {
    [-1.0, 1.0].map(|side| {
        ford.middle.at + ford.downstream.perp() * side * (ford.middle.half_width_m + 11.0)
    })
}

/// The points between two places on a way that sets out along `heading`, and turns no tighter than
/// a radius. There are none if it would have to go the long way round.
fn bend(from: Vec2, mut heading: Vec2, to: Vec2, radius_m: f32) -> Option<Vec<Vec2>> {
    let (mut at, mut points, most) = (from, Vec::new(), STEP_M / radius_m);
    for _ in 0..(1.5 * from.distance(to) / STEP_M) as u32 {
        at += heading * STEP_M;
        if at.distance(to) < 1.5 * STEP_M {
            return Some(points);
        }
        points.push(at);
        heading = Vec2::from_angle(heading.angle_to(to - at).clamp(-most, most)).rotate(heading);
    }
    None
}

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
    for boulder in &district.boulders {
        builder.router.close(boulder.centre.xz(), boulder.radius_m + 5.0, |_| true);
    }
    // A bench through the cliff between a tease's two ends would spoil it.
    for Tease { sight_line: [from, to], straight_m, .. } in &district.teases {
        let (from, to, longest_m) = (from.xz(), to.xz(), land.settings.teases.detour * straight_m);
        let is_steep =
            |at: Vec2| mask.lattice.disc(at, 3.5).any(|cell| mask.barriers[cell] == Barrier::Slope);
        builder.router.close(from.midpoint(to), longest_m / 2.0, |at| {
            guards_cliffs && at.distance(from) + at.distance(to) < longest_m && is_steep(at)
        });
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
            let (mut pairs, ways) = (Vec::new(), self.network.contracted(stops));
            for (i, &from) in stops.iter().enumerate() {
                let distances = shortest(&ways, [(from, 0.0)], 1.0);
                for &to in stops[..i].iter().filter(|&&to| {
                    !is_tease(from, to) && !tried.contains(&(from, to)) && distances[to].is_finite()
                }) {
                    let straight_m =
                        self.network.points[from].xz().distance(self.network.points[to].xz());
                    pairs.extend((straight_m < LONGEST_LINK_M).then_some((
                        distances[to] / straight_m,
                        distances[to],
                        from,
                        to,
                    )));
                }
            }
            let has_loop = self.network.loops() > 0;
            let Some((detour, length_m, from, to)) =
                pairs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                return;
            };
            if has_loop && (detour <= self.land.settings.trails.most_detour || round >= MOST_LINKS)
            {
                return;
            }
            tried.push((from, to));
            let way =
                self.router.route(&self.network, from, &[to], !has_loop && round >= MOST_LINKS);
            if let Some(way) = way.filter(|way| {
                self.length_m(way) < if round < MOST_LINKS { 0.8 } else { 1.5 } * length_m
            }) {
                self.lay(&way);
            }
        }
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

    /// A smooth line along a stretch. It runs on from any loose end, and winds a little.
    fn curve(&self, stretch: &[Stop]) -> Vec<Vec2> {
        let mut line: Vec<_> = stretch.iter().map(|stop| self.place(stop)).collect();
        for end in [stretch[0], stretch[stretch.len() - 1]] {
            if let Stop::Point(point) = end
                && let [before] = self.network.links[point][..]
                && line.len() > 8
            {
                let heading = (line[0] - self.network.points[before].xz()).normalize_or_zero();
                let is_open =
                    |(_, bend): &(usize, Vec<Vec2>)| bend.iter().all(|&at| self.router.is_open(at));
                let mut bends = [(9, 11.0), (6, 8.0), (4, 5.0)]
                    .into_iter()
                    .filter(|&(aim, _)| 2 * aim < line.len())
                    .filter_map(|(aim, radius_m)| {
                        Some((aim, bend(line[0], heading, line[aim], radius_m)?))
                    });
                if let Some((aim, bend)) = bends.find(is_open) {
                    line.splice(1..aim, bend);
                }
            }
            line.reverse();
        }
        let mut line = resampled(&line, STEP_M);
        let (last, whim) = (line.len() - 1, Fbm::new(Seed(0).stream("winding"), 26.0, 2.6, 1, 0.5));
        for (i, at) in line.iter_mut().enumerate() {
            *at += Vec2::new(whim.at(*at), whim.at(*at + 777.0))
                * smoothstep(0.0, 6.0, i.min(last - i) as f32);
        }
        smooth(&mut line, 14);
        resampled(&line, STEP_M)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bend_sets_out_straight_and_keeps_to_its_radius_or_gives_up() {
        let points = bend(Vec2::ZERO, Vec2::X, Vec2::new(5.0, 30.0), 8.0).unwrap();
        let turn = |three: &[Vec2]| (three[1] - three[0]).angle_to(three[2] - three[1]).abs();
        assert_eq!(points[0], Vec2::X * STEP_M);
        assert!(points.len() > 12 && points.windows(3).all(|three| turn(three) < 0.24));
        assert_eq!(bend(Vec2::ZERO, Vec2::X, Vec2::new(-10.0, 2.0), 8.0), None);
    }
}
