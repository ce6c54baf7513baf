//! Compares small shots with reference pictures, as the eye would.
//!
//! After a change that is meant to show, look at the new pictures that a failure names, and copy
//! them over those in `tests/pictures`.

use std::path::Path;

use image::{Rgb32FImage, imageops};

use crate::support::Sandbox;

/// How far the worst hundredth of the pixels may be off, once blurred, in steps of 255.
const TOLERANCE: f32 = 7.0;

/// Brightness and two opposing pairs of colours, with no detail finer than the eye takes in.
fn as_seen(path: &Path) -> Rgb32FImage {
    let picture = image::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut seen = imageops::blur(&picture.into_rgb32f(), 1.0);
    for pixel in seen.pixels_mut() {
        let [red, green, blue] = pixel.0.map(|share| 255.0 * share);
        pixel.0 = [
            0.3 * red + 0.59 * green + 0.11 * blue,
            0.7 * (red - green),
            0.25 * (red + green) - 0.5 * blue,
        ];
    }
    seen
}

fn assert_as_on_record(name: &str, words: &str) {
    let (sandbox, file) = (Sandbox::new(), format!("{name}.png"));
    sandbox
        .run(&format!("shot {words} --size 256x144 --quality low --adapter llvmpipe --out {file}"));
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&file);
    std::fs::copy(sandbox.path(&file), &kept).unwrap();

    let reference =
        as_seen(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures").join(&file));
    let distance =
        |(a, b): (&image::Rgb<f32>, &image::Rgb<f32>)| glam::Vec3::from(a.0).distance(b.0.into());
    let mut errors: Vec<_> =
        as_seen(&kept).pixels().zip(reference.pixels()).map(distance).collect();
    let shown = errors.iter().map(|error| (error * 8.0) as u8).collect();
    image::GrayImage::from_vec(256, 144, shown)
        .unwrap()
        .save(kept.with_extension("difference.png"))
        .unwrap();
    errors.sort_by(f32::total_cmp);
    let worst = errors[errors.len() * 99 / 100];
    assert!(worst < TOLERANCE, "{} is {worst} off; its difference lies beside it", kept.display());
}

#[test]
fn the_spawn_at_noon_looks_as_on_record() {
    assert_as_on_record("spawn", "--seed 1 --view spawn --time 12:00");
}

#[test]
fn the_air_at_dawn_looks_as_on_record() {
    assert_as_on_record("aerial", "--seed 1 --view aerial --time 06:30");
}

#[test]
fn the_creek_by_night_looks_as_on_record() {
    assert_as_on_record("creek", "--seed 1 --view creek --time 23:00");
}
