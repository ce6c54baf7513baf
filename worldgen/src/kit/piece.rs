//! One tile of a kit, sized and set in its cell.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3};

use super::{Corners, KitTile, Mask, Role, STEPS, built};
use crate::{
    Anchor, Solid,
    config::ConfigError,
    model::{Bounds, Measures, Model, Source},
};

/// Roads lie this far above the level ground, and so hide it.
pub(super) const PAVED_M: f32 = 0.006;
/// The width of the doorway that is left in a file's wall or building.
const DOORWAY_M: f32 = 1.4;
/// A door is no narrower than this.
const LEAST_DOOR_M: f32 = 0.7;

/// A light that a tile gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where it is.
    pub position: Vec3,
    /// Where it has faded to nothing.
    pub reach_m: f32,
    /// Linear RGB at 1 m.
    pub intensity: Vec3,
    /// Whether it is daylight through a window rather than a flame.
    pub is_window: bool,
}

impl Lamp {
    pub(crate) fn flame(position: Vec3, strength: f32) -> Self {
        let intensity = vec3(1.0, 0.6, 0.29) * strength;
        Self { position, reach_m: 3.4 * strength.sqrt(), intensity, is_window: false }
    }

    /// The same for a room this many times as large, which it then lights as brightly.
    pub(crate) fn scaled(self, scale: f32) -> Self {
        Self {
            position: self.position * scale,
            reach_m: self.reach_m * scale,
            intensity: self.intensity * scale * scale,
            ..self
        }
    }
}

/// A tile in metres, with the origin on the ground in the middle of its cells. One that has a front
/// faces north.
#[derive(Clone, Debug)]
pub struct Piece {
    /// A built-in model's name, or a file's path.
    pub model: String,
    /// What it is for.
    pub role: Role,
    /// The sides on which a road or a wall goes on.
    pub mask: Mask,
    /// The cells that it takes along its front, and back from it.
    pub cells: [u8; 2],
    /// From its model to here.
    pub fit: Affine3A,
    /// The box round it.
    pub bounds: Bounds,
    /// What the player meets.
    pub colliders: Vec<Solid>,
    /// The lights that it gives.
    pub lamps: Vec<Lamp>,
    /// The threshold of a building's or an entrance's door, facing out.
    pub door: Option<Anchor>,
    pub(super) weight: u8,
    /// Whether it is laid the same way round in every cell.
    pub(super) is_aligned: bool,
    source: Option<Source>,
}

impl Piece {
    /// Its triangles, which [`Piece::fit`] puts in place.
    pub fn load(&self) -> Result<Model, ConfigError> {
        match &self.source {
            Some(source) => Model::read(source),
            None => Ok(Vec::from_iter(built::make(&self.model).map(|it| it.mesh.into())).into()),
        }
    }

    /// Whether its model is a file.
    pub fn is_file(&self) -> bool {
        self.source.is_some()
    }

    pub(super) fn built(tile: &KitTile, cell_m: f32) -> Option<Self> {
        let made = built::make(&tile.model)?;
        let scale = made.cell_m.map_or(1.0, |own_m| cell_m / own_m);
        let fit = Affine3A::from_scale(Vec3::splat(scale));
        let colliders = made.colliders.iter().map(|it| Solid {
            centre: it.centre * scale,
            half_size: it.half_size * scale,
            ..*it
        });
        let lamps = made.lamps.iter().map(|it| it.scaled(scale));
        Some(Self::new(
            tile,
            fit,
            Bounds::of([&made.mesh]).moved(fit),
            colliders.collect(),
            lamps.collect(),
        ))
    }

    /// A file's origin counts for nothing: the piece is centred and rested by its measures.
    pub(super) fn measured(tile: &KitTile, measures: &Measures, scale: f32, cell_m: f32) -> Self {
        let (role, mask) = (tile.role, Mask::parse(&tile.mask).unwrap_or_default());
        let front = if role.joins() { 0 } else { (0..4).find(|&side| mask.has(side)).unwrap_or(2) };
        let turn = Anchor::on_plan(Vec2::ZERO, STEPS[(4 - front) % 4].as_vec2()).placement();
        let sized = turn * Affine3A::from_scale(Vec3::splat(scale));
        let own = measures.bounds.moved(sized);

        // A wall that goes on to one side alone reaches its cell's edge there.
        let middle = |low: f32, high: f32, [to_low, to_high]: [usize; 2]| match [to_low, to_high]
            .map(|side| role.joins() && mask.has(side))
        {
            [true, false] => low + cell_m / 2.0,
            [false, true] => high - cell_m / 2.0,
            _ => low.midpoint(high),
        };
        let (x, z) = (middle(own.min.x, own.max.x, [3, 1]), middle(own.min.z, own.max.z, [0, 2]));
        let y = match role {
            Role::Road | Role::Floor => scale * measures.floor_y - PAVED_M,
            Role::Ceiling => own.min.y - cell_m.max(built::ROOM_HEIGHT_M),
            Role::Light if own.size().y < 1.2 => own.min.y - 1.7,
            _ => own.min.y,
        };
        let fit = Affine3A::from_translation(-vec3(x, y, z)) * sized;
        let bounds = measures.bounds.moved(fit);

        let given = |Corners(it): &Corners| {
            Bounds { min: Vec3::from_slice(it), max: Vec3::from_slice(&it[3..]) }.moved(fit)
        };
        let boxes = match &tile.colliders[..] {
            [] => usual_colliders(role, mask, &bounds, cell_m),
            listed => listed.iter().map(given).collect(),
        };
        let flame = (role == Role::Light)
            .then(|| Lamp::flame(vec3(0.0, bounds.max.y, bounds.min.z - 0.3), 7.0));
        Self::new(
            tile,
            fit,
            bounds,
            boxes.iter().map(Bounds::solid).collect(),
            Vec::from_iter(flame),
        )
    }

