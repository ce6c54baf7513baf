//! Promises about streaming. Most run on the pure parts, with arrivals delayed and shuffled.

use std::collections::BTreeMap;

use talweg_worldgen::{
    Seed,
    math::{mix, saturate},
};

use super::*;
use crate::{
    World,
    tests::{VALLEY, wander},
};

/// Random settings, of which many are refused.
fn random_settings(seed: Seed) -> StreamSettings {
    let draw = |what: &str| seed.stream(what).unit();
    let mut distance_m = 0.0;
    let ring = |lod: i64| {
        distance_m += (90.0 + 130.0 * seed.nth(lod).unit()) * (1 << (lod - 1).max(0)) as f32;
        distance_m
    };
    StreamSettings {
        chunk_size_m: 32 << (3.0 * draw("size")) as u32,
        lod_distances_m: (0..=(4.0 * draw("rings")) as i64).map(ring).collect(),
        hysteresis: mix(0.1, 1.0, draw("hysteresis")),
        frame_budget_kb: 1 << (11.0 * draw("budget")) as u32,
    }
}

fn accepted_settings(count: usize) -> impl Iterator<Item = (Seed, StreamSettings)> {
    (0..)
        .map(Seed)
        .map(|seed| (seed, random_settings(seed)))
        .filter(|(_, settings)| settings.check().is_ok())
        .take(count)
}

/// The LOD that the ground has at a point of a patch, as the vertex shader morphs it.
fn level_of_detail(patch: &Patch, cells: u32, viewer: Vec2, point: Vec2) -> f32 {
    let bounds = patch.bounds(cells);
    let (share, [a, b, c, d]) = ((point - bounds.min) / bounds.size(), patch.held_back);
    let held_back = mix(mix(a, b, share.x), mix(c, d, share.x), share.y);
    let by_distance = patch
        .morph_m
        .map_or(0.0, |(from, to)| saturate((point.distance(viewer) - from) / (to - from)));
    f32::from(patch.chunk.lod) + held_back.max(by_distance)
}

/// Finds the patch over a point, and insists that there is just one.
struct Layout(u32, u8, BTreeMap<ChunkKey, Patch>);

impl Layout {
    fn new(rings: &Rings, patches: &[Patch]) -> Self {
        let square = |patch: &Patch| {
            ChunkKey::containing(
                patch.bounds(rings.cells).centre(),
                patch.chunk.lod,
                rings.cells / 2,
            )
        };
        Self(
            rings.cells,
            rings.root_lod(),
            patches.iter().map(|patch| (square(patch), *patch)).collect(),
        )
    }

    fn at(&self, point: Vec2) -> &Patch {
        let mut over = (0..=self.1)
            .filter_map(|lod| self.2.get(&ChunkKey::containing(point, lod, self.0 / 2)));
        let patch = over.next().unwrap_or_else(|| panic!("there is a hole at {point}"));
        assert!(over.next().is_none(), "{point} is covered twice");
        patch
    }
}

fn assert_seamless(rings: &Rings, viewer: Vec2, patches: &[Patch]) {
    let area: u64 = patches.iter().map(|patch| 4u64.pow(patch.chunk.lod.into())).sum();
    assert_eq!(area, 16 * 4u64.pow(rings.root_lod().into()), "the land is covered once");
    let (layout, edge_m) = (Layout::new(rings, patches), (rings.cells << rings.root_lod()) as f32);
    for patch in patches {
        let bounds = patch.bounds(rings.cells);
        for (side, outwards) in [-Vec2::X, Vec2::X, -Vec2::Y, Vec2::Y].into_iter().enumerate() {
            for along in [-0.75, 0.25] {
                let point =
                    bounds.centre() + (outwards + outwards.perp() * along) * bounds.size() / 2.0;
                if point.abs().max_element() == edge_m {
                    continue;
                }
                let other = layout.at(point + outwards * 0.5);
                let [ours, theirs] =
                    [patch, other].map(|patch| level_of_detail(patch, rings.cells, viewer, point));
                assert!(ours == theirs, "a crack at {point}: LOD {ours} meets {theirs}");
                assert!(other.chunk.lod <= patch.chunk.lod + 1);
                assert_eq!(patch.coarser_beside[side], other.chunk.lod > patch.chunk.lod);
            }
        }
    }
}

/// A streamer with no threads, whose chunks arrive when `arrives` says.
struct Rig {
    rings: Rings,
    cover: Cover,
    patches: Vec<Patch>,
}

