//! The user's own models, from glTF and GLB files.
//!
//! Generation and the simulation know a model only by its [`Measures`], which a level's spec keeps.
//! Its triangles are read again for drawing.

mod accessors;
mod files;
mod limits;
mod measures;
mod pictures;
mod puppet;
mod read;
mod settings;
mod skin;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Mesh, Paint, config::ConfigError, texture::MipChain};
pub use measures::{Bounds, Measures};
pub use puppet::Puppet;
pub use settings::{Character, ModelSettings, PropModel};
use skin::{Bind, Skin};

/// A file, and the names of the nodes in it to leave out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// The path of a `.gltf` or `.glb` file.
    pub file: String,
    /// Nodes that are left out, with all that hangs from them.
    pub hide: Vec<String>,
}

impl Source {
    /// All of a file.
    pub fn whole(file: &str) -> Self {
        Self { file: file.into(), hide: Vec::new() }
    }

    /// Whether a name is that of a model's file.
    pub fn is_file(name: &str) -> bool {
        [".gltf", ".glb"].iter().any(|ending| name.to_lowercase().ends_with(ending))
    }
}

/// A colour texture in sRGB. Where its alpha is under a half, there is a hole.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Its texels.
    pub texels: Arc<MipChain<[u8; 4]>>,
    /// From a vertex's texture coordinates, which use all of their range, to the picture's.
    pub uv_scale: f32,
}

/// Triangles with one picture, or with none.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// The name of its node, or of the wheel that it belongs to.
    pub name: String,
    /// In the model's space, at rest.
    pub mesh: Mesh,
    /// What multiplies the colours of its vertices.
    pub picture: Option<Picture>,
    /// For each vertex, if the model can move.
    binds: Vec<Bind>,
}

impl From<Mesh> for Part {
    fn from(mesh: Mesh) -> Self {
        Self { mesh, ..Self::default() }
    }
}

/// Meshes, and the clips that move them.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// What is drawn. Those with the same picture are one, but for wheels.
    pub parts: Vec<Part>,
    skin: Skin,
}

impl Model {
    /// Reads a file with its buffers and textures. An error names the file that is at fault.
    pub fn read(source: &Source) -> Result<Self, ConfigError> {
        read::read(source).map_err(|cause| ConfigError::new(&source.file, cause))
    }

    /// How many triangles it has.
    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.indices.len() / 3).sum()
    }

    /// The names of its clips.
    pub fn clips(&self) -> impl Iterator<Item = &str> {
        self.skin.clips.iter().map(|clip| &*clip.name)
    }

    /// All of it as one mesh, moved by `placement`, with each vertex coloured as its picture is there.
    pub fn baked(&self, placement: Affine3A) -> Mesh {
        let mut whole = Mesh::default();
        for Part { mesh, picture, .. } in &self.parts {
            let first = whole.vertices.len();
            whole.add(mesh, placement);
            for vertex in &mut whole.vertices[first..] {
                let seen = picture.as_ref().map_or(Vec3::ONE, |it| it.colour_at(vertex.uv()));
                vertex.paint = Paint::plain(vertex.paint.albedo() * seen);
                *vertex = vertex.moved(vertex.position, Vec2::ZERO);
            }
        }
        whole
    }

    /// Adds a part, to one that can be drawn with it if there is any.
    fn add(&mut self, part: Part) {
        let texels = |part: &Part| part.picture.as_ref().map(|it| Arc::as_ptr(&it.texels));
        let is_alike =
            |other: &&mut Part| texels(other) == texels(&part) && other.wheel() == part.wheel();
        match self.parts.iter_mut().find(is_alike) {
            Some(other) => {
                other.mesh.append(&part.mesh);
                other.binds.extend(part.binds);
            }
            None => self.parts.push(part),
        }
    }
}

impl From<Vec<Part>> for Model {
    fn from(parts: Vec<Part>) -> Self {
        Self { parts, skin: Skin::default() }
    }
}

impl Part {
    /// The same under a name.
    #[must_use]
    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Its name, if that says it is a road wheel.
    pub fn wheel(&self) -> Option<&str> {
        Some(&*self.name).filter(|name| is_wheel(name))
    }
}

fn is_wheel(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("wheel") && !["steer", "spare", "wheels"].iter().any(|it| name.contains(it))
}

#[cfg(test)]
mod tests;
