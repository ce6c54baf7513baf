//! A small game in a window: walk with WASD into a ball, and it rolls away.
//!
//! The ball is a rapier body that Talweg draws and lights. The marker over it is drawn by the
//! game's own pipeline, against Talweg's depth. Give a number of frames to have it play by itself.

use std::{collections::HashSet, error::Error, sync::Arc, time::Instant};

use talweg_render::{Gpu, MeshId, Object, Quality, RenderSettings, Renderer, Scene, wgpu};
use talweg_world::{
    Arena, Input, Player, StreamSettings, TICK_SECONDS, Viewer,
    glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles},
    rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle},
};
use talweg_worldgen::{
    Catalogued, LevelSpec, Mesh, Paint, Preset, Progress, Seed, Skeleton, Viewpoint,
};
use winit::{
    application::ApplicationHandler,
    event::{KeyEvent, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::{Window, WindowId},
};

const MARKER: &str = "
    @group(0) @binding(0) var<uniform> clip_from_marker: mat4x4f;
    @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return clip_from_marker * vec4f(array(vec2f(0, 0.8), vec2f(0.2, 1.2), vec2f(-0.2, 1.2))[i], 0, 1);
    }
    @fragment fn fragment() -> @location(0) vec4f { return vec4f(1, 0.8, 0, 1); }";

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    renderer: Renderer,
    marker: (wgpu::RenderPipeline, wgpu::Buffer, wgpu::BindGroup),
    arena: Arena,
    player: Player,
    ball: RigidBodyHandle,
    /// The ball's and the player's, each with its place in the last frame.
    meshes: [(MeshId, Affine3A); 2],
    ticks: u32,
}

impl Game {
    fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let spec = LevelSpec::new(Preset::find("valley")?, Seed(7))?;
        let level = Arc::new(Skeleton::generate(&spec, &Progress::default())?);
        let mut arena = Arena::new(Arc::clone(&level), &StreamSettings::default(), None)?;
        let player = arena.player_at(level.spawn.xz());
        let body = RigidBodyBuilder::dynamic().translation(level.spawn + Vec3::new(0.0, 0.6, -1.5));
        let (ball, _) =
            arena.rapier_mut().insert(body.angular_damping(1.0), ColliderBuilder::ball(0.5));
        let viewer = Viewer { position: level.spawn.xz(), ..Viewer::default() };
        arena.streamer_mut().wait(&[viewer], |_| false);

