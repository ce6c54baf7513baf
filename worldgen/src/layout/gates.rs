//! Cuts the window into districts, and finds where trails pass from one to the next.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::{District, Land, router::Router};
use crate::{Cancelled, Progress, Rect};

/// Gates are looked for this far apart along a district's side, and this far from its corners.
const STEP_M: f32 = 12.0;
const CORNER_M: f32 = 80.0;

/// Each district with its area and its gates, row by row from the north-west.
pub(super) fn divide(land: &Land<'_>, progress: &Progress) -> Result<Vec<District>, Cancelled> {
    let counts = (land.window.size() / land.settings.district_m).round().max(Vec2::ONE);
    let (columns, rows) = (counts.x as usize, counts.y as usize);
    let corner = |column: usize, row: usize| {
        land.window.min
            + (land.window.size() * Vec2::new(column as f32, row as f32) / counts).round()
    };
    let area = |i: usize| Rect {
        min: corner(i % columns, i / columns),
        max: corner(i % columns + 1, i / columns + 1),
    };
    let mut districts: Vec<_> =
        (0..columns * rows).map(|i| District { area: area(i), ..District::default() }).collect();
    if districts.len() == 1 {
        return Ok(districts);
    }

    // For the west, east, north and south side of each, the cost of a gate at each step along it.
    let costs = |district: &District| {
        let (router, Rect { min, max }) = (Router::new(land, &district.area), district.area);
        let sides = [
            (min, Vec2::Y, Vec2::X),
            (min.with_x(max.x), Vec2::Y, -Vec2::X),
            (min, Vec2::X, Vec2::Y),
            (min.with_y(max.y), Vec2::X, -Vec2::Y),
        ];
        sides.map(|(start, along, inwards)| {
            let length_m = (max - min).dot(along);
            let spot = |step: u16| {
                let along_m = CORNER_M + f32::from(step) * STEP_M;
                let at = start + along * along_m;
                (at, router.gate_cost(at, inwards) + (along_m / length_m - 0.5).abs() * 0.3)
            };
            (0..((length_m - 2.0 * CORNER_M) / STEP_M) as u16).map(spot).collect::<Vec<_>>()
        })
    };
    let costs: Vec<_> = districts
        .par_iter()
        .map(|district| progress.check().map(|()| costs(district)))
        .collect::<Result<_, _>>()?;
    for here in 0..districts.len() {
        let neighbours = [
            (here % columns + 1 < columns, here + 1, 0),
            (here / columns + 1 < rows, here + columns, 2),
        ];
        for (_, there, side) in neighbours.into_iter().filter(|&(exists, ..)| exists) {
            if [here, there].iter().any(|&it| !land.is_roomy(&districts[it].area)) {
                continue;
            }
            let shared = costs[here][side + 1]
                .iter()
                .zip(&costs[there][side])
                .map(|(ours, theirs)| (ours.0, ours.1 + theirs.1));
            if let Some((at, _)) =
                shared.filter(|(_, cost)| cost.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
            {
                let gate = land.ground.point_at(at);
                [here, there].into_iter().for_each(|district| districts[district].gates.push(gate));
            }
        }
    }
    let from_centre = |gate: &Vec3| Vec2::new(gate.x, gate.z).distance(land.window.centre());
    districts.iter_mut().for_each(|district| {
        district.gates.sort_by(|a, b| from_centre(a).total_cmp(&from_centre(b)))
    });
    Ok(districts)
}
