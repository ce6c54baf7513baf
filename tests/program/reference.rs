//! Comparisons with the reference data in `../shared`, which is not part of the project.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

use crate::support::{Sandbox, number, read_tiff};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/erosion").join(path)
}

/// What the reference's own measuring script prints. It needs numpy and tifffile.
fn measure(arguments: impl IntoIterator<Item = PathBuf>) -> String {
    let output =
        Command::new("python3").arg(shared("measure.py")).args(arguments).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

#[test]
#[ignore = "needs ../shared"]
fn erode_matches_the_reference_runs() {
    let sandbox = Sandbox::new();
    for name in ["pitfree_97x61", "steady_diffusion_151x101", "steady_rivers_129x129"] {
        let folder = shared("cases").join(name);
        let case: Value =
            serde_json::from_slice(&std::fs::read(folder.join("case.json")).unwrap()).unwrap();
        let flag = |key: &str| format!(" --{} {}", key.replace('_', "-"), case["parameters"][key]);
        let flags: String =
            ["cell_size", "steps", "dt", "uplift", "k", "m", "diffusion"].map(flag).concat();
        sandbox.write("start.tif", std::fs::read(folder.join("start.tif")).unwrap());
        sandbox.run(&format!("erode start.tif --out end.tif --area-out area.tif{flags}"));
        assert_eq!(measure(["case".into(), folder.clone(), sandbox.path("end.tif")]), "matches\n");

        if case["kind"] == "cell_by_cell" {
            let ((width, ours), (_, theirs)) =
                (read_tiff(&sandbox.path("area.tif")), read_tiff(&folder.join("area.tif")));
            let mut inner =
                (width..ours.len() - width).filter(|cell| (1..width - 1).contains(&(cell % width)));
            assert!(inner.all(|cell| ours[cell] == theirs[cell]));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn ten_regions_have_no_grid_bias_and_their_windows_can_be_walked() {
    let sandbox = Sandbox::new();
    let land = |cell_m: &str, files: Vec<PathBuf>| -> Value {
        serde_json::from_str(&measure(["land".into(), cell_m.into()].into_iter().chain(files)))
            .unwrap()
    };
    let region = |seed| {
        sandbox.run(&format!("export --seed {seed} --to geotiff --out window --force"));
        let median =
            number(&land("1", vec![sandbox.path("window/height.tif")])["slope_median_deg"]);
        assert!(median < 15.0, "seed {seed}: {median} degrees");
        sandbox.run(&format!("export --seed {seed} --to geotiff --area -4096,-4096,4088,4088 --resolution 8 --out {seed}"));
        sandbox.path(&format!("{seed}/height.tif"))
    };
    let bias = number(&land("8", (1..=10).map(region).collect())["grid_bias"]);
    assert!(bias < 0.025, "{bias}");
}
