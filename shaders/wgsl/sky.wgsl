// What the eye alone sees in the sky: the sun, the moon and the stars.

fn stars(direction: vec3f) -> vec3f {
    let place = direction.xz / (1.0 + direction.y) * 130.0;
    var bits = bitcast<vec2u>(vec2i(floor(place))) * vec2u(0x9e3779b1u, 0x85ebca6bu);
    bits = (bits.x ^ bits.y) * vec2u(0x7feb352du, 0x846ca68bu);
    bits = (bits ^ (bits >> vec2u(15u))) * 0x2c1b3c6du;
    let whims = vec4f(vec4u(bits >> vec2u(24u), (bits >> vec2u(12u)) & vec2u(255u))) / 255.0;
    let glow = saturate(1.0 - distance(fract(place), 0.2 + 0.6 * whims.xy) / 0.13);
    return mix(vec3f(0.7, 0.85, 1.2), vec3f(1.1, 0.95, 0.8), whims.w) * glow * pow(whims.z, 26.0) * smoothstep(0.0, 0.25, direction.y);
}

// The dome's clouds, with wisps finer than its texels, which are coarsest overhead.
fn frayed_cloud(direction: vec3f) -> vec4f {
    let side = f32(textureDimensions(clouds).x);
    let plan = direction.xz / (direction.y + 0.45) + (frame.eye.xz - frame.cloud_drift) / (2.0 * day.cloud_base_m);
    let wisps = (textureSampleLevel(patterns, repeating, 1.5 * plan, MOTTLE, 0.0) * 2.0 - 1.0) * ramp(0.04, 0.3, direction.y);
    let uv = cloud_uv(direction) + 0.0024 * wisps.zw;
    // Each square of four texels starts its marches at four depths, and this is their mean.
    let half = vec2f(0.5, -0.5) / side;
    let cloud = 0.25 * (dome(uv + half.xx) + dome(uv + half.xy) + dome(uv + half.yx) + dome(uv + half.yy));
    let cover = 1.0 - cloud.a;
    let kept = saturate(1.0 + cloud.a * (2.6 * wisps.x - 0.35)) + cloud.a * saturate(2.0 * wisps.x - 0.2);
    return vec4f(cloud.rgb * kept * (1.0 - 0.1 * wisps.x), 1.0 - cover * kept);
}

fn heavens(direction: vec3f) -> vec3f {
    if direction.y < 0.0 {
        return lowland(direction);
    }
    let off = distance(direction, day.towards_light);
    var beyond = clear_sky(direction) + day.light * (25.0 * smoothstep(0.0095, 0.008, off) + 0.5 * exp(-70.0 * off));
    if day.night > 0.0 {
        beyond += day.night * stars(direction);
    }
    let cloud = frayed_cloud(direction);
    return beyond * cloud.a + cloud.rgb;
}
