//! Promises about whole levels.

use std::sync::LazyLock;

use glam::Vec2;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::*;

pub(crate) fn spec(preset: &str, seed: i64) -> LevelSpec {
    LevelSpec::new(Preset::find(preset).unwrap(), Seed(seed)).unwrap()
}

pub(crate) fn level(preset: &str, seed: i64) -> Skeleton {
    Skeleton::generate(&spec(preset, seed), &Progress::default()).unwrap()
}

pub(crate) static VALLEY: LazyLock<Skeleton> = LazyLock::new(|| level("valley", 1));

pub(crate) static BASIN: LazyLock<Skeleton> = LazyLock::new(|| level("basin", 1));

pub(crate) fn shaped_spec(preset: &str, seed: i64, passes: &str) -> LevelSpec {
    let passes: Vec<_> = passes.split(',').map(|pass| pass.parse().unwrap()).collect();
    LevelSpec { shape: Some(passes.try_into().unwrap()), ..spec(preset, seed) }
}

/// A shaped level: a strip of land between lakes.
pub(crate) static ISTHMUS: LazyLock<Skeleton> = LazyLock::new(|| {
    let spec = shaped_spec("valley", 8, "order,void,order,life,order");
    Skeleton::generate(&spec, &Progress::default()).unwrap()
});

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Chunks at each LOD: at a ford, and across the edges of the region's layers.
fn sample_keys() -> Vec<ChunkKey> {
    let crossing = VALLEY.layout.first(layout::NodeKind::Crossing).unwrap().position;
    let points =
        [Vec2::new(crossing.x, crossing.z), Vec2::new(3700.0, -4090.0), Vec2::new(-8100.0, 90.0)];
    (0..8).flat_map(|lod| points.map(|point| ChunkKey::containing(point, lod, 64))).collect()
}

/// The signatures of `valley`'s seed 1, of some of its chunks and of a shaped level, under each
/// generator from the second on. When they change, add a line and edit none.
const PINNED: &[[&str; 3]] = &[
    ["7a6c3f948f98c6c4", "577673b32eb2f8a8", "af265effbaa59ad9"],
    ["1af0ff3d90b17bf9", "5b4429e3f773e643", "f1998920bc62365a"],
    ["b1859bfac4e538f1", "d04f0f147efdd058", "bf1bf792c3d59ec3"],
];

/// Editing a released line instead of adding one breaks its version's seal.
#[test]
fn a_changed_signature_needs_a_new_generator_version() {
    const SEALS: &[u32] = &[0x318d4017, 0x1584c75a, 0x63642c38];
    let seal = |(version, line): (u32, &[&str; 3])| {
        crc32fast::hash(format!("{version} {line:?}").as_bytes())
    };
    assert_eq!(GENERATOR_VERSION as usize, PINNED.len() + 1, "each version has one line");
    assert_eq!(
        (2..).zip(PINNED).map(seal).collect::<Vec<_>>(),
        SEALS,
        "a released line was edited"
    );
}

#[test]
fn signatures_are_pinned() {
    let mut chunks = Sha256::new();
    for chunk in sample_keys().into_iter().map(|key| Chunk::generate(&VALLEY.ground, key, 64)) {
        chunks.update(bytemuck::cast_slice(chunk.heights.cells()));
        chunks.update(bytemuck::cast_slice(chunk.normals.cells()));
        chunks.update(chunk.marks.cells().as_flattened());
        chunks.update(chunk.cover.cells().as_flattened());
        chunks.update(bytemuck::cast_slice(&chunk.plants.concat()));
    }
    for mesh in VALLEY.ground.flora().kinds.iter().flat_map(|kind| &kind.models[0].lods) {
        chunks.update(bytemuck::cast_slice(&mesh.vertices));
    }
    let found = [
        &VALLEY.signature()[..16],
        &format!("{:x}", chunks.finalize())[..16],
        &ISTHMUS.signature()[..16],
    ];
    assert_eq!(Some(&found), PINNED.last(), "add these to PINNED, and raise GENERATOR_VERSION");
}

#[test]
fn a_level_has_the_same_bytes_on_any_threads_and_in_any_order() {
    for threads in [1, 2, 8] {
        assert_eq!(on_threads(threads, || level("valley", 1)).signature(), VALLEY.signature());
    }
    let shaped = on_threads(3, || Skeleton::generate(&ISTHMUS.spec, &Progress::default()));
    assert_eq!(shaped.unwrap().signature(), ISTHMUS.signature());
    let make = |key| Chunk::generate(&VALLEY.ground, key, 64);
    let mut keys = sample_keys();
    let in_order: Vec<_> = keys.iter().copied().map(make).collect();
    keys.sort_by_key(|key| Seed(key.x.into()).nth(key.lod.into()).0);
    let shuffled: Vec<_> = on_threads(8, || keys.into_par_iter().map(make).collect());
    assert!(shuffled.iter().all(|chunk| in_order.contains(chunk)));
}

