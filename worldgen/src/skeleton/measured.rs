//! Makes a level on real land, which gives what it can.

use std::sync::Arc;

use super::{
    generate::EROSION_SHARE,
    lands::erode,
    workshop::{Key, Stages},
};
use crate::{Elevation, GenerateError, LevelSpec, Skeleton, window};

/// The search tries at most this many windows, and this many km² of them.
const MOST_WINDOWS: usize = 8;
const MOST_KM2: f32 = 10.0;
/// After this many, a window with sound trails is taken whatever else it lacks.
const CHOOSY_WINDOWS: usize = 3;

impl Skeleton {
    /// The window that goes without the least. It has no plants yet.
    pub(super) fn measured(
        spec: &LevelSpec,
        elevation: &Elevation,
        stages: Stages<'_>,
    ) -> Result<Self, GenerateError> {
        let (preset, fitted, progress) = (&spec.preset, spec.working_preset(), stages.progress);
        let plain = LevelSpec { heightmap: None, ..spec.clone() };
        let beyond = (!elevation.reaches_horizon(preset)).then(|| erode(&plain, 0, None, stages));
        let beyond = beyond.transpose()?.map(|(_, region)| region);
        let key = Key::of(&(spec.seed, elevation, &preset.region, &preset.relief, &preset.erosion))
            .and(&(&fitted.region, preset.water.source_ha));
        let region = stages.run("heightmap", key, || {
            elevation.region(preset, beyond.as_deref(), spec.seed, progress).map(Arc::new)
        })?;
        let candidates = progress
            .stage("window", || window::candidates(region.finest(), &fitted.window, &fitted.water));

        let size_m = spec.window_size_m();
        let most = ((MOST_KM2 * 1e6 / size_m.element_product()) as usize).clamp(1, MOST_WINDOWS);
        let mut best: Option<([usize; 2], Self)> = None;
        for (tried, candidate) in (1..=most).zip(&candidates) {
            progress.advance(1.0 - (1.0 - EROSION_SHARE) / tried as f32)?;
            let level = Self::in_window(spec, (key, &region), candidate, stages);
            progress.check()?;
            if let Some(level) = level.ok().filter(|level| level.shortfalls().is_empty()) {
                let faults = level.layout.faults(&level.window, &fitted.layout);
                let lacks = [faults.len(), level.waived().len()];
                if best.as_ref().is_none_or(|(fewest, _)| lacks < *fewest) {
                    best = Some((lacks, level));
                }
            }
            if matches!(best, Some(([0, waived], _)) if waived == 0 || tried >= CHOOSY_WINDOWS) {
                break;
            }
        }
        let size_m = size_m.as_uvec2().to_array();
        best.map(|(_, level)| level).ok_or(GenerateError::NoRoom(size_m))
    }
}
