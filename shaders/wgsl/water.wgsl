// The surface of creeks and lakes: clear in the shallows, dark in depth, with the sky in it.

@group(1) @binding(0) var depth: texture_depth_2d;

struct Shaded {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
}

@vertex
fn colour_vertex(@location(0) position: vec3f) -> Shaded {
    let relative = position - frame.eye;
    return Shaded(frame.clip_from_relative * vec4f(relative, 1.0), relative);
}

// Returns light with its coverage already multiplied in.
@fragment
fn colour_fragment(in: Shaded) -> @location(0) vec4f {
    const BODY = vec3f(0.012, 0.034, 0.036);
    const CLEAR_M = 0.8;
    let distance = length(in.relative);
    let ray = in.relative / distance;
    // Depth is inverse distance, so this is the way through the water to the bed.
    let through_m = distance * (in.clip.z / max(textureLoad(depth, vec2i(in.clip.xy), 0), 1e-9) - 1.0);
    let deep_m = through_m * abs(ray.y);

    let plan = (in.relative + frame.eye).xz;
    let ripple = sin(plan * 2.3 + 1.7 * sin(plan.yx * 1.1)) * 0.02 / (1.0 + 0.03 * distance);
    let normal = normalize(vec3f(ripple.x, 1.0, ripple.y));
    let mirrored = reflect(ray, normal);
    // The lowest rays meet the banks rather than the sky.
    let shore = shade(Surface(in.relative, normal, vec3f(0.06, 0.08, 0.04), 1.0)).rgb;
    let sky_light = through_air(sky_colour(vec3f(mirrored.x, max(mirrored.y, 0.12), mirrored.z)), in.relative);
    let reflection = mix(shore, sky_light, 0.55 + 0.45 * smoothstep(0.0, 0.25, mirrored.y));
    let fresnel = 0.06 + 0.8 * pow(1.0 - abs(dot(ray, normal)), 4.0);

    let opacity = (1.0 - exp(-(deep_m + 0.15 * through_m) / CLEAR_M)) * (1.0 - fresnel);
    let body = shade(Surface(in.relative, normal, BODY, 1.0)).rgb;
    return vec4f(body * opacity + reflection * fresnel, opacity + fresnel) * smoothstep(0.0, 0.05, deep_m);
}
