//! The land in a rapier world that a game shares: its own bodies, any number of walkers, no quest.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Vec2, Vec3Swizzles};
use rapier3d::prelude::*;
use rayon::ThreadPool;
use talweg_worldgen::{ChunkKey, Skeleton, config::Refusal};

use super::{CELLS, Physics, REACH_M, cells_round};
use crate::{Input, Player, StreamSettings, Streamer, TICK_SECONDS, Viewer};

/// A level's ground, streamed round any viewers into one lasting rapier world.
///
/// It has no key, Fear, inventory or regeneration, and no player of its own: a game keeps its
/// [`Player`]s and moves each with [`Arena::walk`]. Colliders go in as they arrive, so unlike a
/// [`World`](crate::World) it does not promise the same bits on every run.
pub struct Arena {
    level: Arc<Skeleton>,
    streamer: Streamer,
    physics: Physics,
    /// The colliders of each square of ground that is in the rapier world.
    held: BTreeMap<ChunkKey, Vec<ColliderHandle>>,
    /// Bodies that are disabled until there is ground under them again.
    waiting: Vec<RigidBodyHandle>,
}

impl Arena {
    /// Walkers pass through sensors, and through any collider whose filter leaves this group out.
    pub const WALKERS: Group = Group::GROUP_32;

    /// Ground is made on `pool`, or else on rayon's global pool.
    pub fn new(
        level: Arc<Skeleton>,
        settings: &StreamSettings,
        pool: Option<Arc<ThreadPool>>,
    ) -> Result<Self, Refusal> {
        let mut physics = Physics::new(&level.solids);
        physics.world.integration_parameters.dt = TICK_SECONDS;
        let solids = std::mem::take(&mut physics.solids);
        insert(&mut physics.world, &solids);
        let streamer = Streamer::new(Arc::clone(&level), settings, pool)?;
        Ok(Self { level, streamer, physics, held: BTreeMap::new(), waiting: Vec::new() })
    }

    /// Streams round the viewers, and steps rapier by [`TICK_SECONDS`]. Never blocks.
    ///
    /// A dynamic body with no ground [ready](Self::is_ready) round it waits where it is, and does
    /// not fall through. To keep one going far from any player, give it a viewer of its own.
    pub fn tick(&mut self, viewers: &[Viewer]) {
        self.streamer.update(viewers, TICK_SECONDS);
        self.follow_streamer(viewers);
        self.hold_stranded_bodies();
        self.physics.world.step();
    }

    /// The same, after blocking until the ground is ready at every viewer.
    pub fn tick_when_ready(&mut self, viewers: &[Viewer]) {
        let is_solid =
            |streamer: &Streamer| viewers.iter().all(|it| streamer.is_solid(it.position));
        if !is_solid(&self.streamer) {
            self.streamer.wait(viewers, is_solid);
        }
        self.tick(viewers);
    }

    /// Whether the rapier world has all the ground and obstacles within 20 m of a point.
    pub fn is_ready(&self, point: Vec2) -> bool {
        cells_round(point).all(|key| self.held.contains_key(&key))
    }

    /// A walker at rest on the ground at a point.
    pub fn player_at(&self, point: Vec2) -> Player {
        Player::at(self.level.ground.point_at(point))
    }

    /// Moves a walker by one tick, among the land's colliders and the game's, and within the window.
    ///
    /// Returns false, and leaves them as they were, if the ground there is not ready.
    pub fn walk(&self, player: &mut Player, input: Input) -> bool {
        let is_ready = self.is_ready(player.feet.xz());
        if is_ready {
            *player = player.after(input, &self.physics, &self.level.window);
        }
        is_ready
    }

    /// The rapier world, for rays and other queries. The land's colliders have no parent body.
    pub fn rapier(&self) -> &PhysicsWorld {
        &self.physics.world
    }

