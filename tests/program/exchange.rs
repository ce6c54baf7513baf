//! Heightmaps in, and levels out.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Sandbox, number, read_tiff};

/// A level that takes little time to make.
const SMALL: &str = "--preset small.ron --seed 1";

/// With `hills.asc`: 1.2 x 0.9 km of a valley that falls to the east, with a gap in its data.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let preset =
        "(region: (cells: 256), window: (width_m: 600, depth_m: 600), erosion: (steps: 10),
        vegetation: (canopy: (mix: [(species: \"=1+1,a.ron\")])))";
    sandbox.write("small.ron", preset);
    sandbox.write("=1+1,a.ron", "(height_m: (12, 12))");
    let mut grid = String::from("ncols 121\nnrows 91\ncellsize 10\nnodata_value -9999\n");
    for (column, row) in (0..91i32).flat_map(|row| (0..121).map(move |column| (column, row))) {
        let is_gap = (70..74).contains(&column) && (30..33).contains(&row);
        let height = 2400.0 - 0.4 * f64::from(column) + f64::from((row - 50).abs());
        grid += &format!("{} ", if is_gap { -9999.0 } else { height });
    }
    sandbox.write("hills.asc", grid);
    sandbox
}

fn json_file(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&fs::read(sandbox.path(name)).unwrap()).unwrap()
}

#[test]
fn a_heightmap_is_played_and_its_save_opens_after_the_file_and_the_skeleton_are_gone() {
    let (sandbox, level) = (sandbox(), format!("{SMALL} --heightmap hills.asc"));
    let facts = sandbox.json("inspect hills.asc");
    assert_eq!(
        (&facts["nodata_cells"], &facts["corners"]),
        (&json!(12), &json!([2450.0, 2402.0, 2440.0, 2392.0]))
    );
    assert_eq!([number(&facts["min"]), number(&facts["max"])], [2352.0, 2450.0]);
    let info = sandbox.json(&format!("info {level}"));
    assert_eq!(
        info["heightmap"],
        json!({ "extent": [-600.0, -450.0, 600.0, 450.0], "datum_m": 2352.0 })
    );
    let output = sandbox
        .command(&format!("walk {level} --route random --minutes 0.1 --save a.ron"))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("on this land, "), "{said}");

    fs::remove_file(sandbox.path("hills.asc")).unwrap();
    fs::remove_dir_all(sandbox.path("data/talweg/skeletons")).unwrap();
    assert_eq!(sandbox.json("info --load a.ron")["signature"], info["signature"]);
    sandbox.assert_refused(&format!("info {level}"), 1, "hills.asc: cannot be read");
    sandbox.assert_refused("info --cell-size 3", 1, "give --heightmap");
}

#[test]
fn every_target_holds_the_same_ground_the_same_way_round_and_comes_back_in() {
    let sandbox = sandbox();
    let export = |to: &str| {
        let area = "--area -252,-252,252,252 --plants all";
        sandbox.json(&format!("export {SMALL} --heightmap hills.asc --to {to} {area} --out {to}"))
    };
    export("geotiff");
    let (width, truth) = read_tiff(&sandbox.path("geotiff/height.tif"));
    let at = |column: usize, row: usize| f64::from(truth[row * width + column]);
    // The data is 2416.3 m high in the north-west, and 2386.1 m in the south-east.
    assert!(
        (at(0, 0) + 2352.0 - 2416.3).abs() < 1.0 && (at(504, 504) + 2352.0 - 2386.1).abs() < 1.0
    );

    for (to, file) in [("unity", "height.raw"), ("unreal", "height.png"), ("godot", "height.exr")] {
        let manifest = export(to);
        let [low, high] = [0, 1].map(|end| number(&manifest["height_range_m"][end]));
        let step = (high - low) / 65_535.0;
        let corners = &sandbox.json(&format!("inspect {to}/{file}"))["corners"];
        assert!((number(&corners[0]) - at(0, 0)).abs() < step, "{to}");
        let import = &manifest["tiles"][0]["import"];
        if to == "unity" {
            let bytes = fs::read(sandbox.path("unity/height.raw")).unwrap();
            assert_eq!(
                (bytes.len(), &import["position"]),
                (2 * 513 * 513, &json!([-252.0, low, -260.0]))
            );
            let level = |column: usize, row: usize| {
                u16::from_le_bytes(bytes.as_chunks().0[(512 - row) * 513 + column])
            };
            let mut cells = (0..505).flat_map(|row| (0..505).map(move |column| (column, row)));
            assert!(
                cells.all(|(i, j)| (low + f64::from(level(i, j)) * step - at(i, j)).abs() < step)
            );
        } else {
            let expected = [at(0, 0), at(504, 0), at(0, 504), at(504, 504)];
            assert!((0..4).all(|i| (number(&corners[i]) - expected[i]).abs() < step), "{to}");
        }
        if to == "unreal" {
            assert!((number(&import["scale"][2]) - (high - low) * 100.0 / 512.0).abs() < 1e-5);
        }
    }

    // As a level again, it is the same wherever no creek or trail is cut anew.
    sandbox.run(&format!("export {SMALL} --heightmap unreal/height.png --to geotiff --out again"));
    let (again_width, again) = read_tiff(&sandbox.path("again/height.tif"));
    let same = again.iter().zip(&truth).filter(|(a, b)| (*a - *b).abs() < 0.002).count();
    assert!(again_width == 505 && same > truth.len() * 8 / 10, "{same} of {}", truth.len());

    let splats = [0, 1]
        .map(|i| image::open(sandbox.path(&format!("godot/splat_{i}.png"))).unwrap().into_rgba8());
    let total = |(a, b): (&image::Rgba<u8>, &image::Rgba<u8>)| {
        a.0.into_iter().chain(b.0).map(u32::from).sum::<u32>()
    };
    assert!(splats[0].pixels().zip(splats[1].pixels()).all(|pair| total(pair) == 255));
    let trails = json_file(&sandbox, "godot/trails.geojson");
    let lines = trails["features"].as_array().unwrap().iter();
    let points = lines.flat_map(|line| line["geometry"]["coordinates"].as_array().unwrap());
    let cell = |point: &Value| {
        [number(&point[0]) + 252.5, 252.5 - number(&point[1])].map(|it| it as usize)
    };
    let is_trodden = |point: &&Value| {
        let [column, row] = cell(point);
        assert!((at(column, row) - number(&point[2])).abs() < 0.5);
        splats[0][(column as u32, row as u32)][3] > 127
    };
    let (trodden, others): (Vec<_>, Vec<_>) = points.partition(is_trodden);
    assert!(trodden.len() > 500 && trodden.len() > 5 * others.len(), "{}", others.len());
    let creek =
        &json_file(&sandbox, "godot/creeks.geojson")["features"][0]["geometry"]["coordinates"][9];
    let ([column, row], water) = (cell(creek), read_tiff(&sandbox.path("geotiff/water.tif")).1);
    assert!(
        (f64::from(water[row * width + column]) - number(&creek[2])).abs() < 0.1
            && water[0] == -9999.0
    );

    let plants = csv::Reader::from_path(sandbox.path("geotiff/plants.csv")).unwrap();
    let plants: Vec<_> = plants.into_records().map(Result::unwrap).collect();
    let trees: Vec<_> = plants.iter().filter(|plant| &plant[0] == "canopy").collect();
    assert!(trees.len() > 100 && plants.len() > 5 * trees.len());
    for tree in &trees {
        let [x, y, z] = [2, 3, 4].map(|field| tree[field].parse::<f64>().unwrap());
        assert!(
            &tree[1] == "'=1+1,a.ron"
                && (at((x + 252.5) as usize, (z + 252.5) as usize) - y).abs() < 0.6
        );
    }

    export("gltf");
    let (document, buffers, _) = gltf::import(sandbox.path("gltf/level.glb")).unwrap();
    let named = |name: &'static str| document.nodes().filter(move |node| node.name() == Some(name));
    assert_eq!(named("=1+1,a.ron").count(), trees.len());
    assert!(document.meshes().count() < 100 && named("signpost").count() == 1);
    let square = named("ground 3").next().unwrap();
    let primitive = square.mesh().unwrap().primitives().next().unwrap();
    let last = primitive.reader(|_| Some(&buffers[0])).read_positions().unwrap().last().unwrap();
    assert_eq!(
        (square.transform().decomposed().0, last),
        ([3.0, 0.0, 3.0], [249.0, at(504, 504) as f32, 249.0])
    );
}

#[test]
fn tiles_share_their_edges_and_a_refused_export_leaves_nothing() {
    let sandbox = sandbox();
    let export = format!("export {SMALL} --heightmap hills.asc --plants none --to geotiff");
    let manifest =
        sandbox.json(&format!("{export} --resolution 0.03 --area -300.1,7,240,7.3 --out tiles"));
    assert_eq!(
        (&manifest["samples"], &manifest["tiles"][2]["samples"]),
        (&json!([18_004, 11]), &json!([1620, 11]))
    );
    let [(width, west), (_, east)] =
        [0, 1].map(|x| read_tiff(&sandbox.path(&format!("tiles/height_x{x}_y0.tif"))));
    assert!((0..11).all(|row| west[row * width + width - 1] == east[row * width]));

    let names = |folder| fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!(names("tiles"), manifest["files"].as_array().unwrap().len());
    sandbox.write("taken/plants.csv", "mine");
    sandbox.assert_refused(&format!("{export} --out taken"), 1, "plants.csv: exists already");
    sandbox.assert_refused(
        "export --seed 1 --to gltf --resolution 0.05 --out big",
        1,
        "ends at 4.3 GB",
    );
    assert!(names("taken") == 1 && !sandbox.path("big").exists());
}

#[cfg(unix)]
#[test]
fn an_export_that_runs_out_of_room_leaves_no_file() {
    let sandbox = sandbox();
    let program = env!("CARGO_BIN_EXE_talweg");
    let line = format!(
        "trap '' XFSZ; ulimit -f 200; exec '{program}' export {SMALL} --heightmap hills.asc --to unity --out full"
    );
    let mut shell = std::process::Command::new("sh");
    shell.envs(sandbox.command("").get_envs().filter_map(|(key, value)| Some((key, value?))));
    let output = shell.args(["-c", &line]).current_dir(sandbox.path("")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("File too large"), "{said}");
    assert!(!sandbox.path("full").exists());
}

#[test]
#[ignore = "needs ../shared"]
fn real_files_read_as_gdal_reads_them_and_the_mountains_can_be_played() {
    let (sandbox, folder) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/dem"));
    for (name, refusal) in [
        ("bigtujunga.tif", None),
        ("N44W072.hgt", None),
        ("front_range.asc", None),
        ("west_bijou_gully.asc", Some("no window of 102 x 240 m")),
        ("eudem_25km.tif", Some("its cells are 25000 m wide")),
    ] {
        sandbox.write(name, fs::read(folder.join(name)).unwrap());
        let gdal = fs::read(folder.join(format!("{name}.facts.json"))).unwrap();
        let gdal: Value = serde_json::from_slice(&gdal).unwrap();
        let ours = sandbox.json(&format!("inspect {name}"));
        let same = ["width", "height", "min", "max", "mean"].map(|key| (&ours[key], &gdal[key]));
        let corners = ["nw", "ne", "sw", "se"]
            .iter()
            .enumerate()
            .map(|(i, key)| (&ours["corners"][i], &gdal["corners"][key]));
        let cells = ["x", "y"]
            .iter()
            .enumerate()
            .map(|(i, key)| (&ours["cell_size_m"][i], &gdal["cell_size_m"][key]));
        for (ours, gdal) in
            corners.chain(cells).chain(same).chain([(&ours["nodata_cells"], &gdal["nodata_count"])])
        {
            assert!(
                ours == gdal || (number(ours) - number(gdal)).abs() < 1e-3,
                "{name}: {ours}, {gdal}"
            );
        }
        let walk = format!("walk --heightmap {name} --seed 1 --route quest");
        match refusal {
            Some(cause) => sandbox.assert_refused(&walk, 1, cause),
            None => {
                let walked = sandbox.json(&walk);
                let counts = ["levels_finished", "falls", "stuck"].map(|key| number(&walked[key]));
                assert_eq!(counts, [1.0, 0.0, 0.0], "{name}");
            }
        }
    }
}
