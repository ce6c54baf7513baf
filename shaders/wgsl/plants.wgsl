// Draws the listed plants as meshes or as impostors, and bakes the impostors.

struct StoredVertex {
    x: f32,
    y: f32,
    z: f32,
    words: array<u32, 3>,
}

@group(1) @binding(0) var<storage> models: array<Model>;
@group(1) @binding(1) var<storage> vertices: array<StoredVertex>;
@group(1) @binding(2) var<storage> placed: array<Placed>;
@group(1) @binding(3) var<storage> lists: array<u32>;
@group(2) @binding(0) var impostor_albedos: texture_2d_array<f32>;
@group(2) @binding(1) var impostor_normals: texture_2d_array<f32>;
@group(2) @binding(2) var trilinear: sampler;

fn stored_vertex(index: u32) -> MeshVertex {
    let stored = vertices[index];
    return unpack_vertex(vec3f(stored.x, stored.y, stored.z), vec3u(stored.words[0], stored.words[1], stored.words[2]));
}

fn kept_of(entry: u32) -> f32 {
    return f32(entry >> 24u) / 127.0 - 1.0;
}

// A vertex of a plant as it stands in still air.
struct Standing {
    plant: Placed,
    vertex: MeshVertex,
    kept: f32,
    relative: vec3f,
    before: vec3f,
}

fn about_upright(vector: vec3f, turn: vec2f) -> vec3f {
    let plan = turned(vector.xz, turn);
    return vec3f(plan.x, vector.y, plan.y);
}

fn standing(index: u32, instance: u32) -> Standing {
    let draw = index >> LIST_SHIFT;
    let entry = lists[(1u + CASCADES) * MOST_PLACED + draw * MESH_LIST + instance];
    let plant = placed[entry & 0xffffffu];
    let model = &models[plant.bytes & MODEL_BITS];
    let lod = u32(draw % (2u * arrayLength(&models) + 1u) == (*model).draws.y);
    var vertex = stored_vertex((*model).first_vertex[lod] + (index & ((1u << LIST_SHIFT) - 1u)));
    let turn = unpack2x16snorm(plant.turn);
    var offset = about_upright(vertex.position, turn) * plant.height_m;
    offset.y += dot(offset.xz, 4.0 * unpack2x16snorm(plant.tilt));
    vertex.normal = about_upright(vertex.normal, turn);
    return Standing(plant, vertex, kept_of(entry), plant.relative + offset, plant.relative + offset);
}

// The same in the wind, and as far as it has grown.
fn living(index: u32, instance: u32) -> Standing {
    var out = standing(index, instance);
    let vertex = out.vertex;
    let grown = unpack4x8unorm(out.plant.bytes).z;
    // The stem shoots up first, and the twigs spread last.
    let spread = smoothstep(0.0, 0.5, grown - 0.5 * vertex.growth);
    let offset = (out.relative - out.plant.relative) * vec3f(spread, smoothstep(0.0, 0.7, grown), spread);
    let bend = unpack2x16snorm(out.plant.bend);
    let lean = vec3f(WIND.x, 0.0, WIND.y) * offset.y * abs(vertex.position.y);
    let phase = dot(offset, vec3f(1.3, 0.9, 1.1)) + 3.1 * vec2f(frame.seconds, frame.previous_seconds);
    let flutter = sin(phase) * vertex.flex * min(0.35 * bend * out.plant.height_m, vec2f(0.07));
    out.relative = out.plant.relative + offset + lean * bend.x + vertex.normal * flutter.x;
    out.before = out.plant.relative + offset + lean * bend.y + vertex.normal * flutter.y;
    return out;
}

// Low in a stand, less of the sky is left than a crown's own shape says.
fn stand_openness(plant: Placed, above_ground_m: f32) -> f32 {
    return mix(unpack4x8unorm(plant.bytes).w, 1.0, saturate(above_ground_m / 17.0));
}

