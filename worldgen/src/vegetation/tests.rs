//! Promises about where plants stand.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::*;
use crate::{Chunk, ChunkKey, CoverKind, layout::NodeKind, tests::VALLEY};

fn sorted(mut plants: Vec<Plant>) -> Vec<Plant> {
    plants.sort_by_key(|plant| (plant.at.to_array().map(f32::to_bits), plant.model));
    plants
}

#[test]
fn every_lod_and_chunk_size_has_the_very_same_trees() {
    let key = ChunkKey::containing(VALLEY.spawn.xz(), 3, 64);
    let trees = |lod: u8, cells: u32| {
        let keys = ChunkKey::within(key.bounds(64).centre(), 400.0, lod, cells)
            .filter(|other| key.bounds(64).contains(other.bounds(cells).centre()));
        let plants =
            keys.flat_map(|key| Chunk::generate(&VALLEY.ground, key, cells).plants.concat());
        sorted(
            plants
                .filter(|plant| VALLEY.ground.flora().kind(plant).layer == Layer::Canopy)
                .collect(),
        )
    };
    let far = trees(3, 64);
    assert!(far.len() > 1000 && far == trees(0, 64) && far == trees(1, 128) && far == trees(4, 32));
}

#[test]
fn each_layer_keeps_its_spacing_across_borders_and_shows_no_grid() {
    for (layer, settings) in Layer::ALL.into_iter().zip(VALLEY.spec.preset.vegetation.layers()) {
        let (side_m, corner) = ((30.0 * settings.spacing_m).round(), VALLEY.window.min - 40.0);
        let tile = |i: u8| {
            let min = corner + Vec2::new((i % 3).into(), (i / 3).into()) * side_m;
            VALLEY.ground.plants(&[layer], &Rect { min, max: min + side_m })
        };
        let plants: Vec<_> = (0..9).flat_map(tile).collect();
        assert_eq!(
            sorted(plants.clone()),
            sorted(
                VALLEY.ground.plants(&[layer], &Rect { min: corner, max: corner + 3.0 * side_m })
            )
        );
        let gaps = plants
            .iter()
            .enumerate()
            .flat_map(|(i, a)| plants[..i].iter().map(|b| a.at.distance(b.at)));
        assert!(
            (0.999..1.05).contains(&(gaps.fold(f32::MAX, f32::min) / settings.spacing_m)),
            "{layer:?}"
        );
    }
    let mut waves = Vec::new();
    scatter::for_each_point(7, 1.0, &Rect::around(Vec2::ZERO, Vec2::splat(200.0)), |at, _| {
        waves.push(Vec2::from_angle(std::f32::consts::TAU * at.x))
    });
    assert!(
        waves.len() > 13_000 && waves.iter().sum::<Vec2>().length() < 0.12 * waves.len() as f32
    );
}

#[test]
fn trees_keep_off_trails_and_water_and_thicken_to_the_boundary() {
    let (trees, boundary) = (
        VALLEY.ground.plants(&[Layer::Canopy], &VALLEY.window.grown(40.0)),
        VALLEY.boundary.as_ref().unwrap(),
    );
    let creeks = VALLEY
        .ground
        .water()
        .creeks
        .iter()
        .flat_map(|creek| &creek.points)
        .map(|point| (point.at, point.half_width_m));
    for (at, least_m) in VALLEY
        .layout
        .trails()
        .flatten()
        .map(|point| (point.xz(), 2.0))
        .chain(creeks)
        .filter(|(at, _)| VALLEY.window.contains(*at))
    {
        assert!(trees.iter().all(|tree| tree.at.distance(at) > least_m), "{at}");
    }
    let per_hectare = |is_in: &dyn Fn(Vec2) -> bool| {
        let lattice = VALLEY.window.grown(40.0).lattice(10.0);
        let hectares = Grid::from_fn(lattice.columns, lattice.rows, |i, j| {
            f32::from(is_in(lattice.point(i, j))) / 100.0
        });
        trees.iter().filter(|tree| is_in(tree.at)).count() as f32
            / hectares.cells().iter().sum::<f32>()
    };
    let inland =
        |kind| per_hectare(&|at| boundary.thickening(at) == 0.0 && VALLEY.cover.at(at) == kind);
    let (plain, forest, beyond) = (
        inland(CoverKind::Plain),
        inland(CoverKind::Forest),
        per_hectare(&|at| (-30.0..0.0).contains(&boundary.inside_m(at))),
    );
    assert!(
        plain < 20.0 && (90.0..250.0).contains(&forest) && beyond > 1.2 * forest,
        "{plain}, {forest}, {beyond}"
    );
}

