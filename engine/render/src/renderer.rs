//! The frame, as a list of passes.

use glam::UVec2;
use talweg_worldgen::{ChunkEvent, ChunkPool, Mesh, Skeleton, model::Part};

use crate::{
    Detail, FrameTimes, Gpu, GpuError, MeshId, PlantStats, RenderSettings, Scene,
    atlas::Atlas,
    cascades::CASCADES,
    frame::{Frame, Lens, Timeline},
    governor::Governor,
    lighting::Lighting,
    passes::{
        Output, Recorder, clouds::Clouds, ground::Ground, light::Light, objects::Objects,
        plants::Plants, resolve::Resolve, water::Water,
    },
    pipeline::Phase,
    targets::{self, Targets},
    timing::Timer,
    views::{CAMERA, VIEWS, Views},
};

const SHADOW_PASSES: [&str; CASCADES] = ["shadows 0", "shadows 1", "shadows 2"];

/// What one frame drew, over all its passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameStats {
    /// Draw calls.
    pub draws: u32,
    /// Triangles, but for those of plants and grass: see [`Renderer::plant_stats`].
    pub triangles: u64,
}

/// Draws one level.
pub struct Renderer {
    gpu: Gpu,
    level: Skeleton,
    settings: RenderSettings,
    detail: Detail,
    governor: Governor,
    format: wgpu::TextureFormat,
    timeline: Timeline,
    views: Views,
    lighting: Lighting,
    targets: Targets,
    clouds: Clouds,
    ground: Ground,
    objects: Objects,
    plants: Option<Plants>,
    light: Light,
    water: Water,
    resolve: Resolve,
    timer: Option<Timer>,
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
        let _span = tracing::info_span!("renderer").entered();
        let detail = settings.detail(gpu.adapter.get_info().device_type);
        let views = Views::new(gpu);
        let lighting = Lighting::new(gpu, level, &detail);
        let (frame, lit) = (&views.layout, [&views.layout, &lighting.layout]);
        // A viewer is never at the worst place of every ring at once, and the atlas can grow.
        let ground = Ground::new(gpu, frame, Atlas::new(gpu, pool.cells, pool.capacity * 3 / 4));
        let mut renderer = Self {
            gpu: gpu.clone(),
            level: level.clone(),
            settings: settings.clone(),
            detail,
            governor: Governor::default(),
            format,
            timeline: Timeline::default(),
            targets: Targets::new(gpu),
            clouds: Clouds::new(gpu, frame, &lighting.sky, level.look.texture_seed),
            plants: Plants::new(gpu, frame, &ground.layout, level.ground.flora()),
            ground,
            objects: Objects::new(gpu, frame),
            light: Light::new(gpu, lit),
            water: Water::new(gpu, lit, level.ground.water()),
            resolve: Resolve::new(gpu, frame, format),
            views,
            lighting,
            timer: Timer::is_traced().then(|| Timer::new(gpu)).flatten(),
        };
        renderer.configure(settings);
        renderer
    }

    /// Draws by these settings from the next frame on. Only what they change is made again.
    pub fn configure(&mut self, settings: &RenderSettings) {
        let gpu = &self.gpu;
        let detail = settings.detail(self.gpu.adapter.get_info().device_type);
        self.views.dress(gpu, &self.level, &detail);
        self.ground.survey(gpu, &self.level.ground, detail.land_texels);
        self.lighting.configure(gpu, &self.level, &detail);
        self.settings = settings.clone();
        self.detail = detail;
        self.governor = Governor::default();
    }

    /// The details in force, with the render scale as it stands.
    pub fn detail(&self) -> Detail {
        Detail { render_scale: self.governor.scale(self.detail.render_scale), ..self.detail }
    }

    /// Tells the automatic render scale how long the last frame took, and how long it should have.
    pub fn pace(&mut self, seconds: f32, budget_seconds: f32) {
        if self.detail.automatic_scale {
            self.governor.observe(seconds, budget_seconds, self.detail.render_scale);
        }
    }

    /// Takes a chunk onto the GPU, or off it.
    pub fn apply(&mut self, event: &ChunkEvent) {
        self.ground.apply(&self.gpu, event);
        if let Some(plants) = &mut self.plants {
            plants.apply(event, self.timeline.seconds());
        }
    }

    /// Takes a mesh onto the GPU for good.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> MeshId {
        self.objects.add(&self.gpu, mesh, None)
    }

    /// The same for a part of a model, with its picture.
    pub fn add_part(&mut self, part: &Part) -> MeshId {
        self.objects.add(&self.gpu, &part.mesh, part.picture.as_ref())
    }

    /// Moves a mesh's vertices to those of another with as many. Do so in every frame that draws it.
    pub fn bend_mesh(&mut self, id: MeshId, mesh: &Mesh) {
        self.objects.bend(&self.gpu, id, mesh);
    }

    /// Draws a frame over all of `target`.
    pub fn render(&mut self, scene: &Scene<'_>, target: &wgpu::TextureView) -> FrameStats {
        let _span = tracing::info_span!("drawing").entered();
        let frame = self.prepare(scene, targets::size_of(target));
        let (gpu, targets) = (&self.gpu, &self.targets);
        let profiler = self.timer.as_ref().map(|timer| &timer.profiler);
        let mut recorder = Recorder::new(gpu, "frame", profiler);
        let camera = self.views.camera();
        let lit = [camera, &self.lighting.bind(gpu, &self.clouds.dome)];

        if scene.is_indoors {
            self.draw_objects(&mut recorder);
            self.light.record(gpu, &mut recorder, lit, targets, true);
        } else {
            self.clouds.record(&mut recorder, camera, &frame);
            if let Some(plants) = &mut self.plants {
                plants.sow(gpu, &mut recorder, camera, &self.ground, self.detail.impostor_texels);
            }
            self.cast_shadows(&mut recorder);
            // The ground has the dearest pixels, so all that can hide them comes first.
            self.draw_objects(&mut recorder);
            self.draw_plants(&mut recorder);
            self.draw_ground(&mut recorder);
            self.light.record(gpu, &mut recorder, lit, targets, false);
            self.water.record(gpu, &mut recorder, lit, targets);
        }
        self.resolve.record(gpu, &mut recorder, camera, targets, target);

        let Recorder { encoder, stats, .. } = recorder;
        self.submit(encoder);
        stats
    }

    /// Makes the next frame start afresh, as after a jump of the camera.
    pub fn cut(&mut self) {
        self.timeline = Timeline::default();
    }

    /// The last frame's depth, at the render scale: 0.1 m over the distance along the view, and 0 in the sky.
    pub fn depth(&self) -> &wgpu::Texture {
        self.targets.depth.texture()
    }

    /// The last frame's projection, from offsets to its eye. With it, a game's own pass can test
    /// against [`Renderer::depth`], where nearer is greater.
    pub fn clip_from_relative(&self) -> glam::Mat4 {
        self.timeline.clip_from_relative()
    }

    /// Waits for the last frame, and counts its plants, which only the GPU knows.
    pub fn plant_stats(&self) -> Result<PlantStats, GpuError> {
        self.plants.as_ref().map_or(Ok(PlantStats::default()), |plants| plants.stats(&self.gpu))
    }

    /// The GPU memory of its textures and buffers.
    pub fn memory_bytes(&self) -> u64 {
        self.targets.bytes()
            + self.views.bytes()
            + self.lighting.bytes()
            + self.clouds.bytes()
            + self.ground.bytes()
            + self.objects.bytes()
            + self.plants.as_ref().map_or(0, Plants::bytes)
            + self.water.bytes()
    }

    /// Times each pass from now on. Returns false if the adapter cannot.
    pub fn start_timing(&mut self) -> bool {
        self.timer = self.timer.take().or_else(|| Timer::new(&self.gpu));
        self.timer.is_some()
    }

    /// Ends what [`Renderer::start_timing`] began, unless a `tracing` subscriber wants the times.
    pub fn stop_timing(&mut self) {
        self.timer.take_if(|_| !Timer::is_traced());
    }

    /// The times of the oldest of the last few finished frames that has not been asked for.
    pub fn take_times(&mut self) -> Option<FrameTimes> {
        self.timer.as_mut()?.take(&self.gpu)
    }

    fn prepare(&mut self, scene: &Scene<'_>, shown_size: UVec2) -> Frame {
        let (gpu, detail) = (&self.gpu, self.detail());
        let size = (shown_size * detail.render_scale / 100).max(UVec2::ONE);
        if !self.targets.next(gpu, size, shown_size) {
            self.timeline = Timeline::default();
        }
        let has_new_light =
            self.lighting.follow(gpu, &self.views, scene.time, self.timeline.is_cut());
        let RenderSettings { field_of_view_deg, view_distance_m, .. } = self.settings;
        let lens = Lens {
            field_of_view_deg,
            detail: &detail,
            size,
            shown_size,
            towards_light: self.lighting.towards_light,
            shelter: if scene.is_indoors { 0.0 } else { self.level.ground.shelter(scene.view.eye) },
        };
        let frame = Frame {
            view_distance_m,
            light_count: self.lighting.set_lights(gpu, scene.view.eye, scene.lights),
            encode_srgb: (!self.format.is_srgb()).into(),
            sheets_m: self.lighting.sheets_m(),
            ..self.timeline.next(scene, &lens)
        };
        self.views.write(gpu, &frame);
        self.objects.prepare(gpu, &frame, scene.objects, if scene.is_indoors { 1 } else { VIEWS });
        if scene.is_indoors {
            return frame;
        }
        self.clouds.prepare(gpu, &frame, detail.cloud_texels, has_new_light);
        let patches = self.ground.prepare(gpu, &frame, scene.patches);
        if let Some(plants) = &mut self.plants {
            plants.prepare(gpu, &frame, &patches);
        }
        frame
    }

    fn cast_shadows(&self, recorder: &mut Recorder<'_>) {
        let cascades = SHADOW_PASSES.into_iter().zip(&self.lighting.shadow_maps);
        for (view, (name, map)) in (CAMERA + 1..).zip(cascades) {
            recorder.pass(name, &self.views.groups[view], Output::Fresh(&[], Some(map)), |pass| {
                self.ground.draw(pass, Phase::Shadow, view);
                self.objects.draw(pass, Phase::Shadow, view);
                if let Some(plants) = &self.plants {
                    plants.draw(pass, Phase::Shadow, view);
                }
            });
        }
    }

    /// This pass clears the surfaces, so it is the first to draw them.
    fn draw_objects(&self, recorder: &mut Recorder<'_>) {
        let output = Output::Fresh(&self.targets.surfaces(), Some(&self.targets.depth));
        recorder.pass("objects", self.views.camera(), output, |pass| {
            self.objects.draw(pass, Phase::Surface, CAMERA);
        });
    }

    fn draw_plants(&self, recorder: &mut Recorder<'_>) {
        let Some(plants) = &self.plants else { return };
        let camera = self.views.camera();
        let output = Output::More(&self.targets.surfaces(), &self.targets.depth);
        recorder.pass("grass", camera, output, |pass| plants.draw_grass(pass));
        recorder.pass("plants", camera, output, |pass| plants.draw(pass, Phase::Surface, CAMERA));
    }

    fn draw_ground(&self, recorder: &mut Recorder<'_>) {
        let output = Output::More(&self.targets.surfaces(), &self.targets.depth);
        recorder.pass("ground", self.views.camera(), output, |pass| {
            self.ground.draw(pass, Phase::Surface, CAMERA);
        });
    }

    fn submit(&mut self, mut encoder: wgpu::CommandEncoder) {
        if let Some(timer) = &mut self.timer {
            timer.profiler.resolve_queries(&mut encoder);
        }
        self.gpu.queue.submit([encoder.finish()]);
        if let Some(timer) = &mut self.timer {
            timer.end_frame(&self.gpu);
        }
    }
}
