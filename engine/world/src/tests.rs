//! Promises about the player and the camera, on the greybox and on real land.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3, Vec3Swizzles};
use talweg_worldgen::{
    Barrier, Document, LevelSpec, Preset, Progress, Rect, Seed, Skeleton, greybox,
    layout::RegenerationKind, props::PropKind, vegetation::Layer,
};

use crate::{player::*, *};

const NORTH: Vec2 = Vec2::NEG_Y;

pub(crate) static VALLEY: LazyLock<Arc<Skeleton>> = LazyLock::new(|| {
    Arc::new(
        Skeleton::generate(
            &LevelSpec::new(Preset::default(), Seed(1)).unwrap(),
            &Progress::default(),
        )
        .unwrap(),
    )
});

/// The same land with no tree, prop or house in the way.
static BARE: LazyLock<Arc<Skeleton>> = LazyLock::new(|| {
    let text = "(places: (hamlets: (houses: 0), dungeon: (build: false)), vegetation: (canopy: (mix: [])), layout: (props: (spawn: none, key: none, npc: none, fear: none, bench: none, crossing: none, exit: none)))";
    let spec = LevelSpec::new(Preset::parse("bare", text).unwrap(), Seed(1)).unwrap();
    Arc::new(Skeleton::generate(&spec, &Progress::default()).unwrap())
});

fn world_at(level: Arc<Skeleton>, point: Vec2) -> World {
    let mut world = World::new(level, &StreamSettings::default(), None).unwrap();
    world.teleport(point);
    hold(&mut world, Input::default(), 0.5);
    world
}

fn greybox_at(x: f32, z: f32) -> World {
    world_at(Arc::new(Skeleton::greybox()), Vec2::new(x, z))
}

/// The valley's land, with a window in its mountains.
fn mountains() -> Arc<Skeleton> {
    Arc::new(Skeleton {
        window: Rect::around(Vec2::new(2600.0, 2600.0), Vec2::splat(600.0)),
        boundary: None,
        ..Skeleton::clone(&BARE)
    })
}

pub(crate) fn wander(world: &mut World, ticks: u64) -> bot::Report {
    let mut unseen = drop;
    let mut bot = bot::Bot::new(world, ticks, &mut unseen);
    bot.wander(Seed(1));
    bot.report
}

fn towards(direction: Vec2) -> Input {
    Input { direction, ..Input::default() }
}

/// Holds an input, and returns the highest that the feet came.
fn hold(world: &mut World, input: Input, seconds: f32) -> f32 {
    (0..(seconds / TICK_SECONDS).round() as u32).fold(f32::MIN, |highest, _| {
        world.tick_when_ready(input);
        highest.max(world.player().feet.y)
    })
}

#[test]
fn diagonals_are_as_fast_as_straight_lines() {
    for (sprint, speed) in [(false, 3.6), (true, 7.0)] {
        for direction in [Vec2::X, Vec2::Y, Vec2::ONE, Vec2::new(-1.0, 1.0)] {
            let mut world = greybox_at(0.0, 10.0);
            hold(&mut world, Input { direction, sprint, ..Input::default() }, 5.0);
            let distance_m = world.player().feet.xz().distance(Vec2::new(0.0, 10.0));
            assert!((distance_m - speed * (5.0 - 0.072)).abs() < 0.02, "{direction}: {distance_m}");
        }
    }
}

#[test]
fn speed_eases_with_a_time_constant_of_80_ms() {
    let mut world = greybox_at(0.0, 10.0);
    hold(&mut world, towards(Vec2::X), 0.1);
    assert!(
        (world.player().velocity.x - 3.6 * 0.713_495).abs() < 1e-3,
        "1 - exp(-0.1 / 0.08) of 3.6"
    );
}

