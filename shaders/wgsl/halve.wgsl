// Makes one level of a mip chain from the level before.

@group(1) @binding(0) var finer: texture_2d<f32>;

@fragment
fn halve(in: Fullscreen) -> @location(0) vec4f {
    return textureSampleLevel(finer, clamped, in.uv, 0.0);
}