impl Rig {
    fn new(settings: &StreamSettings) -> Self {
        let mut rig = Self {
            rings: Rings::new(settings, 8192.0),
            cover: Cover::default(),
            patches: Vec::new(),
        };
        rig.rings.roots().into_iter().for_each(|root| rig.cover.insert(root));
        rig
    }

    fn frame(&mut self, position: Vec2, seconds: f32, arrives: impl Fn(ChunkKey) -> bool) {
        let viewers = [Viewer { position, ..Viewer::default() }];
        self.cover.evict(|key| schedule::keeps(&self.rings, &viewers, Piece::Ground(key)));
        let is_here = |piece| !matches!(piece, Piece::Ground(key) if !self.cover.contains(key) && arrives(key));
        for piece in schedule::missing(&self.rings, &viewers, is_here) {
            let (Piece::Ground(key) | Piece::Collider(key)) = piece;
            self.cover.insert(key);
        }
        self.cover.grow(&self.rings, seconds);
        self.cover.patches(&self.rings, position, &mut self.patches);
        assert!(self.cover.len() <= self.rings.capacity());
    }
}

fn chance(seed: Seed, key: ChunkKey) -> f32 {
    seed.nth(key.x.into()).nth(key.z.into()).nth(key.lod.into()).unit()
}

#[test]
fn any_accepted_settings_give_no_hole_and_no_crack_whenever_chunks_arrive() {
    for (seed, settings) in accepted_settings(16) {
        let (mut rig, mut position) = (Rig::new(&settings), Vec2::ZERO);
        for frame in 0..60 {
            let leg = seed.nth(frame / 10);
            let stride_m = if frame == 35 { 3000.0 } else { 40.0 * leg.stream("speed").unit() };
            position += Vec2::from_angle(7.0 * leg.unit()) * stride_m;
            rig.frame(position, 0.15, |key| chance(seed.nth(frame), key) < 0.45);
            assert_seamless(&rig.rings, position, &rig.patches);
        }
    }
}

#[test]
fn any_accepted_settings_draw_the_colliders_with_unmorphed_lod_0() {
    for (seed, settings) in accepted_settings(16) {
        let (mut rig, viewer) =
            (Rig::new(&settings), Vec2::new(seed.unit(), -seed.nth(1).unit()) * 500.0);
        rig.frame(viewer, f32::INFINITY, |_| true);
        let layout = Layout::new(&rig.rings, &rig.patches);
        for bounds in
            physics::cells_round(viewer).map(|key| key.bounds(physics::CELLS).grown(-0.01))
        {
            for corner in [
                bounds.min,
                bounds.max,
                bounds.min.with_x(bounds.max.x),
                bounds.max.with_x(bounds.min.x),
            ] {
                assert_eq!(
                    level_of_detail(layout.at(corner), rig.rings.cells, viewer, corner),
                    0.0
                );
            }
        }
    }
}

#[test]
fn the_ground_never_jumps_in_detail_even_when_chunks_come_late() {
    let mut rig = Rig::new(&StreamSettings::default());
    let probes: Vec<_> =
        (0..400).map(|i| Vec2::new(Seed(i).unit(), Seed(!i).unit()) * 1000.0 - 400.0).collect();
    let mut before: Option<Vec<f32>> = None;
    for frame in 0..900 {
        let viewer = Vec2::new(0.5, 0.2) * frame as f32;
        rig.frame(viewer, 1.0 / 60.0, |key| {
            frame == 0 && key.lod > 1 || chance(Seed(frame), key) < 0.03
        });
        let layout = Layout::new(&rig.rings, &rig.patches);
        let now: Vec<_> = probes
            .iter()
            .map(|&point| level_of_detail(layout.at(point), 64, viewer, point))
            .collect();
        let jump =
            before.iter().flatten().zip(&now).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(jump < 0.14, "frame {frame}: the LOD jumped by {jump}");
        before = Some(now);
    }
}

#[test]
fn any_accepted_settings_give_the_same_walk() {
    let walk = |settings: &StreamSettings, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut world = World::new(Arc::clone(&VALLEY), settings, Some(Arc::new(pool))).unwrap();
        wander(&mut world, 2400);
        assert!(world.player().walked_m > 100.0);
        world.state_hash()
    };
    let expected = walk(&StreamSettings::default(), 2);
    for ((_, settings), threads) in accepted_settings(6).zip([1, 3, 8].into_iter().cycle()) {
        assert_eq!(walk(&settings, threads), expected, "{settings:?}");
    }
}

