//! A third-person camera on a boom that shortens to stay out of the ground.

use glam::{Vec2, Vec3};
use rapier3d::geometry::Ball;
use serde::{Deserialize, Serialize};
use talweg_worldgen::{Viewpoint, math::smoothstep, places::Space};

use crate::{Player, World, physics};

/// The height above the feet of the point that the camera orbits.
const PIVOT_HEIGHT_M: f32 = 1.5;
/// The most that the pivot lags below or above that, as it smooths out steps and jumps.
const PIVOT_SLACK_M: f32 = 0.6;
/// The space kept round the eye, which holds the near plane.
const CLEARANCE_M: f32 = 0.3;
const ZOOM_M: (f32, f32) = (1.5, physics::RADIUS_M - 2.0);
const PITCH_DEG: (f32, f32) = (-85.0, 50.0);
const EXTEND_SECONDS: f32 = 0.2;
/// The share of the boom that is used indoors, and what is added to it behind the car.
const INDOORS: f32 = 0.7;
const DRIVING_M: f32 = 2.5;
/// With something close behind it, the camera looks over the shoulder: this far right and up.
const SHOULDER_M: Vec2 = Vec2::new(0.75, 0.3);
/// It starts to with this much room for the boom, and does so fully with that.
const CRAMPED_M: [f32; 2] = [2.8, 1.6];

/// Where a camera stands to the player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    /// Radians clockwise from north.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// The boom's length when nothing is in its way.
    pub zoom_m: f32,
}

impl Orbit {
    pub(crate) fn is_sound(self) -> bool {
        self.yaw.is_finite() && self.pitch.is_finite() && self.zoom_m.is_finite()
    }
}

/// Orbits the player.
#[derive(Clone, Debug)]
pub struct OrbitCamera {
    /// The time constant with which it follows the player up and down. With 0 it is rigid.
    pub smoothing_seconds: f32,
    yaw: f32,
    pitch: f32,
    zoom_m: f32,
    /// None until there has been a frame.
    eased: Option<Eased>,
    /// What the player was in then.
    space: Space,
}

/// What follows the player softly.
#[derive(Clone, Copy, Debug)]
struct Eased {
    boom_m: f32,
    pivot_y: f32,
    shoulder_m: f32,
}

impl From<Orbit> for OrbitCamera {
    fn from(Orbit { yaw, pitch, zoom_m }: Orbit) -> Self {
        let mut camera = Self {
            smoothing_seconds: 0.1,
            yaw,
            pitch,
            zoom_m,
            eased: None,
            space: Space::Outdoors,
        };
        camera.orbit(0.0, 0.0);
        camera.zoom(1.0);
        camera
    }
}

impl OrbitCamera {
    /// Behind the player, looking `yaw` radians clockwise from north.
    pub fn new(yaw: f32) -> Self {
        Orbit { yaw, pitch: -0.1, zoom_m: 5.5 }.into()
    }

    /// Where it stands to the player.
    pub fn state(&self) -> Orbit {
        Orbit { yaw: self.yaw, pitch: self.pitch, zoom_m: self.zoom_m }
    }

    /// Turns the view to the right and upwards, in radians.
    pub fn orbit(&mut self, right: f32, up: f32) {
        self.yaw = (self.yaw + right).rem_euclid(std::f32::consts::TAU);
        self.pitch = (self.pitch + up).clamp(PITCH_DEG.0.to_radians(), PITCH_DEG.1.to_radians());
    }

    /// Swings the view a share of the short way round to a heading.
    pub fn turn_towards(&mut self, heading: f32, share: f32) {
        self.yaw = crate::player::turned(self.yaw, heading, share);
    }

    /// Multiplies the distance from the player.
    pub fn zoom(&mut self, factor: f32) {
        self.zoom_m = (self.zoom_m * factor).clamp(ZOOM_M.0, ZOOM_M.1);
    }

    /// The unit direction on the plan in which it looks.
    pub fn facing(&self) -> Vec2 {
        Vec2::new(libm::sinf(self.yaw), -libm::cosf(self.yaw))
    }

    /// Follows the player for one frame.
    pub fn follow(&mut self, world: &World, seconds: f32) -> Viewpoint {
        let ease = |from: f32, to: f32, time: f32| to + (from - to) * libm::expf(-seconds / time);
        let mut pivot = world.gait().feet + Vec3::Y * PIVOT_HEIGHT_M;
        // Beyond a door it starts afresh, behind the player.
        let Player { space, heading, .. } = *world.player();
        if std::mem::replace(&mut self.space, space) != space && self.eased.take().is_some() {
            (self.yaw, self.pitch) = (heading, -0.22);
        }
        let zoom_m = match space {
            Space::Behind(_) => INDOORS * self.zoom_m,
            _ if world.car().is_some_and(|car| car.is_driven) => {
                (self.zoom_m + DRIVING_M).min(ZOOM_M.1)
            }
            _ => self.zoom_m,
        };
        let ball = Ball::new(CLEARANCE_M);
        let room_m = |from: Vec3, way: Vec3, most_m: f32| {
            world.physics().sweep(&ball, from, way, most_m).map_or(most_m, |(free_m, _)| free_m)
        };
        let last = self.eased;
        if let Some(last) = last {
            pivot.y = ease(last.pivot_y, pivot.y, self.smoothing_seconds.max(1e-6))
                .clamp(pivot.y - PIVOT_SLACK_M, pivot.y + PIVOT_SLACK_M);
        }
        let extend = |from: Option<f32>, to| from.map_or(to, |from| ease(from, to, EXTEND_SECONDS));
        let view = Viewpoint { eye: pivot, yaw: self.yaw, pitch: self.pitch };
        let back = -view.forward();

        let cramped = smoothstep(CRAMPED_M[0], CRAMPED_M[1], room_m(pivot, back, CRAMPED_M[0]));
        let right = self.facing().perp() * SHOULDER_M.x;
        let (aside, full_m) = Vec3::new(right.x, SHOULDER_M.y, right.y).normalize_and_length();
        let wanted_m = extend(last.map(|it| it.shoulder_m), cramped * full_m);
        // It stops short of a wall, or else the boom would start out touching that.
        let shoulder_m = (room_m(pivot, aside, wanted_m + 0.1) - 0.1).max(0.0);
        let shoulder = pivot + aside * shoulder_m;

        let boom_m = room_m(shoulder, back, extend(last.map(|it| it.boom_m), zoom_m));
        self.eased = Some(Eased { boom_m, pivot_y: pivot.y, shoulder_m });
        Viewpoint { eye: shoulder + back * boom_m, ..view }
    }
}
