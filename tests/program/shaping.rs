//! `--shape`, from the command line to the bot's feet.

use serde_json::json;

use crate::support::Sandbox;

const ISTHMUS: &str = "--seed 8 --shape order,void,order,life,order";

#[test]
fn info_gives_the_fields_and_what_is_waived() {
    let sandbox = Sandbox::new();
    let info = sandbox.json(&format!("info {ISTHMUS}"));
    let shape = &info["shape"];
    assert_eq!((&shape["core"], &shape["exit"]), (&json!([1, 5]), &json!([5, 0])));
    let [start, end] = ["start", "end"]
        .map(|name| serde_json::from_value::<[[[u8; 4]; 7]; 9]>(shape[name].clone()).unwrap());
    let is_snapped = |field: &[[[u8; 4]; 7]; 9]| {
        field.as_flattened().as_flattened().iter().all(|value| value % 85 == 0)
    };
    assert!(is_snapped(&end) && !is_snapped(&start));
    assert!(info["waived"].to_string().contains("water covers"));
    assert_eq!(info["shortfalls"], json!([]));
    assert_eq!(sandbox.json("info --seed 8").get("shape"), None);
}

#[test]
fn bad_passes_and_dead_ends_are_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.assert_refused("info --seed 1 --shape void,void,void,void,void", 1, "no way out");
    sandbox.assert_refused("info --seed 1 --shape life,void", 2, "takes 5 passes and not 2");
    sandbox.assert_refused("info --shape life,love,life,life,life", 2, "there is no pass `love`");
}

#[test]
fn check_passes_a_shaped_level() {
    let report = Sandbox::new().json("check --seeds 8 --shape order,void,order,life,order");
    assert_eq!(report, json!({ "seeds": 1, "failures": [] }));
}

#[test]
fn a_bot_walks_to_the_key_and_the_gate() {
    let sandbox = Sandbox::new();
    for level in [ISTHMUS, "--preset alpine --seed 5 --shape void,order,life,order,order"] {
        let walk = sandbox.json(&format!("walk {level} --route tour"));
        assert_eq!(walk["nodes_reached"], walk["nodes_total"], "{level}");
        assert_eq!([&walk["falls"], &walk["stuck"], &walk["breaches"]], [0; 3], "{level}");
    }
}
