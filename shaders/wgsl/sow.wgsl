// Stands plants and tufts of grass on the drawn ground, culls them, picks their LODs, and lists
// them for each view's draws.

// Some of a patch's plants, or for grass the patch itself.
struct Job {
    ground: PatchInstance,
    first: u32,
    count: u32,
    // When the plants that are marked as new began to grow.
    born_seconds: f32,
}

struct Plant {
    x: f32,
    z: f32,
    // The model with bit 7 set if it is new, the yaw, and 16 bits of millimetres.
    bits: u32,
}

// For each view, the arguments of a draw for each mesh and then of one for the impostors.
struct Draws {
    placed: atomic<u32>,
    meshes: u32,
    words: array<atomic<u32>>,
}

@group(2) @binding(0) var<storage> models: array<Model>;
@group(2) @binding(1) var<storage> jobs: array<Job>;
@group(2) @binding(2) var<storage> plants: array<Plant>;
@group(2) @binding(3) var<storage, read_write> placed: array<Placed>;
@group(2) @binding(4) var<storage, read_write> lists: array<u32>;
@group(2) @binding(5) var<storage, read_write> draws: Draws;

const GROWING_SECONDS = 4.0;
const IMPOSTOR = 2u;
const IS_NEW = 128u;
// The arguments of one draw: its vertices, its instances, and three more.
const DRAW_WORDS = 5u;

// `kept` is as `Painted` has it.
fn list(view: u32, model: Model, lod: u32, index: u32, kept: f32) {
    let entry = index | (u32(round(127.0 + 127.0 * kept)) << 24u);
    let first = view * (draws.meshes + 1u);
    if lod == IMPOSTOR {
        let place = atomicAdd(&draws.words[DRAW_WORDS * (first + draws.meshes)], 6u) / 6u;
        lists[view * MOST_PLACED + place] = entry;
        return;
    }
    let draw = first + model.draws[lod];
    let place = atomicAdd(&draws.words[DRAW_WORDS * draw + 1u], 1u);
    if place < MESH_LIST {
        lists[(1u + CASCADES) * MOST_PLACED + draw * MESH_LIST + place] = entry;
    } else {
        atomicSub(&draws.words[DRAW_WORDS * draw + 1u], 1u);
    }
}

// Whether the camera may see any of the way from one point to another, within a radius.
fn in_view(start: vec3f, end: vec3f, radius_m: f32) -> bool {
    let rows = transpose(frame.steady_clip_from_relative);
    let planes = mat4x3f((rows[3] + rows[0]).xyz, (rows[3] - rows[0]).xyz, (rows[3] + rows[1]).xyz, (rows[3] - rows[1]).xyz);
    let lengths = vec2f(length(planes[0]), length(planes[2])).xxyy;
    return all(max(start * planes, end * planes) > -radius_m * lengths);
}

// A bit for each cascade that a ball's shadow may show in.
fn cascades_for(middle: vec3f, radius_m: f32) -> u32 {
    let tip = middle - day.towards_light * 2.0 * radius_m / max(day.towards_light.y, 0.25);
    let span_m = length(middle) + vec2f(-1.0, 1.0) * (distance(middle, tip) + radius_m);
    if span_m.x > frame.cascade_ends_m[CASCADES - 1] || !in_view(middle, tip, radius_m) {
        return 0u;
    }
    var bits = 0u;
    for (var i = 0u; i < CASCADES; i++) {
        let matrix = frame.shadow_from_relative[i];
        let reach = 1.0 + radius_m * length(transpose(matrix)[0].xyz);
        let begins_m = select(0.0, 0.85 * frame.cascade_ends_m[max(i, 1u) - 1u], i > 0u);
        let is_in = all(abs((matrix * vec4f(middle, 1.0)).xy) < vec2f(reach)) && span_m.x < frame.cascade_ends_m[i] && span_m.y > begins_m;
        bits |= u32(is_in) << i;
    }
    return bits;
}