fn painted(in: Standing, kept: f32) -> Painted {
    let whim = unpack4x8unorm(in.plant.bytes).y;
    let albedo = in_season(in.vertex, model_whim(in.plant.bytes & MODEL_BITS)) * plant_tint(whim);
    let openness = in.vertex.openness * stand_openness(in.plant, in.relative.y - in.plant.relative.y);
    let uv_and_motion = vec4f(in.vertex.uv, own_motion(in.relative, in.before));
    return Painted(frame.clip_from_relative * vec4f(in.relative, 1.0), in.relative, in.vertex.normal, uv_and_motion, vec4f(albedo, openness), kept, in.vertex.pattern | i32(in.plant.bytes & 0xff00u));
}

@vertex
fn shadow_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Casting {
    let in = standing(index, instance);
    return casting(in.relative, in.vertex);
}

@vertex
fn surface_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Painted {
    let in = standing(index, instance);
    return painted(in, in.kept);
}

@fragment
fn surface_fragment(in: Painted) -> Packed {
    let surface = closed_surface(in);
    if is_dithered_out(in.kept, in.clip.xy) {
        discard;
    }
    return pack(surface, vec2f(0.0));
}

@vertex
fn living_shadow_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Casting {
    let in = living(index, instance);
    return casting(in.relative, in.vertex);
}

@vertex
fn living_surface_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Painted {
    let in = living(index, instance);
    if !is_foliage(in.vertex.pattern) || in.kept < 0.0 || in.plant.height_m < 1.0 {
        return painted(in, in.kept);
    }
    // Leaves thin out at the lens, and on the way from there to the walker.
    let walker = frame.walker + vec3f(0.0, 1.2, 0.0) - frame.eye;
    let along = saturate(dot(in.relative, walker) / dot(walker, walker)) * f32(dot(walker, walker) < 400.0);
    return painted(in, in.kept * clamp(0.8 * distance(in.relative, walker * along) - 0.7, 0.0, 1.0));
}

struct Card {
    @builtin(position) clip: vec4f,
    // From the model's middle, in its own axes and heights.
    @location(0) offset: vec3f,
    // Where the view lies among the frames, the model's radius, and what `Painted` calls `kept`.
    @location(1) @interpolate(flat) view: vec4f,
    // Then its translucency.
    @location(2) @interpolate(flat) turn_and_layer: vec4f,
    @location(3) tint_and_openness: vec4f,
}

// A corner of a card that faces the eye, or the light.
fn card(index: u32, is_shadow: bool) -> Card {
    let entry = lists[index / 6u];
    let plant = placed[entry & 0xffffffu];
    let model = models[plant.bytes & MODEL_BITS];
    let bytes = unpack4x8unorm(plant.bytes);
    let height_m = plant.height_m * smoothstep(0.0, 0.8, bytes.z);
    let middle = plant.relative + vec3f(0.0, 0.5 * height_m, 0.0);
    let towards = select(-normalize(middle), day.towards_light, is_shadow);
    let shape = outline(towards, model.radius);
    let corner = (vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u)) * 2.0 - 1.0) * shape.half;
    let offset = shape.right * corner.x + shape.up * corner.y;
    // A crown stands in front of its card, and must not lie in that card's shadow.
    let relative = middle + offset * height_m;
    let shift = select(-normalize(relative) * 0.45, -0.6 * towards, is_shadow) * model.radius * height_m;
    let back = unpack2x16snorm(plant.turn) * vec2f(1.0, -1.0);
    return Card(
        frame.clip_from_relative * vec4f(relative + shift, 1.0),
        about_upright(offset, back),
        vec4f(frame_place(about_upright(towards, back)), model.radius, kept_of(entry)),
        vec4f(back.x, -back.y, f32(model.impostor), select(0.0, 0.33, model.sway > 0.0)),
        vec4f(plant_tint(bytes.y), stand_openness(plant, (0.5 + offset.y) * height_m)),
    );
}

