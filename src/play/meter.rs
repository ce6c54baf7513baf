//! What frames cost in time and memory, as measured.

use std::collections::VecDeque;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
use talweg_render::{FrameTimes, Renderer};

const KEPT_FRAMES: usize = 120;
/// A cost is the median of at most this many frames.
const FRAMES_OF_COST: usize = 30;
const MB: f32 = (1 << 20) as f32;

#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// Since the frame before.
    pub wall_ms: f32,
    /// On the main thread.
    pub cpu_ms: f32,
    /// By the GPU's timestamps, if it has them.
    pub gpu_ms: Option<f32>,
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// The time that a frame needs, without any wait for the display.
    pub frame_ms: f32,
    pub gpu_mb: f32,
    pub process_mb: f32,
}

impl Cost {
    pub fn memory_mb(&self) -> f32 {
        self.gpu_mb + self.process_mb
    }
}

#[derive(Default)]
pub struct Meter {
    pub samples: VecDeque<Sample>,
    pub passes: FrameTimes,
    pub cost: Cost,
    /// Frames since the settings changed.
    fresh: usize,
    system: System,
}

impl Meter {
    pub fn observe(&mut self, wall_ms: f32, cpu_ms: f32, renderer: &mut Renderer) {
        let times = std::iter::from_fn(|| renderer.take_times()).last();
        self.passes = times.unwrap_or_else(|| std::mem::take(&mut self.passes));
        let gpu_ms = (!self.passes.passes_ms.is_empty()).then_some(self.passes.total_ms as f32);
        if self.samples.len() == KEPT_FRAMES {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample { wall_ms, cpu_ms, gpu_ms });
        self.fresh += 1;

        let needed = |it: &Sample| it.gpu_ms.map_or(it.wall_ms, |gpu_ms| gpu_ms.max(it.cpu_ms));
        let mut recent: Vec<_> =
            self.samples.iter().rev().take(self.fresh.min(FRAMES_OF_COST)).map(needed).collect();
        recent.sort_by(f32::total_cmp);
        self.cost.frame_ms = recent[(recent.len() - 1) / 2];
        self.cost.gpu_mb = renderer.memory_bytes() as f32 / MB;
        if self.fresh % 8 == 1 {
            self.cost.process_mb = self.process_bytes().unwrap_or(0) as f32 / MB;
        }
    }

    /// Whether the cost has had time to follow a change, with the chunks that came after it.
    pub fn is_settled(&self) -> bool {
        self.fresh >= 3 * FRAMES_OF_COST
    }

    /// Leaves the frames so far out of the cost.
    pub fn restart(&mut self) {
        self.fresh = 0;
    }

    fn process_bytes(&mut self) -> Option<u64> {
        let (us, memory) =
            (sysinfo::get_current_pid().ok()?, ProcessRefreshKind::nothing().with_memory());
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&[us]), false, memory);
        Some(self.system.process(us)?.memory())
    }
}
