//! A model's colour textures.

use std::{collections::BTreeMap, io::Cursor, sync::Arc};

use glam::{Vec2, Vec3};
use gltf::image::Source;
use image::{
    DynamicImage, ImageError, ImageReader, Limits, error::LimitErrorKind, imageops::FilterType,
};

use super::{Picture, files::Files, limits::LONGEST_SIDE};
use crate::{
    Grid,
    texture::{MipChain, mean_texel},
};

/// Larger textures are scaled down to this.
const MOST_TEXELS: u32 = 2048;

type Texels = Arc<MipChain<[u8; 4]>>;

/// Decodes each image once.
pub(super) struct Album<'a> {
    pub files: &'a Files,
    /// By the image's number, and whether it may have holes.
    pub known: BTreeMap<(usize, bool), Texels>,
}

impl Album<'_> {
    pub fn texels(&mut self, image: &gltf::Image<'_>, has_holes: bool) -> Result<Texels, String> {
        if let Some(texels) = self.known.get(&(image.index(), has_holes)) {
            return Ok(Arc::clone(texels));
        }
        let (uri, decoded) = match image.source() {
            Source::Uri { uri, .. } => {
                (Some(uri), self.files.fetch(uri).and_then(|it| decode(&it)))
            }
            Source::View { view, .. } => {
                let span = view.offset()..view.offset().saturating_add(view.length());
                let bytes = self.files.buffers[view.buffer().index()].get(span);
                (None, bytes.ok_or("reaches outside its data".into()).and_then(decode))
            }
        };
        let name = self.files.name(uri, image.index());
        let decoded = decoded.map_err(|cause| format!("its texture {name} {cause}"))?;
        let side = decoded.width().max(decoded.height()).next_power_of_two().min(MOST_TEXELS);
        let square = decoded.resize_exact(side, side, FilterType::Triangle).into_rgba8();
        let texel = |&image::Rgba([red, green, blue, alpha])| {
            [red, green, blue, if has_holes { alpha } else { 255 }]
        };
        let finest =
            Grid::from_cells(side as usize, side as usize, square.pixels().map(texel).collect());
        let texels = Arc::new(MipChain::new(finest, mean_texel));
        self.known.insert((image.index(), has_holes), Arc::clone(&texels));
        Ok(texels)
    }
}

fn decode(bytes: &[u8]) -> Result<DynamicImage, String> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    let attempt = || {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        reader.limits(limits);
        reader.decode()
    };
    attempt().map_err(|error| match error {
        ImageError::Limits(error) if error.kind() == LimitErrorKind::DimensionError => {
            format!("is larger than the limit of {LONGEST_SIDE} pixels a side")
        }
        error => format!("cannot be read: {error}"),
    })
}

impl Picture {
    /// Its linear colour at a vertex's texture coordinates.
    pub(super) fn colour_at(&self, uv: Vec2) -> Vec3 {
        let finest = &self.texels.0[0];
        let place = (uv * self.uv_scale).rem_euclid(Vec2::ONE) * finest.width() as f32;
        let [column, row] = place.to_array().map(|at| (at as usize).min(finest.width() - 1));
        let [red, green, blue, _] = finest[(column, row)];
        Vec3::from([red, green, blue].map(|byte| libm::powf(f32::from(byte) / 255.0, 2.2)))
    }
}
