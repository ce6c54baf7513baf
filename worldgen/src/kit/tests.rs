use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use super::*;
use crate::{
    Anchor, Seed,
    model::{Bounds, Measures},
};

fn built(text: &str, purpose: Use) -> std::sync::Arc<Tileset> {
    Tileset::new(&Kit::parse("kit", text).unwrap(), purpose, 2.0, |_| None)
}

/// The models that answer a mask, and the sides that they open between them.
fn fitted(
    tileset: &std::sync::Arc<Tileset>,
    role: Option<Role>,
    letters: &str,
    bits: u32,
) -> (Vec<String>, Mask) {
    let mut batch = Batch::new(tileset);
    batch.fit(role, Mask::parse(letters).unwrap(), Vec2::ZERO, bits);
    let open = batch.iter().fold(0, |bits, tile| bits | tile.mask().0);
    (batch.iter().map(|tile| tile.piece.model.clone()).collect(), Mask(open))
}

#[test]
fn masks_turn_clockwise_and_read_as_people_type_them() {
    assert_eq!(Mask::parse(" wn").unwrap().turned(1), Mask::parse("NE").unwrap());
    assert_eq!((Mask::parse("NESW"), Mask::parse("NX")), (Some(Mask(15)), None));
}

#[test]
fn every_mask_gets_exactly_its_openings_from_a_whole_kit() {
    let tileset = Tileset::load("town", Use::Town, 8.0).unwrap();
    for mask in (1..16).map(Mask) {
        let mut batch = Batch::new(&tileset);
        batch.fit(Some(Role::Road), mask, Vec2::ZERO, 7 << 28);
        assert_eq!(batch.iter().map(|tile| tile.mask()).collect::<Vec<_>>(), [mask]);
    }
}

#[test]
fn a_missing_piece_falls_back_to_the_fewest_more_openings_or_else_to_two_pieces() {
    let roads = built(
        r#"(tiles: [(model: "road_cross", role: road, mask: "NESW"), (model: "road_split", role: road, mask: "NES")])"#,
        Use::Town,
    );
    let (models, open) = fitted(&roads, Some(Role::Road), "SW", 0);
    assert_eq!(
        (models, open.0 & 0b1100, open.0.count_ones()),
        (vec!["road_split".into()], 0b1100, 3)
    );

    let walls = built(
        r#"(tiles: [(model: "stone_wall", role: wall, mask: "EW"), (model: "stone_corner", role: wall, mask: "NE")])"#,
        Use::Rooms,
    );
    for letters in ["NES", "NESW"] {
        let (models, open) = fitted(&walls, Some(Role::Wall), letters, 0);
        assert_eq!((models.len(), Some(open)), (2, Mask::parse(letters)));
    }
}

