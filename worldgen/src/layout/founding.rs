//! What a district is given once and for all: its spawn, crossings and ruin, and its hand of nodes.

use glam::{Vec2, Vec3Swizzles};

use super::{
    District, Earthworks, Land, LayoutError, Node, NodeKind, boulders,
    drawing::{Brief, Mover},
    router::Router,
    ruin,
    sites::{self, Site},
    trails::ford_ends,
};
use crate::{
    CoverKind, Grid, Passability, Rect, Seed,
    curve::Stroke,
    water::{Ford, Lake},
};

/// Each district numbers its nodes from this many times its own number.
const IDS_PER_DISTRICT: usize = 32;

/// The shares of the distance from the spawn, and the multiples of the slope, that the ruin may have.
const RUIN_TIERS: [(f32, f32); 4] = [(1.0, 1.0), (1.0, 2.0), (0.6, 2.0), (0.3, 3.0)];

/// On shaped land, how far the spawn should be from the key and the exit.
const FROM_ENDS_M: f32 = 250.0;

/// Which districts hold what a level has only one of.
pub(super) struct Roles {
    spawn: usize,
    key: usize,
    exit: usize,
}

impl Roles {
    pub fn deal(districts: &[District], land: &Land<'_>, seed: Seed) -> Self {
        let best = |merit: &dyn Fn(usize) -> f32| {
            let is_roomy = |i: usize| land.is_roomy(&districts[i].area);
            let order = |&a: &usize, &b: &usize| {
                is_roomy(a).cmp(&is_roomy(b)).then(merit(a).total_cmp(&merit(b)))
            };
            (0..districts.len()).max_by(order).unwrap_or(0)
        };
        let (centre, whim) = (
            |i: usize| districts[i].area.centre(),
            |i: usize, what: &str| seed.stream(what).nth(i as i64).unit(),
        );
        let spawn = best(&|i| {
            whim(i, "spawn")
                - districts[i].area.distance(land.window.centre())
                - 0.05 * land.ground.height_at(centre(i))
        });
        let key = best(&|i| (0.5 + whim(i, "key")) * centre(i).distance(centre(spawn)));
        Self {
            spawn,
            key,
            exit: best(&|i| centre(i).distance(centre(key)) + 100.0 * whim(i, "exit")),
        }
    }
}

/// The largest part of an area within which one can walk from anywhere to anywhere.
pub(super) fn largest_part(land: &Land<'_>, mask: &Passability) -> (Vec2, Grid<bool>) {
    let (mut seen, lattice) = (mask.lattice.grid(false), mask.lattice);
    let seeds = (4..lattice.rows)
        .step_by(24)
        .flat_map(|row| (4..lattice.columns).step_by(24).map(move |column| (column, row)));
    let (column, row) = seeds
        .filter(|&(column, row)| land.heart().contains(lattice.point(column, row)))
        .map(|cell| (mask.flood(cell, &mut seen), cell))
        .max()
        .map_or((0, 0), |(_, cell)| cell);
    (lattice.point(column, row), mask.reach(lattice.point(column, row)))
}

pub(super) fn found(
    land: &Land<'_>,
    mut district: District,
    number: usize,
    roles: &Roles,
    seed: Seed,
) -> Result<Brief, LayoutError> {
    let (mask, router) =
        rayon::join(|| land.survey(&district), || Router::new(land, &district.area));
    let (_, is_reached) = largest_part(land, &mask);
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
        let site = choose_end(&sites, cell).ok_or(LayoutError::NoWay)?;
        district.nodes.push(node(kind, site.position, settings.pad_radius_m));
    }
    let ends: Vec<_> = district.nodes.iter().map(|node| node.position.xz()).collect();

    let fords =
        main_fords(land, &district.area, &router, |at| is_reached[mask.lattice.nearest(at)]);
    let is_free = |ford: &Ford| ends.iter().all(|&end| is_apart(land, ford.middle.at, end));
    let mut crossings =
        choose_crossings(land, &Vec::from_iter(fords.iter().copied().filter(is_free)));
    if number == roles.spawn {
        let spawn = choose_spawn(land, &sites, &crossings, &ends, seed)
            .or_else(|| choose_spawn(land, &sites, &[], &ends, seed))
            .or_else(|| farthest_from(land, &sites, &ends))
            .ok_or(LayoutError::NoSpawn)?;
        crossings = choose_crossings(
            land,
            &fords
                .iter()
                .copied()
                .filter(|ford| is_free(ford) && is_apart(land, ford.middle.at, spawn.position.xz()))
                .collect::<Vec<_>>(),
        );
        district.nodes.push(node(NodeKind::Spawn, spawn.position, settings.pad_radius_m));
    }
    for Ford { middle, .. } in &crossings {
        district.nodes.push(node(
            NodeKind::Crossing,
            land.ground.point_at(middle.at),
            middle.half_width_m,
        ));
    }
    let is_rival = |ford: &&Ford| {
        !crossings.contains(ford)
            && crossings.iter().any(|crossing| {
                crossing.middle.at.distance(ford.middle.at) < settings.crossing_alone_m
            })
    };
    for (i, ford) in (0..).zip(fords.iter().filter(is_rival)) {
        let bank = ford.middle.at + ford.downstream.perp() * (ford.middle.half_width_m + 1.5);
        district.boulders.extend(boulders::rockfall(
            &mask,
            [-16.0, 16.0].map(|m| bank + ford.downstream * m),
            seed.stream("rivals").nth(i),
            true,
        ));
    }
    let ruin = (number == roles.spawn).then(|| choose_ruin(land, &sites, &mut district, seed));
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
        hand(land, number, roles, seed).into_iter().filter(|_| is_dealt).map(mover).collect();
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

