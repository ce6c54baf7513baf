// A level as a model on a table: maps laid over its relief, and a billboard for each plant.

struct Table {
    clip_from_world: mat4x4f,
    rightwards: vec3f,
    // Whether the target turns what is written into sRGB.
    target_encodes: u32,
}

struct Slab {
    // Its north-western and south-eastern corners on the plan, and those of the part left out.
    area: vec4f,
    hole: vec4f,
    brightness: f32,
}

@group(0) @binding(0) var<uniform> table: Table;
@group(1) @binding(0) var<uniform> slab: Slab;
@group(1) @binding(1) var heights: texture_2d_array<f32>;
@group(1) @binding(2) var map: texture_2d<f32>;
@group(1) @binding(3) var smoothly: sampler;

fn shown(srgb: vec3f) -> vec4f {
    return vec4f(select(srgb, pow(srgb, vec3f(2.2)), table.target_encodes != 0u), 1.0);
}

struct Draped {
    @builtin(position) clip: vec4f,
    @location(0) share: vec2f,
}

@vertex
fn slab_vertex(@builtin(vertex_index) index: u32) -> Draped {
    let size = textureDimensions(heights);
    let cell = vec2u(index % size.x, index / size.x);
    let share = vec2f(cell) / vec2f(size - 1u);
    let plan = mix(slab.area.xy, slab.area.zw, share);
    return Draped(table.clip_from_world * vec4f(plan.x, textureLoad(heights, cell, 0, 0).x, plan.y, 1.0), share);
}

@fragment
fn slab_fragment(in: Draped) -> @location(0) vec4f {
    let plan = mix(slab.area.xy, slab.area.zw, in.share);
    if all(plan > slab.hole.xy) && all(plan < slab.hole.zw) {
        discard;
    }
    let size = vec2f(textureDimensions(map));
    return shown(slab.brightness * textureSampleLevel(map, smoothly, (in.share * (size - 1.0) + 0.5) / size, 0.0).rgb);
}

struct Standing {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat) colour: vec3f,
}

// Each faces the camera, and so is a disc as wide as the plant when seen from above.
@vertex
fn billboard_vertex(@location(0) foot: vec3f, @location(1) size: vec2f, @location(2) colour: vec4f, @builtin(vertex_index) index: u32) -> Standing {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0;
    let screen_up = normalize(vec3f(table.clip_from_world[0].y, table.clip_from_world[1].y, table.clip_from_world[2].y));
    let half_height = mix(size.x, 0.5 * size.y, abs(screen_up.y));
    let world = foot + vec3f(0.0, 0.5 * size.y + 0.3, 0.0) + table.rightwards * corner.x * size.x + screen_up * corner.y * half_height;
    return Standing(table.clip_from_world * vec4f(world, 1.0), corner, colour.rgb);
}

@fragment
fn billboard_fragment(in: Standing) -> @location(0) vec4f {
    if dot(in.corner, in.corner) > 1.0 {
        discard;
    }
    return shown(in.colour * (0.9 + 0.3 * in.corner.y - 0.2 * in.corner.x));
}
