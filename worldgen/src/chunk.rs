//! Squares of ground to draw. A coarser one covers four finer ones with the same vertex count.

use glam::{IVec2, Vec2};

use crate::{
    Grid, Ground, Lattice, Rect, Surface,
    math::{at_least, quantise, saturate},
    resample::Resampler,
    simd::vectorised,
    vegetation::{Layer, Plant},
};

/// How many shading texels lie along one cell of a chunk's mesh.
pub const TEXELS_PER_CELL: usize = 2;

/// The depth of sediment that fills its channel of [`Chunk::cover`].
const FULL_SEDIMENT_M: f32 = 6.0;

/// Names a square of the world. With `n` cells a side, it is `n` x 2^`lod` metres wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkKey {
    /// Vertices lie 2^`lod` metres apart.
    pub lod: u8,
    /// Squares east of the origin.
    pub x: i32,
    /// Squares south of the origin.
    pub z: i32,
}

impl ChunkKey {
    /// The square at this LOD that holds a point.
    pub fn containing(point: Vec2, lod: u8, cells: u32) -> Self {
        let IVec2 { x, y: z } = (point / (cells << lod) as f32).floor().as_ivec2();
        Self { lod, x, z }
    }

    /// Every square at this LOD that comes within `radius_m` of a point, in sorted order.
    pub fn within(point: Vec2, radius_m: f32, lod: u8, cells: u32) -> impl Iterator<Item = Self> {
        let first = Self::containing(point - radius_m, lod, cells);
        let last = Self::containing(point + radius_m, lod, cells);
        let keys = (first.x..=last.x)
            .flat_map(move |x| (first.z..=last.z).map(move |z| Self { lod, x, z }));
        keys.filter(move |key| key.bounds(cells).distance(point) < radius_m)
    }

    /// The square at the next coarser LOD that holds this one.
    #[must_use]
    pub fn parent(self) -> Self {
        Self { lod: self.lod + 1, x: self.x >> 1, z: self.z >> 1 }
    }

    /// The square this many to the east and south.
    #[must_use]
    pub fn shifted(self, east: i32, south: i32) -> Self {
        Self { x: self.x + east, z: self.z + south, ..self }
    }

    /// The ground that it covers.
    pub fn bounds(self, cells: u32) -> Rect {
        let size_m = (cells << self.lod) as f32;
        let min = Vec2::new(self.x as f32, self.z as f32) * size_m;
        Rect { min, max: min + size_m }
    }

    /// Its vertices, of which it shares the outermost with its neighbours.
    pub fn lattice(self, cells: u32) -> Lattice {
        Lattice::square(self.bounds(cells).min, cells as usize + 1, (1u32 << self.lod) as f32)
    }
}

/// The ground of one square, packed for the GPU. Each grid includes the square's edges.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    /// Which square it is.
    pub key: ChunkKey,
    /// The vertices' heights in metres.
    pub heights: Grid<f32>,
    /// The lowest and highest vertex of each quarter: north-west, north-east, south-west, south-east.
    pub quarter_ranges: [(f32, f32); 4],
    /// [`TEXELS_PER_CELL`] times finer than the mesh. From the lowest bit up, 10 bits each of the
    /// normal's x and z, from -1 to 1, and of how hollow the ground is, with level at a half.
    pub normals: Grid<u32>,
    /// At the same texels: how much of each is trail, and how much is the bed or shore of water.
    pub marks: Grid<[u8; 2]>,
    /// At each vertex: moisture, sediment, stoniness, and the share of the sky that trees hide.
    pub cover: Grid<[u8; 4]>,
    /// What stands on each quarter, of the layers that its LOD carries.
    pub plants: [Vec<Plant>; 4],
}

impl Chunk {
    /// Makes a square of `cells` a side, which must be even.
    pub fn generate(ground: &Ground, key: ChunkKey, cells: u32) -> Self {
        let _span = tracing::info_span!("chunk", key.lod, key.x, key.z).entered();
        let lattice = key.lattice(cells);
        let heights = ground.heights(&lattice);
        let quarter_ranges = quarter_ranges(&heights);
        let (normals, marks) = shading(ground, &lattice);
        Self {
            key,
            heights,
            quarter_ranges,
            normals,
            marks,
            cover: cover(ground, &lattice),
            plants: plants(ground, key, cells),
        }
    }

    /// How much memory its plants take.
    pub fn plant_bytes(&self) -> usize {
        self.plants.iter().map(|plants| size_of_val(&**plants)).sum()
    }

    /// How much memory the grids of a chunk of `cells` a side take.
    pub fn bytes(cells: u32) -> usize {
        let (vertices, texels) = (cells as usize + 1, cells as usize * TEXELS_PER_CELL + 1);
        8 * vertices * vertices + 6 * texels * texels
    }
}

