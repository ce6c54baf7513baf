//! Puts the nodes that can move on sites.

use glam::Vec3Swizzles;

use super::{
    District, Land, Node, NodeKind,
    drawing::{Brief, Mover},
    sites::Site,
};
use crate::{CoverKind, Seed};

/// A district while its nodes are being placed.
#[derive(Clone)]
pub(super) struct Placing<'a> {
    pub land: &'a Land<'a>,
    pub brief: &'a Brief,
    pub district: District,
    /// Those not placed yet.
    pub movers: Vec<Mover>,
    /// Whether all earlier trails and boulders stay.
    pub is_cautious: bool,
}

impl Placing<'_> {
    /// Whether any node could stand on a site, given those already placed.
    pub fn is_free(&self, site: &Site) -> bool {
        let (board, at) = (self.land.board(), site.position.xz());
        let is_apart = |node: &Node| {
            board.tile(node.position.xz()).distance(site.tile)
                >= self.land.settings.nodes.apart_tiles
        };
        self.district.nodes.iter().all(is_apart)
            && self
                .district
                .boulders
                .iter()
                .all(|boulder| boulder.centre.xz().distance_squared(at) > 400.0)
            && self.district.gates.iter().all(|gate| gate.xz().distance_squared(at) > 2500.0)
    }

    /// Whether a free site suits one node.
    pub fn suits(&self, mover: &Mover, site: &Site) -> bool {
        let opposite = match mover.node.kind {
            NodeKind::Key => Some(NodeKind::Exit),
            NodeKind::Exit => Some(NodeKind::Key),
            _ => None,
        };
        let least_m = self.land.settings.nodes.exit_apart * self.land.window.size().min_element();
        let mut opposites = self
            .district
            .nodes
            .iter()
            .chain(&self.brief.elsewhere)
            .filter(|node| Some(node.kind) == opposite);
        mover.was_on.as_ref().is_none_or(|(tile, steps)| steps.contains(&tile.distance(site.tile)))
            && (opposite.is_none()
                || opposites.all(|node| node.position.xz().distance(site.position.xz()) >= least_m))
    }

    /// Returns its id.
    pub fn place(&mut self, mover: usize, site: &Site) -> u32 {
        let node = Node { position: site.position, ..self.movers.remove(mover).node };
        self.district.nodes.push(node);
        self.district.nodes[self.district.nodes.len() - 1].id
    }

    /// Places each remaining node where it suits best, the one with the fewest choices first.
    ///
    /// One with no site stays in `movers`.
    pub fn place_the_rest(&mut self, sites: &[Site], seed: Seed) {
        loop {
            let free: Vec<_> = sites.iter().filter(|site| self.is_free(site)).collect();
            let choices =
                |mover: &Mover| free.iter().filter(|site| self.suits(mover, site)).count();
            let is_minor =
                |mover: &Mover| !matches!(mover.node.kind, NodeKind::Key | NodeKind::Exit);
            let ranked = self
                .movers
                .iter()
                .enumerate()
                .map(|(i, mover)| (is_minor(mover), choices(mover), i));
            let Some((.., next)) = ranked.filter(|&(_, choices, _)| choices > 0).min() else {
                break;
            };
            let mover = &self.movers[next];
            let merits =
                (0..).zip(&free).filter(|(_, site)| self.suits(mover, site)).map(|(i, site)| {
                    (
                        self.merit(&mover.node, site)
                            + 0.6 * seed.nth(mover.node.id.into()).nth(i).unit(),
                        **site,
                    )
                });
            if let Some((_, site)) = merits.max_by(|a, b| a.0.total_cmp(&b.0)) {
                self.place(next, &site);
            }
        }
        self.district.nodes.sort_by_key(|node| node.id);
    }

    fn merit(&self, node: &Node, site: &Site) -> f32 {
        let at = site.position.xz();
        let nearest_m = |counts: &dyn Fn(&Node) -> bool, most_m: f32| {
            self.district
                .nodes
                .iter()
                .filter(|node| counts(node))
                .map(|node| node.position.xz().distance(at))
                .fold(most_m, f32::min)
                / most_m
        };
        let own = match node.kind {
            NodeKind::Key => {
                1.5 * nearest_m(
                    &|other| matches!(other.kind, NodeKind::Spawn | NodeKind::Exit),
                    500.0,
                )
            }
            NodeKind::Exit => 2.0 * nearest_m(&|other| other.kind == NodeKind::Key, 900.0),
            NodeKind::Bench if node.is_quiet_spot() => {
                f32::from(self.land.cover.at(at) == CoverKind::Forest) - site.prominence
            }
            NodeKind::Bench => 1.6 * site.prominence,
            _ => 0.4 * site.prominence,
        };
        let inland = 1.0 - self.land.boundary.thickening(at);
        own + site.suitability + 1.5 * nearest_m(&|_| true, 260.0) + 0.6 * inland
    }
}
