//! Short spells of all that a player can do, for long soaks.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use talweg_worldgen::{Seed, layout::RegenerationKind, places::Space};

use super::Bot;
use crate::{Input, Interaction};

impl Bot<'_> {
    /// Does one thing at random, and spends the rest of its time wandering or driving from there: a
    /// leap to a trail, a regeneration, going through a door, or getting into the car.
    pub fn make_mischief(&mut self, seed: Seed) {
        let (level, draw) = (Arc::clone(self.world.skeleton()), |what: &str, count: usize| {
            (seed.stream(what).unit() * count as f32) as usize
        });
        match draw("deed", 6) {
            0 => {
                let points: Vec<_> = level.layout.trails().flatten().collect();
                points
                    .get(draw("trail", points.len()))
                    .into_iter()
                    .for_each(|it| self.world.teleport(it.xz()));
            }
            1 => {
                let kind = [RegenerationKind::Here, RegenerationKind::Fear][draw("kind", 2)];
                self.tick(Input { regenerate: Some(kind), ..Input::default() });
            }
            2 | 3 => {
                let place = level.places.all.get(draw("place", level.places.all.len()));
                let door = place.and_then(|it| it.doors.get(draw("door", it.doors.len())));
                door.into_iter().for_each(|door| self.use_from(door.anchor.ahead(1.0)));
            }
            4 => self
                .world
                .car()
                .into_iter()
                .for_each(|car| self.use_from(car.anchor().point(Vec3::X * 2.0))),
            _ => {}
        }
        if self.world.car().is_some_and(|car| car.is_driven) {
            return self.joyride(seed);
        }
        self.wander(seed);
        if let Some(interior) =
            level.places.interior(self.world.player().space).filter(|_| draw("leave", 2) == 0)
        {
            self.most_ticks += 3600;
            self.follow_plan(interior.floorplan(), interior.exit.ahead(0.7).xz());
            self.report.interiors += u32::from(self.try_using(Interaction::Door(Space::Outdoors)));
        }
    }

    fn use_from(&mut self, spot: Vec3) {
        if self
            .world
            .skeleton()
            .passability(&talweg_worldgen::Rect::around(spot.xz(), Vec2::splat(4.0)))
            .allows(spot.xz())
        {
            self.world.teleport(spot.xz());
            (0..20).for_each(|_| self.tick(Input::default()));
            self.tick(Input { interact: true, ..Input::default() });
        }
    }

    fn joyride(&mut self, seed: Seed) {
        while self.has_time() {
            let whim = seed.nth(self.ticks as i64 / 150);
            let (steer, throttle) =
                (2.0 * whim.unit() - 1.0, if whim.nth(0).unit() < 0.2 { -1.0 } else { 1.0 });
            self.tick(Input {
                drive: Vec2::new(steer * steer * steer, throttle),
                ..Input::default()
            });
        }
    }
}
