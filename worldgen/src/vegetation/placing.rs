//! Decides what stands at each of a layer's points, if anything.

use glam::Vec2;

use super::{
    Flora, Kind, Layer, LayerSettings, Plant,
    scatter::{self, cell_bits},
    settings::Measures,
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

/// Places one layer on one survey.
struct Placer<'a> {
    flora: &'a Flora,
    layer: Layer,
    settings: &'a LayerSettings,
    survey: &'a Survey<'a>,
    key: u32,
}

// Each step is inlined, since together they are the body of the loop over every point.
impl Placer<'_> {
    /// What stands at a point whose own random bits are `bits`.
    #[inline(always)]
    fn plant(&self, at: Vec2, bits: u32) -> Option<Plant> {
        let Self { flora, layer, settings, survey, .. } = *self;
        let mut dice = Dice::from_bits(bits);
        let roll = dice.unit();
        let wooded = survey.wooded(at);
        // Most of the canopy's points lie in the open, and are settled without measuring more.
        if roll >= settings.density.cover.at(wooded) * flora.most_besides_cover[layer as usize] {
            return None;
        }
        let spot = survey.spot(at);
        let [trail_m, shore_m] = survey.clearances_m(&spot);
        if trail_m < settings.from_trails_m || shore_m < -STONES_IN_WATER_M {
            return None;
        }
        let measures = survey.measures(&spot, shore_m);
        if roll >= self.density(&measures) {
            return None;
        }

        let mut shared = self.clump_dice(at, bits, &mut dice);
        let chosen = self.choose(&measures, &mut shared, &mut dice);
        let share = settings.mix.get(chosen)?;
        let number = *flora.mixes[layer as usize].get(chosen)?;
        let Kind { species, models, .. } = &flora.kinds[number];
        let variant = (dice.unit() * f32::from(VARIANTS)) as usize;
        if shore_m < settings.from_water_m && species.form != Form::Rock {
            return None;
        }

        let age = self.age(species.form, &measures, &mut shared, &mut dice);
        let height_m = share.size * mix(species.height_m[0], species.height_m[1], age);
        let yaw = (dice.unit() * 256.0) as u8;
        // A crown much wider than the spacing leaves fewer of its kind room.
        let crowding = 0.62 * height_m * models[variant].radius_m / settings.spacing_m;
        let has_room = dice.unit() * crowding * crowding < 1.0;
        // What lies flat must keep all its length off the trail.
        let reach_m = species.tilt * species.tilt * height_m * models[variant].radius_m;
        (has_room && trail_m >= reach_m.min(5.0)).then(|| Plant {
            at,
            model: (number * usize::from(VARIANTS) + variant) as u8,
            yaw,
            height_mm: (height_m * 1000.0).max(1.0) as u16,
        })
    }

    /// The share of such places that are filled, in the shade of the canopy there.
    #[inline(always)]
    fn density(&self, measures: &Measures) -> f32 {
        let fullness = match self.layer {
            Layer::Canopy => 0.0,
            _ => self.flora.layers[0].density.cover.at(measures.cover),
        };
        self.settings.density.at(measures) * (1.0 - self.settings.shaded_out * fullness.min(1.0))
    }

    /// The dice that a plant shares with its clump, or others of its own if it does not conform.
    #[inline(always)]
    fn clump_dice(&self, at: Vec2, bits: u32, dice: &mut Dice) -> Dice {
        let place = at / self.settings.clump_m + 0.3 * (dice.point() - 0.5);
        Dice::from_bits(if dice.unit() < CONFORMING { clump(!self.key, place) } else { hash(bits) })
    }

    /// A place in the layer's mix. One past its end leaves the point empty.
    #[inline(always)]
    fn choose(&self, measures: &Measures, shared: &mut Dice, own: &mut Dice) -> usize {
        let shares = &self.settings.mix;
        let (mut sums, mut total) = ([f32::MAX; MOST_IN_A_MIX], 0.0);
        for (sum, share) in sums.iter_mut().zip(shares) {
            total += share.weight * share.by.at(measures);
            *sum = total;
        }
        let draw = |dice: &mut Dice| {
            let choice = dice.unit() * total.max(1.0);
            sums.iter().take_while(|&&sum| sum <= choice).count()
        };
        let chosen = draw(shared);
        // What is rare stands alone, and never makes up a whole stand.
        let is_rare = self.layer == Layer::Canopy
            && shares.get(chosen).is_some_and(|share| share.weight < RARE * total);
        if is_rare { draw(own) } else { chosen }
    }

    /// From 0 for the least height of its species to 1 for the greatest.
    #[inline(always)]
    fn age(&self, form: Form, measures: &Measures, shared: &mut Dice, own: &mut Dice) -> f32 {
        let age = 0.55 * shared.unit() + 0.45 * own.unit();
        if form != Form::Plant {
            // Of stones, most are small.
            own.unit() * own.unit()
        } else if self.layer == Layer::Canopy {
            // Trees are tallest inside a stand, and stunted towards the tree line.
            age.sqrt()
                * mix(0.7, 1.0, smoothstep(0.1, 0.7, measures.cover))
                * self.settings.density.height_m.at(measures.height_m).min(1.0)
        } else {
            age
        }
    }
}

impl Flora {
    pub(super) fn place(&self, layer: Layer, survey: &Survey<'_>, area: &Rect) -> Vec<Plant> {
        let settings = &self.layers[layer as usize];
        let key = self.seed.stream(layer.name()).bits();
        let placer = Placer { flora: self, layer, settings, survey, key };
        let mut plants = Vec::new();
        scatter::for_each_point(key, settings.spacing_m, area, |at, bits| {
            if let Some(plant) = placer.plant(at, bits) {
                plants.push(plant);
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
