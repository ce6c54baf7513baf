//! What the player can use: doors, the dungeon's chest, and the car.

use glam::{Vec2, Vec3, Vec3Swizzles};
use talweg_worldgen::{Anchor, Rect, places::Space};

use crate::{Player, World, WorldEvent, physics::Physics, quest};

/// A door is used from within this distance of a point just before it, and the car or a chest from
/// within that of its middle.
const DOOR_M: f32 = 1.5;
const THING_M: f32 = 3.2;
/// The player comes out this far from a door, which leaves room for the camera behind.
const BEYOND_M: f32 = 1.7;
/// The car can be left below this many metres a second.
const STOPPED: f32 = 1.0;

/// What [`Input::interact`](crate::Input::interact) would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interaction {
    /// Go through a door, into this space.
    Door(Space),
    /// Nothing, as the door here is only for show.
    Locked,
    /// Take the treasure.
    Chest,
    /// Get into the car.
    GetIn,
    /// Get out of it.
    GetOut,
}

impl World {
    /// What the player can use where they are.
    pub fn within_reach(&self) -> Option<Interaction> {
        let (level, Player { feet, space, .. }) = (self.skeleton(), *self.player());
        let is_at = |threshold: &Anchor| threshold.ahead(0.6).distance(feet) < DOOR_M;
        if let Some(interior) = level.places.interior(space) {
            let is_full = !self.quest().spent.contains(&quest::CHEST);
            let chest =
                interior.chest().filter(|it| is_full && it.position.distance(feet) < THING_M);
            return chest
                .map(|_| Interaction::Chest)
                .or(is_at(&interior.exit).then_some(Interaction::Door(Space::Outdoors)));
        }
        match self.car {
            Some(car) if car.is_driven => return self.way_out().map(|_| Interaction::GetOut),
            Some(car) if car.position.distance(feet) < THING_M => return Some(Interaction::GetIn),
            _ => {}
        }
        let mut doors =
            level.places.touching(Rect::around(feet.xz(), Vec2::ONE)).flat_map(|it| &it.doors);
        let door = doors.find(|door| is_at(&door.anchor))?;
        Some(if door.opens() {
            Interaction::Door(Space::Behind(door.id))
        } else {
            Interaction::Locked
        })
    }

    /// Free ground beside the car, if that has stopped.
    fn way_out(&self) -> Option<Vec3> {
        let car = self.car.filter(|car| car.velocity.length() < STOPPED)?;
        let half = self.skeleton().places.car.as_ref()?.bounds.max;
        let sides = [Vec3::NEG_X, Vec3::X, Vec3::Z, Vec3::NEG_Z]
            .map(|way| car.anchor().point(way * (half + 0.7)));
        let stood = sides.into_iter().map(|at| at.with_y(self.outdoors.floor(at, 1.2)));
        stood
            .into_iter()
            .find(|&at| self.outdoors.allows(at.xz()) && Player::fits(at, &self.outdoors))
    }

    pub(super) fn interact(&mut self) {
        match self.within_reach() {
            Some(Interaction::Door(space)) => self.go_through(space),
            Some(Interaction::Chest) => {
                let event = self.quest.open_chest();
                self.events.push(event);
            }
            Some(Interaction::GetIn) => self.set_driven(true),
            Some(Interaction::GetOut) => {
                let (feet, heading) =
                    (self.way_out().unwrap_or(self.player.feet), self.player.heading);
                self.set_driven(false);
                self.put_player(Space::Outdoors, feet, heading);
            }
            Some(Interaction::Locked) => {}
            None => self.events.extend(self.car.filter(|car| car.is_driven).map(|car| {
                match car.velocity.length() < STOPPED {
                    true => WorldEvent::NoRoomToGetOut,
                    false => WorldEvent::TooFastToGetOut,
                }
            })),
        }
    }

    fn go_through(&mut self, space: Space) {
        let Some(doorway) = self.skeleton().places.doorway(self.player.space, space) else {
            return;
        };
        let (level, wanted) = (self.skeleton(), doorway.ahead(BEYOND_M).xz());
        let feet = match level.places.interior(space) {
            Some(interior) => {
                interior.floorplan().nearest_open(wanted).unwrap_or(wanted).extend(0.0).xzy()
            }
            None => level.ground.point_at(wanted),
        };
        self.put_player(space, feet, doorway.heading());
        self.events.push(WorldEvent::Entered(space));
    }

    /// Sets the player down on foot in any space that the level has. Unlike [`World::teleport`], this is
    /// not recorded.
    pub fn set_down(&mut self, space: Space, anchor: Anchor) {
        self.set_driven(false);
        self.put_player(space, anchor.position, anchor.heading());
    }

    /// Sets the player down at rest, with nothing to draw between there and where they were.
    fn put_player(&mut self, space: Space, ground: Vec3, heading: f32) {
        self.player =
            Player { space, heading, walked_m: self.player.walked_m, ..Player::at(ground) };
        self.previous.0 = self.player;
        self.furnish();
    }

    fn set_driven(&mut self, is_driven: bool) {
        for car in self.car.iter_mut().filter(|car| car.is_driven != is_driven) {
            (car.is_driven, car.velocity, car.spin, car.laps.running) =
                (is_driven, Vec3::ZERO, Vec3::ZERO, None);
        }
        self.furnish();
    }

    /// Gives the physics the room that the player is in, and the car if it is parked.
    pub(super) fn furnish(&mut self) {
        let places = &self.skeleton.places;
        self.indoors =
            places.interior(self.player.space).map(|interior| Physics::indoors(interior.solids()));
        let parked = self.car.filter(|car| !car.is_driven).zip(places.car.as_ref());
        self.outdoors.park(parked.map(|(car, shape)| car.solid(shape)));
    }
}
