//! Promises about water, cover and layouts, beyond what `Skeleton::check` measures.

use glam::{Vec2, Vec3Swizzles};

use super::*;
use crate::{
    Barrier, Cover, CoverKind, Document, GenerateError, Lattice, LevelSpec, Preset, Progress,
    Skeleton,
    tests::{VALLEY, level},
};

fn custom(text: &str, seed: i64) -> Result<Skeleton, GenerateError> {
    Skeleton::generate(
        &LevelSpec::new(Preset::parse("test", text).unwrap(), Seed(seed)).unwrap(),
        &Progress::default(),
    )
}

fn relaxations(level: &Skeleton) -> String {
    level
        .layout
        .districts
        .iter()
        .flat_map(|district| &district.relaxations)
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn a_valley_has_its_fourteen_nodes_two_teases_and_a_loop() {
    let count = |kind| VALLEY.layout.nodes().filter(|node| node.kind == kind).count();
    use NodeKind::*;
    assert_eq!([Spawn, Key, Bench, Crossing, Exit, Ruin].map(count), [1, 1, 3, 2, 1, 1]);
    assert_eq!(count(Npc) + count(Fear), 5);
    assert_eq!(VALLEY.layout.first(Key).unwrap().items, ["key"]);
    assert_eq!(
        VALLEY
            .layout
            .teases()
            .filter(|tease| tease.straight_m <= 340.0 && tease.walked_m >= 3.0 * tease.straight_m)
            .count(),
        2
    );
    assert!(VALLEY.layout.trails().collect::<Network>().loops() > 0);
    assert!(
        VALLEY
            .layout
            .trails()
            .flat_map(|trail| trail.windows(2))
            .all(|pair| pair[0].distance(pair[1]) <= 2.1
                && pair[0].xz().distance(pair[1].xz()) <= 2.0)
    );
    assert_eq!(VALLEY.check(), []);
}

#[test]
fn the_ruin_is_far_from_the_spawn_and_its_one_door_faces_it() {
    let ruin = VALLEY.layout.first(NodeKind::Ruin).unwrap().position.xz();
    assert!(ruin.distance(VALLEY.spawn.xz()) >= 250.0);
    let (mask, towards) = (
        VALLEY.passability(&Rect::around(ruin, Vec2::splat(40.0))),
        (VALLEY.spawn.xz() - ruin).normalize(),
    );
    let is_walled = |way: Vec2| {
        (0..32u8).any(|step| mask.at(ruin + way * f32::from(step) / 4.0) == Barrier::Wall)
    };
    assert!(!is_walled(towards));
    assert!((3..=33u8).all(|step| is_walled(
        Vec2::from_angle((10.0 * f32::from(step)).to_radians()).rotate(towards)
    )));
}

#[test]
fn the_ruins_bounds_relax_in_tiers_and_then_fail_clearly() {
    let with = |from_spawn_m| {
        custom(
            &format!(
                "(window: (search_radius_m: 0, width_m: 600, depth_m: 600), layout: (ruin: (from_spawn_m: {from_spawn_m}, steepest_deg: 12)))"
            ),
            1,
        )
    };
    let noted = relaxations(&with(800).unwrap());
    assert!(noted.contains("ruin tier 3: 240 m from the spawn"), "{noted}");
    assert_eq!(with(2000).unwrap_err(), GenerateError::Layout(LayoutError::NoRuin(600)));
    assert_eq!(
        custom("(window: (search_radius_m: 0, width_m: 64, depth_m: 64))", 1).unwrap_err(),
        GenerateError::Layout(LayoutError::NoSpawn)
    );
}

#[test]
fn land_with_no_barrier_gets_a_ravine_or_says_what_it_lacks() {
    let smooth = |ravines| {
        let text = format!(
            "(window: (search_radius_m: 0), erosion: (rock: (escarpment_m: 0)), water: (source_ha: 100000), cover: (water: (0, 0)), \
             layout: (nodes: (may_be_fewer: true), teases: (least: 1, ravines: {ravines})))"
        );
        custom(&text, 1).unwrap()
    };
    assert!(smooth(false).shortfalls()[0].to_string().ends_with("has 0 of 1 teases"));
    let cut = smooth(true);
    assert!(relaxations(&cut).contains("a ravine was cut"));
    assert_eq!(cut.check(), []);
}

#[test]
fn creeks_start_at_40_hectares_widen_downstream_and_have_banks_except_at_shallows() {
    let (water, mask) = (VALLEY.ground.water(), VALLEY.passability(&VALLEY.window));
    let narrowest_m = water
        .creeks
        .iter()
        .map(|creek| 2.0 * creek.points[0].half_width_m)
        .fold(f32::MAX, f32::min);
    assert!(
        (narrowest_m - 2.653).abs() < 0.02,
        "3.6 m x the cube root of 0.4 is not {narrowest_m}"
    );
    let (mut steep, mut walled) = (0, 0);
    for creek in &water.creeks {
        assert!(
            creek.points.windows(2).all(|pair| pair[1].half_width_m >= pair[0].half_width_m - 1e-4)
        );
        for pair in creek.points.windows(2).filter(|pair| {
            pair[0].shallowness == 0.0 && VALLEY.window.grown(-80.0).contains(pair[0].at)
        }) {
            let side = (pair[1].at - pair[0].at).perp().normalize();
            let is_open = (0..40u8).all(|step| {
                mask.allows(
                    pair[0].at + side * (pair[0].half_width_m + 4.0) * f32::from(step) / 40.0,
                )
            });
            let by_lake = water.lakes.iter().any(|lake| lake.shore_m(pair[0].at) < 30.0);
            (steep, walled) =
                (steep + u32::from(!by_lake), walled + u32::from(!by_lake && !is_open));
        }
    }
    assert!(steep > 200 && walled as f32 > 0.95 * steep as f32, "{walled} of {steep}");
}

#[test]
fn lakes_lie_level_within_their_shores_and_can_be_left_dry() {
    let lakes = level("lakes", 2);
    let lake = lakes.ground.water().lakes.iter().find(|lake| lake.area_ha >= 1.0).unwrap();
    let lattice = Rect { min: lake.bounds().min.floor(), ..lake.bounds() }.lattice(1.0);
    let surface = lakes.ground.surface(&lattice);
    let wet = surface.wet.unwrap();
    for (cell, at) in (0..lattice.rows).flat_map(|row| {
        (0..lattice.columns).map(move |column| ((column, row), lattice.point(column, row)))
    }) {
        let above_m = surface.heights[cell] - lake.level_m;
        // The land juts up to 2.2 m beyond the lake's outline.
        assert!(lake.shore_m(at) > -2.5 || above_m < 0.0, "an island at {at}");
        assert!(
            !(0.5..4.0).contains(&lake.shore_m(at)) || above_m > -0.05 || wet.shore_m[cell] < 0.5,
            "a leak at {at}"
        );
    }

    let dry = custom("(water: (dry: true), cover: (water: (0.05, 0.1)))", 2).unwrap();
    assert!(dry.ground.water().surface().1.is_empty() && !dry.ground.water().lakes.is_empty());
    assert!(!dry.passability(&dry.window).barriers.cells().contains(&Barrier::DeepWater));
}

#[test]
fn a_lake_is_dug_when_the_land_has_none_large_enough() {
    let level = custom("(cover: (water: (0, 0.03), least_lake_ha: 1.8))", 1).unwrap();
    let bare = Cover::new(
        level.ground.region(),
        &level.window,
        &crate::CoverSettings { water: [0.0; 2], least_lake_ha: 1.0, ..Default::default() },
        Seed(1),
    );
    assert!(bare.dug_lake && bare.shares()[0] * 118.0 > 1.0, "{:?}", bare.shares());
    assert!(level.ground.water().lakes.iter().any(|lake| lake.area_ha >= 1.8));
}

#[test]
fn any_two_seeds_differ_in_cover_on_40_percent_of_the_window() {
    for preset in ["valley", "lakes"] {
        let covers: Vec<Vec<CoverKind>> =
            (0..6).map(|seed| level(preset, seed).cover.kinds.cells().to_vec()).collect();
        for (i, j) in (0..6).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let differing = covers[i].iter().zip(&covers[j]).filter(|(a, b)| a != b).count();
            assert!(
                differing as f32 >= 0.4 * covers[i].len() as f32,
                "{preset}: seeds {i} and {j}"
            );
        }
    }
}

