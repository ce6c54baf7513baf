//! The plants of the chunks that are here. A quarter's go onto the GPU when it first comes in range.

use offset_allocator::{Allocation, Allocator};
use rustc_hash::{FxHashMap, FxHashSet};
use talweg_worldgen::{Chunk, ChunkEvent, ChunkKey, Patch, vegetation::Plant};
use wgpu::BufferUsages;

use crate::Gpu;

/// Twice what a dense forest has in range, since growing uploads all of them again in one frame.
const FIRST_CAPACITY: u32 = 1 << 19;
/// Set in a plant's model if a regeneration brought it.
const NEW: u8 = 128;

struct Held {
    quarters: [Vec<Plant>; 4],
    places: [Option<Allocation>; 4],
    born_seconds: f32,
}

impl Held {
    /// Marks the plants that stand where none of `old` did.
    fn mark_new(&mut self, old: &Self) {
        let spot = |plant: &Plant| plant.at.to_array().map(f32::to_bits);
        let known: FxHashSet<_> = old.quarters.iter().flatten().map(spot).collect();
        for plant in self.quarters.iter_mut().flatten() {
            if !known.contains(&spot(plant)) {
                plant.model |= NEW;
            }
        }
    }
}

/// Where a patch's plants lie in the buffer.
pub(super) struct Run {
    pub first: u32,
    pub count: u32,
    pub born_seconds: f32,
}

pub(super) struct Store {
    pub buffer: wgpu::Buffer,
    allocator: Allocator,
    held: FxHashMap<ChunkKey, Held>,
    staged: FxHashMap<ChunkKey, Held>,
}

fn room(gpu: &Gpu, plants: u32) -> (wgpu::Buffer, Allocator) {
    (
        gpu.buffer("plants", plants as usize * size_of::<Plant>(), BufferUsages::STORAGE),
        Allocator::with_max_allocs(plants, 1 << 16),
    )
}

impl Store {
    pub fn new(gpu: &Gpu) -> Self {
        let (buffer, allocator) = room(gpu, FIRST_CAPACITY);
        Self { buffer, allocator, held: FxHashMap::default(), staged: FxHashMap::default() }
    }

    pub fn apply(&mut self, event: &ChunkEvent, seconds: f32) {
        let held = |chunk: &Chunk| Held {
            quarters: chunk.plants.clone(),
            places: [None; 4],
            born_seconds: 0.0,
        };
        let gone = match event {
            ChunkEvent::Arrived(chunk) => Vec::from_iter(self.held.insert(chunk.key, held(chunk))),
            ChunkEvent::Staged(chunk) => {
                let mut staged = held(chunk);
                // Further off, nobody would see them grow.
                if let Some(old) = self.held.get(&chunk.key).filter(|_| chunk.key.lod <= 2) {
                    staged.mark_new(old);
                }
                Vec::from_iter(self.staged.insert(chunk.key, staged))
            }
            ChunkEvent::Swapped => self
                .staged
                .drain()
                .filter_map(|(key, staged)| {
                    self.held.insert(key, Held { born_seconds: seconds, ..staged })
                })
                .collect(),
            ChunkEvent::Left(key) => {
                self.held.remove(key).into_iter().chain(self.staged.remove(key)).collect()
            }
        };
        for place in gone.iter().flat_map(|held| held.places).flatten() {
            self.allocator.free(place);
        }
    }

    /// Uploads what these patches need, and returns each one's plants.
    pub fn runs<'a>(
        &mut self,
        gpu: &Gpu,
        patches: impl Iterator<Item = &'a Patch> + Clone,
    ) -> Vec<Run> {
        loop {
            if let Some(runs) = patches.clone().map(|patch| self.run(gpu, patch)).collect() {
                return runs;
            }
            (self.buffer, self.allocator) =
                room(gpu, 2 * (self.buffer.size() as usize / size_of::<Plant>()) as u32);
            self.held.values_mut().for_each(|held| held.places = [None; 4]);
        }
    }

    /// Nothing if the buffer is full, and could be larger.
    fn run(&mut self, gpu: &Gpu, patch: &Patch) -> Option<Run> {
        let quarter = usize::from(patch.quarter);
        let none = Run { first: 0, count: 0, born_seconds: 0.0 };
        let Some(held) =
            self.held.get_mut(&patch.chunk).filter(|held| !held.quarters[quarter].is_empty())
        else {
            return Some(none);
        };
        let (plants, place) = (&held.quarters[quarter], &mut held.places[quarter]);
        if place.is_none() {
            *place = self.allocator.allocate(plants.len() as u32);
            let can_grow =
                2 * self.buffer.size() <= gpu.device.limits().max_storage_buffer_binding_size;
            let Some(place) = place else { return (!can_grow).then_some(none) };
            gpu.queue.write_buffer(
                &self.buffer,
                u64::from(place.offset) * size_of::<Plant>() as u64,
                bytemuck::cast_slice(plants),
            );
        }
        place.map(|place| Run {
            first: place.offset,
            count: plants.len() as u32,
            born_seconds: held.born_seconds,
        })
    }
}
