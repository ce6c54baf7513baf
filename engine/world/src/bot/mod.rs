//! Plays a level through the real controller and streaming, and counts what goes wrong.

mod barriers;
mod errands;
mod guide;
mod mischief;
mod tour;
mod wander;
mod ways;

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use talweg_worldgen::places::Space;

use crate::{Input, Player, TICK_SECONDS, World, car::underside_m};
#[cfg(test)]
pub(crate) use errands::racing_line;
pub use guide::Guide;
pub use ways::round_the_nodes;

/// A bot streams once in this many ticks, like a player at 10 frames a second.
const TICKS_PER_FRAME: u64 = 6;
/// Feet this far below the true ground have fallen through it.
const FALLEN_M: f32 = 0.25;
/// A node is reached this near to its middle.
const REACHED_M: f32 = 3.0;

/// What a walk came to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Times that the player went through the ground.
    pub falls: u32,
    /// Times that the player could not get on.
    pub stuck: u32,
    /// Times that the player was in a barrier or outside the level.
    pub breaches: u32,
    /// Frames in which some land had no ground to draw, once all of it has had some.
    pub holes: u32,
    /// The ids of the nodes that the player came to.
    pub nodes_reached: BTreeSet<u32>,
    /// Runs made at barriers.
    pub barriers_tried: u32,
    /// Rooms and dungeons that the player went into and came out of.
    pub interiors: u32,
}

/// Drives a world's player.
pub struct Bot<'a> {
    world: &'a mut World,
    ticks: u64,
    most_ticks: u64,
    has_seen_all: bool,
    show_progress: &'a mut dyn FnMut(f32),
    /// What has happened so far.
    pub report: Report,
}

impl<'a> Bot<'a> {
    /// It stops after `most_ticks`, and tells `show_progress` the share of its route that is done.
    pub fn new(
        world: &'a mut World,
        most_ticks: u64,
        show_progress: &'a mut dyn FnMut(f32),
    ) -> Self {
        Self {
            world,
            ticks: 0,
            most_ticks,
            has_seen_all: false,
            show_progress,
            report: Report::default(),
        }
    }

    /// The ticks that it has played.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    fn has_time(&self) -> bool {
        self.ticks < self.most_ticks
    }

    fn tick(&mut self, input: Input) {
        self.world.tick_when_ready(input);
        self.ticks += 1;
        if !self.ticks.is_multiple_of(TICKS_PER_FRAME) {
            return;
        }
        let (feet, level) = (self.world.on_the_land(), self.world.skeleton());
        let is_inside = level.window.contains(feet.xz())
            && level.boundary.as_ref().is_none_or(|boundary| boundary.inside_m(feet.xz()) > -1.0);
        self.report.breaches += u32::from(!is_inside);
        let near = level
            .layout
            .districts
            .iter()
            .filter(|district| district.area.contains(feet.xz()))
            .flat_map(|district| &district.nodes);
        self.report.nodes_reached.extend(
            near.filter(|node| node.position.distance(feet) < REACHED_M).map(|node| node.id),
        );
        let Player { space, feet: own, .. } = *self.world.player();
        let floor_m =
            if space == Space::Outdoors { level.ground.height_at(feet.xz()) } else { 0.0 };
        // A car's origin dips under the ground as its springs give, so its underside is the measure.
        let car = self.world.car().filter(|car| car.is_driven).zip(level.places.car.as_ref());
        if own.y + car.map_or(0.0, |(_, shape)| underside_m(shape)) < floor_m - FALLEN_M {
            self.report.falls += 1;
            self.world.teleport(feet.xz());
        }
        let viewer = self.world.viewer();
        self.world.streamer_mut().update(&[viewer], TICKS_PER_FRAME as f32 * TICK_SECONDS);
        self.world.streamer_mut().drain_events().for_each(drop);
        let (streamer, mut patches) = (self.world.streamer(), Vec::new());
        streamer.patches(viewer.position, &mut patches);
        self.report.holes += u32::from(self.has_seen_all && !streamer.is_whole(&patches));
        self.has_seen_all |= streamer.is_whole(&patches);
    }
}
