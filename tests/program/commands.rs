//! Each command, run as a user runs it.

use serde_json::json;
use tiff::tags::Tag;

use crate::support::{Sandbox, number, read_tiff};

#[test]
fn the_signature_is_the_same_across_processes_threads_and_instruction_sets() {
    let sandbox = Sandbox::new();
    let info = sandbox.json("info --seed -7");
    assert_eq!(info["seed"], -7);
    assert_eq!(info["region"], json!({ "cells": [1024, 1024], "cell_size_m": 8.0 }));
    assert_eq!(info["signature"].as_str().unwrap().len(), 64);
    for flags in
        ["--threads 1 --simd baseline", "--threads 5 --simd avx2", "--set stream.chunk_size_m=32"]
    {
        assert_eq!(sandbox.json(&format!("info --seed -7 {flags}")), info, "{flags}");
    }
    assert_ne!(sandbox.json("info --seed 7")["signature"], info["signature"]);
}

#[test]
fn a_printed_preset_and_printed_settings_read_back_the_same() {
    let sandbox = Sandbox::new();
    let (preset, settings) = (
        sandbox.run("preset alpine"),
        sandbox.run("settings --set stream.lod_distances_m=[100,400]"),
    );
    sandbox.write("mine.ron", &preset);
    sandbox.write("settings.ron", &settings);
    assert_eq!(sandbox.run("preset mine.ron"), preset);
    assert_eq!(sandbox.run("settings --settings settings.ron"), settings);
    assert!(settings.contains("lod_distances_m: [100.0, 400.0],"));
}

#[cfg(target_os = "linux")]
#[test]
fn settings_are_read_from_the_configuration_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("config/talweg/settings.ron", "(stream: (chunk_size_m: 128))");
    assert!(sandbox.run("settings").contains("chunk_size_m: 128,"));
    sandbox.assert_refused("play --seed 1", 1, "no display");
}

#[test]
fn bad_input_gets_one_message_with_the_place_and_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("hills.ron", "(\n  erosion: (steps: -5),\n)");
    sandbox.write("rings.ron", "(stream: (lod_distances_m: [400, 200]))");
    sandbox.write("text.tif", "not a picture");
    let erode = "--out o.tif --steps 1 --dt 1 --uplift 0 --k 0";
    for (words, code, message) in [
        (
            "info --preset hills.ron",
            1,
            "error: hills.ron:2:20: erosion.steps is -5; it must be a whole number from 0 to 10000\n",
        ),
        ("info --preset vally", 1, "did you mean `valley`?"),
        ("info --preset gone.ron", 1, "gone.ron: cannot be read"),
        ("info --seed twelve", 1, "--seed: \"twelve\" is not a whole number"),
        ("info --seed 18446744073709551616", 1, "is past 64 bits"),
        (
            "info --settings rings.ron",
            1,
            "rings.ron:1:34: stream.lod_distances_m[1] is 200; it must be at least",
        ),
        ("info --set stream.chunk_size=32", 1, "did you mean `chunk_size_m`?"),
        ("info --set chunk_size_m=32", 1, "did you mean `stream.chunk_size_m`?"),
        (
            "info --set stream.lod_distances_m=200,450",
            1,
            "stream.lod_distances_m must be 1 to 12 values in square brackets",
        ),
        (
            "info --seed 1 --fear 9000,0",
            1,
            "--fear 9000,0: the layout can only be regenerated from inside the window",
        ),
        ("check --seeds 5..5", 2, "A..B leaves B out"),
        ("shot --greybox --camera 0,-1,0,0,0 --out a.png", 1, "--camera is underground"),
        (&format!("erode text.tif --area-out ./text.tif {erode}"), 1, "must be different files"),
        ("info --threads 0", 2, "from 1 to 1024"),
        ("shot --out a.png --size 0x9", 2, "WIDTHxHEIGHT"),
        ("shot --seed 1 --out a.png --adapter nonesuch", 1, "no graphics adapter has \"nonesuch\""),
        ("map --seed 1 --out nowhere/a.png", 1, "there is no folder nowhere"),
        ("export --seed 1 --to geotiff --resolution 0.01 --out e", 1, "the limit is 4294967296"),
        (&format!("erode text.tif {erode}"), 1, "text.tif: it cannot be read as a TIFF"),
    ] {
        sandbox.assert_refused(words, code, message);
    }
}

