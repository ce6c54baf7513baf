//! `talweg play`: the window, and what it shows from loading to leaving.

mod controls;
mod game;
mod loading;
mod overlay;
mod pacing;
mod screen;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use talweg_render::{Quality, TimeOfDay};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, ElementState, KeyEvent, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::WindowId,
};

use crate::{
    cli,
    level::LevelArgs,
    settings::{Settings, Source},
};
use controls::{Controls, Intent};
use game::Game;
use loading::Loading;
use pacing::Pacing;
use screen::Screen;

/// How often the settings file is looked at.
const WATCH: Duration = Duration::from_millis(500);

#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Play a scene of ramps, steps and gaps instead of a level.
    #[arg(long, conflicts_with_all = ["preset", "seed", "regenerate", "fear"])]
    greybox: bool,
    /// The time of day. The sun is up from about 05:00 to 19:00.
    #[arg(long, value_name = "HH:MM", default_value = "16:00")]
    time: TimeOfDay,
    #[command(flatten)]
    graphics: cli::GraphicsArgs,
}

pub fn run(args: &Args, settings: Settings, source: Source) -> Result<()> {
    let order = (!args.greybox).then(|| args.level.order()).transpose()?;
    let name = args.level.preset.file_stem().unwrap_or_default().to_string_lossy();
    let title = order
        .as_ref()
        .map_or("greybox".into(), |order| format!("{name}, seed {}", order.spec.seed));
    let events = EventLoop::new().map_err(|_| {
        anyhow!("no display was found; playing needs a desktop, but shot, map, info, walk, export and bench do not")
    })?;
    let (saved_quality, settings) = (settings.render.quality, args.graphics.apply(settings));
    let mut app = App {
        args,
        title,
        stage: Stage::Loading(Loading::start(order, &settings.stream)),
        settings,
        screen: None,
        controls: Controls::default(),
        pacing: Pacing::new(),
        source,
        saved_quality,
        next_watch: Instant::now(),
        refresh_seconds: 0.0,
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.outcome
}

struct App<'a> {
    args: &'a Args,
    title: String,
    settings: Settings,
    stage: Stage,
    screen: Option<Screen>,
    controls: Controls,
    pacing: Pacing,
    source: Source,
    saved_quality: Quality,
    next_watch: Instant,
    refresh_seconds: f32,
    outcome: Result<()>,
}

enum Stage {
    Loading(Loading),
    Playing(Box<Game>),
}

