//! Nodes, trails and creeks as GeoJSON, with easting = x, northing = -z and then the height.

use std::{io::Write, path::Path};

use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};
use serde_json::{Value, json};
use talweg_worldgen::{Rect, Skeleton, layout::Node, water::CreekPoint};

use crate::output;

pub const FILES: [&str; 3] = ["nodes.geojson", "trails.geojson", "creeks.geojson"];

/// Without this, GIS programs would take the metres for degrees.
const SYSTEM: &str = r#"LOCAL_CS["Talweg",UNIT["metre",1]]"#;

/// Writes what lies in `area`. A line that leaves it is cut there.
pub fn write(level: &Skeleton, area: &Rect, folder: &Path) -> Result<()> {
    let nodes = level.layout.nodes().filter(|node| area.contains(node.position.xz())).map(node);
    let trails = level.layout.trails().enumerate().flat_map(|(number, trail)| {
        let runs = trail.split(|point| !area.contains(point.xz())).filter(|run| run.len() > 1);
        runs.map(move |run| line(run.iter().copied(), json!({ "trail": number })))
    });
    let water = level.ground.water();
    let creeks = water.creeks.iter().enumerate().flat_map(|(number, creek)| {
        let runs = creek.points.split(|point| !area.contains(point.at)).filter(|run| run.len() > 1);
        runs.map(move |run| {
            let width_m = rounded(2.0 * run[run.len() / 2].half_width_m);
            let facts = json!({ "creek": number, "width_m": width_m, "dry": water.dry });
            line(run.iter().map(CreekPoint::surface), facts)
        })
    });
    collection(&folder.join(FILES[0]), nodes)?;
    collection(&folder.join(FILES[1]), trails)?;
    collection(&folder.join(FILES[2]), creeks)
}

fn collection(path: &Path, features: impl Iterator<Item = Value>) -> Result<()> {
    output::write_file(path, |file| {
        let system = json!({ "type": "name", "properties": { "name": SYSTEM } });
        write!(file, r#"{{"type":"FeatureCollection","crs":{system},"features":["#)?;
        for (number, feature) in features.enumerate() {
            write!(file, "{}\n{feature}", if number > 0 { "," } else { "" })?;
        }
        Ok(writeln!(file, "\n]}}")?)
    })
}

fn node(Node { id, kind, position, pad_radius_m, items }: &Node) -> Value {
    let facts = json!({ "id": id, "kind": kind.name(), "pad_radius_m": rounded(*pad_radius_m), "items": items });
    feature("Point", json!(place(*position)), facts)
}

fn line(points: impl Iterator<Item = Vec3>, facts: Value) -> Value {
    feature("LineString", points.map(|point| json!(place(point))).collect(), facts)
}

fn feature(kind: &str, coordinates: Value, facts: Value) -> Value {
    let geometry = json!({ "type": kind, "coordinates": coordinates });
    json!({ "type": "Feature", "properties": facts, "geometry": geometry })
}

fn place(point: Vec3) -> [f64; 3] {
    [point.x, -point.z, point.y].map(rounded)
}

/// To the millimetre.
fn rounded(metres: f32) -> f64 {
    (f64::from(metres) * 1000.0).round() / 1000.0 + 0.0
}
