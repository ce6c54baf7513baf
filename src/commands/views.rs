//! The named views of `talweg shot`.

use anyhow::{Context, Result};
use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use talweg_world::{Input, OrbitCamera, World};
use talweg_worldgen::{
    Anchor, Skeleton, Viewpoint,
    kit::Role,
    layout::NodeKind,
    places::{Interior, Place, PlaceKind, Space},
    vista,
};

/// Villagers are given this many ticks to spread out.
const STROLL_TICKS: u32 = 600;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum View {
    /// What the player first sees.
    Spawn,
    /// From the window's highest point.
    Overlook,
    /// Along a trail, where the most trees stand round it.
    Forest,
    /// From above the spawn towards the region's highest peak.
    Landmark,
    /// Down the main creek, towards a crossing.
    Creek,
    /// The window from the air.
    Aerial,
    /// Across the town's square, or else into the largest hamlet.
    Town,
    /// Inside a house there.
    Interior,
    /// Inside the dungeon.
    Dungeon,
    /// From behind the start grid.
    Track,
}

impl View {
    /// Brings the player to where the view needs them, and returns it.
    pub fn stage(self, world: &mut World) -> Result<Viewpoint> {
        let level = &std::sync::Arc::clone(world.skeleton());
        let Skeleton { ground, window, spawn, spawn_heading, layout, places, .. } = &**level;
        let over_the_trees = |point, least_m| vista::over_the_trees(ground, point, least_m);
        let hamlets =
            places.all.iter().filter(|it| it.kind == PlaceKind::Hamlet && !it.doors.is_empty());
        let settled = places.first(PlaceKind::Town).or(hamlets.max_by_key(|it| it.tiles.len()));
        let settled = settled.context("--view needs a town or a hamlet, and this level has none");
        Ok(match self {
            Self::Spawn => OrbitCamera::new(*spawn_heading).follow(world, 0.0),
            Self::Overlook => {
                let eye = over_the_trees(vista::summit(ground, window), window.size().x / 60.0);
                Viewpoint {
                    pitch: -0.1 - 0.5e-4 * (eye.y - spawn.y),
                    ..Viewpoint::towards(eye, *spawn)
                }
            }
            Self::Forest => {
                let (at, ahead) = vista::deepest_wood(level);
                Viewpoint::towards(at + Vec3::Y * 1.8, ahead + Vec3::Y * 2.6)
            }
            Self::Landmark => {
                let peak = vista::summit(ground, &ground.region().finest().lattice.bounds());
                let view = Viewpoint::towards(over_the_trees(*spawn, 25.0), peak);
                Viewpoint { pitch: view.pitch / 2.0, ..view }
            }
            Self::Creek => {
                let crossing = layout.first(NodeKind::Crossing);
                vista::down_the_creek(ground, crossing.map_or(*spawn, |node| node.position))
            }
            Self::Aerial => vista::from_the_air(ground, window),
            Self::Town => street(world, level, settled?),
            Self::Interior => {
                inside(world, settled?).context("this level's houses have no rooms")?
            }
            Self::Dungeon => {
                let ruin = places.first(PlaceKind::Ruin).and_then(|ruin| inside(world, ruin));
                ruin.context("--view dungeon needs places.dungeon.build, and a ruin")?
            }
            Self::Track => {
                let track = ground.estate().and_then(|estate| estate.track.as_ref());
                let pole = track
                    .context("--view track needs a track, such as that of --preset basin")?
                    .grid(0);
                stand(
                    world,
                    Space::Outdoors,
                    pole.of(Anchor::on_plan([-1.9, -0.4].into(), [0.5, -0.87].into())),
                );
                Viewpoint::towards(
                    pole.point(vec3(-3.4, 1.8, 6.4)),
                    pole.point(vec3(3.0, 2.2, -9.0)),
                )
            }
        })
    }
}

fn stand(world: &mut World, space: Space, anchor: Anchor) {
    world.set_down(space, anchor);
    (0..STROLL_TICKS).for_each(|_| world.tick_when_ready(Input::default()));
}

