//! Plants, rocks and grass: stood on the ground, culled and given their LODs on the GPU, and drawn
//! from its lists with the same few calls however many there are.

mod grass;
pub(crate) mod impostors;
pub(crate) mod models;
mod store;

use glam::Vec3;
use talweg_worldgen::{ChunkEvent, vegetation::Flora};
use wgpu::BufferUsages;

use super::{
    Pass, Recorder,
    ground::{Boxed, Ground, PatchInstance},
};
use crate::{
    Gpu, GpuError,
    frame::Frame,
    frustum::Frustum,
    pipeline::{Binding, Group, Phase, Program},
    shader_struct,
    views::VIEWS,
};
use grass::{Grass, TUFTS_PER_M};
use impostors::Impostors;
use models::Models;
use store::Store;

/// As in `stands.wgsl`.
pub(crate) const MESH_LIST: usize = 2048;
pub(crate) const MOST_PLACED: usize = 200_000;
pub(crate) const LIST_SHIFT: u32 = 20;
const PLACED_BYTES: usize = 32;
/// The words of a draw's arguments, and those before the first.
const DRAW_WORDS: usize = 5;
const HEAD_WORDS: usize = 2;
/// The most plants in one job.
const JOB_PLANTS: u32 = 512;
/// No plant reaches further from its foot.
const TALLEST_M: f32 = 66.0;

shader_struct! {
    struct Job {
        ground: PatchInstance,
        first: u32,
        count: u32,
        born_seconds: f32,
        _padding: f32,
    }
}

pub(crate) struct Plants {
    store: Store,
    models: Models,
    impostors: Impostors,
    grass: Grass,
    sowing: Group,
    sow_grass: wgpu::ComputePipeline,
    sow_plants: wgpu::ComputePipeline,
    tables: wgpu::BindGroup,
    /// For living meshes, rigid ones and cards, by phase.
    pipelines: [[wgpu::RenderPipeline; 2]; 3],
    /// Those for grass come first.
    jobs: wgpu::Buffer,
    grass_jobs: u32,
    all_jobs: u32,
    placed: wgpu::Buffer,
    lists: wgpu::Buffer,
    draws: wgpu::Buffer,
    empty_draws: Vec<u32>,
    in_range: u64,
}

/// What the GPU drew of the plants in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlantStats {
    /// The plants of the patches within the tree distance.
    pub in_range: u64,
    /// The foot of each that some view showed, from the eye.
    pub feet: Vec<Vec3>,
    /// Their triangles and the grass's, over all passes.
    pub triangles: u64,
}

impl Plants {
    /// Nothing for a level with no vegetation.
    pub fn new(gpu: &Gpu, frame: &Group, ground: &Group, flora: &Flora) -> Option<Self> {
        use Binding::{Storage, Writable};
        let models = (!flora.kinds.is_empty()).then(|| Models::new(gpu, flora))?;
        let sowing =
            Group::new(gpu, "sowing", &[Storage, Storage, Storage, Writable, Writable, Writable]);
        let tables = Group::new(gpu, "plants", &[Storage; 4]);
        let program = Program::new(gpu, talweg_shaders::PLANTS, &[]);
        let grass = Grass::new(gpu, frame);
        let impostors = Impostors::new(gpu, &program, [frame, &tables]);
        let sow = Program::new(gpu, talweg_shaders::SOW, &[]);
        let groups = [frame, &tables, &impostors.layout];

        let [sow_grass, sow_plants] = ["sow_grass", "sow_plants"]
            .map(|entry| sow.compute(&[frame, ground, &sowing, &grass.sown_layout], entry));

        let empty_draws = empty_draws(&models);
        let placed = gpu.buffer(
            "placed",
            MOST_PLACED * PLACED_BYTES,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        );
        let lists = gpu.buffer(
            "lists",
            4 * VIEWS * (MOST_PLACED + (models.meshes.len() + 1) * MESH_LIST),
            BufferUsages::STORAGE,
        );
        Some(Self {
            store: Store::new(gpu),
            sow_grass,
            sow_plants,
            tables: tables.bind_buffers(gpu, &[&models.table, &models.vertices, &placed, &lists]),
            pipelines: [
                program.cut_out(&groups, "living_", "leafy_"),
                program.phases(&groups),
                program.cut_out(&groups, "card_", "card_"),
            ],
            jobs: gpu.buffer("jobs", 1 << 17, BufferUsages::STORAGE),
            grass_jobs: 0,
            all_jobs: 0,
            draws: gpu.buffer_with(
                "plant draws",
                &empty_draws,
                BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC,
            ),
            in_range: 0,
            models,
            impostors,
            grass,
            sowing,
            placed,
            lists,
            empty_draws,
        })
    }

    pub fn apply(&mut self, event: &ChunkEvent, seconds: f32) {
        self.store.apply(event, seconds);
    }

