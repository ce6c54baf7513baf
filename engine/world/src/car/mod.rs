//! A car on four sprung rays.
//!
//! Each tick steps a rapier world of its own, which holds just the car and what is near it. So all of
//! the car's state is here, and a saved drive goes on exactly as it would have.

mod laps;

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use rapier3d::{
    control::{DynamicRayCastVehicleController, WheelTuning},
    parry::bounding_volume::{Aabb, BoundingVolume},
    prelude::*,
};
use serde::{Deserialize, Serialize};
use talweg_worldgen::{Anchor, Skeleton, Solid, math::mix, model::Bounds, places::CarShape};

use crate::{TICK_SECONDS, physics::Physics};
pub use laps::Laps;

/// Metres a second.
pub const TOP_SPEED: f32 = 38.0;
/// Metres a second squared: of the tyres' grip, the engine from rest, and the brakes.
pub(crate) const GRIP: f32 = 15.0;
const THRUST: f32 = 8.5;
const BRAKING: f32 = 13.0;
const GRAVITY: f32 = 9.81;

const MASS_KG: f32 = 1100.0;
/// A spring's length with no load, and its force for each metre and each kilogram of the car.
const SPRING_M: f32 = 0.4;
const STIFFNESS: f32 = 26.0;
/// Its length at rest on level ground.
const LADEN_M: f32 = SPRING_M - GRAVITY / (4.0 * STIFFNESS);
/// The most that the front wheels turn, in radians.
const LOCK: f32 = 0.6;

/// The height of the body above the ground at rest. It clears what the springs can take.
pub(crate) fn underside_m(shape: &CarShape) -> f32 {
    0.3 * shape.bounds.max.y
}

/// All of a car's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Car {
    /// The origin of its own space, which is on the ground when it is at rest.
    pub position: Vec3,
    /// Its turn.
    pub rotation: Quat,
    /// Metres a second.
    pub velocity: Vec3,
    /// Radians a second.
    pub spin: Vec3,
    /// The front wheels' angle to the right.
    pub steering: f32,
    /// How far its wheels have rolled, within one turn.
    pub rolled: f32,
    /// How far each wheel hangs below its place at rest, along the body's own down axis.
    pub drops_m: [f32; 4],
    /// Whether the player is in it.
    pub is_driven: bool,
    /// Its times on the track.
    pub laps: Laps,
}

impl Car {
    /// At the front of the start grid, if the level has a track.
    pub(crate) fn on_the_grid(level: &Skeleton) -> Option<Self> {
        let (track, shape) = (level.ground.estate()?.track.as_ref()?, level.places.car.as_ref()?);
        Some(Self::default().seated(shape, track.grid(0), |at| track.height_at(at)))
    }

