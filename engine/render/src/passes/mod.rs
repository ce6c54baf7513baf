//! What is drawn, one file for each kind of thing or pass.

pub(crate) mod clouds;
pub(crate) mod ground;
pub(crate) mod light;
pub(crate) mod objects;
pub(crate) mod plants;
pub(crate) mod resolve;
pub(crate) mod water;

use wgpu::TextureView;
use wgpu_profiler::GpuProfiler;

use crate::{FrameStats, Gpu};

/// Records one frame's passes, and counts and times them.
pub(crate) struct Recorder<'a> {
    pub encoder: wgpu::CommandEncoder,
    pub profiler: Option<&'a GpuProfiler>,
    pub stats: FrameStats,
}

/// A pass that is being recorded.
pub(crate) struct Pass<'a> {
    pub commands: wgpu::RenderPass<'a>,
    stats: &'a mut FrameStats,
}

/// What a pass draws into: colour, and maybe depth.
#[derive(Clone, Copy)]
pub(crate) enum Output<'a> {
    /// Both are cleared first.
    Fresh(&'a [&'a TextureView], Option<&'a TextureView>),
    /// Both are kept, and written to.
    More(&'a [&'a TextureView], &'a TextureView),
    /// The colour is kept. The depth is only tested, so shaders can read it too.
    Over(&'a TextureView, Option<&'a TextureView>),
}

impl<'a> Recorder<'a> {
    pub fn new(gpu: &Gpu, label: &str, profiler: Option<&'a GpuProfiler>) -> Self {
        Self { encoder: gpu.encoder(label), profiler, stats: FrameStats::default() }
    }

    pub fn compute(
        &mut self,
        name: &str,
        groups: &[&wgpu::BindGroup],
        work: impl FnOnce(&mut wgpu::ComputePass<'_>),
    ) {
        let query =
            self.profiler.map(|profiler| profiler.begin_pass_query(name, &mut self.encoder));
        let mut pass = self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(name),
            timestamp_writes: query
                .as_ref()
                .and_then(|query| query.compute_pass_timestamp_writes()),
        });
        (0..).zip(groups).for_each(|(index, &group)| pass.set_bind_group(index, group, &[]));
        work(&mut pass);
        drop(pass);
        if let Some((profiler, query)) = self.profiler.zip(query) {
            profiler.end_query(&mut self.encoder, query);
        }
    }

    /// Records a pass with `view` as its first group.
    pub fn pass(
        &mut self,
        name: &str,
        view: &wgpu::BindGroup,
        output: Output<'_>,
        draw: impl FnOnce(&mut Pass<'_>),
    ) {
        fn operations<T: Default>(clears: bool) -> wgpu::Operations<T> {
            let load = if clears { wgpu::LoadOp::default() } else { wgpu::LoadOp::Load };
            wgpu::Operations { load, store: wgpu::StoreOp::Store }
        }
        let query =
            self.profiler.map(|profiler| profiler.begin_pass_query(name, &mut self.encoder));
        let (colours, depth, clears, writes_depth) = match &output {
            Output::Fresh(colours, depth) => (*colours, *depth, true, true),
            Output::More(colours, depth) => (*colours, Some(*depth), false, true),
            Output::Over(colour, depth) => (std::slice::from_ref(colour), *depth, false, false),
        };
        let attach = |&view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: operations(clears),
            })
        };
        let mut commands = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &colours.iter().map(attach).collect::<Vec<_>>(),
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: writes_depth.then(|| operations(clears)),
                stencil_ops: None,
            }),
            timestamp_writes: query.as_ref().and_then(|query| query.render_pass_timestamp_writes()),
            ..Default::default()
        });
        commands.set_bind_group(0, view, &[]);
        draw(&mut Pass { commands, stats: &mut self.stats });
        if let Some((profiler, query)) = self.profiler.zip(query) {
            profiler.end_query(&mut self.encoder, query);
        }
    }
}

impl Pass<'_> {
    pub fn draw_indexed(&mut self, indices: u32, instances: std::ops::Range<u32>) {
        self.stats.draws += 1;
        self.stats.triangles += u64::from(indices / 3) * instances.len() as u64;
        self.commands.draw_indexed(0..indices, 0, instances);
    }

    /// One call for `count` indexed draws whose arguments the GPU wrote.
    pub fn draw_listed(&mut self, arguments: &wgpu::Buffer, offset: u64, count: u32) {
        self.stats.draws += 1;
        self.commands.multi_draw_indexed_indirect(arguments, offset, count);
    }

    pub fn draw_listed_vertices(&mut self, arguments: &wgpu::Buffer, offset: u64) {
        self.stats.draws += 1;
        self.commands.draw_indirect(arguments, offset);
    }

    pub fn draw_fullscreen(&mut self, pipeline: &wgpu::RenderPipeline) {
        self.stats.draws += 1;
        self.stats.triangles += 1;
        self.commands.set_pipeline(pipeline);
        self.commands.draw(0..3, 0..1);
    }
}
