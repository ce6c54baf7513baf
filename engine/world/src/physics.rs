//! The rapier world: fixed solids, and heightfields of the true ground near the player.

mod arena;

use std::{collections::BTreeMap, f32::consts::SQRT_2, sync::Arc};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::{
    parry::{query::ShapeCastOptions, shape::HeightFieldFlags, utils::Array2},
    prelude::*,
};
use talweg_worldgen::{
    ChunkKey, Passability, Rect, Skeleton, Solid, layout::Boulder, places::Track, vegetation::Layer,
};

pub use arena::Arena;

/// Metres, and so cells, along the side of a heightfield. No setting changes it.
pub(crate) const CELLS: u32 = 32;

/// A tick has ground to at least this far from the player, which is further than the camera goes.
pub(crate) const RADIUS_M: f32 = 20.0;

/// No heightfield of a tick reaches further from the player than this.
pub(crate) const REACH_M: f32 = RADIUS_M + SQRT_2 * CELLS as f32;

/// The heightfields that a tick needs with the player here, in sorted order.
pub(crate) fn cells_round(point: Vec2) -> impl Iterator<Item = ChunkKey> {
    ChunkKey::within(point, RADIUS_M, 0, CELLS)
}

/// All that the player meets in one square.
pub(crate) struct Slab {
    /// The true ground, boulders, props, buildings, the track and trunks, each with its place.
    shapes: Vec<(Pose, SharedShape)>,
    mask: Passability,
}

impl Slab {
    pub fn new(level: &Skeleton, key: ChunkKey) -> Arc<Self> {
        let _span = tracing::info_span!("colliders", key.x, key.z).entered();
        let bounds = key.bounds(CELLS);
        let mask = level.passability(&bounds);
        let heights = Array2::from_fn(mask.lattice.rows, mask.lattice.columns, |row, column| {
            mask.heights[(column, row)]
        });
        let ground = SharedShape::heightfield_with_flags(
            heights,
            Vec3::new(CELLS as f32, 1.0, CELLS as f32),
            HeightFieldFlags::FIX_INTERNAL_EDGES,
        );
        let districts =
            level.layout.districts.iter().filter(|district| district.area.touches(&bounds));
        let is_here = |point: Vec3| ChunkKey::containing(point.xz(), 0, CELLS) == key;
        let mut shapes = vec![(
            Pose::from_translation(Vec3::new(bounds.centre().x, 0.0, bounds.centre().y)),
            ground,
        )];
        for district in districts {
            shapes.extend(
                district.boulders.iter().filter(|boulder| is_here(boulder.centre)).filter_map(hull),
            );
            shapes.extend(
                district
                    .props
                    .iter()
                    .filter(|prop| is_here(prop.position))
                    .flat_map(|prop| level.prop_solids(prop))
                    .map(cuboid),
            );
        }
        shapes.extend(level.places.solids(bounds).filter(|it| is_here(it.centre)).map(cuboid));
        let estate = level.ground.estate().filter(|estate| estate.bounds.touches(&bounds));
        if let Some(track) = estate.and_then(|estate| estate.ribbon()) {
            shapes.extend(road(track, is_here));
            shapes.extend(track.fittings().into_iter().filter(|it| is_here(it.centre)).map(cuboid));
        }
        for tree in level.ground.plants(&[Layer::Canopy], &bounds) {
            let (foot, half_m) = (mask.height_at(tree.at), 0.25 * tree.height_m());
            let middle = Vec3::new(tree.at.x, foot + half_m - 0.5, tree.at.y);
            shapes.push((
                Pose::from_translation(middle),
                SharedShape::capsule_y(half_m, level.ground.flora().trunk_m(&tree)),
            ));
        }
        Arc::new(Self { shapes, mask })
    }
}

/// Makes the colliders of an area as streaming does, and returns how many there are.
pub fn build_colliders(level: &Skeleton, area: &Rect) -> usize {
    let keys = ChunkKey::within(area.centre(), area.size().length(), 0, CELLS);
    keys.filter(|key| area.contains(key.bounds(CELLS).centre()))
        .map(|key| Slab::new(level, key).shapes.len())
        .sum()
}

fn cuboid(Solid { centre, half_size, rotation, .. }: Solid) -> (Pose, SharedShape) {
    (Pose::from_parts(centre, rotation), SharedShape::cuboid(half_size.x, half_size.y, half_size.z))
}

/// The faces of a track's spans that begin at points which are `here`.
fn road(track: &Track, is_here: impl Fn(Vec3) -> bool) -> Option<(Pose, SharedShape)> {
    let faces =
        track.spans().filter(|[near, _]| is_here(near.position)).flat_map(|it| track.faces(it));
    let corners: Vec<_> = faces.flat_map(|(corners, _)| corners).collect();
    let firsts = (0..corners.len() as u32).step_by(4);
    let triangles = firsts.flat_map(|i| [[i, i + 1, i + 2], [i, i + 2, i + 3]]).collect();
    Some((Pose::IDENTITY, SharedShape::trimesh(corners, triangles).ok()?))
}

