//! How long the GPU took over a frame, by its own timestamps.

use wgpu_profiler::GpuTimerQueryResult;

/// How long the GPU took over a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameTimes {
    /// From the start of the first pass to the end of the last.
    pub total_ms: f64,
    /// Each pass by name, in order.
    pub passes_ms: Vec<(String, f64)>,
}

impl FrameTimes {
    pub(crate) fn new(queries: Vec<GpuTimerQueryResult>) -> Option<Self> {
        let timed: Vec<_> =
            queries.into_iter().filter_map(|query| Some((query.label, query.time?))).collect();
        let total_ms = 1e3 * (timed.last()?.1.end - timed.first()?.1.start);
        let passes_ms =
            timed.into_iter().map(|(name, time)| (name, 1e3 * (time.end - time.start))).collect();
        Some(Self { total_ms, passes_ms })
    }
}
