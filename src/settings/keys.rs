//! What the player can ask for, and the keys and buttons that ask for it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use talweg_worldgen::config::Refusal;
use winit::{event::MouseButton, keyboard::KeyCode};

/// The most keys and buttons that one action has.
pub const MOST_CONTROLS: usize = 4;

/// A key, by its place on the keyboard, or a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Key(KeyCode),
    Mouse(MouseButton),
    Pad(gilrs::Button),
}

impl Control {
    /// From its name in a settings file.
    pub fn named(name: &str) -> Option<Self> {
        fn variant<T: DeserializeOwned>(name: &str) -> Option<T> {
            serde_json::from_value(name.into()).ok()
        }
        let mouse = || variant(name.strip_prefix("Mouse")?).map(Self::Mouse);
        let pad = || variant(name.strip_prefix("Pad")?).map(Self::Pad);
        variant(name).map(Self::Key).or_else(mouse).or_else(pad)
    }

    /// Its name as a player reads it: "W", "Left shift", "Pad south".
    pub fn label(self) -> String {
        let name = self
            .to_string()
            .replace("Trigger2", "Pull")
            .replace("Trigger", "Bumper")
            .replace("Pull", "Trigger");
        // "ShiftLeft" reads better the other way round.
        let sided = |side| {
            Some(format!(
                "{side}{}",
                name.strip_suffix(side)
                    .filter(|it| ["Shift", "Control", "Alt", "Bracket"].contains(it))?
            ))
        };
        let name = sided("Left").or(sided("Right")).unwrap_or(name);
        let mut letters = name.trim_start_matches("Key").trim_start_matches("Digit").chars();
        let first = String::from_iter(letters.next());
        letters.fold(first, |label, letter| match letter.is_uppercase() {
            true => format!("{label} {}", letter.to_lowercase()),
            false => format!("{label}{letter}"),
        })
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key:?}"),
            Self::Mouse(button) => write!(f, "Mouse{button:?}"),
            Self::Pad(button) => write!(f, "Pad{button:?}"),
        }
    }
}

/// Declares each action once, with its setting and the controls that it has at first.
macro_rules! actions {
    ($(#[doc = $doc:literal] $action:ident, $field:ident = $controls:expr;)*) => {
        /// Something that a key or a button asks for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action {
            $(#[doc = $doc] $action,)*
        }

        impl Action {
            /// Each with the name of its setting.
            pub const ALL: &[(&str, Self)] = &[$((stringify!($field), Self::$action)),*];
        }

        /// The keys and buttons for each action.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct Keys {
            $(#[doc = $doc] #[schemars(length(max = MOST_CONTROLS))] $field: Vec<String>,)*
        }

        impl Default for Keys {
            fn default() -> Self {
                Self { $($field: $controls.map(String::from).into(),)* }
            }
        }

        impl Keys {
            fn names(&self, action: Action) -> &[String] {
                match action {
                    $(Action::$action => &self.$field,)*
                }
            }
        }
    };
}

actions! {
    /// Walk away from the camera.
    Forward, forward = ["KeyW", "ArrowUp"];
    /// Walk towards the camera.
    Back, back = ["KeyS", "ArrowDown"];
    /// Walk to the left.
    Left, left = ["KeyA", "ArrowLeft"];
    /// Walk to the right.
    Right, right = ["KeyD", "ArrowRight"];
    /// Run while it is held.
    Sprint, sprint = ["ShiftLeft", "ShiftRight", "PadRightTrigger2"];
    /// Jump. The free camera rises.
    Jump, jump = ["Space", "PadSouth"];
    /// Open a door or a chest, or get into the car or out of it.
    Interact, interact = ["KeyF", "Enter", "PadRightTrigger"];
    /// Turn the camera to the left.
    TurnLeft, turn_left = ["KeyQ"];
    /// Turn the camera to the right.
    TurnRight, turn_right = ["KeyE"];
    /// Draw the trails and places again, all but those nearby.
    Regenerate, regenerate = ["KeyR", "PadWest"];
    /// Open or close the map.
    Map, map = ["KeyM", "PadNorth"];
    /// Pause, as Esc always does.
    Pause, pause = ["KeyP", "Pause", "PadStart"];
    /// Wind the time of day back.
    Earlier, earlier = ["BracketLeft"];
    /// Wind the time of day on.
    Later, later = ["BracketRight"];
    /// Show frame times, queues and memory, and the views of chunks and colliders.
    Diagnostics, diagnostics = ["F3"];
    /// Go on to the next quality.
    NextQuality, next_quality = ["F4"];
    /// Fly the camera away from the player, or bring it back.
    FreeCamera, free_camera = ["F5"];
    /// Lower the free camera.
    Sink, sink = ["KeyC", "PadEast"];
    /// Hold the rings of chunks where they are, or let them follow again.
    FreezeRings, freeze_rings = ["F6"];
    /// Write the picture, without the HUD, to a PNG.
    Screenshot, screenshot = ["F12"];
}

impl Keys {
    pub fn of(&self, action: Action) -> impl Iterator<Item = Control> {
        self.names(action).iter().filter_map(|name| Control::named(name))
    }

    /// The actions that a control asks for.
    pub fn asked_by(&self, control: Control) -> impl Iterator<Item = Action> {
        let name = control.to_string();
        let all = Action::ALL.iter().map(|&(_, action)| action);
        all.filter(move |&action| self.names(action).contains(&name))
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        let accepted = "a key such as \"KeyW\", \"Digit1\", \"ShiftLeft\" or \"F5\", or a button \
                        such as \"MouseRight\" or \"PadSouth\"; \"Escape\" is kept for the menus";
        let is_known =
            |name| Control::named(name).is_some_and(|it| it != Control::Key(KeyCode::Escape));
        Action::ALL.iter().try_for_each(|&(field, action)| {
            self.names(action).iter().enumerate().try_for_each(|(i, name)| {
                Refusal::unless(is_known(name), &format!("keys.{field}[{i}]"), name, accepted)
            })
        })
    }
}
