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

fn heavens(direction: vec3f) -> vec3f {
    if direction.y < 0.0 {
        return backdrop(direction);
    }
    let off = distance(direction, day.towards_light);
    var beyond = clear_sky(direction) + day.light * (25.0 * smoothstep(0.0095, 0.008, off) + 0.5 * exp(-70.0 * off));
    if day.night > 0.0 {
        beyond += day.night * stars(direction);
    }
    // Each square of four texels starts its marches at four depths, and this is their mean.
    let uv = cloud_uv(direction);
    let half = vec2f(0.5, -0.5) / f32(textureDimensions(clouds).x);
    return 0.25 * (clouded(beyond, uv + half.xx) + clouded(beyond, uv + half.xy) + clouded(beyond, uv + half.yx) + clouded(beyond, uv + half.yy));
}
