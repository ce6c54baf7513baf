//! Sets the height of all water, so that it lies below its banks and never runs uphill.

use rayon::prelude::*;

use super::{Creek, Lake, WaterSettings, course::STEP_M};
use crate::{
    Cancelled, Ground, Progress, Rect, Seed,
    curve::{Index, smooth, tangent},
    math::{mix, smoothstep},
};

/// The water of a shallow section is level for this many points to each side of its middle.
const POOL_POINTS: usize = 3;
/// Its banks have become steep again this far from its middle.
const SHALLOW_REACH_M: f32 = 17.0;
/// It keeps this far from lakes and from other creeks.
const SHALLOW_CLEARANCE_M: f32 = 30.0;

pub(super) fn settle(
    creeks: &mut [Creek],
    lakes: &mut [Lake],
    ground: &Ground,
    settings: &WaterSettings,
    seed: Seed,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let lands: Vec<_> = creeks
        .par_iter_mut()
        .map(|creek| progress.check().map(|()| lower_below_banks(creek, ground, settings.bank_m)))
        .collect::<Result<_, _>>()?;
    let submerged: Vec<_> = creeks
        .iter()
        .map(|creek| progress.check().map(|()| points_in_lakes(creek, lakes)))
        .collect::<Result<_, _>>()?;
    let shallows = choose_shallows(creeks, lakes, &lands, settings, seed);
    creeks.iter_mut().zip(shallows).for_each(|(creek, shallows)| open_shallows(creek, shallows));

    // Each rule only ever lowers water, so this ends.
    loop {
        progress.check()?;
        if !lower_all(creeks, lakes, &submerged) {
            return Ok(());
        }
    }
}

/// Each point of a creek that lies in a lake, with that lake.
fn points_in_lakes(creek: &Creek, lakes: &[Lake]) -> Vec<(usize, usize)> {
    let lake_at = |at| lakes.iter().position(|lake| lake.shore_m(at) < 2.0);
    creek.points.iter().enumerate().filter_map(|(i, point)| Some((i, lake_at(point.at)?))).collect()
}

/// Applies each rule once, and returns whether any water sank. A lake sinks to the creek that leaves it.
fn lower_all(creeks: &mut [Creek], lakes: &mut [Lake], submerged: &[Vec<(usize, usize)>]) -> bool {
    let mut lowered = false;
    let mut lower = |level: &mut f32, to: f32| {
        lowered |= to < *level;
        *level = level.min(to);
    };
    for number in (0..creeks.len()).rev() {
        let (earlier, [creek, ..]) = creeks.split_at_mut(number) else { continue };
        for &(i, lake) in &submerged[number] {
            lower(&mut lakes[lake].level_m, creek.points[i].level_m);
            lower(&mut creek.points[i].level_m, lakes[lake].level_m);
        }
        for &middle in &creek.shallows {
            let foot_m = creek.points[middle + POOL_POINTS].level_m;
            lower(&mut creek.points[middle - POOL_POINTS].level_m, foot_m);
        }
        for i in 1..creek.points.len() {
            let above_m = creek.points[i - 1].level_m;
            lower(&mut creek.points[i].level_m, above_m);
        }
        if let (Some((parent, at)), Some(mouth)) = (creek.joins, creek.points.last()) {
            let meeting = &mut earlier[parent].points[at];
            lower(&mut meeting.level_m, mouth.level_m);
            let (mouth_at, meeting) = (mouth.at, *meeting);
            // A tributary comes down to its parent's level before it reaches that one's bank.
            for point in creek.points.iter_mut().rev().take(20) {
                let before_m = (point.at.distance(mouth_at) - meeting.half_width_m - 2.0).max(0.0);
                lower(&mut point.level_m, meeting.level_m + 0.6 * before_m);
            }
        }
    }
    lowered
}