    /// At rest on ground of this height, with each tyre touching it.
    pub(crate) fn seated(
        self,
        shape: &CarShape,
        anchor: Anchor,
        height_at: impl Fn(Vec2) -> f32,
    ) -> Self {
        let under = |own: Vec3| anchor.point(own).with_y(height_at(anchor.point(own).xz()));
        let [ahead, behind, right, left] =
            [vec3(0.0, 0.0, -1.2), vec3(0.0, 0.0, 1.2), Vec3::X, -Vec3::X].map(under);
        let (back, up) =
            ((behind - ahead).normalize(), (behind - ahead).cross(right - left).normalize());
        let rotation = Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back));
        let position = (ahead + behind + right + left) / 4.0;
        let drops_m = shape.wheels.each_ref().map(|wheel| {
            let tread = position + rotation * (wheel.hub - Vec3::Y * wheel.radius_m);
            (tread.y - height_at(tread.xz())) * up.y
        });
        Self { position, rotation, drops_m, velocity: Vec3::ZERO, spin: Vec3::ZERO, ..self }
    }

    /// From its own space to the world.
    pub fn placement(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    /// From a wheel at rest in the car's own space to where that wheel is in the world.
    pub fn wheel_placement(&self, shape: &CarShape, wheel: usize) -> Affine3A {
        let hub = shape.wheels[wheel].hub;
        let steering = if hub.z < 0.0 { self.steering } else { 0.0 };
        let turn = Quat::from_rotation_y(-steering) * Quat::from_rotation_x(-self.rolled);
        self.placement()
            * Affine3A::from_rotation_translation(turn, hub - Vec3::Y * self.drops_m[wheel])
            * Affine3A::from_translation(-hub)
    }

    /// Where it is and the way it points, as if it were upright.
    pub fn anchor(&self) -> Anchor {
        Anchor {
            position: self.position,
            facing: (self.rotation * Vec3::NEG_Z).xz().normalize_or(Vec2::NEG_Y),
        }
    }

    /// Metres a second, negative in reverse.
    pub fn speed(&self) -> f32 {
        self.velocity.dot(self.rotation * Vec3::NEG_Z)
    }

    /// A share of the way to its next state.
    pub(crate) fn towards(&self, next: &Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(next.position, share),
            rotation: self.rotation.lerp(next.rotation, share),
            rolled: crate::player::turned(self.rolled, next.rolled, share),
            drops_m: std::array::from_fn(|i| mix(self.drops_m[i], next.drops_m[i], share)),
            ..*next
        }
    }

    /// Its body, for the player to walk into.
    pub(crate) fn solid(&self, shape: &CarShape) -> Solid {
        let own = shape.bounds.solid();
        Solid { centre: self.position + self.rotation * own.centre, rotation: self.rotation, ..own }
    }

    /// The state one tick later. `controls` steer to the right in x, and drive forwards in y.
    pub(crate) fn after(self, controls: Vec2, shape: &CarShape, physics: &Physics) -> Self {
        let controls = if controls.is_finite() {
            controls.clamp(-Vec2::ONE, Vec2::ONE) + 0.0
        } else {
            Vec2::ZERO
        };
        let speed = self.speed();
        // At speed the wheels turn no further than the tyres can follow.
        let lock = (1.25 * GRIP * 0.6 * shape.bounds.size().z / (speed * speed + 1.0)).min(LOCK);
        let steering = mix(self.steering, controls.x * lock, 0.14);
        let steering = if steering.abs() < 1e-5 { 0.0 } else { steering };
        let mut next = Self { steering, ..self }.stepped(controls.y, shape, physics);
        // Once it has settled, the handbrake holds it quite still.
        if controls.y == 0.0
            && [&self, &next].iter().all(|it| it.velocity.length() < 0.1 && it.spin.length() < 0.03)
        {
            next = Self { steering, velocity: Vec3::ZERO, spin: Vec3::ZERO, ..self };
        }
        next.rolled = (self.rolled + speed * TICK_SECONDS / shape.wheels[0].radius_m)
            .rem_euclid(std::f32::consts::TAU);

        // It keeps to the mask of barriers, as the player does.
        let lead =
            (next.position - self.position).xz().normalize_or_zero() * 0.3 * shape.bounds.size().z;
        let allows = |car: &Self| {
            physics.allows(car.position.xz()) && physics.allows(car.position.xz() + lead)
        };
        if physics.allows(self.position.xz()) && !allows(&next) {
            next.position = self.position.with_y(next.position.y);
            next.velocity *= vec3(-0.15, 1.0, -0.15);
        }
        let down = next.rotation * Vec3::NEG_Y;
        if down.y > -0.4 && next.velocity.length() < 1.5 {
            let floor = |at: Vec2| physics.floor(vec3(at.x, next.position.y, at.y), 2.5);
            return next.seated(shape, next.anchor(), floor);
        }
        next.drops_m = shape.wheels.each_ref().map(|wheel| {
            let top = next.placement().transform_point3(wheel.hub + Vec3::Y * LADEN_M);
            let hit = physics.ray(top, down, SPRING_M + wheel.radius_m);
            hit.map_or(SPRING_M, |(ground_m, _)| ground_m - wheel.radius_m) - LADEN_M
        });
        next
    }

    fn stepped(self, throttle: f32, shape: &CarShape, physics: &Physics) -> Self {
        let mut world = PhysicsWorld::new();
        let near = Aabb::from_half_extents(self.position, Vec3::splat(5.0));
        for collider in physics.colliders().filter(|it| it.compute_aabb().intersects(&near)) {
            let own = ColliderBuilder::new(collider.shared_shape().clone())
                .position(*collider.position());
            world.insert_collider(own, None);
        }
        // Rays see these only after a step, and so do not see the car.
        world.step();

        // Its weight is carried low.
        let hull = Bounds { min: shape.bounds.min.with_y(underside_m(shape)), ..shape.bounds };
        let (size, half) = (shape.bounds.size(), hull.size() / 2.0);
        let inertia = MASS_KG / 12.0 * (Vec3::splat(size.length_squared()) - size * size);
        let weight = MassProperties::new(Vec3::Y * (0.4 - hull.centre().y), MASS_KG, inertia);
        let collider =
            ColliderBuilder::round_cuboid(half.x - 0.1, half.y.max(0.15) - 0.1, half.z - 0.1, 0.1)
                .translation(hull.centre())
                .friction(0.1)
                .mass_properties(weight);
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(self.position, self.rotation))
            .linvel(self.velocity)
            .angvel(self.spin)
            .linear_damping(0.03)
            .angular_damping(0.8);
        let (handle, _) = world.insert(body, collider);

        let mut vehicle = self.suspended(handle, throttle, shape);
        let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = &mut world;
        let queries = broad_phase.as_query_pipeline_mut(
            narrow_phase.query_dispatcher(),
            bodies,
            colliders,
            QueryFilter::default(),
        );
        vehicle.update_vehicle(TICK_SECONDS, queries);
        let is_planted = vehicle.wheels().iter().all(|wheel| wheel.raycast_info().is_in_contact);
        if throttle == 0.0 && is_planted && self.velocity.length() < 0.5 {
            // The handbrake also holds against this tick's gravity, or the car would creep downhill.
            let (body, up) = (&mut world.bodies[handle], self.rotation * Vec3::Y);
            let held =
                body.linvel().project_onto(up) + (Vec3::Y * GRAVITY * TICK_SECONDS).reject_from(up);
            body.set_linvel(held, true);
        }
        world.step();
        let body = &world.bodies[handle];
        let Pose { translation: position, rotation, .. } = *body.position();
        Self {
            position,
            rotation: rotation.normalize(),
            velocity: body.linvel(),
            spin: body.angvel(),
            ..self
        }
    }

    /// Its wheels for one tick. Against its motion the throttle brakes.
    fn suspended(
        &self,
        body: RigidBodyHandle,
        throttle: f32,
        shape: &CarShape,
    ) -> DynamicRayCastVehicleController {
        let tuning = WheelTuning {
            suspension_stiffness: STIFFNESS,
            suspension_compression: 2.6,
            suspension_damping: 3.2,
            max_suspension_travel: SPRING_M,
            side_friction_stiffness: 1.0,
            friction_slip: 1.25 * GRIP / GRAVITY,
            max_suspension_force: 40.0 * MASS_KG,
        };
        let (mut vehicle, speed) = (DynamicRayCastVehicleController::new(body), self.speed());
        let top_speed = if throttle < 0.0 { 9.0 } else { TOP_SPEED };
        let (thrust, braking) = match () {
            _ if throttle * speed < -0.5 => (0.0, BRAKING * throttle.abs()),
            // With no throttle it rolls on, and at walking pace the handbrake takes over.
            _ if throttle == 0.0 => (0.0, if speed.abs() < 4.0 { BRAKING } else { 1.8 }),
            _ => {
                (THRUST * throttle * (1.0 - speed * speed / (top_speed * top_speed)).max(0.0), 0.0)
            }
        };
        for own in &shape.wheels {
            let top = own.hub + Vec3::Y * LADEN_M;
            let wheel =
                vehicle.add_wheel(top, Vec3::NEG_Y, Vec3::X, SPRING_M, own.radius_m, &tuning);
            wheel.steering = if own.hub.z < 0.0 { -self.steering } else { 0.0 };
            // With more grip behind, it runs wide rather than spins.
            wheel.friction_slip *= if own.hub.z < 0.0 { 1.0 } else { 1.35 };
            (wheel.engine_force, wheel.brake) =
                (thrust * MASS_KG / 4.0, braking * MASS_KG / 4.0 * TICK_SECONDS);
        }
        vehicle
    }

    /// Its numbers, for hashing and checking.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f32> + use<> {
        let vectors = [
            self.position,
            self.velocity,
            self.spin,
            vec3(self.steering, self.rolled, self.is_driven.into()),
        ];
        vectors
            .into_iter()
            .flat_map(|it| it.to_array())
            .chain(self.rotation.to_array())
            .chain(self.drops_m)
    }
}
