//! Hands a running level to the renderer. The window, shots and the frame benchmark all draw by it.

use glam::{Affine3A, Vec2};
use talweg_render::{
    FrameStats, Gpu, Inspect, MeshId, Object, RenderSettings, Renderer, Scene, TimeOfDay,
};
use talweg_world::World;
use talweg_worldgen::{
    ChunkPool, Patch, Skeleton, Viewpoint,
    figure::{self, Pose, Rig},
    layout::Boulder,
    props::{Prop, PropKind},
};

type PropShape = (PropKind, f32, f32);

fn shape(prop: &Prop) -> PropShape {
    (prop.kind, prop.span_m, prop.rise_m)
}

pub struct Scenery {
    pub renderer: Renderer,
    pub time: TimeOfDay,
    /// The clock of clouds, water and wind.
    pub seconds: f32,
    pub inspect: Inspect,
    figure: [MeshId; 8],
    solids: MeshId,
    boulders: Vec<MeshId>,
    /// A mesh for each kind of prop, and for each bridge.
    props: Vec<(PropShape, MeshId)>,
    /// What stands still, and the length of the history that it was listed for.
    fixed: (Vec<Object>, Option<usize>),
    rig: Rig,
    /// The last frame's pose, and its clock.
    posed: Option<(Pose, f32)>,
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
        let solids = renderer.add_mesh(&level.solids.iter().copied().collect());
        let boulders = Boulder::shapes().iter().map(|shape| renderer.add_mesh(shape)).collect();
        Self {
            renderer,
            time,
            seconds: 0.0,
            inspect: Inspect::default(),
            figure,
            solids,
            boulders,
            props: Vec::new(),
            fixed: (Vec::new(), None),
            rig: Rig::default(),
            posed: None,
            patches: Vec::new(),
        }
    }

    fn list_fixed(&mut self, level: &Skeleton) {
        if self.fixed.1 == Some(level.layout.history.len()) {
            return;
        }
        let still = |mesh, placement| Object { mesh, placement, previous_placement: placement };
        let mut objects = vec![still(self.solids, Affine3A::IDENTITY)];
        for (shape, &mesh) in self.boulders.iter().enumerate() {
            objects.extend(
                level
                    .layout
                    .boulders()
                    .filter(|boulder| boulder.shape == shape)
                    .map(|boulder| still(mesh, boulder.placement())),
            );
        }
        for prop in level.layout.props() {
            if self.props.iter().all(|(known, _)| *known != shape(prop)) {
                self.props.push((shape(prop), self.renderer.add_mesh(&prop.mesh())));
            }
        }
        for &(known, mesh) in &self.props {
            objects.extend(
                level
                    .layout
                    .props()
                    .filter(|prop| shape(prop) == known)
                    .map(|prop| still(mesh, prop.placement())),
            );
        }
        self.fixed = (objects, Some(level.layout.history.len()));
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

        self.list_fixed(world.skeleton());
        let gait = world.gait();
        let pose = self.rig.step(
            &gait,
            self.posed.map_or(0.0, |(_, then)| self.seconds - then),
            |point| world.floor(point),
        );
        let before = self.posed.replace((pose, self.seconds)).map_or(pose, |(before, _)| before);
        let limbs =
            pose.into_iter().zip(before).map(|((part, placement), (_, previous_placement))| {
                Object { mesh: self.figure[part as usize], placement, previous_placement }
            });
        // With the camera pushed against the player, their figure would only block the view.
        let is_clear = view.eye.distance(gait.feet + glam::Vec3::Y * 1.5) > 0.6;
        let objects: Vec<_> =
            self.fixed.0.iter().copied().chain(limbs.filter(|_| is_clear)).collect();

        let scene = Scene {
            view,
            viewer,
            patches: &self.patches,
            objects: &objects,
            walker: Some(gait.feet),
            lights: &[],
            time: self.time,
            seconds: self.seconds,
            inspect: self.inspect,
        };
        self.renderer.render(&scene, target)
    }
}
