//! Trails as a graph of their points.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Trail;
use crate::{math::key_bits, search::Frontier};

/// Trails as a graph. Two trails join wherever they have a point in common.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// Every point, once.
    pub points: Vec<Vec3>,
    /// The neighbours of each along the trails.
    pub links: Vec<Vec<usize>>,
    by_place: BTreeMap<[u32; 2], usize>,
}

impl<'a> FromIterator<&'a Trail> for Network {
    fn from_iter<I: IntoIterator<Item = &'a Trail>>(trails: I) -> Self {
        let mut network = Self::default();
        trails.into_iter().for_each(|trail| drop(network.add_trail(trail)));
        network
    }
}

impl Network {
    /// The point at exactly this place.
    pub fn find(&self, at: Vec2) -> Option<usize> {
        self.by_place.get(&at.to_array().map(key_bits)).copied()
    }

    /// The point nearest to a place.
    pub fn nearest(&self, to: Vec2) -> Option<usize> {
        let distance = |&point: &usize| self.points[point].xz().distance_squared(to);
        self.find(to)
            .or_else(|| (0..self.points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))))
    }

    pub(super) fn add_point(&mut self, point: Vec3) -> usize {
        *self.by_place.entry(point.xz().to_array().map(key_bits)).or_insert_with(|| {
            self.points.push(point);
            self.links.push(Vec::new());
            self.points.len() - 1
        })
    }

    pub(super) fn add_trail(&mut self, trail: &[Vec3]) -> Vec<usize> {
        let points: Vec<_> = trail.iter().map(|&point| self.add_point(point)).collect();
        for pair in points.windows(2) {
            self.links[pair[0]].push(pair[1]);
            self.links[pair[1]].push(pair[0]);
        }
        points
    }

    pub(crate) fn search(&self, from: usize, cost: impl Fn(Vec3, Vec3) -> f32) -> Frontier {
        self.search_until(from, cost, |_| false).0
    }

    /// The same, but only as far as the first goal, which it returns.
    fn search_until(
        &self,
        from: usize,
        cost: impl Fn(Vec3, Vec3) -> f32,
        is_goal: impl Fn(usize) -> bool,
    ) -> (Frontier, Option<usize>) {
        let mut frontier = Frontier::new(self.points.len());
        frontier.start(from, 0.0);
        while let Some((point, so_far)) = frontier.next() {
            if is_goal(point) {
                return (frontier, Some(point));
            }
            for &next in &self.links[point] {
                frontier.offer(
                    point,
                    next,
                    so_far + cost(self.points[point], self.points[next]),
                    || 0.0,
                );
            }
        }
        (frontier, None)
    }

    /// The same graph with only its junctions, its ends and the points of `keep`: for each of
    /// those, its neighbours among them and the length of the trail there.
    pub(super) fn contracted(&self, keep: &[usize]) -> Vec<Vec<(usize, f32)>> {
        let is_kept = |point: usize| self.links[point].len() != 2 || keep.contains(&point);
        let follow = |mut from: usize, mut to: usize| {
            let mut length_m = 0.0;
            loop {
                length_m += self.points[from].xz().distance(self.points[to].xz());
                if is_kept(to) {
                    return (to, length_m);
                }
                (from, to) = (to, self.links[to][usize::from(self.links[to][0] == from)]);
            }
        };
        let ways = |point: usize| {
            self.links[point]
                .iter()
                .filter(|_| is_kept(point))
                .map(|&next| follow(point, next))
                .collect()
        };
        (0..self.points.len()).map(ways).collect()
    }

    /// The length on the plan of the shortest way to each point. Infinite where there is none.
    pub(crate) fn distances(&self, from: usize) -> Vec<f32> {
        self.search(from, |a, b| a.xz().distance(b.xz())).costs().to_vec()
    }

    /// The ways of a tour from `start` that always goes on to the nearest stop not yet visited.
    ///
    /// Each comes with the index of the stop that it ends at. Stops with no way there are left out.
    pub fn tour(&self, start: usize, stops: &[usize]) -> Vec<(usize, Vec<Vec3>)> {
        let mut left: std::collections::BTreeSet<_> = stops.iter().copied().zip(0..).collect();
        let (mut here, mut legs) = (start, Vec::new());
        loop {
            let stop_at = |point| left.range((point, 0)..(point + 1, 0)).next().map(|it| it.1);
            let (ways, goal) =
                self.search_until(here, |a, b| a.distance(b), |point| stop_at(point).is_some());
            let Some(next) = goal.and_then(stop_at) else { return legs };
            here = stops[next];
            left.remove(&(here, next));
            legs.push((
                next,
                ways.path(here).into_iter().map(|point| self.points[point]).collect(),
            ));
        }
    }

    /// How many independent loops it has.
    pub(crate) fn loops(&self) -> usize {
        let (mut seen, mut pieces) = (vec![false; self.points.len()], 0);
        for first in 0..self.points.len() {
            pieces += usize::from(!seen[first]);
            let mut open = vec![first];
            while let Some(point) = open.pop() {
                if !std::mem::replace(&mut seen[point], true) {
                    open.extend(&self.links[point]);
                }
            }
        }
        self.links.iter().map(Vec::len).sum::<usize>() / 2 + pieces - self.points.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trails_join_on_an_axis_whatever_the_sign_of_their_zeros() {
        let trails =
            [vec![Vec3::X * 3.0, Vec3::new(-0.0, 0.0, -0.0)], vec![Vec3::ZERO, Vec3::Z * 4.0]];
        let network: Network = trails.iter().collect();
        assert_eq!(network.distances(0), [0.0, 3.0, 7.0]);
        assert_eq!(network.find(Vec2::new(-0.0, 4.0)), Some(2));
    }
}
