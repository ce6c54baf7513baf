//! Moves the figure: idle, walking, running, jumping and falling, blended by speed.
//!
//! The cycle of steps is driven by distance, not time. A foot that is down keeps its place in the
//! world, and each leg is bent to reach it.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::Part;
use crate::math::{mix, saturate, smoothstep};

const THIGH_M: f32 = 0.44;
const SHIN_M: f32 = 0.43;
const LEG_M: f32 = THIGH_M + SHIN_M;
const ANKLE_M: f32 = 0.09;
const HIP_M: f32 = LEG_M + ANKLE_M - 0.012;
const HIP_ASIDE_M: f32 = 0.092;
/// The furthest that the body moves over a foot that is down.
const STANCE_M: f32 = 0.72;
/// Where the feet stand at ease: apart, with the left ahead.
const AT_EASE: [Vec3; 2] = [vec3(-0.19, 0.0, -0.12), vec3(0.11, 0.0, 0.04)];

/// What a pose follows from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gait {
    /// The ground under the figure, or its soles in the air.
    pub feet: Vec3,
    /// Radians clockwise from north.
    pub heading: f32,
    /// Metres a second over the ground.
    pub speed: f32,
    /// Metres covered so far.
    pub walked_m: f64,
    /// Metres a second upwards, while it is in the air.
    pub flight: Option<f32>,
}

/// Each part to draw, and where it goes. The left leg and arm come before the right.
pub type Pose = [(Part, Affine3A); 13];

#[derive(Clone, Copy, Default)]
struct Foot {
    /// Where its sole is, and where that last left the ground.
    sole: Vec3,
    lifted: Vec3,
    /// Radians toe up.
    pitch: f32,
    is_down: bool,
}

impl Foot {
    /// One that lies along the floor's slope.
    fn set_down(sole: Vec3, facing: Quat, floor: impl Fn(Vec3) -> f32) -> Self {
        let along = facing * Vec3::NEG_Z * 0.12;
        let pitch = libm::atan2f(floor(sole + along) - floor(sole - along), 0.24).clamp(-0.7, 0.7);
        Self { sole, lifted: sole, pitch, is_down: true }
    }

    /// Puts it `share` of the way through its arc to `landing`.
    fn swing(&mut self, landing: Vec3, share: f32, speed: f32) {
        let lift_m = (0.05 + 0.045 * speed) * libm::sinf(PI * share * (1.6 - 0.6 * share));
        let eased = mix(share, smoothstep(0.0, 1.0, share), 0.6);
        self.sole = self.lifted.lerp(landing, eased) + Vec3::Y * lift_m;
        self.pitch = saturate(speed / 3.0) * (1.3 * share - 1.1) * libm::sinf(PI * share).sqrt();
    }
}

/// What the joints of one pose are mixed by.
#[derive(Clone, Copy)]
struct Blend {
    /// From 0 to 1: how much it runs, rises in a jump, and stands at ease.
    run: f32,
    rising: f32,
    at_ease: f32,
    /// From -1 to 1: where it is in its cycle of steps, and in a breath.
    beat: f32,
    breath: f32,
}

/// One figure's movement from frame to frame.
#[derive(Clone, Default)]
pub struct Rig {
    last: Option<Gait>,
    feet: [Foot; 2],
    /// Cycles of two steps.
    phase: f32,
    seconds: f32,
    /// Eased: the speed, the share of the pose that is flight, and how far the hips have sunk.
    speed: f32,
    aloft: f32,
    sunk_m: f32,
    /// How far it has settled into standing at ease.
    rested: f32,
}

impl Rig {
    /// The pose `seconds` after the last. `floor` gives the height to stand at near a point.
    pub fn step(&mut self, gait: &Gait, seconds: f32, floor: impl Fn(Vec3) -> f32) -> Pose {
        let facing = Quat::from_rotation_y(-gait.heading);
        let rests = self.rests(gait, facing);
        let last = self.last.replace(*gait).filter(|last| last.feet.distance(gait.feet) < 3.0);
        if last.is_none() || gait.flight.is_some() {
            self.feet = rests.map(|rest| Foot {
                sole: rest.with_y(floor(rest)),
                lifted: rest,
                pitch: 0.0,
                is_down: true,
            });
        }
        let moved = last.map(|last| (gait.feet - last.feet).xz());
        self.ease(gait, moved, seconds);
        let moved = moved.unwrap_or_default();

        // At a standstill, steps go on until both feet are under the hips.
        let is_settled = self.is_settled(rests);
        let least_phase = if is_settled { 0.0 } else { 1.2 * seconds };
        self.phase = (self.phase + (moved.length() / self.stride_m()).max(least_phase)).fract();
        if gait.flight.is_none() {
            self.move_feet(rests, facing, moved, is_settled, floor);
        }
        self.sink_hips(gait, seconds);
        self.pose(gait, facing)
    }

