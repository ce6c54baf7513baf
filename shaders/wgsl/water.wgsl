// The surface of creeks and lakes: clear in the shallows, dark in depth, with its shores mirrored in it.

@group(2) @binding(0) var albedos: texture_2d<f32>;
@group(2) @binding(1) var history: texture_2d<f32>;
@group(2) @binding(2) var depths: texture_depth_2d;

struct Shaded {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // Metres a second on the plan, and how broken the surface is.
    @location(1) flow: vec3f,
}

@vertex
fn water_vertex(@location(0) position: vec3f, @location(1) flow: vec3f) -> Shaded {
    let relative = position - frame.eye;
    return Shaded(frame.clip_from_relative * vec4f(relative, 1.0), relative, flow);
}

// A pattern that the flow carries along. Two copies take turns, so that neither is drawn out.
fn carried(layer: i32, place: Footprint, period_m: f32, flow: vec2f) -> vec4f {
    const TURN_SECONDS = 1.6;
    let phase = fract(frame.seconds / TURN_SECONDS + vec2f(0.0, 0.5));
    let way = -flow * TURN_SECONDS / period_m;
    let shares = 1.0 - abs(2.0 * phase - 1.0);
    let sum = pattern(layer, place, period_m, way * phase.x) * shares.x + pattern(layer, place, period_m, way * phase.y + 0.37) * shares.y;
    return sum / length(shares);
}

// What a mirrored ray meets in the last picture, with its share in alpha.
fn mirrored(relative: vec3f, direction: vec3f, noise: f32) -> vec4f {
    const STEPS = 14;
    let start = frame.steady_clip_from_relative * vec4f(relative, 1.0);
    let along = frame.steady_clip_from_relative * vec4f(direction, 0.0);
    let growth = pow(5000.0 / (0.4 + 0.02 * start.w), 1.0 / f32(STEPS));
    var span_m = vec2f(0.0, (0.4 + 0.02 * start.w) * pow(growth, noise));
    var is_hit = false;
    var halvings = 0;
    for (var i = 0; i < STEPS + 3 && halvings < 3; i++) {
        let tried_m = select(span_m.y, 0.5 * (span_m.x + span_m.y), is_hit);
        let clip = start + along * tried_m;
        let uv = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
        if clip.w <= 0.0 || any(uv != saturate(uv)) {
            break;
        }
        let behind_m = clip.w - NEAR_M / max(textureLoad(depths, vec2i(uv * (frame.size - 1.0)), 0), 1e-9);
        // What stands nearer than the water itself cannot be what it mirrors.
        let is_behind = behind_m > 0.0 && behind_m < 1.05 * tried_m;
        halvings += i32(is_hit);
        if is_behind {
            is_hit = true;
            span_m.y = tried_m;
        } else {
            span_m = vec2f(tried_m, select(tried_m * growth, span_m.y, is_hit));
        }
    }
    if f32(is_hit) * frame.history_weight == 0.0 {
        return vec4f(0.0);
    }
    let then = frame.previous_clip_from_relative * vec4f(relative + direction * span_m.y, 1.0);
    let off = abs(then.xy / then.w);
    let seen = textureSampleLevel(history, clamped, then.xy / then.w * vec2f(0.5, -0.5) + 0.5, 0.0).rgb;
    return vec4f(seen / max(1.0 - luminance(seen), 0.05), smoothstep(1.0, 0.92, max(off.x, off.y)));
}

// How much of the water just upstream of a point is broken by something that stands in it.
fn wake(relative: vec3f, downstream: vec2f, ripple: vec2f, noise: f32) -> f32 {
    const STEPS = 5.0;
    var broken = 0.0;
    for (var i = 0.0; i < STEPS; i += 1.0) {
        let share = (i + noise) / STEPS;
        let plan = downstream * (0.25 - 2.8 * share * share) + ripple * (0.15 + 0.5 * share);
        let clip = frame.clip_from_relative * vec4f(relative + vec3f(plan.x, 0.0, plan.y), 1.0);
        let uv = saturate(clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5);
        let hidden_m = clip.w - NEAR_M / max(textureLoad(depths, vec2i(uv * (frame.size - 1.0)), 0), 1e-9);
        broken += f32(hidden_m > -0.1 && hidden_m < 0.7) * (1.0 - 0.6 * share);
    }
    return saturate(2.2 * broken / STEPS);
}

