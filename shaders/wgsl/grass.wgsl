// Expands each tuft into blades of five vertices.

@group(1) @binding(0) var<storage> tufts: array<Tuft>;

struct Blade {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) albedo_and_openness: vec4f,
    @location(2) moved: vec2f,
}

@vertex
fn blade_surface_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Blade {
    let tuft = tufts[instance];
    let bits = hashed(tuft.bits + index / 5u);
    let whims = unpack4x8unorm(bits);
    let more = unpack4x8unorm(bits * 0x9e3779b1u);
    let corner = index % 5u;
    let up = select(0.58 * f32(corner / 2u), 1.0, corner == 4u);
    let side = select(f32(corner & 1u) - 0.5, 0.0, corner == 4u) * (1.0 - 0.3 * up);

    let rise = unpack2x16snorm(tuft.rise);
    let outwards = whims.xy * 2.0 - 1.0;
    let foot = outwards * 0.1 * sqrt(tuft.worth);
    let facing = normalize(outwards + 1.4 * (more.xy - 0.5) + 1e-4);
    let height_m = tuft.height_m * (0.55 + 0.7 * whims.z);
    let width_m = 0.02 * pow(tuft.worth, 0.62) * (0.7 + 0.6 * more.z);

    // Blades lean out of their tuft, with the wind, and away from the walker's legs.
    let plan = tuft.relative.xz + frame.eye.xz + foot;
    let from_walker = vec3f(plan.x, tuft.relative.y + frame.eye.y, plan.y) - frame.walker;
    let trodden = from_walker.xz * 3.2 * smoothstep(0.6, 0.1, length(from_walker * vec3f(1.0, 0.6, 1.0)));
    let seconds = vec2f(frame.seconds, frame.previous_seconds);
    let blown = gust(plan, frame.seconds) * (0.42 + 0.2 * sin(4.3 * seconds + dot(plan, vec2f(1.7, 0.9)) + 3.0 * more.w));
    let lean = facing * (0.15 + 0.75 * whims.w) + trodden + WIND * blown.x;
    let offset = foot + vec2f(-facing.y, facing.x) * side * width_m + lean * height_m * up * up;
    let relative = tuft.relative + vec3f(offset.x, dot(foot, rise) + height_m * up * inverseSqrt(1.0 + 0.8 * dot(lean, lean) * up) - 0.01, offset.y);
    let swept = WIND * (blown.y - blown.x) * height_m * up * up;

    // Far blades are lit as the ground is, so that no edge shows where they end.
    let near = inverseSqrt(tuft.worth);
    let tilt = facing * 0.55 * near - rise;
    let colour = unpack4x8unorm(tuft.colour);
    let dryness = select(vec3f(0.85 + 0.3 * more.z), vec3f(2.0, 1.5, 1.7), more.w > 0.95);
    let albedo = colour.rgb * colour.rgb * dryness * mix(vec3f(0.55), vec3f(1.35, 1.3, 1.15), up);
    return Blade(frame.clip_from_relative * vec4f(relative, 1.0), vec3f(tilt.x, 1.0, tilt.y), vec4f(albedo, colour.a * mix(0.6, 1.0, up)), own_motion(relative, relative + vec3f(swept.x, 0.0, swept.y)));
}

@fragment
fn blade_surface_fragment(in: Blade) -> Packed {
    return pack(Surface(in.albedo_and_openness.rgb, in.normal, 0.8, in.albedo_and_openness.a, 0.33), in.moved);
}
