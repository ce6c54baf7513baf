//! What stands still: boulders, props, the track, and the tiles of places and interiors.

use std::sync::Arc;

use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};
use talweg_render::{MeshId, Object, Renderer};
use talweg_worldgen::{
    Mesh, Rect, Skeleton,
    kit::{Batch, Piece, Role, Tileset},
    layout::Boulder,
    model::{Model, Source},
    places::Interior,
    props::{Prop, PropKind},
};

use super::Loader;

/// Places are drawn within this distance, and listed anew for each square of this side that the eye enters.
const PLACES_M: f32 = 1600.0;
const SQUARE_M: f32 = 128.0;
/// Boulders, and props that are no landmarks, are drawn within this distance.
const BOULDERS_M: f32 = 700.0;

type PropShape = (PropKind, f32, f32);

/// Meshes, and the way from them to where what they show stands.
type Shape = (Vec<MeshId>, Affine3A);

pub(super) struct Fixtures {
    /// The level's walls, and its track.
    whole: Vec<Object>,
    boulders: Vec<MeshId>,
    /// For each kind of prop, and for each bridge.
    props: Vec<(PropShape, Shape)>,
    /// For each piece of each tileset.
    tiles: Vec<(Arc<Tileset>, Vec<Shape>)>,
    /// What stands outdoors, with the length of the history and the square that it was listed for.
    listed: (Vec<Object>, Option<(usize, IVec2)>),
}

impl Fixtures {
    pub fn new(loader: &mut Loader<'_>, level: &Skeleton) -> Self {
        let mut still = |mesh: &Mesh, at| {
            Object::still(loader.renderer.add_mesh(mesh), Affine3A::from_translation(at))
        };
        let mut whole = vec![still(&level.solids.iter().copied().collect(), Vec3::ZERO)];
        let track = level.ground.estate().and_then(|estate| estate.ribbon());
        whole.extend(track.map(|track| still(&track.mesh(), track.frames[0].position)));
        let own_props = level.spec.preset.models.props.iter().rev().filter_map(|prop| {
            let model = loader.or_note(Model::read(&Source::whole(&prop.file)))?;
            Some((
                (prop.kind, 0.0, 0.0),
                (loader.upload(&model), model.bounds().stood(prop.height_m)),
            ))
        });
        let props = own_props.collect();
        let tiles = level.places.tilesets().map(|tileset| {
            (
                Arc::clone(tileset),
                tileset.pieces().iter().map(|piece| tile(loader, piece)).collect(),
            )
        });
        Self {
            whole,
            props,
            tiles: tiles.collect(),
            boulders: Boulder::shapes()
                .iter()
                .map(|shape| loader.renderer.add_mesh(shape))
                .collect(),
            listed: (Vec::new(), None),
        }
    }

    pub fn outdoors(&mut self, renderer: &mut Renderer, level: &Skeleton, eye: Vec2) -> &[Object] {
        let (layout, square) = (&level.layout, (eye / SQUARE_M).floor());
        let key = Some((layout.history.len(), square.as_ivec2()));
        if self.listed.1 == key {
            return &self.listed.0;
        }
        let (mut objects, near) = (
            self.whole.clone(),
            Rect::around((square + 0.5) * SQUARE_M, Vec2::splat(2.0 * PLACES_M)),
        );
        let districts = || layout.districts.iter().filter(|it| it.area.touches(&near));
        let boulders = districts()
            .flat_map(|it| &it.boulders)
            .filter(|it| it.centre.xz().distance(near.centre()) < BOULDERS_M);
        objects.extend(boulders.map(|it| Object::still(self.boulders[it.shape], it.placement())));
        let is_seen = |prop: &&Prop| {
            prop.kind.radius_m() > 2.0 || prop.position.xz().distance(near.centre()) < BOULDERS_M
        };
        for prop in districts().flat_map(|it| &it.props).filter(is_seen) {
            let (meshes, fit) = self.prop(renderer, prop);
            objects.extend(meshes.iter().map(|&mesh| Object::still(mesh, prop.placement() * *fit)));
        }
        let places = level.places.touching(near);
        let places = places.filter(|place| place.bounds.distance(near.centre()) < PLACES_M);
        objects.extend(places.flat_map(|place| self.tiles(&place.tiles, f32::MIN)));
        objects.sort_by_cached_key(|object| object.mesh);
        self.listed = (objects, key);
        &self.listed.0
    }

    /// Its ceilings are left out for an eye that is above them. Its windows show `daylight`.
    pub fn indoors(&self, interior: &Interior, eye_m: f32, daylight: Vec3) -> Vec<Object> {
        let all =
            [&interior.shell, &interior.furniture].into_iter().flat_map(|it| self.tiles(it, eye_m));
        let mut objects: Vec<_> = all.map(|object| Object { dye: daylight, ..object }).collect();
        objects.sort_by_cached_key(|object| object.mesh);
        objects
    }

    fn prop(&mut self, renderer: &mut Renderer, prop: &Prop) -> &Shape {
        let shape = (prop.kind, prop.span_m, prop.rise_m);
        let number =
            self.props.iter().position(|(known, _)| *known == shape).unwrap_or_else(|| {
                self.props
                    .push((shape, (vec![renderer.add_mesh(&prop.mesh())], Affine3A::IDENTITY)));
                self.props.len() - 1
            });
        &self.props[number].1
    }

    fn tiles(&self, batch: &Batch, eye_m: f32) -> impl Iterator<Item = Object> {
        let shapes = self.tiles.iter().find(|(tileset, _)| Arc::ptr_eq(tileset, batch.tileset()));
        let shown = batch
            .iter()
            .filter(move |it| it.piece.role != Role::Ceiling || eye_m < it.piece.bounds.min.y);
        shown.filter_map(move |tile| Some((tile, &shapes?.1[tile.number]))).flat_map(
            |(tile, (meshes, fit))| {
                meshes.iter().map(move |&mesh| Object::still(mesh, tile.anchor.placement() * *fit))
            },
        )
    }
}

/// A piece whose file has gone is drawn as the box round it.
fn tile(loader: &mut Loader<'_>, piece: &Piece) -> Shape {
    match loader.or_note(piece.load()) {
        Some(model) => (loader.upload(&model), piece.fit),
        None => {
            let boxes = if piece.colliders.is_empty() {
                vec![piece.bounds.solid()]
            } else {
                piece.colliders.clone()
            };
            (vec![loader.renderer.add_mesh(&boxes.into_iter().collect())], Affine3A::IDENTITY)
        }
    }
}
