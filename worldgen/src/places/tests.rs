use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, uvec2};

use super::*;
use crate::{
    Seed, Skeleton,
    kit::{Mask, STEPS, Use},
    layout::{Regeneration, RegenerationKind},
    seed::Dice,
    tests::{BASIN, VALLEY},
};

fn tileset(name: &str, purpose: Use, cell_m: f32) -> Arc<Tileset> {
    Tileset::load(name, purpose, cell_m).unwrap()
}

/// The mask of each cell with a road or a wall, once it is known that each edge matches.
fn joined(batch: &Batch) -> BTreeMap<[i32; 2], Mask> {
    let cell = |at: Vec2| (at / batch.tileset().cell_m()).round().as_ivec2().to_array();
    let joining = batch.iter().filter(|tile| tile.piece.role.joins());
    let masks: BTreeMap<_, _> =
        joining.clone().map(|it| (cell(it.anchor.position.xz()), it.mask())).collect();
    assert_eq!(masks.len(), joining.count(), "two tiles share a cell");
    for (&cell, mask) in &masks {
        for (side, step) in STEPS.into_iter().enumerate() {
            let beside = masks.get(&(IVec2::from(cell) + step).to_array());
            assert_eq!(mask.has(side), beside.is_some(), "{cell:?} on side {side}");
        }
    }
    masks
}

/// How many cells are joined to the first.
fn flood(cells: &BTreeSet<[i32; 2]>) -> usize {
    let (mut seen, mut open) = (BTreeSet::new(), Vec::from_iter(cells.first().copied()));
    while let Some(cell) = open.pop() {
        if cells.contains(&cell) && seen.insert(cell) {
            open.extend(STEPS.map(|step| (IVec2::from(cell) + step).to_array()));
        }
    }
    seen.len()
}

#[test]
fn roads_match_at_every_edge_and_a_closed_spline_is_one_loop() {
    let streets = tileset("town", Use::Town, 8.0);
    for seed in (0..40).map(Seed) {
        let mut dice = Dice::new(seed);
        let paths: Vec<[Vec2; 3]> =
            (0..6).map(|_| [(); 3].map(|()| 300.0 * dice.point() - 150.0)).collect();
        assert!(joined(&roads::from_polylines(&streets, &paths, seed)).len() > 60);
        let corner = |i: u8| Vec2::from_angle(f32::from(i) * 0.785) * dice.between(70.0, 130.0);
        let circuit: Vec<_> = (0..8).map(corner).collect();
        let masks = joined(&roads::from_spline(&streets, &circuit, true, seed));
        assert_eq!(flood(&masks.keys().copied().collect()), masks.len());
        assert!(masks.values().all(|mask| mask.0.count_ones() == 2), "{seed}");
    }
    let straight = roads::from_spline(&streets, &[Vec2::ZERO, Vec2::X * 32.0], false, Seed(0));
    let models: Vec<_> = straight.iter().map(|tile| &tile.piece.model[5..]).collect();
    assert_eq!(models, ["end", "straight", "straight", "straight", "end"]);
    assert!(roads::from_spline(&streets, &[], true, Seed(0)).is_empty());
}

#[test]
fn a_towns_streets_are_joined_and_its_houses_front_them_and_stand_apart() {
    let streets = tileset("town", Use::Town, 8.0);
    for (seed, side) in (0..30).map(Seed).zip(7..) {
        let town = town(&streets, uvec2(side, 7 + side * 7 % 20), seed);
        let masks = joined(&town);
        assert_eq!(flood(&masks.keys().copied().collect()), masks.len());
        let of = |role| town.iter().filter(move |tile| tile.piece.role == role);
        let cell = |at: glam::Vec3| (at.xz() / 8.0).round().as_ivec2().to_array();
        let mut taken: BTreeSet<_> =
            of(Role::Road).chain(of(Role::Floor)).map(|it| cell(it.anchor.position)).collect();
        let paved = taken.clone();
        for house in of(Role::Building) {
            let [width, depth] = house.piece.cells.map(f32::from);
            let at = |x: u8, z: f32| {
                cell(house.anchor.point(
                    glam::vec3(f32::from(x) - (width - 1.0) / 2.0, 0.0, z - (depth - 1.0) / 2.0)
                        * 8.0,
                ))
            };
            for x in 0..house.piece.cells[0] {
                assert!(paved.contains(&at(x, -1.0)), "{seed}: a house has its back to the street");
                assert!(
                    (0..house.piece.cells[1]).all(|z| taken.insert(at(x, z.into()))),
                    "{seed}: houses overlap"
                );
            }
        }
        let junctions = masks.values().filter(|mask| mask.0.count_ones() > 2).count();
        assert!(of(Role::Building).count() > 4 && of(Role::Prop).count() == junctions, "{seed}");
        assert!(side < 20 || of(Role::Building).any(|house| house.piece.cells != [1, 1]));
    }
}

