//! A kinematic capsule that walks, sprints, jumps and steps up.
//!
//! A tick moves it across and then up or down, as two separate sweeps. In one sweep a jump's rise
//! would let it glide up slopes that it may not climb.
//!
//! It also keeps to the level's mask of barriers, in the air too: it stops at the brink of a cliff
//! or a bank, and at the depth of its waist.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::{
    control::{CharacterLength, KinematicCharacterController},
    prelude::*,
};
use serde::{Deserialize, Serialize};
pub use talweg_worldgen::passability::SLOPE_LIMIT_DEG;
use talweg_worldgen::{Rect, Skeleton, layout::RegenerationKind, places::Space};

use crate::{TICK_SECONDS, physics::Physics};

/// Metres a second on level ground.
pub const WALK_SPEED: f32 = 3.6;
/// Metres a second on level ground.
pub const SPRINT_SPEED: f32 = 7.0;
/// The time constant with which speed eases towards what the input asks for.
pub const EASE_SECONDS: f32 = 0.08;
/// How high a jump lifts the feet.
pub const JUMP_HEIGHT_M: f32 = 1.0;
/// The highest ledge that can be walked onto.
pub const STEP_HEIGHT_M: f32 = 0.4;
/// The capsule's radius.
pub const RADIUS_M: f32 = 0.35;
/// The capsule's height.
pub const HEIGHT_M: f32 = 1.8;

/// Metres a second squared. Twice the real value, which would make jumps float.
const GRAVITY: f32 = 20.0;
/// Metres a second.
const FASTEST_FALL: f32 = 50.0;
/// Indoors the feet rise no higher, which keeps them off the tops of the walls.
const HIGHEST_INDOORS_M: f32 = 1.2;
/// The gap that the capsule keeps from everything.
const SKIN_M: f32 = 0.02;

/// What the player is asked to do in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// Where to go on the plan. Any length from 1 up is full speed.
    #[serde(skip_serializing_if = "is_default")]
    pub direction: Vec2,
    /// Whether to sprint.
    #[serde(skip_serializing_if = "is_default")]
    pub sprint: bool,
    /// Whether to jump, if standing.
    #[serde(skip_serializing_if = "is_default")]
    pub jump: bool,
    /// Asks for the layout to be drawn again.
    #[serde(skip_serializing_if = "is_default")]
    pub regenerate: Option<RegenerationKind>,
    /// Whether to use what is [within reach](crate::World::within_reach).
    #[serde(skip_serializing_if = "is_default")]
    pub interact: bool,
    /// In the car, from -1 to 1: steering to the right in x, and the throttle in y.
    #[serde(skip_serializing_if = "is_default")]
    pub drive: Vec2,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// All of the player's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// What they are in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub space: Space,
    /// The bottom of the capsule's skin, in that space.
    pub feet: Vec3,
    /// Metres a second: across as the legs drive it, and up or down through the air.
    pub velocity: Vec3,
    /// Radians clockwise from north.
    pub heading: f32,
    /// Whether it stands on ground that is not too steep.
    pub standing: bool,
    /// Metres covered on the plan.
    pub walked_m: f64,
}

impl Player {
    /// At rest on ground at this point.
    pub(crate) fn at(ground: Vec3) -> Self {
        // On a slope the capsule's side touches first. It drops the rest of the way.
        Self { feet: ground + Vec3::Y * 0.15, ..Self::default() }
    }

    /// At rest on the nearest ground of their district that could be walked to, or else at the spawn.
    pub(crate) fn set_down(self, level: &Skeleton) -> Self {
        let here = self.outdoors(level).xz();
        let ground = level.reachable_near(here).map_or(level.spawn, |it| level.ground.point_at(it));
        Self { heading: self.heading, walked_m: self.walked_m, ..Self::at(ground) }
    }

    /// Where they are on the land. Indoors, that is the door that they went in by.
    pub fn outdoors(&self, level: &Skeleton) -> Vec3 {
        match self.space {
            Space::Outdoors => self.feet,
            Space::Behind(door) => {
                level.places.door(door).map_or(level.spawn, |it| it.anchor.ahead(1.0))
            }
        }
    }

