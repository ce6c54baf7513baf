// What every pass knows of the frame.
//
// Positions are relative to the eye, so that they stay precise far from the origin. Depth is
// reversed: 1 at the near plane and 0 at infinity. A shadow pass gets the same frame with its own
// `clip_from_relative`.

const PI = 3.14159265;
const CASCADES = 3;
const NEAR_M = 0.1;

struct Frame {
    // With this frame's jitter.
    clip_from_relative: mat4x4f,
    // The same without jitter, then the previous frame's, from positions relative to today's eye.
    steady_clip_from_relative: mat4x4f,
    previous_clip_from_relative: mat4x4f,
    // From (x, y, 1) in clip space to the point that lies 1 m along the view there.
    ray_from_clip: mat4x4f,
    shadow_from_relative: array<mat4x4f, CASCADES>,
    cascade_ends_m: vec3f,
    view_distance_m: f32,
    cascade_texels_m: vec3f,
    // How many samples the previous picture may count for.
    history_weight: f32,
    eye: vec3f,
    // Frames since the last cut.
    count: u32,
    // What the rings, and so the morph, are centred on.
    viewer: vec2f,
    // How far the picture is shifted this frame, in the pixels that are shaded.
    jitter: vec2f,
    // In pixels: what is shaded, and what is shown.
    size: vec2f,
    shown_size: vec2f,
    // The point on the plan that the clouds are drawn from, and how far they have drifted.
    cloud_anchor: vec2f,
    cloud_drift: vec2f,
    seconds: f32,
    previous_seconds: f32,
    // Scales the footprints of textures, so that they are as sharp as what is shown.
    footprint: f32,
    contact_pairs: u32,
    light_count: u32,
    // Whether the target needs sRGB encoding done for it.
    encode_srgb: u32,
    // The widths of the land's two maps.
    sheets_m: vec2f,
    // The feet that grass bends away from.
    walker: vec3f,
    tree_distance_m: f32,
    grass_distance_m: f32,
    // Scales the distances at which plants change their LOD.
    plant_reach: f32,
    anisotropy: f32,
    // A bit for each aid that is drawn on the ground.
    inspect: u32,
    // How deep in a wood the eye is, from 0 to 1.
    shelter: f32,
    // 1, or 0 in a space of its own.
    outdoors: f32,
    // How far windows and street lamps are lit, from 0 to 1.
    dusk: f32,
}

// The light of one time of day, already exposed.
struct Daylight {
    // The sun, or at night the moon.
    towards_light: vec3f,
    // How much of the stars shows.
    night: f32,
    light: vec3f,
    mist_per_m: f32,
    // Light from the sky and the ground, as a mean and its change upwards and towards the light.
    ambient: vec3f,
    mist_floor_m: f32,
    ambient_up: vec3f,
    cloud_base_m: f32,
    ambient_ahead: vec3f,
    cloud_threshold: f32,
    // What lights the clouds, and what air glows with where the light is hidden.
    cloud_light: vec3f,
    haze_per_m: f32,
    shaded_air: vec3f,
    // 1 if the light is the sun, and -1 if it is the moon, which stands opposite.
    sun_sign: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> day: Daylight;
@group(0) @binding(2) var clamped: sampler;
@group(0) @binding(3) var repeating: sampler;
@group(0) @binding(4) var patterns: texture_2d_array<f32>;

// The layers of `patterns`.
const GRASS = 0;
const FOREST_FLOOR = 1;
const SOIL = 2;
const TRAIL = 3;
const GRAVEL = 4;
const SAND = 5;
const SCREE = 6;
const SNOW = 7;
const ROCK = 8;
const CRAG = 9;
const SWARD = 10;
const MOTTLE = 11;
const BARK = 12;
const PALE_BARK = 13;
const RIBS = 14;
const BOARDS = 15;
const MASONRY = 16;
const BROADLEAF = 17;
const SMALL_LEAF = 18;
const FROND = 19;
const NEEDLES = 20;
const SPRAY = 21;
const PALM = 22;
const BLADES = 23;
const BLOSSOM = 24;
const PLAIN = 255;

// How far a point has moved across the picture since the previous frame, in texture coordinates.
fn motion(now: vec4f, before: vec4f) -> vec2f {
    return (now.xy / now.w - before.xy / before.w) * vec2f(0.5, -0.5);
}

// The point 1 m along the view at these texture coordinates.
fn view_ray(uv: vec2f) -> vec3f {
    return (frame.ray_from_clip * vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 1.0, 0.0)).xyz;
}

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.2126, 0.7152, 0.0722));
}

// Pictures hold light pressed into 0 to 1, so that one bright sample cannot flicker in a blend.
fn compress(colour: vec3f) -> vec3f {
    return colour / (1.0 + luminance(colour));
}

// From 0 to 1, spread evenly over neighbouring pixels and over frames (Jimenez 2014).
fn dither(pixel: vec2f) -> f32 {
    let moved = pixel + 5.588238 * f32(frame.count % 64u);
    return fract(52.9829189 * fract(dot(moved, vec2f(0.06711056, 0.00583715))));
}

fn ramp(start: f32, end: f32, value: f32) -> f32 {
    return saturate((value - start) / (end - start));
}

fn turned(vector: vec2f, turn: vec2f) -> vec2f {
    return vec2f(vector.x * turn.x - vector.y * turn.y, vector.x * turn.y + vector.y * turn.x);
}