fn street(world: &mut World, level: &Skeleton, place: &Place) -> Viewpoint {
    let anchor = match level.ground.estate().filter(|_| place.kind == PlaceKind::Town) {
        Some(estate) => estate.anchor.of(Anchor::on_plan([-1.0, 0.5].into(), [0.88, -0.47].into())),
        None => before_the_houses(level, place),
    };
    stand(
        world,
        Space::Outdoors,
        Anchor { position: level.ground.point_at(anchor.position.xz()), ..anchor },
    );
    let mut camera = OrbitCamera::new(anchor.heading());
    camera.orbit(0.0, 0.04);
    camera.follow(world, 0.0)
}

/// The spot in a hamlet from which the most doors are seen large, ahead and with nothing between.
fn before_the_houses(level: &Skeleton, place: &Place) -> Anchor {
    let (plan, spots) = (place.floorplan(level), place.bounds.lattice(3.0));
    let steps: Vec<_> =
        place.doors.iter().filter_map(|it| plan.nearest_open(it.anchor.ahead(1.5).xz())).collect();
    let middle = steps.iter().sum::<Vec2>() / steps.len().max(1) as f32;
    let judged = spots.disc(middle, 35.0).map(|(column, row)| {
        let at = spots.point(column, row);
        let (facing, eye) = ((middle - at).normalize_or(Vec2::X), at.move_towards(middle, -6.0));
        let worth = |&step: &Vec2| {
            let is_seen = facing.angle_to(step - eye).abs() < 0.62 && plan.is_clear(at, step);
            f32::from(is_seen) / step.distance(eye).max(16.0).sqrt()
        };
        let worth: f32 = steps.iter().map(worth).sum();
        (
            if [-2.5, 0.0, 2.5]
                .map(|it| it * facing.perp())
                .iter()
                .all(|&it| plan.is_clear(eye + it, at + 3.0 * facing + it))
            {
                worth
            } else {
                0.1 * worth
            },
            Anchor::on_plan(at, facing),
        )
    });
    judged
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Anchor::on_plan(place.centre.xz(), Vec2::X), |it| it.1)
}

/// From a corner of the first room behind a place's first door.
fn inside(world: &mut World, place: &Place) -> Option<Viewpoint> {
    let door = place.doors.first()?;
    let Interior { exit, furniture, .. } = door.interior()?;
    let features =
        furniture.iter().filter(|it| it.piece.role == Role::Feature).map(|it| it.anchor.position);
    let middle = features
        .min_by_key(|it| (10.0 * it.distance(exit.position)) as u32)
        .unwrap_or(exit.ahead(4.0));
    let plan = door.interior()?.floorplan();
    let along = |way: Vec3| {
        (0..40u8)
            .map(|step| exit.ahead(0.7) + way * 0.2 * f32::from(step))
            .take_while(|it| plan.is_open(it.xz()))
            .last()
    };
    let right = exit.point(Vec3::X) - exit.position;
    let corners = [along(right), along(-right)].into_iter().flatten();
    let corner =
        corners.max_by_key(|it| (10.0 * it.distance(middle)) as u32).unwrap_or(exit.ahead(0.7));
    // Pillars stand on the diagonals of a hall.
    let has_pillars = furniture.iter().any(|it| {
        it.piece.role == Role::Prop && it.anchor.position.distance(middle) < corner.distance(middle)
    });
    let corner = if has_pillars { exit.ahead(0.7).move_towards(corner, 1.2) } else { corner };
    let facing = (middle - corner).xz().normalize_or(exit.facing);
    let at = plan.nearest_open(corner.xz() + 3.2 * facing + 1.1 * facing.perp())?;
    stand(world, Space::Behind(door.id), Anchor::on_plan(at, facing));
    Some(Viewpoint::towards(corner + Vec3::Y * 1.95, middle + Vec3::Y * 1.25))
}
