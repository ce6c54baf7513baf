//! How long the GPU took over a frame, by its own timestamps.

use std::{collections::VecDeque, time::Instant};

use wgpu_profiler::{GpuProfiler, GpuProfilerSettings, GpuTimerQueryResult};

use crate::Gpu;

/// The most frames whose times are kept until they are asked for.
const KEPT: usize = 8;

/// How long the GPU took over a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameTimes {
    /// From the start of the first pass to the end of the last.
    pub total_ms: f64,
    /// Each pass by name, in order.
    pub passes_ms: Vec<(String, f64)>,
}

impl FrameTimes {
    fn new(queries: Vec<GpuTimerQueryResult>) -> Option<Self> {
        let timed: Vec<_> =
            queries.into_iter().filter_map(|query| Some((query.label, query.time?))).collect();
        let total_ms = 1e3 * (timed.last()?.1.end - timed.first()?.1.start);
        let passes_ms =
            timed.into_iter().map(|(name, time)| (name, 1e3 * (time.end - time.start))).collect();
        Some(Self { total_ms, passes_ms })
    }
}

/// Times passes, and tells any `tracing` subscriber of them too.
pub(crate) struct Timer {
    pub profiler: GpuProfiler,
    /// When each frame that is not finished was submitted.
    submitted: VecDeque<Instant>,
    finished: VecDeque<FrameTimes>,
}

impl Timer {
    /// None if the adapter has no timestamps.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }
        let settings = GpuProfilerSettings { max_num_pending_frames: KEPT, ..Default::default() };
        let profiler = GpuProfiler::new(&gpu.device, settings).ok()?;
        Some(Self { profiler, submitted: VecDeque::new(), finished: VecDeque::new() })
    }

    pub fn is_traced() -> bool {
        tracing::enabled!(tracing::Level::INFO)
    }

    pub fn end_frame(&mut self, gpu: &Gpu) {
        self.collect(gpu);
        self.profiler.end_frame().expect("each pass ends its own query");
        self.submitted.truncate(KEPT - 1);
        self.submitted.push_back(Instant::now());
    }

    pub fn take(&mut self, gpu: &Gpu) -> Option<FrameTimes> {
        self.collect(gpu);
        self.finished.pop_front()
    }

    /// The GPU's clock is not ours, so a frame's passes are laid end to end from its submission.
    fn collect(&mut self, gpu: &Gpu) {
        while let Some(queries) =
            self.profiler.process_finished_frame(gpu.queue.get_timestamp_period())
        {
            let Some((submitted, times)) = self.submitted.pop_front().zip(FrameTimes::new(queries))
            else {
                continue;
            };
            let mut after_ms = 0.0;
            for (name, ms) in &times.passes_ms {
                let ago_ms = 1e3 * submitted.elapsed().as_secs_f64() - after_ms;
                tracing::info!(name, ms, ago_ms);
                after_ms += ms;
            }
            if self.finished.len() == KEPT {
                self.finished.pop_front();
            }
            self.finished.push_back(times);
        }
    }
}
