use std::{fs, path::Path};

use glam::Vec3Swizzles;
use talweg_worldgen::{LevelSpec, Seed, layout::NodeKind};

use super::*;
use crate::{
    World,
    quest_tests::{new_game, resume, visit},
    tests::VALLEY,
};

fn store_in(folder: &tempfile::TempDir) -> Store {
    Store { folder: folder.path().into(), cache: None }
}

fn count(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

/// A game with the key taken, a Fear behind it and some of the map seen.
fn played() -> (Save, World) {
    let mut world = resume(&new_game(), &VALLEY);
    world.discover(Default::default());
    visit(&mut world, NodeKind::Key);
    visit(&mut world, NodeKind::Fear);
    (new_game().updated(&world), world)
}

#[test]
fn a_save_is_small_and_gives_its_level_with_or_without_its_skeleton() {
    let (folder, (save, world)) = (tempfile::tempdir().unwrap(), played());
    let (store, signature) = (store_in(&folder), world.skeleton().signature());
    let path = store.slot_for(&save);
    store.write(&path, &save, world.skeleton()).unwrap();
    let read = store.slots().remove(0).save.unwrap();
    assert_eq!(Save { skeleton: None, ..read.clone() }, save);
    assert!(fs::metadata(&path).unwrap().len() < 100_000);

    for expected_stages in [false, true] {
        let progress = Progress::default();
        assert_eq!(store.level(&read, &progress).unwrap().signature(), signature);
        assert_eq!(!progress.stages().is_empty(), expected_stages);
        let _ = fs::remove_dir_all(folder.path().join("skeletons"));
    }
}

#[test]
fn under_another_generator_a_save_keeps_its_land_or_else_is_carried_over() {
    let (folder, (mut save, world)) = (tempfile::tempdir().unwrap(), played());
    let (store, progress) = (store_in(&folder), Progress::default());
    // Today's generator would make something else of this spec, as a later one would.
    (save.generator_version, save.spec.preset.erosion.steps) =
        (1, save.spec.preset.erosion.steps + 9);
    save.motion.as_mut().unwrap().player.feet.y -= 3.0;
    store.write(&store.slot_for(&save), &save, world.skeleton()).unwrap();
    let save = store.slots().remove(0).save.unwrap();

    let kept = store.level(&save, &progress).unwrap();
    assert_eq!(kept.signature(), world.skeleton().signature());
    let feet = resume(&save, &kept.into()).player().feet;
    assert!(feet.distance(world.player().feet) < 0.2);

    fs::remove_dir_all(folder.path().join("skeletons")).unwrap();
    assert_eq!(store.level(&save, &progress).unwrap_err(), LevelError::LandGone(1));
    let level = store.new_level(&save, &progress).unwrap();
    assert_ne!(level.signature(), world.skeleton().signature());
    let carried = save.carried_onto(&level);
    let feet = carried.motion.unwrap().player.feet;
    assert!((feet.y - level.ground.height_at(feet.xz())).abs() < 0.2);
    assert_eq!(carried.generator_version, GENERATOR_VERSION);
    let mut world = resume(&carried, &level.into());
    assert_eq!(visit(&mut world, NodeKind::Key), []);
    assert_eq!(visit(&mut world, NodeKind::Exit), [crate::WorldEvent::Finished]);
}

#[test]
fn the_previous_save_is_kept_and_only_skeletons_that_nothing_needs_go() {
    let (folder, (later, world)) = (tempfile::tempdir().unwrap(), played());
    let (store, skeletons) = (store_in(&folder), folder.path().join("skeletons"));
    let auto = store.slot_for(&later);
    store.write(&auto, &new_game(), &VALLEY).unwrap();
    store.write(&auto, &later, world.skeleton()).unwrap();
    assert_eq!(store.slots()[0].previous().unwrap().quest, new_game().quest);
    assert_eq!((store.slots().len(), count(&skeletons)), (1, 2));
    assert_eq!(
        [new_game(), later.clone(), later.next_level()].map(|it| store.is_behind(&it)),
        [true, false, false]
    );

    let named = Save { name: Some("../Ærø: \"one\"".into()), ..new_game() };
    store.write(&store.slot_for(&named), &named, &VALLEY).unwrap();
    store.write(&auto, &later, world.skeleton()).unwrap();
    assert_eq!((store.slots().len(), count(&skeletons)), (2, 2));
    assert_eq!(Save::read(&store.slot_for(&named)).unwrap().name, named.name);
    store.delete(&store.slot_for(&named)).unwrap();
    assert_eq!((store.slots().len(), count(&skeletons)), (1, 1));
}

#[test]
fn a_save_over_one_of_the_same_layout_takes_its_skeletons_name_without_hashing_the_land() {
    let (folder, save) = (tempfile::tempdir().unwrap(), new_game());
    let (store, named) = (store_in(&folder), Save { skeleton: Some("abc".into()), ..new_game() });
    let path = store.slot_for(&save);
    file::write(&path, file::to_ron(&named, 3).as_bytes()).unwrap();
    file::write(&folder.path().join("skeletons/abc.skeleton"), b"").unwrap();
    store.write(&path, &save, &VALLEY).unwrap();
    assert_eq!(Save::read(&path).unwrap().skeleton.as_deref(), Some("abc"));
}

#[test]
fn a_damaged_or_newer_save_says_so_and_is_never_overwritten() {
    let (folder, save) = (tempfile::tempdir().unwrap(), played().0);
    let store = store_in(&folder);
    let (path, good) = (store.slot_for(&save), file::to_ron(&save, 3));
    let cases = [
        (good[..good.len() / 2].to_owned(), "this is a damaged save"),
        (good.replace("format_version: 1,", "format_version: 2, pets: [],"), "from a newer Talweg"),
        (good.replace("format_version: 1,", "format_version: 2,"), "its format is 2"),
        (good.replace("hours: None", "hours: Some(NaN)"), "an impossible value"),
        (good.replace("radius_m: 150.0", "radius_m: -1.0"), "discovery.radius_m is -1"),
    ];
    for (text, words) in cases {
        file::write(&path, text.as_bytes()).unwrap();
        let refusal = store.write(&path, &save, &VALLEY).unwrap_err().to_string();
        assert!(refusal.contains(words) && refusal.contains("left as it is"), "{refusal}");
        assert_ne!(store.slot_for(&save), path);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn the_cache_tells_specs_apart_keeps_to_its_limit_and_ignores_damage() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache { folder: folder.path().into(), limit_bytes: 1 << 30 };
    cache.keep_level(&VALLEY);
    assert_eq!(cache.level(&VALLEY.spec).unwrap().signature(), VALLEY.signature());
    assert!(cache.level(&LevelSpec { seed: Seed(2), ..new_game().spec }).is_none());
    let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let mut bytes = fs::read(&file).unwrap();
    bytes[9999] ^= 1;
    fs::write(&file, bytes).unwrap();
    assert!(cache.level(&VALLEY.spec).is_none());

    let small = Cache { limit_bytes: 25, ..cache };
    let age = |name, seconds| {
        let file = fs::File::options().append(true).open(folder.path().join(name)).unwrap();
        file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(seconds))
            .unwrap();
    };
    age(file.to_str().unwrap(), 90);
    for (name, seconds) in [("a", 60), ("b", 30)] {
        small.put(name, &[0; 10]);
        age(name, seconds);
    }
    small.get("a");
    small.put("c", &[0; 10]);
    assert_eq!(["a", "b", "c"].map(|name| small.get(name).is_some()), [true, false, true]);
    assert_eq!(count(folder.path()), 2);
}

#[test]
fn two_shapings_of_one_seed_are_cached_apart() {
    use talweg_worldgen::shaping::{Field, Pass};
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache { folder: folder.path().into(), limit_bytes: 1 << 30 };
    let shapes = [Pass::Life, Pass::Order]
        .map(|first| [first, Pass::Order, Pass::Order, Pass::Order, Pass::Order]);
    let has_ways =
        |seed: &Seed| shapes.iter().all(|shape| Field::draw(*seed).after(shape).way().is_some());
    let seed = (1..99).map(Seed).find(has_ways).unwrap();
    let specs = shapes.map(|shape| LevelSpec { seed, shape: Some(shape), ..new_game().spec });
    let signatures = specs.each_ref().map(|spec| {
        assert!(cache.level(spec).is_none());
        let level = Skeleton::generate(spec, &Progress::default()).unwrap();
        cache.keep_level(&level);
        level.signature()
    });
    assert_ne!(signatures[0], signatures[1]);
    assert_eq!(specs.map(|spec| cache.level(&spec).unwrap().signature()), signatures);
}

#[test]
fn a_playthrough_is_claimed_by_one_program_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store { folder: folder.path().into(), cache: None };
    let first = store.claim(7).unwrap();
    assert!(store.claim(7).is_none() && store.claim(8).is_some());
    drop(first);
    assert_eq!(store.claim(7).unwrap().playthrough, 7);
}
