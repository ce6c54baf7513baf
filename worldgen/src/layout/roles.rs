//! Deals the kinds of node out among the districts.

use super::{District, Land, NodeKind};
use crate::Seed;

/// Which districts hold what a level has only one of.
pub(super) struct Roles {
    pub spawn: usize,
    key: usize,
    exit: usize,
}

impl Roles {
    pub fn deal(districts: &[District], land: &Land<'_>, seed: Seed) -> Self {
        let best = |merit: &dyn Fn(usize) -> f32| {
            let is_roomy = |i: usize| land.is_roomy(&districts[i].area);
            let order = |&a: &usize, &b: &usize| {
                is_roomy(a).cmp(&is_roomy(b)).then(merit(a).total_cmp(&merit(b)))
            };
            (0..districts.len()).max_by(order).unwrap_or(0)
        };
        let (centre, whim) = (
            |i: usize| districts[i].area.centre(),
            |i: usize, what: &str| seed.stream(what).nth(i as i64).unit(),
        );
        let spawn = best(&|i| {
            whim(i, "spawn")
                - districts[i].area.distance(land.window.centre())
                - 0.05 * land.ground.height_at(centre(i))
        });
        let key = best(&|i| (0.5 + whim(i, "key")) * centre(i).distance(centre(spawn)));
        Self {
            spawn,
            key,
            exit: best(&|i| centre(i).distance(centre(key)) + 100.0 * whim(i, "exit")),
        }
    }

    /// The key if a district has it, cards from a shuffled deck, the benches, and the exit.
    pub fn hand(&self, land: &Land<'_>, number: usize, seed: Seed) -> Vec<NodeKind> {
        let settings = &land.settings.nodes;
        let deck = |shuffle: i64| {
            let kind =
                |card: u32| if card < settings.npc_cards { NodeKind::Npc } else { NodeKind::Fear };
            let mut cards: Vec<_> = (0..settings.npc_cards + settings.fear_cards).collect();
            cards.sort_by_key(|&card| seed.stream("deck").nth(shuffle).nth(card.into()).0);
            cards.into_iter().map(kind).collect::<Vec<_>>()
        };
        let (key, exit) = (
            (number == self.key).then_some(NodeKind::Key),
            (number == self.exit).then_some(NodeKind::Exit),
        );
        let points =
            key.into_iter().chain((0..).flat_map(deck)).take(settings.points_of_interest as usize);
        let benches = (0..settings.benches).map(|_| NodeKind::Bench);
        points.chain(exit).chain(benches).filter(|&kind| !land.holds(kind)).collect()
    }
}
