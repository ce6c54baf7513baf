//! The keyboard and the mouse. Keys are known by where they lie, not by their letters.

use glam::Vec2;
use talweg_worldgen::layout::RegenerationKind;
use winit::{
    event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
    window::{CursorGrabMode, Window},
};

use crate::settings::MouseSettings;

/// Radians a second.
const KEY_TURN_RATE: f32 = 2.0;
/// What one notch of the wheel multiplies the camera's distance by.
const ZOOM_PER_NOTCH: f32 = 0.88;
const PIXELS_PER_NOTCH: f32 = 50.0;

/// What the player asked for since the last frame.
#[derive(Debug, PartialEq)]
pub struct Intent {
    /// To the right and ahead, each from -1 to 1.
    pub movement: Vec2,
    pub sprint: bool,
    pub jump: bool,
    pub regenerate: Option<RegenerationKind>,
    /// Radians to the right and up.
    pub turn: Vec2,
    /// The same for each second.
    pub turn_rate: Vec2,
    /// Whether the time of day is wound on or back, from -1 to 1.
    pub wind: f32,
    /// A factor for the camera's distance.
    pub zoom: f32,
}

impl Intent {
    pub const NONE: Self = Self {
        movement: Vec2::ZERO,
        sprint: false,
        jump: false,
        regenerate: None,
        turn: Vec2::ZERO,
        turn_rate: Vec2::ZERO,
        wind: 0.0,
        zoom: 1.0,
    };
}

#[derive(Default)]
pub struct Controls {
    held: Vec<KeyCode>,
    /// Keys that went down since the last frame, so that a tap between two frames counts.
    pressed: Vec<KeyCode>,
    holds_mouse: bool,
    mouse: Vec2,
    notches: f32,
}

impl Controls {
    pub fn holds_mouse(&self) -> bool {
        self.holds_mouse
    }

    pub fn window_event(&mut self, window: &Window, event: &WindowEvent) {
        match *event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => {
                self.key(key, state.is_pressed());
                if key == KeyCode::Escape {
                    self.hold_mouse(window, false);
                }
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => {
                self.hold_mouse(window, true)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, up), .. } => {
                self.notches += up
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                self.notches += by.y as f32 / PIXELS_PER_NOTCH
            }
            WindowEvent::Focused(false) => {
                self.held.clear();
                self.hold_mouse(window, false);
            }
            _ => {}
        }
    }

    pub fn mouse_moved(&mut self, by: Vec2) {
        if self.holds_mouse {
            self.mouse += by;
        }
    }

    pub fn take(&mut self, mouse: &MouseSettings) -> Intent {
        use KeyCode::*;
        let pressed = std::mem::take(&mut self.pressed);
        let any = |keys: &[KeyCode]| {
            keys.iter().any(|key| self.held.contains(key) || pressed.contains(key))
        };
        let axis = |more: &[KeyCode], less: &[KeyCode]| f32::from(any(more)) - f32::from(any(less));
        let flip = Vec2::new(1.0, if mouse.invert { 1.0 } else { -1.0 });
        Intent {
            movement: Vec2::new(
                axis(&[KeyD, ArrowRight], &[KeyA, ArrowLeft]),
                axis(&[KeyW, ArrowUp], &[KeyS, ArrowDown]),
            ),
            sprint: any(&[ShiftLeft, ShiftRight]),
            jump: any(&[Space]),
            regenerate: [(KeyR, RegenerationKind::Here), (KeyF, RegenerationKind::Fear)]
                .into_iter()
                .find(|(key, _)| pressed.contains(key))
                .map(|(_, kind)| kind),
            wind: axis(&[BracketRight], &[BracketLeft]),
            turn_rate: Vec2::new(axis(&[KeyE], &[KeyQ]), 0.0) * KEY_TURN_RATE,
            turn: std::mem::take(&mut self.mouse) * flip * mouse.sensitivity.to_radians(),
            zoom: ZOOM_PER_NOTCH.powf(std::mem::take(&mut self.notches)),
        }
    }

    fn key(&mut self, key: KeyCode, is_down: bool) {
        self.held.retain(|&held| held != key);
        if is_down {
            self.held.push(key);
            self.pressed.push(key);
        }
    }

    /// Wayland and macOS can lock the pointer, and X11 can only confine it.
    fn hold_mouse(&mut self, window: &Window, hold: bool) {
        let modes: &[_] = if hold {
            &[CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            &[CursorGrabMode::None]
        };
        self.holds_mouse = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok()) && hold;
        window.set_cursor_visible(!self.holds_mouse);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_do_what_wasd_does_and_a_tap_between_frames_counts_once() {
        let (mut controls, mouse) = (Controls::default(), MouseSettings::default());
        for keys in [[KeyCode::KeyW, KeyCode::KeyA], [KeyCode::ArrowUp, KeyCode::ArrowLeft]] {
            keys.iter().for_each(|&key| controls.key(key, true));
            assert_eq!(controls.take(&mouse).movement, Vec2::new(-1.0, 1.0));
            keys.iter().for_each(|&key| controls.key(key, false));
            assert_eq!(controls.take(&mouse).movement, Vec2::ZERO);
        }
        controls.key(KeyCode::Space, true);
        controls.key(KeyCode::Space, false);
        assert_eq!([controls.take(&mouse).jump, controls.take(&mouse).jump], [true, false]);
    }
}
