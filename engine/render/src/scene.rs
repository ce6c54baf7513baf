//! What one frame shows.

use glam::{Affine3A, Vec2, Vec3};
use talweg_worldgen::{Patch, Viewpoint};

use crate::TimeOfDay;

/// What one frame shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene<'a> {
    /// The camera.
    pub view: Viewpoint,
    /// The point on the plan that `patches` were chosen for.
    pub viewer: Vec2,
    /// The ground. Any patch whose chunk has not been handed over is left out.
    pub patches: &'a [Patch],
    /// Rigid meshes.
    pub objects: &'a [Object],
    /// The player's feet, which grass bends away from. Leaves between there and the eye thin out.
    pub walker: Option<Vec3>,
    /// Lights besides the sun and the sky. The first [`MAX_LIGHTS`](crate::MAX_LIGHTS) are used.
    pub lights: &'a [LocalLight],
    /// Whether it is a space of its own, which has only its objects and its lights.
    pub is_indoors: bool,
    /// Where the sun stands.
    pub time: TimeOfDay,
    /// A clock for what moves by itself: clouds, water and wind.
    pub seconds: f32,
    /// Aids that show how the ground is built.
    pub inspect: Inspect,
}

/// Aids that are drawn on the ground. While any is on, blades of grass are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inspect {
    /// A white line round each chunk.
    pub chunk_borders: bool,
    /// A colour for each LOD: red for LOD 0, then yellow, green, and on round the wheel.
    pub lod_colours: bool,
    /// The edges of the triangles.
    pub wireframe: bool,
}

impl Inspect {
    /// As `inspect.wgsl` reads them.
    pub(crate) fn bits(self) -> u32 {
        u32::from(self.chunk_borders)
            | u32::from(self.lod_colours) << 1
            | u32::from(self.wireframe) << 2
    }
}

/// A mesh that a renderer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MeshId(pub(crate) usize);

/// One copy of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    /// Which mesh.
    pub mesh: MeshId,
    /// From the mesh to the world, with the same scale along each axis.
    pub placement: Affine3A,
    /// The same in the previous frame.
    pub previous_placement: Affine3A,
    /// What multiplies the colour of those of its vertices that take a dye.
    pub dye: Vec3,
}

impl Object {
    /// One that has not moved, and is not dyed.
    pub fn still(mesh: MeshId, placement: Affine3A) -> Self {
        Self { mesh, placement, previous_placement: placement, dye: Vec3::ONE }
    }
}

/// A point light that casts no shadow.
#[derive(Clone, Copy, Debug)]
pub struct LocalLight {
    /// Where it is.
    pub position: Vec3,
    /// Where it has faded to nothing.
    pub reach_m: f32,
    /// Linear RGB at 1 m. Sunlight is about 5.
    pub intensity: Vec3,
}