// Returns compressed light with its coverage already multiplied in.
@fragment
fn water_fragment(in: Shaded) -> @location(0) vec4f {
    const WAKES_M = 90.0;
    const RIFFLES_M = 40.0;
    const BODY = vec3f(0.011, 0.023, 0.016);
    const ABSORBED_PER_M = vec3f(0.72, 0.46, 0.7);
    let place = Footprint(in.relative.xz + frame.eye.xz, dpdx(in.relative.xz), dpdy(in.relative.xz));
    let distance_m = length(in.relative);
    let direction = in.relative / distance_m;
    let noise = dither(in.clip.xy);
    // Depth is inverse distance, so this is the way through the water to the bed.
    let through_m = distance_m * (in.clip.z / max(textureLoad(depths, vec2i(in.clip.xy), 0), 1e-9) - 1.0);
    let deep_m = min(through_m * abs(direction.y), 30.0);

    let speed = length(in.flow.xy);
    let fine = carried(MOTTLE, place, 3.1, in.flow.xy + vec2f(0.1, 0.06));
    let swell = pattern(MOTTLE, place, 17.0, vec2f(0.011, 0.007) * frame.seconds);
    let breeze = smoothstep(-0.2, 0.5, pattern(MOTTLE, place, 260.0, vec2f(0.002, 0.001) * frame.seconds).y);
    var rise = fine.zw * (0.04 + 0.1 * breeze + 0.12 * min(speed, 1.5)) + swell.zw * (0.03 + 0.08 * breeze + 0.07 * min(speed, 1.0));
    if distance_m < RIFFLES_M {
        // Running water is wrinkled, most of all over a shallow bed. That breaks the sun's glare into glints.
        rise += carried(MOTTLE, place, 0.9, in.flow.xy).zw * min(speed, 1.0) * mix(0.34, 0.12, saturate(2.0 * deep_m)) * ramp(RIFFLES_M, 0.4 * RIFFLES_M, distance_m);
    }
    let normal = normalize(vec3f(-rise.x, 1.0, -rise.y));

    // The bed is lit as a level surface here, seen through the ripples.
    let bent = in.clip.xy + rise * min(deep_m, 0.8) * 0.5 * frame.size.y / distance_m;
    let bed_pixel = vec2i(select(in.clip.xy, bent, textureLoad(depths, vec2i(clamp(bent, vec2f(0.0), frame.size - 1.0)), 0) < in.clip.z));
    let bed = textureLoad(albedos, min(bed_pixel, vec2i(frame.size) - 1), 0).rgb * (1.0 + 0.5 * fine.x * saturate(3.0 * deep_m));
    let under = mix(BODY, bed, exp(-ABSORBED_PER_M * (0.3 + 2.0 * deep_m + 0.1 * through_m)));
    var churn = in.flow.z + min(speed, 1.0) * 0.07 * smoothstep(0.16, 0.0, deep_m);
    if speed > 0.05 && distance_m < WAKES_M {
        churn += 1.05 * sqrt(min(speed, 1.0)) * wake(in.relative, in.flow.xy / speed, fine.zw, noise) * ramp(WAKES_M, 0.5 * WAKES_M, distance_m) * ramp(-0.1, 0.3, deep_m);
    }
    var foam = 0.0;
    if churn > 0.02 {
        // Foam gathers as the gaps between pebbles do, in a lace that closes where it is thick.
        let lace = carried(GRAVEL, place, 3.7, in.flow.xy).x;
        foam = 0.85 * smoothstep(0.0, 1.0, min(churn, 0.6) - 0.7 * lace + 1.1 * fine.x + 0.6 * fine.y + 0.3 * swell.x - 0.34) * saturate(5.0 * churn);
    }
    // A wood hides as much of the sky from the water as from its banks.
    let open = 1.0 - 0.6 * frame.shelter * ramp(120.0, 60.0, distance_m);
    var lit = shade(Surface(mix(under, vec3f(0.36, 0.4, 0.41), foam), normal, mix(0.07 + 0.2 * saturate(distance_m / 300.0), 1.0, foam), open, 0.0), in.relative, noise);

    var upwards = reflect(direction, normal);
    upwards.y = max(upwards.y, 0.015);
    let shore = mirrored(in.relative, upwards, noise);
    let fresnel = (0.04 + 0.8 * pow(1.0 - saturate(-dot(direction, normal)), 4.0)) * (1.0 - foam);
    lit.colour = mix(lit.colour, mix(backdrop(upwards) * open * open, shore.rgb, shore.a), fresnel);
    return vec4f(compress(through_wood(through_air(lit, in.relative, noise), direction, distance_m, noise)), 1.0) * smoothstep(0.0, 0.04, deep_m);
}
