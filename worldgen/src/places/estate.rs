//! The town, the road and the track as one piece of ground, which no regeneration touches.

use std::{f32::consts::TAU, sync::Arc};

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles, vec2};

use super::{
    PlaceSettings, Track, TrackSettings,
    ribbon::{BEDDED_M, VERGE_M},
    roads, town,
};
use crate::{
    Anchor, Grid, Lattice, Rect, Seed,
    curve::{Stroke, smooth},
    kit::{Plan, Role, STEPS},
    layout::{Bench, Clearing, Earthworks},
    math::{mix, smoothstep},
    seed::Dice,
};

/// The level ground blends into the land over this distance.
pub(super) const BLEND_M: f32 = 28.0;
/// The cells of road between the town's edge and the track.
const ROAD_CELLS: i32 = 7;
/// The road joins the track this far before the start line, behind the front of the grid.
const JUNCTION_M: f32 = 20.0;

/// A level's town and track. In its own space the town's main crossing is the origin, and the track
/// lies to the east.
#[derive(Debug)]
pub struct Estate {
    /// Where that space lies. All its ground is at this height.
    pub anchor: Anchor,
    /// The track, in the world.
    pub track: Option<Track>,
    /// Where the trails come to the town.
    pub gate: Vec3,
    /// Round all the ground that it changes.
    pub bounds: Rect,
    pub(super) streets: Option<Plan>,
    /// The cells of a track that is laid from a kit, and where cell (0, 0) is.
    pub(super) tiled: Option<(Vec<IVec2>, Anchor)>,
    /// What is level.
    pub(super) areas: Vec<Stroke>,
    pub(crate) earthworks: Arc<Earthworks>,
    pub(crate) clearings: Arc<[Clearing]>,
}

impl Estate {
    /// None if the settings ask for neither a town nor a track.
    pub(crate) fn new(settings: &PlaceSettings, anchor: Anchor, seed: Seed) -> Option<Self> {
        let PlaceSettings { town, track, .. } = settings;
        if !town.build && !track.build {
            return None;
        }
        let (cells, cell_m) = (UVec2::from(town.cells), town.cell_m);
        let half = if town.build { (cells / 2).as_vec2() * cell_m } else { Vec2::ZERO };
        let beyond = if town.build && track.build { ROAD_CELLS } else { 0 };
        let world = |own: Vec2| anchor.point(own.extend(0.0).xzy());
        let road_end = vec2(half.x + (beyond as f32 + 0.5) * cell_m, 0.0);
        let gate = world(vec2(-half.x - 14.0, 0.0));
        let stroke =
            |from: Vec3, to: Vec3, reach_m| Stroke { from: from.xz(), to: to.xz(), reach_m };
        let mut areas = vec![stroke(gate, world(road_end), 1.2 * cell_m)];
        let (mut benches, mut clearings) = (Vec::new(), Vec::new());

        let streets = town.build.then(|| town::plan(cells, beyond, seed.stream("town")));
        for (plan, (cell, role)) in
            streets.iter().flat_map(|plan| plan.cells().map(move |it| (plan, it)))
        {
            let middle = world(cell.as_vec2() * cell_m);
            let paved = plan.mask(cell, town::is_paved);
            let to_edge =
                |side: usize| world((cell.as_vec2() + 0.5 * STEPS[side].as_vec2()) * cell_m);
            let edges = (0..4).filter(|&side| town::is_paved(role) && paved.has(side)).map(to_edge);
            let half_width_m = cell_m * if role == Role::Floor { 0.62 } else { 0.47 };
            benches.extend(edges.map(|edge| Bench::level(middle, edge, half_width_m, 0.0)));
            areas.push(stroke(middle, middle, cell_m));
            clearings.push(Clearing::disc(middle, 0.61 * cell_m));
            // Those discs leave a gap where four cells meet.
            let corner = world((cell.as_vec2() + 0.5) * cell_m);
            let is_square = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                .iter()
                .any(|&it| plan.at(cell + it) == Some(Role::Floor));
            clearings.extend(is_square.then(|| Clearing::disc(corner, 0.3 * cell_m)));
        }
        if town.build {
            benches.push(Bench::level(gate, world(vec2(-half.x, 0.0)), 1.8, 0.4));
            clearings.push(Clearing::glade(anchor.position, half.max_element() + 25.0));
        }

        let start = anchor.of(Anchor::on_plan(
            road_end + vec2(0.5 * track.width_m + 0.6, -JUNCTION_M),
            Vec2::NEG_Y,
        ));
        let (track, tiled) =
            track.build.then(|| circuit(track, start, seed.stream("track"))).unzip();
        let tiled = tiled.flatten().map(|cells| (cells, start));
        if let Some(track) = &track {
            let half_m = track.width_m / 2.0 + VERGE_M;
            let sunk = Vec3::Y * if tiled.is_some() { 0.0 } else { BEDDED_M };
            for [near, far] in track.spans() {
                let lean = near.right.xz() * near.right.y / near.right.xz().length_squared();
                let level =
                    Bench::level(near.position - sunk, far.position - sunk, half_m + 0.8, 1.0);
                benches.push(Bench { lean, ..level });
            }
            for lap_m in (0..(track.length_m / 10.0) as u16 + 1).map(|it| 10.0 * f32::from(it)) {
                let [from, to] = [lap_m, lap_m + 10.0].map(|it| track.frame_at(it).position);
                areas.push(stroke(from, to, half_m + 7.0));
                clearings.push(Clearing::disc(from, half_m + 6.0));
            }
            let stand = start.point(Vec3::X * (half_m + 5.0));
            areas.push(stroke(stand, stand, 14.0));
            clearings.extend([Clearing::glade(start.position, 70.0), Clearing::disc(stand, 16.0)]);
        }
        let reaches = areas.iter().map(Stroke::bounds).flat_map(|it| [it.min, it.max]);
        let bounds = Rect::holding(reaches).grown(BLEND_M);
        let earthworks = Earthworks::new(benches, bounds, None);
        Some(Self {
            anchor,
            track,
            gate,
            bounds,
            streets,
            tiled,
            areas,
            earthworks,
            clearings: clearings.into(),
        })
    }

