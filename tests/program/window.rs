//! The game, played in a real window.

use std::{fs, path::PathBuf};

use talweg_world::{Save, Store};
use talweg_worldgen::{Catalogued, Preset, shaping::Pass};

use crate::{
    display::{Display, until},
    support::Sandbox,
};

const SETTINGS: &str = "config/talweg/settings.ron";
const QUICK: &str =
    "(render: (detail: (render_scale: 25, tree_distance_m: 60, cloud_texels: 128)))";

const FIRST_ENTRY: [u32; 2] = [120, 180];
const PAUSED_SETTINGS: [u32; 2] = [120, 288];

fn left_at(log: &str) -> Vec<f32> {
    let place = log.split("left at ").nth(1).unwrap().lines().next().unwrap();
    place.split(',').map(|part| part.parse().unwrap()).collect()
}

fn screenshots(sandbox: &Sandbox) -> Vec<PathBuf> {
    let files = fs::read_dir(sandbox.path("data/talweg/screenshots")).into_iter().flatten();
    files.map(|file| file.unwrap().path()).collect()
}

fn saves(sandbox: &Sandbox) -> Vec<Save> {
    let store = Store { folder: sandbox.path("data/talweg"), cache: None };
    store.slots().into_iter().map(|slot| slot.save.unwrap()).collect()
}

