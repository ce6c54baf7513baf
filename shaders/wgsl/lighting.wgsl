// The one function that lights every surface, and what lies between it and the eye.

const MAX_LIGHTS = 16;

struct LocalLight {
    relative: vec3f,
    reach_m: f32,
    intensity: vec3f,
}

@group(1) @binding(1) var clouds: texture_2d<f32>;
// The top of the land's shadow, how soft that is, and the share of open sky.
@group(1) @binding(2) var horizons: texture_2d_array<f32>;
@group(1) @binding(3) var shadows: texture_depth_2d_array;
@group(1) @binding(4) var comparing: sampler_comparison;
@group(1) @binding(5) var<uniform> lights: array<LocalLight, MAX_LIGHTS>;

// How much of the light, and of the sky, the land leaves to a point.
fn land_visibility(world: vec3f, noise: f32) -> vec2f {
    let is_fine = max(abs(world.x), abs(world.z)) < frame.sheets_m.y * (0.49 - 0.04 * noise);
    let uv = world.xz / select(frame.sheets_m.x, frame.sheets_m.y, is_fine) + 0.5;
    let horizon = textureSampleLevel(horizons, clamped, uv, i32(is_fine), 0.0);
    // Far ground is drawn coarser than it is, and must not sink into its own shadow.
    let leeway_m = 1.0 + 0.0022 * distance(world, frame.eye);
    return vec2f(smoothstep(-1.0, 1.0, (world.y + leeway_m - horizon.x) / (horizon.y + 0.5 * leeway_m)), horizon.z);
}

fn cloud_visibility(world: vec3f) -> f32 {
    let reach_m = (day.cloud_base_m + 0.2 * CLOUD_DEPTH_M - world.y) / max(day.towards_light.y, 0.1);
    // Under a low light the shadows would be long enough to put out the whole landscape.
    let strength = 0.62 * smoothstep(0.05, 0.3, day.towards_light.y);
    return 1.0 - strength * smoothstep(0.22, 0.5, cloud_cover(world.xz + day.towards_light.xz * reach_m));
}

// The first cascade that reaches this far, or else the last.
fn cascade_at(distance_m: f32) -> i32 {
    return min(i32(dot(step(frame.cascade_ends_m, vec3f(distance_m)), vec3f(1.0))), CASCADES - 1);
}

// Texture coordinates and depth in a cascade's map.
fn shadow_place(cascade: i32, relative: vec3f) -> vec3f {
    return (frame.shadow_from_relative[cascade] * vec4f(relative, 1.0)).xyz * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0);
}

// Beyond the cascades, what sees little of the sky is taken to see little of the light.
fn cast_visibility(relative: vec3f, normal: vec3f, openness: f32, noise: f32) -> f32 {
    // Cascades hand over by dither, and the last one fades.
    let distance_m = length(relative);
    let cascade = cascade_at(distance_m * (1.0 + 0.15 * noise));
    let faded = smoothstep(0.7, 1.0, distance_m / frame.cascade_ends_m[CASCADES - 1]);
    let guess = mix(0.12, 1.0, smoothstep(0.35, 0.8, openness));
    if faded == 1.0 {
        return guess;
    }
    let lifted = relative + (2.0 * normal + 1.5 * day.towards_light) * frame.cascade_texels_m[cascade];
    let place = shadow_place(cascade, lifted);
    let uv = place.xy;
    let arm = vec2f(0.95, 0.35) / f32(textureDimensions(shadows).x);
    let lit = textureSampleCompareLevel(shadows, comparing, uv + arm, cascade, place.z)
        + textureSampleCompareLevel(shadows, comparing, uv - arm, cascade, place.z)
        + textureSampleCompareLevel(shadows, comparing, uv + vec2f(-arm.y, arm.x), cascade, place.z)
        + textureSampleCompareLevel(shadows, comparing, uv + vec2f(arm.y, -arm.x), cascade, place.z);
    return mix(0.25 * lit, guess, faded);
}

// The highlight of a dielectric: GGX, with the visibility term of Kelemen and Szirmay-Kalos.
fn highlight(normal: vec3f, direction: vec3f, roughness: f32) -> f32 {
    let half = normalize(day.towards_light - direction);
    let width = roughness * roughness * roughness * roughness;
    let facing = dot(normal, half);
    let lobe = facing * facing * (width - 1.0) + 1.0;
    let edge = max(dot(half, day.towards_light), 0.35);
    return 0.01 * width / (PI * lobe * lobe * edge * edge);
}

