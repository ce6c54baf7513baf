//! What the renderer really draws of streamed ground. These need an adapter; a software one will do.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use talweg_render::{
    DetailChoices, Gpu, Inspect, LocalLight, Picture, Quality, RenderSettings, Renderer, Scene,
    wgpu,
};
use talweg_world::{StreamSettings, Streamer, Viewer};
use talweg_worldgen::{
    Chunk, ChunkEvent, ChunkKey, ChunkPool, Grid, LevelSpec, Preset, Progress, Seed, Skeleton,
    Viewpoint, vegetation::Plant,
};

const SIZE: UVec2 = UVec2::new(320, 180);
const FIELD_OF_VIEW_DEG: f32 = 55.0;
/// A place on the flank of the valley's mountains.
const MOUNTAINSIDE: Vec2 = Vec2::new(2500.0, 2400.0);

static GPU: LazyLock<Gpu> =
    LazyLock::new(|| Gpu::open(&wgpu::Instance::default(), None, None).unwrap());
static VALLEY: LazyLock<Arc<Skeleton>> = LazyLock::new(|| {
    Arc::new(
        Skeleton::generate(
            &LevelSpec::new(Preset::default(), Seed(1)).unwrap(),
            &Progress::default(),
        )
        .unwrap(),
    )
});

struct Studio {
    streamer: Streamer,
    settings: RenderSettings,
    renderer: Renderer,
    picture: Picture,
    lights: Vec<LocalLight>,
    inspect: Inspect,
    draws: u32,
}

impl Studio {
    /// With the ground alone.
    fn new() -> Self {
        Self::with(DetailChoices {
            tree_distance_m: Some(0),
            grass_distance_m: Some(0),
            ..DetailChoices::default()
        })
    }

    /// The pool on the GPU starts too small, so that its growth is tested too.
    fn with(detail: DetailChoices) -> Self {
        let streamer =
            Streamer::new(Arc::clone(&VALLEY), &StreamSettings::default(), None).unwrap();
        let settings = RenderSettings {
            quality: Quality::Low,
            detail: DetailChoices { render_scale: Some(100), ..detail },
            view_distance_m: 4000.0,
            field_of_view_deg: FIELD_OF_VIEW_DEG,
        };
        let renderer = Renderer::new(
            &GPU,
            Picture::FORMAT,
            &settings,
            &VALLEY,
            ChunkPool { capacity: 100, ..streamer.pool() },
        );
        Self {
            streamer,
            settings,
            renderer,
            picture: Picture::new(&GPU, SIZE),
            lights: Vec::new(),
            inspect: Inspect::default(),
            draws: 0,
        }
    }

    fn settle(&mut self, position: Vec2) {
        self.streamer.wait(&[Viewer { position, ..Viewer::default() }], |_| false);
        self.streamer.drain_events().for_each(|event| self.renderer.apply(&event));
    }

    /// Draws a frame with no jitter and no history, and returns how many patches there were.
    fn draw(&mut self, view: Viewpoint, viewer: Vec2) -> usize {
        self.streamer.drain_events().for_each(|event| self.renderer.apply(&event));
        let mut patches = Vec::new();
        self.streamer.patches(viewer, &mut patches);
        self.renderer.cut();
        let stats = self.renderer.render(
            &Scene {
                view,
                viewer,
                patches: &patches,
                lights: &self.lights,
                inspect: self.inspect,
                ..Scene::default()
            },
            self.picture.view(),
        );
        self.draws = stats.draws;
        patches.len()
    }

    /// Metres along the view to what each pixel shows: infinite for the sky.
    fn distances(&self) -> Grid<f32> {
        GPU.read(self.renderer.depth()).unwrap().map(|&bytes| 0.1 / f32::from_ne_bytes(bytes))
    }
}

fn above(point: Vec2, height_m: f32, pitch_deg: f32) -> Viewpoint {
    Viewpoint {
        eye: VALLEY.ground.point_at(point) + Vec3::Y * height_m,
        yaw: 0.0,
        pitch: pitch_deg.to_radians(),
    }
}