#[test]
fn every_dungeon_is_walled_and_connected_and_its_chest_can_be_walked_to() {
    let vaults = tileset("dungeon", Use::Dungeon, 2.0);
    for (seed, side) in (0..60).map(Seed).zip(9..) {
        let dungeon = dungeon(&vaults, uvec2(side, 9 + side * 5 % 40), seed);
        joined(&dungeon.shell);
        let open =
            dungeon.plan.cells().filter(|(_, role)| matches!(role, Role::Floor | Role::Door));
        let open: BTreeSet<_> = open.map(|(cell, _)| cell.to_array()).collect();
        assert_eq!(flood(&open), open.len(), "{seed}");
        assert!(
            open.iter().all(|&cell| dungeon.plan.mask(cell.into(), |_| true) == Mask(15)),
            "{seed}"
        );
        if side % 4 == 0 {
            let (plan, chest) = (dungeon.floorplan(), dungeon.chest().unwrap().position.xz());
            let doors = dungeon.plan.cells().filter(|(_, role)| *role == Role::Door);
            assert!(
                doors.into_iter().all(|(cell, _)| plan.is_open(cell.as_vec2() * 2.0)),
                "{seed}"
            );
            assert!(
                plan.way(dungeon.exit.ahead(1.0).xz(), chest).unwrap()[0].distance(chest) < 2.0
            );
        }
    }
}

#[test]
fn a_room_has_a_shell_with_one_exit_and_furniture_that_leaves_room_to_walk() {
    let rooms = tileset("rooms", Use::Rooms, 2.0);
    for (seed, cells) in
        (0..24).map(Seed).zip([[3, 3], [4, 3], [5, 3], [12, 10]].into_iter().cycle())
    {
        let room = room(&rooms, cells.into(), seed);
        assert_eq!(joined(&room.shell).len() as u32, 2 * (cells[0] + cells[1]) + 4);
        assert_eq!(room.shell.iter().filter(|tile| tile.piece.role == Role::Exit).count(), 1);
        assert!(room.furniture.len() > 4 && room.lamps().count() > 1);
        assert!(room.furniture.iter().all(|tile| room.bounds.contains(tile.anchor.position.xz())));
        assert!(room.furniture.iter().filter(|tile| tile.piece.model == "hearth").count() < 2);
        let far_side = Vec2::new(f32::from(cells[0] as u8 + 1), 1.0);
        assert!(room.floorplan().nearest_open(far_side).unwrap().y < 3.0, "{seed}");
    }
}

#[test]
fn a_torch_reaches_further_and_burns_brighter_in_a_dungeon_of_larger_cells() {
    let torch = |cell_m| {
        let vaults = dungeon(&tileset("dungeon", Use::Dungeon, cell_m), uvec2(9, 9), Seed(1));
        let lamp = vaults.lamps().next().unwrap();
        (lamp.reach_m.round(), lamp.intensity.x)
    };
    assert_eq!([2.0, 5.0].map(torch), [(10.0, 8.0), (24.0, 50.0)]);
}

