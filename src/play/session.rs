//! A level in the window: who drives its player, and the camera on it.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use talweg_render::FrameStats;
use talweg_world::{
    Input, OrbitCamera, Save, Streamer, Viewer, World,
    bot::{self, Guide},
    replay::Playback,
};
use talweg_worldgen::{Viewpoint, layout::RegenerationKind, places::Space, vista};

use super::{controls::Intent, host::Host, job::Job, photo::Photo, ui::chart::Chart};
use crate::{scenery::Scenery, settings::Action};

/// How fast the keys wind the time of day.
const HOURS_PER_SECOND: f32 = 1.5;
/// The free camera's metres a second, and those with the sprint key.
const FLYING_SPEEDS: [f32; 2] = [15.0, 90.0];
/// Radians a second.
const PANNING_RATE: f32 = 0.012;
/// The time constant with which the camera swings in behind a player whom nobody steers, and behind the car.
const TRAILING_SECONDS: [f32; 2] = [1.2, 0.25];

/// What a level is open for.
pub enum Role {
    /// A playthrough, which is saved.
    Play,
    /// A level of the editor's.
    Playtest,
    /// The greybox.
    Sandbox,
    /// Behind the main menu, with the demo walk if that is on.
    Backdrop(Option<Guide>),
    /// One leg of a recording, and the number of that leg.
    Replay(Playback, usize),
}

pub struct Session {
    pub role: Role,
    /// The game when this level was opened.
    pub start: Save,
    pub world: World,
    pub scenery: Scenery,
    pub chart: Chart,
    /// Where the last frame was seen from, and what it drew.
    pub view: Viewpoint,
    pub drawn: FrameStats,
    pub free_camera: Option<Viewpoint>,
    /// The point that the rings are held round.
    pub frozen_at: Option<Vec2>,
    /// The last frame, while it stands in for new ones behind a page.
    pub still: Option<Arc<Photo>>,
    camera: OrbitCamera,
    /// The view behind the main menu.
    panorama: Viewpoint,
    /// Chunks of another size, on their way.
    restreaming: Option<Job<(Streamer, Scenery)>>,
}

impl Session {
    pub fn new(role: Role, (start, mut world, scenery): (Save, World, Scenery)) -> Self {
        if matches!(role, Role::Play | Role::Playtest | Role::Replay(..)) {
            world.discover((&start.discovery).into());
        }
        world.has_triggers &= !matches!(role, Role::Backdrop(_));
        let level = world.skeleton();
        let panorama = vista::over_the_spawn(level);
        Self {
            camera: start.camera.map_or(OrbitCamera::new(world.player().heading), Into::into),
            chart: Chart::new(&world),
            view: panorama,
            panorama,
            drawn: FrameStats::default(),
            free_camera: None,
            frozen_at: None,
            restreaming: None,
            still: None,
            role,
            start,
            world,
            scenery,
        }
    }

    /// The game as it stands.
    pub fn save(&self) -> Save {
        let (camera, hours) = (Some(self.camera.state()), Some(self.scenery.time.hours));
        Save { camera, hours, ..self.start.updated(&self.world) }
    }

    /// Applies the host's settings. Chunks of another size take over once they are all made.
    pub fn configure(&mut self, host: &Host) -> anyhow::Result<()> {
        let settings = &host.settings;
        self.camera.smoothing_seconds = settings.camera.smoothing_s;
        self.scenery.renderer.configure(&settings.render);
        (self.restreaming, self.still) = (None, None);
        if self.world.streamer().pool().cells == settings.stream.chunk_size_m {
            return Ok(self.world.streamer_mut().configure(&settings.stream, host.pool.clone())?);
        }
        let (host, level) = (host.clone(), self.world.skeleton().clone());
        let (here, time) = (self.world.viewer().position, self.scenery.time);
        self.restreaming = Some(Job::start(move |_| host.restream(level, here, time)));
        Ok(())
    }

    pub fn is_restreaming(&self) -> bool {
        self.restreaming.is_some()
    }

    /// Goes over to chunks of another size if they are ready, and still of the layout in play.
    pub fn finish_restreaming(&mut self, host: &Host) -> anyhow::Result<()> {
        let Some(made) = self.restreaming.as_mut().and_then(Job::finished) else { return Ok(()) };
        self.restreaming = None;
        let (streamer, mut scenery) = made?;
        if Arc::ptr_eq(&streamer.level(), self.world.skeleton()) {
            (scenery.time, scenery.seconds) = (self.scenery.time, self.scenery.seconds);
            scenery.inspect = self.scenery.inspect;
            (*self.world.streamer_mut(), self.scenery) = (streamer, scenery);
        }
        self.configure(host)
    }

