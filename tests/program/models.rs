//! Levels built from other people's glTF files, which are kept in `../shared`.

use crate::support::{Sandbox, number};

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/models");

const FILES: [(&str, &str); 5] = [
    (
        "town.ron",
        r#"(tiles: [
            (model: "@/road-kit/road-straight.glb", role: road, mask: "NS"),
            (model: "@/road-kit/road-corner.glb", role: road, mask: "SW"),
            (model: "@/road-kit/road-split.glb", role: road, mask: "ESW"),
            (model: "@/road-kit/road-intersection.glb", role: road, mask: "NESW"),
            (model: "@/road-kit/pavement.glb", role: floor),
            (model: "@/road-kit/building-small-a.glb", role: building),
            (model: "@/road-kit/building-small-b.glb", role: building),
        ])"#,
    ),
    (
        "dungeon.ron",
        r#"(tiles: [
            (model: "@/dungeon-kit/floor_tile_large.glb", role: floor),
            (model: "@/dungeon-kit/wall.glb", role: wall, mask: "EW"),
            (model: "@/dungeon-kit/wall_corner.glb", role: wall, mask: "SW"),
            (model: "@/dungeon-kit/wall_doorway.glb", role: door, mask: "EW", hide: ["wall_doorway_door"]),
            (model: "@/dungeon-kit/wall_doorway.glb", role: exit, mask: "EW"),
            (model: "@/dungeon-kit/table_medium.glb", role: feature),
            (model: "@/dungeon-kit/chair.glb", role: furniture, mask: "E"),
        ])"#,
    ),
    (
        "track.ron",
        r#"(tiles: [
            (model: "@/race-kit/track-straight.glb", role: road, mask: "NS"),
            (model: "@/race-kit/track-corner.glb", role: road, mask: "SW"),
        ])"#,
    ),
    ("pine.ron", r#"(model: "@/props/tree_pine_yellow_large.gltf", height_m: (7, 15))"#),
    (
        "toys.ron",
        r#"(
            base: "basin",
            places: (
                town: (kit: "town.ron"),
                rooms: (kit: "dungeon.ron", cell_m: 3),
                dungeon: (kit: "dungeon.ron", cell_m: 3.5, cells: (21, 21)),
                track: (kit: "track.ron"),
            ),
            models: (
                player: (
                    file: "@/characters/Knight.glb",
                    hide: ["1H_Sword_Offhand", "Badge_Shield", "Rectangle_Shield", "Spike_Shield", "2H_Sword"],
                    jump: "Jump_Start",
                    fall: "Jump_Idle",
                ),
                car: "@/race-kit/vehicle-truck-green.glb",
                props: [(kind: bench, file: "@/props/bench.gltf", height_m: 0.5)],
            ),
            vegetation: (canopy: (mix: [(species: "pine.ron")])),
        )"#,
    ),
];

#[test]
#[ignore = "needs ../shared"]
fn a_town_a_dungeon_and_a_track_of_other_peoples_kits_are_played_and_drawn() {
    let sandbox = Sandbox::new();
    FILES.iter().for_each(|(name, text)| sandbox.write(name, text.replace('@', MODELS)));
    let walk = sandbox.json("walk --preset toys.ron --seed 1 --route places --save end.ron");
    assert_eq!(
        ["interiors", "laps", "stuck", "falls"].map(|key| number(&walk[key])),
        [2.0, 1.0, 0.0, 0.0]
    );

    // The truck is a mint green that nothing built in has.
    sandbox.run("shot --load end.ron --view track --size 320x180 --quality low --time 12:00 --out track.png");
    let picture = image::open(sandbox.path("track.png")).unwrap().into_rgb8();
    let is_green = |pixel: &&image::Rgb<u8>| {
        pixel[1] > 110 && pixel[1] / 4 * 3 > pixel[0] && pixel[2] > pixel[0]
    };
    assert!(picture.pixels().filter(is_green).count() > 300);
}

#[test]
#[ignore = "needs ../shared"]
fn inspect_measures_a_model_whatever_its_origin_and_names_a_missing_texture() {
    let sandbox = Sandbox::new();
    let pine = sandbox.json(&format!("inspect {MODELS}/props/tree_pine_yellow_large.gltf"));
    assert!((number(&pine["bounds"][0][1]) + 0.555).abs() < 1e-3 && pine["triangles"] == 318);
    let truck = sandbox.json(&format!("inspect {MODELS}/race-kit/vehicle-truck-green.glb"));
    assert_eq!(truck["wheels"].as_array().unwrap().len(), 4);
    sandbox.write("road.glb", std::fs::read(format!("{MODELS}/road-kit/road-split.glb")).unwrap());
    sandbox.assert_refused(
        "inspect road.glb",
        1,
        "road.glb: its texture Textures/colormap.png cannot be read",
    );
}
