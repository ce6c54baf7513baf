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
fn prepass_vertex(vertex: MeshVertex, instance: ObjectInstance) -> Moving {
    let point = vec4f(vertex.position, 1.0);
    return moving(placed(instance, point), point * mat3x4f(instance.previous_x, instance.previous_y, instance.previous_z));
}

struct Shaded {
    @builtin(position) @invariant clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) albedo: vec3f,
}

@vertex
fn colour_vertex(vertex: MeshVertex, instance: ObjectInstance) -> Shaded {
    let relative = placed(instance, vec4f(vertex.position, 1.0));
    let normal = placed(instance, vec4f(vertex.normal, 0.0));
    return Shaded(frame.clip_from_relative * vec4f(relative, 1.0), relative, normal, vertex.albedo);
}

@fragment
fn colour_fragment(in: Shaded) -> @location(0) vec4f {
    return shade(Surface(in.relative, normalize(in.normal), in.albedo, 1.0));
}
