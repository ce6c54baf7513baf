//! The light of a clear sky, by the method of Hillaire (2020).
//!
//! Air scatters by Rayleigh's law, aerosol by Mie's, and ozone absorbs. Light that is scattered more
//! than once is taken as even in all directions, and summed as a geometric series. Lengths are in
//! kilometres, and the sun's light above the air is 1.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use talweg_worldgen::Grid;

const PLANET: f32 = 6360.0;
const THICKNESS: f32 = 80.0;
const RAYLEIGH: Vec3 = Vec3::new(5.802e-3, 13.558e-3, 33.1e-3);
const OZONE: Vec3 = Vec3::new(0.65e-3, 1.881e-3, 0.085e-3);
const GROUND_ALBEDO: f32 = 0.2;

pub(crate) struct Atmosphere {
    mie: f32,
    sunlight: Table,
    glow: Table,
}

/// A colour for each height and each cosine of the sun's angle from the zenith.
#[derive(Default)]
struct Table(Grid<Vec3>);

/// What is seen along a ray.
#[derive(Default)]
pub(crate) struct Ray {
    /// Light that was scattered once, and more often.
    pub once: Vec3,
    pub often: Vec3,
    /// The share of an even light that is scattered into it.
    pub scattered: Vec3,
    /// The share of what lies at its end that gets through.
    pub clear: Vec3,
}

impl Table {
    fn new(cosines: usize, heights: usize, cell: impl Fn(f32, f32) -> Vec3) -> Self {
        Self(Grid::from_fn(cosines, heights, |column, row| {
            let across = 2.0 * column as f32 / (cosines - 1) as f32 - 1.0;
            let up = row as f32 / (heights - 1) as f32;
            cell(THICKNESS * up * up + 0.01, across * across.abs())
        }))
    }

    fn at(&self, height: f32, cosine: f32) -> Vec3 {
        let place = |share: f32, count: usize| {
            let place = share.clamp(0.0, 0.9999) * (count - 1) as f32;
            (place as usize, place.fract())
        };
        let (column, across) =
            place(0.5 + 0.5 * cosine.abs().sqrt().copysign(cosine), self.0.width());
        let (row, up) = place((height.max(0.0) / THICKNESS).sqrt(), self.0.height());
        let along = |row| self.0[(column, row)].lerp(self.0[(column + 1, row)], across);
        along(row).lerp(along(row + 1), up)
    }
}

fn with_cosine(cosine: f32) -> Vec3 {
    Vec3::new((1.0 - cosine * cosine).max(0.0).sqrt(), cosine, 0.0)
}

/// The way from a height to the ground or to space, and whether it is to the ground.
fn reach(height: f32, up: f32) -> (f32, bool) {
    let along = (PLANET + height) * up;
    let chord = |to: f32| along * along + (to - height) * (2.0 * PLANET + to + height);
    if up < 0.0 && chord(0.0) > 0.0 {
        (-along - chord(0.0).sqrt(), true)
    } else {
        (chord(THICKNESS).max(0.0).sqrt() - along, false)
    }
}

/// Points from the planet's centre, each with its stretch. These grow, since the air thins so fast.
fn steps(
    height: f32,
    direction: Vec3,
    length: f32,
    count: u8,
) -> impl Iterator<Item = (Vec3, f32)> {
    (0..count).map(move |i| {
        let [from, to] = [i, i + 1].map(|i| (f32::from(i) / f32::from(count)).powi(2) * length);
        (Vec3::Y * (PLANET + height) + direction * 0.5 * (from + to), to - from)
    })
}

