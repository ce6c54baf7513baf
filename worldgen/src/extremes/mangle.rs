//! Feeds each of our own parsers texts and bytes that are nearly right.

use std::panic::catch_unwind;

use super::{cases::cases, draw::pick};
use crate::{
    Catalogued, Document, Palette, Preset, Seed,
    config::{edited, has},
    discovery::{Discovery, Memory},
    kit::Kit,
    seed::Dice,
    species::{Recipe, Species},
};

/// How many texts each case tries.
const TRIES: i64 = 40;

/// Pieces of the syntax of RON and of L-systems, and what trips up the slicing of text.
const SNIPPETS: [&str; 28] = [
    "(",
    ")",
    "[",
    "]",
    ",",
    ":",
    "\"",
    "'",
    "\\",
    "//",
    "/*",
    "*/",
    "r#\"",
    "\n",
    "é",
    "🏔",
    "\u{feff}",
    "\0",
    "-",
    "1e39",
    "NaN",
    "..",
    "->",
    "0",
    "99999999999999999999",
    "None",
    "#![enable(x)]",
    "A",
];

fn mangled(text: &str, dice: &mut Dice) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    for _ in 0..1 + (3.0 * dice.unit()) as u8 {
        let start = (dice.unit() * letters.len() as f32) as usize;
        let end = (start + *pick(&[0, 0, 1, 1, 3, 12, 1 << 20], dice)).min(letters.len());
        let with = match (4.0 * dice.unit()) as u8 {
            0 => String::new(),
            1 => String::from_iter(&letters[start..end]).repeat(2),
            _ => pick(&SNIPPETS, dice).repeat(*pick(&[1, 1, 1, 2, 3000], dice)),
        };
        letters.splice(start..end, with.chars());
    }
    letters.into_iter().collect()
}

/// Tries `work` on mangled copies of some texts, and returns how many it took and how many it refused.
fn fuzz(texts: &[String], work: fn(&str) -> bool) -> [usize; 2] {
    let mut counts = [0; 2];
    for case in cases(0..10).flat_map(|case| case * TRIES..(case + 1) * TRIES) {
        let mut dice = Dice::new(Seed(case));
        let text = mangled(pick::<String>(texts, &mut dice), &mut dice);
        let is_taken = catch_unwind(|| work(&text)).unwrap_or_else(|_| panic!("on {text:?}"));
        counts[usize::from(!is_taken)] += 1;
    }
    counts
}

fn built_in<T: Catalogued>() -> Vec<String> {
    T::BUILT_IN.iter().map(|(_, text)| (*text).into()).collect()
}

#[test]
fn no_mangled_preset_panics_and_an_edit_of_one_that_reads_still_does() {
    let counts = fuzz(&built_in::<Preset>(), |text| {
        let is_read = Preset::parse("it", text).is_ok();
        let after = edited(text, "erosion.rock.slides", "7");
        assert!(
            !is_read
                || has(&after, "erosion.rock.slides")
                    && Preset::parse("it", &after).unwrap().erosion.rock.slides == 7
        );
        is_read
    });
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}

#[test]
fn no_mangled_species_palette_or_kit_panics() {
    let grows = |text: &str| {
        let grown = |species| Recipe { species: &species, variant: 0, height_m: 1.0 }.mesh(1);
        Species::parse("it", text).map(grown).is_ok()
    };
    let counts = [
        fuzz(&built_in::<Species>(), grows),
        fuzz(&built_in::<Palette>(), |text| Palette::parse("it", text).is_ok()),
        fuzz(&built_in::<Kit>(), |text| Kit::parse("it", text).is_ok()),
    ];
    assert!(counts.as_flattened().iter().all(|&count| count > 0), "{counts:?}");
}

#[test]
fn no_mangled_memory_of_a_map_panics() {
    let (level, mut known) = (&*crate::tests::VALLEY, Discovery::from(&Memory::default()));
    known.look(level, level.spawn);
    let counts = fuzz(&[ron::to_string(&Memory::from(&known)).unwrap()], |text| {
        let level = &*crate::tests::VALLEY;
        ron::from_str::<Memory>(text)
            .map(|memory| Discovery::from(&memory).look(level, level.spawn))
            .is_ok()
    });
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}
