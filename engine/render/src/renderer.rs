//! The frame, as a list of passes.

use glam::{UVec2, Vec3Swizzles};
use talweg_worldgen::{ChunkEvent, ChunkPool, Mesh, Rect, Skeleton};
use wgpu_profiler::{GpuProfiler, GpuProfilerSettings};

use crate::{
    FrameTimes, Gpu, MeshId, RenderSettings, Scene,
    atlas::Atlas,
    cascades::CASCADES,
    frame::{Frame, Timeline},
    passes::{
        Depth, Pass, Recorder, antialias::Antialias, ground::Ground, objects::Objects, sky::Sky,
        tonemap::Tonemap, water::Water,
    },
    pipeline::Phase,
    targets::Targets,
    views::Views,
};

const CAMERA: usize = 0;
const SHADOW_PASSES: [&str; CASCADES] = ["shadows 0", "shadows 1", "shadows 2", "shadows 3"];

/// What one frame drew, over all its passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameStats {
    /// Draw calls.
    pub draws: u32,
    /// Triangles.
    pub triangles: u64,
}

/// Draws one level.
pub struct Renderer {
    gpu: Gpu,
    settings: RenderSettings,
    format: wgpu::TextureFormat,
    land: Rect,
    timeline: Timeline,
    views: Views,
    targets: Targets,
    sky: Sky,
    ground: Ground,
    objects: Objects,
    water: Water,
    antialias: Antialias,
    tonemap: Tonemap,
    profiler: Option<GpuProfiler>,
}

impl Renderer {
    /// Prepares to draw into textures of `format`, with room for a pool of chunks, which can grow.
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        settings: &RenderSettings,
        level: &Skeleton,
        pool: ChunkPool,
    ) -> Self {
        let views = Views::new(gpu, settings.quality);
        let frame = &views.layout;
        Self {
            gpu: gpu.clone(),
            settings: settings.clone(),
            format,
            land: level.ground.region().bounds(),
            timeline: Timeline::default(),
            targets: Targets::new(gpu, UVec2::ONE),
            sky: Sky::new(gpu, frame),
            ground: Ground::new(
                gpu,
                frame,
                &level.look,
                Atlas::new(gpu, pool.cells, pool.capacity),
            ),
            objects: Objects::new(gpu, frame),
            water: Water::new(gpu, frame, &level.ground.water().surface()),
            antialias: Antialias::new(gpu, frame),
            tonemap: Tonemap::new(gpu, frame, format),
            views,
            profiler: None,
        }
    }

    /// Takes a chunk onto the GPU, or off it.
    pub fn apply(&mut self, event: &ChunkEvent) {
        self.ground.apply(&self.gpu, event);
    }

    /// Takes a mesh onto the GPU for good.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> MeshId {
        self.objects.add(&self.gpu, mesh)
    }

    /// Draws a frame over all of `target`.
    pub fn render(&mut self, scene: &Scene<'_>, target: &wgpu::TextureView) -> FrameStats {
        let frame =
            self.prepare(scene, UVec2::new(target.texture().width(), target.texture().height()));
        let Self { gpu, views, targets, sky, ground, objects, water, .. } = self;
        let encoder = gpu
            .device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        let mut recorder =
            Recorder { encoder, profiler: self.profiler.as_ref(), stats: FrameStats::default() };
        let camera = views.group(CAMERA);
        let geometry = |pass: &mut Pass<'_>, phase, view| {
            objects.draw(pass, phase, view);
            ground.draw(pass, phase, view);
        };

        sky.bake(&mut recorder, views, frame.towards_sun);
        for (view, (name, map)) in (1..).zip(SHADOW_PASSES.into_iter().zip(&views.shadow_maps)) {
            recorder.pass(name, views.group(view), None, Depth::Clear(map), |pass| {
                geometry(pass, Phase::Shadow, view)
            });
        }
        recorder.pass(
            "prepass",
            camera,
            Some(&targets.motion),
            Depth::Clear(&targets.depth),
            |pass| {
                geometry(pass, Phase::Prepass, CAMERA);
            },
        );
        recorder.pass(
            "colour",
            camera,
            Some(&targets.scene),
            Depth::Test(&targets.depth),
            |pass| {
                geometry(pass, Phase::Colour, CAMERA);
                sky.draw(pass);
                water.draw(gpu, pass, targets);
            },
        );
        self.antialias.record(gpu, &mut recorder, camera, targets);
        self.tonemap.record(gpu, &mut recorder, camera, [&targets.resolved, target]);

        let Recorder { encoder, stats, .. } = recorder;
        self.submit(encoder);
        stats
    }

    /// Makes the next frame start afresh, as after a jump of the camera.
    pub fn cut(&mut self) {
        self.timeline = Timeline::default();
    }

    /// The last frame's depth: 0.1 m over the distance along the view, and 0 in the sky.
    pub fn depth(&self) -> &wgpu::Texture {
        self.targets.depth.texture()
    }

    /// The GPU memory of its textures and buffers.
    pub fn memory_bytes(&self) -> u64 {
        self.targets.bytes()
            + self.views.bytes()
            + self.ground.bytes()
            + self.objects.bytes()
            + self.water.bytes()
    }

    /// Times each pass from now on. Returns false if the adapter cannot.
    pub fn start_timing(&mut self) -> bool {
        if self.gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            self.profiler = GpuProfiler::new(&self.gpu.device, GpuProfilerSettings::default()).ok();
        }
        self.profiler.is_some()
    }

    /// The times of the oldest finished frame that has not been asked for.
    pub fn take_times(&mut self) -> Option<FrameTimes> {
        FrameTimes::new(
            self.profiler
                .as_mut()?
                .process_finished_frame(self.gpu.queue.get_timestamp_period())?,
        )
    }

    fn prepare(&mut self, scene: &Scene<'_>, size: UVec2) -> Frame {
        if size != self.targets.size {
            self.targets = Targets::new(&self.gpu, size);
            self.cut();
        }
        std::mem::swap(&mut self.targets.resolved, &mut self.targets.history);
        let to_edge_m = (self.land.size() / 2.0 - scene.view.eye.xz().abs()).min_element();
        let frame = Frame {
            view_distance_m: self
                .settings
                .view_distance_m
                .min(to_edge_m.max(self.land.size().x / 8.0)),
            encode_srgb: (!self.format.is_srgb()).into(),
            ..self.timeline.next(scene, &self.settings, size)
        };
        self.views.write(&self.gpu, &frame, scene.lights);
        self.ground.prepare(&self.gpu, &frame, scene.patches);
        self.objects.prepare(&self.gpu, &frame, scene.objects);
        frame
    }

    fn submit(&mut self, mut encoder: wgpu::CommandEncoder) {
        if let Some(profiler) = &mut self.profiler {
            profiler.resolve_queries(&mut encoder);
        }
        self.gpu.queue.submit([encoder.finish()]);
        if let Some(profiler) = &mut self.profiler {
            profiler.end_frame().expect("each pass ends its own query");
        }
    }
}
