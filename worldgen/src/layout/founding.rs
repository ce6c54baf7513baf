//! What a district is given once and for all: its spawn, crossings and ruin, and its hand of nodes.

use glam::Vec3Swizzles;

use super::{
    District, Earthworks, Land, LayoutError, Node, NodeKind, crossings,
    drawing::{Brief, Mover},
    roles::Roles,
    router::Router,
    ruin, sites, spawn,
};
use crate::{Seed, water::Ford};

/// Each district numbers its nodes from this many times its own number.
const IDS_PER_DISTRICT: usize = 32;

pub(super) fn found(
    land: &Land<'_>,
    mut district: District,
    number: usize,
    roles: &Roles,
    seed: Seed,
) -> Result<Brief, LayoutError> {
    let (mask, router) =
        rayon::join(|| land.survey(&district), || Router::new(land, &district.area));
    let (_, is_reached) = land.largest_part(&mask);
    let sites = sites::find(land, &mask, &is_reached, &router, seed);
    let mut ids = (number * IDS_PER_DISTRICT) as u32..;
    let mut node = |kind, position, pad_radius_m| Node {
        id: ids.next().unwrap_or_default(),
        kind,
        position,
        pad_radius_m,
        items: Vec::from_iter((kind == NodeKind::Key).then(|| "key".into())),
    };
    let settings = &land.settings.nodes;

    for (kind, cell) in [NodeKind::Key, NodeKind::Exit].into_iter().zip(land.ends.iter().flatten())
    {
        let site = spawn::choose_end(&sites, cell).ok_or(LayoutError::NoWay)?;
        district.nodes.push(node(kind, site.position, settings.pad_radius_m));
    }
    let ends: Vec<_> = district.nodes.iter().map(|node| node.position.xz()).collect();

    let is_reached = |at| is_reached[mask.lattice.nearest(at)];
    let fords = crossings::main_fords(land, &district.area, &router, is_reached);
    let mut chosen = crossings::choose(land, &fords, &ends);
    if number == roles.spawn {
        let spawn =
            spawn::choose(land, &sites, &chosen, &ends, seed).ok_or(LayoutError::NoSpawn)?;
        chosen = crossings::choose(land, &fords, &[&ends[..], &[spawn.position.xz()]].concat());
        district.nodes.push(node(NodeKind::Spawn, spawn.position, settings.pad_radius_m));
    }
    for Ford { middle, .. } in &chosen {
        let position = land.ground.point_at(middle.at);
        district.nodes.push(node(NodeKind::Crossing, position, middle.half_width_m));
    }
    district.boulders.extend(crossings::block_rivals(land, &mask, &fords, &chosen, seed));

    let ruin = (number == roles.spawn).then(|| ruin::choose(land, &sites, &mut district, seed));
    // Shaped land may do without.
    let is_needed = land.ends.is_none() && !land.settings.ruin.may_be_missing;
    if let Some(site) = ruin.filter(|site| site.is_ok() || is_needed).transpose()? {
        district.walls = ruin::walls(site.position, district.entry(), seed.stream("ruin"));
        let ruin = node(NodeKind::Ruin, site.position, ruin::PAD_RADIUS_M);
        district.nodes.push(Node { items: vec!["relic".into()], ..ruin });
    }
    district.earthworks = Earthworks::of(&district);

    let mover =
        |kind| Mover { node: node(kind, glam::Vec3::ZERO, settings.pad_radius_m), was_on: None };
    let is_dealt = number == roles.spawn || land.is_roomy(&district.area);
    let movers =
        roles.hand(land, number, seed).into_iter().filter(|_| is_dealt).map(mover).collect();
    Ok(Brief {
        district,
        movers,
        router: Some(router),
        pin: None,
        elsewhere: Vec::new(),
        earlier_teases: Vec::new(),
        earlier_trails: Vec::new(),
    })
}
