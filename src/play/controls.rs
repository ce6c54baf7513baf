//! Turns keys, buttons, the mouse and sticks into what the player asks for.

use glam::Vec2;
use winit::{
    event::{KeyEvent, MouseScrollDelta, WindowEvent},
    keyboard::PhysicalKey,
    window::{CursorGrabMode, Window},
};

use crate::settings::{Action, Control, Settings};

/// Radians a second.
const KEY_TURN_RATE: f32 = 2.0;
/// What one notch of the wheel multiplies the camera's distance by.
const ZOOM_PER_NOTCH: f32 = 0.88;
const PIXELS_PER_NOTCH: f32 = 50.0;

/// What the player asked for since the last frame.
#[derive(Debug, Default, PartialEq)]
pub struct Intent {
    /// To the right and ahead, each from -1 to 1.
    pub movement: Vec2,
    /// Radians to the right and up.
    pub turn: Vec2,
    /// The same for each second.
    pub turn_rate: Vec2,
    notches: f32,
    /// What is held, or was tapped between two frames.
    active: Vec<Action>,
    begun: Vec<Action>,
}

impl Intent {
    pub fn holds(&self, action: Action) -> bool {
        self.active.contains(&action)
    }

    pub fn begins(&self, action: Action) -> bool {
        self.begun.contains(&action)
    }

    /// From -1 to 1.
    pub fn axis(&self, more: Action, less: Action) -> f32 {
        f32::from(self.holds(more)) - f32::from(self.holds(less))
    }

    /// A factor for the camera's distance.
    pub fn zoom(&self) -> f32 {
        ZOOM_PER_NOTCH.powf(self.notches)
    }
}

#[derive(Default)]
pub struct Controls {
    /// The left and the right stick, each to the right and away.
    pub sticks: [Vec2; 2],
    held: Vec<Control>,
    pressed: Vec<Control>,
    /// Whether the mouse is held, unless that is to be tried afresh.
    holds_mouse: Option<bool>,
    mouse: Vec2,
    notches: f32,
}

/// The key or button of an event, and whether it went down.
pub fn control_of(event: &WindowEvent) -> Option<(Control, bool)> {
    match *event {
        WindowEvent::KeyboardInput {
            event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
            is_synthetic: false,
            ..
        } => Some((Control::Key(key), state.is_pressed())),
        WindowEvent::MouseInput { button, state, .. } => {
            Some((Control::Mouse(button), state.is_pressed()))
        }
        _ => None,
    }
}

impl Controls {
    pub fn set(&mut self, control: Control, is_down: bool) {
        self.held.retain(|&held| held != control);
        if is_down {
            self.held.push(control);
            self.pressed.push(control);
        }
    }

    pub fn window_event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, up), .. } => {
                self.notches += up
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                self.notches += by.y as f32 / PIXELS_PER_NOTCH
            }
            // A key that comes up in another window would stay down here.
            WindowEvent::Focused(false) => self.release_all(),
            // A grab fails while something else has the pointer, so a click tries again.
            WindowEvent::MouseInput { .. } if self.holds_mouse == Some(true) => {
                self.holds_mouse = None
            }
            _ => {}
        }
    }

    pub fn release_all(&mut self) {
        self.held.clear();
        self.pressed.clear();
    }

    pub fn mouse_moved(&mut self, by: Vec2) {
        if self.holds_mouse != Some(false) {
            self.mouse += by;
        }
    }

    pub fn take(&mut self, settings: &Settings) -> Intent {
        let actions = |controls: &[Control]| -> Vec<_> {
            controls.iter().flat_map(|&control| settings.keys.asked_by(control)).collect()
        };
        let begun = actions(&std::mem::take(&mut self.pressed));
        let mut intent = Intent {
            active: [actions(&self.held), begun.clone()].concat(),
            begun,
            notches: std::mem::take(&mut self.notches),
            ..Intent::default()
        };
        let (Settings { mouse, stick, .. }, [left, right]) = (settings, self.sticks);
        let upwards = |is_up: bool| Vec2::new(1.0, if is_up { 1.0 } else { -1.0 });
        intent.movement = left
            + Vec2::new(
                intent.axis(Action::Right, Action::Left),
                intent.axis(Action::Forward, Action::Back),
            );
        intent.turn = std::mem::take(&mut self.mouse)
            * upwards(mouse.invert)
            * mouse.sensitivity.to_radians();
        // Squaring leaves the middle of the stick for fine aim.
        intent.turn_rate =
            right * right.length() * upwards(!stick.invert) * stick.sensitivity.to_radians()
                + Vec2::X * intent.axis(Action::TurnRight, Action::TurnLeft) * KEY_TURN_RATE;
        intent
    }

    /// Wayland and macOS can lock the pointer, and X11 can only confine it.
    pub fn hold_mouse(&mut self, window: &Window, hold: bool) {
        if self.holds_mouse.replace(hold) != Some(hold) {
            use CursorGrabMode::{Confined, Locked, None};
            let modes: &[_] = if hold { &[Locked, Confined] } else { &[None] };
            let is_set = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok());
            window.set_cursor_visible(!(hold && is_set));
        }
    }
}

