// The one function that lights every surface, and the air between it and the eye.

const MAX_LIGHTS = 16;

struct LocalLight {
    relative: vec3f,
    reach_m: f32,
    intensity: vec3f,
}

@group(0) @binding(2) var sky: texture_2d<f32>;
@group(0) @binding(3) var shadows: texture_depth_2d_array;
@group(0) @binding(4) var comparing: sampler_comparison;
@group(0) @binding(5) var<uniform> lights: array<LocalLight, MAX_LIGHTS>;

struct Surface {
    relative: vec3f,
    normal: vec3f,
    albedo: vec3f,
    // The share of the sky's light that reaches it.
    openness: f32,
}

fn sunlight() -> vec3f {
    return textureLoad(sky, vec2i(SUNLIGHT_COLUMN, SKY_LIGHT_ROW), 0).rgb;
}

fn skylight() -> vec3f {
    return textureLoad(sky, vec2i(SKYLIGHT_COLUMN, SKY_LIGHT_ROW), 0).rgb;
}

fn sky_colour(direction: vec3f) -> vec3f {
    return textureSampleLevel(sky, clamped, sky_uv(direction), 0.0).rgb;
}

fn cascade_visibility(cascade: i32, surface: Surface) -> f32 {
    let lifted = surface.relative + (1.8 * surface.normal + frame.towards_sun) * frame.cascade_texels_m[cascade];
    let place = (frame.shadow_from_relative[cascade] * vec4f(lifted, 1.0)).xyz;
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    let texel = 1.0 / f32(textureDimensions(shadows).x);
    var lit = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let offset = (vec2f(f32(tap & 1), f32(tap >> 1u)) - 0.5) * 1.4 * texel;
        lit += textureSampleCompareLevel(shadows, comparing, uv + offset, cascade, place.z);
    }
    return lit / 4.0;
}

fn sun_visibility(surface: Surface) -> f32 {
    let distance = length(surface.relative);
    let cascade = i32(dot(step(frame.cascade_ends_m, vec4f(distance)), vec4f(1.0)));
    if cascade == CASCADES {
        return 1.0;
    }
    let lit = cascade_visibility(cascade, surface);
    let handover = smoothstep(0.85, 1.0, distance / frame.cascade_ends_m[cascade]);
    if handover == 0.0 {
        return lit;
    }
    var next = 1.0;
    if cascade + 1 < CASCADES {
        next = cascade_visibility(cascade + 1, surface);
    }
    return mix(lit, next, handover);
}

// Haze that thins with height, and becomes the sky itself at the view distance.
fn through_air(colour: vec3f, relative: vec3f) -> vec3f {
    const PER_METRE = vec3f(3.4e-5, 4.8e-5, 7.8e-5);
    const THINNING_M = 2600.0;
    let distance = length(relative);
    let direction = relative / distance;
    let density = exp(-max(frame.eye.y + 0.5 * relative.y, 0.0) / THINNING_M);
    let clear = exp(-PER_METRE * density * distance);
    let hazy = mix(sky_colour(vec3f(direction.x, 0.07, direction.z)), colour, clear);
    let end = smoothstep(0.65, 1.0, length(relative.xz) / frame.view_distance_m);
    return mix(hazy, sky_colour(direction), end);
}

fn shade(surface: Surface) -> vec4f {
    const GROUND_BOUNCE = vec3f(0.11, 0.12, 0.07);
    let facing = dot(surface.normal, frame.towards_sun);
    var light = vec3f(0.0);
    if facing > 0.0 {
        light += sunlight() * facing * sun_visibility(surface) / PI;
    }
    let bounce = GROUND_BOUNCE * (sunlight() * saturate(frame.towards_sun.y) / PI + skylight());
    let sky_share = 0.5 + 0.45 * surface.normal.y;
    light += (1.7 * skylight() * sky_share + 2.0 * bounce * (1.0 - sky_share)) * surface.openness;
    for (var i = 0u; i < frame.light_count; i++) {
        let towards = lights[i].relative - surface.relative;
        let distance = max(length(towards), 0.1);
        let falloff = (1.0 - smoothstep(0.0, lights[i].reach_m, distance)) / (distance * distance);
        light += lights[i].intensity * falloff * saturate(dot(surface.normal, towards) / distance) / PI;
    }
    return vec4f(through_air(surface.albedo * light, surface.relative), 1.0);
}
