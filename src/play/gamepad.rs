//! Gamepads. All that are plugged in act as one.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

/// Where the system cannot list gamepads, there are none.
pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn any(&self) -> bool {
        self.0.as_ref().is_some_and(|all| all.gamepads().next().is_some())
    }

    /// The next button that went down or came up.
    pub fn next_button(&mut self) -> Option<(Button, bool)> {
        loop {
            match self.0.as_mut()?.next_event()?.event {
                EventType::ButtonPressed(button, _) => return Some((button, true)),
                EventType::ButtonReleased(button, _) => return Some((button, false)),
                _ => {}
            }
        }
    }

    /// The left and the right stick, each to the right and away.
    pub fn sticks(&self) -> [Vec2; 2] {
        [[Axis::LeftStickX, Axis::LeftStickY], [Axis::RightStickX, Axis::RightStickY]].map(|axes| {
            let pads = self.0.iter().flat_map(Gilrs::gamepads);
            pads.map(|(_, pad)| Vec2::from(axes.map(|axis| pad.value(axis)))).sum()
        })
    }
}

/// The key that a button stands for in the menus. East goes back, as Esc does.
pub fn menu_key(button: Button) -> Option<egui::Key> {
    Some(match button {
        Button::DPadUp => egui::Key::ArrowUp,
        Button::DPadDown => egui::Key::ArrowDown,
        Button::DPadLeft => egui::Key::ArrowLeft,
        Button::DPadRight => egui::Key::ArrowRight,
        Button::RightTrigger => egui::Key::Tab,
        Button::South => egui::Key::Enter,
        _ => return None,
    })
}
