//! Turns Talweg's meshes into glTF's: a primitive for each pattern, with the paint as vertex colours.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Vec2, Vec3};
use serde_json::json;
use talweg_worldgen::{Look, Mesh, Vertex, texture::Pattern};

use super::document::{Document, matt, picture};

const TEXELS: usize = 256;
/// What green leaves turn to in autumn, for each unit of their brightness.
const AUTUMN: Vec3 = Vec3::new(2.7, 1.3, 0.23);

pub struct Meshes<'a> {
    look: &'a Look,
    /// The index of each pattern's material.
    materials: BTreeMap<Option<u8>, usize>,
}

impl<'a> Meshes<'a> {
    pub fn new(look: &'a Look) -> Self {
        Self { look, materials: BTreeMap::new() }
    }

    /// Returns its index, or nothing if it has no triangles.
    pub fn add(
        &mut self,
        document: &mut Document,
        name: &str,
        mesh: &Mesh,
    ) -> Result<Option<usize>> {
        let mut parts = BTreeMap::<_, Vec<u32>>::new();
        for triangle in mesh.indices.chunks_exact(3) {
            let pattern = mesh.vertices[triangle[0] as usize].paint.pattern();
            parts.entry(pattern.map(|pattern| pattern as u8)).or_default().extend(triangle);
        }
        if parts.is_empty() {
            return Ok(None);
        }
        let vertices = || mesh.vertices.iter();
        let attributes = json!({
            "POSITION": document.positions(&Vec::from_iter(vertices().map(|it| it.position)))?,
            "NORMAL": document.attribute(&Vec::from_iter(vertices().map(|it| it.normal().to_array())))?,
            "TEXCOORD_0": document.attribute(&Vec::from_iter(vertices().map(|it| uv(it).to_array())))?,
            "COLOR_0": document.attribute(&Vec::from_iter(vertices().map(|it| self.colour(it).to_array())))?,
        });
        let primitive = |(pattern, indices): (_, Vec<u32>)| {
            let (material, indices) =
                (self.material(document, pattern)?, document.indices(&indices)?);
            Ok(json!({ "attributes": attributes, "indices": indices, "material": material }))
        };
        let primitives = parts.into_iter().map(primitive).collect::<Result<Vec<_>>>()?;
        document.add("meshes", &json!({ "name": name, "primitives": primitives })).map(Some)
    }

    fn colour(&self, vertex: &Vertex) -> Vec3 {
        let (albedo, palette) = (vertex.paint.albedo(), &self.look.palette);
        let turned = albedo.dot(Vec3::new(0.2126, 0.7152, 0.0722)) * AUTUMN;
        // A pattern's brightness is a half on the whole.
        let colour = match vertex.paint.pattern() {
            None => albedo,
            Some(Pattern::Rock) => 2.0 * albedo * Vec3::from(palette.rock.0),
            Some(Pattern::Broadleaf | Pattern::SmallLeaf | Pattern::Frond) => {
                2.0 * albedo.lerp(turned, palette.autumn)
            }
            Some(_) => 2.0 * albedo,
        };
        colour.clamp(Vec3::ZERO, Vec3::ONE)
    }

    fn material(&mut self, document: &mut Document, number: Option<u8>) -> Result<usize> {
        if let Some(&known) = self.materials.get(&number) {
            return Ok(known);
        }
        let mut material = matt("plain", None);
        if let Some(pattern) = number.map(|number| Pattern::ALL[usize::from(number)]) {
            let (has_holes, chain) =
                (pattern.is_foliage(), pattern.texture(self.look.texture_seed, TEXELS));
            let png = picture([TEXELS; 2], |column, row| {
                let [brightness, _, _, covered] = chain.0[0][(column, row)];
                (Vec3::splat(f32::from(brightness) / 255.0), if has_holes { covered } else { 255 })
            })?;
            let texture = document.texture(&png, !has_holes)?;
            material = matt(&format!("{pattern:?}").to_lowercase(), Some(texture));
            if has_holes {
                (material["alphaMode"], material["doubleSided"]) = ("MASK".into(), true.into());
            }
        }
        let index = document.add("materials", &material)?;
        self.materials.insert(number, index);
        Ok(index)
    }
}

/// Rock has no coordinates of its own, so it is laid on from a slant, which no common face lies along.
fn uv(vertex: &Vertex) -> Vec2 {
    let Vec3 { x, y, z } = vertex.position;
    match vertex.paint.pattern() {
        Some(Pattern::Rock) => 0.3 * Vec2::new(x + 0.7 * z, y + 0.7 * z),
        _ => vertex.uv(),
    }
}