#[test]
fn no_real_crown_crosses_a_sight_line_and_points_of_interest_stand_above_the_trees() {
    let flora = VALLEY.ground.flora();
    for &[eye, mark] in VALLEY.layout.teases().map(|tease| &tease.sight_line) {
        let along = (mark - eye).normalize();
        for plant in VALLEY
            .ground
            .plants(&Layer::ALL[..2], &Rect::holding([eye.xz(), mark.xz()]).grown(20.0))
        {
            let (foot, turn) = (
                VALLEY.ground.point_at(plant.at),
                glam::Quat::from_rotation_y(-f32::from(plant.yaw) / 256.0 * std::f32::consts::TAU),
            );
            for vertex in &flora.model(&plant).lods[0].vertices {
                let point: Vec3 = foot + turn * vertex.position * plant.height_m();
                assert!(
                    point.distance(
                        eye + along * (point - eye).dot(along).clamp(0.0, eye.distance(mark))
                    ) > 0.5,
                    "{point}"
                );
            }
        }
    }
    let tallest_m = flora.kinds.iter().map(|kind| kind.species.height_m[1]).fold(0.0, f32::max);
    for node in VALLEY
        .layout
        .nodes()
        .filter(|node| node.kind.is_of_interest() || node.kind == NodeKind::Exit)
    {
        let prop = VALLEY
            .layout
            .props()
            .find(|prop| prop.position.distance(node.position) < 10.0)
            .unwrap();
        assert!(
            prop.mesh().vertices.iter().any(|vertex| vertex.position.y > tallest_m + 1.0),
            "{:?}",
            node.kind
        );
    }
}

#[test]
fn a_regeneration_takes_and_gives_plants_only_within_its_changes() {
    let next = VALLEY.regenerated(VALLEY.trial_regeneration(1).unwrap().1).unwrap();
    let changes = next.changes_since(&VALLEY);
    let [before, after] =
        [&*VALLEY, &next].map(|level| sorted(level.ground.plants(&Layer::ALL[..2], &level.window)));
    let outside = |plants: &[Plant]| -> Vec<_> {
        plants
            .iter()
            .filter(|plant| changes.iter().all(|area| !area.contains(plant.at)))
            .copied()
            .collect()
    };
    assert!(
        before != after && outside(&before).len() > 4000 && outside(&before) == outside(&after)
    );
}

#[test]
fn stones_alone_lie_in_a_creek() {
    let (flora, mut count) = (VALLEY.ground.flora(), 0);
    let points = VALLEY.ground.water().creeks.iter().flat_map(|creek| &creek.points);
    for point in points.filter(|point| VALLEY.window.contains(point.at)).step_by(3) {
        let middle = Rect::around(point.at, Vec2::splat(0.5 * point.half_width_m));
        for plant in VALLEY.ground.plants(&Layer::ALL, &middle) {
            assert_eq!(flora.kind(&plant).name, "rock", "at {}", plant.at);
            count += 1;
        }
    }
    assert!(count > 30, "{count}");
}

#[test]
fn a_wood_shelters_what_is_under_its_trees_and_nothing_above_them() {
    let floor = VALLEY.ground.point_at(VALLEY.window.min);
    let [under, above, open] = [floor + 2.0 * Vec3::Y, floor + 30.0 * Vec3::Y, VALLEY.spawn]
        .map(|point| VALLEY.ground.shelter(point));
    assert!(under > 0.9 && above == 0.0 && open < 0.2, "{under}, {above} and {open}");
}