/// What stands on each quarter of a square, as [`Chunk::plants`] holds it.
fn plants(ground: &Ground, key: ChunkKey, cells: u32) -> [Vec<Plant>; 4] {
    let carried = Layer::ALL.iter().take_while(|layer| key.lod <= layer.coarsest_lod()).count();
    let (bounds, mut quarters) = (key.bounds(cells), [const { Vec::new() }; 4]);
    for plant in ground.plants(&Layer::ALL[..carried], &bounds) {
        quarters[plant.at.cmpge(bounds.centre()).bitmask() as usize].push(plant);
    }
    quarters
}

fn quarter_ranges(heights: &Grid<f32>) -> [(f32, f32); 4] {
    let half = heights.width() / 2;
    [(0, 0), (half, 0), (0, half), (half, half)].map(|(column, row)| {
        let cells = (row..=row + half).flat_map(|row| &heights.row(row)[column..=column + half]);
        crate::grid::range(cells)
    })
}

/// Normals and marks, from ground that reaches one texel past the edges, so both sides agree.
pub fn shading(ground: &Ground, vertices: &Lattice) -> (Grid<u32>, Grid<[u8; 2]>) {
    let spacing_m = vertices.spacing_m / TEXELS_PER_CELL as f32;
    let texels = (vertices.columns - 1) * TEXELS_PER_CELL + 1;
    let Surface { heights, wet, trail_m } =
        ground.surface(&Lattice::square(vertices.origin, texels, spacing_m).with_apron());
    let mut marks = Grid::filled(texels, texels, [0; 2]);
    // A texel wider than a trail takes its share of the colour, so far trails thin out evenly.
    let (soft_m, thinning) = (spacing_m.max(0.8), (1.6 / spacing_m).min(1.0));
    for (channel, distances, from_m, strength) in
        [(0, trail_m, 0.0, thinning), (1, wet.map(|wet| wet.shore_m), 0.9, thinning.sqrt())]
    {
        let Some(distances) = distances else { continue };
        vectorised!(for (row, marks) in marks.rows_mut().enumerate() {
            for (mark, distance_m) in marks.iter_mut().zip(&distances.row(row + 1)[1..]) {
                mark[channel] = quantise(
                    strength * saturate(0.5 - 0.5 * (distance_m - from_m) / soft_m),
                    255.0,
                ) as u8;
            }
        });
    }
    (normals(&heights, spacing_m), marks)
}

/// The inner cells' normals, as [`Chunk::normals`] holds them.
pub(crate) fn normals(heights: &Grid<f32>, spacing_m: f32) -> Grid<u32> {
    let mut normals = Grid::filled(heights.width() - 2, heights.height() - 2, 0);
    let per_run = 0.5 / spacing_m;
    vectorised!(for (row, out) in normals.rows_mut().enumerate() {
        let cells = heights.stencil(row + 1);
        for (i, out) in out[..cells.centre.len()].iter_mut().enumerate() {
            let (h, [east, south, west, north]) = (cells.centre[i], cells.sides(i));
            let (x, z) = ((west - east) * per_run, (north - south) * per_run);
            let half_y = 0.5 / (1.0 + x * x + z * z).sqrt();
            let hollow = (((east - h) + (west - h)) + ((south - h) + (north - h))) * per_run;
            let bits = |half: f32| quantise(0.5 + half, 1023.0);
            *out = bits(x * half_y) | bits(z * half_y) << 10 | bits(hollow * half_y * 2.0) << 20;
        }
    });
    normals
}

/// What erosion left at each vertex, as [`Chunk::cover`] holds it.
pub fn cover(ground: &Ground, vertices: &Lattice) -> Grid<[u8; 4]> {
    let sampler = ground.region().sampler(vertices);
    let moisture = sampler.read(|layer| &layer.moisture);
    let sediment = sampler.read(|layer| &layer.sediment_m);
    let bareness = sampler.read(|layer| &layer.bareness);
    let rock = Resampler::new(&ground.cover().lattice, vertices).read(&ground.cover().blends[0]);
    let (forest, shade) = (ground.flora().wooded(ground, vertices), ground.flora().shade());
    let mut cover = vertices.grid([0; 4]);
    let fields = moisture
        .cells()
        .iter()
        .zip(sediment.cells())
        .zip(bareness.cells())
        .zip(rock.cells())
        .zip(forest.cells());
    vectorised!(for (out, ((((moisture, sediment), bareness), rock), forest)) in
        cover.cells_mut().iter_mut().zip(fields)
    {
        let byte = |value: f32, full: f32| quantise(value * (1.0 / full), 255.0);
        let stony = byte(at_least(0.6 * bareness, *rock), 255.0);
        *out = (byte(*moisture, 255.0)
            | byte(*sediment, FULL_SEDIMENT_M) << 8
            | stony << 16
            | byte(*forest * shade, 1.0) << 24)
            .to_le_bytes();
    });
    cover
}