// A plant as it stands in this frame, in the wind and under its neighbours.
fn stood(job: Job, plant: Plant, ground: DrawnGround, height_m: f32, size_m: f32) -> Placed {
    let plan = vec2f(plant.x, plant.z);
    let model = models[plant.bits & MODEL_BITS];
    let foot = vec3f(plan.x, ground.height_m, plan.y) - frame.eye;
    // Small plants take their whim from their patch, so that flowers bloom in drifts of one colour.
    let spot = select(bitcast<vec2u>(plan), bitcast<vec2u>(vec2i(floor(plan / 9.0))), size_m < 0.6 && model.sway > 0.1);
    let whim = hashed(spot.x ^ hashed(spot.y)) >> 24u;
    let yaw = f32((plant.bits >> 8u) & 255u) * PI / 128.0;
    let seconds = vec2f(frame.seconds, frame.previous_seconds);
    let swing = 0.75 + 0.45 * sin(seconds * 4.5 * inverseSqrt(size_m + 1.0) + 9.0 * yaw);
    let bend = model.sway * swing * vec2f(gust(plan, seconds.x), gust(plan, seconds.y));
    let grown = select(1.0, saturate((frame.seconds - job.born_seconds) / GROWING_SECONDS), (plant.bits & IS_NEW) != 0u);
    let shade = textureSampleLevel(cover, clamped, page_uv(textureDimensions(cover), job.ground.slots.x, ground.cell), page(job.ground.slots.x), 0.0).w;
    let bytes = (plant.bits & MODEL_BITS) | (whim << 8u) | (pack4x8unorm(vec4f(0.0, 0.0, grown, under_canopy(shade))));
    return Placed(foot, height_m, pack2x16snorm(vec2f(cos(yaw), sin(yaw))), pack2x16snorm(0.25 * model.tilt * ground.rise), pack2x16snorm(bend), bytes);
}

@compute @workgroup_size(64)
fn sow_plants(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let job = jobs[group.y];
    if 64u * group.x + lane >= job.count {
        return;
    }
    let plant = plants[job.first + 64u * group.x + lane];
    let plan = vec2f(plant.x, plant.z);
    let model = models[plant.bits & MODEL_BITS];
    var height_m = f32(plant.bits >> 16u) / 1000.0;
    let size_m = height_m * max(1.0, model.radius);
    // Where its near mesh and its far mesh end, and then the plant itself.
    var ends_m = frame.plant_reach * vec3f(5.0 + 1.3 * size_m, vec2f(10.0 + 60.0 * size_m));
    if model.impostor >= 0 {
        ends_m = vec3f(ends_m.x, frame.plant_reach * (25.0 + 3.4 * size_m), frame.tree_distance_m);
    }
    if distance(plan, frame.eye.xz) > ends_m.z {
        return;
    }

    let ground = drawn_ground(job.ground, plan);
    let foot = vec3f(plan.x, ground.height_m, plan.y) - frame.eye;
    let middle = foot + vec3f(0.0, 0.5 * height_m, 0.0);
    let distance_m = length(middle);
    let radius_m = height_m * length(vec2f(0.55, model.radius));
    // It shrinks away at the end of its reach, or of the chunks that carry it.
    let carried = 1.0 - ground.morph * f32(job.ground.corner_and_spacing.z == model.coarsest_m);
    height_m *= min(sqrt(saturate(4.0 - 4.0 * select(distance_m, length(foot.xz), model.impostor >= 0) / ends_m.z)), sqrt(carried));
    let is_seen = in_view(middle, middle, radius_m);
    let cascades = cascades_for(middle, radius_m) & select(select(1u, 3u, size_m > 1.2), 7u, model.impostor >= 0);
    if height_m <= 0.0 || (!is_seen && cascades == 0u) {
        return;
    }
    let index = atomicAdd(&draws.placed, 1u);
    if index >= MOST_PLACED {
        return;
    }

    placed[index] = stood(job, plant, ground, height_m, size_m);

    // The two LODs round a change share the pixels between them.
    let lod = u32(distance_m > ends_m.x) + u32(distance_m > ends_m.y && model.impostor >= 0);
    let has_next = lod == 0u || (lod == 1u && model.impostor >= 0);
    let kept = select(1.0, clamp(7.0 - 7.0 * distance_m / ends_m[lod], 0.01, 1.0), has_next);
    if is_seen {
        list(0u, model, lod, index, kept);
        if kept < 1.0 {
            list(0u, model, lod + 1u, index, -kept);
        }
    }
    for (var i = 0u; i < CASCADES; i++) {
        if (cascades & (1u << i)) != 0u {
            list(1u + i, model, max(lod, i), index, 1.0);
        }
    }
}