#[test]
fn distance_does_not_depend_on_the_frame_rate() {
    for frames_per_second in [30, 60, 144] {
        let mut world = greybox_at(-20.0, 10.0);
        for _ in 0..5 * frames_per_second {
            let viewer = world.viewer();
            world.streamer_mut().wait(&[viewer], |_| false);
            assert!(world.frame(1.0 / frames_per_second as f32, towards(Vec2::X), Vec2::X));
        }
        assert!(
            ((world.player().feet.x + 20.0) / 17.74 - 1.0).abs() < 0.005,
            "{frames_per_second}"
        );
    }
}

#[test]
fn a_jump_is_one_metre_high_even_if_asked_for_between_ticks() {
    let mut world = greybox_at(0.0, 10.0);
    world.frame(0.001, Input { jump: true, ..Input::default() }, NORTH);
    world.frame(0.02, Input::default(), NORTH);
    assert!((hold(&mut world, Input::default(), 1.0) - 1.0).abs() < 0.02);
    assert!(world.player().standing && world.player().feet.y.abs() < 0.01);
}

#[test]
fn ramps_are_climbed_up_to_the_slope_limit_and_no_jumping_gets_past_it() {
    for (x, degrees) in greybox::RAMPS {
        for (sprint, jump) in [(false, false), (true, false), (true, true)] {
            let highest = hold(
                &mut greybox_at(x, -5.0),
                Input { direction: NORTH, sprint, jump, ..Input::default() },
                8.0,
            );
            let expected = if degrees < SLOPE_LIMIT_DEG { 2.99..4.1 } else { 0.0..2.0 };
            assert!(
                expected.contains(&highest),
                "{degrees} degrees, sprint {sprint}, jump {jump}: {highest} m"
            );
        }
    }
}

#[test]
fn steps_are_climbed_up_to_the_step_height() {
    for (x, rise_m) in greybox::STEPS {
        for sprint in [false, true] {
            let highest = hold(
                &mut greybox_at(x, -5.0),
                Input { direction: NORTH, sprint, ..Input::default() },
                4.0,
            );
            let expected = if rise_m < STEP_HEIGHT_M { 4.0 * rise_m } else { 0.0 };
            assert!(
                (highest - expected).abs() < 0.05,
                "steps of {rise_m} m, sprint {sprint}: {highest} m"
            );
        }
    }
}

#[test]
fn a_sprinting_jump_clears_gaps_up_to_four_and_a_half_metres() {
    for (x, width_m) in greybox::GAPS {
        let mut world = greybox_at(x, -5.0);
        for _ in 0..240 {
            let z = world.player().feet.z;
            let jump = (greybox::GAP_Z - 0.3..greybox::GAP_Z - 0.05).contains(&z);
            let direction = if z > greybox::GAP_Z - width_m - 3.0 { NORTH } else { Vec2::ZERO };
            world.tick_when_ready(Input { direction, sprint: true, jump, ..Input::default() });
        }
        assert_eq!(world.player().feet.y > 1.4, width_m <= 4.5, "a gap of {width_m} m");
    }
}

#[test]
fn the_player_cannot_leave_the_level() {
    for direction in [Vec2::X, -Vec2::X, Vec2::Y, Vec2::ONE] {
        let mut world = greybox_at(70.0 * direction.x, 70.0 * direction.y);
        hold(&mut world, Input { direction, sprint: true, jump: true, ..Input::default() }, 4.0);
        assert!((world.player().feet.xz().abs().max_element() - (80.0 - RADIUS_M)).abs() < 1e-3);
    }
}

#[test]
fn colliders_are_the_drawn_triangles_within_a_millimetre() {
    let level = mountains();
    let world = world_at(Arc::clone(&level), level.window.centre());
    for i in 0..2000 {
        let point =
            world.player().feet.xz() + Vec2::new(Seed(i).unit(), Seed(-1 - i).unit()) * 20.0 - 10.0;
        let expected = level.ground.point_at(point);
        let (drop_m, _) = world.physics().ray(expected + Vec3::Y, Vec3::NEG_Y, 2.0).unwrap();
        assert!((drop_m - 1.0).abs() < 1e-3, "at {point} the collider is {} m off", drop_m - 1.0);
    }
}