#[test]
fn ground_that_remembers_an_area_has_the_same_bits_in_it_and_across_its_edge() {
    let area = Rect::around(VALLEY.window.centre(), Vec2::splat(300.0));
    let remembering = VALLEY.ground.remembering(&area);
    for (offset_m, spacing_m) in [(-1.0, 1.0), (77.0, 1.0), (280.0, 1.0), (20.5, 1.0), (20.0, 2.0)]
    {
        let lattice = Lattice::square(area.min.floor() + offset_m, 65, spacing_m);
        assert_eq!(remembering.heights(&lattice), VALLEY.ground.heights(&lattice), "{offset_m}");
    }
}

#[test]
fn a_wide_round_level_has_its_key_and_gate_inside_its_wall_and_no_shortfall_in_its_corners() {
    let text = "(base: \"vast\", region: (cells: 1024), window: (width_m: 4200, depth_m: 4200), boundary: (squareness: 2), layout: (least_reach: 0.6))";
    let spec = LevelSpec::new(Preset::parse("round", text).unwrap(), Seed(1)).unwrap();
    let level = Skeleton::generate(&spec, &Progress::default()).unwrap();
    assert_eq!(level.shortfalls(), []);
    assert!(level.layout.first(layout::NodeKind::Exit).is_some());
}

#[test]
fn neighbouring_chunks_share_their_border_heights_normals_and_cover() {
    fn meet<T: PartialEq>(here: &Grid<T>, east: &Grid<T>, south: &Grid<T>) -> bool {
        let last = here.width() - 1;
        (0..=last).all(|i| here[(last, i)] == east[(0, i)] && here[(i, last)] == south[(i, 0)])
    }
    for key in sample_keys() {
        let [here, east, south] = [key, key.shifted(1, 0), key.shifted(0, 1)]
            .map(|key| Chunk::generate(&VALLEY.ground, key, 64));
        assert!(meet(&here.heights, &east.heights, &south.heights), "{key:?}");
        assert!(meet(&here.normals, &east.normals, &south.normals), "{key:?}");
        assert!(meet(&here.marks, &east.marks, &south.marks), "{key:?}");
        assert!(meet(&here.cover, &east.cover, &south.cover), "{key:?}");
    }
}

#[test]
fn the_ground_does_not_depend_on_the_chunk_size() {
    for cells in [32, 64, 128] {
        let key = ChunkKey::containing(Vec2::new(3690.0, -3600.0), 0, cells);
        let (chunk, lattice) = (Chunk::generate(&VALLEY.ground, key, cells), key.lattice(cells));
        for (column, row) in [(0, 0), (5, 31), (32, 17)] {
            assert_eq!(
                chunk.heights[(column, row)],
                VALLEY.ground.height_at(lattice.point(column, row))
            );
        }
    }
}

#[test]
fn normals_are_those_of_the_ground() {
    let key = ChunkKey::containing(Vec2::new(2500.0, 2500.0), 0, 64);
    let chunk = Chunk::generate(&VALLEY.ground, key, 64);
    let fine = VALLEY.ground.heights(&Lattice::square(key.bounds(64).min, 129, 0.5));
    for texel in [(3, 9), (64, 64), (120, 41)] {
        let rise = fine.gradient(texel.0, texel.1) / 0.5;
        let expected = -rise / (1.0 + rise.length_squared()).sqrt();
        let unpack = |shift: u32| (chunk.normals[texel] >> shift & 1023) as f32 / 511.5 - 1.0;
        assert!(Vec2::new(unpack(0), unpack(10)).distance(expected) < 0.002);
    }
}

#[test]
fn the_regions_edge_is_hidden_by_land_that_carries_on() {
    let across = |x: f32| {
        let heights = VALLEY.ground.heights(&Lattice {
            origin: Vec2::new(x - 8.0, -4000.0),
            spacing_m: 8.0,
            columns: 3,
            rows: 1000,
        });
        (0..1000).map(|row| heights.gradient(1, row).x.abs() / 8.0).sum::<f32>() / 1000.0
    };
    for x in [-6000.0, -4096.0, -3900.0, 4088.0, 8160.0, 12_000.0] {
        assert!((0.15..0.8).contains(&across(x)), "the mean slope across x = {x} is {}", across(x));
    }
}

/// The slope at each point of a 4 m lattice over the window, in degrees, and the relief there.
fn window_shape(level: &Skeleton) -> (Vec<f32>, f32) {
    let heights = level.ground.heights(&level.window.lattice(4.0));
    let degrees =
        |column, row| libm::atanf(heights.gradient(column, row).length() / 4.0).to_degrees();
    let mut slopes = Grid::from_fn(heights.width(), heights.height(), degrees).cells().to_vec();
    slopes.sort_by(f32::total_cmp);
    (slopes, heights.range().1 - heights.range().0)
}

