//! When the next frame is drawn: no sooner than the cap allows, and not at all while nothing moves.

use std::time::{Duration, Instant};

/// Frames drawn after the game stops, for anti-aliasing and streaming to settle.
const SETTLING_FRAMES: u32 = 20;

pub struct Pacing {
    pub is_paused: bool,
    pub is_focused: bool,
    last_frame: Instant,
    due: Instant,
    frames_owed: u32,
}

impl Pacing {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { is_paused: false, is_focused: true, last_frame: now, due: now, frames_owed: 1 }
    }

    /// Whether the game stands still.
    pub fn is_idle(&self) -> bool {
        self.is_paused || !self.is_focused
    }

    /// Asks for the picture to be brought up to date, even when idle.
    pub fn refresh(&mut self) {
        self.frames_owed = SETTLING_FRAMES;
    }

    /// Begins a frame, with a cap in frames a second or 0. Returns how far the game moves on.
    pub fn begin(&mut self, now: Instant, cap: u32) -> f32 {
        let was_drawing = self.frames_owed > 0;
        self.frames_owed =
            if self.is_idle() { self.frames_owed.saturating_sub(1) } else { SETTLING_FRAMES };
        // Counting from when this frame was due keeps a late wake-up from lowering the rate.
        self.due = now.max(self.due + Duration::from_secs(1).checked_div(cap).unwrap_or_default());
        let seconds = (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32();
        if self.is_idle() || !was_drawing { 0.0 } else { seconds }
    }

    /// When to draw next, if at all.
    pub fn next(&self) -> Option<Instant> {
        (!self.is_idle() || self.frames_owed > 0).then_some(self.due)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_to_the_cap_and_stop_when_the_window_loses_focus() {
        let mut pacing = Pacing::new();
        let start = pacing.due;
        for _ in 0..50 {
            pacing.begin(pacing.next().unwrap() + Duration::from_millis(3), 50);
        }
        assert_eq!(pacing.next(), Some(start + Duration::from_secs(1)));

        pacing.is_focused = false;
        let idle: Vec<_> =
            std::iter::from_fn(|| Some(pacing.begin(pacing.next()?, 50))).take(99).collect();
        assert_eq!(idle, [0.0; SETTLING_FRAMES as usize]);
        pacing.is_focused = true;
        assert_eq!(pacing.begin(start + Duration::from_secs(60), 50), 0.0);
    }
}
