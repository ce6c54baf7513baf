//! Levels pads and benches trails into a lattice of heights.
//!
//! One distance, to the edge of the nearest trail or pad, both blends the bench into the slope and
//! says where the ground is worn.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{District, NodeKind, Plot, Ravine, ravine};
use crate::{
    Grid, Lattice, Rect,
    curve::{Index, Stroke},
    ground::edit_strength,
    math::{at_least, at_most, key_bits, mix, smoothstep},
    simd::vectorised,
    water::Wet,
};

/// Half the width of a trail's level bench.
pub(super) const BENCH_M: f32 = 1.5;
/// The furthest from a bench that its cut or fill reaches.
pub(super) const SHOULDER_M: f32 = 7.0;
/// The radius of the level ground at a gate.
pub(super) const GATE_M: f32 = 3.0;
/// The radius of the worn ground in the middle of a pad.
const TRODDEN_M: f32 = 1.4;
/// Lattices coarser than this show no trails.
const COARSEST_M: f32 = 8.0;

/// A straight piece of trail, or with no length a pad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bench {
    pub from: Vec3,
    pub to: Vec3,
    pub half_width_m: f32,
    /// How far inside its edge the ground is worn bare.
    pub verge_m: f32,
    /// Its rise for each metre across it.
    pub lean: Vec2,
}

impl Bench {
    pub fn level(from: Vec3, to: Vec3, half_width_m: f32, verge_m: f32) -> Self {
        Self { from, to, half_width_m, verge_m, lean: Vec2::ZERO }
    }

    fn stroke(&self) -> Stroke {
        Stroke { from: self.from.xz(), to: self.to.xz(), reach_m: self.half_width_m + SHOULDER_M }
    }

    fn bits(&self) -> [u32; 7] {
        let (from, to) = (self.from, self.to);
        [from.x, from.y, from.z, to.x, to.y, to.z, self.half_width_m].map(key_bits)
    }
}

/// One district's pads, plots and trails, or the streets and the track of an estate.
#[derive(Debug, Default)]
pub(crate) struct Earthworks {
    /// Sorted, so that a point's sum does not depend on which trails were planned first.
    benches: Vec<Bench>,
    index: Index,
    ravine: Option<Ravine>,
    bounds: Rect,
}

impl Earthworks {
    pub fn of(district: &District) -> Arc<Self> {
        let pad =
            |at: Vec3, half_width_m: f32, verge_m: f32| Bench::level(at, at, half_width_m, verge_m);
        let nodes = district.nodes.iter().filter(|node| node.kind != NodeKind::Crossing);
        // Nothing marks the ruin, not even worn ground.
        let pads = nodes.map(|node| {
            pad(
                node.position,
                node.pad_radius_m,
                if node.kind == NodeKind::Ruin { 99.0 } else { node.pad_radius_m - TRODDEN_M },
            )
        });
        let gates = district.gates.iter().map(|&gate| pad(gate, GATE_M, GATE_M));
        let pieces = district.trails.iter().flat_map(|trail| trail.windows(2));
        let trails = pieces.map(|pair| Bench::level(pair[0], pair[1], BENCH_M, 0.75));
        // A plot is worn before its door.
        let plots = district.plots.iter().flat_map(|&Plot { anchor, radius_m, .. }| {
            [pad(anchor.position, radius_m, 99.0), pad(anchor.ahead(radius_m - 1.0), 1.6, 0.2)]
        });
        let benches = pads.chain(gates).chain(trails).chain(plots).collect();
        Self::new(benches, district.area.grown(GATE_M + SHOULDER_M), district.ravine.clone())
    }

    /// Nothing of it may reach beyond `bounds`.
    pub fn new(mut benches: Vec<Bench>, bounds: Rect, ravine: Option<Ravine>) -> Arc<Self> {
        benches.sort_by_key(Bench::bits);
        let index = Index::new(benches.iter().map(|bench| bench.stroke().bounds()));
        Arc::new(Self { benches, index, ravine, bounds })
    }

    /// The ground that differs between two of them.
    pub fn difference<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Rect> {
        let only_in = |a: &'a Self, b: &'a Self| {
            a.benches
                .iter()
                .filter(|bench| b.benches.binary_search_by_key(&bench.bits(), Bench::bits).is_err())
        };
        only_in(self, other).chain(only_in(other, self)).map(|bench| bench.stroke().bounds())
    }

    /// Returns each point's distance from worn ground, unless there is none near.
    pub fn carve<'a>(
        all: impl Iterator<Item = &'a Arc<Self>> + Clone,
        lattice: &Lattice,
        heights: &mut Grid<f32>,
        wet: Option<&Wet>,
    ) -> Option<Grid<f32>> {
        let area = lattice.bounds();
        let near =
            all.filter(|works| lattice.spacing_m <= COARSEST_M && works.bounds.touches(&area));
        near.clone()
            .flat_map(|works| &works.ravine)
            .for_each(|line| ravine::cut(line, lattice, heights));
        let benches: Vec<_> = near
            .flat_map(|works| works.index.touching(&area).into_iter().map(|i| works.benches[i]))
            .collect();
        if benches.is_empty() {
            return None;
        }
        let [mut edges, mut worn, mut weights, mut lifts] =
            [1e4, 1e4, 0.0, 0.0].map(|value| lattice.grid(value));
        for bench in benches {
            let stroke = bench.stroke();
            let (columns, rows) = stroke.span(lattice);
            vectorised!(for row in rows {
                let cells =
                    row * lattice.columns + columns.start..row * lattice.columns + columns.end;
                let (land, count) = (&heights.cells()[cells.clone()], cells.len());
                let (edges, worn) = (
                    &mut edges.cells_mut()[cells.clone()][..count],
                    &mut worn.cells_mut()[cells.clone()][..count],
                );
                let (weights, lifts) = (
                    &mut weights.cells_mut()[cells.clone()][..count],
                    &mut lifts.cells_mut()[cells][..count],
                );
                for (i, land_m) in land[..count].iter().enumerate() {
                    let at = Vec2::new(lattice.x(columns.start + i), lattice.z(row));
                    let (share, distance_m) = stroke.nearest(at);
                    let edge_m = if distance_m < stroke.reach_m {
                        distance_m - bench.half_width_m
                    } else {
                        1e4
                    };
                    // The nearest bench all but decides the height, without a step where two meet.
                    let off_m = at_least(edge_m + BENCH_M, 0.0);
                    let nearness = at_least(SHOULDER_M - edge_m, 0.0) / (1.0 + off_m * off_m);
                    let weight = nearness * nearness * nearness;
                    edges[i] = at_most(edges[i], edge_m);
                    worn[i] = at_most(worn[i], edge_m + bench.verge_m);
                    weights[i] += weight;
                    let middle_m = bench.from.y + (bench.to.y - bench.from.y) * share;
                    lifts[i] += weight * (middle_m + bench.lean.dot(at - stroke.from) - land_m);
                }
            });
        }
        let strength = edit_strength(lattice);
        for (cell, &weight) in
            weights.cells().iter().enumerate().filter(|(_, weight)| **weight > 0.0)
        {
            let lift_m = lifts.cells()[cell] / weight;
            let shoulder_m = mix(3.0, SHOULDER_M, smoothstep(0.0, 2.5, lift_m.abs()));
            let above_water =
                wet.map_or(1.0, |wet| smoothstep(0.0, 1.5, wet.shore_m.cells()[cell]));
            heights.cells_mut()[cell] += lift_m
                * strength
                * above_water
                * (1.0 - smoothstep(0.0, shoulder_m, edges.cells()[cell]));
        }
        Some(worn)
    }
}
