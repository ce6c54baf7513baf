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

// Compressed light, and in alpha the depth times 1,000, which a half float holds well.
@fragment
fn light(in: Fullscreen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    let depth = textureLoad(depths, pixel, 0);
    let ray = view_ray(in.uv - frame.jitter / frame.size);
    let noise = dither(in.pixel.xy);
    let relative = ray * NEAR_M / max(depth, 1e-9);
    var seen: vec3f;
    if depth == 0.0 {
        seen = heavens(normalize(ray));
    } else {
        var surface = unpack(textureLoad(albedos, pixel, 0), textureLoad(surface_normals, pixel, 0));
        let open = contact(in.pixel.xy, depth, noise);
        surface.openness *= open;
        surface.albedo *= 0.6 + 0.4 * open;
        seen = through_air(shade(surface, relative, noise), relative, noise);
    }
    return vec4f(compress(through_wood(seen, normalize(ray), length(relative), noise)), 1000.0 * depth);
}
