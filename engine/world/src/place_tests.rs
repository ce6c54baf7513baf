//! Promises about doors and the car.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3, Vec3Swizzles};
use talweg_worldgen::{
    Anchor, Catalogued, LevelSpec, Preset, Progress, Rect, Seed, Skeleton,
    layout::{RegenerateError, RegenerationKind},
    places::{PlaceKind, Space},
    vegetation::Layer,
};

use crate::{
    bot::{Bot, racing_line},
    car::{Car, TOP_SPEED},
    quest_tests::resume,
    replay::{Leg, Playback},
    tests::VALLEY,
    *,
};

pub(crate) static BASIN: LazyLock<Arc<Skeleton>> = LazyLock::new(|| {
    let spec = LevelSpec::new(Preset::find("basin").unwrap(), Seed(1)).unwrap();
    Arc::new(Skeleton::generate(&spec, &Progress::default()).unwrap())
});

fn begin(level: &Arc<Skeleton>) -> (Save, World) {
    let save = Save::new_game(1, "", LevelSpec::clone(&level.spec));
    let mut world = resume(&save, level);
    world.has_triggers = false;
    (save, world)
}

fn hold(world: &mut World, input: Input, ticks: u32) {
    (0..ticks).for_each(|_| world.tick_when_ready(input));
}

fn interact(world: &mut World) {
    hold(world, Input::default(), 20);
    hold(world, Input { interact: true, ..Input::default() }, 1);
}

/// Saves through text, and holds that the game goes on the same from there.
fn assert_resumes(start: &Save, world: &mut World, input: Input) {
    let save: Save = ron::from_str(&ron::to_string(&start.updated(world)).unwrap()).unwrap();
    let mut twin = resume(&save, world.skeleton());
    twin.has_triggers = false;
    [&mut *world, &mut twin].into_iter().for_each(|world| hold(world, input, 300));
    assert_eq!(
        (twin.player(), twin.villagers(), twin.car()),
        (world.player(), world.villagers(), world.car())
    );
}

fn at_the_wheel() -> (Save, World) {
    let (save, mut world) = begin(&BASIN);
    world.teleport(world.car().unwrap().anchor().point(Vec3::X * -2.0).xz());
    interact(&mut world);
    assert!(world.car().unwrap().is_driven);
    (save, world)
}

#[test]
fn a_bot_goes_into_a_house_and_through_the_dungeon_and_drives_a_lap_and_that_replays() {
    let (save, mut world) = begin(&BASIN);
    world.recording = Some(Vec::new());
    let mut ignore = |_| {};
    let mut bot = Bot::new(&mut world, 200_000, &mut ignore);
    bot.errands();
    let report = bot.report;
    assert_eq!((report.interiors, report.stuck, report.falls, report.breaches), (2, 0, 0, 0));
    let car = world.car().unwrap();
    assert_eq!(
        (&world.quest().inventory[..], car.laps.done, car.is_driven),
        (&["treasure".to_owned()][..], 1, false)
    );
    assert!((25 * 60..45 * 60).contains(&car.laps.best.unwrap()), "{car:?}");

    let leg = Leg::of(save, &world);
    let ((_, mut twin), mut playback) = (begin(&BASIN), Playback::new(&leg));
    while playback.advance_when_ready(&mut twin) {}
    assert!(!twin.villagers().is_empty());
    assert_eq!(twin.state_hash(), leg.state_hash);
}

