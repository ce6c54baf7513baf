//! Short ways to say the few kinds of bind group and pipeline that the passes use.

use talweg_shaders::Shader;
use wgpu::{CompareFunction, Face, TextureFormat, TextureSampleType, TextureViewDimension};

use crate::{Gpu, targets};

#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Uniform,
    Storage,
    /// Storage that only compute shaders see.
    Writable,
    Sampler,
    ComparingSampler,
    Texture,
    Layers,
    Volume,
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
        let buffer = |ty| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let float = |filterable| TextureSampleType::Float { filterable };
        let entry = |(binding, kind): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: match kind {
                Binding::Writable => wgpu::ShaderStages::COMPUTE,
                _ => wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
            },
            count: None,
            ty: match kind {
                Binding::Uniform => buffer(wgpu::BufferBindingType::Uniform),
                Binding::Storage => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
                Binding::Writable => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
                Binding::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                Binding::ComparingSampler => {
                    wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
                }
                Binding::Texture => texture(float(true), TextureViewDimension::D2),
                Binding::Layers => texture(float(true), TextureViewDimension::D2Array),
                Binding::Volume => texture(float(true), TextureViewDimension::D3),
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

    pub fn bind_textures(&self, gpu: &Gpu, textures: &[&wgpu::TextureView]) -> wgpu::BindGroup {
        self.bind(
            gpu,
            &textures
                .iter()
                .map(|view| wgpu::BindingResource::TextureView(view))
                .collect::<Vec<_>>(),
        )
    }

    pub fn bind_buffers(&self, gpu: &Gpu, buffers: &[&wgpu::Buffer]) -> wgpu::BindGroup {
        self.bind(gpu, &buffers.iter().map(|buffer| buffer.as_entire_binding()).collect::<Vec<_>>())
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
}

/// Which of its pipelines geometry is drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Shadow,
    Surface,
}

/// What differs between the pipelines of one program.
#[derive(Default)]
struct Stages<'a> {
    vertex: &'a str,
    fragment: Option<&'a str>,
    colours: &'a [Option<wgpu::ColorTargetState>],
    /// Its format, and whether it is written.
    depth: Option<(TextureFormat, bool)>,
    cull: Option<Face>,
}

impl<'a> Program<'a> {
    pub fn new(
        gpu: &'a Gpu,
        shader: Shader,
        buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    ) -> Self {
        let _span = tracing::info_span!("shader", of = shader.name).entered();
        let source = wgpu::ShaderSource::Wgsl(gpu.shaders.source(shader).into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(shader.name),
            source,
        });
        Self { gpu, name: shader.name, module, buffers }
    }

    /// A pipeline for each [`Phase`] of closed shapes.
    ///
    /// Only faces that are turned from the light cast shadows, so none that is lit shadows itself.
    pub fn phases(&self, groups: &[&Group]) -> [wgpu::RenderPipeline; 2] {
        let shadow = Stages {
            vertex: "shadow_vertex",
            depth: Some((targets::SHADOW, true)),
            cull: Some(Face::Front),
            ..Stages::default()
        };
        let surface = Stages {
            vertex: "surface_vertex",
            fragment: Some("surface_fragment"),
            colours: &targets::SURFACE.map(|format| Some(format.into())),
            depth: Some((targets::DEPTH, true)),
            cull: Some(Face::Back),
        };
        [shadow, surface].map(|stages| self.pipeline(groups, &stages))
    }

    /// A pipeline for each [`Phase`] of shapes with holes, whose entry points have these prefixes.
    pub fn cut_out(
        &self,
        groups: &[&Group],
        vertex: &str,
        fragment: &str,
    ) -> [wgpu::RenderPipeline; 2] {
        [("shadow", &[][..], targets::SHADOW), ("surface", &targets::SURFACE, targets::DEPTH)].map(
            |(phase, colours, depth)| {
                self.two_sided(
                    groups,
                    [&format!("{vertex}{phase}_vertex"), &format!("{fragment}{phase}_fragment")],
                    colours,
                    depth,
                )
            },
        )
    }

    pub fn two_sided(
        &self,
        groups: &[&Group],
        [vertex, fragment]: [&str; 2],
        colours: &[TextureFormat],
        depth: TextureFormat,
    ) -> wgpu::RenderPipeline {
        let colours: Vec<_> = colours.iter().map(|&format| Some(format.into())).collect();
        self.pipeline(
            groups,
            &Stages {
                vertex,
                fragment: Some(fragment),
                colours: &colours,
                depth: Some((depth, true)),
                cull: None,
            },
        )
    }

    pub fn compute(&self, groups: &[&Group], entry: &str) -> wgpu::ComputePipeline {
        self.gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.layout(groups)),
            module: &self.module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// A pipeline that lays premultiplied colour over the scene, and leaves its alpha alone.
    pub fn blended(&self, groups: &[&Group], name: &str) -> wgpu::RenderPipeline {
        let colour = wgpu::ColorTargetState {
            format: targets::HDR,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::COLOR,
        };
        let stages = Stages {
            vertex: &format!("{name}_vertex"),
            fragment: Some(&format!("{name}_fragment")),
            colours: &[Some(colour)],
            depth: Some((targets::DEPTH, false)),
            cull: Some(Face::Back),
        };
        self.pipeline(groups, &stages)
    }

    /// A pipeline for one triangle over the whole target.
    pub fn fullscreen(
        &self,
        groups: &[&Group],
        fragment: &str,
        formats: &[TextureFormat],
    ) -> wgpu::RenderPipeline {
        let colours: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
        self.pipeline(
            groups,
            &Stages {
                vertex: "fullscreen_vertex",
                fragment: Some(fragment),
                colours: &colours,
                ..Stages::default()
            },
        )
    }

    fn layout(&self, groups: &[&Group]) -> wgpu::PipelineLayout {
        let layouts: Vec<_> = groups.iter().map(|group| Some(&group.layout)).collect();
        self.gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(self.name),
            bind_group_layouts: &layouts,
            immediate_size: 0,
        })
    }

    fn pipeline(&self, groups: &[&Group], stages: &Stages<'_>) -> wgpu::RenderPipeline {
        let _span = tracing::info_span!("pipeline", of = self.name).entered();
        let label = format!("{}: {}", self.name, stages.fragment.unwrap_or(stages.vertex));
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.layout(groups)),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(stages.vertex),
                compilation_options: Default::default(),
                buffers: self.buffers,
            },
            primitive: wgpu::PrimitiveState { cull_mode: stages.cull, ..Default::default() },
            depth_stencil: stages.depth.map(|(format, write)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(write),
                depth_compare: Some(CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: stages.fragment.map(|entry| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: stages.colours,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
