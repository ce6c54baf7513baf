// What is drawn of each pixel before it is lit.

struct Surface {
    albedo: vec3f,
    normal: vec3f,
    roughness: f32,
    // The share of the sky's light that reaches it.
    openness: f32,
    // How much light comes through it, from 0 to 1.
    translucency: f32,
}

// A surface that glows is wholly translucent, and smoother than any other. Under the first of these it
// glows always, and under the second after dusk.
const GLOWS_ALWAYS = 0.02;
const GLOWS = 0.06;

fn is_glowing(surface: Surface) -> bool {
    return surface.translucency > 0.9 && surface.roughness < GLOWS;
}

struct Packed {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
    // How far it moved by itself. The camera's part follows from the depth.
    @location(2) motion: vec2f,
}

// The lower half of an octahedron, folded out to the corners of its plan or back.
fn folded(plan: vec2f) -> vec2f {
    return (1.0 - abs(plan.yx)) * select(vec2f(-1.0), vec2f(1.0), plan >= vec2f(0.0));
}

// A direction of any length as a point of the square from -1 to 1.
fn to_octahedron(direction: vec3f) -> vec2f {
    let plan = direction.xz / dot(abs(direction), vec3f(1.0));
    return select(plan, folded(plan), direction.y < 0.0);
}

fn from_octahedron(point: vec2f) -> vec3f {
    let up = 1.0 - abs(point.x) - abs(point.y);
    let plan = select(point, folded(point), up < 0.0);
    return normalize(vec3f(plan.x, up, plan.y));
}

fn pack(surface: Surface, moved: vec2f) -> Packed {
    let normal = to_octahedron(surface.normal) * 0.5 + 0.5;
    return Packed(vec4f(surface.albedo, surface.openness), vec4f(normal, surface.roughness, surface.translucency), moved);
}

fn unpack(albedo: vec4f, normal: vec4f) -> Surface {
    return Surface(albedo.rgb, from_octahedron(normal.xy * 2.0 - 1.0), normal.z, albedo.a, normal.w);
}

// How far a point's own movement took it across the picture.
fn own_motion(relative: vec3f, before: vec3f) -> vec2f {
    return motion(frame.previous_clip_from_relative * vec4f(relative, 1.0), frame.previous_clip_from_relative * vec4f(before, 1.0));
}