#[test]
fn an_export_is_the_ground_under_the_player_in_its_place() {
    let sandbox = Sandbox::new();
    let info = sandbox.json("info --seed 3");
    sandbox.run("export --seed 3 --to geotiff --out level");
    let (window, spawn) =
        (|i: usize| number(&info["window"][i]), |i: usize| number(&info["spawn"][i]));
    let (width, heights) = read_tiff(&sandbox.path("level/height.tif"));
    assert_eq!((width, heights.len()), (1025, 1025 * 1153));
    let (column, row) =
        ((spawn(0) - window(0)).round() as usize, (spawn(2) - window(1)).round() as usize);
    assert!((f64::from(heights[row * width + column]) - spawn(1)).abs() < 0.05);
    let mut file =
        tiff::decoder::Decoder::new(std::fs::File::open(sandbox.path("level/height.tif")).unwrap())
            .unwrap();
    assert_eq!(
        file.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap()[3..5],
        [window(0) - 0.5, 0.5 - window(1)]
    );

    let coarse = "export --seed 3 --to geotiff --resolution 16 --out level";
    sandbox.assert_refused(coarse, 1, "give --force");
    assert_eq!(sandbox.json(&format!("{coarse} --force"))["samples"], json!([65, 73]));
    assert_eq!(
        read_tiff(&sandbox.path("level/height.tif")).1[2 * 65 + 3],
        heights[32 * width + 48]
    );

    // `erode` takes the cell size from the file. With no rivers, a step only lifts.
    sandbox.run("erode level/height.tif --out up.tif --steps 2 --dt 1000 --uplift 0.005 --k 0 --area-out area.tif");
    assert!(
        (read_tiff(&sandbox.path("up.tif")).1[2 * 65 + 3] - heights[32 * width + 48] - 10.0).abs()
            < 1e-3
    );
    assert_eq!(read_tiff(&sandbox.path("area.tif")).1.into_iter().reduce(f32::min), Some(256.0));
}

#[test]
fn maps_are_written_as_pictures_and_as_text() {
    let sandbox = Sandbox::new();
    for layer in ["relief", "slope", "flow", "suitability", "cover", "passability"] {
        let text = sandbox.run(&format!("map --seed 1 --layer {layer} --out map.png --ascii"));
        assert!(text.lines().count() > 40 && text.matches('@').count() == 2, "{text}");
        let picture = image::open(sandbox.path("map.png")).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (1025 + 256, 1153));
        assert!(
            picture.pixels().map(|pixel| pixel.0).collect::<std::collections::BTreeSet<_>>().len()
                > 100
        );
    }
}

#[test]
fn a_shot_has_sky_above_and_land_below() {
    let sandbox = Sandbox::new();
    sandbox.run("shot --seed 1 --view overlook --size 161x90 --quality low --frames 2 --out s.png");
    let picture = image::open(sandbox.path("s-0001.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (161, 90));
    let ([sky_red, _, sky_blue], [_, land_green, land_blue]) =
        (picture[(80, 0)].0, picture[(80, 89)].0);
    assert!(sky_blue > sky_red + 30 && land_green > land_blue + 10);
}

#[test]
fn a_bot_covers_50_km_on_10_seeds_without_a_fall() {
    let sandbox = Sandbox::new();
    let walk = |seed| {
        let walk = sandbox.json(&format!("walk --seed {seed} --route random --minutes 18"));
        assert_eq!([&walk["falls"], &walk["stuck"], &walk["breaches"]], [0, 0, 0], "seed {seed}");
        number(&walk["distance_m"])
    };
    let distance_m: f64 = (1..=10).map(walk).sum();
    assert!(distance_m > 50_000.0, "{distance_m}");
}

#[test]
fn a_bot_tours_every_node_and_gets_through_no_barrier() {
    let sandbox = Sandbox::new();
    let spawn = sandbox.json("info --seed 4")["spawn"].take();
    let regenerated = format!("--seed 4 --fear {0},{1} --regenerate {0},{1}", spawn[0], spawn[2]);
    for level in ["--seed 2", "--seed 3 --preset lakes", &regenerated] {
        let tour = sandbox.json(&format!("walk {level} --route tour"));
        assert_eq!(tour["nodes_reached"], tour["nodes_total"], "{level}");
        assert_eq!([&tour["falls"], &tour["stuck"], &tour["breaches"]], [0, 0, 0], "{level}");
    }
    let charge = sandbox.json("walk --seed 2 --route barriers");
    assert!(number(&charge["barriers_tried"]) > 200.0);
    assert_eq!([&charge["falls"], &charge["breaches"]], [0, 0]);
}

#[test]
fn check_passes_the_shipped_presets_and_names_what_a_hopeless_one_breaks() {
    let sandbox = Sandbox::new();
    let extremes = "-2..3,-9223372036854775808,9223372036854775807";
    assert_eq!(
        sandbox.json(&format!("check --seeds {extremes}")),
        json!({ "seeds": 7, "failures": [] })
    );
    assert_eq!(
        sandbox.json("check --preset lakes --seeds 0..=2"),
        json!({ "seeds": 3, "failures": [] })
    );
    sandbox.write("all.ron", "(window: (search_radius_m: 0), layout: (least_reach: 1))");
    let output = sandbox.command("check --preset all.ron --seeds 1 --json").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stdout).unwrap().contains("of the dry land can be reached"));
}