    /// Where each foot would stand if the figure went no further.
    fn rests(&self, gait: &Gait, facing: Quat) -> [Vec3; 2] {
        let idle = 1.0 - saturate(self.speed);
        [0, 1].map(|side| {
            let under_hip = Vec3::X * 1.15 * HIP_ASIDE_M * sign(side);
            gait.feet + facing * under_hip.lerp(AT_EASE[side], idle)
        })
    }

    fn is_settled(&self, rests: [Vec3; 2]) -> bool {
        let mut feet = self.feet.iter().zip(rests);
        feet.all(|(foot, rest)| foot.is_down && foot.sole.xz().distance(rest.xz()) < 0.14)
    }

    /// Draws what is eased towards the gait. `moved` is none for a figure that was just set down.
    fn ease(&mut self, gait: &Gait, moved: Option<Vec2>, seconds: f32) {
        let ease = |from: f32, to: f32, time: f32| to + (from - to) * libm::expf(-seconds / time);
        let moved_m = moved.map_or(0.0, Vec2::length);
        let speed = if seconds > 0.0 { (moved_m / seconds).min(gait.speed) } else { 0.0 };
        self.speed = ease(self.speed, speed, 0.07);
        self.aloft = ease(self.aloft, f32::from(gait.flight.is_some()), 0.07);
        let is_still = gait.speed < 0.1 && gait.flight.is_none();
        self.rested = match moved {
            Some(_) => ease(self.rested, f32::from(is_still), if is_still { 0.9 } else { 0.12 }),
            None => f32::from(is_still),
        };
        self.seconds += seconds;
    }

    /// The length of a cycle of two steps.
    fn stride_m(&self) -> f32 {
        1.0 + 0.4 * self.speed
    }

    /// The share of a cycle for which a foot is down.
    fn down_share(&self) -> f32 {
        (STANCE_M / self.stride_m()).min(0.6)
    }

    /// The share of the pose that is a run.
    fn run(&self) -> f32 {
        saturate(self.speed / 3.6) * (1.0 - self.aloft)
    }

    /// Swings each foot that is up towards where it will land, and sets it down when it is due.
    fn move_feet(
        &mut self,
        rests: [Vec3; 2],
        facing: Quat,
        moved: Vec2,
        is_settled: bool,
        floor: impl Fn(Vec3) -> f32,
    ) {
        let (stride_m, down) = (self.stride_m(), self.down_share());
        let onwards = Vec3::new(moved.x, 0.0, moved.y).normalize_or_zero() * saturate(self.speed);
        for (side, foot) in self.feet.iter_mut().enumerate() {
            let phase = (self.phase + 0.5 * side as f32).fract();
            let landing = |left: f32| {
                let point = rests[side] + onwards * stride_m * (0.42 * down + left);
                point.with_y(floor(point))
            };
            let was_down = foot.is_down;
            foot.is_down = phase < down || was_down && is_settled && moved == Vec2::ZERO;
            if !foot.is_down {
                let swing = saturate((phase - down) / (1.0 - down));
                foot.swing(landing(1.0 - phase), swing, self.speed);
            } else if !was_down || foot.sole.distance(rests[side]) > STANCE_M {
                *foot = Foot::set_down(landing(-phase), facing, &floor);
            }
        }
    }

    /// The hips are lowest over a foot that is down, and never higher than its leg reaches.
    fn sink_hips(&mut self, gait: &Gait, seconds: f32) {
        let from_mid_stance = self.phase - 0.5 * self.down_share();
        let bob_m = self.run() * (0.055 + 0.028 * libm::cosf(2.0 * TAU * from_mid_stance));
        let short_m = |foot: &Foot| {
            let offset = foot.sole - gait.feet;
            let reach_m = (0.985 * LEG_M * LEG_M - offset.xz().length_squared()).max(0.2).sqrt();
            HIP_M - ANKLE_M - offset.y - reach_m
        };
        let standing = self.feet.iter().filter(|foot| foot.is_down && gait.flight.is_none());
        let needed_m = standing.map(short_m).fold(bob_m, f32::max).min(0.4);
        self.sunk_m = needed_m.max(mix(needed_m, self.sunk_m, libm::expf(-seconds / 0.06)));
    }

