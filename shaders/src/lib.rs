//! Talweg's WGSL shaders, each assembled from the files that it needs.

/// One WGSL module.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// The name of its last file, which holds its entry points.
    pub name: &'static str,
    /// Its text.
    pub source: &'static str,
}

macro_rules! shaders {
    ($($(#[$doc:meta])* $constant:ident = $name:literal after [$($part:literal),*];)*) => {
        $(
            $(#[$doc])*
            pub const $constant: Shader = Shader {
                name: $name,
                source: concat!(
                    $(include_str!(concat!("../wgsl/", $part, ".wgsl")),)*
                    include_str!(concat!("../wgsl/", $name, ".wgsl")),
                ),
            };
        )*
        /// Every shader.
        pub const ALL: &[Shader] = &[$($constant),*];
    };
}

shaders! {
    /// Bakes the sky for one position of the sun.
    SKY_BAKE = "sky_bake" after ["frame", "fullscreen", "sky_map"];
    /// The terrain's patches, for depth, shadows and colour.
    GROUND = "ground" after ["frame", "sky_map", "lighting", "ground_shape"];
    /// Rigid meshes, for depth, shadows and colour.
    OBJECTS = "objects" after ["frame", "sky_map", "lighting"];
    /// The sky behind all else.
    SKY = "sky" after ["frame", "fullscreen", "sky_map", "lighting"];
    /// The surface of creeks and lakes.
    WATER = "water" after ["frame", "sky_map", "lighting"];
    /// Temporal anti-aliasing.
    ANTIALIAS = "antialias" after ["frame", "fullscreen"];
    /// From scene light to the display.
    TONEMAP = "tonemap" after ["frame", "fullscreen"];
}
