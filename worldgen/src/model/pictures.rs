//! A model's colour textures.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use glam::{Vec2, Vec3};
use gltf::{buffer, image::Source};
use image::imageops::FilterType;

use super::Picture;
use crate::{
    Grid,
    texture::{MipChain, mean_texel},
};

/// Larger textures are scaled down to this.
const MOST_TEXELS: u32 = 2048;

type Texels = Arc<MipChain<[u8; 4]>>;

/// Decodes each image once.
pub(super) struct Album<'a> {
    pub folder: &'a Path,
    pub buffers: &'a [buffer::Data],
    /// By the image's number, and whether it may have holes.
    pub known: BTreeMap<(usize, bool), Texels>,
}

impl Album<'_> {
    pub fn texels(&mut self, image: &gltf::Image<'_>, has_holes: bool) -> Result<Texels, String> {
        if let Some(texels) = self.known.get(&(image.index(), has_holes)) {
            return Ok(Arc::clone(texels));
        }
        let name = match image.source() {
            Source::Uri { uri, .. } if !uri.starts_with("data:") => {
                self.folder.join(uri).display().to_string()
            }
            _ => format!("number {}", image.index()),
        };
        let fault = |cause: String| format!("its texture {name} cannot be read: {cause}");
        let bytes = match image.source() {
            Source::Uri { uri, .. } => {
                let data = buffer::Data::from_source(buffer::Source::Uri(uri), Some(self.folder));
                data.map_err(|error| fault(error.to_string()))?.0
            }
            Source::View { view, .. } => self.buffers[view.buffer().index()]
                .get(view.offset()..view.offset().saturating_add(view.length()))
                .ok_or_else(|| fault("it reaches outside its data".into()))?
                .to_vec(),
        };
        let decoded = image::load_from_memory(&bytes).map_err(|error| fault(error.to_string()))?;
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
