//! Saves and replays, from the command line.

use std::{fs, path::Path};

use serde_json::json;
use talweg_world::{Replay, Save};

use crate::support::{Sandbox, number};

#[test]
fn a_bot_finishes_three_levels_in_a_row_and_its_replay_ends_the_same() {
    let sandbox = Sandbox::new();
    let walk = sandbox.json("walk --seed 3 --route quest --levels 3 --record r.ron --save s.ron");
    let counts = ["levels_finished", "falls", "stuck", "breaches"].map(|key| &walk[key]);
    assert_eq!(counts, [3, 0, 0, 0]);
    let replay = sandbox.json("replay r.ron --threads 1 --set stream.chunk_size_m=32");
    let (position, state_hash) = (&walk["position"], &walk["state_hash"]);
    assert_eq!(
        replay,
        json!({"position": position, "state_hash": state_hash, "levels": 3, "verified": true})
    );
    assert!(!sandbox.path("data/talweg/saves").exists());

    assert_eq!(Save::read(&sandbox.path("s.ron")).unwrap().playthrough.unlocks, 2);
    sandbox.run("walk --load s.ron --minutes 0 --save s.ron");
    assert_eq!(Save::read(&sandbox.path("s.ron")).unwrap().playthrough.level_index, 3);
}

#[test]
fn a_save_outlives_its_preset_and_a_changed_replay_is_found_out() {
    let sandbox = Sandbox::new();
    sandbox.write("hills.ron", "(erosion: (steps: 20))");
    let walk =
        sandbox.json("walk --preset hills.ron --seed 2 --minutes 0.2 --save s.ron --record r.ron");
    let signature = sandbox.json("info --preset hills.ron --seed 2")["signature"].take();
    sandbox.write("hills.ron", "(erosion: (steps: 30))");
    fs::remove_dir_all(sandbox.path("data")).unwrap();
    assert_eq!(sandbox.json("info --load s.ron")["signature"], signature);
    assert_eq!(sandbox.json("walk --load s.ron --minutes 0")["state_hash"], walk["state_hash"]);

    let text = fs::read_to_string(sandbox.path("r.ron")).unwrap();
    let changed = text.replacen("Ticks(", "Ticks(1", 1);
    sandbox.write("changed.ron", &changed);
    sandbox.assert_refused("replay changed.ron --json", 1, "the file has been changed");
    sandbox.write("other.ron", changed.replace("simulation_version: 1,", "simulation_version: 9,"));
    let other = sandbox.command("replay other.ron --json").output().unwrap();
    assert!(
        String::from_utf8_lossy(&other.stderr).contains("it may diverge, and cannot be verified")
    );
    assert!(String::from_utf8_lossy(&other.stdout).contains("\"verified\":false"));

    sandbox.assert_refused("walk --save hills.ron", 1, "hills.ron:1:");
    sandbox.assert_refused("replay s.ron --json", 1, "or no replay at all");
    let text = fs::read_to_string(sandbox.path("s.ron")).unwrap();
    let ours = format!("generator_version: {},", talweg_worldgen::GENERATOR_VERSION);
    sandbox.write("old.ron", text.replace(&ours, "generator_version: 1,"));
    sandbox.assert_refused("info --load old.ron", 1, "--new-land carries the game");
    assert_eq!(sandbox.json("info --load old.ron --new-land")["signature"], signature);
}

/// A limit on the size of files kills the writer in the middle of one, or else acts as a full disk.
#[cfg(unix)]
#[test]
fn the_last_good_save_opens_after_a_kill_or_a_full_disk_at_any_point() {
    let sandbox = Sandbox::new();
    sandbox.run("walk --seed 1 --minutes 0 --save s.ron");
    let good = fs::read(sandbox.path("s.ron")).unwrap();
    let whole_blocks = good.len() / 512;
    for (blocks, trap) in
        [0, 5, whole_blocks + 1].into_iter().flat_map(|it| [(it, ""), (it, "trap '' XFSZ;")])
    {
        let walk = sandbox.command("walk --load s.ron --minutes 0.3 --save s.ron");
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", &format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$@\""), "sh"]);
        limited.arg(walk.get_program()).args(walk.get_args()).current_dir(sandbox.path(""));
        let output = limited
            .env("XDG_DATA_HOME", sandbox.path("data"))
            .env("XDG_CONFIG_HOME", sandbox.path("config"))
            .output()
            .unwrap();
        let is_explained = String::from_utf8_lossy(&output.stderr).contains("cannot be written");
        assert!(!output.status.success() && is_explained != trap.is_empty(), "{output:?}");
        assert_eq!(fs::read(sandbox.path("s.ron")).unwrap(), good);
    }
    assert_eq!(sandbox.json("walk --load s.ron --minutes 0")["distance_m"], 0.0);
}

#[test]
fn a_save_whose_skeleton_has_nowhere_to_go_says_so_and_is_kept_with_the_last_one() {
    let sandbox = Sandbox::new();
    sandbox.run("walk --seed 1 --minutes 0 --save s.ron");
    let good = fs::read(sandbox.path("s.ron")).unwrap();
    // Permissions do not stop root, but a file in the folder's place stops anyone.
    fs::remove_dir_all(sandbox.path("data")).unwrap();
    sandbox.write("data", "");
    sandbox.assert_refused("walk --load s.ron --minutes 0.1 --save s.ron", 1, "cannot be written");
    assert_eq!(fs::read(sandbox.path("s.ron.previous")).unwrap(), good);
    assert!(number(&sandbox.json("walk --load s.ron --minutes 0")["distance_m"]) > 5.0);
}

#[test]
fn a_save_and_a_replay_of_every_format_open() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for version in 1..=Save::FORMAT_VERSION {
        let save = Save::read(&fixtures.join(format!("save-{version}.ron"))).unwrap();
        assert_eq!(
            (save.format_version, save.playthrough.seed.0, save.history.len()),
            (version, 3, 1)
        );
        assert!(save.quest.has_key() && save.discovery != Default::default());
    }
    for version in 1..=Replay::FORMAT_VERSION {
        let path = fixtures.join(format!("replay-{version}.ron"));
        let replay = Replay::read(&path).unwrap();
        // While the versions are the same, this pins the simulation.
        let results = Sandbox::new().json(&format!("replay {}", path.display()));
        assert_eq!(
            (replay.format_version, &results["verified"]),
            (version, &replay.caveat().is_none().into())
        );
    }
}