        let window = Arc::new(events.create_window(Window::default_attributes())?);
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(Arc::clone(&window))?;
        let gpu = Gpu::open(&instance, Some(&surface), None)?;
        let format = surface.get_capabilities(&gpu.adapter).formats[0];
        // The depth can be attached beside the window's picture only if it has the same size.
        let mut settings = RenderSettings { quality: Quality::Low, ..RenderSettings::default() };
        (settings.detail.render_scale, settings.detail.automatic_scale) = (Some(100), Some(false));
        let mut renderer = Renderer::new(&gpu, format, &settings, &level, arena.streamer().pool());
        let shapes = [
            (Vec3::splat(0.5), Vec3::new(0.6, 0.04, 0.03)),
            (Vec3::new(0.3, 0.9, 0.3), Vec3::splat(0.5)),
        ];
        let meshes = shapes.map(|(half_size, albedo)| {
            let mut mesh = Mesh::default();
            mesh.add_rounded(Affine3A::from_scale(half_size), 1.0, Paint::plain(albedo));
            (renderer.add_mesh(&mesh), Affine3A::IDENTITY)
        });
        let marker = marker(&gpu.device, format);
        Ok(Self { window, surface, gpu, renderer, marker, arena, player, ball, meshes, ticks: 0 })
    }

    fn tick(&mut self, direction: Vec2) {
        self.arena.tick(&[Viewer { position: self.player.feet.xz(), ..Viewer::default() }]);
        self.arena.walk(&mut self.player, Input { direction, ..Input::default() });
        let ball = &mut self.arena.rapier_mut().bodies[self.ball];
        let away = ball.translation() - self.player.feet;
        if away.length() < 1.1 {
            ball.set_linvel(4.0 * away, true);
        }
        self.ticks += 1;
    }

    fn draw(&mut self) -> Option<()> {
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            self.configure();
            return None;
        };
        let (target, feet) = (frame.texture.create_view(&Default::default()), self.player.feet);
        let (ball, mut patches) = (*self.arena.rapier().bodies[self.ball].position(), Vec::new());
        self.arena.streamer_mut().drain_events().for_each(|event| self.renderer.apply(&event));
        self.arena.streamer().patches(feet.xz(), &mut patches);
        let places = [
            Affine3A::from_rotation_translation(ball.rotation, ball.translation),
            Affine3A::from_translation(feet + Vec3::Y * 0.9),
        ];
        let objects = [0, 1].map(|i| {
            let previous_placement = std::mem::replace(&mut self.meshes[i].1, places[i]);
            Object { previous_placement, ..Object::still(self.meshes[i].0, places[i]) }
        });
        let scene = Scene {
            view: Viewpoint::towards(feet + Vec3::new(2.0, 3.5, 6.0), feet + Vec3::Y * 1.5),
            viewer: feet.xz(),
            patches: &patches,
            objects: &objects,
            seconds: self.ticks as f32 * TICK_SECONDS,
            ..Scene::default()
        };
        self.renderer.render(&scene, &target);
        self.draw_marker(Mat4::from_translation(ball.translation - scene.view.eye), &target);
        self.gpu.queue.present(frame);
        Some(())
    }

    fn configure(&self) {
        let (width, height) = self.window.inner_size().into();
        let config = self.surface.get_default_config(&self.gpu.adapter, width, height);
        let config = config.filter(|_| width > 0 && height > 0);
        config.iter().for_each(|config| self.surface.configure(&self.gpu.device, config));
    }

    fn draw_marker(&self, from_eye: Mat4, target: &wgpu::TextureView) {
        let ((pipeline, uniform, group), Gpu { device, queue, .. }) = (&self.marker, &self.gpu);
        let matrix = self.renderer.clip_from_relative() * from_eye;
        queue.write_buffer(uniform, 0, bytemuck::bytes_of(&matrix));
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let colour = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.renderer.depth().create_view(&Default::default()),
                depth_ops: None,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}

fn marker(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
) -> (wgpu::RenderPipeline, wgpu::Buffer, wgpu::BindGroup) {
    let source = wgpu::ShaderSource::Wgsl(MARKER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let (entry_point, options) = (None, Default::default);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("marker"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point,
            compilation_options: options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: options(),
            targets: &[Some(format.into())],
        }),
        // Talweg's depth is reversed: nearer is greater.
        depth_stencil: Some(wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    let uniform = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 64,
        usage,
        mapped_at_creation: false,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() }],
    });
    (pipeline, uniform, group)
}

struct App {
    game: Option<Game>,
    keys: HashSet<KeyCode>,
    last_frame: Instant,
    spare_seconds: f32,
    frames_left: Option<u32>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.game.get_or_insert_with(|| Game::new(events).expect("the game starts")).configure();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.game else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => game.configure(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                ..
            } => {
                self.keys.remove(&key);
                self.keys.extend(state.is_pressed().then_some(key));
            }
            WindowEvent::RedrawRequested if self.frames_left == Some(0) => {
                let speed = game.arena.rapier().bodies[game.ball].linvel().length();
                println!("walked {:.1} m; the ball goes at {speed:.1} m/s", game.player.walked_m);
                events.exit();
            }
            WindowEvent::RedrawRequested => {
                let held = |key| f32::from(self.keys.contains(&key));
                let east = held(KeyCode::KeyD) - held(KeyCode::KeyA);
                let north = held(KeyCode::KeyW) - held(KeyCode::KeyS)
                    + f32::from(self.frames_left.is_some());
                let since = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
                self.spare_seconds += since.as_secs_f32().min(0.25);
                while self.spare_seconds >= TICK_SECONDS {
                    game.tick(Vec2::new(east, -north));
                    self.spare_seconds -= TICK_SECONDS;
                }
                if game.draw().is_some() {
                    self.frames_left = self.frames_left.map(|left| left - 1);
                }
                game.window.request_redraw();
            }
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let frames_left = std::env::args().nth(1).map(|count| count.parse()).transpose()?;
    let (keys, last_frame) = (HashSet::new(), Instant::now());
    let mut app = App { game: None, keys, last_frame, spare_seconds: 0.0, frames_left };
    Ok(EventLoop::new()?.run_app(&mut app)?)
}
