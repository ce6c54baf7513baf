//! Surface nets (Gibson 1998): a vertex in each cell that a surface passes through, and a quad
//! across each edge that it cuts.

use glam::{UVec3, Vec3};

/// The surface within the cube from -1 to 1 on which `field` is zero, as points with their normals
/// and triangles. The field is negative inside. The cube's faces count as outside, so it is closed.
pub(super) fn surface(cells: u32, field: impl Fn(Vec3) -> f32) -> (Vec<(Vec3, Vec3)>, Vec<u32>) {
    let side = cells + 1;
    let index = |at: UVec3| ((at.z * side + at.y) * side + at.x) as usize;
    let strides = [1, side, side * side].map(|stride| stride as usize);
    let points = |count: u32| {
        (0..count).flat_map(move |z| {
            (0..count).flat_map(move |y| (0..count).map(move |x| UVec3::new(x, y, z)))
        })
    };
    let place = |at: Vec3| at * (2.0 / cells as f32) - 1.0;
    let sample = |at: UVec3| {
        let is_on_face = at.min_element() == 0 || at.max_element() == cells;
        field(place(at.as_vec3())).max(if is_on_face { 1e-3 } else { f32::MIN })
    };
    let values: Vec<_> = points(side).map(sample).collect();

    let (mut vertices, mut indices, mut numbers) = (Vec::new(), Vec::new(), vec![0; values.len()]);
    let corner = |bits: usize| UVec3::new(bits as u32 & 1, bits as u32 >> 1 & 1, bits as u32 >> 2);
    for at in points(cells) {
        let corners: [f32; 8] = std::array::from_fn(|bits| values[index(at + corner(bits))]);
        if corners.iter().all(|&value| (value < 0.0) == (corners[0] < 0.0)) {
            continue;
        }
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)));
        let (mut sum, mut count) = (Vec3::ZERO, 0.0);
        for (from, to) in edges.filter(|&(from, to)| (corners[from] < 0.0) != (corners[to] < 0.0)) {
            sum += corner(from)
                .as_vec3()
                .lerp(corner(to).as_vec3(), corners[from] / (corners[from] - corners[to]));
            count += 1.0;
        }
        // The mean of the crossings lies inside a curved surface, so it is moved out onto it.
        let point = place(at.as_vec3() + sum / count);
        let cell = 2.0 / cells as f32;
        let here = field(point);
        let normal = Vec3::from(Vec3::AXES.map(|axis| field(point + axis * 0.15 * cell) - here))
            .normalize_or(Vec3::Y);
        numbers[index(at)] = vertices.len() as u32;
        vertices.push((point - normal * here.clamp(-0.3 * cell, 0.3 * cell), normal));

        for axis in (0..3).filter(|&axis| (corners[0] < 0.0) != (corners[1 << axis] < 0.0)) {
            let own = index(at);
            let [u, v] = [1, 2].map(|next| strides[(axis + next) % 3]);
            let [a, b, c, d] = [own, own - u, own - u - v, own - v].map(|cell| numbers[cell]);
            indices.extend(if corners[0] < 0.0 { [a, b, c, a, c, d] } else { [a, c, b, a, d, c] });
        }
    }
    (vertices, indices)
}
