//! The settings of drawing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use talweg_worldgen::Document;
use wgpu::DeviceType;

/// How the level is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RenderSettings {
    /// A whole set of details. `auto` picks one for the adapter.
    pub quality: Quality,
    /// Single details. Each that is `None` follows the quality.
    pub detail: DetailChoices,
    /// Where the land has faded into the sky, if its own edge is not nearer.
    #[schemars(range(min = 200.0, max = 200_000.0), extend("unit" = "metres"))]
    pub view_distance_m: f32,
    /// From the top of the picture to the bottom.
    #[schemars(range(min = 20.0, max = 100.0), extend("unit" = "degrees"))]
    pub field_of_view_deg: f32,
}

impl Default for RenderSettings {
    fn default() -> Self {
        Self {
            quality: Quality::Auto,
            detail: DetailChoices::default(),
            view_distance_m: 24_000.0,
            field_of_view_deg: 55.0,
        }
    }
}

impl Document for RenderSettings {}

/// A whole set of details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// High on a graphics card, low on an integrated one, and less still on a software adapter.
    Auto,
    /// For integrated graphics.
    Low,
    /// For old cards.
    Medium,
    /// For entry-level cards and better.
    High,
    /// For fast cards.
    Ultra,
}

/// Declares each detail once, with its value on a software adapter and at each quality.
macro_rules! details {
    ($($(#[doc = $doc:literal])* $([$($rule:tt)*])? $name:ident: $kind:ty
        = $software:literal, [$low:literal, $medium:literal, $high:literal, $ultra:literal];)*) => {
        /// The details in force.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        pub struct Detail {
            $($(#[doc = $doc])* pub $name: $kind,)*
        }

        /// Single details. Each that is `None` follows the quality.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct DetailChoices {
            $(
                $(#[doc = $doc])*
                #[doc = concat!("Low: ", $low, ", medium: ", $medium, ", high: ", $high, ", ultra: ", $ultra, ".")]
                $(#[schemars($($rule)*)])?
                pub $name: Option<$kind>,
            )*
        }

        impl DetailChoices {
            fn over(&self, column: usize) -> Detail {
                Detail { $($name: self.$name.unwrap_or([$software, $low, $medium, $high, $ultra][column]),)* }
            }
        }
    };
}

details! {
    /// The share of the picture's width that is shaded. Anti-aliasing fills in the rest.
    [range(min = 25, max = 100), extend("unit" = "percent")]
    render_scale: u32 = 50, [70, 85, 100, 100];
    /// Whether the render scale drops when frames are late. `auto` turns it on where it picks low.
    automatic_scale: bool = true, [false, false, false, false];
    /// The side of each of the three shadow maps.
    [range(min = 256, max = 8192)]
    shadow_texels: u32 = 512, [768, 1024, 1536, 3072];
    /// How far things cast shadows. The land casts its own at any distance.
    [range(min = 30, max = 2000), extend("unit" = "metres")]
    shadow_distance_m: u32 = 60, [140, 280, 420, 800];
    /// Pairs of samples for the shade where things meet the ground.
    [range(min = 0, max = 8)]
    contact_shade: u32 = 0, [1, 2, 2, 4];
    /// How far plants are drawn. Beyond that, or beyond LOD 4, forest is part of the ground's colour.
    [range(min = 0, max = 10_000), extend("unit" = "metres")]
    tree_distance_m: u32 = 350, [900, 1600, 2600, 2600];
    /// Scales the distances at which plants become simpler, and at which small ones end.
    [range(min = 10, max = 250), extend("unit" = "percent")]
    plant_detail: u32 = 35, [50, 75, 100, 160];
    /// How far blades of grass are drawn.
    [range(min = 0, max = 80), extend("unit" = "metres")]
    grass_distance_m: u32 = 0, [20, 32, 44, 70];
    /// The side of each picture of a far tree.
    [range(min = 16, max = 256), extend("doubling" = true)]
    impostor_texels: u32 = 64, [64, 128, 128, 256];
    /// The side of the texture that clouds are drawn into, for a picture of 1,080 rows or more.
    [range(min = 128, max = 4096)]
    cloud_texels: u32 = 512, [640, 1024, 1536, 2560];
    /// The side of each texture of the ground and the plants.
    [range(min = 128, max = 2048), extend("doubling" = true)]
    texture_texels: u32 = 256, [256, 512, 512, 1024];
    /// The side of the maps that shade and shadow far land.
    [range(min = 256, max = 4096), extend("doubling" = true)]
    land_texels: u32 = 1024, [1024, 2048, 2048, 4096];
    /// How many samples keep a texture sharp at a low angle. Always 1 in software.
    [range(min = 1, max = 16), extend("doubling" = true)]
    anisotropy: u32 = 1, [2, 2, 4, 8];
}

impl RenderSettings {
    /// The details that these settings give on a kind of adapter.
    pub fn detail(&self, adapter: DeviceType) -> Detail {
        match (self.quality, adapter) {
            // There, anisotropic filtering makes a frame take minutes.
            (quality, DeviceType::Cpu) => {
                Detail { anisotropy: 1, ..self.detail.over(quality as usize) }
            }
            (Quality::Auto, DeviceType::DiscreteGpu) => self.detail.over(Quality::High as usize),
            (Quality::Auto, _) => Detail {
                automatic_scale: self.detail.automatic_scale.unwrap_or(true),
                ..self.detail.over(Quality::Low as usize)
            },
            (quality, _) => self.detail.over(quality as usize),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_follows_the_adapter_and_a_single_choice_beats_the_quality() {
        let on = |text: &str, adapter| RenderSettings::parse("", text).unwrap().detail(adapter);
        assert_eq!(on("()", DeviceType::DiscreteGpu), on("(quality: high)", DeviceType::Other));
        let low = on("(quality: low)", DeviceType::IntegratedGpu);
        assert_eq!(on("()", DeviceType::IntegratedGpu), Detail { automatic_scale: true, ..low });
        assert_eq!(on("()", DeviceType::Cpu).render_scale, 50);
        assert_eq!(on("(detail: (anisotropy: 8))", DeviceType::Cpu).anisotropy, 1);
        let chosen = on("(quality: low, detail: (shadow_texels: 3000))", DeviceType::Other);
        assert_eq!(chosen, Detail { shadow_texels: 3000, ..low });
    }

    #[test]
    fn details_print_as_they_parse_and_are_checked() {
        let settings =
            RenderSettings::parse("", "(detail: (automatic_scale: true, anisotropy: 8))").unwrap();
        assert_eq!(RenderSettings::parse("", &settings.annotated()), Ok(settings));
        let refusal = |text| RenderSettings::parse("s", text).unwrap_err().cause;
        assert!(refusal("(detail: (land_texels: 1000))").contains("it must be a power of two"));
        assert!(refusal("(detail: (render_scale: 0.5))").ends_with("from 25 to 100, or None"));
    }
}
