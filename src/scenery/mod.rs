//! Hands a running level to the renderer. The window, shots and the frame benchmark all draw by it.

mod fixtures;
mod lamps;
mod people;
mod vehicle;

use glam::{Vec2, Vec3Swizzles};
use talweg_render::{FrameStats, Gpu, Inspect, RenderSettings, Renderer, Scene, TimeOfDay};
use talweg_world::World;
use talweg_worldgen::{
    ChunkPool, Patch, Skeleton, Viewpoint, config::ConfigError, model::Model, places::Space,
};

use fixtures::Fixtures;
use people::People;
use vehicle::Vehicle;

pub struct Scenery {
    pub renderer: Renderer,
    pub time: TimeOfDay,
    /// The clock of clouds, water and wind.
    pub seconds: f32,
    pub inspect: Inspect,
    /// Why some of the level's models are drawn by stand-ins.
    pub missing: Vec<String>,
    fixtures: Fixtures,
    people: People,
    vehicle: Option<Vehicle>,
    /// The last frame's space and clock.
    drawn: Option<(Space, f32)>,
    patches: Vec<Patch>,
}

/// Takes models onto the GPU, and notes those whose files can no longer be read.
struct Loader<'a> {
    renderer: &'a mut Renderer,
    missing: Vec<String>,
}

impl Loader<'_> {
    fn or_note<T>(&mut self, read: Result<T, ConfigError>) -> Option<T> {
        read.map_err(|error| self.missing.push(format!("{error}; a stand-in is drawn"))).ok()
    }

    fn upload(&mut self, model: &Model) -> Vec<talweg_render::MeshId> {
        model.parts.iter().map(|part| self.renderer.add_part(part)).collect()
    }
}

impl Scenery {
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        settings: &RenderSettings,
        time: TimeOfDay,
        level: &Skeleton,
        pool: ChunkPool,
    ) -> Self {
        let mut renderer = Renderer::new(gpu, format, settings, level, pool);
        let mut loader = Loader { renderer: &mut renderer, missing: Vec::new() };
        for source in level.spec.species.values().filter_map(|species| species.source()) {
            loader.or_note(Model::read(&source));
        }
        let (fixtures, people) =
            (Fixtures::new(&mut loader, level), People::new(&mut loader, level));
        let (vehicle, mut missing) = (Vehicle::new(&mut loader, level), loader.missing);
        missing.dedup();
        missing.iter().for_each(|words| eprintln!("warning: {words}"));
        Self {
            renderer,
            time,
            seconds: 0.0,
            inspect: Inspect::default(),
            missing,
            fixtures,
            people,
            vehicle,
            drawn: None,
            patches: Vec::new(),
        }
    }

    /// Draws a frame of the space that the player is in, with the rings round `viewer`.
    pub fn draw(
        &mut self,
        world: &mut World,
        view: Viewpoint,
        viewer: Vec2,
        target: &wgpu::TextureView,
    ) -> FrameStats {
        world.streamer_mut().drain_events().for_each(|event| self.renderer.apply(&event));
        world.streamer().patches(viewer, &mut self.patches);
        let (level, space) = (world.skeleton(), world.player().space);
        let (was_in, then) =
            self.drawn.replace((space, self.seconds)).unwrap_or((space, self.seconds));
        if was_in != space {
            self.renderer.cut();
        }

        let (interior, daylight) = (level.places.interior(space), lamps::daylight(self.time));
        let mut objects = match interior {
            Some(interior) => self.fixtures.indoors(interior, view.eye.y, daylight),
            None => self.fixtures.outdoors(&mut self.renderer, level, view.eye.xz()).to_vec(),
        };
        self.people.list(&mut self.renderer, world, view.eye, self.seconds - then, &mut objects);
        if let Some((vehicle, car)) =
            self.vehicle.as_mut().zip(world.drawn_car()).filter(|_| interior.is_none())
        {
            vehicle.list(car, &mut objects);
        }
        let scene = Scene {
            view,
            viewer,
            patches: &self.patches,
            objects: &objects,
            walker: Some(world.gait().feet),
            lights: &lamps::nearest(world, view, self.time, self.seconds),
            is_indoors: interior.is_some(),
            time: self.time,
            seconds: self.seconds,
            inspect: self.inspect,
        };
        self.renderer.render(&scene, target)
    }
}
