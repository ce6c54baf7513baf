//! The people of hamlets and towns.
//!
//! Each picks what to do by utility (`choice`), and walks there by its place's floorplan. At a door it
//! only reports that it wants to go through; the world moves it. Only the villagers of places near the
//! player exist, so their cost does not grow with the level.

mod choice;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use talweg_worldgen::{
    Anchor, Rect, Seed, Skeleton,
    figure::Gait,
    places::{Floorplan, Place, Space},
};

use crate::{TICK_SECONDS, player::turned};
pub use choice::{Doing, Personality};

/// A place's villagers come to life this near to the player, and are forgotten beyond that.
const AWAKE_M: [f32; 2] = [160.0, 220.0];
/// People keep this far from each other.
const ELBOW_ROOM_M: f32 = 0.75;

/// All of one villager's state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Villager {
    /// The id of the place that they live in.
    pub place: u32,
    /// Which of its villagers they are.
    pub number: u32,
    /// What they are in.
    pub space: Space,
    /// Where they stand in that.
    pub feet: Vec3,
    /// Radians clockwise from north.
    pub heading: f32,
    /// Metres a second.
    pub velocity: Vec3,
    /// What they are about.
    pub doing: Doing,
    /// The corners that are left of their way, the next last.
    way: Vec<Vec2>,
    /// Ticks: of patience while they walk, and of rest once they are there.
    countdown: u32,
    /// Ticks since they last tried a door.
    since_door: u32,
    /// How many choices they have made.
    choices: u32,
}

/// A villager wants to go through a door, into this space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DoorEvent(pub Space);

/// Someone or something that a villager can see and must not walk into.
#[derive(Clone, Copy)]
pub(crate) struct Presence {
    pub space: Space,
    pub at: Vec2,
    pub radius_m: f32,
}

/// What a villager knows of.
pub(crate) struct Surroundings<'a> {
    pub level: &'a Skeleton,
    pub place: &'a Place,
    /// The place's villagers in order, and then any others.
    pub present: &'a [Presence],
}

impl Villager {
    /// On some open spot near one of its place's doors.
    pub(crate) fn new(level: &Skeleton, place: &Place, number: u32) -> Option<Self> {
        let (seed, plan) =
            (place.seed.stream("villagers").nth(number.into()), place.floorplan(level));
        let door = place.doors.get((seed.unit() * place.doors.len() as f32) as usize);
        let near =
            door.map_or(place.centre, |door| door.anchor.ahead(2.5 + 3.0 * seed.nth(0).unit()));
        let at = plan.nearest_open(near.xz()).or_else(|| plan.nearest_open(place.centre.xz()))?;
        Some(Self {
            place: place.id,
            number,
            space: Space::Outdoors,
            feet: at.extend(plan.height_at(at)).xzy(),
            heading: 6.0 * seed.nth(1).unit() - 3.0,
            velocity: Vec3::ZERO,
            doing: Doing::Wandering,
            way: Vec::new(),
            // They set out one by one, so that no tick has to find all their ways.
            countdown: number,
            since_door: 0,
            choices: 0,
        })
    }

    /// What they are like, and how they look, follow from this.
    pub fn seed(&self, level: &Skeleton) -> Seed {
        let place = level.places.get(self.place).map_or(Seed(0), |place| place.seed);
        place.stream("villagers").nth(self.number.into())
    }

