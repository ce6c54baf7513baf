//! One frame of play: input, simulation, camera, drawing.

use glam::Vec3;
use talweg_render::{RenderSettings, TimeOfDay};
use talweg_world::{Input, OrbitCamera, World, WorldEvent};

use super::{controls::Intent, screen::Screen};
use crate::scenery::Scenery;

const NOTICE_SECONDS: f32 = 4.0;
/// How fast the keys wind the time of day.
const HOURS_PER_SECOND: f32 = 1.5;

pub struct Game {
    world: World,
    camera: OrbitCamera,
    pub scenery: Scenery,
    /// Words for the player, and the seconds that they have left.
    notice: Option<(String, f32)>,
}

impl Game {
    pub fn new(
        mut world: World,
        screen: &Screen,
        settings: &RenderSettings,
        time: TimeOfDay,
    ) -> Self {
        let (level, pool, viewer) =
            (std::sync::Arc::clone(world.skeleton()), world.streamer().pool(), world.viewer());
        // The other rings fill in less time than the shaders take to compile.
        let scenery = std::thread::scope(|scope| {
            scope.spawn(|| world.streamer_mut().wait(&[viewer], |_| false));
            Scenery::new(&screen.gpu, screen.format(), settings, time, &level, pool)
        });
        Self {
            camera: OrbitCamera::new(world.skeleton().spawn_heading),
            world,
            scenery,
            notice: None,
        }
    }

    pub fn frame(&mut self, seconds: f32, intent: Intent, target: &wgpu::TextureView) {
        let turn = intent.turn + intent.turn_rate * seconds.min(0.25);
        self.camera.orbit(turn.x, turn.y);
        self.camera.zoom(intent.zoom);
        let ahead = self.camera.facing();
        let direction = ahead * intent.movement.y + ahead.perp() * intent.movement.x;
        self.world.frame(
            seconds,
            Input {
                direction,
                sprint: intent.sprint,
                jump: intent.jump,
                regenerate: intent.regenerate,
            },
            ahead,
        );
        self.notice = self
            .notice
            .take()
            .map(|(words, left)| (words, left - seconds))
            .filter(|&(_, left)| left > 0.0);
        for event in self.world.drain_events().collect::<Vec<_>>() {
            let words = match event {
                WorldEvent::Regenerated => "the ways have changed".into(),
                WorldEvent::NotRegenerated(error) => error.to_string(),
            };
            self.tell(words);
        }
        self.scenery.seconds += seconds.min(0.25);
        if intent.wind != 0.0 {
            self.scenery.time =
                self.scenery.time.later(intent.wind * HOURS_PER_SECOND * seconds.min(0.25));
            self.tell(self.scenery.time.to_string());
        }
        let (view, viewer) =
            (self.camera.follow(&self.world, seconds), self.world.viewer().position);
        self.scenery.draw(&mut self.world, view, viewer, target);
    }

    pub fn tell(&mut self, words: String) {
        self.notice = Some((words, NOTICE_SECONDS));
    }

    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|(words, _)| words.as_str())
    }

    pub fn feet(&self) -> Vec3 {
        // Adding zero keeps "-0" out of what is shown.
        (self.world.player().feet * 10.0).round() / 10.0 + 0.0
    }
}
