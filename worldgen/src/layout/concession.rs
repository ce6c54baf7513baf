//! How a regeneration that finds no layout settles for moving less.

use super::{
    Land, NodeKind, Tease,
    drawing::{Brief, Mover},
    placing::Placing,
};
use crate::Relaxation;

/// What a regeneration leaves as it was, besides the pinned ground, in order to keep the guarantees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Concession {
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
    pub fn ladder(land: &Land<'_>, brief: &Brief) -> Vec<Self> {
        if brief.pin.is_none() {
            // A ravine is the better use of a second try.
            return vec![Self::Nothing; if land.settings.teases.ravines { 1 } else { 2 }];
        }
        let mild = [Self::Nothing, Self::OneTease, Self::AllTeases, Self::Trails];
        mild.into_iter().chain((0..4).map(Self::AllBut)).collect()
    }

    /// The brief with all that is conceded put back in its place.
    pub fn starting_point<'a>(self, land: &'a Land<'a>, brief: &'a Brief) -> Placing<'a> {
        let (keeps_trails, is_cautious) = (self >= Self::Trails, self > Self::Trails);
        let (mut district, mut movers) = (brief.district.clone(), brief.movers.clone());
        district.teases = self.kept_teases(brief);
        let chosen = match self {
            Self::AllBut(nth) => brief.movers.iter().rev().nth(nth).map(|mover| mover.node.id),
            _ => None,
        };
        let stays = |mover: &mut Mover| {
            district.teases.iter().any(|tease| is_end_of(tease, mover))
                || keeps_trails && matches!(mover.node.kind, NodeKind::Key | NodeKind::Exit)
                || is_cautious && Some(mover.node.id) != chosen
        };
        for mover in movers.extract_if(.., stays) {
            district.relaxations.push(Relaxation::StayedForGuarantee(mover.node.id));
            district.nodes.push(mover.node);
        }
        if let Some(pin) = brief.pin.filter(|_| keeps_trails) {
            district.trails = if is_cautious {
                brief.earlier_trails.clone()
            } else {
                pin.whole_trails(&brief.earlier_trails, &district)
            };
            district.relaxations.push(Relaxation::TrailsStayed);
        }
        Placing { land, brief, district, movers, is_cautious }
    }

    /// A tease whose nodes are both pinned always stays.
    fn kept_teases(self, brief: &Brief) -> Vec<Tease> {
        let moving_ends =
            |tease: &Tease| brief.movers.iter().filter(|mover| is_end_of(tease, mover)).count();
        let mut kept = brief.earlier_teases.clone();
        kept.sort_by_key(moving_ends);
        let pinned = kept.iter().filter(|tease| moving_ends(tease) == 0).count();
        kept.truncate(match self {
            Self::Nothing => pinned,
            Self::OneTease => pinned + 1,
            _ => usize::MAX,
        });
        kept
    }
}

fn is_end_of(tease: &Tease, mover: &Mover) -> bool {
    [tease.from, tease.to].contains(&mover.node.id)
}
