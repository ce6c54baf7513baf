//! Everything about a level that cannot be made piece by piece.

mod file;
mod generate;
mod lands;
mod measured;
mod shaped;
mod workshop;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{
    Board, Boundary, Cover, Ground, Lattice, LevelSpec, Look, Passability, Preset, Rect, Region,
    Seed, Solid,
    layout::{
        Clearing, Land, Layout, LayoutSettings, NodeKind, RegenerateError, Regeneration,
        RegenerationKind,
    },
    model::Source,
    passability::Terrain,
    places::Places,
    props::Prop,
    vegetation::{Flora, Kind},
};
pub use file::SkeletonFileError;
pub(crate) use generate::EROSION_SHARE;
pub use generate::GenerateError;
pub use workshop::Workshop;

/// Rises whenever the same preset and seed give another level.
pub const GENERATOR_VERSION: u32 = 4;

/// A level, shared read-only by all that streams it. Clones share their large parts.
#[derive(Clone, Debug)]
pub struct Skeleton {
    /// What it was made from.
    pub spec: Arc<LevelSpec>,
    /// The [`GENERATOR_VERSION`] that made its land. A skeleton from a file may have an older one.
    pub generator_version: u32,
    /// The height of the land anywhere, with its water and earthworks.
    pub ground: Ground,
    /// The playable part.
    pub window: Rect,
    /// What covers the window.
    pub cover: Arc<Cover>,
    /// The hidden wall. Without one, only the window's edge stops the player.
    pub boundary: Option<Boundary>,
    /// Nodes, trails and barriers.
    pub layout: Layout,
    /// What is built on that layout.
    pub places: Arc<Places>,
    /// Where the player's feet start.
    pub spawn: Vec3,
    /// Where the player first looks, in radians clockwise from north.
    pub spawn_heading: f32,
    /// Fixed boxes that stand on the ground.
    pub solids: Vec<Solid>,
    /// Colours and textures.
    pub look: Look,
}

impl Skeleton {
    /// A level of this generator, with no plants or places yet. `ground` has water, and no earthworks.
    fn assemble(
        spec: &LevelSpec,
        ground: &Ground,
        window: Rect,
        layout: Layout,
        (spawn, spawn_heading): (Vec3, f32),
    ) -> Self {
        Self {
            spec: Arc::new(spec.clone()),
            generator_version: GENERATOR_VERSION,
            ground: ground.with_layout(&layout),
            window,
            cover: Arc::clone(ground.cover()),
            boundary: Some(Boundary::new(&spec.working_preset().boundary, window, spec.seed)),
            solids: layout.districts.iter().flat_map(|district| district.walls.clone()).collect(),
            layout,
            places: Arc::default(),
            spawn,
            spawn_heading,
            look: Look::draw(spec),
        }
    }

    /// The same with its woodland and its places.
    fn planted(mut self, kinds: Vec<Kind>) -> Self {
        if let Some(boundary) = &self.boundary {
            let (edge, settings) = ((boundary, &self.window), &self.spec.preset.vegetation);
            let flora = Flora::new(&self.ground, edge, settings, kinds, self.spec.seed);
            self.ground = self.ground.with_flora(flora);
            self.places = Arc::new(Places::new(&self.spec, &self.layout, self.ground.estate()));
        }
        self
    }

    /// Level ground with ramps, steps and gaps, for tuning the controller.
    pub fn greybox() -> Self {
        let mut spec = LevelSpec::new(Preset::default(), Seed(0)).expect("all of it is built in");
        spec.preset.detail.octaves = 0;
        let window = Rect::around(Vec2::ZERO, Vec2::splat(160.0));
        let (region, cover) =
            (Arc::new(Region::flat(Lattice::centred(32, 256.0))), Arc::new(Cover::plain(&window)));
        let ground = Ground::new(region, cover, &spec.preset.detail, spec.seed);
        Self {
            boundary: None,
            solids: crate::greybox::solids(),
            ..Self::assemble(&spec, &ground, window, Layout::default(), (Vec3::ZERO, 0.0))
        }
    }

    /// The board of tiles.
    pub fn board(&self) -> Board {
        Board { edge_m: self.spec.preset.layout.tile_edge_m }
    }

