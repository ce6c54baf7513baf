//! Tests a level against every guarantee.

use glam::{Vec2, Vec3Swizzles};
use rayon::prelude::*;

use crate::{
    CoverKind, Fault, Lattice, Rect, Skeleton,
    layout::{self, NodeKind, Regeneration, RegenerationKind},
};

impl Skeleton {
    /// The guarantees that generation knows it could not keep. Usually there are none.
    pub fn shortfalls(&self) -> Vec<Fault> {
        let mut faults = self.known_faults();
        faults.retain(|fault| self.promises(fault));
        faults
    }

    /// Measures every guarantee afresh on the finished ground, and returns those that are broken.
    pub fn check(&self) -> Vec<Fault> {
        let mut faults = self.measured_faults();
        faults.retain(|fault| self.promises(fault));
        faults.extend(self.water_faults());
        faults
    }

    /// The preset's guarantees that shaped or real land does not keep, measured afresh.
    pub fn waived(&self) -> Vec<Fault> {
        if !self.spec.is_given() {
            return Vec::new();
        }
        let mut faults = self.measured_faults();
        faults.retain(|fault| !self.promises(fault));
        faults
    }

    /// Of all that a layout and its cover can fall short in, given land answers only for the quest.
    fn promises(&self, fault: &Fault) -> bool {
        match self.spec.heightmap {
            Some(_) => fault.bars_the_quest(),
            None => self.spec.shape.is_none() || *fault == Fault::QuestCutOff,
        }
    }

    fn known_faults(&self) -> Vec<Fault> {
        if self.layout.districts.is_empty() {
            return Vec::new();
        }
        let settings = &self.spec.preset.layout;
        let mut faults = self.layout.faults(&self.window, settings);
        if self.spec.is_given() {
            faults.extend(layout::waivable(&self.layout, &self.window, settings));
        }
        faults.extend(self.cover_faults().into_iter().chain(self.missing_creek()));
        let places = &self.spec.preset.places;
        let is_unbuilt =
            (places.town.build || places.track.build) && self.ground.estate().is_none();
        faults.extend(is_unbuilt.then_some(Fault::NoTownSite));
        let third = Rect::around(self.window.centre(), self.window.size() / 3.0);
        let is_open =
            third.contains(self.spawn.xz()) && self.cover.at(self.spawn.xz()) == CoverKind::Plain;
        faults.extend((!is_open).then_some(Fault::SpawnMisplaced));
        faults
    }

    fn measured_faults(&self) -> Vec<Fault> {
        let mut faults = self.known_faults();
        if let Some(land) = self.land(&self.ground, &self.spec.preset.layout) {
            let audits: Vec<_> = self
                .layout
                .districts
                .par_iter()
                .map(|district| {
                    layout::audit(&land, district, &self.passability(&district.area)).faults
                })
                .collect();
            faults.extend(audits.into_iter().flatten());
        }
        faults.sort_by_cached_key(Fault::to_string);
        faults.dedup_by_key(|fault| fault.to_string());
        faults
    }

    /// Checks the level, and then again after each of `count` regenerations from places on its trails.
    /// Returns what goes wrong, in words.
    pub fn check_with_regenerations(&self, count: u32) -> Vec<String> {
        let words = |faults: Vec<Fault>| Vec::from_iter(faults.iter().map(Fault::to_string));
        let (mut faults, mut level) = (words(self.check()), self.clone());
        for round in 0..count {
            let Some((at, step)) = level.trial_regeneration(round).filter(|_| faults.is_empty())
            else {
                break;
            };
            let found = match level.regenerated(step) {
                Ok(next) => {
                    words(std::mem::replace(&mut level, next).regeneration_faults(&level, at))
                }
                Err(error) => vec![error.to_string()],
            };
            faults.extend(
                found
                    .into_iter()
                    .map(|fault| format!("after regeneration {} at {at}: {fault}", round + 1)),
            );
        }
        faults
    }

    /// A drawn place on the trails and a regeneration from there: "here" in even rounds, else Fear.
    pub fn trial_regeneration(&self, round: u32) -> Option<(Vec2, Regeneration)> {
        let kind =
            if round.is_multiple_of(2) { RegenerationKind::Here } else { RegenerationKind::Fear };
        let places: Vec<_> = self.layout.trails().flatten().map(|point| point.xz()).collect();
        let first = (self.spec.seed.stream("check").nth(round.into()).unit() * places.len() as f32)
            as usize;
        places[first..]
            .iter()
            .chain(&places)
            .find_map(|&at| Some((at, self.regeneration_at(at, kind).ok()?)))
    }

