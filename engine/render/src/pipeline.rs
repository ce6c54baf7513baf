//! Short ways to say the few kinds of bind group and pipeline that the passes use.

use talweg_shaders::Shader;
use wgpu::{CompareFunction, TextureFormat, TextureSampleType, TextureViewDimension};

use crate::{Gpu, targets};

#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Uniform,
    Sampler,
    ComparingSampler,
    Texture,
    Layers,
    /// Layers of `f32`, which cannot be filtered.
    ExactLayers,
    Depth,
    DepthLayers,
}

/// The layout of a bind group whose bindings are numbered from 0.
pub(crate) struct Group {
    label: &'static str,
    layout: wgpu::BindGroupLayout,
}

impl Group {
    pub fn new(gpu: &Gpu, label: &'static str, bindings: &[Binding]) -> Self {
        let texture = |sample_type, view_dimension| wgpu::BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let float = |filterable| TextureSampleType::Float { filterable };
        let entry = |(binding, kind): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            count: None,
            ty: match kind {
                Binding::Uniform => wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                Binding::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                Binding::ComparingSampler => {
                    wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
                }
                Binding::Texture => texture(float(true), TextureViewDimension::D2),
                Binding::Layers => texture(float(true), TextureViewDimension::D2Array),
                Binding::ExactLayers => texture(float(false), TextureViewDimension::D2Array),
                Binding::Depth => texture(TextureSampleType::Depth, TextureViewDimension::D2),
                Binding::DepthLayers => {
                    texture(TextureSampleType::Depth, TextureViewDimension::D2Array)
                }
            },
        };
        let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(label),
            entries: &entries,
        });
        Self { label, layout }
    }

    pub fn bind(&self, gpu: &Gpu, resources: &[wgpu::BindingResource<'_>]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.label),
            layout: &self.layout,
            entries: &entries,
        })
    }
}

pub(crate) fn linear_sampler(
    gpu: &Gpu,
    label: &str,
    adjust: impl FnOnce(&mut wgpu::SamplerDescriptor<'_>),
) -> wgpu::Sampler {
    let mut descriptor = wgpu::SamplerDescriptor {
        label: Some(label),
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    };
    adjust(&mut descriptor);
    gpu.device.create_sampler(&descriptor)
}

/// A compiled shader, with the vertex buffers that its pipelines read.
pub(crate) struct Program<'a> {
    gpu: &'a Gpu,
    name: &'static str,
    module: wgpu::ShaderModule,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    blend: Option<wgpu::BlendState>,
}

/// Which of its pipelines geometry is drawn with.
#[derive(Clone, Copy)]
pub(crate) enum Phase {
    Shadow,
    Prepass,
    Colour,
}

impl<'a> Program<'a> {
    pub fn new(
        gpu: &'a Gpu,
        shader: Shader,
        buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    ) -> Self {
        let source = wgpu::ShaderSource::Wgsl(shader.source.into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(shader.name),
            source,
        });
        Self { gpu, name: shader.name, module, buffers, blend: None }
    }

    /// A pipeline for each [`Phase`].
    pub fn phases(&self, groups: &[&Group]) -> [wgpu::RenderPipeline; 3] {
        let (nearer, same) =
            (Some((CompareFunction::Greater, true)), Some((CompareFunction::Equal, false)));
        [
            self.pipeline(groups, "colour_vertex", None, nearer),
            self.pipeline(
                groups,
                "prepass_vertex",
                Some(("prepass_fragment", targets::MOTION)),
                nearer,
            ),
            self.pipeline(groups, "colour_vertex", Some(("colour_fragment", targets::HDR)), same),
        ]
    }

    /// A pipeline that lays premultiplied colour over what is behind it.
    pub fn blended(mut self, groups: &[&Group]) -> wgpu::RenderPipeline {
        self.blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        self.pipeline(
            groups,
            "colour_vertex",
            Some(("colour_fragment", targets::HDR)),
            Some((CompareFunction::Greater, false)),
        )
    }

    /// A pipeline for one triangle over the whole target.
    pub fn fullscreen(
        &self,
        groups: &[&Group],
        fragment: &str,
        format: TextureFormat,
    ) -> wgpu::RenderPipeline {
        self.pipeline(groups, "fullscreen_vertex", Some((fragment, format)), None)
    }

    /// `depth` is the test, and whether to write.
    pub fn pipeline(
        &self,
        groups: &[&Group],
        vertex: &str,
        fragment: Option<(&str, TextureFormat)>,
        depth: Option<(CompareFunction, bool)>,
    ) -> wgpu::RenderPipeline {
        let label = format!("{}: {}", self.name, fragment.map_or("shadow", |(entry, _)| entry));
        let layouts: Vec<_> = groups.iter().map(|group| Some(&group.layout)).collect();
        let layout = wgpu::PipelineLayoutDescriptor {
            label: Some(&label),
            bind_group_layouts: &layouts,
            immediate_size: 0,
        };
        let targets = [fragment
            .map(|(_, format)| wgpu::ColorTargetState { blend: self.blend, ..format.into() })];
        let casts_shadow = fragment.is_none();
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: self.buffers,
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: (!casts_shadow && !self.buffers.is_empty()).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: depth.map(|(compare, write)| wgpu::DepthStencilState {
                format: targets::DEPTH,
                depth_write_enabled: Some(write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    slope_scale: if casts_shadow { -1.5 } else { 0.0 },
                    ..Default::default()
                },
            }),
            multisample: Default::default(),
            fragment: fragment.map(|(entry, _)| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
