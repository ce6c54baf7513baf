//! Builds a GLB. Its binary part goes to a scratch file as it comes, so only the JSON is held.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufWriter, Seek, Write},
    path::Path,
};

use anyhow::{Context, Result};
use glam::Vec3;
use image::{ColorType, ImageFormat};
use serde_json::{Value, json};
use talweg_worldgen::Grid;

use crate::output;

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The codes that glTF takes from OpenGL.
const ARRAY_BUFFER: u32 = 34_962;
const ELEMENT_ARRAY_BUFFER: u32 = 34_963;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const REPEAT: u32 = 10_497;
const CLAMP_TO_EDGE: u32 = 33_071;

pub struct Document {
    binary: BufWriter<File>,
    length: usize,
    /// The items of each of the document's arrays, as JSON with commas between, and their count.
    arrays: BTreeMap<&'static str, (Vec<u8>, usize)>,
    roots: Vec<usize>,
    pub has_instancing: bool,
}

impl Document {
    pub fn new(scratch: &Path) -> Result<Self> {
        let binary = BufWriter::new(tempfile::tempfile_in(scratch)?);
        let (arrays, roots) = Default::default();
        let mut document = Self { binary, length: 0, arrays, roots, has_instancing: false };
        for wrap in [CLAMP_TO_EDGE, REPEAT] {
            let sampler = json!({ "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": wrap, "wrapT": wrap });
            document.add("samplers", &sampler)?;
        }
        Ok(document)
    }

    /// Adds an item to one of the arrays, and returns its index.
    pub fn add(&mut self, array: &'static str, item: &Value) -> Result<usize> {
        let (text, count) = self.arrays.entry(array).or_default();
        text.extend((*count > 0).then_some(b','));
        serde_json::to_writer(text, item)?;
        *count += 1;
        Ok(*count - 1)
    }

    /// Puts some nodes into the scene, under one name.
    pub fn group(&mut self, name: &str, children: &[usize]) -> Result<()> {
        if !children.is_empty() {
            let node = self.add("nodes", &json!({ "name": name, "children": children }))?;
            self.roots.push(node);
        }
        Ok(())
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> Result<usize> {
        let mut view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": bytes.len() });
        target.into_iter().for_each(|target| view["target"] = target.into());
        let padding = &[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()];
        [bytes, padding].iter().try_for_each(|part| self.binary.write_all(part))?;
        self.length += bytes.len() + padding.len();
        self.add("bufferViews", &view)
    }

    fn floats<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        target: Option<u32>,
    ) -> Result<Value> {
        let view = self.view(bytemuck::cast_slice(values.as_flattened()), target)?;
        let kind = format!("VEC{N}");
        Ok(
            json!({ "bufferView": view, "componentType": FLOAT, "count": values.len(), "type": kind }),
        )
    }

    /// Adds a value for each vertex. This and the next three return the accessor's index.
    pub fn attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> Result<usize> {
        let accessor = self.floats(values, Some(ARRAY_BUFFER))?;
        self.add("accessors", &accessor)
    }

    pub fn per_instance<const N: usize>(&mut self, values: &[[f32; N]]) -> Result<usize> {
        let accessor = self.floats(values, None)?;
        self.add("accessors", &accessor)
    }

    pub fn positions(&mut self, points: &[Vec3]) -> Result<usize> {
        let mut accessor = self.floats::<3>(bytemuck::cast_slice(points), Some(ARRAY_BUFFER))?;
        accessor["min"] = json!(points.iter().copied().fold(Vec3::MAX, Vec3::min));
        accessor["max"] = json!(points.iter().copied().fold(Vec3::MIN, Vec3::max));
        self.add("accessors", &accessor)
    }

    pub fn indices(&mut self, indices: &[u32]) -> Result<usize> {
        let view = self.view(bytemuck::cast_slice(indices), Some(ELEMENT_ARRAY_BUFFER))?;
        let accessor = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        self.add("accessors", &accessor)
    }

    /// Adds a PNG, and returns its texture's index.
    pub fn texture(&mut self, png: &[u8], repeats: bool) -> Result<usize> {
        let view = self.view(png, None)?;
        let image = self.add("images", &json!({ "bufferView": view, "mimeType": "image/png" }))?;
        self.add("textures", &json!({ "source": image, "sampler": u8::from(repeats) }))
    }

    pub fn finish(self, path: &Path) -> Result<()> {
        let mut head = json!({
            "asset": { "version": "2.0", "generator": concat!("Talweg ", env!("CARGO_PKG_VERSION")) },
            "scene": 0,
            "scenes": [{ "name": "level", "nodes": self.roots }],
            "buffers": [{ "byteLength": self.length }],
        });
        if self.has_instancing {
            head["extensionsUsed"] = json!([INSTANCING]);
        }
        let mut text = serde_json::to_vec(&head)?;
        // The arrays go inside its closing brace.
        text.pop();
        for (name, (items, _)) in self.arrays {
            write!(text, ",\"{name}\":[")?;
            text.extend(items.into_iter().chain(*b"]"));
        }
        text.push(b'}');
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |length: usize| u32::try_from(length).map(u32::to_le_bytes);
        let total = word(28 + text.len() + self.length).context("a GLB ends at 4.3 GB")?;
        let mut binary = self.binary.into_inner()?;
        binary.rewind()?;
        output::write_file(path, |file| {
            file.write_all(
                [*b"glTF", word(2)?, total, word(text.len())?, *b"JSON"].as_flattened(),
            )?;
            file.write_all(&text)?;
            file.write_all([word(self.length)?, *b"BIN\0"].as_flattened())?;
            std::io::copy(&mut binary, file)?;
            Ok(())
        })
    }
}

/// A PNG of linear colours, with their alpha.
pub fn picture(size: [usize; 2], texel: impl Fn(usize, usize) -> (Vec3, u8)) -> Result<Vec<u8>> {
    static SRGB: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        let encoded = |linear: f32| match linear {
            ..0.003_130_8 => 12.92 * linear,
            _ => 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055,
        };
        (0..4096u16).map(|step| (255.0 * encoded(f32::from(step) / 4095.0) + 0.5) as u8).collect()
    });
    png(&Grid::from_fn(size[0], size[1], |column, row| {
        let (linear, alpha) = texel(column, row);
        let [r, g, b] = linear.to_array().map(|it| SRGB[((it * 4095.0 + 0.5) as usize).min(4095)]);
        [r, g, b, alpha]
    }))
}

/// A PNG of sRGB texels.
pub fn png(texels: &Grid<[u8; 4]>) -> Result<Vec<u8>> {
    let (mut png, bytes) = (std::io::Cursor::new(Vec::new()), texels.cells().as_flattened());
    let (width, height, kind) = (texels.width() as u32, texels.height() as u32, ColorType::Rgba8);
    image::write_buffer_with_format(&mut png, bytes, width, height, kind, ImageFormat::Png)?;
    Ok(png.into_inner())
}

/// A surface with no shine.
pub fn matt(name: &str, texture: Option<usize>) -> Value {
    let mut surface = json!({ "metallicFactor": 0, "roughnessFactor": 0.9 });
    texture.into_iter().for_each(|index| surface["baseColorTexture"] = json!({ "index": index }));
    json!({ "name": name, "pbrMetallicRoughness": surface })
}
