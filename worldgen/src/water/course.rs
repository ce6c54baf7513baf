//! Traces creeks on the region's drainage network, and gives them smooth, meandering courses.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Creek, CreekPoint, WaterSettings};
use crate::{
    Cancelled, Layer, Progress, Seed,
    curve::{resampled, smooth, tangent},
    flow::Receiver,
    math::{pow, smoothstep},
    noise::Fbm,
};

pub(super) const STEP_M: f32 = 3.0;
const WIDEST_M: f32 = 16.0;
/// A shorter creek is left out.
const SHORTEST_M: f32 = 50.0;

type Cell = (usize, usize);

/// The creeks of a layer's core, with no levels yet. Each comes after the one that it joins.
pub(super) fn trace(
    land: &Layer,
    settings: &WaterSettings,
    seed: Seed,
    progress: &Progress,
) -> Result<Vec<Creek>, Cancelled> {
    let (columns, rows) = land.lattice.span(&land.core());
    let is_creek = |cell: Cell| {
        columns.contains(&cell.0)
            && rows.contains(&cell.1)
            && land.drainage_m2[cell] >= settings.source_ha * 1e4
    };
    let step = |(column, row): Cell, way: Receiver| {
        (
            column.wrapping_add_signed(way.step().0.into()),
            row.wrapping_add_signed(way.step().1.into()),
        )
    };
    let below = |cell: Cell| step(cell, Receiver(land.receivers[cell]));
    let cells = rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row)));
    let mut mouths: Vec<(Cell, Option<usize>)> = cells
        .filter(|&cell| is_creek(cell) && !is_creek(below(cell)))
        .map(|cell| (cell, None))
        .collect();

    let mut creeks: Vec<Creek> = Vec::new();
    while let Some((mouth, parent)) = mouths.pop() {
        progress.check()?;
        // The stem follows the largest donor upstream, and the others become its tributaries.
        let (mut stem, mut tributaries) = (vec![below(mouth), mouth], Vec::new());
        while let Some(&cell) = stem.last() {
            let mut donors: Vec<_> = (0..8)
                .map(|way| step(cell, Receiver(way)))
                .filter(|&other| is_creek(other) && below(other) == cell)
                .collect();
            donors.sort_by(|&a, &b| land.drainage_m2[a].total_cmp(&land.drainage_m2[b]));
            let Some(largest) = donors.pop() else { break };
            stem.push(largest);
            tributaries.append(&mut donors);
        }
        stem.reverse();
        if stem.len() as f32 * land.lattice.spacing_m >= SHORTEST_M {
            let parent = parent.map(|parent| (parent, &creeks[parent]));
            let creek = shape(land, &stem, parent, settings, seed.nth(creeks.len() as i64));
            mouths.extend(tributaries.into_iter().map(|cell| (cell, Some(creeks.len()))));
            creeks.push(creek);
        }
    }
    Ok(creeks)
}

fn shape(
    land: &Layer,
    stem: &[Cell],
    parent: Option<(usize, &Creek)>,
    settings: &WaterSettings,
    seed: Seed,
) -> Creek {
    let mut line = resampled(
        &stem.iter().map(|&(column, row)| land.lattice.point(column, row)).collect::<Vec<_>>(),
        STEP_M,
    );
    smooth(&mut line, 30);
    let half_width_m = |share: f32| {
        let km2 = land.drainage_m2[stem[(share * (stem.len() - 2) as f32) as usize]] / 1e6;
        (settings.width_m * pow(km2, 1.0 / 3.0)).clamp(2.5, WIDEST_M) / 2.0
    };
    let mut line = meander(&line, land, settings.meander_m, half_width_m, seed);
    let whole = line.len() as f32;
    let joins = parent.map(|(number, parent)| (number, join(&mut line, parent)));
    let mut widths: Vec<_> =
        (0..line.len()).map(|i| half_width_m((i as f32 / whole).min(1.0))).collect();
    smooth(&mut widths, 16);
    let points = line.into_iter().zip(widths).map(|(at, half_width_m)| CreekPoint {
        at,
        level_m: 0.0,
        half_width_m,
        shallowness: 0.0,
    });
    Creek { points: points.collect(), joins, shallows: Vec::new() }
}

/// Swings a line from side to side where its valley has room, in bends that lengthen as it widens.
fn meander(
    line: &[Vec2],
    land: &Layer,
    swing_m: f32,
    half_width_m: impl Fn(f32) -> f32,
    seed: Seed,
) -> Vec<Vec2> {
    let noise = Fbm::new(seed, 130.0, 1.0, 2, 0.5);
    let last = (line.len() - 1) as f32;
    let mut axis = line.to_vec();
    smooth(&mut axis, 60);
    let room = |i: usize| {
        let height = |side: f32| {
            crate::resample::Probe::new(&land.lattice, line[i] + tangent(&axis, i).perp() * side)
                .read(&land.heights)
        };
        1.0 - smoothstep(0.8, 3.0, height(14.0).max(height(-14.0)) - height(0.0))
    };
    let mut rooms: Vec<_> = (0..line.len()).map(room).collect();
    smooth(&mut rooms, 40);
    let mut phase = 0.0;
    let swing = |i: usize| {
        let vary = |lane: f32| noise.at(Vec2::new(i as f32 * STEP_M, lane));
        phase +=
            TAU * STEP_M / (60.0 + 11.0 * half_width_m(i as f32 / last)) * (1.0 + 1.2 * vary(0.0));
        let from_ends = smoothstep(0.0, 12.0, (i as f32).min(last - i as f32));
        line[i]
            + tangent(&axis, i).perp()
                * libm::sinf(phase)
                * swing_m
                * (0.8 + vary(500.0))
                * rooms[i]
                * from_ends
    };
    let mut swung: Vec<_> = (0..line.len()).map(swing).collect();
    smooth(&mut swung, 4);
    resampled(&swung, STEP_M)
}

/// Ends a line where it first comes close to its parent, and returns the parent's point there.
fn join(line: &mut Vec<Vec2>, parent: &Creek) -> usize {
    let nearest = |point: Vec2, among: std::ops::Range<usize>| {
        among
            .map(|i| (parent.points[i].at.distance(point), i))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    };
    let (_, mouth) = nearest(line[line.len() - 1], 0..parent.points.len());
    let near_mouth = mouth.saturating_sub(120)..(mouth + 40).min(parent.points.len());
    let is_close = |i: &usize| {
        let (distance_m, at) = nearest(line[*i], near_mouth.clone());
        distance_m < parent.points[at].half_width_m + 6.0
    };
    let end = (line.len().saturating_sub(120).max(1)..line.len())
        .find(is_close)
        .unwrap_or(line.len() - 1);
    let (_, at) = nearest(line[end], near_mouth);
    line.truncate(end + 1);
    line.push(parent.points[at].at);
    *line = resampled(line, STEP_M);
    at
}
