//! `talweg play`: the window, and what it shows from loading to leaving.

mod controls;
mod game;
mod loading;
mod overlay;
mod screen;

use std::time::Instant;

use anyhow::{Result, anyhow};
use talweg_render::TimeOfDay;
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, ElementState, KeyEvent, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::WindowId,
};

use crate::{cli, level::LevelArgs, settings::Settings};
use controls::Controls;
use game::Game;
use loading::Loading;
use screen::Screen;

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

pub fn run(args: &Args, settings: Settings) -> Result<()> {
    let order = (!args.greybox).then(|| args.level.order()).transpose()?;
    let name = args.level.preset.file_stem().unwrap_or_default().to_string_lossy();
    let title = order
        .as_ref()
        .map_or("greybox".into(), |order| format!("{name}, seed {}", order.spec.seed));
    let events = EventLoop::new().map_err(|_| {
        anyhow!("no display was found; playing needs a desktop, but shot, map, info, walk, export and bench do not")
    })?;
    let settings = args.graphics.apply(settings);
    let mut app = App {
        args,
        title,
        stage: Stage::Loading(Loading::start(order, &settings.stream)),
        settings,
        screen: None,
        controls: Controls::default(),
        last_frame: Instant::now(),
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
    last_frame: Instant,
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
            self.last_frame = Instant::now();
        }
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        let Some(frame) = screen.acquire()? else { return Ok(()) };
        match &mut self.stage {
            Stage::Loading(loading) => screen
                .present(frame, true, |ui| overlay::loading(ui, &self.title, loading.progress())),
            Stage::Playing(game) => {
                game.frame(seconds, self.controls.take(&self.settings.mouse), frame.view());
                let (feet, show_keys) = (game.feet(), !self.controls.holds_mouse());
                screen.present(frame, false, |ui| {
                    overlay::playing(ui, &self.title, feet, show_keys, game.notice())
                });
            }
        }
        Ok(())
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
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput {
                event:
                    KeyEvent {
                        physical_key: PhysicalKey::Code(KeyCode::Escape),
                        state: ElementState::Pressed,
                        repeat: false,
                        ..
                    },
                ..
            } if !self.controls.holds_mouse() => events.exit(),
            WindowEvent::RedrawRequested => {
                let outcome = self.frame();
                self.end_on_error(events, outcome);
            }
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => {
                self.screen.iter().for_each(|screen| screen.window.request_redraw())
            }
            event => self
                .screen
                .iter()
                .for_each(|screen| self.controls.window_event(&screen.window, &event)),
        }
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