    fn pose(&self, gait: &Gait, facing: Quat) -> Pose {
        let blend = Blend {
            run: self.run(),
            beat: libm::cosf(TAU * (self.phase + 0.12)),
            rising: smoothstep(-5.0, 4.0, gait.flight.unwrap_or(-5.0)),
            breath: libm::sinf(1.7 * self.seconds),
            at_ease: smoothstep(0.25, 0.95, self.rested),
        };
        let root = Affine3A::from_rotation_translation(
            facing,
            gait.feet + Vec3::Y * (HIP_M - self.sunk_m),
        );
        let [hips, chest, head] = self.spine(root, blend);
        let limbs = |side: usize| {
            let [thigh, shin, boot] = self.leg(side, hips, facing, blend);
            let [arm, forearm] = self.arm(side, chest, blend);
            [
                (Part::Thigh, thigh),
                (Part::Shin, shin),
                (Part::Boot, boot),
                (Part::Arm, arm),
                (Part::Forearm, forearm),
            ]
        };
        let ([a, b, c, d, e], [f, g, h, i, j]) = (limbs(0), limbs(1));
        [(Part::Hips, hips), (Part::Chest, chest), (Part::Head, head), a, b, c, d, e, f, g, h, i, j]
    }

    /// The hips, the chest and the head.
    fn spine(&self, root: Affine3A, blend: Blend) -> [Affine3A; 3] {
        let Blend { run, beat, breath, at_ease, .. } = blend;
        // At ease the weight rests on one leg, whose hip rises, and the shoulders tip the other way.
        let weight = at_ease * (0.2 + (2.5 * libm::cosf(0.33 * self.seconds)).clamp(-0.8, 0.8));
        let shift = vec3(0.045 * weight - 0.02 * at_ease, 0.0, 0.0);
        let hips = root * joint(shift, 0.0, -0.13 * run * beat - 0.3 * at_ease, 0.085 * weight);
        let lean = 0.05 + 0.03 * self.speed + 0.008 * breath;
        let twist = 0.3 * run * beat + 0.06 * at_ease;
        let chest = hips * joint(Vec3::Y * 0.06, -lean, twist, -0.135 * weight);
        let glance = at_ease
            * (0.2 + 0.55 * libm::cosf(0.31 * self.seconds) * libm::cosf(0.13 * self.seconds));
        let nod = 0.8 * lean + 0.1 * at_ease;
        let turn = glance - 0.17 * run * beat;
        [hips, chest, chest * joint(vec3(0.0, 0.488, 0.0), nod, turn, 0.06 * weight)]
    }

    /// The thigh, the shin and the boot. In the air they are tucked under the hip.
    fn leg(&self, side: usize, hips: Affine3A, facing: Quat, blend: Blend) -> [Affine3A; 3] {
        let Blend { rising, at_ease, .. } = blend;
        let (foot, sign) = (self.feet[side], sign(side));
        let hip = hips.transform_point3(Vec3::X * HIP_ASIDE_M * sign);
        let tuck = vec3(0.02 * sign, mix(-0.8, -0.58, rising) + 0.05 * sign, 0.05 - 0.2 * sign);
        let ankle = (foot.sole + Vec3::Y * ANKLE_M).lerp(hip + facing * tuck, self.aloft);
        let ahead = facing * vec3((0.12 + 0.25 * at_ease) * sign, 0.0, -1.0);
        let [thigh, shin, ankle] = reach(hip, ankle, ahead);
        let pitch = mix(foot.pitch, -0.5, self.aloft);
        let splay = -(0.12 + 0.22 * at_ease) * sign;
        let boot = Affine3A::from_rotation_translation(facing, ankle.translation.into())
            * joint(Vec3::ZERO, pitch, splay, 0.0);
        [thigh, shin, boot]
    }

