//! Lowers the render scale while frames are late, and raises it again when they are not.
//!
//! It sees only the time between frames. With vsync that never shows room to spare, so it tries a
//! step up now and then, and waits longer after each try that fails.

/// Percent.
const LEAST_SCALE: u32 = 30;
const STEP: u32 = 5;
/// Frames are judged in runs of at least this many, and of half a second.
const RUN_FRAMES: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Governor {
    /// How far below the setting the scale is.
    lowered: u32,
    run: Vec<f32>,
    good_runs: u32,
    failed_tries: u32,
    is_trying: bool,
}

impl Governor {
    pub fn scale(&self, setting: u32) -> u32 {
        setting.saturating_sub(self.lowered).max(LEAST_SCALE.min(setting))
    }

    pub fn observe(&mut self, seconds: f32, budget_seconds: f32, setting: u32) {
        self.run.push(seconds);
        if self.run.len() < RUN_FRAMES || self.run.iter().sum::<f32>() < 0.5 {
            return;
        }
        // One hitch says nothing of the scale.
        self.run.sort_by(f32::total_cmp);
        let lateness = self.run[self.run.len() * 3 / 4] / budget_seconds;
        self.run.clear();
        if lateness > 1.12 {
            let steps = if lateness > 1.5 && !self.is_trying { 2 } else { 1 };
            self.lowered = (self.lowered + steps * STEP).min(setting.saturating_sub(LEAST_SCALE));
            self.failed_tries = (self.failed_tries + u32::from(self.is_trying)).min(5);
            self.good_runs = 0;
            self.is_trying = false;
            return;
        }
        if self.is_trying {
            self.failed_tries = 0;
        }
        self.good_runs += 1;
        self.is_trying = self.lowered > 0 && self.good_runs >= 4 << self.failed_tries;
        if self.is_trying {
            self.lowered = self.lowered.saturating_sub(STEP);
            self.good_runs = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_settles_where_frames_fit_and_returns_when_the_load_lifts() {
        let (mut governor, budget) = (Governor::default(), 1.0 / 60.0);
        let mut play = |full_cost: f32| {
            let frame = |_| {
                let cost = full_cost * (governor.scale(100) as f32 / 100.0).powi(2);
                governor.observe(cost.ceil() * budget, budget, 100);
                (governor.scale(100), cost > 1.0)
            };
            (0..9000).map(frame).collect::<Vec<_>>()
        };
        let heavy = play(2.5);
        assert!(heavy[300..].iter().all(|(scale, _)| (55..=65).contains(scale)));
        assert!(heavy[300..].iter().filter(|(_, is_late)| *is_late).count() < 150);
        assert_eq!(play(0.5)[8999], (100, false));
    }
}
