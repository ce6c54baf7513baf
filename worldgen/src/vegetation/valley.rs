//! What grows in `valley`, which is every field's default.

use super::settings::*;

macro_rules! curves {
    ($($name:ident: [$(($measure:expr, $factor:expr)),*]),*) => {
        Curves { $($name: Curve(vec![$(Knot([$measure as f32, $factor as f32])),*]),)* ..Curves::default() }
    };
}

fn share(species: &str, weight: f32, by: Curves) -> Share {
    Share { species: species.into(), weight, size: 1.0, by }
}

impl Default for Share {
    fn default() -> Self {
        share("oak", 1.0, Curves::default())
    }
}

impl Default for VegetationSettings {
    fn default() -> Self {
        Self {
            forest_beyond: 0.66,
            canopy: Default::default(),
            understorey: Default::default(),
            ground_cover: Default::default(),
        }
    }
}

pub(super) fn canopy() -> LayerSettings {
    let density = curves!(
        cover: [(0, 0.055), (0.25, 0.12), (0.8, 0.8), (1, 1)],
        slope_deg: [(35, 1), (42, 0)],
        height_m: [(480, 1), (760, 0)],
        stony: [(0.4, 1), (1, 0.3)]
    );
    let mix = vec![
        share(
            "spruce",
            1.0,
            curves!(height_m: [(20, 0.55), (260, 2)], cover: [(0, 0.012), (0.2, 0.5), (0.7, 1)]),
        ),
        share(
            "pine",
            0.6,
            curves!(moisture: [(0.15, 1.2), (0.6, 0.3)], cover: [(0, 0.035), (0.2, 1)]),
        ),
        share(
            "oak",
            0.5,
            curves!(height_m: [(140, 1), (340, 0)], cover: [(0, 0.14), (0.2, 3), (0.6, 0.9)]),
        ),
        share(
            "birch",
            0.4,
            curves!(moisture: [(0.2, 0.6), (0.7, 1.8)], height_m: [(300, 1), (600, 0.2)], cover: [(0, 0.045), (0.2, 1)]),
        ),
        share("dead_tree", 0.05, curves!(cover: [(0, 0.045), (0.2, 1)])),
        // Scrub, which in this layer shows from afar. As the weights add up to under 1 in the open,
        // it stands in patches there.
        Share { size: 1.7, ..share("bush", 0.4, curves!(cover: [(0, 1.3), (0.15, 4), (0.55, 0)])) },
    ];
    LayerSettings {
        spacing_m: 4.0,
        from_trails_m: 2.2,
        from_water_m: 2.5,
        clump_m: 70.0,
        shaded_out: 0.0,
        density,
        mix,
    }
}

pub(super) fn understorey() -> LayerSettings {
    let rooted = |cover: Curves| Curves {
        slope_deg: curves!(slope_deg: [(36, 1), (44, 0)]).slope_deg,
        ..cover
    };
    let mix = vec![
        share(
            "bush",
            0.3,
            rooted(
                curves!(cover: [(0, 0.07), (0.3, 1), (0.8, 0.55)], water_m: [(1.2, 0), (2.5, 9), (12, 1)], height_m: [(600, 1), (850, 0)]),
            ),
        ),
        Share {
            size: 0.17,
            ..share("spruce", 0.07, rooted(curves!(cover: [(0.05, 0), (0.4, 1)])))
        },
        share("log", 0.06, curves!(cover: [(0.4, 0), (0.8, 1)], slope_deg: [(18, 1), (28, 0)])),
        Share {
            size: 1.8,
            ..share(
                "rock",
                0.014,
                curves!(stony: [(0.2, 0.8), (0.9, 8)], height_m: [(450, 1), (1000, 3)]),
            )
        },
        Share {
            size: 2.7,
            ..share(
                "rock",
                1.0,
                curves!(water_m: [(0, 0.55), (0.6, 1), (2.2, 0)], slope_deg: [(4, 0.25), (14, 1)]),
            )
        },
        share("slab", 0.3, curves!(slope_deg: [(44, 0), (52, 1)], water_m: [(4, 0), (8, 1)])),
    ];
    LayerSettings {
        spacing_m: 2.4,
        from_trails_m: 1.4,
        from_water_m: 0.4,
        clump_m: 17.0,
        shaded_out: 0.45,
        density: Curves::default(),
        mix,
    }
}

pub(super) fn ground_cover() -> LayerSettings {
    let meadow = || curves!(cover: [(0.2, 1), (0.7, 0.15)], stony: [(0.3, 1), (0.8, 0.15)], water_m: [(0.8, 0), (1.8, 1)], height_m: [(700, 1), (950, 0)]);
    let mix = vec![
        share(
            "fern",
            0.75,
            curves!(cover: [(0.1, 0), (0.6, 1)], moisture: [(0.1, 0.5), (0.5, 1.2)], water_m: [(0.8, 0), (1.8, 1)]),
        ),
        share("bilberry", 0.5, curves!(cover: [(0.2, 0), (0.6, 1)], water_m: [(0.8, 0), (1.8, 1)])),
        share("grass", 0.16, meadow()),
        share("flowers", 0.3, meadow()),
        share("rock", 0.012, curves!(stony: [(0.3, 0.4), (0.9, 8)])),
        share(
            "rock",
            0.7,
            curves!(water_m: [(0, 0.4), (0.4, 1), (1.7, 0)], slope_deg: [(3, 0.4), (12, 1)]),
        ),
        Share {
            size: 1.45,
            ..share("grass", 0.7, curves!(water_m: [(0.3, 0), (1, 1), (2.5, 0.5), (4.5, 0)]))
        },
        share("mushroom", 0.025, curves!(cover: [(0.5, 0), (0.8, 1)])),
        share("moss", 0.008, curves!(cover: [(0.5, 0), (0.8, 1)])),
    ];
    LayerSettings {
        spacing_m: 0.85,
        from_trails_m: 0.35,
        from_water_m: 0.0,
        clump_m: 7.0,
        shaded_out: 0.3,
        density: curves!(slope_deg: [(38, 1), (48, 0)]),
        mix,
    }
}