    /// The rapier world, to add to. Queries and walkers see a change after the next tick.
    pub fn rapier_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.physics.world
    }

    /// What has streamed in.
    pub fn streamer(&self) -> &Streamer {
        &self.streamer
    }

    /// What has streamed in, to take its events.
    pub fn streamer_mut(&mut self) -> &mut Streamer {
        &mut self.streamer
    }

    fn follow_streamer(&mut self, viewers: &[Viewer]) {
        let Physics { world, ground, .. } = &mut self.physics;
        for (key, colliders) in
            self.held.extract_if(.., |&key, _| self.streamer.collider(key).is_none())
        {
            ground.remove(&key);
            colliders.into_iter().for_each(|collider| drop(world.remove_collider(collider)));
        }
        for key in viewers.iter().flat_map(|it| ChunkKey::within(it.position, REACH_M, 0, CELLS)) {
            if let Some(slab) = self.streamer.collider(key).filter(|_| !ground.contains_key(&key)) {
                self.held.insert(key, insert(world, &slab.shapes));
                ground.insert(key, Arc::clone(slab));
            }
        }
    }

    fn hold_stranded_bodies(&mut self) {
        let (bodies, held) = (&mut self.physics.world.bodies, &self.held);
        let has_ground = |body: &RigidBody| {
            cells_round(body.translation().xz()).all(|key| held.contains_key(&key))
        };
        for handle in self
            .waiting
            .extract_if(.., |&mut it| bodies.get(it).is_none_or(has_ground))
            .collect::<Vec<_>>()
        {
            bodies.get_mut(handle).into_iter().for_each(|body| body.set_enabled(true));
        }
        let first = self.waiting.len();
        let moving = bodies.iter().filter(|(_, body)| body.is_dynamic() && body.is_enabled());
        self.waiting.extend(moving.filter(|(_, body)| !has_ground(body)).map(|(handle, _)| handle));
        self.waiting[first..].iter().for_each(|&handle| bodies[handle].set_enabled(false));
    }
}

fn insert(world: &mut PhysicsWorld, shapes: &[(Pose, SharedShape)]) -> Vec<ColliderHandle> {
    let collider =
        |(at, shape): &(Pose, SharedShape)| ColliderBuilder::new(shape.clone()).position(*at);
    shapes.iter().map(|shape| world.insert_collider(collider(shape), None)).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// The greybox's ground is level at height 0, and clear round this point.
    const CLEAR: Vec2 = Vec2::new(-70.0, -70.0);

    fn arena() -> Arena {
        Arena::new(Arc::new(Skeleton::greybox()), &StreamSettings::default(), None).unwrap()
    }

    fn viewer(position: Vec2) -> [Viewer; 1] {
        [Viewer { position, ..Viewer::default() }]
    }

    #[test]
    fn a_body_waits_for_its_ground_rests_on_it_and_outlasts_it() {
        let (mut arena, far) = (arena(), Vec2::new(900.0, 0.0));
        let body = RigidBodyBuilder::dynamic().translation(Vec3::new(far.x, 3.0, far.y));
        let (body, _) = arena.rapier_mut().insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
        for (at, height_m) in [(CLEAR, 3.0), (far, 0.5), (CLEAR, 0.5), (far, 0.5)] {
            (0..120).for_each(|_| arena.tick_when_ready(&viewer(at)));
            let found_m = arena.rapier().bodies[body].translation().y;
            assert!((found_m - height_m).abs() < 0.02, "{found_m} with the viewer at {at}");
            assert_eq!(arena.is_ready(far), at == far);
            assert!(arena.held.len() < 30);
        }
    }

    #[test]
    fn a_walker_is_stopped_by_the_games_wall_and_not_by_its_sensors_or_ghosts() {
        let mut arena = arena();
        let wall = |east_m: f32| {
            ColliderBuilder::cuboid(0.5, 3.0, 9.0).translation(Vec3::new(
                CLEAR.x + east_m,
                0.0,
                CLEAR.y,
            ))
        };
        let ghost =
            wall(4.0).collision_groups(InteractionGroups::all().with_filter(!Arena::WALKERS));
        for collider in [wall(2.0).sensor(true), ghost, wall(7.0)] {
            arena.rapier_mut().insert_collider(collider, None);
        }
        let (mut player, east) =
            (arena.player_at(CLEAR), Input { direction: Vec2::X, ..Input::default() });
        assert!(!arena.walk(&mut player, east));
        for _ in 0..180 {
            arena.tick_when_ready(&viewer(player.feet.xz()));
            assert!(arena.walk(&mut player, east));
        }
        assert!((player.feet.x - CLEAR.x - 6.13).abs() < 0.03, "{player:?}");
    }
}