    /// Where they can walk, if their place and their room exist.
    pub fn floorplan<'a>(&self, level: &'a Skeleton) -> Option<&'a Floorplan> {
        match self.space {
            Space::Outdoors => Some(level.places.get(self.place)?.floorplan(level)),
            space => Some(level.places.interior(space)?.floorplan()),
        }
    }

    /// As they were this long before the last tick.
    pub(crate) fn gait(&self, ago_seconds: f32) -> Gait {
        let (feet, speed) = (self.feet - self.velocity * ago_seconds, self.velocity.xz().length());
        Gait { feet, heading: self.heading, speed, ..Gait::default() }
    }

    pub(crate) fn presence(&self) -> Presence {
        Presence { space: self.space, at: self.feet.xz(), radius_m: ELBOW_ROOM_M }
    }

    pub(crate) fn tick(&mut self, around: &Surroundings<'_>) -> Option<DoorEvent> {
        let (plan, seed) = (self.floorplan(around.level)?, self.seed(around.level));
        self.since_door = self.since_door.saturating_add(1);
        let was_walking = !self.way.is_empty();
        self.walk(plan, Personality::of(seed).pace, around);
        self.countdown = self.countdown.saturating_sub(1);
        if was_walking && self.way.is_empty() {
            let whim = seed.stream("rests").nth(self.choices.into()).unit();
            self.countdown = (self.doing.rest_seconds() * (0.5 + whim) / TICK_SECONDS) as u32;
            let event = self.doing.leads_to(around.place).map(DoorEvent);
            self.since_door = if self.doing.is_at_door() { 0 } else { self.since_door };
            return event;
        }
        if self.countdown == 0 {
            self.choose(plan, seed, around);
        }
        None
    }

    fn choose(&mut self, plan: &Floorplan, seed: Seed, around: &Surroundings<'_>) {
        self.choices = self.choices.wrapping_add(1);
        let (doing, goal) = choice::best(self, seed, plan, around);
        (self.doing, self.way) = (doing, plan.way(self.feet.xz(), goal).unwrap_or_default());
        let corners = self.way.iter().rev().copied();
        let (length_m, _) =
            corners.fold((0.0, self.feet.xz()), |(sum, from), to| (sum + from.distance(to), to));
        self.countdown =
            20 + (2.0 * length_m / TICK_SECONDS) as u32 + 120 * u32::from(length_m > 0.0);
    }

    fn walk(&mut self, plan: &Floorplan, pace: f32, around: &Surroundings<'_>) {
        let here = self.feet.xz();
        let reach_m = if self.way.len() == 1 { 0.45 } else { 0.15 };
        self.way.pop_if(|corner| corner.distance(here) < reach_m);
        let onwards =
            self.way.last().map_or(Vec2::ZERO, |&corner| (corner - here).normalize_or_zero());
        // Two who meet both bear to their right.
        let others = (0..)
            .zip(around.present)
            .filter(|(number, it)| *number != self.number && it.space == self.space);
        let aside = others.map(|(number, other)| {
            let away = (here - other.at)
                .normalize_or(Vec2::X * if number < self.number { 1.0 } else { -1.0 });
            let nearness = (1.0 - here.distance(other.at) / other.radius_m).max(0.0);
            (away + onwards.perp()) * 3.0 * nearness
        });
        let wanted = (onwards + aside.sum::<Vec2>()).clamp_length_max(1.2) * pace;
        let step = self.velocity.xz().lerp(wanted, 0.25) * TICK_SECONDS;
        let step = if step.length() < 1e-5 { Vec2::ZERO } else { step };
        let free = [step, step.with_x(0.0), step.with_y(0.0)]
            .into_iter()
            .find(|&it| plan.is_open(here + it));
        let at = here + free.unwrap_or(if plan.is_open(here) { Vec2::ZERO } else { step });
        let feet = at.extend(plan.height_at(at)).xzy();
        (self.velocity, self.feet) = ((feet - self.feet) / TICK_SECONDS, feet);
        if onwards != Vec2::ZERO {
            self.heading = turned(self.heading, Anchor::on_plan(at, onwards).heading(), 0.12);
        }
    }

    /// Sets them down beyond a door.
    pub(crate) fn pass(&mut self, level: &Skeleton, DoorEvent(space): DoorEvent) {
        let Some(doorway) = level.places.doorway(self.space, space) else { return };
        self.space = space;
        let beyond = doorway.ahead(1.0).xz();
        let plan = self.floorplan(level);
        let at = plan.and_then(|plan| plan.nearest_open(beyond)).unwrap_or(beyond);
        self.feet = at.extend(plan.map_or(0.0, |plan| plan.height_at(at))).xzy();
        (self.heading, self.velocity, self.countdown) = (doorway.heading(), Vec3::ZERO, 1);
    }

    /// Their numbers, for hashing and checking.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f32> {
        let way = self.way.iter().flat_map(|corner| corner.to_array());
        let counts = [self.heading, self.countdown as f32, self.choices as f32];
        [self.feet, self.velocity].into_iter().flat_map(|it| it.to_array()).chain(counts).chain(way)
    }
}

/// Wakes the villagers of the places near a point, forgets those far from it, and ticks the rest.
/// They are kept in the order of their places.
pub(crate) fn tick(
    villagers: &mut Vec<Villager>,
    level: &Skeleton,
    near: Vec2,
    others: &[Presence],
) {
    let is_within = |place: &Place, reach_m: f32| place.bounds.distance(near) < reach_m;
    villagers
        .retain(|it| level.places.get(it.place).is_some_and(|place| is_within(place, AWAKE_M[1])));
    for place in level.places.touching(Rect::around(near, Vec2::splat(2.0 * AWAKE_M[0]))) {
        if let Err(at) = villagers.binary_search_by_key(&place.id, |it| it.place)
            && is_within(place, AWAKE_M[0])
        {
            villagers.splice(
                at..at,
                (0..place.villagers).filter_map(|number| Villager::new(level, place, number)),
            );
        }
    }
    for neighbours in villagers.chunk_by_mut(|a, b| a.place == b.place) {
        let Some(place) = level.places.get(neighbours[0].place) else { continue };
        let present: Vec<_> =
            neighbours.iter().map(Villager::presence).chain(others.iter().copied()).collect();
        for villager in neighbours {
            if let Some(event) = villager.tick(&Surroundings { level, place, present: &present }) {
                villager.pass(level, event);
            }
        }
    }
}

#[cfg(test)]
mod tests;
