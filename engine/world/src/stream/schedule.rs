//! Which pieces the viewers want, and how soon. Pure: it knows nothing of threads or time.

use glam::Vec2;
use talweg_worldgen::{ChunkKey, Rect};

use super::settings::{Rings, supports};
use crate::physics;

/// A viewer is expected to keep its velocity for this long.
const FORESIGHT_SECONDS: f32 = 0.75;

/// Colliders are made this far before a tick needs them, and kept for twice as far.
const COLLIDER_MARGIN_M: f32 = 24.0;

/// The cosine of the widest angle from a viewer's facing at which ground counts as in view.
const IN_VIEW: f32 = 0.55;

/// Something that ground streams round.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewer {
    /// Where it is on the plan.
    pub position: Vec2,
    /// Metres a second.
    pub velocity: Vec2,
    /// The unit direction in which it looks, or zero for all round.
    pub facing: Vec2,
}

/// One thing that a worker makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Piece {
    Collider(ChunkKey),
    Ground(ChunkKey),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// Under a viewer or about to be entered, or needed before such a piece can be drawn.
    Underfoot,
    InView,
    Behind,
}

/// The pieces that the viewers want and `is_here` denies, the most urgent first.
pub(super) fn missing(
    rings: &Rings,
    viewers: &[Viewer],
    is_here: impl Fn(Piece) -> bool,
) -> Vec<Piece> {
    let mut ranked = Vec::new();
    for viewer in viewers {
        let ahead = viewer.position + viewer.velocity * FORESIGHT_SECONDS;
        let radius_m = physics::RADIUS_M + COLLIDER_MARGIN_M;
        for key in ChunkKey::within(viewer.position, radius_m, 0, physics::CELLS) {
            if !is_here(Piece::Collider(key)) {
                let spare_m =
                    key.bounds(physics::CELLS).distance(viewer.position) - physics::RADIUS_M;
                ranked.push((Need::Underfoot, spare_m.max(0.0) / radius_m, Piece::Collider(key)));
            }
        }

        let mut underfoot = [viewer.position, ahead]
            .map(|point| ChunkKey::containing(point, 0, rings.cells))
            .to_vec();
        for lod in 0..rings.root_lod() {
            let Some(ring) = rings.ring(lod) else { break };
            for key in ChunkKey::within(viewer.position, ring.wanted_m(), lod, rings.cells) {
                if !rings.holds(key) || is_here(Piece::Ground(key)) {
                    continue;
                }
                let bounds = rings.bounds(key);
                let (need, order) = if underfoot.contains(&key) {
                    (Need::Underfoot, 0.01 / f32::from(lod + 1))
                } else {
                    let need = if in_view(viewer, &bounds) { Need::InView } else { Need::Behind };
                    (need, bounds.distance(ahead) / ring.end_m)
                };
                ranked.push((need, order, Piece::Ground(key)));
            }
            underfoot = underfoot.into_iter().flat_map(supports).collect();
            underfoot.sort_unstable();
            underfoot.dedup();
        }
    }
    let roots = rings.roots().map(Piece::Ground).into_iter().filter(|&root| !is_here(root));
    ranked.extend(roots.map(|root| (Need::Underfoot, 0.0, root)));

    ranked.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
    let mut seen = rustc_hash::FxHashSet::default();
    ranked.into_iter().map(|(.., piece)| piece).filter(|&piece| seen.insert(piece)).collect()
}

/// Whether a piece that exists should stay. This reaches further than wanting one does.
pub(super) fn keeps(rings: &Rings, viewers: &[Viewer], piece: Piece) -> bool {
    let (bounds, radius_m) = match piece {
        Piece::Collider(key) => {
            (key.bounds(physics::CELLS), physics::RADIUS_M + 2.0 * COLLIDER_MARGIN_M)
        }
        Piece::Ground(key) => match rings.ring(key.lod) {
            Some(ring) => (rings.bounds(key), ring.kept_m()),
            None => return true,
        },
    };
    viewers.iter().any(|viewer| bounds.distance(viewer.position) < radius_m)
}

fn in_view(viewer: &Viewer, bounds: &Rect) -> bool {
    let towards = bounds.centre() - viewer.position;
    let nudged = towards + viewer.facing * bounds.size().x;
    viewer.facing == Vec2::ZERO || nudged.dot(viewer.facing) >= IN_VIEW * nudged.length()
}