#[test]
fn regenerations_apply_in_the_order_given() {
    let sandbox = Sandbox::new();
    let info = sandbox.json("info --seed 1");
    let at = format!("{},{}", info["spawn"][0], info["spawn"][2]);
    let signature =
        |flags: String| sandbox.json(&format!("info --seed 1 {flags}"))["signature"].take();
    let first = signature(format!("--fear {at} --regenerate {at}"));
    assert_eq!(first, signature(format!("--fear {at} --regenerate {at} --threads 1")));
    assert!(
        first != signature(format!("--regenerate {at} --fear {at}")) && first != info["signature"]
    );
    let crossing =
        info["nodes"].as_array().unwrap().iter().find(|node| node["kind"] == "crossing").unwrap();
    let flags = format!(
        "info --seed 1 --regenerate {},{}",
        crossing["position"][0], crossing["position"][2]
    );
    sandbox.assert_refused(&flags, 1, "cannot be regenerated from a crossing");
}

#[test]
fn a_species_of_ones_own_is_found_beside_its_preset_and_shown_in_the_gallery() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/aspen.ron", sandbox.run("species birch"));
    sandbox.write(
        "mine/wood.ron",
        r#"(vegetation: (canopy: (spacing_m: 6, mix: [(species: "aspen.ron")])))"#,
    );
    let spacings = sandbox.json("info --preset mine/wood.ron --seed 1")["spacing_m"].take();
    assert_eq!(["canopy", "understorey"].map(|layer| number(&spacings[layer]) as f32), [6.0, 2.4]);

    sandbox.run("gallery --species mine/aspen.ron --tile 64 --quality low --out aspen.png");
    assert_eq!(image::image_dimensions(sandbox.path("aspen.png")).unwrap(), (192, 128));
    std::fs::remove_file(sandbox.path("mine/aspen.ron")).unwrap();
    sandbox.assert_refused("preset mine/wood.ron", 1, "aspen.ron: cannot be read");
}

#[test]
fn a_mistake_among_printed_settings_is_laid_on_its_own_field() {
    Sandbox::new().assert_refused("settings --set mouse.invert=yes", 1, "mouse.invert is yes");
}

#[test]
fn benchmarks_report_their_keys() {
    let results =
        Sandbox::new().json("bench all --seconds 0.5 --size 64x36 --frames 2 --quality low");
    for key in [
        "/load/seconds",
        "/regeneration/milliseconds/p50",
        "/chunks/baseline_chunks_per_second",
        "/meshes/jobs/1/published_microseconds",
        "/stream/main_thread_ms/p99",
        "/frame/gpu_ms/p50",
        "/frame/passes/ground",
        "/threads",
    ] {
        assert!(number(results.pointer(key).unwrap()) > 0.0, "{key}");
    }
    assert!((number(&results["erosion"]["mean_height_m"]) - 323.0).abs() < 6.0);
    assert_eq!(results["stream"]["holes"], 0);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_level_while_a_still_scene_is_drawn() {
    let flags = "--size 64x36 --quality low --speed 0 --set render.detail.tree_distance_m=0";
    let peak_mb = |frames| {
        number(
            &Sandbox::new().json(&format!("bench frame {flags} --frames {frames}"))["peak_rss_mb"],
        )
    };
    let (soon, later) = (peak_mb(10), peak_mb(160));
    assert!(later < soon + 100.0, "{soon} MB, and then {later}");
}

#[test]
fn a_benchmark_is_saved_compared_drawn_and_traced() {
    let sandbox = Sandbox::new();
    sandbox.run("bench places --runs 2 --save then.json");
    let compared = &sandbox.json("bench places --runs 1 --compare then.json")["compared"];
    assert!(
        compared.as_array().unwrap().iter().any(|row| row["name"]
            == "jobs.town 24x24.microseconds"
            && number(&row["before"]) > 0.0)
    );
    sandbox.assert_refused("bench places --compare gone.json", 1, "gone.json: cannot be read");

    sandbox.run(
        "bench frame --size 64x36 --quality low --frames 3 --plot flight.png --trace trace.json",
    );
    assert_eq!(image::open(sandbox.path("flight.png")).unwrap().height(), 520);
    let events: Vec<serde_json::Value> =
        serde_json::from_slice(&std::fs::read(sandbox.path("trace.json")).unwrap()).unwrap();
    for (name, is_on_gpu) in
        [("erosion", false), ("chunk", false), ("drawing", false), ("plants", true)]
    {
        let mut bars = events.iter().filter(|event| event["ph"] == "X" && event["name"] == name);
        assert!(
            bars.any(|bar| number(&bar["dur"]) > 0.0 && (bar["tid"] == 0) == is_on_gpu),
            "{name}"
        );
    }
}

#[test]
fn a_short_soak_finds_nothing_wrong() {
    let done = &Sandbox::new().json("soak --preset basin --seeds 1 --minutes 9")["done"];
    assert!(number(&done["hours"]) > 0.14 && number(&done["saves_and_loads"]) > 0.0, "{done}");
}
