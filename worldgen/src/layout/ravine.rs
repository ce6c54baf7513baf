//! The last resort for a tease, where the land has no long barrier: a dry gully down the fall line.

use glam::{Vec2, Vec3Swizzles};

use super::{District, Land};
use crate::{
    Grid, Lattice, Seed,
    curve::{Stroke, resampled, smooth},
    ground::edit_strength,
    math::smoothstep,
    noise::Fbm,
    patches::blurred,
};

/// Half its width at the top, and its depth. Its sides are far too steep to climb.
pub(super) const HALF_WIDTH_M: f32 = 4.5;
const DEPTH_M: f32 = 5.0;
const STEP_M: f32 = 6.0;
/// It is traced this many steps up from its middle, and as many down.
const STEPS: usize = 46;
/// It deepens from nothing over this many steps at each end.
const TAPER_STEPS: f32 = 4.0;
const CANDIDATES: i64 = 60;

/// A gully's centreline.
pub type Ravine = Vec<Vec2>;

/// The longest gully that fits near the district's middle with gentle ground on both sides.
pub(super) fn trace(land: &Land<'_>, district: &District, seed: Seed) -> Option<Ravine> {
    let lattice = district.area.lattice(4.0);
    let surface = land.ground.surface(&lattice);
    let (broad, whim) = (blurred(surface.heights.clone(), 5.0), Fbm::new(seed, 60.0, 0.9, 2, 0.5));
    let rise = |heights: &Grid<f32>, at: Vec2| {
        let (column, row) = lattice.nearest(at);
        heights.gradient(column, row) / lattice.spacing_m
    };
    let is_wet = |at: Vec2, within_m: f32| {
        surface
            .wet
            .as_ref()
            .is_some_and(|wet| lattice.disc(at, within_m).any(|cell| wet.shore_m[cell] < 4.0))
    };
    let fixed: Vec<_> = district
        .nodes
        .iter()
        .map(|node| node.position)
        .chain(district.gates.iter().copied())
        .collect();
    let is_free = |at: Vec2| {
        district.area.grown(-50.0).contains(at)
            && land.boundary.inside_m(at) > 40.0
            && !is_wet(at, 22.0)
            && fixed.iter().all(|place| place.xz().distance(at) > 45.0)
    };
    let half = |from: Vec2, mut heading: Vec2, uphill: f32| {
        let step = |at: &Vec2| {
            // It follows the slope, but is slow to turn, so it carries on over ridges and flats.
            let slope = rise(&broad, *at) * uphill;
            heading = (heading
                + (0.3 * slope * slope.dot(heading).signum()).clamp_length_max(0.08))
            .normalize_or(heading);
            Some(*at + Vec2::from_angle(whim.at(*at)).rotate(heading) * STEP_M)
                .filter(|&next| is_free(next))
        };
        std::iter::successors(Some(from), step).take(STEPS).collect::<Vec<_>>()
    };
    let candidate = |i: i64| {
        let middle = district.area.centre()
            + (Vec2::new(seed.nth(i).unit(), seed.nth(!i).unit()) - 0.5)
                * 0.36
                * district.area.size();
        let heading = rise(&broad, middle).normalize_or(Vec2::X);
        let (up, down) = (half(middle, heading, 1.0), half(middle, -heading, -1.0));
        let beside = [-70.0, -55.0, 55.0, 70.0].map(|m| middle + heading.perp() * m);
        let roughness: f32 = beside
            .iter()
            .map(|&at| rise(&surface.heights, at).length() + f32::from(is_wet(at, 10.0)))
            .sum();
        let line: Vec<_> = up.iter().rev().chain(&down[1..]).copied().collect();
        (is_free(middle) && line.len() > STEPS)
            .then_some((up.len().min(down.len()) as f32 - 3.0 * roughness, line))
    };
    let (_, mut line) = (0..CANDIDATES).filter_map(candidate).max_by(|a, b| a.0.total_cmp(&b.0))?;
    smooth(&mut line, 2);
    Some(resampled(&line, STEP_M))
}

pub(super) fn cut(ravine: &Ravine, lattice: &Lattice, heights: &mut Grid<f32>) {
    let strokes =
        ravine.windows(2).map(|pair| Stroke { from: pair[0], to: pair[1], reach_m: HALF_WIDTH_M });
    let mut depths = None;
    for (i, stroke) in
        strokes.enumerate().filter(|(_, stroke)| stroke.bounds().touches(&lattice.bounds()))
    {
        let (depths, (columns, rows)) =
            (depths.get_or_insert_with(|| lattice.grid(0.0f32)), stroke.span(lattice));
        for cell in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let (share, distance_m) = stroke.nearest(lattice.point(cell.0, cell.1));
            let from_end = (i as f32 + share).min((ravine.len() - 1 - i) as f32 - share);
            depths[cell] = depths[cell].max(
                DEPTH_M
                    * smoothstep(0.0, TAPER_STEPS, from_end)
                    * (1.0 - smoothstep(0.0, HALF_WIDTH_M, distance_m)),
            );
        }
    }
    let strength = edit_strength(lattice);
    heights
        .cells_mut()
        .iter_mut()
        .zip(depths.iter().flat_map(Grid::cells))
        .for_each(|(height, depth_m)| *height -= strength * depth_m);
}
