// Blends each jittered frame into the pictures before it, at the size that is shown (Karis 2014),
// and takes the result to the display by a filmic curve.

@group(1) @binding(0) var scene: texture_2d<f32>;
@group(1) @binding(1) var history: texture_2d<f32>;
@group(1) @binding(2) var motions: texture_2d<f32>;

struct Past {
    colour: vec4f,
    // What its middle has over its surroundings.
    edge: vec3f,
}

// Catmull-Rom from five bilinear taps. A plain tap would blur the picture a little more each frame.
fn sharp_history(uv: vec2f) -> Past {
    let centre = floor(uv * frame.shown_size - 0.5) + 0.5;
    let t = uv * frame.shown_size - centre;
    let first = t * (t * (1.0 - 0.5 * t) - 0.5);
    let last = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - first - last;
    let texel = 1.0 / frame.shown_size;
    let middle = (centre + t * (0.5 + t * (2.0 - 1.5 * t)) / inner) * texel;
    let low = (centre - 1.0) * texel;
    let high = (centre + 2.0) * texel;
    let weights = vec4f(first.x, last.x, first.y, last.y) * inner.yyxx;
    let inside = textureSampleLevel(history, clamped, middle, 0.0);
    let around = mat4x4f(
        textureSampleLevel(history, clamped, vec2f(low.x, middle.y), 0.0),
        textureSampleLevel(history, clamped, vec2f(high.x, middle.y), 0.0),
        textureSampleLevel(history, clamped, vec2f(middle.x, low.y), 0.0),
        textureSampleLevel(history, clamped, vec2f(middle.x, high.y), 0.0),
    );
    let colour = (inside * inner.x * inner.y + around * weights) / (inner.x * inner.y + dot(weights, vec4f(1.0)));
    return Past(colour, (inside - around * vec4f(0.25)).rgb);
}

// Each channel takes a little of the others on the way in and gives it back on the way out, so
// that bright colours run to white instead of changing hue.
fn filmic(compressed: vec3f) -> vec3f {
    const CROSSTALK = 0.12;
    const CONTRAST = 1.32;
    const HALF_WHITE = 0.46;
    // In a wood the eye opens, and more so by night.
    let seen = compressed / max(1.0 - luminance(compressed), 1e-3) * (1.0 + frame.shelter * (0.58 + 0.77 * day.night));
    // By night the eye loses most colours, and keeps a blue, but not by lamplight.
    let light = mix(seen, luminance(seen) * vec3f(0.72, 1.0, 1.6), 0.6 * day.night * frame.outdoors * (1.0 - smoothstep(0.15, 0.5, luminance(seen))));
    let raised = pow(mix(light, vec3f(luminance(light)), CROSSTALK) / HALF_WHITE, vec3f(CONTRAST));
    let shown = raised / (raised + 1.0);
    return saturate(mix(shown, vec3f(luminance(shown)), -0.7 * CROSSTALK));
}

fn displayed(compressed: vec3f, pixel: vec2f) -> vec4f {
    let linear = filmic(compressed);
    // Less than a step of noise hides banding in the sky.
    let noise = (fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0;
    if frame.encode_srgb == 0u {
        return vec4f(linear + 2.0 * sqrt(linear) * noise, 1.0);
    }
    return vec4f(select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308)) + noise, 1.0);
}

struct Resolved {
    // With the weight of the samples in it as alpha, negative on what moves by itself.
    @location(0) history: vec4f,
    @location(1) shown: vec4f,
}

@fragment
fn resolve(in: Fullscreen) -> Resolved {
    let place = in.uv * frame.size + frame.jitter;
    let uv = (floor(place) + 0.5) / frame.size;
    let centre = textureSampleLevel(scene, clamped, uv, 0.0);
    let a = textureSampleLevel(scene, clamped, uv, 0.0, vec2i(-1, 0));
    let b = textureSampleLevel(scene, clamped, uv, 0.0, vec2i(1, 0));
    let c = textureSampleLevel(scene, clamped, uv, 0.0, vec2i(0, -1));
    let d = textureSampleLevel(scene, clamped, uv, 0.0, vec2i(0, 1));
    let smooth_now = textureSampleLevel(scene, clamped, place / frame.size, 0.0).rgb;
    let least = min(min(min(a, b), min(c, d)), centre).rgb;
    let most = max(max(max(a, b), max(c, d)), centre);

    // An edge moves with the nearer of its two sides.
    var nearest = floor(place);
    nearest += select(vec2f(f32(b.a == most.a) - f32(a.a == most.a), f32(d.a == most.a) - f32(c.a == most.a)), vec2f(0.0), centre.a == most.a);
    let own = textureSampleLevel(motions, clamped, (nearest + 0.5) / frame.size, 0.0).xy;
    let point = vec4f(view_ray(in.uv), most.a / (1000.0 * NEAR_M));
    let then = frame.previous_clip_from_relative * point;
    let before = then.xy / then.w * vec2f(0.5, -0.5) + 0.5 - own;

    let is_moving = length(own * frame.shown_size) > 1.5;

    var blended = vec4f(smooth_now, 0.5);
    var sharpening = vec3f(0.0);
    if frame.history_weight > 0.0 && then.w > 0.0 && all(before == saturate(before)) {
        let read = sharp_history(before);
        let past = read.colour;
        let speed = length((before - in.uv) * frame.shown_size);
        // In a still picture, detail finer than a pixel may be missing from this frame's few samples.
        let slack = (most.rgb - least) * mix(0.9, 0.1, saturate(0.5 * speed + 2000.0 * length(own)));
        let kept = clamp(past.rgb, least - slack, most.rgb + slack);
        // A sample counts by how near it fell to the middle of the shown pixel.
        let off = (fract(place) - 0.5) * frame.shown_size / frame.size;
        let weight = exp2(-4.5 * dot(off, off));
        let doubt = saturate(distance(kept, past.rgb) / (0.01 + distance(most.rgb, least)));
        // Where something has just moved away, its picture says nothing of what was behind it.
        let held = clamp(select(past.a, abs(past.a), is_moving), 0.0, frame.history_weight * mix(1.0, 0.3, saturate(0.5 * speed))) * (1.0 - 0.8 * doubt);
        let fill = 0.02 + 0.4 * doubt + 0.3 * saturate(1.0 - held);
        blended = vec4f((kept * held + centre.rgb * weight + fill * smooth_now) / (held + weight + fill), held + weight);
        // Moving the history about softens it, and what is shown gets that back.
        sharpening = read.edge * (0.12 + 0.4 * saturate(speed)) * (1.0 - doubt) * saturate(held);
    }
    blended = max(blended, vec4f(0.0));
    return Resolved(vec4f(blended.rgb, select(blended.a, -blended.a, is_moving)), displayed(clamp(blended.rgb + sharpening, 0.7 * blended.rgb, 1.15 * blended.rgb), in.pixel.xy));
}
