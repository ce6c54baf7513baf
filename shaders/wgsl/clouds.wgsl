// Marches through the layer of cumulus, for a band of the dome each frame.

@group(1) @binding(1) var puffs: texture_3d<f32>;

const FURTHEST_M = 42000.0;
const PLANET_M = 6.36e6;

fn puff(point: vec3f, period_m: f32) -> f32 {
    return textureSampleLevel(puffs, repeating, point / period_m, 0.0).x - 0.66;
}

// Above 0 inside a cloud, at a point whose height is counted from the base.
fn body(point: vec3f) -> f32 {
    let up = point.y / CLOUD_DEPTH_M;
    let shape = 1.15 * cloud_cover(point.xz + 170.0 * sin(point.y / 190.0 + point.zx / 410.0)) - 0.22 - 0.95 * up * (0.25 + 0.75 * up) - 0.5 * saturate(1.0 - 14.0 * up);
    if shape < -0.2 {
        return shape;
    }
    return shape + (0.5 + 0.9 * saturate(3.0 * up)) * puff(point - vec3f(frame.cloud_drift.x, 0.0, frame.cloud_drift.y), 2900.0);
}

fn per_metre(body: f32) -> f32 {
    let share = saturate(3.6 * body);
    return 0.017 * share * (0.35 + 0.65 * share);
}

// Light and, in alpha, the share of the sky behind that shows.
@fragment
fn march(in: Fullscreen) -> @location(0) vec4f {
    const K = DOME_SQUEEZE;
    let disc = in.uv * 2.0 - 1.0;
    let square = dot(disc, disc);
    let up = (sqrt(max(1.0 + square * (K * K - 1.0), 0.0)) - K * square) / (1.0 + K * K * square);
    let direction = vec3f(disc.x, 0.0, disc.y) * (1.0 + K * up) + vec3f(0.0, up, 0.0);
    // The layer bends down with the planet.
    let reach = PLANET_M * (sqrt(up * up + 2.0 * (day.cloud_base_m + vec2f(0.0, CLOUD_DEPTH_M)) / PLANET_M) - up);
    if up <= 0.0 || reach.x > FURTHEST_M {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }

    let cosine = dot(direction, day.towards_light);
    let phases = vec2f(0.6 * scatter(cosine, 0.75) + 0.4 * scatter(cosine, -0.2), 0.11 + 0.4 * scatter(cosine, 0.35));
    let least_m = 17.0 + 0.003 * reach.x;
    var light = vec3f(0.0);
    var clear = 1.0;
    var along_m = reach.x + least_m * dot(fract(0.5 * floor(in.pixel.xy)), vec2f(1.0, 0.5));
    for (var i = 0; i < 110 && along_m < reach.y && clear > 0.02; i++) {
        let plan = frame.cloud_anchor + direction.xz * along_m;
        let point = vec3f(plan.x, along_m * (up + 0.5 * along_m / PLANET_M) - day.cloud_base_m, plan.y);
        let inside = body(point);
        along_m += least_m * floor(clamp(-16.0 * inside - 1.0, 1.0, 5.0));
        if inside <= -0.12 {
            continue;
        }
        let drifted = point.zxy - frame.cloud_drift.yxx;
        let fray = 0.6 * puff(drifted, 830.0) + 0.3 * puff(drifted + 0.6 * drifted.yzx, 370.0) * ramp(16000.0, 7000.0, along_m);
        let through = exp(-least_m * per_metre(inside + fray));
        if through < 1.0 {
            let near = point + 60.0 * day.towards_light;
            let depth = 130.0 * per_metre(body(near) + 0.6 * puff(near.zxy - frame.cloud_drift.yxx, 830.0)) + 300.0 * per_metre(body(point + 290.0 * day.towards_light));
            // Light that was scattered many times gets deeper, and forgets where it came from.
            let direct = dot(phases, exp(-depth * vec2f(0.9, 0.3)));
            let ambient = day.ambient * (0.5 + 1.0 * point.y / CLOUD_DEPTH_M + 0.55 * exp(-4.0 * inside) - 0.45 * fray);
            light += clear * (1.0 - through) * (day.cloud_light * direct + ambient);
            clear *= through;
        }
    }
    clear = saturate((clear - 0.02) / 0.98);
    let seen = exp(-reach.x * (2.2e-5 + 0.3 * day.haze_per_m)) * smoothstep(FURTHEST_M, 0.5 * FURTHEST_M, reach.x);
    return vec4f(light * seen, mix(1.0, clear, seen));
}