impl App<'_> {
    fn frame(&mut self) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        if let Stage::Loading(loading) = &mut self.stage
            && let Some(world) = loading.finished()?
        {
            self.stage = Stage::Playing(Box::new(Game::new(
                world,
                screen,
                &self.settings.render,
                self.args.time,
            )));
            screen.window.set_title(&format!("Talweg: {}", self.title));
            self.refresh_seconds = screen.refresh_seconds();
            self.pacing.begin(Instant::now(), 0);
        }
        if matches!(self.stage, Stage::Loading(_)) {
            self.pacing.refresh();
        }
        // Loading leaves the processor to generation, and a hidden window only looks in now and then.
        let frame = screen.acquire()?;
        let cap = if frame.is_none() || matches!(self.stage, Stage::Loading(_)) {
            20
        } else {
            self.settings.frame_cap
        };
        let seconds = self.pacing.begin(Instant::now(), cap);
        let Some(frame) = frame else { return Ok(()) };
        match &mut self.stage {
            Stage::Loading(loading) => screen
                .present(frame, true, |ui| overlay::loading(ui, &self.title, loading.progress())),
            Stage::Playing(game) => {
                if seconds > 0.0 {
                    // Sixty frames a second are smooth enough, however fast the display is.
                    let capped_seconds = 1.0 / if cap == 0 { 60 } else { cap.min(60) } as f32;
                    game.scenery.renderer.pace(seconds, capped_seconds.max(self.refresh_seconds));
                }
                let intent = self.controls.take(&self.settings.mouse);
                game.frame(
                    seconds,
                    if self.pacing.is_idle() { Intent::NONE } else { intent },
                    frame.view(),
                );
                let (feet, show_keys) = (game.feet(), !self.controls.holds_mouse());
                let words: Vec<_> = self
                    .pacing
                    .is_idle()
                    .then_some("paused")
                    .into_iter()
                    .chain(game.notice())
                    .collect();
                let notice = (!words.is_empty()).then(|| words.join("  ·  "));
                screen.present(frame, false, |ui| {
                    overlay::playing(ui, &self.title, feet, show_keys, notice.as_deref())
                });
            }
        }
        Ok(())
    }

    /// Draws by new settings at once, and says so.
    fn change_settings(&mut self, settings: Result<Settings>, words: &str) {
        let words = settings.as_ref().map_or_else(ToString::to_string, |_| words.into());
        if let Ok(settings) = settings {
            self.settings = settings;
        }
        if let Stage::Playing(game) = &mut self.stage {
            game.scenery.renderer.configure(&self.settings.render);
            game.tell(words);
        }
        self.pacing.refresh();
    }

    fn next_quality(&mut self) {
        let after =
            cli::QUALITIES.iter().position(|&(_, quality)| quality == self.settings.render.quality);
        let (name, quality) =
            cli::QUALITIES[after.map_or(0, |place| (place + 1) % cli::QUALITIES.len())];
        let mut settings = self.settings.clone();
        settings.render.quality = quality;
        self.change_settings(Ok(settings), &format!("quality: {name}"));
    }

    fn end_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened =
            Screen::open(events, &format!("Talweg: loading {}", self.title), &self.args.graphics);
        let outcome = opened.map(|screen| self.screen = Some(screen));
        self.end_on_error(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let WindowEvent::KeyboardInput {
            event:
                KeyEvent {
                    physical_key: PhysicalKey::Code(key),
                    state: ElementState::Pressed,
                    repeat: false,
                    ..
                },
            is_synthetic: false,
            ..
        } = event
        {
            match key {
                KeyCode::Escape if !self.controls.holds_mouse() => events.exit(),
                KeyCode::KeyP | KeyCode::Pause => self.pacing.is_paused ^= true,
                KeyCode::F4 => self.next_quality(),
                _ => {}
            }
            self.pacing.refresh();
        }
        if let WindowEvent::Focused(is_focused) = event {
            self.pacing.is_focused = is_focused;
        }
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => {
                let outcome = self.frame();
                self.end_on_error(events, outcome);
            }
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => self.pacing.refresh(),
            event => self
                .screen
                .iter()
                .for_each(|screen| self.controls.window_event(&screen.window, &event)),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        if now >= self.next_watch {
            self.next_watch = now + WATCH;
            if let Some(read) = self.source.reread() {
                // A quality from F4 or the command line stands until the file's own is changed.
                let settings = read.map(|mut settings| {
                    if std::mem::replace(&mut self.saved_quality, settings.render.quality)
                        == settings.render.quality
                    {
                        settings.render.quality = self.settings.render.quality;
                    }
                    settings
                });
                self.change_settings(settings.map_err(Into::into), "the settings were read again");
            }
        }
        let due = self.pacing.next().unwrap_or(self.next_watch);
        if due <= now {
            self.screen.iter().for_each(|screen| screen.window.request_redraw());
        }
        events.set_control_flow(ControlFlow::WaitUntil(due.min(self.next_watch)));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (right, down) } = event {
            self.controls.mouse_moved(glam::Vec2::new(right as f32, down as f32));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still open.
        self.screen = None;
        if let Stage::Playing(game) = &self.stage {
            let feet = game.feet();
            eprintln!("left at {:.1},{:.1},{:.1}", feet.x, feet.y, feet.z);
        }
    }
}
