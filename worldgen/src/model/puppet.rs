//! Plays a model's clips as its player's gait asks.

use glam::{Affine3A, Quat};

use super::{Character, Model, Part, skin::Skin};
use crate::{
    config::{ConfigError, unknown},
    figure::Gait,
    math::{mix, smoothstep},
};

const HEIGHT_M: f32 = 1.8;
/// The metres a second at which clips of walking and of running play at their own pace.
const PACES: [f32; 2] = [1.5, 4.6];

/// The user's own model of the player.
#[derive(Clone, Debug)]
pub struct Puppet {
    model: Model,
    /// Idle, walk, run, jump and fall. None if the model has no clips.
    clips: Option<[usize; 5]>,
    stood: Affine3A,
    /// Cycles of the idle clip, and of two steps.
    phases: [f32; 2],
    /// Eased: the speed, and the share of the pose that is flight.
    speed: f32,
    aloft: f32,
    flown_seconds: f32,
}

impl Puppet {
    /// Finds a character's clips in its model. One that it lacks is the one listed before it.
    pub fn new(model: Model, character: &Character) -> Result<Self, ConfigError> {
        let Character { file, idle, walk, run, jump, fall, .. } = character;
        let (names, mut clips) = (model.clips().collect::<Vec<_>>(), [0; 5]);
        let wanted = [(idle, "idle"), (walk, "walk"), (run, "run"), (jump, "jump"), (fall, "fall")];
        for (i, (name, usual)) in wanted.into_iter().enumerate() {
            clips[i] = if name.is_empty() {
                let guess = names.iter().position(|it| it.to_lowercase().starts_with(usual));
                guess.unwrap_or(clips[i.saturating_sub(1)])
            } else {
                let found = names.iter().position(|it| it == name);
                found.ok_or_else(|| ConfigError::new(file, unknown("clip", name, &names)))?
            };
        }
        Ok(Self {
            clips: (!names.is_empty()).then_some(clips),
            stood: model.bounds().stood(HEIGHT_M),
            model,
            phases: [0.0; 2],
            speed: 0.0,
            aloft: 0.0,
            flown_seconds: 0.0,
        })
    }

    /// Its parts as they are posed now.
    pub fn parts(&self) -> &[Part] {
        &self.model.parts
    }

    /// Poses it `seconds` later, and returns the way from its parts to the world.
    pub fn step(&mut self, gait: &Gait, seconds: f32) -> Affine3A {
        let keeps = libm::expf(-seconds / 0.08);
        self.speed = mix(gait.speed, self.speed, keeps);
        self.aloft = mix(f32::from(gait.flight.is_some()), self.aloft, keeps);
        self.flown_seconds = gait.flight.map_or(0.0, |_| self.flown_seconds + seconds);
        if let Some([idle, walk, run, jump, fall]) = self.clips {
            let Model { parts, skin } = &mut self.model;
            let length = |clip: usize| skin.clips[clip].seconds;
            let running = smoothstep(PACES[0], 0.7 * PACES[1], self.speed);
            let cycle_m = mix(PACES[0] * length(walk), PACES[1] * length(run), running);
            let steps = [seconds / length(idle), seconds * self.speed / cycle_m];
            self.phases = [0, 1].map(|i| (self.phases[i] + steps[i]).fract());
            let falling = smoothstep(1.0, -2.0, gait.flight.unwrap_or(-2.0));
            let bones = skin.pose(&[
                (idle, self.phases[0], 1.0),
                (walk, self.phases[1], smoothstep(0.05, 0.9, self.speed)),
                (run, self.phases[1], running),
                (jump, self.flown_seconds / length(jump), self.aloft),
                (fall, (self.flown_seconds / length(fall)).fract(), self.aloft * falling),
            ]);
            parts
                .iter_mut()
                .for_each(|part| Skin::bend(&part.binds, &bones, &mut part.mesh.vertices));
        }
        Affine3A::from_rotation_translation(Quat::from_rotation_y(-gait.heading), gait.feet)
            * self.stood
    }
}
