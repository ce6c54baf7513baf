//! How a running level asks for a new layout, and goes over to it.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::{
    Rect, Skeleton,
    layout::{RegenerateError, Regeneration, RegenerationKind},
    places::Space,
};

use super::{World, WorldEvent};
use crate::{COMMIT_TICKS, car::Car, regeneration::Pending};

impl World {
    /// One that is asked for while another is under way is ignored.
    pub(super) fn start_regeneration(&mut self, kind: RegenerationKind) {
        let step = match self.player.space {
            Space::Outdoors => self.skeleton.regeneration_at(self.player.feet.xz(), kind),
            Space::Behind(_) => Err(RegenerateError::Indoors),
        };
        match step {
            _ if self.regeneration.is_some() => {}
            Ok(step) => self.commit_after(step, COMMIT_TICKS),
            Err(error) => self.events.push(WorldEvent::NotRegenerated(error)),
        }
    }

    pub(super) fn commit_after(&mut self, step: Regeneration, ticks: u64) {
        let (level, pool) = (Arc::clone(&self.skeleton), self.streamer.thread_pool());
        self.regeneration = Some(Pending::start(level, step, self.ticks + ticks, pool));
    }

    /// Returns false if one is due and not finished.
    pub(super) fn commit_regeneration(&mut self) -> bool {
        let Some(pending) = self.regeneration.as_ref().filter(|pending| pending.due == self.ticks)
        else {
            return true;
        };
        let Some(outcome) = pending.take() else { return false };
        self.regeneration = None;
        let event = match outcome {
            Ok((level, changes)) => {
                self.streamer.change_level(&level, changes, self.on_the_land().xz());
                self.take_up(level);
                WorldEvent::Regenerated
            }
            Err(error) => WorldEvent::NotRegenerated(error),
        };
        self.events.push(event);
        true
    }

    /// Goes over to a new layout. The villagers of a hamlet that moved wake again where it is now.
    fn take_up(&mut self, level: Arc<Skeleton>) {
        let old = std::mem::replace(&mut self.skeleton, Arc::clone(&level));
        self.villagers.retain(|villager| {
            let [was, is] =
                [&old, &level].map(|it| it.places.get(villager.place).map(|place| &place.solids));
            was == is
        });
        let is_moved = |car: &Car| {
            old.ground.height_at(car.position.xz()) != level.ground.height_at(car.position.xz())
        };
        if let Some((car, shape)) = self.car.filter(is_moved).zip(level.places.car.as_ref()) {
            let is_built_on =
                level.places.solids(Rect::around(car.position.xz(), Vec2::ONE)).next().is_some();
            let home = Car::on_the_grid(&level).filter(|_| is_built_on && !car.is_driven);
            let seated = || car.seated(shape, car.anchor(), |at| level.ground.height_at(at));
            self.car = Some(Car { laps: car.laps, ..home.unwrap_or_else(seated) });
        }
        self.furnish();
    }
}
