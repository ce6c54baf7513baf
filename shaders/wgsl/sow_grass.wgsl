// Lists the tufts of grass in view. They thin out with distance, and those left grow broader.

@group(3) @binding(0) var<storage, read_write> tufts: array<Tuft>;
@group(3) @binding(1) var<storage, read_write> tuft_draw: array<atomic<u32>, 5>;

const TUFTS_PER_M = 5.0;

@compute @workgroup_size(8, 8)
fn sow_grass(@builtin(global_invocation_id) id: vec3u) {
    let job = jobs[id.z];
    let quarter = job.ground.quarters_and_sides.x;
    let corner = job.ground.corner_and_spacing.xy + vec2f(vec2u(quarter & 1u, quarter >> 1u) * (chunk_cells() / 2u));
    let cell = vec2i(corner * TUFTS_PER_M) + vec2i(id.xy);
    let bits = hashed(bitcast<u32>(cell.x) ^ hashed(bitcast<u32>(cell.y)));
    let whims = unpack4x8unorm(bits);
    let rank = f32(hashed(bits) >> 8u) / 16777216.0;
    let plan = corner + (vec2f(id.xy) + whims.xy) / TUFTS_PER_M;
    let full_m = 0.16 * frame.grass_distance_m;
    let flat_m = distance(plan, frame.eye.xz);
    if flat_m > frame.grass_distance_m || rank > pow(full_m / flat_m, 1.5) {
        return;
    }
    let ground = drawn_ground(job.ground, plan);
    let relative = vec3f(plan.x, ground.height_m, plan.y) - frame.eye;
    let share = pow(full_m / length(relative), 1.5);
    if rank > share || length(relative) > frame.grass_distance_m || !in_view(relative, relative, 0.9) {
        return;
    }

    let slot = job.ground.slots.x;
    let fine_uv = page_uv(textureDimensions(normals), slot, ground.cell);
    let shape = textureSampleLevel(normals, clamped, fine_uv, page(slot), 0.0).xyz * 2.0 - 1.0;
    let marked = textureSampleLevel(marks, clamped, fine_uv, page(slot), 0.0).xy;
    let left = textureSampleLevel(cover, clamped, page_uv(textureDimensions(cover), slot, ground.cell), page(slot), 0.0);
    // As seen from beyond the fine patterns, which a tuft is too large to follow.
    let covered = ground_cover(site_of(relative + frame.eye, vec3f(0.12, 0.0, 0.0), vec3f(0.0, 0.0, 0.12), FINE_M, shape, left, marked, 0.0));
    let vigour = smoothstep(0.0, 0.5, covered.grass - 0.1 - 0.65 * whims.z);
    let shrunk = saturate(4.0 - 4.0 * rank / share) * saturate(2.2 - 2.2 * length(relative) / frame.grass_distance_m);
    let height_m = vigour * shrunk * (0.17 + 0.3 * covered.rankness) * (0.65 + 0.7 * whims.w * whims.w);
    if height_m < 0.02 {
        return;
    }
    let index = atomicAdd(&tuft_draw[1], 1u);
    if index < MOST_TUFTS {
        tufts[index] = Tuft(relative, height_m, pack4x8unorm(vec4f(sqrt(covered.grass_albedo), covered.surface.openness)), pack2x16snorm(ground.rise), bits, 1.0 / min(share, 1.0));
    } else {
        atomicSub(&tuft_draw[1], 1u);
    }
}
