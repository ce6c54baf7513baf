//! Talweg's WGSL shaders, each assembled from the files that it needs.

/// One WGSL module.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// The name of its last file, which holds its entry points.
    pub name: &'static str,
    /// The names of its files, in order.
    pub parts: &'static [&'static str],
    /// Its text.
    pub source: &'static str,
}

macro_rules! shaders {
    ($($(#[$doc:meta])* $constant:ident = $name:literal after [$($part:literal),*];)*) => {
        $(
            $(#[$doc])*
            pub const $constant: Shader = Shader {
                name: $name,
                parts: &[$($part,)* $name],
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
    /// Draws the clouds into their dome.
    CLOUDS = "clouds" after ["frame", "fullscreen", "air"];
    /// The terrain's patches, for shadows and surfaces.
    GROUND = "ground" after ["frame", "surface", "materials", "ground_shape", "ground_cover", "inspect"];
    /// Meshes that the caller places, for shadows and surfaces.
    OBJECTS = "objects" after ["frame", "surface", "materials", "paint"];
    /// Culls and lists plants, and tufts of grass.
    SOW = "sow_grass" after ["frame", "surface", "materials", "ground_shape", "ground_cover", "stands", "tuft", "sow"];
    /// Plants and rocks, as meshes and as impostors.
    PLANTS = "plants" after ["frame", "surface", "materials", "paint", "stands"];
    /// Blades of grass.
    GRASS = "grass" after ["frame", "surface", "stands", "tuft"];
    /// One level of a mip chain.
    HALVE = "halve" after ["frame", "fullscreen"];
    /// Lights the surfaces, and draws the sky behind them.
    LIGHT = "light" after ["frame", "fullscreen", "surface", "air", "lighting", "sky"];
    /// The surface of creeks and lakes.
    WATER = "water" after ["frame", "surface", "materials", "air", "lighting"];
    /// Maps over a level's relief, with billboards.
    DIORAMA = "diorama" after [];
    /// Temporal anti-aliasing, upscaling and the tone curve.
    RESOLVE = "resolve" after ["frame", "fullscreen"];
}
