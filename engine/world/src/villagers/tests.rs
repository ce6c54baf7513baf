use std::collections::BTreeSet;

use talweg_worldgen::places::PlaceKind;

use super::*;
use crate::{place_tests::BASIN, tests::VALLEY};

fn hamlet() -> (&'static Place, Vec<Villager>) {
    let place = VALLEY.places.first(PlaceKind::Hamlet).unwrap();
    (place, (0..4).map(|number| Villager::new(&VALLEY, place, number).unwrap()).collect())
}

#[test]
fn villagers_do_everything_keep_to_open_ground_and_always_come_out_again() {
    for (level, kind) in [(&**VALLEY, PlaceKind::Hamlet), (&**BASIN, PlaceKind::Town)] {
        let place = level.places.first(kind).unwrap();
        let (mut villagers, mut done, mut indoors) =
            (Vec::new(), BTreeSet::new(), vec![0; place.villagers as usize]);
        let mut most_rooms = 0;
        for now in 0..36_000 {
            tick(&mut villagers, level, place.centre.xz(), &[]);
            let own = || villagers.iter().filter(|it| it.place == place.id);
            for (villager, ticks) in own().zip(&mut indoors) {
                *ticks = if villager.space == Space::Outdoors { 0 } else { *ticks + 1 };
                assert!(*ticks < 150 * 60, "{villager:?} stays indoors");
            }
            for villager in own().filter(|_| now % 97 == 0) {
                done.insert(format!("{:?}", villager.doing).split('(').next().unwrap().to_owned());
                let (feet, room) = (villager.feet, level.places.interior(villager.space));
                let floor_m = if room.is_some() { 0.0 } else { level.ground.height_at(feet.xz()) };
                assert!((feet.y - floor_m).abs() < 0.01, "{villager:?}");
                let solids = room.map_or(place.solids.clone(), |room| room.solids().collect());
                let own_space = |it: &talweg_worldgen::Solid| {
                    it.rotation.inverse() * (feet + Vec3::Y * 0.5 - it.centre)
                };
                assert!(
                    solids
                        .iter()
                        .all(|it| (own_space(it).abs() - it.half_size).max_element() > 0.15),
                    "{villager:?}"
                );
            }
            let rooms = own().filter_map(|it| {
                if let Space::Behind(door) = it.space { Some(door) } else { None }
            });
            most_rooms = most_rooms.max(rooms.collect::<BTreeSet<_>>().len());
        }
        assert_eq!(done.len(), 6, "{done:?}");
        assert!(most_rooms > 1, "{most_rooms}");
    }
}

#[test]
fn four_villagers_shut_in_a_room_keep_moving() {
    let (place, mut villagers) = hamlet();
    let room = Space::Behind(place.doors[0].id);
    villagers.iter_mut().for_each(|villager| villager.pass(&VALLEY, DoorEvent(room)));
    for half_minute in 0..10 {
        let mut walked_m = [0.0; 4];
        for _ in 0..1800 {
            let present: Vec<_> = villagers.iter().map(Villager::presence).collect();
            for (villager, walked_m) in villagers.iter_mut().zip(&mut walked_m) {
                // Nobody answers their door events.
                villager.tick(&Surroundings { level: &VALLEY, place, present: &present });
                *walked_m += villager.velocity.length() * TICK_SECONDS;
                assert_eq!(villager.space, room);
            }
        }
        assert!(walked_m.iter().all(|&it| it > 4.0), "{half_minute}: {walked_m:?}");
    }
}

#[test]
fn an_open_door_is_worth_2_2_shut_ones_and_only_a_friend_who_is_far_is_followed() {
    let town = BASIN.places.first(PlaceKind::Town).unwrap();
    let villager = Villager { since_door: 9999, ..Villager::new(&BASIN, town, 0).unwrap() };
    let prospects = |choices: u32, friend_m: f32| {
        let friend =
            Presence { at: villager.feet.xz() + Vec2::X * friend_m, ..villager.presence() };
        let around =
            Surroundings { level: &BASIN, place: town, present: &[villager.presence(), friend] };
        choice::prospects(
            &Villager { choices, ..villager.clone() },
            Seed(1),
            town.floorplan(&BASIN),
            &around,
        )
    };
    let worth = |opens: bool| {
        let mut all = (0..40).flat_map(|choices| prospects(choices, 0.0));
        all.find(|it| matches!(it.0, Doing::Calling(door) if town.doors[usize::from(door)].opens() == opens)).unwrap().2
    };
    assert!((worth(true) / worth(false) - 2.2).abs() < 1e-5);
    let follows = |friend_m| prospects(0, friend_m).iter().any(|it| it.0 == Doing::Following);
    assert_eq!([follows(3.0), follows(4.0)], [false, true]);
}
