// The drawn height of the ground, the same in every pass.

// Chunks lie in pages of this many a side.
const PAGE_SIDE = 8u;

@group(1) @binding(0) var heights: texture_2d_array<f32>;
@group(1) @binding(1) var normals: texture_2d_array<f32>;
@group(1) @binding(2) var marks: texture_2d_array<f32>;
@group(1) @binding(3) var cover: texture_2d_array<f32>;
@group(1) @binding(4) var land_normals: texture_2d_array<f32>;

// A quarter of a chunk.
struct PatchInstance {
    // The chunk's north-western corner, and the metres between its vertices.
    @location(0) corner_and_spacing: vec3f,
    @location(1) held_back: vec4f,
    // Which quarter of the chunk, which of the parent, and a bit for each side with coarser ground.
    @location(2) quarters_and_sides: vec3u,
    @location(3) morph_m: vec2f,
    // The chunk's slot, and its parent's.
    @location(4) slots: vec2u,
}

struct GroundVertex {
    world: vec3f,
    morph: f32,
    // In the cells of the chunk, and of its parent.
    cell: vec2f,
    parent_cell: vec2f,
}

fn chunk_cells() -> u32 {
    return textureDimensions(heights).x / PAGE_SIDE - 1u;
}

fn page_tile(slot: u32) -> vec2u {
    return vec2u(slot, slot / PAGE_SIDE) % PAGE_SIDE;
}

fn page(slot: u32) -> u32 {
    return slot / (PAGE_SIDE * PAGE_SIDE);
}

// Where a position in a chunk's cells lies in a page of `size` texels. Its outermost texels lie on
// its edges.
fn page_uv(size: vec2u, slot: u32, cell: vec2f) -> vec2f {
    let texels = vec2f(size / PAGE_SIDE);
    let texel = cell / f32(chunk_cells()) * (texels - 1.0) + 0.5;
    return (vec2f(page_tile(slot)) * texels + texel) / vec2f(size);
}

fn stored_height(slot: u32, vertex: vec2u) -> f32 {
    return textureLoad(heights, page_tile(slot) * (chunk_cells() + 1u) + vertex, page(slot), 0).x;
}

// Exact at both ends, which `mix` need not be.
fn blend(a: f32, b: f32, share: f32) -> f32 {
    return a * (1.0 - share) + b * share;
}

// Vertex `index` of a patch.
fn ground_vertex(instance: PatchInstance, index: u32) -> GroundVertex {
    let half = chunk_cells() / 2u;
    let which = instance.quarters_and_sides;
    var local = vec2u(index % (half + 1u), index / (half + 1u));

    // Beside coarser ground, every other vertex joins its neighbour, which leaves no T-junction.
    let coarser = (vec4u(which.z) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
    let on_seam = coarser & (local.xxyy == vec4u(0u, half, 0u, half));
    local &= select(vec2u(~0u), vec2u(~1u), vec2(any(on_seam.zw), any(on_seam.xy)));
    return morphed_vertex(instance, local, any(on_seam));
}

fn morphed_vertex(instance: PatchInstance, local: vec2u, is_on_seam: bool) -> GroundVertex {
    let half = chunk_cells() / 2u;
    let which = instance.quarters_and_sides;
    let vertex = local + vec2u(which.x & 1u, which.x >> 1u) * half;
    let plan = instance.corner_and_spacing.xy + vec2f(vertex) * instance.corner_and_spacing.z;
    let share = vec2f(local) / f32(half);
    let held = instance.held_back;
    let held_back = blend(blend(held.x, held.y, share.x), blend(held.z, held.w, share.x), share.y);
    let by_distance = saturate((distance(plan, frame.viewer) - instance.morph_m.x) / (instance.morph_m.y - instance.morph_m.x));
    let morph = select(max(by_distance, held_back), 1.0, is_on_seam);

    // A vertex lies on one of its parent's, or half way along an edge or a diagonal.
    let doubled = vertex + vec2u(which.y & 1u, which.y >> 1u) * 2u * half;
    let north_east = stored_height(instance.slots.y, vec2u(doubled.x + 1u, doubled.y) / 2u);
    let south_west = stored_height(instance.slots.y, vec2u(doubled.x, doubled.y + 1u) / 2u);
    let height = blend(stored_height(instance.slots.x, vertex), 0.5 * (north_east + south_west), morph);
    return GroundVertex(vec3f(plan.x, height, plan.y), morph, vec2f(vertex), 0.5 * vec2f(doubled));
}

struct DrawnGround {
    height_m: f32,
    rise: vec2f,
    morph: f32,
    // In the cells of the chunk.
    cell: vec2f,
}

// The triangle that is drawn at a point of a patch.
fn drawn_ground(instance: PatchInstance, plan: vec2f) -> DrawnGround {
    let half = chunk_cells() / 2u;
    let quarter = instance.quarters_and_sides.x;
    let cell = (plan - instance.corner_and_spacing.xy) / instance.corner_and_spacing.z;
    let place = cell - vec2f(vec2u(quarter & 1u, quarter >> 1u) * half);
    let square = min(vec2u(max(place, vec2f(0.0))), vec2u(half - 1u));
    let within = place - vec2f(square);
    let far = u32(within.x + within.y > 1.0);
    let corner = morphed_vertex(instance, square + far, false);
    let beside = vec2f(morphed_vertex(instance, square + vec2u(1u - far, far), false).world.y, morphed_vertex(instance, square + vec2u(far, 1u - far), false).world.y);
    let rise = (beside - corner.world.y) * (1.0 - 2.0 * f32(far));
    return DrawnGround(corner.world.y + dot(rise, within - f32(far)), rise / instance.corner_and_spacing.z, corner.morph, cell);
}
