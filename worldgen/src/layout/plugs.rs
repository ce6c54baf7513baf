//! Plugs the small gaps in a barrier with boulders, so that a tease can lie across it.

use glam::{Vec2, Vec3Swizzles};

use super::{Boulder, boulders, placing::Placing, teases::FAR_M};
use crate::{Passability, Rect, Seed, curve::Stroke, passability::WalkGraph};

const MOST_PLUGS: i64 = 2;

/// Heaps boulders where the shortest way between `ends` slips round a barrier, until that way is
/// `needed_m` long. They go into the mask and the graph even if it never is.
pub(super) fn heap(
    placing: &Placing<'_>,
    mask: &mut Passability,
    graph: &mut WalkGraph,
    ends: [Vec2; 2],
    needed_m: f32,
    seed: Seed,
) -> Option<Vec<Boulder>> {
    let mut heaped = Vec::new();
    for plug in 0..=MOST_PLUGS {
        let walks = graph.distances(ends[0], if plug == 0 { needed_m } else { FAR_M });
        let length_m = walks.to(ends[1]);
        if length_m >= needed_m {
            return length_m.is_finite().then_some(heaped);
        } else if plug == MOST_PLUGS {
            break;
        }
        let way = graph.way_back(&walks, ends[1]);
        let gap = narrowest_gap(mask, &way, ends, placing.land.settings.teases.longest_plug_m)?;
        let rocks = boulders::rockfall(mask, gap, seed.nth(plug), false);
        if !rocks.iter().all(|rock| has_room(placing, rock, ends)) {
            break;
        }
        rocks.iter().for_each(|rock| mask.add_boulder(rock));
        graph.update(mask, &Rect::holding(rocks.iter().map(|rock| rock.centre.xz())));
        heaped.extend(rocks);
    }
    None
}

/// Across a way, near where it is furthest from the straight line between its ends.
fn narrowest_gap(
    mask: &Passability,
    way: &[Vec2],
    [from, to]: [Vec2; 2],
    longest_m: f32,
) -> Option<[Vec2; 2]> {
    let aside_m = |i: usize| Stroke { from, to, reach_m: 0.0 }.nearest(way[i]).1;
    let apex = (0..way.len()).max_by(|&a, &b| aside_m(a).total_cmp(&aside_m(b)))?;
    let near_apex = apex.saturating_sub(12).max(2)..(apex + 12).min(way.len().saturating_sub(2));
    let gaps = near_apex.filter_map(|i| {
        let heading = (way[i + 2] - way[i - 2]).normalize_or(Vec2::X);
        boulders::gap_at(mask, way[i], heading, longest_m)
    });
    let width_m = |gap: &[Vec2; 2]| gap[0].distance(gap[1]);
    // A gap of a few metres is the bed of a creek, and not the way out of it.
    gaps.filter(|gap| width_m(gap) > 6.0).min_by(|a, b| width_m(a).total_cmp(&width_m(b)))
}

fn has_room(placing: &Placing<'_>, rock: &Boulder, ends: [Vec2; 2]) -> bool {
    let (district, at) = (&placing.district, rock.centre.xz());
    let pads = district
        .nodes
        .iter()
        .map(|node| node.position)
        .chain(district.gates.iter().copied())
        .map(Vec3Swizzles::xz);
    pads.chain(ends).all(|pad| pad.distance(at) > 26.0)
        && district.area.grown(-8.0).contains(at)
        && placing.brief.pin.is_none_or(|pin| !pin.is_near(at, 24.0))
}
