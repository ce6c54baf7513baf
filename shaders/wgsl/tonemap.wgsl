// From scene light to the display, by a filmic curve.

@group(1) @binding(0) var picture: texture_2d<f32>;

// Each channel takes a little of the others on the way in and gives it back on the way out, so
// that bright colours run to white instead of changing hue.
fn filmic(light: vec3f) -> vec3f {
    const CROSSTALK = 0.12;
    const CONTRAST = 1.35;
    const HALF_WHITE = 0.52;
    let raised = pow(mix(light, vec3f(luminance(light)), CROSSTALK) / HALF_WHITE, vec3f(CONTRAST));
    let shown = raised / (raised + 1.0);
    return saturate(mix(shown, vec3f(luminance(shown)), -0.5 * CROSSTALK));
}

fn to_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
}

fn from_srgb(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded < vec3f(0.04045));
}

@fragment
fn display(in: Fullscreen) -> @location(0) vec4f {
    // Less than a step of noise hides banding in the sky.
    let dither = (fract(dot(in.pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0;
    let encoded = saturate(to_srgb(filmic(textureLoad(picture, vec2i(in.pixel.xy), 0).rgb)) + dither);
    return vec4f(select(from_srgb(encoded), encoded, frame.encode_srgb == 1u), 1.0);
}
