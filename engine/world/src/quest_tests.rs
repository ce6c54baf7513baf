//! Promises about playthroughs and replays.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::{
    LevelSpec, Seed, Skeleton,
    layout::{NodeKind, RegenerationKind},
};

use crate::{
    bot::Bot,
    replay::{Leg, Playback},
    tests::VALLEY,
    *,
};

pub(crate) fn new_game() -> Save {
    Save::new_game(7, "valley", LevelSpec::clone(&VALLEY.spec))
}

pub(crate) fn resume(save: &Save, level: &Arc<Skeleton>) -> World {
    World::new(Arc::clone(level), &StreamSettings::default(), None).unwrap().resumed(save)
}

/// Stands on a node for a second, and returns what happened.
pub(crate) fn visit(world: &mut World, kind: NodeKind) -> Vec<WorldEvent> {
    world.teleport(world.skeleton().layout.first(kind).unwrap().position.xz());
    (0..60).for_each(|_| world.tick_when_ready(Input::default()));
    world.drain_events().collect()
}

#[test]
fn the_exit_opens_only_to_the_key_and_fear_strikes_once() {
    let mut world = resume(&new_game(), &VALLEY);
    assert_eq!(visit(&mut world, NodeKind::Exit), []);
    assert_eq!(visit(&mut world, NodeKind::Fear), [WorldEvent::Feared, WorldEvent::Regenerated]);
    assert_eq!(world.skeleton().layout.history[0].kind, RegenerationKind::Fear);
    assert_eq!(visit(&mut world, NodeKind::Fear), []);
    assert_eq!(visit(&mut world, NodeKind::Ruin), [WorldEvent::Took(vec!["relic".into()])]);
    assert_eq!(visit(&mut world, NodeKind::Key), [WorldEvent::Took(vec!["key".into()])]);
    assert_eq!(visit(&mut world, NodeKind::Exit), [WorldEvent::Finished]);
    assert_eq!(new_game().updated(&world).next_level().quest.inventory, ["relic"]);
}

#[test]
fn an_item_taken_stays_taken_after_its_chunk_left_and_its_node_moved() {
    let mut world = resume(&new_game(), &VALLEY);
    visit(&mut world, NodeKind::Key);
    let was_at = world.player().feet.xz();
    visit(&mut world, NodeKind::Exit);
    assert!(!world.streamer().is_solid(was_at));

    let mut world = resume(&new_game(), &VALLEY);
    visit(&mut world, NodeKind::Key);
    visit(&mut world, NodeKind::Fear);
    let key = world.skeleton().layout.first(NodeKind::Key).unwrap().clone();
    assert!(key.position.xz() != was_at && world.quest().spent.contains(&key.id));
    assert_eq!(visit(&mut world, NodeKind::Key), []);
    assert_eq!(world.quest().inventory, ["key"]);
}

#[test]
fn later_levels_follow_from_the_one_seed_and_unlock_the_palettes_in_turn() {
    let levels: Vec<_> =
        std::iter::successors(Some(new_game()), |save| Some(save.next_level())).take(5).collect();
    let unlocked = |save: &Save| {
        save.spec.variants.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>().join(" ")
    };
    let all = "autumn alpine desert";
    assert_eq!(
        levels.iter().map(unlocked).collect::<Vec<_>>(),
        ["", "autumn", "autumn alpine", all, all]
    );
    assert_eq!(levels[0].spec.seed, Seed(1));
    assert_eq!(levels[3].spec.seed, Seed(1).stream("level").nth(3));
    assert_eq!(levels[4].started_over(7), levels[0]);
}

/// Half a minute among trunks and over seams, with a teleport and a regeneration.
fn recorded() -> Leg {
    let mut world = resume(&new_game(), &VALLEY);
    world.recording = Some(Vec::new());
    world.teleport(talweg_worldgen::vista::deepest_wood(&VALLEY).0.xz());
    Bot::new(&mut world, 900, &mut drop).wander(Seed(1));
    let regenerate = Some(RegenerationKind::Here);
    world.tick_when_ready(Input { regenerate, direction: Vec2::X, ..Input::default() });
    Bot::new(&mut world, 900, &mut drop).wander(Seed(2));
    assert_eq!((world.motion().ticks, world.skeleton().layout.history.len()), (1801, 1));
    Leg::of(new_game(), &world)
}

#[test]
fn a_replay_ends_the_same_at_any_frame_rate_chunk_size_and_thread_count() {
    let leg = recorded();
    for (seconds, chunk_size_m, threads) in [(1.0 / 240.0, 32, 1), (0.11, 128, 3)] {
        let settings = StreamSettings { chunk_size_m, ..StreamSettings::default() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let world = World::new(Arc::clone(&VALLEY), &settings, Some(Arc::new(pool)));
        let (mut world, mut playback) = (world.unwrap().resumed(&leg.start), Playback::new(&leg));
        while !playback.is_done() {
            world.frame_by(seconds, Vec2::X, |world| playback.advance(world, World::tick));
        }
        assert_eq!(world.state_hash(), leg.state_hash);
    }
}

#[test]
fn a_replay_ends_the_same_across_saves_even_in_the_middle_of_a_regeneration() {
    let (leg, folder) = (recorded(), tempfile::tempdir().unwrap());
    let (store, path) =
        (Store { folder: folder.path().into(), cache: None }, folder.path().join("a.ron"));
    let (mut world, mut playback) = (resume(&leg.start, &VALLEY), Playback::new(&leg));
    while playback.advance_when_ready(&mut world) {
        if [333, 910, 1500].contains(&world.motion().ticks) {
            store.write(&path, &leg.start.updated(&world), world.skeleton()).unwrap();
            let (save, hash) = (Save::read(&path).unwrap(), world.state_hash());
            world = resume(&save, &Arc::new(store.level(&save, &Default::default()).unwrap()));
            assert_eq!(world.state_hash(), hash);
        }
    }
    assert_eq!(world.state_hash(), leg.state_hash);
}

#[test]
fn the_camera_follows_a_step_as_softly_as_it_is_set_to() {
    let lag_m = |smoothing_seconds| {
        let (mut world, mut camera) = (resume(&new_game(), &VALLEY), OrbitCamera::new(0.0));
        camera.smoothing_seconds = smoothing_seconds;
        (0..30).for_each(|_| world.tick_when_ready(Input::default()));
        let height_m = |world: &World, camera: &mut OrbitCamera| {
            camera.follow(world, TICK_SECONDS).eye.y - world.gait().feet.y
        };
        let at_rest_m = height_m(&world, &mut camera);
        (0..4).for_each(|_| world.tick_when_ready(Input { jump: true, ..Input::default() }));
        at_rest_m - height_m(&world, &mut camera)
    };
    assert!(lag_m(0.0).abs() < 1e-3 && lag_m(0.5) > 0.25, "{} and {}", lag_m(0.0), lag_m(0.5));
}
