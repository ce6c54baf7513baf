// Blends each jittered frame into the pictures before it (Karis 2014).

@group(1) @binding(0) var scene: texture_2d<f32>;
@group(1) @binding(1) var history: texture_2d<f32>;
@group(1) @binding(2) var motions: texture_2d<f32>;
@group(1) @binding(3) var depth: texture_depth_2d;

// Blending happens on light pressed into 0 to 1, so that one bright sample cannot flicker.
fn compress(colour: vec3f) -> vec3f {
    return colour / (1.0 + luminance(colour));
}

fn expand(colour: vec3f) -> vec3f {
    return colour / max(1.0 - luminance(colour), 1e-3);
}

// Catmull-Rom from five bilinear taps. A plain tap would blur the picture a little more each frame.
fn sharp_history(uv: vec2f) -> vec3f {
    let centre = floor(uv * frame.size - 0.5) + 0.5;
    let t = uv * frame.size - centre;
    let first = t * (t * (1.0 - 0.5 * t) - 0.5);
    let third = t * (0.5 + t * (2.0 - 1.5 * t));
    let last = t * t * (0.5 * t - 0.5);
    let inner = 1.0 - first - last;
    let middle = centre + third / inner;
    var taps = array(
        vec3f(middle, inner.x * inner.y),
        vec3f(centre.x - 1.0, middle.y, first.x * inner.y),
        vec3f(centre.x + 2.0, middle.y, last.x * inner.y),
        vec3f(middle.x, centre.y - 1.0, inner.x * first.y),
        vec3f(middle.x, centre.y + 2.0, inner.x * last.y),
    );
    var sum = vec4f(0.0);
    for (var i = 0; i < 5; i++) {
        sum += vec4f(textureSampleLevel(history, clamped, taps[i].xy / frame.size, 0.0).rgb, 1.0) * taps[i].z;
    }
    return max(sum.rgb / sum.a, vec3f(0.0));
}

@fragment
fn resolve(in: Fullscreen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    let now = compress(textureLoad(scene, pixel, 0).rgb);
    var least = now;
    var most = now;
    // An edge moves with the nearer of its two sides.
    var nearest = pixel;
    var nearest_depth = 0.0;
    for (var i = 0; i < 9; i++) {
        let other = clamp(pixel + vec2i(i % 3, i / 3) - 1, vec2i(0), vec2i(frame.size) - 1);
        let colour = compress(textureLoad(scene, other, 0).rgb);
        least = min(least, colour);
        most = max(most, colour);
        let other_depth = textureLoad(depth, other, 0);
        if other_depth > nearest_depth {
            nearest = other;
            nearest_depth = other_depth;
        }
    }

    var moved = textureLoad(motions, nearest, 0).xy;
    if nearest_depth == 0.0 {
        let ray = vec4f(view_ray(in.uv), 0.0);
        moved = motion(frame.steady_clip_from_relative * ray, frame.previous_clip_from_relative * ray);
    }
    let before = in.uv - moved;
    if frame.history_weight == 0.0 || !all(before == saturate(before)) {
        return vec4f(expand(now), 1.0);
    }
    return vec4f(expand(mix(now, clamp(compress(sharp_history(before)), least, most), frame.history_weight)), 1.0);
}
