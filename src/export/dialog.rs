//! The numbers that each tool's import dialog asks for, in that tool's own axes and units.

use serde_json::{Map, Value, json};

use super::{Plan, Target, plan::Tile};

pub fn title(target: Target) -> &'static str {
    match target {
        Target::Geotiff => "for any GIS program",
        Target::Unity => "for Unity's Terrain Settings > Import Raw",
        Target::Unreal => "for Unreal's Landscape > Import from File",
        Target::Godot => "for Terrain3D's importer",
        Target::Gltf => "for any glTF importer",
    }
}

pub fn fields(plan: &Plan, tile: &Tile, [low, high]: [f64; 2]) -> Map<String, Value> {
    let ([min, max], step) = (plan.corners(&tile.columns, &tile.rows), plan.resolution_m);
    let (range, triple) = (high - low, |numbers: [f64; 3]| numbers.map(tidy));
    let fields = match plan.target {
        Target::Geotiff => json!({
            "geotransform": ([min.x - step / 2.0, step, 0.0, step / 2.0 - min.y, 0.0, -step].map(tidy)),
            "units": "metres",
        }),
        // Unity's Z points north, and a terrain stands on its south-western corner.
        Target::Unity => json!({
            "depth": "Bit 16",
            "resolution": tile.columns.len(),
            "byte_order": "Windows",
            "flip_vertically": false,
            "terrain_size": triple([max.x - min.x, range, max.y - min.y]),
            "position": triple([min.x, low, -max.y]),
        }),
        // Unreal counts centimetres, with Y south and Z up. At a Z scale of 100 the 16 bits span
        // 512 m, and 32,768 lies at the landscape's own height.
        Target::Unreal => json!({
            "overall_resolution": tile.size(),
            "section_size": if tile.columns.len() == 8129 { "127x127 Quads" } else { "63x63 Quads" },
            "sections_per_component": if tile.columns.len() == 505 { "1x1" } else { "2x2" },
            "flip_y_axis": false,
            "scale": triple([100.0 * step, 100.0 * step, range * 100.0 / 512.0]),
            "actor_location": triple([min.x, min.y, low + range * 32_768.0 / 65_535.0].map(|m| 100.0 * m)),
        }),
        Target::Godot => json!({
            "vertex_spacing": step,
            "import_position": ([min.x, min.y].map(tidy)),
            "import_scale": 1,
            "height_offset": 0,
        }),
        Target::Gltf => json!({ "units": "metres", "up": "+Y", "north": "-Z" }),
    };
    fields.as_object().cloned().unwrap_or_default()
}

/// Without the noise in a sum's last digits.
pub fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// A value as it is typed.
pub fn typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(is_on) => if *is_on { "on" } else { "off" }.into(),
        Value::Array(items) => items.iter().map(typed).collect::<Vec<_>>().join(", "),
        number => number.as_f64().unwrap_or_default().to_string(),
    }
}
