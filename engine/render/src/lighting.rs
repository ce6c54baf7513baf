//! What `lighting.wgsl` reads, kept in step with the time of day.

use std::sync::{Arc, mpsc};

use glam::Vec3;
use talweg_worldgen::Skeleton;
use wgpu::{BindingResource, BufferUsages, TextureUsages, TextureView};

use crate::{
    Detail, Gpu, TimeOfDay,
    cascades::CASCADES,
    daylight::{Climate, Hour, SKY_SIZE},
    gpu::{array_view, mip_view, texture_bytes},
    pipeline::{Binding, Group, linear_sampler},
    shader_struct, targets,
    views::Views,
};

/// The most local lights that a frame uses.
pub const MAX_LIGHTS: usize = 16;

shader_struct! {
    struct LocalLight {
        relative: Vec3,
        reach_m: f32,
        intensity: Vec3,
        _padding: f32,
    }
}

pub(crate) struct Lighting {
    pub layout: Group,
    pub sky: TextureView,
    pub towards_light: Vec3,
    pub shadow_maps: [TextureView; CASCADES],
    shadows: TextureView,
    horizons: TextureView,
    comparing: wgpu::Sampler,
    lights: wgpu::Buffer,
    climate: Arc<Climate>,
    /// The last time whose light was asked for, and that light while it is being worked out.
    time: Option<TimeOfDay>,
    coming: Option<mpsc::Receiver<Hour>>,
}

impl Lighting {
    pub fn new(gpu: &Gpu, level: &Skeleton, detail: &Detail) -> Self {
        use Binding::{ComparingSampler, DepthLayers, Layers, Texture, Uniform};
        let (climate, horizons) = climate(gpu, level, detail);
        let (shadows, shadow_maps) = shadow_maps(gpu, detail.shadow_texels);
        Self {
            layout: Group::new(
                gpu,
                "lighting",
                &[Texture, Texture, Layers, DepthLayers, ComparingSampler, Uniform],
            ),
            sky: mip_view(&written(gpu, "sky", [SKY_SIZE[0], SKY_SIZE[1], 1]), 0, 0),
            towards_light: Vec3::Y,
            shadow_maps,
            shadows,
            horizons,
            comparing: linear_sampler(gpu, "comparing", |sampler| {
                sampler.compare = Some(wgpu::CompareFunction::GreaterEqual)
            }),
            lights: gpu.buffer(
                "lights",
                size_of::<[LocalLight; MAX_LIGHTS]>(),
                BufferUsages::UNIFORM,
            ),
            climate,
            time: None,
            coming: None,
        }
    }

    pub fn configure(&mut self, gpu: &Gpu, level: &Skeleton, detail: &Detail) {
        if self.shadows.texture().width() != detail.shadow_texels {
            (self.shadows, self.shadow_maps) = shadow_maps(gpu, detail.shadow_texels);
        }
        if self.horizons.texture().width() != horizon_texels(detail) {
            (self.climate, self.horizons) = climate(gpu, level, detail);
            self.time = None;
            self.coming = None;
        }
    }

    /// Returns whether the light has changed. Unless `at_once`, that is a few frames after the time
    /// did, since it is worked out on the pool.
    pub fn follow(&mut self, gpu: &Gpu, views: &Views, time: TimeOfDay, at_once: bool) -> bool {
        let Some(hour) = self.new_hour(time, at_once) else { return false };
        self.coming = None;
        self.towards_light = hour.daylight.towards_light;
        gpu.queue.write_buffer(&views.daylight, 0, bytemuck::bytes_of(&hour.daylight));
        gpu.write_texels(self.sky.texture(), 0, [0; 3], &hour.sky);
        for (layer, texels) in (0..).zip(&hour.horizons) {
            gpu.write_texels(self.horizons.texture(), 0, [0, 0, layer], texels);
        }
        true
    }

    /// The light that has been worked out since the last call. It sets the pool to work if need be.
    fn new_hour(&mut self, time: TimeOfDay, at_once: bool) -> Option<Hour> {
        let is_up_to_date = self.time == Some(time) && self.coming.is_none();
        if is_up_to_date {
            return None;
        }
        if at_once || self.time.is_none() {
            self.time = Some(time);
            return Some(self.climate.at(time));
        }
        if let Some(coming) = &self.coming {
            return coming.try_recv().ok();
        }
        let (done, coming) = mpsc::channel();
        let climate = Arc::clone(&self.climate);
        rayon::spawn(move || drop(done.send(climate.at(time))));
        self.time = Some(time);
        self.coming = Some(coming);
        None
    }

    /// Returns how many of them are used.
    pub fn set_lights(&self, gpu: &Gpu, eye: Vec3, lights: &[crate::LocalLight]) -> u32 {
        let relative = |&crate::LocalLight { position, reach_m, intensity }| LocalLight {
            relative: position - eye,
            reach_m,
            intensity,
            _padding: 0.0,
        };
        let lights: Vec<_> = lights.iter().take(MAX_LIGHTS).map(relative).collect();
        gpu.queue.write_buffer(&self.lights, 0, bytemuck::cast_slice(&lights));
        lights.len() as u32
    }

    pub fn bind(&self, gpu: &Gpu, clouds: &TextureView) -> wgpu::BindGroup {
        let [sky, clouds, horizons, shadows] =
            [&self.sky, clouds, &self.horizons, &self.shadows].map(BindingResource::TextureView);
        let comparing = BindingResource::Sampler(&self.comparing);
        let lights = self.lights.as_entire_binding();
        self.layout.bind(gpu, &[sky, clouds, horizons, shadows, comparing, lights])
    }

    /// The widths of the land's two maps.
    pub fn sheets_m(&self) -> [f32; 2] {
        self.climate.panorama.sheets.each_ref().map(|sheet| sheet.bounds().size().x)
    }

    pub fn bytes(&self) -> u64 {
        [&self.sky, &self.shadows, &self.horizons]
            .iter()
            .map(|view| texture_bytes(view.texture()))
            .sum()
    }
}

fn written(gpu: &Gpu, label: &str, size: [u32; 3]) -> wgpu::Texture {
    gpu.texture(label, size, targets::HDR, TextureUsages::COPY_DST)
}

/// Finer maps would only slow down a change of the time.
fn horizon_texels(detail: &Detail) -> u32 {
    (detail.land_texels / 2).min(1024)
}

fn climate(gpu: &Gpu, level: &Skeleton, detail: &Detail) -> (Arc<Climate>, TextureView) {
    let side = horizon_texels(detail);
    (
        Arc::new(Climate::new(level, side as usize)),
        array_view(&written(gpu, "horizons", [side, side, 2])),
    )
}

fn shadow_maps(gpu: &Gpu, side: u32) -> (TextureView, [TextureView; CASCADES]) {
    let maps = gpu.texture(
        "shadows",
        [side, side, CASCADES as u32],
        targets::SHADOW,
        TextureUsages::RENDER_ATTACHMENT,
    );
    (array_view(&maps), std::array::from_fn(|layer| mip_view(&maps, layer as u32, 0)))
}