/// Walks across the seams of gentle ground, insists on an even pace, and says how many there were.
fn cross_seams(level: Arc<Skeleton>) -> u32 {
    let mut crossings = 0;
    let mut world = world_at(Arc::clone(&level), level.spawn.xz());
    for i in 0..1200 {
        let draw = |what: &str| Seed(i).stream(what).unit();
        let inside = level.window.grown(-64.0);
        let corner =
            ((inside.min + inside.size() * Vec2::new(draw("x"), draw("z"))) / 32.0).round() * 32.0;
        let target = corner + [Vec2::ZERO, Vec2::X, Vec2::Y][i as usize % 3] * 9.3;
        let direction = Vec2::from_angle(
            if i % 2 == 0 { draw("angle") * 8.0 } else { (i / 2) as f32 }
                * std::f32::consts::FRAC_PI_4,
        );
        let heights =
            level.ground.heights(&Rect::around(target.round(), Vec2::splat(8.0)).lattice(1.0));
        if (0..81).any(|cell| heights.gradient(cell % 9, cell / 9).length() > 0.25) {
            continue;
        }
        world.teleport(target - direction * 2.0);
        hold(&mut world, Input::default(), 0.25);
        for tick in 0..66 {
            let before = world.player().feet;
            world.tick_when_ready(towards(direction));
            let Player { feet, standing, .. } = *world.player();
            let above_m = feet.y - level.ground.height_at(feet.xz());
            assert!(
                standing && (-0.01..0.06).contains(&above_m),
                "{above_m} m above the ground at {feet}"
            );
            assert!(
                tick < 20 || feet.distance(before) > 0.85 * WALK_SPEED * TICK_SECONDS,
                "snagged at {feet}"
            );
        }
        crossings += 1;
    }
    crossings
}

#[test]
fn seams_and_their_corners_neither_snag_nor_sink_the_player() {
    let crossings = cross_seams(Arc::clone(&BARE));
    assert!(crossings > 300, "only {crossings} crossings");
}

#[test]
fn a_walk_is_as_steady_at_the_far_corner_of_a_vast_window() {
    let window = Rect::around(Vec2::splat(8000.0), Vec2::splat(1500.0));
    let crossings =
        cross_seams(Arc::new(Skeleton { window, boundary: None, ..Skeleton::clone(&BARE) }));
    assert!(crossings > 10, "only {crossings} crossings");
}

#[test]
fn trunks_and_boulders_are_solid_bushes_are_not_and_a_bridge_carries_the_player_over() {
    let mut world = world_at(Arc::clone(&VALLEY), VALLEY.spawn.xz());
    let mut solid_below_m = |at: Vec2| {
        world.teleport(at + 3.0);
        hold(&mut world, Input::default(), 0.1);
        world
            .physics()
            .ray(VALLEY.ground.point_at(at) + Vec3::Y * 40.0, Vec3::NEG_Y, 41.0)
            .map(|(drop_m, _)| 40.0 - drop_m)
            .unwrap()
    };
    let area = Rect::around(VALLEY.spawn.xz(), Vec2::splat(200.0));
    let [trees, bushes] =
        [Layer::Canopy, Layer::Understorey].map(|layer| VALLEY.ground.plants(&[layer], &area));
    assert!(trees[..20].iter().all(|tree| solid_below_m(tree.at) > 2.0));
    assert!(bushes[..20].iter().filter(|bush| solid_below_m(bush.at) < 0.01).count() >= 18);
    assert!(
        VALLEY
            .layout
            .boulders()
            .take(20)
            .all(|boulder| solid_below_m(boulder.centre.xz()) > 0.5 * boulder.radius_m)
    );

    let bridge = VALLEY.layout.props().find(|prop| prop.kind == PropKind::Bridge).unwrap();
    let ahead = Vec2::from_angle(bridge.heading).rotate(NORTH);
    world.teleport(bridge.position.xz() - ahead * (bridge.span_m / 2.0 + 2.0));
    hold(&mut world, towards(ahead), (bridge.span_m / 2.0 + 2.3) / WALK_SPEED);
    assert!(world.player().feet.y > bridge.position.y + 0.2, "{:?} and {bridge:?}", world.player());
    hold(&mut world, towards(ahead), (bridge.span_m / 2.0 + 2.0) / WALK_SPEED);
    assert!((world.player().feet - bridge.position).xz().dot(ahead) > bridge.span_m / 2.0 + 1.0);
}

