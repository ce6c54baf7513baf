//! From a change of a preset to the picture that the editor shows of it, all but the upload.

use anyhow::Result;
use serde_json::{Value, json};
use talweg_worldgen::{LevelSpec, Progress, Workshop, map::MapLayer};

use super::{spread, timed};
use crate::{level::Order, play::editor::plates::Plate};

const CHANGES: u32 = 7;

pub fn measure(order: &Order) -> Result<Value> {
    let (workshop, start) = (Workshop::default(), &order.save.spec);
    let window = workshop.generate(start, &Progress::default())?.window;
    let each = |change: fn(&mut LevelSpec), show: &dyn Fn(&LevelSpec) -> Result<Option<Plate>>| {
        let mut spec = start.clone();
        let times = (0..CHANGES).map(|_| {
            change(&mut spec);
            let (shown, seconds) = timed(|| show(&spec));
            shown.map(|_| 1e3 * seconds)
        });
        times.collect::<Result<_>>().map(spread)
    };
    let whole = |spec: &LevelSpec, layer| {
        Ok(Some(Plate::new(&workshop.generate(spec, &Progress::default())?, layer, false)))
    };
    let rough = |spec: &LevelSpec| {
        let sketch = workshop.sketch(spec, window, &Progress::default())?;
        Ok(sketch.map(|sketch| Plate::new(&sketch, MapLayer::Relief, true)))
    };
    let erode_more = |spec: &mut LevelSpec| spec.preset.erosion.erodibility *= 1.01;
    Ok(json!({
        "vegetation_ms": each(|spec| spec.preset.vegetation.canopy.spacing_m *= 1.01, &|spec| whole(spec, MapLayer::Vegetation))?,
        "layout_ms": each(|spec| spec.preset.layout.nodes.pad_radius_m *= 1.01, &|spec| whole(spec, MapLayer::Passability))?,
        "erosion_sketch_ms": each(erode_more, &rough)?,
        "erosion_ms": each(erode_more, &|spec| whole(spec, MapLayer::Cover))?,
    }))
}