    /// Whether there is room to be set down on ground at this point.
    pub(crate) fn fits(ground: Vec3, physics: &Physics) -> bool {
        let pose = Pose::from_translation(Self::at(ground).centre());
        physics.queries().intersect_shape(pose, &capsule()).next().is_none()
    }

    /// The state one tick later.
    pub(crate) fn after(mut self, input: Input, physics: &Physics, level: &Rect) -> Self {
        let start = self.feet.xz();
        self.steer(input);
        if self.standing && input.jump {
            (self.velocity.y, self.standing) = ((2.0 * GRAVITY * JUMP_HEIGHT_M).sqrt(), false);
        }

        let level = level.grown(-RADIUS_M);
        let across = level.nearest(start + self.velocity.xz() * TICK_SECONDS) - start;
        // One who was put down on a barrier may go anywhere until they are off it.
        let is_bound = physics.allows(start);
        let across = if is_bound { along_barriers(physics, start, across) } else { across };
        let before = self;
        if across != Vec2::ZERO {
            self.walk(physics, Vec3::new(across.x, 0.0, across.y));
        }
        if is_bound && !physics.allows(self.feet.xz()) {
            self.feet = before.feet;
        }
        let before = self;
        let mut is_wedged = !self.standing && self.fall(physics);
        if is_bound && !physics.allows(self.feet.xz()) {
            (self.feet, is_wedged) = (before.feet, true);
        }
        let inside = level.nearest(self.feet.xz());
        (self.feet.x, self.feet.z) = (inside.x, inside.y);

        self.standing = self.velocity.y <= 0.0 && (self.settle(physics) || is_wedged);
        if self.standing {
            self.velocity.y = 0.0;
        }
        self.walked_m += f64::from(self.feet.xz().distance(start));
        self
    }

    /// The same, unless that has risen too high for a room. No collider could say so, as the camera
    /// must pass through the ceiling.
    pub(crate) fn under_a_ceiling(self, before: Self) -> Self {
        if self.feet.y <= HIGHEST_INDOORS_M.max(before.feet.y) {
            return self;
        }
        Self { velocity: self.velocity.with_y(0.0), heading: self.heading, ..before }
    }

    fn steer(&mut self, input: Input) {
        let direction = if input.direction.is_finite() {
            // A recording does not tell -0 from 0, so neither may this.
            input.direction.clamp_length_max(1.0) + 0.0
        } else {
            Vec2::ZERO
        };
        let wanted = direction * if input.sprint { SPRINT_SPEED } else { WALK_SPEED };
        let ease = 1.0 - libm::expf(-TICK_SECONDS / EASE_SECONDS);
        let eased = self.velocity.xz().lerp(wanted, ease);
        let eased = if eased.distance(wanted) < 1e-3 { wanted } else { eased };
        (self.velocity.x, self.velocity.z) = (eased.x, eased.y);
        if direction != Vec2::ZERO {
            self.heading = turned(self.heading, libm::atan2f(direction.x, -direction.y), ease);
        }
    }

    /// Moves across, and up onto a low tread that is in the way.
    ///
    /// Rapier's own autostep slides a slow capsule back off any edge near its radius in height.
    fn walk(&mut self, physics: &Physics, wanted: Vec3) {
        let mut stepping = *self;
        let moved = self.slide(physics, wanted).dot(wanted);
        if !self.standing || moved > 0.7 * wanted.length_squared() {
            return;
        }
        let over_tread =
            stepping.feet + wanted.normalize_or_zero() * 1.5 * RADIUS_M + Vec3::Y * STEP_HEIGHT_M;
        let tread = physics.ray(over_tread, Vec3::NEG_Y, STEP_HEIGHT_M - SKIN_M);
        if let Some((drop_m, _)) =
            tread.filter(|&(drop_m, normal)| drop_m > 0.0 && is_level(normal))
        {
            stepping.slide(physics, Vec3::Y * (STEP_HEIGHT_M - drop_m + SKIN_M));
            if stepping.slide(physics, wanted).dot(wanted) > moved {
                *self = stepping;
            }
        }
    }