fn hull(boulder: &Boulder) -> Option<(Pose, SharedShape)> {
    let (placement, vertices) = (boulder.placement(), &Boulder::shapes()[boulder.shape].vertices);
    let corners: Vec<_> = vertices
        .iter()
        .step_by(9)
        .map(|vertex| placement.transform_vector3(vertex.position))
        .collect();
    Some((Pose::from_translation(boulder.centre), SharedShape::convex_hull(&corners)?))
}

pub(crate) struct Physics {
    world: PhysicsWorld,
    solids: Vec<(Pose, SharedShape)>,
    parked: Option<Solid>,
    ground: BTreeMap<ChunkKey, Arc<Slab>>,
}

impl Physics {
    pub fn new(solids: &[Solid]) -> Self {
        let solids = solids.iter().copied().map(cuboid).collect();
        Self { world: PhysicsWorld::new(), solids, parked: None, ground: BTreeMap::new() }
    }

    /// A space with no ground but these.
    pub fn indoors(solids: impl Iterator<Item = Solid>) -> Self {
        let mut physics = Self::new(&solids.collect::<Vec<_>>());
        physics.build();
        physics
    }

    /// Adds the car's body, or takes it away.
    pub fn park(&mut self, body: Option<Solid>) {
        if std::mem::replace(&mut self.parked, body) != body {
            self.build();
        }
    }

    /// Holds exactly the heightfields round a point. If one is missing, changes nothing and is false.
    ///
    /// Any change builds rapier's world afresh, in sorted order. So its state follows from where the
    /// player is, and not from the way there: a loaded game goes on as the saved one would have.
    pub fn hold_ground<'a>(
        &mut self,
        point: Vec2,
        slab: impl Fn(ChunkKey) -> Option<&'a Arc<Slab>>,
    ) -> bool {
        let Some(needed) = cells_round(point)
            .map(|key| Some((key, Arc::clone(slab(key)?))))
            .collect::<Option<BTreeMap<_, _>>>()
        else {
            return false;
        };
        if needed.values().map(Arc::as_ptr).eq(self.ground.values().map(Arc::as_ptr)) {
            return true;
        }
        self.ground = needed;
        self.build();
        true
    }

    fn build(&mut self) {
        self.world = PhysicsWorld::new();
        let (ground, parked) =
            (self.ground.values().flat_map(|slab| &slab.shapes), self.parked.map(cuboid));
        for (at, shape) in ground.chain(&self.solids).chain(&parked) {
            self.world.insert_collider(ColliderBuilder::new(shape.clone()).position(*at), None);
        }
        // Queries see a change only after a step.
        self.world.step();
    }

    pub fn colliders(&self) -> impl Iterator<Item = &Collider> {
        self.world.colliders.iter().map(|(_, collider)| collider)
    }

    /// Whether the mask of barriers lets the player be at a point near them.
    pub fn allows(&self, point: Vec2) -> bool {
        self.ground
            .get(&ChunkKey::containing(point, 0, CELLS))
            .is_some_and(|slab| slab.mask.allows(point))
    }

    pub fn queries(&self) -> QueryPipeline<'_> {
        let groups = InteractionGroups::all().with_memberships(Arena::WALKERS);
        self.world.query_pipeline_with_filter(QueryFilter::new().exclude_sensors().groups(groups))
    }

    /// How far a shape gets in a unit direction before it hits something, and that thing's normal.
    pub fn sweep(
        &self,
        shape: &dyn Shape,
        from: Vec3,
        direction: Vec3,
        reach_m: f32,
    ) -> Option<(f32, Vec3)> {
        // On a heightfield, parry's sweeps miss triangles beyond the first cell that they cross.
        const PIECE_M: f32 = 0.9;
        let mut starts = (0u16..)
            .map(|piece| f32::from(piece) * PIECE_M)
            .take_while(|&start_m| start_m < reach_m);
        starts.find_map(|start_m| {
            let max_time_of_impact = PIECE_M.min(reach_m - start_m);
            let options = ShapeCastOptions {
                max_time_of_impact,
                stop_at_penetration: false,
                ..Default::default()
            };
            let pose = Pose::from_translation(from + direction * start_m);
            let (_, hit) = self.queries().cast_shape(&pose, direction, shape, options)?;
            Some((start_m + hit.time_of_impact, hit.normal1))
        })
    }

    /// The height of what lies within `reach_m` above or below a point, or else of that point.
    pub fn floor(&self, point: Vec3, reach_m: f32) -> f32 {
        let hit = self.ray(point + Vec3::Y * reach_m, Vec3::NEG_Y, 2.0 * reach_m);
        hit.filter(|&(drop_m, _)| drop_m > 0.0)
            .map_or(point.y, |(drop_m, _)| point.y + reach_m - drop_m)
    }

    /// As `sweep`, for a ray.
    pub fn ray(&self, from: Vec3, direction: Vec3, reach_m: f32) -> Option<(f32, Vec3)> {
        let (_, hit) =
            self.queries().cast_ray_and_get_normal(&Ray::new(from, direction), reach_m, true)?;
        Some((hit.time_of_impact, hit.normal))
    }
}
