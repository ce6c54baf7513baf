//! The route into a house, through the dungeon, and round the track.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::{
    Skeleton,
    places::{Door, Floorplan, Place, PlaceKind, Space, Track},
};

use super::{Bot, ways};
use crate::{
    Input, Interaction,
    car::{Car, GRIP, TOP_SPEED},
};

/// A lap that takes longer than this many ticks for each metre has gone wrong.
const TICKS_PER_M: f32 = 15.0;

impl Bot<'_> {
    /// Goes into a house and out, takes the dungeon's treasure, and drives a lap, as far as the level
    /// has those.
    pub fn errands(&mut self) {
        let level = Arc::clone(self.world.skeleton());
        let from_spawn = |place: &&Place| place.centre.distance(level.spawn) as u32;
        let homes =
            level.places.all.iter().filter(|it| it.kind != PlaceKind::Ruin && !it.doors.is_empty());
        let town = level.places.first(PlaceKind::Town);
        let places = [town.or(homes.min_by_key(from_spawn)), level.places.first(PlaceKind::Ruin)];
        for (done, place) in [0.3, 0.7].into_iter().zip(places) {
            place.into_iter().for_each(|place| self.call_at(&level, place, &place.doors[0]));
            (self.show_progress)(done);
        }
        if let Some(track) = level.ground.estate().and_then(|estate| estate.track.as_ref()) {
            self.race(&level, track);
        }
    }

    fn here(&self) -> Vec2 {
        self.world.player().feet.xz()
    }

    pub(super) fn follow_plan(&mut self, plan: &Floorplan, to: Vec2) {
        let (mut way, mut from) = (Vec::new(), self.here());
        // Points close together keep it from cutting corners.
        for corner in plan.way(from, to).into_iter().flatten().rev() {
            let steps = from.distance(corner).ceil() as u16;
            way.extend(
                (1..=steps).map(|step| from.lerp(corner, f32::from(step) / f32::from(steps))),
            );
            from = corner;
        }
        self.follow(way, |_| false);
        (0..10).for_each(|_| self.tick(Input::default()));
    }

    /// Uses what is within reach if that is what it came for.
    pub(super) fn try_using(&mut self, wanted: Interaction) -> bool {
        let is_there = self.has_time() && self.world.within_reach() == Some(wanted);
        self.report.stuck += u32::from(!is_there && self.has_time());
        self.tick(Input { interact: is_there, ..Input::default() });
        is_there
    }

    /// By the trails to the town's gate or to a node, and on by the floorplan of what is there.
    fn travel(&mut self, level: &Skeleton, place: &Place, to: Vec2) {
        let plan = place.floorplan(level);
        let gate =
            level.ground.estate().filter(|_| place.kind == PlaceKind::Town).map(|it| it.gate);
        if !plan.is_open(self.here()) {
            let way = ways::to_node(level, self.here(), gate.unwrap_or(place.centre).xz());
            self.follow(way.unwrap_or_default(), |world| plan.is_open(world.player().feet.xz()));
        }
        if !plan.is_open(self.here()) {
            let way = ways::across_country(level, self.here(), place.centre.xz());
            self.follow(way.unwrap_or_default(), |world| plan.is_open(world.player().feet.xz()));
        }
        self.follow_plan(plan, to);
    }

    fn call_at(&mut self, level: &Skeleton, place: &Place, door: &Door) {
        self.travel(level, place, door.anchor.ahead(0.7).xz());
        let Some(interior) =
            door.interior().filter(|_| self.try_using(Interaction::Door(Space::Behind(door.id))))
        else {
            return;
        };
        let far_side = interior.bounds.min + 1.5;
        self.follow_plan(
            interior.floorplan(),
            interior.chest().map_or(far_side, |it| it.ahead(1.2).xz()),
        );
        if interior.chest().is_some() && !self.world.quest().spent.contains(&crate::quest::CHEST) {
            self.try_using(Interaction::Chest);
        }
        self.follow_plan(interior.floorplan(), interior.exit.ahead(0.7).xz());
        self.report.interiors += u32::from(self.try_using(Interaction::Door(Space::Outdoors)));
        // It leaves the place by open ground, from where the coarser ways can take over.
        let gate =
            level.ground.estate().filter(|_| place.kind == PlaceKind::Town).map(|it| it.gate);
        self.follow_plan(place.floorplan(level), gate.unwrap_or(place.centre).xz());
    }

    fn race(&mut self, level: &Skeleton, track: &Track) {
        let Some(car) = self.world.car() else { return };
        if let Some(town) = level.places.first(PlaceKind::Town) {
            self.travel(level, town, track.frames[0].point(-track.width_m, 0.0).xz());
        }
        let way = ways::across_country(level, self.here(), car.position.xz());
        self.follow(way.unwrap_or_default(), |world| {
            world.within_reach() == Some(Interaction::GetIn)
        });
        if !self.try_using(Interaction::GetIn) {
            return;
        }
        let give_up = self.ticks + (TICKS_PER_M * track.length_m) as u64;
        while let Some(now) = self
            .world
            .car()
            .filter(|now| now.laps.done == car.laps.done && self.has_time() && self.ticks < give_up)
        {
            self.tick(Input { drive: racing_line(track, &now), ..Input::default() });
        }
        self.report.stuck += u32::from(self.ticks >= give_up);
        while let Some(now) = self.world.car().filter(|now| now.speed() > 0.6 && self.has_time()) {
            self.tick(Input { drive: racing_line(track, &now).with_y(-1.0), ..Input::default() });
        }
        (0..90).for_each(|_| self.tick(Input::default()));
        self.try_using(Interaction::GetOut);
    }
}

/// The controls that steer for a point of the centreline ahead, and brake in time for its bends.
pub(crate) fn racing_line(track: &Track, car: &Car) -> Vec2 {
    let (anchor, speed) = (car.anchor(), car.speed());
    let lap_m = track.nearest(car.position.xz()).lap_m;
    let aim = (track.frame_at(lap_m + 5.0 + 0.4 * speed).position - car.position).xz();
    let safe = |ahead_m: f32| {
        let curvature = track.frame_at(lap_m + ahead_m).curvature.abs();
        (0.6 * GRIP / curvature.max(1e-4) + 14.0 * ahead_m).sqrt()
    };
    let wanted = (0..40u8).map(|step| safe(2.5 * f32::from(step))).fold(TOP_SPEED, f32::min);
    // The wheels' lock narrows with speed, so it takes more of it to turn as much.
    let steer = anchor.facing.angle_to(aim) * (1.5 + 0.22 * speed);
    Vec2::new(steer, 0.7 * (wanted - speed)).clamp(-Vec2::ONE, Vec2::ONE)
}
