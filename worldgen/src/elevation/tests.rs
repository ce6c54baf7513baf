use glam::{DVec2, Vec2, Vec3Swizzles};

use super::*;
use crate::{
    Document, LevelSpec, Progress, Seed, Skeleton,
    extremes::{cases::share_that_works, spoil::spoilt},
};

fn small_preset() -> Preset {
    let text = "(region: (cells: 256), window: (width_m: 600, depth_m: 600), erosion: (steps: 10))";
    Preset::parse("small", text).unwrap()
}

fn map(size: [usize; 2], cell_m: [f64; 2], height: impl Fn(f32, f32) -> f32) -> Heightmap {
    let at = |i, j| height(i as f32 * cell_m[0] as f32, j as f32 * cell_m[1] as f32);
    let heights_m = Grid::from_fn(size[0], size[1], at);
    Heightmap { heights_m, cell_size_m: DVec2::from(cell_m), terrace_m: None }
}

fn level(map: &Heightmap, erosion_steps: u32) -> Skeleton {
    let elevation = Elevation::new(map, None, &small_preset()).unwrap();
    let heightmap = Some(Elevation { erosion_steps, ..elevation });
    let spec = LevelSpec { heightmap, ..LevelSpec::new(small_preset(), Seed(1)).unwrap() };
    Skeleton::generate(&spec, &Progress::default()).unwrap()
}

/// A valley that falls to the east, and has a knoll on its northern side.
fn valley(x: f32, z: f32) -> f32 {
    let knoll = 30.0 / (1.0 + Vec2::new(x - 300.0, z - 200.0).length_squared() / 1e4);
    2400.0 - 0.04 * x + 0.1 * (z - 500.0).abs() + knoll
}

#[test]
fn the_region_is_the_data_in_its_place_and_goes_on_beyond_it() {
    let level = level(&map([121, 76], [10.0, 12.0], valley), 0);
    let (elevation, land) =
        (level.spec.heightmap.as_ref().unwrap(), level.ground.region().finest());
    let extent = elevation.extent();
    assert_eq!(
        (extent.size(), extent.within(&level.window)),
        (Vec2::new(1200.0, 900.0), level.window)
    );
    assert_eq!(elevation.datum_m(), 2352.0);
    for (x, z) in [(304.0, 200.0), (1000.0, 104.0), (104.0, 800.0)] {
        let height_m = land.heights[land.lattice.nearest(extent.min + Vec2::new(x, z))];
        assert!((height_m + elevation.datum_m() - valley(x, z)).abs() < 0.02, "{x}, {z}");
    }
    // The data ends between columns 52 and 53.
    let across = &land.heights.row(100)[50..56];
    assert!(across.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 5.0), "{across:?}");
    let (low_m, high_m) = level.ground.region().layers()[0].heights.range();
    assert!(high_m - low_m > 300.0, "the land beyond is level");

    let creek = level.ground.water().creeks.iter().flat_map(|creek| &creek.points);
    assert!(creek.filter(|it| (it.at.y - extent.min.y - 500.0).abs() < 20.0).count() > 50);
    assert_eq!(level.check_with_regenerations(1), [""; 0]);

    let spec: LevelSpec = ron::from_str(&ron::to_string(&*level.spec).unwrap()).unwrap();
    assert_eq!(spec, *level.spec);
    let kept = Skeleton::from_bytes(&level.to_bytes(), &spec).unwrap();
    assert_eq!((kept.signature(), kept.waived()), (level.signature(), level.waived()));
}

#[test]
fn fine_data_is_the_true_ground_and_a_dome_goes_without_a_creek() {
    let dome = |x: f32, z: f32| 90.0 - Vec2::new(x - 180.0, z - 220.0).length_squared() / 3000.0;
    let rough = |x: f32, z: f32| dome(x, z) + 0.05 * ((x + 2.0 * z) % 3.0);
    let level = level(&map([401, 421], [1.0; 2], rough), 0);
    assert_eq!(level.window, Rect::around(Vec2::ZERO, Vec2::new(400.0, 420.0)));
    for (x, z) in [(1.0, 2.0), (398.0, 3.0), (2.0, 417.0)] {
        let height_m = level.ground.height_at(level.window.min + Vec2::new(x, z));
        assert!((height_m - rough(x, z)).abs() < 1e-3, "{x}, {z}");
    }
    assert!(level.waived().contains(&crate::Fault::NoCreek));
    assert!(level.shortfalls().is_empty() && level.window.contains(level.spawn.xz()));
}

#[test]
fn erosion_is_asked_for_and_lowers_the_valley_floor() {
    let map = map([121, 76], [10.0, 12.0], valley);
    let [kept, worn] =
        [0, 4].map(|steps| level(&map, steps).ground.region().finest().heights.clone());
    assert!(worn[(128, 133)] < kept[(128, 133)] - 1.0, "{}", worn[(128, 133)] - kept[(128, 133)]);
}

#[test]
fn a_creek_ends_in_a_crater_and_cuts_no_slot_through_its_rim() {
    let crater = |x: f32, z: f32| 0.12 * Vec2::new(x - 900.0, z - 900.0).length().min(800.0);
    let level = level(&map([61, 61], [30.0; 2], crater), 0);
    let points = level.ground.water().creeks.iter().flat_map(|creek| &creek.points);
    let inside: Vec<_> = points.filter(|point| point.at.length() < 800.0).collect();
    assert!(!inside.is_empty());
    assert!(inside.iter().all(|it| crater(it.at.x + 900.0, it.at.y + 900.0) - it.level_m < 10.0));
}