#[test]
fn a_bot_neither_falls_through_nor_leaves_steep_mountains() {
    let level = mountains();
    let mut world = world_at(Arc::clone(&level), level.window.centre());
    let report = wander(&mut world, 20_000);
    assert_eq!((report.falls, report.breaches), (0, 0));
    assert!(world.player().walked_m > 500.0);
}

#[test]
fn the_camera_never_enters_the_ground() {
    let level = mountains();
    let mut world = world_at(Arc::clone(&level), level.window.centre());
    let mut camera = OrbitCamera::new(0.0);
    for frame in 0..6000 {
        let draw = |what: &str| Seed(frame / 40).stream(what).unit() - 0.5;
        camera.orbit(0.2 * draw("yaw"), 0.1 * draw("pitch") + 0.01);
        camera.zoom(1.0 + 0.2 * draw("zoom"));
        let viewer = world.viewer();
        world.streamer_mut().wait(&[viewer], |streamer| streamer.is_solid(viewer.position));
        world.frame(
            TICK_SECONDS,
            Input {
                direction: camera.facing(),
                sprint: true,
                jump: draw("jump") > 0.3,
                ..Input::default()
            },
            NORTH,
        );
        let eye = camera.follow(&world, TICK_SECONDS).eye;
        assert!(
            eye.y > level.ground.height_at(eye.xz()) + 0.2,
            "frame {frame}: the eye is {} m up",
            eye.y - level.ground.height_at(eye.xz())
        );
    }
}

#[test]
fn with_the_workers_stalled_the_simulation_waits_and_frames_go_on() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let (release, blocked) = crossbeam_channel::bounded::<()>(0);
    pool.spawn(move || blocked.recv().unwrap_or_default());
    let mut world =
        World::new(Arc::clone(&VALLEY), &StreamSettings::default(), Some(pool)).unwrap();
    let start = *world.player();
    assert!((0..100).all(|_| !world.frame(0.02, towards(NORTH), NORTH)));
    assert_eq!(*world.player(), start);
    assert!(!world.streamer().is_ready(start.feet.xz()));

    drop(release);
    world.wait_until_ready();
    assert!(world.streamer().is_ready(start.feet.xz()) && world.frame(0.02, towards(NORTH), NORTH));
    assert!(world.player().walked_m < 0.1, "time spent waiting is not made up for");
}

#[test]
fn the_mask_and_the_controller_agree_on_99_steps_in_100() {
    let (mask, mut world) =
        (VALLEY.passability(&VALLEY.window), world_at(Arc::clone(&VALLEY), VALLEY.spawn.xz()));
    let (is_reached, inside) = (mask.reach(VALLEY.spawn.xz()), VALLEY.window.grown(-4.0));
    let (mut steps, mut agreed) = ([0; 2], 0);
    for i in 0.. {
        let from =
            (inside.min + inside.size() * Vec2::new(Seed(i).unit(), Seed(!i).unit())).round();
        let way = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y][i as usize % 4];
        let is_open = mask.at(from + way) == Barrier::None;
        // Half the steps lead into barriers, and the other half start right beside one.
        let is_near_barrier =
            mask.lattice.disc(from, 2.5).any(|cell| mask.barriers[cell] != Barrier::None);
        if steps == [600; 2] {
            break;
        } else if steps[usize::from(is_open)] == 600
            || !is_reached[mask.lattice.nearest(from)]
            || !is_near_barrier
        {
            continue;
        }
        steps[usize::from(is_open)] += 1;
        world.teleport(from);
        hold(&mut world, Input::default(), 0.2);
        let arrived = (0..60).any(|_| {
            world.tick_when_ready(towards(
                (from + way - world.player().feet.xz()).normalize_or_zero(),
            ));
            world.player().feet.xz().distance(from + way) < 0.3
        });
        agreed += u32::from(arrived == is_open);
    }
    assert!(agreed >= 1188, "{agreed} of 1200");
}

