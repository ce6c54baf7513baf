// The packed vertex that all meshes share, and how its paint becomes a surface.

struct MeshVertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    albedo: vec3f,
    pattern: i32,
    openness: f32,
    // How late it grows, and how freely it flutters.
    growth: f32,
    flex: f32,
}

fn unpack_vertex(position: vec3f, words: vec3u) -> MeshVertex {
    let first = unpack4x8unorm(words.x);
    let roots = unpack4x8unorm(words.z).rgb;
    return MeshVertex(
        position,
        from_octahedron(first.xy * 2.0 - 1.0),
        (unpack2x16unorm(words.y) * 2.0 - 1.0) * 32.0,
        roots * roots,
        i32(words.z >> 24u),
        first.z,
        f32(words.x >> 28u) / 15.0,
        f32((words.x >> 24u) & 15u) / 15.0,
    );
}

fn in_season(vertex: MeshVertex, whim: f32) -> vec3f {
    return select(vertex.albedo, turned_leaves(vertex.albedo, whim), vertex.pattern >= BROADLEAF && vertex.pattern <= FROND);
}

struct Painted {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv_and_motion: vec4f,
    @location(3) albedo_and_openness: vec4f,
    // The share of its pixels that are kept. Below 0, it is those that the same share above 0 drops.
    @location(4) kept: f32,
    // The pattern, and from bit 8 up the colour of any petals, or how an object glows.
    @location(5) @interpolate(flat) pattern: i32,
}

fn is_dithered_out(kept: f32, pixel: vec2f) -> bool {
    return (dither(pixel) < abs(kept)) == (kept < 0.0);
}

fn is_foliage(pattern: i32) -> bool {
    return pattern >= BROADLEAF && pattern < PLAIN;
}

// The mip goes by a pixel's area. By its length, a card seen edge on would be a solid sliver.
fn sprig(pattern: i32, uv: vec2f, uv_across: mat2x2f) -> vec4f {
    let side = f32(textureDimensions(patterns).x) * frame.footprint;
    return textureSampleLevel(patterns, clamped, uv, min(pattern, BLOSSOM), 0.5 * log2(abs(determinant(uv_across)) * side * side));
}

fn leaf_surface(in: Painted, texel: vec4f) -> Surface {
    const TWIG = vec3f(0.06, 0.045, 0.03);
    var colour = in.albedo_and_openness.rgb * (1.0 + vec3f(0.55, 0.25, 0.0) * (2.0 * texel.y - 1.0));
    colour = mix(colour, TWIG, saturate(1.0 - 2.0 * texel.z));
    if texel.z > 0.6 {
        let which = (in.pattern >> 8u) % 4;
        let petal = select(select(vec3f(0.6, 0.6, 0.52), vec3f(0.62, 0.42, 0.02), which == 1), select(vec3f(0.2, 0.12, 0.5), vec3f(0.5, 0.14, 0.2), which == 3), which >= 2);
        colour = mix(colour, petal, saturate(3.0 * texel.z - 1.6));
    }
    // Each leaf faces its own way.
    let normal = in.normal + (texel.y - 0.5) * in.normal.yzx + (texel.x - 0.5) * in.normal.zxy;
    let is_needle = (in.pattern & 255) == NEEDLES || (in.pattern & 255) == SPRAY;
    let translucency = select(select(1.0, 0.67, is_needle), 0.33, (in.pattern & 255) >= BLADES);
    return Surface(colour * texel.x * (1.0 + 1.25 * in.albedo_and_openness.a), normal, 0.72, in.albedo_and_openness.a, translucency);
}

// `across` holds the changes of the position and of the texture coordinates from pixel to pixel.
fn solid_surface(in: Painted, across: mat2x3f, uv_across: mat2x2f) -> Surface {
    let layer = in.pattern & 255;
    let normal = normalize(in.normal);
    var surface = Surface(in.albedo_and_openness.rgb, normal, 0.85, in.albedo_and_openness.a, 0.0);
    if layer == ROCK {
        let rock = palette.materials[ROCK];
        let relief = carved(ROCK, Solid(in.relative + frame.eye, across[0], across[1], facing_axes(normal)), 0.45 * rock.period_m);
        let moss = ramp(0.75, 1.0, normal.y + 0.9 * relief.shade.y - 0.3 * relief.shade.x - 0.15) * 0.55 * (1.0 - palette.aridity);
        surface.albedo *= mix(coloured(mix(rock.albedo, palette.materials[SCREE].albedo, 0.4), rock.spread, vec4f(relief.shade, 0.0, 0.0)), 0.6 * palette.heath, moss);
        surface.normal = bumped(normal, 0.8 * relief.rise);
    } else if layer != PLAIN {
        let texel = pattern(layer, Footprint(in.uv_and_motion.xy, uv_across[0], uv_across[1]), 1.0, vec2f(0.0));
        // The ways in which the two texture coordinates grow along the surface.
        let sides = mat2x3f(cross(across[1], normal), cross(normal, across[0])) * sign(dot(cross(across[0], across[1]), normal));
        let along = sides * transpose(uv_across);
        surface.albedo = coloured(surface.albedo, vec3f(0.2, 0.1, -0.05), texel);
        surface.normal = bumped(normal, along * texel.zw * inverseSqrt(max(max(dot(along[0], along[0]), dot(along[1], along[1])), 1e-30)));
    }
    return surface;
}

// A mesh with no holes.
fn closed_surface(in: Painted) -> Surface {
    let uv = in.uv_and_motion.xy;
    return solid_surface(in, mat2x3f(dpdx(in.relative), dpdy(in.relative)), mat2x2f(dpdx(uv), dpdy(uv)));
}

// A mesh that may have cards of leaves.
fn leafy_surface(in: Painted) -> Surface {
    let uv = in.uv_and_motion.xy;
    let across = mat2x3f(dpdx(in.relative), dpdy(in.relative));
    let uv_across = mat2x2f(dpdx(uv), dpdy(uv));
    let texel = sprig(in.pattern & 255, uv, uv_across);
    let has_leaves = is_foliage(in.pattern & 255);
    if (has_leaves && texel.a < 0.5) || is_dithered_out(in.kept, in.clip.xy) {
        discard;
    }
    if has_leaves {
        return leaf_surface(in, texel);
    }
    return solid_surface(in, across, uv_across);
}

@fragment
fn leafy_surface_fragment(in: Painted) -> Packed {
    return pack(leafy_surface(in), in.uv_and_motion.zw);
}

struct Casting {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) pattern: i32,
}

fn casting(relative: vec3f, vertex: MeshVertex) -> Casting {
    return Casting(frame.clip_from_relative * vec4f(relative, 1.0), vertex.uv, vertex.pattern);
}

@fragment
fn leafy_shadow_fragment(in: Casting) {
    if textureSample(patterns, clamped, in.uv, min(in.pattern, BLOSSOM)).a < 0.5 && is_foliage(in.pattern) {
        discard;
    }
}