#[test]
fn a_river_brings_all_that_it_drains_into_the_region() {
    // 8 km of a valley 3 km wide, of which the region has the middle 2 km.
    let long = |x: f32, z: f32| 900.0 - 0.02 * x + 0.1 * (z - 1500.0).abs();
    let level = level(&map([273, 101], [30.0; 2], long), 0);
    let land = level.ground.region().finest();
    let across = (100..156).map(|row| land.drainage_m2[(128, row)]);
    let drained_km2 = across.fold(0.0, f32::max) / 1e6;
    assert!((9.0..40.0).contains(&drained_km2), "{drained_km2}");
}

#[test]
fn a_gap_is_filled_from_its_surroundings() {
    let slope = |column: usize, row: usize| 500.0 + column as f32 + 0.5 * row as f32;
    let holed = Grid::from_fn(99, 77, |column, row| {
        if (30..60).contains(&column) && (20..45).contains(&row) {
            f32::NAN
        } else {
            slope(column, row)
        }
    });
    let filled = mend::filled(&holed);
    assert_eq!(filled[(29, 30)], slope(29, 30));
    for (column, row) in [(30, 20), (45, 32), (58, 40), (35, 44)] {
        assert!((filled[(column, row)] - slope(column, row)).abs() < 2.0, "{column}, {row}");
    }
}

#[test]
fn eight_bits_leave_no_terraces_and_move_no_height_by_more_than_half_a_step() {
    let hill = |i: usize, j: usize| 0.1 * i as f32 + 0.03 * j as f32;
    let stepped = Grid::from_fn(200, 150, |i, j| (hill(i, j) / 2.0).round() * 2.0);
    let smooth = mend::unterraced(&stepped, 2.0);
    assert!(smooth.cells().iter().zip(stepped.cells()).all(|(a, b)| (a - b).abs() <= 1.0001));
    let rises = smooth.row(70)[40..160].windows(2).map(|pair| pair[1] - pair[0]);
    assert!(rises.clone().all(|rise| (0.06..0.14).contains(&rise)), "{:?}", Vec::from_iter(rises));
}

#[test]
fn what_cannot_be_a_level_is_refused_with_the_cause() {
    let message = |map: Heightmap, centre| {
        Elevation::new(&map, centre, &small_preset()).unwrap_err().to_string()
    };
    assert_eq!(message(map([9, 9], [30.0; 2], |_, _| f32::NAN), None), "no cell has a height");
    assert!(message(map([9, 99], [2.0; 2], valley), None).contains("only 16 x 196 m"));
    assert!(message(map([9, 9], [25e3; 2], |_, _| 1.0), None).contains("25000 m wide"));
    assert!(message(map([9, 9], [30.0; 2], valley), Some([9, 0])).contains("column 9, row 0"));

    let whole = Elevation::new(&map([40, 40], [30.0; 2], valley), None, &small_preset()).unwrap();
    let text = ron::to_string(&whole).unwrap().replacen("packed:\"", "packed:\"AAAA", 1);
    let heightmap = Some(ron::from_str(&text).unwrap());
    let spec = LevelSpec { heightmap, ..LevelSpec::new(small_preset(), Seed(1)).unwrap() };
    let error = Skeleton::generate(&spec, &Progress::default()).unwrap_err();
    assert!(error.to_string().starts_with("heightmap is damaged"), "{error}");
}

#[test]
fn no_damaged_elevation_panics() {
    use base64::{Engine, engine::general_purpose::STANDARD};

    fn preset() -> Preset {
        Preset::parse("tiny", "(region: (cells: 128), window: (width_m: 400, depth_m: 400))")
            .unwrap()
    }
    let whole = Elevation::new(&map([20, 20], [30.0; 2], valley), None, &preset()).unwrap();
    let text = ron::to_string(&whole).unwrap();
    let packed = text.split('"').nth(1).unwrap();
    let planes =
        miniz_oxide::inflate::decompress_to_vec_zlib(&STANDARD.decode(packed).unwrap()).unwrap();
    let draw = |seed: Seed| {
        if seed.0 % 4 != 0 {
            return spoilt(text.as_bytes(), 0..text.find(packed).unwrap() + 9, seed);
        }
        // Under a right checksum.
        let (planes, story) = spoilt(&planes, 0..planes.len(), seed);
        let zipped = STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&planes, 1));
        (text.replace(packed, &zipped).into_bytes(), format!(" in its heights{story}"))
    };
    let gives_land = |text: &Vec<u8>| {
        let read = ron::de::from_bytes::<Elevation>(text).ok().filter(|it| it.check().is_ok());
        let region = |it: Elevation| it.region(&preset(), None, Seed(1), &Progress::default()).ok();
        let Some(region) = read.and_then(region) else { return false };
        assert!(region.finest().heights.cells().iter().all(|height| height.is_finite()));
        true
    };
    let share = share_that_works(0..200, draw, gives_land);
    assert!((0.05..0.7).contains(&share), "{share}");
}
