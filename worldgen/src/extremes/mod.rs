//! Any preset or species inside the ranges either generates or fails with a reason.

pub(crate) mod cases;
pub(crate) mod draw;
mod mangle;
pub(crate) mod spoil;

use glam::Vec3Swizzles;

use crate::{
    discovery::Discovery,
    layout::{LayoutSettings, Pace},
    map::MapLayer,
    seed::Dice,
    shaping::Pass,
    species::{Recipe, Species},
    *,
};
use cases::share_that_works;

/// The shares of fields that are drawn anew: a few, or many.
const SHARES: [f32; 4] = [0.03, 0.1, 0.3, 1.0];

/// A built-in preset with fields drawn anew, on land that is small enough to be quick.
fn drawn_spec(seed: Seed) -> LevelSpec {
    let dice = &mut Dice::new(seed.stream("case"));
    let mut base = Preset::find(draw::pick(&Preset::names(), dice)).unwrap();
    base.region.cell_size_m = 16.0;
    (base.window.width_m, base.window.depth_m) = (dice.between(400.0, 800.0), 450.0);
    base.layout.district_m = 500.0;
    // So small a window keeps few guarantees, and the search for a better one would take all the time.
    let LayoutSettings { least_reach, nodes, ruin, teases, .. } = &mut base.layout;
    (*least_reach, nodes.may_be_fewer, nodes.exit_apart, teases.least) = (0.0, true, 0.1, 0);
    (nodes.steepest_deg, ruin.steepest_deg, ruin.from_spawn_m) = (30.0, 15.0, 100.0);
    (base.cover.water[0], base.cover.rock[0], base.cover.forest[0]) = (0.0, 0.0, 0.0);
    base.boundary.squareness = 8.0;
    let preset = draw::document(&base, *draw::pick(&SHARES, dice), seed, |preset| {
        let Preset { region, window, erosion, .. } = preset;
        region.cells = 128;
        window.width_m = window.width_m.min(region.core_width_m().floor()).min(800.0);
        window.depth_m = window.depth_m.min(region.core_width_m().floor()).min(500.0);
        (erosion.steps, erosion.fine_steps) = (erosion.steps.min(30), erosion.fine_steps.min(3));
        erosion.rock.slides = erosion.rock.slides.min(16);
    });
    let passes = [Pass::Order, Pass::Order, Pass::Life, Pass::Life, Pass::Void];
    let passes = std::array::from_fn(|_| *draw::pick(&passes, dice));
    let has_way = shaping::Field::draw(seed).after(&passes).way().is_some();
    LevelSpec {
        shape: (dice.unit() < 0.2 && has_way).then_some(passes),
        ..LevelSpec::new(preset, seed).unwrap()
    }
}

fn is_finite(grid: &Grid<f32>) -> bool {
    grid.cells().iter().all(|value| value.is_finite())
}

/// Does all that play, the editor and the commands do with a level.
fn put_to_use(level: &Skeleton) {
    let spawn = level.spawn.xz();
    assert!(level.spawn.is_finite() && level.spawn_heading.is_finite());
    assert!(level.window.contains(spawn));
    assert!(level.layout.trails().flatten().all(|point| point.is_finite()));
    assert!(is_finite(&level.ground.heights(&level.window.lattice(2.0))));
    for (point, lod) in [(spawn, 0), (level.window.min, 1), (level.window.max, 4), (spawn, 8)] {
        let chunk = Chunk::generate(&level.ground, ChunkKey::containing(point, lod, 64), 64);
        assert!(is_finite(&chunk.heights), "LOD {lod} at {point}");
    }
    for (name, layer) in MapLayer::ALL {
        assert!(is_finite(&layer.draw(level, &level.window.lattice(16.0)).levels), "{name}");
    }
    let faults = level.check();
    assert!(level.shortfalls().iter().all(|fault| faults.contains(fault)));
    let Pace { on_trails, over_open_ground, .. } = Pace::of(level);
    assert!(on_trails.tour_minutes.is_finite() && over_open_ground.tour_minutes.is_finite());
    assert_eq!(level.detours().len(), level.layout.teases().count());
    assert!(!Discovery::default().look(level, level.spawn).is_empty());

    let step = level.trial_regeneration(level.spec.seed.bits() % 2);
    let next = step.and_then(|(_, step)| level.regenerated(step).ok());
    let level = next.as_ref().unwrap_or(level);
    let restored = Skeleton::from_bytes(&level.to_bytes(), &level.spec).unwrap();
    assert_eq!(restored.signature(), level.signature());
}

