// Shows how the ground is built: its chunks, their LODs and their triangles.

// The bits of `frame.inspect`.
const CHUNK_BORDERS = 1u;
const LOD_COLOURS = 2u;
const WIREFRAME = 4u;

// How much of a pixel is covered by a line of `pixels` in width at each whole number of `place`.
// Lines that crowd together fade.
fn ruled(place: vec3f, pixels: f32) -> f32 {
    let pixel = max(fwidth(place), vec3f(1e-6));
    let lines = saturate(0.5 * pixels + 0.5 - abs(place - round(place)) / pixel) * saturate(2.0 - 4.0 * pixel);
    return max(lines.x, max(lines.y, lines.z));
}

// Red at LOD 0, then round the wheel of hues in steps of a seventh.
fn lod_colour(lod: f32) -> vec3f {
    return 0.03 + 0.3 * saturate(abs(fract(lod / 7.0 + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
}

// `spacing_m` is that of the chunk's vertices. A LOD's colour leans to its parent's as it morphs.
fn inspected(albedo: vec3f, plan: vec2f, spacing_m: f32, morph: f32) -> vec3f {
    let cell = plan / spacing_m;
    var shown = albedo;
    if (frame.inspect & LOD_COLOURS) != 0u {
        shown = lod_colour(log2(spacing_m) + 0.5 * morph);
    }
    if (frame.inspect & WIREFRAME) != 0u {
        shown *= 1.0 - 0.95 * ruled(vec3f(cell, cell.x + cell.y), 1.5);
    }
    if (frame.inspect & CHUNK_BORDERS) != 0u {
        shown = mix(shown, vec3f(1.0), ruled(cell.xyy / f32(chunk_cells()), 3.0));
    }
    return shown;
}