/// Returns the height of the land that the creek is cut into, at each point.
fn lower_below_banks(creek: &mut Creek, ground: &Ground, bank_m: f32) -> Vec<f32> {
    let line: Vec<_> = creek.points.iter().map(|point| point.at).collect();
    let (mut lowest, mut highest) = (Vec::new(), Vec::new());
    for (run, points) in creek.points.chunks(12).enumerate() {
        let area = Rect::holding(points.iter().map(|point| point.at)).grown(14.0);
        let lattice = Rect { min: (area.min / 2.0).floor() * 2.0, ..area }.lattice(2.0);
        let heights = ground.heights(&lattice);
        for (i, point) in points.iter().enumerate() {
            let across = tangent(&line, 12 * run + i).perp() * (point.half_width_m + 2.0);
            let (low, high) = crate::grid::range(
                &[-1.0, 0.0, 1.0].map(|side| heights[lattice.nearest(point.at + across * side)]),
            );
            lowest.push(low);
            highest.push(high);
        }
    }
    let mut level_m = f32::INFINITY;
    // The banks grow from nothing at the source.
    let sunk = |(i, land_m): (usize, &f32)| {
        level_m = level_m.min(land_m - mix(0.2, bank_m, smoothstep(0.0, 8.0, i as f32)));
        level_m
    };
    let mut levels: Vec<_> = lowest.iter().enumerate().map(sunk).collect();
    smooth(&mut levels, 4);
    creek.points.iter_mut().zip(levels).for_each(|(point, level_m)| point.level_m = level_m);
    highest
}

/// At drawn distances along each creek, the nearby spot with the lowest banks and the least fall.
fn choose_shallows(
    creeks: &[Creek],
    lakes: &[Lake],
    lands: &[Vec<f32>],
    settings: &WaterSettings,
    seed: Seed,
) -> Vec<Vec<usize>> {
    let all: Vec<_> = creeks
        .iter()
        .enumerate()
        .flat_map(|(number, creek)| {
            creek.points.iter().step_by(3).map(move |point| (number, point.at))
        })
        .collect();
    let index = Index::new(
        all.iter().map(|&(_, at)| Rect::around(at, glam::Vec2::splat(2.0 * SHALLOW_CLEARANCE_M))),
    );
    let along = |(number, creek): (usize, &Creek)| {
        let points = &creek.points;
        let is_clear = |&i: &usize| {
            let at = points[i].at;
            index.touching(&Rect { min: at, max: at }).iter().all(|&other| all[other].0 == number)
                && lakes.iter().all(|lake| lake.shore_m(at) > SHALLOW_CLEARANCE_M)
        };
        let cost = |i: usize| {
            let bend_m = points[i - 4].at.midpoint(points[i + 4].at).distance(points[i].at);
            lands[number][i] - points[i].level_m + points[i - 4].level_m - points[i + 4].level_m
                + 0.3 * bend_m
        };
        let (mut shallows, [least_m, most_m]) = (Vec::new(), settings.shallows_apart_m);
        // Counted upstream from the mouth, where the land that a creek cuts off is widest.
        let mut upper = points.len().saturating_sub(12);
        while upper > 40 {
            let draw = seed.nth(number as i64).nth(upper as i64).unit();
            let lower = upper
                .saturating_sub((mix(40.0, (most_m - least_m).max(40.0), draw) / STEP_M) as usize)
                .max(20);
            let best = (lower..upper.min(lower + 25))
                .filter(is_clear)
                .min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
            shallows.extend(best);
            upper = best.map_or(lower, |best| best.saturating_sub((least_m / STEP_M) as usize));
        }
        shallows
    };
    creeks.par_iter().enumerate().map(along).collect()
}

fn open_shallows(creek: &mut Creek, shallows: Vec<usize>) {
    for &middle in &shallows {
        for (i, point) in creek.points.iter_mut().enumerate().skip(middle - 8).take(17) {
            point.shallowness =
                1.0 - smoothstep(4.0, SHALLOW_REACH_M, i.abs_diff(middle) as f32 * STEP_M);
        }
    }
    creek.shallows = shallows;
}