#[test]
fn regenerating_here_pins_four_tiles_and_moves_the_nodes_beyond_by_two_to_four() {
    let (board, step) = (
        VALLEY.board(),
        VALLEY.regeneration_at(VALLEY.spawn.xz(), RegenerationKind::Here).unwrap(),
    );
    let next = VALLEY.regenerated(step).unwrap();
    let mut moved = 0;
    for (old, new) in VALLEY.layout.nodes().zip(next.layout.nodes()) {
        let [from, to] = [old, new].map(|node| board.tile(node.position.xz()));
        assert_eq!((old.id, old.kind, &old.items), (new.id, new.kind, &new.items));
        assert!(
            old == new
                || !old.kind.is_fixed()
                    && from.distance(step.tile) > 4
                    && (2..=4).contains(&from.distance(to))
        );
        moved += u32::from(old != new);
    }
    assert!(moved >= 3, "{moved}");

    let lattice = Lattice::square(VALLEY.spawn.xz() - 300.0, 601, 1.0);
    let [before, after] = [&*VALLEY, &next].map(|level| level.ground.heights(&lattice));
    let changed = (0..601)
        .flat_map(|row| (0..601).map(move |column| (column, row)))
        .filter(|&cell| before[cell] != after[cell]);
    assert_eq!(
        changed
            .map(|(column, row)| board.tile(lattice.point(column, row)).distance(step.tile))
            .min(),
        Some(5)
    );
    assert_eq!(next.signature(), VALLEY.regenerated(step).unwrap().signature());
}