#[test]
fn a_tracks_frames_carry_their_distance_and_lean_into_its_bends() {
    let circle: Vec<_> = (0..24u8)
        .map(|i| Vec2::from_angle(f32::from(i) * std::f32::consts::TAU / 24.0) * 80.0)
        .collect();
    let track = Track::from_spline(&circle, 10.0, 12.0, 8.0);
    let radius_m = track.frames[0].position.xz().length();
    assert!(
        (radius_m - 78.5).abs() < 0.5
            && (track.length_m / radius_m - std::f32::consts::TAU).abs() < 0.01,
        "{radius_m}"
    );
    let quarter = track.frame_at(1.25 * track.length_m);
    assert!(quarter.position.xz().distance(Vec2::Y * radius_m) < 0.2 && quarter.forward.x < -0.99);
    // The bend is to the right and has half the full banking, which leaves its inner edge on the ground.
    assert!(
        (quarter.right.y.to_degrees() + 4.07).abs() < 0.1
            && (quarter.point(6.0, 0.0).y - 10.05).abs() < 0.01
    );
    assert!(
        (track.height_at(quarter.point(-4.0, 0.0).xz()) - quarter.point(-4.0, 0.0).y).abs() < 1e-3
    );
    assert_eq!((track.checkpoints(), track.checkpoint(2).lap_m), (8, track.length_m / 4.0));
    let behind_m = |place| track.length_m - track.nearest(track.grid(place).position.xz()).lap_m;
    assert!((behind_m(0) - 7.0).abs() < 1.1 && (behind_m(3) - 19.0).abs() < 1.1);
}

fn assert_houses_stand_on_level_ground(level: &Skeleton) {
    let houses = level.places.all.iter().flat_map(|place| place.tiles.iter());
    for house in houses.filter(|tile| tile.piece.role == Role::Building) {
        let door = house.anchor.of(house.piece.door.unwrap());
        let corners =
            STEPS.map(|it| house.anchor.point((it + it.perp()).as_vec2().extend(0.0).xzy() * 2.5));
        for point in corners.into_iter().chain([door.ahead(0.7)]) {
            assert!((level.ground.height_at(point.xz()) - point.y).abs() < 0.15, "{point}");
        }
    }
}

#[test]
fn each_npc_point_is_a_hamlet_that_moves_with_it_and_the_ruin_has_its_way_down() {
    let mut level = VALLEY.clone();
    let mut moved = 0;
    for round in 0..3 {
        assert_houses_stand_on_level_ground(&level);
        for node in level.layout.nodes().filter(|node| node.kind == NodeKind::Npc) {
            let hamlet = level.places.get(node.id).unwrap();
            assert_eq!(
                (hamlet.kind, hamlet.centre, hamlet.villagers),
                (PlaceKind::Hamlet, node.position, 4)
            );
            assert!(hamlet.doors.len() > 1 && hamlet.doors[0].opens(), "{round}: {}", node.id);
            let plan = hamlet.floorplan(&level);
            assert!(
                hamlet.doors.iter().all(|it| plan.is_open(it.anchor.ahead(1.2).xz())),
                "{round}: {}",
                node.id
            );
            moved += usize::from(VALLEY.places.get(node.id).unwrap().centre != hamlet.centre);
        }
        level = level.regenerated(level.trial_regeneration(round).unwrap().1).unwrap();
    }
    assert!(moved > 0);
    assert!(
        level.places.first(PlaceKind::Ruin).unwrap().doors[0].interior().unwrap().chest().is_some()
    );
}

#[test]
fn the_basin_has_a_town_and_a_track_on_ground_made_for_them_and_no_regeneration_moves_them() {
    assert_eq!(BASIN.check(), []);
    assert_houses_stand_on_level_ground(&BASIN);
    let (estate, town) =
        (BASIN.ground.estate().unwrap(), BASIN.places.first(PlaceKind::Town).unwrap());
    assert!(town.doors.len() > 40 && town.doors.iter().any(|door| !door.opens()));
    assert!(BASIN.layout.trails().flatten().any(|point| point.xz() == estate.gate.xz()));
    let track = estate.track.as_ref().unwrap();
    for point in
        track.frames.iter().flat_map(|frame| [-5.5, 0.0, 5.5].map(|it| frame.point(it, 0.0)))
    {
        assert!((0.02..0.25).contains(&(point.y - BASIN.ground.height_at(point.xz()))), "{point}");
    }

    let step =
        Regeneration { tile: BASIN.board().tile(BASIN.spawn.xz()), kind: RegenerationKind::Fear };
    let next = BASIN.regenerated(step).unwrap();
    let loaded = Skeleton::from_bytes(&next.to_bytes(), &next.spec).unwrap();
    for level in [&next, &loaded] {
        assert_eq!(level.places.first(PlaceKind::Town).unwrap().solids, town.solids);
        assert_eq!(level.ground.estate().unwrap().track.as_ref(), Some(track));
        assert_eq!(
            level.places.all.iter().map(|it| &it.solids).collect::<Vec<_>>(),
            next.places.all.iter().map(|it| &it.solids).collect::<Vec<_>>()
        );
    }
}