#[test]
fn the_drawn_ground_is_the_true_ground_at_the_centre_and_far_from_it() {
    let mut studio = Studio::new();
    for point in [Vec2::ZERO, MOUNTAINSIDE, Vec2::new(-15_000.0, 15_000.0)] {
        let view = above(point, 12.0, -90.0);
        studio.settle(point);
        studio.draw(view, point);
        let distances = studio.distances();
        for (column, row) in (0..400).map(|i| (100 + i % 20 * 6, 30 + i / 20 * 6)) {
            let across = (Vec2::new(column as f32, row as f32) + 0.5 - SIZE.as_vec2() / 2.0)
                / (SIZE.y as f32 / 2.0);
            let distance_m = distances[(column, row)];
            let plan =
                view.eye.xz() + across * (FIELD_OF_VIEW_DEG / 2.0).to_radians().tan() * distance_m;
            let error_m = view.eye.y - distance_m - VALLEY.ground.height_at(plan);
            assert!(error_m.abs() < 0.003, "{error_m} m off at {plan}");
        }
    }
}

#[test]
fn the_picture_spans_the_field_of_view_that_is_set() {
    let (mut studio, spawn) = (Studio::new(), VALLEY.spawn.xz());
    studio.settle(spawn);
    for field_of_view_deg in [25f32, 95.0] {
        let settings = RenderSettings { field_of_view_deg, ..studio.settings.clone() };
        studio.renderer.configure(&settings);
        // The spawn's pad is level, and the top row looks down on it least steeply.
        studio.draw(above(spawn, 1.0, -70.0), spawn);
        let aside = ((field_of_view_deg / 2.0).to_radians().tan() * 179.0 / 180.0).atan();
        let expected_m = aside.cos() / (70f32.to_radians() - aside).sin();
        let found_m = studio.distances()[(160, 0)];
        assert!((found_m / expected_m - 1.0).abs() < 0.02, "{found_m} m and not {expected_m}");
    }
}

#[test]
fn no_sky_shows_through_the_ground_on_a_flight_that_outruns_the_streaming() {
    let mut studio = Studio::new();
    studio.settle(MOUNTAINSIDE);
    for frame in 0..24 {
        let position =
            MOUNTAINSIDE - Vec2::new(41.0, 67.0) * (frame as f32).min(28.0 - frame as f32);
        studio.streamer.update(&[Viewer { position, ..Viewer::default() }], 0.1);
        studio.draw(Viewpoint { yaw: frame as f32, ..above(position, 250.0, -52.0) }, position);
        assert!(
            studio.distances().cells().iter().all(|distance| distance.is_finite()),
            "frame {frame}"
        );
    }
}

#[test]
fn a_frame_in_which_lods_swap_changes_no_more_than_any_other() {
    let (mut studio, view) = (Studio::new(), above(MOUNTAINSIDE, 420.0, -90.0));
    let frames: Vec<_> = (0..24)
        .map(|frame| {
            let viewer = MOUNTAINSIDE + Vec2::new(0.9, 0.4) * frame as f32;
            studio.settle(viewer);
            (studio.draw(view, viewer), studio.distances())
        })
        .collect();
    // The few pixels on the edge of a cliff leap from it to the ground below, and are capped.
    let mean_change_m = |pair: &[(usize, Grid<f32>)]| {
        let changes =
            pair[0].1.cells().iter().zip(pair[1].1.cells()).map(|(a, b)| (a - b).abs().min(1.0));
        changes.sum::<f32>() / SIZE.element_product() as f32
    };
    let largest_m = |swapped: bool| {
        frames
            .windows(2)
            .filter(|pair| (pair[0].0 != pair[1].0) == swapped)
            .map(mean_change_m)
            .reduce(f32::max)
            .unwrap()
    };
    let (swapping, steady) = (largest_m(true), largest_m(false));
    assert!(
        swapping < 1.1 * steady && swapping < 0.01,
        "{swapping} m in a swap, {steady} m otherwise"
    );
}

