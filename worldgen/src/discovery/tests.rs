use glam::{Vec2, Vec3Swizzles};

use super::*;
use crate::{
    layout::{NodeKind, RegenerationKind},
    tests::VALLEY,
};

const SETTINGS: DiscoverySettings = DiscoverySettings { cell_size_m: 2.0, radius_m: 150.0 };

fn seen_from(level: &Skeleton, point: Vec2) -> Discovery {
    let mut discovery = Discovery::default();
    discovery.look(level, level.ground.point_at(point));
    discovery
}

#[test]
fn a_plain_is_seen_out_to_the_radius_and_no_further() {
    let plain = Skeleton { solids: Vec::new(), ..Skeleton::greybox() };
    let discovery = seen_from(&plain, Vec2::ZERO);
    for cell in (-80..80).flat_map(|z| (-80..80).map(move |x| IVec2::new(x, z))) {
        let (away_m, sight) = (2.0 * cell.as_vec2().length(), discovery.sight(cell));
        assert!(away_m > 147.0 || sight == Sight::Visible(Mark::Land), "{cell}");
        assert!(away_m < 152.0 || sight == Sight::Unknown, "{cell}");
    }
}

#[test]
fn sight_agrees_with_lines_over_the_true_ground() {
    let (mut agreed, mut hidden, mut all) = (0, 0, 0);
    for node in VALLEY.layout.nodes().filter(|node| node.kind != NodeKind::Ruin) {
        let (here, eye) = (node.position.xz(), node.position + Vec3::Y * Node::EYE_M);
        let mask = VALLEY.passability(&Rect::around(here.floor(), Vec2::splat(300.0)));
        let discovery = seen_from(&VALLEY, here);
        for step in 0..200u8 {
            let step = f32::from(step);
            let cell = SETTINGS.cell(here + Vec2::from_angle(2.4 * step) * (5.0 + 0.7 * step));
            let top = VALLEY.ground.point_at(2.0 * cell.as_vec2()) + Vec3::Y * 0.8;
            let is_clear = (1..200u8)
                .map(|i| eye.lerp(top, f32::from(i) / 200.0))
                .all(|point| point.y > mask.height_at(point.xz()));
            agreed += u32::from(is_clear == (discovery.sight(cell) != Sight::Unknown));
            hidden += u32::from(!is_clear);
            all += 1;
        }
    }
    assert!(hidden > all / 5 && agreed > all * 93 / 100, "{agreed} and {hidden} of {all}");
}

#[test]
fn the_ruin_shows_its_face_from_behind_its_floor_from_the_door_and_its_walls_from_inside() {
    let middle = VALLEY.layout.first(NodeKind::Ruin).unwrap().position.xz();
    let to_door = (VALLEY.spawn.xz() - middle).normalize();
    let at = |out_m: f32| SETTINGS.cell(middle + to_door * out_m);
    let sees_wall = |discovery: &Discovery, way: Vec2| {
        let is_there = |cell: &IVec2| (2.0 * cell.as_vec2()).distance(middle + way * 4.5) < 2.0;
        discovery
            .seen()
            .filter(is_there)
            .any(|cell| discovery.sight(cell).mark() == Some(Mark::Wall))
    };

    let behind = seen_from(&VALLEY, middle - to_door * 10.0);
    assert!(sees_wall(&behind, -to_door));
    assert_eq!([0.0, 2.0, 7.0].map(|out_m| behind.sight(at(out_m))), [Sight::Unknown; 3]);

    let door = seen_from(&VALLEY, middle + to_door * 9.0);
    assert_eq!(door.sight(at(0.0)), Sight::Visible(Mark::Land));
    assert!(sees_wall(&door, -to_door));
    assert_eq!(door.sight(at(-8.0)), Sight::Unknown);

    let inside = seen_from(&VALLEY, middle);
    assert!([-to_door, to_door.perp(), -to_door.perp()].iter().all(|&way| sees_wall(&inside, way)));
    assert_eq!(inside.sight(at(8.0)), Sight::Visible(Mark::Land));
    assert_eq!(inside.sight(at(-8.0)), Sight::Unknown);
    assert!(inside.nodes().all(|(_, at)| at != middle));
}

#[test]
fn a_look_reports_just_what_changed_and_nothing_is_forgotten() {
    let mut discovery = Discovery::default();
    for &feet in VALLEY.layout.trails().flatten().step_by(90).take(12) {
        let before = discovery.clone();
        let mut changed = discovery.look(&VALLEY, feet);
        let mut differing: Vec<_> =
            discovery.seen().filter(|&cell| before.sight(cell) != discovery.sight(cell)).collect();
        changed.sort_by_key(IVec2::to_array);
        differing.sort_by_key(IVec2::to_array);
        assert!(!changed.is_empty() && changed == differing);
        assert!(before.seen().all(|cell| discovery.sight(cell) != Sight::Unknown));
        assert_eq!(discovery.look(&VALLEY, feet), []);
    }
    let recalled = Discovery::from(&Memory::from(&discovery));
    assert!(recalled.seen().eq(discovery.seen()) && recalled.nodes().eq(discovery.nodes()));
    assert!(
        recalled.seen().all(|cell| recalled.sight(cell) == discovery.sight(cell).out_of_view())
    );
}

#[test]
fn a_trail_and_a_node_stay_as_last_seen_until_they_are_seen_again() {
    let key = VALLEY.layout.first(NodeKind::Key).unwrap();
    let (was_at, cell) = (key.position.xz(), SETTINGS.cell(key.position.xz()));
    let far = VALLEY.layout.first(NodeKind::Exit).unwrap().position;
    let step = VALLEY.regeneration_at(far.xz(), RegenerationKind::Fear).unwrap();
    let after = VALLEY.regenerated(step).unwrap();

    let mut discovery = seen_from(&VALLEY, was_at);
    discovery.look(&after, far);
    assert_eq!(discovery.sight(cell), Sight::Discovered(Mark::Trail));
    assert!(discovery.nodes().any(|seen| seen == (key.id, was_at)));
    discovery.look(&after, after.ground.point_at(was_at));
    assert_eq!(discovery.sight(cell), Sight::Visible(Mark::Land));
    assert!(discovery.nodes().all(|seen| seen != (key.id, was_at)));
}
