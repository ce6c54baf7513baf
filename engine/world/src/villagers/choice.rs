//! What a villager might do next, and how much each is worth to them.

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use talweg_worldgen::{
    Seed,
    places::{Door, Floorplan, Place, Space},
};

use super::{Surroundings, Villager};
use crate::TICK_SECONDS;

/// A door that leads somewhere is worth this many that do not.
const OPEN_DOOR: f32 = 2.2;
/// A friend who is nearer than this leaves nowhere to walk to.
const FOLLOW_FROM_M: f32 = 3.5;
/// Doors and sights are thought of within this distance.
const NEARBY_M: f32 = 40.0;

/// What a villager is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doing {
    /// Strolling to a spot nearby.
    Wandering,
    /// Going to look at a well, a stall, a garden or the middle of the place.
    Visiting,
    /// Going to their own door, which has this number.
    GoingHome(u16),
    /// Going to where their friend is.
    Following,
    /// Going to try the door with this number.
    Calling(u16),
    /// Going to the way out of a room.
    Leaving,
}

impl Doing {
    /// The space that it leads to once they are there.
    pub(super) fn leads_to(self, place: &Place) -> Option<Space> {
        match self {
            Self::GoingHome(door) | Self::Calling(door) => place
                .doors
                .get(usize::from(door))
                .filter(|it| it.opens())
                .map(|it| Space::Behind(it.id)),
            Self::Leaving => Some(Space::Outdoors),
            _ => None,
        }
    }

    pub(super) fn is_at_door(self) -> bool {
        matches!(self, Self::GoingHome(_) | Self::Calling(_) | Self::Leaving)
    }

    /// About how long they stay once they are there.
    pub(super) fn rest_seconds(self) -> f32 {
        match self {
            Self::Visiting => 6.0,
            Self::Following => 4.0,
            _ => 2.0,
        }
    }
}

/// How much each kind of thing is worth to a villager, from a half to one and a half.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Personality {
    /// Wandering.
    pub restless: f32,
    /// Visiting sights.
    pub curious: f32,
    /// Going home, and staying in.
    pub homely: f32,
    /// Following their friend.
    pub sociable: f32,
    /// Trying doors.
    pub nosy: f32,
    /// Their metres a second.
    pub pace: f32,
}

impl Personality {
    /// That of the villager with this seed.
    pub fn of(seed: Seed) -> Self {
        let [restless, curious, homely, sociable, nosy, haste] =
            [2, 3, 4, 5, 6, 7].map(|i| 0.5 + seed.nth(i).unit());
        Self { restless, curious, homely, sociable, nosy, pace: 0.85 + 0.4 * haste }
    }
}

/// One thing to do, where, and its utility.
pub(super) type Prospect = (Doing, Vec2, f32);

/// The most useful, give or take a whim. What they have just done is worth less.
pub(super) fn best(
    villager: &Villager,
    seed: Seed,
    plan: &Floorplan,
    around: &Surroundings<'_>,
) -> (Doing, Vec2) {
    let whims = seed.stream("choices").nth(villager.choices.into());
    let felt = |(number, (doing, goal, utility)): (i64, Prospect)| {
        let staleness = if doing == villager.doing { 0.6 } else { 1.0 };
        (doing, goal, utility * staleness * (0.3 + whims.nth(number).unit()))
    };
    let all = (0..).zip(prospects(villager, seed, plan, around)).map(felt);
    all.max_by(|a, b| a.2.total_cmp(&b.2))
        .map_or((Doing::Wandering, villager.feet.xz()), |it| (it.0, it.1))
}

pub(super) fn prospects(
    villager: &Villager,
    seed: Seed,
    plan: &Floorplan,
    around: &Surroundings<'_>,
) -> Vec<Prospect> {
    let (Surroundings { level, place, present }, here) = (around, villager.feet.xz());
    let (own, whims) = (Personality::of(seed), seed.stream("spots").nth(villager.choices.into()));
    let (room, seconds) =
        (level.places.interior(villager.space), villager.since_door as f32 * TICK_SECONDS);

    let [least_m, most_m] = if room.is_some() { [1.5, 5.0] } else { [4.0, 16.0] };
    let spot = |whim: Seed| {
        here + Vec2::from_angle(7.0 * whim.unit())
            * (least_m + (most_m - least_m) * whim.nth(0).unit())
    };
    let stroll = (0..24).map(|attempt| spot(whims.nth(attempt))).find(|&at| plan.is_open(at));
    let mut all = Vec::from_iter(stroll.map(|at| (Doing::Wandering, at, own.restless)));

    let friend = present.get((villager.number as usize + 1) % place.villagers.max(1) as usize);
    let friend =
        friend.filter(|it| it.space == villager.space && it.at.distance(here) > FOLLOW_FROM_M);
    all.extend(
        friend.map(|it| (Doing::Following, it.at.move_towards(here, 1.3), 0.9 * own.sociable)),
    );
    if let Some(room) = room {
        // This grows without bound, so they always come out again.
        all.push((Doing::Leaving, room.exit.ahead(0.8).xz(), seconds / (22.0 * own.homely)));
        return all;
    }

    let pick = |count: usize, what: &str| (whims.stream(what).unit() * count as f32) as usize;
    let sights: Vec<_> =
        place.sights.iter().filter(|it| (5.0..NEARBY_M).contains(&it.distance(here))).collect();
    all.extend(
        sights
            .get(pick(sights.len(), "sight"))
            .map(|&&at| (Doing::Visiting, at.move_towards(here, 2.0), own.curious)),
    );

    // The wish for a door comes back slowly after the last.
    let (step, wish) = (|door: &Door| door.anchor.ahead(0.8).xz(), (seconds / 45.0).min(2.0));
    let homes: Vec<_> = place.doors.iter().filter(|door| door.opens()).collect();
    let home = homes.get(villager.number as usize % homes.len().max(1));
    all.extend(
        home.map(|door| (Doing::GoingHome(door.id.door), step(door), 0.6 * wish * own.homely)),
    );
    let nearby: Vec<_> =
        place.doors.iter().filter(|door| step(door).distance(here) < NEARBY_M).collect();
    let noticed = nearby.iter().cycle().skip(pick(nearby.len(), "door")).take(nearby.len().min(4));
    all.extend(noticed.map(|door| {
        let worth = if door.opens() { OPEN_DOOR } else { 1.0 };
        (Doing::Calling(door.id.door), step(door), 0.3 * worth * wish.min(1.0) * own.nosy)
    }));
    all
}
