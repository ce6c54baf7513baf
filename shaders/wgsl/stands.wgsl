// What the passes for plants share: their tables, the wind, and the frames of impostors.

// The entries in each mesh's list for each view, and in each view's list of impostors.
const MESH_LIST = 2048u;
const MOST_PLACED = 200000u;
// A draw's first vertex says which list it draws, above this bit.
const LIST_SHIFT = 20u;
// The bits of a plant that name its model.
const MODEL_BITS = 127u;
const FRAMES_A_SIDE = 6.0;
const WIND = vec2f(0.93, 0.37);

// One shape of a species, 1 m tall.
struct Model {
    // Where each LOD begins among all vertices.
    first_vertex: vec2u,
    // Each LOD's place among a view's draws.
    draws: vec2u,
    // Its layer among the impostors, or -1.
    impostor: i32,
    radius: f32,
    tilt: f32,
    sway: f32,
    // The metres between the vertices of the coarsest chunks that carry it.
    coarsest_m: f32,
}

// A plant that some view shows.
struct Placed {
    relative: vec3f,
    height_m: f32,
    // Pairs of 16 bits: its turn; a quarter of the slope that it leans with; its bend now and a frame ago.
    turn: u32,
    tilt: u32,
    bend: u32,
    // Bytes: its model, a whim, how far it has grown, and how much sky the canopy leaves it.
    bytes: u32,
}

fn hashed(bits: u32) -> u32 {
    var x = (bits ^ (bits >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

// From 0 in a lull to 1 in a gust. Gusts travel downwind in bent fronts.
fn gust(plan: vec2f, seconds: f32) -> f32 {
    let place = turned(plan, WIND * vec2f(1.0, -1.0));
    let front = place.x - 9.0 * seconds + 22.0 * sin(0.031 * place.y);
    return 0.45 + 0.35 * sin(0.052 * front) + 0.2 * sin(0.21 * front + 0.13 * place.y);
}

// Each plant is a little lighter or yellower than the next.
fn plant_tint(whim: f32) -> vec3f {
    return (0.82 + 0.36 * whim) * (1.0 + vec3f(0.3, 0.08, -0.1) * (fract(7.0 * whim) - 0.5));
}

fn model_whim(model: u32) -> f32 {
    return fract(0.618 * f32(model));
}

// Impostors are seen from directions on the upper half of an octahedron, unfolded to a square.
fn frame_direction(cell: vec2f) -> vec3f {
    let point = cell / (FRAMES_A_SIDE - 1.0) - 0.5;
    let plan = vec2f(point.x + point.y, point.x - point.y);
    return normalize(vec3f(plan.x, 1.0 - abs(plan.x) - abs(plan.y), plan.y));
}

fn frame_place(direction: vec3f) -> vec2f {
    let plan = direction.xz / (abs(direction.x) + max(direction.y, 0.0) + abs(direction.z) + 1e-6);
    return (0.5 * vec2f(plan.x + plan.y, plan.x - plan.y) + 0.5) * (FRAMES_A_SIDE - 1.0);
}

// Right and up as seen from a direction, and half the size of a model's outline along them.
struct Outline {
    right: vec3f,
    up: vec3f,
    half: vec2f,
}

fn outline(direction: vec3f, radius: f32) -> Outline {
    let right = normalize(vec3f(direction.z, 0.0, 1e-5 - direction.x));
    return Outline(right, cross(direction, right), 1.02 * vec2f(radius, 0.5 * length(direction.xz) + radius * abs(direction.y)));
}