#[test]
fn gpu_memory_is_level_from_lap_to_lap() {
    let mut studio = Studio::with(DetailChoices::default());
    let mut lap = |_| {
        (0..4).for_each(|step| {
            studio.settle(Vec2::from_angle(step as f32 * std::f32::consts::FRAC_PI_2) * 400.0)
        });
        studio.draw(above(Vec2::ZERO, 50.0, -90.0), Vec2::NEG_Y * 400.0);
        GPU.finish().unwrap();
        studio.renderer.memory_bytes()
    };
    let laps: Vec<_> = (0..10).map(&mut lap).collect();
    assert!(laps[9] == laps[1] && laps[9] < 160 << 20, "{laps:?}");
}

#[test]
fn every_tree_stands_on_the_drawn_ground_at_every_lod_and_the_draws_do_not_grow_with_them() {
    let forest = DetailChoices { tree_distance_m: Some(2600), ..DetailChoices::default() };
    let (mut wooded, mut bare, point) = (Studio::with(forest), Studio::new(), VALLEY.window.min);
    // The camera stays over the trees, while the rings that choose their LOD move away.
    let view = above(point, 70.0, -90.0);
    for away_m in [0.0, 140.0, 290.0, 560.0, 1150.0, 1700.0] {
        let viewer = point + Vec2::X * away_m;
        for studio in [&mut wooded, &mut bare] {
            studio.settle(viewer);
            studio.draw(view, viewer);
        }
        let (distances, half) = (bare.distances(), SIZE.as_vec2() / 2.0);
        let gap_m = |foot: &Vec3| {
            let pixel =
                half + foot.xz() / -foot.y / (FIELD_OF_VIEW_DEG / 2.0).to_radians().tan() * half.y;
            ((pixel - half).abs().cmplt(half - 1.0).all())
                .then(|| (foot.y + distances[(pixel.x as usize, pixel.y as usize)]).abs())
        };
        let gaps: Vec<_> =
            wooded.renderer.plant_stats().unwrap().feet.iter().filter_map(gap_m).collect();
        // A pixel is 0.4 m wide, and the smallest tree's roots reach 0.3 m down.
        let worst_m = gaps.iter().copied().fold(0.0, f32::max);
        assert!(gaps.len() > 80 && worst_m < 0.3, "{worst_m} m among {} at {away_m} m", gaps.len());
    }
    assert!(wooded.draws < 60 && wooded.draws == bare.draws, "{} and {}", wooded.draws, bare.draws);
}

#[test]
fn a_tree_that_a_regeneration_brings_grows_in_and_then_sways() {
    let (mut studio, point) = (
        Studio::with(DetailChoices { grass_distance_m: Some(0), ..DetailChoices::default() }),
        VALLEY.spawn.xz(),
    );
    studio.settle(point);
    let mut chunk = Chunk::generate(&VALLEY.ground, ChunkKey::containing(point, 0, 64), 64);
    let quarter = point.cmpge(chunk.key.bounds(64).centre()).bitmask() as usize;
    chunk.plants[quarter].push(Plant { at: point, model: 0, yaw: 0, height_mm: 20_000 });
    [ChunkEvent::Staged(chunk), ChunkEvent::Swapped]
        .iter()
        .for_each(|event| studio.renderer.apply(event));

    let mut patches = Vec::new();
    studio.streamer.patches(point, &mut patches);
    let [sprout, half, full, later] = [0.0, 1.5, 5.0, 6.0].map(|seconds| {
        studio.renderer.cut();
        let scene = Scene {
            view: above(point, 26.0, -90.0),
            viewer: point,
            patches: &patches,
            seconds,
            ..Scene::default()
        };
        studio.renderer.render(&scene, studio.picture.view());
        let distances = studio.distances();
        26.0 - (0..1600).map(|i| distances[(140 + i % 40, 70 + i / 40)]).fold(f32::MAX, f32::min)
    });
    assert!(
        sprout < 0.5 && (5.0..15.0).contains(&half) && (18.0..20.2).contains(&full),
        "{sprout}, {half}, {full} m"
    );
    assert_ne!(full, later);
}

