//! One frame of the window: the level, and the pages over it.

mod commands;
mod input;

use std::{sync::Arc, time::Instant};

use anyhow::Result;

use super::{
    Opening,
    controls::{Controls, Intent},
    editor::Editor,
    game::Game,
    gamepad::Gamepads,
    host::Host,
    meter::Meter,
    pacing::Pacing,
    photo::Photo,
    preferences::Preferences,
    screen::{Frame, Screen},
    session::Role,
    ui::{Menus, Page, View},
};
use crate::{
    level::{self, Order},
    settings::{Settings, Trial},
};

/// The main menu gives way to the demo walk when left alone for this long.
const DEMO_AFTER_SECONDS: f32 = 30.0;
/// Frames a second while loading, which leaves the processor to generation, and while hidden.
const WAITING_CAP: u32 = 20;

pub struct App {
    pub controls: Controls,
    pub gamepads: Gamepads,
    pub pacing: Pacing,
    pub is_leaving: bool,
    game: Game,
    menus: Menus,
    preferences: Preferences,
    meter: Meter,
    last_input: Instant,
    /// Whether the level that is loading was named on the command line, so that its failure is the command's.
    is_commanded: bool,
    pub screen: Screen,
}

impl App {
    pub(super) fn new(
        mut screen: Screen,
        mut preferences: Preferences,
        settings: Settings,
        opening: Opening,
        words: Option<String>,
    ) -> Self {
        preferences.with_trial(Trial::begin);
        screen.configure(&settings.window);
        let host = Host { gpu: screen.gpu.clone(), format: screen.format(), settings, pool: None };
        let (mut game, mut menus) = (Game::new(host), Menus::default());
        let is_commanded = !matches!(opening, Opening::Menu | Opening::Edit(_));
        match opening {
            Opening::Menu => {}
            Opening::Play(order, record) => {
                game.recording = record.map(|path| (path, Vec::new()));
                game.play(*order);
            }
            Opening::Greybox(time) => {
                let mut order = Order::greybox();
                order.save.hours = time.map(|time| time.hours);
                game.load(order, Role::Sandbox);
            }
            Opening::Edit(start) => {
                menus.editor = Some(Box::new(Editor::new(&game.host, start.0, &start.1)));
                menus.open(Page::Editor);
            }
            Opening::Replay(replay) => {
                replay.caveat().iter().for_each(|caveat| eprintln!("{caveat}"));
                game.replay = Some(replay);
                game.load_leg(0);
            }
        }
        menus.messages.extend(words);
        Self {
            controls: Controls::default(),
            gamepads: Gamepads::open(),
            pacing: Pacing::new(),
            is_leaving: false,
            game,
            menus,
            preferences,
            meter: Meter::default(),
            last_input: Instant::now(),
            is_commanded,
            screen,
        }
    }

    pub fn watch_files(&mut self) {
        if let Some(read) = self.preferences.reread() {
            let words = read
                .as_ref()
                .map_or_else(ToString::to_string, |_| "The settings were read again".into());
            read.into_iter().for_each(|settings| self.apply(settings));
            self.menus.hud.tell(words);
            self.pacing.refresh();
        }
        if self.menus.editor.as_mut().is_some_and(|editor| editor.watch(&mut self.game.host)) {
            self.pacing.refresh();
        }
        for report in self.game.keeper.reports() {
            match report {
                Ok(words) => self.menus.hud.tell(words),
                Err(error) => self.menus.warn(format!("{error:#}")),
            }
            self.pacing.refresh();
        }
    }

    pub fn frame(&mut self) -> Result<()> {
        let _span =
            tracing::info_span!("frame", page = self.menus.window_title(&self.game)).entered();
        self.follow_loading()?;
        let shows_level = self.game.session.is_some() && self.game.loading.is_none();
        let shows_editor = self.menus.editor_on_show().is_some() && self.game.loading.is_none();
        let is_steering = shows_level && !self.menus.is_open();
        self.controls.hold_mouse(&self.screen.window, is_steering && self.pacing.is_focused);
        self.pacing.is_paused = self.is_still() && !self.menus.is_animated();
        if self.game.is_working() || self.menus.is_working() {
            self.pacing.refresh();
        }

        let frame = self.screen.acquire()?;
        let is_drawn = (shows_level || shows_editor) && frame.is_some();
        let cap = if is_drawn { self.game.host.settings.frame_cap } else { WAITING_CAP };
        let seconds = self.pacing.begin(Instant::now(), cap);
        let Some(frame) = frame else { return Ok(()) };
        let intent = self.controls.take(&self.game.host.settings);
        if shows_level {
            self.play(seconds, cap, &intent, &frame)?;
        } else if let Some(editor) = self.menus.editor_on_show().filter(|_| shows_editor) {
            editor.draw(&self.game.host, seconds, frame.view());
            self.preferences.with_trial(Trial::count_frame);
        }

        self.screen.set_title(self.menus.window_title(&self.game));
        self.screen.has_menu = !matches!(self.menus.top(), Some(Page::Map(_) | Page::Editor));
        let mut commands = Vec::new();
        let mut view = View { game: &mut self.game, meter: &self.meter };
        let menus = &mut self.menus;
        self.screen.present(frame, !is_drawn, |ui| commands.extend(menus.show(ui, &mut view)));
        commands.into_iter().for_each(|command| self.obey(command));
        if shows_level {
            self.game.react().into_iter().for_each(|event| self.menus.hud.announce(event));
        }
        Ok(())
    }