    /// What can be passed in an area.
    pub fn passability(&self, area: &Rect) -> Passability {
        let near: Vec<_> =
            self.layout.districts.iter().filter(|district| district.area.touches(area)).collect();
        let boulders: Vec<_> =
            near.iter().flat_map(|district| &district.boulders).copied().collect();
        // The mask would keep the player a step away from a house, so it lies well inside one.
        let houses = self.places.solids(*area).filter(|it| it.half_size.min_element() > 1.0);
        let houses = houses.map(|it| Solid { half_size: it.half_size - 0.8, ..it });
        let walls: Vec<_> =
            near.iter().flat_map(|district| &district.walls).copied().chain(houses).collect();
        Passability::new(
            &Terrain {
                ground: &self.ground,
                boundary: self.boundary.as_ref(),
                boulders: &boulders,
                walls: &walls,
            },
            area,
        )
    }

    /// Makes the floorplans of the villagers in an area now, rather than when they are first needed.
    pub fn survey_places(&self, area: Rect) {
        self.places
            .touching(area)
            .filter(|it| it.villagers > 0)
            .for_each(|it| _ = it.floorplan(self));
    }

    /// The boxes of a prop that the player can meet.
    pub fn prop_solids(&self, prop: &Prop) -> Vec<Solid> {
        let own = self.spec.preset.models.prop(prop.kind).and_then(|model| {
            let bounds = self.spec.measures(&Source::whole(&model.file))?.bounds;
            Some(prop.anchor().solid(&bounds.moved(bounds.stood(model.height_m)).solid()))
        });
        own.map_or_else(|| prop.solids().collect(), |solid| vec![solid])
    }

    /// The step of history that a regeneration with the player at this point would be.
    pub fn regeneration_at(
        &self,
        point: Vec2,
        kind: RegenerationKind,
    ) -> Result<Regeneration, RegenerateError> {
        if self.layout.districts.is_empty() || !self.window.contains(point) {
            return Err(RegenerateError::Outside);
        }
        if self.layout.is_on_crossing(point) {
            return Err(RegenerateError::OnCrossing);
        }
        Ok(Regeneration { tile: self.board().tile(point), kind })
    }

    /// The same land with its layout drawn again.
    pub fn regenerated(&self, step: Regeneration) -> Result<Self, RegenerateError> {
        let _span = tracing::info_span!("regeneration").entered();
        let bare = self.ground.with_earthworks(Vec::new());
        let layout = self.layout.regenerated(
            &self
                .land(&bare, &self.spec.working_preset().layout)
                .ok_or(RegenerateError::Outside)?,
            step,
            self.spec.seed,
        )?;
        let places = Arc::new(self.places.on(&self.spec, &layout, bare.estate()));
        Ok(Self { ground: bare.with_layout(&layout), layout, places, ..self.clone() })
    }

    /// Rectangles that hold every trail, pad, boulder, prop and plant in which it differs from an earlier layout.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Rect> {
        let mut changes = Vec::new();
        for (new, old) in self
            .layout
            .districts
            .iter()
            .zip(&earlier.layout.districts)
            .filter(|(new, old)| !Arc::ptr_eq(new, old))
        {
            // Plants are placed from a coarser survey, which sees a change from a little further off.
            changes.extend(new.earthworks.difference(&old.earthworks).map(|area| area.grown(4.0)));
            for (ours, theirs) in [(new, old), (old, new)] {
                let clearings =
                    ours.clearings.iter().filter(|clearing| !theirs.clearings.contains(clearing));
                changes.extend(clearings.map(Clearing::bounds));
                let props = ours.props.iter().filter(|prop| !theirs.props.contains(prop));
                changes.extend(props.map(|prop| Rect::around(prop.position.xz(), Vec2::ONE)));
            }
        }
        changes
    }

    pub(crate) fn land<'a>(
        &'a self,
        ground: &'a Ground,
        settings: &'a LayoutSettings,
    ) -> Option<Land<'a>> {
        let place = |kind| Some(Rect::around(self.layout.first(kind)?.position.xz(), Vec2::ZERO));
        let ends =
            self.spec.shape.and_then(|_| Some([place(NodeKind::Key)?, place(NodeKind::Exit)?]));
        Some(Land {
            ground,
            window: self.window,
            boundary: self.boundary.as_ref()?,
            cover: &self.cover,
            settings,
            places: &self.spec.preset.places,
            neighbours: &[],
            ends,
        })
    }
}