#[test]
fn a_room_holds_the_player_refuses_a_regeneration_and_is_left_at_once() {
    let (save, mut world) = begin(&VALLEY);
    let door = &VALLEY.places.first(PlaceKind::Hamlet).unwrap().doors[0];
    world.teleport(door.anchor.ahead(1.0).xz());
    interact(&mut world);
    assert_eq!(
        world.drain_events().collect::<Vec<_>>(),
        [WorldEvent::Entered(Space::Behind(door.id))]
    );
    hold(&mut world, Input { regenerate: Some(RegenerationKind::Here), ..Input::default() }, 1);
    assert_eq!(
        world.drain_events().collect::<Vec<_>>(),
        [WorldEvent::NotRegenerated(RegenerateError::Indoors)]
    );

    let room = door.interior().unwrap();
    // With the door close behind, the camera looks past the player's right shoulder.
    let eye = OrbitCamera::new(world.player().heading).follow(&world, TICK_SECONDS).eye;
    let aside_m = (eye - world.player().feet).xz().dot(room.exit.facing.perp());
    assert!((aside_m - 0.75).abs() < 0.01 && room.bounds.contains(eye.xz()), "{eye}");
    for turn in 0..9u8 {
        let input = Input {
            direction: Vec2::from_angle(2.4 * f32::from(turn)),
            sprint: true,
            jump: true,
            ..Input::default()
        };
        assert_resumes(&save, &mut world, input);
        let feet = world.player().feet;
        assert!(
            room.bounds.grown(-0.4).contains(feet.xz()) && (-0.01..1.21).contains(&feet.y),
            "{feet}"
        );
        world.frame_by(0.1, Vec2::ZERO, |_| false);
    }
    world.set_down(Space::Behind(door.id), Anchor { position: room.exit.ahead(0.7), ..room.exit });
    interact(&mut world);
    assert!((0..30).all(|_| world.tick(Input::default())), "the ground outside was let go");
    let Player { space, feet, standing, .. } = *world.player();
    assert!(space == Space::Outdoors && standing && feet.distance(door.anchor.ahead(1.7)) < 0.3);
}

#[test]
fn a_hamlet_moves_with_its_villagers_and_the_car_stays() {
    let (_, mut world) = begin(&BASIN);
    let (hamlet, car) = (BASIN.places.first(PlaceKind::Hamlet).unwrap(), world.car());
    let distance = |point: &&Vec3| (point.distance(hamlet.centre) - 140.0).abs() as u32;
    world.teleport(BASIN.layout.trails().flatten().min_by_key(distance).unwrap().xz());
    let living = |world: &World| {
        world
            .villagers()
            .iter()
            .filter(|it| it.place == hamlet.id)
            .map(|it| it.seed(world.skeleton()))
            .collect::<Vec<_>>()
    };
    hold(&mut world, Input { regenerate: Some(RegenerationKind::Fear), ..Input::default() }, 1);
    let before = living(&world);
    hold(&mut world, Input::default(), 40);
    let moved = world.skeleton().places.get(hamlet.id).unwrap().centre;
    assert!(moved.distance(hamlet.centre) > 50.0 && world.car() == car);
    world.teleport(moved.xz());
    hold(&mut world, Input::default(), 2);
    assert_eq!((living(&world), before.len()), (before, 4));
    assert!(
        world
            .villagers()
            .iter()
            .filter(|it| it.place == hamlet.id)
            .all(|it| it.feet.distance(moved) < 60.0)
    );
}

/// The furthest that the bottom of any tyre is from what lies under it.
fn tyre_gap_m(world: &World) -> f32 {
    let (car, shape) = (world.car().unwrap(), world.skeleton().places.car.as_ref().unwrap());
    let gap = |(number, wheel): (usize, &talweg_worldgen::places::Wheel)| {
        let hub = car.wheel_placement(shape, number).transform_point3(wheel.hub);
        let (drop_m, normal) = world.outdoors.ray(hub, Vec3::NEG_Y, 2.0).unwrap();
        (drop_m * normal.y.abs() - wheel.radius_m).abs()
    };
    shape.wheels.iter().enumerate().map(gap).fold(0.0, f32::max)
}

