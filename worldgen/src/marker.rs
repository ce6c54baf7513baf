//! Plain markers that show where nodes are. They stand beside the middle of the pad.

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::{Mesh, layout::NodeKind};

const WOOD: Vec3 = vec3(0.16, 0.1, 0.05);

/// A flag for each point of interest and the exit, and a seat for a bench.
pub fn all() -> Vec<(NodeKind, Mesh)> {
    let of_boxes = |boxes: &[([f32; 3], [f32; 3], Vec3)]| {
        let mut mesh = Mesh::default();
        for &(centre, half_size, albedo) in boxes {
            mesh.add_box(
                Affine3A::from_scale_rotation_translation(
                    half_size.into(),
                    Quat::IDENTITY,
                    Vec3::from(centre) + Vec3::X * 1.6,
                ),
                albedo,
            );
        }
        mesh
    };
    let flag = |cloth| {
        of_boxes(&[
            ([0.0, 3.0, 0.0], [0.06, 3.1, 0.06], WOOD),
            ([0.5, 4.6, 0.0], [0.5, 1.3, 0.02], cloth),
            ([0.0, 4.6, 0.5], [0.02, 1.3, 0.5], cloth),
        ])
    };
    let leg = |z| ([0.0, 0.2, z], [0.18, 0.24, 0.05], WOOD);
    vec![
        (NodeKind::Key, flag(vec3(0.8, 0.55, 0.05))),
        (NodeKind::Npc, flag(vec3(0.65, 0.1, 0.04))),
        (NodeKind::Fear, flag(vec3(0.45, 0.1, 0.7))),
        (NodeKind::Exit, flag(Vec3::splat(0.8))),
        (
            NodeKind::Bench,
            of_boxes(&[([0.0, 0.46, 0.0], [0.22, 0.03, 0.85], WOOD), leg(-0.65), leg(0.65)]),
        ),
    ]
}
