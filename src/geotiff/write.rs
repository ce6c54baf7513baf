//! Writes one band, a strip at a time.

use std::path::Path;

use anyhow::{Result, ensure};
use talweg_worldgen::Grid;
use tiff::{
    encoder::{
        TiffEncoder, TiffValue,
        colortype::{ColorType, Gray32Float},
    },
    tags::Tag,
};

use super::Placement;
use crate::output;

/// Writes a whole grid as float32.
pub fn write(path: &Path, grid: &Grid<f32>, placement: &Placement) -> Result<()> {
    let strips = grid.cells().chunks(64 * grid.width()).map(<[f32]>::to_vec);
    write_strips::<Gray32Float>(path, [grid.width(), grid.height()], placement, None, strips)
}

/// Writes strips of whole rows, all but the last of which have the same length.
pub fn write_strips<C: ColorType>(
    path: &Path,
    [width, height]: [usize; 2],
    placement: &Placement,
    no_data: Option<f32>,
    strips: impl Iterator<Item = Vec<C::Inner>>,
) -> Result<()>
where
    [C::Inner]: TiffValue,
{
    output::write_file(path, |file| {
        let mut encoder = TiffEncoder::new(file)?;
        let mut image = encoder.new_image::<C>(width as u32, height as u32)?;
        let tags = image.encoder();
        let numbers = [
            (Tag::ModelPixelScaleTag, &placement.pixel_scale),
            (Tag::ModelTiepointTag, &placement.tie_points),
            (Tag::ModelTransformationTag, &placement.transformation),
            (Tag::GeoDoubleParamsTag, &placement.key_numbers),
        ];
        for (tag, values) in numbers.into_iter().filter(|(_, values)| !values.is_empty()) {
            tags.write_tag::<&[f64]>(tag, values)?;
        }
        if !placement.keys.is_empty() {
            tags.write_tag::<&[u16]>(Tag::GeoKeyDirectoryTag, &placement.keys)?;
        }
        if !placement.key_text.is_empty() {
            tags.write_tag(Tag::GeoAsciiParamsTag, &*placement.key_text)?;
        }
        if let Some(value) = no_data {
            tags.write_tag(Tag::GdalNodata, &*value.to_string())?;
        }
        for (number, strip) in strips.enumerate() {
            if number == 0 {
                image.rows_per_strip((strip.len() / width) as u32)?;
            }
            image.write_strip(&strip)?;
        }
        ensure!(image.next_strip_sample_count() == 0, "its rows ended early");
        Ok(image.finish()?)
    })
}