#[test]
fn settings_that_make_no_sense_are_refused_by_name() {
    let refusal = |text| StreamSettings::parse("s.ron", text).unwrap_err().to_string();
    assert_eq!(
        refusal("(lod_distances_m: [300, 200])"),
        "s.ron:1:25: lod_distances_m[1] is 200; it must be at least 407, to leave room for a chunk beyond the ring at 300 m"
    );
    assert!(
        refusal("(lod_distances_m: [40])").contains("lod_distances_m[0] is 40; it must be from 96")
    );
    assert!(refusal("(lod_distances_m: [])").contains("1 to 12 values"));
    assert!(refusal("(lod_distances_m: [90000])").contains("the limit is"));
    assert!(
        refusal("(chunk_size_m: 48)")
            .contains("chunk_size_m is 48; it must be a power of two from 32 to 128")
    );
}

#[test]
fn work_goes_to_the_chunk_about_to_be_entered_and_then_to_what_is_in_view() {
    let rings = Rings::new(&StreamSettings::default(), 8192.0);
    let viewer =
        Viewer { position: Vec2::new(32.0, 32.0), velocity: Vec2::X * 50.0, facing: Vec2::Y };
    let order = schedule::missing(&rings, &[viewer], |_| false);
    let place = |x, z| {
        order.iter().position(|&piece| piece == Piece::Ground(ChunkKey { lod: 0, x, z })).unwrap()
    };
    let (entered, near_in_view, far_in_view, behind) =
        (place(1, 0), place(0, 1), place(0, 3), place(0, -2));
    assert!(entered < near_in_view && near_in_view < far_in_view && far_in_view < behind);
}

fn settled(position: Vec2) -> (Streamer, [Viewer; 1]) {
    let mut streamer =
        Streamer::new(Arc::clone(&VALLEY), &StreamSettings::default(), None).unwrap();
    let viewers = [Viewer { position, ..Viewer::default() }];
    streamer.wait(&viewers, |_| false);
    streamer.drain_events().for_each(drop);
    (streamer, viewers)
}

#[test]
fn pacing_to_and_fro_makes_no_chunk_twice() {
    let (mut streamer, _) = settled(Vec2::ZERO);
    let mut pace = |x| {
        streamer.wait(&[Viewer { position: Vec2::X * x, ..Viewer::default() }], |_| false);
        streamer.drain_events().count()
    };
    assert!(pace(20.0) > 0);
    assert_eq!([pace(0.0), pace(20.0), pace(0.0)], [0; 3]);
}

