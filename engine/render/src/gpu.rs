//! Finds a graphics adapter and opens it.

use std::sync::{Arc, OnceLock};

use talweg_worldgen::{Grid, texture::MipChain};
use wgpu::{DeviceType, util::DeviceExt};

/// An open graphics device.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The card, or the program that stands in for one.
    pub adapter: wgpu::Adapter,
    /// Makes resources.
    pub device: wgpu::Device,
    /// Runs work.
    pub queue: wgpu::Queue,
    /// What pipelines are made from.
    pub shaders: crate::ShaderFiles,
    /// Why the device can draw no more, once that is so. [`Gpu::open`] has it filled in.
    pub fault: Arc<OnceLock<String>>,
}

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    /// The system has no usable adapter.
    #[error(
        "no graphics adapter was found; install a Vulkan, Metal or DirectX 12 driver \
         (on Debian, mesa-vulkan-drivers and libvulkan1 also give a software one)"
    )]
    NoAdapter,
    /// No adapter has the name that was asked for.
    #[error("no graphics adapter has {wanted:?} in its name; there are: {}", .known.join("; "))]
    NoSuchAdapter {
        /// What was asked for.
        wanted: String,
        /// What there is.
        known: Vec<String>,
    },
    /// The adapter would not open.
    #[error("the graphics adapter could not be opened: {0}")]
    Device(#[from] wgpu::RequestDeviceError),
    /// Work on the device did not finish.
    #[error("the graphics device stopped answering: {0}")]
    Lost(String),
    /// The device refused what it was asked for.
    #[error("{0}")]
    Refused(String),
}

impl Gpu {
    /// Opens the strongest adapter that can draw to `surface` and has `name` in its name.
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        name: Option<&str>,
    ) -> Result<Self, GpuError> {
        let adapter = strongest_adapter(instance, surface, name.unwrap_or_default())?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                label: Some("talweg"),
                required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
                required_limits: wgpu::Limits::default().using_resolution(adapter.limits()),
                ..Default::default()
            }))?;
        let fault = watch_for_faults(&device);
        Ok(Self { adapter, device, queue, shaders: Default::default(), fault })
    }

    /// Fails once the device has been lost, or has run out of memory.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.get().map_or(Ok(()), |cause| Err(GpuError::Lost(cause.clone())))
    }

    /// Whether the processor stands in for a graphics card.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == DeviceType::Cpu
    }

    /// Does some work, in which what the device refuses is an error rather than a panic.
    pub fn checked<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let result = work();
        pollster::block_on(scope.pop())
            .map_or(Ok(result), |error| Err(GpuError::Refused(error.to_string())))
    }

    /// Blocks until all submitted work is done.
    pub fn finish(&self) -> Result<(), GpuError> {
        let done = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        done.map(drop).map_err(|error| GpuError::Lost(error.to_string()))
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub(crate) fn buffer(
        &self,
        label: &str,
        bytes: usize,
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: bytes as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn buffer_with(
        &self,
        label: &str,
        contents: &[impl bytemuck::Pod],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let mut buffer = self.buffer(label, size_of_val(contents).max(16), usage);
        self.refill(&mut buffer, label, contents);
        buffer
    }

    /// Writes `contents` to the start of a buffer, which is replaced by a larger one if need be.
    pub(crate) fn refill(
        &self,
        buffer: &mut wgpu::Buffer,
        label: &str,
        contents: &[impl bytemuck::Pod],
    ) {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        if bytes.len() as u64 > buffer.size() {
            *buffer = self.buffer(label, bytes.len().next_power_of_two(), buffer.usage());
        }
        self.queue.write_buffer(buffer, 0, bytes);
    }

    /// A texture of width, height and layers that shaders can read and commands can copy.
    pub(crate) fn texture(
        &self,
        label: &str,
        [width, height, layers]: [u32; 3],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.texture_with_mips(label, [width, height, layers], format, usage, 1)
    }

    pub(crate) fn texture_with_mips(
        &self,
        label: &str,
        [width, height, depth_or_array_layers]: [u32; 3],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        mip_level_count: u32,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }

    /// A texture array with a layer for each chain.
    pub(crate) fn layers(
        &self,
        label: &str,
        format: wgpu::TextureFormat,
        chains: &[MipChain<impl bytemuck::Pod>],
    ) -> wgpu::TextureView {
        let (side, mips) = (chains[0].0[0].width() as u32, chains[0].0.len() as u32);
        let texture = self.texture_with_mips(
            label,
            [side, side, chains.len() as u32],
            format,
            wgpu::TextureUsages::COPY_DST,
            mips,
        );
        for (layer, MipChain(levels)) in (0..).zip(chains) {
            for (mip, texels) in (0..).zip(levels) {
                self.write_texels(&texture, mip, [0, 0, layer], texels);
            }
        }
        array_view(&texture)
    }

    /// A cube of bytes, whose layers lie one below the other in `texels`.
    pub(crate) fn volume(&self, label: &str, texels: &Grid<u8>) -> wgpu::TextureView {
        let side = texels.width() as u32;
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: side },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D3,
            format: wgpu::TextureFormat::R8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        self.device
            .create_texture_with_data(&self.queue, &descriptor, Default::default(), texels.cells())
            .create_view(&Default::default())
    }

    /// Writes a grid of texels with its first one at a column, row and layer.
    pub(crate) fn write_texels(
        &self,
        texture: &wgpu::Texture,
        mip_level: u32,
        [x, y, z]: [u32; 3],
        texels: &Grid<impl bytemuck::Pod>,
    ) {
        let (width, height) = (texels.width() as u32, texels.height() as u32);
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x, y, z },
                ..texture.as_image_copy()
            },
            bytemuck::cast_slice(texels.cells()),
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(size_of_val(texels.row(0)) as u32),
                rows_per_image: None,
            },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

