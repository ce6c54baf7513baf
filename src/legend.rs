//! Lays a map out on a sheet, with its legend, its scale and marks.

use std::convert::Infallible;

use embedded_graphics::{
    mono_font::{MonoTextStyle, iso_8859_1::FONT_9X15},
    pixelcolor::Rgb888,
    prelude::*,
    primitives::{Circle, Polyline, PrimitiveStyle, PrimitiveStyleBuilder, Rectangle},
    text::Text,
};
use glam::Vec2;
use image::{Rgb, RgbImage};
use talweg_worldgen::{
    Lattice, Rect,
    map::{Colour, Map, colour_at},
};

const PANEL_WIDTH: u32 = 256;
const LEAST_HEIGHT: u32 = 560;
const LINE: i32 = 18;
const LEGEND_STEP: i32 = 40;
pub const INK: Rgb888 = Rgb888::new(25, 25, 30);

pub struct Sheet {
    picture: RgbImage,
    lattice: Lattice,
    /// Where the next line of the panel goes.
    pen: Point,
}

/// A picture with a line of words along its foot.
pub fn captioned(picture: RgbImage, words: &str) -> RgbImage {
    let (width, foot) = (picture.width(), picture.height() as i32 - LINE);
    let mut sheet = Sheet::on(picture, Lattice::centred(1, 1.0), Point::zero());
    sheet.fill(Point::new(0, foot), Size::new(width, LINE as u32), INK);
    sheet.text(words, Point::new(6, foot + 13), Rgb888::WHITE);
    sheet.picture
}

/// The greatest of 1, 2 or 5 times a power of ten that is at most this.
pub fn round_below(most: f32) -> f32 {
    let decade = 10f32.powf(most.log10().floor());
    [5.0, 2.0].into_iter().map(|n| n * decade).find(|&it| it <= most).unwrap_or(decade)
}

impl Sheet {
    /// A picture with a pixel for each point of a lattice, whose keys begin at `pen`.
    pub fn on(picture: RgbImage, lattice: Lattice, pen: Point) -> Self {
        Self { picture, lattice, pen }
    }

    pub fn new(map: &Map, lattice: &Lattice, heading: &[&str]) -> Self {
        let (width, height) = (lattice.columns as u32, lattice.rows as u32);
        let picture = RgbImage::from_fn(width + PANEL_WIDTH, height.max(LEAST_HEIGHT), |x, y| {
            Rgb(if x < width && y < height {
                map.pixels[(x as usize, y as usize)]
            } else {
                [246, 244, 238]
            })
        });
        let mut sheet = Self::on(picture, *lattice, Point::zero());
        let mut at = Point::new(width as i32 + 18, 30);
        for line in heading.iter().chain(&["", map.title]) {
            sheet.text(line, at, INK);
            at.y += LINE;
        }
        sheet.pen = at;
        if map.is_categorical {
            map.legend.iter().for_each(|(meaning, colour)| sheet.key(*colour, meaning));
        } else {
            sheet.pen = sheet.legend(map, at);
        }
        sheet.scale(sheet.pen + Point::new(0, 2 * LINE));
        sheet.pen.y += 6 * LINE;
        sheet
    }

    pub fn outline(&mut self, area: &Rect) {
        let frame = Rectangle::with_corners(self.pixel(area.min), self.pixel(area.max));
        self.paint(&frame.into_styled(PrimitiveStyle::with_stroke(INK, 1)));
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, [r, g, b]: Colour, width: u32) {
        let pixels: Vec<_> = points.into_iter().map(|point| self.pixel(point)).collect();
        self.paint(
            &Polyline::new(&pixels)
                .into_styled(PrimitiveStyle::with_stroke(Rgb888::new(r, g, b), width)),
        );
    }

    /// Adds a colour and its meaning to the panel.
    pub fn key(&mut self, [r, g, b]: Colour, meaning: &str) {
        self.fill(self.pen - Point::new(0, 10), Size::new(24, 12), Rgb888::new(r, g, b));
        self.text(meaning, self.pen + Point::new(34, 0), INK);
        self.pen.y += LINE;
    }

    pub fn mark(&mut self, point: Vec2, label: &str) {
        let style = PrimitiveStyleBuilder::new()
            .fill_color(Rgb888::WHITE)
            .stroke_color(INK)
            .stroke_width(2)
            .build();
        let at = self.pixel(point);
        self.paint(&Circle::with_center(at, 9).into_styled(style));
        self.fill(
            at + Point::new(8, -8),
            Size::new(9 * label.len() as u32 + 4 * u32::from(!label.is_empty()), 16),
            Rgb888::WHITE,
        );
        self.text(label, at + Point::new(10, 4), INK);
    }

    pub fn into_picture(self) -> RgbImage {
        self.picture
    }

    /// Draws the colours with the highest on top, and returns the point below them.
    fn legend(&mut self, map: &Map, top: Point) -> Point {
        let bottom = top + Point::new(0, (map.legend.len() as i32 - 1) * LEGEND_STEP);
        for up in 0..=bottom.y - top.y {
            let [r, g, b] = colour_at(&map.legend, up as f32 / LEGEND_STEP as f32);
            self.fill(bottom - Point::new(0, up), Size::new(24, 1), Rgb888::new(r, g, b));
        }
        for (index, (label, _)) in (0..).zip(&map.legend) {
            self.text(label, bottom + Point::new(34, 4 - index * LEGEND_STEP), INK);
        }
        bottom
    }

    /// The longest bar of a round length that fits the panel.
    fn scale(&mut self, at: Point) {
        let length_m = round_below((PANEL_WIDTH - 40) as f32 * self.lattice.spacing_m);
        self.fill(at, Size::new((length_m / self.lattice.spacing_m).round() as u32, 4), INK);
        self.text(&format!("{length_m} m\nnorth is up"), at + Point::new(0, LINE + 2), INK);
    }

    fn pixel(&self, point: Vec2) -> Point {
        ((point - self.lattice.origin) / self.lattice.spacing_m)
            .round()
            .as_ivec2()
            .to_array()
            .into()
    }

    fn fill(&mut self, corner: Point, size: Size, colour: Rgb888) {
        self.paint(&Rectangle::new(corner, size).into_styled(PrimitiveStyle::with_fill(colour)));
    }

    pub fn text(&mut self, text: &str, at: Point, colour: Rgb888) {
        self.paint(&Text::new(text, at, MonoTextStyle::new(&FONT_9X15, colour)));
    }

    fn paint(&mut self, shape: &impl Drawable<Color = Rgb888>) {
        let Ok(_) = shape.draw(self);
    }
}

impl OriginDimensions for Sheet {
    fn size(&self) -> Size {
        self.picture.dimensions().into()
    }
}

impl DrawTarget for Sheet {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            if let Some(pixel) = self.picture.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                *pixel = Rgb([colour.r(), colour.g(), colour.b()]);
            }
        }
        Ok(())
    }
}