// What the local lights give to a white surface. A lamp is a little broad, so it wraps round edges.
fn lamplight(normal: vec3f, relative: vec3f) -> vec3f {
    // No branch that water shares may hang on uniforms alone: Mesa 22's software adapter then
    // compiles it anew for each frame, and keeps the memory.
    let light_count = select(0u, frame.light_count, length(relative) < frame.view_distance_m);
    var sum = vec3f(0.0);
    for (var i = 0u; i < light_count; i++) {
        let towards = lights[i].relative - relative;
        let distance_m = max(length(towards), 0.1);
        let falloff = (1.0 - smoothstep(0.3, 1.0, distance_m / lights[i].reach_m)) / (0.6 + distance_m * distance_m);
        sum += lights[i].intensity * falloff * saturate(0.9 * dot(normal, towards) / distance_m + 0.1);
    }
    return sum / PI;
}

struct Lit {
    colour: vec3f,
    // How much of the light reaches the air round it.
    visibility: f32,
}

fn shade(surface: Surface, relative: vec3f, noise: f32) -> Lit {
    let world = relative + frame.eye;
    let direction = normalize(relative);
    let land = land_visibility(world, noise);
    let visibility = land.x * cloud_visibility(world);

    let facing = dot(surface.normal, day.towards_light);
    var direct = saturate(facing) * (surface.albedo / PI + (1.0 - surface.roughness) * highlight(surface.normal, direction, surface.roughness));
    // Light that has come through a leaf is greener, and strongest straight on.
    let onwards = saturate(dot(direction, day.towards_light));
    direct += surface.translucency * surface.albedo * vec3f(1.15, 1.25, 0.5) * (0.11 * saturate(0.7 - facing) + 0.26 * onwards * onwards * onwards);
    var colour = vec3f(0.0);
    if visibility > 0.0 && direct.g > 0.0 {
        colour = day.light * direct * visibility * cast_visibility(relative, surface.normal * sign(facing), surface.openness, noise);
    }

    var around = day.ambient + day.ambient_up * surface.normal.y + day.ambient_ahead * dot(surface.normal.xz, day.towards_light.xz);
    // What hides the sky nearby is mostly leaves, and those pass some of the light on.
    let passed_on = vec3f(0.05, 0.052, 0.026) * day.light * (0.35 + 0.65 * visibility) * (0.15 + day.towards_light.y) + 0.55 * day.ambient;
    around = mix(passed_on * (0.85 + 0.35 * surface.normal.y + 0.4 * dot(surface.normal.xz, day.towards_light.xz)), around * mix(0.4, 1.0, land.y), surface.openness);
    // In a mountain's shadow the eye gets used to the shade that is near it.
    around *= 1.0 + 0.5 * (1.0 - land.x) * ramp(1400.0, 200.0, length(relative));
    return Lit(colour + surface.albedo * (around + lamplight(surface.normal, relative)), visibility);
}

// Where a direction's clouds lie in the dome, which was drawn from another point.
fn cloud_uv(direction: vec3f) -> vec2f {
    let height_m = day.cloud_base_m + 0.3 * CLOUD_DEPTH_M;
    let up = max(direction.y, 1e-4);
    let plan = (frame.eye.xz - frame.cloud_anchor) * up + direction.xz * max(height_m - frame.eye.y, 0.3 * height_m);
    return dome_uv(normalize(vec3f(plan.x, height_m * up, plan.y)));
}

// The clouds' light and, in alpha, the share of the sky behind that shows.
fn dome(uv: vec2f) -> vec4f {
    return textureSampleLevel(clouds, clamped, uv, 0.0);
}

// Land beyond the level's own, as haze leaves it.
fn far_land(direction: vec3f, distance_m: f32) -> vec3f {
    const ALBEDO = vec3f(0.07, 0.09, 0.06);
    return through_haze(ALBEDO * (day.ambient + day.light * day.towards_light.y / PI), direction, distance_m, 0.8);
}

