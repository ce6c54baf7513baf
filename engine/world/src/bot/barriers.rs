//! The route that tries to get through every barrier.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Vec2, Vec3Swizzles};
use talweg_worldgen::{Barrier, Grid, Passability};

use super::Bot;
use crate::Input;

/// One run is made at each kind of barrier in each square of this many metres.
const SQUARE_M: usize = 24;
/// The clear ground that a run starts with.
const RUN_UP_M: usize = 3;
const RUN_TICKS: u32 = 100;

impl Bot<'_> {
    /// Sprints and jumps at every barrier, set down before each in turn.
    pub fn charge_barriers(&mut self) {
        let level = Arc::clone(self.world.skeleton());
        for (number, district) in level.layout.districts.iter().enumerate() {
            let mask = level.passability(&district.area);
            let is_reached = mask.reach(district.entry());
            let runs = runs(&mask, &is_reached);
            for (run, &(from, direction)) in runs.values().enumerate() {
                if !self.has_time() {
                    return;
                }
                self.world.teleport(from);
                self.report.barriers_tried += 1;
                let mut got_through = false;
                for tick in 0..RUN_TICKS {
                    self.tick(Input {
                        direction,
                        sprint: true,
                        jump: tick > 12 + run as u32 % 16,
                        ..Input::default()
                    });
                    let at = self.world.player().feet.xz();
                    // The player may stand between lattice points, if one of the four round them is open.
                    let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
                        .map(|corner| mask.lattice.nearest(at.floor() + Vec2::from(corner)));
                    got_through |= district.area.contains(at)
                        && !corners.iter().any(|&corner| is_reached[corner]);
                    if !district.area.contains(at) {
                        break;
                    }
                }
                self.report.breaches += u32::from(got_through);
                (self.show_progress)(
                    (number as f32 + run as f32 / runs.len() as f32)
                        / level.layout.districts.len() as f32,
                );
            }
        }
    }
}

/// Where each run starts and which way it goes, by its square and its kind of barrier.
fn runs(mask: &Passability, is_reached: &Grid<bool>) -> BTreeMap<(usize, usize, u8), (Vec2, Vec2)> {
    let (mut runs, lattice) = (BTreeMap::new(), mask.lattice);
    for (column, row) in
        (0..lattice.rows).flat_map(|row| (0..lattice.columns).map(move |column| (column, row)))
    {
        let (barrier, at) = (mask.barriers[(column, row)], lattice.point(column, row));
        if barrier != Barrier::None {
            let has_run_up = |way: &Vec2| {
                (1..=RUN_UP_M).map(|m| at - *way * m as f32).all(|point| {
                    lattice.bounds().contains(point) && is_reached[lattice.nearest(point)]
                })
            };
            if let Some(way) = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].into_iter().find(has_run_up) {
                runs.entry((row / SQUARE_M, column / SQUARE_M, barrier as u8))
                    .or_insert((at - way * RUN_UP_M as f32, way));
            }
        }
    }
    runs
}
