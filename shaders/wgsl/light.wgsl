// Lights each pixel's surface, or shows the sky there.

@group(2) @binding(0) var albedos: texture_2d<f32>;
@group(2) @binding(1) var surface_normals: texture_2d<f32>;
@group(2) @binding(2) var depths: texture_depth_2d;

const CONTACT_M = 0.7;
const CONTACT_REACH_M = 90.0;

// How much of the sky is left by what stands within a step or so.
//
// On a plane, depth at a pixel is the mean of that at any two opposite ones, so only what rises in
// front of that mean counts, and no normal is needed.
fn contact(pixel: vec2f, depth: f32, noise: f32) -> f32 {
    let distance_m = NEAR_M / depth;
    if distance_m > CONTACT_REACH_M || frame.contact_pairs == 0u {
        return 1.0;
    }
    let pixels_per_m = 0.5 * frame.size.y / (length(frame.ray_from_clip[1].xyz) * distance_m);
    let radius = min(CONTACT_M * pixels_per_m, 0.07 * frame.size.y);
    let turn = fract(7.0 * noise) * PI;
    var way = vec2f(cos(turn), sin(turn));
    var hidden = 0.0;
    for (var i = 0u; i < frame.contact_pairs; i++) {
        let share = (f32(i) + noise) / f32(frame.contact_pairs);
        let arm = round(way * (1.5 + radius * share));
        let ends = vec4f(pixel + arm, pixel - arm);
        if all(ends == clamp(ends, vec4f(0.0), frame.size.xyxy - 1.0)) {
            let mean = 0.5 * (textureLoad(depths, vec2i(ends.xy), 0) + textureLoad(depths, vec2i(ends.zw), 0));
            let raised_m = distance_m * (mean / depth - 1.0);
            hidden += saturate(raised_m * pixels_per_m / length(arm) - 0.12) * saturate(2.0 - raised_m / (0.5 * CONTACT_M));
        }
        way = turned(way, vec2f(-0.737, 0.675));
    }
    return 1.0 - 0.9 * hidden / f32(frame.contact_pairs) * smoothstep(CONTACT_REACH_M, 0.5 * CONTACT_REACH_M, distance_m);
}

struct Seen {
    surface: Surface,
    // Its own light.
    glow: vec3f,
}

// A pixel's surface in its contact shade. One that glows is, besides, dark glass.
fn seen_at(pixel: vec2f, relative: vec3f, depth: f32, noise: f32) -> Seen {
    var surface = unpack(textureLoad(albedos, vec2i(pixel), 0), textureLoad(surface_normals, vec2i(pixel), 0));
    if is_glowing(surface) {
        let is_lit = select(frame.dusk, 1.0, surface.roughness < GLOWS_ALWAYS);
        return Seen(Surface(vec3f(0.035, 0.045, 0.06), surface.normal, 0.35, 1.0, 0.0), 2.2 * is_lit * surface.albedo);
    }
    // The walker's legs are too thin for those few samples, and shade the ground round their feet.
    let from_feet = (relative + frame.eye - frame.walker) * vec3f(1.0, 3.0, 1.0);
    let open = contact(pixel, depth, noise) * (1.0 - 0.6 * exp2(-7.0 * dot(from_feet, from_feet)));
    surface.openness *= open;
    surface.albedo *= 0.35 + 0.65 * open;
    return Seen(surface, vec3f(0.0));
}

// Compressed light, and in alpha the depth times 1,000, which a half float holds well.
@fragment
fn light(in: Fullscreen) -> @location(0) vec4f {
    let depth = textureLoad(depths, vec2i(in.pixel.xy), 0);
    let ray = view_ray(in.uv - frame.jitter / frame.size);
    let noise = dither(in.pixel.xy);
    let relative = ray * NEAR_M / max(depth, 1e-9);
    var colour: vec3f;
    if depth == 0.0 {
        colour = behind_ranges(heavens(normalize(ray)), normalize(ray));
    } else {
        let seen = seen_at(in.pixel.xy, relative, depth, noise);
        var lit = shade(seen.surface, relative, noise);
        lit.colour += seen.glow;
        colour = through_air(lit, relative, noise);
    }
    return vec4f(compress(through_wood(colour, normalize(ray), length(relative), noise)), 1000.0 * depth);
}

// How much light is left by what the picture shows a short way towards the lamps.
fn unblocked(relative: vec3f, towards: vec3f, noise: f32) -> f32 {
    const STEPS = 8.0;
    const REACH_M = 1.1;
    const THICK_M = 0.55;
    var left = 1.0;
    for (var i = 0.0; i < STEPS; i += 1.0) {
        let share = (i + noise) / STEPS;
        let clip = frame.clip_from_relative * vec4f(relative + towards * REACH_M * share, 1.0);
        let pixel = clamp((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.size, vec2f(0.0), frame.size - 1.0);
        let behind_m = clip.w - NEAR_M / max(textureLoad(depths, vec2i(pixel), 0), 1e-6);
        left = min(left, select(1.0, 0.3 + 0.7 * share * share, behind_m > 0.02 + 0.004 * clip.w && behind_m < THICK_M));
    }
    return left;
}

// The same in a space of its own: lamps, what they leave bouncing about, and darkness beyond.
@fragment
fn light_indoors(in: Fullscreen) -> @location(0) vec4f {
    const DARK = vec3f(0.006, 0.007, 0.01);
    let depth = textureLoad(depths, vec2i(in.pixel.xy), 0);
    if depth == 0.0 {
        return vec4f(DARK, 0.0);
    }
    let relative = view_ray(in.uv - frame.jitter / frame.size) * NEAR_M / depth;
    let noise = dither(in.pixel.xy);
    let seen = seen_at(in.pixel.xy, relative, depth, noise);
    var bounced = vec3f(0.035, 0.045, 0.07);
    var brightest = vec3f(0.0, 1e-4, 0.0);
    for (var i = 0u; i < frame.light_count; i++) {
        let towards = lights[i].relative - relative;
        let left = saturate(1.0 - length(towards) / lights[i].reach_m);
        bounced += 0.022 * lights[i].intensity * left * left;
        brightest += towards * left * lights[i].intensity.g * saturate(dot(towards, seen.surface.normal)) / (0.5 + pow(length(towards), 4.0));
    }
    let direct = lamplight(seen.surface.normal, relative) * unblocked(relative + 0.03 * seen.surface.normal, normalize(brightest), noise);
    let around = 1.5 * direct + bounced * seen.surface.openness * seen.surface.openness;
    let colour = mix(DARK, seen.surface.albedo * around + seen.glow, exp2(-0.02 * length(relative)));
    return vec4f(compress(colour), 1000.0 * depth);
}