    /// Moves through the air. Returns whether it is held up although nothing under it is level.
    fn fall(&mut self, physics: &Physics) -> bool {
        let before = self.velocity.y;
        self.velocity.y = (before - GRAVITY * TICK_SECONDS).max(-FASTEST_FALL);
        let wanted = 0.5 * (before + self.velocity.y) * TICK_SECONDS;
        let moved = self.slide(physics, Vec3::Y * wanted).y;
        if wanted > 0.0 && moved < 0.5 * wanted {
            self.velocity.y = 0.0;
        }
        wanted < -0.02 && moved > 0.05 * wanted
    }

    fn slide(&mut self, physics: &Physics, wanted: Vec3) -> Vec3 {
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(SKIN_M),
            autostep: None,
            max_slope_climb_angle: SLOPE_LIMIT_DEG.to_radians(),
            min_slope_slide_angle: SLOPE_LIMIT_DEG.to_radians(),
            snap_to_ground: None,
            ..KinematicCharacterController::default()
        };
        let pose = Pose::from_translation(self.centre());
        let moved = controller.move_shape(
            TICK_SECONDS,
            &physics.queries(),
            &capsule(),
            &pose,
            wanted,
            |_| {},
        );
        self.feet += moved.translation;
        moved.translation
    }

    /// Sets the capsule on ground that is close below, if that can be stood on.
    fn settle(&mut self, physics: &Physics) -> bool {
        let reach_m = if self.standing { STEP_HEIGHT_M } else { 2.0 * SKIN_M };
        // A capsule as large as the skin stops where the real one should.
        let padded = Capsule { radius: RADIUS_M + SKIN_M, ..capsule() };
        let lift_m = 2.0 * SKIN_M;
        let Some((drop_m, normal)) =
            physics.sweep(&padded, self.centre() + Vec3::Y * lift_m, Vec3::NEG_Y, lift_m + reach_m)
        else {
            return false;
        };
        // On the edge of a step the contact is steep, but the ground under the middle is not.
        let under_middle = || {
            physics.ray(self.centre(), Vec3::NEG_Y, HEIGHT_M / 2.0 + STEP_HEIGHT_M + 2.0 * SKIN_M)
        };
        let stands = is_level(normal) || under_middle().is_some_and(|(_, normal)| is_level(normal));
        if stands && drop_m > lift_m + 1e-3 {
            self.feet.y -= drop_m - lift_m;
        }
        stands
    }

    fn centre(&self) -> Vec3 {
        self.feet + Vec3::Y * (HEIGHT_M / 2.0 + SKIN_M)
    }
}

/// The part of a step that barriers leave: all of it, or its share along the least turn that is free.
fn along_barriers(physics: &Physics, from: Vec2, step: Vec2) -> Vec2 {
    let turns = [0.0f32, 17.0, -17.0, 34.0, -34.0, 51.0, -51.0, 68.0, -68.0]
        .map(|degrees| Vec2::from_angle(degrees.to_radians()));
    turns
        .into_iter()
        .map(|turn| turn.rotate(step) * turn.x)
        .find(|&step| physics.allows(from + step))
        .unwrap_or(Vec2::ZERO)
}

fn is_level(normal: Vec3) -> bool {
    normal.y >= libm::cosf(SLOPE_LIMIT_DEG.to_radians())
}

fn capsule() -> Capsule {
    Capsule::new_y(HEIGHT_M / 2.0 - RADIUS_M, RADIUS_M)
}

/// The angle a share of the short way round from one to another.
pub(crate) fn turned(from: f32, to: f32, share: f32) -> f32 {
    let wrapped = |angle: f32| (angle + PI).rem_euclid(TAU) - PI;
    wrapped(from + wrapped(to - from) * share)
}