impl Atmosphere {
    /// `haze` is 1 for a clear summer's day.
    pub fn new(haze: f32) -> Self {
        let mut air = Self {
            mie: 4e-3 + 12e-3 * haze,
            sunlight: Table::default(),
            glow: Table::new(2, 2, |_, _| Vec3::ZERO),
        };
        air.sunlight = Table::new(64, 24, |height, cosine| match reach(height, cosine) {
            (_, true) => Vec3::ZERO,
            (length, _) => {
                let loss =
                    |(point, span): (Vec3, f32)| air.medium(point.length() - PLANET).2 * span;
                (-steps(height, with_cosine(cosine), length, 20).map(loss).sum::<Vec3>()).exp()
            }
        });
        air.glow = Table::new(32, 6, |height, cosine| {
            const RAYS: u8 = 20;
            let (mut light, mut scattered, sun) = (Vec3::ZERO, Vec3::ZERO, with_cosine(cosine));
            for i in (0..RAYS).map(f32::from) {
                let turn = glam::Quat::from_rotation_y(i * TAU * 0.618_034);
                let direction = turn * with_cosine((2.0 * i + 1.0) / f32::from(RAYS) - 1.0);
                let ray = air.march(height, direction, sun, f32::MAX, 10, [0.25 / PI; 2]);
                let ground = air.sunlight(0.0, cosine) * cosine.max(0.0) * GROUND_ALBEDO / PI;
                light += ray.once + ray.clear * ground * f32::from(reach(height, direction.y).1);
                scattered += ray.scattered;
            }
            light / (f32::from(RAYS) - scattered)
        });
        air
    }

    /// What is left of the sun's light at a height, with the sun at this cosine from the zenith.
    pub fn sunlight(&self, height: f32, cosine: f32) -> Vec3 {
        self.sunlight.at(height, cosine)
    }

    /// What is seen from a height, within `length`.
    pub fn look(&self, height: f32, direction: Vec3, sun: Vec3, length: f32) -> Ray {
        const FORWARDS: f32 = 0.74;
        let cosine = direction.dot(sun);
        let mie = (1.0 - FORWARDS * FORWARDS)
            / (1.0 + FORWARDS * FORWARDS - 2.0 * FORWARDS * cosine).powf(1.5);
        self.march(
            height,
            direction,
            sun,
            length,
            16,
            [0.75 * (1.0 + cosine * cosine), mie].map(|phase| phase * 0.25 / PI),
        )
    }

    /// Scattering by air and by aerosol, and all that is lost, for each kilometre.
    fn medium(&self, height: f32) -> (Vec3, f32, Vec3) {
        let (air, aerosol) = (RAYLEIGH * (-height / 8.0).exp(), self.mie * (-height / 1.2).exp());
        (air, aerosol, air + 1.11 * aerosol + OZONE * (1.0 - (height - 25.0).abs() / 15.0).max(0.0))
    }

    fn march(
        &self,
        height: f32,
        direction: Vec3,
        sun: Vec3,
        length: f32,
        count: u8,
        phases: [f32; 2],
    ) -> Ray {
        let mut ray = Ray { clear: Vec3::ONE, ..Ray::default() };
        for (point, span) in
            steps(height, direction, length.min(reach(height, direction.y).0), count)
        {
            let height = point.length() - PLANET;
            let cosine = point.normalize().dot(sun);
            let (air, aerosol, loss) = self.medium(height);
            let through = Vec3::from((-loss * span).to_array().map(f32::exp));
            let seen = ray.clear * (1.0 - through) / loss;
            ray.once +=
                seen * self.sunlight(height, cosine) * (air * phases[0] + aerosol * phases[1]);
            ray.often += seen * self.glow.at(height, cosine) * (air + aerosol);
            ray.scattered += seen * (air + aerosol);
            ray.clear *= through;
        }
        ray
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_noon_sky_is_blue_and_the_setting_sun_is_red() {
        let air = Atmosphere::new(1.0);
        // Straight up, each colour crosses 8 km of air, 1.2 km of aerosol and 15 km of ozone.
        let expected = (-(RAYLEIGH * 8.0 + 1.11 * 16e-3 * 1.2 + OZONE * 15.0)).exp();
        assert!(air.sunlight(0.0, 1.0).abs_diff_eq(expected, 0.01));
        let (low, sky) =
            (air.sunlight(0.5, 0.03), air.look(0.5, Vec3::Y, with_cosine(0.7), f32::MAX));
        assert!(low.x > 2.0 * low.y && low.y > 4.0 * low.z, "{low}");
        assert!(sky.once.z > 2.5 * sky.once.x && (0.15..0.8).contains(&(sky.often.z / sky.once.z)));
    }
}