/// The brightness of each pixel, less that of its surroundings.
fn grain(pixels: &Grid<[u8; 4]>) -> Grid<f32> {
    let green = pixels.map(|pixel| f32::from(pixel[1]));
    Grid::from_fn(green.width() - 8, green.height() - 8, |column, row| {
        let around: f32 = (0..81).map(|i| green[(column + i % 9, row + i / 9)]).sum();
        green[(column + 4, row + 4)] - around / 81.0
    })
}

#[test]
fn no_pattern_of_the_ground_repeats_as_seen_from_above() {
    let mut studio = Studio::new();
    // The pictures are 17 m, 130 m and 740 m wide, so each holds its pattern's period several times.
    for height_m in [9.0, 70.0, 400.0] {
        let point = Vec2::new(700.0, -150.0);
        studio.settle(point);
        studio.draw(above(point, height_m, -90.0), point);
        let grain = grain(&studio.picture.read(&GPU).unwrap());
        let likeness = |east: usize, south: usize| -> f32 {
            let rows = (0..100)
                .map(|row| grain.row(row)[..200].iter().zip(&grain.row(row + south)[east..]));
            rows.flatten().map(|(a, b)| a * b).sum()
        };
        let highest =
            (12..70).flat_map(|lag| [likeness(lag, 0), likeness(0, lag)]).fold(0.0, f32::max);
        assert!(highest < 0.3 * likeness(0, 0), "{} from {height_m} m", highest / likeness(0, 0));
    }
}

#[test]
fn a_still_picture_settles_and_a_turn_leaves_no_ghost() {
    let (mut studio, view) =
        (Studio::with(DetailChoices::default()), above(Vec2::ZERO, 36.0, -8.0));
    studio.settle(Vec2::ZERO);
    let mut patches = Vec::new();
    studio.streamer.patches(Vec2::ZERO, &mut patches);
    let mut film = |is_cut: bool, yaws: &[f32]| {
        if is_cut {
            studio.renderer.cut();
        }
        for &yaw in yaws {
            let scene =
                Scene { view: Viewpoint { yaw, ..view }, patches: &patches, ..Scene::default() };
            studio.renderer.render(&scene, studio.picture.view());
        }
        studio.picture.read(&GPU).unwrap()
    };
    let difference = |a: &Grid<[u8; 4]>, b: &Grid<[u8; 4]>| {
        let steps = a.cells().iter().zip(b.cells()).map(|(a, b)| f32::from(a[1].abs_diff(b[1])));
        steps.sum::<f32>() / a.cells().len() as f32
    };
    let (still, next) = (film(true, &[0.0; 24]), film(false, &[0.0]));
    let turned = film(
        false,
        &[0.6, 0.6, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05, 0.0],
    );
    let (shimmer, ghost) = (difference(&still, &next), difference(&still, &turned));
    // A frame with no history at all cannot have a ghost, and the turned one must be far truer than that.
    let aliasing = difference(&still, &film(true, &[0.0]));
    assert!(
        shimmer < 0.7 && ghost < 0.72 * aliasing,
        "{shimmer}, {ghost} and {aliasing} steps of 255"
    );
}

