//! Runs seeded cases, none of which may panic or hang. The program's own tests use this file too.
//!
//! `TALWEG_CASES=100..600` runs those cases in place of the usual ones.

use std::{
    ops::Range,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use super::Seed;

/// A case that takes longer than this has hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// Those that `TALWEG_CASES` names, or else the usual ones.
pub(crate) fn cases(usual: Range<i64>) -> Range<i64> {
    std::env::var("TALWEG_CASES").map_or(usual, |text| {
        let (first, end) = text.split_once("..").expect("TALWEG_CASES is a range such as 0..500");
        first.parse().unwrap()..end.parse().unwrap()
    })
}

/// Tries each case, and returns the share for which `work` gives true. None may panic or hang.
pub(crate) fn share_that_works<T: Clone + Send + 'static>(
    usual: Range<i64>,
    draw: impl Fn(Seed) -> (T, String),
    work: fn(&T) -> bool,
) -> f32 {
    let cases = cases(usual);
    let (mut worked, mut panicked) = (0, Vec::new());
    for case in cases.clone() {
        let ((input, description), (sender, outcome)) = (draw(Seed(case)), mpsc::channel());
        std::thread::spawn(move || sender.send(work(&input)));
        match outcome.recv_timeout(PATIENCE) {
            Ok(works) => worked += u32::from(works),
            Err(RecvTimeoutError::Timeout) => panic!("case {case} hangs:{description}"),
            Err(RecvTimeoutError::Disconnected) => {
                println!("case {case} panicked:{description}");
                panicked.push(case);
            }
        }
    }
    assert_eq!(panicked, [0; 0], "these cases panicked");
    println!("{worked} of the cases {cases:?} work");
    worked as f32 / cases.count() as f32
}