    /// The arm and the forearm.
    fn arm(&self, side: usize, chest: Affine3A, blend: Blend) -> [Affine3A; 2] {
        let Blend { run, beat, rising, breath, at_ease } = blend;
        let sign = sign(side);
        let swing = run * (0.4 + 0.06 * self.speed) * beat * sign - 0.15 * run
            + self.aloft * (0.5 * rising - 0.4 * sign);
        // The right hand comes to rest on the hip.
        let akimbo = at_ease * side as f32;
        let pitch = swing + 0.02 * breath - 0.25 * akimbo;
        let spread = sign * (0.15 + 0.5 * akimbo + self.aloft * (0.75 - 0.5 * rising));
        let arm = chest * joint(vec3(0.195 * sign, 0.375, 0.0), pitch, 0.0, spread);
        let bend = 0.38 + run * (0.85 + 0.3 * swing) + 0.5 * self.aloft + 1.05 * akimbo;
        [arm, arm * joint(Vec3::Y * -0.29, bend, (0.25 + akimbo) * sign, 0.0)]
    }
}

fn joint(at: Vec3, pitch: f32, yaw: f32, roll: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_euler(glam::EulerRot::YXZ, yaw, pitch, roll), at)
}

/// -1 on the left, and 1 on the right.
fn sign(side: usize) -> f32 {
    2.0 * side as f32 - 1.0
}

/// The thigh, the shin and the ankle of a leg that reaches for a point with its knee towards `ahead`.
fn reach(hip: Vec3, ankle: Vec3, ahead: Vec3) -> [Affine3A; 3] {
    let down = (ankle - hip).normalize_or(Vec3::NEG_Y);
    let span_m = hip.distance(ankle).clamp(0.2, LEG_M - 1e-3);
    let along_m = (span_m * span_m + THIGH_M * THIGH_M - SHIN_M * SHIN_M) / (2.0 * span_m);
    let right = down.cross(ahead).normalize_or(Vec3::X);
    let knee = hip
        + down * along_m
        + right.cross(down) * (THIGH_M * THIGH_M - along_m * along_m).max(0.0).sqrt();
    let bone = |from: Vec3, to: Vec3| {
        let up = (from - to).normalize();
        Affine3A::from_mat3_translation(Mat3::from_cols(right, up, right.cross(up)), from)
    };
    let ankle = hip + down * span_m;
    [bone(hip, knee), bone(knee, ankle), Affine3A::from_translation(ankle)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_ease_the_figure_stands_on_its_feet_just_under_its_full_1_8_m() {
        let (parts, pose) =
            (super::super::parts(), Rig::default().step(&Gait::default(), 0.0, |_| 0.0));
        let heights: Vec<f32> = pose
            .iter()
            .flat_map(|&(part, at)| {
                parts[part as usize].vertices.iter().map(move |v| at.transform_point3(v.position).y)
            })
            .collect();
        let (low, high) = crate::grid::range(&heights);
        assert!(low.abs() < 0.01 && (1.77..1.8).contains(&high), "{low} to {high}");
        assert!(parts.iter().all(|part| part.volume() > 0.0));
    }

    #[test]
    fn a_foot_that_is_down_meets_the_slope_and_does_not_slide_at_any_speed() {
        for (speed, rise) in
            [(1.0, Vec2::ZERO), (3.6, Vec2::new(0.3, -0.25)), (7.0, Vec2::new(-0.2, 0.2))]
        {
            let (mut rig, floor) = (Rig::default(), |point: Vec3| point.xz().dot(rise));
            let (mut before, mut frames_down) = ([None; 2], 0);
            for frame in 0..400u16 {
                let plan = Vec3::NEG_Z * speed * f32::from(frame.min(300)) / 60.0;
                let pose = rig.step(
                    &Gait { feet: plan.with_y(floor(plan)), speed, ..Gait::default() },
                    1.0 / 60.0,
                    floor,
                );
                for (side, boot) in
                    [5, 10].map(|part| Vec3::from(pose[part].1.translation)).into_iter().enumerate()
                {
                    let now = (rig.feet[side].is_down && frame > 40).then_some(boot);
                    assert!(
                        now.is_none() || (boot.y - ANKLE_M - floor(boot)).abs() < 0.02,
                        "{speed} m/s, frame {frame}"
                    );
                    assert!(
                        now.zip(before[side]).is_none_or(|(a, b)| a.distance(b) < 0.015),
                        "{speed} m/s, frame {frame}"
                    );
                    (before[side], frames_down) =
                        (now, frames_down + u32::from(now.is_some() && frame < 300));
                }
            }
            assert!(frames_down > 80 && rig.feet.iter().all(|foot| foot.is_down), "{frames_down}");
        }
    }
}
