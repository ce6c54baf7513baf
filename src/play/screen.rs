//! The window, its surface, and the painting of words over a frame.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use talweg_render::Gpu;
use wgpu::CurrentSurfaceTexture;
use winit::{dpi::LogicalSize, event_loop::ActiveEventLoop, window::Window};

use crate::cli::GraphicsArgs;

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    ui: egui::Context,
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
    pub fn open(events: &ActiveEventLoop, title: &str, graphics: &GraphicsArgs) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title(title)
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
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let painter = egui_wgpu::Renderer::new(
            &gpu.device,
            config.format,
            egui_wgpu::RendererOptions::default(),
        );
        Ok(Self {
            window,
            gpu,
            instance,
            surface,
            config,
            is_configured: false,
            ui: egui::Context::default(),
            painter,
        })
    }

    /// The time between the pictures that the display shows.
    pub fn refresh_seconds(&self) -> f32 {
        let rate =
            self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        1000.0 / rate.filter(|&rate| rate > 0).unwrap_or(60_000) as f32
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

    /// Paints `words` over the frame, or over black with `clear`, and shows it.
    pub fn present(&mut self, frame: Frame, clear: bool, words: impl FnMut(&mut egui::Ui)) {
        let Gpu { device, queue, .. } = &self.gpu;
        let (size_in_pixels, pixels_per_point) =
            ([self.config.width, self.config.height], self.window.scale_factor() as f32);
        let points =
            egui::Vec2::from(size_in_pixels.map(|pixels| pixels as f32)) / pixels_per_point;
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points)),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let mut output = self.ui.run_ui(input, words);
        let shapes = self.ui.tessellate(output.shapes, pixels_per_point);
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