#[test]
fn every_quality_applies_at_once_and_low_fits_in_200_mb_at_1080p() {
    let mut studio = Studio::new();
    studio.renderer = Renderer::new(
        &GPU,
        Picture::FORMAT,
        &RenderSettings::default(),
        &VALLEY,
        studio.streamer.pool(),
    );
    studio.settle(Vec2::ZERO);
    let mut megabytes = |quality, size| {
        studio.renderer.configure(&RenderSettings { quality, ..RenderSettings::default() });
        studio.picture = Picture::new(&GPU, size);
        studio.draw(above(Vec2::ZERO, 30.0, -60.0), Vec2::ZERO);
        let pixels = studio.picture.read(&GPU).unwrap();
        let green = pixels.cells().iter().filter(|[_, green, blue, _]| *green > 25 && green > blue);
        assert!(green.count() > pixels.cells().len() / 2, "{quality:?} shows no land");
        studio.renderer.memory_bytes() >> 20
    };
    let low = megabytes(Quality::Low, UVec2::new(1920, 1080));
    let [medium, high] = [Quality::Medium, Quality::High].map(|quality| megabytes(quality, SIZE));
    assert!(medium < high && low < 200, "{low}, {medium} and {high} MB");
}

#[test]
fn a_local_light_brightens_the_ground_within_its_reach() {
    let (mut studio, view) = (Studio::new(), above(Vec2::ZERO, 20.0, -90.0));
    studio.settle(Vec2::ZERO);
    let mut middle_and_corner = |lights: Vec<LocalLight>| {
        studio.lights = lights;
        studio.draw(view, Vec2::ZERO);
        let pixels = studio.picture.read(&GPU).unwrap();
        (pixels[(160, 90)][0], pixels[(0, 0)])
    };
    let lamp = LocalLight {
        position: view.eye - Vec3::Y * 18.0,
        reach_m: 8.0,
        intensity: Vec3::X * 100.0,
    };
    let (plain, lit) = (middle_and_corner(Vec::new()), middle_and_corner(vec![lamp]));
    assert!(lit.0 > plain.0 + 50 && lit.1 == plain.1, "{plain:?} became {lit:?}");
}

#[test]
fn inspection_draws_borders_lods_and_triangles_where_they_are() {
    // Over a corner of four chunks, with 1 m of ground to about 20 pixels.
    let (mut studio, view) = (Studio::new(), above(Vec2::ZERO, 8.65, -90.0));
    let mut shown = |inspect, viewer| {
        studio.inspect = inspect;
        studio.settle(viewer);
        studio.draw(view, viewer);
        studio.picture.read(&GPU).unwrap()
    };
    let plain = shown(Inspect::default(), Vec2::ZERO);
    let brightened =
        |pixels: &Grid<[u8; 4]>, at| i32::from(pixels[at][1]) - i32::from(plain[at][1]);
    let (border, edge, diagonal, inside) = ((160, 97), (180, 97), (170, 99), (166, 96));

    let borders = shown(Inspect { chunk_borders: true, ..Inspect::default() }, Vec2::ZERO);
    assert!(brightened(&borders, border) > 50 && brightened(&borders, edge) == 0);

    let wires = shown(Inspect { wireframe: true, ..Inspect::default() }, Vec2::ZERO);
    let darkest = |(column, row)| {
        (column - 2..column + 2).map(|column| brightened(&wires, (column, row))).min().unwrap()
    };
    let lines = [border, edge, diagonal, inside].map(darkest);
    assert!(lines[..3].iter().all(|&step| step < -15) && lines[3] > -3, "{lines:?}");

    let lods = Inspect { lod_colours: true, ..Inspect::default() };
    let [near, far] = [0.0, 450.0].map(|away_m| shown(lods, Vec2::X * away_m)[inside]);
    assert!(near[0] > near[1] + 40 && far[1] > far[0] + 15, "{near:?} and {far:?}");
}

#[test]
fn a_lost_device_is_an_error_that_says_so() {
    let gpu = Gpu::open(&wgpu::Instance::default(), None, None).unwrap();
    let level = Skeleton::greybox();
    let pool = talweg_worldgen::ChunkPool { cells: 64, capacity: 8 };
    let mut renderer =
        Renderer::new(&gpu, Picture::FORMAT, &RenderSettings::default(), &level, pool);
    let picture = Picture::new(&gpu, glam::UVec2::splat(16));
    gpu.device.destroy();
    renderer.render(&Scene::default(), picture.view());
    assert!(gpu.finish().unwrap_err().to_string().contains("it was lost"));
}
