//! What is drawn, one file for each kind of thing or pass.

pub(crate) mod antialias;
pub(crate) mod ground;
pub(crate) mod objects;
pub(crate) mod sky;
pub(crate) mod tonemap;
pub(crate) mod water;

use wgpu_profiler::GpuProfiler;

use crate::FrameStats;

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

/// What a pass does with a depth buffer.
pub(crate) enum Depth<'a> {
    None,
    Clear(&'a wgpu::TextureView),
    Test(&'a wgpu::TextureView),
}

impl Recorder<'_> {
    /// Records a pass that draws into a cleared `colour` target, with `view` as its first group.
    pub fn pass(
        &mut self,
        name: &str,
        view: &wgpu::BindGroup,
        colour: Option<&wgpu::TextureView>,
        depth: Depth<'_>,
        draw: impl FnOnce(&mut Pass<'_>),
    ) {
        let query =
            self.profiler.map(|profiler| profiler.begin_pass_query(name, &mut self.encoder));
        let colour = colour.map(|view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        });
        let attach = |view, depth_ops| {
            Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
        };
        let mut commands = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: if colour.is_some() { std::slice::from_ref(&colour) } else { &[] },
            depth_stencil_attachment: match depth {
                Depth::None => None,
                Depth::Clear(view) => attach(view, Some(wgpu::Operations::default())),
                Depth::Test(view) => attach(view, None),
            },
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

    pub fn draw_fullscreen(&mut self, pipeline: &wgpu::RenderPipeline) {
        self.stats.draws += 1;
        self.stats.triangles += 1;
        self.commands.set_pipeline(pipeline);
        self.commands.draw(0..3, 0..1);
    }
}
