// Turns the patterns into colours by the palette, and reads them so that they do not seem to repeat.

struct Material {
    albedo: vec3f,
    period_m: f32,
    // How the albedo changes with a pattern's tint.
    spread: vec3f,
    roughness: f32,
}

struct Palette {
    // By pattern, up to rock. Grass is its moist kind.
    materials: array<Material, 9>,
    heath: vec3f,
    aridity: f32,
    // The mean colour of the trees.
    canopy: vec3f,
    autumn: f32,
    grass_line_m: f32,
    snow_line_m: f32,
    // The share of the trees whose leaves turn in autumn.
    turning: f32,
}

@group(0) @binding(5) var<uniform> palette: Palette;

// A point on a plane in metres, and its change from pixel to pixel.
struct Footprint {
    at: vec2f,
    dx: vec2f,
    dy: vec2f,
}

// Brightness, tint and two slopes, each from -1 to 1 with its mean at 0.
fn pattern(layer: i32, place: Footprint, period_m: f32, shift: vec2f) -> vec4f {
    let scale = 1.0 / period_m;
    return textureSampleGrad(patterns, repeating, place.at * scale + shift, layer, place.dx * scale, place.dy * scale) * 2.0 - 1.0;
}

// The same, shifted anew wherever the smooth field `variant` passes a whole number and a half.
fn varied(layer: i32, place: Footprint, period_m: f32, variant: f32) -> vec4f {
    const SHIFT = vec2f(0.618, 0.414);
    let nearest = round(variant);
    let own = pattern(layer, place, period_m, nearest * SHIFT);
    let off = variant - nearest;
    if abs(off) < 0.36 {
        return own;
    }
    let other = pattern(layer, place, period_m, (nearest + sign(off)) * SHIFT);
    // Near the change, whichever is brighter lies on top.
    let share = (abs(off) - 0.36) / 0.28;
    return mix(own, other, smoothstep(0.0, 1.0, share * (1.0 + 1.5 * (other.x - own.x))));
}

fn coloured(albedo: vec3f, spread: vec3f, texel: vec4f) -> vec3f {
    return albedo * max(1.0 + texel.x, 0.1) * max(1.0 + spread * texel.y, vec3f(0.1));
}

// Green leaves as autumn turns them. `whim` picks between gold and rust.
fn turned_leaves(albedo: vec3f, whim: f32) -> vec3f {
    return mix(albedo, luminance(albedo) * mix(vec3f(2.9, 1.75, 0.26), vec3f(2.5, 0.8, 0.2), whim), palette.autumn);
}

// A point in space and its change from pixel to pixel, with how much of each axis it is seen along.
struct Solid {
    at: vec3f,
    dx: vec3f,
    dy: vec3f,
    facing: vec3f,
}

struct Relief {
    // Brightness and tint.
    shade: vec2f,
    // The way in which the surface rises.
    rise: vec3f,
}

fn facing_axes(normal: vec3f) -> vec3f {
    let along = abs(normal) * vec3f(1.0, 0.62, 1.0);
    let shares = saturate(along / max(along.x, max(along.y, along.z)) - 0.72);
    return shares / dot(shares, vec3f(1.0));
}

// A pattern thrown along those of the three axes that the surface faces.
fn carved(layer: i32, solid: Solid, period_m: f32) -> Relief {
    var relief = Relief();
    // Blending evens patterns out, and this gives the contrast back.
    let shares = solid.facing * inverseSqrt(dot(solid.facing, solid.facing));
    if shares.x > 0.0 {
        let texel = pattern(layer, Footprint(solid.at.zy, solid.dx.zy, solid.dy.zy), period_m, vec2f(0.0)) * shares.x;
        relief = Relief(texel.xy, vec3f(0.0, texel.wz));
    }
    if shares.y > 0.0 {
        let texel = pattern(layer, Footprint(solid.at.xz, solid.dx.xz, solid.dy.xz), period_m, vec2f(0.0)) * shares.y;
        relief = Relief(relief.shade + texel.xy, relief.rise + vec3f(texel.z, 0.0, texel.w));
    }
    if shares.z > 0.0 {
        let texel = pattern(layer, Footprint(solid.at.xy, solid.dx.xy, solid.dy.xy), period_m, vec2f(0.37, 0.0)) * shares.z;
        relief = Relief(relief.shade + texel.xy, relief.rise + vec3f(texel.zw, 0.0));
    }
    return relief;
}

fn added(a: Relief, b: Relief, share: f32) -> Relief {
    return Relief(a.shade + b.shade * share, a.rise + b.rise * share);
}

fn bumped(normal: vec3f, rise: vec3f) -> vec3f {
    return normalize(normal - rise + normal * dot(rise, normal));
}
