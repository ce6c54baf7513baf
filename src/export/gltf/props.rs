//! All that is built on the ground of a GLB, as nodes that share their meshes.

use anyhow::Result;
use glam::{Affine3A, Vec3Swizzles};
use serde_json::json;
use talweg_worldgen::{
    Mesh, Rect, Skeleton,
    layout::Boulder,
    model::{Model, Part, Source},
    props::PropKind,
};

use super::{document::Document, meshes::Meshes};

/// Tells meshes apart.
#[derive(PartialEq)]
enum Shape {
    /// With a bridge's span and rise.
    Prop(PropKind, f32, f32),
    Boulder(usize),
    /// A piece of a tileset.
    Tile(*const talweg_worldgen::kit::Piece),
    Whole(&'static str),
}

/// A model, and the way from it to where what it shows stands.
type Fitted = (Model, Affine3A);

struct Builder<'a, 'b> {
    document: &'a mut Document,
    meshes: &'a mut Meshes<'b>,
    known: Vec<(Shape, Option<usize>, Affine3A)>,
    nodes: Vec<usize>,
}

impl Builder<'_, '_> {
    fn place(
        &mut self,
        name: &str,
        shape: Shape,
        at: Affine3A,
        make: impl FnOnce() -> Result<Fitted>,
    ) -> Result<()> {
        let number =
            self.known.iter().position(|known| known.0 == shape).unwrap_or(self.known.len());
        if number == self.known.len() {
            let (model, fit) = make()?;
            self.known.push((shape, self.meshes.add_model(self.document, name, &model)?, fit));
        }
        if let (_, Some(mesh), fit) = self.known[number] {
            let (scale, rotation, translation) = (at * fit).to_scale_rotation_translation();
            let node = json!({ "name": name, "mesh": mesh, "translation": translation, "rotation": rotation.normalize(), "scale": scale });
            self.nodes.push(self.document.add("nodes", &node)?);
        }
        Ok(())
    }

    fn group(&mut self, name: &str) -> Result<()> {
        self.document.group(name, &std::mem::take(&mut self.nodes))
    }
}

fn plain(mesh: Mesh) -> Result<Fitted> {
    Ok((vec![Part::from(mesh)].into(), Affine3A::IDENTITY))
}

/// Props, boulders, the track and the outsides of places.
pub fn add(
    document: &mut Document,
    meshes: &mut Meshes<'_>,
    level: &Skeleton,
    area: &Rect,
) -> Result<()> {
    let mut builder = Builder { document, meshes, known: Vec::new(), nodes: Vec::new() };
    for prop in level.layout.props().filter(|prop| area.contains(prop.position.xz())) {
        let make = || {
            let Some(own) = level.spec.preset.models.prop(prop.kind) else {
                return plain(prop.mesh());
            };
            let model = Model::read(&Source::whole(&own.file))?;
            let fit = model.bounds().stood(own.height_m);
            Ok((model, fit))
        };
        let (name, shape) =
            (format!("{:?}", prop.kind), Shape::Prop(prop.kind, prop.span_m, prop.rise_m));
        builder.place(&name.to_lowercase(), shape, prop.placement(), make)?;
    }
    for boulder in level.layout.boulders().filter(|boulder| area.contains(boulder.centre.xz())) {
        let make = || plain(Boulder::shapes()[boulder.shape].clone());
        builder.place("boulder", Shape::Boulder(boulder.shape), boulder.placement(), make)?;
    }
    let walls = level.solids.iter().filter(|solid| area.contains(solid.centre.xz()));
    builder.place("walls", Shape::Whole("walls"), Affine3A::IDENTITY, || {
        plain(walls.copied().collect())
    })?;
    let estate = level.ground.estate().filter(|estate| estate.bounds.touches(area));
    if let Some(track) = estate.and_then(|estate| estate.ribbon()) {
        let start = Affine3A::from_translation(track.frames[0].position);
        builder.place("track", Shape::Whole("track"), start, || plain(track.mesh()))?;
    }
    builder.group("props")?;

    for place in level.places.touching(*area) {
        for tile in place.tiles.iter() {
            let (piece, at) = (tile.piece, tile.anchor.placement());
            builder
                .place(&piece.model, Shape::Tile(piece), at, || Ok((piece.load()?, piece.fit)))?;
        }
        builder.group(place.kind.name())?;
    }
    Ok(())
}
