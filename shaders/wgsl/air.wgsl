// The sky, and the haze, mist and cloud cover under it.
//
// Across, the baked sky holds the angle from the sun's bearing; down, the elevation, finest at the
// horizon. Its last row holds the glow of the air near the ground.

const SKY_SIZE = vec2f(64.0, 65.0);
const CLOUD_DEPTH_M = 1100.0;

@group(1) @binding(0) var sky: texture_2d<f32>;

fn sky_row(direction: vec3f, row: f32) -> vec3f {
    let cosine = day.sun_sign * dot(normalize(direction.xz + vec2f(1e-6, 0.0)), normalize(day.towards_light.xz));
    let column = sqrt(saturate(0.5 - 0.5 * cosine)) * (SKY_SIZE.x - 1.0);
    return textureSampleLevel(sky, clamped, (vec2f(column, row) + 0.5) / SKY_SIZE, 0.0).rgb;
}

fn clear_sky(direction: vec3f) -> vec3f {
    return sky_row(direction, sqrt(saturate(direction.y)) * (SKY_SIZE.y - 2.0));
}

// The share of light that a cloud of droplets sends on at this cosine (Henyey and Greenstein).
fn scatter(cosine: f32, forwards: f32) -> f32 {
    let base = inverseSqrt(1.0 + forwards * forwards - 2.0 * forwards * cosine);
    return (1.0 - forwards * forwards) / (4.0 * PI) * base * base * base;
}

// The mean along a line of a density that is 1 at height 0 and falls by e in each unit of height.
fn mean_density(start: f32, end: f32) -> f32 {
    let ends = exp(-max(vec2f(start, end), vec2f(-1.0)));
    return select((ends.x - ends.y) / (max(end, -1.0) - max(start, -1.0)), ends.x, abs(ends.x - ends.y) < 1e-3 * ends.x);
}

// `lit` is the share of the way that the light reaches.
fn through_haze(colour: vec3f, direction: vec3f, distance_m: f32, lit: f32) -> vec3f {
    const AIR_PER_M = vec3f(0.9e-5, 1.9e-5, 3.9e-5);
    const THINNING_M = 1400.0;
    let damp = day.haze_per_m * mean_density(frame.eye.y / THINNING_M, (frame.eye.y + direction.y * distance_m) / THINNING_M);
    // The first stretch is nearly free of dust, whose glare would grey the foreground.
    let clear = exp(-(AIR_PER_M + damp * distance_m / (distance_m + 450.0)) * distance_m);
    // Towards a low sun the air's full glare would leave nothing of the land.
    let glare = sky_row(direction, SKY_SIZE.y - 1.0);
    let glow = mix(day.shaded_air, glare / (1.0 + vec3f(2.2, 1.9, 1.3) * max(luminance(glare) - 0.4, 0.0) * clear.g * clear.g), lit);
    return mix(glow, colour, clear);
}

fn through_mist(colour: vec3f, direction: vec3f, distance_m: f32, lit: f32, thickness: f32) -> vec3f {
    const THINNING_M = 42.0;
    // The first stretch stays clear, so that mist lies low in the distance and never veils a hill.
    let way_m = distance_m * distance_m / (distance_m + 350.0);
    let ends = (frame.eye.y - day.mist_floor_m + direction.y * vec2f(distance_m - way_m, distance_m)) / THINNING_M;
    let clear = exp(-day.mist_per_m * thickness * way_m * mean_density(ends.x, ends.y));
    let glow = vec3f(1.1, 1.3, 1.6) * day.ambient + vec3f(1.08, 0.96, 0.8) * day.light * lit * (0.05 + 0.5 * scatter(dot(direction, day.towards_light), 0.5));
    return mix(glow, colour, clear);
}

// How much cloud there is over a point of the plan, from 0 to 1.
fn cloud_cover(plan: vec2f) -> f32 {
    let side = f32(textureDimensions(patterns).x);
    let noise = textureSampleLevel(patterns, repeating, (plan - frame.cloud_drift) / 11000.0, MOTTLE, log2(side / 128.0)).xy - 0.5;
    return saturate(dot(noise, vec2f(1.5, 3.9)) - day.cloud_threshold);
}

// Clouds are drawn once for all views, into a disc that is finest at the horizon.
const DOME_SQUEEZE = 1.3;

fn dome_uv(direction: vec3f) -> vec2f {
    return 0.5 + 0.5 * direction.xz / (1.0 + DOME_SQUEEZE * direction.y);
}
