//! The part of a preset that says what grows where.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Catalogued, config::Refusal, math::saturate, species::Species};

/// What grows where. It never changes the land or the layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VegetationSettings {
    /// About the share of the land outside the window that is forest, below the tree line.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub forest_beyond: f32,
    /// Trees. They are seen from afar, and their trunks are solid.
    pub canopy: LayerSettings,
    /// Bushes, saplings, logs and slabs.
    pub understorey: UnderstoreySettings,
    /// Ferns, flowers, tufts, stones and mushrooms.
    pub ground_cover: GroundCoverSettings,
}

/// Declares the same fields once for each layer, since each has its own defaults.
macro_rules! layers {
    ($($name:ident: $layer:ident),*) => {$(
        /// One layer of vegetation.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            /// No two stand nearer than this: at least 3 m in the canopy, and 1.5 m in the understorey.
            #[schemars(range(min = 0.5, max = 100.0), extend("unit" = "metres"))]
            pub spacing_m: f32,
            /// How far they keep from the edges of trails and pads.
            #[schemars(range(min = 0.0, max = 5.0), extend("unit" = "metres"))]
            pub from_trails_m: f32,
            /// How far they keep from water. Stones lie in it too, up to 5 m from its edge.
            #[schemars(range(min = 0.0, max = 5.0), extend("unit" = "metres"))]
            pub from_water_m: f32,
            /// About how wide a clump of one species and age is.
            #[schemars(range(min = 1.0, max = 1000.0), extend("unit" = "metres"))]
            pub clump_m: f32,
            /// How much sparser it grows under a full canopy.
            #[schemars(range(min = 0.0, max = 1.0))]
            pub shaded_out: f32,
            /// The share of its places that are filled.
            pub density: Curves,
            /// What fills them. Where the weights add up to less than 1, the rest stay empty.
            #[schemars(length(min = 0, max = 12))]
            pub mix: Vec<Share>,
        }

        impl Default for $name {
            fn default() -> Self {
                let LayerSettings { spacing_m, from_trails_m, from_water_m, clump_m, shaded_out, density, mix } =
                    super::valley::$layer();
                Self { spacing_m, from_trails_m, from_water_m, clump_m, shaded_out, density, mix }
            }
        }

        impl $name {
            fn plain(&self) -> LayerSettings {
                let Self { spacing_m, from_trails_m, from_water_m, clump_m, shaded_out, density, mix } = self.clone();
                LayerSettings { spacing_m, from_trails_m, from_water_m, clump_m, shaded_out, density, mix }
            }
        }
    )*};
}

layers!(LayerSettings: canopy, UnderstoreySettings: understorey, GroundCoverSettings: ground_cover);

/// One species in a layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Share {
    /// The name of a built-in species, or the path from this file to a species' own.
    pub species: String,
    /// How common it is.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub weight: f32,
    /// What its heights are multiplied by.
    #[schemars(range(min = 0.02, max = 4.0))]
    pub size: f32,
    /// What its weight is multiplied by.
    pub by: Curves,
}

/// A line through points (measure, factor), in rising order, which is level beyond its ends.
/// With no points it is 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Curve(#[schemars(length(min = 0, max = 8))] pub Vec<Knot>);

/// A measure, and its factor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Knot(#[schemars(inner(range(min = 0.0, max = 20_000.0)))] pub [f32; 2]);

