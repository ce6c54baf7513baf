// The sky as seen from the ground: Rayleigh and Mie single scattering with ozone, plus an even
// glow that stands in for the higher orders. Lengths are in kilometres. The result is exposed so
// that a level white surface has about the same brightness all day.

const PLANET = 6360.0;
const TOP = 6440.0;
const OBSERVER = vec3f(0.0, PLANET + 1.0, 0.0);
const RAYLEIGH = vec3f(5.8e-3, 13.6e-3, 33.1e-3);
const MIE = 6e-3;
const OZONE = vec3f(0.65e-3, 1.88e-3, 0.085e-3);

// The densities of air, aerosol and ozone.
fn densities(point: vec3f) -> vec3f {
    let height = max(length(point) - PLANET, 0.0);
    return vec3f(exp(-height / 8.0), exp(-height / 1.2), saturate(1.0 - abs(height - 25.0) / 15.0));
}

fn extinction(density: vec3f) -> vec3f {
    return RAYLEIGH * density.x + 1.1 * MIE * density.y + OZONE * density.z;
}

fn to_space(start: vec3f, direction: vec3f) -> f32 {
    let along = dot(start, direction);
    return sqrt(max(along * along - dot(start, start) + TOP * TOP, 0.0)) - along;
}

// Steps grow with the square of their number, since the air thins so fast.
fn step_span(index: i32, count: i32, reach: f32) -> vec2f {
    let shares = vec2f(f32(index), f32(index + 1)) / f32(count);
    let ends = shares * shares * reach;
    return vec2f(0.5 * (ends.x + ends.y), ends.y - ends.x);
}

fn sunlight_at(point: vec3f) -> vec3f {
    let reach = to_space(point, frame.towards_sun);
    var depth = vec3f(0.0);
    for (var i = 0; i < 10; i++) {
        let span = step_span(i, 10, reach);
        depth += extinction(densities(point + frame.towards_sun * span.x)) * span.y;
    }
    return exp(-depth);
}

fn scattered(direction: vec3f) -> vec3f {
    const G = 0.76;
    const EVEN_GLOW = 0.045;
    let cosine = dot(direction, frame.towards_sun);
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let mie_phase = (1.0 - G * G) / (4.0 * PI * pow(1.0 + G * G - 2.0 * G * cosine, 1.5));
    let glow = EVEN_GLOW * vec3f(0.62, 0.85, 1.25) * sunlight_at(OBSERVER + vec3f(0.0, 12.0, 0.0))
        * smoothstep(-0.2, 0.5, frame.towards_sun.y);
    let reach = to_space(OBSERVER, direction);
    var light = vec3f(0.0);
    var clear = vec3f(1.0);
    for (var i = 0; i < 20; i++) {
        let span = step_span(i, 20, reach);
        let point = OBSERVER + direction * span.x;
        let density = densities(point);
        let air = RAYLEIGH * density.x;
        let source = sunlight_at(point) * (air * rayleigh_phase + MIE * density.y * mie_phase)
            + glow * (air + MIE * density.y);
        let loss = extinction(density);
        let through = exp(-loss * span.y);
        light += clear * source * (1.0 - through) / loss;
        clear *= through;
    }
    return light;
}

// The mean of the sky as a level surface sees it.
fn skylight() -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0; i < 6; i++) {
        sum += scattered(sky_direction(vec2f(26.0 + f32(i % 3) * 16.0, 42.0 + f32(i / 3) * 16.0)));
    }
    return sum / 6.0;
}

@fragment
fn bake(in: Fullscreen) -> @location(0) vec4f {
    let sun = sunlight_at(OBSERVER) * smoothstep(-0.02, 0.02, frame.towards_sun.y);
    let sky = skylight();
    let exposure = 1.5 / (0.012 + luminance(sun * (0.5 * saturate(frame.towards_sun.y) + 0.3) / PI + sky));
    let texel = vec2i(in.pixel.xy);
    if texel.y == SKY_LIGHT_ROW {
        return vec4f(select(sky, sun, texel.x == SUNLIGHT_COLUMN) * exposure, 1.0);
    }
    return vec4f(scattered(sky_direction(vec2f(texel))) * exposure, 1.0);
}