    fn new(
        tile: &KitTile,
        fit: Affine3A,
        bounds: Bounds,
        mut colliders: Vec<Solid>,
        lamps: Vec<Lamp>,
    ) -> Self {
        let has_door = matches!(tile.role, Role::Building | Role::Entrance);
        let footprint = Some(footprint(&colliders)).filter(|it| has_door && it.is_sound());
        let door = footprint.and_then(|it| find_door(&colliders, &it));
        // The door itself is always shut.
        colliders
            .extend(footprint.map(|it| Bounds { min: it.min + 0.1, max: it.max - 0.1 }.solid()));
        Self {
            model: tile.model.clone(),
            role: tile.role,
            mask: Mask::parse(&tile.mask).filter(|_| tile.role.joins()).unwrap_or_default(),
            cells: if tile.role == Role::Building { tile.cells } else { [1, 1] },
            weight: tile.weight,
            is_aligned: !tile.role.joins() && !tile.mask.trim().is_empty(),
            source: tile.source(),
            fit,
            bounds,
            colliders,
            lamps,
            door,
        }
    }
}

/// The boxes of a file's tile that lists none.
fn usual_colliders(role: Role, mask: Mask, bounds: &Bounds, cell_m: f32) -> Vec<Bounds> {
    let Bounds { min, max } = *bounds;
    let upright =
        |a: Vec2, b: Vec2| Bounds::holding([vec3(a.x, 0.0, a.y), vec3(b.x, max.y.max(2.2), b.y)]);
    match role {
        Role::Road | Role::Floor | Role::Ceiling | Role::Light => Vec::new(),
        Role::Wall | Role::Door | Role::Exit => {
            // On a side where it does not go on, its bounds end at its face.
            let faces = [-min.z, max.x, max.z, -min.x];
            let closed = (0..4).filter(|&side| !mask.has(side)).map(|side| faces[side]);
            let half_m = closed.fold(cell_m / 8.0, f32::min).max(0.05);
            let start_m =
                if role == Role::Door { (DOORWAY_M / 2.0).min(0.45 * cell_m) } else { -half_m };
            let arm = |way: Vec2| {
                upright(
                    way * start_m - way.perp() * half_m,
                    way * cell_m / 2.0 + way.perp() * half_m,
                )
            };
            (0..4).filter(|&side| mask.has(side)).map(|side| arm(STEPS[side].as_vec2())).collect()
        }
        Role::Building | Role::Entrance => {
            let (gap_m, back) = ((DOORWAY_M / 2.0).min(0.4 * max.x), max.xz());
            vec![
                upright(min.xz(), back.with_x(-gap_m)),
                upright(min.xz().with_x(gap_m), back),
                upright(min.xz().with_y(0.0), back),
            ]
        }
        _ => vec![*bounds],
    }
}

/// The box round the colliders that stand in the way at knee height.
fn footprint(colliders: &[Solid]) -> Bounds {
    Bounds::holding(
        colliders.iter().map(Solid::bounds).filter(is_in_the_way).flat_map(|it| [it.min, it.max]),
    )
}

fn is_in_the_way(bounds: &Bounds) -> bool {
    (bounds.min.y..bounds.max.y).contains(&0.6)
}

/// The middle of the longest run along an edge of a footprint that no collider covers.
fn find_door(colliders: &[Solid], footprint: &Bounds) -> Option<Anchor> {
    let walls: Vec<_> = colliders.iter().map(Solid::bounds).filter(is_in_the_way).collect();
    let gaps = STEPS.map(|step| {
        let (out, along) = (step.as_vec2(), step.perp().as_vec2());
        let span = |it: &Bounds, axis: Vec2| {
            let [a, b] = [it.min, it.max].map(|corner| corner.xz().dot(axis));
            [a.min(b), a.max(b)]
        };
        let (edge_m, [mut covered_m, end_m]) = (span(footprint, out)[1], span(footprint, along));
        let on_edge = walls.iter().filter(|wall| span(wall, out)[1] > edge_m - 0.25);
        let mut covers: Vec<_> =
            on_edge.map(|wall| span(wall, along)).chain([[end_m; 2]]).collect();
        covers.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let gap = |[from_m, to_m]: [f32; 2]| {
            let start_m = covered_m;
            covered_m = covered_m.max(to_m);
            (
                from_m - start_m,
                Anchor::on_plan(out * edge_m + along * start_m.midpoint(from_m), out),
            )
        };
        covers.into_iter().map(gap).collect::<Vec<_>>()
    });
    let longest =
        gaps.into_iter().flatten().reduce(|best, it| if it.0 > best.0 { it } else { best });
    longest.filter(|&(width_m, _)| width_m >= LEAST_DOOR_M).map(|(_, door)| door)
}