/// Streams frame by frame until nothing is missing. Returns the most chunks that one took in.
fn busiest_frame(streamer: &mut Streamer, viewers: &[Viewer]) -> usize {
    let (mut most, mut patches) = (0, Vec::new());
    loop {
        streamer.update(viewers, 0.01);
        let arrived = streamer.drain_events().filter(|it| matches!(it, ChunkEvent::Arrived(_)));
        most = most.max(arrived.count());
        streamer.patches(viewers[0].position, &mut patches);
        assert_seamless(&streamer.rings, viewers[0].position, &patches);
        if streamer.asked.is_empty() {
            return most;
        }
        streamer.workers.wait();
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

#[test]
fn the_budget_holds_through_a_change_of_rings_and_no_crack_opens() {
    let (mut streamer, viewers) = settled(Vec2::ZERO);
    let mut held_with = |lod_distances_m: Vec<f32>| {
        let settings =
            StreamSettings { lod_distances_m, frame_budget_kb: 300, ..Default::default() };
        streamer.configure(&settings, None).unwrap();
        assert!(busiest_frame(&mut streamer, &viewers) <= 2);
        streamer.resident()
    };
    let [usual, far, near] = [vec![160.0], vec![220.0, 400.0], vec![100.0]].map(&mut held_with);
    assert!(near < usual && usual < far, "{near}, {usual} and {far}");
}

#[test]
fn the_budget_holds_through_a_teleport_and_stale_work_is_cancelled() {
    let (mut streamer, _) = settled(Vec2::ZERO);
    streamer.update(&[Viewer { position: Vec2::splat(-5000.0), ..Viewer::default() }], 0.01);
    let far = [Viewer { position: Vec2::splat(5000.0), ..Viewer::default() }];
    let most = busiest_frame(&mut streamer, &far);
    assert!((1..=3).contains(&most), "{most} chunks of 131 KiB in one frame's 512");
    assert!(streamer.stats().cancelled > 100);
}

#[test]
fn memory_is_level_from_lap_to_lap_even_if_events_are_never_taken() {
    let (mut streamer, _) = settled(Vec2::ZERO);
    let mut lap = || {
        for step in 0..8 {
            let position = Vec2::from_angle(step as f32 * std::f32::consts::FRAC_PI_4) * 600.0;
            streamer.wait(&[Viewer { position, ..Viewer::default() }], |_| false);
        }
        (streamer.resident(), streamer.colliders.len(), streamer.events.len())
    };
    let laps: Vec<_> = (0..10).map(|_| lap()).collect();
    assert_eq!(laps[9], laps[1]);
    assert!(laps[9].0 < 500 && laps[9].1 < 30, "{:?}", laps[9]);
}

#[test]
fn ground_streams_round_several_viewers_at_once() {
    let (mut streamer, [first]) = settled(Vec2::ZERO);
    let second = Viewer { position: Vec2::splat(3000.0), ..first };
    streamer.wait(&[first, second], |_| false);
    let mut patches = Vec::new();
    for viewer in [first, second] {
        assert!(streamer.is_ready(viewer.position));
        streamer.patches(viewer.position, &mut patches);
        assert_seamless(&streamer.rings, viewer.position, &patches);
    }
}

/// Keeps chunks as a renderer does.
#[derive(Default)]
struct Shelf {
    shown: BTreeMap<ChunkKey, Chunk>,
    staged: BTreeMap<ChunkKey, Chunk>,
}

impl Shelf {
    /// Returns how many chunks came.
    fn take(&mut self, streamer: &mut Streamer) -> usize {
        let apply = |event| {
            match event {
                ChunkEvent::Arrived(chunk) => drop(self.shown.insert(chunk.key, chunk)),
                ChunkEvent::Staged(chunk) => drop(self.staged.insert(chunk.key, chunk)),
                ChunkEvent::Swapped => {
                    return {
                        self.shown.append(&mut self.staged);
                        0
                    };
                }
                ChunkEvent::Left(key) => {
                    return {
                        self.shown.remove(&key);
                        self.staged.remove(&key);
                        0
                    };
                }
            }
            1
        };
        streamer.drain_events().map(apply).sum()
    }

    fn assert_seamless(&self) {
        for (key, chunk) in &self.shown {
            let meets = |east: &Chunk| {
                (0..=64).all(|row| chunk.heights[(64, row)] == east.heights[(0, row)])
            };
            assert!(
                self.shown.get(&key.shifted(1, 0)).is_none_or(meets),
                "a seam opened east of {key:?}"
            );
        }
    }
}

#[test]
fn regenerations_rebuild_only_what_changed_within_the_budget_and_equal_a_fresh_build() {
    let mut streamer =
        Streamer::new(Arc::clone(&VALLEY), &StreamSettings::default(), None).unwrap();
    let (mut shelf, mut level) = (Shelf::default(), Arc::clone(&VALLEY));
    let mut viewers =
        [Viewer { position: Vec2::new(level.spawn.x, level.spawn.z), ..Viewer::default() }];
    streamer.wait(&viewers, |_| false);
    let held = shelf.take(&mut streamer);

    // The second comes while the first is still streaming in, and the viewer keeps moving.
    for (round, frames) in [(0, 3), (1, u32::MAX)] {
        let next = Arc::new(level.regenerated(level.trial_regeneration(round).unwrap().1).unwrap());
        streamer.change_level(
            &next,
            Changes::new(&next.changes_since(&level)),
            viewers[0].position,
        );
        assert!((10..held / 2).contains(&streamer.swap.as_ref().unwrap().stale.len()));
        level = next;
        for frame in 0..frames {
            viewers[0].position.x += if frame < 30 { 3.0 } else { 0.0 };
            streamer.update(&viewers, 0.02);
            assert!(shelf.take(&mut streamer) <= 3);
            shelf.assert_seamless();
            if streamer.asked.is_empty() {
                break;
            }
            streamer.workers.wait();
        }
    }
    assert!(shelf.staged.is_empty() && shelf.shown.len() == streamer.resident());
    assert!(
        shelf.shown.iter().all(|(&key, chunk)| *chunk == Chunk::generate(&level.ground, key, 64))
    );
}
