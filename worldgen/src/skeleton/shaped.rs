//! Makes a level on the land that a field asks for.

use std::sync::Arc;

use glam::Vec2;

use super::{generate::EROSION_SHARE, lands::erode, workshop::Stages};
use crate::{
    Cover, GenerateError, Ground, LevelSpec, Rect, Skeleton,
    layout::LayoutError,
    shaping::{Field, Mould, REACH_M},
    water::{Water, WaterSettings},
};

/// The most lands that are eroded round one field.
const MOST_LANDS: i64 = 6;

impl Skeleton {
    /// The first level in which spawn, key and gate connect. It has no plants yet.
    pub(super) fn shaped(
        spec: &LevelSpec,
        field: &Field,
        stages: Stages<'_>,
    ) -> Result<Self, GenerateError> {
        let way = field.way().ok_or(GenerateError::NoWayOut)?;
        let (preset, seed, progress) = (spec.working_preset(), spec.seed, stages.progress);
        let half_size = (Vec2::new(preset.window.width_m, preset.window.depth_m) / 2.0).floor();
        let window = Rect { min: -half_size, max: half_size };
        // No creek starts in a field that drains less than this, so none can cut it in two.
        let source_ha = 2.0 * window.size().element_product() / 1e4 + preset.water.source_ha;
        let waters = [preset.water.clone(), WaterSettings { source_ha, ..preset.water.clone() }];

        for land in 0..MOST_LANDS {
            // The first lands have the shores that the preview showed.
            let bends = if land < MOST_LANDS / 2 { seed } else { seed.nth(land) };
            let mould = progress.stage("mould", || Mould::new(field, window, REACH_M, bends));
            let ends = [way.core, way.exit].map(|cell| mould.cell(cell));
            let region = erode(spec, land, Some(&mould), stages)?.1;
            let cover = progress
                .stage("cover", || Arc::new(Cover::shaped(&region, &mould, &preset.cover, seed)));
            let dry = Ground::new(region, cover, &preset.detail, seed);
            let is_lake = mould.shore_m.map(|&shore_m| shore_m < 0.0);
            for (tried, water) in (1u8..).zip(&waters) {
                progress.advance(1.0 - (1.0 - EROSION_SHARE) / f32::from(tried))?;
                let water = || Water::new(&dry, (&mould.lattice, &is_lake), water, seed, progress);
                let ground = dry.with_water(progress.stage("water", water)?);
                let level = Self::laid_out(spec, &ground, window, Some(ends), progress);
                progress.check()?;
                if let Some(level) = level.ok().filter(|level| level.shortfalls().is_empty()) {
                    return Ok(level);
                }
            }
        }
        Err(LayoutError::NoWay.into())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;
    use crate::{
        Barrier, CoverKind, Document, Fault, Preset, Progress, Seed,
        layout::NodeKind,
        shaping::{CellKind, Way},
        tests::{ISTHMUS, shaped_spec},
    };

    fn shaped(preset: &str, seed: i64, passes: &str) -> Skeleton {
        Skeleton::generate(&shaped_spec(preset, seed, passes), &Progress::default()).unwrap()
    }

    /// The middle of each cell of one kind.
    fn middles(level: &Skeleton, kind: CellKind) -> Vec<Vec2> {
        let field = level.spec.field().unwrap();
        let cells = (0..9).flat_map(|row| (0..7).map(move |column| (column, row)));
        let middle = |(column, row)| {
            let share = (Vec2::new(column as f32, row as f32) + 0.5) / Vec2::new(7.0, 9.0);
            level.window.min + level.window.size() * share
        };
        cells.filter(|&(column, row)| field.kind(column, row) == kind).map(middle).collect()
    }

    /// The cells that the key and the exit lie in.
    fn way(level: &Skeleton) -> Option<Way> {
        let cell = |kind| {
            let offset = level.layout.first(kind)?.position.xz() - level.window.min;
            Some((offset / level.window.size() * Vec2::new(7.0, 9.0)).as_usizevec2().to_array())
        };
        Some(Way { core: cell(NodeKind::Key)?, exit: cell(NodeKind::Exit)? })
    }

    #[test]
    fn void_is_deep_water_and_ground_is_not() {
        let mask = ISTHMUS.passability(&ISTHMUS.window);
        let is_deep = |at: &Vec2| mask.at(*at) == Barrier::DeepWater;
        let [void, ground] = [CellKind::Void, CellKind::Ground].map(|kind| middles(&ISTHMUS, kind));
        assert!(void.len() > 20 && ground.len() > 20);
        assert!(void.iter().all(is_deep) && !ground.iter().any(is_deep));
    }

    #[test]
    fn in_each_preset_energy_is_high_wooded_and_within_reach() {
        for preset in ["valley", "alpine", "lakes", "desert"] {
            let level = shaped(preset, 1, "order,life,life,life,void");
            let [ground, energy] =
                [CellKind::Ground, CellKind::Energy].map(|kind| middles(&level, kind));
            let mean_m = |places: &[Vec2]| {
                places.iter().map(|&at| level.ground.height_at(at)).sum::<f32>()
                    / places.len() as f32
            };
            let rise_m = mean_m(&energy) - mean_m(&ground);
            assert!((15.0..90.0).contains(&rise_m), "{preset}: {rise_m}");
            let mask = level.passability(&level.window);
            let is_reached = mask.reach(level.spawn.xz());
            for at in energy {
                assert_eq!(level.cover.at(at), CoverKind::Forest, "{preset}: {at}");
                assert!(mask.lattice.disc(at, 10.0).any(|cell| is_reached[cell]), "{preset}: {at}");
            }
            assert_eq!(way(&level), level.spec.field().unwrap().way(), "{preset}");
            assert_eq!(level.check(), [], "{preset}");
        }
    }

    #[test]
    fn key_and_gate_stay_in_their_cells_through_regenerations_and_files() {
        assert_eq!(way(&ISTHMUS), Some(Way { core: [1, 5], exit: [5, 0] }));
        assert_eq!(ISTHMUS.check_with_regenerations(3), [""; 0]);
        let mut level = Skeleton::from_bytes(&ISTHMUS.to_bytes(), &ISTHMUS.spec).unwrap();
        assert_eq!((level.signature(), level.waived()), (ISTHMUS.signature(), ISTHMUS.waived()));
        for round in 0..3 {
            level = level.regenerated(level.trial_regeneration(round).unwrap().1).unwrap();
        }
        assert!(!level.layout.nodes().eq(ISTHMUS.layout.nodes()));
        for kind in [NodeKind::Key, NodeKind::Exit] {
            assert_eq!(level.layout.first(kind), ISTHMUS.layout.first(kind));
        }
    }

    #[test]
    fn an_island_of_two_cells_is_a_level_that_lists_what_it_waives() {
        let level = shaped("valley", 1007, "life,void,order,order,order");
        assert_eq!(middles(&level, CellKind::Void).len(), 61);
        assert_eq!((level.shortfalls(), level.check()), (Vec::new(), Vec::new()));
        let waived = Vec::from_iter(level.waived().iter().map(Fault::to_string)).join("; ");
        for words in
            ["no site fits the ruin", "1 of 6 points of interest", "0 of 2 teases", "water covers"]
        {
            assert!(waived.contains(words), "{waived}");
        }
    }

    #[test]
    fn a_key_on_the_windows_axis_gets_its_trail() {
        let level = shaped("valley", 1050, "order,life,order,void,order");
        let key = level.layout.first(NodeKind::Key).unwrap().position;
        assert_eq!(key.z.to_bits(), (-0f32).to_bits());
        assert!(level.layout.trails().flatten().any(|point| point.xz() == key.xz()));
        assert_eq!(level.check(), []);
    }

    #[test]
    fn a_gate_that_is_walled_in_fails_the_check() {
        let mut level = ISTHMUS.clone();
        let gate = level.layout.first(NodeKind::Exit).unwrap().position;
        let boulder = crate::layout::Boulder {
            centre: gate,
            radius_m: 9.0,
            turn: 0.0,
            shape: 0,
            is_fixed: true,
        };
        Arc::make_mut(&mut level.layout.districts[0]).boulders.push(boulder);
        assert_eq!(level.check(), [Fault::QuestCutOff]);
    }

    #[test]
    fn what_cannot_be_shaped_is_refused_with_the_cause() {
        let message =
            |spec| Skeleton::generate(&spec, &Progress::default()).unwrap_err().to_string();
        assert!(
            message(shaped_spec("valley", 1, "void,void,void,void,void")).contains("no way out")
        );
        let text = "(region: (cells: 128), window: (width_m: 64, depth_m: 64))";
        let cramped = LevelSpec::new(Preset::parse("cramped", text).unwrap(), Seed(8)).unwrap();
        assert!(
            message(LevelSpec { shape: ISTHMUS.spec.shape, ..cramped })
                .contains("widen the window")
        );
    }
}
