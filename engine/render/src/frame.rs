//! The frame's contract: what every pass is told, as `frame.wgsl` declares it.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, camera::rh};

use crate::{
    RenderSettings, Scene,
    cascades::{self, CASCADES},
};

const NEAR_M: f32 = 0.1;

/// The most of the previous picture that anti-aliasing keeps.
const HISTORY_WEIGHT: f32 = 0.9;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Frame {
    pub clip_from_relative: Mat4,
    pub steady_clip_from_relative: Mat4,
    pub previous_clip_from_relative: Mat4,
    pub ray_from_clip: Mat4,
    pub shadow_from_relative: [Mat4; CASCADES],
    pub cascade_ends_m: [f32; CASCADES],
    pub cascade_texels_m: [f32; CASCADES],
    pub eye: Vec3,
    pub view_distance_m: f32,
    pub towards_sun: Vec3,
    pub history_weight: f32,
    pub viewer: Vec2,
    pub previous_viewer: Vec2,
    pub size: Vec2,
    pub light_count: u32,
    pub encode_srgb: u32,
}

/// Makes each frame from its scene and from the frame before.
#[derive(Default)]
pub(crate) struct Timeline {
    previous: Option<Frame>,
    /// Frames since the picture was last cut.
    count: u32,
}

impl Timeline {
    /// The fields that do not follow from the camera and the sun are left at zero.
    pub fn next(&mut self, scene: &Scene<'_>, settings: &RenderSettings, size: UVec2) -> Frame {
        let (size, view) = (size.as_vec2(), scene.view);
        let (field_of_view, aspect) = (settings.field_of_view_deg.to_radians(), size.x / size.y);
        let view_from_relative =
            Mat4::from_rotation_x(-view.pitch) * Mat4::from_rotation_y(view.yaw);
        let steady = rh::proj::directx::perspective_infinite_reverse(field_of_view, aspect, NEAR_M)
            * view_from_relative;
        let half = Vec2::new(aspect, 1.0) * (field_of_view / 2.0).tan();

        // The R2 sequence spreads any run of frames evenly over the pixel.
        let offset =
            (Vec2::new(0.754_877_7, 0.569_840_3) * (self.count % 16) as f32 + 0.5).fract() - 0.5;
        let jitter = Mat4::from_translation((2.0 * offset / size).extend(0.0));

        let (towards_sun, (texels, reach_m)) =
            (scene.time.towards_sun(), settings.quality.shadows());
        let cascades = cascades::fit(&view, half.length(), towards_sun, texels, reach_m);
        let since = |before: Frame| {
            before.steady_clip_from_relative * Mat4::from_translation(view.eye - before.eye)
        };
        let frame = Frame {
            clip_from_relative: jitter * steady,
            steady_clip_from_relative: steady,
            previous_clip_from_relative: self.previous.map_or(steady, since),
            ray_from_clip: view_from_relative.transpose() * Mat4::from_scale(half.extend(-1.0)),
            shadow_from_relative: cascades.each_ref().map(|cascade| cascade.clip_from_relative),
            cascade_ends_m: cascades.each_ref().map(|cascade| cascade.end_m),
            cascade_texels_m: cascades.each_ref().map(|cascade| cascade.texel_m),
            eye: view.eye,
            towards_sun,
            history_weight: (self.count as f32 / (self.count as f32 + 1.0)).min(HISTORY_WEIGHT),
            viewer: scene.viewer,
            previous_viewer: self.previous.map_or(scene.viewer, |before| before.viewer),
            size,
            ..Frame::zeroed()
        };
        (self.previous, self.count) = (Some(frame), self.count.wrapping_add(1));
        frame
    }
}

impl Frame {
    /// The camera's, then each cascade's.
    pub fn projections(&self) -> impl Iterator<Item = Mat4> + use<> {
        std::iter::once(self.clip_from_relative).chain(self.shadow_from_relative)
    }
}