    fn regeneration_faults(&self, next: &Self, player: Vec2) -> Vec<Fault> {
        let mut faults = next.shortfalls();
        let underfoot = Lattice::square(player.floor() - 4.0, 10, 1.0);
        let [before, after] = [self, next].map(|level| level.ground.heights(&underfoot));
        // That is further than the player can run before the regeneration commits.
        faults.extend(
            underfoot
                .disc(player, 4.0)
                .any(|cell| before[cell] != after[cell])
                .then_some(Fault::GroundMoved),
        );
        let land = next.land(&next.ground, &next.spec.preset.layout);
        let is_same = |(old, new): (&layout::Node, &layout::Node)| {
            (old.id, old.kind, &old.items) == (new.id, new.kind, &new.items)
                && (old == new || !land.is_some_and(|land| land.holds(old.kind)))
        };
        let keeps_nodes = self.layout.nodes().count() == next.layout.nodes().count()
            && self.layout.nodes().zip(next.layout.nodes()).all(is_same);
        faults.extend((!keeps_nodes).then_some(Fault::NodeChanged));
        let changed = next
            .layout
            .districts
            .iter()
            .zip(&self.layout.districts)
            .filter(|(new, old)| !std::sync::Arc::ptr_eq(new, old));
        for ((district, _), land) in changed.zip(land) {
            let mask = next.passability(&district.area);
            let findings = layout::audit(&land, district, &mask);
            let is_cut_off = district.area.contains(player)
                && !findings.is_reached[mask.lattice.nearest(player)];
            faults.extend(
                findings
                    .faults
                    .into_iter()
                    .filter(|fault| self.promises(fault))
                    .chain(is_cut_off.then_some(Fault::PlayerCutOff)),
            );
        }
        faults
    }

    fn cover_faults(&self) -> Vec<Fault> {
        let (settings, shares) = (&self.spec.preset.cover, self.cover.shares());
        let bands =
            [("water", settings.water), ("rock", settings.rock), ("forest", settings.forest)];
        let outside = bands
            .into_iter()
            .zip(shares)
            .filter(|((_, [low, high]), share)| !(*low..=*high).contains(share));
        let mut faults: Vec<_> = outside
            .map(|((name, _), share)| Fault::CoverOutOfBand {
                cover: name.into(),
                percent: 100.0 * share,
            })
            .collect();
        let has_lake = settings.least_lake_ha == 0.0
            || self.ground.water().lakes.iter().any(|lake| lake.area_ha >= settings.least_lake_ha);
        faults.extend((!has_lake).then_some(Fault::NoLake));
        faults
    }

    /// Only real land can have none.
    fn missing_creek(&self) -> Option<Fault> {
        let mut points = self.ground.water().creeks.iter().flat_map(|creek| &creek.points);
        let is_dry = self.spec.heightmap.is_some() && !points.any(|it| self.window.contains(it.at));
        is_dry.then_some(Fault::NoCreek)
    }

    fn water_faults(&self) -> Vec<Fault> {
        let (mut faults, water) = (Vec::new(), self.ground.water());
        faults.extend(
            (self.cover.smallest_patch_ha() < self.spec.preset.cover.least_patch_ha)
                .then_some(Fault::SmallPatch),
        );
        for creek in &water.creeks {
            let mouth = creek.joins.map(|(parent, at)| &water.creeks[parent].points[at]);
            let levels: Vec<_> = creek.points.iter().chain(mouth).collect();
            faults.extend(
                levels
                    .windows(2)
                    .find(|pair| pair[1].level_m > pair[0].level_m)
                    .map(|pair| Fault::CreekUphill { at: pair[0].at }),
            );
            // At the foot of a fall, the 1 m triangles lean on the ground upstream.
            let mut in_window =
                creek.points.windows(2).step_by(4).filter(|pair| self.window.contains(pair[1].at));
            let buried =
                in_window.find(|pair| self.ground.height_at(pair[1].at) > pair[0].level_m + 0.3);
            faults.extend(buried.map(|pair| Fault::CreekBuried { at: pair[1].at }));
        }
        let crossings = self.layout.nodes().filter(|node| node.kind == NodeKind::Crossing);
        faults.extend(
            crossings
                .filter(|node| water.fords().all(|ford| ford.middle.at != node.position.xz()))
                .map(|node| Fault::NoFord { id: node.id }),
        );
        faults
    }
}

#[cfg(test)]
mod tests {
    use crate::{Fault, Skeleton, tests::VALLEY, water::Water};

    #[test]
    fn no_creek_runs_uphill_and_one_that_is_made_to_is_found() {
        assert_eq!(VALLEY.water_faults(), []);
        let Water { mut creeks, lakes, dry, .. } = VALLEY.ground.water().clone();
        creeks[0].points[1].level_m = creeks[0].points[0].level_m + 0.01;
        let at = creeks[0].points[0].at;
        let ground = VALLEY.ground.with_water(Water::of(creeks, lakes, dry));
        assert_eq!(
            Skeleton { ground, ..VALLEY.clone() }.water_faults(),
            [Fault::CreekUphill { at }]
        );
    }
}