#[test]
fn valley_is_walkable_hills_among_mountains() {
    for seed in [0, -1, i64::MIN, i64::MAX] {
        let level = level("valley", seed);
        let (slopes, relief_m) = window_shape(&level);
        assert!(
            (4.0..15.0).contains(&slopes[slopes.len() / 2]),
            "seed {seed}: median {}",
            slopes[slopes.len() / 2]
        );
        assert!((40.0..220.0).contains(&relief_m), "seed {seed}: relief {relief_m}");
        assert!(
            level.ground.region().finest().heights.range().1 > level.spawn.y + 500.0,
            "seed {seed}"
        );
    }
}

#[test]
fn alpine_has_over_1200_m_of_relief_and_a_tease_in_each_district() {
    let level = level("alpine", 1);
    assert_eq!(level.window.size(), Vec2::splat(4096.0));
    assert!(window_shape(&level).1 > 1200.0);
    assert_eq!(level.layout.districts.len(), 16);
    assert!(level.layout.districts.iter().all(|district| !district.teases.is_empty()));
    assert_eq!(level.check_with_regenerations(2), [""; 0]);
}

#[test]
fn presets_at_the_ends_of_their_ranges_give_finite_land_or_a_reason() {
    let extremes = [
        "relief: (amplitude_m: 0)",
        "relief: (amplitude_m: 6000, wavelength_m: 100, octaves: 14, gain: 0.9, warp_m: 10000, terraces: 64)",
        "relief: (rim: (basin_share: 0, radius_m: 50000))",
        "erosion: (steps: 0)",
        "erosion: (fine_steps: 0, erodibility: 0, creep_m2_per_year: 0)",
        "erosion: (steps: 9, step_years: 1e6, uplift_m_per_year: 0.01, erodibility: 0.01, area_exponent: 0.8)",
        "erosion: (rock: (contrast: 0.95, layer_m: 5, cliff_deg: 85, escarpment_m: 50), deposition: (fan_grade: 1, floor_depth_m: 40))",
        "detail: (octaves: 8, wavelength_m: 2, gain: 0.9, rock_amplitude_m: 20)",
    ];
    let mut made = 0;
    for (fields, cell_m) in extremes.into_iter().flat_map(|fields| [(fields, 4), (fields, 64)]) {
        let text = format!(
            "(region: (cells: 128, cell_size_m: {cell_m}), window: (width_m: 400, depth_m: 430), {fields})"
        );
        let spec = LevelSpec::new(Preset::parse("extreme", &text).unwrap(), Seed(3)).unwrap();
        let level = match Skeleton::generate(&spec, &Progress::default()) {
            Ok(level) => level,
            Err(error) => {
                assert!(matches!(error, GenerateError::Layout(_)), "{text}: {error}");
                continue;
            }
        };
        made += 1;
        assert!(
            level.ground.heights(&level.window.lattice(1.0)).cells().iter().all(|h| h.is_finite()),
            "{text}"
        );
        assert!(level.window.contains(Vec2::new(level.spawn.x, level.spawn.z)), "{text}");
    }
    assert!(made >= 4, "only {made} gave a level");
}

#[test]
fn the_long_stages_stop_and_no_other_begins_once_generation_is_called_off() {
    let (progress, Preset { water, layout, .. }) = (Progress::default(), &VALLEY.spec.preset);
    progress.cancel();
    assert_eq!(Skeleton::generate(&VALLEY.spec, &progress).err(), Some(Cancelled.into()));
    assert_eq!(progress.stages(), []);

    let lakes = (&VALLEY.cover.lattice, &VALLEY.cover.lattice.grid(false));
    let creeks = water::Water::new(&VALLEY.ground, lakes, water, Seed(1), &progress);
    assert_eq!(creeks.err(), Some(Cancelled));
    let land = VALLEY.land(&VALLEY.ground, layout).unwrap();
    assert_eq!(layout::Layout::plan(&land, Seed(1), &progress).err(), Some(Cancelled.into()));
}

#[test]
fn the_palette_never_changes_the_land() {
    let named = Preset { palette: "alpine".into(), ..Preset::default() };
    let repainted =
        Skeleton::generate(&LevelSpec::new(named, Seed(1)).unwrap(), &Progress::default());
    let repainted = repainted.unwrap();
    assert_eq!(repainted.signature(), VALLEY.signature());
    assert_ne!(repainted.look.palette, VALLEY.look.palette);

    let unlocked = |seed| spec("valley", seed).with_unlocks(3);
    let spec = (0..).map(unlocked).find(|spec| Look::draw(spec).name == "desert").unwrap();
    let (rolled, plain) =
        (Skeleton::generate(&spec, &Progress::default()).unwrap(), level("valley", spec.seed.0));
    assert_eq!((rolled.look.palette.aridity, plain.look.palette.aridity), (0.9, 0.0));
    assert_eq!(rolled.signature(), plain.signature());
    let key = ChunkKey::containing(Vec2::new(plain.spawn.x, plain.spawn.z), 0, 64);
    assert!(Chunk::generate(&rolled.ground, key, 64) == Chunk::generate(&plain.ground, key, 64));
}
