//! Turns the straight steps of a route into a trail's curve.

use glam::Vec2;

use crate::{
    Seed,
    curve::{resampled, smooth},
    math::smoothstep,
    noise::Fbm,
};

/// The distance between a trail's points, a little under the 2 m that is promised.
pub(super) const STEP_M: f32 = 1.9;

/// Bends the start of a line, as gently as open ground allows, so that it runs on from `before`.
pub(super) fn run_on(line: &mut Vec<Vec2>, before: Vec2, is_open: impl Fn(Vec2) -> bool) {
    if line.len() <= 8 {
        return;
    }
    let heading = (line[0] - before).normalize_or_zero();
    let mut bends = [(9, 11.0), (6, 8.0), (4, 5.0)]
        .into_iter()
        .filter(|&(aim, _)| 2 * aim < line.len())
        .filter_map(|(aim, radius_m)| Some((aim, bend(line[0], heading, line[aim], radius_m)?)));
    if let Some((aim, bend)) = bends.find(|(_, bend)| bend.iter().all(|&at| is_open(at))) {
        line.splice(1..aim, bend);
    }
}

/// A smooth line with the same ends, which winds a little.
pub(super) fn wound(line: &[Vec2]) -> Vec<Vec2> {
    let mut line = resampled(line, STEP_M);
    let (last, whim) = (line.len() - 1, Fbm::new(Seed(0).stream("winding"), 26.0, 2.6, 1, 0.5));
    for (i, at) in line.iter_mut().enumerate() {
        *at += Vec2::new(whim.at(*at), whim.at(*at + 777.0))
            * smoothstep(0.0, 6.0, i.min(last - i) as f32);
    }
    smooth(&mut line, 14);
    resampled(&line, STEP_M)
}

/// The points between two places on a way that sets out along `heading`, and turns no tighter than
/// a radius. There are none if it would have to go the long way round.
fn bend(from: Vec2, mut heading: Vec2, to: Vec2, radius_m: f32) -> Option<Vec<Vec2>> {
    let (mut at, mut points, most) = (from, Vec::new(), STEP_M / radius_m);
    for _ in 0..(1.5 * from.distance(to) / STEP_M) as u32 {
        at += heading * STEP_M;
        if at.distance(to) < 1.5 * STEP_M {
            return Some(points);
        }
        points.push(at);
        heading = Vec2::from_angle(heading.angle_to(to - at).clamp(-most, most)).rotate(heading);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bend_sets_out_straight_and_keeps_to_its_radius_or_gives_up() {
        let points = bend(Vec2::ZERO, Vec2::X, Vec2::new(5.0, 30.0), 8.0).unwrap();
        let turn = |three: &[Vec2]| (three[1] - three[0]).angle_to(three[2] - three[1]).abs();
        assert_eq!(points[0], Vec2::X * STEP_M);
        assert!(points.len() > 12 && points.windows(3).all(|three| turn(three) < 0.24));
        assert_eq!(bend(Vec2::ZERO, Vec2::X, Vec2::new(-10.0, 2.0), 8.0), None);
    }
}
