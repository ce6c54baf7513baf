//! Hands a running level to the renderer. The window, shots and the frame benchmark all draw by it.

use glam::{Affine3A, Vec2};
use talweg_render::{FrameStats, Gpu, MeshId, Object, RenderSettings, Renderer, Scene, TimeOfDay};
use talweg_world::World;
use talweg_worldgen::{
    ChunkPool, Patch, Skeleton, Viewpoint,
    figure::{self, Gait},
};

pub struct Scenery {
    pub renderer: Renderer,
    time: TimeOfDay,
    figure: [MeshId; 5],
    /// What never moves.
    fixed: Vec<Object>,
    previous_gait: Option<Gait>,
    patches: Vec<Patch>,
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
        let figure = figure::parts().map(|part| renderer.add_mesh(&part));
        let solids = (!level.solids.is_empty())
            .then(|| renderer.add_mesh(&level.solids.iter().copied().collect()));
        let in_place = |mesh| Object {
            mesh,
            placement: Affine3A::IDENTITY,
            previous_placement: Affine3A::IDENTITY,
        };
        let fixed = solids.map(in_place).into_iter().collect();
        Self { renderer, time, figure, fixed, previous_gait: None, patches: Vec::new() }
    }

    /// Draws a frame, with the rings round `viewer`.
    pub fn draw(
        &mut self,
        world: &mut World,
        view: Viewpoint,
        viewer: Vec2,
        target: &wgpu::TextureView,
    ) -> FrameStats {
        world.streamer_mut().drain_events().for_each(|event| self.renderer.apply(&event));
        world.streamer().patches(viewer, &mut self.patches);

        let gait = world.gait();
        let before = figure::pose(&self.previous_gait.replace(gait).unwrap_or(gait));
        let limbs = figure::pose(&gait).into_iter().zip(before).map(
            |((part, placement), (_, previous_placement))| Object {
                mesh: self.figure[part],
                placement,
                previous_placement,
            },
        );
        // With the camera pushed against the player, their figure would only block the view.
        let is_clear = view.eye.distance(gait.feet + glam::Vec3::Y * 1.5) > 0.6;
        let objects: Vec<_> =
            self.fixed.iter().copied().chain(limbs.filter(|_| is_clear)).collect();

        let scene = Scene {
            view,
            viewer,
            patches: &self.patches,
            objects: &objects,
            lights: &[],
            time: self.time,
        };
        self.renderer.render(&scene, target)
    }
}