    /// Its track, unless that is laid from a kit.
    pub fn ribbon(&self) -> Option<&Track> {
        self.track.as_ref().filter(|_| self.tiled.is_none())
    }

    /// How far a point is from its level ground, which is negative on it.
    pub fn distance_m(&self, point: Vec2) -> f32 {
        self.areas.iter().map(|area| area.nearest(point).1 - area.reach_m).fold(f32::MAX, f32::min)
    }

    /// The same for each point of a lattice, up to the width of the blend. None if all are further.
    pub(crate) fn distances_m(&self, lattice: &Lattice) -> Option<Grid<f32>> {
        let mut distances =
            self.bounds.touches(&lattice.bounds()).then(|| lattice.grid(BLEND_M))?;
        for area in &self.areas {
            for (column, row) in lattice.cells_in(&area.bounds().grown(BLEND_M)) {
                let known = &mut distances[(column, row)];
                if *known > 0.0 {
                    *known = known.min(area.nearest(lattice.point(column, row)).1 - area.reach_m);
                }
            }
        }
        Some(distances)
    }

    /// Levels a lattice of any spacing.
    pub(crate) fn level(&self, lattice: &Lattice, heights: &mut Grid<f32>) {
        for distances in self.distances_m(lattice).iter() {
            for (height, &distance_m) in heights.cells_mut().iter_mut().zip(distances.cells()) {
                *height =
                    mix(self.anchor.position.y, *height, smoothstep(0.0, BLEND_M, distance_m));
            }
        }
    }
}

/// A track that sets out from an anchor and runs clockwise, with its cells if it is laid from a kit.
fn circuit(settings: &TrackSettings, start: Anchor, seed: Seed) -> (Track, Option<Vec<IVec2>>) {
    // Round a middle to the right of the straight, so that it cannot cross itself.
    let (mut dice, middle) = (Dice::new(seed), vec2(0.9, 0.0));
    let mut points = vec![Vec2::ZERO, vec2(0.0, -0.35), vec2(0.03, -0.7)];
    let dent = 2 + (3.0 * dice.unit()) as u8;
    points.extend((0..7u8).map(|corner| {
        let way = Vec2::from_angle(TAU * (f32::from(corner) - 3.0) / 10.0);
        middle
            + way * if corner == dent { dice.between(0.5, 0.65) } else { dice.between(0.95, 1.3) }
    }));
    points.extend([vec2(0.03, 0.7), vec2(0.0, 0.35)]);
    let length: f32 =
        roads::spline(&points, true, 0.1).windows(2).map(|it| it[0].distance(it[1])).sum();
    points.iter_mut().for_each(|point| *point *= settings.length_m / length);

    let world = |own: &Vec2| start.point(own.extend(0.0).xzy()).xz();
    if settings.kit.is_empty() {
        let points: Vec<_> = points.iter().map(world).collect();
        return (
            Track::from_spline(&points, start.position.y, settings.width_m, settings.banking_deg),
            None,
        );
    }
    let cells = roads::spline_cells(&points, true, settings.cell_m());
    let middles: Vec<_> = cells
        .iter()
        .chain(cells.first())
        .map(|it| world(&(it.as_vec2() * settings.cell_m())))
        .collect();
    let mut line = crate::curve::resampled(&middles, settings.cell_m() / 8.0);
    smooth(&mut line, 6);
    (Track::along(&line, start.position.y, settings.width_m, 0.0), Some(cells))
}
