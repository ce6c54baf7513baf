//! The window, its surface, and the painting of menus over a frame.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use egui::{Event, Key};
use talweg_render::Gpu;
use wgpu::CurrentSurfaceTexture;
use winit::{
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::{Fullscreen, Window},
};

use super::ui::theme;
use crate::{
    cli::GraphicsArgs,
    settings::{WindowMode, WindowSettings},
};

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    /// The time between the pictures that the display shows.
    pub refresh_seconds: f32,
    /// Whether the page on show is one that the arrows go through.
    pub has_menu: bool,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    title: String,
    ui_scale: f32,
    ui: egui_winit::State,
    painter: egui_wgpu::Renderer,
}

/// A picture that the window will show.
pub struct Frame {
    texture: wgpu::SurfaceTexture,
    view: wgpu::TextureView,
}

impl Frame {
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }
}

impl Screen {
    pub fn open(events: &ActiveEventLoop, graphics: &GraphicsArgs) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Talweg")
            .with_inner_size(LogicalSize::new(1280, 720));
        let window =
            Arc::new(events.create_window(attributes).context("no window could be opened")?);
        let instance = graphics.instance();
        let surface = graphics.explained(
            instance
                .create_surface(Arc::clone(&window))
                .map_err(|_| talweg_render::GpuError::NoAdapter),
        )?;
        let gpu = graphics.explained(Gpu::open(
            &instance,
            Some(&surface),
            graphics.adapter.as_deref(),
        ))?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the adapter cannot draw to the window")?;
        // egui blends in sRGB, and wants a target that does not convert again.
        let plain = config.format.remove_srgb_suffix();
        if surface.get_capabilities(&gpu.adapter).formats.contains(&plain) {
            config.format = plain;
        }
        let painter = egui_wgpu::Renderer::new(
            &gpu.device,
            config.format,
            egui_wgpu::RendererOptions::default(),
        );
        let largest = gpu.device.limits().max_texture_dimension_2d as usize;
        let (context, scale) = (theme::context(), window.scale_factor() as f32);
        let root = egui::ViewportId::ROOT;
        Ok(Self {
            ui: egui_winit::State::new(context, root, &window, Some(scale), None, Some(largest)),
            window,
            gpu,
            refresh_seconds: 0.0,
            has_menu: false,
            instance,
            surface,
            config,
            is_configured: false,
            title: String::new(),
            ui_scale: 1.0,
            painter,
        })
    }

    pub fn configure(&mut self, settings: &WindowSettings) {
        use wgpu::PresentMode::{AutoNoVsync, AutoVsync};
        let mode = if settings.vsync { AutoVsync } else { AutoNoVsync };
        self.is_configured &= std::mem::replace(&mut self.config.present_mode, mode) == mode;
        let is_full = settings.mode == WindowMode::Fullscreen;
        if is_full != self.window.fullscreen().is_some() {
            self.window.set_fullscreen(is_full.then_some(Fullscreen::Borderless(None)));
        }
        self.ui_scale = settings.ui_scale;
    }

    pub fn set_title(&mut self, title: String) {
        if self.title != title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    /// Hands an event to the menus.
    pub fn window_event(&mut self, event: &WindowEvent) {
        let _ = self.ui.on_window_event(&self.window, event);
    }

    /// Has the menus take a key as tapped.
    pub fn tap(&mut self, key: Key) {
        self.ui.egui_input_mut().events.extend([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        }));
    }

    pub fn context(&self) -> &egui::Context {
        self.ui.egui_ctx()
    }

    /// Asks the display again, which is too slow for every frame.
    pub fn find_refresh_rate(&mut self) {
        let rate =
            self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        self.refresh_seconds = 1000.0 / rate.filter(|&rate| rate > 0).unwrap_or(60_000) as f32;
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// The next picture to draw, unless the window has none to give just now.
    pub fn acquire(&mut self) -> Result<Option<Frame>> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(None);
        }
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        let size = (size.width.min(largest), size.height.min(largest));
        if !self.is_configured || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height, self.is_configured) = (size.0, size.1, true);
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let texture = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture)
            | CurrentSurfaceTexture::Suboptimal(texture) => Some(texture),
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Timeout => None,
            CurrentSurfaceTexture::Outdated => {
                self.is_configured = false;
                None
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = self
                    .instance
                    .create_surface(Arc::clone(&self.window))
                    .context("the window was lost")?;
                self.is_configured = false;
                None
            }
            CurrentSurfaceTexture::Validation => {
                bail!("the window refused to give a picture to draw in")
            }
        };
        Ok(texture.map(|texture| Frame {
            view: texture.texture.create_view(&Default::default()),
            texture,
        }))
    }

    /// Paints `menus` over the frame, or over black with `clear`, and shows it.
    pub fn present(&mut self, frame: Frame, clear: bool, menus: impl FnMut(&mut egui::Ui)) {
        let (context, size_in_pixels) =
            (self.context().clone(), [self.config.width, self.config.height]);
        let pixels = egui::Vec2::from(size_in_pixels.map(|pixels| pixels as f32));
        let zoom = theme::zoom(pixels / self.window.scale_factor() as f32, self.ui_scale);
        context.options_mut(|options| options.zoom_factor = zoom);
        let mut input = self.ui.take_egui_input(&self.window);
        self.ui.egui_input_mut().events = split_off_quick_release(&mut input.events);
        if self.has_menu {
            walk_by_arrows(&mut input.events);
        }
        let mut output = context.run_ui(input, menus);
        self.ui.handle_platform_output(&self.window, output.platform_output);

        let (Gpu { device, queue, .. }, pixels_per_point) = (&self.gpu, output.pixels_per_point);
        let shapes = context.tessellate(output.shapes, pixels_per_point);
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.painter.update_texture(device, queue, id, change));
        }

        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let mut encoder = device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("overlay") });
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let load = if clear { wgpu::LoadOp::Clear(wgpu::Color::BLACK) } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment {
            view: &frame.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let pass = wgpu::RenderPassDescriptor {
            label: Some("overlay"),
            color_attachments: &[Some(target)],
            ..Default::default()
        };
        self.painter.render(
            &mut encoder.begin_render_pass(&pass).forget_lifetime(),
            &shapes,
            &screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));

        self.window.pre_present_notify();
        queue.present(frame.texture);
    }
}

/// A slider sees a button only if it is down during a frame. So a release that follows its press
/// within one waits for the next, with all that comes after it.
fn split_off_quick_release(events: &mut Vec<Event>) -> Vec<Event> {
    let is_button = |event: &Event, is_down| matches!(event, Event::PointerButton { pressed, .. } if *pressed == is_down);
    let from_press = events.iter().enumerate().skip_while(|(_, event)| !is_button(event, true));
    let release = { from_press }.find(|(_, event)| is_button(event, false)).map(|(place, _)| place);
    events.split_off(release.unwrap_or(events.len()))
}

/// Up and down go through a page's widgets in order, as Tab does. By position, they would skip some.
fn walk_by_arrows(events: &mut [Event]) {
    for event in events {
        if let Event::Key { key: key @ (Key::ArrowDown | Key::ArrowUp), modifiers, .. } = event {
            (modifiers.shift, *key) = (*key == Key::ArrowUp, Key::Tab);
        }
    }
}
