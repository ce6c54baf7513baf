//! What can be read from a running level: for drawing it, saving it and comparing it.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use talweg_worldgen::{Seed, Skeleton, discovery::Discovery, figure::Gait, places::Space};

use super::{TICK_SECONDS, World};
use crate::{
    Motion, Player, Quest, Streamer, Viewer, car::Car, player::turned, regeneration::Pending,
    villagers::Villager,
};

impl World {
    /// What the player has seen, since [`World::discover`].
    pub fn discovery(&self) -> Option<&Discovery> {
        self.discovery.as_ref()
    }

    /// What the player has done.
    pub fn quest(&self) -> &Quest {
        &self.quest
    }

    /// The rest of the simulated state.
    pub fn motion(&self) -> Motion {
        let under_way = |pending: &Pending| (pending.step, (pending.due - self.ticks) as u8);
        let regeneration = self.regeneration.as_ref().map(under_way);
        Motion { ticks: self.ticks, player: self.player, regeneration, car: self.car }
    }

    /// The player after the last tick.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// Where the player is on the land. Indoors, that is the door that they went in by.
    pub fn on_the_land(&self) -> Vec3 {
        self.player.outdoors(&self.skeleton)
    }

    /// The car after the last tick.
    pub fn car(&self) -> Option<Car> {
        self.car
    }

    /// The car as this frame should draw it.
    pub fn drawn_car(&self) -> Option<Car> {
        Some(self.previous.1?.towards(&self.car?, self.spare_seconds / TICK_SECONDS))
    }

    /// The villagers of the places near the player.
    pub fn villagers(&self) -> &[Villager] {
        &self.villagers
    }

    /// A villager as this frame should draw them.
    pub fn gait_of(&self, villager: &Villager) -> Gait {
        villager.gait(TICK_SECONDS - self.spare_seconds)
    }

    /// The player as this frame should draw them, between the last two ticks.
    pub fn gait(&self) -> Gait {
        let (from, to, share) = (&self.previous.0, &self.player, self.spare_seconds / TICK_SECONDS);
        let stepped_m = to.walked_m - from.walked_m;
        Gait {
            feet: from.feet.lerp(to.feet, share),
            heading: turned(from.heading, to.heading, share),
            speed: from.velocity.xz().lerp(to.velocity.xz(), share).length(),
            walked_m: from.walked_m + stepped_m * f64::from(share),
            flight: (!to.standing).then_some(to.velocity.y),
        }
    }

    /// The height of what a foot would rest on near a point by the player, or else of that point.
    pub fn floor(&self, point: Vec3) -> f32 {
        self.physics().floor(point, 0.9)
    }

    /// The player, as something that ground streams round.
    pub fn viewer(&self) -> Viewer {
        match self.player.space {
            Space::Outdoors => Viewer {
                position: self.gait().feet.xz(),
                velocity: self.player.velocity.xz(),
                facing: Vec2::ZERO,
            },
            Space::Behind(_) => Viewer { position: self.on_the_land().xz(), ..Viewer::default() },
        }
    }

    /// The level.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// What has streamed in.
    pub fn streamer(&self) -> &Streamer {
        &self.streamer
    }

    /// What has streamed in, to take its events or to stream round other viewers.
    pub fn streamer_mut(&mut self) -> &mut Streamer {
        &mut self.streamer
    }

    /// Equal for two worlds whose simulated state is the same to the bit.
    pub fn state_hash(&self) -> u64 {
        let Player { space, feet, velocity, heading, standing, walked_m } = self.player;
        let floats =
            [feet.to_array(), velocity.to_array(), [heading, f32::from(standing), 0.0]].concat();
        let others = self
            .car
            .iter()
            .flat_map(Car::numbers)
            .chain(self.villagers.iter().flat_map(Villager::numbers));
        let spaces =
            self.villagers.iter().map(|it| it.space).chain([space]).filter_map(
                |space| match space {
                    Space::Behind(door) => Some(i64::from(door.place) << 16 | i64::from(door.door)),
                    Space::Outdoors => None,
                },
            );
        let laps =
            self.car.iter().flat_map(|car| [car.laps.last, car.laps.best]).flatten().map(i64::from);
        let words = floats.into_iter().chain(others).map(|value| i64::from(value.to_bits()));
        let words = words.chain([walked_m.to_bits() as i64]).chain(spaces).chain(laps);
        let under_way = self.regeneration.as_ref().map(|pending| &pending.step);
        let steps = self.skeleton.layout.history.iter().chain(under_way);
        let steps =
            steps.flat_map(|step| [step.tile.q.into(), step.tile.r.into(), step.kind as i64]);
        let Quest { inventory, spent, is_finished } = &self.quest;
        let done = inventory.iter().map(|item| Seed(0).stream(item).0);
        let done = done.chain(spent.iter().map(|&id| id.into())).chain(is_finished.then_some(-1));
        words.chain(steps).chain(done).fold(Seed(self.ticks as i64), Seed::nth).0 as u64
    }
}