#[cfg(test)]
mod tests {
    use talweg_worldgen::Document;
    use winit::keyboard::KeyCode::*;

    use super::*;

    #[test]
    fn arrows_do_what_wasd_does_and_a_tap_between_frames_counts_once() {
        let (mut controls, settings) = (Controls::default(), Settings::default());
        for keys in [[KeyW, KeyA], [ArrowUp, ArrowLeft]] {
            keys.iter().for_each(|&key| controls.set(Control::Key(key), true));
            assert_eq!(controls.take(&settings).movement, Vec2::new(-1.0, 1.0));
            keys.iter().for_each(|&key| controls.set(Control::Key(key), false));
            assert_eq!(controls.take(&settings).movement, Vec2::ZERO);
        }
        controls.set(Control::Key(Space), true);
        controls.set(Control::Key(Space), false);
        assert_eq!([(); 2].map(|()| controls.take(&settings).holds(Action::Jump)), [true, false]);
    }

    #[test]
    fn an_action_follows_its_binding_and_no_key_sticks_when_focus_goes() {
        let settings = Settings::parse("", r#"(keys: (forward: ["KeyI", "MouseRight"]))"#).unwrap();
        let ahead = |control| {
            let mut controls = Controls::default();
            controls.set(control, true);
            let held = controls.take(&settings).movement.y;
            controls.window_event(&WindowEvent::Focused(false));
            [held, controls.take(&settings).movement.y]
        };
        assert_eq!(ahead(Control::Key(KeyW)), [0.0, 0.0]);
        assert_eq!(ahead(Control::Key(KeyI)), [1.0, 0.0]);
        assert_eq!(ahead(Control::Mouse(winit::event::MouseButton::Right)), [1.0, 0.0]);
    }

    #[test]
    fn the_mouse_and_the_sticks_turn_as_far_and_which_way_the_settings_say() {
        let asked = |text| {
            let mut controls = Controls { sticks: [Vec2::X / 2.0, Vec2::Y], ..Controls::default() };
            controls.mouse_moved(Vec2::new(100.0, -50.0));
            controls.set(Control::Pad(gilrs::Button::South), true);
            let intent = controls.take(&Settings::parse("", text).unwrap());
            assert!(intent.begins(Action::Jump) && intent.movement == Vec2::X / 2.0);
            [intent.turn, intent.turn_rate].map(|turn| turn.map(f32::to_degrees).round().to_array())
        };
        assert_eq!(asked("()"), [[12.0, 6.0], [0.0, 160.0]]);
        let inverted =
            "(mouse: (sensitivity: 0.5, invert: true), stick: (sensitivity: 90, invert: true))";
        assert_eq!(asked(inverted), [[50.0, -25.0], [0.0, -90.0]]);
    }
}
