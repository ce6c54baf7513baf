//! Draws a string of commands as a tree of joints, with sprigs of leaves on it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::grammar::{Command, Step};
use crate::{math::turn, simd::vectorised};

/// The end of a piece of wood. The first is the root, at the origin.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub position: Vec3,
    pub heading: Vec3,
    pub left: Vec3,
    pub parent: usize,
    /// Whether it begins a branch, rather than carrying its parent's on.
    pub forks: bool,
    /// The length of wood from the root to here.
    pub along: f32,
    /// The length of all wood and sprigs beyond it.
    pub load: f32,
}

/// Where a card of leaves goes.
pub(super) struct Sprig {
    pub joint: usize,
    pub position: Vec3,
    pub heading: Vec3,
    pub left: Vec3,
    pub length: f32,
    pub whim: f32,
}

/// Parents come before their children.
pub(super) struct Drawing {
    pub joints: Vec<Joint>,
    pub sprigs: Vec<Sprig>,
}

#[derive(Clone, Copy)]
struct Turtle {
    position: Vec3,
    heading: Vec3,
    left: Vec3,
    scale: f32,
    sag: f32,
    joint: usize,
    forks: bool,
}

impl Turtle {
    fn up(&self) -> Vec3 {
        self.left.cross(self.heading)
    }

    fn aim(&mut self, heading: Vec3) {
        self.heading = heading.normalize_or(self.heading);
        self.left = self.left.reject_from_normalized(self.heading).normalize_or(self.up());
    }
}

pub(super) fn draw(string: &[Step]) -> Drawing {
    let mut turtle = Turtle {
        position: Vec3::ZERO,
        heading: Vec3::Y,
        left: Vec3::X,
        scale: 1.0,
        sag: 0.0,
        joint: 0,
        forks: true,
    };
    let root = Joint {
        position: Vec3::ZERO,
        heading: Vec3::Y,
        left: Vec3::X,
        parent: 0,
        forks: true,
        along: 0.0,
        load: 0.0,
    };
    let mut joints = Vec::with_capacity(string.len() / 4);
    let mut sprigs = Vec::with_capacity(string.len() / 4);
    let mut stack = Vec::new();
    joints.push(root);
    // Each step waits for the last, so all angles are resolved first, where they can go side by side.
    let mut turns = vec![Vec2::ZERO; string.len()];
    vectorised!(for (out, &(command, number, whim)) in turns.iter_mut().zip(string) {
        *out = turn(if command == Command::Wander { whim * TAU } else { number });
    });
    for (&(command, number, whim), Vec2 { x: cosine, y: sine }) in string.iter().zip(turns) {
        let Turtle { position, heading, left, scale, joint, .. } = turtle;
        let towards = |from: Vec3, to: Vec3| (from * cosine + to * sine, to * cosine - from * sine);
        match command {
            Command::Grow => {
                if turtle.sag != 0.0 {
                    turtle.aim(heading - Vec3::Y * turtle.sag * number);
                }
                let Turtle { heading, left, forks, .. } = turtle;
                turtle.position += heading * number * scale;
                let along = joints[joint].along + (number * scale).abs();
                (turtle.joint, turtle.forks) = (joints.len(), false);
                joints.push(Joint {
                    position: turtle.position,
                    heading,
                    left,
                    parent: joint,
                    forks,
                    along,
                    load: 0.0,
                });
            }
            Command::Skip => turtle.position += heading * number * scale,
            Command::Pitch => turtle.heading = towards(heading, -turtle.up()).0,
            Command::Yaw => (turtle.heading, turtle.left) = towards(heading, left),
            Command::Roll => turtle.left = towards(left, turtle.up()).0,
            Command::Level => turtle.left = heading.cross(Vec3::Y).normalize_or(left),
            Command::Wander => {
                let aside = towards(left, turtle.up()).0;
                turtle.aim(
                    heading
                        + aside
                            * number
                            * (0.4 + 0.6 * f32::from((65_535.0 * whim) as u16 as u8) / 255.0),
                );
            }
            Command::Scale => turtle.scale = (scale * number).clamp(1e-3, 1e3),
            Command::Sag => turtle.sag = number,
            Command::Leaf => {
                // Leaves shrink less than the wood that bears them.
                let length = number.abs() * scale.sqrt();
                joints[joint].load += 0.3 * length;
                sprigs.push(Sprig { joint, position, heading, left, length, whim });
            }
            Command::Push => {
                stack.push(turtle);
                turtle.forks = true;
            }
            Command::Pop => turtle = stack.pop().unwrap_or(turtle),
        }
    }
    for child in (1..joints.len()).rev() {
        let Joint { parent, along, load, .. } = joints[child];
        joints[parent].load += load + along - joints[parent].along;
    }
    Drawing { joints, sprigs }
}
