//! Hands each key and button to the menus or to the game.

use std::time::Instant;

use winit::{event::WindowEvent, keyboard::KeyCode};

use super::App;
use crate::{
    play::{
        controls::{Intent, control_of},
        game::Want,
        gamepad,
        ui::{Command, Page},
    },
    settings::{Action, Control, QUALITIES, quality_change},
};

impl App {
    pub fn window_event(&mut self, event: &WindowEvent) {
        self.pacing.refresh();
        self.controls.window_event(event);
        match event {
            WindowEvent::Focused(is_focused) => self.pacing.is_focused = *is_focused,
            WindowEvent::CursorMoved { .. } => self.last_input = Instant::now(),
            _ => {}
        }
        let is_taken =
            control_of(event).is_some_and(|(control, is_down)| self.press(control, is_down));
        if !is_taken {
            self.screen.window_event(event);
        }
    }

    pub fn poll_gamepads(&mut self) {
        while let Some((button, is_down)) = self.gamepads.next_button() {
            if !self.pacing.is_focused {
                continue;
            }
            self.pacing.refresh();
            let is_for_menus =
                !self.press(Control::Pad(button), is_down) && is_down && self.menus.is_open();
            gamepad::menu_key(button)
                .filter(|_| is_for_menus)
                .into_iter()
                .for_each(|key| self.screen.tap(key));
        }
        self.controls.sticks = self.gamepads.sticks();
    }

    /// Returns whether that is all the key does, so that the widgets must not see it.
    fn press(&mut self, control: Control, is_down: bool) -> bool {
        let ends_demo = self.is_demo_due() && is_down;
        self.last_input = Instant::now();
        let keys = &self.game.host.settings.keys;
        let asks = |action| keys.asked_by(control).any(|asked| asked == action);
        let is_escape = control == Control::Key(KeyCode::Escape);
        let is_covered = self.menus.is_open() || self.game.loading.is_some();
        let command = match self.menus.top() {
            _ if !is_down || ends_demo => None,
            Some(Page::Settings(page)) if page.is_listening() => Some(page.hear(control, keys)),
            Some(Page::Editor) if self.game.loading.is_none() => None,
            top if is_covered => {
                let closes = match top {
                    Some(Page::Pause) => asks(Action::Pause),
                    Some(Page::Map(_)) => asks(Action::Map),
                    _ => false,
                };
                // Esc first closes a list that has dropped down.
                let goes_back = is_escape && !egui::Popup::is_any_open(self.screen.context());
                (goes_back || closes || control == Control::Pad(gilrs::Button::East))
                    .then_some(Command::Back)
            }
            _ if is_escape || asks(Action::Pause) => Some(Command::Open(Page::Pause)),
            _ if asks(Action::Map) => Some(Command::Open(Page::Map(Default::default()))),
            _ => None,
        };
        let is_taken = command.is_some() || ends_demo;
        if !is_taken && (!is_down || !self.menus.is_open()) {
            self.controls.set(control, is_down);
        }
        command.into_iter().for_each(|command| self.obey(command));
        is_taken
    }

    pub(super) fn use_shortcuts(&mut self, intent: &Intent) {
        if intent.begins(Action::Screenshot) {
            self.game.wants.push(Want::Screenshot);
        }
        if intent.begins(Action::NextQuality) {
            let in_force = self.game.host.settings.render.quality;
            let after = QUALITIES.iter().cycle().skip_while(|it| it.1 != in_force).nth(1);
            if let Some(next) = after {
                self.obey(Command::Change(vec![quality_change(next)]));
                self.menus.hud.tell(format!("Quality: {}", next.0));
            }
        }
        self.menus.hud.follow_keys(intent);
    }
}