// Texture coordinates in one frame, and the mip to read.
fn card_place(in: Card, cell: vec2f) -> vec3f {
    let shape = outline(frame_direction(cell), in.view.z);
    let within = vec2f(dot(in.offset, shape.right), dot(in.offset, shape.up)) / shape.half;
    let step = max(length(dpdx(in.offset)), length(dpdy(in.offset))) * frame.footprint;
    let texels = f32(textureDimensions(impostor_albedos).x) / FRAMES_A_SIDE;
    return vec3f((cell + 0.5 + vec2f(0.5, -0.5) * clamp(within, vec2f(-1.0), vec2f(1.0))) / FRAMES_A_SIDE, log2(step * texels * 0.38 * inverseSqrt(shape.half.x * shape.half.y)));
}

@vertex
fn card_shadow_vertex(@builtin(vertex_index) index: u32) -> Card {
    return card(index, true);
}

@fragment
fn card_shadow_fragment(in: Card) {
    let place = card_place(in, round(in.view.xy));
    if textureSampleLevel(impostor_albedos, clamped, place.xy, i32(in.turn_and_layer.z), place.z).a < 0.45 {
        discard;
    }
}

@vertex
fn card_surface_vertex(@builtin(vertex_index) index: u32) -> Card {
    return card(index, false);
}

@fragment
fn card_surface_fragment(in: Card) -> Packed {
    // Near the change from one frame to the next, the two share the pixels.
    let noise = fract(dither(in.clip.xy) * vec2f(5.0, 13.0));
    let place = card_place(in, clamp(round(in.view.xy + 0.3 * (noise - 0.5)), vec2f(0.0), vec2f(FRAMES_A_SIDE - 1.0)));
    let albedo = textureSampleLevel(impostor_albedos, trilinear, place.xy, i32(in.turn_and_layer.z), place.z);
    if albedo.a < 0.4 || is_dithered_out(in.view.w, in.clip.xy) {
        discard;
    }
    let shape = textureSampleLevel(impostor_normals, trilinear, place.xy, i32(in.turn_and_layer.z), place.z) / albedo.a;
    let normal = about_upright(shape.xyz * 2.0 - 1.0, in.turn_and_layer.xy);
    // A card casts no shadow on itself, so the depths of its crown and its far side are darkened.
    // Beyond the cascades, the light pass does a part of that itself.
    let is_near = 1.0 - smoothstep(0.7, 1.0, 1.0 / (in.clip.w * frame.cascade_ends_m[CASCADES - 1]));
    let exposed = shape.a + 0.25 * dot(normal, day.towards_light) + is_near * (0.3 * in.offset.y - 0.12);
    let unshaded = mix(0.34 - 0.12 * is_near, 0.96, smoothstep(0.4, 1.15, exposed));
    return pack(Surface(albedo.rgb / albedo.a * in.tint_and_openness.rgb * unshaded, normal, 0.8, shape.a * in.tint_and_openness.a, in.turn_and_layer.w), vec2f(0.0));
}

// An instance for each frame. The first vertex says which model, above `LIST_SHIFT`.
@vertex
fn bake_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Painted {
    let model = models[index >> LIST_SHIFT];
    let vertex = stored_vertex(model.first_vertex.x + (index & ((1u << LIST_SHIFT) - 1u)));
    let cell = vec2f(vec2u(instance % u32(FRAMES_A_SIDE), instance / u32(FRAMES_A_SIDE)));
    let direction = frame_direction(cell);
    let shape = outline(direction, model.radius);
    let offset = vec3f(vertex.position.x, max(vertex.position.y, 0.0) - 0.5, vertex.position.z);
    let uv = (cell + 0.5 + vec2f(dot(offset, shape.right), -dot(offset, shape.up)) / shape.half * 0.5) / FRAMES_A_SIDE;
    let clip = vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.5 + 0.4 * dot(offset, direction) / (0.5 + model.radius), 1.0);
    let albedo = in_season(vertex, model_whim(index >> LIST_SHIFT));
    return Painted(clip, offset, vertex.normal, vec4f(vertex.uv, 0.0, 0.0), vec4f(albedo, vertex.openness), 2.0, vertex.pattern);
}

struct Baked {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
}

@fragment
fn bake_fragment(in: Painted) -> Baked {
    let surface = leafy_surface(in);
    return Baked(vec4f(surface.albedo, 1.0), vec4f(normalize(surface.normal) * 0.5 + 0.5, surface.openness));
}
