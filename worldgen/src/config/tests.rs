use super::*;
use crate::{Catalogued, Preset};

fn error(text: &str) -> String {
    Preset::parse("hills.ron", text).unwrap_err().to_string()
}

#[test]
fn a_value_out_of_range_is_named_with_its_place() {
    assert_eq!(
        error("(\n  erosion: (steps: -5),\n)"),
        "hills.ron:2:20: erosion.steps is -5; it must be a whole number from 0 to 10000"
    );
    assert_eq!(
        error("Preset(\r\n  // é\r\n  relief: (gain: /* high */ 7),\r\n)"),
        "hills.ron:3:29: relief.gain is 7; it must be from 0 to 0.9"
    );
}

#[test]
fn values_that_are_no_number_are_refused() {
    for value in ["NaN", "inf", "-inf", "1e60", "\"tall\"", "true"] {
        let message = error(&format!("(relief: (amplitude_m: {value}))"));
        let expected = format!("hills.ron:1:24: relief.amplitude_m is {value}; it must be from");
        assert!(message.starts_with(&expected), "{message}");
    }
}

#[test]
fn a_vast_region_may_not_be_filled_with_creeks() {
    let text =
        |cell_m| format!("(region: (cells: 8192, cell_size_m: {cell_m}), water: (source_ha: 5))");
    assert!(Preset::parse("wide", &text(8)).is_ok());
    let expected =
        "water.source_ha is 5; it must be at least 7080 in a region of 8192 cells of 64 m";
    assert!(error(&text(64)).ends_with(expected), "{}", error(&text(64)));
}

#[test]
fn a_misspelt_field_gets_a_suggestion() {
    assert_eq!(
        error("(relief: (\n    amplitude: 5,\n))"),
        "hills.ron:2:5: there is no field `amplitude`; did you mean `amplitude_m`?"
    );
}

#[test]
fn broken_syntax_has_its_line() {
    assert!(error("(\n relief: (gain: 0.5\n octaves: 3))").starts_with("hills.ron:3:"));
    assert!(error("() ()").starts_with("hills.ron:1:"));
    assert!(error("(relief: (gain: 0.5, gain: 0.4))").contains("duplicate field"));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "// Höhen\r\n(window: (depth_m: 700, width_m: 6e2,),)\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hills.ron");
    for bytes in [text.into(), format!("\u{feff}{text}").into_bytes(), utf16, latin1] {
        std::fs::write(&path, bytes).unwrap();
        let preset = Preset::read(&path).unwrap();
        assert_eq!((preset.window.width_m, preset.window.depth_m), (600.0, 700.0));
        assert_eq!(preset.relief, Preset::default().relief);
    }
    std::fs::write(&path, vec![b' '; MAX_FILE_BYTES as usize + 1]).unwrap();
    assert!(Preset::read(&path).unwrap_err().cause.contains("1 MiB"));
}

#[test]
fn the_annotated_printout_reads_back_the_same() {
    let preset = Preset::find("alpine").unwrap();
    let text = preset.annotated();
    assert!(
        text.contains("// [metres, a power of two from 1 to 64]\n        cell_size_m: 8.0,"),
        "{text}"
    );
    assert_eq!(Preset::parse("printout", &text), Ok(preset));
}

#[test]
fn fields_can_be_changed_by_path() {
    let with =
        |path: &str, value: &str| Preset::default().with("--set", &[(path.into(), value.into())]);
    assert_eq!(with("erosion.steps", "7").unwrap().erosion.steps, 7);
    assert_eq!(
        with("erosion.step", "7").unwrap_err().to_string(),
        "--set: there is no field `step`; did you mean `steps`?"
    );
    assert!(
        with("erosion.steps", "1.5")
            .unwrap_err()
            .to_string()
            .starts_with("--set: erosion.steps is 1.5;")
    );
}

#[test]
fn a_file_of_only_comments_is_the_default_and_a_decimal_comma_is_named() {
    assert_eq!(Preset::parse("empty", "// nothing yet\n"), Ok(Preset::default()));
    assert!(error("(relief: (gain: 0,5))").ends_with("decimals are written with a point"));
}

#[test]
fn a_comment_ends_at_any_kind_of_line_end() {
    let folder = tempfile::tempdir().unwrap();
    for end in ["\n", "\r\n", "\r"] {
        let path = folder.path().join("hills.ron");
        std::fs::write(&path, ["// Hills.", "(erosion: (steps: 7))"].join(end)).unwrap();
        assert_eq!(crate::Preset::read(&path).unwrap().erosion.steps, 7, "{end:?}");
    }
}
