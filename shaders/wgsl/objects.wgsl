// Meshes that the caller places.

// The rows of two transforms from the mesh to positions relative to the eye: now, and a frame ago.
struct Object {
    @location(0) position: vec3f,
    @location(1) words: vec3u,
    @location(2) x: vec4f,
    @location(3) y: vec4f,
    @location(4) z: vec4f,
    @location(5) previous_x: vec4f,
    @location(6) previous_y: vec4f,
    @location(7) previous_z: vec4f,
    @location(8) dye_and_uv_scale: vec4f,
    @location(9) previous_position: vec3f,
}

@group(1) @binding(0) var picture: texture_2d_array<f32>;

// An object's vertex has how it glows in the place of growth, and its share of dye in that of flex.
fn object_vertex(object: Object) -> MeshVertex {
    var vertex = unpack_vertex(object.position, object.words);
    vertex.uv *= object.dye_and_uv_scale.w;
    vertex.albedo *= mix(vec3f(1.0), object.dye_and_uv_scale.rgb, vertex.flex);
    return vertex;
}

fn placed(object: Object, point: vec4f) -> vec3f {
    return point * mat3x4f(object.x, object.y, object.z);
}

@vertex
fn shadow_vertex(object: Object) -> Casting {
    return casting(placed(object, vec4f(object.position, 1.0)), object_vertex(object));
}

@vertex
fn surface_vertex(object: Object) -> Painted {
    let vertex = object_vertex(object);
    let relative = placed(object, vec4f(object.position, 1.0));
    let before = vec4f(object.previous_position, 1.0) * mat3x4f(object.previous_x, object.previous_y, object.previous_z);
    let normal = placed(object, vec4f(vertex.normal, 0.0));
    let glow = i32(round(2.0 * vertex.growth)) << 8u;
    return Painted(frame.clip_from_relative * vec4f(relative, 1.0), relative, normal, vec4f(vertex.uv, own_motion(relative, before)), vec4f(in_season(vertex, 0.3), vertex.openness), 2.0, vertex.pattern | select(glow, 0, is_foliage(vertex.pattern)));
}

@fragment
fn surface_fragment(in: Painted) -> Packed {
    var surface = closed_surface(in);
    if in.pattern > 255 {
        surface.translucency = 1.0;
        surface.roughness = select(0.5 * (GLOWS_ALWAYS + GLOWS), 0.0, in.pattern > 511);
    }
    return pack(surface, in.uv_and_motion.zw);
}

@fragment
fn pictured_surface_fragment(in: Painted, @builtin(front_facing) is_front: bool) -> Packed {
    let texel = textureSample(picture, repeating, in.uv_and_motion.xy, 0);
    if texel.a < 0.5 {
        discard;
    }
    let normal = normalize(in.normal) * select(-1.0, 1.0, is_front);
    return pack(Surface(in.albedo_and_openness.rgb * texel.rgb, normal, 0.8, 1.0, 0.0), in.uv_and_motion.zw);
}

@fragment
fn pictured_shadow_fragment(in: Casting) {
    if textureSample(picture, repeating, in.uv, 0).a < 0.5 {
        discard;
    }
}
