// Rigid meshes with a colour at each vertex.

struct MeshVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) albedo: vec3f,
}

// The rows of two transforms from the mesh to positions relative to the eye: now, and a frame ago.
struct ObjectInstance {
    @location(3) x: vec4f,
    @location(4) y: vec4f,
    @location(5) z: vec4f,
    @location(6) previous_x: vec4f,
    @location(7) previous_y: vec4f,
    @location(8) previous_z: vec4f,
}

fn placed(instance: ObjectInstance, point: vec4f) -> vec3f {
    return point * mat3x4f(instance.x, instance.y, instance.z);
}

@vertex
fn shadow_vertex(vertex: MeshVertex, instance: ObjectInstance) -> @builtin(position) vec4f {
    return frame.clip_from_relative * vec4f(placed(instance, vec4f(vertex.position, 1.0)), 1.0);
}

struct Shaded {
    @builtin(position) clip: vec4f,
    @location(0) moved: vec2f,
    @location(1) normal: vec3f,
    @location(2) albedo: vec3f,
}

@vertex
fn surface_vertex(vertex: MeshVertex, instance: ObjectInstance) -> Shaded {
    let point = vec4f(vertex.position, 1.0);
    let relative = placed(instance, point);
    let before = point * mat3x4f(instance.previous_x, instance.previous_y, instance.previous_z);
    return Shaded(frame.clip_from_relative * vec4f(relative, 1.0), own_motion(relative, before), placed(instance, vec4f(vertex.normal, 0.0)), vertex.albedo);
}

@fragment
fn surface_fragment(in: Shaded) -> Packed {
    return pack(Surface(in.albedo, in.normal, 0.8, 1.0, 0.0), in.moved);
}