#[test]
fn tyres_touch_within_a_centimetre_at_rest_when_leaning_and_on_a_slope() {
    let (save, mut world) = at_the_wheel();
    let track = BASIN.ground.estate().unwrap().track.as_ref().unwrap();
    assert!(
        world.car().unwrap().position.distance(Car::on_the_grid(&BASIN).unwrap().position) < 0.01
    );
    assert!(tyre_gap_m(&world) < 0.01);
    let (mut leant, mut fastest) = (0f32, 0f32);
    for _ in 0..1500 {
        let car = world.car().unwrap();
        hold(&mut world, Input { drive: racing_line(track, &car), ..Input::default() }, 1);
        assert!(tyre_gap_m(&world) < 0.01, "{car:?}");
        (leant, fastest) = (leant.max((car.rotation * Vec3::X).y.abs()), fastest.max(car.speed()));
    }
    assert!(leant > 0.07 && (22.0..TOP_SPEED).contains(&fastest), "{leant} {fastest}");
    hold(&mut world, Input { interact: true, ..Input::default() }, 1);
    assert_eq!(world.drain_events().collect::<Vec<_>>(), [WorldEvent::TooFastToGetOut]);
    assert_resumes(&save, &mut world, Input { drive: Vec2::new(0.3, -1.0), ..Input::default() });

    let level = Arc::clone(world.skeleton());
    let is_sloped = |at: &Vec2| {
        (0.2..0.3).contains(&(level.ground.height_at(*at + Vec2::X) - level.ground.height_at(*at)))
    };
    let is_open = |at: &Vec2| {
        level
            .passability(&Rect::around(*at, Vec2::splat(12.0)))
            .barriers
            .cells()
            .iter()
            .all(|it| *it == Default::default())
    };
    let is_bare = |at: &Vec2| {
        level.ground.plants(&[Layer::Canopy], &Rect::around(*at, Vec2::splat(16.0))).is_empty()
    };
    let spots = level.window.grown(-200.0).lattice(17.0);
    let slope = spots
        .disc(level.spawn.xz(), 900.0)
        .map(|(column, row)| spots.point(column, row))
        .filter(is_sloped)
        .filter(is_bare)
        .find(is_open)
        .unwrap();
    let seated = world.car().unwrap().seated(
        level.places.car.as_ref().unwrap(),
        Anchor::on_plan(slope, Vec2::X),
        |at| level.ground.height_at(at),
    );
    (world.car, world.player.feet) =
        (Some(Car { velocity: seated.rotation * Vec3::Z, ..seated }), seated.position);
    hold(&mut world, Input { drive: Vec2::Y * 0.5, ..Input::default() }, 10);
    hold(&mut world, Input::default(), 300);
    let stopped = world.car().unwrap();
    hold(&mut world, Input::default(), 300);
    let car = world.car().unwrap();
    assert!(tyre_gap_m(&world) < 0.01 && car.position == stopped.position, "{car:?}");
    assert!((car.rotation * Vec3::Y).y < 0.99);
}

#[test]
fn a_car_driven_wildly_stays_on_passable_ground_and_on_its_wheels() {
    let (_, mut world) = at_the_wheel();
    let (mut driven_m, mut last) = (0.0, world.car().unwrap().position);
    for leg in (0..60).map(Seed) {
        let drive = Vec2::new(2.0 * leg.unit() - 1.0, 1.0).powf(3.0).with_y(if leg.0 % 5 == 4 {
            -1.0
        } else {
            1.0
        });
        hold(&mut world, Input { drive, ..Input::default() }, 180);
        let at = world.car().unwrap().position;
        assert!(
            world.outdoors.allows(at.xz()) && at.y > BASIN.ground.height_at(at.xz()) - 0.5,
            "{leg}: {at}"
        );
        driven_m += std::mem::replace(&mut last, at).distance(at);
    }
    hold(&mut world, Input::default(), 1500);
    assert!(
        driven_m > 600.0 && world.within_reach() == Some(Interaction::GetOut),
        "{driven_m} {:?}",
        world.car()
    );
    assert_eq!(world.car().unwrap().laps.done, 0);
}