    /// Lists the patches whose plants or grass some view may show, nearest first.
    pub fn prepare(&mut self, gpu: &Gpu, frame: &Frame, patches: &[Boxed]) {
        let frusta: Vec<_> = frame.projections().map(Frustum::new).collect();
        let within =
            |reach_m: f32| patches.iter().take_while(move |boxed| boxed.distance_m < reach_m);
        let is_shown = |boxed: &Boxed, frusta: &[Frustum], margin_m: f32| {
            frusta.iter().any(|frustum| {
                frustum.shows(
                    boxed.min - Vec3::new(0.3, 0.0, 0.3) * margin_m,
                    boxed.max + Vec3::new(0.3, 1.0, 0.3) * margin_m,
                )
            })
        };
        let job = |boxed: &Boxed| Job {
            ground: boxed.instance,
            first: 0,
            count: 0,
            born_seconds: 0.0,
            _padding: 0.0,
        };
        let grassy = within(frame.grass_distance_m)
            .filter(|boxed| boxed.patch.chunk.lod == 0 && is_shown(boxed, &frusta[..1], 2.0));
        let mut jobs: Vec<_> = grassy.map(job).collect();
        self.grass_jobs = jobs.len() as u32;

        let runs = self.store.runs(gpu, within(frame.tree_distance_m).map(|boxed| &boxed.patch));
        self.in_range = runs.iter().map(|run| u64::from(run.count)).sum();
        for (boxed, run) in patches
            .iter()
            .zip(runs)
            .filter(|(boxed, run)| run.count > 0 && is_shown(boxed, &frusta, TALLEST_M))
        {
            let part = |skipped| Job {
                first: run.first + skipped,
                count: JOB_PLANTS.min(run.count - skipped),
                born_seconds: run.born_seconds,
                ..job(boxed)
            };
            jobs.extend((0..run.count).step_by(JOB_PLANTS as usize).map(part));
        }
        jobs.truncate(u16::MAX.into());
        self.all_jobs = jobs.len() as u32;
        gpu.refill(&mut self.jobs, "jobs", &jobs);
        gpu.queue.write_buffer(&self.draws, 0, bytemuck::cast_slice(&self.empty_draws));
        self.grass.clear(gpu);
    }

    /// Fills the lists, and bakes the impostors if they have no frames of this size yet.
    pub fn sow(
        &mut self,
        gpu: &Gpu,
        recorder: &mut Recorder<'_>,
        view: &wgpu::BindGroup,
        ground: &Ground,
        impostor_texels: u32,
    ) {
        self.impostors.bake(gpu, recorder, [view, &self.tables], &self.models, impostor_texels);
        let sowing = self.sowing.bind_buffers(
            gpu,
            &[
                &self.models.table,
                &self.jobs,
                &self.store.buffer,
                &self.placed,
                &self.lists,
                &self.draws,
            ],
        );
        let tufts = ground.cells() / 2 * TUFTS_PER_M / 8;
        recorder.compute("sow", &[view, ground.group(), &sowing, &self.grass.sown], |pass| {
            pass.set_pipeline(&self.sow_grass);
            pass.dispatch_workgroups(tufts, tufts, self.grass_jobs);
            pass.set_pipeline(&self.sow_plants);
            pass.dispatch_workgroups(JOB_PLANTS / 64, self.all_jobs, 1);
        });
    }

    pub fn draw(&self, pass: &mut Pass<'_>, phase: Phase, view: usize) {
        let (meshes, living) = (self.models.meshes.len() as u32, self.models.living);
        let offset = |draw: u32| {
            (4 * (HEAD_WORDS + DRAW_WORDS * (view * (meshes as usize + 1) + draw as usize))) as u64
        };
        let [for_living, for_rigid, for_cards] =
            self.pipelines.each_ref().map(|phases| &phases[phase as usize]);
        pass.commands.set_bind_group(1, &self.tables, &[]);
        pass.commands.set_bind_group(2, self.impostors.group(), &[]);
        pass.commands.set_index_buffer(self.models.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (pipeline, draws) in [(for_rigid, living..meshes), (for_living, 0..living)] {
            pass.commands.set_pipeline(pipeline);
            pass.draw_listed(&self.draws, offset(draws.start), draws.len() as u32);
        }
        pass.commands.set_pipeline(for_cards);
        pass.draw_listed_vertices(&self.draws, offset(meshes));
    }

    pub fn draw_grass(&self, pass: &mut Pass<'_>) {
        self.grass.draw(pass);
    }

    /// Waits for the last frame, and reads its lists back.
    pub fn stats(&self, gpu: &Gpu) -> Result<PlantStats, GpuError> {
        let words = gpu.read_words(&self.draws, self.empty_draws.len())?;
        let tufts = gpu.read_words(&self.grass.draw, DRAW_WORDS)?;
        let draws = words[HEAD_WORDS..].chunks_exact(DRAW_WORDS).chain([&tufts[..]]);
        let placed =
            gpu.read_words(&self.placed, (words[0] as usize).min(MOST_PLACED) * PLACED_BYTES / 4)?;
        Ok(PlantStats {
            in_range: self.in_range,
            feet: placed
                .chunks_exact(PLACED_BYTES / 4)
                .map(|words| Vec3::from_slice(bytemuck::cast_slice(words)))
                .collect(),
            triangles: draws.map(|draw| u64::from(draw[0] / 3) * u64::from(draw[1])).sum(),
        })
    }

    pub fn bytes(&self) -> u64 {
        let buffers = [
            &self.store.buffer,
            &self.models.vertices,
            &self.models.indices,
            &self.jobs,
            &self.placed,
            &self.lists,
        ];
        buffers.iter().map(|buffer| buffer.size()).sum::<u64>()
            + self.impostors.bytes()
            + self.grass.bytes()
    }
}

/// The words that each frame's draws start from: the head, and then for each view the arguments of
/// a draw of each mesh and of one of the cards, all with nothing to draw yet.
fn empty_draws(models: &Models) -> Vec<u32> {
    let mut words = vec![0, models.meshes.len() as u32];
    for view in 0..VIEWS as u32 {
        let lists = view * (models.meshes.len() as u32 + 1)..;
        words.extend(models.meshes.iter().zip(lists).flat_map(|(indices, list)| {
            [indices.len() as u32, 0, indices.start, list << LIST_SHIFT, 0]
        }));
        words.extend([0, 1, 6 * view * MOST_PLACED as u32, 0, 0]);
    }
    words
}
