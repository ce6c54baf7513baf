//! The frame's contract: what every pass is told, as `frame.wgsl` declares it.

use bytemuck::Zeroable;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, camera::rh};

use crate::{
    Detail, Scene,
    cascades::{self, CASCADES},
    shader_struct,
};

const NEAR_M: f32 = 0.1;

/// The most samples that anti-aliasing lets the previous picture count for.
const HISTORY_WEIGHT: f32 = 12.0;

/// Metres a second on the plan.
const CLOUD_WIND: Vec2 = Vec2::new(5.0, 2.0);
/// The clouds' dome is drawn a band at a time, so its viewpoint may only creep after the eye.
const ANCHOR_SPEED: f32 = 5.0;
/// The time constant with which the eye gets used to a wood, or to the open.
const ADAPTING_SECONDS: f32 = 1.2;

shader_struct! {
    struct Frame {
        clip_from_relative: Mat4,
        steady_clip_from_relative: Mat4,
        previous_clip_from_relative: Mat4,
        ray_from_clip: Mat4,
        shadow_from_relative: [Mat4; CASCADES],
        cascade_ends_m: [f32; CASCADES],
        view_distance_m: f32,
        cascade_texels_m: [f32; CASCADES],
        history_weight: f32,
        eye: Vec3,
        count: u32,
        viewer: Vec2,
        jitter: Vec2,
        size: Vec2,
        shown_size: Vec2,
        cloud_anchor: Vec2,
        cloud_drift: Vec2,
        seconds: f32,
        previous_seconds: f32,
        footprint: f32,
        contact_pairs: u32,
        light_count: u32,
        encode_srgb: u32,
        sheets_m: [f32; 2],
        walker: Vec3,
        tree_distance_m: f32,
        grass_distance_m: f32,
        plant_reach: f32,
        anisotropy: f32,
        inspect: u32,
        shelter: f32,
        outdoors: f32,
        dusk: f32,
        _padding: f32,
    }
}

/// How a scene is looked at.
pub(crate) struct Lens<'a> {
    pub field_of_view_deg: f32,
    pub detail: &'a Detail,
    pub size: UVec2,
    pub shown_size: UVec2,
    pub towards_light: Vec3,
    /// How deep in a wood the eye is, from 0 to 1.
    pub shelter: f32,
}

/// Makes each frame from its scene and from the frame before.
#[derive(Default)]
pub(crate) struct Timeline {
    previous: Option<Frame>,
}

impl Timeline {
    /// The last frame's clock.
    pub fn seconds(&self) -> f32 {
        self.previous.map_or(0.0, |frame| frame.seconds)
    }

    /// The last frame's projection, without its jitter.
    pub fn clip_from_relative(&self) -> Mat4 {
        self.previous.map_or(Mat4::IDENTITY, |frame| frame.steady_clip_from_relative)
    }

    /// Whether the next frame has none before it.
    pub fn is_cut(&self) -> bool {
        self.previous.is_none()
    }

    /// The fields that do not follow from the scene and the lens are left at zero.
    pub fn next(&mut self, scene: &Scene<'_>, lens: &Lens<'_>) -> Frame {
        let size = lens.size.as_vec2();
        let shown_size = lens.shown_size.as_vec2();
        let view = scene.view;
        let field_of_view = lens.field_of_view_deg.to_radians();
        let aspect = shown_size.x / shown_size.y;
        let view_from_relative = view.view_from_relative();
        let steady = rh::proj::directx::perspective_infinite_reverse(field_of_view, aspect, NEAR_M)
            * view_from_relative;
        let half = Vec2::new(aspect, 1.0) * (field_of_view / 2.0).tan();

        // The R2 sequence spreads any run of frames evenly over the pixel.
        let count = self.previous.map_or(0, |before| before.count.wrapping_add(1));
        let jitter =
            (Vec2::new(0.754_877_7, 0.569_840_3) * (count % 64) as f32 + 0.5).fract() - 0.5;
        let shift = Mat4::from_translation((Vec2::new(2.0, -2.0) * jitter / size).extend(0.0));

        let cascades = cascades::fit(
            &view,
            half.length(),
            lens.towards_light,
            lens.detail.shadow_texels,
            lens.detail.shadow_distance_m as f32,
        );
        let since = |before: Frame| {
            before.steady_clip_from_relative * Mat4::from_translation(view.eye - before.eye)
        };
        let previous_seconds = self.previous.map_or(scene.seconds, |before| before.seconds);
        let creep_m = ANCHOR_SPEED * (scene.seconds - previous_seconds).clamp(0.0, 0.05);
        let unadapted = ((previous_seconds - scene.seconds).min(0.0) / ADAPTING_SECONDS).exp();
        let frame = Frame {
            clip_from_relative: shift * steady,
            steady_clip_from_relative: steady,
            previous_clip_from_relative: self.previous.map_or(steady, since),
            ray_from_clip: view_from_relative.transpose() * Mat4::from_scale(half.extend(-1.0)),
            shadow_from_relative: cascades.each_ref().map(|cascade| cascade.clip_from_relative),
            cascade_ends_m: cascades.each_ref().map(|cascade| cascade.end_m),
            cascade_texels_m: cascades.each_ref().map(|cascade| cascade.texel_m),
            history_weight: self.previous.map_or(0.0, |_| HISTORY_WEIGHT),
            eye: view.eye,
            count,
            viewer: scene.viewer,
            jitter,
            size,
            shown_size,
            cloud_anchor: self.previous.map_or(view.eye.xz(), |before| {
                before.cloud_anchor.move_towards(view.eye.xz(), creep_m)
            }),
            cloud_drift: CLOUD_WIND * scene.seconds,
            seconds: scene.seconds,
            previous_seconds,
            footprint: 0.75 * size.y / shown_size.y,
            contact_pairs: lens.detail.contact_shade,
            walker: scene.walker.unwrap_or(Vec3::splat(1e7)),
            tree_distance_m: lens.detail.tree_distance_m as f32,
            // Blades would hide what is drawn on the ground.
            grass_distance_m: if scene.inspect.bits() == 0 {
                lens.detail.grass_distance_m as f32
            } else {
                0.0
            },
            plant_reach: lens.detail.plant_detail as f32 / 100.0,
            anisotropy: lens.detail.anisotropy as f32,
            inspect: scene.inspect.bits(),
            dusk: scene.time.dusk(),
            outdoors: f32::from(!scene.is_indoors),
            shelter: self.previous.map_or(lens.shelter, |before| {
                lens.shelter + (before.shelter - lens.shelter) * unadapted
            }),
            ..Frame::zeroed()
        };
        self.previous = Some(frame);
        frame
    }
}

impl Frame {
    /// The camera's, then each cascade's.
    pub fn projections(&self) -> impl Iterator<Item = Mat4> + use<> {
        std::iter::once(self.clip_from_relative).chain(self.shadow_from_relative)
    }
}