#[test]
fn nodes_stay_and_say_so_when_a_regeneration_leaves_them_nowhere_to_go() {
    let level =
        custom("(layout: (regeneration: (move_tiles: (20, 20), pinned_tiles: 0)))", 1).unwrap();
    let next = level
        .regenerated(level.regeneration_at(level.spawn.xz(), RegenerationKind::Here).unwrap())
        .unwrap();
    assert!(
        relaxations(&next).contains("stayed, to keep a guarantee")
            && relaxations(&next).contains("stayed, for want of a site")
    );
    assert_eq!(next.check(), []);
}

#[test]
fn open_ground_is_never_slower_than_the_trails() {
    let Pace { trail_length_m, on_trails, over_open_ground } = Pace::of(&VALLEY);
    assert!(
        (2500.0..9000.0).contains(&trail_length_m)
            && (35.0..150.0).contains(&on_trails.tour_minutes)
    );
    assert!((0.5..1.0).contains(&(over_open_ground.tour_minutes / on_trails.tour_minutes)));
    assert!(
        over_open_ground.farthest_minutes <= on_trails.farthest_minutes
            && on_trails.farthest_minutes < on_trails.tour_minutes
    );
}

#[test]
fn a_land_with_no_good_window_gives_way_to_another_and_then_to_lower_land() {
    let with_reach = |least_reach: f32| {
        let text = format!(
            "(window: (search_radius_m: 0), layout: (least_reach: {least_reach}, nodes: (may_be_fewer: true), teases: (least: 0, wanted: 0)))"
        );
        let (spec, progress) = (
            LevelSpec::new(Preset::parse("test", &text).unwrap(), Seed(-192)).unwrap(),
            Progress::default(),
        );
        let level = Skeleton::generate(&spec, &progress).unwrap();
        let runs = |stage| progress.stages().iter().filter(|(name, _)| *name == stage).count();
        (runs("erosion"), runs("layout"), level.shortfalls().len())
    };
    assert_eq!(with_reach(0.0), (1, 1, 0));
    assert_eq!(with_reach(0.8), (2, 2, 0));
    // Each further land is tried as it is and lower, until the search gives up.
    assert_eq!(with_reach(1.0), (16, 30, 1));
}

#[test]
fn a_regeneration_that_finds_no_other_way_keeps_the_trails_and_moves_one_node() {
    // With no way to branch off a new trail, a layout can have only one of those.
    let moves_one_node = |seed| {
        let mut level = level("valley", seed);
        Arc::make_mut(&mut level.spec).preset.layout.trails.beside_cost = f32::INFINITY;
        let next = level.regenerated(level.trial_regeneration(0).unwrap().1).unwrap();
        assert!(relaxations(&next).contains("kept their trails"));
        assert_eq!(next.check(), []);
        let nodes = level.layout.nodes().zip(next.layout.nodes());
        level.layout.trails().all(|old| next.layout.trails().any(|new| new == old))
            && nodes.filter(|(old, new)| old != new).count() == 1
    };
    // In some layouts that one trail serves several nodes, and less need be conceded.
    assert!((6..20).rev().any(moves_one_node));
}
