//! Refuses a model that would take too much memory, before any of it is built.
//!
//! A small file can use one mesh, accessor or image any number of times, so each use counts.

use std::collections::BTreeSet;

use gltf::{Document, Node, Primitive, Semantic, mesh::Mode};

/// For each file, and for all the buffers together.
pub(super) const MOST_BYTES: u64 = 512 << 20;
pub(super) const MOST_TRIANGLES: usize = 2_000_000;
const MOST_VERTICES: usize = 3 * MOST_TRIANGLES;
const MOST_PRIMITIVES: usize = 65_535;
const MOST_KEYS: usize = 6_000_000;
const MOST_TEXTURES: usize = 64;
/// Of an image, in pixels.
pub(super) const LONGEST_SIDE: u32 = 8192;

/// `shown` are the nodes that are drawn.
pub(super) fn check<'a>(
    document: &Document,
    shown: impl Iterator<Item = &'a Node<'a>>,
) -> Result<(), String> {
    let (mut triangles, mut vertices, mut images) = (0, 0, BTreeSet::new());
    let primitives = shown.filter_map(Node::mesh).flat_map(|mesh| mesh.primitives());
    for (count, primitive) in (1..).zip(primitives) {
        at_most(count, MOST_PRIMITIVES, "primitives")?;
        if has_triangles(&primitive) {
            let own = primitive.get(&Semantic::Positions).map_or(0, |it| it.count());
            let listed = primitive.indices().map_or(own, |it| it.count());
            triangles += if primitive.mode() == Mode::Triangles {
                listed / 3
            } else {
                listed.saturating_sub(2)
            };
            vertices += own;
            let texture = primitive.material().pbr_metallic_roughness().base_color_texture();
            images.extend(texture.map(|it| it.texture().source().index()));
        }
    }
    at_most(triangles, MOST_TRIANGLES, "triangles")?;
    at_most(vertices, MOST_VERTICES, "vertices")?;
    at_most(images.len(), MOST_TEXTURES, "colour textures")?;
    let channels = document.animations().flat_map(|clip| clip.channels());
    at_most(channels.map(|it| it.sampler().input().count()).sum(), MOST_KEYS, "keys in its clips")
}

/// Points and lines are left out of a model.
pub(super) fn has_triangles(primitive: &Primitive<'_>) -> bool {
    matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
}

pub(super) fn at_most(count: usize, most: usize, what: &str) -> Result<(), String> {
    (count <= most).then_some(()).ok_or_else(|| format!("has more than the limit of {most} {what}"))
}
