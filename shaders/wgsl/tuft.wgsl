// A tuft of the grass that grows wherever the ground near the eye is drawn as grass.

const MOST_TUFTS = 65536u;

struct Tuft {
    relative: vec3f,
    height_m: f32,
    // Bytes: the roots of its albedo and its openness. Then the ground's rise, in 16 bits each way.
    colour: u32,
    rise: u32,
    bits: u32,
    // How many tufts it stands for.
    worth: f32,
}
