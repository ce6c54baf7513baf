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
}

fn placed(object: Object, point: vec4f) -> vec3f {
    return point * mat3x4f(object.x, object.y, object.z);
}

@vertex
fn shadow_vertex(object: Object) -> Casting {
    return casting(placed(object, vec4f(object.position, 1.0)), unpack_vertex(object.position, object.words));
}

@vertex
fn surface_vertex(object: Object) -> Painted {
    let vertex = unpack_vertex(object.position, object.words);
    let point = vec4f(object.position, 1.0);
    let relative = placed(object, point);
    let moved = own_motion(relative, point * mat3x4f(object.previous_x, object.previous_y, object.previous_z));
    let normal = placed(object, vec4f(vertex.normal, 0.0));
    return Painted(frame.clip_from_relative * vec4f(relative, 1.0), relative, normal, vec4f(vertex.uv, moved), vec4f(in_season(vertex, 0.3), vertex.openness), 2.0, vertex.pattern);
}

@fragment
fn surface_fragment(in: Painted) -> Packed {
    return pack(closed_surface(in), in.uv_and_motion.zw);
}