#[test]
fn the_player_walks_where_the_keys_say_at_any_display_scale_and_window_size() {
    let (display, sandbox) = (Display::start(), Sandbox::new());
    sandbox.write(SETTINGS, r#"(keys: (forward: [], back: ["KeyZ"]), window: (ui_scale: 2))"#);
    // AZERTY has its W where QWERTY has Z, and its Z where that has W.
    display.set_keymap("fr");
    for scale in [1.25, 2.0] {
        let window =
            display.open(&sandbox, "play --greybox --set render.view_distance_m=200", scale);
        let id = &window.id;
        window.wait_for("greybox");
        window.send(&format!(
            "windowsize {id} 1 1 sleep 0.5 windowunmap --sync {id} sleep 0.5 windowmap --sync {id}"
        ));
        window.send(&format!("windowsize {id} 241 135 windowfocus --sync {id} sleep 0.5"));
        window.send("keydown w keydown Left keydown z");
        // Each screenshot shows that a frame has gone by.
        for _ in 0..4 {
            let before = screenshots(&sandbox).len();
            window.send("sleep 0.2 key F12");
            until("a screenshot", || screenshots(&sandbox).len() > before);
        }
        window.send("keyup z keyup w keyup Left");
        window.key("Escape", "paused");
        // Resume, Load, Settings, Main menu, and then Quit.
        window.send("sleep 1 key --delay 1000 Down Down Down Down Down Return");
        let place = left_at(&window.ended());
        assert!(
            place[0] < -0.1 && place[1].abs() < 0.1 && place[2] > 0.1,
            "south-west is not {place:?}"
        );
    }
    assert!(saves(&sandbox).is_empty());
    let picture = image::open(&screenshots(&sandbox)[0]).unwrap().into_rgb8();
    let image::Rgb([red, _, blue]) = picture[(120, 2)];
    assert!(picture.dimensions() == (241, 135) && blue > red, "the sky is not blue");
}

#[test]
fn the_mouse_is_held_in_play_and_let_go_with_the_focus() {
    let (display, sandbox) = (Display::start(), Sandbox::new());
    let window = display.open(&sandbox, "play --greybox --set render.view_distance_m=200", 1.0);
    window.wait_for("greybox");
    let can_leave = || {
        window.send("mousemove 1390 790");
        display.xdotool("getmouselocation").starts_with("x:1390 y:790")
    };
    until("the mouse to be held", || !can_leave());
    let root = display.xdotool("search --maxdepth 0 --name .*");
    window.send(&format!("windowfocus {root}"));
    until("the mouse to be let go", can_leave);
}

#[test]
fn a_player_shapes_a_land_walks_it_quits_and_comes_back_to_the_same_spot() {
    let (display, sandbox) = (Display::start(), Sandbox::new());
    sandbox.write(SETTINGS, format!("// mine\n{QUICK}"));
    let window = display.open(&sandbox, "", 1.0);
    window.wait_for("main menu");
    window.click(FIRST_ENTRY, "new game");
    window.click([180, 86], "new game");
    window.send("sleep 1 key ctrl+a 1");
    until("the seed", || window.title().ends_with("seed 1"));
    window.click([640, 459], "shaping, 0");
    let (life, order) = ([470, 200], [770, 200]);
    for (done, place) in (1..).zip([life, order, life]) {
        window.click(place, &format!("shaping, {done}"));
    }
    window.click([560, 457], "shaping, 2");
    for done in 3..=5 {
        window.click(order, &format!("shaping, {done}"));
    }
    window.click([790, 457], "valley, seed 1");

    window.send("keydown w");
    until("the first autosave", || !saves(&sandbox).is_empty());
    window.send("keyup w");
    window.key("m", "map");
    window.key("m", "valley");
    window.send("key r");
    until("the regeneration", || {
        window.send("sleep 2");
        window.key("Escape", "paused");
        window.send("sleep 1");
        saves(&sandbox)[0].history.len() == 1 || {
            window.key("Escape", "valley");
            false
        }
    });

    let settings = || fs::read_to_string(sandbox.path(SETTINGS)).unwrap();
    window.click(PAUSED_SETTINGS, "settings");
    until("the LOD distance", || {
        window.click([165, 86], "settings");
        window.click([255, 163], "settings");
        settings().contains("lod_distances_m")
    });
    assert!(settings().starts_with("// mine\n") && settings().contains("cloud_texels: 128"));
    window.key("Escape", "paused");
    window.send(&format!("sleep 2 mousemove --window {} 120 456 click 1", window.id));
    let first = left_at(&window.ended());

    let [save] = &saves(&sandbox)[..] else { panic!("a playthrough has one autosave") };
    assert_eq!(
        save.spec.shape,
        Some([Pass::Life, Pass::Order, Pass::Order, Pass::Order, Pass::Order])
    );
    assert!(save.motion.unwrap().player.walked_m > 2.0 && save.discovery != Default::default());

    let window = display.open(&sandbox, "", 1.0);
    window.wait_for("main menu");
    window.click(FIRST_ENTRY, "valley, seed 1");
    window.key("Escape", "paused");
    window.send(&format!("sleep 2 mousemove --window {} 120 456 click 1", window.id));
    assert_eq!(left_at(&window.ended()), first);
    let [again] = &saves(&sandbox)[..] else { panic!("a playthrough has one autosave") };
    assert_eq!((&again.history, &again.discovery), (&save.history, &save.discovery));
}

#[test]
fn a_designer_edits_undoes_saves_reloads_and_plays() {
    let (display, sandbox) = (Display::start(), Sandbox::new());
    sandbox.write(SETTINGS, QUICK);
    sandbox.write("hills.ron", "// Mine.\n(\n    erosion: (steps: 60), // enough\n)\n");
    let window = display.open(&sandbox, "edit --preset hills.ron --seed 1", 1.0);
    let settled = |name: &str| until(name, || window.title() == format!("Talweg: editor, {name}"));
    let (text, forest) = (
        || fs::read_to_string(sandbox.path("hills.ron")).unwrap(),
        || Preset::find(sandbox.path("hills.ron")).unwrap().vegetation.forest_beyond,
    );
    settled("hills");
    window.click([150, 66], "editor");
    window.send("sleep 1 type --delay 50 forest_beyond");
    window.send("sleep 2");
    window.click([70, 224], "editor, hills*");
    window.send("key ctrl+z");
    settled("hills");
    window.send("key ctrl+y");
    settled("hills*");
    window.send("key ctrl+s");
    settled("hills");
    assert!(text().starts_with("// Mine.\n(\n    erosion: (steps: 60), // enough\n"), "{}", text());
    assert!(forest() < 0.4 && !text().contains("seed"), "{}", text());

    let by_hand = text().replace("60", "61");
    sandbox.write("hills.ron", "(erosion: (stps: 3))");
    settled("hills, with an error");
    sandbox.write("hills.ron", &by_hand);
    settled("hills");
    window.click([810, 22], "hills, seed 1");
    window.key("Escape", "paused");
    window.click([120, 204], "editor, hills");

    // It is as it was, with the edits on disk still to undo.
    window.send("sleep 1 key ctrl+z");
    settled("hills*, with an error");
    window.send("key ctrl+z");
    settled("hills*");
    until("the changes to be let go", || {
        window.click([50, 22], "");
        window.click([385, 268], "");
        window.send("sleep 1");
        window.title().ends_with("main menu")
    });
    assert_eq!(text(), by_hand);
    assert!(saves(&sandbox).is_empty());
}
