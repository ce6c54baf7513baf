// The ground's passes, and its colour from height, slope and what erosion left.

@vertex
fn prepass_vertex(instance: PatchInstance, @builtin(vertex_index) index: u32) -> Moving {
    let now = ground_vertex(instance, index, frame.viewer).world;
    let before = ground_vertex(instance, index, frame.previous_viewer).world;
    return moving(now - frame.eye, before - frame.eye);
}

struct Shaded {
    @builtin(position) @invariant clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) morph: f32,
    @location(2) cells: vec4f,
    @location(3) @interpolate(flat) slots: vec2u,
}

@vertex
fn colour_vertex(instance: PatchInstance, @builtin(vertex_index) index: u32) -> Shaded {
    let vertex = ground_vertex(instance, index, frame.viewer);
    let relative = vertex.world - frame.eye;
    let clip = frame.clip_from_relative * vec4f(relative, 1.0);
    return Shaded(clip, relative, vertex.morph, vec4f(vertex.cell, vertex.parent_cell), instance.slots);
}

// Where a position in a chunk's cells lies in a page of `size` texels. Its outermost texels lie on
// its edges.
fn page_uv(size: vec2u, slot: u32, cell: vec2f) -> vec2f {
    let texels = vec2f(size / PAGE_SIDE);
    let texel = saturate(cell / f32(chunk_cells())) * (texels - 1.0) + 0.5;
    return (vec2f(page_tile(slot)) * texels + texel) / vec2f(size);
}

fn shape_at(slot: u32, cell: vec2f) -> vec3f {
    return textureSampleLevel(normals, clamped, page_uv(textureDimensions(normals), slot, cell), page(slot), 0.0).xyz * 2.0 - 1.0;
}

fn marks_at(slot: u32, cell: vec2f) -> vec2f {
    return textureSampleLevel(marks, clamped, page_uv(textureDimensions(marks), slot, cell), page(slot), 0.0).xy;
}

fn cover_at(slot: u32, cell: vec2f) -> vec4f {
    return textureSampleLevel(cover, clamped, page_uv(textureDimensions(cover), slot, cell), page(slot), 0.0);
}

// Noise from -1 to 1 that repeats after `period_m`: two values, then the first one's slope.
fn grain_at(plan: vec2f, period_m: f32, turn: vec2f) -> vec4f {
    let rotation = mat2x2f(turn, vec2f(-turn.y, turn.x));
    let value = textureSample(grain, repeating, rotation * plan / period_m) * 2.0 - 1.0;
    return vec4f(value.xy, value.zw * rotation);
}

@fragment
fn colour_fragment(in: Shaded) -> @location(0) vec4f {
    let world = in.relative + frame.eye;
    // Shading morphs with the shape, so that it does not pop either.
    let shape = mix(shape_at(in.slots.x, in.cells.xy), shape_at(in.slots.y, in.cells.zw), in.morph);
    let normal = vec3f(shape.x, sqrt(saturate(1.0 - dot(shape.xy, shape.xy))), shape.y);
    let hollow = shape.z;
    let steepness = length(shape.xy);
    let left = mix(cover_at(in.slots.x, in.cells.xy), cover_at(in.slots.y, in.cells.zw), in.morph);
    let moisture = left.x;
    let sediment = left.y;
    let bareness = left.z;
    let wooded = left.w;
    let marked = mix(marks_at(in.slots.x, in.cells.xy), marks_at(in.slots.y, in.cells.zw), in.morph);

    let fine = grain_at(world.xz, 2.3, vec2f(0.8, 0.6));
    let middle = grain_at(world.xz, 29.0, vec2f(0.28, 0.96));
    let broad = grain_at(world.xz, 470.0, vec2f(-0.6, 0.8));
    // Faces take their grain from the side, squashed into beds.
    let sideways = normal.x * normal.x / (steepness * steepness + 1e-4);
    let face = mix(
        grain_at(vec2f(world.x, 2.2 * world.y), 170.0, vec2f(1.0, 0.0)),
        grain_at(vec2f(world.z, 2.2 * world.y), 170.0, vec2f(1.0, 0.0)),
        smoothstep(0.3, 0.7, sideways),
    );

    let height = world.y + 160.0 * broad.y + 30.0 * middle.y;
    let alpine = smoothstep(-250.0, 150.0, height - palette.grass_line_m);
    let lush = smoothstep(0.05, 0.6, moisture + 0.22 * broad.x + 0.14 * middle.x + 0.15 * sediment - 0.3 * alpine);
    var albedo = mix(palette.heath, palette.meadow, lush) * (1.0 + 0.42 * fine.x + 0.2 * middle.y);

    albedo *= mix(vec3f(1.0), vec3f(0.66, 0.72, 0.7), smoothstep(0.2, 0.8, wooded + 0.5 * middle.y));
    let stones = smoothstep(0.72, 0.86, 0.62 * bareness + 0.4 * middle.x + 0.45 * fine.y) * smoothstep(0.3, 0.8, bareness);
    albedo = mix(albedo, palette.scree.rgb * (0.8 + 0.4 * fine.x), stones);

    let worn = steepness + 0.16 * middle.x + 0.1 * fine.y + 0.1 * broad.x;
    albedo = mix(albedo, palette.soil.rgb * (1.0 + 0.4 * fine.x), 0.6 * smoothstep(0.6, 0.72, worn));
    let rubble = smoothstep(0.62, 0.8, worn + 0.5 * alpine + 0.5 * max(hollow, 0.0) - 0.08);
    albedo = mix(albedo, palette.scree.rgb * (1.0 + 0.4 * fine.x + 0.25 * middle.x), rubble);
    let rocky = smoothstep(0.72, 0.8, worn + 0.1 * (bareness - 0.7) + 0.12 * alpine + 0.12 * face.y - 0.3 * hollow);
    albedo = mix(albedo, palette.rock.rgb * (1.0 + 0.6 * face.x + 0.25 * middle.y + 0.15 * fine.x), rocky);
    // Grass breaks the edges of trails and shores.
    let ragged = marked + 4.0 * marked * (1.0 - marked) * (0.22 * fine.y + 0.16 * middle.x);
    albedo = mix(albedo, mix(palette.soil.rgb, palette.scree.rgb, 0.3) * (1.25 + 0.3 * fine.x), smoothstep(0.15, 0.75, ragged.x));
    albedo = mix(albedo, mix(palette.soil.rgb, palette.rock.rgb, 0.5) * (0.75 + 0.5 * fine.y), smoothstep(0.25, 0.8, ragged.y));
    let cold = (height - palette.snow_line_m) / 500.0;
    let snowy = smoothstep(0.0, 0.08, min(cold + 0.8 * hollow, 0.74 + 0.1 * cold - worn + 0.3 * hollow));
    albedo = mix(albedo, palette.snow.rgb, snowy * (1.0 - 0.8 * marked.x));

    let roughness = mix(mix(0.35, 1.0, max(rocky, 0.5 * rubble)), 0.15, snowy);
    let bump = (0.9 * fine.zw + 0.7 * middle.zw + 1.4 * bareness * broad.zw) * roughness;
    let bumped = normalize(normal - vec3f(bump.x, face.w * rocky, bump.y));
    return shade(Surface(in.relative, bumped, albedo, saturate(1.0 - 0.9 * hollow)));
}
