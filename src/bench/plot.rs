//! Draws a workload's series as lines.

use embedded_graphics::prelude::Point;
use glam::Vec2;
use image::RgbImage;
use serde::{Deserialize, Serialize};
use talweg_worldgen::{Lattice, map::Colour};

use crate::legend::{INK, Sheet, round_below};

const SIZE: Vec2 = Vec2::new(760.0, 420.0);
const MARGIN: Vec2 = Vec2::new(70.0, 50.0);
const COLOURS: [Colour; 3] = [[200, 70, 30], [30, 100, 180], [150, 150, 150]];

/// Lines that start from zero on both axes.
#[derive(Serialize, Deserialize)]
pub struct Plot {
    /// What goes across, and what goes up.
    pub axes: [String; 2],
    pub lines: Vec<(String, Vec<[f64; 2]>)>,
}

impl Plot {
    pub fn new<const N: usize>(axes: [&str; 2], lines: [(&str, Vec<[f64; 2]>); N]) -> Self {
        Self {
            axes: axes.map(String::from),
            lines: lines.map(|(name, points)| (name.into(), points)).into(),
        }
    }

    /// Each value of a flight against the metres flown.
    pub fn along(values: &[f64], step_m: f32) -> Vec<[f64; 2]> {
        (0..)
            .zip(values)
            .map(|(frame, &value)| [f64::from(frame) * f64::from(step_m), value])
            .collect()
    }

    pub fn draw(&self) -> RgbImage {
        let point = |&[x, y]: &[f64; 2]| Vec2::new(x as f32, y as f32);
        let most = self
            .lines
            .iter()
            .flat_map(|line| &line.1)
            .map(point)
            .fold(Vec2::splat(1e-6), Vec2::max);
        let place =
            |at: Vec2| MARGIN + SIZE * Vec2::new(at.x / most.x, 1.0 - at.y / (1.05 * most.y));
        let whole = (SIZE + 2.0 * MARGIN + Vec2::X * 130.0).as_uvec2();
        let paper = RgbImage::from_pixel(whole.x, whole.y, image::Rgb([246, 244, 238]));
        let mut sheet = Sheet::on(
            paper,
            Lattice::square(Vec2::ZERO, 1, 1.0),
            Point::new((SIZE.x + MARGIN.x) as i32 + 20, 70),
        );
        let words = |sheet: &mut Sheet, text: &str, at: Vec2| {
            sheet.text(text, at.as_ivec2().to_array().into(), INK)
        };
        for (axis, across, nudge) in
            [(0, Vec2::Y, Vec2::new(-8.0, 20.0)), (1, Vec2::X, Vec2::new(-60.0, 4.0))]
        {
            let step = round_below(most[axis] / 4.0);
            for value in (0u8..).map(|it| f32::from(it) * step).take_while(|&it| it <= most[axis]) {
                let start = (1.0 - across) * value;
                sheet.line(
                    [start, start + across * most * Vec2::new(1.0, 1.05)].map(place),
                    [215, 213, 205],
                    1,
                );
                words(
                    &mut sheet,
                    &format!("{}", (f64::from(value) * 1e4).round() / 1e4),
                    place(start) + nudge,
                );
            }
        }
        words(&mut sheet, &self.axes[0], MARGIN + SIZE * Vec2::new(0.45, 1.0) + Vec2::Y * 40.0);
        words(&mut sheet, &self.axes[1], Vec2::new(10.0, 30.0));
        for ((name, points), colour) in self.lines.iter().zip(COLOURS) {
            sheet.line(points.iter().map(point).map(place), colour, 2);
            sheet.key(colour, name);
        }
        sheet.into_picture()
    }
}