fn gives_a_level(spec: &LevelSpec) -> bool {
    match Skeleton::generate(spec, &Progress::default()) {
        Ok(level) => put_to_use(&level),
        Err(GenerateError::Layout(_)) => return false,
        Err(error) => panic!("{error}"),
    }
    true
}

#[test]
fn any_preset_in_range_generates_or_fails_with_a_reason() {
    let draw = |seed| {
        let spec = drawn_spec(seed);
        let description = format!(" shape {:?}{}", spec.shape, draw::changes(&spec.preset));
        (spec, description)
    };
    let share = share_that_works(0..16, draw, gives_a_level);
    assert!(share >= 0.4, "only {share} of them gave a level");
}

#[test]
fn any_preset_in_range_has_a_finite_sketch() {
    let draw = |seed| {
        let mut spec = LevelSpec { shape: None, ..drawn_spec(seed) };
        spec.preset.region.cells = 512;
        let description = draw::changes(&spec.preset);
        (spec, description)
    };
    let has_sketch = |spec: &LevelSpec| {
        let window = Rect::around(glam::Vec2::ZERO, glam::Vec2::splat(400.0));
        let sketch = Workshop::default().sketch(spec, window, &Progress::default()).unwrap();
        let key = ChunkKey { lod: 3, x: 0, z: 0 };
        sketch.is_some_and(|sketch| is_finite(&Chunk::generate(&sketch.ground, key, 64).heights))
    };
    assert_eq!(share_that_works(0..8, draw, has_sketch), 1.0);
}

/// A string for the turtle, with numbers from the ends of their range.
fn drawn_string(dice: &mut Dice) -> String {
    let signs = ["F", "F", "F", "L", "L", ">", "&", "^", "+", "-", "/", "$", "~", "*", "T"];
    let numbers = ["", "", "", "(0)", "(1000)", "(-1000)", "(1e-30)", "(90)", "(-1000..1000)"];
    let command = |dice: &mut Dice| match dice.unit() {
        ..0.1 => "A".into(),
        ..0.2 => format!("[{}]", drawn_string(dice)),
        _ => [*draw::pick(&signs, dice), *draw::pick(&numbers, dice)].concat(),
    };
    (0..(dice.unit() * 8.0) as u32).map(|_| command(dice)).collect()
}

#[test]
fn any_species_in_range_has_sound_meshes() {
    let draw = |seed: Seed| {
        let dice = &mut Dice::new(seed.stream("case"));
        let mut base = Species::find(draw::pick(&Species::names(), dice)).unwrap();
        let growth = species::Growth {
            axiom: drawn_string(dice),
            rules: vec![format!("A -> {}", drawn_string(dice))],
            generations: 3,
            bud: drawn_string(dice).replace('A', ""),
        };
        if dice.unit() < 0.5 {
            base.growth = growth;
        }
        let species = draw::document(&base, *draw::pick(&SHARES, dice), seed, |_| {});
        let description = draw::changes(&species);
        (species, description)
    };
    let has_triangles = |species: &Species| {
        let model = Recipe { species, variant: 0, height_m: 1.0 }.model();
        assert!(model.radius_m.is_finite());
        for Mesh { vertices, indices } in &model.lods {
            assert!(vertices.iter().all(|vertex| vertex.position.is_finite()));
            assert!(indices.iter().all(|&index| (index as usize) < vertices.len()));
        }
        !model.lods[0].indices.is_empty()
    };
    let share = share_that_works(0..200, draw, has_triangles);
    assert!(share >= 0.6, "only {share} of them have triangles");
}