macro_rules! measures {
    ($($(#[doc = $doc:literal])* $name:ident up to $span:literal,)*) => {
        /// Factors that are multiplied together. Each is a line through points (measure, factor).
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct Curves {
            $($(#[doc = $doc])* #[schemars(extend("curve" = $span))] pub $name: Curve,)*
        }

        /// What the curves measure at one place.
        #[derive(Clone, Copy, Default)]
        pub(super) struct Measures {
            $(pub $name: f32,)*
        }

        impl Curves {
            #[inline]
            pub(super) fn at(&self, measures: &Measures) -> f32 {
                1.0 $(* self.$name.at(measures.$name))*
            }

            fn named(&self) -> impl Iterator<Item = (&str, &Curve)> {
                [$((stringify!($name), &self.$name)),*].into_iter()
            }
        }
    };
}

measures! {
    /// By how wooded the place is: 0 in the open, 0.8 in forest and 1 at the level's edge.
    cover up to 1,
    /// By the slope in degrees.
    slope_deg up to 60,
    /// By the height in metres.
    height_m up to 1000,
    /// From 0 on a dry crest to 1 beside a river.
    moisture up to 1,
    /// From 0 on soil to 1 on stony ground.
    stony up to 1,
    /// By the distance to water in metres, up to 60.
    water_m up to 60,
    /// By how well the ground suits a node, from 0 to 1.
    suitability up to 1,
}

impl Curves {
    /// The greatest product of all but `cover`.
    pub(super) fn most_besides_cover(&self) -> f32 {
        let most = |(_, Curve(knots)): (_, &Curve)| {
            knots.iter().map(|knot| knot.0[1]).reduce(f32::max).unwrap_or(1.0)
        };
        self.named().skip(1).map(most).product()
    }
}

impl Curve {
    /// The factor at a measure.
    #[inline]
    pub fn at(&self, measure: f32) -> f32 {
        let Some(Knot([_, first])) = self.0.first() else { return 1.0 };
        let rise = |pair: &[Knot]| {
            let ([from, low], [to, high]) = (pair[0].0, pair[1].0);
            (high - low) * saturate((measure - from) / (to - from))
        };
        first + self.0.windows(2).map(rise).sum::<f32>()
    }
}

impl VegetationSettings {
    /// The three layers, from the top down.
    pub fn layers(&self) -> [LayerSettings; 3] {
        [self.canopy.plain(), self.understorey.plain(), self.ground_cover.plain()]
    }

    /// The layer and the species' name of each entry of each mix, from the canopy down.
    pub(crate) fn species(&self) -> impl Iterator<Item = (super::Layer, &str)> {
        let mixes = [&self.canopy.mix, &self.understorey.mix, &self.ground_cover.mix];
        let layers = super::Layer::ALL.into_iter().zip(mixes);
        layers.flat_map(|(layer, mix)| mix.iter().map(move |share| (layer, &*share.species)))
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        for ((layer, settings), least_m) in
            super::Layer::ALL.into_iter().zip(self.layers()).zip([3.0, 1.5, 0.5])
        {
            let field = |name: &str| format!("vegetation.{}.{name}", layer.name());
            Refusal::unless(
                settings.spacing_m >= least_m,
                &field("spacing_m"),
                settings.spacing_m,
                format_args!("at least {least_m}"),
            )?;
            let mut all = vec![("density".to_owned(), &settings.density)];
            for (i, Share { species, by, .. }) in settings.mix.iter().enumerate() {
                Species::refuse_unknown(&field(&format!("mix[{i}].species")), species)?;
                all.push((format!("mix[{i}].by"), by));
            }
            for (owner, (name, Curve(knots))) in all
                .iter()
                .flat_map(|(owner, curves)| curves.named().map(move |curve| (owner, curve)))
            {
                let rises = knots.windows(2).all(|pair| pair[0].0[0] < pair[1].0[0]);
                Refusal::unless(
                    rises,
                    &field(&format!("{owner}.{name}")),
                    "out of order",
                    "in rising order of its points' first numbers",
                )?;
                let last = knots.last().map_or(0.0, |knot| knot.0[0]);
                let is_share = !name.ends_with("_m") && !name.ends_with("_deg");
                Refusal::unless(
                    !is_share || last <= 1.0,
                    &field(&format!("{owner}.{name}")),
                    format_args!("measured up to {last}"),
                    "measured from 0 to 1",
                )?;
            }
        }
        Ok(())
    }
}