/// The key if this district has it, cards from a shuffled deck, the benches, and the exit.
fn hand(land: &Land<'_>, number: usize, roles: &Roles, seed: Seed) -> Vec<NodeKind> {
    let settings = &land.settings.nodes;
    let deck = |shuffle: i64| {
        let kind =
            |card: u32| if card < settings.npc_cards { NodeKind::Npc } else { NodeKind::Fear };
        let mut cards: Vec<_> = (0..settings.npc_cards + settings.fear_cards).collect();
        cards.sort_by_key(|&card| seed.stream("deck").nth(shuffle).nth(card.into()).0);
        cards.into_iter().map(kind).collect::<Vec<_>>()
    };
    let (key, exit) = (
        (number == roles.key).then_some(NodeKind::Key),
        (number == roles.exit).then_some(NodeKind::Exit),
    );
    let points =
        key.into_iter().chain((0..).flat_map(deck)).take(settings.points_of_interest as usize);
    let benches = (0..settings.benches).map(|_| NodeKind::Bench);
    points.chain(exit).chain(benches).filter(|&kind| !land.holds(kind)).collect()
}

fn is_apart(land: &Land<'_>, a: Vec2, b: Vec2) -> bool {
    land.board().tile(a).distance(land.board().tile(b)) >= land.settings.nodes.apart_tiles
}

/// The usable fords of the main creek: the widest one that has enough of them, or else the most.
fn main_fords(
    land: &Land<'_>,
    area: &Rect,
    router: &Router,
    is_reached: impl Fn(Vec2) -> bool,
) -> Vec<Ford> {
    let is_usable = |ford: &Ford| {
        land.is_roomy(area)
            && land.room_for_nodes(area).contains(ford.middle.at)
            && is_reached(ford.middle.at)
            && ford_ends(ford).iter().all(|&end| {
                router.is_open(end)
                    && router.can_reach(end + (end - ford.middle.at).normalize() * 4.0)
            })
    };
    let fords: Vec<_> = router.fords.iter().copied().filter(is_usable).collect();
    let merit = |fords: &&[Ford]| {
        (choose_crossings(land, fords).len(), fords[0].middle.half_width_m.to_bits())
    };
    fords.chunk_by(|a, b| a.creek == b.creek).max_by_key(merit).unwrap_or_default().to_vec()
}

/// Each next one is the ford that lies farthest from those already chosen.
fn choose_crossings(land: &Land<'_>, fords: &[Ford]) -> Vec<Ford> {
    let mut chosen: Vec<Ford> = Vec::new();
    for _ in 0..land.settings.nodes.crossings {
        let free = fords.iter().filter(|ford| {
            chosen.iter().all(|other| is_apart(land, ford.middle.at, other.middle.at))
        });
        let room_m = |ford: &Ford| {
            chosen
                .iter()
                .map(|other| other.middle.at.distance(ford.middle.at))
                .fold(600.0, f32::min)
        };
        chosen.extend(free.max_by(|a, b| room_m(a).total_cmp(&room_m(b))).copied());
    }
    chosen
}

/// The gentle site nearest to the middle of a shaped field's cell.
fn choose_end(sites: &[Site], cell: &Rect) -> Option<Site> {
    let cost = |site: &Site| site.position.xz().distance(cell.centre()) + 100.0 * site.slope;
    let inside = sites.iter().filter(|site| cell.grown(-5.0).contains(site.position.xz()));
    inside.min_by(|a, b| cost(a).total_cmp(&cost(b))).copied()
}

