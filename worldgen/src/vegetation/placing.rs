//! Decides what stands at each of a layer's points, if anything.

use glam::Vec2;

use super::{
    Flora, Layer, Plant,
    scatter::{self, cell_bits},
    survey::Survey,
};
use crate::{
    Rect,
    layout::Clearing,
    math::{mix, smoothstep},
    seed::{Dice, hash, unit},
    species::{Form, VARIANTS},
};

/// The share of plants that follow their clump in species and age.
const CONFORMING: f32 = 0.62;
/// The share of a mix under which a tree is rare.
const RARE: f32 = 0.05;
/// Stones alone may lie in water, up to this far from its edge.
const STONES_IN_WATER_M: f32 = 5.0;
const MOST_IN_A_MIX: usize = 12;

/// The bits of the clump that a point is in: the nearest of a scatter, with ragged borders.
fn clump(key: u32, place: Vec2) -> u32 {
    let corner = (place - 0.5).floor();
    let candidate = |step: Vec2| {
        let cell = (corner + step).as_ivec2();
        let bits = cell_bits(key, cell.x, cell.y);
        ((corner + step + Vec2::new(unit(bits), unit(bits << 16))).distance_squared(place), bits)
    };
    let nearest = [Vec2::X, Vec2::Y, Vec2::ONE]
        .map(candidate)
        .into_iter()
        .fold(candidate(Vec2::ZERO), |a, b| if b.0 < a.0 { b } else { a });
    hash(nearest.1)
}

impl Flora {
    pub(super) fn place(&self, layer: Layer, survey: &Survey<'_>, area: &Rect) -> Vec<Plant> {
        let (settings, kinds) = (&self.layers[layer as usize], &self.mixes[layer as usize]);
        let (key, mut plants) = (self.seed.stream(layer.name()).bits(), Vec::new());
        scatter::for_each_point(key, settings.spacing_m, area, |at, bits| {
            let mut dice = Dice::from_bits(bits);
            let (roll, wooded) = (dice.unit(), survey.wooded(at));
            // Most of the canopy's points lie in the open, and are settled without measuring more.
            if roll >= settings.density.cover.at(wooded) * self.most_besides_cover[layer as usize] {
                return;
            }
            let spot = survey.spot(at);
            let [trail_m, shore_m] = survey.clearances_m(&spot);
            if trail_m < settings.from_trails_m || shore_m < -STONES_IN_WATER_M {
                return;
            }
            let measures = survey.measures(&spot, shore_m);
            let fullness =
                if layer == Layer::Canopy { 0.0 } else { self.layers[0].density.cover.at(wooded) };
            if roll
                >= settings.density.at(&measures) * (1.0 - settings.shaded_out * fullness.min(1.0))
            {
                return;
            }

            let (mut sums, mut total) = ([f32::MAX; MOST_IN_A_MIX], 0.0);
            for (sum, share) in sums.iter_mut().zip(&settings.mix) {
                total += share.weight * share.by.at(&measures);
                *sum = total;
            }
            let place = at / settings.clump_m + 0.3 * (dice.point() - 0.5);
            let mut shared = Dice::from_bits(if dice.unit() < CONFORMING {
                clump(!key, place)
            } else {
                hash(bits)
            });
            let choose = |dice: &mut Dice| {
                let choice = dice.unit() * total.max(1.0);
                sums.iter().take_while(|&&sum| sum <= choice).count()
            };
            let mut chosen = choose(&mut shared);
            // What is rare stands alone, and never makes up a whole stand.
            if layer == Layer::Canopy
                && settings.mix.get(chosen).is_some_and(|share| share.weight < RARE * total)
            {
                chosen = choose(&mut dice);
            }
            let (Some(share), Some(&kind)) = (settings.mix.get(chosen), kinds.get(chosen)) else {
                return;
            };

            let (kind_of, variant) =
                (&self.kinds[kind], (dice.unit() * f32::from(VARIANTS)) as usize);
            if shore_m < settings.from_water_m && kind_of.species.form != Form::Rock {
                return;
            }
            let mut age = 0.55 * shared.unit() + 0.45 * dice.unit();
            if layer == Layer::Canopy {
                // Trees are tallest inside a stand, and stunted towards the tree line.
                age = age.sqrt()
                    * mix(0.7, 1.0, smoothstep(0.1, 0.7, wooded))
                    * settings.density.height_m.at(measures.height_m).min(1.0);
            }
            if kind_of.species.form != Form::Plant {
                // Of stones, most are small.
                age = dice.unit() * dice.unit();
            }
            let height_m =
                share.size * mix(kind_of.species.height_m[0], kind_of.species.height_m[1], age);
            // A crown much wider than the spacing leaves fewer of its kind room.
            let crowding = 0.62 * height_m * kind_of.models[variant].radius_m / settings.spacing_m;
            let (yaw, has_room) =
                ((dice.unit() * 256.0) as u8, dice.unit() * crowding * crowding < 1.0);
            // What lies flat must keep all its length off the trail.
            let reach_m = kind_of.species.tilt
                * kind_of.species.tilt
                * height_m
                * kind_of.models[variant].radius_m;
            if has_room && trail_m >= reach_m.min(5.0) {
                let model = (kind * usize::from(VARIANTS) + variant) as u8;
                plants.push(Plant {
                    at,
                    model,
                    yaw,
                    height_mm: (height_m * 1000.0).max(1.0) as u16,
                });
            }
        });
        self.clear(layer, &mut plants, survey, area);
        plants
    }

    /// Takes out what stands in a clearing. `plants` are in rows of the layer's spacing, from the north.
    fn clear(&self, layer: Layer, plants: &mut Vec<Plant>, survey: &Survey<'_>, area: &Rect) {
        let spacing_m = self.layers[layer as usize].spacing_m;
        // Ground cover gives way only to what stands on it, and not to a view or a glade.
        let counts = |clearing: &&Clearing| {
            layer != Layer::GroundCover || clearing.bounds().size().max_element() < 10.0
        };
        for clearing in survey.ground.clearings(area).filter(counts) {
            let bounds = clearing.bounds().grown(spacing_m);
            let [first, end] = [bounds.min.y, bounds.max.y].map(|z| {
                let row = (z / spacing_m).floor();
                plants.partition_point(|plant| (plant.at.y / spacing_m).floor() < row)
            });
            for plant in
                plants[first..end.max(first)].iter_mut().filter(|plant| bounds.contains(plant.at))
            {
                let top_m = survey.height_m(&survey.spot(plant.at)) + plant.height_m();
                if clearing.is_blocked_by(
                    plant.at,
                    top_m,
                    self.radius_m(plant).min(Clearing::WIDEST_CROWN_M),
                ) {
                    plant.height_mm = 0;
                }
            }
        }
        plants.retain(|plant| plant.height_mm > 0);
    }
}