    /// Starts or ends the demo walk, if this is the main menu's level.
    pub fn set_demo(&mut self, is_on: bool) {
        let Role::Backdrop(guide) = &mut self.role else { return };
        if is_on != guide.is_some() {
            let (level, here) = (self.world.skeleton(), self.world.viewer().position);
            *guide = is_on.then(|| Guide::new(bot::round_the_nodes(level, here).concat()));
            self.scenery.renderer.cut();
        }
    }

    /// Lets time pass. With no intent the game is paused, and only streams.
    pub fn advance(&mut self, seconds: f32, intent: Option<&Intent>) {
        let (step_seconds, ahead) = (seconds.min(0.25), self.camera.facing());
        self.scenery.seconds += step_seconds;
        let Some(intent) = intent else {
            self.world.frame_by(seconds, ahead, |_| false);
            return;
        };
        self.aim(intent, step_seconds);
        let hours = intent.axis(Action::Later, Action::Earlier) * HOURS_PER_SECOND * step_seconds;
        self.scenery.time = self.scenery.time.later(hours);

        let is_driving = self.world.car().is_some_and(|car| car.is_driven);
        let walking = ahead * intent.movement.y + ahead.perp() * intent.movement.x;
        let input = Input {
            direction: if is_driving { Vec2::ZERO } else { walking },
            sprint: intent.holds(Action::Sprint),
            jump: intent.holds(Action::Jump),
            interact: intent.begins(Action::Interact),
            drive: if is_driving { intent.movement } else { Vec2::ZERO },
            regenerate: intent.begins(Action::Regenerate).then_some(RegenerationKind::Here),
        };
        let is_steered = self.free_camera.is_none()
            && matches!(self.role, Role::Play | Role::Playtest | Role::Sandbox);
        match &mut self.role {
            Role::Replay(playback, _) => {
                self.world.frame_by(seconds, ahead, |world| playback.advance(world, World::tick))
            }
            Role::Backdrop(Some(guide)) => self.world.frame_by(seconds, ahead, |world| {
                let input = guide.steer(world, false).unwrap_or_else(|| {
                    let ways = bot::round_the_nodes(world.skeleton(), world.viewer().position);
                    *guide = Guide::new(ways.concat());
                    Input::default()
                });
                world.tick(input)
            }),
            _ => {
                self.world.frame(seconds, if is_steered { input } else { Input::default() }, ahead)
            }
        };
        if (is_driving || !is_steered)
            && self.free_camera.is_none()
            && self.world.gait().speed > 0.5
        {
            let share = 1.0 - (-step_seconds / TRAILING_SECONDS[usize::from(is_driving)]).exp();
            self.camera.turn_towards(self.world.gait().heading, share);
        }
    }

    fn aim(&mut self, intent: &Intent, seconds: f32) {
        if intent.begins(Action::FreeCamera) {
            self.free_camera = self.free_camera.xor(Some(self.view));
        }
        if intent.begins(Action::FreezeRings) {
            self.frozen_at = self.frozen_at.xor(Some(self.rings_centre()));
        }
        self.panorama.yaw += PANNING_RATE * seconds;
        let turn = intent.turn + intent.turn_rate * seconds;
        let Some(view) = &mut self.free_camera else {
            self.camera.orbit(turn.x, turn.y);
            return self.camera.zoom(intent.zoom());
        };
        (view.yaw, view.pitch) = (view.yaw + turn.x, (view.pitch + turn.y).clamp(-1.55, 1.55));
        let way = view.forward() * intent.movement.y
            + view.forward().cross(Vec3::Y).normalize() * intent.movement.x
            + Vec3::Y * intent.axis(Action::Jump, Action::Sink);
        let speed = FLYING_SPEEDS[usize::from(intent.holds(Action::Sprint))];
        let (eye, ground) = (view.eye + way * speed * seconds, &self.world.skeleton().ground);
        let floor = ground.point_at(ground.region().bounds().nearest(eye.xz()));
        let floor =
            if self.world.player().space == Space::Outdoors { floor } else { eye.with_y(0.0) };
        view.eye = floor.with_y(eye.y.max(floor.y + 0.5));
    }

    fn rings_centre(&self) -> Vec2 {
        let is_panning = matches!(self.role, Role::Backdrop(None));
        let elsewhere = self.free_camera.or(is_panning.then_some(self.panorama));
        let eye = elsewhere
            .filter(|_| self.world.player().space == Space::Outdoors)
            .map(|view| view.eye.xz());
        self.frozen_at.or(eye).unwrap_or(self.world.viewer().position)
    }

    pub fn draw(&mut self, seconds: f32, target: &wgpu::TextureView) {
        let behind = self.camera.follow(&self.world, seconds);
        let fixed = matches!(self.role, Role::Backdrop(None)).then_some(self.panorama);
        self.view = self.free_camera.or(fixed).unwrap_or(behind);
        let position = self.rings_centre();
        self.world.onlooker = (position != self.world.viewer().position)
            .then_some(Viewer { position, ..Viewer::default() });
        self.drawn = self.scenery.draw(&mut self.world, self.view, position, target);
    }
}