#[test]
fn the_player_wades_to_the_waist_and_no_deeper() {
    let preset = talweg_worldgen::Catalogued::find("lakes").unwrap();
    let level = Arc::new(
        Skeleton::generate(&LevelSpec::new(preset, Seed(1)).unwrap(), &Progress::default())
            .unwrap(),
    );
    let lake =
        level.ground.water().lakes.iter().max_by(|a, b| a.area_ha.total_cmp(&b.area_ha)).unwrap();
    let lattice = lake.bounds().lattice(2.0);
    let points = || {
        (0..lattice.rows)
            .flat_map(|row| (0..lattice.columns).map(move |column| lattice.point(column, row)))
    };
    let deepest = points().min_by(|a, b| lake.shore_m(*a).total_cmp(&lake.shore_m(*b))).unwrap();
    let shore = points()
        .filter(|&at| lake.shore_m(at) > 1.0)
        .min_by(|a, b| a.distance(deepest).total_cmp(&b.distance(deepest)))
        .unwrap();
    let mut world = world_at(Arc::clone(&level), shore);
    hold(
        &mut world,
        Input { direction: deepest - shore, sprint: true, jump: true, ..Input::default() },
        5.0,
    );
    hold(&mut world, Input::default(), 1.0);
    assert!(
        (0.7..1.05).contains(&(lake.level_m - world.player().feet.y)),
        "{} m deep",
        lake.level_m - world.player().feet.y
    );
}

#[test]
fn a_regeneration_commits_on_its_tick_and_leaves_the_player_standing() {
    let run = |threads| {
        let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let mut world =
            World::new(Arc::clone(&VALLEY), &StreamSettings::default(), Some(pool)).unwrap();
        hold(&mut world, Input::default(), 0.5);
        let feet = world.player().feet;
        world.tick_when_ready(Input {
            regenerate: Some(RegenerationKind::Fear),
            ..Input::default()
        });
        (1..COMMIT_TICKS).for_each(|_| world.tick_when_ready(Input::default()));
        assert_eq!(world.drain_events().count(), 0);
        world.tick_when_ready(Input::default());
        assert_eq!(world.drain_events().collect::<Vec<_>>(), [WorldEvent::Regenerated]);
        assert_eq!(world.player().feet, feet);
        wander(&mut world, 1200);
        world.state_hash()
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn a_panic_on_a_worker_reaches_the_caller_and_one_in_a_regeneration_changes_nothing() {
    let mut level = Skeleton::clone(&VALLEY);
    let district = Arc::make_mut(&mut level.layout.districts[0]);
    let spoilt = district.boulders[0].centre.xz();
    district.boulders[0].shape = usize::MAX;
    district.trails.insert(0, Vec::new());
    let mut world = world_at(Arc::new(level), VALLEY.spawn.xz());
    hold(&mut world, Input { regenerate: Some(RegenerationKind::Here), ..Input::default() }, 0.02);
    hold(&mut world, Input::default(), 1.0);
    let crashed = WorldEvent::NotRegenerated(talweg_worldgen::layout::RegenerateError::Crashed);
    assert_eq!(world.drain_events().collect::<Vec<_>>(), [crashed]);

    world.teleport(spoilt);
    let ticking = std::panic::AssertUnwindSafe(|| world.tick_when_ready(Input::default()));
    let panic = std::panic::catch_unwind(ticking).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("out of bounds"));
}
