//! The spots where a node could stand: four on each tile, if the ground allows.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::{Land, router::Router};
use crate::{Barrier, Cover, CoverKind, Grid, Passability, Seed, Tile, math::smoothstep};

/// Sites keep this far from the hidden wall, and from a town or a track.
const MARGIN_M: f32 = 28.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub position: Vec3,
    pub tile: Tile,
    /// Rise over run across a pad.
    pub slope: f32,
    /// From 0 to 1.
    pub suitability: f32,
    /// How far it stands above the ground 45 m round it, from -1 to 1.
    pub prominence: f32,
    /// How wide a circle round it is free of barriers and water, up to 16 m.
    pub room_m: f32,
}

/// How well a point suits a node, from 0 to 1: gentle, dry and not stony. `slope` is rise over run.
pub fn suitability(cover: &Cover, point: Vec2, slope: f32) -> f32 {
    let by_cover = match cover.at(point) {
        CoverKind::Water => 0.0,
        CoverKind::Rock => 0.55,
        CoverKind::Forest => 0.8,
        CoverKind::Plain => 1.0,
    };
    by_cover * (1.0 - smoothstep(0.04, 0.65, slope))
}

/// The sites of the area that `mask` covers, among the points that `is_reached` and trails can get to.
pub(super) fn find(
    land: &Land<'_>,
    mask: &Passability,
    is_reached: &Grid<bool>,
    router: &Router,
    seed: Seed,
) -> Vec<Site> {
    let (board, area, settings) = (land.board(), mask.lattice.bounds(), &land.settings.nodes);
    let room = land.room_for_nodes(&area);
    let compass: [Vec2; 12] = std::array::from_fn(|i| Vec2::from_angle(i as f32 * TAU / 12.0));
    let steepest = libm::tanf(settings.steepest_deg.to_radians());
    let site = |(tile, quarter): (Tile, u8)| {
        let turn = seed.nth(tile.q.into()).nth(tile.r.into()).unit() + f32::from(quarter) / 4.0;
        let at = (board.centre(tile) + Vec2::from_angle(turn * TAU) * 0.76 * board.edge_m).round();
        let is_inside = room.contains(at)
            && land.boundary.inside_m(at) > MARGIN_M
            && land.ground.estate().is_none_or(|estate| estate.distance_m(at) > MARGIN_M);
        if !is_inside || !is_reached[mask.lattice.nearest(at)] || !router.can_reach(at) {
            return None;
        }
        let height = |offset: Vec2| mask.heights[mask.lattice.nearest(at + offset)];
        let (across, here_m) = (settings.pad_radius_m + 1.0, height(Vec2::ZERO));
        let rise = |direction: Vec2| (height(direction * across) - here_m).abs() / across;
        let slope = compass.iter().map(|&direction| rise(direction)).fold(0.0, f32::max);
        let is_free = |point: Vec2| {
            mask.at(point) == Barrier::None && mask.is_dry[mask.lattice.nearest(point)]
        };
        let is_clear =
            |radius_m: &f32| compass.iter().all(|&direction| is_free(at + direction * *radius_m));
        let room_m = (1..=8u8).map(|ring| 2.0 * f32::from(ring)).take_while(is_clear).last()?;
        let below_m =
            compass.iter().map(|&direction| here_m - height(direction * 45.0)).sum::<f32>() / 12.0;
        let site = Site {
            position: Vec3::new(at.x, here_m, at.y),
            tile,
            slope,
            suitability: suitability(land.cover, at, slope),
            prominence: (below_m / 6.0).clamp(-1.0, 1.0),
            room_m,
        };
        (slope <= steepest && room_m >= settings.pad_radius_m + 3.0).then_some(site)
    };
    board
        .tiles_in(area)
        .flat_map(|tile| (0..4).map(move |quarter| (tile, quarter)))
        .collect::<Vec<_>>()
        .into_par_iter()
        .filter_map(site)
        .collect()
}
