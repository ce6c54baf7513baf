// The baked sky and the sun's disc, wherever nothing else was drawn.

@fragment
fn sky_fragment(in: Fullscreen) -> @location(0) vec4f {
    let direction = view_ray(in.uv);
    let disc = 1.0 - smoothstep(0.007, 0.009, distance(direction, frame.towards_sun));
    return vec4f(sky_colour(direction) + 30.0 * disc * sunlight(), 1.0);
}