    /// Moves the level on, and draws it.
    fn play(&mut self, seconds: f32, cap: u32, intent: &Intent, frame: &Frame) -> Result<()> {
        let (start, none) = (Instant::now(), Intent::default());
        let intent = if self.is_backdrop() {
            Some(&none)
        } else {
            (!self.menus.is_open()).then_some(intent)
        };
        intent.into_iter().for_each(|intent| self.use_shortcuts(intent));
        let is_demo_due = self.is_demo_due();
        let (is_still, is_metered) = (self.is_still(), self.menus.is_metered());
        let Game { session: Some(session), host, wants, .. } = &mut self.game else {
            return Ok(());
        };
        session.finish_restreaming(host)?;
        if let Some(still) = session.still.take().filter(|it| is_still && it.fits(frame.view())) {
            session.still.insert(still.clone()).show(frame.view());
            self.game.fulfil(Some(still));
            return Ok(());
        }
        session.set_demo(is_demo_due);
        session.advance(seconds, intent);
        session.chart.update(self.screen.context(), &mut session.world);

        let renderer = &mut session.scenery.renderer;
        match is_metered {
            true => drop(renderer.start_timing()),
            false => renderer.stop_timing(),
        }
        // A scale that moved by itself would hide what a setting costs.
        if seconds > 0.0 && intent.is_some() && !is_metered {
            // Sixty frames a second are smooth enough, however fast the display is.
            let capped_seconds = 1.0 / if cap == 0 { 60 } else { cap.min(60) } as f32;
            renderer.pace(seconds, capped_seconds.max(self.screen.refresh_seconds));
        }
        let photo = (is_still || !wants.is_empty()).then(|| {
            Arc::new(Photo::take(&host.gpu, frame.view(), |it| session.draw(seconds, it)))
        });
        match &photo {
            Some(photo) => photo.show(frame.view()),
            None => session.draw(seconds, frame.view()),
        }
        if is_metered && seconds > 0.0 {
            let cpu_ms = 1e3 * start.elapsed().as_secs_f32();
            self.meter.observe(1e3 * seconds, cpu_ms, &mut session.scenery.renderer);
        }
        session.still = photo.clone().filter(|_| is_still);
        self.game.fulfil(photo);
        self.preferences.with_trial(Trial::count_frame);
        Ok(())
    }

    /// Whether one picture will do behind the page on show. A software adapter cannot spare the
    /// time for a live landscape behind any but the main menu itself.
    fn is_still(&self) -> bool {
        let is_live =
            self.is_backdrop() && (self.menus.is_on_title() || !self.screen.gpu.is_software());
        self.menus.is_open() && !self.menus.is_on_settings() && !is_live
    }

    /// Takes up a level that is ready, and falls back on the main menu when there is none.
    fn follow_loading(&mut self) -> Result<()> {
        let outcome = self.game.loading.as_mut().and_then(|loading| loading.job.finished());
        if let Some((outcome, loading)) =
            outcome.and_then(|it| Some((it, self.game.loading.take()?)))
        {
            let is_commanded = std::mem::take(&mut self.is_commanded);
            match outcome {
                Ok(session) => {
                    if !loading.is_backdrop {
                        self.menus.begin_level(&session, self.game.replay.as_ref());
                        self.controls.release_all();
                    }
                    self.game.begin(session)?;
                    self.screen.find_refresh_rate();
                    self.pacing.begin(Instant::now(), 0);
                }
                Err(error) if level::is_land_gone(&error) => {
                    self.menus.open(Page::LandGone(Box::new(loading.order.save), error.to_string()))
                }
                Err(error) if is_commanded || loading.is_backdrop => return Err(error),
                Err(error) => self.menus.messages.push(format!("{error:#}")),
            }
        }
        if self.game.session.is_none() && self.game.loading.is_none() && self.menus.editor.is_none()
        {
            self.menus.stand_on_title(&self.game);
            self.game.load_backdrop()?;
        }
        Ok(())
    }

    fn is_backdrop(&self) -> bool {
        self.game.session.as_ref().is_some_and(|session| matches!(session.role, Role::Backdrop(_)))
    }

    fn is_demo_due(&self) -> bool {
        self.menus.is_on_title() && self.last_input.elapsed().as_secs_f32() > DEMO_AFTER_SECONDS
    }

    pub fn close(mut self) -> Result<()> {
        self.preferences.with_trial(Trial::call_off);
        if let Some(session) = self.game.session.as_ref().filter(|_| !self.is_backdrop()) {
            // Adding zero keeps "-0" out of what is shown.
            let feet = (session.world.player().feet * 10.0).round() / 10.0 + 0.0;
            eprintln!("left at {:.1},{:.1},{:.1}", feet.x, feet.y, feet.z);
        }
        self.game.close()
    }
}
