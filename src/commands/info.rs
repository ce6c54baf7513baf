//! `talweg info`.

use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};
use serde_json::{Value, json};
use talweg_worldgen::{
    LevelSpec, Rect, Skeleton, Tile,
    layout::{Node, Pace, Tease, Times},
    places::{Door, Place},
    shaping::{Field, Way},
    vegetation::Layer,
};

use crate::{level::LevelArgs, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let order = args.level.order()?;
    let level = order.generate()?;
    let (region, window) = (level.ground.region().finest().lattice, level.window);
    let under_window = window.lattice(region.spacing_m);
    let (lowest, highest) = under_window.par_bands(|band| level.ground.heights(band)).range();
    let ([water, rock, forest, plain], pace) = (level.cover.shares(), Pace::of(&level));
    let times = |times: Times| json!({ "tour_minutes": times.tour_minutes, "farthest_minutes": times.farthest_minutes });
    let mut facts = json!({
        "seed": order.save.spec.seed,
        "generator_version": level.generator_version,
        "signature": level.signature(),
        "palette": level.look.name,
        "region": { "cells": [region.columns, region.rows], "cell_size_m": region.spacing_m },
        "window": [window.min.x, window.min.y, window.max.x, window.max.y],
        "window_heights_m": [lowest, highest],
        "spawn": level.spawn.to_array(),
        "cover": { "water": water, "rock": rock, "forest": forest, "plain": plain },
        "spacing_m": Layer::ALL.iter().zip(order.save.spec.preset.vegetation.layers()).map(|(layer, settings)| (layer.name(), settings.spacing_m)).collect::<Value>(),
        "reach": level.layout.reach(),
        "pace": { "trail_length_m": pace.trail_length_m, "on_trails": times(pace.on_trails), "over_open_ground": times(pace.over_open_ground) },
        "relaxations": words(level.layout.districts.iter().flat_map(|district| &district.relaxations)),
        "shortfalls": words(level.shortfalls()),
        "waived": words(level.waived()),
    });
    if let Some(shape) = shape(&order.save.spec, args.json) {
        facts["shape"] = shape;
    }
    if let Some(elevation) = &order.save.spec.heightmap {
        let Rect { min, max } = elevation.extent();
        facts["heightmap"] =
            json!({ "extent": [min.x, min.y, max.x, max.y], "datum_m": elevation.datum_m() });
    }
    if let Some(track) = level.ground.estate().and_then(|estate| estate.track.as_ref()) {
        let (start, checkpoints) = (track.frames[0].position.to_array(), track.checkpoints());
        facts["track"] =
            json!({ "start": start, "length_m": track.length_m, "checkpoints": checkpoints });
    }
    for (name, items) in lists(&level, args.json) {
        // Thousands of points are of use only to a program.
        facts[name] = if args.json || !matches!(name, "trails" | "creeks" | "boulders") {
            items.into()
        } else {
            items.len().into()
        };
    }
    output::report(&facts, args.json)
}

fn words(items: impl IntoIterator<Item = impl ToString>) -> Value {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// A person gets each field as rows of `.` for void, `o` for ground and `#` for energy.
fn shape(spec: &LevelSpec, in_full: bool) -> Option<Value> {
    let (start, end) = (Field::draw(spec.seed), spec.field()?);
    let Way { core, exit } = end.way()?;
    let show = |field: Field| {
        let sign = |column, row| ['.', 'o', '#'][field.kind(column, row) as usize];
        let line = |row| (0..Field::COLUMNS).map(|column| sign(column, row)).collect::<String>();
        if in_full { json!(field.rows()) } else { (0..Field::ROWS).map(line).collect() }
    };
    Some(
        json!({ "passes": spec.shape, "start": show(start), "end": show(end), "core": core, "exit": exit }),
    )
}

fn lists(level: &Skeleton, in_full: bool) -> [(&str, Vec<Value>); 7] {
    let (layout, water) = (&level.layout, level.ground.water());
    let line = |points: &mut dyn Iterator<Item = Vec3>| {
        json!(points.map(|point| point.to_array()).collect::<Vec<_>>())
    };
    let node = |Node { id, kind, position, pad_radius_m, items }: &Node| {
        let Tile { q, r } = level.board().tile(position.xz());
        json!({
            "id": id,
            "kind": kind.name(),
            "position": position.to_array(),
            "tile": [q, r],
            "pad_radius_m": pad_radius_m,
            "items": items,
        })
    };
    let tease = |Tease { from, to, straight_m, walked_m, .. }: &Tease| json!({ "from": from, "to": to, "straight_m": straight_m, "walked_m": walked_m });
    let place = |place: &Place| {
        let door =
            |it: &Door| json!({ "position": it.anchor.position.to_array(), "opens": it.opens() });
        json!({
            "kind": place.kind.name(),
            "id": place.id,
            "position": place.centre.to_array(),
            "tiles": place.tiles.len(),
            "villagers": place.villagers,
            "doors": if in_full { place.doors.iter().map(door).collect() } else { json!(place.doors.len()) },
        })
    };
    let runs = water
        .creeks
        .iter()
        .flat_map(|creek| creek.points.split(|point| !level.window.contains(point.at)));
    [
        ("lakes", water.lakes.iter().map(|lake| json!({ "level_m": lake.level_m, "area_ha": lake.area_ha })).collect()),
        ("nodes", layout.nodes().map(node).collect()),
        ("places", level.places.all.iter().map(place).collect()),
        ("teases", layout.teases().map(tease).collect()),
        ("trails", layout.trails().map(|trail| line(&mut trail.iter().copied())).collect()),
        ("creeks", runs.filter(|run| run.len() > 1).map(|run| line(&mut run.iter().map(|point| point.surface()))).collect()),
        ("boulders", layout.boulders().map(|boulder| json!({ "position": boulder.centre.to_array(), "radius_m": boulder.radius_m })).collect()),
    ]
}
