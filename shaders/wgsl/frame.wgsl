// What every pass knows of the frame.
//
// Positions are relative to the eye, so that they stay precise far from the origin. Depth is
// reversed: 1 at the near plane and 0 at infinity. A shadow pass gets the same frame with its own
// `clip_from_relative`.

const PI = 3.14159265;
const CASCADES = 4;

struct Frame {
    // With this frame's jitter.
    clip_from_relative: mat4x4f,
    // The same without jitter, then the previous frame's, from positions relative to today's eye.
    steady_clip_from_relative: mat4x4f,
    previous_clip_from_relative: mat4x4f,
    // From (x, y, 1) in clip space to a direction in the world.
    ray_from_clip: mat4x4f,
    shadow_from_relative: array<mat4x4f, CASCADES>,
    cascade_ends_m: vec4f,
    cascade_texels_m: vec4f,
    eye: vec3f,
    view_distance_m: f32,
    towards_sun: vec3f,
    // How much of the previous picture is kept.
    history_weight: f32,
    // What the rings, and so the morph, are centred on.
    viewer: vec2f,
    previous_viewer: vec2f,
    size: vec2f,
    light_count: u32,
    // Whether the target needs sRGB encoding done for it.
    encode_srgb: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamped: sampler;

// How far a point has moved across the picture since the previous frame, in texture coordinates.
fn motion(now: vec4f, before: vec4f) -> vec2f {
    return (now.xy / now.w - before.xy / before.w) * vec2f(0.5, -0.5);
}

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.2126, 0.7152, 0.0722));
}

// What the depth prepass needs of a vertex.
struct Moving {
    @builtin(position) @invariant clip: vec4f,
    @location(0) now: vec4f,
    @location(1) before: vec4f,
}

fn moving(relative: vec3f, previous: vec3f) -> Moving {
    return Moving(
        frame.clip_from_relative * vec4f(relative, 1.0),
        frame.steady_clip_from_relative * vec4f(relative, 1.0),
        frame.previous_clip_from_relative * vec4f(previous, 1.0),
    );
}

@fragment
fn prepass_fragment(in: Moving) -> @location(0) vec2f {
    return motion(in.now, in.before);
}
