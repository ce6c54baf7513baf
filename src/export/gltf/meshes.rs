//! Turns Talweg's meshes into glTF's: a primitive for each pattern, with the paint as vertex colours.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use serde_json::{Value, json};
use talweg_worldgen::{
    Look, Mesh, Vertex,
    model::{Model, Picture},
    texture::Pattern,
};

use super::document::{Document, matt, picture, png};

const TEXELS: usize = 256;
/// What green leaves turn to in autumn, for each unit of their brightness.
const AUTUMN: Vec3 = Vec3::new(2.7, 1.3, 0.23);

pub struct Meshes<'a> {
    look: &'a Look,
    /// The index of each pattern's material.
    materials: BTreeMap<Option<u8>, usize>,
    pictures: Vec<(Picture, usize)>,
    /// The PNGs of patterns that have no material yet.
    prepared: BTreeMap<u8, Vec<u8>>,
}

impl<'a> Meshes<'a> {
    /// Draws the patterns of these meshes on all threads. Any other is drawn when it is met.
    pub fn new<'m>(look: &'a Look, likely: impl Iterator<Item = &'m Mesh>) -> Result<Self> {
        let patterns = likely.flat_map(|mesh| &mesh.vertices).filter_map(|it| it.paint.pattern());
        let mut numbers = BTreeSet::new();
        numbers.extend(patterns.map(|pattern| pattern as u8));
        let draw = |number| Ok((number, png_of(Pattern::ALL[usize::from(number)], look)?));
        let prepared = numbers.into_par_iter().map(draw).collect::<Result<_>>()?;
        Ok(Self { look, materials: BTreeMap::new(), pictures: Vec::new(), prepared })
    }

    /// Returns its index, or nothing if it has no triangles.
    pub fn add(
        &mut self,
        document: &mut Document,
        name: &str,
        mesh: &Mesh,
    ) -> Result<Option<usize>> {
        self.add_parts(document, name, [(mesh, None)].into_iter())
    }

    pub fn add_model(
        &mut self,
        document: &mut Document,
        name: &str,
        model: &Model,
    ) -> Result<Option<usize>> {
        self.add_parts(document, name, model.parts.iter().map(|it| (&it.mesh, it.picture.as_ref())))
    }

    fn add_parts<'m>(
        &mut self,
        document: &mut Document,
        name: &str,
        parts: impl Iterator<Item = (&'m Mesh, Option<&'m Picture>)>,
    ) -> Result<Option<usize>> {
        let mut primitives = Vec::new();
        for (mesh, own) in parts.filter(|(mesh, _)| !mesh.indices.is_empty()) {
            let (vertices, uv_scale) = (|| mesh.vertices.iter(), own.map_or(1.0, |it| it.uv_scale));
            let attributes = json!({
                "POSITION": document.positions(&Vec::from_iter(vertices().map(|it| it.position)))?,
                "NORMAL": document.attribute(&Vec::from_iter(vertices().map(|it| it.normal().to_array())))?,
                "TEXCOORD_0": document.attribute(&Vec::from_iter(vertices().map(|it| (uv(it) * uv_scale).to_array())))?,
                "COLOR_0": document.attribute(&Vec::from_iter(vertices().map(|it| self.colour(it).to_array())))?,
            });
            let mut by_pattern = BTreeMap::<_, Vec<u32>>::new();
            for triangle in mesh.indices.chunks_exact(3) {
                let pattern = mesh.vertices[triangle[0] as usize].paint.pattern();
                by_pattern
                    .entry(pattern.map(|pattern| pattern as u8))
                    .or_default()
                    .extend(triangle);
            }
            for (pattern, indices) in by_pattern {
                let material = match own {
                    Some(own) => self.pictured(document, name, own)?,
                    None => self.material(document, pattern)?,
                };
                let indices = document.indices(&indices)?;
                primitives.push(
                    json!({ "attributes": attributes, "indices": indices, "material": material }),
                );
            }
        }
        let mesh =
            (!primitives.is_empty()).then(|| json!({ "name": name, "primitives": primitives }));
        mesh.map(|mesh| document.add("meshes", &mesh)).transpose()
    }

    /// The material of a user's own texture, which the pieces of a kit often share.
    fn pictured(&mut self, document: &mut Document, name: &str, own: &Picture) -> Result<usize> {
        if let Some(&(_, known)) = self.pictures.iter().find(|(it, _)| it.texels == own.texels) {
            return Ok(known);
        }
        let texture = document.texture(&png(&own.texels.0[0])?, true)?;
        let index = document.add("materials", &with_holes(matt(name, Some(texture))))?;
        self.pictures.push((own.clone(), index));
        Ok(index)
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
            let (has_holes, ready) = (pattern.is_foliage(), self.prepared.remove(&(pattern as u8)));
            let png = ready.map_or_else(|| png_of(pattern, self.look), Ok)?;
            let texture = document.texture(&png, !has_holes)?;
            material = matt(&format!("{pattern:?}").to_lowercase(), Some(texture));
            if has_holes {
                material = with_holes(material);
            }
        }
        let index = document.add("materials", &material)?;
        self.materials.insert(number, index);
        Ok(index)
    }
}

fn png_of(pattern: Pattern, look: &Look) -> Result<Vec<u8>> {
    let chain = pattern.texture(look.texture_seed, TEXELS);
    picture([TEXELS; 2], |column, row| {
        let [brightness, _, _, covered] = chain.0[0][(column, row)];
        (
            Vec3::splat(f32::from(brightness) / 255.0),
            if pattern.is_foliage() { covered } else { 255 },
        )
    })
}

fn with_holes(mut material: Value) -> Value {
    (material["alphaMode"], material["doubleSided"]) = ("MASK".into(), true.into());
    material
}

/// Rock has no coordinates of its own, so it is laid on from a slant, which no common face lies along.
fn uv(vertex: &Vertex) -> Vec2 {
    let Vec3 { x, y, z } = vertex.position;
    match vertex.paint.pattern() {
        Some(Pattern::Rock) => 0.3 * Vec2::new(x + 0.7 * z, y + 0.7 * z),
        _ => vertex.uv(),
    }
}
