//! The event loop.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use super::{Opening, app::App, preferences::Preferences, screen::Screen, ui::Command};
use crate::{
    cli::{self, GraphicsArgs},
    settings::{Settings, Source},
};

/// How often an idle window looks at its settings file, and at its gamepads if it has any.
const WATCH: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(30)];

/// Opens on the menu, or on what `prepare` gives. That is called once the workers have started, as
/// it may need them.
pub(super) fn run(
    prepare: Option<&dyn Fn() -> Result<Opening>>,
    graphics: &GraphicsArgs,
    mut source: Source,
) -> Result<()> {
    graphics.change().into_iter().for_each(|change| source.add_override(change));
    let (preferences, settings, words) = Preferences::open(source, prepare.is_some())?;
    cli::start_workers(&settings)?;
    let opening = prepare.map_or(Ok(Opening::Menu), |prepare| prepare())?;
    let events = EventLoop::new().map_err(|_| {
        anyhow!("no display was found; playing needs a desktop, but shot, map, info, walk, export, bench and replay --json do not")
    })?;
    let mut handler = Handler {
        graphics,
        waiting: Some((opening, preferences, settings, words)),
        app: None,
        next_watch: Instant::now(),
        outcome: Ok(()),
    };
    events.run_app(&mut handler)?;
    handler.outcome
}

struct Handler<'a> {
    graphics: &'a GraphicsArgs,
    /// What the app is made from, once there can be a window.
    waiting: Option<(Opening, Preferences, Settings, Option<String>)>,
    app: Option<App>,
    next_watch: Instant,
    outcome: Result<()>,
}

impl Handler<'_> {
    fn end_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((opening, preferences, settings, words)) = self.waiting.take() else { return };
        let opened = Screen::open(events, self.graphics)
            .map(|screen| self.app = Some(App::new(screen, preferences, settings, opening, words)));
        self.end_on_error(events, opened);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = &mut self.app else { return };
        match event {
            WindowEvent::CloseRequested => app.obey(Command::Quit),
            WindowEvent::RedrawRequested => {
                // Whatever goes wrong, the game is saved on the way out.
                let outcome = catch_unwind(AssertUnwindSafe(|| app.frame()));
                let outcome = outcome
                    .unwrap_or_else(|_| Err(anyhow!("a frame crashed, for the reason above")));
                let outcome = app.screen.gpu.check().map_err(Into::into).and(outcome);
                self.end_on_error(events, outcome);
            }
            event => app.window_event(&event),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(app), DeviceEvent::MouseMotion { delta: (right, down) }) =
            (&mut self.app, event)
        {
            app.controls.mouse_moved(glam::Vec2::new(right as f32, down as f32));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let (Some(app), now) = (&mut self.app, Instant::now()) else { return };
        if app.is_leaving {
            return events.exit();
        }
        app.poll_gamepads();
        if now >= self.next_watch {
            self.next_watch = now + WATCH[usize::from(app.gamepads.any())];
            app.watch_files();
        }
        let due = app.pacing.next().unwrap_or(self.next_watch);
        if due <= now {
            app.screen.window.request_redraw();
        }
        events.set_control_flow(ControlFlow::WaitUntil(due.min(self.next_watch)));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still open.
        let closed = self.app.take().map_or(Ok(()), App::close);
        self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(closed);
    }
}
