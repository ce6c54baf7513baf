// The ground's passes: reads what a chunk says of each pixel, and hands it to the materials.

@vertex
fn shadow_vertex(instance: PatchInstance, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return frame.clip_from_relative * vec4f(ground_vertex(instance, index).world - frame.eye, 1.0);
}

struct Shaded {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) morph: f32,
    // In the pages of the shading texels and of the vertices: the chunk's place, then its parent's.
    @location(2) fine_uv: vec4f,
    @location(3) coarse_uv: vec4f,
    @location(4) @interpolate(flat) pages: vec2u,
    @location(5) @interpolate(flat) texel_m: f32,
}

fn page_uvs(size: vec2u, slots: vec2u, vertex: GroundVertex) -> vec4f {
    return vec4f(page_uv(size, slots.x, vertex.cell), page_uv(size, slots.y, vertex.parent_cell));
}

@vertex
fn surface_vertex(instance: PatchInstance, @builtin(vertex_index) index: u32) -> Shaded {
    let vertex = ground_vertex(instance, index);
    let relative = vertex.world - frame.eye;
    return Shaded(
        frame.clip_from_relative * vec4f(relative, 1.0),
        relative,
        vertex.morph,
        page_uvs(textureDimensions(normals), instance.slots, vertex),
        page_uvs(textureDimensions(cover), instance.slots, vertex),
        vec2u(page(instance.slots.x), page(instance.slots.y)),
        0.5 * instance.corner_and_spacing.z,
    );
}

// Shading morphs with the shape, so that it does not pop either.
fn morphed(pages: texture_2d_array<f32>, uv: vec4f, in: Shaded) -> vec4f {
    let own = textureSampleLevel(pages, clamped, uv.xy, in.pages.x, 0.0);
    if in.morph <= 0.0 {
        return own;
    }
    return mix(own, textureSampleLevel(pages, clamped, uv.zw, in.pages.y, 0.0), in.morph);
}

// The normal's x and z and the hollowness: from the land's maps wherever they are finer than the chunk.
fn shape(in: Shaded, place: Footprint) -> vec3f {
    let outwards = 2.0 * max(abs(place.at.x), abs(place.at.y)) / frame.sheets_m.y;
    let sheet = i32(outwards < 1.0);
    let width_m = frame.sheets_m[sheet];
    let coarseness = in.texel_m * (1.0 + in.morph) * f32(textureDimensions(land_normals).x) / width_m;
    let share = saturate(coarseness - 1.0) * saturate(12.0 * abs(outwards - 1.0));
    var packed = vec3f(0.0);
    if share > 0.0 {
        packed = share * textureSampleGrad(land_normals, repeating, place.at / width_m + 0.5, sheet, place.dx / width_m, place.dy / width_m).xyz;
    }
    if share < 1.0 {
        packed += (1.0 - share) * morphed(normals, in.fine_uv, in).xyz;
    }
    return packed * 2.0 - 1.0;
}

@fragment
fn surface_fragment(in: Shaded) -> Packed {
    let world = in.relative + frame.eye;
    // Where a pixel is longer than the sampler can follow, it is read short, and the frames make up the rest.
    let lengths = vec2f(length(dpdx(in.relative)), length(dpdy(in.relative)));
    let scales = frame.footprint * clamp(frame.anisotropy * lengths.yx / lengths, vec2f(0.36), vec2f(1.0));
    let dx = dpdx(in.relative) * scales.x;
    let dy = dpdy(in.relative) * scales.y;
    let shaped = shape(in, Footprint(world.xz, dx.xz, dy.xz));
    let left = morphed(cover, in.coarse_uv, in);
    var marked = vec2f(0.0);
    if in.texel_m <= 8.0 {
        marked = morphed(marks, in.fine_uv, in).xy;
    }
    // Trees end at their own distance, or with the last chunks that carry them.
    let treeless = max(ramp(0.55, 0.95, length(in.relative.xz) / max(frame.tree_distance_m, 1.0)), saturate(log2(in.texel_m / 8.0) + 1.5 * in.morph));
    var surface = ground_cover(site_of(world, dx, dy, length(in.relative), shaped, left, marked, treeless)).surface;
    if frame.inspect != 0u {
        surface.albedo = inspected(surface.albedo, world.xz, 2.0 * in.texel_m, in.morph);
    }
    return pack(surface, vec2f(0.0));
}
