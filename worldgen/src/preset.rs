//! Every input of generation but the seed.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    BoundarySettings, CoverSettings, DetailSettings, Palette, RegionSettings, WindowSettings,
    catalogue::Catalogued,
    config::{ConfigError, Document, Refusal, anchor_path},
    discovery::DiscoverySettings,
    erosion::ErosionSettings,
    layout::LayoutSettings,
    model::ModelSettings,
    places::PlaceSettings,
    relief::ReliefSettings,
    vegetation::VegetationSettings,
    water::WaterSettings,
};

/// Every input of generation but the seed. The default is `valley`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    /// The preset that gives the fields which this one leaves out: the name of a built-in one, or
    /// the path from this file to another.
    pub base: String,
    /// The name of a built-in palette, the path from this file to a palette's, or "rolled": temperate,
    /// unless a palette that the playthrough has unlocked wins its roll. It never affects the land.
    pub palette: String,
    /// The size of the eroded heightfield. Coarser land carries on to four times its width.
    pub region: RegionSettings,
    /// The playable part of the region.
    pub window: WindowSettings,
    /// The land before erosion. Uplift follows it, so it also says where mountains will stand.
    pub relief: ReliefSettings,
    /// How rivers, rock and time shape the relief.
    pub erosion: ErosionSettings,
    /// Relief finer than the region's cells.
    pub detail: DetailSettings,
    /// Creeks and lakes.
    pub water: WaterSettings,
    /// What covers the window. Each seed draws its own shares from these bands.
    pub cover: CoverSettings,
    /// The edge of the level.
    pub boundary: BoundarySettings,
    /// Where there is to go, and the ways there. Counts are for each district.
    pub layout: LayoutSettings,
    /// Hamlets, a town, rooms, a dungeon and a race track. A kit is the name of a built-in one, or the
    /// path from this file to a kit's.
    pub places: PlaceSettings,
    /// glTF or GLB files in place of what is built in. Each path leads from this file.
    pub models: ModelSettings,
    /// What grows where. It never changes the land or the layout.
    pub vegetation: VegetationSettings,
    /// What the player's map comes to show. It never changes the level.
    pub discovery: DiscoverySettings,
}

impl Default for Preset {
    fn default() -> Self {
        Self {
            base: "valley".into(),
            palette: Palette::ROLLED.into(),
            region: RegionSettings::default(),
            window: WindowSettings::default(),
            relief: ReliefSettings::default(),
            erosion: ErosionSettings::default(),
            detail: DetailSettings::default(),
            water: WaterSettings::default(),
            cover: CoverSettings::default(),
            boundary: BoundarySettings::default(),
            layout: LayoutSettings::default(),
            places: PlaceSettings::default(),
            models: ModelSettings::default(),
            vegetation: VegetationSettings::default(),
            discovery: DiscoverySettings::default(),
        }
    }
}

impl Catalogued for Preset {
    const KIND: &str = "preset";
    const BUILT_IN: &[(&str, &str)] = talweg_assets::PRESETS;
}

impl Preset {
    /// The palette that it names, or the one that a rolled level has when no roll wins.
    pub(crate) fn base_palette(&self) -> &str {
        if self.palette == Palette::ROLLED { "temperate" } else { &self.palette }
    }
}

impl Document for Preset {
    fn parse_in(name: &str, text: &str, folder: &Path) -> Result<Self, ConfigError> {
        Self::compose(name, text, folder).map(|composed| composed.preset)
    }

    fn anchor(&mut self, folder: &Path) {
        let VegetationSettings { canopy, understorey, ground_cover, .. } = &mut self.vegetation;
        let species = [&mut canopy.mix, &mut understorey.mix, &mut ground_cover.mix]
            .into_iter()
            .flatten()
            .map(|share| &mut share.species);
        let own = self.places.kits_mut().into_iter().chain(self.models.files_mut());
        let names = species.chain(own).chain([&mut self.palette, &mut self.base]);
        names.for_each(|name| anchor_path(name, folder));
    }

    fn check_together(&self) -> Result<(), Refusal> {
        Palette::refuse_unknown("palette", self.base_palette()).map_err(|refusal| Refusal {
            accepted: format!("{}, or {:?}", refusal.accepted, Palette::ROLLED),
            ..refusal
        })?;
        self.vegetation.check()?;
        self.layout.props.check()?;
        self.places.check()?;
        self.models.check()?;
        self.discovery.check()?;
        self.water.check(&self.region)?;

        let RegionSettings { cells, cell_size_m } = self.region;
        let room_m = self.region.core_width_m().floor();
        for (field, size_m) in
            [("window.width_m", self.window.width_m), ("window.depth_m", self.window.depth_m)]
        {
            let accepted =
                format_args!("at most {room_m} in a region of {cells} cells of {cell_size_m} m");
            Refusal::unless(size_m <= room_m, field, size_m, accepted)?;
        }

        let bands = [
            ("window.relief_m", self.window.relief_m),
            ("window.median_slope_deg", self.window.median_slope_deg),
            ("water.shallows_apart_m", self.water.shallows_apart_m),
            ("cover.water", self.cover.water),
            ("cover.rock", self.cover.rock),
            ("cover.forest", self.cover.forest),
            (
                "layout.regeneration.move_tiles",
                self.layout.regeneration.move_tiles.map(|tiles| tiles as f32),
            ),
        ];
        bands.into_iter().try_for_each(|(field, band)| Refusal::unless_rising(field, band))?;
        let teases = &self.layout.teases;
        let accepted = format_args!("at most wanted, which is {}", teases.wanted);
        Refusal::unless(
            teases.least <= teases.wanted,
            "layout.teases.least",
            teases.least,
            accepted,
        )?;

        let rock = &self.erosion.rock;
        let accepted = format_args!("at least talus_deg, which is {}", rock.talus_deg);
        Refusal::unless(
            rock.cliff_deg >= rock.talus_deg,
            "erosion.rock.cliff_deg",
            rock.cliff_deg,
            accepted,
        )
    }
}