/// The spawn of shaped land whose central third has none: far from key and exit, and in the open.
fn farthest_from(land: &Land<'_>, sites: &[Site], ends: &[Vec2]) -> Option<Site> {
    let merit = |site: &Site| {
        let at = site.position.xz();
        let room_m = ends.iter().map(|end| end.distance(at)).fold(FROM_ENDS_M * 1.5, f32::min);
        room_m * (1.0 + 0.4 * site.suitability) * (1.0 - 0.3 * land.boundary.thickening(at))
    };
    sites.iter().filter(|_| !ends.is_empty()).max_by(|a, b| merit(a).total_cmp(&merit(b))).copied()
}

/// Open ground in the window's central third, on a rise if there is one, and near any town.
fn choose_spawn(
    land: &Land<'_>,
    sites: &[Site],
    crossings: &[Ford],
    ends: &[Vec2],
    seed: Seed,
) -> Option<Site> {
    let third = Rect::around(land.window.centre(), land.window.size() / 3.0);
    let fits = |site: &&Site| {
        third.contains(site.position.xz())
            && ends.iter().all(|end| end.distance(site.position.xz()) >= FROM_ENDS_M)
            && crossings.iter().all(|ford| is_apart(land, ford.middle.at, site.position.xz()))
    };
    let merit = |site: &Site| {
        let is_open = land.cover.at(site.position.xz()) == CoverKind::Plain;
        4.0 * f32::from(is_open) - 0.02 * from_town_m(land, site.position.xz())
            + 1.5 * site.suitability
            + site.prominence
            + 0.2 * seed.nth(site.position.x as i64).unit()
    };
    sites.iter().filter(fits).max_by(|a, b| merit(a).total_cmp(&merit(b))).copied()
}

/// How much further than a short stroll a point is from any town's gate. A creek between counts for much.
fn from_town_m(land: &Land<'_>, point: Vec2) -> f32 {
    land.ground.estate().map_or(0.0, |estate| {
        let way = Stroke { from: point, to: estate.gate.xz(), reach_m: 0.0 };
        let mut creeks =
            land.ground.water().creeks.iter().flat_map(|it| it.points.iter().step_by(3));
        let is_cut = creeks.any(|it| way.nearest(it.at).1 < 8.0);
        (point.distance(way.to) - 70.0).abs() + if is_cut { 250.0 } else { 0.0 }
    })
}

/// A hidden spot with room round it. Notes in the district which tier it took, if not the first.
fn choose_ruin(
    land: &Land<'_>,
    sites: &[Site],
    district: &mut District,
    seed: Seed,
) -> Result<Site, LayoutError> {
    let (settings, spawn) = (&land.settings.ruin, district.entry());
    let is_clear = |site: &&Site| {
        let at = site.position.xz();
        // Trails keep away from the ruin, and on a strip of shaped land they must get by.
        let leaves_room = |lake: &Lake| lake.shore_m(at) > settings.from_trails_m + 25.0;
        site.room_m >= ruin::PAD_RADIUS_M + 2.0
            && land
                .ground
                .estate()
                .is_none_or(|it| it.distance_m(at) > settings.from_trails_m + 30.0)
            && (land.ends.is_none() || land.ground.water().lakes.iter().all(leaves_room))
            && district.nodes.iter().all(|node| is_apart(land, node.position.xz(), at))
            && district.area.grown(-settings.from_trails_m - 30.0).contains(at)
            && district.boulders.iter().all(|boulder| boulder.centre.xz().distance(at) > 25.0)
            && land
                .ground
                .water()
                .fords()
                .all(|ford| ford.middle.at.distance(at) > settings.from_trails_m + 30.0)
    };
    let sites: Vec<_> = sites.iter().filter(is_clear).collect();
    let merit = |site: &Site| {
        f32::from(land.cover.at(site.position.xz()) == CoverKind::Forest) - site.prominence
            + seed.nth(site.position.z as i64).unit()
    };
    for (tier, (distance, slope)) in RUIN_TIERS.into_iter().enumerate() {
        let (least_m, steepest_deg) =
            (distance * settings.from_spawn_m, slope * settings.steepest_deg);
        let fits = |site: &&&Site| {
            site.position.xz().distance(spawn) >= least_m
                && libm::atanf(site.slope).to_degrees() <= steepest_deg
        };
        if let Some(&&site) = sites.iter().filter(fits).max_by(|a, b| merit(a).total_cmp(&merit(b)))
        {
            district.relaxations.extend((tier > 0).then(|| format!("ruin tier {tier}: {least_m:.0} m from the spawn, on slopes up to {steepest_deg:.0} degrees")));
            return Ok(site);
        }
    }
    Err(LayoutError::NoRuin((RUIN_TIERS[RUIN_TIERS.len() - 1].0 * settings.from_spawn_m) as u32))
}