// Ranges that stand one behind another along the horizon, so that the land seems to have no end.
fn behind_ranges(behind: vec3f, direction: vec3f) -> vec3f {
    if abs(direction.y + 0.03) > 0.11 {
        return behind;
    }
    let land = far_land(direction, 22000.0);
    let air = lowland(direction);
    var seen = behind;
    for (var i = 3.0; i > 0.0; i -= 1.0) {
        let distance_m = 11000.0 + 9000.0 * i;
        let crest = textureSampleLevel(patterns, repeating, direction.xz * (0.45 + 0.3 * i) + 0.37 * i, MOTTLE, 1.0).xy - 0.5;
        let height_m = day.cloud_base_m * (0.12 + 0.22 * i + 0.9 * crest.y - 0.25 * abs(crest.x));
        let under_m = height_m - frame.eye.y - direction.y * distance_m;
        // Each is darkest at its crest, and its foot is lost in the haze of the valley before it.
        let shown = (1.3 - 0.28 * i) * mix(1.0, 0.55, saturate(under_m / 800.0));
        seen = mix(seen, mix(air, land, shown), saturate(under_m / 25.0) * ramp(-0.14, -0.08, direction.y));
    }
    return seen;
}

// The clear sky, and below the horizon a plain that is lost in haze.
fn lowland(direction: vec3f) -> vec3f {
    if direction.y >= 0.0 {
        return clear_sky(direction);
    }
    let distance_m = min(max(frame.eye.y, 1.0) / -direction.y + 0.2 * frame.view_distance_m, 4e4);
    return mix(clear_sky(direction), far_land(direction, distance_m), sqrt(ramp(0.0, -0.09, direction.y)));
}

// What shows where there is no land.
fn backdrop(direction: vec3f) -> vec3f {
    let cloud = select(vec4f(0.0, 0.0, 0.0, 1.0), dome(cloud_uv(direction)), direction.y >= 0.0);
    return lowland(direction) * cloud.a + cloud.rgb;
}

// The damp air of a wood, which shows the beams of light between the trunks.
fn through_wood(colour: vec3f, direction: vec3f, distance_m: f32, noise: f32) -> vec3f {
    const DEEPEST_M = 55.0;
    if frame.shelter * min(distance_m, 1.0) < 0.01 {
        return colour;
    }
    let way_m = min(distance_m, DEEPEST_M);
    var beams = 0.0;
    for (var i = 0.0; i < 2.0; i += 1.0) {
        let along_m = way_m * 0.5 * (i + noise);
        let cascade = cascade_at(along_m);
        let place = shadow_place(cascade, direction * along_m);
        beams += 0.5 * textureSampleCompareLevel(shadows, comparing, place.xy, cascade, place.z);
    }
    beams *= land_visibility(frame.eye, 0.0).x;
    let glow = vec3f(0.22, 0.33, 0.28) * day.ambient + day.light * vec3f(1.0, 0.92, 0.7) * beams * (0.04 + 0.7 * scatter(dot(direction, day.towards_light), 0.5));
    return mix(colour, glow, 0.05 * frame.shelter * way_m * way_m / (DEEPEST_M * (way_m + 20.0)));
}

// Haze and mist, and at the view distance or the land's edge the backdrop itself.
fn through_air(lit: Lit, relative: vec3f, noise: f32) -> vec3f {
    let distance_m = length(relative);
    let direction = relative / distance_m;
    if distance_m < 12.0 {
        return lit.colour;
    }
    var share = lit.visibility;
    var thickness = 1.0;
    if distance_m > 150.0 {
        // One point of the way stands for all of it, and anti-aliasing takes their mean.
        let point = frame.eye + relative * noise;
        let on_the_way = land_visibility(point, noise).x;
        let bank = textureSampleLevel(patterns, repeating, (frame.eye.xz + relative.xz - 0.3 * frame.cloud_drift) / 2900.0, MOTTLE, 2.0).y;
        let far = smoothstep(150.0, 600.0, distance_m);
        share = mix(share, on_the_way, far);
        // Banks of mist lie on low ground, and must not be seen printed on a mountainside.
        thickness = mix(1.0, 2.4 * smoothstep(0.3, 0.8, bank), far * ramp(150.0, 50.0, frame.eye.y + relative.y - day.mist_floor_m));
    }
    let seen = through_mist(through_haze(lit.colour, direction, distance_m, 0.12 + 0.88 * share), direction, distance_m, share, thickness);
    let outwards = 2.0 * abs(frame.eye.xz + relative.xz) / frame.sheets_m.x;
    let end = max(smoothstep(0.7, 1.0, length(relative.xz) / frame.view_distance_m), smoothstep(0.88, 0.99, max(outwards.x, outwards.y)));
    if end == 0.0 {
        return seen;
    }
    return mix(seen, behind_ranges(backdrop(direction), direction), end);
}