fn strongest_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    wanted: &str,
) -> Result<wgpu::Adapter, GpuError> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    let known: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    adapters
        .retain(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase()));
    let rank = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    match adapters.into_iter().min_by_key(rank) {
        Some(adapter) => Ok(adapter),
        None if known.is_empty() => Err(GpuError::NoAdapter),
        None => Err(GpuError::NoSuchAdapter { wanted: wanted.into(), known }),
    }
}

/// Returns where the first cause is kept for which the device can draw no more.
fn watch_for_faults(device: &wgpu::Device) -> Arc<OnceLock<String>> {
    let fault = Arc::<OnceLock<String>>::default();
    let (lost, refused) = (Arc::clone(&fault), Arc::clone(&fault));
    device.set_device_lost_callback(move |_, words| {
        let cause = format!("it was lost, as when its driver is reset. {words}");
        lost.get_or_init(|| cause.trim().into());
    });
    device.on_uncaptured_error(Arc::new(move |error| match error {
        wgpu::Error::OutOfMemory { .. } => {
            let cause = "it is out of memory; lower render.quality or the window's size";
            refused.get_or_init(|| cause.into());
        }
        // After a fault all that depends on it is refused too. Any other refusal is a bug.
        error => assert!(refused.get().is_some(), "{error}"),
    }));
    fault
}

/// The memory that a texture takes.
pub(crate) fn texture_bytes(texture: &wgpu::Texture) -> u64 {
    let size = |mip| texture.size().mip_level_size(mip, texture.dimension());
    (0..texture.mip_level_count())
        .map(|mip| texture.format().theoretical_memory_footprint(size(mip)))
        .sum()
}

/// A view of a whole texture as an array, even if it has one layer.
pub(crate) fn array_view(texture: &wgpu::Texture) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// A view of one mip of one layer of a texture.
pub(crate) fn mip_view(texture: &wgpu::Texture, layer: u32, mip: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        base_mip_level: mip,
        mip_level_count: Some(1),
        ..Default::default()
    })
}
