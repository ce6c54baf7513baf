//! The player and the villagers.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use talweg_render::{MeshId, Object, Renderer};
use talweg_world::World;
use talweg_worldgen::{
    Skeleton,
    figure::{self, Gait, Part, Pose, Rig},
    model::{Model, Puppet},
};

use super::Loader;

/// Villagers are drawn within this distance.
const SEEN_M: f32 = 150.0;

/// One figure's movement, and its last pose.
#[derive(Default)]
struct Figure(Rig, Option<Pose>);

impl Figure {
    /// Each part with where it is, and where it was.
    fn step(
        &mut self,
        gait: &Gait,
        seconds: f32,
        floor: impl Fn(Vec3) -> f32,
    ) -> [(Part, Affine3A, Affine3A); 13] {
        let pose = self.0.step(gait, seconds, floor);
        let before = self.1.replace(pose).unwrap_or(pose);
        std::array::from_fn(|i| (pose[i].0, pose[i].1, before[i].1))
    }
}

pub(super) struct People {
    hiker: [MeshId; 8],
    villager: [MeshId; 8],
    player: Figure,
    /// The user's own model of the player, with its meshes and where it last was.
    puppet: Option<(Puppet, Vec<MeshId>, Option<Affine3A>)>,
    /// By their places and numbers.
    villagers: BTreeMap<(u32, u32), Figure>,
}

impl People {
    pub fn new(loader: &mut Loader<'_>, level: &Skeleton) -> Self {
        let hiker = figure::parts().map(|part| loader.renderer.add_mesh(&part));
        let mut villager = hiker;
        for (part, mesh) in figure::villager_parts() {
            villager[part as usize] = loader.renderer.add_mesh(&mesh);
        }
        let character = &level.spec.preset.models.player;
        let read = character.source().map(|source| Puppet::new(Model::read(&source)?, character));
        let puppet = read.and_then(|read| loader.or_note(read)).map(|puppet| {
            let meshes = puppet.parts().iter().map(|part| loader.renderer.add_part(part)).collect();
            (puppet, meshes, None)
        });
        Self { hiker, villager, player: Figure::default(), puppet, villagers: BTreeMap::new() }
    }

    /// Moves them on by `seconds`, and adds those who are in the player's space.
    pub fn list(
        &mut self,
        renderer: &mut Renderer,
        world: &World,
        eye: Vec3,
        seconds: f32,
        objects: &mut Vec<Object>,
    ) {
        let (first, gait, level) = (objects.len(), world.gait(), world.skeleton());
        // With the camera pushed against the player, their figure would only block the view.
        let is_shown = eye.distance(gait.feet + Vec3::Y * 1.5) > 0.6
            && !world.car().is_some_and(|car| car.is_driven);
        let moving = |mesh, placement, previous_placement| Object {
            previous_placement,
            ..Object::still(mesh, placement)
        };
        if let Some((puppet, meshes, last)) = &mut self.puppet {
            let now = puppet.step(&gait, seconds);
            let before = last.replace(now).unwrap_or(now);
            meshes
                .iter()
                .zip(puppet.parts())
                .for_each(|(&mesh, part)| renderer.bend_mesh(mesh, &part.mesh));
            objects
                .extend(meshes.iter().filter(|_| is_shown).map(|&mesh| moving(mesh, now, before)));
        } else {
            let limbs = self
                .player
                .step(&gait, seconds, |point| world.floor(point))
                .into_iter()
                .filter(|_| is_shown);
            objects.extend(
                limbs.map(|(part, now, before)| moving(self.hiker[part as usize], now, before)),
            );
        }

        let mut known = std::mem::take(&mut self.villagers);
        let near = world
            .villagers()
            .iter()
            .filter(|it| it.space == world.player().space && it.feet.distance(eye) < SEEN_M);
        for (villager, plan) in near.filter_map(|it| Some((it, it.floorplan(level)?))) {
            let (key, dyes) =
                ((villager.place, villager.number), figure::dyes(villager.seed(level)));
            let mut figure = known.remove(&key).unwrap_or_default();
            let limbs = figure
                .step(&world.gait_of(villager), seconds, |point| plan.height_at(point.xz()))
                .into_iter();
            objects.extend(limbs.map(|(part, now, before)| Object {
                dye: dyes[part as usize],
                ..moving(self.villager[part as usize], now, before)
            }));
            self.villagers.insert(key, figure);
        }
        objects[first..].sort_by_key(|object| object.mesh);
    }
}
