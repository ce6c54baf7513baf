// The layout of the baked sky. Across, it holds the angle from the sun's bearing; down, the
// elevation, finest at the horizon. Its last row holds the light that reaches the ground.

const SKY_SIZE = vec2f(64.0, 65.0);
const SKY_LIGHT_ROW = 64;
const SUNLIGHT_COLUMN = 0;
const SKYLIGHT_COLUMN = 1;

fn sky_uv(direction: vec3f) -> vec2f {
    let level = normalize(direction.xz + vec2f(1e-6, 0.0));
    let from_sun = acos(clamp(dot(level, normalize(frame.towards_sun.xz)), -1.0, 1.0));
    let share = sqrt(vec2f(from_sun / PI, saturate(direction.y)));
    return (share * (SKY_SIZE - vec2f(1.0, 2.0)) + 0.5) / SKY_SIZE;
}

fn sky_direction(texel: vec2f) -> vec3f {
    let share = texel / (SKY_SIZE - vec2f(1.0, 2.0));
    let bearing = atan2(frame.towards_sun.z, frame.towards_sun.x) + share.x * share.x * PI;
    let up = share.y * share.y;
    let level = sqrt(saturate(1.0 - up * up));
    return vec3f(cos(bearing) * level, up, sin(bearing) * level);
}
