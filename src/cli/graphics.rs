//! The flags of commands that draw.

use anyhow::Result;
use clap::ValueEnum;
use talweg_render::{Gpu, GpuError, Quality};

use super::named;
use crate::settings::{Change, QUALITIES, Settings, quality_change};

/// The flags of commands that draw.
#[derive(Clone, Default, clap::Args)]
pub struct GraphicsArgs {
    /// Use the graphics adapter with this in its name.
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Use only this graphics API.
    #[arg(long)]
    backend: Option<Backend>,
    /// Overrides the setting render.quality.
    #[arg(long, value_parser = named(&QUALITIES))]
    quality: Option<Quality>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Vulkan,
    Metal,
    Dx12,
}

impl GraphicsArgs {
    pub fn instance(&self) -> wgpu::Instance {
        let backends = match self.backend {
            Some(Backend::Vulkan) => wgpu::Backends::VULKAN,
            Some(Backend::Metal) => wgpu::Backends::METAL,
            Some(Backend::Dx12) => wgpu::Backends::DX12,
            None => wgpu::Backends::PRIMARY,
        };
        wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        })
    }

    /// Opens an adapter with no window.
    pub fn headless(&self) -> Result<Gpu> {
        self.explained(Gpu::open(&self.instance(), None, self.adapter.as_deref()))
    }

    /// Lays a missing adapter on `--backend`, if that was given.
    pub fn explained<T>(&self, result: Result<T, GpuError>) -> Result<T> {
        match result {
            Err(GpuError::NoAdapter) if self.backend.is_some() => anyhow::bail!(
                "--backend: no graphics adapter here has that API; leave it out to use any"
            ),
            other => Ok(other?),
        }
    }

    /// For a picture or a benchmark, which `auto` must not make differ between machines.
    pub fn apply_fixed(&self, mut settings: Settings) -> Settings {
        settings.render.quality = match self.quality.unwrap_or(settings.render.quality) {
            Quality::Auto => Quality::High,
            quality => quality,
        };
        settings
    }

    /// `--quality`, as a change to the settings.
    pub fn change(&self) -> Option<Change> {
        QUALITIES.iter().find(|(_, quality)| Some(*quality) == self.quality).map(quality_change)
    }
}