#[test]
fn a_door_and_a_wall_share_a_mask_and_a_role_tells_them_apart() {
    let text = r#"(tiles: [(model: "stone_wall", role: wall, mask: "EW"), (model: "stone_arch", role: door, mask: "EW")])"#;
    let tileset = built(text, Use::Track);
    let models = |role| {
        (0..16)
            .flat_map(|i| fitted(&tileset, role, "NS", i << 28).0)
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(models(Some(Role::Door)), ["stone_arch".into()].into());
    assert_eq!(models(Some(Role::Wall)), ["stone_wall".into()].into());
    assert!(models(None).contains("stone_arch") && models(None).contains("stone_wall"));
}

#[test]
fn a_tile_placed_by_hand_turns_with_its_anchor() {
    let mut batch = Batch::new(&Tileset::load("town", Use::Town, 8.0).unwrap());
    assert!(batch.place(Role::Building, Anchor::on_plan(Vec2::new(10.0, 0.0), Vec2::X), Seed(1)));
    assert!(!batch.place(Role::Chest, Anchor::default(), Seed(1)));
    let house = batch.iter().next().unwrap();
    let door = house.anchor.of(house.piece.door.unwrap());
    assert_eq!((batch.len(), door.position.y, door.facing), (1, 0.0, Vec2::X));
    assert!((12.4..13.0).contains(&door.position.x), "{door:?}");
}

/// A file's tile, 1 unit wide, whose origin is far from it.
fn from_file(fields: &str, size: Vec3) -> Piece {
    let min = vec3(7.0, -3.0, 20.0);
    let measures =
        Measures { bounds: Bounds { min, max: min + size }, floor_y: -3.0, wheels: Vec::new() };
    let kit = Kit::parse("kit", &format!(r#"(tiles: [(model: "a.glb", {fields})])"#)).unwrap();
    Tileset::new(&kit, Use::Town, 8.0, |_| Some(&measures)).pieces()[0].clone()
}

#[test]
fn a_file_is_sized_centred_and_rested_by_its_bounds_whatever_its_origin() {
    let house = from_file(r#"role: building, mask: "E""#, vec3(0.5, 2.0, 1.0));
    assert!(house.bounds.min.abs_diff_eq(vec3(-4.0, 0.0, -2.0), 1e-4), "{:?}", house.bounds);
    assert!(house.bounds.max.abs_diff_eq(vec3(4.0, 16.0, 2.0), 1e-4));
    // The middle of the file's eastern face is now at the front, with the door.
    assert!(
        house
            .fit
            .transform_point3(vec3(7.5, -3.0, 20.5))
            .abs_diff_eq(house.door.unwrap().position, 1e-4)
    );

    let corner = from_file(r#"role: wall, mask: "SW""#, vec3(1.0, 1.0, 1.0) * 0.625);
    assert_eq!((corner.bounds.min.x, corner.bounds.max.z), (-4.0, 4.0));
}

#[test]
fn the_door_is_the_longest_run_of_an_edge_that_no_collider_covers() {
    // Walls with a gap of 0.1 units in the south and one of 0.2 in the west.
    let colliders = "colliders: [(7, -3, 20, 8, -2, 20.1), (7.9, -3, 20, 8, -2, 21), (7, -3, 20.9, 7.4, -2, 21),
        (7.5, -3, 20.9, 8, -2, 21), (7, -3, 20, 7.1, -2, 20.2), (7, -3, 20.4, 7.1, -2, 21)]";
    let door =
        from_file(&format!(r#"role: building, mask: "N", {colliders}"#), Vec3::ONE).door.unwrap();
    assert!(
        door.facing == Vec2::NEG_X && door.position.xz().abs_diff_eq(Vec2::new(-4.0, -1.6), 1e-3),
        "{door:?}"
    );
    assert_eq!(
        from_file("role: building, colliders: [(7, -3, 20, 8, -2, 21)]", Vec3::ONE).door,
        None
    );
}

#[test]
fn every_built_in_model_is_in_a_kit_and_every_house_has_its_door_at_the_front() {
    let tiles: Vec<_> =
        Kit::names().into_iter().flat_map(|name| Kit::find(name).unwrap().tiles).collect();
    for name in built::names() {
        let tile = tiles.iter().find(|tile| tile.model == name).expect(name);
        let piece = Piece::built(tile, built::make(name).unwrap().cell_m.unwrap_or(1.0)).unwrap();
        let has_door = matches!(tile.role, Role::Building | Role::Entrance);
        assert_eq!(piece.door.map(|door| door.facing), has_door.then_some(Vec2::NEG_Y), "{name}");
        assert!((2..8000).contains(&piece.load().unwrap().triangles()), "{name}");
    }
}

#[test]
fn a_bad_tile_is_refused_with_its_place() {
    let message = |fields: &str| {
        Kit::parse("k.ron", &format!("(tiles: [({fields})])")).unwrap_err().to_string()
    };
    assert!(
        message(r#"model: "hovel""#)
            .starts_with("k.ron:1:18: tiles[0].model is \"hovel\"; it must be a .gltf")
    );
    assert!(message(r#"model: "cotage""#).ends_with("such as \"cottage\""));
    assert!(message(r#"model: "models\road.glb""#).contains("a path with /"));
    assert!(message(r#"model: "C:\Users\a.glb""#).contains("with / in paths"));
    assert!(message(r#"model: "a.glb", role: road"#).contains("the sides on which it goes on"));
    assert!(message(r#"model: "a.glb", mask: "up""#).contains("letters of \"NESW\""));
    assert!(message(r#"model: "a.glb", mask: "NS""#).contains("the one side that is its front"));
}

#[test]
fn a_kit_with_no_tile_is_refused() {
    let cause = Kit::parse("k.ron", "()").unwrap_err().cause;
    assert_eq!(cause, "tiles is empty; it must be a list of at least one tile");
}
