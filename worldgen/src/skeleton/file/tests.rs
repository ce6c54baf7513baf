use glam::Vec3Swizzles;

use super::*;
use crate::{
    Chunk, ChunkKey, Document, GENERATOR_VERSION, Preset, Progress,
    extremes::{cases::share_that_works, spoil::spoilt},
    seed::Dice,
    shaping::Pass,
    tests::VALLEY,
};

const FORMAT_1: &[u8] = include_bytes!("../../../fixtures/format-1.skeleton");

fn format_1_spec() -> LevelSpec {
    ron::from_str(include_str!("../../../fixtures/format-1.ron")).unwrap()
}

fn regenerated(level: &Skeleton, round: u32) -> Skeleton {
    level.regenerated(level.trial_regeneration(round).unwrap().1).unwrap()
}

fn assert_same(ours: &Skeleton, theirs: &Skeleton) {
    assert_eq!(ours.signature(), theirs.signature());
    let facts = |level: &Skeleton| {
        let Skeleton { layout, solids, spawn, spawn_heading, look, boundary, .. } = level;
        format!("{layout:?} {solids:?} {spawn} {spawn_heading} {look:?} {boundary:?}")
    };
    assert!(facts(ours) == facts(theirs));
    assert!(ours.ground.region() == theirs.ground.region() && ours.cover == theirs.cover);
    for (node, lod) in ours.layout.nodes().zip([0, 0, 1, 3, 6].into_iter().cycle()) {
        let key = ChunkKey::containing(node.position.xz(), lod, 64);
        let [ours, theirs] = [ours, theirs].map(|level| Chunk::generate(&level.ground, key, 64));
        assert!(ours == theirs, "{key:?}");
    }
}

#[test]
fn a_level_comes_back_the_same_and_goes_on_regenerating_the_same() {
    let mut level = VALLEY.clone();
    for round in 0..3 {
        let loaded = Skeleton::from_bytes(&level.to_bytes(), &level.spec).unwrap();
        assert_eq!(loaded.generator_version, GENERATOR_VERSION);
        assert_eq!(loaded.layout.history.len(), round as usize);
        assert_same(&loaded, &level);
        level = regenerated(&level, round);
        assert_same(&regenerated(&loaded, round), &level);
    }
}

#[test]
fn districts_gates_and_ravines_come_back_too() {
    let text = "(region: (cells: 384), window: (width_m: 2000), relief: (amplitude_m: 300),
        layout: (nodes: (may_be_fewer: true), teases: (least: 2, ravines: true)))";
    let level = |seed| {
        let spec = LevelSpec::new(Preset::parse("wide", text).unwrap(), Seed(seed)).unwrap();
        Skeleton::generate(&spec, &Progress::default()).unwrap()
    };
    let has_ravine = |level: &Skeleton| level.layout.districts.iter().any(|it| it.ravine.is_some());
    let level = (0..10).map(level).find(has_ravine).unwrap();
    assert_eq!(level.layout.districts.len(), 2);
    assert_same(&Skeleton::from_bytes(&level.to_bytes(), &level.spec).unwrap(), &level);
}

#[test]
fn a_file_keeps_the_version_of_the_generator_that_made_it() {
    let old = Skeleton { generator_version: 1, ..VALLEY.clone() };
    let loaded = Skeleton::from_bytes(&old.to_bytes(), &old.spec).unwrap();
    assert_eq!(regenerated(&loaded, 0).generator_version, 1);
}

/// The fixture was written once, and must open in every later release.
#[test]
fn a_file_of_format_1_opens_and_regenerates() {
    let level = Skeleton::from_bytes(FORMAT_1, &format_1_spec()).unwrap();
    assert_eq!((level.generator_version, level.layout.history.len()), (2, 1));
    assert_eq!(level.spawn.to_array(), [80.0, 80.723_045, 25.0]);
    assert_eq!(level.window, Rect::around(Vec2::ZERO, Vec2::splat(640.0)));
    assert_eq!(level.ground.region().finest().heights.range(), (-8.593_872, 93.079_42));
    let (layout, water) = (&level.layout, level.ground.water());
    assert_eq!((layout.nodes().count(), layout.trails().flatten().count()), (12, 1310));
    assert_eq!((layout.boulders().count(), water.creeks.len(), water.lakes.len()), (45, 4, 2));
    assert_eq!(regenerated(&level, 1).layout.history.len(), 2);
}

#[test]
fn bytes_that_are_not_what_was_written_are_refused_with_the_cause() {
    let spec = format_1_spec();
    let message = |bytes: &[u8]| Skeleton::from_bytes(bytes, &spec).unwrap_err().to_string();
    assert_eq!(message(b"(seed: 1)"), "this is not a skeleton file");
    let mut dice = Dice::new(Seed(1));
    let places = (0..40).map(|_| dice.between(8.0, FORMAT_1.len() as f32) as usize);
    for place in places.chain(8..20).chain([FORMAT_1.len() - 1]) {
        let mut flipped = FORMAT_1.to_vec();
        flipped[place] ^= 4;
        for bytes in [&flipped, &FORMAT_1[..place], &FORMAT_1[..place % 8]] {
            assert!(message(bytes).starts_with("the skeleton file is damaged"), "{place}");
        }
    }
    let newer = sealed([&MAGIC[..], &[2, 0, 0, 0], b"anything"].concat());
    assert!(message(&newer).contains("has format 2, and this release reads up to 1"));
}

#[test]
fn nonsense_under_a_right_checksum_never_panics() {
    let body: Body = postcard::from_bytes(unsealed(FORMAT_1).unwrap()).unwrap();
    let end = FORMAT_1.len() - 4;
    let tail = (&body.water, &body.layout, &body.estate, &body.plots);
    let [water, layout] =
        [postcard::to_allocvec(&tail), postcard::to_allocvec(&(tail.1, tail.2, tail.3))]
            .map(|bytes| end - bytes.unwrap().len());
    let draw = |seed: Seed| {
        // Most of the file is grids, which would otherwise take nearly all of the damage.
        let parts =
            [12..70, 12..end, water..layout, layout..layout + 600, layout..end, end - 4000..end];
        let (bytes, story) = spoilt(&FORMAT_1[..end], parts[seed.0 as usize % 6].clone(), seed);
        (sealed(bytes), story)
    };
    let can_be_used = |bytes: &Vec<u8>| {
        let Ok(level) = Skeleton::from_bytes(bytes, &format_1_spec()) else { return false };
        let chunk =
            Chunk::generate(&level.ground, ChunkKey::containing(level.spawn.xz(), 0, 64), 64);
        assert!(chunk.heights.cells().iter().all(|height| height.is_finite()));
        level.passability(&level.window).allows(level.spawn.xz())
    };
    let share = share_that_works(0..90, draw, can_be_used);
    assert!((0.1..0.8).contains(&share), "{share}");
}

#[test]
fn the_file_of_another_level_is_refused() {
    let error = |edit: fn(&mut LevelSpec)| {
        let mut spec = format_1_spec();
        edit(&mut spec);
        Skeleton::from_bytes(FORMAT_1, &spec).unwrap_err()
    };
    assert_eq!(error(|spec| spec.seed.0 += 1), SkeletonFileError::OtherLevel("seed"));
    assert_eq!(
        error(|spec| spec.shape = Some([Pass::Life; 5])),
        SkeletonFileError::OtherLevel("shape")
    );
    assert_eq!(
        error(|spec| spec.preset.region.cells = 256),
        SkeletonFileError::OtherLevel("region")
    );
}
